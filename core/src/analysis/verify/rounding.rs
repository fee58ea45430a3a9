//! What a sound device may do to a value: how far one op may move it, and noise of that size to see how it spreads.

use std::sync::Arc;

use super::VerifyOptions;
use crate::analysis::contrast::Deviation;
use crate::analysis::contrast::events::is_constant;
use crate::analysis::contrast::rerun::{Arithmetic, rerun};
use crate::analysis::contrast::yardstick::Allowance;
use crate::eval::{Datum, Precision, Program};
use crate::ir::{FloatKind, Op};
use crate::ops::Family;
use crate::tensor::{DType, FloatFormat, Half, Tensor};

/// Kernels for `f32` approximate their functions, and so are off by far more than a rounding.
const F32_SHARE: f64 = 1e-4;
const F64_SHARE: f64 = 1e-9;
/// How many roundings one op may make in a narrower float.
const ROUNDINGS: f64 = 6.0;
/// GPUs flush what is below the least normal `f16` to zero.
const LEAST_F16: f64 = 6.2e-5;
/// A 16-bit activation is interpolated from a table, which may be off by this share of the type's range.
const TABLE_SHARE: f64 = 1.0 / 4096.0;
/// The deviation of the noise that is added to a float, as a share of what one op may do.
const NOISE_SHARE: f64 = 0.125;
/// Two roundings of nearly the same value differ in about this share of the elements.
const FLIPPED: f64 = 1.0 / 6.0;
/// Most of the elements at an end of their range were far past it.
const FLIPPED_AT_AN_END: f64 = 0.01;
/// In a tensor with fewer elements all are flipped, or most draws would flip none.
const FEW: usize = 32;
/// Rounding to a narrow float leaves a tensor within this share of what it was.
const ROUNDED: f64 = 0.05;

fn unit(kind: FloatKind) -> f64 {
    0.5f64.powi(FloatFormat::of(kind).mantissa_bits() as i32 + 1)
}

fn holds(kind: FloatKind, tensor: &Tensor) -> bool {
    let format = FloatFormat::of(kind);
    (0..tensor.len()).map(|index| tensor.float_at(index)).all(|value| value.is_nan() || format.round(value) == value)
}

