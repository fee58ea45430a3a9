//! Ops that pass values through queues: to the host, from it, and between processes.

use crate::dialects::op::*;

pub(super) const OPS: &[OpDef] = &[
    OpDef::many("infeed", infeed).lenient().writing(),
    OpDef::many("outfeed", |cx| send(cx, "outfeed")).lenient().writing(),
    OpDef::control("recv", |cx| super::callbacks::acknowledgement(cx).unwrap_or_else(|| Next::start(Receive)))
        .writing(),
    OpDef::many("send", |cx| send(cx, &channel_name(cx))).lenient().writing(),
];

/// VHLO has the handle's number alone.
pub(super) fn channel(cx: &Cx) -> i64 {
    let handle = cx.find("channel_handle").and_then(|record| record.field("handle"));
    handle.or(cx.find("channel_id")).and_then(Attr::as_int).unwrap_or(0)
}

/// With `source_target_pairs`, each receiver has a queue of its own.
fn channel_name(cx: &Cx) -> String {
    let own = (cx.process.replica * cx.process.partitions + cx.process.partition) as i64;
    let pairs = cx.find("source_target_pairs").and_then(Attr::as_ints).unwrap_or_default();
    let side = usize::from(cx.op.short_name().starts_with("recv"));
    match pairs.as_chunks::<2>().0.iter().find(|pair| pair[side] == own) {
        Some([_, target]) => format!("channel {} to {target}", channel(cx)),
        None => format!("channel {}", channel(cx)),
    }
}

/// A queue that is about to change, which copies it.
fn queue(cx: &mut Cx, name: &str) -> Result<ResourceId> {
    let id = cx.world.resource("queue", name, || Datum::Tuple([].into()));
    kernels::effort::spend(&[cx.world.read(id).items().len(), kernels::effort::ELEMENT]).map(|()| id)
}

pub(in crate::dialects) fn enqueue(cx: &mut Cx, name: &str, values: &[Datum]) -> Result<()> {
    let id = queue(cx, name)?;
    if let Datum::Tuple(waiting) = cx.world.read(id) {
        cx.world.write(id, Datum::Tuple(waiting.iter().cloned().chain([Datum::Tuple(values.into())]).collect()));
    }
    Ok(())
}

/// The oldest values in a queue, then a token.
fn dequeue(cx: &mut Cx, name: &str) -> Result<Option<Values>> {
    let id = queue(cx, name)?;
    let Some((first, rest)) = cx.world.read(id).known()?.items().split_first() else { return Ok(None) };
    let results = first.items().iter().cloned().chain([Datum::Token]).collect();
    cx.world.write(id, Datum::Tuple(rest.into()));
    Ok(Some(results))
}

fn send(cx: &mut Cx, name: &str) -> Result<Values> {
    let (_token, values) = cx.operands.split_last().ok_or_else(|| invalid!("it has no token"))?;
    enqueue(cx, name, values)?;
    Ok(values![Datum::Token])
}

fn infeed(cx: &mut Cx) -> Result<Values> {
    dequeue(cx, "infeed")?.ok_or_else(|| unsupported!("an infeed that nothing feeds"))
}

#[derive(Clone)]
struct Receive;

impl Control for Receive {
    fn resume(&mut self, cx: &mut Cx, _: Values) -> Result<Next> {
        Ok(dequeue(cx, &channel_name(cx))?.map_or(Next::Wait, Next::Done))
    }
}
