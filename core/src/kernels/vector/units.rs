//! The multiply-and-add of each instruction set.

#[cfg(target_arch = "aarch64")]
pub(in crate::kernels) use arm::*;
use bytemuck::cast;
#[cfg(target_arch = "x86_64")]
pub(in crate::kernels) use x86::*;

use super::{LANES, LaneFormat, VectorLine, VectorUnit};
#[cfg(test)]
use super::{PRETENDED, Processor};

/// A unit in plain Rust, which the compiler vectorizes with what every processor of the target has.
macro_rules! portable_unit {
    ($name:ident, $format:ident, $is_present:expr, |$sum:ident, $input:ident, $weight:ident| $lane:expr) => {
        #[derive(Clone, Copy)]
        pub(in crate::kernels) struct $name;

        impl VectorUnit for $name {
            const FORMAT: LaneFormat = LaneFormat::$format;
            const WIDTH: usize = 1;

            fn detect() -> Option<Self> {
                $is_present.then_some(Self)
            }

            #[inline(never)]
            fn enabled<R>(self, work: impl FnOnce() -> R) -> R {
                work()
            }

            #[inline(always)]
            fn multiply_add(self, mut sums: VectorLine, inputs: VectorLine, weights: VectorLine) -> VectorLine {
                for lane in 0..LANES {
                    let [$sum, $input, $weight] = [sums.0[lane], inputs.0[lane], weights.0[lane]];
                    sums.0[lane] = cast($lane);
                }
                sums
            }
        }
    };
}

portable_unit!(PlainFloats, Float, true, |sum, input, weight| {
    let [sum, input, weight]: [f32; 3] = cast([sum, input, weight]);
    // Elsewhere a fused multiply-add may be a slow library call.
    if cfg!(target_arch = "aarch64") { input.mul_add(weight, sum) } else { sum + input * weight }
});

portable_unit!(PlainShorts, Shorts, true, |sum, input, weight| dot::<i16, i16, 2>(sum, cast(input), cast(weight)));

#[cfg(test)]
portable_unit!(VnniStandIn, MixedBytes, PRETENDED.get() == Processor::LikeVnni, |sum, input, weight| {
    dot::<u8, i8, 4>(sum, cast(input), cast(weight))
});

#[cfg(test)]
portable_unit!(ArmDotStandIn, SignedBytes, PRETENDED.get() == Processor::LikeArmDot, |sum, input, weight| {
    dot::<i8, i8, 4>(sum, cast(input), cast(weight))
});

#[inline(always)]
fn dot<I: Into<i32> + Copy, W: Into<i32> + Copy, const N: usize>(sum: u32, inputs: [I; N], weights: [W; N]) -> i32 {
    (0..N).fold(sum as i32, |sum, at| sum.wrapping_add(inputs[at].into() * weights[at].into()))
}

/// A unit whose step works on one register. The step is compiled as safe code, with just the listed features.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
macro_rules! native_unit {
    (
        $name:ident, $format:ident, $processor:ident, $detected:ident!($($feature:tt),+), $width:literal,
        |$sums:ident: $register:ty, $inputs:ident, $weights:ident| $step:expr
    ) => {
        #[derive(Clone, Copy)]
        pub(in crate::kernels) struct $name(());

        impl VectorUnit for $name {
            const FORMAT: LaneFormat = LaneFormat::$format;
            const WIDTH: usize = $width;

            #[inline(always)]
            fn detect() -> Option<Self> {
                #[cfg(test)]
                if PRETENDED.get() < Processor::$processor {
                    return None;
                }
                ($(std::arch::$detected!($feature))&&+).then_some(Self(()))
            }

            #[inline(always)]
            fn enabled<R>(self, work: impl FnOnce() -> R) -> R {
                $(#[target_feature(enable = $feature)])+
                fn with_features<R>(work: impl FnOnce() -> R) -> R {
                    work()
                }
                // SAFETY: only `detect` makes a `Self`, and it has found these features.
                unsafe { with_features(work) }
            }

            #[inline(always)]
            fn multiply_add(self, sums: VectorLine, inputs: VectorLine, weights: VectorLine) -> VectorLine {
                type Registers = [$register; size_of::<VectorLine>() / size_of::<$register>()];
                #[inline]
                $(#[target_feature(enable = $feature)])+
                fn step($sums: $register, $inputs: $register, $weights: $register) -> $register {
                    $step
                }
                // SAFETY: the features are present, as above, and any bits are valid in a line and in a register.
                unsafe {
                    let registers = std::mem::transmute::<VectorLine, Registers>;
                    let [mut sums, inputs, weights] = [registers(sums), registers(inputs), registers(weights)];
                    for at in 0..sums.len() {
                        sums[at] = step(sums[at], inputs[at], weights[at]);
                    }
                    std::mem::transmute::<Registers, VectorLine>(sums)
                }
            }
        }
    };
}

/// Asks for a line to be brought into the second-level cache. Any address will do.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
pub(in crate::kernels) fn prefetch(line: *const VectorLine) {
    // SAFETY: every x86-64 has SSE, and a prefetch neither reads nor faults.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T1 }>(line.cast());
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use super::*;

    native_unit! {
        Avx2Floats, Float, Avx2, is_x86_feature_detected!("avx2", "fma"), 1,
        |sums: __m256, inputs, weights| _mm256_fmadd_ps(inputs, weights, sums)
    }
    native_unit! {
        Avx2Shorts, Shorts, Avx2, is_x86_feature_detected!("avx2"), 1,
        |sums: __m256i, inputs, weights| _mm256_add_epi32(sums, _mm256_madd_epi16(inputs, weights))
    }
    native_unit! {
        AvxVnniBytes, MixedBytes, AvxVnni, is_x86_feature_detected!("avx2", "avxvnni"), 1,
        |sums: __m256i, inputs, weights| _mm256_dpbusd_avx_epi32(sums, inputs, weights)
    }
    native_unit! {
        Avx512Floats, Float, Avx512, is_x86_feature_detected!("avx512bw", "avx512dq", "avx512vl"), 4,
        |sums: __m512, inputs, weights| _mm512_fmadd_ps(inputs, weights, sums)
    }
    native_unit! {
        Avx512Shorts, Shorts, Avx512, is_x86_feature_detected!("avx512bw", "avx512vl"), 4,
        |sums: __m512i, inputs, weights| _mm512_add_epi32(sums, _mm512_madd_epi16(inputs, weights))
    }
    native_unit! {
        Avx512VnniBytes, MixedBytes, Avx512Vnni, is_x86_feature_detected!("avx512vnni", "avx512vl"), 4,
        |sums: __m512i, inputs, weights| _mm512_dpbusd_epi32(sums, inputs, weights)
    }
}

#[cfg(target_arch = "aarch64")]
mod arm {
    use std::arch::aarch64::int32x4_t;

    use super::*;

    native_unit! {
        ArmDotBytes, SignedBytes, ArmDot, is_aarch64_feature_detected!("dotprod"), 1,
        |sums: int32x4_t, inputs, weights| {
            let mut sums = sums;
            // SAFETY: it touches only these three registers. Stable Rust has no intrinsic for it.
            unsafe {
                std::arch::asm!(
                    "sdot {:v}.4s, {:v}.16b, {:v}.16b", inout(vreg) sums, in(vreg) weights, in(vreg) inputs,
                    options(pure, nomem, nostack, preserves_flags),
                );
            }
            sums
        }
    }
}
