//! Watches a run and keeps all that each op took and gave, as far as there is room.
//!
//! A tensor that an op only passes on is recorded again, as a copy. So a `return`, a call or a store has values of
//! its own, and can be blamed for passing on the wrong one.

mod stores;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use stores::Stores;

use super::events::{resources, runs_others, tensors};
use super::grain::{Grains, Sample};
use crate::eval::{Datum, Event, Machine, Observer, ResourceId};
use crate::ir::{Block, Op, OpId, ValueId};
use crate::tensor::{DType, Tensor};

const MOST_SPREADING_OPS: usize = 16;
const BYTES_PER_EXECUTION: usize = 512;
const BYTES_PER_VALUE: usize = 256;

pub(in crate::analysis) struct Recorded {
    pub sample: Sample,
    /// The execution that gave it; `None` for an argument or a global.
    made_by: Option<usize>,
    /// Which of that execution's outputs it is.
    pub position: usize,
    /// For a copy, the value that was passed on.
    pub source: Option<usize>,
    /// The value that it is a copy of at any remove, or itself.
    pub origin: usize,
    /// Whether it depends on an argument or a variable.
    pub varies: bool,
}

/// One run of one op. `inputs` and `outputs` index the recorded values, with tuples and lists flattened. What a
/// resource held is an input after the operands, and what was stored in it an output after the results.
pub(in crate::analysis) struct Execution {
    pub op: OpId,
    /// A terminator, or the start of a call or a loop. Each of its outputs is a copy of one input.
    pub hands_on: bool,
    /// How many times the op had done this before.
    pub round: usize,
    /// How many steps the run had taken once it was over.
    pub step: u64,
    pub operands: Vec<Datum>,
    pub inputs: SmallVec<[usize; 4]>,
    pub outputs: SmallVec<[usize; 2]>,
    /// For each operand that is one tensor, its position and its value.
    named: SmallVec<[(usize, usize); 3]>,
}

impl Execution {
    fn new(op: OpId, hands_on: bool, operands: &[Datum]) -> Self {
        let operands = operands.into();
        Self {
            op,
            hands_on,
            round: 0,
            step: 0,
            operands,
            inputs: SmallVec::new(),
            outputs: SmallVec::new(),
            named: SmallVec::new(),
        }
    }

    pub(in crate::analysis) fn named_inputs(&self) -> impl Iterator<Item = (usize, usize)> {
        self.named.iter().copied()
    }

    pub(in crate::analysis) fn input_at(&self, operand: usize) -> Option<usize> {
        Some(self.named[self.named_place(operand)?].1)
    }

    fn named_place(&self, operand: usize) -> Option<usize> {
        self.named.binary_search_by_key(&operand, |&(position, _)| position).ok()
    }
}

/// A tensor keeps this through calls, regions, lists and variables, so following it needs no knowledge of those.
type Identity = (usize, SmallVec<[usize; 4]>);

fn identity(tensor: &Tensor) -> Identity {
    (tensor.identity(), tensor.shape().into())
}

/// Whether an op gives its operands to whatever runs next: a terminator, a branch or the end of a loop's back edge.
fn hands_on(op: Op<'_>) -> bool {
    op.is_terminator() || op.is_loop_sink()
}

#[derive(Default)]
pub(in crate::analysis) struct Recording {
    pub grains: Grains,
    pub values: Vec<Recorded>,
    pub executions: Vec<Execution>,
    /// It stops at this many bytes. A fault shows from its first op on, so the start of a run is the part to keep.
    room: usize,
    pub bytes: usize,
    /// The latest value that is this tensor.
    by_identity: FxHashMap<Identity, usize>,
    by_name: FxHashMap<ValueId, usize>,
    /// What each resource holds.
    stored: Vec<Vec<usize>>,
    /// Each op's executions in order, with those that hand on apart.
    rounds: FxHashMap<(OpId, bool), Vec<usize>>,
    /// The op that the machine is about to start.
    upcoming: Option<OpId>,
    /// An execution of this step that took resources.
    storing: Option<usize>,
    /// The last execution that handed on.
    last_handing: Option<usize>,
    /// The step under way.
    step: u64,
    stores: Stores,
}

