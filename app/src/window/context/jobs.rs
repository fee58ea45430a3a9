//! Work off the UI thread, with progress and cancellation. Knows nothing of what the work is.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};
use std::time::{Duration, Instant};

use eframe::egui;
use mlirscope_core::Progress;

/// Parsing and layout recurse as deep as the IR nests.
const STACK_BYTES: usize = 256 << 20;

/// Why a job gave no result. Any error or message converts to one.
#[derive(Debug)]
pub enum JobError {
    Cancelled,
    Failed(String),
    /// Its document already shows the message.
    Panicked,
}

impl<E: std::fmt::Display> From<E> for JobError {
    fn from(cause: E) -> Self {
        Self::Failed(cause.to_string())
    }
}

/// A job as the status bar sees it.
#[derive(Clone)]
pub(crate) struct Running {
    pub label: String,
    pub progress: Progress,
    started: Instant,
    number: u64,
}

impl Running {
    pub(crate) fn age(&self) -> Duration {
        self.started.elapsed()
    }
}

#[derive(Default)]
struct Board {
    running: Vec<Running>,
    panic: Option<String>,
    started: u64,
}

/// Starts the jobs of one document, and lists them. Clones share the list.
#[derive(Clone)]
pub struct Jobs {
    ctx: egui::Context,
    board: Arc<Mutex<Board>>,
}

/// A result on its way. Dropping it cancels the work.
pub struct Job<T> {
    result: mpsc::Receiver<Result<T, JobError>>,
    progress: Progress,
    /// Its outcome counts even after a cancellation.
    is_stoppable: bool,
}

impl Jobs {
    pub(crate) fn new(ctx: &egui::Context) -> Self {
        Self { ctx: ctx.clone(), board: Arc::default() }
    }

    /// Runs `work` on its own thread. The status bar shows `label` with a progress bar and a cancel button.
    pub fn spawn<T: Send + 'static>(
        &self,
        label: impl Into<String>,
        work: impl FnOnce(&Progress) -> Result<T, JobError> + Send + 'static,
    ) -> Job<T> {
        self.spawn_as(label.into(), false, work)
    }

    /// The same for work that a cancellation only stops, and that then gives what it has.
    pub(crate) fn spawn_stoppable<T: Send + 'static>(
        &self,
        label: &str,
        work: impl FnOnce(&Progress) -> Result<T, JobError> + Send + 'static,
    ) -> Job<T> {
        self.spawn_as(label.into(), true, work)
    }

    fn spawn_as<T: Send + 'static>(
        &self,
        label: String,
        is_stoppable: bool,
        work: impl FnOnce(&Progress) -> Result<T, JobError> + Send + 'static,
    ) -> Job<T> {
        let (sender, result) = mpsc::channel();
        let progress = Progress::default();
        let deliver = move |progress: &Progress| {
            let outcome = work(progress);
            // Nobody may be waiting any more.
            _ = sender.send(if progress.is_cancelled() && !is_stoppable { Err(JobError::Cancelled) } else { outcome });
        };
        self.start(label, progress.clone(), Box::new(deliver));
        Job { result, progress, is_stoppable }
    }

    fn start(&self, label: String, progress: Progress, work: Box<dyn FnOnce(&Progress) + Send>) {
        let mut board = self.board();
        board.started += 1;
        let number = board.started;
        board.running.push(Running {
            label: label.clone(),
            progress: progress.clone(),
            started: Instant::now(),
            number,
        });
        drop(board);
        let jobs = self.clone();
        let name = label.clone();
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
            let panic = catch_unwind(AssertUnwindSafe(|| work(&progress))).err();
            jobs.finish(number, panic.map(|payload| internal_error(&name, &*payload)));
        });
        if let Err(cause) = thread {
            self.finish(number, Some(format!("{label} could not start: {cause}")));
        }
        self.ctx.request_repaint();
    }

    fn finish(&self, number: u64, panic: Option<String>) {
        let mut board = self.board();
        board.running.retain(|job| job.number != number);
        board.panic = panic.or(board.panic.take());
        drop(board);
        self.ctx.request_repaint();
    }

    /// Tells this document from every other that is open.
    pub(crate) fn id(&self) -> egui::Id {
        egui::Id::new(Arc::as_ptr(&self.board).addr())
    }

    pub(crate) fn ctx(&self) -> &egui::Context {
        &self.ctx
    }

    fn board(&self) -> MutexGuard<'_, Board> {
        self.board.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn running(&self) -> Vec<Running> {
        self.board().running.clone()
    }

    pub(crate) fn take_panic(&self) -> Option<String> {
        self.board().panic.take()
    }
}

pub(crate) fn internal_error(label: &str, payload: &(dyn Any + Send)) -> String {
    let cause = payload.downcast_ref::<&str>().copied().or(payload.downcast_ref::<String>().map(String::as_str));
    format!("{label} stopped on an internal error, which is a bug in mlirscope: {}", cause.unwrap_or("no message"))
}

impl<T> Job<T> {
    /// The outcome of the job in `slot`, once, when it has ended. The slot is then empty.
    pub fn finished(slot: &mut Option<Self>) -> Option<Result<T, JobError>> {
        let job = slot.as_ref()?;
        let outcome = match job.result.try_recv() {
            Ok(outcome) => outcome,
            // Work that is slow to notice a cancellation need not be waited for.
            Err(mpsc::TryRecvError::Empty) if job.progress.is_cancelled() && !job.is_stoppable => {
                Err(JobError::Cancelled)
            }
            Err(mpsc::TryRecvError::Empty) => return None,
            Err(mpsc::TryRecvError::Disconnected) => Err(JobError::Panicked),
        };
        *slot = None;
        Some(outcome)
    }

    /// The same, with a failure as its message. A job that was cancelled, or panicked, has nothing to say.
    pub(crate) fn outcome(slot: &mut Option<Self>) -> Option<Result<T, String>> {
        match Self::finished(slot)? {
            Ok(value) => Some(Ok(value)),
            Err(JobError::Failed(cause)) => Some(Err(cause)),
            Err(JobError::Cancelled | JobError::Panicked) => None,
        }
    }

    pub fn progress(&self) -> &Progress {
        &self.progress
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}
