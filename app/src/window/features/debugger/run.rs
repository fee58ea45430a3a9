//! The window's side of a run. Every order is a job that ends, so a paused run holds no thread.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError, mpsc};

use mlirscope_core::eval::{Command, Datum, Pause, Session};
use mlirscope_core::ir::ValueId;
use mlirscope_core::{Cancelled, Progress};

use super::driver::{Breaks, RunDriver, RunOrder};
use super::setup::{RunSetup, Runnable};
use super::state::RunState;
use crate::window::context::jobs::{Job, JobError, Jobs};

/// Cancelling the job pauses the run, so its outcome comes by a channel that a cancellation does not empty.
struct Flight {
    order: RunOrder,
    job: Job<()>,
    outcome: mpsc::Receiver<Result<RunState, JobError>>,
}

pub(super) struct DebugRun {
    /// What it was started from.
    pub setup: RunSetup,
    /// Where it last came to rest; `None` until it first has.
    pub state: Option<Arc<RunState>>,
    /// The most steps that it has ever taken.
    pub furthest: u64,
    /// Held by whichever worker is using it.
    driver: Arc<Mutex<Option<RunDriver>>>,
    flight: Option<Flight>,
    /// Given while another was being carried out. A held key must not pile them up, so there is one at most.
    next: Option<RunOrder>,
    /// The values read since it came to rest, which stay on screen while it moves.
    read: RefCell<HashMap<ValueId, Datum>>,
}

impl DebugRun {
    pub(super) fn start(runnable: &Runnable, setup: &RunSetup, order: RunOrder, breaks: &Breaks, jobs: &Jobs) -> Self {
        let (driver, read) = Default::default();
        let mut run = Self { setup: setup.clone(), state: None, furthest: 0, driver, flight: None, next: None, read };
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
        let (sender, outcome) = mpsc::channel();
        let job = jobs.spawn("Running", move |progress| {
            let state = work(&mut driver.lock().unwrap_or_else(PoisonError::into_inner), progress);
            // The run may have been stopped.
            _ = sender.send(state);
            Ok(())
        });
        self.flight = Some(Flight { order, job, outcome });
    }

    pub(super) fn order(&mut self, order: RunOrder, breaks: &Breaks, jobs: &Jobs) {
        match &self.flight {
            // A run under way takes up new breakpoints by pausing and going on.
            Some(flight) if order == RunOrder::Stay && self.is_running_freely() => {
                flight.job.progress().cancel();
                self.next = Some(flight.order);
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
        self.flight.iter().for_each(|flight| flight.job.progress().cancel());
    }

    pub(super) fn is_moving(&self) -> bool {
        self.flight.is_some()
    }

    pub(super) fn is_running_freely(&self) -> bool {
        self.flight.as_ref().is_some_and(|flight| {
            matches!(flight.order, RunOrder::Go(Command::Run | Command::RunTo(_) | Command::UntilStore(_)))
        })
    }

    /// Takes in the outcome of an order. Says whether the run has come to rest in a new place.
    pub(super) fn update(&mut self, breaks: &Breaks, jobs: &Jobs) -> Result<bool, JobError> {
        let Some(Flight { order, outcome, .. }) = &self.flight else { return Ok(false) };
        let state = match outcome.try_recv() {
            Ok(state) => state?,
            Err(mpsc::TryRecvError::Empty) => return Ok(false),
            Err(mpsc::TryRecvError::Disconnected) => return Err(JobError::Panicked),
        };
        let has_moved = *order != RunOrder::Stay;
        let was_free = self.is_running_freely();
        let goes_on = was_free && state.pause == Pause::Cancelled && self.next.is_some();
        let next = self.next.take().map(|next| if was_free && !goes_on { RunOrder::Stay } else { next });
        self.furthest = self.furthest.max(state.machine.steps());
        self.state = Some(Arc::new(state));
        self.flight = None;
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
