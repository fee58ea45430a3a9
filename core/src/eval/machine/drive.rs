//! One step: run the current op, then carry out what follows from it until another op is current.

use rustc_hash::FxHashMap;

use super::Machine;
use crate::Progress;
use crate::dialects::op::*;
use crate::eval::execute::start;
use crate::eval::obstacles::valueless;
use crate::eval::task::{Cursor, Frame, Thread};
use crate::eval::{Event, Limit, Observer, Program, Stop, StopKind};
use crate::kernels::effort::{self, Halt};
use crate::ops::Effect;

/// Results count towards the step limit by their size too, or an endless loop over large tensors would take days.
/// So does the work that kernels spend.
const WORK_PER_STEP: u64 = 1 << 12;
/// An op whose operands have so many elements can be cancelled. Being able to undo one costs more than a small op.
pub(crate) const LARGE: usize = 1 << 8;

pub(super) enum Move {
    /// Carry out the top frame's request.
    Grant(Result<Next>),
    /// Give the top frame the answer to its request.
    Answer(Values),
    /// Find a thread that can go on.
    Switch,
    /// The active thread is at an op, or the run is over.
    Rest,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum OpFate {
    Ran,
    Dead,
    Unknown,
}

pub(super) struct Driver<'a> {
    pub machine: &'a mut Machine,
    pub program: &'a Program,
    pub observer: &'a mut dyn Observer,
}

impl Machine {
    /// With a `progress`, it runs the current op, and says false if that was cancelled. Without, it only finds one.
    pub(super) fn advance(&mut self, progress: Option<&Progress>, observer: &mut dyn Observer) -> bool {
        let program = &self.program.clone();
        match (Driver { machine: self, program, observer }).drive(progress) {
            Ok(()) => {}
            Err(Stop { kind: StopKind::Cancelled, .. }) => return false,
            Err(stop) => self.end = Some(Err(stop)),
        }
        true
    }

    /// How much of the step limit the run has used.
    pub(crate) fn spent(&self) -> u64 {
        self.steps + self.work / WORK_PER_STEP
    }

    /// The work that may still be done within the step limit.
    fn allowance(&self) -> u64 {
        self.settings.limits.steps.saturating_sub(self.steps).saturating_mul(WORK_PER_STEP).saturating_sub(self.work)
    }
}

impl<'a> Driver<'a> {
    fn drive(&mut self, progress: Option<&Progress>) -> Result<(), Stop> {
        let mut next = match self.machine.current().zip(progress) {
            Some((op, progress)) => self.execute(self.program.module().op(op), progress)?,
            None => Move::Switch,
        };
        loop {
            next = match next {
                Move::Grant(request) => self.grant(request)?,
                Move::Answer(values) => self.answer(values)?,
                Move::Switch => self.switch(),
                Move::Rest => return Ok(()),
            };
        }
    }

    pub(super) fn thread(&mut self) -> &mut Thread {
        self.machine.threads.current()
    }

    pub(super) fn stop(&self, op: Op, error: Error) -> Stop {
        Stop::from_error(op.id(), error, &self.machine.settings.limits)
    }

    pub(super) fn past(&self, limit: Limit, op: Op) -> Stop {
        Stop::past(limit, op.id(), &self.machine.settings.limits)
    }

