//! Warnings about scales that an op ties to each other.

use super::casts::Cast;
use super::{RealRange, Warn, WarningKind, figure};
use crate::ir::{Op, Uniform, Value};
use crate::ops::Family;

/// Scales are computed in f32, and some printers keep only seven digits.
const SAME_SCALE: f64 = 1e-5;
/// A bias that is off by less than this is off by less than the rounding of what it is added to.
const SAME_BIAS_SCALE: f64 = 1e-3;

pub(super) fn check(op: Op, warn: Warn) {
    if let Some(message) = wrong_bias(op) {
        warn(op, WarningKind::BiasScale, message);
    }
    if let Some(message) = changed_scale(op) {
        warn(op, WarningKind::ChangedScale, message);
    }
}

fn close(a: f64, b: f64, tolerance: f64) -> bool {
    (a - b).abs() <= tolerance * a.abs().max(b.abs())
}

/// Whether the same stored integers mean the same in both. The axis is left out, as a transpose may move it.
pub(super) fn same_parameters(a: &Uniform, b: &Uniform) -> bool {
    (&a.storage.name, &a.storage.encoding) == (&b.storage.name, &b.storage.encoding)
        && a.zero_points == b.zero_points
        && a.scales.iter().zip(&b.scales).all(|(&a, &b)| close(a, b, SAME_SCALE))
}

pub(super) fn describe(uniform: &Uniform) -> String {
    let scale = RealRange::around(uniform.scales.iter().copied());
    let zero_point = RealRange::around(uniform.zero_points.iter().map(|&point| point as f64));
    match uniform.scales.len() {
        1 => format!("{} with scale {scale} and zero point {zero_point}", uniform.storage.name),
        count => format!("{} with {count} scales of {scale} and zero points {zero_point}", uniform.storage.name),
    }
}

/// An op's input, weights and bias. In StableHLO the bias is added to the wide result by a separate op.
fn biased(op: Op<'_>) -> Option<[Value<'_>; 3]> {
    if !op.may_add_bias() {
        let weights = op.operand_named("filter").or_else(|| op.operand_named("weights"));
        return Some([op.operand_named("input")?, weights?, op.operand_named("bias")?]);
    }
    let is_product = |op: &Op| op.family() == Family::Layer;
    let is_wide = |value: Value| value.ty().uniform().is_some_and(|uniform| uniform.storage.bits >= 32);
    [(0, 1), (1, 0)].into_iter().find_map(|(sum, bias)| {
        let sum = op.operand(sum).filter(|&sum| is_wide(sum))?;
        let bias = op.operand(bias).filter(|&bias| is_wide(bias) && bias.producer().filter(is_product).is_none())?;
        let product = sum.producer().filter(is_product)?;
        Some([product.operand(0)?, product.operand(1)?, bias])
    })
}

fn wrong_bias(op: Op) -> Option<String> {
    let [input, weights, bias] =
        biased(op)?.map(|value| Cast::Dequantize.input_of(value).unwrap_or(value).ty().uniform());
    let (&[input], weights, bias) = (&input?.scales[..], &weights?.scales, bias?) else { return None };
    // A narrow bias is not added to the accumulator as it is.
    let bias = Some(&bias.scales).filter(|_| bias.storage.bits >= 32)?;
    let channels = weights.len().max(bias.len());
    if ![weights.len(), bias.len()].iter().all(|&count| count == 1 || count == channels) {
        return Some(format!("the bias has {} scales, but the weights have {}", bias.len(), weights.len()));
    }
    let at = |channel: usize| (weights[channel % weights.len()], bias[channel % bias.len()]);
    let mut wrong = (0..channels).filter(|&channel| !close(input * at(channel).0, at(channel).1, SAME_BIAS_SCALE));
    let first = wrong.next()?;
    let [input, weight, bias, product] = [input, at(first).0, at(first).1, input * at(first).0].map(figure);
    let place = match channels {
        1 => String::new(),
        _ => format!(" in channel {first} ({} of {channels} channels differ)", 1 + wrong.count()),
    };
    Some(format!("the bias scale is {bias}, but input scale × weight scale is {input} × {weight} = {product}{place}"))
}

fn changed_scale(op: Op) -> Option<String> {
    let uniforms = || op.operands().chain(op.results()).filter_map(|value| value.ty().uniform());
    let input = op.operands().find_map(|value| value.ty().uniform()).filter(|_| op.keeps_scale())?;
    // Ops may pick, repeat or reverse the channels of a per-axis type, so only some compare.
    let comparable = |other: &&Uniform| op.keeps_channels() || (input.scales.len() == 1 && other.scales.len() == 1);
    let other = uniforms().filter(comparable).find(|other| !same_parameters(input, other))?;
    Some(format!("{} does not rescale, but has both {} and {}", op.name(), describe(input), describe(other)))
}
