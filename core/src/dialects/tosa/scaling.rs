//! Fixed-point arithmetic: multiplying by an integer and shifting with rounding, and looking up in tables.

use super::parameters::{integers, list, saturating, stored, zero_point};
use crate::dialects::op::*;
use crate::tensor::room_for;

pub(super) const OPS: &[OpDef] = &[
    OpDef::one("apply_scale", apply_scale),
    OpDef::one("mul", multiply),
    OpDef::one("rescale", rescale),
    OpDef::one("table", table),
];

#[derive(Clone, Copy, PartialEq, Eq)]
enum ScaleRounding {
    /// To the nearest, with ties upwards.
    Single,
    /// As if first rounded at bit 31, with ties away from zero, which is what gemmlowp's two steps come to.
    Double,
}

impl ScaleRounding {
    fn of(cx: &Cx) -> Result<Self> {
        let older = if cx.flag("double_round")? { "DOUBLE_ROUND" } else { "SINGLE_ROUND" };
        match cx.text_or("rounding_mode", older)? {
            // The exact result is one of those that an inexact rounding may give.
            "SINGLE_ROUND" | "INEXACT_ROUND" => Ok(Self::Single),
            "DOUBLE_ROUND" => Ok(Self::Double),
            other => Err(unsupported!("the `rounding_mode` {other}")),
        }
    }

    /// `value × multiplier / 2^shift`, for a shift below 64.
    fn scale(self, value: i64, multiplier: i64, shift: i64) -> i64 {
        let half = (1u64 << shift >> 1) as i64;
        let nudge = match self {
            Self::Double if shift > 31 && value < 0 => -(1 << 30),
            Self::Double if shift > 31 => 1 << 30,
            _ => 0,
        };
        value.wrapping_mul(multiplier).wrapping_add(half + nudge) >> shift
    }
}

fn check_shifts(shifts: &[i64]) -> Result<()> {
    match shifts.iter().find(|shift| !(0..64).contains(*shift)) {
        Some(shift) => Err(Error::Poison(format!("it shifts a 64-bit product by {shift}"))),
        None => Ok(()),
    }
}

/// Divides by multiplying with a 31-bit reciprocal, as an average pool does. `count` is positive and below 2^32.
pub(super) fn divide_by_count(sum: i64, count: i64) -> i64 {
    let bits = i64::from((count as u64).next_power_of_two().ilog2());
    ScaleRounding::Single.scale(sum, (((1 << 30) + 1) << bits) / count, 30 + bits)
}

/// In the body of a structured op its operands may be whole tensors, which are broadcast against each other.
fn apply_scale(cx: &mut Cx) -> Result<Tensor> {
    let rounding = ScaleRounding::of(cx)?;
    let operands = [integers(cx, 0)?, integers(cx, 1)?, integers(cx, 2)?];
    let shape = operands.iter().try_fold(Shape::new(), |shape, it| kernels::broadcast_shape(&shape, it.shape()))?;
    room_for(&shape, DType::I64)?;
    check_shifts(&operands[2].ints())?;
    let [values, multipliers, shifts] =
        operands.map(|tensor| kernels::broadcast_to(tensor, &shape).map(|tensor| tensor.ints().into_owned()));
    let factors = multipliers?.into_iter().zip(shifts?);
    let scaled = values?.into_iter().zip(factors).map(|(value, (by, shift))| rounding.scale(value, by, shift));
    Tensor::from_ints(cx.result_dtype(0)?, &shape, &scaled.collect::<Vec<_>>())
}

fn multiply(cx: &mut Cx) -> Result<Tensor> {
    let dtype = cx.result_dtype(0)?;
    let shift = cx.optional(2)?.map_or_else(|| cx.int_or("shift", 0), Tensor::to_int)?;
    let lhs = stored(cx, 0)?;
    if shift == 0 {
        return kernels::binary(Binary::Mul, &kernels::convert(lhs, dtype)?, &kernels::convert(cx.tensor(1)?, dtype)?);
    }
    ensure!(lhs.dtype().is_integer(), "a product of {} cannot be shifted", lhs.dtype());
    check_shifts(&[shift])?;
    kernels::zip(lhs, integers(cx, 1)?, dtype, &|a: i64, b: i64| ScaleRounding::Single.scale(a, b, shift))
}

/// How a rescale reads the bits of a type: as its flag says, or as the type does where it has no flag.
fn read_as(cx: &Cx, flag: &str, dtype: DType) -> Result<DType> {
    ensure!(dtype.is_integer(), "expected integers, found {dtype}");
    let sign = if cx.flag_or(flag, matches!(dtype, DType::UInt(_)))? { DType::UInt } else { DType::Int };
    Ok(sign(dtype.bits() as u8))
}

fn rescale(cx: &mut Cx) -> Result<Tensor> {
    let input = stored(cx, 0)?;
    let dtype = cx.result_dtype(0)?;
    let from = read_as(cx, "input_unsigned", input.dtype())?;
    let to = read_as(cx, "output_unsigned", dtype)?;
    let before = zero_point(cx, "input_zp", 3, from)?;
    let after = zero_point(cx, "output_zp", 4, to)?;
    let rounding = if cx.flag_or("scale32", true)? { ScaleRounding::of(cx)? } else { ScaleRounding::Single };
    let multipliers = list(cx, "multiplier", 1)?;
    let shifts = list(cx, "shift", 2)?;
    let channels = if cx.flag("per_channel")? { input.shape().last().copied().unwrap_or(1) } else { 1 };
    ensure!(
        [&multipliers, &shifts].iter().all(|list| [1, channels].contains(&list.len())),
        "{} multipliers and {} shifts do not fit {channels} channels",
        multipliers.len(),
        shifts.len()
    );
    check_shifts(&shifts)?;
    room_for(input.shape(), DType::I64)?;
    let saturate = saturating(to);
    let factors = multipliers.iter().cycle().zip(shifts.iter().cycle());
    let rescaled = |(&value, (&multiplier, &shift)): (&i64, (&i64, &i64))| {
        let scaled = rounding.scale(from.wrap(value).wrapping_sub(before), multiplier, shift);
        saturate(DType::I32.wrap(scaled.wrapping_add(after)))
    };
    Tensor::from_ints(dtype, input.shape(), &input.ints().iter().zip(factors).map(rescaled).collect::<Vec<_>>())
}

/// An 8-bit value picks an entry. A 16-bit one interpolates between two, and keeps the seven bits of its fraction.
fn table(cx: &mut Cx) -> Result<Tensor> {
    let input = stored(cx, 0)?;
    let entries = list(cx, "table", 1)?;
    let dtype = cx.result_dtype(0)?;
    match (input.dtype(), entries.len()) {
        (DType::I8, 256) => kernels::map(input, dtype, &|value: i64| entries[(value + 128) as usize]),
        (DType::I16, 513) => kernels::map(input, dtype, &|value: i64| {
            let index = ((value + 32768) >> 7) as usize;
            let slope = entries[index + 1].wrapping_sub(entries[index]);
            (entries[index] << 7).wrapping_add(slope.wrapping_mul(value & 127))
        }),
        (from, size) => Err(invalid!("a table has 256 entries for i8 or 513 for i16, not {size} for {from}")),
    }
}
