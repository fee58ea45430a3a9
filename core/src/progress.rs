//! Progress and cancellation, shared between long work and whoever waits for it.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

/// Clones share one state.
#[derive(Clone, Debug)]
pub struct Progress {
    fraction: Arc<AtomicU32>,
    cancelled: Arc<AtomicBool>,
    news: Arc<Mutex<Option<String>>>,
    /// The stretch of the whole that this one's reports move through.
    start: f32,
    length: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("cancelled")]
pub struct Cancelled;

impl Default for Progress {
    fn default() -> Self {
        Self { fraction: Arc::default(), cancelled: Arc::default(), news: Arc::default(), start: 0.0, length: 1.0 }
    }
}

impl Progress {
    /// For work that makes up these of `total` parts.
    pub(crate) fn part(&self, parts: std::ops::Range<usize>, total: usize) -> Self {
        let each = self.length / total.max(1) as f32;
        Self { start: self.start + each * parts.start as f32, length: each * parts.len() as f32, ..self.clone() }
    }

    /// For work that can be cancelled, and whose reports nobody sees.
    pub(crate) fn unseen(&self) -> Self {
        Self { fraction: Arc::default(), ..self.clone() }
    }

    /// From 0 to 1.
    pub fn fraction(&self) -> f32 {
        f32::from_bits(self.fraction.load(Relaxed))
    }

    /// What the work last said of how far it is, where a fraction says too little.
    pub fn news(&self) -> Option<String> {
        self.news.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub(crate) fn say(&self, news: String) {
        *self.news.lock().unwrap_or_else(PoisonError::into_inner) = Some(news);
    }

    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    /// Setting it cancels, which a signal handler may do.
    pub fn cancel_flag(&self) -> Arc<AtomicBool> {
        self.cancelled.clone()
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Relaxed)
    }

    /// Tells the work whether to stop.
    pub fn check(&self) -> Result<(), Cancelled> {
        if self.is_cancelled() { Err(Cancelled) } else { Ok(()) }
    }

    /// Records how far the work is, and tells it whether to stop.
    pub fn report(&self, done: usize, total: usize) -> Result<(), Cancelled> {
        let fraction = self.start + self.length * done as f32 / total.max(1) as f32;
        self.fraction.store(fraction.to_bits(), Relaxed);
        self.check()
    }
}
