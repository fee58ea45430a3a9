//! The debugger without its window: a run that can be stepped both ways and asked about any value.
//!
//! A run is deterministic, so the past is never stored whole. It is replayed from the nearest checkpoint.

mod checkpoints;
mod history;
mod record;

use std::collections::BTreeSet;
use std::sync::Arc;

use checkpoints::Checkpoints;
pub use history::{History, HistoryEntry};
use history::{Latest, Watch};
use record::RunMoment;
pub use record::{OpState, RunSnapshot};

use super::non_finite::Trails;
use super::{BufferId, Datum, Machine, Program, Settings};
use crate::ir::{OpId, ValueId};
use crate::{Cancelled, Progress};

const DEFAULT_BUDGET: usize = 1 << 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    Run,
    /// One op, or into its region or callee.
    StepInto,
    /// One op with all that it runs.
    StepOver,
    /// Until the op that is waiting for the current one has finished.
    StepOut,
    /// Undoes the last `StepInto`.
    StepBack,
    /// Until this op is next.
    RunTo(OpId),
    /// Until an op has written to this buffer.
    UntilStore(BufferId),
    /// To where this many steps have been taken, forwards or back, past any breakpoint.
    GoTo(u64),
}

/// Why a command came to rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pause {
    Arrived,
    /// This op is next; or it is in the region of the op just run, for which a kernel stood in.
    Breakpoint(OpId),
    /// This op has just made a NaN or an infinity: see [`RunSnapshot::beginning`].
    NonFinite(OpId),
    Cancelled,
    /// See [`Machine::end`].
    Ended,
}

pub struct Session {
    entry: OpId,
    arguments: Vec<Datum>,
    settings: Settings,
    now: RunMoment,
    checkpoints: Checkpoints,
    latest: Latest,
    watch: Option<Watch>,
    breakpoints: BTreeSet<OpId>,
    breaks_on_non_finite: bool,
    budget: usize,
}

impl Session {
    /// Paused before the first op.
    pub fn new(program: &Arc<Program>, entry: OpId, arguments: Vec<Datum>, mut settings: Settings) -> Self {
        settings.steps_small_regions = true;
        let mut latest = Latest::default();
        let machine = Machine::new(program, entry, arguments.clone(), settings.clone());
        let trails = Trails::new(program, entry, &arguments);
        let now = RunMoment::first(machine, trails, &mut |value, datum| latest.keep(value, 0, datum, usize::MAX));
        let checkpoints = Checkpoints::new(&now);
        let breakpoints = BTreeSet::new();
        let budget = DEFAULT_BUDGET;
        Self {
            entry,
            arguments,
            settings,
            now,
            checkpoints,
            latest,
            watch: None,
            breakpoints,
            breaks_on_non_finite: false,
            budget,
        }
    }

    /// How many bytes checkpoints and past values may take, beside the run's own. With less, more is recomputed.
    pub fn set_budget(&mut self, bytes: usize) {
        self.budget = bytes;
    }

    pub fn set_breakpoint(&mut self, op: OpId, is_set: bool) {
        if is_set {
            self.breakpoints.insert(op)
        } else {
            self.breakpoints.remove(&op)
        };
    }

    /// What is [meant](super::NonFiniteKind::Meant) is passed over.
    pub fn set_break_on_non_finite(&mut self, breaks: bool) {
        self.breaks_on_non_finite = breaks;
    }

    /// The call stack, resources, notes and results as they now are.
    pub fn machine(&self) -> &Machine {
        &self.now.machine
    }

    /// Cheap to take, to clone and to send to another thread.
    pub fn snapshot(&self) -> RunSnapshot {
        self.now.snapshot()
    }

