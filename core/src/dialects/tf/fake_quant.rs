//! Quantization by ranges: fake quantization, the older `QuantizeV2` and `Dequantize`, and the calibration of ranges.

use super::operands::*;
use crate::kernels::array::{FakeQuantizer, Stepping};

const MODES: &[&str] = &["MIN_COMBINED", "MIN_FIRST", "SCALED"];

pub(super) const OPS: &[OpDef] = &[
    OpDef::many("CalibrationStatisticsSaver", nothing),
    reals("CustomAggregator", aggregate),
    OpDef::one("Dequantize", dequantize),
    real("FakeQuantWithMinMaxArgs", |cx| Ok(fake_quant(cx, 0)?.0)),
    reals("FakeQuantWithMinMaxArgsGradient", gradient),
    real("FakeQuantWithMinMaxVars", |cx| Ok(fake_quant(cx, 0)?.0)),
    reals("FakeQuantWithMinMaxVarsGradient", gradient),
    real("FakeQuantWithMinMaxVarsPerChannel", |cx| Ok(fake_quant(cx, 0)?.0)),
    reals("FakeQuantWithMinMaxVarsPerChannelGradient", gradient),
    real("QuantizeAndDequantizeV2", |cx| round_trip(cx, cx.int_or("num_bits", 8)?, false)),
    real("QuantizeAndDequantizeV3", |cx| round_trip(cx, int(cx, 3)?, true)),
    real("QuantizeAndDequantizeV4", |cx| round_trip(cx, cx.int_or("num_bits", 8)?, false)),
    OpDef::many("QuantizeV2", quantize),
];

/// The range follows the input among the operands, or else is in the attributes.
fn fake_quant(cx: &Cx, input: usize) -> Result<(Tensor, Tensor)> {
    let end = |operand: usize, name: &str, default: f64| match cx.optional(operand)? {
        Some(values) => Ok::<_, Error>(values.f32s().into_owned()),
        None => Ok(vec![cx.float_or(name, default)? as f32]),
    };
    let (min, max) = (&end(input + 1, "min", -6.0)?, &end(input + 2, "max", 6.0)?);
    let stepping = if cx.name.ends_with("Vars") { Stepping::Divided } else { Stepping::Multiplied };
    let bits = cx.int_or("num_bits", 8)?;
    FakeQuantizer { min, max, bits, narrow: cx.flag("narrow_range")?, stepping }.apply(cx.tensor(input)?)
}

/// The gradient goes to the input where that is in range, and elsewhere to the end that it is clamped to.
fn gradient(cx: &mut Cx) -> Result<Values> {
    let (gradient, input) = (cx.tensor(0)?, cx.tensor(1)?);
    let (rounded, inside) = fake_quant(cx, 1)?;
    let zero = array::real_zero(gradient)?;
    let mut gradients = vec![masked(gradient, &inside)?];
    if let Some(min) = cx.optional(2)? {
        let outside = kernels::select(&inside, &zero, gradient)?;
        let others = 0..input.rank() as i64 - min.rank() as i64;
        for side in [Predicate::Lt, Predicate::Gt] {
            let clamped = kernels::select(&kernels::compare(side, input, &rounded)?, &outside, &zero)?;
            gradients.push(sum(&clamped, &others.clone().collect::<Vec<_>>())?);
        }
    }
    results(gradients)
}

/// Gives each element's value from the element, and the ends of the range for its index along the op's `axis`.
fn by_range(input: &Tensor, axis: i64, ends: [&Tensor; 2], value: &dyn Fn(f32, f32, f32) -> f32) -> Result<Tensor> {
    let [min, max] = ends.map(|end| super::uniform::along(end, axis, input.shape()));
    let (min, max) = (kernels::broadcast_to(&min?, input.shape())?, kernels::broadcast_to(&max?, input.shape())?);
    let (values, min, max) = (input.f32s(), min.f32s(), max.f32s());
    Tensor::from_f32s(
        DType::F32,
        input.shape(),
        (0..input.len()).map(|at| value(values[at], min[at], max[at])).collect(),
    )
}

/// The largest scale at which this end of a range is within so many steps of zero.
fn fitting(steps: f32, end: f32) -> f32 {
    if steps * end > 0.0 { steps / end } else { f32::MAX }
}

/// `QuantizeAndDequantize`: the scale is the largest that keeps both ends of the range. Only a given range clamps.
fn round_trip(cx: &Cx, bits: i64, given_by_default: bool) -> Result<Tensor> {
    ensure!((1..62).contains(&bits), "the number of bits cannot be {bits}");
    let (input, axis, narrow) = (cx.tensor(0)?, cx.int_or("axis", -1)?, i64::from(cx.flag("narrow_range")?));
    let half = 1i64 << (bits - 1);
    let [least, most] = if cx.flag_or("signed_input", true)? { [narrow - half, half - 1] } else { [0, 2 * half - 1] };
    let (least, most, to_even) =
        (least as f32, most as f32, choice(cx, "round_mode", &["HALF_TO_EVEN", "HALF_UP"])? == 0);
    let others: Vec<i64> = (0..input.rank() as i64).filter(|&other| other != axis).collect();
    let is_given = cx.flag_or("range_given", given_by_default)?;
    let end = |operand, op| match is_given {
        true => cx.tensor(operand).cloned(),
        false => array::reduce_axes(op, input, &others, false),
    };
    let rounded = by_range(input, axis, [&end(1, Binary::Min)?, &end(2, Binary::Max)?], &|value, min, max| {
        let (scale, step, min, max) = match fitting(least, min) < fitting(most, max) {
            true => (fitting(least, min), min / least, min, most * (min / least)),
            false => (fitting(most, max), max / most, least * (max / most), max),
        };
        let steps = scale * if is_given && !value.is_nan() { value.min(max).max(min) } else { value };
        step * if to_even { steps.round_ties_even() } else { (steps + 0.5).floor() }
    })?;
    kernels::convert(&rounded, input.dtype())
}

