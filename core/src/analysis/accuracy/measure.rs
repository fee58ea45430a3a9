//! How far one tensor's real values are from another's. Knows no op.

use crate::analysis::review::RealRange;
use crate::tensor::quant::Parameters;
use crate::tensor::{Histogram, Tensor, distance};

const BATCH: usize = 1 << 10;
const MOST_BINS: usize = 96;

/// The differences between some values and their references. A NaN or infinity on one side only is infinitely wrong.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Noise {
    count: usize,
    signal: f64,
    squares: f64,
    /// The sum of squares in quantization steps, if the type has them.
    steps: Option<f64>,
    largest: f64,
}

impl Noise {
    /// `None` unless the shapes are the same. Steps are those of `typed`, which has that shape too.
    pub(super) fn between(values: &Tensor, reference: &Tensor, typed: &Tensor) -> Option<Self> {
        if values.shape() != reference.shape() {
            return None;
        }
        let parameters = parameters(typed);
        let (mut noise, mut steps) = (Self { count: values.len(), ..Self::default() }, 0.0);
        let (mut got, mut wanted) = ([0.0; BATCH], [0.0; BATCH]);
        for start in (0..values.len()).step_by(BATCH) {
            let len = BATCH.min(values.len() - start);
            values.read_reals(start, &mut got[..len]);
            reference.read_reals(start, &mut wanted[..len]);
            for (index, (&got, &wanted)) in (start..).zip(got[..len].iter().zip(&wanted)) {
                let error = distance(got, wanted);
                noise.signal += if wanted.is_finite() { wanted * wanted } else { 0.0 };
                noise.squares += error * error;
                noise.largest = noise.largest.max(error);
                steps += parameters.as_ref().map_or(0.0, |parameters| (error / parameters.at(index).0).powi(2));
            }
        }
        Some(Self { steps: parameters.map(|_| steps), ..noise })
    }

    /// Adds `more` to what is in `sum`.
    pub(super) fn gather(sum: &mut Option<Self>, more: Option<Self>) {
        let Some(more) = more else { return };
        let sum = sum.get_or_insert_default();
        *sum = Self {
            count: sum.count + more.count,
            signal: sum.signal + more.signal,
            squares: sum.squares + more.squares,
            steps: more.steps.map(|steps| steps + sum.steps.unwrap_or(0.0)),
            largest: sum.largest.max(more.largest),
        };
    }

    /// The signal to quantization noise ratio in decibels. Infinite if there is no error.
    pub fn sqnr(&self) -> f64 {
        if self.squares == 0.0 { f64::INFINITY } else { 10.0 * (self.signal / self.squares).log10() }
    }

    pub fn largest(&self) -> f64 {
        self.largest
    }

    pub(crate) fn rmse(&self) -> f64 {
        (self.squares / self.count.max(1) as f64).sqrt()
    }

    /// The RMSE in quantization steps. Rounding alone gives about 0.29. `None` for a float type.
    pub(crate) fn rmse_over_scale(&self) -> Option<f64> {
        self.steps.map(|steps| (steps / self.count.max(1) as f64).sqrt())
    }
}

fn parameters(tensor: &Tensor) -> Option<Parameters<'_>> {
    Parameters::new(tensor.quant()?, tensor.shape()).ok()
}

/// How many of `wanted` lie more than half a step outside what the type of `typed` can hold.
pub(super) fn clipped(wanted: &Tensor, typed: &Tensor) -> Option<usize> {
    let (parameters, storage) = (parameters(typed)?, &typed.quant()?.storage);
    let held = storage.min as f64 - 0.5..=storage.max as f64 + 0.5;
    let (mut count, mut batch) = (0, [0.0; BATCH]);
    for start in (0..wanted.len()).step_by(BATCH) {
        let batch = &mut batch[..BATCH.min(wanted.len() - start)];
        wanted.read_reals(start, batch);
        let is_clipped = |&(index, value): &(usize, &f64)| {
            let (scale, zero_point) = parameters.at(index);
            !held.contains(&(value / scale + zero_point as f64))
        };
        count += (start..).zip(&*batch).filter(is_clipped).count();
    }
    Some(count)
}

/// The float and the quantized values, counted in the same bins.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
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
            (low, high, bins) = (low - margin, high + margin, 15);
        }
        tensor.histogram(low, high, bins)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tensor::DType;

    fn noise(values: &str, reference: &str) -> Noise {
        let [values, reference] = [values, reference].map(|text| Tensor::parse(text, DType::F32).unwrap());
        Noise::between(&values, &reference, &values).unwrap()
    }

    #[test]
    fn an_error_of_a_tenth_is_twenty_decibels() {
        let noise = noise("[11, -9]", "[10, -10]");
        assert_eq!((noise.sqnr(), noise.largest(), noise.rmse(), noise.rmse_over_scale()), (20.0, 1.0, 1.0, None));
    }

    #[test]
    fn a_nan_is_wrong_unless_both_have_it() {
        assert_eq!(noise("[nan, inf, 1]", "[nan, inf, 1]").sqnr(), f64::INFINITY);
        assert_eq!(noise("[nan, 1]", "[2, 1]").sqnr(), f64::NEG_INFINITY);
    }
}