/// The narrow float that a captured tensor has plainly been rounded to.
pub(super) fn rounded_to(expected: &Tensor, found: &Tensor) -> Option<FloatKind> {
    let is_wide = matches!(expected.dtype(), DType::F32 | DType::F64);
    let kind = [FloatKind::BF16, FloatKind::F16].into_iter().find(|&kind| is_wide && holds(kind, found))?;
    // One value in eight that `f16` holds is a `bf16` too.
    let kind = if found.len() < 8 && holds(FloatKind::F16, found) { FloatKind::F16 } else { kind };
    let is_near = || Deviation::between(expected, found, expected).is_some_and(|it| it.share() < ROUNDED);
    (!holds(kind, expected) && is_near()).then_some(kind)
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Rounding {
    pub precision: FloatKind,
    steps: f64,
    relative: Option<f64>,
}

impl Rounding {
    pub(super) fn new(options: &VerifyOptions, precision: FloatKind) -> Self {
        Self { precision, steps: options.steps, relative: options.relative }
    }

    /// What the device holds such a tensor in.
    fn kind(self, tensor: &Tensor) -> FloatKind {
        match tensor.dtype().real() {
            DType::Float(own) if unit(own) > unit(self.precision) || self.precision == FloatKind::F32 => own,
            _ => self.precision,
        }
    }

    fn relative(self, kind: FloatKind) -> f64 {
        self.relative.unwrap_or(match kind {
            FloatKind::F64 => F64_SHARE,
            FloatKind::F32 => F32_SHARE,
            narrow => (ROUNDINGS * unit(narrow)).min(0.25),
        })
    }

    pub(super) fn allowance(self, op: Op, expected: &Tensor) -> Allowance {
        let kind = self.kind(expected);
        let relative = self.relative(kind);
        let range = expected.quant().map_or(0.0, |it| it.storage.max as f64 - it.storage.min as f64);
        let table = if op.family() == Family::Activation { range * TABLE_SHARE } else { 0.0 };
        // A tensor that is small throughout must not be lost in the absolute allowance.
        let stats = (kind != FloatKind::F16 && expected.quant().is_none()).then(|| expected.stats());
        let top = stats.map(|it| it.max.abs().max(it.min.abs())).filter(|&top| top > 0.0).unwrap_or(1.0);
        let absolute = if kind == FloatKind::F16 { LEAST_F16 } else { relative.min(F32_SHARE) * top.min(0.01) };
        Allowance { steps: self.steps.max(table), relative, absolute, greatest: FloatFormat::of(kind).greatest() }
    }
}

/// How far rounding after each addition moves a result that is a sum. A `bf16` is summed in something wider.
fn spread_of_sums(op: Op, operands: &[Datum], result: &Tensor, kind: FloatKind) -> f64 {
    let mut sizes: Vec<f64> = operands.iter().filter_map(Datum::as_tensor).map(|it| it.len() as f64).collect();
    sizes.sort_by(|a, b| b.total_cmp(a));
    let terms = match (op.family(), &sizes[..]) {
        (Family::Layer, [a, b, ..]) => (a * b / result.len() as f64).sqrt(),
        (Family::Reduction, [a, ..]) => a / result.len() as f64,
        _ => return 0.0,
    };
    let roundings = if kind == FloatKind::F16 || kind.bits() >= 32 { terms } else { terms.min(4.0) };
    let stats = result.stats();
    let size = Some(stats.mean.hypot(stats.deviation)).filter(|it| it.is_finite()).unwrap_or(0.0);
    0.5 * unit(kind) * roundings.sqrt() * size
}

fn computes(op: Op) -> bool {
    matches!(
        op.family(),
        Family::Layer | Family::Activation | Family::Elementwise | Family::Reduction | Family::Quantization
    )
}

/// Adds a sound device's rounding to a run, in a different way for each seed.
pub(super) struct Shaker<'a> {
    program: &'a Arc<Program>,
    /// For a device in `f16`, the program as one that also sums in that runs it.
    narrow: Option<Arc<Program>>,
    rounding: Rounding,
    random: fastrand::Rng,
}

impl<'a> Shaker<'a> {
    pub(super) fn new(program: &'a Arc<Program>, rounding: Rounding, seed: u64) -> Self {
        let precision = Precision { half: Half::F16, narrow_accumulators: true };
        let narrow = (rounding.precision == FloatKind::F16).then(|| program.in_precision(Some(precision)));
        Self { program, narrow, rounding, random: fastrand::Rng::with_seed(seed) }
    }

    /// Bell-shaped, with a deviation of 1.
    fn noise(&mut self) -> f64 {
        let bits = self.random.u64(..);
        (0..3).map(|part| (bits >> (21 * part) & 0x1f_ffff) as f64).sum::<f64>() / f64::from(1 << 20) - 3.0
    }

    /// Moves each float by a share of its size, and by `spread`. Small whole numbers are flags and counts, and stay.
    fn floats(&mut self, tensor: &Tensor, spread: f64) -> Option<Tensor> {
        let share = NOISE_SHARE * self.rounding.relative(self.rounding.kind(tensor));
        let mut values = tensor.dtype().is_float().then(|| tensor.floats().into_owned())?;
        for value in
            values.iter_mut().filter(|value| value.is_finite() && (value.fract() != 0.0 || value.abs() > 256.0))
        {
            *value += self.noise() * (share * value.abs() + spread);
        }
        Tensor::from_floats(tensor.dtype(), tensor.shape(), &values).ok()
    }

