//! Work whose size decides whether it is worth a job.

use mlirscope_core::Progress;

use super::jobs::{Job, JobError, Jobs};

/// Reading this many elements or ops takes well under a frame.
const AT_ONCE: usize = 1 << 14;

/// What is read from many elements or ops: at once if they are few, or else on a worker.
pub(crate) struct Derived<T> {
    value: Option<T>,
    job: Option<Job<T>>,
}

impl<T: Send + 'static> Derived<T> {
    pub(crate) fn new(
        elements: usize,
        jobs: &Jobs,
        work: impl FnOnce(&Progress) -> Result<T, JobError> + Send + 'static,
    ) -> Self {
        Self::named("Reading a tensor", elements, jobs, work)
    }

    pub(crate) fn named(
        label: &str,
        size: usize,
        jobs: &Jobs,
        work: impl FnOnce(&Progress) -> Result<T, JobError> + Send + 'static,
    ) -> Self {
        match size {
            ..=AT_ONCE => Self { value: work(&Progress::default()).ok(), job: None },
            _ => Self { value: None, job: Some(jobs.spawn(label, work)) },
        }
    }

    pub(crate) fn get(&mut self) -> Option<&mut T> {
        if let Some(Ok(value)) = Job::finished(&mut self.job) {
            self.value = Some(value);
        }
        self.value.as_mut()
    }
}