    /// Gives a value in place of what its op computes, or takes that back. The run is made again as far as it was.
    pub fn supply(&mut self, value: ValueId, datum: Option<Datum>, progress: &Progress) -> Pause {
        let mut settings = self.settings.clone();
        match datum {
            Some(datum) => settings.supplied.insert(value, datum),
            None => settings.supplied.remove(&value),
        };
        let target = if self.machine().end().is_some() { u64::MAX } else { self.machine().steps() };
        let fresh = Self::new(self.machine().program(), self.entry, self.arguments.clone(), settings);
        let breakpoints = std::mem::take(&mut self.breakpoints);
        *self = Self { breakpoints, breaks_on_non_finite: self.breaks_on_non_finite, budget: self.budget, ..fresh };
        self.go(Command::GoTo(target), progress)
    }

    /// Blocks until the command is done. Cancelling `progress` pauses it; a step back that is cancelled stays put.
    pub fn go(&mut self, command: Command, progress: &Progress) -> Pause {
        let nesting = self.machine().nesting();
        let has_arrived = |machine: &Machine| match command {
            Command::StepInto => true,
            Command::StepOver => machine.nesting() <= nesting,
            Command::StepOut => machine.nesting() < nesting,
            Command::RunTo(op) => machine.current() == Some(op),
            Command::UntilStore(buffer) => {
                machine.memory().uses.iter().any(|used| used.id == buffer && used.written > 0)
            }
            _ => false,
        };
        match command {
            Command::StepBack => return self.go_to(self.machine().steps().saturating_sub(1), progress),
            Command::GoTo(step) => return self.go_to(step, progress),
            _ => {}
        }
        while self.machine().end().is_none() {
            let Ok(findings) = self.machine().report(progress).and_then(|()| self.step(false, progress)) else {
                return Pause::Cancelled;
            };
            let current = self.machine().current().filter(|_| self.machine().end().is_none());
            let passed =
                findings.stood_in.into_iter().flat_map(|op| self.machine().program().module().op(op).descendants());
            let mut candidates = passed.map(|op| op.id()).chain(current);
            if let Some(op) = findings.non_finite.filter(|_| self.breaks_on_non_finite) {
                return Pause::NonFinite(op);
            }
            if current.is_some() && has_arrived(self.machine()) {
                return Pause::Arrived;
            }
            match candidates.find(|&op| self.breakpoints.contains(&op) || command == Command::RunTo(op)) {
                Some(op) if command == Command::RunTo(op) => return Pause::Arrived,
                Some(op) => return Pause::Breakpoint(op),
                None => {}
            }
        }
        Pause::Ended
    }

    fn step(&mut self, wants_checkpoint: bool, progress: &Progress) -> Result<record::Findings, Cancelled> {
        let step = self.now.machine.steps() + 1;
        let latest = &mut self.latest;
        let budget = self.budget / 2;
        let findings = self.now.step(progress, &mut |value, datum| latest.keep(value, step, datum, budget))?;
        self.checkpoints.offer(&self.now, wants_checkpoint, budget);
        Ok(findings)
    }

    fn go_to(&mut self, target: u64, progress: &Progress) -> Pause {
        let nearest = self.checkpoints.before(target);
        let steps = self.machine().steps();
        let is_back = target < steps;
        let left =
            (is_back || nearest.machine.steps() > steps).then(|| std::mem::replace(&mut self.now, nearest.clone()));
        let start = self.machine().steps();
        while self.machine().steps() < target && self.machine().end().is_none() {
            let done = self.machine().steps();
            // Whoever steps back once will do so again, so checkpoints grow denser towards the target.
            let wants_checkpoint = is_back && matches!(target - done, 8 | 64 | 512 | 4096 | 32_768);
            let reported = progress.report((done - start) as usize, (target - start) as usize);
            if reported.and_then(|()| self.step(wants_checkpoint, progress)).is_err() {
                if let Some(left) = left.filter(|_| is_back) {
                    self.now = left;
                }
                return Pause::Cancelled;
            }
        }
        if self.machine().end().is_some() { Pause::Ended } else { Pause::Arrived }
    }
}
