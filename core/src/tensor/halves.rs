//! The two 16-bit floats that accelerators compute in, and rounding whole tensors to them.

use std::fmt;

use super::{Complex, DType, Data, FloatFormat, Result, Tensor};
use crate::ir::FloatKind;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Half {
    F16,
    BF16,
}

/// Without a branch, so that loops over it are vectorized.
#[inline]
pub(crate) fn round_to_f16(value: f32) -> f32 {
    const EXPONENT: u32 = 0x7f80_0000;
    let size = value.abs();
    // Adding a power of two that is 2^13 times as large pushes out the 13 bits that f16 lacks.
    let shift = f32::from_bits(size.to_bits() & EXPONENT).clamp(1.0 / 16384.0, 65536.0) * 8192.0;
    let rounded = (size + shift) - shift;
    (if rounded > 65504.0 { f32::INFINITY } else { rounded }).copysign(value)
}

#[inline]
pub(crate) fn round_to_bf16(value: f32) -> f32 {
    let bits = value.to_bits();
    if value.is_nan() { value } else { f32::from_bits((bits + 0x7fff + (bits >> 16 & 1)) & 0xffff_0000) }
}

impl Half {
    pub const ALL: [Self; 2] = [Self::F16, Self::BF16];

    pub(crate) fn format(self) -> FloatFormat {
        FloatFormat::of(if self == Self::F16 { FloatKind::F16 } else { FloatKind::BF16 })
    }

    pub fn greatest(self) -> f64 {
        self.format().greatest()
    }

    /// The tensor in its own type, with its floats rounded to this one. `None` if that changes nothing.
    pub(crate) fn round(self, tensor: &Tensor) -> Result<Option<Tensor>> {
        let format = self.format();
        let dtype = tensor.dtype();
        let rounded = match (tensor.data(), dtype) {
            (Data::F32(values), DType::Float(_)) => {
                let values = match self {
                    Self::F16 => values.iter().map(|&value| round_to_f16(value)).collect(),
                    Self::BF16 => values.iter().map(|&value| round_to_bf16(value)).collect(),
                };
                Tensor::from_f32s(dtype, tensor.shape(), values)?
            }
            (Data::F64(values), _) => {
                Tensor::new(dtype, tensor.shape(), values.iter().map(|&value| format.round(value)).collect::<Vec<_>>())?
            }
            (Data::Complex(values), _) => {
                let round = |z: &Complex| Complex::new(format.round(z.re), format.round(z.im));
                Tensor::new(dtype, tensor.shape(), values.iter().map(round).collect::<Vec<_>>())?
            }
            _ => return Ok(None),
        };
        Ok(Some(rounded).filter(|rounded| rounded != tensor))
    }
}

impl fmt::Display for Half {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::F16 { "f16" } else { "bf16" })
    }
}

#[test]
fn rounding_agrees_with_the_half_crate() {
    let mut random = fastrand::Rng::with_seed(5);
    let ties = (0..=u16::MAX).map(|code| half::f16::from_bits(code).to_f32().to_bits() | 0x1000);
    let edges = [65519.99, 65520.0, f32::MAX, f32::INFINITY, 2.9802322e-8, 2.9802326e-8, -0.0].map(f32::to_bits);
    for value in ties.chain(edges).chain((0..200_000).map(|_| random.u32(..))).map(f32::from_bits) {
        let same = |ours: f32, theirs: f32| ours.to_bits() == theirs.to_bits() || ours.is_nan() && theirs.is_nan();
        assert!(same(round_to_f16(value), half::f16::from_f32(value).to_f32()), "{value:e}");
        assert!(same(round_to_bf16(value), half::bf16::from_f32(value).to_f32()), "{value:e}");
    }
}
