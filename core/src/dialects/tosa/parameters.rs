//! An op's parameters. Those that TOSA 1.0 takes as operands were attributes before it.

use crate::dialects::op::*;

/// Integers from the attribute of this name, or else from this operand.
pub(super) fn list(cx: &Cx, attribute: &str, operand: usize) -> Result<Vec<i64>> {
    match cx.find(attribute) {
        Some(attr) => attr.as_int().map_or_else(|| cx.ints(attribute), |one| Ok(vec![one])),
        None => Ok(integers(cx, operand)?.ints().into_owned()),
    }
}

pub(super) fn fixed_list<const N: usize>(cx: &Cx, attribute: &str, operand: usize) -> Result<[i64; N]> {
    let values = list(cx, attribute, operand)?;
    <[i64; N]>::try_from(values).map_err(|values| invalid!("`{attribute}` should have {N} entries, not {values:?}"))
}

/// An operand whose stored values the op computes on. Floats cannot stand in for them, as no scale is applied.
pub(super) fn stored<'a>(cx: &Cx<'a>, operand: usize) -> Result<&'a Tensor> {
    if cx.mode.as_float && cx.op.operands().chain(cx.op.results()).any(|value| value.ty().uniform().is_some()) {
        return Err(unsupported!("running TOSA's integer arithmetic in floats"));
    }
    cx.tensor(operand)
}

pub(super) fn integers<'a>(cx: &Cx<'a>, operand: usize) -> Result<&'a Tensor> {
    let tensor = cx.tensor(operand)?;
    ensure!(tensor.dtype().is_integer(), "operand {operand} should be of integers, not {}", tensor.type_text());
    Ok(tensor)
}

/// The zero point of values of type `of`, whose signedness it shares. An op without one has 0.
pub(super) fn zero_point(cx: &Cx, attribute: &str, operand: usize, of: DType) -> Result<i64> {
    let attr = cx.find(attribute).or_else(|| cx.find("quantization_info")?.field(attribute));
    let point = match (attr, cx.optional(operand)?) {
        (Some(attr), _) => attr.as_int().ok_or_else(|| invalid!("`{attribute}` should be an integer"))?,
        (None, Some(tensor)) if tensor.dtype().is_float() => i64::from(tensor.to_bool()?),
        (None, Some(tensor)) => tensor.to_int()?,
        (None, None) => 0,
    };
    ensure!(point == 0 || of.is_integer(), "`{attribute}` must be 0 for {of}");
    Ok(of.wrap(point))
}

/// Integers less their zero point, in 64 bits. Floats stay as they are.
pub(super) fn centred(tensor: &Tensor, zero_point: i64) -> Result<Tensor> {
    if tensor.dtype().is_float() {
        return Ok(tensor.clone());
    }
    kernels::map(tensor, DType::I64, &|value: i64| value.wrapping_sub(zero_point))
}

/// Makes the nearest value of an integer type.
pub(super) fn saturating(dtype: DType) -> impl Fn(i64) -> i64 {
    let (least, most) = dtype.int_range();
    move |value| i128::from(value).clamp(least, most) as i64
}

pub(super) fn ignores_nan(cx: &Cx) -> Result<bool> {
    match cx.text_or("nan_mode", "PROPAGATE")? {
        "PROPAGATE" => Ok(false),
        "IGNORE" => Ok(cx.tensor(0)?.dtype().is_float()),
        other => Err(unsupported!("the `nan_mode` {other}")),
    }
}

/// `tensor`, with `other` in the place of each NaN.
pub(super) fn nan_replaced(tensor: &Tensor, other: &Tensor) -> Result<Tensor> {
    kernels::zip(tensor, other, tensor.dtype(), &|value: f64, other: f64| if value.is_nan() { other } else { value })
}

/// A window for each axis between the batch and the channels.
pub(super) fn spatial_windows(cx: &Cx, sizes: &[usize]) -> Result<Vec<Window>> {
    let ones = vec![1; sizes.len()];
    Window::listed(sizes, &cx.ints("pad")?, [&cx.ints("stride")?, &ones, &cx.ints_or("dilation", &ones)?])
}
