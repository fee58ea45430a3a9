//! The worker's side of a run: carries out an order, and describes where it came to rest. Knows no widget.

use std::collections::BTreeSet;

use mlirscope_core::Progress;
use mlirscope_core::eval::{Command, Machine, NoteKind, OpState, Pause};
use mlirscope_core::ir::OpId;
use mlirscope_core::ops::{self, Structure};
use mlirscope_core::wording::counted;

use super::overlays;
use super::setup::Started;
use super::state::{RunState, is_computed};

const MOST_MADE_UP: usize = 6;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum RunOrder {
    /// To the first op that is worth a pause.
    Begin,
    Go(Command),
    /// Only the breakpoints have changed.
    Stay,
}

/// What an order is carried out with.
#[derive(Clone, Default)]
pub(super) struct Breaks {
    pub ops: BTreeSet<OpId>,
    pub at_non_finite: bool,
}

pub(super) struct RunDriver {
    pub started: Started,
    breakpoints: BTreeSet<OpId>,
    pause: Pause,
}

impl RunDriver {
    pub(super) fn new(started: Started) -> Self {
        Self { started, breakpoints: BTreeSet::new(), pause: Pause::Arrived }
    }

    fn machine(&self) -> &Machine {
        self.started.session.machine()
    }

    /// Steps pass over what has no box of its own or computes nothing: constants, and the wrappers of an executor.
    fn is_passed_over(&self) -> bool {
        let current = self.machine().current().filter(|_| self.machine().end().is_none());
        current.map(|op| self.machine().program().module().op(op)).is_some_and(|op| {
            let is_wrapper = op.wrapped().is_some() || op.is_implicit() || op.structure() == Structure::Graph;
            (is_wrapper || op.is_constant()) && !self.breakpoints.contains(&op.id())
        })
    }

    fn pass_over(&mut self, command: Command, progress: &Progress) {
        let can_go = |machine: &Machine| command != Command::StepBack || machine.steps() > 0;
        while self.pause == Pause::Arrived && self.is_passed_over() && can_go(self.machine()) {
            self.pause = self.started.session.go(command, progress);
        }
    }

    pub(super) fn carry_out(&mut self, order: RunOrder, breaks: Breaks, progress: &Progress) -> RunState {
        let session = &mut self.started.session;
        self.breakpoints
            .symmetric_difference(&breaks.ops)
            .for_each(|op| session.set_breakpoint(*op, breaks.ops.contains(op)));
        session.set_break_on_non_finite(breaks.at_non_finite);
        self.breakpoints = breaks.ops;
        let left = self.machine().current();
        if let RunOrder::Go(command) = order {
            self.pause = self.started.session.go(command, progress);
        }
        match order {
            RunOrder::Stay
            | RunOrder::Go(Command::Run | Command::RunTo(_) | Command::UntilStore(_) | Command::GoTo(1..)) => {}
            RunOrder::Go(Command::StepBack) => {
                self.pass_over(Command::StepBack, progress);
                self.pass_over(Command::StepInto, progress);
            }
            _ => self.pass_over(Command::StepInto, progress),
        }
        self.describe(left.filter(|_| matches!(order, RunOrder::Go(Command::StepInto | Command::StepOver))))
    }

    /// The first order of a run. Unlike any other, it pauses at a breakpoint on the op that it starts from.
    pub(super) fn begin(&mut self, order: RunOrder, breaks: Breaks, progress: &Progress) -> RunState {
        match (order, self.machine().current()) {
            (RunOrder::Go(Command::Run | Command::RunTo(_)), Some(first)) if breaks.ops.contains(&first) => {
                self.pause = Pause::Breakpoint(first);
                self.carry_out(RunOrder::Stay, breaks, progress)
            }
            (RunOrder::Go(Command::RunTo(op)), Some(first)) if op == first => {
                self.carry_out(RunOrder::Stay, breaks, progress)
            }
            _ => self.carry_out(order, breaks, progress),
        }
    }

    /// `stepped` is the op that a single step began at.
    fn describe(&self, stepped: Option<OpId>) -> RunState {
        let machine = self.machine().clone();
        let snapshot = self.started.session.snapshot();
        let module = machine.program().module();
        let made = match self.pause {
            Pause::NonFinite(op) => Some(op),
            Pause::Ended if let Some(beginning) = snapshot.beginning() => Some(beginning.op),
            _ => stepped.filter(|&op| matches!(snapshot.state(op), OpState::Done | OpState::Unknown)),
        };
        let results = made.into_iter().flat_map(|op| module.op(op).results());
        let operands = machine.current().into_iter().flat_map(|op| module.op(op).operands());
        let stored =
            |op: Option<OpId>| op.and_then(|op| module.op(op).last_stored()).filter(|it| snapshot.times(it.id()) > 0);
        let next_store = stored(machine.current().filter(|&op| module.op(op).regions().len() == 0));
        let focus = stored(made)
            .into_iter()
            .chain(results)
            .chain(next_store)
            .chain(operands)
            .find(is_computed)
            .map(|value| value.id());
        let mut state = RunState {
            entry: self.started.entry,
            results: ops::result_ports(module.op(self.started.entry)),
            stack: machine.stack(),
            machine,
            snapshot,
            pause: self.pause,
            focus,
            caveat: self.caveat(),
            details: self.started.details.clone(),
            overlays: Vec::new(),
        };
        state.overlays = overlays::of(&state, &self.breakpoints);
        state
    }

    fn caveat(&self) -> Option<(&'static str, String)> {
        let made_up = &self.started.made_up;
        let mut lines: Vec<String> = made_up.iter().take(MOST_MADE_UP).cloned().collect();
        lines.extend((made_up.len() > MOST_MADE_UP).then(|| format!("So are {} more.", made_up.len() - MOST_MADE_UP)));
        let count = |kind| self.machine().notes().filter(|note| note.kind == kind).count();
        let stand_ins = count(NoteKind::StandIn) + count(NoteKind::Random);
        let supplied = count(NoteKind::Supplied);
        lines.extend((stand_ins > 0).then(|| format!("Made-up values stand in for {}.", counted(stand_ins, "op"))));
        lines.extend((supplied > 0).then(|| format!("You supplied the results of {}.", counted(supplied, "op"))));
        let label = match (!made_up.is_empty(), stand_ins > 0, supplied > 0) {
            (true, true, _) => "made-up inputs and stand-ins",
            (true, false, _) => "made-up inputs",
            (false, true, _) => "stand-in values",
            (false, false, true) => "supplied values",
            (false, false, false) => return None,
        };
        Some((label, lines.join("\n")))
    }
}
