//! What a snapshot's run takes over from that of the one before it. A pass leaves most ops as they were: those keep
//! their decoded constants and packed weights, and on the same operands they give what they gave.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::run::{Fate, SnapshotRun};
use crate::analysis::contrast::recording::Recording;
use crate::analysis::diff::{Change, Diff};
use crate::eval::{Datum, LARGE, Program};
use crate::ir::{Fidelity, Op, OpId, TypeKind, Value};
use crate::ops::Effect;

/// For each op of a snapshot that is worth it, the op of the earlier one that it is an exact copy of.
pub(super) struct Unchanged(FxHashMap<OpId, OpId>);

/// Whether its results follow from its own text and its operands alone.
fn is_self_contained(op: Op<'_>) -> bool {
    let mut names_symbol = false;
    op.attrs().iter().for_each(|attr| attr.value.visit_symbols(&mut |_| names_symbol = true));
    op.effect() == Effect::None && op.regions().len() == 0 && op.fidelity() == Fidelity::Exact && !names_symbol
}

/// A diff goes by hashes, and forgives some spellings. This does neither.
fn is_copy(old: Op<'_>, new: Op<'_>) -> bool {
    let attrs = |op: Op<'_>| op.attrs().iter().map(|it| format!("{} = {}", it.name, it.value)).collect::<Vec<_>>();
    let [old_types, new_types] = [old, new].map(|op| op.operands().chain(op.results()).map(|value| value.ty().text()));
    old.name() == new.name() && old_types.eq(new_types) && (old.text() == new.text() || attrs(old) == attrs(new))
}

impl Unchanged {
    /// Also hands over what these ops have prepared.
    pub(super) fn between([old, new]: [&Program; 2], diff: &Diff) -> Rc<Self> {
        let is_large = |value: Value| value.ty().element_count().is_none_or(|count| count >= LARGE as u64);
        let original = |op: Op<'_>| {
            let is_worth_it = op.is_constant() || op.operands().any(is_large);
            let id =
                diff.to_before(op.id()).filter(|_| is_worth_it && diff.change_of_after(op.id()) != Change::Changed)?;
            let earlier = old.module().op(id);
            (is_self_contained(op) && is_self_contained(earlier) && is_copy(earlier, op)).then(|| {
                new.inherit(op, old, earlier);
                (op.id(), id)
            })
        };
        Rc::new(Self(new.module().ops().filter_map(original).collect()))
    }
}

/// The earlier snapshot's run on the same inputs.
pub(super) struct Precedent {
    unchanged: Rc<Unchanged>,
    recording: Rc<Recording>,
    /// The ops that had more to say than their results.
    eventful: FxHashSet<OpId>,
    pub steps: u64,
}

impl Precedent {
    pub(super) fn new(unchanged: &Rc<Unchanged>, run: &SnapshotRun) -> Option<Self> {
        let recording = run.recording.clone().filter(|recording| recording.is_whole())?;
        let unknown = run.fates.iter().filter(|(_, fate)| **fate != Fate::Ran).map(|(op, _)| op);
        let eventful = unknown.chain(&run.noted).copied().collect();
        Some(Self { unchanged: unchanged.clone(), recording, eventful, steps: run.steps })
    }

    /// What the op would give, if that is known. Operands are compared by value, so a change that alters no value
    /// costs only the ops that it touched.
    pub(super) fn results(&self, op: Op<'_>, operands: &[Datum]) -> Option<Vec<Datum>> {
        let earlier = *self.unchanged.0.get(&op.id()).filter(|it| !self.eventful.contains(it))?;
        let recording = &self.recording;
        let mut executions = recording.executions_of(earlier);
        // One that ran several times may have done so on several devices.
        let execution = executions.next().filter(|_| executions.next().is_none())?;
        let computes = execution.outputs.iter().all(|&output| {
            execution
                .inputs
                .iter()
                .all(|&input| recording.tensor(input).identity() != recording.tensor(output).identity())
        });
        let gives_tensors = execution.outputs.len() == op.results().len()
            && op.results().all(|it| matches!(it.ty().kind(), TypeKind::Tensor(_)));
        let is_like = |pair: (&Datum, &Datum)| match pair {
            (Datum::Tensor(old), Datum::Tensor(new)) => old == new,
            other => matches!(other, (Datum::None, Datum::None)),
        };
        let takes_the_same = || execution.operands.iter().zip(operands).all(is_like);
        let results = execution.outputs.iter().map(|&output| recording.tensor(output).clone().into());
        (computes && gives_tensors && takes_the_same()).then(|| results.collect())
    }
}