    fn steps(&mut self, tensor: &Tensor) -> Option<Tensor> {
        let storage = &tensor.quant()?.storage;
        let mut stored = tensor.ints().into_owned();
        for value in &mut stored {
            let is_at_an_end = *value <= storage.min || *value >= storage.max;
            if tensor.len() < FEW || self.random.f64() < if is_at_an_end { FLIPPED_AT_AN_END } else { FLIPPED } {
                *value += if *value <= storage.min || *value < storage.max && self.random.bool() { 1 } else { -1 };
            }
        }
        Tensor::from_ints(tensor.element().clone(), tensor.shape(), &stored).ok()
    }

    /// A layer with quantized weights and a float input may quantize that input in any way, or not at all.
    fn hybrid(&mut self, op: Op, operands: &[Datum]) -> Option<Vec<Datum>> {
        let tensors = || operands.iter().enumerate().filter_map(|(at, it)| Some((at, it.as_tensor()?)));
        tensors().find(|(_, it)| op.family() == Family::Layer && (it.quant().is_some() || it.dtype() == DType::I8))?;
        let (position, input) = tensors().find(|(_, it)| it.dtype().is_float()).filter(|(at, _)| *at != 1)?;
        let stats = input.stats();
        let step = stats.max.abs().max(stats.min.abs()) / 127.0;
        let shaken = self.floats(input, step / 12f64.sqrt())?;
        rerun(self.program, op.id(), operands, &|at| (at == position).then_some(&shaken), Arithmetic::Declared)
    }

    /// What a sum loses on the way depends on each channel's weights, which even noise does not know.
    fn summed_narrowly(&self, op: Op, operands: &[Datum]) -> Option<Vec<Datum>> {
        let narrow = self.narrow.as_ref().filter(|_| op.family() == Family::Layer)?;
        rerun(narrow, op.id(), operands, &|_| None, Arithmetic::Declared)
    }

    /// `is_judged` tells the results that are about to be compared, whose allowance has their own last rounding.
    pub(super) fn shake(
        &mut self,
        op: Op,
        operands: &[Datum],
        results: &mut [Datum],
        is_judged: &dyn Fn(usize) -> bool,
    ) {
        let is_float = results.first().and_then(Datum::as_tensor).is_some_and(|it| it.dtype().is_float());
        if let Some(again) = is_float
            .then(|| self.hybrid(op, operands).or_else(|| self.summed_narrowly(op, operands)))
            .flatten()
            .filter(|it| it.len() == results.len())
        {
            results.clone_from_slice(&again);
        }
        for (index, (datum, value)) in results.iter_mut().zip(op.results()).enumerate() {
            let Some(tensor) = datum.as_tensor().filter(|it| !it.is_empty()) else { continue };
            let kind = self.rounding.kind(tensor);
            let shaken = match tensor.quant() {
                // The noise of a layer's sums stands for the rounding of its weights, which are large.
                None if op.is_constant() && value.uses().all(|it| it.op.family() != Family::Layer) => {
                    narrowed(tensor, kind)
                }
                _ if !computes(op) || is_constant(value) => None,
                Some(_) if is_judged(index) => None,
                Some(_) => self.steps(tensor),
                None => self.floats(tensor, spread_of_sums(op, operands, tensor, kind)),
            };
            if let Some(shaken) = shaken {
                *datum = shaken.into();
            }
        }
    }

    /// A kernel rounds on the way, as if its float operands were a little off. Integers are exact, if they were that.
    pub(super) fn operand(&mut self, tensor: &Tensor, is_off_grid: bool) -> Tensor {
        if is_off_grid { self.steps(tensor) } else { self.floats(tensor, 0.0) }.unwrap_or_else(|| tensor.clone())
    }
}

fn narrowed(tensor: &Tensor, kind: FloatKind) -> Option<Tensor> {
    let format = FloatFormat::of(kind);
    let round = |&value: &f64| Some(format.round(value)).filter(|it| it.is_finite()).unwrap_or(value);
    let is_wider = tensor.dtype().is_float() && tensor.dtype() != DType::Float(kind);
    let values: Vec<f64> = is_wider.then(|| tensor.floats().iter().map(round).collect())?;
    Tensor::from_floats(tensor.dtype(), tensor.shape(), &values).ok()
}
