//! One step: run the current op, then carry out what follows from it until another op is current.

use rustc_hash::FxHashMap;

use super::Machine;
use crate::Progress;
use crate::dialects::op::*;
use crate::eval::execute::start;
use crate::eval::obstacles::{bodiless, valueless};
use crate::eval::task::{Cursor, Frame, MOST_TASKS, Status, Thread};
use crate::eval::{Event, Limit, Observer, Program, Stop, StopKind};
use crate::ir::{Block, Region};
use crate::kernels::effort::{self, Halt};
use crate::ops::Effect;

/// Results count towards the step limit by their size too, or an endless loop over large tensors would take days.
/// So does the work that kernels spend.
const WORK_PER_STEP: u64 = 1 << 12;
/// An op whose operands have so many elements can be cancelled. Being able to undo one costs more than a small op.
pub(crate) const LARGE: usize = 1 << 8;

enum Move {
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
enum OpFate {
    Ran,
    Dead,
    Unknown,
}

struct Driver<'a> {
    machine: &'a mut Machine,
    program: &'a Program,
    observer: &'a mut dyn Observer,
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

    fn thread(&mut self) -> &mut Thread {
        self.machine.threads.current()
    }

    fn stop(&self, op: Op, error: Error) -> Stop {
        Stop::from_error(op.id(), error, &self.machine.settings.limits)
    }

    fn past(&self, limit: Limit, op: Op) -> Stop {
        Stop::past(limit, op.id(), &self.machine.settings.limits)
    }

