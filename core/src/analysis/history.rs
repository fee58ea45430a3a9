//! What each pass of a dump did, to the whole module and to one op.

use rustc_hash::FxHashMap;

use super::diff::{Change, Counts, Diff, Difference};
use super::dump::{Dump, DumpError};
use crate::Progress;
use crate::ir::{Module, Op, OpId};

impl Dump {
    /// How a snapshot differs from the previous one; `None` for the first of a program.
    pub fn changes(&self, index: usize) -> Result<Option<Counts>, DumpError> {
        let counted = || self.snapshots()[index].changes.get().copied();
        if self.previous(index).is_some() && counted().is_none() {
            self.count_rounds(&self.rounds(index))?;
        }
        Ok(self.previous(index).and(counted()))
    }

    fn count_rounds(&self, rounds: &[Vec<usize>]) -> Result<(), DumpError> {
        let first = rounds[0][0];
        let mut before = self.previous(first).unwrap_or(first);
        for round in rounds {
            let after = round[round.len() - 1];
            let mut counts = vec![Counts::default(); round.len()];
            if !round.iter().all(|&index| self.repeats(index)) {
                let diff = Diff::new(self.module_in_turn(before)?, self.module_in_turn(after)?);
                let places: FxHashMap<_, _> = round.iter().map(|&index| self.function(index)).zip(0..).collect();
                let place_of = |op: Op<'_>| places.get(&op.function().and_then(Op::symbol_name)).copied().unwrap_or(0);
                counts = diff.counts_by(round.len(), &place_of);
            }
            for (&index, counts) in round.iter().zip(counts) {
                self.snapshots()[index].changes.get_or_init(|| counts);
            }
            before = after;
        }
        Ok(())
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum HistoryStep {
    /// It is in the first snapshot already.
    Present,
    /// It took the place of an op of this name, or was fused with it.
    Replaced(String),
    Did(Change),
}

/// One step of an op's history.
#[derive(Clone, Debug)]
pub struct HistoryEvent {
    /// The first snapshot that shows it.
    pub snapshot: usize,
    pub kind: HistoryStep,
    /// The op in that snapshot's module; `None` once removed.
    pub op: Option<OpId>,
    pub name: String,
    pub differences: Vec<Difference>,
}

impl HistoryEvent {
    fn new(snapshot: usize, kind: HistoryStep, op: Op<'_>) -> Self {
        let id = (kind != HistoryStep::Did(Change::Removed)).then_some(op.id());
        Self { snapshot, kind, op: id, name: op.name().into(), differences: Vec::new() }
    }

    /// What `diff` did to turn `old` into `new`, if anything.
    fn between(snapshot: usize, diff: &Diff, old: OpId, new: OpId) -> Option<Self> {
        let op = diff.after().op(new);
        if diff.to_after(old) != Some(new) {
            return Some(Self::new(snapshot, HistoryStep::Replaced(diff.before().op(old).name().into()), op));
        }
        let change = Some(diff.change_of_after(new)).filter(|&change| change != Change::Same)?;
        Some(Self { differences: diff.differences(new), ..Self::new(snapshot, HistoryStep::Did(change), op) })
    }
}

/// The op of `module` whose location has a name of this op's, as that of a fused op has the names of its parts.
fn kin(op: Op<'_>, module: &Module, is_candidate: &dyn Fn(OpId) -> bool) -> Option<OpId> {
    let location = op.location()?;
    // A list of places is a call stack, whose outer frames every op shares.
    let name = location.name().filter(|name| !name.ends_with(':'));
    let place = location.places.first();
    let shares = |other: &Op<'_>| {
        other.location().is_some_and(|other| match name {
            Some(name) => other.names.iter().any(|other| other == name),
            None => place.is_some_and(|place| other.places.contains(place)),
        })
    };
    let alike = |other: &Op<'_>| (other.operands().len() == 0) == (op.operands().len() == 0);
    module.ops().filter(|other| is_candidate(other.id())).filter(alike).find(shares).map(Op::id)
}

/// The passes that made, changed and removed an op of a snapshot, oldest first.
pub fn history(dump: &Dump, snapshot: usize, op: OpId, progress: &Progress) -> Result<Vec<HistoryEvent>, DumpError> {
    let count = dump.program_of(snapshot).snapshots.end;
    let start = dump.module(snapshot)?;
    let mut events = Vec::new();
    let mut at = snapshot;
    let mut module = start.clone();
    let mut id = op;
    loop {
        progress.report(snapshot - at, count)?;
        let Some(previous) = dump.previous(at) else {
            events.push(HistoryEvent::new(at, HistoryStep::Present, module.op(id)));
            break;
        };
        if !dump.repeats(at) {
            let diff = Diff::new(dump.module(previous)?, module.clone());
            let by_location = || kin(module.op(id), diff.before(), &|old| diff.to_after(old).is_none());
            let Some(old) = diff.follow_back(id).or_else(by_location) else {
                events.push(HistoryEvent::new(at, HistoryStep::Did(Change::Added), module.op(id)));
                break;
            };
            events.extend(HistoryEvent::between(at, &diff, old, id));
            module = diff.before().clone();
            id = old;
        }
        at = previous;
    }
    events.reverse();
    module = start;
    id = op;
    // An op that is missing from a snapshot that was cut off has not been removed.
    for at in (snapshot + 1..count).filter(|&at| !dump.snapshots()[at].cut_off && !dump.repeats(at)) {
        progress.report(at, count)?;
        let next = match dump.module(at) {
            Err(DumpError::NoIr) => continue,
            next => next?,
        };
        let diff = Diff::new(module.clone(), next);
        let by_location = || kin(module.op(id), diff.after(), &|new| diff.change_of_after(new) != Change::Same);
        let Some(new) = diff.to_after(id).or_else(by_location).or(diff.follow(id)) else {
            events.push(HistoryEvent::new(at, HistoryStep::Did(Change::Removed), module.op(id)));
            break;
        };
        events.extend(HistoryEvent::between(at, &diff, id, new));
        module = diff.after().clone();
        id = new;
    }
    Ok(events)
}
