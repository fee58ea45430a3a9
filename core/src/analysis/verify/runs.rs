//! The two kinds of run: the model's own, and one that goes on from each captured tensor.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::VerifyError;
use super::reading::Fitted;
use super::rounding::Shaker;
use crate::Progress;
use crate::eval::{Datum, Limits, Machine, Note, NoteKind, Observer, Program, Settings, Stop};
use crate::ir::{Op, OpId, ValueId};

/// What a run computed for a value.
#[derive(Clone, Default)]
pub(super) struct Seen {
    /// How many times. A captured tensor is taken to be from the last.
    pub rounds: usize,
    pub last: Option<Datum>,
}

pub(super) struct Runner<'a> {
    pub program: &'a Arc<Program>,
    pub entry: OpId,
    pub limits: Limits,
    pub progress: &'a Progress,
    /// The place of each captured value in the lists of them.
    pub places: FxHashMap<ValueId, usize>,
}

pub(super) struct OwnRun {
    pub seen: Vec<Seen>,
    /// The ops whose results a device will not share: elided weights and random numbers.
    pub made_up: FxHashSet<OpId>,
    pub has_state: bool,
}

struct RoundCounter<'a> {
    places: &'a FxHashMap<ValueId, usize>,
    seen: Vec<Seen>,
}

impl Observer for RoundCounter<'_> {
    fn revise(&mut self, op: Op, _: &[Datum], results: &mut [Datum]) {
        for (value, datum) in op.results().zip(results) {
            if let Some(&place) = self.places.get(&value.id()) {
                self.seen[place] = Seen { rounds: self.seen[place].rounds + 1, last: Some(datum.clone()) };
            }
        }
    }
}

/// Is told the place of a captured value, its op's operands, and what the op made of them.
pub(super) type OnCaptured<'a> = &'a mut dyn FnMut(usize, &[Datum], &Datum);

struct Guide<'a> {
    places: &'a FxHashMap<ValueId, usize>,
    own: &'a OwnRun,
    captured: &'a [Fitted],
    rounds: Vec<usize>,
    shaker: Option<Shaker<'a>>,
    report: OnCaptured<'a>,
}

impl Observer for Guide<'_> {
    fn revise(&mut self, op: Op, operands: &[Datum], results: &mut [Datum]) {
        if self.own.made_up.contains(&op.id()) {
            results.iter_mut().filter(|it| it.as_tensor().is_some()).for_each(|it| *it = Datum::Unknown(op.id()));
        }
        let due = |value: crate::ir::Value| {
            let place = *self.places.get(&value.id())?;
            self.rounds[place] += 1;
            (self.rounds[place] == self.own.seen[place].rounds.max(1)).then_some(place)
        };
        let due: smallvec::SmallVec<[Option<usize>; 2]> = op.results().map(due).collect();
        if let Some(shaker) = &mut self.shaker {
            shaker.shake(op, operands, results, &|index| due[index].is_some());
        }
        for (datum, place) in results.iter_mut().zip(due) {
            let Some(place) = place else { continue };
            (self.report)(place, operands, datum);
            let Fitted { found, fed, .. } = &self.captured[place];
            *datum = match self.shaker.as_mut().filter(|_| !op.is_constant()) {
                Some(shaker) => shaker.operand(fed, found.element() != fed.element()).into(),
                None => fed.clone().into(),
            };
        }
    }
}

impl Runner<'_> {
    fn run(&self, arguments: Vec<Datum>, observer: &mut dyn Observer) -> (Machine, Option<Stop>) {
        let settings = Settings { limits: self.limits, ..Settings::default() };
        let mut machine = Machine::new(self.program, self.entry, arguments, settings);
        let stop = machine.run(self.progress, observer).err();
        (machine, stop)
    }

    pub(super) fn stopped(&self, stop: Stop) -> VerifyError {
        VerifyError::Stopped { place: self.program.describe(stop.op), stop }
    }

    pub(super) fn own(&self, arguments: &[Datum], count: usize) -> Result<OwnRun, VerifyError> {
        let mut watcher = RoundCounter { places: &self.places, seen: vec![Seen::default(); count] };
        let (machine, stop) = self.run(arguments.into(), &mut watcher);
        stop.map_or(Ok(()), |stop| Err(self.stopped(stop)))?;
        let made_up = machine.notes().filter(|note| matches!(note.kind, NoteKind::StandIn | NoteKind::Random));
        let made_up = made_up.map(|note| note.op).collect();
        Ok(OwnRun { seen: watcher.seen, made_up, has_state: !machine.resources().is_empty() })
    }

    /// Gives the run's notes, and why it ended early if it did.
    pub(super) fn guided<'a>(
        &'a self,
        arguments: &[Datum],
        (own, captured): (&'a OwnRun, &'a [Fitted]),
        mut shaker: Option<Shaker<'a>>,
        report: OnCaptured<'a>,
    ) -> (Vec<Note>, Option<Stop>) {
        let shaken = |argument: &Datum| match (&mut shaker, argument) {
            (Some(shaker), Datum::Tensor(tensor)) => shaker.operand(tensor, false).into(),
            _ => argument.clone(),
        };
        let arguments = arguments.iter().map(shaken).collect();
        let mut guide = Guide { places: &self.places, own, captured, rounds: vec![0; captured.len()], shaker, report };
        let (machine, stop) = self.run(arguments, &mut guide);
        (machine.notes().cloned().collect(), stop)
    }
}
