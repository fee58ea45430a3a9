//! Long sums of floats narrower than `f32`, in the order that XLA takes them on a CPU. Each addition rounds, so the
//! order decides whether a sum stalls: taken one by one, ones in `bf16` never get past 256.

use super::{Binary, Window, binary, other_axes, pad, reduce_window, slice, swap_axes};
use crate::tensor::{Result, Shape, Tensor, count};

/// A sum adds up at most so many elements along each axis at a time.
const BLOCK: usize = 32;
/// The same for running sums.
const RUNNING_BLOCK: usize = 16;
/// No sum of up to so many elements is taken in blocks.
pub(crate) const LEAST_BLOCK: usize = RUNNING_BLOCK;

/// Removes `axes`.
pub(crate) fn sum(tensor: &Tensor, axes: &[usize], init: &Tensor) -> Result<Tensor> {
    let kept: Shape = other_axes(axes, tensor.rank())?.iter().map(|&axis| tensor.shape()[axis]).collect();
    let in_blocks = |sums: &Tensor, start: &Tensor| {
        let mut windows = vec![Window::default(); sums.rank()];
        for &axis in axes {
            let size = sums.shape()[axis].min(BLOCK);
            windows[axis] = Window { size, stride: size, ..Window::default() }.padded_same(sums.shape()[axis]);
        }
        reduce_window(Binary::Add, sums, &windows, start)
    };
    let mut sums = tensor.clone();
    while axes.iter().any(|&axis| sums.shape()[axis] > BLOCK) {
        sums = in_blocks(&sums, &Tensor::zeros(tensor.dtype(), &[])?)?;
    }
    in_blocks(&sums, init)?.reshaped(&kept)
}

/// The window that gives running sums along an axis of this size.
fn running_window(size: usize, is_reverse: bool) -> Window {
    let rest = size as i64 - 1;
    Window { size, padding: if is_reverse { [0, rest] } else { [rest, 0] }, ..Window::default() }
}

/// Running sums along each row of a matrix.
fn running_sums(rows: &Tensor, is_reverse: bool) -> Result<Tensor> {
    let (height, len) = (rows.shape()[0], rows.shape()[1]);
    let zero = &Tensor::zeros(rows.dtype(), &[])?;
    if len <= RUNNING_BLOCK {
        return reduce_window(Binary::Add, rows, &[Window::default(), running_window(len, is_reverse)], zero);
    }
    let blocks = len.div_ceil(RUNNING_BLOCK);
    let padded = pad(rows, zero, &[[0; 3], [0, (blocks * RUNNING_BLOCK - len) as i64, 0]])?;
    let within = running_sums(&padded.reshaped(&[height * blocks, RUNNING_BLOCK])?, is_reverse)?;
    let totals = slice(&within, &[0, if is_reverse { 0 } else { RUNNING_BLOCK - 1 }], &[height * blocks, 1])?;
    let shift = if is_reverse { [-1, 1, 0] } else { [1, -1, 0] };
    let before = pad(&running_sums(&totals.reshaped(&[height, blocks])?, is_reverse)?, zero, &[[0; 3], shift])?;
    let sums = binary(Binary::Add, &within, &before.reshaped(&[height * blocks, 1])?)?;
    slice(&sums.reshaped(padded.shape())?, &[0, 0], rows.shape())
}

/// Sums over a window for each axis. Only windows over whole axes, and running sums, are taken in blocks.
pub(crate) fn window_sums(tensor: &Tensor, windows: &[Window], init: &Tensor) -> Result<Tensor> {
    let shape = tensor.shape();
    let axes: Shape = (0..windows.len()).filter(|&axis| windows[axis] != Window::default()).collect();
    let is_whole =
        |&axis: &usize| Window { stride: 1, ..windows[axis] } == Window { size: shape[axis], ..Window::default() };
    if axes.iter().all(is_whole) {
        let kept: Shape = (0..shape.len()).map(|axis| if axes.contains(&axis) { 1 } else { shape[axis] }).collect();
        return sum(tensor, &axes, init)?.reshaped(&kept);
    }
    let direction =
        |axis: usize| [false, true].into_iter().find(|&way| windows[axis] == running_window(shape[axis], way));
    match axes[..] {
        [axis] if let (Some(is_reverse), 0.0) = (direction(axis), init.to_float()?) => {
            let last = swap_axes(tensor, axis as i64, -1)?;
            let rows = last.reshaped(&[count(&last.shape()[..shape.len() - 1]), shape[axis]])?;
            swap_axes(&running_sums(&rows, is_reverse)?.reshaped(last.shape())?, axis as i64, -1)
        }
        _ => reduce_window(Binary::Add, tensor, windows, init),
    }
}
