//! The one operation that the packed kernels are built on, eight lanes of multiply and add, for each machine.

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::__m256i;

use bytemuck::{Pod, cast};
#[cfg(target_arch = "x86_64")]
use pulp::x86::V3;

pub(super) const LANES: usize = 8;

/// An input or a weight: a float, or a small integer such as an 8-bit value less its zero point.
pub(crate) trait PackedSample: Pod + Default + Send + Sync {
    /// The samples that fill one 32-bit lane.
    type Word: Pod + Send + Sync;
    type Sum: Pod + Default + Send + Sync;
    const PER_WORD: usize = size_of::<Self::Word>() / size_of::<Self>();

    /// A word that is otherwise zero.
    fn alone(self) -> Self::Word;

    fn multiply_add(sum: Self::Sum, a: Self::Word, b: Self::Word) -> Self::Sum;

    #[cfg(target_arch = "x86_64")]
    fn multiply_add_avx2(cpu: V3, sum: __m256i, a: __m256i, b: __m256i) -> __m256i;
}

impl PackedSample for f32 {
    type Word = f32;
    type Sum = f32;

    #[inline(always)]
    fn alone(self) -> f32 {
        self
    }

    #[inline(always)]
    fn multiply_add(sum: f32, a: f32, b: f32) -> f32 {
        // Elsewhere a fused multiply-add may be a slow library call.
        if cfg!(target_arch = "aarch64") { a.mul_add(b, sum) } else { sum + a * b }
    }

    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn multiply_add_avx2(cpu: V3, sum: __m256i, a: __m256i, b: __m256i) -> __m256i {
        cast(cpu.fma._mm256_fmadd_ps(cast(a), cast(b), cast(sum)))
    }
}

impl PackedSample for i16 {
    type Word = [i16; 2];
    type Sum = i32;

    #[inline(always)]
    fn alone(self) -> [i16; 2] {
        cast(u32::from(self as u16))
    }

    #[inline(always)]
    fn multiply_add(sum: i32, a: [i16; 2], b: [i16; 2]) -> i32 {
        sum.wrapping_add(i32::from(a[0]) * i32::from(b[0]) + i32::from(a[1]) * i32::from(b[1]))
    }

    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn multiply_add_avx2(cpu: V3, sum: __m256i, a: __m256i, b: __m256i) -> __m256i {
        cpu.avx2._mm256_add_epi32(sum, cpu.avx2._mm256_madd_epi16(a, b))
    }
}

pub(super) trait VectorUnit<T: PackedSample>: Copy {
    /// The bits of [`LANES`] words or sums.
    type Vector: Pod;

    fn multiply_add(self, sum: Self::Vector, a: Self::Vector, b: Self::Vector) -> Self::Vector;
}

/// Plain Rust, which the compiler vectorizes with what every machine of the target has, such as NEON or SSE2.
#[derive(Clone, Copy)]
pub(super) struct Portable;

impl<T: PackedSample> VectorUnit<T> for Portable {
    type Vector = [T::Sum; LANES];

    #[inline(always)]
    fn multiply_add(self, sum: Self::Vector, a: Self::Vector, b: Self::Vector) -> Self::Vector {
        std::array::from_fn(|lane| T::multiply_add(sum[lane], cast(a[lane]), cast(b[lane])))
    }
}

#[cfg(target_arch = "x86_64")]
impl<T: PackedSample> VectorUnit<T> for V3 {
    type Vector = __m256i;

    #[inline(always)]
    fn multiply_add(self, sum: __m256i, a: __m256i, b: __m256i) -> __m256i {
        T::multiply_add_avx2(self, sum, a, b)
    }
}

/// Runs `work`, compiled for AVX2 if this machine has it. Only what is inlined into `work` gains.
#[inline(always)]
pub(crate) fn vectorized<R>(work: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    if let Some(cpu) = V3::try_new() {
        return cpu.vectorize(work);
    }
    work()
}
