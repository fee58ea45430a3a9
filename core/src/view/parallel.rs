//! Sharing work among threads where there is enough of it. Other work may have them, and must then be waited for.

use rayon::prelude::*;

/// So many ops or boxes take about a millisecond.
const LEAST_SHARE: usize = 8192;

/// What `of` makes of each index below `count`, where together they stand for `size` ops or boxes.
pub(super) fn each_of<T: Send>(count: usize, size: usize, of: impl Fn(usize) -> T + Send + Sync) -> Vec<T> {
    let least = count.saturating_mul(LEAST_SHARE) / size.max(1);
    (0..count).into_par_iter().with_min_len(least.clamp(1, count.max(1))).map(of).collect()
}

/// The results of two pieces of work on `size` ops or boxes.
pub(super) fn both<A: Send, B: Send>(
    size: usize,
    a: impl FnOnce() -> A + Send,
    b: impl FnOnce() -> B + Send,
) -> (A, B) {
    if size < LEAST_SHARE { (a(), b()) } else { rayon::join(a, b) }
}
