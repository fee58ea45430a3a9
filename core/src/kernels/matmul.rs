//! Matrix products of any element type.

use std::num::Wrapping;
use std::ops::{Add, Mul};

use num_complex::Complex32;

use super::accumulators::{self, NarrowSum};
use super::packed::packed_products;
use super::threads::{share_tasks, threads_for};
use super::vector::LANES;
use super::{broadcast_shape, broadcast_to, effort, other_axes, transpose};
use crate::ir::FloatKind;
use crate::tensor::{
    Complex, DType, Half, Result, Shape, Tensor, count, ensure, invalid, room_for, shape_text, unsupported,
};

/// Products with fewer multiplications than this are not worth packing.
const SMALL: usize = 1 << 12;

/// A type that products are summed in.
pub(super) trait Number: Copy + Default + Send + Sync + Add<Output = Self> + Mul<Output = Self> {
    /// The rows of one task. It is fixed, so that results do not depend on the number of threads.
    const ROWS: usize = 4;

    /// Counts the work of so many multiplications.
    fn spend(multiplications: usize) -> Result<()> {
        effort::spend(&[multiplications, size_of::<Self>() / size_of::<f64>()])
    }

    /// Adds `a × b` to `out`. They are row-major, and `b` is `k × n`.
    fn multiply(a: &[Self], b: &[Self], k: usize, n: usize, out: &mut [Self]) {
        multiply_plainly(a, b, k, n, out);
    }
}

fn multiply_plainly<T: Number>(a: &[T], b: &[T], k: usize, n: usize, out: &mut [T]) {
    for (row, out) in a.chunks(k).zip(out.chunks_mut(n)) {
        for (&a, b) in row.iter().zip(b.chunks(n)) {
            out.iter_mut().zip(b).for_each(|(sum, &b)| *sum = *sum + a * b);
        }
    }
}

impl Number for f64 {}
impl Number for Complex {}
impl Number for Complex32 {}
impl Number for Wrapping<i64> {}

impl Number for f32 {
    const ROWS: usize = 64;

    fn spend(multiplications: usize) -> Result<()> {
        effort::spend_vectorized(&[multiplications])
    }

    fn multiply(a: &[f32], b: &[f32], k: usize, n: usize, out: &mut [f32]) {
        let m = out.len() / n;
        if m * k * n < SMALL {
            return multiply_plainly(a, b, k, n, out);
        }
        assert!(a.len() >= m * k && b.len() >= k * n);
        let (to, a, b, single) = (out.as_mut_ptr(), a.as_ptr(), b.as_ptr(), gemm::Parallelism::None);
        let (a_row, row) = (k as isize, n as isize);
        // SAFETY: the three row-major matrices lie within their slices, as asserted, and `out` is borrowed mutably.
        unsafe { gemm::gemm(m, n, k, to, 1, row, true, a, 1, a_row, b, 1, row, 1.0, 1.0, false, false, false, single) }
    }
}

/// A sum of products, written once for every [`Number`].
pub(super) trait Product {
    /// None of the three is empty.
    fn compute<T: Number>(&self, a: &[T], b: &[T], out: &mut [T]) -> Result<()>;

    /// Sums in `dtype`, except that narrow floats are summed in `f32` and integers in 64 bits.
    fn apply(&self, a: &Tensor, b: &Tensor, dtype: DType, shape: &[usize]) -> Result<Tensor> {
        fn sum<T: Number>(product: &(impl Product + ?Sized), a: &[T], b: &[T], len: usize) -> Result<Vec<T>> {
            let mut out = vec![T::default(); len];
            if !(a.is_empty() || b.is_empty() || out.is_empty()) {
                product.compute(a, b, &mut out)?;
            }
            Ok(out)
        }
        fn narrowly<const IS_F16: bool>(
            product: &(impl Product + ?Sized),
            sides: [&Tensor; 2],
            len: usize,
        ) -> Result<Vec<f32>> {
            let [a, b] = sides.map(|side| side.f32s().iter().map(|&it| NarrowSum::<IS_F16>(it)).collect::<Vec<_>>());
            Ok(sum(product, &a, &b, len)?.into_iter().map(|sum| sum.0).collect())
        }
        if [a.dtype(), b.dtype(), dtype].contains(&DType::String) {
            return Err(unsupported!("products of strings"));
        }
        let len = room_for(shape, if dtype.is_integer() { DType::I64 } else { dtype })?;
        match dtype {
            DType::Float(_) if let Some(half) = accumulators::narrow() => {
                let sums = if half == Half::F16 { narrowly::<true> } else { narrowly::<false> };
                Tensor::from_f32s(dtype, shape, sums(self, [a, b], len)?)
            }
            DType::F64 => Tensor::new(dtype, shape, sum(self, &a.floats(), &b.floats(), len)?),
            DType::Float(_) => Tensor::from_f32s(dtype, shape, sum(self, &a.f32s(), &b.f32s(), len)?),
            DType::Complex(FloatKind::F32) => {
                let narrow = |z: &Complex| Complex32::new(z.re as f32, z.im as f32);
                let [a, b] = [a, b].map(|tensor| tensor.lanes().iter().map(narrow).collect::<Vec<_>>());
                let sums = sum(self, &a, &b, len)?.into_iter().map(|z| Complex::new(z.re.into(), z.im.into()));
                Tensor::new(dtype, shape, sums.collect::<Vec<_>>())
            }
            DType::Complex(_) => Tensor::from_lanes(dtype, shape, &sum::<Complex>(self, &a.lanes(), &b.lanes(), len)?),
            _ => {
                let sums =
                    sum::<Wrapping<i64>>(self, bytemuck::cast_slice(&a.ints()), bytemuck::cast_slice(&b.ints()), len)?;
                Tensor::from_ints(dtype, shape, bytemuck::cast_slice(&sums))
            }
        }
    }
}

