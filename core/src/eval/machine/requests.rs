//! Carrying out what an op asks for: entering regions, calling, branching, and starting and switching threads.

use super::drive::{Driver, Move, OpFate};
use crate::dialects::op::*;
use crate::eval::obstacles::bodiless;
use crate::eval::task::{Cursor, Frame, MOST_TASKS, Status, Thread};
use crate::eval::{Limit, Stop};
use crate::ir::{Block, Region};

impl<'a> Driver<'a> {
    /// Ends what the top frame was having run.
    pub(super) fn leave(&mut self, values: Values) -> Move {
        let thread = self.thread();
        if let Cursor::Block { is_call: true, .. } = std::mem::replace(&mut thread.top().cursor, Cursor::Idle) {
            thread.scope = thread.outer_scopes.pop().unwrap_or_else(Scope::empty);
            thread.calls -= 1;
        }
        Move::Answer(values)
    }

    pub(super) fn branch(&mut self, op: Op, operands: &[Datum], successor: usize) -> Result<Move, Stop> {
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

    pub(super) fn answer(&mut self, mut answer: Values) -> Result<Move, Stop> {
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

    pub(super) fn grant(&mut self, request: Result<Next>) -> Result<Move, Stop> {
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

    pub(super) fn switch(&mut self) -> Move {
        if !self.machine.threads.choose() {
            return Move::Grant(Err(unsupported!("waiting for a replica or a task that never comes")));
        }
        match std::mem::replace(&mut self.thread().status, Status::Ready) {
            Status::Answered(values) => Move::Answer(values),
            _ => Move::Rest,
        }
    }
}

fn result_count(function: Op) -> usize {
    match function.attr("function_type").and_then(Attr::as_type).map(|ty| ty.kind()) {
        Some(crate::ir::TypeKind::Function { results, .. }) => results.len(),
        _ => 0,
    }
}
