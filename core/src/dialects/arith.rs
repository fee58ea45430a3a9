//! The `arith` and `math` dialects. Their integers are signless: each op says how it reads them.

use super::op::*;

pub(super) const DIALECT: Dialect = Dialect { names: &["arith"], tables: &[OPS] };
pub(super) const MATH: Dialect = Dialect { names: &["math"], tables: &[MATH_OPS] };

const OPS: &[OpDef] = &[
    OpDef::one("addf", |cx| cx.binary(Binary::Add)),
    OpDef::one("addi", |cx| integers(cx, Binary::Add, DType::Int)),
    OpDef::many("addui_extended", add_with_carry),
    OpDef::one("andi", |cx| cx.binary(Binary::And)),
    OpDef::one("bitcast", |cx| kernels::bitcast(cx.tensor(0)?, cx.result_dtype(0)?)),
    OpDef::one("ceildivsi", |cx| ceiling_divide(cx, DType::Int)),
    OpDef::one("ceildivui", |cx| ceiling_divide(cx, DType::UInt)),
    OpDef::one("cmpf", compare_floats),
    OpDef::one("cmpi", compare_integers),
    OpDef::many("constant", constant),
    OpDef::one("divf", |cx| cx.binary(Binary::Div)),
    OpDef::one("divsi", |cx| divide(cx, Binary::Div, DType::Int)),
    OpDef::one("divui", |cx| divide(cx, Binary::Div, DType::UInt)),
    OpDef::one("extf", |cx| cast(cx, DType::Int)),
    OpDef::one("extsi", |cx| cast(cx, DType::Int)),
    OpDef::one("extui", |cx| cast(cx, DType::UInt)),
    OpDef::one("floordivsi", |cx| divide(cx, Binary::FloorDiv, DType::Int)),
    OpDef::one("fptosi", |cx| cast(cx, DType::Int)),
    OpDef::one("fptoui", |cx| cast(cx, DType::UInt)),
    OpDef::one("index_cast", |cx| cast(cx, DType::Int)),
    OpDef::one("index_castui", |cx| cast(cx, DType::UInt)),
    OpDef::one("maxf", |cx| cx.binary(Binary::Max)),
    OpDef::one("maximumf", |cx| cx.binary(Binary::Max)),
    OpDef::one("maxnumf", |cx| floats(cx, f64::max)),
    OpDef::one("maxsi", |cx| integers(cx, Binary::Max, DType::Int)),
    OpDef::one("maxui", |cx| integers(cx, Binary::Max, DType::UInt)),
    OpDef::one("minf", |cx| cx.binary(Binary::Min)),
    OpDef::one("minimumf", |cx| cx.binary(Binary::Min)),
    OpDef::one("minnumf", |cx| floats(cx, f64::min)),
    OpDef::one("minsi", |cx| integers(cx, Binary::Min, DType::Int)),
    OpDef::one("minui", |cx| integers(cx, Binary::Min, DType::UInt)),
    OpDef::one("mulf", |cx| cx.binary(Binary::Mul)),
    OpDef::one("muli", |cx| integers(cx, Binary::Mul, DType::Int)),
    OpDef::many("mulsi_extended", |cx| multiply_wide(cx, DType::Int)),
    OpDef::many("mului_extended", |cx| multiply_wide(cx, DType::UInt)),
    OpDef::one("negf", |cx| cx.unary(Unary::Neg)),
    OpDef::one("ori", |cx| cx.binary(Binary::Or)),
    OpDef::one("remf", |cx| cx.binary(Binary::Rem)),
    OpDef::one("remsi", |cx| divide(cx, Binary::Rem, DType::Int)),
    OpDef::one("remui", |cx| divide(cx, Binary::Rem, DType::UInt)),
    OpDef::control("select", select),
    OpDef::one("shli", |cx| integers(cx, Binary::ShiftLeft, DType::UInt)),
    OpDef::one("shrsi", |cx| integers(cx, Binary::ShiftRightArithmetic, DType::UInt)),
    OpDef::one("shrui", |cx| integers(cx, Binary::ShiftRightLogical, DType::UInt)),
    OpDef::one("sitofp", |cx| cast(cx, DType::Int)),
    OpDef::one("subf", |cx| cx.binary(Binary::Sub)),
    OpDef::one("subi", |cx| integers(cx, Binary::Sub, DType::Int)),
    OpDef::one("truncf", |cx| cast(cx, DType::Int)).only_if(rounds_to_nearest),
    OpDef::one("trunci", |cx| cast(cx, DType::Int)),
    OpDef::one("uitofp", |cx| cast(cx, DType::UInt)),
    OpDef::one("xori", |cx| cx.binary(Binary::Xor)),
];

