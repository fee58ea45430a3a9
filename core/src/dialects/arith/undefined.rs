//! The operands for which `arith` defines no result. Each function fails if the op under way has such.

use std::ops::RangeInclusive;

use super::signless::{Sign, with_sign};
use crate::dialects::op::*;

/// The numbers that an operand's integers stand for.
fn numbers(cx: &Cx, index: usize, sign: Sign) -> Result<impl Iterator<Item = i128> + Clone> {
    let tensor = cx.tensor(index)?;
    let dtype = with_sign(tensor.dtype(), sign);
    ensure!(dtype.is_integer(), "expected integers, found {}", tensor.type_text());
    Ok((0..tensor.len()).map(move |at| dtype.number(dtype.wrap(tensor.int_at(at)))))
}

/// The first pair of the two operands' numbers that is undefined.
fn find_pair(cx: &Cx, sign: Sign, is_undefined: &dyn Fn(i128, i128) -> bool) -> Result<Option<(i128, i128)>> {
    let [left, right] = [cx.tensor(0)?, cx.tensor(1)?];
    // In a region that runs on lanes, a value from outside it stays a scalar.
    ensure!(left.shape() == right.shape() || left.rank().min(right.rank()) == 0, "the operands' shapes differ");
    let pairs = numbers(cx, 0, sign)?.cycle().zip(numbers(cx, 1, sign)?.cycle());
    Ok(pairs.take(left.len().max(right.len())).find(|&(a, b)| is_undefined(a, b)))
}

fn result_range(cx: &Cx, sign: Sign) -> Result<RangeInclusive<i128>> {
    let dtype = with_sign(cx.result_dtype(0)?, sign);
    ensure!(dtype.is_integer(), "the result should be of integers, not {dtype}");
    let (least, most) = dtype.int_range();
    Ok(least..=most)
}

/// The readings of its integers under which the op promises not to wrap, with their flags.
fn promises(cx: &Cx) -> impl Iterator<Item = (&'static str, Sign)> {
    let flags = cx.find("overflowFlags").map(Attr::to_string).unwrap_or_default();
    [("nsw", DType::Int as Sign), ("nuw", DType::UInt)].into_iter().filter(move |(flag, _)| flags.contains(flag))
}

pub(super) fn overflow(cx: &Cx, exact: fn(i128, i128) -> Option<i128>) -> Result<()> {
    for (flag, sign) in promises(cx) {
        let range = result_range(cx, sign)?;
        if let Some((a, b)) = find_pair(cx, sign, &|a, b| !exact(a, b).is_some_and(|result| range.contains(&result)))? {
            return Err(Error::Poison(format!("it overflows for {a} and {b}, against its `{flag}`")));
        }
    }
    Ok(())
}

pub(super) fn lossy_truncation(cx: &Cx) -> Result<()> {
    for (flag, sign) in promises(cx) {
        let range = result_range(cx, sign)?;
        if let Some(value) = numbers(cx, 0, sign)?.find(|value| !range.contains(value)) {
            return Err(Error::Poison(format!("{value} does not fit {}, against its `{flag}`", cx.result_dtype(0)?)));
        }
    }
    Ok(())
}

pub(super) fn oversized_shift(cx: &Cx) -> Result<()> {
    let dtype = cx.tensor(0)?.dtype();
    match numbers(cx, 1, DType::UInt)?.find(|&amount| amount >= dtype.bits().into()) {
        Some(amount) => Err(Error::Poison(format!("it shifts an {dtype} by {amount}"))),
        None => Ok(()),
    }
}

/// For an op that may promise to leave no remainder. `divisor` makes one of the second operand.
pub(super) fn inexact(cx: &Cx, sign: Sign, divisor: fn(i128) -> i128) -> Result<()> {
    // The custom and the generic form name the flag differently.
    if (cx.flag("exact")? || cx.flag("isExact")?)
        && let Some((a, b)) = find_pair(cx, sign, &|a, b| a % divisor(b) != 0)?
    {
        return Err(Error::Poison(format!("{a} is no multiple of {}, against its `exact`", divisor(b))));
    }
    Ok(())
}

pub(super) fn division(cx: &Cx, op: Binary, sign: Sign) -> Result<()> {
    let least = *result_range(cx, sign)?.start();
    match find_pair(cx, sign, &|a, b| b == 0 || op != Binary::Rem && a == least && b == -1)? {
        Some((_, 0)) => Err(Error::UndefinedBehaviour("an integer is divided by zero".into())),
        Some(_) => Err(Error::UndefinedBehaviour(format!("dividing {least} by -1 overflows"))),
        None => Ok(()),
    }
}

pub(super) fn float_out_of_range(cx: &Cx, sign: Sign) -> Result<()> {
    let range = result_range(cx, sign)?;
    match cx.tensor(0)?.floats().iter().find(|&&value| value.is_nan() || !range.contains(&(value as i128))) {
        Some(value) => Err(Error::Poison(format!("{value:?} is not from {} to {}", range.start(), range.end()))),
        None => Ok(()),
    }
}
