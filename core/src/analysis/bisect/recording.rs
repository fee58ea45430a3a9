//! Watches a run and, if asked, keeps all that each op took and gave.
//!
//! A tensor that an op only passes on is recorded again, as a copy. So a `return`, a call or a store has values of
//! its own, and can be blamed for passing on the wrong one.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::closeness::Sample;
use super::events::{resources, runs_others, tensors};
use super::grain::Grains;
use super::outputs::{Output, Slot};
use crate::eval::{Datum, Event, Machine, Observer, ResourceId};
use crate::ir::{Block, Op, OpId, ValueId};
use crate::tensor::Tensor;

/// A recording stops here. A fault shows from its first op on, so the start of a run is the part to keep.
const MOST_BYTES: usize = 1 << 30;
const BYTES_PER_EXECUTION: usize = 512;
const BYTES_PER_VALUE: usize = 256;

pub(super) struct Recorded {
    pub sample: Sample,
    /// The execution that gave it; `None` for an argument or a global.
    made_by: Option<usize>,
    /// For a copy, the value that was passed on.
    pub source: Option<usize>,
    /// The value that it is a copy of at any remove, or itself.
    pub origin: usize,
    /// Whether it depends on an argument or a variable.
    pub varies: bool,
}

/// One run of one op. `inputs` and `outputs` index the recorded values, with tuples and lists flattened. What a
/// resource held is an input after the operands, and what was stored in it an output after the results.
pub(super) struct Execution {
    pub op: OpId,
    /// A terminator, or the start of a call or a loop. Each of its outputs is a copy of one input.
    pub hands_on: bool,
    /// How many times the op had done this before.
    pub round: usize,
    pub operands: Vec<Datum>,
    pub inputs: SmallVec<[usize; 4]>,
    pub outputs: SmallVec<[usize; 2]>,
    /// For each operand that is one tensor, its position and its value.
    named: SmallVec<[(usize, usize); 3]>,
}

impl Execution {
    fn new(op: OpId, hands_on: bool, operands: &[Datum]) -> Self {
        let (inputs, outputs, named) = Default::default();
        Self { op, hands_on, round: 0, operands: operands.into(), inputs, outputs, named }
    }

    pub(super) fn named_inputs(&self) -> impl Iterator<Item = (usize, usize)> {
        self.named.iter().copied()
    }

    pub(super) fn input_at(&self, operand: usize) -> Option<usize> {
        self.named_inputs().find(|&(position, _)| position == operand).map(|(_, value)| value)
    }
}

/// A tensor keeps this through calls, regions, lists and variables, so following it needs no knowledge of those.
type Identity = (usize, SmallVec<[usize; 4]>);

fn identity(tensor: &Tensor) -> Identity {
    (tensor.identity(), tensor.shape().into())
}

/// Whether an op gives its operands to whatever runs next: a terminator, a branch or the end of a loop's back edge.
fn hands_on(op: Op<'_>) -> bool {
    let is_last = || op.block().is_some_and(|block| block.op_ids().last() == Some(&op.id()));
    op.results().len() == 0 && !runs_others(op) && (is_last() || op.short_name() == "NextIteration.Sink")
}

#[derive(Default)]
pub(super) struct Recording {
    pub grains: Grains,
    /// For each argument of the entry, the resource that it is.
    pub arguments: Vec<Option<ResourceId>>,
    pub values: Vec<Recorded>,
    pub executions: Vec<Execution>,
    keeps_values: bool,
    bytes: usize,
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
}

impl Recording {
    pub(super) fn with_values() -> Self {
        Self { keeps_values: true, ..Self::default() }
    }

    pub(super) fn is_whole(&self) -> bool {
        self.bytes <= MOST_BYTES
    }

    fn is_keeping(&self) -> bool {
        self.keeps_values && self.is_whole()
    }

    pub(super) fn tensor(&self, value: usize) -> &Tensor {
        &self.values[value].sample.tensor
    }

    pub(super) fn maker(&self, value: usize) -> Option<&Execution> {
        self.values[value].made_by.map(|index| &self.executions[index])
    }

