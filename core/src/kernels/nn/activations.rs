//! Functions of one quantized element.

use super::affine::Affine;
use crate::kernels::fixed_point::{Interpolated, Multiplier, Q15, TableSigmoid, inverse_sqrt, round_shift};
use crate::tensor::{Result, Tensor, ensure};

/// Any function, by a table: exact for 8 bits, and interpolated for 16.
pub(crate) fn tabulated(input: &Tensor, result: &Affine, function: &dyn Fn(f32) -> f32) -> Result<Tensor> {
    let from = result.operand(input)?;
    if !result.is_wide() {
        let inverse = 1.0 / result.scale;
        return result.map(input, &from, &|steps| (function(from.scale * steps as f32) * inverse).round() as i32);
    }
    let parameters = |affine: &Affine| (affine.scale.into(), affine.zero);
    let function = &|x: f64| function(x as f32).into();
    let table = Interpolated::new(parameters(&from), parameters(result), function, |x| (x as f32).into());
    result.map(input, &from, &|steps| table.at(steps + from.zero) - result.zero)
}

/// A function that is linear on each side of zero, with this slope on the negative one.
pub(crate) fn rectify(input: &Tensor, slope: f32, result: &Affine) -> Result<Tensor> {
    let from = result.operand(input)?;
    let [rising, falling] = [1.0, slope].map(|slope| Multiplier::new(result.factor(&[from.scale, slope])));
    result.map(input, &from, &|steps| if steps >= 0 { rising } else { falling }.apply(steps))
}

pub(crate) fn abs(input: &Tensor, result: &Affine) -> Result<Tensor> {
    let from = result.operand(input)?;
    let multiplier = Multiplier::new(result.factor(&[from.scale]));
    result.map(input, &from, &|steps| multiplier.apply(steps.abs()))
}

/// The logistic function, or `tanh`.
pub(crate) fn sigmoid(input: &Tensor, is_tanh: bool, result: &Affine) -> Result<Tensor> {
    if !result.is_wide() {
        return tabulated(input, result, &|x| if is_tanh { x.tanh() } else { 1.0 / (1.0 + (-x).exp()) });
    }
    result.expect(1.0 / 32768.0, 0)?;
    let from = result.operand(input)?;
    let table = TableSigmoid::new(from.scale, is_tanh);
    result.map(input, &from, &|steps| table.at(steps))
}

/// What is not positive gives the least result.
pub(crate) fn log(input: &Tensor, result: &Affine) -> Result<Tensor> {
    let least = (result.least - result.zero) as f32 * result.scale;
    tabulated(input, result, &|x| if x > 0.0 { x.ln() } else { least })
}

fn radicand(input: &Tensor, result: &Affine) -> Result<Affine> {
    let from = result.operand(input)?;
    ensure!(from.steps(input).iter().all(|&steps| steps >= 0), "a quantized root of a negative value");
    Ok(from)
}

/// Rounds down, as the runtime does.
pub(crate) fn sqrt(input: &Tensor, result: &Affine) -> Result<Tensor> {
    let from = radicand(input, result)?;
    result.map(input, &from, &|steps| ((from.scale * steps as f32).sqrt() / result.scale) as i32)
}

/// Zero gives the greatest result.
pub(crate) fn rsqrt(input: &Tensor, result: &Affine) -> Result<Tensor> {
    let from = radicand(input, result)?;
    if result.is_wide() {
        return tabulated(input, result, &|x| if x > 0.0 { 1.0 / x.sqrt() } else { 32767.0 * result.scale });
    }
    let multiplier = Multiplier::new(1.0 / f64::from(from.scale.sqrt() * result.scale)).shifted(-20);
    result.map(input, &from, &|steps| match steps {
        0 => i32::MAX,
        _ => multiplier.apply(inverse_sqrt(steps).shifted(20).apply(1)),
    })
}

/// `x × clamp(x / 6 + 1/2, 0, 1)`, in 16-bit words.
pub(crate) fn hard_swish(input: &Tensor, result: &Affine) -> Result<Tensor> {
    let from = result.narrow()?.operand(input)?;
    let fine = from.scale / 128.0;
    let (linear, gate) = (Multiplier::new(fine / result.scale), Multiplier::new(fine / (3.0 / 32768.0)));
    ensure!(linear.exponent <= 0, "the result's scale is under a 128th of the input's");
    result.map(input, &from, &|steps| {
        let x = i64::from(steps) << 7;
        // The last bit of a left shift comes after the product, so that only it can saturate the result.
        let early = (gate.exponent - 1).max(0);
        let ramp = Q15.shift(Q15.multiply(Q15.shift(x, early), gate.short_mantissa()), gate.exponent - early);
        let gated = ((ramp + (1 << 15)) >> 1) * Q15.multiply(x, linear.short_mantissa()) / (1 << 15);
        round_shift(gated, -linear.exponent) as i32
    })
}