    /// Gives what the op's own code asks for, unless that is cut short.
    pub(super) fn call_op(
        &mut self,
        op: Op,
        operands: &[Datum],
        progress: Option<&Progress>,
        code: &mut dyn FnMut(&mut Cx) -> Result<Next>,
    ) -> Result<Result<Next>, Stop> {
        let is_elementwise = self.thread().top().is_elementwise;
        let allowance = self.machine.allowance();
        let Machine { settings, threads, world, live_bytes, work, .. } = &mut *self.machine;
        let Thread { process, scope, .. } = threads.current();
        let as_float = settings.is_in_float(op.id());
        let mode = Mode { as_float, is_watched: settings.steps_small_regions, is_elementwise };
        let table = self.program.table();
        let cache = &self.program.plan(op).cache;
        let name = op.name();
        let attrs = op.attrs();
        let cx = &mut Cx { op, name, operands, attrs, world, process: *process, mode, table, scope, cache };
        let room = settings.limits.memory.saturating_sub(*live_bytes);
        match effort::metered(allowance, progress, || self.program.guarded(room, as_float, &mut || code(cx))) {
            Ok((request, spent)) => {
                *work = work.saturating_add(spent);
                Ok(request)
            }
            Err(Halt::Cancelled) => Err(Stop::cancelled(op.id())),
            Err(Halt::TooMuch(units)) => {
                Err(Stop::too_much_work(op.id(), units.div_ceil(WORK_PER_STEP), &settings.limits))
            }
        }
    }

    /// Begins an op, and undoes its step if it is cancelled.
    fn begin_op(
        &mut self,
        op: Op,
        definition: &OpDef,
        operands: &[Datum],
        progress: &Progress,
    ) -> Result<Result<Next>, Stop> {
        let is_large = operands.iter().filter_map(Datum::as_tensor).any(|tensor| tensor.len() >= LARGE);
        let is_plain = self.thread().process == Process::default() && !self.thread().top().is_elementwise;
        if let Some(results) = (is_large && is_plain).then(|| self.observer.recall(op, operands)).flatten() {
            return Ok(Ok(Next::Done(results.into())));
        }
        let before = is_large.then(|| self.machine.world.clone());
        let request = self.call_op(op, operands, is_large.then_some(progress), &mut |cx| start(definition, cx));
        if let (Err(Stop { kind: StopKind::Cancelled, .. }), Some(before)) = (&request, before) {
            self.machine.world = before;
            self.machine.steps -= 1;
        }
        request
    }

    fn operands(&self, op: Op) -> Result<Values> {
        let scope = &self.machine.thread().scope;
        let supplied = &self.machine.settings.supplied;
        let find = |value: Value| scope.get(self.program.table(), value.id()).or_else(|| supplied.get(&value.id()));
        let mut operands = Values::new();
        for value in op.operands() {
            operands.push(find(value).ok_or_else(|| valueless(value))?.clone());
        }
        if let Some(mixture) = &self.machine.settings.mixture {
            mixture.adapt(self.program, op, &mut operands)?;
        }
        Ok(operands)
    }

    fn execute(&mut self, op: Op<'a>, progress: &Progress) -> Result<Move, Stop> {
        if self.machine.allowance() == 0 {
            return Err(self.past(Limit::Steps, op));
        }
        self.machine.steps += 1;
        self.machine.world.memory.begin_step(self.machine.steps);
        let Frame { cursor, is_elementwise, .. } = *self.thread().top();
        if let Cursor::One { is_dead: true, .. } = cursor {
            return self.skip(op, &[]);
        }
        let definition = self.program.definition(op);
        let operands = self.operands(op);
        let is_terminator = matches!(definition, Ok(OpDef { behaviour: Behaviour::Terminator, .. }));
        let operands = match operands {
            Ok(operands) => operands,
            Err(cause) if is_terminator => {
                self.machine.world.note(op.id(), NoteKind::Unsupported, || cause.to_string());
                let scope = &self.machine.thread().scope;
                let known = |&value| scope.get(self.program.table(), value).cloned().unwrap_or(Datum::Unknown(op.id()));
                op.operand_ids().iter().map(known).collect()
            }
            Err(cause) => return self.give_up(op, &[], definition.err().unwrap_or(cause)),
        };
        if is_terminator {
            self.report(op, &operands, &[], OpFate::Ran);
            return Ok(self.leave(operands));
        }
        if operands.iter().any(|operand| matches!(operand, Datum::Dead))
            && !definition.as_ref().is_ok_and(|found| found.is_lenient)
        {
            return self.skip(op, &operands);
        }
        let supplied = &self.machine.settings.supplied;
        if op.results().any(|result| supplied.contains_key(&result.id()))
            && op.results().all(|result| supplied.contains_key(&result.id()) || result.ty().is_token())
        {
            return self.finish(op, &operands, values![Datum::Token; op.results().len()], OpFate::Ran);
        }
        let request = match definition {
            Ok(definition) => {
                self.program.mend_wide(op, &operands, self.begin_op(op, definition, &operands, progress)?)
            }
            Err(cause) => Err(cause),
        };
        match request {
            Ok(Next::Done(results)) => self.finish(op, &operands, results, OpFate::Ran),
            Ok(Next::Branch(successor)) => self.branch(op, &operands, successor),
            Ok(request) => {
                self.thread().frames.push(Frame {
                    op: op.id(),
                    operands,
                    state: None,
                    cursor: Cursor::Idle,
                    is_elementwise,
                });
                Ok(Move::Grant(Ok(request)))
            }
            Err(cause) => self.give_up(op, &operands, cause),
        }
    }

