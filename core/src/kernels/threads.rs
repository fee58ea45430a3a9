//! Sharing one op's work among threads. Knows no tensor.
//!
//! Waking a thread takes as long as a small layer does. So the caller is one of the threads and starts at once, and
//! its helpers stay awake for a moment, as the next layer is likely to follow.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{LazyLock, Mutex, PoisonError};
use std::time::{Duration, Instant};

use rayon::{ThreadPool, ThreadPoolBuilder, Yield};

use super::effort;
use crate::tensor::Result;

/// A thread is worth having for this many vector operations.
const LEAST_SHARE: usize = 1 << 14;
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

/// So many parts of `0..total`, whose sizes differ by at most one.
pub(super) fn even_ranges(total: usize, parts: usize) -> impl Iterator<Item = Range<usize>> {
    (0..parts).map(move |part| part * total / parts..(part + 1) * total / parts)
}

/// Calls `work` with each task. Stops if cancelled.
///
/// Each thread starts on its own stretch of them, the same for op after op, so it mostly reads what it wrote itself:
/// fetching that from another core can take longer than the op. Then it takes from the far ends of the others'.
pub(super) fn share_tasks<T: Send>(
    threads: usize,
    tasks: &mut dyn Iterator<Item = T>,
    work: &(dyn Fn(T) + Sync),
) -> Result<()> {
    let is_cancelled = effort::cancellation();
    let mut tasks: VecDeque<T> = tasks.collect();
    let total = tasks.len();
    let threads = threads.clamp(1, total.max(1));
    let share = |stretch: Range<usize>| tasks.drain(..stretch.len()).collect();
    let shares: Vec<Mutex<VecDeque<T>>> = even_ranges(total, threads).map(share).map(Mutex::new).collect();
    on_threads(threads, &|| {
        let own = rayon::current_thread_index().map_or(0, |helper| helper + 1);
        for turn in 0..threads {
            let share = &shares[(own + turn) % threads];
            let take = if turn == 0 { VecDeque::pop_front } else { VecDeque::pop_back };
            let next = || take(&mut share.lock().unwrap_or_else(PoisonError::into_inner));
            std::iter::from_fn(next).take_while(|_| !is_cancelled()).for_each(work);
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
            std::hint::spin_loop();
        }
    });
}

fn stay_awake() {
    let mut last_work = Instant::now();
    while last_work.elapsed() < PATIENCE {
        match rayon::yield_now() {
            Some(Yield::Executed) => last_work = Instant::now(),
            _ => std::hint::spin_loop(),
        }
    }
    HELPERS_AWAKE.fetch_sub(1, Ordering::Relaxed);
}
