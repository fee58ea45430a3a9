//! Sharing one op's work among threads. Knows no tensor.
//!
//! Waking a thread takes as long as a small layer does. So the caller is one of the threads and starts at once, and
//! its helpers stay awake for a moment, as the next layer is likely to follow.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{LazyLock, Mutex, PoisonError};
use std::time::{Duration, Instant};

use rayon::{ThreadPool, ThreadPoolBuilder, Yield};

use super::effort;
use crate::tensor::Result;

/// A thread is worth having for this many vector operations.
const LEAST_SHARE: usize = 1 << 15;
/// How long a thread looks for work, or for the end of the others' work, before it sleeps.
const PATIENCE: Duration = Duration::from_micros(400);

/// One thread fewer than rayon's own pool has. One caller has them at a time.
static HELPERS: LazyLock<Option<Mutex<ThreadPool>>> = LazyLock::new(|| {
    ThreadPoolBuilder::new().num_threads(rayon::current_num_threads() - 1).build().ok().map(Mutex::new)
});
static HELPERS_AWAKE: AtomicUsize = AtomicUsize::new(0);

/// How many threads should share so many vector operations.
pub(super) fn threads_for(operations: usize) -> usize {
    match operations / LEAST_SHARE {
        0 | 1 => 1,
        shares => shares.min(rayon::current_num_threads()),
    }
}

/// Calls `work` with each task, and with a scratch value that its thread keeps between tasks. Stops if cancelled.
pub(super) fn share_tasks<S: Default, T>(
    threads: usize,
    tasks: &mut (dyn Iterator<Item = T> + Send),
    work: &(dyn Fn(&mut S, T) + Sync),
) -> Result<()> {
    let tasks = Mutex::new(tasks);
    let is_cancelled = effort::cancellation();
    let next = || tasks.lock().unwrap_or_else(PoisonError::into_inner).next().filter(|_| !is_cancelled());
    on_threads(threads, &|| {
        let mut scratch = S::default();
        while let Some(task) = next() {
            work(&mut scratch, task);
        }
    });
    effort::check()
}

fn on_threads(threads: usize, work: &(dyn Fn() + Sync)) {
    if threads <= 1 {
        return work();
    }
    // Whole runs are being shared out already, so only those of their threads that are idle can help.
    if rayon::current_thread_index().is_some() {
        return rayon::in_place_scope(|scope| {
            (1..threads).for_each(|_| scope.spawn(|_| work()));
            work();
        });
    }
    let Some(Ok(helpers)) = HELPERS.as_ref().map(Mutex::try_lock) else { return work() };
    if HELPERS_AWAKE.load(Ordering::Relaxed) == 0 {
        HELPERS_AWAKE.store(helpers.current_num_threads(), Ordering::Relaxed);
        helpers.spawn_broadcast(|_| stay_awake());
    }
    let busy = AtomicUsize::new(threads - 1);
    helpers.in_place_scope(|scope| {
        for _ in 1..threads {
            scope.spawn(|_| {
                work();
                busy.fetch_sub(1, Ordering::Relaxed);
            });
        }
        work();
        let finished = Instant::now();
        while busy.load(Ordering::Relaxed) > 0 && finished.elapsed() < PATIENCE {
            std::thread::yield_now();
        }
    });
}

fn stay_awake() {
    let mut last_work = Instant::now();
    while last_work.elapsed() < PATIENCE {
        match rayon::yield_now() {
            Some(Yield::Executed) => last_work = Instant::now(),
            _ => std::thread::yield_now(),
        }
    }
    HELPERS_AWAKE.fetch_sub(1, Ordering::Relaxed);
}
