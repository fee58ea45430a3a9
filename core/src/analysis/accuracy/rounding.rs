//! What a narrow type does to the values that the float model has in its place.

use crate::analysis::contrast::each_batch;
use crate::analysis::review::RealRange;
use crate::tensor::quant::Parameters;
use crate::tensor::{Half, Tensor};

#[derive(Clone, Copy, Debug)]
pub(super) struct RoundingTally {
    count: usize,
    nonzero: usize,
    /// Values that are not zero, and become it.
    zeroed: usize,
    /// The sum of their sizes.
    zeroed_size: f64,
    /// Values more than half a step outside the type's range.
    clipped: usize,
    /// The squared errors that clipping makes, and those to expect of rounding.
    clipping: f64,
    rounding: f64,
    signal: f64,
    /// Of the finite values.
    pub reach: RealRange,
    /// What the type can hold.
    pub range: RealRange,
    /// The widest, for a quantized type.
    pub step: Option<f64>,
}

impl RoundingTally {
    /// Of `values` in the type of `typed`, which has their shape. A float type rounds only if there is a `half`.
    pub(super) fn new(values: &Tensor, typed: &Tensor, half: Option<Half>) -> Option<Self> {
        let step = typed.quant().map(|uniform| uniform.scales.iter().copied().fold(0.0, f64::max));
        let of_half = || half.map(|half| RealRange { min: -half.greatest(), max: half.greatest() });
        let mut tally = Self {
            count: values.len(),
            nonzero: 0,
            zeroed: 0,
            zeroed_size: 0.0,
            clipped: 0,
            clipping: 0.0,
            rounding: 0.0,
            signal: 0.0,
            reach: RealRange { min: f64::INFINITY, max: f64::NEG_INFINITY },
            range: typed.quant().map(RealRange::of_type).or_else(of_half)?,
            step,
        };
        let parameters = typed.quant().map(|uniform| Parameters::new(uniform, typed.shape())).transpose().ok()?;
        each_batch(values, &mut |start, batch| {
            if let Some((parameters, uniform)) = parameters.as_ref().zip(typed.quant()) {
                for (values, scale, zero_point) in parameters.stretches(start, batch) {
                    let [least, most] = [uniform.storage.min, uniform.storage.max].map(|it| it as f64 - zero_point);
                    tally.count_in(values, [(least - 0.5) * scale, (most + 0.5) * scale], scale / 2.0);
                    tally.rounding += values.len() as f64 * scale * scale / 12.0;
                }
            } else if let Some(half) = half {
                let (least_exponent, bits) = if half == Half::F16 { (-24, 11) } else { (-133, 8) };
                let signal = tally.signal;
                tally.count_in(batch, [-half.greatest(), half.greatest()], 2f64.powi(least_exponent - 1));
                tally.rounding += (tally.signal - signal) * 4f64.powi(-bits) / 6.0;
            }
            true
        });
        Some(tally)
    }

    /// Sizes below `least` become zero.
    fn count_in(&mut self, values: &[f64], [low, high]: [f64; 2], least: f64) {
        for &value in values {
            let size = value.abs();
            let is_zeroed = size > 0.0 && size < least;
            self.nonzero += usize::from(size > 0.0);
            self.zeroed += usize::from(is_zeroed);
            self.zeroed_size += if is_zeroed { size } else { 0.0 };
            // A float type holds an infinity, as of a mask.
            self.clipped += usize::from(!(low..=high).contains(&value) && (self.step.is_some() || size.is_finite()));
            if size.is_finite() {
                self.clipping += (value - high).max(low - value).max(0.0).powi(2);
                self.signal += value * value;
                self.reach = RealRange { min: self.reach.min.min(value), max: self.reach.max.max(value) };
            }
        }
    }

    pub(super) fn gather(sum: &mut Option<Self>, more: Option<Self>) {
        *sum = sum.iter().copied().chain(more).reduce(|a, b| Self {
            count: a.count + b.count,
            nonzero: a.nonzero + b.nonzero,
            zeroed: a.zeroed + b.zeroed,
            zeroed_size: a.zeroed_size + b.zeroed_size,
            clipped: a.clipped + b.clipped,
            clipping: a.clipping + b.clipping,
            rounding: a.rounding + b.rounding,
            signal: a.signal + b.signal,
            reach: RealRange { min: a.reach.min.min(b.reach.min), max: a.reach.max.max(b.reach.max) },
            ..a
        });
    }

    /// Of the values that are not zero.
    pub(super) fn zeroed_share(&self) -> f64 {
        self.zeroed as f64 / self.nonzero.max(1) as f64
    }

    pub(super) fn mean_zeroed_size(&self) -> f64 {
        self.zeroed_size / self.zeroed.max(1) as f64
    }

    pub(super) fn clipped_share(&self) -> f64 {
        self.clipped as f64 / self.count.max(1) as f64
    }

    /// Whether what the range cuts off is the greater harm. A float that overflows is infinitely wrong.
    pub(super) fn mostly_clips(&self) -> bool {
        self.clipped > 0 && (self.step.is_none() || self.clipping > self.rounding)
    }

    /// The RMS error of rounding, as a share of the values' RMS.
    pub(super) fn rounding_share(&self) -> f64 {
        (self.rounding / self.signal).sqrt().min(1.0)
    }
}
