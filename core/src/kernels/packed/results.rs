//! The result of a convolution while tasks write it. It is not zeroed first: that would be a tenth of a small
//! network's time, and all on one thread.

use std::mem::MaybeUninit;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::tensor::Result;

/// A part of the result that nothing has written. Writing takes from its front, so no element is written twice.
pub(super) struct Unwritten<'a, O>(&'a mut [MaybeUninit<O>]);

/// How many elements of a result have been written. Only [`Unwritten::append`] adds to it.
#[derive(Default)]
pub(super) struct WrittenCount(usize);

impl<O: Copy> Unwritten<'_, O> {
    /// Takes so many elements off the front, or all that are left.
    pub(super) fn split_off(&mut self, len: usize) -> Self {
        Self(self.0.split_off_mut(..len.min(self.0.len())).unwrap_or_default())
    }

    pub(super) fn address(&self) -> *const O {
        self.0.as_ptr().cast()
    }

    /// Writes as many of `values` as there is room for.
    pub(super) fn append(&mut self, values: &[O], count: &mut WrittenCount) {
        let slots = self.split_off(values.len()).0;
        slots.write_copy_of_slice(&values[..slots.len()]);
        count.0 += slots.len();
    }
}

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
