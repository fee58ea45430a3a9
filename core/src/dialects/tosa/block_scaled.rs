//! The microscaling formats of TOSA 1.1's draft: each block along the last axis shares a power of two as its scale.

use super::layers::sum_type;
use crate::dialects::op::*;
use crate::ir::FloatKind;
use crate::tensor::FloatFormat;

pub(super) const OPS: &[OpDef] = &[
    OpDef::one("cast_from_block_scaled", |cx| unscaled(cx, 0, cx.result_dtype(0)?)),
    OpDef::many("cast_to_block_scaled", cast_to_blocks),
    OpDef::one("matmul_t_block_scaled", |cx| {
        let dtype = cx.result_dtype(0)?;
        let rhs = kernels::transpose_matrices(&unscaled(cx, 2, sum_type(dtype))?)?;
        kernels::matmul(&unscaled(cx, 0, sum_type(dtype))?, &rhs, dtype)
    }),
];

/// An operand as a row for each block, and the shape of its scales.
fn blocks(cx: &Cx, operand: usize) -> Result<(Tensor, Shape)> {
    let size = cx.text("block_size")?.strip_prefix("BLOCK_SIZE_").and_then(|size| size.parse().ok());
    let size: usize = size.filter(|&size| size > 0).ok_or_else(|| unsupported!("this `block_size`"))?;
    let tensor = cx.tensor(operand)?;
    let mut shape = Shape::from_slice(tensor.shape());
    let last = shape.last_mut().filter(|last| last.is_multiple_of(size));
    *last.ok_or_else(|| invalid!("{} does not make blocks of {size}", tensor.type_text()))? /= size;
    Ok((tensor.reshaped(&[tensor.len() / size, size])?, shape))
}

/// The real values of this operand, whose scales are the next.
fn unscaled(cx: &Cx, operand: usize, dtype: DType) -> Result<Tensor> {
    let (rows, shape) = blocks(cx, operand)?;
    let scales = cx.tensor(operand + 1)?;
    ensure!(scales.shape() == &shape[..], "{} is not a scale for each block", scales.type_text());
    let scaled = kernels::zip(&rows, &scales.reshaped(&[scales.len(), 1])?, dtype, &|a: f64, b: f64| a * b)?;
    scaled.reshaped(cx.tensor(operand)?.shape())
}

fn cast_to_blocks(cx: &mut Cx) -> Result<Values> {
    let (rows, shape) = blocks(cx, 0)?;
    // The scale depends on the declared type, even in a run that holds floats in a wider one.
    let Some(DType::Float(kind)) = DType::of(cx.result_type(0)?) else {
        return Err(unsupported!("blocks of {}", cx.result_type(0)?));
    };
    let greatest = FloatFormat::of(kind).greatest();
    let scale = |largest: f64| {
        let needed = (largest / greatest).log2();
        let exponent = if kind == FloatKind::F8E4M3FN { needed.ceil() } else { needed.floor() + 1.0 };
        if largest.is_finite() { exponent.clamp(-127.0, 127.0).exp2() } else { f64::NAN }
    };
    let largest = kernels::array::reduce_axes(Binary::Max, &kernels::unary(Unary::Abs, &rows)?, &[1], true)?;
    let scales = kernels::map(&largest, cx.result_dtype(1)?, &scale)?;
    let values = kernels::zip(&rows, &scales, cx.result_dtype(0)?, &|value: f64, scale: f64| value / scale)?;
    Ok(data([values.reshaped(cx.tensor(0)?.shape())?, scales.reshaped(&shape)?]))
}
