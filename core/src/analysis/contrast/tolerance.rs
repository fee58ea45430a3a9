//! When two tensors count as the same, and when saying so means nothing. Knows no op and no snapshot.

use super::deviation::{Deviation, Leeway, each_batch, scales};
use super::grain::{Grain, Sample};
use crate::ir::FloatKind;
use crate::tensor::{Complex, DType, Tensor};

/// However few bits a float has, it may not move by more than this share of its size, or one step.
const WIDEST_SHARE: f64 = 0.25;
/// A quantized value may not move by more than this share of its type's range, or one step.
const WIDEST_SHARE_OF_RANGE: f64 = 0.125;
/// Rounding moves most elements by less than this share of what it may move one by. A shift moves them all.
const RMS_SHARE: f64 = 0.25;

/// The reference's elements that say nothing, because the inputs were made up and it is not defined for them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(in crate::analysis) enum Undefined {
    #[default]
    Nowhere,
    Nan,
    NanOrInfinite,
}

/// How far a value may move without being wrong.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tolerances {
    /// For floats, a share of the element's size, or of the median size of the elements like it if that is larger.
    pub relative: f64,
    /// For floats, added to the above.
    pub absolute: f64,
    /// For what is quantized or narrower than `f32`, or is computed from that: steps of the coarse type.
    pub steps: f64,
    undefined: Undefined,
    /// The absolute tolerance shrinks for a tensor that is small throughout.
    is_scaled: bool,
    /// Steps do not count.
    is_strict: bool,
}

impl Default for Tolerances {
    fn default() -> Self {
        let undefined = Undefined::Nowhere;
        Self { relative: 1e-4, absolute: 1e-6, steps: 4.0, undefined, is_scaled: false, is_strict: false }
    }
}

/// Why a wrong value could have passed for this one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Dullness {
    NotFinite,
    Constant,
    Saturated,
    WithinTolerance,
}

/// Complex numbers as pairs of floats, and a quantized tensor as its integers if the other has been lowered to those.
fn comparable(sample: &Sample, other: &Tensor) -> Option<Sample> {
    let tensor = &sample.tensor;
    if tensor.dtype().is_complex() {
        let parts: Vec<f64> = tensor.lanes::<Complex>().iter().flat_map(|it| [it.re, it.im]).collect();
        return Tensor::from_floats(DType::Float(FloatKind::F64), &[parts.len()], &parts).ok().map(Sample::fine);
    }
    let stored =
        (tensor.quant().is_some() && other.quant().is_none()).then(|| tensor.retyped(other.dtype()).ok())??;
    Some(Sample::new(stored, sample.grain.in_whole_steps()))
}

/// Unsigned integers as the signless ones of the same bits, if the other has been lowered to those.
fn signless(old: &Sample, new: &Tensor) -> Option<Sample> {
    let is_lowered = matches!((old.tensor.dtype(), new.dtype()), (DType::UInt(was), DType::Int(is)) if was == is);
    let is_plain = old.tensor.quant().is_none() && new.quant().is_none();
    (is_lowered && is_plain).then(|| crate::kernels::convert(&old.tensor, new.dtype()).ok().map(Sample::fine))?
}

/// LiteRT's kernels clamp an infinity to the largest float.
pub(super) fn unclamped(value: f64) -> f64 {
    if value.abs() == f64::from(f32::MAX) { value * f64::INFINITY } else { value }
}

impl Tolerances {
    pub(in crate::analysis) fn ignoring(self, undefined: Undefined) -> Self {
        Self { undefined, ..self }
    }

    /// For the values inside a program, which may be tiny and still matter.
    pub(in crate::analysis) fn scaled(self) -> Self {
        Self { is_scaled: true, ..self }
    }

    pub(in crate::analysis) fn strict(self) -> Self {
        Self { is_strict: true, ..self }
    }

    /// For the error of one float op on the reference's operands, where none has added up.
    pub(in crate::analysis) fn for_one_op(self) -> Self {
        Self { relative: self.relative / 10.0, absolute: self.absolute / 10.0, ..self }
    }

    /// For an element of `reference` with this value. `scale` is its own quantization step, if it has one.
    fn leeway(&self, reference: &Sample, grain: Grain, value: f64, scale: Option<f64>) -> Leeway {
        let band = reference.bands().around(value);
        let size = value.abs().max(band.typical);
        let top = reference.bands().top();
        let absolute = if self.is_scaled && top > 0.0 { self.absolute.min(self.relative * top) } else { self.absolute };
        let fine = absolute + self.relative * size;
        if self.is_strict {
            return Leeway { step: 0.0, allowed: fine };
        }
        let step = scale.unwrap_or_else(|| grain.step_near(band.top));
        let steps = self.steps.min((grain.levels * WIDEST_SHARE_OF_RANGE).max(1.0));
        let share = (self.steps * grain.spacing).min(WIDEST_SHARE.max(grain.spacing));
        Leeway { step: step + grain.spacing * size, allowed: fine + steps * step + share * size }
    }

