//! Elementwise arithmetic, comparisons and casts.

use super::operands::*;
use super::{lists, strings};
use crate::tensor::FloatFormat;

pub(super) const OPS: &[OpDef] = &[
    real("Abs", |cx| cx.unary(Unary::Abs)),
    reals("AccumulateNV2", add_n),
    real("Acos", |cx| cx.unary(Unary::Acos)),
    real("Acosh", |cx| cx.unary(Unary::Acosh)),
    real("Add", plus),
    reals("AddN", add_n),
    real("AddV2", plus),
    real("Angle", |cx| kernels::binary(Binary::Atan2, &cx.unary(Unary::Imag)?, &cx.unary(Unary::Real)?)),
    real("ApproximateEqual", approximately_equal),
    real("Asin", |cx| cx.unary(Unary::Asin)),
    real("Asinh", |cx| cx.unary(Unary::Asinh)),
    real("Atan", |cx| cx.unary(Unary::Atan)),
    real("Atan2", |cx| cx.binary(Binary::Atan2)),
    real("Atanh", |cx| cx.unary(Unary::Atanh)),
    real("BesselI1e", |cx| cx.unary(Unary::BesselI1e)),
    OpDef::one("Bitcast", |cx| kernels::bitcast(cx.tensor(0)?, declared(cx, 0)?)),
    OpDef::one("BitwiseAnd", |cx| cx.binary(Binary::And)),
    OpDef::one("BitwiseOr", |cx| cx.binary(Binary::Or)),
    OpDef::one("BitwiseXor", |cx| cx.binary(Binary::Xor)),
    reals("Cast", cast),
    real("Ceil", |cx| cx.unary(Unary::Ceil)),
    real("ClipByValue", clip),
    real("Complex", |cx| kernels::make_complex(cx.tensor(0)?, cx.tensor(1)?)),
    real("ComplexAbs", |cx| cx.unary(Unary::Abs)),
    real("Conj", |cx| cx.unary(Unary::Conj)),
    real("Cos", |cx| cx.unary(Unary::Cos)),
    real("Cosh", |cx| cx.unary(Unary::Cosh)),
    real("Digamma", |cx| each(cx.tensor(0)?, &|x| kernels::special::digamma(if x == 0.0 { 0.0 } else { x }))),
    real("Div", |cx| cx.divide(Binary::Div)),
    real("DivNoNan", |cx| zero_where_zero(cx.tensor(1)?, &cx.binary(Binary::Div)?)),
    real("Equal", |cx| equality(cx, Predicate::Eq)),
    real("Erf", |cx| cx.unary(Unary::Erf)),
    real("Erfc", |cx| cx.unary(Unary::Erfc)),
    real("Erfinv", |cx| cx.unary(Unary::ErfInv)),
    real("Exp", |cx| cx.unary(Unary::Exp)),
    real("Expm1", |cx| cx.unary(Unary::Expm1)),
    real("Floor", |cx| cx.unary(Unary::Floor)),
    real("FloorDiv", |cx| cx.divide(Binary::FloorDiv)),
    real("FloorMod", |cx| cx.divide(Binary::FloorMod)),
    real("Greater", |cx| compare(cx, Predicate::Gt)),
    real("GreaterEqual", |cx| compare(cx, Predicate::Ge)),
    real("Imag", |cx| cx.unary(Unary::Imag)),
    real("Inv", reciprocal),
    OpDef::one("Invert", |cx| cx.unary(Unary::Not)),
    real("IsFinite", |cx| cx.unary(Unary::IsFinite)),
    real("IsInf", |cx| cx.unary(Unary::IsInf)),
    real("IsNan", |cx| cx.unary(Unary::IsNan)),
    OpDef::one("LeftShift", |cx| shift(cx, Binary::ShiftLeft)),
    real("Less", |cx| compare(cx, Predicate::Lt)),
    real("LessEqual", |cx| compare(cx, Predicate::Le)),
    real("Lgamma", |cx| cx.unary(Unary::Lgamma)),
    real("Log", |cx| cx.unary(Unary::Log)),
    real("Log1p", |cx| cx.unary(Unary::Log1p)),
    OpDef::one("LogicalAnd", |cx| cx.binary(Binary::And)),
    OpDef::one("LogicalNot", |cx| cx.unary(Unary::Not)),
    OpDef::one("LogicalOr", |cx| cx.binary(Binary::Or)),
    real("Maximum", |cx| cx.binary(Binary::Max)),
    real("Minimum", |cx| cx.binary(Binary::Min)),
    real("Mod", |cx| cx.divide(Binary::Rem)),
    real("Mul", |cx| cx.binary(Binary::Mul)),
    real("MulNoNan", |cx| zero_where_zero(cx.tensor(1)?, &cx.binary(Binary::Mul)?)),
    real("Ndtri", |cx| each(cx.tensor(0)?, &kernels::special::normal_quantile)),
    real("Neg", |cx| cx.unary(Unary::Neg)),
    real("NextAfter", |cx| cx.binary(Binary::NextAfter)),
    real("NotEqual", |cx| equality(cx, Predicate::Ne)),
    real("Polygamma", |cx| cx.binary(Binary::Polygamma)),
    OpDef::one("PopulationCount", |cx| kernels::convert(&cx.unary(Unary::PopCount)?, DType::U8)),
    real("Pow", power),
    real("Real", |cx| cx.unary(Unary::Real)),
    real("RealDiv", |cx| cx.divide(Binary::Div)),
    real("Reciprocal", reciprocal),
    real("ReciprocalGrad", |cx| chained(cx, |y| -y * y)),
    OpDef::one("RightShift", right_shift),
    real("Rint", round),
    real("Round", round),
    real("Rsqrt", |cx| cx.unary(Unary::Rsqrt)),
    real("RsqrtGrad", |cx| chained(cx, |y| -0.5 * y * y * y)),
    real("Sign", |cx| add(&cx.unary(Unary::Sign)?, &array::real_zero(cx.tensor(0)?)?)),
    real("Sin", |cx| cx.unary(Unary::Sin)),
    real("Sinh", |cx| cx.unary(Unary::Sinh)),
    real("Sqrt", |cx| cx.unary(Unary::Sqrt)),
    real("SqrtGrad", |cx| chained(cx, |y| 0.5 / y)),
    real("Square", |cx| cx.unary(Unary::Square)),
    real("SquaredDifference", squared_difference),
    real("Sub", |cx| cx.binary(Binary::Sub)),
    real("Tan", |cx| cx.unary(Unary::Tan)),
    real("TruncateDiv", truncating_division),
    real("TruncateMod", |cx| cx.divide(Binary::Rem)),
    real("Xdivy", |cx| zero_where_zero(cx.tensor(0)?, &cx.binary(Binary::Div)?)),
    real("Xlog1py", |cx| times_logarithm(cx, Unary::Log1p)),
    real("Xlogy", |cx| times_logarithm(cx, Unary::Log)),
    real("Zeta", |cx| cx.binary(Binary::Zeta)),
];

