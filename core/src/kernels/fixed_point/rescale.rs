//! [`Multiplier::apply`] without a branch, so that loops over it are vectorized.

use super::Multiplier;
use crate::kernels::vector::{LANES, rewrite};

#[derive(Clone, Copy)]
pub(in crate::kernels) struct Rescale {
    left: u32,
    mantissa: i32,
    half: u32,
    right: u32,
}

impl Rescale {
    /// The mantissa must not be negative.
    pub(in crate::kernels) fn new(Multiplier { mantissa, exponent }: Multiplier) -> Self {
        let right = (-exponent).clamp(0, 31) as u32;
        // A longer shift either way leaves nothing.
        let mantissa = if (-31..=31).contains(&exponent) { mantissa } else { 0 };
        Self { left: exponent.clamp(0, 31) as u32, mantissa, half: 1 << right >> 1, right }
    }

    #[inline(always)]
    pub(in crate::kernels) fn apply(self, value: i32) -> i32 {
        let product = ((i64::from(value.wrapping_shl(self.left)) * i64::from(self.mantissa) + (1 << 30)) >> 31) as i32;
        let size = (product.unsigned_abs() + self.half).wrapping_shr(self.right) as i32;
        if product < 0 { -size } else { size }
    }
}

/// Multiplies each value, after shifting it left to make room for a fraction.
pub(in crate::kernels) fn rescale(values: &mut [i32], headroom: u32, multiplier: Multiplier) {
    let rescale = Rescale::new(multiplier);
    rewrite(values, move |value| rescale.apply(value << headroom));
}

/// A [`Rescale`] for each lane of a line.
#[derive(Default)]
#[repr(align(64))]
pub(in crate::kernels) struct LineRescale {
    left: [u32; LANES],
    mantissa: [i32; LANES],
    half: [u32; LANES],
    right: [u32; LANES],
}

impl LineRescale {
    /// Lanes without a multiplier give zero.
    pub(in crate::kernels) fn new(multipliers: &[Multiplier]) -> Self {
        let mut line = Self::default();
        for (lane, &multiplier) in multipliers.iter().enumerate() {
            let rescale = Rescale::new(multiplier);
            line.left[lane] = rescale.left;
            line.mantissa[lane] = rescale.mantissa;
            line.half[lane] = rescale.half;
            line.right[lane] = rescale.right;
        }
        line
    }

    #[inline(always)]
    pub(in crate::kernels) fn lane(&self, lane: usize) -> Rescale {
        Rescale { left: self.left[lane], mantissa: self.mantissa[lane], half: self.half[lane], right: self.right[lane] }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kernels::vector::on_each_processor;

    #[test]
    fn the_branchless_form_agrees() {
        let mut random = fastrand::Rng::with_seed(1);
        on_each_processor(|processor| {
            for _ in 0..200 {
                let mantissas = [0, 1 << 30, i32::MAX, random.i32(0..), random.i32(1 << 30..)];
                let multiplier =
                    Multiplier { mantissa: random.choice(mantissas).unwrap(), exponent: random.i32(-40..40) };
                let headroom = random.choice([0, 7, 20]).unwrap();
                let mut values: Vec<i32> = (0..67).map(|_| random.i32(..) >> random.u32(0..32)).collect();
                values.extend([i32::MIN, i32::MAX]);
                let plain: Vec<i32> = values.iter().map(|value| multiplier.apply(value << headroom)).collect();
                rescale(&mut values, headroom, multiplier);
                assert_eq!(values, plain, "{multiplier:?} on {processor:?}");
            }
        });
    }
}
