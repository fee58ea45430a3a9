//! The casts of the `quant` dialect, and of its two forks in TensorFlow.

use super::op::*;
use crate::kernels::array::{FakeQuantizer, Stepping};
use crate::tensor::quant;

pub(super) const DIALECT: Dialect = Dialect { names: &["quant", "quantfork", "quantization"], tables: &[OPS] };

const OPS: &[OpDef] = &[
    OpDef::one("const_fake_quant", |cx| fake_quantize(cx, cx.tensor(0)?, Stepping::Multiplied)),
    OpDef::one("const_fake_quant_per_axis", fake_quantize_along_axis),
    OpDef::identity("coupled_ref"),
    OpDef::one("dcast", cast),
    OpDef::one("qcast", cast),
    OpDef::one("scast", storage_cast),
    OpDef::identity("stats"),
    OpDef::identity("stats_ref"),
];

/// Whether a value is a constant, or only casts and statistics away from one.
pub(super) fn is_constant(value: Value) -> bool {
    std::iter::successors(value.producer(), |op| op.converted()?.producer()).take(8).any(Op::is_constant)
}

/// The same real values in the result's element type. Cast constants are kept, and so is what later ops make of them.
pub(super) fn cast(cx: &mut Cx) -> Result<Tensor> {
    let (tensor, result) = (cx.tensor(0)?, cx.result_element(0)?);
    if let Some(plain) = [tensor.element(), &result].iter().find(|element| !element.expressed().is_float()) {
        return Err(unsupported!("quantizing or dequantizing {plain}, which has no scale"));
    }
    let convert = || match result.quant() {
        Some(_) => quant::quantize(tensor, &result),
        None => kernels::convert(&quant::dequantize(tensor)?, result.dtype()),
    };
    if cx.op.operand(0).is_some_and(is_constant) {
        Ok(Tensor::clone(&*cx.prepared(&[tensor], convert)?))
    } else {
        convert()
    }
}

/// Keeps the stored bits. Where floats stand in for quantized values, they are converted to and from those bits.
fn storage_cast(cx: &mut Cx) -> Result<Tensor> {
    let declared = |value: Option<Value>| value.and_then(|value| cx.table.element(value.id()));
    let (Some(from), Some(to)) = (declared(cx.op.operand(0)), declared(cx.op.result(0))) else {
        return Err(unsupported!("a storage cast of these types"));
    };
    let fits =
        [from, to].iter().all(|element| element.dtype().is_integer()) && from.dtype().bits() == to.dtype().bits();
    ensure!(fits, "{from} and {to} do not have the same storage");
    let tensor = cx.tensor(0)?;
    let stored = if tensor.dtype().is_float() { quant::quantize(tensor, from)? } else { tensor.clone() };
    let recast = kernels::convert(&stored, to.dtype())?.retyped(to)?;
    if cx.mode.as_float { quant::dequantize(&recast) } else { Ok(recast) }
}

/// Rounds to the steps of the op's `min` and `max`, which are numbers, or lists along the last axis.
pub(super) fn fake_quantize(cx: &Cx, tensor: &Tensor, stepping: Stepping) -> Result<Tensor> {
    let ends = |name: &str| -> Result<Vec<f32>> {
        let values = cx.attr(name)?.as_floats().map_or_else(|| cx.float(name).map(|end| vec![end]), Ok)?;
        Ok(values.into_iter().map(|end| end as f32).collect())
    };
    ensure!(tensor.dtype().is_float(), "expected floats, found {}", tensor.type_text());
    let (min, max) = (&ends("min")?, &ends("max")?);
    let quantizer = FakeQuantizer { min, max, bits: cx.int("num_bits")?, narrow: cx.flag("narrow_range")?, stepping };
    Ok(quantizer.apply(tensor)?.0)
}

fn fake_quantize_along_axis(cx: &mut Cx) -> Result<Tensor> {
    let axis = cx.int("axis")?;
    kernels::swap_axes(
        &fake_quantize(cx, &kernels::swap_axes(cx.tensor(0)?, axis, -1)?, Stepping::Multiplied)?,
        axis,
        -1,
    )
}
