//! One run through one block, as the states that its statements make of each other.

use rustc_hash::FxHashMap;

use crate::analysis::contrast::Sample;
use crate::analysis::slice::{Visit, buffer_uses, free_values, is_constant_like, is_per_element, root};
use crate::ir::{Block, Module, Op, OpId, Value, ValueId};
use crate::ops::Structure;
use crate::tensor::Tensor;

/// A value; or what a buffer or variable holds after a statement has written it, or before any has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct State {
    pub value: ValueId,
    pub writer: Option<OpId>,
}

impl State {
    pub(super) fn of(value: Value<'_>) -> Self {
        Self { value: value.id(), writer: None }
    }
}

pub(super) struct Site<'m> {
    pub block: Block<'m>,
    /// The states that hold a tensor, in the order in which they come about.
    pub states: Vec<(State, Sample)>,
    /// The loops, branches and the like that are running it, also from other functions.
    pub context: Vec<Op<'m>>,
    /// How many calls deep it is.
    pub calls: usize,
    visit: &'m Visit,
    places: FxHashMap<State, usize>,
    writers: FxHashMap<ValueId, Vec<OpId>>,
}

fn differs_throughout(a: &Tensor, b: &Tensor) -> bool {
    a.shape() == b.shape() && a.reals().iter().zip(b.reals()).all(|(a, b)| a.to_bits() != b.to_bits())
}

impl<'m> Site<'m> {
    /// Those of the blocks that can stand for a function's body. `visits` are innermost first.
    pub(super) fn all(module: &'m Module, visits: &'m [Visit]) -> Vec<Self> {
        let parent = |visit: &Visit| module.block(visit.block).parent();
        let only_orders = |op: &Op<'_>| op.is_function() || op.is_wrapper() || op.structure() == Structure::Graph;
        let site = |(index, visit): (usize, &'m Visit)| {
            let block = module.block(visit.block);
            let is_loop_nest = !only_orders(&block.parent()) && block.ops().any(|op| !buffer_uses(op).is_empty());
            let is_unfit =
                is_per_element(block) || block.parent().wrapped().is_some() || block.region().blocks().len() > 1;
            let around = visits[index..].iter().map(parent);
            let context = around.clone().filter(|op| !only_orders(op)).collect();
            (!is_unfit && !is_loop_nest)
                .then(|| Self::new(block, visit, context, around.filter(|op| op.is_function()).count()))
        };
        visits.iter().enumerate().filter_map(site).collect()
    }

    fn new(block: Block<'m>, visit: &'m Visit, context: Vec<Op<'m>>, calls: usize) -> Self {
        let places = FxHashMap::default();
        let mut site = Self { block, states: Vec::new(), context, calls, visit, places, writers: FxHashMap::default() };
        let is_outer = |value: &Value<'_>| value.producer().is_none_or(|op| op.block() != Some(block));
        for value in block.arguments().chain(block.ops().flat_map(free_values).filter(is_outer)) {
            site.add(State::of(value), visit.tensor(value.id()));
        }
        for op in block.ops() {
            op.results().for_each(|value| site.add(State::of(value), visit.tensor(value.id())));
            for used in buffer_uses(op) {
                let value = used.root.id();
                if is_outer(&used.root) && !site.writers.contains_key(&value) {
                    site.add(State::of(used.root), visit.held_before(op.id(), value));
                }
                if used.writes {
                    site.writers.entry(value).or_default().push(op.id());
                    site.add(State { value, writer: Some(op.id()) }, visit.held_after(op.id(), value));
                }
            }
        }
        site
    }

    fn add(&mut self, state: State, tensor: Option<&Tensor>) {
        if let Some(tensor) = tensor.filter(|_| !self.places.contains_key(&state)) {
            self.places.insert(state, self.states.len());
            self.states.push((state, Sample::fine(tensor.clone())));
        }
    }

    pub(super) fn value(&self, state: State) -> Value<'m> {
        self.block.module().value(state.value)
    }

    /// Its place among [`Self::states`].
    pub(super) fn place(&self, state: State) -> Option<usize> {
        self.places.get(&state).copied()
    }

    pub(super) fn sample(&self, state: State) -> Option<&Sample> {
        Some(&self.states[self.place(state)?].1)
    }

    /// The statement that would have to come along for it. Without one, it can only be an argument.
    pub(super) fn maker(&self, state: State) -> Option<Op<'m>> {
        let value = self.value(state);
        let can_come = |op: &Op<'_>| {
            let is_light = || (is_constant_like(value) || root(value) != value) && !op.is_wrapper();
            op.block() == Some(self.block) || is_light()
        };
        state.writer.map(|writer| self.block.module().op(writer)).or_else(|| value.producer().filter(can_come))
    }

    /// A value as it is when a statement starts.
    pub(super) fn state_before(&self, value: Value<'_>, statement: OpId) -> State {
        let writers = self.writers.get(&value.id()).map_or(&[][..], Vec::as_slice);
        let earlier = &writers[..writers.partition_point(|&writer| writer < statement)];
        State { value: value.id(), writer: earlier.last().copied() }
    }

    /// What a statement takes. A buffer that it fills anew, it takes only as a place.
    pub(super) fn needs(&self, statement: Op<'m>) -> Vec<State> {
        let id = statement.id();
        let mut found: Vec<State> = free_values(statement).filter(|it| !it.ty().is_control()).map(State::of).collect();
        for used in buffer_uses(statement) {
            let held = self.visit.held_before(id, used.root.id()).zip(self.visit.held_after(id, used.root.id()));
            if used.reads || !held.is_some_and(|(before, after)| differs_throughout(before, after)) {
                found.push(self.state_before(used.root, id));
            }
        }
        found
    }
}
