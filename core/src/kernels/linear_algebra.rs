//! Triangular systems and factors, over the last two axes, in double precision.

use super::{effort, swap_axes};
use crate::tensor::{Complex, DType, Result, Tensor, ensure, invalid, room_for};

/// The work of one product of complex numbers in a sum.
pub(super) const COMPLEX_PRODUCT: usize = 4;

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
    let n = order(a)?;
    let rank = a.rank();
    let is_complex = a.dtype().is_complex();
    let fits = b.rank() == rank && b.shape()[..rank - 1] == a.shape()[..rank - 1] && a.dtype() == b.dtype();
    ensure!(fits, "cannot solve {} for {}", a.type_text(), b.type_text());
    effort::spend(&[b.len(), n, COMPLEX_PRODUCT])?;
    let columns = b.shape()[rank - 1];
    let mut solution = b.lanes::<Complex>().into_owned();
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

/// Reads one triangle, and gives the factor in it with zeros in the other. Also gives, for each matrix, the row from 1
/// that shows it to have no factor, or 0. The whole triangle of such a matrix is NaN.
pub(crate) fn cholesky(a: &Tensor, is_lower: bool) -> Result<[Tensor; 2]> {
    let n = order(a)?;
    if !is_lower {
        let [factors, failures] = cholesky(&transpose_matrices(a)?, true)?;
        return Ok([transpose_matrices(&factors)?, failures]);
    }
    effort::spend(&[a.len(), n.div_ceil(6), COMPLEX_PRODUCT])?;
    let batch = &a.shape()[..a.rank() - 2];
    let mut factors = a.lanes::<Complex>().into_owned();
    let mut failures = vec![0; room_for(batch, DType::I32)?];
    for (l, failure) in factors.chunks_mut((n * n).max(1)).zip(&mut failures) {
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
        let is_positive = |row: &usize| l[row * n + row].re > 0.0;
        if let Some(row) = (0..n).find(|row| !is_positive(row)) {
            *failure = row as i32 + 1;
            (0..n).for_each(|row| l[row * n..=row * n + row].fill(Complex::new(f64::NAN, f64::NAN)));
        }
    }
    Ok([Tensor::from_lanes(a.dtype(), a.shape(), &factors)?, Tensor::new(DType::I32, batch, failures)?])
}

/// Eliminates with partial pivoting. Gives the lower and upper factors in one matrix, the row that each step swapped
/// with its own, and for each matrix the first step whose pivot is zero, or 0. Rows and steps count from 1.
pub(crate) fn lower_upper(a: &Tensor) -> Result<[Tensor; 3]> {
    let split = a.shape().split_last_chunk().filter(|_| a.dtype().real().is_float());
    let (batch, &[rows, n]) = split.ok_or_else(|| invalid!("{} is not a matrix of floats", a.type_text()))?;
    let steps = rows.min(n);
    let is_complex = a.dtype().is_complex();
    effort::spend(&[a.len(), steps.div_ceil(2), COMPLEX_PRODUCT])?;
    let mut factors = a.lanes::<Complex>().into_owned();
    let mut failures = vec![0; room_for(batch, DType::I32)?];
    let mut swaps = Vec::new();
    for (lu, failure) in factors.chunks_mut((rows * n).max(1)).zip(&mut failures) {
        for step in 0..steps {
            effort::check()?;
            let weight = |row: usize| lu[row * n + step].l1_norm();
            let chosen = (step..rows).fold(step, |best, row| if weight(row) > weight(best) { row } else { best });
            swaps.push(chosen as i32 + 1);
            (0..n).for_each(|column| lu.swap(step * n + column, chosen * n + column));
            let (done, below) = lu.split_at_mut((step + 1) * n);
            let (pivot, rest) = (done[step * n + step], &done[step * n + step + 1..]);
            if pivot == Complex::ZERO {
                *failure = if *failure == 0 { step as i32 + 1 } else { *failure };
                continue;
            }
            for row in below.chunks_mut(n) {
                let share = tidy(super::complex::divide(row[step], pivot), is_complex);
                row[step] = share;
                row[step + 1..].iter_mut().zip(rest).for_each(|(x, above)| *x = tidy(*x - share * above, is_complex));
            }
        }
    }
    let swaps = Tensor::new(DType::I32, &[batch, &[steps]].concat(), swaps)?;
    Ok([Tensor::from_lanes(a.dtype(), a.shape(), &factors)?, swaps, Tensor::new(DType::I32, batch, failures)?])
}

