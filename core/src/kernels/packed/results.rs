//! The result of a convolution while tasks write it. It is not zeroed first: that would be a tenth of a small
//! network's time, and all on one thread.

use std::mem::MaybeUninit;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::kernels::vector::{LANES, VectorLine, vectorized};
use crate::tensor::Result;

/// A part of the result that nothing has written. Writing takes from its front, so no element is written twice.
pub(super) struct Unwritten<'a, O>(&'a mut [MaybeUninit<O>]);

impl<O> Unwritten<'_, O> {
    /// Takes so many elements off the front, or all that are left.
    #[inline]
    pub(super) fn split_off(&mut self, len: usize) -> Self {
        Self(self.0.split_off_mut(..len.min(self.0.len())).unwrap_or_default())
    }
}

/// How many elements of a result have been written. Only [`FinishedSums::store`] adds to it.
#[derive(Default)]
pub(super) struct WrittenCount(usize);

/// Gives the `len` elements that `write` has written. It must hand in the count of each task.
pub(super) fn written<O>(
    len: usize,
    write: impl FnOnce(Unwritten<O>, &(dyn Fn(WrittenCount) + Sync)) -> Result<()>,
) -> Result<Vec<O>> {
    let mut elements = Vec::with_capacity(len);
    let total = AtomicUsize::new(0);
    write(Unwritten(&mut elements.spare_capacity_mut()[..len]), &|count| {
        total.fetch_add(count.0, Ordering::Relaxed);
    })?;
    assert_eq!(total.into_inner(), len);
    // SAFETY: `len` writes were counted, each to another of these `len` elements.
    unsafe { elements.set_len(len) };
    Ok(elements)
}

/// The whole sums of some positions for a strip of features, and the rows that their results go on.
pub(in crate::kernels) struct FinishedSums<'a, 'out, O> {
    pub(super) sums: &'a [VectorLine],
    pub(super) lines: Range<usize>,
    pub(super) rows: &'a mut [Unwritten<'out, O>],
    pub(super) count: &'a mut WrittenCount,
}

impl<O: Copy> FinishedSums<'_, '_, O> {
    /// Stores what `finish` makes of each line of sums, which it gets with the line's number among the features.
    #[inline(always)]
    pub(in crate::kernels) fn store(self, finish: impl Fn(usize, &VectorLine) -> [O; LANES]) {
        let Self { sums: mut rest, lines, rows, count } = self;
        count.0 += vectorized(
            #[inline(always)]
            move || {
                let mut stored = 0;
                for row in rows {
                    let sums;
                    (sums, rest) = rest.split_at(lines.len());
                    let row = row.split_off(sums.len() * LANES).0;
                    stored += row.len();
                    let (whole, part) = row.as_chunks_mut::<LANES>();
                    for (line, slots) in whole.iter_mut().enumerate() {
                        let results = finish(lines.start + line, &sums[line]);
                        for lane in 0..LANES {
                            slots[lane].write(results[lane]);
                        }
                    }
                    if !part.is_empty() {
                        store_part(finish(lines.start + whole.len(), &sums[whole.len()]), part);
                    }
                }
                stored
            },
        );
    }
}

#[inline(never)]
fn store_part<O: Copy>(results: [O; LANES], part: &mut [MaybeUninit<O>]) {
    part.write_copy_of_slice(&results[..part.len()]);
}
