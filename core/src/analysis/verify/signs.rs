//! Where in a tensor the errors lie, and what they look like. These hint at a cause, and never decide a verdict.

use super::reading::{Form, axis_order, reordered};
use super::rounding::Rounding;
use super::{CheckVerdict, TensorCheck};
use crate::analysis::contrast::Deviation;
use crate::ir::{FloatKind, Op};
use crate::tensor::{FloatFormat, Tensor, strides};

/// A simple rule explains the errors if it leaves less than this share of their RMS.
const EXPLAINED: f64 = 0.1;
/// Fewer elements fit a rule by chance.
const FEWEST: usize = 4;
/// A place is named if errors that fell anywhere would all be there less often than this.
const CHANCE: f64 = 1e-3;
const MOST_NAMED: usize = 8;
const WIDEST_BORDER: usize = 3;
/// `f16` leaves less than this share of error.
const LIKE_F16: f64 = 0.01;

#[derive(Clone, Debug, PartialEq)]
pub enum ErrorSign {
    /// The device has so many NaNs and infinities that the model has not.
    NotFinite(usize),
    /// They lie where the right value is too large for this float.
    Overflow(FloatKind),
    /// Every element has this value.
    Constant(f64),
    /// The values are right, with the last axis second or the second last.
    Transposed {
        has_channels_first: bool,
    },
    Scaled(f64),
    Shifted(f64),
    /// Each index of the last axis is off by a constant of its own.
    ShiftedByChannel,
    /// Likewise, by a factor.
    ScaledByChannel,
    /// Only elements that should be at the tensor's least or greatest value are wrong, and they lie beyond it.
    Unclamped,
    /// All wrong elements have one of these indices on this axis.
    Only {
        axis: usize,
        indices: Vec<usize>,
    },
    /// All wrong elements lie along these edges of the image: top, bottom, left, right.
    Border([bool; 4]),
    /// It is as small as the rounding of `f16`.
    Slight,
}

/// How many wrong elements each index of an axis has.
#[derive(Clone, Debug, PartialEq)]
pub struct AxisErrors {
    pub axis: usize,
    /// Such as `channel`, where the op's dialect tells.
    pub name: Option<&'static str>,
    pub counts: Vec<usize>,
}

#[derive(Default)]
pub(super) struct ReadSigns {
    pub outliers: usize,
    pub signs: Vec<ErrorSign>,
    pub axes: Vec<AxisErrors>,
}

/// Expected and found values.
type Values = (f64, f64);

/// What is left of the errors once each of `groups` groups of elements has the best shift, or the best factor; and
/// that of the first group.
fn residue(pairs: &[(usize, Values)], groups: usize, is_factor: bool) -> (f64, f64) {
    let mut sums = vec![(0.0, 0.0); groups];
    for &(index, (wanted, got)) in pairs {
        let sum = &mut sums[index % groups];
        sum.0 += if is_factor { wanted * got } else { got - wanted };
        sum.1 += if is_factor { wanted * wanted } else { 1.0 };
    }
    let best: Vec<f64> = sums.iter().map(|&(top, bottom)| if bottom > 0.0 { top / bottom } else { 0.0 }).collect();
    let left = |&(index, (wanted, got)): &(usize, Values)| match is_factor {
        true => got - wanted * best[index % groups],
        false => got - wanted - best[index % groups],
    };
    (pairs.iter().map(left).map(|error| error * error).sum(), best[0])
}

