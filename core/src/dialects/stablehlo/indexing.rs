//! Gathers and scatters: turning their dimension numbers into offsets.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::rounds::{Round, Rounds, common_shape, expect_results, finished, pick, promoted, shortcut};
use super::{DimensionNumbers, indices, moved};
use crate::dialects::op::*;
use crate::kernels::{NOWHERE, Windows, other_axes};
use crate::tensor::{count, room_for, shape_text, strides};

pub(super) const OPS: &[OpDef] = &[
    OpDef::one("dynamic_gather", |cx| gather(cx, &cx.tensor(2)?.to_shape()?)),
    OpDef::one("gather", |cx| gather(cx, &cx.sizes("slice_sizes")?)),
    OpDef::control("scatter", scatter),
    OpDef::control("select_and_scatter", select_and_scatter),
    OpDef::one("torch_index_select", torch_index_select),
];

/// What a gather and a scatter share: a box of the operand at each position of the indices.
struct Boxes {
    /// The shape of the positions.
    positions: Shape,
    /// For each position, where its box starts on each axis of the operand.
    starts: Vec<i64>,
    /// The axes of the operand that a box keeps.
    kept: Shape,
    /// The axes of the gathered or scattered tensor: those of the positions, then those of a box.
    layout: Shape,
}

/// What becomes of a box that reaches past the operand.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Edges {
    /// It is moved inside.
    Clamp,
    /// The elements outside are left out.
    Skip,
}

impl Boxes {
    /// `names` are those of the window, collapsed, mapped, operand batching and index batching axes.
    fn new(numbers: DimensionNumbers, names: [&str; 5], operand: &[usize], index_tensor: &Tensor) -> Result<Self> {
        let [window, collapsed, mapped, batching, index_batching] = names.map(|name| numbers.axes(name));
        let (window, collapsed, mapped, batching, index_batching) =
            (window?, collapsed?, mapped?, batching?, index_batching?);
        let (rank, vector_axis) = (operand.len(), numbers.axis("index_vector_dim")?);
        let mut shape = Shape::from_slice(index_tensor.shape());
        shape.extend((vector_axis == shape.len()).then_some(1));
        let outer = other_axes(&[vector_axis], shape.len())?;
        ensure!(
            shape[vector_axis] == mapped.len(),
            "an index has {} parts for {} axes",
            shape[vector_axis],
            mapped.len()
        );
        let vectors =
            indices(&kernels::transpose(&index_tensor.reshaped(&shape)?, &[&outer[..], &[vector_axis]].concat())?)?;
        let positions: Shape = outer.iter().map(|&axis| shape[axis]).collect();
        let kept = other_axes(&[&collapsed[..], &batching].concat(), rank)?;
        other_axes(&[&mapped[..], &batching].concat(), rank)?;
        ensure!(
            kept.len() == window.len() && batching.len() == index_batching.len(),
            "the dimension numbers do not fit a rank of {rank}"
        );
        let mut starts = vec![0; room_for(&[count(&positions), rank], DType::I64)?];
        for (part, &axis) in mapped.iter().enumerate() {
            let parts = vectors.iter().skip(part).step_by(mapped.len());
            starts.chunks_mut(rank).zip(parts).for_each(|(start, &index)| start[axis] = index);
        }
        for (&axis, index_axis) in batching.iter().zip(&index_batching) {
            let along =
                outer.iter().position(|other| other == index_axis).filter(|&along| positions[along] == operand[axis]);
            let step = strides(&positions)[along.ok_or_else(|| invalid!("the batching dimensions do not match"))?];
            starts
                .chunks_mut(rank)
                .enumerate()
                .for_each(|(at, start)| start[axis] = (at / step % operand[axis]) as i64);
        }
        let layout = other_axes(&window, positions.len() + window.len())?.into_iter().chain(window).collect();
        Ok(Self { positions, starts, kept, layout })
    }

