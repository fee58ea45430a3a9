//! Constants, and ops that move elements.

use super::parameters::{integers, list, stored, zero_point};
use crate::dialects::op::*;
use crate::kernels::array;
use crate::tensor::to_shape;

pub(super) const OPS: &[OpDef] = &[
    OpDef::one("concat", |cx| kernels::concatenate(&cx.tensors(0)?, cx.size("axis")?)),
    OpDef::one("const", constant),
    OpDef::one("gather", |cx| kernels::gather_axis(cx.tensor(0)?, integers(cx, 1)?, 1, 1)),
    OpDef::identity("identity"),
    OpDef::one("pad", pad),
    OpDef::one("reshape", |cx| array::reshape(cx.tensor(0)?, &list(cx, "new_shape", 1)?)),
    OpDef::one("reverse", |cx| kernels::reverse(cx.tensor(0)?, &[cx.size("axis")?])),
    OpDef::one("scatter", scatter),
    OpDef::one("slice", |cx| array::slice_sized(cx.tensor(0)?, &list(cx, "start", 1)?, &list(cx, "size", 2)?)),
    OpDef::one("tile", |cx| array::tile(cx.tensor(0)?, &list(cx, "multiples", 1)?)),
    OpDef::one("transpose", |cx| kernels::transpose(cx.tensor(0)?, &to_shape(&list(cx, "perms", 1)?)?)),
];

pub(super) fn constant(cx: &mut Cx) -> Result<Tensor> {
    cx.constant(if cx.has("value") { "value" } else { "values" })
}

fn pad(cx: &mut Cx) -> Result<Tensor> {
    let tensor = stored(cx, 0)?;
    let dtype = tensor.dtype();
    let edges = list(cx, "padding", 1)?;
    let fits = edges.len() == 2 * tensor.rank() && edges.iter().all(|&edge| edge >= 0);
    ensure!(fits, "{edges:?} cannot be the padding of {}", tensor.type_text());
    let value = match cx.optional(2)? {
        Some(value) => kernels::convert(&value.reshaped(&[])?, dtype)?,
        None => Tensor::from_ints(dtype, &[], &[zero_point(cx, "input_zp", 2, dtype)?])?,
    };
    let padding: Vec<[i64; 3]> = edges.as_chunks().0.iter().map(|&[low, high]| [low, high, 0]).collect();
    kernels::pad(tensor, &value.retyped(tensor.element())?, &padding)
}

/// Of rows that go to one place, the last stays.
fn scatter(cx: &mut Cx) -> Result<Tensor> {
    let table = cx.tensor(0)?;
    let places = kernels::iota(DType::I64, &[table.len()], 0)?.reshaped(table.shape())?;
    let places = kernels::gather_axis(&places, integers(cx, 1)?, 1, 1)?;
    let rows = cx.tensor(2)?;
    ensure!(rows.shape() == places.shape(), "{} does not fit the indices and the values", rows.type_text());
    let offsets: Vec<usize> = places.ints().iter().map(|&place| place as usize).collect();
    kernels::put(table, &offsets, 1, rows, None)
}
