//! The real values that a type can hold, and those that calibration saw.

use std::fmt;

use super::casts::Cast;
use super::figure;
use crate::ir::{Attr, Op, QuantType, Uniform, Value};

/// Real numbers from `min` to `max`. It prints with five digits, and as one number if both ends read the same.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RealRange {
    pub min: f64,
    pub max: f64,
}

impl RealRange {
    /// What a type can hold. With several scales, what its widest channels can.
    pub fn of_type(uniform: &Uniform) -> Self {
        let ends = uniform.scales.iter().zip(&uniform.zero_points).flat_map(|(scale, &zero_point)| {
            uniform.storage.extremes().map(|stored| scale * (stored - zero_point as f64))
        });
        Self::around(ends)
    }

    /// What calibration saw of a value: from a calibrated type, or from a `stats` or `CustomAggregator` op on the value
    /// or on its float or quantized twin.
    pub fn observed(value: Value) -> Option<Self> {
        let source = value.producer().filter(|&op| Cast::of(op).is_some()).and_then(|op| op.operand(0));
        let converted = value.uses().filter(|used| Cast::of(used.op).is_some()).filter_map(|used| used.op.result(0));
        [value].into_iter().chain(source).chain(converted).find_map(|value| {
            let mut observers = value.uses().filter(|used| used.operand == 0).map(|used| used.op);
            Self::stated(value).or_else(|| observers.find_map(Self::recorded_by))
        })
    }

    /// The range in a value's own type, or on the op that it comes from.
    pub(super) fn stated(value: Value) -> Option<Self> {
        match value.ty().quant() {
            Some(&QuantType::Calibrated { min, max, .. }) => Some(Self { min, max }),
            _ => value.producer().filter(|op| op.result(0) == Some(value)).and_then(Self::recorded_by),
        }
    }

    fn recorded_by(op: Op) -> Option<Self> {
        if !op.is_observer() {
            return None;
        }
        if let Some(&[min, max]) = op.attr("layerStats").and_then(Attr::as_floats).as_deref() {
            return Some(Self { min, max });
        }
        let end = |name| op.attr(name).and_then(Attr::as_float);
        Some(Self { min: end("min")?, max: end("max")? })
    }

    pub(super) fn around(numbers: impl Iterator<Item = f64>) -> Self {
        let empty = Self { min: f64::INFINITY, max: f64::NEG_INFINITY };
        numbers.fold(empty, |range, number| Self { min: range.min.min(number), max: range.max.max(number) })
    }
}

impl fmt::Display for RealRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (min, max) = (figure(self.min), figure(self.max));
        if min == max { f.write_str(&min) } else { write!(f, "{min} … {max}") }
    }
}
