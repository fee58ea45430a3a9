//! QR, eigenvalues and singular values, over the last two axes.
//!
//! Every type is computed as double-precision complex, so that nalgebra is compiled for that one alone.

use nalgebra::{DMatrix, SymmetricEigen};

use super::effort;
use super::linear_algebra::COMPLEX_PRODUCT;
use crate::tensor::{Complex, DType, Result, Tensor, ensure, invalid, room_for};

type Matrix = DMatrix<Complex>;

/// About how many products an eigendecomposition takes, for each cube of its order.
const EIGEN_PRODUCTS: usize = 10;
/// LAPACK gives up after as many for each eigenvalue.
const MOST_ITERATIONS: usize = 30;

/// The matrices of a tensor, and the way back to a tensor with its batch.
struct MatrixBatch<'t> {
    tensor: &'t Tensor,
    batch: &'t [usize],
    count: usize,
    rows: usize,
    columns: usize,
}

impl<'t> MatrixBatch<'t> {
    fn of(tensor: &'t Tensor) -> Result<Self> {
        let split = tensor.shape().split_last_chunk().filter(|_| tensor.dtype().real().is_float());
        let (batch, &[rows, columns]) =
            split.ok_or_else(|| invalid!("{} is not a matrix of floats", tensor.type_text()))?;
        Ok(Self { tensor, batch, count: room_for(batch, DType::I32)?, rows, columns })
    }

    /// Makes a tensor of each shape from the row-major elements that `each` gives for every matrix and its index.
    /// Where it gives none they are NaN. The last tensor says, for each matrix, whether that was so.
    fn map<const N: usize>(
        &self,
        results: [(DType, &[usize]); N],
        mut each: impl FnMut(Matrix, usize) -> Result<Option<[Vec<Complex>; N]>>,
    ) -> Result<([Tensor; N], Tensor)> {
        let shapes = results.map(|(_, shape)| [self.batch, shape].concat());
        for (shape, (dtype, _)) in shapes.iter().zip(results) {
            room_for(shape, dtype)?;
        }
        let lanes = self.tensor.lanes::<Complex>();
        let size = self.rows * self.columns;
        let mut elements = [(); N].map(|()| Vec::new());
        let mut failures = Vec::new();
        for index in 0..self.count {
            effort::check()?;
            let found = each(Matrix::from_row_slice(self.rows, self.columns, &lanes[index * size..][..size]), index)?;
            failures.push(i32::from(found.is_none()));
            let lost = || results.map(|(_, shape)| vec![Complex::new(f64::NAN, f64::NAN); shape.iter().product()]);
            elements.iter_mut().zip(found.unwrap_or_else(lost)).for_each(|(all, part)| all.extend(part));
        }
        let tensor = |index: usize| Tensor::from_lanes(results[index].0, &shapes[index], &elements[index]);
        let tensors: Vec<Tensor> = (0..N).map(tensor).collect::<Result<_>>()?;
        Ok((std::array::from_fn(|index| tensors[index].clone()), Tensor::new(DType::I32, self.batch, failures)?))
    }
}

fn row_major(matrix: &Matrix) -> Vec<Complex> {
    matrix.transpose().as_slice().into()
}

/// Applies `1 - tau·v·vᴴ` to `x`, where `v` is a one and then `tail`.
fn reflect(x: &mut [Complex], tail: &[Complex], tau: Complex) {
    let share = tau * (x[0] + tail.iter().zip(&x[1..]).map(|(v, x)| v.conj() * x).sum::<Complex>());
    x[0] -= share;
    x[1..].iter_mut().zip(tail).for_each(|(x, v)| *x -= share * v);
}

