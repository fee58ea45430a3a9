//! How far one tensor's real values are from another's. Knows no op.

use crate::tensor::quant::Parameters;
use crate::tensor::{Tensor, distance};
use crate::wording::{counted, short_number};

/// How many elements are read at a time.
const BATCH: usize = 256;

/// How an error in one element is judged.
#[derive(Clone, Copy)]
pub(super) struct Leeway {
    /// How far apart the values are that the element can have; 0 at full precision.
    pub step: f64,
    pub allowed: f64,
}

/// The differences between some values and their references. A NaN or infinity on one side only is infinitely wrong.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Deviation {
    pub(super) count: usize,
    signal: f64,
    squares: f64,
    /// The sum of the squared errors in steps, if the values have steps.
    pub(super) squared_steps: Option<f64>,
    /// The largest difference of real values. Infinite if shapes differ, or only one has a NaN or an infinity.
    pub largest: f64,
    /// The largest in quantization steps, where the values are quantized.
    pub steps: Option<f64>,
    /// How many elements are past the tolerance.
    pub outliers: usize,
}

/// Calls `visit` with the index and the real values of each batch, until it says to stop.
pub(in crate::analysis) fn each_batch(tensor: &Tensor, visit: &mut dyn FnMut(usize, &mut [f64]) -> bool) {
    let mut buffer = [0.0; BATCH];
    for start in (0..tensor.len()).step_by(BATCH) {
        let batch = &mut buffer[..BATCH.min(tensor.len() - start)];
        tensor.read_reals(start, batch);
        if !visit(start, batch) {
            return;
        }
    }
}

pub(super) fn scales(tensor: &Tensor) -> Option<Parameters<'_>> {
    Parameters::new(tensor.quant()?, tensor.shape()).ok()
}

impl Deviation {
    /// Of tensors that cannot be set side by side.
    pub(in crate::analysis) fn unlike(count: usize) -> Self {
        Self { count, squares: f64::INFINITY, largest: f64::INFINITY, outliers: count.max(1), ..Self::default() }
    }

    /// The two have one shape. `leeway` gets the index and both values of each element that differs, and gives
    /// `None` for one that does not count.
    pub(super) fn measure(
        reference: &Tensor,
        values: &Tensor,
        leeway: &dyn Fn(usize, f64, f64) -> Option<Leeway>,
        stops_at_outlier: bool,
    ) -> Self {
        let mut found = Self { count: reference.len(), ..Self::default() };
        let mut buffer = [0.0; BATCH];
        each_batch(reference, &mut |start, wanted| {
            let got = &mut buffer[..wanted.len()];
            values.read_reals(start, got);
            for (index, (&wanted, &got)) in (start..).zip(wanted.iter().zip(&*got)) {
                found.signal += if wanted.is_finite() { wanted * wanted } else { 0.0 };
                let error = distance(wanted, got);
                let Some(Leeway { step, allowed }) = (error > 0.0).then(|| leeway(index, wanted, got)).flatten() else {
                    continue;
                };
                found.squares += error * error;
                found.largest = found.largest.max(error);
                found.outliers += usize::from(error.is_infinite() || error > allowed);
                if step > 0.0 {
                    *found.squared_steps.get_or_insert(0.0) += (error / step).powi(2);
                    found.steps = Some(found.steps.unwrap_or(0.0).max(error / step));
                }
            }
            !stops_at_outlier || found.outliers == 0
        });
        found
    }

    /// `None` unless the shapes are the same. Steps are those of `typed`, which has that shape too.
    pub(in crate::analysis) fn between(reference: &Tensor, values: &Tensor, typed: &Tensor) -> Option<Self> {
        if values.shape() != reference.shape() {
            return None;
        }
        let scales = scales(typed);
        let leeway = |index: usize, _, _| {
            Some(Leeway { step: scales.as_ref().map_or(0.0, |scales| scales.at(index).0), allowed: f64::INFINITY })
        };
        let found = Self::measure(reference, values, &leeway, false);
        Some(Self { squared_steps: scales.as_ref().map(|_| found.squared_steps.unwrap_or(0.0)), ..found })
    }

    /// Of the elements of both together.
    pub(in crate::analysis) fn with(self, other: Self) -> Self {
        let both = |a: Option<f64>, b: Option<f64>, join: fn(f64, f64) -> f64| a.into_iter().chain(b).reduce(join);
        Self {
            count: self.count + other.count,
            signal: self.signal + other.signal,
            squares: self.squares + other.squares,
            squared_steps: both(self.squared_steps, other.squared_steps, |a, b| a + b),
            largest: self.largest.max(other.largest),
            steps: both(self.steps, other.steps, f64::max),
            outliers: self.outliers + other.outliers,
        }
    }

    /// Adds `more` to what is in `sum`.
    pub(in crate::analysis) fn gather(sum: &mut Option<Self>, more: Option<Self>) {
        *sum = sum.iter().copied().chain(more).reduce(Self::with);
    }

    /// The largest error in a few characters: `3 steps`, `0.021`.
    pub fn brief(&self) -> String {
        match self.steps {
            _ if self.largest.is_infinite() => "not alike".into(),
            Some(steps) => counted(steps.round() as usize, "step"),
            None => short_number(self.largest),
        }
    }

    /// The signal to noise ratio in decibels. Infinite if there is no error.
    pub fn sqnr(&self) -> f64 {
        -20.0 * self.share().log10()
    }

    /// The RMS error as a share of the reference's RMS value.
    pub(in crate::analysis) fn share(&self) -> f64 {
        if self.squares == 0.0 { 0.0 } else { (self.squares / self.signal).sqrt() }
    }

    pub(in crate::analysis) fn rmse(&self) -> f64 {
        (self.squares / self.count.max(1) as f64).sqrt()
    }

    /// The RMS error in steps. Rounding alone gives about 0.29. `None` at full precision.
    pub(in crate::analysis) fn rms_steps(&self) -> Option<f64> {
        self.squared_steps.map(|squares| (squares / self.count.max(1) as f64).sqrt())
    }
}

/// The largest error, such as `0.0213 (1.0 steps)`.
impl std::fmt::Display for Deviation {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.largest {
            f64::INFINITY => return f.write_str("shape, NaN or infinity"),
            0.0 => return f.write_str("0"),
            largest if (1e-3..1e4).contains(&largest) => write!(f, "{}", (largest * 1e4).round() / 1e4)?,
            largest => write!(f, "{largest:.2e}")?,
        }
        self.steps.map_or(Ok(()), |steps| write!(f, " ({steps:.1} steps)"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tensor::DType;

    fn deviation(values: &[f64], reference: &[f64]) -> Deviation {
        let [values, reference] =
            [values, reference].map(|it| Tensor::from_floats(DType::F32, &[it.len()], it).unwrap());
        Deviation::between(&reference, &values, &values).unwrap()
    }

    #[test]
    fn an_error_of_a_tenth_is_twenty_decibels() {
        let found = deviation(&[11.0, -9.0], &[10.0, -10.0]);
        assert_eq!((found.sqnr(), found.largest, found.rmse(), found.rms_steps()), (20.0, 1.0, 1.0, None));
    }

    #[test]
    fn a_nan_is_wrong_unless_both_have_it() {
        let odd = [f64::NAN, f64::INFINITY, 1.0];
        assert_eq!(deviation(&odd, &odd).sqnr(), f64::INFINITY);
        assert_eq!(deviation(&[f64::NAN, 1.0], &[2.0, 1.0]).sqnr(), f64::NEG_INFINITY);
    }
}
