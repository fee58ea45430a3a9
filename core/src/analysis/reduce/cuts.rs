//! Goes back from a goal on both sides at once, to states that they share. Those become the arguments.
//!
//! Nothing is deleted from between the arguments and the results. So each side computes what it did in its snapshot,
//! and no difference can come from the cutting itself.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::goals::{Footing, Goal};
use super::kinship::Kinship;
use super::site::State;
use crate::analysis::slice::{Slice, buffer_uses};
use crate::ir::{Op, OpId};
use crate::tensor::Tensor;

/// An argument that only one side takes may hide what the pass did. So many more ops are worth it to have none.
const COST_OF_ONE_SIDED: usize = 6;
/// The search ends once it is so much dearer than its best, so that it does not walk all of a large model.
const MOST_IN_VAIN: usize = 100;

/// Two slices with the same arguments.
pub(super) struct Cut<'m> {
    pub footing: Footing,
    pub cost: usize,
    pub slices: [Slice<'m>; 2],
    pub inputs: Vec<(String, Tensor)>,
    /// What the earlier one must give.
    pub expected: Vec<Option<Tensor>>,
}

#[derive(Clone, Default)]
struct Frontier {
    ops: BTreeSet<OpId>,
    /// The states that are needed, and that none of the ops makes.
    open: BTreeSet<State>,
    seen: FxHashSet<State>,
}

struct Search<'k, 'm> {
    kinship: &'k Kinship<'m>,
    sides: [Frontier; 2],
}

impl<'m> Search<'_, 'm> {
    /// Keeps a statement, and all behind it that cannot be cut away.
    fn keep(&mut self, side: usize, statement: Op<'m>) {
        let mut pending = vec![(side, statement)];
        while let Some((side, statement)) = pending.pop() {
            if !self.sides[side].ops.insert(statement.id()) {
                continue;
            }
            let site = self.kinship.sites[side];
            for state in site.needs(statement) {
                pending.extend(self.need(side, state).map(|maker| (side, maker)));
            }
            // A pass that merges loops can go wrong by one that the result does not depend on.
            if side == 1 && statement.regions().len() > 0 && !buffer_uses(statement).is_empty() {
                let old = self.kinship.sites[0].block.module();
                pending.extend(self.kinship.sources(statement).into_iter().map(|id| (0, old.op(id))));
            }
        }
    }

    /// Gives the statement that has to be kept for it, if one has.
    fn need(&mut self, side: usize, state: State) -> Option<Op<'m>> {
        if !self.sides[side].seen.insert(state) {
            return None;
        }
        let maker = self.kinship.sites[side].maker(state).filter(|_| !self.kinship.can_cut(side, state));
        self.sides[side].open.extend(maker.is_none().then_some(state));
        maker
    }

    fn is_shared(&self, side: usize, state: State) -> bool {
        self.kinship.twin(side, state).is_some_and(|twin| self.sides[1 - side].open.contains(&twin))
    }

    fn each_open(&self) -> impl Iterator<Item = (usize, State)> {
        [0, 1].into_iter().flat_map(|side| self.sides[side].open.iter().map(move |&state| (side, state)))
    }

    /// An open state that a kept statement makes after all, or that would overwrite a buffer which one uses earlier.
    fn clash(&self) -> Option<(usize, State, Op<'m>)> {
        self.each_open().find_map(|(side, state)| {
            let site = self.kinship.sites[side];
            let maker = site.maker(state)?;
            let mut earlier = self.sides[side].ops.range(..maker.id()).map(|&id| site.block.module().op(id));
            let uses_it = |op: Op<'_>| buffer_uses(op).iter().any(|it| it.root.id() == state.value);
            let clashes = self.sides[side].ops.contains(&maker.id()) || state.writer.is_some() && earlier.any(uses_it);
            clashes.then_some((side, state, maker))
        })
    }

    /// The one-sided state that comes about last. Behind it may be the one that the other side takes.
    fn latest_one_sided(&self) -> Option<(usize, State, Op<'m>)> {
        let [old, _] = self.kinship.sites;
        let one_sided = self.each_open().filter(|&(side, state)| !self.is_shared(side, state));
        let made = one_sided.filter_map(|(side, state)| Some((side, state, self.kinship.sites[side].maker(state)?)));
        made.max_by_key(|&(side, state, _)| {
            if side == 0 { Some(state) } else { self.kinship.twin(1, state) }.and_then(|it| old.place(it))
        })
    }

    fn open_up(&mut self, (side, state, maker): (usize, State, Op<'m>)) {
        self.sides[side].open.remove(&state);
        self.keep(side, maker);
    }

    fn cost(&self) -> usize {
        let size = |side: usize| {
            let ops = self.sides[side].ops.iter().map(|&id| self.kinship.sites[side].block.module().op(id).unwrapped());
            let with_callees = ops.flat_map(|op| op.callees().into_iter().map(|(_, callee)| callee).chain([op]));
            with_callees.filter(|op| !op.is_constant()).map(|op| 1 + op.descendants().len()).sum::<usize>()
        };
        let one_sided = self.each_open().filter(|&(side, state)| !self.is_shared(side, state)).count();
        size(0).max(size(1)) + COST_OF_ONE_SIDED * one_sided
    }

    /// `None` if a state is needed that the other side knows nothing of, or a result is overwritten.
    fn cut(&self, goal: &Goal) -> Option<Cut<'m>> {
        let sites = self.kinship.sites;
        let mut slices = [0, 1].map(|side| Slice::new(sites[side].block, self.sides[side].ops.clone()));
        let mut inputs = Vec::new();
        let mut taken = FxHashSet::default();
        let is_superseded = |side: usize, state: State| {
            self.sides[side].open.range(state..).nth(1).is_some_and(|next| next.value == state.value)
        };
        for (side, state) in self.each_open().filter(|&(side, state)| !is_superseded(side, state)) {
            let value = sites[side].value(state);
            if !taken.insert((side, state)) {
                continue;
            }
            let twin = self.kinship.twin(side, state).or(value.ty().is_token().then_some(state))?;
            let is_shared = self.is_shared(side, state) && taken.insert((1 - side, twin));
            let other = is_shared.then(|| sites[1 - side].value(twin));
            let sample = sites[side].sample(state);
            inputs.extend(sample.map(|it| (format!("arg{}", slices[0].arguments.len()), it.tensor.clone())));
            slices[side].arguments.push((Some(value), value.ty().clone()));
            slices[1 - side].arguments.push((other, other.unwrap_or(value).ty().clone()));
        }
        for (side, slice) in slices.iter_mut().enumerate() {
            let site = sites[side];
            // A buffer that is an argument is no longer allocated.
            let buffers = self.sides[side].open.iter().filter(|state| state.writer.is_some());
            buffers.filter_map(|&state| site.value(state).producer()).for_each(|op| _ = slice.ops.remove(&op.id()));
            for &state in &goal.results[side] {
                let mut later =
                    slice.ops.iter().filter(|&&id| Some(id) > state.writer).map(|&id| site.block.module().op(id));
                if later.any(|op| buffer_uses(op).iter().any(|it| it.writes && it.root.id() == state.value)) {
                    return None;
                }
                slice.results.push(site.value(state));
            }
            slice.is_called = site.calls > sites[1 - side].calls;
            slice.drops_locations = true;
        }
        let expected = goal.results[0].iter().map(|&state| Some(sites[0].sample(state)?.tensor.clone())).collect();
        Some(Cut { footing: goal.footing, cost: self.cost(), slices, inputs, expected })
    }
}