fn compare(cx: &Cx, comparison: Predicate) -> Result<Tensor> {
    kernels::compare(comparison, cx.tensor(0)?, cx.tensor(1)?)
}

/// The gradient in the second operand times a function's slope at its result. Zero stays zero, even at a pole.
fn chained(cx: &Cx, slope: fn(f64) -> f64) -> Result<Tensor> {
    each_pair(cx, &|y, gradient| if gradient == 0.0 { 0.0 } else { gradient * slope(y) })
}

/// The lower bound wins where the two cross.
fn clip(cx: &mut Cx) -> Result<Tensor> {
    kernels::binary(
        Binary::MaxOrFirst,
        &kernels::binary(Binary::MinOrFirst, cx.tensor(0)?, cx.tensor(2)?)?,
        cx.tensor(1)?,
    )
}

fn plus(cx: &mut Cx) -> Result<Tensor> {
    match cx.tensor(0)?.dtype() {
        DType::String => strings::join(&cx.tensors(0)?, b""),
        _ => cx.binary(Binary::Add),
    }
}

fn add_n(cx: &mut Cx) -> Result<Values> {
    let first = cx.operand(0)?.clone();
    Ok(values![cx.operands[1..].iter().try_fold(first, |total, operand| lists::added(&total, operand))?])
}

fn truncating_division(cx: &mut Cx) -> Result<Tensor> {
    let quotient = cx.divide(Binary::Div)?;
    if quotient.dtype().is_float() { each(&quotient, &f64::trunc) } else { Ok(quotient) }
}

