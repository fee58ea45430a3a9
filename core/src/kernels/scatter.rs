//! Writing elements at computed offsets.

use super::indexing::check_offsets;
use super::movement::same_dtype;
use super::reduction::{Join, fold};
use super::{Binary, NOWHERE};
use crate::tensor::{Result, Stored, Tensor, each_storage, ensure};

/// A copy with `run` of the updates written at each offset, in order; with `combine`, as `combine(old, update)`.
pub(crate) fn put(
    tensor: &Tensor,
    offsets: &[usize],
    run: usize,
    updates: &Tensor,
    combine: Option<Binary>,
) -> Result<Tensor> {
    let Some(op) = combine else {
        let mut result = tensor.clone();
        return put_in_place(&mut result, offsets, run, updates).map(|()| result);
    };
    let runs = placed_runs(tensor, offsets, run, updates)?;
    fold(op, tensor, updates, &|combine| {
        runs.clone().for_each(|(to, from)| combine(Join::Apart, to, from, run));
        Ok(())
    })
}

/// [`put`] that replaces elements, and copies the tensor only if it is shared.
pub(crate) fn put_in_place(tensor: &mut Tensor, offsets: &[usize], run: usize, updates: &Tensor) -> Result<()> {
    fn write<T: Stored>(out: &mut [T], runs: impl Iterator<Item = (usize, usize)>, run: usize, updates: &[T]) {
        runs.for_each(|(to, from)| out[to..to + run].clone_from_slice(&updates[from..from + run]));
    }
    let runs = placed_runs(tensor, offsets, run, updates)?;
    each_storage!(tensor.data_mut(), out => write(out, runs, run, updates.stored()?));
    Ok(())
}

/// For each run of the updates that has a place, that place and its own offset.
fn placed_runs<'a>(
    tensor: &Tensor,
    offsets: &'a [usize],
    run: usize,
    updates: &Tensor,
) -> Result<impl Iterator<Item = (usize, usize)> + Clone + use<'a>> {
    same_dtype(tensor, updates)?;
    let needed = offsets.len().saturating_mul(run);
    ensure!(updates.len() == needed, "there are {} updates for {needed} places", updates.len());
    check_offsets(offsets, run, tensor.len())?;
    Ok(offsets.iter().enumerate().filter(|&(_, &to)| to != NOWHERE).map(move |(index, &to)| (to, index * run)))
}
