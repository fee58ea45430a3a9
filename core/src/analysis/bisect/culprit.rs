//! The pass that is blamed, with the op that goes wrong and the inputs that show it.

use std::sync::Arc;

use super::draws::Draw;
use super::fault::{Fault, Symptom};
use super::reasons::OpPlace;
use super::subject::Subject;
use crate::analysis::contrast::WrongValue;
use crate::analysis::contrast::carry::{carry_argument, pair_arguments};
use crate::analysis::diff::{Diff, Difference};
use crate::analysis::dump::Dump;
use crate::eval::Datum;
use crate::ir::{Module, Op, OpId};
use crate::ops::argument_ports;
use crate::tensor::Tensor;

/// A fault with the comparison that found it.
pub(super) struct Blame {
    pub fault: Fault,
    pub diff: Arc<Diff>,
    pub entry: String,
    pub draw: Draw,
    pub inputs: Vec<(String, Tensor)>,
    pub runs: [(OpId, Vec<Datum>); 2],
    pub drifts_since: Option<usize>,
}

/// The first snapshot that does something else, and the first op there that goes wrong.
#[derive(Clone, Debug)]
pub struct Culprit {
    pub snapshot: usize,
    /// The snapshot that it was compared with.
    pub reference: usize,
    /// The snapshots between the two that changed the program and could not be run. They may be to blame instead.
    pub(super) skipped: Vec<usize>,
    /// Each pass between the two was within the tolerances by itself, and they have added up.
    pub(super) is_drift: bool,
    /// See [`Dump::may_restart_at`].
    pub(super) may_restart: bool,
    /// The snapshot whose header names the pass: see [`Dump::author`].
    pub author: Option<usize>,
    /// Of the two modules that were run.
    pub diff: Arc<Diff>,
    /// In the later one.
    pub op: OpId,
    pub place: OpPlace,
    pub symptom: Symptom,
    /// What the pass did to the op, and to the constants that it takes.
    pub differences: Vec<Difference>,
    /// Whole sentences on what else the reader must know, such as other ops that may be at fault instead.
    pub notes: Vec<String>,
    /// The entry that shows it, as the first snapshot that ran it names it.
    pub entry: String,
    /// `None` if the inputs were given, or made up in the way that was asked for.
    pub draw: Option<Draw>,
    /// The inputs that show it, as that first snapshot takes them.
    pub inputs: Vec<(String, Tensor)>,
    /// The entry of each module of the diff, and the arguments on which they differ.
    pub(in crate::analysis) runs: [(OpId, Vec<Datum>); 2],
}

impl Blame {
    /// `start` is the entry in the first snapshot that ran it.
    pub(super) fn new(
        fault: Fault,
        diff: &Arc<Diff>,
        [old, new]: [&Subject; 2],
        index: usize,
        start: &(Arc<Module>, OpId),
    ) -> Self {
        let first = start.0.op(start.1);
        let values = old.attempts[index].values();
        let sources = pair_arguments(old.entry(), first).unwrap_or_default();
        let inputs = argument_ports(first).into_iter().zip(sources).enumerate().filter_map(|(at, (port, source))| {
            Some((port.name, carry_argument(&values[source?], first, at).ok()?.as_tensor()?.clone()))
        });
        let entry = first.symbol_name().unwrap_or_default().to_owned();
        let draw = old.attempts[index].draw;
        let runs = [old, new].map(|subject| (subject.entry, subject.attempts[index].values()));
        Self { fault, diff: diff.clone(), entry, draw, inputs: inputs.collect(), runs, drifts_since: None }
    }

    pub(super) fn place(&self) -> OpPlace {
        OpPlace::of(self.diff.after().op(self.fault.op))
    }
}

impl Culprit {
    pub(super) fn new(blame: Blame, dump: &Dump, snapshot: usize, skipped: Vec<usize>) -> Self {
        let place = blame.place();
        let Blame { fault: Fault { op, symptom, differences, notes }, diff, entry, draw, inputs, runs, drifts_since } =
            blame;
        let before_the_change = dump.previous(skipped.iter().copied().fold(snapshot, usize::min));
        Self {
            snapshot,
            reference: drifts_since.or(before_the_change).unwrap_or(snapshot),
            skipped,
            is_drift: drifts_since.is_some(),
            may_restart: dump.may_restart_at(snapshot),
            author: dump.author(snapshot, place.function.as_deref()),
            diff,
            op,
            place,
            symptom,
            differences,
            notes,
            entry,
            draw: Some(draw).filter(|draw| !draw.is_as_asked()),
            inputs,
            runs,
        }
    }

    pub fn wrong_value(&self) -> Option<&WrongValue> {
        if let Symptom::Wrong(value) = &self.symptom { Some(value) } else { None }
    }

    /// The wrong op in its snapshot's own module. In a log of one function at a time, the one that was run has the
    /// other functions at another moment.
    pub fn op_in(&self, module: &Module) -> Option<OpId> {
        if std::ptr::eq(module, &**self.diff.after()) {
            return Some(self.op);
        }
        let is_alike = |op: &Op<'_>| op.name() == self.place.name && op.line() == self.place.line;
        let earlier = self.diff.after().ops().take(self.op.index()).filter(is_alike).count();
        module.ops().filter(is_alike).nth(earlier).map(Op::id)
    }
}
