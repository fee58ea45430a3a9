//! Progress and cancellation, shared between long work and whoever waits for it.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

/// Clones share one state.
#[derive(Clone, Debug, Default)]
pub struct Progress {
    fraction: Arc<AtomicU32>,
    cancelled: Arc<AtomicBool>,
    news: Arc<Mutex<Option<String>>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("cancelled")]
pub struct Cancelled;

impl Progress {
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

    /// For a step of the work: it is cancelled with this one, and what it reports goes unseen.
    pub(crate) fn unreported(&self) -> Self {
        Self { cancelled: self.cancelled.clone(), ..Self::default() }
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

    /// Records how far the work is, and tells it whether to stop.
    pub fn report(&self, done: usize, total: usize) -> Result<(), Cancelled> {
        self.fraction.store((done as f32 / total.max(1) as f32).to_bits(), Relaxed);
        if self.is_cancelled() { Err(Cancelled) } else { Ok(()) }
    }
}