/// Elements at an end of their range were clamped, and follow no rule.
fn rule(expected: &Tensor, found: &Tensor, values: &[Values]) -> Option<ErrorSign> {
    let [ours, theirs] = [expected, found].map(Tensor::stats);
    let is_inside = |value: f64, stats: &crate::tensor::Stats| {
        values.len() <= 64 && value.is_finite() || stats.min < value && value < stats.max
    };
    let pairs = values.iter().copied().enumerate();
    let pairs: Vec<_> =
        pairs.filter(|(_, (wanted, got))| is_inside(*wanted, &ours) && is_inside(*got, &theirs)).collect();
    let squares: f64 = pairs.iter().map(|(_, (wanted, got))| (got - wanted).powi(2)).sum();
    let step = expected.quant().and_then(|it| it.scales.first()).copied().unwrap_or(0.0);
    let rounding = (0.25 * step * step * pairs.len() as f64).min(0.25 * squares);
    let fits = |groups: usize, is_factor: bool| {
        let (left, best) = (pairs.len() >= FEWEST * groups).then(|| residue(&pairs, groups, is_factor))?;
        (left < EXPLAINED * EXPLAINED * squares + rounding).then_some(best)
    };
    let channels = expected.shape().last().copied().filter(|&size| size > 1);
    (fits(1, false).map(ErrorSign::Shifted))
        .or_else(|| fits(1, true).map(ErrorSign::Scaled))
        .or_else(|| fits(channels?, false).map(|_| ErrorSign::ShiftedByChannel))
        .or_else(|| fits(channels?, true).map(|_| ErrorSign::ScaledByChannel))
}

fn transposed(expected: &Tensor, found: &Tensor, error: f64) -> Option<ErrorSign> {
    let mends = |&form: &Form| {
        let other = axis_order(form, found.shape()).and_then(|order| reordered(found, found.shape(), &order).ok());
        other
            .and_then(|it| Deviation::between(expected, &it, expected))
            .is_some_and(|it| it.share() < EXPLAINED * error)
    };
    let form = [Form::ChannelsFirst, Form::ChannelsLast].into_iter().find(mends)?;
    Some(ErrorSign::Transposed { has_channels_first: form == Form::ChannelsFirst })
}

fn kind_of_error(expected: &Tensor, found: &Tensor, wrong: &[usize], rounding: Rounding, share: f64) -> Vec<ErrorSign> {
    let values: Vec<Values> = expected.reals().into_iter().zip(found.reals()).collect();
    let wrong_values = || wrong.iter().map(|&index| values[index]);
    let broken = wrong_values().filter(|(wanted, got)| wanted.is_finite() && !got.is_finite()).count();
    let greatest = FloatFormat::of(FloatKind::F16).greatest();
    let is_past_f16 = |(wanted, got): Values| wanted.abs() > greatest && (got.abs() == greatest || got.is_infinite());
    let overflows = !wrong.is_empty() && wrong_values().all(is_past_f16);
    if broken > 0 || overflows {
        let not_finite = (broken > 0).then_some(ErrorSign::NotFinite(broken));
        return not_finite.into_iter().chain(overflows.then_some(ErrorSign::Overflow(FloatKind::F16))).collect();
    }
    let [ours, theirs] = [expected, found].map(Tensor::stats);
    let is_beyond = |(wanted, got): Values| wanted == ours.min && got < wanted || wanted == ours.max && got > wanted;
    let is_f32 = expected.dtype() == crate::tensor::DType::F32 && rounding.precision == FloatKind::F32;
    let sign = match () {
        _ if values.len() >= FEWEST && theirs.min == theirs.max && ours.min < ours.max => {
            Some(ErrorSign::Constant(theirs.min))
        }
        _ if wrong.len() >= FEWEST && ours.min < ours.max && wrong_values().all(is_beyond) => {
            Some(ErrorSign::Unclamped)
        }
        _ => transposed(expected, found, share).or_else(|| rule(expected, found, &values)),
    };
    let is_slight = is_f32 && share < LIKE_F16 && 2 * wrong.len() > values.len() - ours.zeros;
    sign.or(is_slight.then_some(ErrorSign::Slight)).into_iter().collect()
}

fn is_no_accident(share: f64, wrong: usize) -> bool {
    share.powf(wrong.saturating_sub(1) as f64) < CHANCE
}

