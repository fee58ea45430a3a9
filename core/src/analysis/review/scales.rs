//! Warnings about scales that an op ties to each other.

use super::casts::Cast;
use super::{Range, Warn, WarningKind, figure};
use crate::ir::{Op, Uniform, Value};

/// Scales are computed in f32, and some printers keep only seven digits.
const SAME_SCALE: f64 = 1e-5;
/// A bias that is off by less than this is off by less than the rounding of what it is added to.
const SAME_BIAS_SCALE: f64 = 1e-3;

/// TFLite ops whose kernels copy, compare or average stored integers, and never rescale.
const TFL_KEEPS_SCALE: &str = "average_pool_2d batch_to_space_nd broadcast_to concatenation depth_to_space expand_dims \
    fill gather gather_nd max_pool_2d maximum minimum mirror_pad pack pad padv2 reduce_max reduce_min reshape \
    resize_bilinear resize_nearest_neighbor reverse_v2 scatter_nd select select_v2 slice space_to_batch_nd \
    space_to_depth split split_v squeeze strided_slice tile topk_v2 transpose unpack";
/// StableHLO ops whose results must have the element type of their operands.
const HLO_KEEPS_SCALE: &str = "broadcast broadcast_in_dim concatenate dynamic_broadcast_in_dim dynamic_gather \
    dynamic_pad dynamic_reshape dynamic_slice dynamic_update_slice gather pad reshape reverse slice transpose";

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
    (a.storage.bits, a.storage.signed) == (b.storage.bits, b.storage.signed)
        && a.zero_points == b.zero_points
        && a.scales.iter().zip(&b.scales).all(|(&a, &b)| close(a, b, SAME_SCALE))
}

pub(super) fn describe(uniform: &Uniform) -> String {
    let scale = Range::around(uniform.scales.iter().copied());
    let zero_point = Range::around(uniform.zero_points.iter().map(|&point| point as f64));
    match uniform.scales.len() {
        1 => format!("{} with scale {scale} and zero point {zero_point}", uniform.storage.name),
        count => format!("{} with {count} scales of {scale} and zero points {zero_point}", uniform.storage.name),
    }
}

/// The name of a StableHLO op in any of its dialects.
fn hlo_name(op: Op<'_>) -> Option<&str> {
    let name = op.short_name();
    match op.dialect() {
        "stablehlo" | "mhlo" => Some(name),
        "vhlo" => name.rsplit_once("_v").map(|(name, _version)| name),
        _ => None,
    }
}

/// An op's input, weights and bias. In StableHLO the bias is added to the wide result by a separate op.
fn biased(op: Op<'_>) -> Option<[Value<'_>; 3]> {
    let [input, weights, bias] = match op.name() {
        "tfl.conv_2d" | "tfl.conv_3d" | "tfl.depthwise_conv_2d" | "tfl.fully_connected" => [0, 1, 2],
        "tfl.transpose_conv" | "tfl.conv_3d_transpose" => [2, 1, 3],
        _ if hlo_name(op) == Some("add") => {
            return [(0, 1), (1, 0)].into_iter().find_map(|(sum, bias)| {
                let (sum, bias) = (op.operand(sum)?, op.operand(bias)?);
                let is_product = |op: &Op| matches!(hlo_name(*op), Some("convolution" | "dot_general" | "dot"));
                let is_wide = |value: Value| value.ty().uniform().is_some_and(|uniform| uniform.storage.bits >= 32);
                let product = sum.producer().filter(is_product)?;
                (is_wide(sum) && is_wide(bias) && bias.producer().filter(is_product).is_none()).then_some([
                    product.operand(0)?,
                    product.operand(1)?,
                    bias,
                ])
            });
        }
        _ => return None,
    };
    Some([op.operand(input)?, op.operand(weights)?, op.operand(bias)?])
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
    let input = op.operands().find_map(|value| value.ty().uniform())?;
    let (names, name) = match op.dialect() {
        "tfl" => (TFL_KEEPS_SCALE, op.short_name()),
        _ => (HLO_KEEPS_SCALE, hlo_name(op)?),
    };
    // TFLite's unsigned concatenation does rescale.
    let rescales = op.name() == "tfl.concatenation" && !input.storage.signed;
    if rescales || !names.split(' ').any(|listed| listed == name) {
        return None;
    }
    // Ops may pick, repeat or reverse the channels of a per-axis type, so only some compare.
    let reorders = !matches!(name, "reshape" | "transpose" | "squeeze" | "expand_dims");
    let comparable = |other: &&Uniform| !reorders || (input.scales.len() == 1 && other.scales.len() == 1);
    let other = uniforms().filter(comparable).find(|other| !same_parameters(input, other))?;
    Some(format!("{} does not rescale, but has both {} and {}", op.name(), describe(input), describe(other)))
}