    /// The offset of each run of each box, and the length of a run. Runs outside the operand are [`NOWHERE`].
    fn offsets(&self, operand: &[usize], sizes: &[usize], edges: Edges) -> Result<(Vec<usize>, usize)> {
        let (rank, steps, positions) = (operand.len(), strides(operand), count(&self.positions));
        let start = |position: usize, axis: usize| match (self.starts[position * rank + axis], edges) {
            (start, Edges::Clamp) => start.min(operand[axis] as i64 - sizes[axis] as i64).max(0),
            (start, Edges::Skip) => start,
        };
        let is_whole = |&axis: &usize| sizes[axis] == operand[axis] && (0..positions).all(|at| start(at, axis) == 0);
        let placed = rank - (0..rank).rev().take_while(is_whole).count();
        // A clamped box lies inside, so its runs can go along one more axis. Those of a scatter must not overlap in part.
        let split = placed.saturating_sub(usize::from(edges == Edges::Clamp));
        let mut offsets = Vec::with_capacity(room_for(&[positions, count(&sizes[..split])], DType::I64)?);
        let (runs, box_steps) = (count(&sizes[..split]), strides(&sizes[..split]));
        for position in 0..positions {
            kernels::effort::spend(&[runs, kernels::effort::ELEMENT])?;
            offsets.extend((0..runs).map(|run| {
                let along = |axis: usize| {
                    let within = box_steps.get(axis).map_or(0, |step| run / step % sizes[axis]);
                    let index = start(position, axis).saturating_add(within as i64);
                    (0..operand[axis] as i64).contains(&index).then(|| index as usize * steps[axis])
                };
                (0..placed).map(along).sum::<Option<usize>>().unwrap_or(NOWHERE)
            }));
        }
        Ok((offsets, count(&sizes[split..])))
    }
}

fn gather(cx: &Cx, sizes: &[usize]) -> Result<Tensor> {
    let names = [
        "offset_dims",
        "collapsed_slice_dims",
        "start_index_map",
        "operand_batching_dims",
        "start_indices_batching_dims",
    ];
    let operand = moved(cx, 0)?;
    let boxes = Boxes::new(DimensionNumbers::of(cx, "dimension_numbers")?, names, operand.shape(), cx.tensor(1)?)?;
    let most = |axis: usize| if boxes.kept.contains(&axis) { operand.shape()[axis] } else { 1 };
    let fits = sizes.len() == operand.rank() && sizes.iter().enumerate().all(|(axis, &size)| size <= most(axis));
    ensure!(fits, "slices of {} do not fit {}", shape_text(sizes), shape_text(operand.shape()));
    let sizes: Shape = (0..sizes.len()).map(|axis| if boxes.kept.contains(&axis) { sizes[axis] } else { 1 }).collect();
    let (offsets, run) = boxes.offsets(operand.shape(), &sizes, Edges::Clamp)?;
    let shape: Shape = boxes.positions.iter().copied().chain(boxes.kept.iter().map(|&axis| sizes[axis])).collect();
    kernels::transpose(&kernels::take(&operand, &offsets, run, &shape)?, &kernels::inverse_permutation(&boxes.layout))
}

fn torch_index_select(cx: &mut Cx) -> Result<Tensor> {
    kernels::array::gather(&moved(cx, 0)?, cx.tensor(1)?, cx.int("dim")?, cx.int("batch_dims")?)
}

fn scatter(cx: &mut Cx) -> Result<Next> {
    let names = [
        "update_window_dims",
        "inserted_window_dims",
        "scatter_dims_to_operand_dims",
        "input_batching_dims",
        "scatter_indices_batching_dims",
    ];
    let (operands, inputs) = (cx.tensors(0)?, cx.operands.len() / 2);
    ensure!(operands.len() % 2 == 1, "it takes inputs, indices and as many updates as inputs");
    let (inputs, index_tensor, updates) = (&operands[..inputs], operands[inputs], &operands[inputs + 1..]);
    let (shape, _) = (common_shape(inputs)?, common_shape(updates)?);
    let boxes = Boxes::new(DimensionNumbers::of(cx, "scatter_dimension_numbers")?, names, shape, index_tensor)?;
    let arranged = |update: &Tensor| kernels::transpose(update, &boxes.layout);
    let updates: Vec<Tensor> = promoted(cx, 0, updates)?.iter().map(arranged).collect::<Result<_>>()?;
    let window = updates[0].shape().strip_prefix(&boxes.positions[..]);
    let window =
        window.ok_or_else(|| invalid!("the updates do not match indices of {}", shape_text(index_tensor.shape())))?;
    let mut sizes = Shape::from_elem(1, shape.len());
    boxes.kept.iter().zip(window).for_each(|(&axis, &size)| sizes[axis] = size);
    let (offsets, run) = boxes.offsets(shape, &sizes, Edges::Skip)?;
    combine(cx, 0, promoted(cx, 0, inputs)?, &offsets, run, updates)
}

