//! Functions of one element.

use std::f64::consts::LN_2;

use super::float_functions::{exp, logistic, map_f32, tanh};
use super::{complex, map, special};
use crate::tensor::{Complex, DType, Result, Tensor, invalid};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unary {
    Abs,
    Acos,
    Acosh,
    Asin,
    Asinh,
    Atan,
    Atanh,
    /// The modified Bessel function of order one, scaled by `exp(-|x|)`.
    BesselI1e,
    Cbrt,
    Ceil,
    Conj,
    Cos,
    Cosh,
    CountLeadingZeros,
    Digamma,
    Erf,
    ErfInv,
    Erfc,
    Exp,
    Exp2,
    Expm1,
    Floor,
    Imag,
    IsFinite,
    IsInf,
    IsNan,
    Lgamma,
    Log,
    Log1p,
    Log2,
    Logistic,
    Neg,
    /// Logical on booleans, bitwise on integers.
    Not,
    PopCount,
    Real,
    RoundHalfAway,
    RoundHalfEven,
    Rsqrt,
    /// Keeps NaN and the sign of zero.
    Sign,
    Sin,
    Sinh,
    Sqrt,
    Square,
    Tan,
    Tanh,
}

impl Unary {
    fn on_float(self) -> Option<fn(f64) -> f64> {
        Some(match self {
            Self::Abs => f64::abs,
            Self::Acos => f64::acos,
            Self::Acosh => |x| if x < 1.0 { f64::NAN } else { libm::acosh(x) },
            Self::Asin => f64::asin,
            Self::Asinh => libm::asinh,
            Self::Atan => f64::atan,
            Self::Atanh => libm::atanh,
            Self::BesselI1e => special::bessel_i1e,
            Self::Cbrt => f64::cbrt,
            Self::Ceil => f64::ceil,
            Self::Conj | Self::Real => |x| x,
            Self::Cos => f64::cos,
            Self::Cosh => f64::cosh,
            Self::Digamma => special::digamma,
            Self::Erf => libm::erf,
            Self::ErfInv => special::erf_inv,
            Self::Erfc => libm::erfc,
            Self::Exp => f64::exp,
            Self::Exp2 => f64::exp2,
            Self::Expm1 => f64::exp_m1,
            Self::Floor => f64::floor,
            Self::Imag => |_| 0.0,
            Self::IsFinite => |x| x.is_finite().into(),
            Self::IsInf => |x| x.is_infinite().into(),
            Self::IsNan => |x| x.is_nan().into(),
            Self::Lgamma => libm::lgamma,
            Self::Log => f64::ln,
            Self::Log1p => f64::ln_1p,
            Self::Log2 => f64::log2,
            Self::Logistic => |x| 1.0 / (1.0 + (-x).exp()),
            Self::Neg => |x| -x,
            Self::RoundHalfAway => f64::round,
            Self::RoundHalfEven => f64::round_ties_even,
            Self::Rsqrt => |x| x.sqrt().recip(),
            Self::Sign => |x| if x == 0.0 { x } else { x.signum() },
            Self::Sin => f64::sin,
            Self::Sinh => f64::sinh,
            Self::Sqrt => f64::sqrt,
            Self::Square => |x| x * x,
            Self::Tan => f64::tan,
            Self::Tanh => f64::tanh,
            Self::CountLeadingZeros | Self::Not | Self::PopCount => return None,
        })
    }

    fn on_integer(self) -> Option<fn(i64, DType) -> i64> {
        fn bits(x: i64, dtype: DType) -> u64 {
            x as u64 & u64::MAX >> (64 - dtype.bits())
        }
        Some(match self {
            Self::Abs => |x, dtype| if matches!(dtype, DType::Int(_)) { x.wrapping_abs() } else { x },
            Self::Ceil | Self::Conj | Self::Floor | Self::Real | Self::RoundHalfAway | Self::RoundHalfEven => |x, _| x,
            Self::CountLeadingZeros => |x, dtype| (bits(x, dtype).leading_zeros() + dtype.bits() - 64).into(),
            Self::Neg => |x, _| x.wrapping_neg(),
            Self::Not => |x, dtype| if dtype == DType::Bool { x ^ 1 } else { !x },
            Self::PopCount => |x, dtype| bits(x, dtype).count_ones().into(),
            Self::Sign => |x, dtype| if matches!(dtype, DType::Int(_)) { x.signum() } else { (x != 0).into() },
            Self::Square => |x, _| x.wrapping_mul(x),
            _ => return None,
        })
    }

    fn on_complex(self) -> Option<fn(Complex) -> Complex> {
        Some(match self {
            Self::Abs => |z| z.norm().into(),
            Self::Acos => complex::acos,
            Self::Acosh => complex::acosh,
            Self::Asin => complex::asin,
            Self::Asinh => complex::asinh,
            Self::Atan => complex::atan,
            Self::Atanh => complex::atanh,
            Self::Cbrt => Complex::cbrt,
            Self::Conj => |z| z.conj(),
            Self::Cos => complex::cos,
            Self::Cosh => complex::cosh,
            Self::Exp => complex::exp,
            Self::Exp2 => |z| complex::exp(z * LN_2),
            Self::Expm1 => complex::expm1,
            Self::Imag => |z| z.im.into(),
            Self::Log => complex::log,
            Self::Log1p => complex::log1p,
            Self::Log2 => |z| complex::log(z) / LN_2,
            Self::Logistic => |z| complex::divide(Complex::ONE, 1.0 + complex::exp(-z)),
            Self::Neg => |z| -z,
            Self::Real => |z| z,
            Self::Rsqrt => |z| complex::divide(Complex::ONE, complex::sqrt(z)),
            Self::Sign => |z| if z == Complex::ZERO { z } else { z / z.norm() },
            Self::Sin => complex::sin,
            Self::Sinh => complex::sinh,
            Self::Sqrt => complex::sqrt,
            Self::Square => complex::square,
            Self::Tan => complex::tan,
            Self::Tanh => complex::tanh,
            _ => return None,
        })
    }
}

/// Floats are computed in double precision and rounded once.
pub(crate) fn unary(op: Unary, tensor: &Tensor) -> Result<Tensor> {
    let dtype = tensor.dtype();
    let result = match op {
        Unary::IsFinite | Unary::IsInf | Unary::IsNan => DType::Bool,
        Unary::Abs | Unary::Real | Unary::Imag => dtype.real(),
        _ => dtype,
    };
    let undefined = || invalid!("{op:?} is not defined for {}", tensor.element());
    match dtype {
        DType::F32 if op == Unary::Exp => map_f32(tensor, exp),
        DType::F32 if op == Unary::Logistic => map_f32(tensor, logistic),
        DType::F32 if op == Unary::Tanh => map_f32(tensor, tanh),
        DType::Float(_) => map(tensor, result, &op.on_float().ok_or_else(undefined)? as &dyn Fn(f64) -> f64),
        DType::Complex(_) => map(tensor, result, &op.on_complex().ok_or_else(undefined)?),
        _ => {
            let function = op.on_integer().ok_or_else(undefined)?;
            map(tensor, result, &|x| function(x, dtype))
        }
    }
}
