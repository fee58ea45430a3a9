//! Weights with a scale for each block of a row. There may be millions, so they are an attribute of the constant, and
//! not part of its type.

use std::sync::Arc;

use super::fused_bounds;
use crate::dialects::op::*;
use crate::ir::{FloatKind, Granularity, QuantStorage, StorageEncoding, Uniform};
use crate::kernels::nn::{Form, Layer, Range, Weights};
use crate::tensor::quant::dequantize;

const SCALES: &str = "tfl.scales";

/// Any plain constant. One with scales gives a quantized tensor.
pub(super) fn constant(cx: &mut Cx) -> Result<Tensor> {
    struct ScaledConstant(Tensor);
    let stored = cx.constant("value")?;
    if !cx.has(SCALES) {
        return Ok(stored);
    }
    let scaled = cx.prepared(&[&stored], || {
        let weights = stored.retyped(element(cx, &stored)?)?;
        Ok(ScaledConstant(if cx.mode.as_float { dequantize(&weights)? } else { weights }))
    })?;
    Ok(scaled.0.clone())
}

fn element(cx: &Cx, stored: &Tensor) -> Result<Element> {
    let block = cx.size("tfl.block_size")?;
    let scales = Tensor::from_attr(cx.attr(SCALES)?)?.floats().into_owned();
    let zero_points = match cx.find("tfl.zero_points") {
        Some(attr) => Tensor::from_attr(attr)?.ints().into_owned(),
        None => vec![0; scales.len()],
    };
    let dtype = stored.dtype();
    let (&depth, rows) = stored.shape().split_last().unwrap_or((&0, &[]));
    let fits = dtype.is_integer() && depth > 0 && depth.is_multiple_of(block) && stored.len() / block == scales.len();
    ensure!(
        fits && !scales.is_empty() && zero_points.len() == scales.len(),
        "{} scales for blocks of {block} do not fit {}",
        scales.len(),
        stored.type_text()
    );
    let (min, max) = dtype.int_range();
    let signed = min < 0;
    let name = format!("{}{}", if signed { 'i' } else { 'u' }, dtype.bits()).into();
    let storage = QuantStorage {
        name,
        bits: dtype.bits(),
        signed,
        min: min as i64,
        max: max as i64,
        encoding: StorageEncoding::Integer,
    };
    let blocks = (0..rows.len()).map(|axis| (axis, 1)).chain([(rows.len(), block as i64)]).collect();
    let granularity = Granularity::SubChannel { blocks, grid: [rows, &[depth / block]].concat() };
    let uniform = Uniform { storage, expressed: FloatKind::F32, granularity, scales, zero_points };
    Ok(Element { dtype, quant: Some(Arc::new(uniform)) })
}

pub(super) fn is_blockwise(weights: &Tensor) -> bool {
    weights.quant().is_some_and(|uniform| matches!(uniform.granularity, Granularity::SubChannel { .. }))
}

/// The runtime quantizes each row asymmetrically, whatever the op's attribute says.
pub(super) fn fully_connected(cx: &Cx, rows: &Tensor) -> Result<Tensor> {
    struct Dequantized(Layer);
    let filter = cx.tensor(1)?;
    let bias = cx.optional(2)?;
    if rows.dtype() != DType::F32 {
        return Err(unsupported!("blockwise weights on {}", rows.element()));
    }
    let layer = cx.prepared(&[filter, bias.unwrap_or(filter)], || {
        let filter = &dequantize(filter)?;
        let weights =
            Weights { form: Form::Dense(Range::Asymmetric), filter, axes: &[1, 0], bias, bounds: fused_bounds(cx)? };
        Layer::new(&weights, rows, &cx.result_element(0)?).map(Dequantized)
    })?;
    ensure!(layer.0.takes(rows), "an input of {} does not fit weights of {}", rows.type_text(), filter.type_text());
    layer.0.apply_to_rows(&Range::Asymmetric.round_rows(rows)?)
}
