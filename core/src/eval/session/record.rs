//! What has happened to each op and value up to one moment of a run.

use std::sync::Arc;

use crate::dialects::stablehlo;
use crate::eval::non_finite::Trails;
use crate::eval::{Datum, Event, Machine, NonFinite, NonFiniteKind, Observer};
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
    non_finite: Option<NonFiniteKind>,
    peak: f64,
}

/// The state of every op and the range of every value, at one moment.
#[derive(Clone)]
pub struct RunSnapshot {
    states: Paged<OpState>,
    values: Paged<Made>,
    beginning: Option<NonFinite>,
}

impl RunSnapshot {
    pub fn state(&self, op: OpId) -> OpState {
        self.states.get(op.index())
    }

    /// Of the tensor that the value last held.
    pub fn stats(&self, value: ValueId) -> Option<Stats> {
        self.made(value).stats
    }

    /// The worst that the value last held.
    pub fn non_finite(&self, value: ValueId) -> Option<NonFiniteKind> {
        self.made(value).non_finite
    }

    /// The largest finite magnitude of all the floats that the value has held.
    pub fn peak(&self, value: ValueId) -> f64 {
        self.made(value).peak
    }

    /// Once the run has ended, where its results' NaN or infinity began. Before, what the last step began.
    pub fn beginning(&self) -> Option<&NonFinite> {
        self.beginning.as_ref()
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
    trails: Trails,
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
    pub(super) fn first(mut machine: Machine, mut trails: Trails, given: &mut dyn FnMut(ValueId, &Datum)) -> Self {
        let module = machine.program().module();
        let mut record = RunSnapshot {
            states: Paged::new(module.ops().len()),
            values: Paged::new(module.values().len()),
            beginning: None,
        };
        machine.begin(&mut Recorder {
            record: &mut record,
            trails: &mut trails,
            given,
            step: 0,
            current: None,
            work: 0,
            findings: Findings::default(),
        });
        Self { machine, record, trails, work: 0 }
    }

    pub(super) fn step(
        &mut self,
        progress: &Progress,
        given: &mut dyn FnMut(ValueId, &Datum),
    ) -> Result<Findings, Cancelled> {
        let step = self.machine.steps() + 1;
        let current = self.machine.current();
        self.trails.fresh = None;
        let mut recorder = Recorder {
            record: &mut self.record,
            trails: &mut self.trails,
            given,
            step,
            current,
            work: STEP_WORK,
            findings: Findings::default(),
        };
        self.machine.try_step(progress, &mut recorder)?;
        self.work += recorder.work;
        Ok(recorder.findings)
    }

    pub(super) fn snapshot(&self) -> RunSnapshot {
        let mut snapshot = self.record.clone();
        let of_results = self.machine.end().and_then(|end| self.trails.worst_result(end.as_ref().ok()?));
        snapshot.beginning = of_results.or(self.trails.fresh.as_ref()).cloned();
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
    trails: &'a mut Trails,
    given: &'a mut dyn FnMut(ValueId, &Datum),
    step: u64,
    /// The op that this step began with.
    current: Option<OpId>,
    work: u64,
    findings: Findings,
}

impl Recorder<'_> {
    fn give(&mut self, value: ValueId, datum: &Datum) {
        let stats = datum.as_tensor().map(Tensor::stats);
        let is_float = datum.as_tensor().is_some_and(|tensor| tensor.dtype().is_float());
        let peak =
            stats.filter(|_| is_float).and_then(|stats| stats.peak()).unwrap_or(0.0).max(self.record.peak(value));
        let non_finite = self.trails.worst(std::slice::from_ref(datum)).map(NonFinite::kind);
        let made = Made { times: self.record.times(value) + 1, step: self.step, stats, non_finite, peak };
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
}

impl Observer for Recorder<'_> {
    fn finished(&mut self, event: &Event) {
        let op = event.op;
        self.trails.finished(event);
        if self.trails.fresh.is_some() {
            self.findings.non_finite.get_or_insert(op.id());
        }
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
        } else if state == OpState::Done
            && op.regions().len() > 0
            && (stablehlo::has_scalar_regions(op) || op.is_structured())
        {
            self.mark(op.descendants(), state);
            self.findings.stood_in = Some(op.id());
        }
    }

    fn entered(&mut self, block: Block, arguments: &[Datum], depth: usize) {
        self.trails.entered(block, arguments, depth);
        block.arguments().zip(arguments).for_each(|(argument, datum)| self.give(argument.id(), datum));
        self.mark(block.ops().flat_map(|op| std::iter::once(op).chain(op.descendants())), OpState::Unreached);
    }
}