/// Leaves R on and above the diagonal and the tails of the reflections below it, and gives their factors.
fn triangulate(matrix: &mut Matrix) -> Result<Vec<Complex>> {
    let (rows, columns) = matrix.shape();
    effort::spend(&[rows, columns, rows.min(columns), 2 * COMPLEX_PRODUCT])?;
    let mut taus = vec![Complex::ZERO; rows.min(columns)];
    for (step, tau) in taus.iter_mut().enumerate() {
        effort::check()?;
        let (column, later) = matrix.as_mut_slice()[step * rows..].split_at_mut(rows);
        let (head, tail) = column[step..].split_at_mut(1);
        let alpha = head[0];
        let rest = tail.iter().fold(alpha.im.abs(), |norm, x| norm.hypot(x.norm()));
        if rest == 0.0 {
            continue;
        }
        // As in LAPACK, the diagonal is real, and its sign is the opposite of what stood there.
        let beta = -alpha.re.hypot(rest).copysign(alpha.re);
        *tau = (beta - alpha) / beta;
        head[0] = beta.into();
        tail.iter_mut().for_each(|x| *x = super::complex::divide(*x, alpha - beta));
        later.chunks_mut(rows).for_each(|column| reflect(&mut column[step..], tail, tau.conj()));
    }
    Ok(taus)
}

/// The first columns of the product of the reflections that [`triangulate`] left.
fn orthogonal(reflections: &Matrix, taus: &[Complex], columns: usize) -> Result<Matrix> {
    let rows = reflections.nrows();
    effort::spend(&[rows, columns, taus.len(), 2 * COMPLEX_PRODUCT])?;
    let mut product = Matrix::identity(rows, columns);
    for (step, &tau) in taus.iter().enumerate().rev() {
        effort::check()?;
        let tail = &reflections.as_slice()[step * rows..][step + 1..rows];
        product.as_mut_slice().chunks_mut(rows).for_each(|column| reflect(&mut column[step..], tail, tau));
    }
    Ok(product)
}

/// As LAPACK's `geqrf`: R with the reflections below it, and their factors.
pub(crate) fn householder(a: &Tensor) -> Result<[Tensor; 2]> {
    let matrices @ MatrixBatch { rows, columns, .. } = MatrixBatch::of(a)?;
    let results = [(a.dtype(), &[rows, columns][..]), (a.dtype(), &[rows.min(columns)])];
    let factor = |mut matrix, _| triangulate(&mut matrix).map(|taus| Some([row_major(&matrix), taus]));
    Ok(matrices.map(results, factor)?.0)
}

/// As LAPACK's `orgqr`: the Q of what [`householder`] gave.
pub(crate) fn householder_product(a: &Tensor, taus: &Tensor) -> Result<Tensor> {
    let matrices @ MatrixBatch { batch, rows, columns, .. } = MatrixBatch::of(a)?;
    let count = taus.shape().split_last().filter(|&(&count, outer)| outer == batch && count <= columns.min(rows));
    let (&count, _) = count.ok_or_else(|| invalid!("{} are not the factors of {}", taus.type_text(), a.type_text()))?;
    let taus = taus.lanes::<Complex>();
    let multiply = |matrix: Matrix, index: usize| {
        Ok(Some([row_major(&orthogonal(&matrix, &taus[index * count..][..count], columns)?)]))
    };
    let ([product], _) = matrices.map([(a.dtype(), &[rows, columns][..])], multiply)?;
    Ok(product)
}

/// A vector's sign, or its phase, is free. Ours makes a large element positive, and does not turn on rounding.
fn fix_phases(vectors: &mut Matrix) {
    let rows = vectors.nrows().max(1);
    for vector in vectors.as_mut_slice().chunks_mut(rows) {
        let largest = vector.iter().fold(0.0, |largest, x| x.norm().max(largest));
        if let Some(&leader) = vector.iter().find(|x| x.norm() > 0.9 * largest) {
            vector.iter_mut().for_each(|x| *x *= leader.conj() / leader.norm());
        }
    }
}

/// The eigenvalues of a Hermitian matrix in rising order, and its eigenvectors as columns.
fn eigen(matrix: Matrix) -> Result<Option<(Vec<Complex>, Matrix)>> {
    let order = matrix.nrows();
    effort::spend(&[order, order, order, EIGEN_PRODUCTS * COMPLEX_PRODUCT])?;
    if order == 0 || !matrix.iter().all(|x| x.is_finite()) {
        return Ok((order == 0).then_some((Vec::new(), matrix)));
    }
    Ok(SymmetricEigen::try_new(matrix, f64::EPSILON, MOST_ITERATIONS * order).map(|found| {
        let mut places: Vec<usize> = (0..order).collect();
        places.sort_by(|&a, &b| found.eigenvalues[a].total_cmp(&found.eigenvalues[b]));
        let values = places.iter().map(|&place| found.eigenvalues[place].into()).collect();
        (values, Matrix::from_fn(order, order, |row, column| found.eigenvectors[(row, places[column])]))
    }))
}

