//! The bit layouts of float types, and rounding to them.

use crate::ir::FloatKind;

/// What a format does with the codes that IEEE 754 keeps for infinities and NaNs.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Specials {
    Ieee,
    /// No infinity; all ones is NaN.
    TopIsNan,
    /// No infinity; negative zero is NaN.
    NegativeZeroIsNan,
    /// Every code is a number, and overflow saturates.
    None,
    /// Unsigned, without zero; all ones is NaN.
    PowersOfTwo,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct FloatFormat {
    exponent: u32,
    mantissa: u32,
    bias: i32,
    specials: Specials,
}

impl FloatFormat {
    pub(crate) fn of(kind: FloatKind) -> Self {
        let (exponent, mantissa, bias, specials) = match kind {
            FloatKind::F4E2M1FN => (2, 1, 1, Specials::None),
            FloatKind::F6E2M3FN => (2, 3, 1, Specials::None),
            FloatKind::F6E3M2FN => (3, 2, 3, Specials::None),
            FloatKind::F8E3M4 => (3, 4, 3, Specials::Ieee),
            FloatKind::F8E4M3 => (4, 3, 7, Specials::Ieee),
            FloatKind::F8E4M3FN => (4, 3, 7, Specials::TopIsNan),
            FloatKind::F8E4M3FNUZ => (4, 3, 8, Specials::NegativeZeroIsNan),
            FloatKind::F8E4M3B11FNUZ => (4, 3, 11, Specials::NegativeZeroIsNan),
            FloatKind::F8E5M2 => (5, 2, 15, Specials::Ieee),
            FloatKind::F8E5M2FNUZ => (5, 2, 16, Specials::NegativeZeroIsNan),
            FloatKind::F8E8M0FNU => (8, 0, 127, Specials::PowersOfTwo),
            FloatKind::BF16 => (8, 7, 127, Specials::Ieee),
            FloatKind::F16 => (5, 10, 15, Specials::Ieee),
            FloatKind::TF32 => (8, 10, 127, Specials::Ieee),
            FloatKind::F32 => (8, 23, 127, Specials::Ieee),
            FloatKind::F64 | FloatKind::F80 | FloatKind::F128 => (11, 52, 1023, Specials::Ieee),
        };
        Self { exponent, mantissa, bias, specials }
    }

    pub(crate) fn exponent_bits(self) -> u32 {
        self.exponent
    }

    pub(crate) fn mantissa_bits(self) -> u32 {
        self.mantissa
    }

    fn sign_bit(self) -> u64 {
        1 << (self.exponent + self.mantissa)
    }

    /// The code of the largest finite value.
    fn largest(self) -> u64 {
        match self.specials {
            Specials::Ieee => self.sign_bit() - (1 << self.mantissa) - 1,
            Specials::TopIsNan | Specials::PowersOfTwo => self.sign_bit() - 2,
            Specials::NegativeZeroIsNan | Specials::None => self.sign_bit() - 1,
        }
    }

    /// The greatest finite value.
    pub(crate) fn greatest(self) -> f64 {
        self.decode(self.largest())
    }

    /// The nearest value of this format, ties to even.
    pub(crate) fn round(self, value: f64) -> f64 {
        match self.mantissa {
            52 => value,
            23 => (value as f32).into(),
            _ => self.round_normal(value).unwrap_or_else(|| self.decode(self.encode(value))),
        }
    }

    /// Rounds on the bits of the `f64`, which is quick, but only right away from subnormals and overflow.
    fn round_normal(self, value: f64) -> Option<f64> {
        let (bits, dropped) = (value.to_bits(), 52 - self.mantissa);
        let exponent = (bits >> 52 & 0x7ff) as i32 - 1023 + self.bias;
        let is_normal = self.mantissa > 0 && (1..(self.largest() >> self.mantissa) as i32).contains(&exponent);
        (is_normal || value == 0.0 && self.specials == Specials::Ieee)
            .then(|| f64::from_bits((bits + (1 << (dropped - 1)) - 1 + (bits >> dropped & 1)) >> dropped << dropped))
    }

    pub(crate) fn encode(self, value: f64) -> u64 {
        if self.mantissa == 52 {
            return value.to_bits();
        }
        let sign = if value.is_sign_negative() { self.sign_bit() } else { 0 };
        let magnitude = value.abs();
        let code = if value.is_finite() { self.magnitude_code(magnitude) } else { u64::MAX };
        let overflows = code > self.largest();
        match self.specials {
            Specials::Ieee if value.is_nan() => sign | (self.largest() + 1) | 1 << (self.mantissa - 1),
            Specials::Ieee | Specials::TopIsNan => sign | code.min(self.largest() + 1),
            Specials::NegativeZeroIsNan if overflows => self.sign_bit(),
            Specials::NegativeZeroIsNan if code == 0 => 0,
            Specials::PowersOfTwo if overflows || value <= 0.0 => self.largest() + 1,
            Specials::PowersOfTwo => code,
            Specials::NegativeZeroIsNan | Specials::None => sign | code.min(self.largest()),
        }
    }