impl Recording {
    pub(in crate::analysis) fn within(room: usize) -> Self {
        Self { room, ..Self::default() }
    }

    pub(in crate::analysis) fn is_whole(&self) -> bool {
        self.bytes < self.room
    }

    pub(in crate::analysis) fn tensor(&self, value: usize) -> &Tensor {
        &self.values[value].sample.tensor
    }

    pub(in crate::analysis) fn maker(&self, value: usize) -> Option<&Execution> {
        self.values[value].made_by.map(|index| &self.executions[index])
    }

    /// The outputs of an execution that it does not merely pass on.
    pub(in crate::analysis) fn computed_by(&self, execution: &Execution) -> impl Iterator<Item = usize> {
        let is_own = move |&output: &usize| self.maker(output).is_some_and(|maker| std::ptr::eq(maker, execution));
        execution.outputs.iter().copied().filter(is_own).filter(|&output| self.values[output].source.is_none())
    }

    /// The values that are no copies.
    pub(in crate::analysis) fn originals(&self) -> impl Iterator<Item = usize> {
        (0..self.values.len()).filter(|&value| self.values[value].source.is_none())
    }

    /// The copies that lead from a value's origin to it, the value first. None if it is no copy.
    pub(in crate::analysis) fn copies(&self, value: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(value), |&it| self.values[it].source).filter(|&it| self.values[it].source.is_some())
    }

    /// What `op` did in the round that `like` is of its own op.
    pub(in crate::analysis) fn execution(&self, op: OpId, like: &Execution) -> Option<&Execution> {
        Some(&self.executions[*self.rounds.get(&(op, like.hands_on))?.get(like.round)?])
    }

    /// Whether no float or quantized value has had a part in a value, so that nothing about it was rounded.
    pub(in crate::analysis) fn is_exact(&self, value: usize) -> bool {
        let mut seen = rustc_hash::FxHashSet::default();
        let mut pending = vec![value];
        while let Some(value) = pending.pop() {
            if self.tensor(value).element().expressed().real().is_float() {
                return false;
            }
            let inputs = self.maker(self.values[value].origin).into_iter().flat_map(|maker| &maker.inputs);
            pending.extend(inputs.filter(|&&input| seen.insert(input)));
        }
        // A float may have chosen the branch that gave it.
        let is_test = |value: usize| self.tensor(value).len() == 1 && self.tensor(value).dtype() == DType::Bool;
        let takes_floats = |maker: &Execution| maker.inputs.iter().any(|&it| self.tensor(it).dtype().is_float());
        self.is_whole()
            && !(0..self.values.len()).any(|value| is_test(value) && self.maker(value).is_some_and(takes_floats))
    }

    /// Whether a value's elements are bound to be all the same, being computed from constants and single numbers.
    pub(in crate::analysis) fn is_spread_number(&self, value: usize) -> bool {
        let mut pending = vec![value];
        for _ in 0..MOST_SPREADING_OPS {
            let Some(value) = pending.pop() else { return true };
            let Some(maker) = self.maker(self.values[value].origin) else { return false };
            pending.extend(maker.inputs.iter().filter(|&&it| self.values[it].varies && self.tensor(it).len() > 1));
        }
        false
    }

    /// Each time that an op ran, but for those that it only handed values on.
    pub(in crate::analysis) fn executions_of(&self, op: OpId) -> impl Iterator<Item = &Execution> {
        self.rounds.get(&(op, false)).into_iter().flatten().map(|&index| &self.executions[index])
    }

    /// The recorded value that a result of the run is.
    pub(in crate::analysis) fn result(&mut self, position: usize, tensor: &Tensor) -> usize {
        let known = self.returned_buffer(position, tensor).or_else(|| self.received(position, tensor));
        known.unwrap_or_else(|| self.find(tensor, None))
    }

    /// The recorded value that the resource with this index holds.
    pub(in crate::analysis) fn held(&mut self, resource: usize, tensor: &Tensor) -> usize {
        let stored = self.stored.get(resource).and_then(|held| held.first()).copied();
        stored.filter(|&value| self.is(value, tensor)).unwrap_or_else(|| self.find(tensor, None))
    }

    /// The value that has arrived in this position: what was just handed on there, or else the latest that it can be.
    fn received(&self, position: usize, tensor: &Tensor) -> Option<usize> {
        let handed = self
            .last_handing
            .map(|index| &self.executions[index])
            .and_then(|handing| Some(handing.outputs[handing.named_place(position)?]));
        handed.filter(|&value| self.is(value, tensor)).or_else(|| self.by_identity.get(&identity(tensor)).copied())
    }

    fn is(&self, value: usize, tensor: &Tensor) -> bool {
        self.tensor(value).identity() == tensor.identity() && self.tensor(value).shape() == tensor.shape()
    }

    /// The recorded value that a tensor is. `name` tells apart values that share one tensor.
    pub(in crate::analysis) fn find(&mut self, tensor: &Tensor, name: Option<ValueId>) -> usize {
        let named = name.and_then(|name| self.by_name.get(&name)).filter(|&&value| self.is(value, tensor));
        let known = named.or_else(|| self.by_identity.get(&identity(tensor))).copied();
        known.unwrap_or_else(|| self.add(self.grains.sample(tensor), None, None))
    }

    fn add(&mut self, sample: Sample, made_by: Option<usize>, source: Option<usize>) -> usize {
        let value = self.values.len();
        let depends = |maker: &Execution| match maker.outputs.first() {
            Some(&sibling) if self.values[sibling].varies => true,
            _ => maker.inputs.iter().any(|&it| self.values[it].varies) || !resources(&maker.operands).is_empty(),
        };
        let (origin, varies) = match source {
            Some(source) => (self.values[source].origin, self.values[source].varies),
            None => (value, made_by.is_none_or(|index| depends(&self.executions[index]))),
        };
        self.bytes += BYTES_PER_VALUE + if source.is_some() { 0 } else { sample.tensor.bytes() };
        self.by_identity.insert(identity(&sample.tensor), value);
        let position = made_by.map_or(0, |index| self.executions[index].outputs.len());
        self.values.push(Recorded { sample, made_by, position, source, origin, varies });
        value
    }

    /// Adds an output to an execution: a copy if it is one of the inputs.
    fn give(&mut self, index: usize, sample: Sample) -> usize {
        let is_same =
            |&input: &usize| self.is(input, &sample.tensor) && self.tensor(input).element() == sample.tensor.element();
        let Execution { inputs, outputs, .. } = &self.executions[index];
        let source = inputs.get(outputs.len()).into_iter().chain(inputs).copied().find(is_same);
        let value = self.add(sample, Some(index), source);
        self.executions[index].outputs.push(value);
        value
    }

    fn start(&mut self, mut execution: Execution) -> usize {
        let index = self.executions.len();
        let rounds = self.rounds.entry((execution.op, execution.hands_on)).or_default();
        execution.round = rounds.len();
        execution.step = self.step;
        rounds.push(index);
        self.bytes += BYTES_PER_EXECUTION + 2 * size_of_val(&execution.inputs[..]);
        self.executions.push(execution);
        index
    }

    /// `named` are the position and the value of each operand that is one tensor.
    fn hand_on(&mut self, op: OpId, named: SmallVec<[(usize, usize); 3]>) {
        if named.is_empty() {
            return;
        }
        let inputs: SmallVec<[usize; 4]> = named.iter().map(|&(_, value)| value).collect();
        let operands: Vec<Datum> = inputs.iter().map(|&input| self.tensor(input).clone().into()).collect();
        let index = self.start(Execution { inputs: inputs.clone(), named, ..Execution::new(op, true, &operands) });
        self.last_handing = Some(index);
        for input in inputs {
            let copy = self.add(self.values[input].sample.clone(), Some(index), Some(input));
            self.executions[index].outputs.push(copy);
        }
    }

    fn keep(&mut self, event: &Event<'_>) {
        let op = event.op;
        let mut execution = Execution::new(op.id(), false, event.operands);
        for (position, datum) in event.operands.iter().enumerate() {
            for tensor in tensors(std::slice::from_ref(datum)) {
                let value = self.find(tensor, op.operand_ids().get(position).copied());
                execution.inputs.push(value);
                execution.named.extend(datum.as_tensor().map(|_| (position, value)));
            }
        }
        if hands_on(op) {
            return self.hand_on(op.id(), execution.named);
        }
        let receives = runs_others(op) || op.is_loop_source();
        let taken = if receives { SmallVec::new() } else { resources(event.operands) };
        execution.inputs.extend(taken.iter().filter_map(|id| self.stored.get(id.index())).flatten().copied());
        let index = self.start(execution);
        self.storing = self.storing.or((!taken.is_empty()).then_some(index));
        for (position, (result, datum)) in op.results().zip(event.results).enumerate() {
            for tensor in tensors(std::slice::from_ref(datum)) {
                // Copying what a list already held would take time quadratic in its length.
                let is_new_item = || self.executions[index].named_inputs().any(|(_, input)| self.is(input, tensor));
                let known = match datum.as_tensor() {
                    Some(_) if receives => self.received(position, tensor),
                    None if receives || !is_new_item() => self.by_identity.get(&identity(tensor)).copied(),
                    _ => None,
                };
                self.executions[index].outputs.extend(known);
                let value = known.unwrap_or_else(|| self.give(index, self.grains.sample(tensor)));
                self.by_name.extend(datum.as_tensor().map(|_| (result.id(), value)));
            }
        }
        self.note_new_buffers(index, event);
    }

    /// Events do not tell which op enters a block, or what an op has stored. The machine does, between its steps.
    pub(in crate::analysis) fn between_steps(&mut self, machine: &Machine) {
        let all = machine.resources();
        self.grains.settle(all);
        if !self.is_whole() {
            return;
        }
        self.step = machine.steps();
        self.follow_stores(machine);
        self.step += 1;
        self.upcoming = machine.current();
        for resource in &all[self.stored.len()..] {
            let held =
                tensors(std::slice::from_ref(&resource.value)).into_iter().map(|it| self.find(it, None)).collect();
            self.stored.push(held);
        }
        let Some(index) = self.storing.take() else { return };
        for place in resources(&self.executions[index].operands).into_iter().map(ResourceId::index) {
            let held = tensors(std::slice::from_ref(&all[place].value));
            let before = std::mem::take(&mut self.stored[place]);
            for (position, tensor) in held.into_iter().enumerate() {
                let kept = before.get(position).copied().filter(|&value| self.is(value, tensor));
                let value = kept.unwrap_or_else(|| self.give(index, self.grains.sample_of_variable(place, tensor)));
                self.stored[place].push(value);
            }
        }
    }
}

impl Observer for Recording {
    fn finished(&mut self, event: &Event<'_>) {
        self.upcoming = None;
        // The end of a back edge passes its value on even while its token is dead.
        if (!event.is_dead || hands_on(event.op)) && !event.is_elementwise {
            self.grains.finished(event);
            if self.is_whole() && !self.stores.takes(event) {
                self.keep(event);
            }
        }
    }

    fn entered(&mut self, block: Block, arguments: &[Datum], depth: usize) {
        let is_entry = depth == 0 && block.parent().is_function() && block.region().entry() == Some(block);
        if !self.is_whole() || self.stores.is_in_nest() {
            return;
        }
        if let Some(op) = self.upcoming.take() {
            let names = block.module().op(op).operand_ids().iter().enumerate();
            self.hand_on(op, names.filter_map(|(position, name)| Some((position, *self.by_name.get(name)?))).collect());
        }
        for (position, (argument, datum)) in block.arguments().zip(arguments).enumerate() {
            let Some(tensor) = datum.as_tensor() else { continue };
            let known = self.received(position, tensor).or_else(|| is_entry.then(|| self.find(tensor, None)));
            self.by_name.extend(known.map(|value| (argument.id(), value)));
        }
    }
}
