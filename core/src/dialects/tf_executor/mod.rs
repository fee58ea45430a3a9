//! The ops of the `tf_executor` dialect. [`graph`] decides which of them run and when; here is what each one does.

mod graph;
mod schedule;

use super::op::*;

pub(super) const DIALECT: Dialect = Dialect { names: &["tf_executor"], tables: &[OPS] };

const OPS: &[OpDef] = &[
    OpDef::many("ControlTrigger", |_| Ok(Values::new())).lenient(),
    OpDef::control("Enter", forward),
    OpDef::control("Exit", forward),
    OpDef::control("LoopCond", forward),
    OpDef::many("Merge", merge).lenient(),
    // Its token is dead in the first iteration, in which it still sends its value.
    OpDef::control("NextIteration.Sink", |_| Ok(Next::Done(Values::new()))).lenient(),
    OpDef::control("NextIteration.Source", carried),
    OpDef::control("Switch", |cx| route(cx, usize::from(cx.tensor(1)?.to_bool()?))),
    OpDef::control("SwitchN", |cx| route(cx, cx.tensor(1)?.to_int()? as usize)),
    OpDef::control("_SwitchN", |cx| route(cx, cx.tensor(1)?.to_int()? as usize)),
    OpDef::terminator("fetch"),
    OpDef::control("graph", graph::start),
    OpDef::control("island", |cx| decided(cx).and_then(|()| Ok(Next::Region(cx.region(0)?, Values::new())))),
    OpDef::terminator("yield"),
];

/// Fails if it is unknown whether the op's branch is taken, which the graph marks in the op's control result.
fn decided(cx: &Cx) -> Result<()> {
    let control = cx.op.results().next_back().and_then(|control| cx.get(control.id()));
    control.map_or(Ok(()), |control| control.known().map(drop))
}

fn forwarded<'a>(cx: &Cx<'a>) -> Result<&'a Datum> {
    decided(cx)?;
    cx.operands.first().ok_or_else(|| invalid!("operand 0 is missing"))
}

fn forward(cx: &mut Cx) -> Result<Next> {
    Ok(Next::Done(values![forwarded(cx)?.clone()]))
}

/// An index that is out of range takes the last output.
fn route(cx: &Cx, taken: usize) -> Result<Next> {
    let mut outputs = values![Datum::Dead; cx.op.results().filter(|result| !result.ty().is_control()).count()];
    let taken = taken.min(outputs.len().saturating_sub(1));
    *outputs.get_mut(taken).ok_or_else(|| invalid!("it has no outputs"))? = forwarded(cx)?.clone();
    Ok(Next::Done(outputs))
}

fn merge(cx: &mut Cx) -> Result<Values> {
    decided(cx)?;
    let mut inputs = cx.operands.iter().enumerate();
    let (index, value) =
        inputs.find(|(_, input)| !matches!(input, Datum::Dead)).ok_or_else(|| invalid!("no input is alive"))?;
    Ok(values![value.clone(), size_scalar(DType::I32, index)?.into()])
}

/// The graph has put the last iteration's value where this op's result goes.
fn carried(cx: &mut Cx) -> Result<Next> {
    let value = cx.op.result(0).and_then(|result| cx.get(result.id()));
    Ok(Next::Done(values![value.ok_or_else(|| invalid!("it lies outside a graph"))?.clone(), Datum::Token]))
}
