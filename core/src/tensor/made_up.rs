//! Values for a tensor that nobody supplied.

use std::str::FromStr;

use super::{Complex, DType, Data, Element, Lane, Result, Tensor, room_for};

const BATCH: usize = 1 << 10;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Fill {
    /// Floats between -1 and 1, a quantized type's whole range, and integers that are 0 or 1.
    #[default]
    Random,
    Zeros,
    Ones,
    /// Floats rising from 0 towards 1, a quantized type's whole range, and integers counting from 0.
    Ramp,
}

impl Fill {
    pub const ALL: &[Self] = &[Self::Random, Self::Zeros, Self::Ones, Self::Ramp];

    pub fn name(self) -> &'static str {
        match self {
            Self::Random => "random",
            Self::Zeros => "zeros",
            Self::Ones => "ones",
            Self::Ramp => "ramp",
        }
    }
}

impl FromStr for Fill {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Self::ALL.iter().copied().find(|fill| fill.name() == name).ok_or("expected random, zeros, ones or ramp")
    }
}

impl Tensor {
    /// The same arguments always give the same values. Zeros and ones of a quantized type are real ones.
    pub(crate) fn made_up(element: impl Into<Element>, shape: &[usize], fill: Fill, seed: u64) -> Result<Self> {
        let element = element.into();
        let (dtype, len) = (element.dtype, room_for(shape, element.dtype)?);
        match (fill, element.quant()) {
            (Fill::Zeros, None) => return Self::zeros(element, shape),
            (Fill::Zeros | Fill::Ones, Some(_)) => {
                return crate::tensor::quant::quantize(&Self::made_up(DType::F32, shape, fill, seed)?, &element);
            }
            _ => {}
        }
        let mut random = fastrand::Rng::with_seed(seed);
        // From 0 up to, but not including, 1.
        let mut share = |index: usize| if fill == Fill::Ramp { index as f64 / len as f64 } else { random.f64() };
        let mut value = |index: usize| match (fill, element.quant(), dtype) {
            (Fill::Ones, ..) => 1.0,
            (_, Some(uniform), _) => {
                let (least, most) = (uniform.storage.min as f64, uniform.storage.max as f64);
                (least + share(index) * (most - least + 1.0)).floor()
            }
            (Fill::Ramp, _, DType::Float(_) | DType::Complex(_)) => share(index),
            (Fill::Ramp, _, DType::String) => index as f64,
            (Fill::Ramp, ..) => (index as i128 % (dtype.int_range().1 + 1)) as f64,
            (_, _, DType::Float(_) | DType::Complex(_)) => 2.0 * share(index) - 1.0,
            _ => share(index).round(),
        };
        let mut data = Data::with_capacity(dtype, len);
        for indices in (0..len).step_by(BATCH).map(|start| start..len.min(start + BATCH)) {
            match dtype {
                DType::Complex(_) if fill == Fill::Random => {
                    Lane::store(
                        &indices.map(|at| Complex::new(value(at), value(at))).collect::<Vec<_>>(),
                        dtype,
                        &mut data,
                    );
                }
                DType::String => Lane::store(&indices.map(|at| value(at) as i64).collect::<Vec<_>>(), dtype, &mut data),
                _ => Lane::store(&indices.map(&mut value).collect::<Vec<_>>(), dtype, &mut data),
            }
        }
        Self::new(element, shape, data)
    }
}