    fn magnitude_code(self, magnitude: f64) -> u64 {
        let has_subnormals = self.specials != Specials::PowersOfTwo;
        let least = i32::from(has_subnormals) - self.bias;
        let exponent = ((magnitude.to_bits() >> 52) as i32 - 1023).max(least);
        let units = libm::scalbn(magnitude, self.mantissa as i32 - exponent).round_ties_even() as u64;
        ((((exponent - least) as u64) << self.mantissa) + units).saturating_sub(u64::from(!has_subnormals))
    }

    pub(crate) fn decode(self, bits: u64) -> f64 {
        if self.mantissa == 52 {
            return f64::from_bits(bits);
        }
        let (negative, code) = (bits & self.sign_bit() != 0, bits & (self.sign_bit() - 1));
        let (exponent, fraction) = ((code >> self.mantissa) as i32, code & ((1 << self.mantissa) - 1));
        let magnitude = match self.specials {
            Specials::Ieee if code == self.largest() + 1 => f64::INFINITY,
            Specials::NegativeZeroIsNan if negative && code == 0 => return f64::NAN,
            _ if code > self.largest() => f64::NAN,
            Specials::PowersOfTwo => return libm::scalbn(1.0, exponent - self.bias),
            _ => {
                let units = fraction | u64::from(exponent > 0) << self.mantissa;
                libm::scalbn(units as f64, exponent.max(1) - self.bias - self.mantissa as i32)
            }
        };
        if negative { -magnitude } else { magnitude }
    }

    /// Like [`Self::decode`] for a format of up to 32 bits, but a NaN keeps its payload.
    pub(super) fn widen(self, bits: u64) -> f32 {
        let code = bits & (self.sign_bit() - 1);
        if self.specials != Specials::Ieee || code <= self.largest() {
            return self.decode(bits) as f32;
        }
        let sign = u32::from(bits & self.sign_bit() != 0) << 31;
        f32::from_bits(sign | 0x7f80_0000 | (code << (23 - self.mantissa)) as u32 & 0x007f_ffff)
    }

    /// The inverse of [`Self::widen`].
    pub(super) fn narrow(self, value: f32) -> u64 {
        let payload = u64::from(value.to_bits() & 0x007f_ffff) >> (23 - self.mantissa);
        if self.specials == Specials::Ieee && value.is_nan() && payload != 0 {
            return self.encode(f64::INFINITY.copysign(value.into())) | payload;
        }
        self.encode(value.into())
    }

    /// A value's place among this format's values in order; both zeros are at 0.
    pub(crate) fn ordinal(self, value: f64) -> i64 {
        let code = (self.encode(value) & (self.sign_bit() - 1)) as i64;
        if value < 0.0 { -code } else { code }
    }

    /// The next value of this format after `from`, in the direction of `to`.
    pub(crate) fn next_after(self, from: f64, to: f64) -> f64 {
        if from.is_nan() || to.is_nan() || from == to {
            return if from == to { to } else { f64::NAN };
        }
        let next = self.ordinal(from) + if to > from { 1 } else { -1 };
        self.decode(next.unsigned_abs()).copysign(if next == 0 { from } else { next as f64 })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn half_precision_agrees_with_the_half_crate_on_every_code() {
        let format = FloatFormat::of(FloatKind::F16);
        for bits in 0..=u16::MAX {
            let expected = half::f16::from_bits(bits).to_f32();
            assert!(format.widen(bits.into()) == expected || expected.is_nan());
            assert_eq!(format.narrow(format.widen(bits.into())), u64::from(bits));
            let between = f32::from_bits(expected.to_bits() | 0x1000);
            assert!(format.round(between.into()) == half::f16::from_f32(between).to_f64() || between.is_nan());
        }
    }

    #[test]
    fn quick_rounding_agrees_with_encoding() {
        use FloatKind::*;
        let mut random = fastrand::Rng::with_seed(3);
        for kind in [F4E2M1FN, F6E3M2FN, F8E4M3FN, F8E5M2FNUZ, F8E8M0FNU, BF16, F16, TF32] {
            let format = FloatFormat::of(kind);
            for _ in 0..20_000 {
                let value = libm::scalbn(f64::from(random.i32(-4096..4096) >> random.u32(..13)), random.i32(-30..10));
                assert_eq!(
                    format.round(value).to_bits(),
                    format.decode(format.encode(value)).to_bits(),
                    "{value} {kind:?}"
                );
            }
        }
    }

    #[test]
    fn narrow_formats_overflow_in_their_own_ways() {
        let round = |kind, value| FloatFormat::of(kind).round(value);
        assert_eq!(round(FloatKind::F8E4M3FN, 460.0), 448.0);
        assert!(round(FloatKind::F8E4M3FN, 470.0).is_nan());
        assert_eq!(round(FloatKind::F8E5M2, 1e6), f64::INFINITY);
        assert_eq!(round(FloatKind::F4E2M1FN, -100.0), -6.0);
        assert_eq!(round(FloatKind::F8E4M3FNUZ, -0.0).to_bits(), 0);
        assert_eq!(round(FloatKind::F8E8M0FNU, 5.0), 4.0);
    }
}
