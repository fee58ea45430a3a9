//! The window's side of a run. Every order is a job that ends, so a paused run holds no thread.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use mlirscope_core::eval::{Command, Datum, Pause, Session};
use mlirscope_core::ir::ValueId;
use mlirscope_core::{Cancelled, Progress};

use super::driver::{Breaks, RunDriver, RunOrder};
use super::setup::{RunSetup, Runnable};
use super::state::RunState;
use crate::window::context::jobs::{Job, JobError, Jobs};

pub(super) struct DebugRun {
    /// What it was started from.
    pub setup: RunSetup,
    /// Where it last came to rest; `None` until it first has.
    pub state: Option<Arc<RunState>>,
    /// The most steps that it has ever taken.
    pub furthest: u64,
    /// Held by whichever worker is using it.
    driver: Arc<Mutex<Option<RunDriver>>>,
    /// Cancelling it pauses the run.
    job: Option<Job<RunState>>,
    /// What the job carries out.
    last: RunOrder,
    /// Given while another was being carried out. A held key must not pile them up, so there is one at most.
    next: Option<RunOrder>,
    /// The values read since it came to rest, which stay on screen while it moves.
    read: RefCell<HashMap<ValueId, Datum>>,
}

impl DebugRun {
    pub(super) fn start(runnable: &Runnable, setup: &RunSetup, order: RunOrder, breaks: &Breaks, jobs: &Jobs) -> Self {
        let mut run = Self {
            setup: setup.clone(),
            state: None,
            furthest: 0,
            driver: Arc::default(),
            job: None,
            last: order,
            next: None,
            read: RefCell::default(),
        };
        let runnable = runnable.clone();
        let setup = setup.clone();
        let breaks = breaks.clone();
        run.launch(order, jobs, move |slot, progress| {
            Ok(slot.insert(RunDriver::new(setup.start(&runnable)?)).begin(order, breaks, progress))
        });
        run
    }

    fn launch(
        &mut self,
        order: RunOrder,
        jobs: &Jobs,
        work: impl FnOnce(&mut Option<RunDriver>, &Progress) -> Result<RunState, JobError> + Send + 'static,
    ) {
        let driver = self.driver.clone();
        self.last = order;
        self.job = Some(jobs.spawn_stoppable("Running", move |progress| {
            work(&mut driver.lock().unwrap_or_else(PoisonError::into_inner), progress)
        }));
    }

    pub(super) fn order(&mut self, order: RunOrder, breaks: &Breaks, jobs: &Jobs) {
        match &self.job {
            // A run under way takes up new breakpoints by pausing and going on.
            Some(job) if order == RunOrder::Stay && self.is_running_freely() => {
                job.progress().cancel();
                self.next = Some(self.last);
            }
            Some(_) if self.is_running_freely() => {}
            Some(_) if order == RunOrder::Stay => self.next = self.next.or(Some(order)),
            Some(_) => self.next = Some(order),
            None => {
                let breaks = breaks.clone();
                self.launch(order, jobs, move |slot, progress| {
                    Ok(slot.as_mut().ok_or(JobError::Cancelled)?.carry_out(order, breaks, progress))
                });
            }
        }
    }

    pub(super) fn pause(&mut self) {
        self.next = None;
        self.job.iter().for_each(|job| job.progress().cancel());
    }

    pub(super) fn is_moving(&self) -> bool {
        self.job.is_some()
    }

    pub(super) fn is_running_freely(&self) -> bool {
        self.is_moving() && matches!(self.last, RunOrder::Go(Command::Run | Command::RunTo(_) | Command::UntilStore(_)))
    }

    /// Takes in the outcome of an order. Says whether the run has come to rest in a new place.
    pub(super) fn update(&mut self, breaks: &Breaks, jobs: &Jobs) -> Result<bool, JobError> {
        let was_free = self.is_running_freely();
        let Some(state) = Job::finished(&mut self.job).transpose()? else { return Ok(false) };
        let has_moved = self.last != RunOrder::Stay;
        let goes_on = was_free && state.pause == Pause::Cancelled && self.next.is_some();
        let next = self.next.take().map(|next| if was_free && !goes_on { RunOrder::Stay } else { next });
        self.furthest = self.furthest.max(state.machine.steps());
        self.state = Some(Arc::new(state));
        if has_moved {
            self.read.get_mut().clear();
        }
        next.into_iter().for_each(|next| self.order(next, breaks, jobs));
        Ok(has_moved && !goes_on)
    }

    /// What a value last held, if that can be had without computing anything.
    pub(super) fn peek(&self, value: ValueId) -> Option<Datum> {
        self.state.as_ref().filter(|state| state.snapshot.times(value) > 0)?;
        if let Some(datum) = self.read.borrow().get(&value).cloned() {
            return Some(datum);
        }
        let mut driver = self.driver.try_lock().ok().filter(|_| !self.is_moving())?;
        let never = Progress::default();
        never.cancel();
        let datum = driver.as_mut()?.started.session.value(value, &never).ok()??;
        self.read.borrow_mut().insert(value, datum.clone());
        Some(datum)
    }

    /// Asks the session what may take a replay to answer. Drop the job before giving an order, which would wait for it.
    pub(super) fn ask<T: Send + 'static>(
        &self,
        jobs: &Jobs,
        question: impl FnOnce(&mut Session, &Progress) -> Result<T, Cancelled> + Send + 'static,
    ) -> Job<T> {
        let driver = self.driver.clone();
        jobs.spawn("Replaying", move |progress| {
            let mut driver = driver.lock().unwrap_or_else(PoisonError::into_inner);
            Ok(question(&mut driver.as_mut().ok_or(JobError::Cancelled)?.started.session, progress)?)
        })
    }
}
