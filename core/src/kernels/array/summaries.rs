//! Reductions over listed axes, and the normalizations that are built on them.

use crate::kernels::{Binary, Unary, axis_from, binary, convert, reduce, unary};
use crate::tensor::{DType, FloatFormat, Result, Shape, Tensor, count, ensure};

/// A scalar of this tensor's storage type.
pub(crate) fn scalar_like(like: &Tensor, value: f64) -> Result<Tensor> {
    Tensor::from_floats(like.dtype(), &[], &[value])
}

/// The scalar that stands for zero in this tensor's type: for a quantized one, its zero point.
pub(crate) fn real_zero(like: &Tensor) -> Result<Tensor> {
    match like.quant() {
        Some(uniform) => Tensor::from_ints(like.dtype(), &[], &[uniform.zero_points.first().copied().unwrap_or(0)]),
        None => Tensor::zeros(like.dtype(), &[]),
    }
}

/// The greatest or the least finite value of a type.
pub(crate) fn finite_extreme(dtype: DType, greatest: bool) -> Result<Tensor> {
    let size = if let DType::Float(kind) = dtype { FloatFormat::of(kind).greatest() } else { f64::INFINITY };
    Tensor::from_floats(dtype, &[], &[if greatest { size } else { -size }])
}

/// Does `work` in `f32` if the tensor is of a narrower float, so that only the result is rounded.
pub(crate) fn in_wide_floats(tensor: &Tensor, work: &dyn Fn(&Tensor) -> Result<Tensor>) -> Result<Tensor> {
    if tensor.dtype().is_float() && tensor.dtype().bits() < 32 {
        return convert(&work(&convert(tensor, DType::F32)?)?, tensor.dtype());
    }
    work(tensor)
}

fn distinct(axes: &[i64], rank: usize) -> Result<Vec<usize>> {
    let mut axes = axes.iter().map(|&axis| axis_from(axis, rank)).collect::<Result<Vec<_>>>()?;
    axes.sort_unstable();
    axes.dedup();
    Ok(axes)
}

/// If `keep`, the axes stay with a size of one. An axis may be listed twice.
pub(crate) fn reduce_axes(op: Binary, tensor: &Tensor, axes: &[i64], keep: bool) -> Result<Tensor> {
    let axes = distinct(axes, tensor.rank())?;
    let result = in_wide_floats(tensor, &|tensor| reduce(op, tensor, &axes, None))?;
    let result = if matches!(op, Binary::Max | Binary::Min) { result.retyped(tensor.element())? } else { result };
    let kept = |(axis, &size): (usize, &usize)| if axes.contains(&axis) { 1 } else { size };
    if keep { result.reshaped(&tensor.shape().iter().enumerate().map(kept).collect::<Shape>()) } else { Ok(result) }
}

/// The mean of integers is truncated.
pub(crate) fn mean(tensor: &Tensor, axes: &[i64], keep: bool) -> Result<Tensor> {
    let members = count(&distinct(axes, tensor.rank())?.iter().map(|&axis| tensor.shape()[axis]).collect::<Shape>());
    let average = |tensor: &Tensor| {
        binary(Binary::Div, &reduce_axes(Binary::Add, tensor, axes, keep)?, &scalar_like(tensor, members as f64)?)
    };
    if tensor.dtype().is_integer() {
        ensure!(members > 0, "there is no mean of no integers");
        return convert(&average(&convert(tensor, DType::I64)?)?, tensor.dtype());
    }
    in_wide_floats(tensor, &average)
}

/// The logits less their largest and times `beta`, the exponentials of those, and the sums of these.
fn exponentials(logits: &Tensor, beta: f64) -> Result<[Tensor; 3]> {
    ensure!(logits.dtype().is_float(), "expected floats, found {}", logits.type_text());
    let mut shifted = binary(Binary::Sub, logits, &reduce_axes(Binary::Max, logits, &[-1], true)?)?;
    if beta != 1.0 {
        shifted = binary(Binary::Mul, &shifted, &scalar_like(logits, beta)?)?;
    }
    let powers = unary(Unary::Exp, &shifted)?;
    let sums = reduce_axes(Binary::Add, &powers, &[-1], true)?;
    Ok([shifted, powers, sums])
}

/// Of floats times `beta`, along the last axis.
pub(crate) fn softmax(logits: &Tensor, beta: f64) -> Result<Tensor> {
    in_wide_floats(logits, &|logits| {
        let [_, powers, sums] = exponentials(logits, beta)?;
        binary(Binary::Div, &powers, &sums)
    })
}

/// Of floats, along the last axis.
pub(crate) fn log_softmax(logits: &Tensor) -> Result<Tensor> {
    in_wide_floats(logits, &|logits| {
        let [shifted, _, sums] = exponentials(logits, 1.0)?;
        binary(Binary::Sub, &shifted, &unary(Unary::Log, &sums)?)
    })
}