    /// The copies that lead from a value's origin to it, the value first. None if it is no copy.
    pub(super) fn copies(&self, value: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(value), |&it| self.values[it].source).filter(|&it| self.values[it].source.is_some())
    }

    /// What `op` did in the round that `like` is of its own op.
    pub(super) fn execution(&self, op: OpId, like: &Execution) -> Option<&Execution> {
        Some(&self.executions[*self.rounds.get(&(op, like.hands_on))?.get(like.round)?])
    }

    /// The recorded value that an output of the run is.
    pub(super) fn output(&mut self, output: &Output) -> usize {
        let tensor = &output.sample.tensor;
        let known = match output.slot {
            Slot::Result(position) => self.received(position, tensor),
            Slot::Variable(_) => output.resource.and_then(|index| self.stored.get(index)?.first().copied()),
        };
        known.filter(|&value| self.is(value, tensor)).unwrap_or_else(|| self.find(tensor, None))
    }

    /// The value that has arrived in this position: what was just handed on there, or else the latest that it can be.
    fn received(&self, position: usize, tensor: &Tensor) -> Option<usize> {
        let handed = self
            .last_handing
            .map(|index| &self.executions[index])
            .and_then(|handing| Some(handing.outputs[handing.named_inputs().position(|(at, _)| at == position)?]));
        handed.filter(|&value| self.is(value, tensor)).or_else(|| self.by_identity.get(&identity(tensor)).copied())
    }

    fn is(&self, value: usize, tensor: &Tensor) -> bool {
        self.tensor(value).identity() == tensor.identity() && self.tensor(value).shape() == tensor.shape()
    }

    /// The recorded value that a tensor is. `name` tells apart values that share one tensor.
    fn find(&mut self, tensor: &Tensor, name: Option<ValueId>) -> usize {
        let named = name.and_then(|name| self.by_name.get(&name)).filter(|&&value| self.is(value, tensor));
        let known = named.or_else(|| self.by_identity.get(&identity(tensor))).copied();
        known.unwrap_or_else(|| self.add(self.grains.sample(tensor), None, None))
    }

    fn add(&mut self, sample: Sample, made_by: Option<usize>, source: Option<usize>) -> usize {
        let value = self.values.len();
        let depends = |maker: &Execution| {
            !resources(&maker.operands).is_empty() || maker.inputs.iter().any(|&input| self.values[input].varies)
        };
        let (origin, varies) = match source {
            Some(source) => (self.values[source].origin, self.values[source].varies),
            None => (value, made_by.is_none_or(|index| depends(&self.executions[index]))),
        };
        self.bytes += BYTES_PER_VALUE + if source.is_some() { 0 } else { sample.tensor.bytes() };
        self.by_identity.insert(identity(&sample.tensor), value);
        self.values.push(Recorded { sample, made_by, source, origin, varies });
        value
    }

    /// Adds an output to an execution: a copy if it is one of the inputs.
    fn give(&mut self, index: usize, sample: Sample) -> usize {
        let is_same =
            |&input: &usize| self.is(input, &sample.tensor) && self.tensor(input).element() == sample.tensor.element();
        let source = self.executions[index].inputs.iter().copied().find(is_same);
        let value = self.add(sample, Some(index), source);
        self.executions[index].outputs.push(value);
        value
    }

    fn start(&mut self, mut execution: Execution) -> usize {
        let (index, rounds) =
            (self.executions.len(), self.rounds.entry((execution.op, execution.hands_on)).or_default());
        execution.round = rounds.len();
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
        let receives = runs_others(op) || op.short_name() == "NextIteration.Source";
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
    }

    /// Events do not tell which op enters a block, or what an op has stored. The machine does, between its steps.
    pub(super) fn between_steps(&mut self, machine: &Machine) {
        let all = machine.resources();
        self.grains.settle(all);
        if !self.is_keeping() {
            return;
        }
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
            if self.is_keeping() {
                self.keep(event);
            }
        }
    }

    fn entered(&mut self, block: Block, arguments: &[Datum], depth: usize) {
        let is_entry = depth == 0 && block.parent().is_function() && block.region().entry() == Some(block);
        if is_entry {
            self.arguments = arguments.iter().map(|it| resources(std::slice::from_ref(it)).first().copied()).collect();
        }
        if !self.is_keeping() {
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
