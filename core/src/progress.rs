//! Progress and cancellation, shared between long work and whoever waits for it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

/// Clones share one state.
#[derive(Clone, Debug, Default)]
pub struct Progress {
    fraction: Arc<AtomicU32>,
    cancelled: Arc<AtomicBool>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("cancelled")]
pub struct Cancelled;

impl Progress {
    /// From 0 to 1.
    pub fn fraction(&self) -> f32 {
        f32::from_bits(self.fraction.load(Relaxed))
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
