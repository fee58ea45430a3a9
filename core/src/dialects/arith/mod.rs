//! The `arith` dialect. Its integers are signless: each op says how it reads them.

mod kinds;
mod signless;
mod undefined;

pub(super) use kinds::{combine_by_kind, identity_of_kind};
use signless::{Sign, read, with_sign};

use super::op::*;

pub(super) const DIALECT: Dialect = Dialect { names: &["arith"], tables: &[OPS] };
pub(super) const UB: Dialect = Dialect { names: &["ub"], tables: &[UB_OPS] };

const OPS: &[OpDef] = &[
    OpDef::one("addf", |cx| cx.binary(Binary::Add)),
    OpDef::one("addi", |cx| wrapping(cx, Binary::Add, i128::checked_add)),
    OpDef::many("addui_extended", add_with_carry),
    OpDef::one("andi", |cx| logical(cx, Binary::And, 0)).lenient(),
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
    OpDef::one("fptosi", |cx| to_integers(cx, DType::Int)),
    OpDef::one("fptoui", |cx| to_integers(cx, DType::UInt)),
    OpDef::one("index_cast", |cx| cast(cx, DType::Int)),
    OpDef::one("index_castui", |cx| cast(cx, DType::UInt)),
    OpDef::one("maxf", |cx| cx.binary(Binary::Max)),
    OpDef::one("maximumf", |cx| cx.binary(Binary::Max)),
    OpDef::one("maxnumf", |cx| cx.of_floats(f64::max)),
    OpDef::one("maxsi", |cx| integers(cx, Binary::Max, DType::Int)),
    OpDef::one("maxui", |cx| integers(cx, Binary::Max, DType::UInt)),
    OpDef::one("minf", |cx| cx.binary(Binary::Min)),
    OpDef::one("minimumf", |cx| cx.binary(Binary::Min)),
    OpDef::one("minnumf", |cx| cx.of_floats(f64::min)),
    OpDef::one("minsi", |cx| integers(cx, Binary::Min, DType::Int)),
    OpDef::one("minui", |cx| integers(cx, Binary::Min, DType::UInt)),
    OpDef::one("mulf", |cx| cx.binary(Binary::Mul)),
    OpDef::one("muli", |cx| wrapping(cx, Binary::Mul, i128::checked_mul)),
    OpDef::many("mulsi_extended", |cx| multiply_wide(cx, DType::Int)),
    OpDef::many("mului_extended", |cx| multiply_wide(cx, DType::UInt)),
    OpDef::one("negf", |cx| cx.unary(Unary::Neg)),
    OpDef::one("ori", |cx| logical(cx, Binary::Or, -1)).lenient(),
    OpDef::one("remf", |cx| cx.binary(Binary::Rem)),
    OpDef::one("remsi", |cx| divide(cx, Binary::Rem, DType::Int)),
    OpDef::one("remui", |cx| divide(cx, Binary::Rem, DType::UInt)),
    OpDef::control("select", select),
    OpDef::one("shli", shift_left),
    OpDef::one("shrsi", |cx| shift_right(cx, Binary::ShiftRightArithmetic)),
    OpDef::one("shrui", |cx| shift_right(cx, Binary::ShiftRightLogical)),
    OpDef::one("sitofp", |cx| cast(cx, DType::Int)),
    OpDef::one("subf", |cx| cx.binary(Binary::Sub)),
    OpDef::one("subi", |cx| wrapping(cx, Binary::Sub, i128::checked_sub)),
    OpDef::one("truncf", |cx| cast(cx, DType::Int)).only_if(rounds_to_nearest),
    OpDef::one("trunci", |cx| undefined::lossy_truncation(cx).and_then(|()| cast(cx, DType::Int))),
    OpDef::one("uitofp", |cx| cast(cx, DType::UInt)),
    OpDef::one("xori", |cx| cx.binary(Binary::Xor)),
];

const UB_OPS: &[OpDef] = &[OpDef::many("poison", |_| Err(Error::Poison("that is all that the op makes".into())))];

fn integers(cx: &Cx, op: Binary, sign: Sign) -> Result<Tensor> {
    kernels::convert(&kernels::binary(op, &read(cx, 0, sign)?, &read(cx, 1, sign)?)?, cx.tensor(0)?.dtype())
}

