//! Follows values through buffers. A loop nest counts as one op, which takes what the buffers that it reads held
//! before it, and gives what those that it writes hold after it. The scalars in between are not recorded.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::{Execution, Recording};
use crate::analysis::contrast::grain::{Grain, Sample};
use crate::dialects::op::{BufferUse, Memory};
use crate::eval::{BufferId, Datum, Event, Machine};
use crate::ir::{Op, OpId};
use crate::tensor::Tensor;

/// A recorded value that is what a buffer held for a while.
#[derive(Clone, Copy)]
pub(in crate::analysis) struct Version {
    pub buffer: BufferId,
    /// The op that made the buffer.
    pub allocated_by: OpId,
    /// The value that it took the place of.
    pub replaced: Option<usize>,
}

struct OpenNest {
    op: OpId,
    /// How many ops were waiting for its first.
    nesting: usize,
    uses: BTreeMap<BufferId, BufferUse>,
    results: Vec<Datum>,
}

#[derive(Default)]
pub(super) struct Stores {
    /// See [`crate::ops::nests`]. `None` before the first step.
    nests: Option<Vec<Option<OpId>>>,
    open: Option<OpenNest>,
    /// What each buffer holds.
    latest: FxHashMap<BufferId, usize>,
    versions: FxHashMap<usize, Version>,
    /// The buffer that each result was read from, and the op that returned them.
    returned: (Vec<Option<BufferId>>, Option<OpId>),
}

impl Stores {
    pub(super) fn is_in_nest(&self) -> bool {
        self.open.is_some()
    }

    /// Keeps the results of the nest under way. False if there is none.
    pub(super) fn takes(&mut self, event: &Event<'_>) -> bool {
        let Some(open) = &mut self.open else { return false };
        if open.op == event.op.id() {
            open.results = event.results.into();
        }
        true
    }
}

impl Recording {
    /// The op whose executions stand for this one's, if it is in a loop nest or works on buffers.
    pub(in crate::analysis) fn nest_of(&self, op: OpId) -> Option<OpId> {
        *self.stores.nests.as_ref()?.get(op.index())?
    }

    pub(in crate::analysis) fn version(&self, value: usize) -> Option<Version> {
        self.stores.versions.get(&value).copied()
    }

    /// The recorded value that a view of a buffer shows, where `tensor` was read from it by the op `reader`.
    pub(in crate::analysis) fn read_from(&mut self, buffer: BufferId, tensor: &Tensor, reader: OpId) -> usize {
        let Some(&whole) = self.stores.latest.get(&buffer) else { return self.find(tensor, None) };
        if self.is(whole, tensor) {
            return whole;
        }
        let index = self.start_with(reader, vec![whole]);
        self.give(index, Sample::new(tensor.clone(), self.values[whole].sample.grain))
    }

    pub(super) fn returned_buffer(&mut self, position: usize, tensor: &Tensor) -> Option<usize> {
        let (buffers, end) = &self.stores.returned;
        Some(self.read_from((*buffers.get(position)?)?, tensor, (*end)?))
    }

    fn start_with(&mut self, op: OpId, inputs: Vec<usize>) -> usize {
        let mut operands: Vec<Datum> = inputs.iter().map(|&input| self.tensor(input).clone().into()).collect();
        // Only a constant has no operands.
        operands.push(Datum::Token);
        self.start(Execution { inputs: inputs.into(), ..Execution::new(op, false, &operands) })
    }

    /// Notes what a buffer holds now, as an output of the execution with this index or else as an input of the run.
    fn add_version(&mut self, index: Option<usize>, buffer: BufferId, memory: &Memory) {
        let Some(allocation) = memory.get(buffer).filter(|it| it.is_referred_to() && !it.is_blank()) else { return };
        let value = match index {
            Some(index) => self.give_from_inputs(index, &allocation.contents),
            None => self.find(&allocation.contents, None),
        };
        let replaced = self.stores.latest.insert(buffer, value);
        self.stores.versions.insert(value, Version { buffer, allocated_by: allocation.made_by, replaced });
    }

    fn give_from_inputs(&mut self, index: usize, tensor: &Tensor) -> usize {
        let grains: Vec<Grain> = self.executions[index].inputs.iter().map(|&it| self.values[it].sample.grain).collect();
        let grain = Grain::of(tensor, &grains);
        self.grains.set(tensor, grain);
        self.give(index, Sample::new(tensor.clone(), grain))
    }

    /// A buffer that an op gives for the first time may hold something already, as a global does.
    pub(super) fn note_new_buffers(&mut self, index: usize, event: &Event<'_>) {
        for view in event.results.iter().filter_map(Datum::as_buffer) {
            if !self.stores.latest.contains_key(&view.id) {
                self.add_version(Some(index), view.id, event.memory);
            }
        }
    }

    pub(super) fn follow_stores(&mut self, machine: &Machine) {
        let module = machine.program().module();
        let memory = machine.memory();
        self.stores.nests.get_or_insert_with(|| crate::ops::nests(module));
        let next = machine.current().filter(|_| machine.end().is_none()).and_then(|op| self.nest_of(op));
        if let Some(open) = &mut self.stores.open {
            for used in &memory.uses {
                open.uses.entry(used.id).and_modify(|known| known.add(used)).or_insert(*used);
            }
            if machine.end().is_none() && (next == Some(open.op) || machine.nesting() > open.nesting) {
                return;
            }
        }
        match self.stores.open.take() {
            Some(open) => self.close(module.op(open.op), open, machine),
            None => {
                let unseen = |used: &&BufferUse| !self.stores.latest.contains_key(&used.id);
                let given: Vec<BufferId> = memory.uses.iter().filter(unseen).map(|used| used.id).collect();
                given.into_iter().for_each(|buffer| self.add_version(None, buffer, memory));
            }
        }
        if machine.end().is_some() {
            self.stores.returned = (memory.returned.clone(), self.stores.returned.1);
        } else {
            self.stores.returned.1 = machine.current();
        }
        let nesting = machine.nesting();
        self.stores.open = next.map(|op| OpenNest { op, nesting, uses: BTreeMap::new(), results: Vec::new() });
    }

    fn close(&mut self, op: Op<'_>, nest: OpenNest, machine: &Machine) {
        let memory = machine.memory();
        let taken = std::iter::once(op).chain(op.descendants()).flat_map(Op::operand_ids);
        let mut inputs: Vec<usize> = taken.filter_map(|name| self.by_name.get(name).copied()).collect();
        let is_kept = |used: &&BufferUse| {
            used.is_read || memory.get(used.id).is_some_and(|allocation| used.written < allocation.contents.len())
        };
        inputs.extend(nest.uses.values().filter(is_kept).filter_map(|used| self.stores.latest.get(&used.id)));
        let mut seen = rustc_hash::FxHashSet::default();
        inputs.retain(|&input| seen.insert(input));
        let index = self.start_with(nest.op, inputs);
        for (result, datum) in op.results().zip(&nest.results) {
            let value = datum.as_tensor().map(|tensor| self.give_from_inputs(index, tensor));
            self.by_name.extend(value.map(|value| (result.id(), value)));
        }
        for used in nest.uses.values().filter(|used| used.written > 0) {
            self.add_version(Some(index), used.id, memory);
        }
    }
}
