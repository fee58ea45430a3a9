//! Watching a run.

use std::collections::BTreeMap;

use super::{Datum, Machine};
use crate::dialects::op::Memory;
use crate::ir::{Block, Op, OpId, ValueId};

/// An op that has finished. One with regions or a callee finishes after the ops that it ran.
#[derive(Clone, Copy, Debug)]
pub struct Event<'a> {
    pub(crate) op: Op<'a>,
    pub(crate) operands: &'a [Datum],
    pub(crate) results: &'a [Datum],
    /// How many calls deep it ran; 0 in the entry.
    pub(crate) depth: usize,
    pub(crate) replica: usize,
    /// It lay on a branch that was not taken, and did not run.
    pub(crate) is_dead: bool,
    /// It could not be run, or one of its results is unknown.
    pub(crate) is_unknown: bool,
    /// It ran in the scalar region of an op like `reduce`, on many elements at once.
    pub(crate) is_elementwise: bool,
    /// The buffers as it has left them.
    pub(crate) memory: &'a Memory,
}

/// `()` is the observer that ignores everything, and a closure of an [`Event`] is one too.
pub trait Observer {
    fn finished(&mut self, _event: &Event) {}

    /// May know what an op on large tensors would give, so that it need not run.
    fn recall(&mut self, _op: Op, _operands: &[Datum]) -> Option<Vec<Datum>> {
        None
    }

    /// May put other values in the place of an op's results, before anything sees or uses them.
    fn revise(&mut self, _op: Op, _operands: &[Datum], _results: &mut [Datum]) {}

    /// A block is about to run on these arguments, `depth` calls deep.
    fn entered(&mut self, _block: Block, _arguments: &[Datum], _depth: usize) {}
}

impl Observer for () {}

impl<F: FnMut(&Event)> Observer for F {
    fn finished(&mut self, event: &Event) {
        self(event);
    }
}

/// The last value of each result and argument in the outermost call of one function.
#[derive(Clone, Debug)]
pub struct Trace {
    function: OpId,
    values: BTreeMap<ValueId, Datum>,
}

impl Trace {
    pub fn new(entry: OpId) -> Self {
        Self { function: entry, values: BTreeMap::new() }
    }

    /// Gives each buffer's value what that holds now.
    pub fn read_buffers(&mut self, machine: &Machine) {
        for datum in self.values.values_mut() {
            datum
                .as_buffer()
                .and_then(|view| machine.buffer(view))
                .into_iter()
                .for_each(|it| *datum = it.tensor.into());
        }
    }

    pub fn values(&self) -> &BTreeMap<ValueId, Datum> {
        &self.values
    }
}

impl Observer for Trace {
    fn finished(&mut self, event: &Event) {
        let is_inside = event.depth == 0 && event.op.module().op(self.function).contains(event.op.id());
        if is_inside && !event.is_dead && !event.is_elementwise {
            self.values.extend(event.op.results().map(|value| value.id()).zip(event.results.iter().cloned()));
        }
    }

    fn entered(&mut self, block: Block, arguments: &[Datum], depth: usize) {
        if depth == 0 && block.parent().id() == self.function {
            self.values.extend(block.arguments().map(|value| value.id()).zip(arguments.iter().cloned()));
        }
    }
}
