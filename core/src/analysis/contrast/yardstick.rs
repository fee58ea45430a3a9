//! Errors as multiples of what one rounding may cause, so that those of large and of small elements compare.

use super::bands::Bands;
use super::deviation::{each_batch, scales};
use super::tolerance::unclamped;
use crate::tensor::{Complex, DType, Tensor, distance};

/// How far each kind of element may move.
#[derive(Clone, Copy, Debug)]
pub(in crate::analysis) struct Allowance {
    pub steps: f64,
    /// A share of a float's size, or of the median size of the elements like it if that is larger.
    pub relative: f64,
    pub absolute: f64,
    /// Floats below minus this are all alike: a mask is as good when it has overflowed.
    pub greatest: f64,
}

/// Errors in allowances.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(in crate::analysis) struct Excess {
    pub worst: f64,
    pub rms: f64,
    /// The largest error itself, and the most by which one passes its allowance.
    pub largest: f64,
    pub beyond: f64,
    /// The elements that are NaN or infinite on one side only, which the other figures leave out.
    pub non_finite: usize,
}

impl Excess {
    pub(in crate::analysis) fn max(self, other: Self) -> Self {
        let non_finite = self.non_finite.max(other.non_finite);
        Self {
            worst: self.worst.max(other.worst),
            rms: self.rms.max(other.rms),
            largest: self.largest.max(other.largest),
            beyond: self.beyond.max(other.beyond),
            non_finite,
        }
    }
}

impl Allowance {
    /// Calls `visit` with the index, the error and the allowance of each element that differs. The two have one shape.
    pub(in crate::analysis) fn each_error(
        self,
        reference: &Tensor,
        values: &Tensor,
        visit: &mut dyn FnMut(usize, f64, f64),
    ) {
        if reference == values {
            return;
        }
        let dtype = reference.dtype();
        let scales = scales(reference);
        if dtype == DType::String || scales.is_none() && !dtype.real().is_float() {
            let differs = |&index: &usize| match dtype {
                DType::String => reference.text_at(index) != values.text_at(index),
                _ => reference.int_at(index) != values.int_at(index),
            };
            return (0..reference.len()).filter(differs).for_each(|index| visit(index, 1.0, 0.5));
        }
        let bands = scales.is_none().then(|| Bands::of(reference));
        let allowed = |index: usize, value: f64| match (&scales, &bands) {
            (Some(scales), _) => self.steps * scales.at(index).0,
            (_, Some(bands)) => self.absolute + self.relative * value.abs().max(bands.around(value).typical),
            _ => 0.0,
        };
        let mut others = Vec::new();
        each_batch(reference, &mut |start, wanted| {
            others.resize(wanted.len(), 0.0);
            values.read_reals(start, &mut others);
            for (index, (&wanted, &got)) in (start..).zip(wanted.iter().zip(&others)) {
                let error = match dtype {
                    DType::Complex(_) if wanted.is_finite() && got.is_finite() => {
                        (reference.lane_at::<Complex>(index) - values.lane_at::<Complex>(index)).norm()
                    }
                    _ if wanted <= -self.greatest && got <= -self.greatest => 0.0,
                    _ => distance(unclamped(wanted), unclamped(got)),
                };
                if error > 0.0 {
                    // Scales are `f32`, so whole steps come out a little more or less.
                    visit(
                        index,
                        error,
                        (allowed(index, if wanted.is_finite() { wanted } else { 0.0 }) * (1.0 + 1e-6))
                            .max(f64::MIN_POSITIVE),
                    );
                }
            }
            true
        });
    }

    pub(in crate::analysis) fn excess(self, reference: &Tensor, values: &Tensor) -> Excess {
        let mut found = Excess::default();
        let mut squares = 0.0;
        self.each_error(reference, values, &mut |_, error, allowed| match error.is_finite() {
            true => {
                found.worst = found.worst.max(error / allowed);
                found.largest = found.largest.max(error);
                found.beyond = found.beyond.max(error - allowed);
                squares += (error / allowed).powi(2);
            }
            false => found.non_finite += 1,
        });
        Excess { rms: (squares / reference.len().max(1) as f64).sqrt(), ..found }
    }
}
