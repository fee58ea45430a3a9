//! Diagonals, bands and inverses of the matrices in the last two axes.

use crate::kernels::{NOWHERE, Predicate, broadcast_to, compare, convert, effort, iota, put, select, take};
use crate::tensor::{Complex, DType, Result, Tensor, count, ensure, invalid, room_for, shape_text};

fn matrix_shape(shape: &[usize]) -> Result<(&[usize], [usize; 2])> {
    let (batch, &sizes) = shape.split_last_chunk().ok_or_else(|| invalid!("{} is not a matrix", shape_text(shape)))?;
    Ok((batch, sizes))
}

/// Diagonals `lowest..=highest`, where 0 is the main one, packed as rows with the highest first.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct DiagonalBand {
    pub lowest: i32,
    pub highest: i32,
    /// Whether short diagonals above and below the main one end at the right of their row.
    pub right_aligned: [bool; 2],
}

impl DiagonalBand {
    /// For matrices of `shape`, the offset of each packed element, and the shape that these are packed in.
    fn places(self, shape: &[usize]) -> Result<(Vec<usize>, Vec<usize>)> {
        let (batch, [rows, columns]) = matrix_shape(shape)?;
        let (lowest, highest, rows, columns) = (self.lowest.into(), self.highest.into(), rows as i64, columns as i64);
        let exists = |diagonal: i64| diagonal == 0 || -rows < diagonal && diagonal < columns;
        let fits = lowest <= highest && exists(lowest) && exists(highest);
        ensure!(fits, "{} has no diagonals {lowest} to {highest}", shape_text(shape));
        let longest = (rows + highest.min(0)).min(columns - lowest.max(0));
        let diagonals = (lowest < highest).then_some((highest - lowest + 1) as usize);
        let packed = [batch, diagonals.as_slice(), &[longest as usize]].concat();
        let mut offsets = Vec::with_capacity(room_for(&packed, DType::I64)?);
        for matrix in 0..count(batch) as i64 {
            for diagonal in (lowest..=highest).rev() {
                let (row, column) = ((-diagonal).max(0), diagonal.max(0));
                let len = (rows - row).min(columns - column);
                let gap = if self.right_aligned[usize::from(diagonal < 0)] { longest - len } else { 0 };
                let place = |at: i64| ((matrix * rows + row + at) * columns + column + at) as usize;
                offsets
                    .extend((-gap..longest - gap).map(|at| if (0..len).contains(&at) { place(at) } else { NOWHERE }));
            }
        }
        Ok((offsets, packed))
    }

    pub(crate) fn read(self, matrices: &Tensor, padding: &Tensor) -> Result<Tensor> {
        let (offsets, shape) = self.places(matrices.shape())?;
        let inside = Tensor::from_bools(&shape, offsets.iter().map(|&offset| offset != NOWHERE))?;
        select(&inside, &take(matrices, &offsets, 1, &shape)?, padding)
    }

    pub(crate) fn write(self, matrices: &Tensor, diagonals: &Tensor) -> Result<Tensor> {
        let (offsets, shape) = self.places(matrices.shape())?;
        ensure!(
            diagonals.shape() == shape,
            "expected diagonals of {}, found {}",
            shape_text(&shape),
            diagonals.type_text()
        );
        put(matrices, &offsets, 1, diagonals, None)
    }

    /// Matrices of these diagonals and `padding`. A size that is not given is the least that will do.
    pub(crate) fn build(self, diagonals: &Tensor, sizes: [Option<usize>; 2], padding: &Tensor) -> Result<Tensor> {
        let packed = if self.lowest < self.highest { 2 } else { 1 };
        ensure!(diagonals.rank() >= packed, "{} has too few axes to hold the diagonals", diagonals.type_text());
        let (batch, len) = (&diagonals.shape()[..diagonals.rank() - packed], diagonals.shape()[diagonals.rank() - 1]);
        let least = [len + self.highest.min(0).unsigned_abs() as usize, len + self.lowest.max(0) as usize];
        let sizes = match sizes {
            [None, None] => [least[0].max(least[1]); 2],
            [rows, columns] => [rows.unwrap_or(least[0]), columns.unwrap_or(least[1])],
        };
        self.write(&broadcast_to(padding, &[batch, &sizes].concat())?.retyped(diagonals.element())?, diagonals)
    }
}

/// Zeroes all but so many diagonals below and above the main one. A negative number keeps them all.
pub(crate) fn band_part(matrices: &Tensor, below: i64, above: i64) -> Result<Tensor> {
    let (_, shape @ [_, columns]) = matrix_shape(matrices.shape())?;
    let kept = (0..room_for(&shape, DType::Bool)?).map(|offset| {
        let diagonal = (offset % columns) as i64 - (offset / columns) as i64;
        (below < 0 || -diagonal <= below) && (above < 0 || diagonal <= above)
    });
    select(&Tensor::from_bools(&shape, kept)?, matrices, &super::real_zero(matrices)?)
}

fn identity_matrix(dtype: DType, size: usize) -> Result<Tensor> {
    convert(&compare(Predicate::Eq, &iota(DType::I64, &[size, 1], 0)?, &iota(DType::I64, &[1, size], 1)?)?, dtype)
}

/// The inverses and the determinants, by elimination with partial pivoting. There are no inverses if one is singular.
pub(crate) fn invert(matrices: &Tensor) -> Result<(Option<Tensor>, Tensor)> {
    let (batch, [size, columns]) = matrix_shape(matrices.shape())?;
    ensure!(
        size == columns && matrices.dtype().real().is_float(),
        "{} is not a square matrix of floats",
        matrices.type_text()
    );
    room_for(&[matrices.len(), 2, size_of::<Complex>()], DType::U8)?;
    effort::spend(&[matrices.len(), size, effort::ELEMENT])?;
    let mut inverses = broadcast_to(&identity_matrix(DType::F64, size)?, matrices.shape())?.lanes().into_owned();
    let mut determinants = vec![Complex::ONE; room_for(batch, matrices.dtype())?];
    let (mut values, area, mut regular) = (matrices.lanes::<Complex>().into_owned(), (size * size).max(1), true);
    for ((matrix, inverse), determinant) in
        values.chunks_mut(area).zip(inverses.chunks_mut(area)).zip(&mut determinants)
    {
        for step in 0..size {
            effort::check()?;
            let weight = |row: usize| matrix[row * size + step].norm();
            let chosen = (step..size).max_by(|&a, &b| weight(a).total_cmp(&weight(b))).unwrap_or(step);
            let pivot = matrix[chosen * size + step];
            *determinant *= if chosen == step { pivot } else { -pivot };
            if pivot == Complex::ZERO {
                regular = false;
                break;
            }
            let source = |row: usize| if row == chosen { step } else { row };
            let factors: Vec<Complex> = (0..size).map(|row| matrix[source(row) * size + step]).collect();
            for side in [&mut *matrix, &mut *inverse] {
                for column in 0..size {
                    side.swap(step * size + column, chosen * size + column);
                    let unit = side[step * size + column] / pivot;
                    (0..size).for_each(|row| side[row * size + column] -= factors[row] * unit);
                    side[step * size + column] = unit;
                }
            }
        }
    }
    let inverses = regular.then(|| Tensor::from_lanes(matrices.dtype(), matrices.shape(), &inverses)).transpose()?;
    Ok((inverses, Tensor::from_lanes(matrices.dtype(), batch, &determinants)?))
}