    /// Gives what the op's own code asks for, unless that is cut short.
    fn call_op(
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

    fn report(&mut self, op: Op, operands: &[Datum], results: &[Datum], fate: OpFate) {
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
    fn give_up(&mut self, op: Op<'a>, operands: &[Datum], error: Error) -> Result<Move, Stop> {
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

    fn finish(&mut self, op: Op, operands: &[Datum], mut results: Values, fate: OpFate) -> Result<Move, Stop> {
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
    fn account(&mut self, op: Op, made: usize) -> Result<(), Stop> {
        let limit = self.machine.settings.limits.memory;
        self.machine.uncounted_bytes += made + std::mem::take(&mut self.machine.world.memory.fresh_bytes);
        if self.machine.uncounted_bytes > limit / 16 {
            let mut tensors = FxHashMap::default();
            self.machine.live_bytes = self.machine.weigh(&mut tensors) + tensors.values().sum::<usize>();
            self.machine.uncounted_bytes = 0;
        }
        if self.machine.live_bytes > limit { Err(self.past(Limit::Memory, op)) } else { Ok(()) }
    }

    /// Ends what the top frame was having run.
    fn leave(&mut self, values: Values) -> Move {
        let thread = self.thread();
        if let Cursor::Block { is_call: true, .. } = std::mem::replace(&mut thread.top().cursor, Cursor::Idle) {
            thread.scope = thread.outer_scopes.pop().unwrap_or_else(Scope::empty);
            thread.calls -= 1;
        }
        Move::Answer(values)
    }

    fn branch(&mut self, op: Op, operands: &[Datum], successor: usize) -> Result<Move, Stop> {
        let target = op.successors().nth(successor).and_then(|(block, range)| Some((block, operands.get(range)?)));
        let (Some((block, arguments)), Cursor::Block { is_call, .. }) = (target, self.thread().top().cursor) else {
            return Err(self.stop(op, invalid!("successor {successor} is missing")));
        };
        self.report(op, operands, &[], OpFate::Ran);
        self.enter(block, arguments.into(), is_call).map_err(|cause| self.stop(op, cause))
    }

    fn enter(&mut self, block: Block, mut arguments: Values, is_call: bool) -> Result<Move> {
        let given = arguments.len();
        let taken = block.arguments().len();
        ensure!(given == taken, "it passes {given} values to a function or block that takes {taken}");
        let table = self.program.table();
        let thread = self.machine.threads.current();
        for (argument, datum) in block.arguments().zip(&mut arguments) {
            if let (Datum::Tensor(tensor), Some(element)) = (&mut *datum, table.element(argument.id()))
                && tensor.dtype() == element.dtype()
                && tensor.element() != element
            {
                *tensor = tensor.retyped(element)?;
            }
            thread.scope.set(table, argument.id(), Some(datum.clone()));
        }
        thread.top().cursor = Cursor::Block { block: block.id(), next: 0, is_call };
        thread.status = Status::Ready;
        self.observer.entered(block, &arguments, thread.calls.saturating_sub(1));
        Ok(if block.op_ids().is_empty() { self.leave(Values::new()) } else { Move::Rest })
    }

    fn answer(&mut self, mut answer: Values) -> Result<Move, Stop> {
        let frame = self.thread().top();
        let Some(mut state) = frame.state.take() else { return Ok(Move::Grant(Ok(Next::Done(answer)))) };
        let op = frame.op;
        let operands = std::mem::take(&mut frame.operands);
        let resume = &mut |cx: &mut Cx| state.resume(cx, std::mem::take(&mut answer));
        let request = self.call_op(self.program.module().op(op), &operands, None, resume);
        let frame = self.thread().top();
        frame.state = Some(state);
        frame.operands = operands;
        request.map(Move::Grant)
    }

    fn grant(&mut self, request: Result<Next>) -> Result<Move, Stop> {
        let module = self.program.module();
        let op = module.op(self.thread().top().op);
        self.machine.requests += 1;
        if self.machine.requests / 8 > self.machine.settings.limits.steps {
            return Err(self.past(Limit::Steps, op));
        }
        let status = match request {
            Ok(Next::Done(results)) => return self.pop(op, Ok(results)),
            Err(cause) => return self.pop(op, Err(cause)),
            Ok(Next::Start(state)) => {
                self.thread().top().state = Some(state);
                return Ok(Move::Answer(Values::new()));
            }
            Ok(Next::Region(region, arguments)) => return Ok(self.enter_region(module.region(region), arguments)),
            Ok(Next::Lanes(region, arguments)) => {
                self.thread().top().is_elementwise = true;
                return Ok(self.enter_region(module.region(region), arguments));
            }
            Ok(Next::Call(function, arguments)) => return self.call(op, module.op(function), arguments),
            Ok(request @ (Next::Op(inner) | Next::Dead(inner))) => {
                self.thread().top().cursor = Cursor::One { op: inner, is_dead: matches!(request, Next::Dead(_)) };
                Status::Ready
            }
            Ok(Next::Parallel(tasks)) => return self.fork(op, tasks),
            Ok(Next::Meet { key, size, rank, values }) => {
                self.thread().status = Status::Meeting { key: key.clone(), rank, values };
                self.machine.threads.convene(&key, size);
                return Ok(Move::Switch);
            }
            Ok(Next::Wait) => {
                self.machine.threads.fruitless += 1;
                Status::Waiting
            }
            Ok(Next::Branch(_)) => return Err(self.stop(op, invalid!("it cannot branch once it has begun"))),
        };
        self.thread().status = status;
        Ok(Move::Switch)
    }

    fn enter_region(&mut self, region: Region, arguments: Values) -> Move {
        let block = region.entry().ok_or_else(|| invalid!("a region is empty"));
        block.and_then(|block| self.enter(block, arguments, false)).unwrap_or_else(|cause| Move::Grant(Err(cause)))
    }

    fn call(&mut self, op: Op, function: Op, arguments: Values) -> Result<Move, Stop> {
        let Some(block) = function.region(0).and_then(Region::entry).filter(|_| function.is_function()) else {
            return Ok(Move::Grant(Err(bodiless(function))));
        };
        if self.thread().calls > self.machine.settings.limits.depth {
            return Err(self.past(Limit::Depth, op));
        }
        let scope = Scope::new(function.id(), self.program.table());
        let inputs = arguments.iter().filter_map(Datum::as_tensor).filter(|_| self.machine.steps == 0);
        self.account(op, scope.bytes() + inputs.map(Tensor::bytes).sum::<usize>())?;
        let thread = self.thread();
        thread.outer_scopes.push(std::mem::replace(&mut thread.scope, scope));
        thread.calls += 1;
        self.enter(block, arguments, true).map_err(|cause| self.stop(op, cause))
    }

    /// The top frame's op is over.
    fn pop(&mut self, op: Op<'a>, outcome: Result<Values>) -> Result<Move, Stop> {
        let thread = self.thread();
        thread.status = Status::Ready;
        if let (2.., Ok(_) | Err(Error::Unknown(_) | Error::Unsupported(_))) = (thread.frames.len(), &outcome) {
            let operands = thread.frames.pop().map(|frame| frame.operands).unwrap_or_default();
            return match outcome {
                Ok(results) => self.finish(op, &operands, results, OpFate::Ran),
                Err(cause) => self.give_up(op, &operands, cause),
            };
        }
        let results = match outcome {
            Ok(results) if results.is_empty() && op.is_function() && result_count(op) > 0 => {
                let message = || unsupported!("a function that ends without returning its results").to_string();
                self.machine.world.note(op.id(), NoteKind::Unsupported, message);
                values![Datum::Unknown(op.id()); result_count(op)]
            }
            Ok(results) => results,
            Err(Error::Unknown(cause)) if self.thread().parent.is_none() => {
                values![Datum::Unknown(cause); result_count(op)]
            }
            Err(cause) => return Err(self.stop(op, cause)),
        };
        let Some(parent) = self.thread().parent else {
            self.machine.end = Some(Ok(results.into_vec()));
            return Ok(Move::Rest);
        };
        self.thread().status = Status::Finished(results);
        self.machine.threads.join(parent);
        Ok(Move::Switch)
    }

    fn fork(&mut self, op: Op, tasks: Vec<Task>) -> Result<Move, Stop> {
        /// A task's first frame.
        #[derive(Clone)]
        struct Launch(Option<(Body, Values)>);
        impl Control for Launch {
            fn resume(&mut self, _: &mut Cx, answer: Values) -> Result<Next> {
                Ok(self.0.take().map_or(Next::Done(answer), |(body, arguments)| body.run(arguments)))
            }
        }
        if self.machine.threads.all.len() + tasks.len() > MOST_TASKS {
            return Ok(Move::Grant(Err(unsupported!("more than {MOST_TASKS} replicas or tasks at once"))));
        }
        let parent = self.machine.threads.active;
        for Task { body, arguments, process } in tasks {
            let state: Option<Box<dyn Control>> = Some(Box::new(Launch(Some((body, arguments)))));
            let frames = vec![Frame {
                op: op.id(),
                operands: Values::new(),
                state,
                cursor: Cursor::Idle,
                is_elementwise: false,
            }];
            let scope = if let Body::Region(_) = body { self.thread().scope.clone() } else { Scope::empty() };
            self.account(op, scope.bytes())?;
            let status = Status::Answered(Values::new());
            let calls = self.thread().calls;
            let child =
                Thread { parent: Some(parent), process, status, frames, scope, outer_scopes: Vec::new(), calls };
            self.machine.threads.all.push(child);
        }
        self.thread().status = Status::Joining;
        self.machine.threads.join(parent);
        Ok(Move::Switch)
    }

    fn switch(&mut self) -> Move {
        if !self.machine.threads.choose() {
            return Move::Grant(Err(unsupported!("waiting for a replica or a task that never comes")));
        }
        match std::mem::replace(&mut self.thread().status, Status::Ready) {
            Status::Answered(values) => Move::Answer(values),
            _ => Move::Rest,
        }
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

fn result_count(function: Op) -> usize {
    match function.attr("function_type").and_then(Attr::as_type).map(|ty| ty.kind()) {
        Some(crate::ir::TypeKind::Function { results, .. }) => results.len(),
        _ => 0,
    }
}