/// The range is first widened to hold zero, and to be of some width.
fn quantize(cx: &mut Cx) -> Result<Values> {
    let (input, dtype, mode) = (cx.tensor(0)?, declared(cx, 0)?, choice(cx, "mode", MODES)?);
    ensure!(dtype.is_integer(), "the result should be of integers, not {dtype}");
    let to_even = choice(cx, "round_mode", &["HALF_AWAY_FROM_ZERO", "HALF_TO_EVEN"])? == 1;
    let (narrow, narrowest) = (cx.flag("narrow_range")? && mode == 2, cx.float_or("ensure_minimum_range", 0.01)?);
    let (least, most) = (dtype.int_range().0 as f32 + f32::from(narrow), dtype.int_range().1 as f32);
    let widened = |min: f64, max: f64| max.max(min.min(0.0) + narrowest * min.abs().max(max.abs()).max(1.0)).max(0.0);
    let max = kernels::zip(cx.tensor(1)?, cx.tensor(2)?, DType::F32, &widened)?;
    let min = each(cx.tensor(1)?, &|min| min.min(0.0))?;
    let symmetric = |min: f32, max: f32| fitting(least, min).min(fitting(most, max));
    let stored = by_range(input, cx.int_or("axis", -1)?, [&min, &max], &|value, min, max| {
        let scale = (most - least) / (max - min);
        let stored = match mode {
            1 if value.is_nan() => 0.0,
            _ if value.is_nan() => return dtype.int_range().0 as f32,
            0 => ((value - min) * scale + least).round(),
            1 => (value * scale).round() - (min * scale).round() + least,
            _ if to_even => (value * symmetric(min, max)).round_ties_even(),
            _ => (value * symmetric(min, max)).round(),
        };
        // TensorFlow clamps to the real value of `least`, and flushes that to zero where it is subnormal.
        stored.max(if mode == 2 && (least / symmetric(min, max)).is_subnormal() { 0.0 } else { least }).min(most)
    })?;
    let end = |stored: f32| {
        kernels::zip(&min, &max, DType::F32, &|min: f64, max: f64| {
            f64::from(stored / symmetric(min as f32, max as f32))
        })
    };
    let ends = if mode == 2 { [end(least)?, end(most)?] } else { [min, max] };
    results([kernels::convert(&stored, dtype)?].into_iter().chain(ends))
}

fn dequantize(cx: &mut Cx) -> Result<Tensor> {
    let (input, mode) = (cx.tensor(0)?, choice(cx, "mode", MODES)?);
    ensure!(input.dtype().is_integer(), "expected integers, found {}", input.type_text());
    let ((least, most), narrow) = (input.dtype().int_range(), f32::from(cx.flag("narrow_range")?));
    let (least, most) = (least as f32, most as f32);
    let reals = by_range(input, cx.int_or("axis", -1)?, [cx.tensor(1)?, cx.tensor(2)?], &|stored, min, max| {
        let step = (max - min) / (most - least);
        match mode {
            1 if step != 0.0 => (min / step).round() * step + (stored - least) * step,
            0 | 1 => min + (stored - least) * step,
            _ if least == 0.0 => stored * (max / most),
            _ => stored * (min / (least + narrow)).max(max / most),
        }
    })?;
    kernels::convert(&reals, declared(cx, 0).unwrap_or(DType::F32))
}

/// Passes its input on, with its least and largest value. The histogram methods also count it in bins whose
/// width is a power of two.
fn aggregate(cx: &mut Cx) -> Result<Values> {
    let (input, bins) = (cx.tensor(0)?, cx.int_or("num_bins", 0)?);
    let flat = array::reshape(input, &[-1])?;
    let (min, max) =
        (kernels::reduce(Binary::Min, &flat, &[0], None)?, kernels::reduce(Binary::Max, &flat, &[0], None)?);
    let mut counts = vec![0; room_for(&[bins.max(0) as usize], DType::I64)?];
    if bins > 1 {
        let (min, max) = (min.to_float()?, max.to_float()?);
        let width = ((max - min) / (bins - 1) as f64).log2().ceil().exp2();
        let lowest = (min / width).floor() * width;
        flat.floats()
            .iter()
            .for_each(|value| counts[(((value - lowest) / width) as usize).min(bins as usize - 1)] += 1);
    }
    results([input.clone(), min, max, int_list(DType::I64, &counts)?].into_iter().take(cx.op.results().len()))
}
