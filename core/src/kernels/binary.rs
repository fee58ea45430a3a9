//! Functions of two elements.

use std::cmp::Ordering;

use super::elementwise::zip_f32;
use super::movement::same_dtype;
use super::{broadcast_shape, broadcast_to, complex, special, zip};
use crate::tensor::{Complex, DType, FloatFormat, Result, Tensor, invalid};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Binary {
    Add,
    And,
    Atan2,
    /// Integers truncate, and dividing one by zero gives all ones, as in XLA.
    Div,
    FloorDiv,
    /// Has the sign of the divisor.
    FloorMod,
    /// Propagates NaN.
    Max,
    /// C++'s `std::max`: the first operand, unless the second is greater. So a NaN counts only as the first.
    MaxOrFirst,
    Min,
    MinOrFirst,
    Mul,
    /// The upper half of the double-width product.
    MulHigh,
    NextAfter,
    Or,
    Polygamma,
    Pow,
    /// Has the sign of the dividend, which is also the remainder of an integer by zero.
    Rem,
    ShiftLeft,
    ShiftRightArithmetic,
    ShiftRightLogical,
    SquaredDifference,
    Sub,
    Xor,
    Zeta,
}

fn maximum(a: f64, b: f64) -> f64 {
    if a.is_nan() || a > b || a == b && b.is_sign_negative() { a } else { b }
}

pub(super) fn maximum_f32(a: f32, b: f32) -> f32 {
    if a.is_nan() | (a > b) | (a == b) & b.is_sign_negative() { a } else { b }
}

fn floor_divide(a: i128, b: i128) -> Option<i128> {
    Some(a.checked_div(b)? - i128::from(a % b != 0 && (a < 0) != (b < 0)))
}

fn power(base: i64, exponent: i64, dtype: DType) -> i64 {
    if dtype.number(exponent) < 0 && base.unsigned_abs() != 1 {
        return 0;
    }
    let bits = (0..64 - exponent.leading_zeros()).rev();
    bits.fold(1i64, |power, bit| {
        power.wrapping_mul(power).wrapping_mul(if exponent >> bit & 1 == 1 { base } else { 1 })
    })
}

fn shift(amount: i64, dtype: DType) -> Option<u32> {
    (0..dtype.bits().into()).contains(&amount).then_some(amount as u32)
}

fn lexical_order(a: Complex, b: Complex) -> Option<Ordering> {
    (a.re, a.im).partial_cmp(&(b.re, b.im))
}

impl Binary {
    pub(super) fn on_float(self) -> Option<fn(f64, f64) -> f64> {
        Some(match self {
            Self::Add => |a, b| a + b,
            Self::Atan2 => f64::atan2,
            Self::Div => |a, b| a / b,
            Self::FloorMod => |a, b| if a % b != 0.0 && (a % b < 0.0) != (b < 0.0) { a % b + b } else { a % b },
            Self::Max => maximum,
            Self::Min => |a, b| -maximum(-a, -b),
            Self::MaxOrFirst => |a, b| if b > a { b } else { a },
            Self::MinOrFirst => |a, b| if b < a { b } else { a },
            Self::Mul => |a, b| a * b,
            Self::Polygamma => special::polygamma,
            Self::Pow => f64::powf,
            Self::Rem => |a, b| a % b,
            Self::Sub => |a, b| a - b,
            Self::Zeta => special::zeta,
            _ => return None,
        })
    }

    /// The result is still to be wrapped to the type.
    pub(super) fn on_integer(self) -> Option<fn(i64, i64, DType) -> i64> {
        Some(match self {
            Self::Add => |a, b, _| a.wrapping_add(b),
            Self::And => |a, b, _| a & b,
            Self::Div => |a, b, dtype| dtype.number(a).checked_div(dtype.number(b)).unwrap_or(-1) as i64,
            Self::FloorDiv => |a, b, dtype| floor_divide(dtype.number(a), dtype.number(b)).unwrap_or(-1) as i64,
            Self::FloorMod => |a, b, dtype| {
                let (a, b) = (dtype.number(a), dtype.number(b));
                (a - b * floor_divide(a, b).unwrap_or(0)) as i64
            },
            Self::Max | Self::MaxOrFirst => |a, b, dtype| if dtype.number(a) > dtype.number(b) { a } else { b },
            Self::Min | Self::MinOrFirst => |a, b, dtype| if dtype.number(a) < dtype.number(b) { a } else { b },
            Self::Mul => |a, b, _| a.wrapping_mul(b),
            Self::MulHigh => |a, b, dtype| (dtype.number(a).wrapping_mul(dtype.number(b)) >> dtype.bits()) as i64,
            Self::Or => |a, b, _| a | b,
            Self::Pow => power,
            Self::Rem => |a, b, dtype| dtype.number(a).checked_rem(dtype.number(b)).map_or(a, |rest| rest as i64),
            Self::ShiftLeft => |a, b, dtype| shift(b, dtype).map_or(0, |amount| a << amount),
            Self::ShiftRightArithmetic => {
                |a, b, dtype| DType::Int(dtype.bits() as u8).wrap(a) >> shift(b, dtype).unwrap_or(63)
            }
            Self::ShiftRightLogical => |a, b, dtype| {
                let bits = DType::UInt(dtype.bits() as u8).wrap(a) as u64;
                shift(b, dtype).map_or(0, |amount| (bits >> amount) as i64)
            },
            Self::Sub => |a, b, _| a.wrapping_sub(b),
            Self::Xor => |a, b, _| a ^ b,
            _ => return None,
        })
    }

