//! The `math` dialect.

use super::op::*;

pub(super) const DIALECT: Dialect = Dialect { names: &["math"], tables: &[OPS] };

const OPS: &[OpDef] = &[
    OpDef::one("absf", |cx| cx.unary(Unary::Abs)),
    OpDef::one("absi", |cx| cx.unary(Unary::Abs)),
    OpDef::one("acos", |cx| cx.unary(Unary::Acos)),
    OpDef::one("acosh", |cx| cx.unary(Unary::Acosh)),
    OpDef::one("asin", |cx| cx.unary(Unary::Asin)),
    OpDef::one("asinh", |cx| cx.unary(Unary::Asinh)),
    OpDef::one("atan", |cx| cx.unary(Unary::Atan)),
    OpDef::one("atan2", |cx| cx.binary(Binary::Atan2)),
    OpDef::one("atanh", |cx| cx.unary(Unary::Atanh)),
    OpDef::one("cbrt", |cx| cx.unary(Unary::Cbrt)),
    OpDef::one("ceil", |cx| cx.unary(Unary::Ceil)),
    OpDef::one("clampf", |cx| kernels::clamp(cx.tensor(1)?, cx.tensor(0)?, cx.tensor(2)?)),
    OpDef::one("copysign", |cx| cx.of_floats(f64::copysign)),
    OpDef::one("cos", |cx| cx.unary(Unary::Cos)),
    OpDef::one("cosh", |cx| cx.unary(Unary::Cosh)),
    OpDef::one("ctlz", |cx| cx.unary(Unary::CountLeadingZeros)),
    OpDef::one("ctpop", |cx| cx.unary(Unary::PopCount)),
    OpDef::one("cttz", trailing_zeros),
    OpDef::one("erf", |cx| cx.unary(Unary::Erf)),
    OpDef::one("erfc", |cx| cx.unary(Unary::Erfc)),
    OpDef::one("exp", |cx| cx.unary(Unary::Exp)),
    OpDef::one("exp2", |cx| cx.unary(Unary::Exp2)),
    OpDef::one("expm1", |cx| cx.unary(Unary::Expm1)),
    OpDef::one("floor", |cx| cx.unary(Unary::Floor)),
    OpDef::one("fma", |cx| kernels::fused_multiply_add(cx.tensor(0)?, cx.tensor(1)?, cx.tensor(2)?)),
    OpDef::one("fpowi", |cx| cx.of_floats(f64::powf)),
    OpDef::one("ipowi", |cx| cx.binary(Binary::Pow)),
    OpDef::one("isfinite", |cx| cx.unary(Unary::IsFinite)),
    OpDef::one("isinf", |cx| cx.unary(Unary::IsInf)),
    OpDef::one("isnan", |cx| cx.unary(Unary::IsNan)),
    OpDef::one("log", |cx| cx.unary(Unary::Log)),
    OpDef::one("log10", |cx| kernels::map(cx.tensor(0)?, cx.tensor(0)?.dtype(), &f64::log10)),
    OpDef::one("log1p", |cx| cx.unary(Unary::Log1p)),
    OpDef::one("log2", |cx| cx.unary(Unary::Log2)),
    OpDef::one("powf", |cx| cx.binary(Binary::Pow)),
    OpDef::one("round", |cx| cx.unary(Unary::RoundHalfAway)),
    OpDef::one("roundeven", |cx| cx.unary(Unary::RoundHalfEven)),
    OpDef::one("rsqrt", |cx| cx.unary(Unary::Rsqrt)),
    OpDef::one("sin", |cx| cx.unary(Unary::Sin)),
    OpDef::one("sinh", |cx| cx.unary(Unary::Sinh)),
    OpDef::one("sqrt", |cx| cx.unary(Unary::Sqrt)),
    OpDef::one("tan", |cx| cx.unary(Unary::Tan)),
    OpDef::one("tanh", |cx| cx.unary(Unary::Tanh)),
    OpDef::one("trunc", |cx| kernels::map(cx.tensor(0)?, cx.tensor(0)?.dtype(), &f64::trunc)),
];

fn trailing_zeros(cx: &mut Cx) -> Result<Tensor> {
    let dtype = cx.tensor(0)?.dtype();
    kernels::map(cx.tensor(0)?, dtype, &|value: i64| i64::from(value.trailing_zeros().min(dtype.bits())))
}