    pub(super) fn report(&mut self, op: Op, operands: &[Datum], results: &[Datum], fate: OpFate) {
        let is_unknown = fate == OpFate::Unknown || results.iter().any(|result| matches!(result, Datum::Unknown(_)));
        let is_dead = fate == OpFate::Dead;
        let thread = self.thread();
        let depth = thread.calls.saturating_sub(1);
        let replica = thread.process.replica;
        let is_elementwise = thread.top().is_elementwise;
        let memory = &self.machine.world.memory;
        let event = Event { op, operands, results, depth, replica, is_dead, is_unknown, is_elementwise, memory };
        self.observer.finished(&event);
        self.machine.threads.fruitless = 0;
    }

    fn skip(&mut self, op: Op, operands: &[Datum]) -> Result<Move, Stop> {
        self.finish(op, operands, values![Datum::Dead; op.results().len()], OpFate::Dead)
    }

    /// Makes the op's results unknown, and all that it might have changed; or stops the run, if the op is wrong.
    pub(super) fn give_up(&mut self, op: Op<'a>, operands: &[Datum], error: Error) -> Result<Move, Stop> {
        let world = &mut self.machine.world;
        let cause = match error {
            Error::Unknown(cause) => cause,
            Error::Unsupported(_) => {
                world.note(op.id(), NoteKind::Unsupported, || error.to_string());
                op.id()
            }
            Error::Poison(_) => {
                world.note(op.id(), NoteKind::Undefined, || error.to_string());
                op.id()
            }
            _ => return Err(self.stop(op, error)),
        };
        let may_write = |op: Op| match self.program.definition(op) {
            Ok(definition) => definition.writes,
            Err(_) => {
                op.operands().any(|it| it.ty().is_resource() || it.ty().is_memory() && op.effect() != Effect::Reads)
            }
        };
        let mut writes_inside = false;
        self.program.visit_reachable(vec![op], &mut |inner| {
            writes_inside |= inner != op && may_write(inner);
            !writes_inside
        });
        // A branch, a check or an assertion has no result to pass the poison on in.
        if op.results().len() == 0 && !may_write(op) && world.poison(cause).is_some() {
            let what = format!("it depends on poison from {}", self.program.describe(cause));
            return Err(self.stop(op, Error::UndefinedBehaviour(what)));
        }
        if may_write(op) {
            let is_only_read = |index| op.accesses().any(|access| access.operand == index && !access.writes);
            for (index, (operand, value)) in operands.iter().zip(op.operands()).enumerate() {
                match operand {
                    Datum::Resource(id) => world.write(*id, Datum::Unknown(cause)),
                    _ if !value.ty().is_resource() && (op.frees() || is_only_read(index)) => {}
                    Datum::Buffer(view) => world.memory.spoil(Some(view), cause),
                    Datum::Tensor(_) if !value.ty().is_resource() => {}
                    _ => writes_inside |= value.ty().is_memory(),
                }
            }
        }
        if writes_inside {
            world.spoil(cause);
        }
        if op.successors().len() > 0 {
            // Where it would have gone is unknown, so the rest of its region is.
            self.report(op, operands, &[], OpFate::Unknown);
            self.leave(Values::new());
            return Ok(Move::Grant(Err(Error::Unknown(cause))));
        }
        let result = |result: Value| if result.ty().is_token() { Datum::Token } else { Datum::Unknown(cause) };
        self.finish(op, operands, op.results().map(result).collect(), OpFate::Unknown)
    }

