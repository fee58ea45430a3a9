//! From whole sums to results, while both are in the nearest cache.

use std::ops::Range;

use crate::kernels::vector::{LANES, VectorLine, vectorized};

/// The sums of some positions for a strip of features.
///
/// Its methods ask for a function for each line, by its number among the features, and apply it to every position.
pub(in crate::kernels) struct FinishedSums<'a, O> {
    pub(super) sums: &'a mut [VectorLine],
    pub(super) lines: Range<usize>,
    /// From the first position's first line of this strip on.
    pub(super) results: &'a mut [[O; LANES]],
    /// The lines of results from one position to the next.
    pub(super) stride: usize,
}

impl<O> FinishedSums<'_, O> {
    #[inline(always)]
    pub(in crate::kernels) fn rewrite<F: Fn(VectorLine) -> VectorLine>(&mut self, for_line: impl Fn(usize) -> F) {
        let lines = self.lines.clone();
        let sums = &mut *self.sums;
        vectorized(
            #[inline(always)]
            move || {
                for (at, line) in lines.clone().enumerate() {
                    let function = for_line(line);
                    for position in 0..sums.len() / lines.len() {
                        let sum = &mut sums[position * lines.len() + at];
                        *sum = function(*sum);
                    }
                }
            },
        );
    }

    #[inline(always)]
    pub(in crate::kernels) fn store<F: Fn(VectorLine) -> [O; LANES]>(self, for_line: impl Fn(usize) -> F) {
        let Self { sums, lines, results, stride } = self;
        vectorized(
            #[inline(always)]
            move || {
                for (at, line) in lines.clone().enumerate() {
                    let function = for_line(line);
                    for position in 0..sums.len() / lines.len() {
                        results[position * stride + at] = function(sums[position * lines.len() + at]);
                    }
                }
            },
        );
    }
}
