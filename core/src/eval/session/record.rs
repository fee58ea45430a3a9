//! What has happened to each op and value up to one moment of a run.

use std::sync::Arc;

use crate::dialects::stablehlo;
use crate::eval::{Datum, Event, Machine, Observer};
use crate::ir::{Block, Op, OpId, ValueId};
use crate::tensor::{Stats, Tensor};
use crate::{Cancelled, Progress};

const PAGE: usize = 256;
/// A step's own cost, counted in elements computed.
const STEP_WORK: u64 = 128;

/// A vector whose clones share the pages that neither has changed.
#[derive(Clone)]
struct Paged<T>(Vec<Arc<[T; PAGE]>>);

impl<T: Copy + Default> Paged<T> {
    fn new(len: usize) -> Self {
        Self(std::iter::repeat_n(Arc::new([T::default(); PAGE]), len.div_ceil(PAGE)).collect())
    }

    fn get(&self, index: usize) -> T {
        self.0.get(index / PAGE).map_or_else(T::default, |page| page[index % PAGE])
    }

    fn set(&mut self, index: usize, item: T) {
        Arc::make_mut(&mut self.0[index / PAGE])[index % PAGE] = item;
    }

    fn pages(&self) -> impl Iterator<Item = (usize, usize)> {
        self.0.iter().map(|page| (Arc::as_ptr(page) as usize, size_of::<[T; PAGE]>()))
    }
}

/// In a loop or a function that runs again, ops start over as unreached.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum OpState {
    #[default]
    Unreached,
    /// It runs next, or the run stopped at it.
    Current,
    /// It is waiting for its region or its callee.
    Running,
    Done,
    /// It lay on a branch that was not taken.
    Dead,
    /// It is unsupported, or depends on an op that is.
    Unknown,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Made {
    /// How often the value has been given.
    pub times: u64,
    /// How many steps had been taken once it last was.
    pub step: u64,
    pub stats: Option<Stats>,
}

/// The state of every op and the range of every value, at one moment.
#[derive(Clone)]
pub struct RunSnapshot {
    states: Paged<OpState>,
    values: Paged<Made>,
}

impl RunSnapshot {
    pub fn state(&self, op: OpId) -> OpState {
        self.states.get(op.index())
    }

    /// Of the tensor that the value last held.
    pub fn stats(&self, value: ValueId) -> Option<Stats> {
        self.made(value).stats
    }

    /// How often the value has been given so far.
    pub fn times(&self, value: ValueId) -> u64 {
        self.made(value).times
    }

    pub(super) fn made(&self, value: ValueId) -> Made {
        self.values.get(value.index())
    }
}

#[derive(Clone)]
pub(super) struct RunMoment {
    pub machine: Machine,
    pub record: RunSnapshot,
    /// A measure of the time taken so far.
    pub work: u64,
}

/// What a step did that may be worth a pause.
#[derive(Default)]
pub(super) struct Findings {
    pub non_finite: Option<OpId>,
    /// An op whose regions a kernel stood in for.
    pub stood_in: Option<OpId>,
}

impl RunMoment {
    /// `given` is told of each value as it is given.
    pub(super) fn first(mut machine: Machine, given: &mut dyn FnMut(ValueId, &Datum)) -> Self {
        let module = machine.program().module();
        let mut record =
            RunSnapshot { states: Paged::new(module.ops().len()), values: Paged::new(module.values().len()) };
        machine.begin(&mut Recorder {
            record: &mut record,
            given,
            step: 0,
            current: None,
            work: 0,
            findings: Findings::default(),
        });
        Self { machine, record, work: 0 }
    }

    pub(super) fn step(
        &mut self,
        progress: &Progress,
        given: &mut dyn FnMut(ValueId, &Datum),
    ) -> Result<Findings, Cancelled> {
        let step = self.machine.steps() + 1;
        let current = self.machine.current();
        let mut recorder =
            Recorder { record: &mut self.record, given, step, current, work: STEP_WORK, findings: Findings::default() };
        self.machine.try_step(progress, &mut recorder)?;
        self.work += recorder.work;
        Ok(recorder.findings)
    }

    pub(super) fn snapshot(&self) -> RunSnapshot {
        let mut snapshot = self.record.clone();
        for (depth, frame) in self.machine.stack().into_iter().enumerate().rev() {
            snapshot.states.set(frame.op.index(), if depth == 0 { OpState::Current } else { OpState::Running });
        }
        snapshot
    }

    /// The identity and size of each allocation that it may share with other moments, and the size of all else.
    pub(super) fn weigh(&self) -> (Vec<(usize, usize)>, usize) {
        let mut shared = self.record.states.pages().chain(self.record.values.pages()).collect();
        let own = self.machine.weigh(&mut shared);
        (shared.into_iter().collect(), own)
    }
}

struct Recorder<'a> {
    record: &'a mut RunSnapshot,
    given: &'a mut dyn FnMut(ValueId, &Datum),
    step: u64,
    /// The op that this step began with.
    current: Option<OpId>,
    work: u64,
    findings: Findings,
}

impl Recorder<'_> {
    fn give(&mut self, value: ValueId, datum: &Datum) {
        let made =
            Made { times: self.record.times(value) + 1, step: self.step, stats: datum.as_tensor().map(Tensor::stats) };
        self.work += made.stats.map_or(0, |stats| stats.count as u64);
        self.record.values.set(value.index(), made);
        (self.given)(value, datum);
    }

    fn mark<'m>(&mut self, ops: impl Iterator<Item = Op<'m>>, state: OpState) {
        for op in ops {
            if self.record.state(op.id()) != state {
                self.record.states.set(op.id().index(), state);
            }
        }
    }

    fn made_non_finite(&self, op: Op) -> bool {
        let has = |value: crate::ir::Value, count: fn(Stats) -> usize| {
            self.record.stats(value.id()).is_some_and(|stats| count(stats) > 0)
        };
        let made =
            |count| op.results().any(|result| has(result, count)) && !op.operands().any(|operand| has(operand, count));
        if op.operands().len() == 0 {
            return made(|stats| if stats.count > 1 { stats.nans } else { 0 });
        }
        made(|stats| stats.nans) || made(|stats| stats.nans + stats.infinities)
    }
}

impl Observer for Recorder<'_> {
    fn finished(&mut self, event: &Event) {
        let op = event.op;
        op.results().zip(event.results).for_each(|(result, datum)| self.give(result.id(), datum));
        let state = match event {
            Event { is_dead: true, .. } => OpState::Dead,
            Event { is_unknown: true, .. } => OpState::Unknown,
            _ => OpState::Done,
        };
        self.mark(std::iter::once(op), state);
        // An op that finishes in a later step than its own has run other ops, which speak for themselves.
        if self.current != Some(op.id()) {
            return;
        }
        if event.is_dead {
            self.mark(op.descendants(), state);
        } else if state == OpState::Done && op.regions().len() > 0 && stablehlo::has_scalar_regions(op) {
            self.mark(op.descendants(), state);
            self.findings.stood_in = Some(op.id());
        }
        self.findings.non_finite = self.made_non_finite(op).then_some(op.id());
    }

    fn entered(&mut self, block: Block, arguments: &[Datum], _: usize) {
        block.arguments().zip(arguments).for_each(|(argument, datum)| self.give(argument.id(), datum));
        self.mark(block.ops().flat_map(|op| std::iter::once(op).chain(op.descendants())), OpState::Unreached);
    }
}
