//! What the tables of this dialect share: reading operands and attributes, and plain arithmetic.

pub(super) use crate::dialects::op::*;
pub(super) use crate::kernels::array;
pub(super) use crate::tensor::{count, room_for, shape_text};

/// An op that computes with real numbers, even where a half-converted graph gives it quantized tensors.
pub(super) const fn real(name: &'static str, run: fn(&mut Cx) -> Result<Tensor>) -> OpDef {
    OpDef::one(name, run).dequantizing(Ties::AwayFromZero)
}

/// Like [`real`], with several results.
pub(super) const fn reals(name: &'static str, run: fn(&mut Cx) -> Result<Values>) -> OpDef {
    OpDef::many(name, run).dequantizing(Ties::AwayFromZero)
}

/// An op that is run for the resources that it changes.
pub(super) const fn update(name: &'static str, run: fn(&mut Cx) -> Result<Values>) -> OpDef {
    OpDef::many(name, run).writing()
}

/// Whether this is the `tfl` op that shares a `tf` op's definition.
pub(super) fn is_tflite(cx: &Cx) -> bool {
    cx.name.starts_with("tfl.")
}

pub(super) fn ints(cx: &Cx, index: usize) -> Result<Vec<i64>> {
    let tensor = cx.tensor(index)?;
    ensure!(tensor.dtype().is_integer(), "operand {index} should hold integers, not {}", tensor.element());
    Ok(tensor.ints().into_owned())
}

pub(super) fn int(cx: &Cx, index: usize) -> Result<i64> {
    cx.tensor(index)?.to_int()
}

pub(super) fn size(cx: &Cx, index: usize) -> Result<usize> {
    let value = int(cx, index)?;
    value.try_into().map_err(|_| invalid!("operand {index} should be a size or an index, not {value}"))
}

pub(super) fn shape(cx: &Cx, index: usize) -> Result<Shape> {
    cx.tensor(index)?.to_shape()
}

pub(super) fn indices(cx: &Cx, index: usize) -> Result<Vec<usize>> {
    let checked = |value: i64| value.try_into().map_err(|_| invalid!("{value} cannot be an index"));
    ints(cx, index)?.into_iter().map(checked).collect()
}

pub(super) fn float(cx: &Cx, index: usize) -> Result<f64> {
    cx.tensor(index)?.to_float()
}

/// Which of these values a string attribute has. The first is its default.
pub(super) fn choice(cx: &Cx, name: &str, known: &[&'static str]) -> Result<usize> {
    let value = cx.text_or(name, known[0])?;
    known.iter().position(|&known| known == value).ok_or_else(|| unsupported!("{} with {name} = {value:?}", cx.name))
}

/// The element type of a result. Under `tfr.call` results have none, and an attribute may name it.
pub(super) fn declared(cx: &Cx, index: usize) -> Result<DType> {
    let named =
        || cx.attrs.iter().find_map(|attr| DType::of(attr.value.as_type()?)).filter(|_| cx.op.dialect() == "tfr");
    cx.result_dtype(index).or_else(|cause| named().ok_or(cause))
}

/// The type of a result that holds sizes or indices.
pub(super) fn index_type(cx: &Cx, index: usize) -> DType {
    declared(cx, index).unwrap_or(DType::I32)
}

/// Whether `shape` has these sizes, of which a negative one stands for any.
pub(super) fn fits(sizes: &[i64], shape: &[usize]) -> bool {
    sizes.len() == shape.len() && sizes.iter().zip(shape).all(|(&wanted, &size)| wanted < 0 || wanted == size as i64)
}

pub(super) fn results(tensors: impl IntoIterator<Item = Tensor>) -> Result<Values> {
    Ok(data(tensors))
}

pub(super) fn nothing(_: &mut Cx) -> Result<Values> {
    Ok(Values::new())
}

/// Runs another dialect's op, whose one result is a tensor.
pub(super) fn delegate(cx: &mut Cx, name: &str, operands: &[&Tensor], attrs: Vec<(&str, Attr)>) -> Result<Tensor> {
    let operands: Values = operands.iter().map(|&tensor| tensor.clone().into()).collect();
    let results = cx.delegate(name, &operands, &named(attrs))?;
    results.first().ok_or_else(|| invalid!("{name} has no result"))?.tensor().cloned()
}

pub(super) fn named(attrs: Vec<(&str, Attr)>) -> Vec<crate::ir::NamedAttr> {
    attrs.into_iter().map(|(name, value)| crate::ir::NamedAttr { name: name.into(), value }).collect()
}

pub(super) fn add(a: &Tensor, b: &Tensor) -> Result<Tensor> {
    kernels::binary(Binary::Add, a, b)
}

pub(super) fn sub(a: &Tensor, b: &Tensor) -> Result<Tensor> {
    kernels::binary(Binary::Sub, a, b)
}

pub(super) fn mul(a: &Tensor, b: &Tensor) -> Result<Tensor> {
    kernels::binary(Binary::Mul, a, b)
}

pub(super) fn div(a: &Tensor, b: &Tensor) -> Result<Tensor> {
    kernels::binary(Binary::Div, a, b)
}

/// Zero where `kept` is false, by a product: a NaN or an infinity there gives NaN.
pub(super) fn masked(tensor: &Tensor, kept: &Tensor) -> Result<Tensor> {
    mul(tensor, &kernels::convert(kept, tensor.dtype())?)
}

pub(super) fn sum(tensor: &Tensor, axes: &[i64]) -> Result<Tensor> {
    array::reduce_axes(Binary::Add, tensor, axes, false)
}

fn floats_only(tensor: &Tensor) -> Result<DType> {
    if tensor.dtype().is_float() { Ok(tensor.dtype()) } else { Err(unsupported!("this op on {}", tensor.element())) }
}

/// Applies a function to each float.
pub(super) fn each(tensor: &Tensor, function: &dyn Fn(f64) -> f64) -> Result<Tensor> {
    kernels::map(tensor, floats_only(tensor)?, function)
}

/// Applies a function to each pair of floats from the first two operands.
pub(super) fn each_pair(cx: &Cx, function: &dyn Fn(f64, f64) -> f64) -> Result<Tensor> {
    kernels::zip(cx.tensor(0)?, cx.tensor(1)?, floats_only(cx.tensor(0)?)?, function)
}
