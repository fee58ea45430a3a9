//! Finding the largest and the least elements along an axis.

use std::cmp::Ordering;

use super::{effort, other_axes, take};
use crate::tensor::{DType, Result, Shape, Tensor, count, ensure, invalid};

/// Compares two elements of a tensor, given their offsets.
pub(crate) type ElementOrder<'a> = Box<dyn Fn(usize, usize) -> Option<Ordering> + 'a>;

/// Exact for 64-bit integers too. NaN has no order.
pub(crate) fn element_order(tensor: &Tensor) -> Result<ElementOrder<'_>> {
    Ok(match tensor.dtype() {
        DType::Complex(_) | DType::String => return Err(invalid!("elements of {} have no order", tensor.dtype())),
        DType::Float(_) => {
            let values = tensor.floats();
            Box::new(move |a, b| values[a].partial_cmp(&values[b]))
        }
        dtype => {
            let values = tensor.ints();
            Box::new(move |a, b| dtype.number(values[a]).partial_cmp(&dtype.number(values[b])))
        }
    })
}

/// Where floats that have no order of their own go.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Ranking {
    /// IEEE 754's total order: NaN lies beyond the infinity of its sign, and the zeros differ.
    Total,
    /// Any number is wanted before a NaN.
    NanLast,
}

/// Orders elements by their offsets, the wanted ones first.
fn wanted_first(tensor: &Tensor, largest: bool, ranking: Ranking) -> Result<impl Fn(usize, usize) -> Ordering> {
    let order: ElementOrder = if ranking == Ranking::Total && tensor.dtype().is_float() {
        let values = tensor.floats();
        Box::new(move |a, b| Some(values[a].total_cmp(&values[b])))
    } else {
        element_order(tensor)?
    };
    Ok(move |a, b| match order(a, b) {
        Some(order) if largest => order.reverse(),
        Some(order) => order,
        None => order(a, a).is_none().cmp(&order(b, b).is_none()),
    })
}

/// The index of the first largest or least element along `axis`, which is removed. It passes over NaN.
pub(crate) fn arg_extreme(tensor: &Tensor, axis: usize, largest: bool, dtype: DType) -> Result<Tensor> {
    let shape: Shape = other_axes(&[axis], tensor.rank())?.iter().map(|&axis| tensor.shape()[axis]).collect();
    let len = tensor.shape()[axis];
    let run = count(&tensor.shape()[axis + 1..]);
    ensure!(len > 0, "axis {axis} is empty");
    let order = wanted_first(tensor, largest, Ranking::NanLast)?;
    let best = |result: usize| {
        let at = |index: usize| (result / run * len + index) * run + result % run;
        (1..len).fold(0, |best, index| if order(at(index), at(best)).is_lt() { index } else { best }) as i64
    };
    Tensor::from_ints(dtype, &shape, &(0..count(&shape)).map(best).collect::<Vec<_>>())
}

/// The `k` largest or least elements along the last axis, and their `i32` indices. Of equal ones, the first wins.
pub(crate) fn top_k(tensor: &Tensor, k: usize, largest: bool) -> Result<[Tensor; 2]> {
    top_k_by(Ranking::Total, tensor, k, largest)
}

pub(crate) fn top_k_by(ranking: Ranking, tensor: &Tensor, k: usize, largest: bool) -> Result<[Tensor; 2]> {
    let mut shape = Shape::from_slice(tensor.shape());
    let len = shape.pop().unwrap_or(0);
    ensure!(tensor.rank() > 0 && k <= len, "cannot take the top {k} of {}", tensor.type_text());
    shape.push(k);
    let order = wanted_first(tensor, largest, ranking)?;
    let mut offsets = Vec::new();
    let order = |a: &usize, b: &usize| order(*a, *b).then(a.cmp(b));
    for start in (0..tensor.len()).step_by(len.max(1)) {
        effort::check()?;
        let mut row: Vec<usize> = (start..start + len).collect();
        if k < len {
            row.select_nth_unstable_by(k, order);
        }
        row[..k].sort_unstable_by(order);
        offsets.extend_from_slice(&row[..k]);
    }
    let indices: Vec<i64> = offsets.iter().map(|offset| (offset % len) as i64).collect();
    Ok([take(tensor, &offsets, 1, &shape)?, Tensor::from_ints(DType::I32, &shape, &indices)?])
}
