//! Control flow, tuples and tokens.

use crate::dialects::op::*;

pub(super) const OPS: &[OpDef] = &[
    OpDef::control("add_dependency", |cx| Ok(Next::Done(values![cx.operand(0)?.clone()]))),
    OpDef::many("after_all", |_| Ok(values![Datum::Token])).lenient(),
    OpDef::control("async_done", async_done),
    OpDef::control("async_start", |cx| Next::start(Async(false, cx.region(0)?))).only_if(has_region),
    OpDef::control("call", |cx| cx.call("callee", cx.operands)),
    OpDef::control("case", case),
    OpDef::control("composite", |cx| cx.call("decomposition", cx.operands)),
    OpDef::identity("copy"),
    OpDef::many("create_token", |_| Ok(values![Datum::Token])),
    OpDef::identity("domain"),
    OpDef::control("fusion", |cx| Ok(Next::Region(cx.region(0)?, cx.operands.into()))),
    OpDef::many("get_tuple_element", get_tuple_element),
    OpDef::control("if", |cx| branch(cx, usize::from(!cx.tensor(0)?.to_bool()?))),
    OpDef::identity("optimization_barrier"),
    OpDef::terminator("return"),
    OpDef::many("tuple", tuple).lenient(),
    OpDef::control("while", while_loop),
];

/// Old MHLO gives each branch an operand of its own.
fn branch(cx: &Cx, index: usize) -> Result<Next> {
    Ok(Next::Region(cx.region(index)?, cx.operands.get(1 + index).cloned().into_iter().collect()))
}

fn case(cx: &mut Cx) -> Result<Next> {
    let last = cx.op.regions().len().saturating_sub(1);
    branch(cx, usize::try_from(cx.tensor(0)?.to_int()?).map_or(last, |index| index.min(last)))
}

fn while_loop(cx: &mut Cx) -> Result<Next> {
    WhileLoop::start(Body::Region(cx.region(0)?), Body::Region(cx.region(1)?), Datum::holds)
}

/// A loop whose types are wrong could nest tuples without end, and dropping them recurses.
fn tuple(cx: &mut Cx) -> Result<Values> {
    const MOST_NESTED: usize = 1 << 10;
    let mut pending = vec![cx.operands];
    for _ in 0..MOST_NESTED {
        let Some(items) = pending.pop() else { return Ok(values![Datum::Tuple(cx.operands.into())]) };
        pending.extend(items.iter().map(Datum::items).filter(|inner| !inner.is_empty()));
    }
    Err(unsupported!("a tuple that holds more than {MOST_NESTED} others"))
}

fn get_tuple_element(cx: &mut Cx) -> Result<Values> {
    let (tuple, index) = (cx.operand(0)?, cx.size("index")?);
    Ok(values![tuple.items().get(index).ok_or_else(|| invalid!("{tuple} has no element {index}"))?.clone()])
}

fn has_region(op: Op) -> Result<()> {
    op.region(0).map(drop).ok_or_else(|| unsupported!("{} without a region", op.name()))
}

/// The region runs at once, and the future is a tuple of its results.
#[derive(Clone)]
struct Async(bool, crate::ir::RegionId);

impl Control for Async {
    fn resume(&mut self, cx: &mut Cx, answer: Values) -> Result<Next> {
        let has_run = std::mem::replace(&mut self.0, true);
        Ok(if has_run {
            Next::Done(values![Datum::Tuple(answer[..].into())])
        } else {
            Next::Region(self.1, cx.operands.into())
        })
    }
}

fn async_done(cx: &mut Cx) -> Result<Next> {
    Ok(Next::Done(cx.operand(0)?.items().into()))
}
