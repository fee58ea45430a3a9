//! Padding with a value or with a mirror image.

use super::{pick, real_zero};
use crate::kernels::pad;
use crate::tensor::{DType, Result, Tensor, ensure, room_for};

/// The amounts before and after each of `axes` axes.
pub(crate) fn edge_pairs(amounts: &Tensor, axes: usize) -> Result<Vec<[i64; 2]>> {
    let values = amounts.ints();
    ensure!(values.len() == 2 * axes, "expected {axes} pairs of amounts, found {}", amounts.type_text());
    ensure!(values.iter().all(|amount| (0..1 << 48).contains(amount)), "the amounts {values:?} are out of range");
    Ok(values.as_chunks().0.to_vec())
}

/// Without a `value`, pads with the real zero.
pub(crate) fn pad_edges(tensor: &Tensor, amounts: &Tensor, value: Option<&Tensor>) -> Result<Tensor> {
    let padding: Vec<[i64; 3]> =
        edge_pairs(amounts, tensor.rank())?.iter().map(|&[low, high]| [low, high, 0]).collect();
    pad(tensor, &value.cloned().map_or_else(|| real_zero(tensor), Ok)?, &padding)
}

/// If `reflect`, the element at the edge is not repeated.
pub(crate) fn mirror_pad(tensor: &Tensor, amounts: &Tensor, reflect: bool) -> Result<Tensor> {
    let mut result = tensor.clone();
    for (axis, [low, high]) in edge_pairs(amounts, tensor.rank())?.into_iter().enumerate() {
        let (size, skipped) = (tensor.shape()[axis] as i64, i64::from(reflect));
        if low + high > 0 {
            ensure!(low.max(high) <= size - skipped, "a size of {size} is too small to mirror {}", low.max(high));
            room_for(&[(low + size + high) as usize], DType::I64)?;
            let (before, after) = ((skipped..skipped + low).rev(), (size - skipped - high..size - skipped).rev());
            result = pick(&result, axis, &before.chain(0..size).chain(after).collect::<Vec<_>>())?;
        }
    }
    Ok(result)
}
