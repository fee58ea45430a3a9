//! Finding the largest and the least elements along an axis.

use std::cmp::Ordering;

use super::{effort, other_axes, take};
use crate::tensor::{DType, Result, Shape, Tensor, count, ensure, invalid};

type Order<'a> = Box<dyn Fn(usize, usize) -> Ordering + 'a>;

/// Orders elements by their offsets, the wanted ones first.
fn ordering(tensor: &Tensor, largest: bool, of_floats: fn(&f64, &f64) -> Ordering) -> Result<Order<'_>> {
    let directed = move |order: Ordering| if largest { order.reverse() } else { order };
    Ok(match tensor.dtype() {
        DType::Complex(_) | DType::String => return Err(invalid!("elements of {} have no order", tensor.dtype())),
        DType::Float(_) => {
            let values = tensor.floats();
            Box::new(move |a, b| directed(of_floats(&values[a], &values[b])))
        }
        dtype => {
            let (values, flipped) = (tensor.ints(), if dtype == DType::UInt(64) { i64::MIN } else { 0 });
            Box::new(move |a, b| directed((values[a] ^ flipped).cmp(&(values[b] ^ flipped))))
        }
    })
}

/// The index of the first largest or least element along `axis`, which is removed. A NaN neither beats another
/// element nor is beaten.
pub(crate) fn arg_extreme(tensor: &Tensor, axis: usize, largest: bool, dtype: DType) -> Result<Tensor> {
    let shape: Shape = other_axes(&[axis], tensor.rank())?.iter().map(|&axis| tensor.shape()[axis]).collect();
    let (len, run) = (tensor.shape()[axis], count(&tensor.shape()[axis + 1..]));
    ensure!(len > 0, "axis {axis} is empty");
    let order = ordering(tensor, largest, |a, b| a.partial_cmp(b).unwrap_or(Ordering::Equal))?;
    let best = |result: usize| {
        let at = |index: usize| (result / run * len + index) * run + result % run;
        (1..len).fold(0, |best, index| if order(at(index), at(best)).is_lt() { index } else { best }) as i64
    };
    Tensor::from_ints(dtype, &shape, &(0..count(&shape)).map(best).collect::<Vec<_>>())
}

/// The `k` largest or least elements along the last axis, and their `i32` indices. Of equal ones, the first wins.
/// Floats are in IEEE 754's total order.
pub(crate) fn top_k(tensor: &Tensor, k: usize, largest: bool) -> Result<[Tensor; 2]> {
    let mut shape = Shape::from_slice(tensor.shape());
    let len = shape.pop().unwrap_or(0);
    ensure!(tensor.rank() > 0 && k <= len, "cannot take the top {k} of {}", tensor.type_text());
    shape.push(k);
    let (order, mut offsets) = (ordering(tensor, largest, f64::total_cmp)?, Vec::new());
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
