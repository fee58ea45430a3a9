//! A run that can be paused, inspected and cloned between any two ops.

pub(super) mod drive;
mod requests;

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::startup::Startup;
use super::task::{Cursor, Frame, Status, Thread, Threads};
use super::{BufferId, BufferState, BufferView, Datum, Note, Observer, Program, Resource, Settings, Stop};
use crate::dialects::op::{Control, Memory, Process, Scope, Values, World};
use crate::ir::{Op, OpId, ValueId};
use crate::tensor::Tensor;
use crate::{Cancelled, Progress};

/// A clone is a checkpoint: it shares its tensors with the original, and goes on exactly as that would.
#[derive(Clone)]
pub struct Machine {
    program: Arc<Program>,
    settings: Arc<Settings>,
    threads: Threads,
    world: World,
    steps: u64,
    /// The bytes of all results so far that were new tensors, and the further work of their kernels.
    work: u64,
    /// Requests that control ops have made, which the step limit bounds too: a loop may have empty regions.
    requests: u64,
    /// The live bytes when they were last counted.
    live_bytes: usize,
    /// The bytes made since then.
    uncounted_bytes: usize,
    end: Option<Result<Vec<Datum>, Stop>>,
}

/// A place in the call stack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StackFrame {
    /// The op that is next, or that is waiting for the frames inside it.
    pub op: OpId,
    /// If it is a loop, the iteration that it is in, from 0.
    pub iteration: Option<u64>,
    /// If it runs replicas, the one that the frames inside it belong to.
    pub replica: Option<usize>,
    /// If it runs partitions, the one that the frames inside it belong to.
    pub partition: Option<usize>,
}

impl Machine {
    /// `arguments` are as [`super::Inputs::values`] gives them. Nothing runs yet: see [`Self::begin`].
    pub fn new(program: &Arc<Program>, entry: OpId, mut arguments: Vec<Datum>, settings: Settings) -> Self {
        let state = Box::new(Startup::new(program, program.module().op(entry)));
        // One that is too large to convert stays as it is, and its first use meets the limit.
        arguments.iter_mut().for_each(|argument| _ = program.floats().hold(argument, &Default::default()));
        Self::with_frame(program, entry, arguments.into(), Some(state), settings)
    }

    fn with_frame(
        program: &Arc<Program>,
        op: OpId,
        operands: Values,
        state: Option<Box<dyn Control>>,
        settings: Settings,
    ) -> Self {
        let thread = Thread {
            parent: None,
            process: Process::default(),
            status: Status::Answered(Values::new()),
            frames: vec![Frame { op, operands, state, cursor: Cursor::Idle, is_elementwise: false }],
            scope: Scope::empty(),
            outer_scopes: Vec::new(),
            calls: 0,
        };
        let threads = Threads { all: vec![thread], active: 0, fruitless: 0 };
        let program = program.clone();
        let settings = Arc::new(settings);
        Self {
            program,
            settings,
            threads,
            world: World::default(),
            steps: 0,
            work: 0,
            requests: 0,
            live_bytes: 0,
            uncounted_bytes: 0,
            end: None,
        }
    }

    /// A machine whose whole run is one op.
    pub(super) fn for_op(program: &Arc<Program>, op: Op, operands: Values, settings: Settings) -> Self {
        let mut machine = Self::with_frame(program, op.id(), Values::new(), None, settings);
        let thread = machine.threads.current();
        thread.scope = Scope::new(op.function().unwrap_or(op.module().root()).id(), program.table());
        for (&value, datum) in op.operand_ids().iter().zip(operands) {
            thread.scope.set(program.table(), value, Some(datum));
        }
        thread.top().cursor = Cursor::One { op: op.id(), is_dead: false };
        thread.status = Status::Ready;
        machine
    }

    pub fn program(&self) -> &Arc<Program> {
        &self.program
    }

    /// For the ops that are still to run.
    pub(crate) fn set_mixture(&mut self, mixture: super::Mixture) {
        Arc::make_mut(&mut self.settings).mixture = Some(mixture.into());
    }

    /// Moves to the first op without running it. [`Self::try_step`] and [`Self::run`] do this if nobody has.
    pub(crate) fn begin(&mut self, observer: &mut dyn Observer) {
        if self.end.is_none() && self.current().is_none() {
            self.advance(None, observer);
        }
    }

    /// Runs the current op, or goes into it if it has regions or a callee. Does nothing after the end.
    /// An op that a cancellation cuts short is still to be run, and has left no trace.
    pub fn try_step(&mut self, progress: &Progress, observer: &mut dyn Observer) -> Result<(), Cancelled> {
        self.begin(observer);
        if self.end.is_none() && !self.advance(Some(progress), observer) { Err(Cancelled) } else { Ok(()) }
    }

    /// Steps to the end. Progress is that through the entry's own ops. A cancelled run can be run on.
    pub fn run(&mut self, progress: &Progress, observer: &mut dyn Observer) -> Result<Vec<Datum>, Stop> {
        loop {
            if let Some(end) = &self.end {
                return end.clone();
            }
            if self.report(progress).and_then(|()| self.try_step(progress, observer)).is_err() {
                return Err(Stop::cancelled(self.current().unwrap_or(self.threads.all[0].frames[0].op)));
            }
        }
    }

