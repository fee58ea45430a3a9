//! Triangular systems, over the last two axes, in double precision.

use super::{effort, swap_axes};
use crate::tensor::{Complex, Result, Tensor, ensure};

/// The work of one product of complex numbers in a sum.
const COMPLEX_PRODUCT: usize = 4;

/// Swaps the last two axes.
pub(crate) fn transpose_matrices(tensor: &Tensor) -> Result<Tensor> {
    ensure!(tensor.rank() >= 2, "{} is not a matrix", tensor.type_text());
    swap_axes(tensor, -2, -1)
}

/// The size of square matrices of floats or complex numbers.
fn order(tensor: &Tensor) -> Result<usize> {
    let is_square = matches!(tensor.shape(), [.., rows, columns] if rows == columns);
    ensure!(is_square && tensor.dtype().real().is_float(), "{} is not a square matrix of floats", tensor.type_text());
    Ok(tensor.shape()[tensor.rank() - 1])
}

/// Real arithmetic on complex numbers would turn an infinity into NaN through the imaginary part.
fn tidy(z: Complex, is_complex: bool) -> Complex {
    if is_complex { z } else { z.re.into() }
}

/// Solves `a·x = b`, reading only one triangle of `a`.
pub(crate) fn triangular_solve(a: &Tensor, b: &Tensor, is_lower: bool, unit_diagonal: bool) -> Result<Tensor> {
    let (n, rank, is_complex) = (order(a)?, a.rank(), a.dtype().is_complex());
    let fits = b.rank() == rank && b.shape()[..rank - 1] == a.shape()[..rank - 1] && a.dtype() == b.dtype();
    ensure!(fits, "cannot solve {} for {}", a.type_text(), b.type_text());
    effort::spend(&[b.len(), n, COMPLEX_PRODUCT])?;
    let (columns, mut solution) = (b.shape()[rank - 1], b.lanes::<Complex>().into_owned());
    for (a, x) in a.lanes::<Complex>().chunks((n * n).max(1)).zip(solution.chunks_mut((n * columns).max(1))) {
        for step in 0..n {
            effort::check()?;
            let (row, known) = if is_lower { (step, 0..step) } else { (n - 1 - step, n - step..n) };
            for column in 0..columns {
                let sum: Complex = known.clone().map(|at| a[row * n + at] * x[at * columns + column]).sum();
                let rest = tidy(x[row * columns + column] - sum, is_complex);
                let solved = if unit_diagonal { rest } else { super::complex::divide(rest, a[row * n + row]) };
                x[row * columns + column] = tidy(solved, is_complex);
            }
        }
    }
    Tensor::from_lanes(b.dtype(), b.shape(), &solution)
}

/// Reads one triangle, and gives the factor in it with zeros in the other. It is NaN where there is no factor.
pub(crate) fn cholesky(a: &Tensor, is_lower: bool) -> Result<Tensor> {
    let n = order(a)?;
    if !is_lower {
        return transpose_matrices(&cholesky(&transpose_matrices(a)?, true)?);
    }
    effort::spend(&[a.len(), n.div_ceil(6), COMPLEX_PRODUCT])?;
    let mut factors = a.lanes::<Complex>().into_owned();
    for l in factors.chunks_mut((n * n).max(1)) {
        for row in 0..n {
            effort::check()?;
            for column in 0..=row {
                let sum: Complex = (0..column).map(|at| l[row * n + at] * l[column * n + at].conj()).sum();
                let rest = l[row * n + column] - sum;
                l[row * n + column] =
                    if column == row { rest.re.sqrt().into() } else { rest / l[column * n + column].re };
            }
            l[row * n + row + 1..(row + 1) * n].fill(Complex::ZERO);
        }
    }
    Tensor::from_lanes(a.dtype(), a.shape(), &factors)
}
