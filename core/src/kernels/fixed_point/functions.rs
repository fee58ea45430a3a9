//! Exponentials, logarithms, reciprocals and roots of fixed-point numbers.
//!
//! These are approximations, and matching the runtime bit for bit means making the same ones: every coefficient,
//! step count and order of operations here is part of the result.

use super::{Multiplier, round_shift};

/// A signed word with this many bits after the sign. A number with `n` whole bits has `n` fewer for its fraction.
#[derive(Clone, Copy)]
pub(crate) struct FixedWord(i32);

pub(crate) const Q15: FixedWord = FixedWord(15);
pub(crate) const Q31: FixedWord = FixedWord(31);

/// `exp(-2^n)` for `n` from -2 to 4, times `2^31`.
const EXP_OF_BITS: [i64; 7] = [1_672_461_947, 1_302_514_674, 790_015_084, 290_630_308, 39_332_535, 720_401, 242];
const EXP_OF_MINUS_EIGHTH: i64 = 1_895_147_668;
const THIRD: i64 = 715_827_883;
const SQRT_HALF: i64 = 1_518_500_250;

impl FixedWord {
    /// The nearest that a fraction comes to one.
    fn one(self) -> i64 {
        (1 << self.0) - 1
    }

    pub(crate) fn saturate(self, value: i64) -> i64 {
        value.clamp(-(1 << self.0), self.one())
    }

    /// A constant that is given for 32-bit words.
    fn constant(self, value: i64) -> i64 {
        round_shift(value, 31 - self.0)
    }

    /// The product has the whole bits of both factors.
    #[inline]
    pub(crate) fn multiply(self, a: i64, b: i64) -> i64 {
        self.saturate((a * b + (1 << (self.0 - 1))) >> self.0)
    }

    /// `value × 2^by`, saturating or rounding.
    pub(crate) fn shift(self, value: i64, by: i32) -> i64 {
        if by < 0 { round_shift(value, -by) } else { self.saturate(value << by.min(31)) }
    }

    /// The exponential of a value that is not positive, as a fraction.
    pub(crate) fn exp(self, value: i64, whole_bits: i32) -> i64 {
        let quarter = 1 << (self.0 - whole_bits - 2);
        let near_zero = (value & (quarter - 1)) - quarter;
        let quarters = (near_zero - value) / quarter;
        if value == 0 || value < -128 * quarter {
            return if value == 0 { self.one() } else { 0 };
        }
        // Four terms of the Taylor series around -1/8, then a factor for each bit of the rest.
        let x = self.shift(near_zero, whole_bits) + (1 << (self.0 - 3));
        let square = self.multiply(x, x);
        let high_terms = round_shift(self.multiply(square, square), 2) + self.multiply(square, x);
        let series = x + round_shift(self.multiply(high_terms, self.constant(THIRD)) + square, 1);
        let centre = self.constant(EXP_OF_MINUS_EIGHTH);
        let factors = EXP_OF_BITS.iter().enumerate().filter(|(bit, _)| quarters >> bit & 1 == 1);
        let start = self.saturate(centre + self.multiply(centre, series));
        factors.fold(start, |product, (_, &factor)| self.multiply(product, self.constant(factor)))
    }

    /// `2 / (1 + fraction)` with two whole bits, by three Newton steps from `48/17 - 32/17 d`.
    fn two_over_one_plus(self, fraction: i64) -> i64 {
        let divisor = round_shift(fraction + self.one(), 1);
        let guess = self.constant(1_515_870_810) + self.multiply(divisor, self.constant(-1_010_580_540));
        (0..3).fold(guess, |x, _| x + self.shift(self.multiply(x, (1 << (self.0 - 2)) - self.multiply(divisor, x)), 2))
    }

    fn one_over_one_plus(self, fraction: i64) -> i64 {
        self.shift(self.two_over_one_plus(fraction), 1)
    }

    pub(crate) fn logistic(self, value: i64, whole_bits: i32) -> i64 {
        let upper = self.one_over_one_plus(self.exp(-value.abs(), whole_bits));
        match value {
            0 => 1 << (self.0 - 1),
            1.. => upper,
            _ => self.one() - upper,
        }
    }

    pub(crate) fn tanh(self, value: i64, whole_bits: i32) -> i64 {
        let doubled = self.exp(-value.abs(), whole_bits + 1);
        value.signum() * self.shift(self.two_over_one_plus(doubled) - (1 << (self.0 - 2)), 2)
    }
}

