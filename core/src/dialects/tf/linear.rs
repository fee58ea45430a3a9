//! Matrix products, diagonals, solvers and Fourier transforms.

use super::activations::fused;
use super::operands::*;
use super::shapes::conjugate;
use crate::kernels::Fourier;

pub(super) const OPS: &[OpDef] = &[
    real("BatchMatMul", batch_product),
    real("BatchMatMulV2", batch_product),
    real("BatchMatMulV3", batch_product),
    real("Cholesky", |cx| kernels::cholesky(cx.tensor(0)?, true).map(|[factors, _]| factors)),
    real("Cross", cross),
    OpDef::one("Diag", diagonal_tensor),
    OpDef::one("DiagPart", tensor_diagonal),
    real("Einsum", |cx| array::einsum(cx.text("equation")?, &cx.tensors(0)?, cx.tensor(0)?.dtype())),
    real("FFT", |cx| fourier(cx, Fourier::Forward, 1)),
    real("FFT2D", |cx| fourier(cx, Fourier::Forward, 2)),
    real("FFT3D", |cx| fourier(cx, Fourier::Forward, 3)),
    real("IFFT", |cx| fourier(cx, Fourier::Inverse, 1)),
    real("IFFT2D", |cx| fourier(cx, Fourier::Inverse, 2)),
    real("IFFT3D", |cx| fourier(cx, Fourier::Inverse, 3)),
    real("IRFFT", |cx| fourier(cx, Fourier::ToReal, 1)),
    real("IRFFT2D", |cx| fourier(cx, Fourier::ToReal, 2)),
    real("IRFFT3D", |cx| fourier(cx, Fourier::ToReal, 3)),
    real("MatMul", product),
    OpDef::one("MatrixBandPart", |cx| array::band_part(cx.tensor(0)?, int(cx, 1)?, int(cx, 2)?)),
    real("MatrixDeterminant", |cx| Ok(array::invert(cx.tensor(0)?)?.1)),
    OpDef::one("MatrixDiag", from_diagonals),
    OpDef::one("MatrixDiagPart", diagonals),
    OpDef::one("MatrixDiagPartV2", diagonals),
    OpDef::one("MatrixDiagPartV3", diagonals),
    OpDef::one("MatrixDiagV2", from_diagonals),
    OpDef::one("MatrixDiagV3", from_diagonals),
    real("MatrixInverse", |cx| inverse(cx, cx.tensor(0)?)),
    OpDef::one("MatrixSetDiag", set_diagonals),
    OpDef::one("MatrixSetDiagV2", set_diagonals),
    OpDef::one("MatrixSetDiagV3", set_diagonals),
    real("MatrixSolve", solve),
    real("MatrixTriangularSolve", triangular_solve),
    real("RFFT", |cx| fourier(cx, Fourier::FromReal, 1)),
    real("RFFT2D", |cx| fourier(cx, Fourier::FromReal, 2)),
    real("RFFT3D", |cx| fourier(cx, Fourier::FromReal, 3)),
    real("SparseMatMul", product),
    real("_FusedMatMul", fused_product),
];

/// Swaps the last two axes if the op has this flag. Any but a `transpose` flag conjugates too.
fn flipped(cx: &Cx, matrices: &Tensor, flag: &str) -> Result<Tensor> {
    match cx.flag(flag)? {
        false => Ok(matrices.clone()),
        true if flag.starts_with("transpose") => kernels::transpose_matrices(matrices),
        true => conjugate(&kernels::transpose_matrices(matrices)?),
    }
}

fn multiply(cx: &Cx, flags: [&str; 2]) -> Result<Tensor> {
    let (a, b) = (flipped(cx, cx.tensor(0)?, flags[0])?, flipped(cx, cx.tensor(1)?, flags[1])?);
    kernels::matmul(&a, &b, cx.result_dtype(0).unwrap_or(a.dtype()))
}

fn product(cx: &mut Cx) -> Result<Tensor> {
    multiply(cx, ["transpose_a", "transpose_b"])
}

fn batch_product(cx: &mut Cx) -> Result<Tensor> {
    multiply(cx, ["adj_x", "adj_y"])
}

fn fused_product(cx: &mut Cx) -> Result<Tensor> {
    let sums = product(cx)?;
    fused(cx, sums, &add)
}

fn cross(cx: &mut Cx) -> Result<Tensor> {
    ensure!(cx.tensor(0)?.shape().last() == Some(&3), "the last axis should be of size 3");
    let term = |first, second| mul(&array::roll(cx.tensor(0)?, first, -1)?, &array::roll(cx.tensor(1)?, second, -1)?);
    sub(&term(-1, -2)?, &term(-2, -1)?)
}

fn inverse(cx: &Cx, matrices: &Tensor) -> Result<Tensor> {
    array::invert(&flipped(cx, matrices, "adjoint")?)?.0.ok_or_else(|| invalid!("the matrix has no inverse"))
}

