//! The `func` and `builtin` dialects.

use super::op::*;

pub(super) const DIALECT: Dialect = Dialect { names: &["func", "std"], tables: &[OPS] };
pub(super) const BUILTIN: Dialect = Dialect { names: &["builtin"], tables: &[CASTS] };

const OPS: &[OpDef] = &[
    OpDef::control("call", |cx| cx.call("callee", cx.operands)),
    OpDef::control("call_indirect", call_indirect),
    OpDef::many("constant", |cx| Ok(values![Datum::Attr(cx.attr("value")?.clone())])),
    OpDef::terminator("return"),
];

const CASTS: &[OpDef] = &[OpDef::many("unrealized_conversion_cast", unrealized_cast)];

fn call_indirect(cx: &mut Cx) -> Result<Next> {
    let Datum::Attr(callee) = cx.operand(0)? else { return Err(invalid!("the callee is not a function")) };
    Ok(Next::Call(cx.function_named(callee)?, cx.operands[1..].into()))
}

/// Has a meaning only where it leaves the stored bits as they are, as between `ui8` and `i8`.
fn unrealized_cast(cx: &mut Cx) -> Result<Values> {
    let cast = |(datum, result): (&Datum, Value)| match (datum, DType::of(result.ty())) {
        (Datum::Buffer(_), to) if result.ty().is_memory() && to == DType::of(cx.op.operand(0)?.ty()) => {
            Some(datum.clone())
        }
        (Datum::Tensor(_), _) if result.ty().is_memory() => None,
        (Datum::Tensor(tensor), Some(to)) if tensor.dtype().is_integer() && to.is_integer() => {
            let is_as_wide = tensor.dtype().bits() == to.bits();
            is_as_wide.then(|| kernels::convert(tensor, to).ok().map(Datum::from))?
        }
        (Datum::Buffer(_), _) => None,
        (_, to) => (datum.as_tensor().map(Tensor::dtype) == to).then(|| datum.clone()),
    };
    let results: Option<Values> = cx.operands.iter().zip(cx.op.results()).map(cast).collect();
    let results = results.filter(|_| cx.operands.len() == cx.op.results().len());
    results.ok_or_else(|| unsupported!("a cast that changes how a value is held"))
}
