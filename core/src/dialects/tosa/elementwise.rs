//! Ops that compute each element by itself, without scaling.

use super::parameters::{ignores_nan, integers, nan_replaced, saturating, stored, zero_point};
use crate::dialects::op::*;

pub(super) const OPS: &[OpDef] = &[
    OpDef::one("abs", |cx| cx.unary(Unary::Abs)),
    OpDef::one("add", |cx| cx.binary(Binary::Add)),
    OpDef::one("arithmetic_right_shift", arithmetic_right_shift),
    OpDef::one("bitwise_and", |cx| cx.binary(Binary::And)),
    OpDef::one("bitwise_not", |cx| cx.unary(Unary::Not)),
    OpDef::one("bitwise_or", |cx| cx.binary(Binary::Or)),
    OpDef::one("bitwise_xor", |cx| cx.binary(Binary::Xor)),
    OpDef::one("cast", cast),
    OpDef::one("ceil", |cx| cx.unary(Unary::Ceil)),
    OpDef::one("clamp", clamp),
    OpDef::one("clz", |cx| cx.unary(Unary::CountLeadingZeros)),
    OpDef::one("cos", |cx| cx.unary(Unary::Cos)),
    OpDef::one("div", divide),
    OpDef::one("equal", |cx| compare(cx, Predicate::Eq)),
    OpDef::one("erf", |cx| cx.unary(Unary::Erf)),
    OpDef::one("exp", |cx| cx.unary(Unary::Exp)),
    OpDef::one("floor", |cx| cx.unary(Unary::Floor)),
    OpDef::one("greater", |cx| compare(cx, Predicate::Gt)),
    OpDef::one("greater_equal", |cx| compare(cx, Predicate::Ge)),
    OpDef::one("int_div", divide),
    OpDef::one("intdiv", divide),
    OpDef::one("log", |cx| cx.unary(Unary::Log)),
    OpDef::one("logical_and", |cx| cx.binary(Binary::And)),
    OpDef::one("logical_left_shift", |cx| shift(cx, Binary::ShiftLeft)),
    OpDef::one("logical_not", |cx| cx.unary(Unary::Not)),
    OpDef::one("logical_or", |cx| cx.binary(Binary::Or)),
    OpDef::one("logical_right_shift", |cx| shift(cx, Binary::ShiftRightLogical)),
    OpDef::one("logical_xor", |cx| cx.binary(Binary::Xor)),
    OpDef::one("maximum", |cx| extreme(cx, Binary::Max)),
    OpDef::one("minimum", |cx| extreme(cx, Binary::Min)),
    OpDef::one("negate", negate),
    OpDef::one("pow", |cx| cx.binary(Binary::Pow)),
    OpDef::one("reciprocal", reciprocal),
    OpDef::one("rsqrt", |cx| cx.unary(Unary::Rsqrt)),
    OpDef::one("select", |cx| kernels::select(cx.tensor(0)?, cx.tensor(1)?, cx.tensor(2)?)),
    OpDef::one("sigmoid", |cx| cx.unary(Unary::Logistic)),
    OpDef::one("sin", |cx| cx.unary(Unary::Sin)),
    OpDef::one("sub", |cx| cx.binary(Binary::Sub)),
    OpDef::one("tanh", |cx| cx.unary(Unary::Tanh)),
];

fn compare(cx: &Cx, predicate: Predicate) -> Result<Tensor> {
    kernels::compare(predicate, cx.tensor(0)?, cx.tensor(1)?)
}

fn reciprocal(cx: &mut Cx) -> Result<Tensor> {
    let tensor = cx.tensor(0)?;
    ensure!(tensor.dtype().is_float(), "expected floats, found {}", tensor.type_text());
    kernels::map(tensor, tensor.dtype(), &f64::recip)
}