/// One over a positive number that has this many whole bits.
pub(crate) fn reciprocal(value: i32, whole_bits: i32) -> Multiplier {
    let zeros = value.leading_zeros() as i32;
    let mantissa = Q31.one_over_one_plus((i64::from(value) << zeros) - (1 << 31));
    Multiplier { mantissa: mantissa as i32, exponent: zeros - whole_bits }
}

/// One over the square root of an integer, by five Newton steps. Zero counts as one.
pub(crate) fn inverse_sqrt(value: i32) -> Multiplier {
    if value <= 1 {
        return Multiplier { mantissa: i32::MAX, exponent: 0 };
    }
    let pairs = (value.leading_zeros() as i32 - 1) / 2 - 1;
    let normal = i64::from(if pairs < 0 { value >> 2 } else { value << (2 * pairs) });
    let half = round_shift(normal >> 1, 1);
    let root = (0..5).fold(1 << 28, |x, _| {
        let cube = Q31.shift(Q31.multiply(Q31.multiply(x, x), x), 6);
        Q31.shift(Q31.multiply(3 << 27, x) - Q31.multiply(half, cube), 3)
    });
    let (mantissa, exponent) = (Q31.multiply(root, SQRT_HALF), pairs - 11);
    Multiplier { mantissa: (mantissa << exponent.max(0)) as i32, exponent: exponent.min(0) }
}

/// The logarithm, with 5 whole bits, of a number from one up that has 12.
pub(crate) fn log_of_sum(sum: i32) -> i64 {
    const LN_2: i64 = 1_488_522_236;
    const FOURTH_ROOT_OF_HALF: i64 = 1_805_811_301;
    const QUARTER: i64 = 1 << 23;
    let times = |a, b| Q31.multiply(a, b);
    let (sum, zeros) = (i64::from(sum), |value: i64| (value as u32).leading_zeros() as i32);
    // Splits off a power of √2, so that a rational function of the rest is close enough.
    let (odd, even) = (zeros(sum), zeros(times(sum, SQRT_HALF)) - 1);
    let rest = Q31.shift(times(Q31.shift(sum, odd - 1), SQRT_HALF), 1).min(Q31.shift(sum, even));
    let power = ((i64::from(12 - odd) << 25) + QUARTER).max((i64::from(12 - even) << 25) - QUARTER);
    let (mean, gap) = (round_shift(rest + FOURTH_ROOT_OF_HALF, 1), 2 * (rest - FOURTH_ROOT_OF_HALF));
    let square = times(gap, gap);
    let above = times(gap, rest) + times(times(gap, square), 117_049_297);
    let below = times(mean, 1_057_819_769 + gap + times(127_690_142, square)) + times(638_450_708, gap);
    Q31.shift(times(power, LN_2) + times(round_shift(above, 6), Q31.one_over_one_plus(below)), 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn real(multiplier: Multiplier) -> f64 {
        f64::from(multiplier.mantissa) * 2f64.powi(multiplier.exponent - 31)
    }

    #[test]
    fn short_functions_are_within_a_few_steps() {
        for value in (-32768..32768).step_by(7) {
            let x = value as f64 / 4096.0;
            assert!((Q15.tanh(value, 3) as f64 - x.tanh() * 32768.0).abs() < 16.0, "tanh {x}");
            assert!((Q15.logistic(value, 3) as f64 - 32768.0 / (1.0 + (-x).exp())).abs() < 10.0, "logistic {x}");
        }
    }

    #[test]
    fn long_functions_are_close() {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..2000 {
            let value = (random.i32(0..) >> random.u32(0..31)).max(2);
            let x = f64::from(value);
            assert!((Q31.exp(-i64::from(value), 5) as f64 / 2f64.powi(31) - (-x / 2f64.powi(26)).exp()).abs() < 1e-6);
            assert!((real(reciprocal(value, 31)) * x - 1.0).abs() < 1e-7, "1 / {value}");
            assert!((real(inverse_sqrt(value)) * x.sqrt() - 1.0).abs() < 1e-4, "1 / √{value}");
            let sum = value.max(1 << 19);
            assert!((log_of_sum(sum) as f64 / 2f64.powi(26) - (f64::from(sum) / 2f64.powi(19)).ln()).abs() < 1e-5);
        }
    }
}
