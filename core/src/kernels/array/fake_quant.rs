//! Rounding floats to the steps of a range, as quantization-aware training does.

use crate::tensor::{Result, Tensor, ensure};

/// The runtimes' kernels count a value's steps in ways that part at near-ties.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Stepping {
    /// Times the number of steps over the range's width.
    Multiplied,
    /// Over the size of a step.
    Divided,
    /// Times the reciprocal of that size, and from the range's low end, which is also where NaN goes.
    FromLowEnd,
}

pub(crate) struct FakeQuantizer<'a> {
    /// There is one range, or one for each index of the last axis. Each is nudged so that zero is a step.
    pub min: &'a [f32],
    pub max: &'a [f32],
    pub bits: i64,
    pub narrow: bool,
    pub stepping: Stepping,
}

impl FakeQuantizer<'_> {
    /// The rounded values, and which elements lie inside their range.
    pub(crate) fn apply(&self, tensor: &Tensor) -> Result<(Tensor, Tensor)> {
        let &Self { min, max, bits, narrow, stepping } = self;
        ensure!((2..=16).contains(&bits), "the number of bits must be from 2 to 16, not {bits}");
        let fits = min.len() == max.len() && (min.len() == 1 || tensor.shape().last() == Some(&min.len()));
        ensure!(fits, "{} minima and {} maxima do not fit {}", min.len(), max.len(), tensor.type_text());
        let (least, most) = (f32::from(u8::from(narrow)), ((1 << bits) - 1) as f32);
        let nudge = |(&min, &max): (&f32, &f32)| {
            let scale = (max - min) / (most - least);
            let zero_point = (least - min / scale).clamp(least, most).round();
            [(least - zero_point) * scale, (most - zero_point) * scale, scale, (most - least) / (max - min)]
        };
        let ranges: Vec<[f32; 4]> = min.iter().zip(max).map(nudge).collect();
        let round = |(&value, &[low, high, scale, inverse]): (&f32, &[f32; 4])| {
            let steps = |length: f32| if stepping == Stepping::Divided { length / scale } else { length * inverse };
            let above_low = value.max(low).min(high) - low;
            let rounded = match stepping {
                _ if scale == 0.0 => return (0.0, true),
                Stepping::FromLowEnd => (above_low * scale.recip()).round() * scale + low,
                _ if value.is_nan() => value,
                _ => (steps(above_low) - (steps(-low) + 0.5).floor() + 0.5).floor() * scale,
            };
            (rounded, (low..=high).contains(&value))
        };
        let (values, inside): (Vec<_>, Vec<_>) = tensor.f32s().iter().zip(ranges.iter().cycle()).map(round).unzip();
        Ok((Tensor::from_f32s(tensor.dtype(), tensor.shape(), values)?, Tensor::from_bools(tensor.shape(), inside)?))
    }
}
