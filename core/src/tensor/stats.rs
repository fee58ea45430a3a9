//! Summaries of a tensor's real values: dequantized, and the magnitudes of complex ones.

use super::{DType, Data, Lane, Tensor};
use crate::tensor::quant::Parameters;

const BATCH: usize = 1 << 10;

/// The range, mean and deviation are of the finite values, and NaN if there are none.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stats {
    pub count: usize,
    pub nans: usize,
    pub infinities: usize,
    pub zeros: usize,
    pub min: f64,
    pub max: f64,
    pub mean: f64,
    pub deviation: f64,
}

impl Stats {
    /// The largest finite magnitude.
    pub fn peak(&self) -> Option<f64> {
        Some(self.max.max(-self.min)).filter(|peak| !peak.is_nan())
    }
}

/// Counts of the finite values in equal bins from `low` to `high`.
#[derive(Clone, Debug, PartialEq)]
pub struct Histogram {
    pub low: f64,
    pub high: f64,
    pub counts: Vec<usize>,
}

/// How far apart two values are. A NaN or an infinity is infinitely far from all but its like.
pub(crate) fn distance(a: f64, b: f64) -> f64 {
    match (a - b).abs() {
        _ if a == b || a.is_nan() && b.is_nan() => 0.0,
        apart if apart.is_nan() => f64::INFINITY,
        apart => apart,
    }
}

impl Tensor {
    /// Fills `out` with the real values from `start` on. Panics past the end.
    pub fn read_reals(&self, start: usize, out: &mut [f64]) {
        if let Data::Complex(values) = self.data() {
            return out.iter_mut().zip(&values[start..]).for_each(|(out, value)| *out = value.norm());
        }
        f64::load(self.data(), self.dtype(), start, out);
        match self.quant().map(|uniform| Parameters::new(uniform, self.shape())) {
            Some(Ok(parameters)) => parameters.stretches(start, out).for_each(|(values, scale, zero_point)| {
                values.iter_mut().for_each(|value| *value = scale * (*value - zero_point));
            }),
            Some(Err(_)) => out.fill(f64::NAN),
            None => {}
        }
    }

    /// One real value. Panics past the end.
    pub fn real_at(&self, index: usize) -> f64 {
        let mut value = [0.0];
        self.read_reals(index, &mut value);
        value[0]
    }

    pub(crate) fn reals(&self) -> Vec<f64> {
        let mut values = vec![0.0; self.len()];
        self.read_reals(0, &mut values);
        values
    }

    /// Up to `most` real values from all over the tensor, taken at the same places in any tensor of this length.
    pub(crate) fn sampled_reals(&self, most: usize) -> impl Iterator<Item = f64> {
        let stride = self.len().div_ceil(most).max(1);
        // A fixed stride may be a multiple of the last axis, and then sees only one channel.
        let place = move |(count, start): (usize, usize)| start + count * 7 % stride.min(self.len() - start);
        (0..self.len()).step_by(stride).enumerate().map(place).map(|at| self.real_at(at))
    }

    fn visit_reals(&self, visit: &mut dyn FnMut(&[f64])) {
        let len = if self.dtype() == DType::String { 0 } else { self.len() };
        let mut buffer = vec![0.0; len.min(BATCH)];
        for start in (0..len).step_by(BATCH) {
            let batch = &mut buffer[..BATCH.min(len - start)];
            self.read_reals(start, batch);
            visit(batch);
        }
    }

    pub(crate) fn is_finite(&self) -> bool {
        match self.data() {
            // Without an early exit, the loop is vectorized.
            Data::F32(values) => values.iter().fold(true, |all, value| all & value.is_finite()),
            Data::F64(values) => values.iter().all(|value| value.is_finite()),
            Data::Complex(values) => values.iter().all(|value| value.is_finite()),
            _ => true,
        }
    }

    pub fn stats(&self) -> Stats {
        let (mut nans, mut infinities, mut zeros, mut finite) = (0, 0, 0, 0usize);
        let (mut min, mut max, mut sum, mut squares) = (f64::INFINITY, f64::NEG_INFINITY, 0.0, 0.0);
        // Sums are taken around the first value, so that a large mean does not swallow the deviation.
        let mut origin = None;
        self.visit_reals(&mut |values| {
            for &value in values {
                if value.is_finite() {
                    let offset = value - *origin.get_or_insert(value);
                    (min, max) = (min.min(value), max.max(value));
                    (sum, squares) = (sum + offset, squares + offset * offset);
                    (finite, zeros) = (finite + 1, zeros + usize::from(value == 0.0));
                } else {
                    *(if value.is_nan() { &mut nans } else { &mut infinities }) += 1;
                }
            }
        });
        let (origin, shift) = (origin.unwrap_or(f64::NAN), sum / finite as f64);
        let or_nan = |value: f64| if finite == 0 { f64::NAN } else { value };
        let deviation = or_nan((squares / finite as f64 - shift * shift).max(0.0).sqrt());
        let (min, max, mean) = (or_nan(min), or_nan(max), origin + shift);
        Stats { count: self.len(), nans, infinities, zeros, min, max, mean, deviation }
    }

    /// Values outside `low..=high` are left out.
    pub(crate) fn histogram(&self, low: f64, high: f64, bins: usize) -> Histogram {
        let mut counts = vec![0; bins.max(1)];
        let (last, per_unit) = (counts.len() - 1, counts.len() as f64 / (high - low));
        self.visit_reals(&mut |values| {
            for &value in values.iter().filter(|value| value.is_finite() && (low..=high).contains(value)) {
                counts[(((value - low) * per_unit) as usize).min(last)] += 1;
            }
        });
        Histogram { low, high, counts }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn non_finite_values_are_counted_apart() {
        let tensor = Tensor::parse("[0, 2, 4, nan, -inf]", DType::F32).unwrap();
        let stats = tensor.stats();
        assert_eq!((stats.nans, stats.infinities, stats.zeros), (1, 1, 1));
        assert_eq!((stats.min, stats.max, stats.mean), (0.0, 4.0, 2.0));
        assert_eq!(tensor.histogram(0.0, 4.0, 2).counts, [1, 2]);
    }
}