/// Calls `work` with each block of `out` and its index, on all cores if there are many multiplications.
pub(super) fn for_blocks<T: Send>(
    out: &mut [T],
    block: usize,
    cost: usize,
    work: &(dyn Fn(usize, &mut [T]) + Sync),
) -> Result<()> {
    share_tasks(threads_for(cost / LANES), &mut out.chunks_mut(block).enumerate(), &|(index, out)| work(index, out))
}

struct Batched {
    m: usize,
    k: usize,
    n: usize,
}

impl Batched {
    fn multiply(&self, a: &Tensor, b: &Tensor, dtype: DType, shape: &[usize]) -> Result<Tensor> {
        let &Self { m, k, n } = self;
        let packed = if count(&[m, k, n]) < SMALL { None } else { packed_products([a, b], [m, k, n], dtype, shape) };
        packed.unwrap_or_else(|| self.apply(a, b, dtype, shape))
    }
}

impl Product for Batched {
    fn compute<T: Number>(&self, a: &[T], b: &[T], out: &mut [T]) -> Result<()> {
        let &Self { m, k, n } = self;
        T::spend(count(&[out.len(), k]))?;
        for ((a, b), out) in a.chunks(m * k).zip(b.chunks(k * n)).zip(out.chunks_mut(m * n)) {
            for_blocks(out, T::ROWS * n, m * k * n, &|block, out| {
                T::multiply(&a[block * T::ROWS * k..], b, k, n, out)
            })?;
        }
        Ok(())
    }
}

/// `[…, m, k]` times `[…, k, n]`, with the leading axes broadcast. The operands' types may differ from `dtype`.
pub(crate) fn matmul(a: &Tensor, b: &Tensor, dtype: DType) -> Result<Tensor> {
    let (Some((a_batch, &[m, k])), Some((b_batch, &[depth, n]))) =
        (a.shape().split_last_chunk(), b.shape().split_last_chunk())
    else {
        return Err(invalid!("{} and {} are not both matrices", a.type_text(), b.type_text()));
    };
    ensure!(k == depth, "cannot multiply {} by {}", shape_text(a.shape()), shape_text(b.shape()));
    let batch = broadcast_shape(a_batch, b_batch)?;
    let batched = |last: [usize; 2]| [&batch[..], &last].concat();
    if count(b_batch) == 1 {
        return Batched { m: count(a_batch).saturating_mul(m), k, n }.multiply(a, b, dtype, &batched([m, n]));
    }
    let (a, b) = (broadcast_to(a, &batched([m, k]))?, broadcast_to(b, &batched([k, n]))?);
    Batched { m, k, n }.multiply(&a, &b, dtype, &batched([m, n]))
}

/// The axes of the left and the right operand.
#[derive(Clone, Debug, Default)]
pub(crate) struct DotDimensions {
    pub batch: [Shape; 2],
    pub contracting: [Shape; 2],
}

/// The result has the batch axes, then the left operand's other axes, then the right one's.
pub(crate) fn dot_general(a: &Tensor, b: &Tensor, dimensions: &DotDimensions, dtype: DType) -> Result<Tensor> {
    let arrange = |side: usize, tensor: &Tensor| -> Result<(Tensor, [Shape; 3])> {
        let (batch, contracting) = (&dimensions.batch[side][..], &dimensions.contracting[side][..]);
        let free = &other_axes(&[batch, contracting].concat(), tensor.rank())?[..];
        let groups = if side == 0 { [batch, free, contracting] } else { [batch, contracting, free] };
        let sizes = groups.map(|axes| axes.iter().map(|&axis| tensor.shape()[axis]).collect::<Shape>());
        Ok((transpose(tensor, &groups.concat())?, sizes))
    };
    let ((left, [batch, rows, depth]), (right, [other_batch, other_depth, columns])) = (arrange(0, a)?, arrange(1, b)?);
    let fits = batch == other_batch && depth == other_depth;
    ensure!(fits, "the batch or contracting sizes of {} and {} differ", shape_text(a.shape()), shape_text(b.shape()));
    let product = Batched { m: count(&rows), k: count(&depth), n: count(&columns) };
    product.multiply(&left, &right, dtype, &[&batch[..], &rows, &columns].concat())
}