/// Solves with partial pivoting, as LAPACK's `gtsv`. Each of the diagonals has an element for each row, from the
/// lowest to the highest. Gives the upper factor's third, first and second diagonals, the solutions, and for each
/// system the first row, from 1, whose pivot is zero, or 0.
pub(crate) fn tridiagonal_solve(diagonals: [&Tensor; 3], b: &Tensor) -> Result<[Tensor; 5]> {
    let shape = diagonals[1].shape();
    let is_alike = |diagonal: &&Tensor| diagonal.shape() == shape && diagonal.dtype() == b.dtype();
    let (Some((&n, batch)), Some((&columns, rows))) = (shape.split_last(), b.shape().split_last()) else {
        return Err(invalid!("a scalar is no tridiagonal system"));
    };
    let fits = rows == shape && diagonals.iter().all(is_alike) && b.dtype().real().is_float();
    ensure!(fits, "cannot solve diagonals of {} for {}", diagonals[1].type_text(), b.type_text());
    let is_complex = b.dtype().is_complex();
    let divide = |a, b| tidy(super::complex::divide(a, b), is_complex);
    let [mut below, mut middle, mut above] = diagonals.map(|diagonal| diagonal.lanes::<Complex>().into_owned());
    let mut x = b.lanes::<Complex>().into_owned();
    let mut failures = vec![0; room_for(batch, DType::I32)?];
    for (system, failure) in failures.iter_mut().enumerate() {
        let rows = system * n..(system + 1) * n;
        for row in rows.clone().take(n.saturating_sub(1)) {
            let next = row + 1;
            let mut lower = std::mem::take(&mut below[next]);
            let mut beyond = Complex::ZERO;
            if lower.l1_norm() > middle[row].l1_norm() {
                std::mem::swap(&mut lower, &mut middle[row]);
                std::mem::swap(&mut above[row], &mut middle[next]);
                beyond = if next + 1 < rows.end { std::mem::take(&mut above[next]) } else { beyond };
                (0..columns).for_each(|column| x.swap(row * columns + column, next * columns + column));
            }
            let share = if lower == Complex::ZERO { lower } else { divide(lower, middle[row]) };
            middle[next] -= share * above[row];
            above[next] -= share * beyond;
            below[next] = beyond;
            for column in 0..columns {
                x[next * columns + column] = x[next * columns + column] - share * x[row * columns + column];
            }
        }
        *failure =
            middle[rows.clone()].iter().position(|&pivot| pivot == Complex::ZERO).map_or(0, |row| row as i32 + 1);
        for at in (rows.start * columns..rows.end * columns).rev() {
            let row = at / columns;
            let next = if row + 1 < rows.end { above[row] * x[at + columns] } else { Complex::ZERO };
            let beyond = if row + 2 < rows.end { below[row + 1] * x[at + 2 * columns] } else { Complex::ZERO };
            x[at] = divide(x[at] - next - beyond, middle[row]);
        }
    }
    let [below, middle, above] = [below, middle, above].map(|values| Tensor::from_lanes(b.dtype(), shape, &values));
    Ok([
        below?,
        middle?,
        above?,
        Tensor::from_lanes(b.dtype(), b.shape(), &x)?,
        Tensor::new(DType::I32, batch, failures)?,
    ])
}
