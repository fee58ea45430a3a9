//! Functions of two quantized tensors, and changes of quantization.

use super::affine::{Affine, scale_as_f32};
use crate::kernels::fixed_point::{Multiplier, reciprocal, rescale};
use crate::kernels::vector::{map_into, merge, small_f32_to_int};
use crate::kernels::{self, Binary, Predicate};
use crate::tensor::{DType, Element, Result, Tensor, ensure, unsupported};

fn zip(a: &Tensor, b: &Tensor, result: &Affine, function: &(dyn Fn(i32, i32) -> i32 + Sync)) -> Result<Tensor> {
    result.combine(a, b, &|a, b| a.iter_mut().zip(b).for_each(|(a, b)| *a = function(*a, *b)))
}

/// The product of two steps, or of two differences. Only those of 16-bit values can saturate, as they have 17 bits.
fn multiply(left: &mut [i32], right: &[i32], is_wide: bool) {
    match is_wide {
        true => left.iter_mut().zip(right).for_each(|(left, &right)| *left = left.saturating_mul(right)),
        false => merge(right, left, i32::wrapping_mul),
    }
}

/// Sums and differences are taken on a common scale: twice the larger one, with `headroom` bits of fraction.
fn on_common_scale(op: Binary, a: &Tensor, b: &Tensor, result: &Affine) -> Result<Tensor> {
    let scales = [result.operand(a)?.scale, result.operand(b)?.scale].map(f64::from);
    let headroom = match (op == Binary::SquaredDifference, result.is_wide()) {
        (false, false) => 20,
        (false, true) => 15,
        (true, false) => 7,
        (true, true) => 0,
    };
    let common = 2.0 * scales[0].max(scales[1]);
    let [from_left, from_right] = scales.map(|scale| Multiplier::new(scale / common));
    let unit = common / f64::from(1 << headroom);
    let unit = if op == Binary::SquaredDifference { unit * unit } else { unit };
    let to_result = Multiplier::new(unit / f64::from(result.scale));
    result.combine(a, b, &|left, right| {
        rescale(left, headroom, from_left);
        rescale(right, headroom, from_right);
        match op {
            Binary::Add => merge(right, left, i32::wrapping_add),
            _ => merge(right, left, i32::wrapping_sub),
        }
        if op == Binary::SquaredDifference {
            right.copy_from_slice(left);
            multiply(left, right, result.is_wide());
        }
        rescale(left, 0, to_result);
    })
}

fn divide(a: &Tensor, b: &Tensor, result: &Affine) -> Result<Tensor> {
    let (dividend, divisor) = (result.operand(a)?, result.operand(b)?);
    ensure!(!divisor.steps(b).contains(&0), "division by zero");
    let multiplier = Multiplier::new(f64::from(dividend.scale) / (f64::from(divisor.scale) * f64::from(result.scale)));
    zip(a, b, result, &|a, b| {
        let (a, inverse) = (a * b.signum(), reciprocal(b.abs(), 31));
        let headroom = (a ^ (a >> 31)).leading_zeros() as i32 - 1;
        let quotient = Multiplier { exponent: headroom, ..inverse }.apply(a);
        match multiplier.shifted(inverse.exponent - headroom) {
            // The runtime's shift count wraps at 32, so the smallest quotients come out wrong. So must ours.
            Multiplier { mantissa, exponent: exponent @ ..-31 } => {
                let product = Multiplier { mantissa, exponent: 0 }.apply(quotient);
                product.wrapping_shr(exponent.unsigned_abs()) + i32::from(product >= 0)
            }
            multiplier => multiplier.apply(quotient),
        }
    })
}

pub(crate) fn binary(op: Binary, a: &Tensor, b: &Tensor, result: &Affine) -> Result<Tensor> {
    match op {
        Binary::Add | Binary::Sub | Binary::SquaredDifference => on_common_scale(op, a, b, result),
        Binary::Mul => {
            let multiplier = Multiplier::new(result.factor(&[result.operand(a)?.scale, result.operand(b)?.scale]));
            result.combine(a, b, &|left, right| {
                multiply(left, right, result.is_wide());
                rescale(left, 0, multiplier);
            })
        }
        Binary::Div => divide(a, b, result),
        _ => Err(unsupported!("this op on quantized values")),
    }
}

