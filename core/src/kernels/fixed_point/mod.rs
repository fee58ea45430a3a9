//! Integer arithmetic that rounds as LiteRT's reference kernels do. Knows no tensor.

mod functions;
mod rescale;
mod tables;

pub(crate) use functions::{Q15, Q31, inverse_sqrt, log_of_sum, reciprocal};
pub(super) use rescale::{LineRescale, rescale};
pub(crate) use tables::{Interpolated, TableSigmoid};

/// `value / 2^shift`, with ties away from zero.
#[inline]
pub(crate) fn round_shift(value: i64, shift: i32) -> i64 {
    match shift.min(62) {
        ..=0 => value,
        shift => (value + (1 << (shift - 1)) - i64::from(value < 0)) >> shift,
    }
}

fn saturate(value: i128) -> i32 {
    value.clamp(i32::MIN.into(), i32::MAX.into()) as i32
}

/// A real factor, as `mantissa × 2^(exponent - 31)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Multiplier {
    pub mantissa: i32,
    pub exponent: i32,
}

impl Multiplier {
    /// A factor under `2^-32` becomes zero.
    pub(crate) fn new(real: impl Into<f64>) -> Self {
        let (fraction, exponent) = libm::frexp(real.into().clamp(-1e18, 1e18));
        let mantissa = (fraction * 2f64.powi(31)).round() as i64;
        let (mantissa, exponent) = if mantissa == 1 << 31 { (1 << 30, exponent + 1) } else { (mantissa, exponent) };
        if exponent < -31 { Self { mantissa: 0, exponent: 0 } } else { Self { mantissa: mantissa as i32, exponent } }
    }

    /// The factor times `2^by`.
    pub(crate) fn shifted(self, by: i32) -> Self {
        Self { exponent: self.exponent + by, ..self }
    }

    /// Rounds twice: the product to 32 bits with ties upwards, then the shift with ties away from zero. A left shift
    /// comes first, and wraps.
    pub(crate) fn apply(self, value: i32) -> i32 {
        let widened = (i64::from(value) << self.exponent.clamp(0, 32)) as i32;
        round_shift(Q31.multiply(widened.into(), self.mantissa.into()), -self.exponent) as i32
    }

    /// The mantissa rounded to 16 bits.
    pub(crate) fn short_mantissa(self) -> i64 {
        ((i64::from(self.mantissa) + (1 << 15)) >> 16).min(i16::MAX.into())
    }

    /// For 64-bit sums: cuts the mantissa to 16 bits, and rounds once with ties upwards.
    pub(crate) fn apply_wide(self, value: i64) -> i32 {
        let product = i128::from(value) * i128::from(self.short_mantissa());
        match 15 - self.exponent {
            shift @ 1.. => saturate((product + (1 << (shift - 1))) >> shift),
            shift => saturate(product << (-shift).min(32)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ties_go_away_from_zero() {
        assert_eq!([5, -5, 6, -6, 7, -7].map(|value| round_shift(value, 2)), [1, -1, 2, -2, 2, -2]);
    }

    #[test]
    fn rounding_twice_can_differ_from_rounding_once() {
        // 1.25 is first halved to 2.5 and rounded to 3, then halved to 1.5 and rounded to 2.
        assert_eq!(Multiplier::new(0.25).apply(5), 2);
        assert_eq!(Multiplier::new(0.25).apply_wide(5), 1);
    }

    #[test]
    fn extreme_factors_wrap_saturate_or_vanish() {
        assert_eq!(Multiplier::new(1e-12).apply(i32::MAX), 0);
        assert_eq!(Multiplier::new(3.0).apply(1 << 29), -3 << 29);
        assert_eq!(Multiplier::new(1e30).apply_wide(i64::MAX), i32::MAX);
        assert_eq!(Multiplier::new(1.0 - 1e-12), Multiplier::new(1.0));
    }
}