/// Reads one triangle. Gives the eigenvectors, the eigenvalues, and for each matrix 1 if it has none, or 0.
pub(crate) fn hermitian_eigen(a: &Tensor, is_lower: bool) -> Result<[Tensor; 3]> {
    let matrices @ MatrixBatch { rows, columns, .. } = MatrixBatch::of(a)?;
    ensure!(rows == columns, "{} is not square", a.type_text());
    let results = [(a.dtype(), &[rows, rows][..]), (a.dtype().real(), &[rows])];
    let ([vectors, values], failures) = matrices.map(results, |matrix, _| {
        let whole = Matrix::from_fn(rows, rows, |row, column| match row == column {
            true => matrix[(row, row)].re.into(),
            false if (row > column) == is_lower => matrix[(row, column)],
            false => matrix[(column, row)].conj(),
        });
        Ok(eigen(whole)?.map(|(values, mut vectors)| {
            fix_phases(&mut vectors);
            [row_major(&vectors), values]
        }))
    })?;
    Ok([vectors, values, failures])
}

/// The singular values of a matrix that is not wide, in falling order, so many left vectors, and the right ones.
///
/// nalgebra's own SVD is off by up to a sixth on matrices of low rank. The right vectors are taken from the
/// eigenvectors of `[0 R; Rᴴ 0]` instead, which loses nothing to squaring.
fn singular(tall: &Matrix, left_count: usize) -> Result<Option<(Vec<Complex>, Matrix, Matrix)>> {
    let order = tall.ncols();
    let mut r = tall.clone();
    triangulate(&mut r)?;
    let upper = |row: usize, column: usize| match column.checked_sub(order) {
        Some(column) if row <= column => r[(row, column)],
        _ => Complex::ZERO,
    };
    let joined = Matrix::from_fn(2 * order, 2 * order, |row, column| upper(row, column) + upper(column, row).conj());
    let Some((_, vectors)) = eigen(joined)? else { return Ok(None) };
    // Those of a zero come mixed, so both sides are made orthonormal, the most certain first.
    let mut right = Matrix::from_fn(order, order, |row, column| vectors[(order + row, 2 * order - 1 - column)]);
    let taus = triangulate(&mut right)?;
    let mut right = orthogonal(&right, &taus, order)?;
    fix_phases(&mut right);
    let mut images = tall * &right;
    let taus = triangulate(&mut images)?;
    let mut left = orthogonal(&images, &taus, left_count)?;
    let mut values: Vec<Complex> = Vec::new();
    for index in 0..order {
        let length = images[(index, index)].re;
        if length < 0.0 && index < left_count {
            left.as_mut_slice()[index * tall.nrows()..][..tall.nrows()].iter_mut().for_each(|x| *x = -*x);
        }
        values.push(values.last().map_or(length.abs(), |last| length.abs().min(last.re)).into());
    }
    Ok(Some((values, left, right)))
}

/// Gives S, U, Vᴴ, and for each matrix 1 if it has none, or 0. U and Vᴴ are square if `is_full`.
pub(crate) fn singular_values(a: &Tensor, is_full: bool) -> Result<[Tensor; 4]> {
    let matrices @ MatrixBatch { rows, columns, .. } = MatrixBatch::of(a)?;
    let count = rows.min(columns);
    let [lefts, rights] = if is_full { [rows, columns] } else { [count; 2] };
    let results = [(a.dtype().real(), &[count][..]), (a.dtype(), &[rows, lefts]), (a.dtype(), &[rights, columns])];
    let ([values, left, right], failures) = matrices.map(results, |matrix, _| {
        let found = match rows >= columns {
            true => singular(&matrix, lefts)?,
            false => singular(&matrix.adjoint(), rights)?.map(|(values, right, left)| (values, left, right)),
        };
        Ok(found.map(|(values, left, right)| [values, row_major(&left), row_major(&right.adjoint())]))
    })?;
    Ok([values, left, right, failures])
}