    fn measure(&self, old: &Sample, new: &Sample, stops_at_outlier: bool) -> Deviation {
        let unlike = Deviation::unlike(new.tensor.len());
        let is = |test: fn(DType) -> bool| [old, new].map(|it| test(it.tensor.dtype()));
        if old.tensor.shape() != new.tensor.shape() || is(DType::is_complex)[0] != is(DType::is_complex)[1] {
            return unlike;
        }
        if old.tensor == new.tensor {
            return Deviation::default();
        }
        if is(|dtype| dtype == DType::String).contains(&true) {
            return unlike;
        }
        let plain_old = comparable(old, &new.tensor).or_else(|| signless(old, &new.tensor));
        let plain_new = comparable(new, &old.tensor);
        let old = plain_old.as_ref().unwrap_or(old);
        let new = plain_new.as_ref().unwrap_or(new);
        let grain = if plain_new.is_some() { new.grain } else { old.grain.towards(new.grain) };
        let is_exact = !grain.is_coarse() && !old.tensor.dtype().is_float() && !new.tensor.dtype().is_float();
        let scales = scales(&old.tensor).or_else(|| scales(&new.tensor).filter(|_| !old.grain.is_coarse()));
        let leeway = |index: usize, wanted: f64, got: f64| match self.undefined {
            _ if is_exact => Some(Leeway { step: 0.0, allowed: 0.0 }),
            _ if unclamped(wanted) == unclamped(got) => None,
            Undefined::Nan if wanted.is_nan() => None,
            Undefined::NanOrInfinite if !unclamped(wanted).is_finite() => None,
            _ => Some(self.leeway(old, grain, wanted, scales.as_ref().map(|scales| scales.at(index).0))),
        };
        let mut found = Deviation::measure(&old.tensor, &new.tensor, &leeway, stops_at_outlier);
        if is_exact && found.outliers == 0 && old.tensor.dtype().bits() == 64 && old.tensor.ints() != new.tensor.ints()
        {
            // Past 2^53, integers that differ are equal as floats.
            found.largest = 1.0;
            found.outliers = 1;
        }
        found.steps = found.steps.filter(|_| grain.is_quantized);
        found
    }

    pub(in crate::analysis) fn deviation(&self, old: &Sample, new: &Sample) -> Deviation {
        self.measure(old, new, false)
    }

    /// Whether rounding can have caused a deviation. The RMS of a few errors varies more than that of many.
    pub(in crate::analysis) fn allow(&self, deviation: &Deviation) -> bool {
        let by_chance = (1.0 - RMS_SHARE) / (deviation.count.max(1) as f64).sqrt();
        let is_spread_thin = deviation.rms_steps().is_none_or(|rms| rms <= self.steps * (RMS_SHARE + by_chance) + 1e-3);
        deviation.outliers == 0 && is_spread_thin
    }

    pub(in crate::analysis) fn agree(&self, old: &Sample, new: &Sample) -> bool {
        self.allow(&self.measure(old, new, true))
    }

    /// `None` if their agreeing is evidence.
    pub(in crate::analysis) fn dullness(&self, old: &Sample, new: &Sample) -> Option<Dullness> {
        let tensor = &old.tensor;
        if tensor.dtype() == DType::String || tensor.is_empty() {
            return None;
        }
        let scales = scales(tensor);
        let is_at_an_end = |index: usize, value: f64| {
            scales.as_ref().zip(tensor.quant()).is_some_and(|(scales, uniform)| {
                let (scale, zero_point) = scales.at(index);
                let stored = (value / scale).round() as i64 + zero_point;
                stored <= uniform.storage.min || stored >= uniform.storage.max
            })
        };
        let mut least = f64::INFINITY;
        let mut most = f64::NEG_INFINITY;
        let mut nans = 0;
        let mut is_saturated = true;
        each_batch(tensor, &mut |start, values| {
            for (index, &value) in (start..).zip(&*values) {
                nans += usize::from(value.is_nan());
                is_saturated = is_saturated && is_at_an_end(index, value);
                if unclamped(value).is_finite() {
                    least = least.min(value);
                    most = most.max(value);
                }
            }
            true
        });
        let grain = old.grain.towards(new.grain);
        let is_exact = !grain.is_coarse() && !tensor.dtype().is_float();
        if tensor.len() == 1 && !is_exact && least <= most {
            least = least.min(0.0);
            most = most.max(0.0);
        }
        let allowed = || self.leeway(old, grain, least.abs().min(most.abs()), None).allowed;
        match () {
            _ if least > most || 2 * nans > tensor.len() => Some(Dullness::NotFinite),
            _ if tensor.len() == 1 && is_exact => None,
            _ if least == most => Some(Dullness::Constant),
            _ if is_saturated => Some(Dullness::Saturated),
            _ if is_exact || *tensor == new.tensor || most - least > allowed() => None,
            _ => Some(Dullness::WithinTolerance),
        }
    }
}