fn reciprocal(cx: &mut Cx) -> Result<Tensor> {
    let divisor = cx.tensor(0)?;
    delegate(cx, "tf.Div", &[&array::scalar_like(divisor, 1.0)?, divisor], vec![])
}

fn round(cx: &mut Cx) -> Result<Tensor> {
    if cx.tensor(0)?.dtype().is_integer() { cx.tensor(0).cloned() } else { cx.unary(Unary::RoundHalfEven) }
}

fn power(cx: &mut Cx) -> Result<Tensor> {
    let exponent = cx.tensor(1)?;
    let is_negative = matches!(exponent.dtype(), DType::Int(_)) && exponent.ints().iter().any(|&value| value < 0);
    ensure!(!is_negative, "an integer is raised to a negative power");
    cx.binary(Binary::Pow)
}

fn squared_difference(cx: &mut Cx) -> Result<Tensor> {
    if !cx.tensor(0)?.dtype().is_complex() {
        return cx.binary(Binary::SquaredDifference);
    }
    let difference = cx.binary(Binary::Sub)?;
    mul(&kernels::unary(Unary::Conj, &difference)?, &difference)
}

fn zero_where_zero(deciding: &Tensor, values: &Tensor) -> Result<Tensor> {
    let zero = array::real_zero(values)?;
    kernels::select(&kernels::compare(Predicate::Eq, deciding, &zero)?, &zero, values)
}

fn times_logarithm(cx: &Cx, logarithm: Unary) -> Result<Tensor> {
    zero_where_zero(cx.tensor(0)?, &mul(cx.tensor(0)?, &kernels::unary(logarithm, cx.tensor(1)?)?)?)
}

fn equality(cx: &Cx, comparison: Predicate) -> Result<Tensor> {
    let shape = kernels::broadcast_shape(cx.tensor(0)?.shape(), cx.tensor(1)?.shape());
    if shape.is_err() && !cx.flag_or("incompatible_shape_error", true)? {
        return truth(comparison == Predicate::Ne);
    }
    compare(cx, comparison)
}

fn approximately_equal(cx: &mut Cx) -> Result<Tensor> {
    let distance = kernels::unary(Unary::Abs, &cx.binary(Binary::Sub)?)?;
    kernels::compare(Predicate::Lt, &distance, &array::scalar_like(&distance, cx.float_or("tolerance", 1e-5)?)?)
}

/// The CPU kernels clamp the amount to the type's width.
fn shift(cx: &Cx, op: Binary) -> Result<Tensor> {
    let amount = cx.tensor(1)?;
    let most = array::scalar_like(amount, f64::from(amount.dtype().bits()) - 1.0)?;
    kernels::binary(op, cx.tensor(0)?, &kernels::clamp(&array::real_zero(amount)?, amount, &most)?)
}

fn right_shift(cx: &mut Cx) -> Result<Tensor> {
    let is_signed = matches!(cx.tensor(0)?.dtype(), DType::Int(_));
    shift(cx, if is_signed { Binary::ShiftRightArithmetic } else { Binary::ShiftRightLogical })
}

/// What does not fit an integer type is left to the processor, which here is an x86.
pub(super) fn converted(tensor: &Tensor, dtype: DType) -> Result<Tensor> {
    if dtype.is_integer() && tensor.dtype().real().is_float() {
        return kernels::map(tensor, dtype, &|value: f64| kernels::truncate_as_x86(value, dtype));
    }
    kernels::convert_through_f32(tensor, dtype)
}

/// A cast of a resource or a variant changes only what its type says.
fn cast(cx: &mut Cx) -> Result<Values> {
    let Datum::Tensor(tensor) = cx.operand(0)? else { return Ok(values![cx.operand(0)?.clone()]) };
    let dtype = declared(cx, 0)?;
    match dtype {
        DType::Float(kind) if tensor.dtype().is_float() && cx.flag("Truncate")? => {
            let dropped = f64::MANTISSA_DIGITS - 1 - FloatFormat::of(kind).mantissa_bits();
            let cut = |x: f64| if x.is_nan() { x } else { f64::from_bits(x.to_bits() >> dropped << dropped) };
            results([kernels::map(tensor, dtype, &cut)?])
        }
        _ => results([converted(tensor, dtype)?]),
    }
}
