//! Arithmetic on `!tosa.shape`, whose values are lists of 64-bit integers here.

use super::layout::constant;
use super::parameters::integers;
use crate::dialects::op::*;
use crate::kernels::array;

pub(super) const OPS: &[OpDef] = &[
    OpDef::one("add_shape", |cx| pairwise(cx, i64::checked_add)),
    OpDef::one("concat_shape", |cx| kernels::concatenate(&cx.tensors(0)?, 0)),
    OpDef::one("const_shape", constant),
    OpDef::one("dim", dimension),
    OpDef::one("div_ceil_shape", |cx| pairwise(cx, |a, b| Some(quotient(a, b)? + i64::from(a % b != 0)))),
    OpDef::one("div_floor_shape", |cx| pairwise(cx, quotient)),
    OpDef::one("exp2_shape", |cx| each(cx, |size| 2i64.checked_pow(size.try_into().ok()?))),
    OpDef::one("log2_ceil_shape", |cx| each(cx, |size| Some(logarithm(size)? + i64::from(size.count_ones() > 1)))),
    OpDef::one("log2_floor_shape", |cx| each(cx, logarithm)),
    OpDef::one("max_shape", |cx| pairwise(cx, |a, b| Some(a.max(b)))),
    OpDef::one("min_shape", |cx| pairwise(cx, |a, b| Some(a.min(b)))),
    OpDef::one("mod_shape", |cx| pairwise(cx, |a, b| Some(a - b * quotient(a, b)?))),
    OpDef::one("mul_shape", |cx| pairwise(cx, i64::checked_mul)),
    OpDef::one("slice_shape", |cx| array::slice_sized(cx.tensor(0)?, &cx.tensor(1)?.ints(), &cx.tensor(2)?.ints())),
    OpDef::one("sub_shape", |cx| pairwise(cx, i64::checked_sub)),
];

fn quotient(dividend: i64, divisor: i64) -> Option<i64> {
    (dividend >= 0 && divisor > 0).then(|| dividend / divisor)
}

fn logarithm(size: i64) -> Option<i64> {
    size.checked_ilog2().map(i64::from)
}

fn each(cx: &Cx, function: fn(i64) -> Option<i64>) -> Result<Tensor> {
    let sizes = integers(cx, 0)?.ints();
    let results: Option<Vec<i64>> = sizes.iter().copied().map(function).collect();
    int_list(DType::I64, &results.ok_or_else(|| invalid!("it is not defined for {sizes:?}"))?)
}

fn pairwise(cx: &Cx, function: fn(i64, i64) -> Option<i64>) -> Result<Tensor> {
    let lhs = integers(cx, 0)?.ints();
    let rhs = integers(cx, 1)?.ints();
    let results: Option<Vec<i64>> = lhs.iter().zip(&*rhs).map(|(&a, &b)| function(a, b)).collect();
    let results = results.filter(|_| lhs.len() == rhs.len());
    int_list(DType::I64, &results.ok_or_else(|| invalid!("it is not defined for {lhs:?} and {rhs:?}"))?)
}

fn dimension(cx: &mut Cx) -> Result<Tensor> {
    let tensor = cx.tensor(0)?;
    let axis = cx.size("axis")?;
    size_list(
        DType::I64,
        &[*tensor.shape().get(axis).ok_or_else(|| invalid!("{} has no axis {axis}", tensor.type_text()))?],
    )
}
