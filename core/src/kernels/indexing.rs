//! Reading elements at computed offsets.

use super::other_axes;
use crate::tensor::{DType, Data, Result, Stored, Tensor, count, each_storage, ensure, room_for};

/// An offset that [`take`] reads as zeros and [`super::put`] skips.
pub(crate) const NOWHERE: usize = usize::MAX;

pub(super) fn check_offsets(offsets: &[usize], run: usize, len: usize) -> Result<()> {
    let inside = offsets.iter().all(|&offset| offset == NOWHERE || offset.saturating_add(run) <= len);
    ensure!(inside, "an index is out of range");
    Ok(())
}

/// Joins the `run` elements at each row-major offset into a tensor of `shape`.
pub(crate) fn take(tensor: &Tensor, offsets: &[usize], run: usize, shape: &[usize]) -> Result<Tensor> {
    fn take<T: Stored>(values: &[T], offsets: &[usize], run: usize) -> Vec<T> {
        let mut out = Vec::with_capacity(offsets.len() * run);
        for &offset in offsets {
            match (offset, run) {
                (NOWHERE, _) => out.resize(out.len() + run, T::default()),
                (_, 1) => out.push(values[offset].clone()),
                _ => out.extend_from_slice(&values[offset..offset + run]),
            }
        }
        out
    }
    room_for(&[offsets.len(), run], tensor.dtype())?;
    check_offsets(offsets, run, tensor.len())?;
    let data: Data = each_storage!(tensor.data(), values => take(values, offsets, run).into());
    Tensor::new(tensor.element(), shape, data)
}

/// NumPy's `take`: `axis` is replaced by the axes of `indices`. The first `batch` axes of both are shared.
pub(crate) fn gather_axis(tensor: &Tensor, indices: &Tensor, axis: usize, batch: usize) -> Result<Tensor> {
    other_axes(&[axis], tensor.rank())?;
    let from = tensor.shape();
    let shares = batch <= axis && indices.shape().starts_with(&from[..batch]);
    ensure!(shares, "{} and {} do not share {batch} batch axes", tensor.type_text(), indices.type_text());
    let shape = [&from[..axis], &indices.shape()[batch..], &from[axis + 1..]].concat();
    let (rows, picks, run) = (count(&from[..axis]), count(&indices.shape()[batch..]), count(&from[axis + 1..]));
    let (size, rows_per_batch, indices) = (from[axis], count(&from[batch..axis]), indices.ints());
    let mut offsets = Vec::with_capacity(room_for(&[rows, picks], DType::I64)?);
    for row in 0..rows {
        for &index in &indices[row / rows_per_batch * picks..][..picks] {
            ensure!((0..size as i64).contains(&index), "index {index} is out of range for a size of {size}");
            offsets.push((row * size + index as usize) * run);
        }
    }
    take(tensor, &offsets, run, &shape)
}