    pub(super) fn report(&self, progress: &Progress) -> Result<(), Cancelled> {
        match self.threads.all[0].frames[0].cursor {
            Cursor::Block { block, next, .. } => {
                progress.report(next, self.program.module().block(block).op_ids().len())
            }
            _ => progress.report(0, 1),
        }
    }

    /// The entry's results or the reason for stopping, once the run is over.
    pub fn end(&self) -> Option<&Result<Vec<Datum>, Stop>> {
        self.end.as_ref()
    }

    fn thread(&self) -> &Thread {
        &self.threads.all[self.threads.active]
    }

    /// The op that the next step runs, or that the run stopped at.
    pub fn current(&self) -> Option<OpId> {
        match &self.end {
            Some(end) => end.as_ref().err().map(|stop| stop.op),
            None => Thread::op_under(self.thread().frames.last()?, self.program.module()),
        }
    }

    pub fn steps(&self) -> u64 {
        self.steps
    }

    fn lineage(&self) -> impl Iterator<Item = &Thread> {
        std::iter::successors(Some(self.thread()), |thread| Some(&self.threads.all[thread.parent?]))
    }

    /// How many ops are waiting for the current one.
    pub(crate) fn nesting(&self) -> usize {
        self.lineage().map(|thread| thread.frames.len() - 1).sum()
    }

    /// The current op first, then each op that is waiting for it, out to one in the entry.
    pub fn stack(&self) -> Vec<StackFrame> {
        let plain = |op| StackFrame { op, iteration: None, replica: None, partition: None };
        let Some(current) = self.current() else { return Vec::new() };
        let mut stack = vec![plain(current)];
        let mut child = None::<Process>;
        for thread in self.lineage() {
            for frame in thread.frames[1..].iter().rev() {
                let child = child.take().filter(|&child| child != thread.process);
                stack.push(StackFrame {
                    op: frame.op,
                    iteration: frame.state.as_ref().and_then(|state| state.iteration()),
                    replica: child.filter(|child| child.replicas > 1).map(|child| child.replica),
                    partition: child.filter(|child| child.partitions > 1).map(|child| child.partition),
                });
            }
            child = Some(thread.process);
        }
        if self.end.is_some() && stack.get(1).is_some_and(|frame| frame.op == current) {
            stack.remove(0);
        }
        stack
    }

    /// Variables, tables and the like, indexed by [`super::ResourceId::index`].
    pub fn resources(&self) -> &[Resource] {
        self.world.resources()
    }

    /// What a buffer holds now. `None` if nothing has referred to it for so long that it is gone.
    pub fn buffer(&self, view: &BufferView) -> Option<BufferState> {
        self.world.memory.state(view)
    }

    /// The buffers, with the reads and stores of the last step.
    pub(crate) fn memory(&self) -> &Memory {
        &self.world.memory
    }

    /// Puts another tensor in the place of a value of the function under way, to see what would follow from that.
    pub(crate) fn replace_value(&mut self, value: ValueId, tensor: Tensor) {
        self.threads.current().scope.set(self.program.table(), value, Some(tensor.into()));
    }

    /// Like [`Self::replace_value`], for all of an allocation.
    pub(crate) fn replace_buffer(&mut self, buffer: BufferId, tensor: Tensor) {
        self.world.memory.get_mut(buffer).into_iter().for_each(|allocation| allocation.replace(tensor.clone()));
    }

    /// By kind, then in source order.
    pub fn notes(&self) -> impl Iterator<Item = &Note> + Clone {
        self.world.notes()
    }

    /// Once the run has ended, the note of an op whose poison has reached its results or its variables.
    pub fn poison(&self) -> Option<&Note> {
        let mut found = None;
        let variables = self.resources().iter().map(|resource| &resource.value);
        for datum in self.end.as_ref()?.as_ref().ok()?.iter().chain(variables) {
            datum.visit_leaves(&mut |leaf| {
                if let (None, Datum::Unknown(cause)) = (found, leaf) {
                    found = self.world.poison(*cause);
                }
            });
        }
        found
    }

    /// How many checks have been made, failed ones included.
    pub fn checks(&self) -> u64 {
        self.world.checks
    }

    /// Adds the size of each tensor that it keeps alive, by identity, and returns the size of all else.
    pub(super) fn weigh(&self, tensors: &mut FxHashMap<usize, usize>) -> usize {
        let held = self.threads.all.iter().flat_map(Thread::data);
        for datum in held.chain(self.world.data()) {
            datum.visit_leaves(&mut |leaf| {
                tensors.extend(leaf.as_tensor().map(|tensor| (tensor.identity(), tensor.bytes())))
            });
        }
        tensors.extend(self.world.memory.tensors().map(|tensor| (tensor.identity(), tensor.bytes())));
        self.threads.all.iter().map(Thread::bytes).sum()
    }
}
