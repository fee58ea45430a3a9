//! `sort` and top-k.

use std::sync::Arc;

use super::rounds::{Round, Rounds, common_shape, expect_results, pick};
use crate::dialects::op::*;
use crate::tensor::room_for;

pub(super) const OPS: &[OpDef] = &[
    OpDef::control("sort", sort),
    OpDef::many("topk", |cx| top_k(cx.tensor(0)?, cx.size("k")?, cx.flag_or("largest", true)?)),
];

pub(in crate::dialects) fn top_k(tensor: &Tensor, k: usize, largest: bool) -> Result<Values> {
    kernels::top_k(tensor, k, largest).map(data)
}

fn sort(cx: &mut Cx) -> Result<Next> {
    let inputs = cx.tensors(0)?;
    let shape = common_shape(&inputs)?;
    let axis = kernels::axis_from(cx.int_or("dimension", -1)?, shape.len())?;
    let axes: Shape = kernels::other_axes(&[axis], shape.len())?.into_iter().chain([axis]).collect();
    let order = Arc::new((0..room_for(shape, DType::Complex(crate::ir::FloatKind::F64))?).collect());
    let inputs = inputs.iter().map(|input| kernels::transpose(input, &axes)).collect::<Result<_>>()?;
    MergeSort { inputs, axes, len: shape[axis], order, run: 1, searches: None }.start()
}

/// Where one element of a left run belongs in the run to its right: after `low` places of `order`, before `high`.
#[derive(Clone, Copy)]
struct Search {
    place: usize,
    low: usize,
    high: usize,
}

/// A stable merge sort of each row, in which all the binary searches of one level share their rounds.
#[derive(Clone)]
struct MergeSort {
    /// With the sorted axis last.
    inputs: Vec<Tensor>,
    axes: Shape,
    len: usize,
    /// The offset of the element at each place.
    order: Arc<Vec<usize>>,
    /// The length of the runs that are already sorted.
    run: usize,
    searches: Option<Arc<Vec<Search>>>,
}

impl MergeSort {
    /// The start, middle and end of each pair of runs.
    fn pairs(&self) -> impl Iterator<Item = [usize; 3]> + use<> {
        let (len, run) = (self.len, self.run);
        (0..self.order.len()).step_by(len).flat_map(move |row| {
            (0..len).step_by(2 * run).map(move |start| [0, run, 2 * run].map(|step| row + (start + step).min(len)))
        })
    }

    /// Any answers give a permutation, even those of a comparator that is no order.
    fn merge(&mut self, searches: &[Search]) {
        let (mut merged, mut searches) = (Vec::with_capacity(self.order.len()), searches.iter());
        for [start, middle, end] in self.pairs() {
            let mut right = middle;
            for search in searches.by_ref().take(middle - start) {
                merged.extend_from_slice(&self.order[right..search.low.max(right)]);
                merged.push(self.order[search.place]);
                right = search.low.max(right);
            }
            merged.extend_from_slice(&self.order[right..end]);
        }
        (self.order, self.run) = (Arc::new(merged), 2 * self.run);
    }

    fn results(&self) -> Result<Next> {
        let back = kernels::inverse_permutation(&self.axes);
        let sorted = |input: &Tensor| kernels::transpose(&kernels::take(input, &self.order, 1, input.shape())?, &back);
        Ok(Next::Done(data(self.inputs.iter().map(sorted).collect::<Result<Vec<_>>>()?)))
    }
}

impl Rounds for MergeSort {
    fn next(&mut self, _: &Cx, results: Vec<Tensor>) -> Result<Round> {
        let is_open = |search: &Search| search.low < search.high;
        let middle = |search: &Search| search.low.midpoint(search.high);
        let mut searches = self.searches.take().map(Arc::unwrap_or_clone).unwrap_or_default();
        if !searches.is_empty() {
            expect_results(&results, 1)?;
            for (search, &is_before) in searches.iter_mut().filter(|search| is_open(search)).zip(&*results[0].ints()) {
                if is_before != 0 { search.low = middle(search) + 1 } else { search.high = middle(search) }
            }
            if !searches.iter().any(is_open) {
                self.merge(&std::mem::take(&mut searches));
            }
        }
        if self.run >= self.len || self.order.is_empty() {
            return self.results().map(Round::Then);
        }
        if searches.is_empty() {
            searches.extend(
                self.pairs().flat_map(|[start, low, high]| (start..low).map(move |place| Search { place, low, high })),
            );
        }
        let open = searches.iter().filter(|search| is_open(search));
        let (right, left): (Vec<_>, Vec<_>) =
            open.map(|search| (self.order[middle(search)], self.order[search.place])).unzip();
        self.searches = Some(Arc::new(searches));
        let pairs = pick(&self.inputs, &right)?.into_iter().zip(pick(&self.inputs, &left)?);
        Ok(Round::Apply(0, pairs.flat_map(<[Tensor; 2]>::from).collect()))
    }
}
