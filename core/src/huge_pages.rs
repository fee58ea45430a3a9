//! Large buffers that are about to be filled. In small pages, the page faults take a tenth of the time to read a model.

/// Below this, a buffer may not cover one aligned huge page.
const LEAST_BYTES: usize = 4 << 20;

/// Like `Vec::with_capacity`, but asks for huge pages where the system gives them only on request.
pub(crate) fn vec_with_capacity<T>(capacity: usize) -> Vec<T> {
    let mut buffer = Vec::<T>::with_capacity(capacity);
    let bytes = size_of_val(buffer.spare_capacity_mut());
    if bytes >= LEAST_BYTES {
        advise(buffer.as_mut_ptr().cast(), bytes);
    }
    buffer
}

#[cfg(target_os = "linux")]
fn advise(start: *mut u8, bytes: usize) {
    const LARGEST_SMALL_PAGE: usize = 64 << 10;
    let skipped = start.align_offset(LARGEST_SMALL_PAGE).min(bytes);
    // SAFETY: the range is within one allocation, and this advice changes neither its contents nor its access.
    // A refusal leaves the pages as they were.
    unsafe { libc::madvise(start.add(skipped).cast(), bytes - skipped, libc::MADV_HUGEPAGE) };
}

#[cfg(not(target_os = "linux"))]
fn advise(_start: *mut u8, _bytes: usize) {}