fn extreme(cx: &Cx, op: Binary) -> Result<Tensor> {
    if !ignores_nan(cx)? {
        return cx.binary(op);
    }
    let lhs = nan_replaced(cx.tensor(0)?, cx.tensor(1)?)?;
    kernels::binary(op, &lhs, &nan_replaced(cx.tensor(1)?, &lhs)?)
}

fn divide(cx: &mut Cx) -> Result<Tensor> {
    let dividend = integers(cx, 0)?;
    let divisor = integers(cx, 1)?;
    if divisor.ints().contains(&0) {
        return Err(Error::UndefinedBehaviour("an integer is divided by zero".into()));
    }
    let least = dividend.dtype().int_range().0 as i64;
    let overflows = |a: i64, b: i64| i64::from(least < 0 && a == least && b == -1);
    if kernels::zip(dividend, divisor, DType::Bool, &overflows)?.ints().contains(&1) {
        return Err(Error::UndefinedBehaviour(format!("dividing {least} by -1 overflows")));
    }
    cx.binary(Binary::Div)
}

fn shift(cx: &Cx, op: Binary) -> Result<Tensor> {
    let dtype = integers(cx, 0)?.dtype();
    match integers(cx, 1)?.ints().iter().find(|amount| !(0..dtype.bits().into()).contains(*amount)) {
        Some(amount) => Err(Error::Poison(format!("it shifts an {dtype} by {amount}"))),
        None => cx.binary(op),
    }
}

fn arithmetic_right_shift(cx: &mut Cx) -> Result<Tensor> {
    let shifted = shift(cx, Binary::ShiftRightArithmetic)?;
    if !cx.flag("round")? {
        return Ok(shifted);
    }
    let last_dropped = |value: i64, amount: i64| if amount > 0 { value >> (amount - 1) & 1 } else { 0 };
    kernels::binary(Binary::Add, &shifted, &kernels::zip(cx.tensor(0)?, cx.tensor(1)?, shifted.dtype(), &last_dropped)?)
}

fn cast(cx: &mut Cx) -> Result<Tensor> {
    let tensor = stored(cx, 0)?;
    let dtype = cx.result_dtype(0)?;
    if !tensor.dtype().is_float() || !dtype.is_integer() {
        return kernels::convert(tensor, dtype);
    }
    if tensor.floats().iter().any(|value| value.is_nan()) {
        return Err(Error::Poison(format!("NaN is no value of {dtype}")));
    }
    kernels::map(tensor, dtype, &f64::round_ties_even)
}

fn clamp(cx: &mut Cx) -> Result<Tensor> {
    let tensor = stored(cx, 0)?;
    let dtype = tensor.dtype();
    let bound = |end: &str| {
        let name = format!("{end}_val");
        match (dtype.is_float(), cx.has(&name)) {
            (true, true) => Tensor::from_floats(dtype, &[], &[cx.float(&name)?]),
            (false, true) => Tensor::from_ints(dtype, &[], &[cx.int(&name)?]),
            (true, false) => Tensor::from_floats(dtype, &[], &[cx.float(&format!("{end}_fp"))?]),
            (false, false) => Tensor::from_ints(dtype, &[], &[saturating(dtype)(cx.int(&format!("{end}_int"))?)]),
        }
    };
    let low = bound("min")?;
    let tensor = if ignores_nan(cx)? { &nan_replaced(tensor, &low)? } else { tensor };
    kernels::clamp(&low, tensor, &bound("max")?)
}

fn negate(cx: &mut Cx) -> Result<Tensor> {
    let tensor = stored(cx, 0)?;
    let dtype = tensor.dtype();
    let before = zero_point(cx, if cx.has("input1_zp") { "input1_zp" } else { "input_zp" }, 1, dtype)?;
    let after = zero_point(cx, "output_zp", 2, dtype)?;
    if !dtype.is_integer() {
        return cx.unary(Unary::Neg);
    }
    let saturate = saturating(dtype);
    kernels::map(tensor, dtype, &|value: i64| saturate(before.wrapping_add(after).wrapping_sub(value)))
}