const MATH_OPS: &[OpDef] = &[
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
    OpDef::one("copysign", |cx| floats(cx, f64::copysign)),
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
    OpDef::one("fpowi", |cx| floats(cx, f64::powf)),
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

/// `DType::Int` or `DType::UInt`.
type Sign = fn(u8) -> DType;

fn with_sign(dtype: DType, sign: Sign) -> DType {
    if dtype.is_integer() || dtype == DType::Bool { sign(dtype.bits() as u8) } else { dtype }
}

fn read(cx: &Cx, index: usize, sign: Sign) -> Result<Tensor> {
    let tensor = cx.tensor(index)?;
    kernels::convert(tensor, with_sign(tensor.dtype(), sign))
}

fn integers(cx: &Cx, op: Binary, sign: Sign) -> Result<Tensor> {
    kernels::convert(&kernels::binary(op, &read(cx, 0, sign)?, &read(cx, 1, sign)?)?, cx.tensor(0)?.dtype())
}

fn floats(cx: &Cx, function: fn(f64, f64) -> f64) -> Result<Tensor> {
    kernels::zip(cx.tensor(0)?, cx.tensor(1)?, cx.tensor(0)?.dtype(), &function)
}

fn divide(cx: &Cx, op: Binary, sign: Sign) -> Result<Tensor> {
    cx.expect_divisor()?;
    integers(cx, op, sign)
}

fn ceiling_divide(cx: &Cx, sign: Sign) -> Result<Tensor> {
    let (floor, rest) = (divide(cx, Binary::FloorDiv, sign)?, divide(cx, Binary::Rem, sign)?);
    kernels::zip(&floor, &rest, floor.dtype(), &|floor: i64, rest| floor.wrapping_add((rest != 0).into()))
}

fn multiply_wide(cx: &Cx, sign: Sign) -> Result<Values> {
    Ok(values![integers(cx, Binary::Mul, sign)?.into(), integers(cx, Binary::MulHigh, sign)?.into()])
}

fn add_with_carry(cx: &mut Cx) -> Result<Values> {
    let (sum, first) = (integers(cx, Binary::Add, DType::UInt)?, read(cx, 0, DType::UInt)?);
    let carry = kernels::compare(Comparison::Lt, &kernels::convert(&sum, first.dtype())?, &first)?;
    Ok(values![sum.into(), carry.into()])
}

fn trailing_zeros(cx: &mut Cx) -> Result<Tensor> {
    let dtype = cx.tensor(0)?.dtype();
    kernels::map(cx.tensor(0)?, dtype, &|value: i64| i64::from(value.trailing_zeros().min(dtype.bits())))
}

fn cast(cx: &Cx, sign: Sign) -> Result<Tensor> {
    let dtype = cx.result_dtype(0)?;
    kernels::convert(&kernels::convert(&read(cx, 0, sign)?, with_sign(dtype, sign))?, dtype)
}

fn rounds_to_nearest(op: Op) -> Result<()> {
    match op.attr("roundingmode") {
        Some(mode) if mode.as_int() != Some(0) && mode.as_str() != Some("to_nearest_even") => {
            Err(unsupported!("the rounding mode {}", mode.summary(40)))
        }
        _ => Ok(()),
    }
}

fn constant(cx: &mut Cx) -> Result<Values> {
    Ok(values![if let Attr::Unit = cx.attr("value")? { Datum::None } else { cx.constant("value")?.into() }])
}

/// With one condition, it chooses between values of any kind.
fn select(cx: &mut Cx) -> Result<Next> {
    let condition = cx.tensor(0)?;
    Ok(Next::Done(values![match condition.rank() {
        0 => cx.operand(if condition.to_bool()? { 1 } else { 2 })?.clone(),
        _ => kernels::select(condition, cx.tensor(1)?, cx.tensor(2)?)?.into(),
    }]))
}

/// The custom form names the predicate, and the generic one numbers it.
fn predicate(cx: &Cx, names: &[&'static str]) -> Result<&'static str> {
    let attr = cx.attr("predicate")?;
    let found = (0..).zip(names).find(|&(number, &name)| attr.as_int() == Some(number) || attr.as_str() == Some(name));
    found.map(|(_, &name)| name).ok_or_else(|| invalid!("`{}` is not a predicate", attr.summary(40)))
}

fn comparison(predicate: &str) -> Comparison {
    match &predicate[predicate.len() - 2..] {
        "eq" => Comparison::Eq,
        "lt" => Comparison::Lt,
        "le" => Comparison::Le,
        "gt" => Comparison::Gt,
        "ge" => Comparison::Ge,
        _ => Comparison::Ne,
    }
}

fn compare_integers(cx: &mut Cx) -> Result<Tensor> {
    let predicate = predicate(cx, &["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"])?;
    let sign: Sign = if predicate.starts_with('u') { DType::UInt } else { DType::Int };
    kernels::compare(comparison(predicate), &read(cx, 0, sign)?, &read(cx, 1, sign)?)
}

fn compare_floats(cx: &mut Cx) -> Result<Tensor> {
    const NAMES: [&str; 16] = [
        "false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "ueq", "ugt", "uge", "ult", "ule", "une", "uno",
        "true",
    ];
    let predicate = predicate(cx, &NAMES)?;
    let holds = |a: f64, b: f64| match (a.partial_cmp(&b), predicate) {
        (None, _) => predicate.starts_with(['u', 't']),
        (_, "ord" | "true") => true,
        (_, "uno" | "false") => false,
        (order, _) => comparison(predicate).holds(order),
    };
    kernels::zip(cx.tensor(0)?, cx.tensor(1)?, DType::Bool, &|a, b| i64::from(holds(a, b)))
}
