//! Resizing images and choosing among boxes.

use super::operands::*;

pub(super) const OPS: &[OpDef] = &[
    real("CropAndResize", crop),
    OpDef::many("NonMaxSuppressionV2", suppress),
    OpDef::many("NonMaxSuppressionV3", suppress),
    OpDef::many("NonMaxSuppressionV4", suppress),
    OpDef::many("NonMaxSuppressionV5", suppress),
    real("ResizeBicubic", |cx| resize(cx, array::resize_bicubic)),
    real("ResizeBilinear", |cx| {
        kernels::convert(&resize(cx, array::resize_bilinear)?, declared(cx, 0).unwrap_or(DType::F32))
    }),
    OpDef::one("ResizeNearestNeighbor", |cx| resize(cx, array::resize_nearest)),
];

pub(in crate::dialects) fn image_size(cx: &Cx, operand: usize) -> Result<[usize; 2]> {
    shape(cx, operand)?[..].try_into().map_err(|_| invalid!("the size should be a height and a width"))
}

fn crop(cx: &mut Cx) -> Result<Tensor> {
    let is_nearest = choice(cx, "method", &["bilinear", "nearest"])? == 1;
    let (owners, outside) = (indices(cx, 2)?, cx.float_or("extrapolation_value", 0.0)? as f32);
    array::crop_and_resize(cx.tensor(0)?, cx.tensor(1)?, &owners, image_size(cx, 3)?, is_nearest, outside)
}

fn resize(cx: &Cx, kernel: fn(&Tensor, [usize; 2], array::Sampling) -> Result<Tensor>) -> Result<Tensor> {
    kernel(cx.tensor(0)?, image_size(cx, 1)?, sampling(cx)?)
}

pub(in crate::dialects) fn sampling(cx: &Cx) -> Result<array::Sampling> {
    Ok(array::Sampling { align_corners: cx.flag("align_corners")?, half_pixel: cx.flag("half_pixel_centers")? })
}

/// Later versions add operands and results: a score threshold, then a count, then a sigma and the scores.
fn suppress(cx: &mut Cx) -> Result<Values> {
    let setting =
        |index, default| cx.optional(index)?.map_or(Ok(default), |value| Ok::<_, Error>(value.to_float()? as f32));
    let (most, scores) = (size(cx, 2)?, cx.tensor(1)?);
    let (overlap, score, sigma) = (float(cx, 3)? as f32, setting(4, f32::NEG_INFINITY)?, setting(5, 0.0)?);
    // TensorFlow's soft suppression ignores the overlap threshold; LiteRT's does not.
    let overlap = if sigma > 0.0 && !is_tflite(cx) { f32::INFINITY } else { overlap };
    let mut chosen =
        array::non_max_suppression(cx.tensor(0)?, scores, array::Suppression { most, overlap, score, sigma })?;
    let found = size_scalar(DType::I32, chosen.len())?;
    if cx.flag_or("pad_to_max_output_size", is_tflite(cx))? {
        chosen.resize(room_for(&[most], DType::I64)?, (0, 0.0));
    }
    let (indices, kept): (Vec<usize>, Vec<f32>) = chosen.into_iter().unzip();
    let (indices, kept) = (size_list(DType::I32, &indices)?, Tensor::from_f32s(scores.dtype(), &[kept.len()], kept)?);
    match cx.op.results().len() {
        3 => results([indices, kept, found]),
        2 => results([indices, found]),
        _ => results([indices]),
    }
}
