//! When two tensors count as the same. Knows no op and no snapshot.

use super::grain::Grain;
use crate::ir::FloatKind;
use crate::tensor::{Complex, DType, Tensor, distance};

/// How many elements are read at a time, and sampled for a typical size.
const CHUNK: usize = 256;

/// How far a pass may move a result without being blamed.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tolerances {
    /// For floats, a share of the element's size, or of the tensor's median size if that is larger.
    pub relative: f64,
    /// For floats, added to the above.
    pub absolute: f64,
    /// For what is quantized or narrower than `f32`, or is computed from that: steps of the coarse type.
    pub steps: f64,
}

impl Default for Tolerances {
    fn default() -> Self {
        Self { relative: 1e-4, absolute: 1e-6, steps: 4.0 }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Sample {
    pub tensor: Tensor,
    pub grain: Grain,
}

/// How far a tensor is from the one that it should equal.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Deviation {
    /// The largest difference of real values. Infinite if shapes differ, or only one has a NaN or an infinity.
    pub largest: f64,
    /// The same in quantization steps, where the values are quantized.
    pub steps: Option<f64>,
    /// How many elements are past the tolerance.
    pub outliers: usize,
}

impl Deviation {
    pub(super) fn worse(self, other: Self) -> Self {
        let steps = self.steps.into_iter().chain(other.steps).reduce(f64::max);
        Self { largest: self.largest.max(other.largest), steps, outliers: self.outliers + other.outliers }
    }
}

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

fn median_size(tensor: &Tensor) -> f64 {
    let sampled = tensor.sampled_reals(CHUNK).map(f64::abs);
    let mut sizes: Vec<f64> = sampled.filter(|size| size.is_finite() && *size > 0.0).collect();
    sizes.sort_by(f64::total_cmp);
    sizes.get(sizes.len().saturating_sub(1) / 2).copied().unwrap_or(0.0)
}

/// Complex numbers as pairs of floats, and a quantized tensor as its integers if the other has been lowered to those.
fn comparable(tensor: &Tensor, other: &Tensor) -> Option<Tensor> {
    if tensor.dtype().is_complex() {
        let parts: Vec<f64> = tensor.lanes::<Complex>().iter().flat_map(|it| [it.re, it.im]).collect();
        return Tensor::from_floats(DType::Float(FloatKind::F64), &[parts.len()], &parts).ok();
    }
    (tensor.quant().is_some() && other.quant().is_none()).then(|| tensor.retyped(other.dtype()).ok())?
}

impl Tolerances {
    /// The deviation, and the root mean square of the differences in steps.
    fn measure(&self, old: &Sample, new: &Sample, stop_at_outlier: bool) -> (Deviation, f64) {
        let unlike = Deviation { largest: f64::INFINITY, steps: None, outliers: new.tensor.len().max(1) };
        let is = |test: fn(DType) -> bool| [old, new].map(|it| test(it.tensor.dtype()));
        if old.tensor.shape() != new.tensor.shape() || is(DType::is_complex)[0] != is(DType::is_complex)[1] {
            return (unlike, 0.0);
        }
        if is(|dtype| dtype == DType::String).contains(&true) {
            return (if old.tensor == new.tensor { Deviation::default() } else { unlike }, 0.0);
        }
        let (a, b) = (comparable(&old.tensor, &new.tensor), comparable(&new.tensor, &old.tensor));
        let is_lowered = a.is_some() != b.is_some();
        let step = if is_lowered { 1.0 } else { old.grain.step_towards(new.grain) };
        let (a, b) = (a.as_ref().unwrap_or(&old.tensor), b.as_ref().unwrap_or(&new.tensor));
        let is_exact = step == 0.0 && !a.dtype().is_float() && !b.dtype().is_float();
        let (relative, absolute) =
            if is_exact { (0.0, 0.0) } else { (self.relative, self.absolute + self.steps * step) };
        let typical = median_size(a);
        let (mut found, mut squares, mut values) = (Deviation::default(), 0.0, [[0.0; CHUNK]; 2]);
        for start in (0..a.len()).step_by(CHUNK) {
            let [olds, news] = values.each_mut().map(|chunk| &mut chunk[..CHUNK.min(a.len() - start)]);
            a.read_reals(start, olds);
            b.read_reals(start, news);
            for (&old, &new) in olds.iter().zip(&*news) {
                let error = distance(old, new);
                found.largest = found.largest.max(error);
                found.outliers +=
                    usize::from(error.is_infinite() || error > absolute + relative * old.abs().max(typical));
                squares += error * error;
            }
            if stop_at_outlier && found.outliers > 0 {
                break;
            }
        }
        if is_exact && found.outliers == 0 && a.dtype().bits() == 64 && a.ints() != b.ints() {
            // Past 2^53, integers that differ are equal as floats.
            (found.largest, found.outliers) = (1.0, 1);
        }
        found.steps = (step > 0.0 && (old.grain.is_quantized || new.grain.is_quantized)).then(|| found.largest / step);
        (found, if step > 0.0 { (squares / a.len().max(1) as f64).sqrt() / step } else { 0.0 })
    }

    pub(super) fn deviation(&self, old: &Sample, new: &Sample) -> Deviation {
        self.measure(old, new, false).0
    }

    /// Stricter than a deviation with no outliers: rounding moves most elements by under a step, and a shift does not.
    pub(super) fn are_twins(&self, old: &Sample, new: &Sample) -> bool {
        let (deviation, spread) = self.measure(old, new, true);
        deviation.outliers == 0 && spread <= 1.001
    }
}