/// Folds `run` of the updates into the totals at each offset, in order, with one of the op's regions.
fn combine(
    cx: &Cx,
    region: usize,
    totals: Vec<Tensor>,
    offsets: &[usize],
    run: usize,
    updates: Vec<Tensor>,
) -> Result<Next> {
    let schedule = || {
        let (mut rounds, mut seen) = (Vec::<(Vec<usize>, Vec<usize>)>::new(), FxHashMap::default());
        for (index, &offset) in offsets.iter().enumerate().filter(|&(_, &offset)| offset != NOWHERE && run > 0) {
            let round = *seen.entry(offset).and_modify(|round| *round += 1).or_insert(0);
            rounds.resize_with(rounds.len().max(round + 1), Default::default);
            rounds[round].0.extend(offset..offset + run);
            rounds[round].1.extend(index * run..(index + 1) * run);
        }
        rounds
    };
    if let Some(op) = shortcut(cx, region, &|| schedule().len()) {
        return finished(cx, &[kernels::put(&totals[0], offsets, run, &updates[0], op)?], totals[0].shape());
    }
    room_for(&[offsets.len(), run, 2], DType::I64)?;
    Scatter { region, totals, updates, rounds: Arc::new(schedule()), round: 0 }.start()
}

#[derive(Clone)]
struct Scatter {
    region: usize,
    totals: Vec<Tensor>,
    updates: Vec<Tensor>,
    /// For each round, distinct offsets of totals, and those of their updates.
    rounds: Arc<Vec<(Vec<usize>, Vec<usize>)>>,
    round: usize,
}

impl Rounds for Scatter {
    fn next(&mut self, cx: &Cx, results: Vec<Tensor>) -> Result<Round> {
        if let Some(last) = self.round.checked_sub(1) {
            expect_results(&results, self.totals.len())?;
            for (total, result) in self.totals.iter_mut().zip(&results) {
                kernels::put_in_place(total, &self.rounds[last].0, 1, result)?;
            }
        }
        let Some((targets, sources)) = self.rounds.get(self.round) else {
            return finished(cx, &self.totals, self.totals[0].shape()).map(Round::Then);
        };
        self.round += 1;
        Ok(Round::Apply(self.region, [pick(&self.totals, targets)?, pick(&self.updates, sources)?].concat()))
    }
}

fn select_and_scatter(cx: &mut Cx) -> Result<Next> {
    let (operand, source) = (cx.tensor(0)?, cx.tensor(1)?);
    let windows = Windows::new(operand.shape(), &super::folds::pool_windows(cx)?)?;
    ensure!(
        windows.output() == source.shape(),
        "the source should be {}, not {}",
        shape_text(windows.output()),
        source.type_text()
    );
    Selection { chosen: Arc::new(vec![NOWHERE; source.len()]), windows: Arc::new(windows), tap: 0 }.start()
}

/// Picks one element of each window, a tap at a time, then scatters to those.
#[derive(Clone)]
struct Selection {
    windows: Arc<Windows>,
    chosen: Arc<Vec<usize>>,
    tap: usize,
}

impl Rounds for Selection {
    fn next(&mut self, cx: &Cx, results: Vec<Tensor>) -> Result<Round> {
        let (operand, chosen) = (cx.tensor(0)?, Arc::make_mut(&mut self.chosen));
        let mut verdicts = results.first().map(|keeps| keeps.ints().into_owned());
        while self.tap < self.windows.taps() && !chosen.is_empty() {
            kernels::effort::spend(&[chosen.len().max(1), 4 * kernels::effort::ELEMENT])?;
            let candidates = self.windows.offsets(self.tap);
            let contested = |at: &usize| chosen[*at].max(candidates[*at]) != NOWHERE;
            let contests: Vec<usize> = (0..chosen.len()).filter(contested).collect();
            if verdicts.is_none() && !contests.is_empty() {
                let sides = [&*chosen, &candidates].map(|side| contests.iter().map(|&at| side[at]).collect::<Vec<_>>());
                let [held, rival] = sides.map(|offsets| kernels::take(operand, &offsets, 1, &[offsets.len()]));
                return Ok(Round::Apply(0, vec![held?, rival?]));
            }
            for (at, _) in
                contests.into_iter().zip(verdicts.take().unwrap_or_default()).filter(|&(_, keeps)| keeps == 0)
            {
                chosen[at] = NOWHERE;
            }
            chosen
                .iter_mut()
                .zip(candidates)
                .filter(|(held, _)| **held == NOWHERE)
                .for_each(|(held, rival)| *held = rival);
            self.tap += 1;
        }
        let totals = promoted(cx, 1, &[&kernels::broadcast_to(&cx.tensor(2)?.reshaped(&[])?, operand.shape())?])?;
        combine(cx, 1, totals, chosen, 1, promoted(cx, 1, &[cx.tensor(1)?])?).map(Round::Then)
    }
}
