//! Where the values of a float tensor lie in the range of its quantized twin.

use crate::analysis::review::RealRange;
use crate::tensor::{Histogram, Tensor};

const MOST_BINS: usize = 96;

/// The float and the quantized values, counted in the same bins.
#[derive(Clone, Debug, PartialEq)]
pub struct Distribution {
    pub float: Histogram,
    pub quantized: Histogram,
    /// What the quantized type can hold.
    pub range: Option<RealRange>,
}

impl Distribution {
    pub(super) fn new(float: &Tensor, quantized: &Tensor) -> Self {
        let (a, b) = (float.stats(), quantized.stats());
        let counted = Self::histogram(quantized, a.min.min(b.min), a.max.max(b.max));
        let float = float.histogram(counted.low, counted.high, counted.counts.len());
        Self { float, quantized: counted, range: quantized.quant().map(RealRange::of_type) }
    }

    /// Covers `low..=high` with bins that each hold as many of the type's steps. Other bins would look like a comb.
    pub fn histogram(tensor: &Tensor, low: f64, high: f64) -> Histogram {
        let most = (3 * tensor.len().isqrt()).clamp(12, MOST_BINS);
        let (mut low, mut high, mut bins) = if low <= high { (low, high, most) } else { (0.0, 0.0, most) };
        let step = match tensor.quant().map(|uniform| &uniform.scales[..]) {
            Some(&[scale]) => Some(scale),
            None if !tensor.dtype().is_float() && !tensor.dtype().is_complex() => Some(1.0),
            _ => None,
        };
        if let Some(step) = step.filter(|&step| step > 0.0 && low.abs().max(high.abs()) / step < 1e15) {
            low = ((low / step).round() - 0.5) * step;
            let steps = ((high - low) / step).floor() + 1.0;
            let per_bin = (steps / most as f64).ceil();
            bins = ((steps / per_bin).ceil() as usize).clamp(1, most);
            high = low + bins as f64 * per_bin * step;
        } else if low == high {
            let margin = (low.abs() * 0.5).max(0.5);
            low -= margin;
            high += margin;
            bins = 15;
        }
        tensor.histogram(low, high, bins)
    }
}