    pub(super) fn on_complex(self) -> Option<fn(Complex, Complex) -> Complex> {
        Some(match self {
            Self::Add => |a, b| a + b,
            Self::Atan2 => complex::atan2,
            Self::Div => complex::divide,
            Self::Max => |a, b| if lexical_order(a, b) == Some(Ordering::Greater) { a } else { b },
            Self::Min => |a, b| if lexical_order(a, b) == Some(Ordering::Less) { a } else { b },
            Self::Mul => |a, b| a * b,
            Self::Pow => complex::power,
            Self::Sub => |a, b| a - b,
            _ => return None,
        })
    }

    pub(super) fn undefined_for(self, dtype: DType) -> crate::tensor::Error {
        invalid!("{self:?} is not defined for {dtype}")
    }
}

/// The operands have one element type, and are broadcast against each other.
pub(crate) fn binary(op: Binary, a: &Tensor, b: &Tensor) -> Result<Tensor> {
    same_dtype(a, b)?;
    let dtype = a.dtype();
    let undefined = || op.undefined_for(dtype);
    match (op, dtype) {
        (Binary::Add, DType::F32) => zip_f32(a, b, |a, b| a + b),
        (Binary::Sub, DType::F32) => zip_f32(a, b, |a, b| a - b),
        (Binary::Mul, DType::F32) => zip_f32(a, b, |a, b| a * b),
        (Binary::Div, DType::F32) => zip_f32(a, b, |a, b| a / b),
        (Binary::Max, DType::F32) => zip_f32(a, b, maximum_f32),
        (Binary::Min, DType::F32) => zip_f32(a, b, |a, b| -maximum_f32(-a, -b)),
        (Binary::MaxOrFirst, DType::F32) => zip_f32(a, b, |a, b| if b > a { b } else { a }),
        (Binary::MinOrFirst, DType::F32) => zip_f32(a, b, |a, b| if b < a { b } else { a }),
        (Binary::SquaredDifference, _) => {
            let difference = binary(Binary::Sub, a, b)?;
            binary(Binary::Mul, &difference, &difference)
        }
        (Binary::FloorDiv, DType::Float(_)) => super::unary(super::Unary::Floor, &binary(Binary::Div, a, b)?),
        (Binary::NextAfter, DType::Float(kind)) => zip(a, b, dtype, &|a, b| FloatFormat::of(kind).next_after(a, b)),
        (_, DType::Float(_)) => zip(a, b, dtype, &op.on_float().ok_or_else(undefined)?),
        (_, DType::Complex(_)) => zip(a, b, dtype, &op.on_complex().ok_or_else(undefined)?),
        _ => {
            let function = op.on_integer().ok_or_else(undefined)?;
            zip(a, b, dtype, &|a, b| function(a, b, dtype))
        }
    }
}

pub(crate) fn clamp(low: &Tensor, tensor: &Tensor, high: &Tensor) -> Result<Tensor> {
    binary(Binary::Min, &binary(Binary::Max, tensor, low)?, high)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Predicate {
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
}

impl Predicate {
    /// Of unordered values, only `Ne` holds.
    pub(crate) fn holds(self, order: Option<Ordering>) -> bool {
        order.map_or(self == Self::Ne, |order| match self {
            Self::Eq => order.is_eq(),
            Self::Ne => order.is_ne(),
            Self::Lt => order.is_lt(),
            Self::Le => order.is_le(),
            Self::Gt => order.is_gt(),
            Self::Ge => order.is_ge(),
        })
    }
}

/// Complex numbers are ordered by their real parts first, and strings by their bytes.
pub(crate) fn compare(comparison: Predicate, a: &Tensor, b: &Tensor) -> Result<Tensor> {
    same_dtype(a, b)?;
    let flag = |order| i64::from(comparison.holds(order));
    match a.dtype() {
        DType::Float(_) => zip(a, b, DType::Bool, &|a: f64, b| flag(a.partial_cmp(&b))),
        DType::Complex(_) => zip(a, b, DType::Bool, &|a, b| flag(lexical_order(a, b))),
        DType::String => {
            let shape = broadcast_shape(a.shape(), b.shape())?;
            let (a, b) = (broadcast_to(a, &shape)?, broadcast_to(b, &shape)?);
            let orders = a.strings()?.iter().zip(b.strings()?).map(|(a, b)| a.partial_cmp(b));
            Tensor::from_bools(&shape, orders.map(|order| comparison.holds(order)))
        }
        dtype => zip(a, b, DType::Bool, &|a, b| flag(dtype.number(a).partial_cmp(&dtype.number(b)))),
    }
}