/// The fewest edges that hold every wrong element, for an image whose rows are this axis and columns the next.
fn border(shape: &[usize], rows: usize, wrong: &[usize]) -> Option<ErrorSign> {
    let [height, width] = [shape[rows], shape[rows + 1]];
    let stride = strides(shape)[rows + 1];
    let gaps = |index: usize| {
        let [row, column] = [index / stride / width % height, index / stride % width];
        [row, height - 1 - row, column, width - 1 - column]
    };
    let thickness = 1 + wrong.iter().filter_map(|&index| gaps(index).into_iter().min()).max()?;
    if thickness > WIDEST_BORDER || 2 * thickness >= height.min(width) {
        return None;
    }
    let mut edges = [true; 4];
    for edge in 0..4 {
        edges[edge] = false;
        edges[edge] =
            !wrong.iter().all(|&index| gaps(index).iter().zip(edges).any(|(&gap, is_in)| is_in && gap < thickness));
    }
    let inner = |size: usize, ends: &[bool]| size - thickness * ends.iter().filter(|&&it| it).count();
    let share = 1.0 - (inner(height, &edges[..2]) * inner(width, &edges[2..])) as f64 / (height * width) as f64;
    is_no_accident(share, wrong.len()).then_some(ErrorSign::Border(edges))
}

fn by_axis(op: Op, shape: &[usize], wrong: &[usize]) -> Vec<AxisErrors> {
    const IMAGE: [&str; 4] = ["batch", "row", "column", "channel"];
    let of_axis = |(axis, (&size, stride)): (usize, (&usize, usize))| {
        let mut counts = vec![0; size];
        wrong.iter().for_each(|index| counts[index / stride % size] += 1);
        AxisErrors { axis, name: (shape.len() == 4 && op.has_channels_last()).then(|| IMAGE[axis]), counts }
    };
    shape.iter().zip(strides(shape)).enumerate().filter(|(_, (size, _))| **size > 1).map(of_axis).collect()
}

fn places(op: Op, shape: &[usize], wrong: &[usize], axes: &[AxisErrors]) -> Vec<ErrorSign> {
    let row_axes: &[usize] = match shape.len() {
        4 if op.has_channels_last() => &[1],
        4 => &[1, 2],
        _ => &[],
    };
    let border = row_axes.iter().find_map(|&rows| Some((rows, border(shape, rows, wrong)?)));
    let only = |errors: &AxisErrors| {
        let indices: Vec<usize> = (0..errors.counts.len()).filter(|&index| errors.counts[index] > 0).collect();
        let share = indices.len() as f64 / errors.counts.len() as f64;
        let is_of_image = border.as_ref().is_some_and(|(rows, _)| errors.axis == *rows || errors.axis == rows + 1);
        let is_few = (1..=MOST_NAMED).contains(&indices.len()) && share <= 0.5;
        (is_few && !is_of_image && is_no_accident(share, wrong.len() + 1 - indices.len()))
            .then_some(ErrorSign::Only { axis: errors.axis, indices })
    };
    axes.iter().filter_map(only).chain(border.clone().map(|it| it.1)).collect()
}

pub(super) fn read_signs(
    op: Op,
    expected: &Tensor,
    found: &Tensor,
    rounding: Rounding,
    check: &TensorCheck,
) -> ReadSigns {
    if expected.shape() != found.shape() {
        return ReadSigns { outliers: found.len().max(1), ..ReadSigns::default() };
    }
    if check.verdict != CheckVerdict::Wrong {
        return ReadSigns::default();
    }
    let mut wrong = Vec::new();
    rounding.allowance(op, expected).each_error(expected, found, &mut |index, error, allowed| {
        wrong.extend((error > (allowed * check.limit).min(allowed + check.reach)).then_some(index));
    });
    let axes = if wrong.is_empty() { Vec::new() } else { by_axis(op, expected.shape(), &wrong) };
    let mut signs = places(op, expected.shape(), &wrong, &axes);
    let is_local = !signs.is_empty();
    let kinds = kind_of_error(expected, found, &wrong, rounding, check.own.map_or(0.0, |own| own.share()));
    signs.extend(kinds.into_iter().filter(|sign| !is_local || *sign != ErrorSign::Slight));
    ReadSigns { outliers: wrong.len(), signs, axes }
}