pub(crate) fn prelu(input: &Tensor, slope: &Tensor, result: &Affine) -> Result<Tensor> {
    let scale = result.operand(input)?.scale;
    let rising = Multiplier::new(result.factor(&[scale]));
    let falling = Multiplier::new(result.factor(&[scale, Affine::new(slope.element())?.narrow()?.scale]));
    zip(input, slope, result, &|x, slope| if x >= 0 { rising.apply(x) } else { falling.apply(x.saturating_mul(slope)) })
}

/// Compares real values that are rounded to 8 bits of fraction. The runtime orders 16-bit values as they are stored.
pub(crate) fn compare(comparison: Predicate, a: &Tensor, b: &Tensor) -> Result<Tensor> {
    let real = |tensor: &Tensor| {
        let affine = Affine::new(tensor.element())?;
        if affine.is_wide() && !matches!(comparison, Predicate::Eq | Predicate::Ne) {
            return Ok(tensor.clone());
        }
        let mut steps = affine.steps(tensor);
        rescale(&mut steps, 8, Multiplier::new(affine.scale));
        Tensor::new(DType::I32, tensor.shape(), steps)
    };
    kernels::compare(comparison, &real(a)?, &real(b)?)
}

/// Of `f32`. The runtime counts steps in 32 bits, so NaN and what is too large for those end at either bound.
pub(crate) fn quantize(tensor: &Tensor, result: &Affine) -> Result<Tensor> {
    const WRAP: f32 = (1u32 << 31) as f32;
    const PAST_ANY_BOUND: f32 = (1 << 17) as f32;
    let Affine { scale, zero, .. } = *result;
    let reals = tensor.f32s();
    result.by_batches(tensor.shape(), &|start, steps| {
        let steps_of = |real: f32| {
            let steps = (real / scale).round();
            // Beyond its range, an x86 converts a float to the least integer. Adding the zero point may then wrap.
            let steps = if steps.abs() < WRAP { steps } else { -WRAP };
            let room = WRAP - steps.abs();
            let wraps = if steps < 0.0 { room < -zero as f32 } else { room <= zero as f32 };
            small_f32_to_int(if wraps { -steps } else { steps }.clamp(-PAST_ANY_BOUND, PAST_ANY_BOUND))
        };
        map_into(&reals[start..], steps, steps_of);
    })
}

/// The runtime changes one scale and zero point for another in integers. `None` for types that it has no kernel for.
pub(crate) fn requantize(tensor: &Tensor, result: &Element) -> Option<Result<Tensor>> {
    let (from, to, dtypes) = (tensor.quant()?, result.quant()?, [tensor.dtype(), result.dtype()]);
    let is_known = |dtype: &DType| [DType::I8, DType::U8, DType::I16, DType::I32].contains(dtype);
    if from.scales.len() + to.scales.len() > 2 || !dtypes.iter().all(is_known) || dtypes == [DType::I32; 2] {
        return None;
    }
    let convert = || {
        let multiplier =
            Multiplier::new(f64::from(scale_as_f32(from.scales[0])?) / f64::from(scale_as_f32(to.scales[0])?));
        let convert = |stored: i64| {
            let steps = i64::from(multiplier.apply(stored.saturating_sub(from.zero_points[0]) as i32));
            steps.saturating_add(to.zero_points[0]).max(to.storage.min).min(to.storage.max)
        };
        if let (Ok(from), Ok(to)) = (Affine::new(tensor.element()), Affine::new(result)) {
            return to.map(tensor, &from, &|steps| multiplier.apply(steps));
        }
        kernels::map(tensor, result.dtype(), &convert)?.retyped(result)
    };
    Some(convert())
}

/// One part of a concatenation, in the parameters of the whole. The runtime rescales only unsigned parts.
pub(crate) fn align_part(part: &Tensor, result: &Affine) -> Result<Tensor> {
    let from = result.operand(part)?;
    if (from.scale, from.zero) == (result.scale, result.zero) || result.is_wide() {
        return Ok(part.clone());
    }
    if result.dtype() != DType::U8 {
        return Err(unsupported!("joining i8 parts whose quantization differs from the result's"));
    }
    let scale = from.scale * (1.0 / result.scale);
    result.map(part, &from, &|steps| ((steps + from.zero) as f32 * scale - from.zero as f32 * scale).round() as i32)
}