    pub(super) fn finish(
        &mut self,
        op: Op,
        operands: &[Datum],
        mut results: Values,
        fate: OpFate,
    ) -> Result<Move, Stop> {
        self.machine.work = self.machine.work.saturating_add(results.iter().map(work_of_making).sum());
        let table = self.program.table();
        let check_shapes = !self.thread().top().is_elementwise;
        let Machine { settings, world, .. } = &mut *self.machine;
        for (datum, result) in results.iter_mut().zip(op.results()).filter(|_| fate != OpFate::Dead) {
            if let Some(supplied) = settings.supplied.get(&result.id()) {
                *datum = supplied.clone();
                world.note(op.id(), NoteKind::Supplied, || format!("the value of %{} was supplied", result.name()));
            }
        }
        self.program
            .conform(op, &mut results, settings.is_in_float(op.id()), check_shapes, world)
            .map_err(|cause| self.stop(op, cause))?;
        if check_shapes && fate != OpFate::Dead {
            self.observer.revise(op, operands, &mut results);
        }
        self.program.round_stores(&mut self.machine.world.memory).map_err(|cause| self.stop(op, cause))?;
        self.report(op, operands, &results, fate);
        let made = results.iter().filter_map(Datum::as_tensor).map(Tensor::bytes).sum();
        let plan = self.program.plan(op);
        let thread = self.machine.threads.current();
        let Cursor::Block { block, next, .. } = &mut thread.top().cursor else {
            op.results()
                .zip(&results)
                .for_each(|(result, datum)| thread.scope.set(table, result.id(), Some(datum.clone())));
            self.account(op, made)?;
            return Ok(self.leave(results));
        };
        *next += 1;
        let is_last = *next == op.module().block(*block).op_ids().len();
        op.results().zip(results).for_each(|(result, datum)| thread.scope.set(table, result.id(), Some(datum)));
        plan.last_uses.iter().for_each(|&value| thread.scope.set(table, value, None));
        self.account(op, made)?;
        Ok(if is_last { self.leave(Values::new()) } else { Move::Rest })
    }

    /// Counting live memory takes a while, so it is done only when a good part of the limit has been made anew.
    pub(super) fn account(&mut self, op: Op, made: usize) -> Result<(), Stop> {
        let limit = self.machine.settings.limits.memory;
        self.machine.uncounted_bytes += made + std::mem::take(&mut self.machine.world.memory.fresh_bytes);
        if self.machine.uncounted_bytes > limit / 16 {
            let mut tensors = FxHashMap::default();
            self.machine.live_bytes = self.machine.weigh(&mut tensors) + tensors.values().sum::<usize>();
            self.machine.uncounted_bytes = 0;
        }
        if self.machine.live_bytes > limit { Err(self.past(Limit::Memory, op)) } else { Ok(()) }
    }
}

/// Nothing, for a value that an op only passes on.
fn work_of_making(datum: &Datum) -> u64 {
    match datum {
        Datum::Tensor(tensor) if !tensor.is_shared() => tensor.bytes() as u64,
        Datum::Variant(list) if std::sync::Arc::strong_count(list) == 1 => (list.items.len() * effort::ELEMENT) as u64,
        _ => 0,
    }
}
