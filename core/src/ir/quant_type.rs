//! Quantized types, as numbers.

use super::FloatKind;

#[derive(Clone, Debug, PartialEq)]
pub enum QuantType {
    Uniform(Uniform),
    /// A float whose observed range is known.
    Calibrated {
        expressed: FloatKind,
        min: f64,
        max: f64,
    },
    /// A storage type whose scale is still to be chosen.
    Any {
        storage: QuantStorage,
        expressed: Option<FloatKind>,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct QuantStorage {
    /// As MLIR prints it: `i8` or `u8`, also where the text says `si8` or `ui8`. Or `f8E5M2`, or `quantile<u4:f16>`.
    pub name: Box<str>,
    pub bits: u32,
    pub(crate) signed: bool,
    /// The least stored value, narrow range applied.
    pub min: i64,
    pub max: i64,
    pub encoding: StorageEncoding,
}

/// Which number the stored bits stand for, before the zero point and the scale.
#[derive(Clone, Debug, PartialEq)]
pub enum StorageEncoding {
    Integer,
    Float,
    /// The bits choose one of these. There is at least one.
    Quantiles(Box<[f64]>),
}

impl QuantStorage {
    /// The least and the greatest number that it stands for.
    pub fn extremes(&self) -> [f64; 2] {
        let StorageEncoding::Quantiles(table) = &self.encoding else { return [self.min as f64, self.max as f64] };
        [f64::min, f64::max].map(|pick| table.iter().copied().fold(f64::NAN, pick))
    }
}

/// `real = scale * (stored - zero_point)`. There is at least one scale, and a zero point for each.
#[derive(Clone, Debug, PartialEq)]
pub struct Uniform {
    pub storage: QuantStorage,
    pub(crate) expressed: FloatKind,
    pub granularity: Granularity,
    pub scales: Vec<f64>,
    pub zero_points: Vec<i64>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Granularity {
    PerTensor,
    PerAxis(usize),
    /// Blocks of `(axis, size)`. The scales are a row-major tensor of shape `grid`.
    SubChannel {
        blocks: Vec<(usize, i64)>,
        grid: Vec<usize>,
    },
}

impl Uniform {
    pub fn axis(&self) -> Option<usize> {
        match self.granularity {
            Granularity::PerAxis(axis) => Some(axis),
            _ => None,
        }
    }
}
