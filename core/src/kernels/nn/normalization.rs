//! Quantized functions of whole rows, along the last axis.

use std::sync::LazyLock;

use super::affine::Affine;
use crate::kernels::fixed_point::{
    Interpolated, Multiplier, Q31, inverse_sqrt, log_of_sum, reciprocal, rescale, round_shift,
};
use crate::tensor::{Result, Tensor, ensure, unsupported};

/// Rewrites each row of the input's steps as the result's.
fn by_rows(input: &Tensor, result: &Affine, rewrite: &dyn Fn(&mut [i32]) -> Result<()>) -> Result<Tensor> {
    ensure!(input.rank() > 0, "a scalar has no axis to normalize");
    let mut steps = Affine::new(input.element())?.steps(input);
    steps.chunks_mut(input.shape()[input.rank() - 1].max(1)).try_for_each(rewrite)?;
    result.tensor(input.shape(), &steps)
}

fn subtract_largest(row: &mut [i32]) {
    let largest = row.iter().copied().max().unwrap_or(0);
    row.iter_mut().for_each(|value| *value -= largest);
}

/// The exponentials of 8-bit differences, which are first scaled to 5 whole bits.
struct Exponentials {
    multiplier: Multiplier,
    /// Differences below this do not fit, and count for nothing.
    least: i32,
    /// By the size of the difference.
    table: [i32; 256],
}

impl Exponentials {
    fn new(input: &Affine, beta: f32) -> Result<Self> {
        let factor = f64::from(beta) * f64::from(input.narrow()?.scale) * f64::from(1 << 26);
        if factor.is_nan() || factor <= 1.0 {
            return Err(unsupported!("a quantized softmax whose beta times scale is not over 2^-26"));
        }
        let multiplier = Multiplier::new(factor.min(i32::MAX.into()));
        let least = -((31 << 26) >> multiplier.exponent);
        let exp = |difference| if difference < least { 0 } else { Q31.exp(multiplier.apply(difference).into(), 5) };
        Ok(Self { multiplier, least, table: std::array::from_fn(|size| exp(-(size as i32)) as i32) })
    }

    #[inline]
    fn of(&self, difference: i32) -> i32 {
        self.table[usize::from(difference.unsigned_abs() as u8)]
    }

    /// With 12 whole bits.
    fn sum(&self, differences: &[i32]) -> Result<i32> {
        let sum: i64 = differences.iter().map(|&difference| round_shift(self.of(difference).into(), 12)).sum();
        sum.try_into().map_err(|_| unsupported!("a quantized softmax whose exponentials sum past 4096"))
    }
}

pub(crate) fn softmax(input: &Tensor, beta: f32, result: &Affine) -> Result<Tensor> {
    let from = Affine::new(input.element())?;
    if from.is_wide() {
        return wide_softmax(input, result.operand(input)?.scale * beta, result);
    }
    let bits = result.dtype().bits() as i32;
    result.expect(0.5f32.powi(bits), result.dtype().int_range().0 as i32)?;
    let exponentials = Exponentials::new(&from, beta)?;
    by_rows(input, result, &|row| {
        subtract_largest(row);
        let share = reciprocal(exponentials.sum(row)?, 12);
        row.iter_mut().for_each(|value| *value = exponentials.of(*value));
        rescale(row, 0, share.shifted(bits - 31));
        Ok(())
    })
}

fn wide_softmax(input: &Tensor, scale: f32, result: &Affine) -> Result<Tensor> {
    const RANGE: f64 = 65535.0;
    static TABLES: LazyLock<[Interpolated; 2]> = LazyLock::new(|| {
        let table = |input, function: fn(f64) -> f64| Interpolated::new(input, (2.0 / RANGE, 0), &function, |x| x);
        [table((10.0 / RANGE, 32767), f64::exp), table((1.0 / RANGE, -32768), |x| 1.0 / (1.0 + x))]
    });
    result.expect(1.0 / 32768.0, 0)?;
    let ([exp, one_over_one_plus], multiplier) = (&*TABLES, Multiplier::new(f64::from(scale) / (10.0 / RANGE)));
    by_rows(input, result, &|row| {
        subtract_largest(row);
        row.iter_mut().for_each(|value| *value = exp.at(multiplier.apply(*value).saturating_add(32767)));
        let sum: i64 = row.iter().map(|&value| i64::from(value)).sum();
        let top = sum.max(2).ilog2() as i32;
        let normal = (Q31.shift(sum, 30 - top) + (1 << 13)) >> 14;
        let share = i64::from(one_over_one_plus.at(normal as i32 - (3 << 15)));
        row.iter_mut().for_each(|value| *value = round_shift(i64::from(*value) * share, top) as i32);
        Ok(())
    })
}

pub(crate) fn log_softmax(input: &Tensor, result: &Affine) -> Result<Tensor> {
    result.expect(1.0 / 16.0, result.dtype().int_range().1 as i32)?;
    let exponentials = Exponentials::new(&result.operand(input)?, 1.0)?;
    let Exponentials { multiplier, least, .. } = exponentials;
    let inverse = Multiplier::new(2f64.powi(31 - multiplier.exponent) / f64::from(multiplier.mantissa));
    by_rows(input, result, &|row| {
        subtract_largest(row);
        let log = log_of_sum(exponentials.sum(row)?);
        let floor = inverse.apply((log + i64::from(i32::MIN)) as i32).max(least - 1);
        for value in row {
            let steps = round_shift(i64::from(multiplier.apply(*value)) - log, 22);
            *value = if *value > floor { steps as i32 } else { i32::MIN };
        }
        Ok(())
    })
}

pub(crate) fn l2_normalize(input: &Tensor, result: &Affine) -> Result<Tensor> {
    result.narrow()?.operand(input)?;
    result.expect(1.0 / 128.0, result.dtype().int_range().0 as i32 + 128)?;
    let is_signed = result.zero == 0;
    by_rows(input, result, &|row| {
        let inverse = inverse_sqrt(row.iter().fold(0, |sum: i32, steps| sum.saturating_add(steps * steps)));
        for steps in row {
            *steps = if is_signed { inverse.shifted(7).apply(*steps) } else { inverse.apply(*steps << 7) };
        }
        Ok(())
    })
}
