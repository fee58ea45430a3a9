//! The functions that activations apply to many an `f32`, without a branch or a call, so that they are vectorized.
//!
//! Each is computed in double precision, by the same operations on every processor, and rounded once.

use std::f64::consts::LOG2_E;

use super::effort;
use super::vector::map_into;
use crate::tensor::{Result, Tensor, room_for};

/// Applies `function`, which must be inlined, to floats of up to 32 bits.
pub(crate) fn map_f32(tensor: &Tensor, function: impl Fn(f32) -> f32 + Copy) -> Result<Tensor> {
    const BATCH: usize = 1 << 14;
    let inputs = tensor.f32s();
    let mut outputs = vec![0.0; room_for(tensor.shape(), tensor.dtype())?];
    for (outputs, inputs) in outputs.chunks_mut(BATCH).zip(inputs.chunks(BATCH)) {
        effort::check()?;
        map_into(inputs, outputs, function);
    }
    Tensor::from_f32s(tensor.dtype(), tensor.shape(), outputs)
}

/// The constant term comes first. Odd and even terms are summed apart, which halves the wait for the result.
#[inline(always)]
fn polynomial(x: f64, terms: [f64; 12]) -> f64 {
    let square = x * x;
    let [mut even, mut odd] = [terms[10], terms[11]];
    for pair in (0..5).rev() {
        even = even * square + terms[2 * pair];
        odd = odd * square + terms[2 * pair + 1];
    }
    even + odd * x
}

/// To 14 digits, as far as the result matters to an `f32`.
#[inline(always)]
fn wide_exp(x: f64) -> f64 {
    /// Adding this leaves a whole number, in the last bits.
    const UNITS_LAST: f64 = (3u64 << 51) as f64;
    const SERIES: [f64; 12] = {
        let mut terms = [1.0; 12];
        let mut power = 1;
        while power < terms.len() {
            terms[power] = terms[power - 1] / power as f64;
            power += 1;
        }
        terms
    };
    let x = x.clamp(-200.0, 200.0);
    let twos = x * LOG2_E + UNITS_LAST;
    let rest = x - (twos - UNITS_LAST) * std::f64::consts::LN_2;
    polynomial(rest, SERIES) * f64::from_bits(twos.to_bits().wrapping_add(1023) << 52)
}

#[inline(always)]
pub(super) fn exp(x: f32) -> f32 {
    wide_exp(x.into()) as f32
}

#[inline(always)]
pub(super) fn logistic(x: f32) -> f32 {
    (1.0 / (1.0 + wide_exp((-x).into()))) as f32
}

#[inline(always)]
pub(crate) fn tanh(x: f32) -> f32 {
    let grown = wide_exp(2.0 * f64::from(x));
    // Near zero the difference cancels, but the result rounds to its operand.
    if x.abs() < 2e-4 { x } else { ((grown - 1.0) / (grown + 1.0)) as f32 }
}

/// To 9 digits before it is rounded.
#[inline(always)]
pub(crate) fn erfc(x: f32) -> f32 {
    /// `erfc(x) exp(x²) / t` in powers of `t = 3 / (3 + x)`, interpolated at Chebyshev's points for `x` from 0 to 10.5.
    const SCALED: [f64; 12] = [
        0.18806769447563149,
        0.18794229419039882,
        0.1790713031173654,
        0.14632963096991417,
        0.17598771620492137,
        -0.06702600799228925,
        0.4245321997987388,
        -0.573412280767525,
        0.6786981579034914,
        -0.4978684845105815,
        0.1852888094352603,
        -0.027611032863484288,
    ];
    let size = f64::from(x.abs());
    let t = 3.0 / (3.0 + size);
    let tail = t * polynomial(t, SCALED) * wide_exp(-size * size);
    (if x < 0.0 { 2.0 - tail } else { tail }) as f32
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kernels::vector::on_each_processor;
    use crate::tensor::DType;

    #[test]
    fn results_are_those_of_double_precision() {
        let edges = [0.0, -0.0, f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX, f32::MIN, 88.72, 88.73, -103.9];
        let mut random = fastrand::Rng::with_seed(1);
        let mut inputs: Vec<f32> = (0..4000).map(|_| (random.f32() - 0.5) * 2f32.powi(random.i32(-14..9))).collect();
        inputs.extend(edges);
        let inputs = Tensor::new(DType::F32, &[inputs.len()], inputs).unwrap();
        let misses = |results: Result<Tensor>, exact: fn(f64) -> f64| {
            let distance = |(&x, &result): (&f32, &f32)| match exact(x.into()) as f32 {
                exact if exact.is_nan() => u32::from(!result.is_nan()) * 2,
                exact => exact.to_bits().abs_diff(result.to_bits()),
            };
            let distances: Vec<u32> = inputs.f32s().iter().zip(&*results.unwrap().f32s()).map(distance).collect();
            assert!(distances.iter().all(|&distance| distance <= 1));
            distances.iter().sum::<u32>()
        };
        on_each_processor(|_| {
            assert_eq!(misses(map_f32(&inputs, exp), f64::exp), 0);
            assert_eq!(misses(map_f32(&inputs, logistic), |x| 1.0 / (1.0 + (-x).exp())), 0);
            assert_eq!(misses(map_f32(&inputs, tanh), f64::tanh), 0);
            assert!(misses(map_f32(&inputs, erfc), libm::erfc) < 20);
        });
    }
}