/// Unlike poison, uninitialized memory is some number, so it does not matter beside the one that decides the result.
fn logical(cx: &Cx, op: Binary, deciding: i64) -> Result<Tensor> {
    match cx.operands {
        [Datum::Unknown(cause), Datum::Tensor(other)] | [Datum::Tensor(other), Datum::Unknown(cause)]
            if cx.world.memory.short_writers(*cause).is_some()
                && other.ints().iter().all(|&value| value == other.dtype().wrap(deciding)) =>
        {
            Ok(other.clone())
        }
        _ => cx.binary(op),
    }
}

fn wrapping(cx: &Cx, op: Binary, exact: fn(i128, i128) -> Option<i128>) -> Result<Tensor> {
    undefined::overflow(cx, exact)?;
    integers(cx, op, DType::Int)
}

fn shift_left(cx: &mut Cx) -> Result<Tensor> {
    undefined::oversized_shift(cx)?;
    undefined::overflow(cx, |value, amount| value.checked_mul(1 << amount))?;
    integers(cx, Binary::ShiftLeft, DType::UInt)
}

fn shift_right(cx: &Cx, op: Binary) -> Result<Tensor> {
    undefined::oversized_shift(cx)?;
    undefined::inexact(cx, DType::UInt, |amount| 1 << amount)?;
    integers(cx, op, DType::UInt)
}

fn divide(cx: &Cx, op: Binary, sign: Sign) -> Result<Tensor> {
    undefined::division(cx, op, sign)?;
    undefined::inexact(cx, sign, |divisor| divisor)?;
    integers(cx, op, sign)
}

fn ceiling_divide(cx: &Cx, sign: Sign) -> Result<Tensor> {
    let floor = divide(cx, Binary::FloorDiv, sign)?;
    let rest = integers(cx, Binary::Rem, sign)?;
    kernels::zip(&floor, &rest, floor.dtype(), &|floor: i64, rest| floor.wrapping_add((rest != 0).into()))
}

fn multiply_wide(cx: &Cx, sign: Sign) -> Result<Values> {
    Ok(values![integers(cx, Binary::Mul, sign)?.into(), integers(cx, Binary::MulHigh, sign)?.into()])
}

fn add_with_carry(cx: &mut Cx) -> Result<Values> {
    let sum = integers(cx, Binary::Add, DType::UInt)?;
    let first = read(cx, 0, DType::UInt)?;
    let carry = kernels::compare(Predicate::Lt, &kernels::convert(&sum, first.dtype())?, &first)?;
    Ok(values![sum.into(), carry.into()])
}

fn cast(cx: &Cx, sign: Sign) -> Result<Tensor> {
    let dtype = cx.result_dtype(0)?;
    kernels::convert(&kernels::convert(&read(cx, 0, sign)?, with_sign(dtype, sign))?, dtype)
}

fn to_integers(cx: &Cx, sign: Sign) -> Result<Tensor> {
    undefined::float_out_of_range(cx, sign)?;
    cast(cx, sign)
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

/// Where all conditions agree, it chooses between values of any kind, and the other may be unknown.
fn select(cx: &mut Cx) -> Result<Next> {
    let condition = cx.tensor(0)?;
    if let [first, rest @ ..] = condition.stored::<u8>()?
        && rest.iter().all(|flag| flag == first)
    {
        return Ok(Next::Done(values![cx.operand(if *first != 0 { 1 } else { 2 })?.clone()]));
    }
    // Poison is known only of a whole tensor, so its elements may well be those that are left out.
    if cx.operands.iter().any(|operand| matches!(operand, Datum::Unknown(cause) if cx.world.poison(*cause).is_some())) {
        return Err(unsupported!("selecting among the elements of a tensor that has poison in it"));
    }
    Ok(Next::Done(values![kernels::select(condition, cx.tensor(1)?, cx.tensor(2)?)?.into()]))
}

/// The custom form names the predicate, and the generic one numbers it.
fn predicate(cx: &Cx, names: &[&'static str]) -> Result<&'static str> {
    let attr = cx.attr("predicate")?;
    let found = (0..).zip(names).find(|&(number, &name)| attr.as_int() == Some(number) || attr.as_str() == Some(name));
    found.map(|(_, &name)| name).ok_or_else(|| invalid!("`{}` is not a predicate", attr.summary(40)))
}

fn comparison(predicate: &str) -> Predicate {
    match &predicate[predicate.len() - 2..] {
        "eq" => Predicate::Eq,
        "lt" => Predicate::Lt,
        "le" => Predicate::Le,
        "gt" => Predicate::Gt,
        "ge" => Predicate::Ge,
        _ => Predicate::Ne,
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