impl<'m> Kinship<'m> {
    /// The ops whose results the wrong one now takes in the place of those of a removed op. The pass has matched the
    /// removed op together with these, and would not act on it alone.
    fn bypass_starts(&self) -> impl Iterator<Item = Op<'m>> {
        let diff = &self.culprit.diff;
        let at_fault = self.at_fault;
        diff.new_operands(at_fault.id()).filter_map(move |position| {
            let removed = diff.before().op(diff.to_before(at_fault.id())?).operand(position)?.producer()?;
            let start = at_fault.operand(position)?.producer()?;
            let is_plain =
                start.block() == at_fault.block() && start.regions().len() == 0 && start.callees().is_empty();
            (is_plain && diff.follow(removed.id()).is_none()).then_some(start)
        })
    }

    /// The cheapest cut for a goal, and the one with no one-sided argument that could be spared.
    pub(super) fn cuts(&self, goal: &Goal) -> Vec<Cut<'m>> {
        let mut search = Search { kinship: self, sides: Default::default() };
        for side in [0, 1] {
            let site = self.sites[side];
            let mut kept: Vec<Op<'m>> = goal.effects[side].iter().map(|&id| site.block.module().op(id)).collect();
            for &state in &goal.results[side] {
                kept.extend(site.maker(state).or_else(|| search.need(side, state)));
            }
            kept.extend(Some(self.at_fault).filter(|op| side == 1 && !op.is_terminator()));
            kept.extend(self.bypass_starts().filter(|_| side == 1));
            kept.into_iter().for_each(|statement| search.keep(side, statement));
        }
        let mut cheapest: Option<Cut<'m>> = None;
        loop {
            while let Some(clash) = search.clash() {
                search.open_up(clash);
            }
            let Some(next) = search.latest_one_sided() else { break };
            match cheapest.as_ref().map(|cut| cut.cost) {
                Some(least) if search.cost() > least + MOST_IN_VAIN => return Vec::from_iter(cheapest),
                Some(least) if search.cost() >= least => {}
                _ => cheapest = search.cut(goal).or(cheapest),
            }
            search.open_up(next);
        }
        search.cut(goal).into_iter().chain(cheapest).collect()
    }
}
