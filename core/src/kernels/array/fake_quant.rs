//! Rounding floats to the steps of a range, as quantization-aware training does.

use crate::tensor::{Result, Tensor, ensure};

/// There is one range, or one for each index of the last axis. Each is nudged so that zero is a step.
/// Also returns which elements lie inside their range.
pub(crate) fn fake_quant(
    tensor: &Tensor,
    min: &[f32],
    max: &[f32],
    bits: i64,
    narrow: bool,
) -> Result<(Tensor, Tensor)> {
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
        let zero = (-low * inverse + 0.5).floor();
        let clamped = if value.is_nan() { value } else { value.max(low).min(high) };
        let steps = ((clamped - low) * inverse - zero + 0.5).floor();
        (if scale == 0.0 { 0.0 } else { steps * scale }, (low..=high).contains(&value))
    };
    let (values, inside): (Vec<f32>, Vec<bool>) = tensor.f32s().iter().zip(ranges.iter().cycle()).map(round).unzip();
    Ok((Tensor::from_f32s(tensor.dtype(), tensor.shape(), values)?, Tensor::from_bools(tensor.shape(), inside)?))
}
