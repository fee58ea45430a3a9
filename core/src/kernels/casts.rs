//! Changing element types.

use super::map;
use crate::ir::FloatKind;
use crate::tensor::{Complex, DType, Result, Shape, Tensor, invalid, room_for, unsupported};

/// Floats round to nearest; a float becomes an integer by truncating and saturating; integers wrap.
pub(crate) fn convert(tensor: &Tensor, dtype: DType) -> Result<Tensor> {
    match (tensor.dtype(), dtype) {
        (from, to) if from == to => tensor.retyped(dtype),
        (DType::String, _) | (_, DType::String) => Err(unsupported!("converting between strings and numbers")),
        (DType::Complex(_), _) => map(tensor, dtype, &|value: Complex| value),
        (DType::UInt(64), DType::F32) => map(tensor, dtype, &|value: i64| f64::from(value as u64 as f32)),
        (DType::Float(_), _) | (DType::UInt(64), DType::Float(_) | DType::Complex(_)) => {
            map(tensor, dtype, &|value: f64| value)
        }
        _ => map(tensor, dtype, &|value: i64| value),
    }
}

/// [`convert`] as the runtimes do it: the way to a 16-bit float leads through `f32`, and so may round twice.
pub(crate) fn convert_through_f32(tensor: &Tensor, dtype: DType) -> Result<Tensor> {
    match dtype {
        DType::Float(FloatKind::F16 | FloatKind::BF16) => convert(&convert(tensor, DType::F32)?, dtype),
        _ => convert(tensor, dtype),
    }
}

/// C's cast of a float to an integer type on x86-64, still to be wrapped to that type. The processor converts to 32
/// or 64 signed bits, and gives the least such integer for NaN and for all that does not fit.
pub(crate) fn truncate_as_x86(value: f64, dtype: DType) -> i64 {
    let (least, most) = if dtype.int_range().1 > i32::MAX.into() { DType::I64 } else { DType::I32 }.int_range();
    let whole = value as i128;
    (if !value.is_nan() && (least..=most.max(dtype.int_range().1)).contains(&whole) { whole } else { least }) as i64
}

/// Reads the same bits as another type. A narrower type adds a last axis, and a wider one consumes it.
pub(crate) fn bitcast(tensor: &Tensor, dtype: DType) -> Result<Tensor> {
    let (from, to) = (tensor.dtype().bits(), dtype.bits());
    let refuse = || invalid!("cannot read the bits of {} as {dtype}", tensor.type_text());
    if from == 0 || to == 0 || from.max(to) % from.min(to) != 0 {
        return Err(refuse());
    }
    let mut shape = Shape::from_slice(tensor.shape());
    if to < from {
        shape.push((from / to) as usize);
    } else if to > from && shape.pop() != Some((to / from) as usize) {
        return Err(refuse());
    }
    room_for(&shape, DType::I64)?;
    let (from, to) = (tensor.dtype().real().bits(), dtype.real().bits());
    let (words, mask) = (tensor.to_bits(), |bits: u32| (u64::MAX >> (64 - bits)) as i64);
    let words: Vec<i64> = if to <= from {
        words
            .iter()
            .flat_map(|&word| (0..from).step_by(to as usize).map(move |shift| word >> shift & mask(to)))
            .collect()
    } else {
        let join = |parts: &[i64]| parts.iter().rev().fold(0, |word, part| word << from | part & mask(from));
        words.chunks((to / from) as usize).map(join).collect()
    };
    Tensor::from_bits(dtype, &shape, &words)
}
