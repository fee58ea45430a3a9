//! The processor's vector instructions, chosen at run time. Knows no tensor.
//!
//! Plain loops are compiled once for each instruction set by [`vectorized`]. What a compiler does not find by itself,
//! the multiply-and-add of the packed kernels, is written out for each as a [`VectorUnit`].

mod units;

use bytemuck::{Pod, Zeroable};
pub(super) use units::*;

/// The 32-bit lanes of a [`VectorLine`].
pub(super) const LANES: usize = 16;
/// Its bytes.
pub(super) const LINE: usize = size_of::<VectorLine>();

/// A cache line, and one register of AVX-512. A lane holds a float, a sum, two shorts or four bytes.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct VectorLine(pub [u32; LANES]);

/// What the inputs and the weights in a lane are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum LaneFormat {
    Float,
    /// Neither may be `i16::MIN`.
    Shorts,
    /// Unsigned inputs and signed weights.
    #[cfg_attr(not(any(test, target_arch = "x86_64")), expect(dead_code))]
    MixedBytes,
    #[cfg_attr(not(any(test, target_arch = "aarch64")), expect(dead_code))]
    SignedBytes,
}

/// A value of such a type shows that the processor has its instructions.
pub(super) trait VectorUnit: Copy + Send + Sync + 'static {
    const FORMAT: LaneFormat;
    /// How many lines of sums for each of six positions fit in its registers.
    const WIDTH: usize;

    fn detect() -> Option<Self>;

    /// Runs `work`, compiled for these instructions. Only what is inlined into it gains.
    fn enabled<R>(self, work: impl FnOnce() -> R) -> R;

    /// Adds the products within each lane to its sum. Integers wrap.
    fn multiply_add(self, sums: VectorLine, inputs: VectorLine, weights: VectorLine) -> VectorLine;
}

/// Runs `work`, compiled for the widest vectors here. Only what is inlined into it gains, and it is compiled three
/// times, so it should be one short loop.
#[inline(always)]
pub(super) fn vectorized<R>(work: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    if let Some(unit) = Avx512Floats::detect() {
        return unit.enabled(work);
    } else if let Some(unit) = Avx2Floats::detect() {
        return unit.enabled(work);
    }
    work()
}

/// Sets each of `to` from its own value and the one at its place in `from`, as far as both reach.
#[inline(always)]
pub(super) fn merge<A: Copy, B: Copy>(from: &[A], to: &mut [B], function: impl Fn(B, A) -> B) {
    vectorized(
        #[inline(always)]
        move || {
            for at in 0..to.len().min(from.len()) {
                to[at] = function(to[at], from[at]);
            }
        },
    );
}

/// [`merge`] that ignores the values in `to`.
#[inline(always)]
pub(super) fn map_into<A: Copy, B: Copy>(from: &[A], to: &mut [B], function: impl Fn(A) -> B) {
    merge(
        from,
        to,
        #[inline(always)]
        move |_, from| function(from),
    );
}

/// [`map_into`] in place.
#[inline(always)]
pub(super) fn rewrite<A: Copy>(values: &mut [A], function: impl Fn(A) -> A) {
    merge(&vec![(); values.len()], values, move |value, ()| function(value));
}

/// An `f32` that is whole and under `2^22`, as an integer. Unlike a cast, which saturates, it is vectorized.
#[inline(always)]
pub(super) fn small_f32_to_int(whole: f32) -> i32 {
    const UNITS_LAST: f32 = (3 << 22) as f32;
    (whole + UNITS_LAST).to_bits().wrapping_sub(UNITS_LAST.to_bits()) as i32
}

/// [`small_f32_to_int`] for an `f64` that is whole and fits.
#[inline(always)]
pub(super) fn small_f64_to_int(whole: f64) -> i32 {
    (whole + (3u64 << 51) as f64).to_bits() as i32
}

/// A kind of processor. It has the instructions of the kinds before it, if they are of its architecture.
#[cfg(test)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Processor {
    Plain,
    /// Has the stand-in for VNNI.
    LikeVnni,
    /// Has the stand-in for Arm's dot product.
    LikeArmDot,
    ArmDot,
    Avx2,
    AvxVnni,
    Avx512,
    Avx512Vnni,
}

#[cfg(test)]
thread_local! {
    static PRETENDED: std::cell::Cell<Processor> = const { std::cell::Cell::new(Processor::Avx512Vnni) };
}

/// Runs `test` as on each kind of processor, as far as this one has its instructions.
#[cfg(test)]
pub(super) fn on_each_processor(mut test: impl FnMut(Processor)) {
    use Processor::*;
    for processor in [Plain, LikeVnni, LikeArmDot, ArmDot, Avx2, AvxVnni, Avx512, Avx512Vnni] {
        PRETENDED.set(processor);
        test(processor);
    }
}
