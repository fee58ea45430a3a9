//! The ops that a value depends on, back to the nearest values that are known.

use rustc_hash::FxHashSet;

use crate::analysis::contrast::events::is_constant;
use crate::ir::{Definition, Op, OpId, Value, ValueId};
use crate::ops::Family;

/// What it takes, and what the regions and functions that it runs give back. A `reduce` counts as one op.
fn feeds(op: Op<'_>) -> Vec<Value<'_>> {
    let bodies = op.callees().into_iter().map(|(_, callee)| callee).chain([op]);
    let bodies = bodies.filter(|_| op.family() == Family::Control || op.is_wrapper());
    let ends = bodies.flat_map(Op::children).filter(|inner| inner.is_terminator());
    op.operands().chain(ends.flat_map(Op::operands)).filter(|value| !value.ty().is_token()).collect()
}

pub(super) struct Walk<'a> {
    entry: Op<'a>,
    is_known: &'a dyn Fn(ValueId) -> bool,
    /// A walk leaves out the ops that an earlier one has found.
    seen: FxHashSet<OpId>,
}

#[derive(Default)]
pub(super) struct Walked {
    /// In the order of the text.
    pub ops: Vec<OpId>,
    /// The known values and the entry's arguments that those take.
    pub starts: Vec<ValueId>,
}

impl<'a> Walk<'a> {
    pub(super) fn new(entry: Op<'a>, is_known: &'a dyn Fn(ValueId) -> bool) -> Self {
        Self { entry, is_known, seen: FxHashSet::default() }
    }

    fn is_start(&self, value: Value) -> bool {
        (self.is_known)(value.id()) || value.producer().is_none() && value.owner() == Some(self.entry)
    }

    /// Whether no other op has a part in what this one gives.
    pub(super) fn is_alone(&self, op: Op) -> bool {
        feeds(op).into_iter().map(Value::unwrapped).all(|value| self.is_start(value) || is_constant(value))
    }

    /// The value's own op counts, though the value be known.
    pub(super) fn back_from(&mut self, last: Value<'a>) -> Walked {
        let mut walked = Walked::default();
        let mut pending: Vec<Op> = last.producer().into_iter().collect();
        while let Some(op) = pending.pop() {
            if !self.seen.insert(op.id()) {
                continue;
            }
            if op.is_function() {
                pending.extend(op.module().ops().filter(|it| it.callees().iter().any(|(_, callee)| *callee == op)));
                continue;
            }
            if Some(op) == last.producer() || op.family() != Family::Control && !op.is_wrapper() {
                walked.ops.push(op.id());
            }
            // The arguments of a function that is entered from here are this op's operands.
            self.seen.extend(op.callees().into_iter().map(|(_, callee)| callee.id()));
            for value in feeds(op).into_iter().map(Value::unwrapped) {
                match value.definition() {
                    _ if self.is_start(value) => walked.starts.push(value.id()),
                    _ if is_constant(value) => {}
                    Definition::Result(op, _) => pending.push(op),
                    Definition::Argument(block, _) => pending.push(block.parent()),
                    Definition::Undefined => {}
                }
            }
        }
        walked.ops.sort();
        walked.starts.sort();
        walked.starts.dedup();
        walked
    }
}
