//! `TFLite_Detection_PostProcess`, the custom op that ends an SSD model.

use crate::dialects::op::*;
use crate::dialects::tf;
use crate::import::flexbuffer;
use crate::kernels::nn::detection::{BoxContest, Detector};
use crate::tensor::quant::dequantize;

pub(super) const CODE: &str = "TFLite_Detection_PostProcess";

fn detector(cx: &Cx) -> Result<Detector> {
    let bytes = tf::hex_bytes(&cx.attr("custom_option")?.to_string());
    let options = bytes.as_deref().and_then(flexbuffer::read).ok_or_else(|| invalid!("its options cannot be read"))?;
    let number = |key: &str| options.number(key).ok_or_else(|| invalid!("the option `{key}` is missing"));
    let count = |key: &str| {
        let value = number(key)?;
        ensure!((1.0..=f64::from(i32::MAX)).contains(&value), "the option `{key}` cannot be {value}");
        Ok(value as usize)
    };
    let suppression = match options.number("use_regular_nms").is_some_and(|flag| flag != 0.0) {
        true if options.number("detections_per_class").is_none() => BoxContest::EachClass { most: 100 },
        true => BoxContest::EachClass { most: count("detections_per_class")? },
        false => BoxContest::BestClass,
    };
    Ok(Detector {
        scales: [number("y_scale")?, number("x_scale")?, number("h_scale")?, number("w_scale")?]
            .map(|scale| scale as f32),
        classes: count("num_classes")?,
        most_boxes: count("max_detections")?,
        classes_per_box: count("max_classes_per_detection")?,
        least_score: number("nms_score_threshold")? as f32,
        most_overlap: number("nms_iou_threshold")? as f32,
        suppression,
    })
}

/// Takes the boxes' encodings, their scores and the anchors. Gives boxes, classes, scores and their count.
pub(super) fn run(cx: &mut Cx) -> Result<Values> {
    let real = |index| dequantize(cx.tensor(index)?);
    let results = cx.prepared(&[], || detector(cx))?.detect(&real(0)?, &real(1)?, &real(2)?)?;
    Ok(results.into_iter().map(Datum::from).collect())
}
