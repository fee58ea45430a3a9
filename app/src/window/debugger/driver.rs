//! The worker's side of a run: carries out an order, and describes where it came to rest. Knows no widget.

use std::collections::BTreeSet;
use std::sync::Arc;

use mlirscope_core::Progress;
use mlirscope_core::eval::{Command, Machine, NoteKind, OpState, Pause, Snapshot, StackFrame};
use mlirscope_core::ir::{Module, Op, OpId, Value, ValueId};
use mlirscope_core::view::scene::Overlay;
use mlirscope_core::wording::counted;

use super::overlays;
use super::setup::Started;
use crate::window::panes::unwrapped;

const MOST_MADE_UP: usize = 6;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Order {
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

/// A run at rest, as the window shows it.
pub(super) struct State {
    pub entry: OpId,
    pub machine: Machine,
    pub snapshot: Snapshot,
    pub stack: Vec<StackFrame>,
    pub pause: Pause,
    /// The value that the user most likely wants to see now.
    pub focus: Option<ValueId>,
    /// In a few words and in full: what the values rest on that is not real.
    pub caveat: Option<(&'static str, String)>,
    pub overlays: Vec<(&'static str, Arc<Overlay>)>,
}

pub(super) struct Driver {
    pub started: Started,
    breakpoints: BTreeSet<OpId>,
    pause: Pause,
}

pub(super) fn is_constant(op: Op) -> bool {
    op.is_constant()
}

/// Whether a value is worth listing: it carries data, and is no constant.
pub(super) fn is_computed(value: &Value) -> bool {
    let is_token = value.ty().dialect_name().is_some_and(|name| name.ends_with(".token"));
    !value.ty().is_control() && !is_token && !value.producer().is_some_and(|op| is_constant(unwrapped(op)))
}

impl State {
    pub(super) fn module(&self) -> &Module {
        self.machine.program().module()
    }

    pub(super) fn is_over(&self) -> bool {
        self.machine.end().is_some()
    }

    /// The op that the user's eye should go to.
    pub(super) fn spot(&self) -> Option<OpId> {
        if let Pause::NonFinite(op) = self.pause { Some(op) } else { self.machine.current() }
    }
}

impl Driver {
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
            let is_wrapper = unwrapped(op) != op || op.is_implicit() || op.name() == "tf_executor.graph";
            (is_wrapper || is_constant(op)) && !self.breakpoints.contains(&op.id())
        })
    }

    fn pass_over(&mut self, command: Command, progress: &Progress) {
        let can_go = |machine: &Machine| command != Command::StepBack || machine.steps() > 0;
        while self.pause == Pause::Arrived && self.is_passed_over() && can_go(self.machine()) {
            self.pause = self.started.session.go(command, progress);
        }
    }

    pub(super) fn carry_out(&mut self, order: Order, breaks: Breaks, progress: &Progress) -> State {
        let session = &mut self.started.session;
        self.breakpoints
            .symmetric_difference(&breaks.ops)
            .for_each(|op| session.set_breakpoint(*op, breaks.ops.contains(op)));
        session.set_break_on_non_finite(breaks.at_non_finite);
        self.breakpoints = breaks.ops;
        let left = self.machine().current();
        if let Order::Go(command) = order {
            self.pause = self.started.session.go(command, progress);
        }
        match order {
            Order::Stay | Order::Go(Command::Run | Command::RunTo(_) | Command::GoTo(1..)) => {}
            Order::Go(Command::StepBack) => {
                self.pass_over(Command::StepBack, progress);
                self.pass_over(Command::StepInto, progress);
            }
            _ => self.pass_over(Command::StepInto, progress),
        }
        self.describe(left.filter(|_| matches!(order, Order::Go(Command::StepInto | Command::StepOver))))
    }

    /// The first order of a run. Unlike any other, it pauses at a breakpoint on the op that it starts from.
    pub(super) fn begin(&mut self, order: Order, breaks: Breaks, progress: &Progress) -> State {
        match (order, self.machine().current()) {
            (Order::Go(Command::Run | Command::RunTo(_)), Some(first)) if breaks.ops.contains(&first) => {
                self.pause = Pause::Breakpoint(first);
                self.carry_out(Order::Stay, breaks, progress)
            }
            (Order::Go(Command::RunTo(op)), Some(first)) if op == first => {
                self.carry_out(Order::Stay, breaks, progress)
            }
            _ => self.carry_out(order, breaks, progress),
        }
    }

    /// `stepped` is the op that a single step began at.
    fn describe(&self, stepped: Option<OpId>) -> State {
        let (machine, snapshot) = (self.machine().clone(), self.started.session.snapshot());
        let module = machine.program().module();
        let made = match self.pause {
            Pause::NonFinite(op) => Some(op),
            _ => stepped.filter(|&op| matches!(snapshot.state(op), OpState::Done | OpState::Unknown)),
        };
        let results = made.into_iter().flat_map(|op| module.op(op).results());
        let operands = machine.current().into_iter().flat_map(|op| module.op(op).operands());
        let focus = results.chain(operands).find(is_computed).map(|value| value.id());
        let (entry, stack, caveat) = (self.started.entry, machine.stack(), self.caveat());
        let mut state =
            State { entry, machine, snapshot, stack, pause: self.pause, focus, caveat, overlays: Vec::new() };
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
