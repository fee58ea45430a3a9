//! [`Multiplier::apply`] without a branch, so that loops over it are vectorized.

use bytemuck::cast;

use super::Multiplier;
use crate::kernels::vector::{LANES, VectorLine, rewrite};

#[derive(Clone, Copy)]
struct Rescale {
    left: u32,
    mantissa: i32,
    half: u32,
    right: u32,
}

impl Rescale {
    /// The mantissa must not be negative.
    fn new(Multiplier { mantissa, exponent }: Multiplier) -> Self {
        let right = (-exponent).clamp(0, 31) as u32;
        // A longer shift either way leaves nothing.
        let mantissa = if (-31..=31).contains(&exponent) { mantissa } else { 0 };
        Self { left: exponent.clamp(0, 31) as u32, mantissa, half: 1 << right >> 1, right }
    }

    #[inline(always)]
    fn apply(self, value: i32) -> i32 {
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

/// A factor below a half for each lane of a line. Both roundings of [`Multiplier::apply`] are then one addition to the
/// 64-bit product, whose upper word needs only a shift.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(in crate::kernels) struct LineRescale {
    /// Of the even lanes, and of the odd ones: processors multiply every other lane into 64 bits.
    mantissas: [[i64; LANES / 2]; 2],
    nudges: [[i64; LANES / 2]; 2],
    shifts: [u32; LANES],
}

impl LineRescale {
    /// Lanes without a multiplier give zero. `None` if a factor is too large.
    pub(in crate::kernels) fn new(multipliers: &[Multiplier]) -> Option<Self> {
        let mut line = Self { nudges: [[1 << 31; LANES / 2]; 2], ..Self::default() };
        for (lane, &Multiplier { mantissa, exponent }) in multipliers.iter().enumerate() {
            if mantissa == 0 || exponent < -31 {
                continue;
            }
            let shift = u32::try_from(-exponent - 1).ok()?;
            line.mantissas[lane % 2][lane / 2] = mantissa.into();
            line.nudges[lane % 2][lane / 2] = (1 << 30) + (1 << (31 + shift));
            line.shifts[lane] = shift;
        }
        Some(line)
    }

    /// The first step. Unless `SIGNED`, a negative result may end one too high, but never positive.
    #[inline(always)]
    pub(in crate::kernels) fn multiply<const SIGNED: bool>(&self, values: VectorLine) -> VectorLine {
        let scaled = |word: u64, side: usize, pair: usize| {
            let product = i64::from(word as i32) * i64::from(self.mantissas[side][pair] as i32);
            // Ties go away from zero, so a negative value's nudge is less by what its sign bit is worth.
            let sign = if SIGNED { word as i64 & (1 << 31) } else { 0 };
            (product + self.nudges[side][pair] - sign) as u64
        };
        let mut pairs: [u64; LANES / 2] = cast(values);
        for (pair, words) in pairs.iter_mut().enumerate() {
            *words = scaled(*words, 0, pair) >> 32 | scaled(*words >> 32, 1, pair) >> 32 << 32;
        }
        cast(pairs)
    }

    /// The second step. In one loop with the first, it would be compiled to twice the instructions.
    #[inline(always)]
    pub(in crate::kernels) fn shift(&self, products: VectorLine, lane: usize) -> i32 {
        (products.0[lane] as i32).wrapping_shr(self.shifts[lane])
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

    #[test]
    fn a_line_agrees_on_ties_and_at_the_extremes() {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..3000 {
            let multiplier = |_| {
                let mantissas = [0, 1 << 30, 3 << 29, i32::MAX, random.i32(1 << 30..)];
                Multiplier { mantissa: random.choice(mantissas).unwrap(), exponent: -random.i32(1..36) }
            };
            let multipliers: [Multiplier; LANES - 1] = std::array::from_fn(multiplier);
            let values: [i32; LANES] = std::array::from_fn(|_| {
                let values = [i32::MIN, i32::MAX, random.i32(..), random.i32(-9..9) << random.u32(..28)];
                random.choice(values).unwrap() >> random.choice([0, 0, 9, 20]).unwrap()
            });
            let plain: [i32; LANES] =
                std::array::from_fn(|lane| multipliers.get(lane).map_or(0, |it| it.apply(values[lane])));
            let line = LineRescale::new(&multipliers).unwrap();
            let [signed, unsigned] = [line.multiply::<true>(cast(values)), line.multiply::<false>(cast(values))];
            for (lane, plain) in plain.into_iter().enumerate() {
                assert_eq!(line.shift(signed, lane), plain, "{:?} of {}", multipliers.get(lane), values[lane]);
                assert_eq!(line.shift(unsigned, lane).max(0), plain.max(0));
            }
        }
        assert!(LineRescale::new(&[Multiplier::new(0.5)]).is_none());
    }
}