/// Solves in double precision, which makes up for going through the inverse.
fn solve(cx: &mut Cx) -> Result<Tensor> {
    let (matrices, dtype) = (cx.tensor(0)?, cx.tensor(0)?.dtype());
    let wide = if dtype.is_complex() { DType::Complex(crate::ir::FloatKind::F64) } else { DType::F64 };
    kernels::convert(&kernels::matmul(&inverse(cx, &kernels::convert(matrices, wide)?)?, cx.tensor(1)?, wide)?, dtype)
}

/// The batch axes are broadcast.
fn triangular_solve(cx: &mut Cx) -> Result<Tensor> {
    let (matrices, sides) = (&flipped(cx, cx.tensor(0)?, "adjoint")?, cx.tensor(1)?);
    let [a, b] = [matrices, sides].map(|tensor| tensor.shape().split_at(tensor.rank().saturating_sub(2)));
    let batch = kernels::broadcast_shape(a.0, b.0)?;
    let spread = |tensor, matrix| kernels::broadcast_to(tensor, &[&batch[..], matrix].concat());
    let is_lower = cx.flag_or("lower", true)? != cx.flag("adjoint")?;
    kernels::triangular_solve(&spread(matrices, a.1)?, &spread(sides, b.1)?, is_lower, false)
}

/// The diagonals that this operand names, if the op has it, or else the main one.
fn band(cx: &Cx, operand: usize) -> Result<array::DiagonalBand> {
    let Some(ends) = cx.optional(operand)? else { return Ok(array::DiagonalBand::default()) };
    let (&[lowest @ highest] | &[lowest, highest]) = &ends.ints()[..] else {
        return Err(invalid!("the diagonals should be one or two numbers, not {}", ends.type_text()));
    };
    let right_aligned = match choice(cx, "align", &["RIGHT_LEFT", "LEFT_RIGHT", "LEFT_LEFT", "RIGHT_RIGHT"])? {
        _ if cx.name.ends_with("V2") => [false; 2],
        0 => [true, false],
        1 => [false, true],
        both => [both == 3; 2],
    };
    Ok(array::DiagonalBand { lowest: lowest as i32, highest: highest as i32, right_aligned })
}

fn padding(cx: &Cx, operand: usize) -> Result<Tensor> {
    cx.optional(operand)?.map_or_else(|| array::real_zero(cx.tensor(0)?), |value| value.reshaped(&[]))
}

fn diagonals(cx: &mut Cx) -> Result<Tensor> {
    band(cx, 1)?.read(cx.tensor(0)?, &padding(cx, 2)?)
}

fn set_diagonals(cx: &mut Cx) -> Result<Tensor> {
    band(cx, 2)?.write(cx.tensor(0)?, cx.tensor(1)?)
}

fn from_diagonals(cx: &mut Cx) -> Result<Tensor> {
    let given = |operand| Ok::<_, Error>(cx.optional(operand)?.map_or(Ok(-1), Tensor::to_int)?.try_into().ok());
    band(cx, 1)?.build(cx.tensor(0)?, [given(2)?, given(3)?], &padding(cx, 4)?)
}

fn diagonal_tensor(cx: &mut Cx) -> Result<Tensor> {
    let diagonal = cx.tensor(0)?;
    let square = array::DiagonalBand::default().build(
        &array::reshape(diagonal, &[-1])?,
        [None; 2],
        &array::real_zero(diagonal)?,
    )?;
    square.reshaped(&diagonal.shape().repeat(2))
}

fn tensor_diagonal(cx: &mut Cx) -> Result<Tensor> {
    let tensor = cx.tensor(0)?;
    let (half, rest) = tensor.shape().split_at(tensor.rank() / 2);
    ensure!(half == rest, "the two halves of the shape {} differ", shape_text(tensor.shape()));
    array::DiagonalBand::default()
        .read(&tensor.reshaped(&[count(half); 2])?, &array::real_zero(tensor)?)?
        .reshaped(half)
}

/// Transforms the last `axes` axes. A real transform first crops or pads them to its lengths.
fn fourier(cx: &Cx, kind: Fourier, axes: usize) -> Result<Tensor> {
    let input = cx.tensor(0)?;
    let first = input.rank().checked_sub(axes).ok_or_else(|| invalid!("{} has too few axes", input.type_text()))?;
    let lengths =
        if matches!(kind, Fourier::FromReal | Fourier::ToReal) { shape(cx, 1)? } else { input.shape()[first..].into() };
    ensure!(lengths.len() == axes, "the transform needs {axes} lengths");
    let mut edges = vec![[0; 3]; input.rank()];
    for (axis, &length) in (first..).zip(&lengths) {
        let wanted = if kind == Fourier::ToReal && axis + 1 == input.rank() { length / 2 + 1 } else { length };
        edges[axis][1] = wanted as i64 - input.shape()[axis] as i64;
    }
    kernels::fourier(kind, &kernels::pad(input, &array::real_zero(input)?, &edges)?, &lengths)
}
