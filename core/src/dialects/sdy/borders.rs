//! A manual computation without a region, as it passes through XLA: custom calls mark where values enter and leave it.
//!
//! The whole entry then runs on each device. Outside the computation, all devices hold the same whole values.

use std::sync::Arc;

use super::shardings::{frontend_text, read_sharing};
use super::sharing::Sharing;
use super::tilings::sharing_between;
use crate::dialects::op::*;
use crate::ir::TypeKind;

#[derive(Clone, Copy)]
enum Border {
    GlobalToLocal,
    LocalToGlobal,
    FullToShard,
    ShardToFull,
}

impl Border {
    fn of(op: Op) -> Option<Self> {
        Some(match op.attr("call_target_name")?.as_str()? {
            "xla.sdy.GlobalToLocalShape" => Self::GlobalToLocal,
            "xla.sdy.LocalToGlobalShape" => Self::LocalToGlobal,
            "SPMDFullToShardShape" => Self::FullToShard,
            "SPMDShardToFullShape" => Self::ShardToFull,
            _ => return None,
        })
    }
}

/// `None` if the values pass unchanged.
fn sharing(op: Op) -> Result<Option<Sharing>> {
    let (Some(border), Some(operand), Some(result)) = (Border::of(op), op.operand(0), op.result(0)) else {
        return Ok(None);
    };
    // Older versions of Shardy put the attributes on the call of the body.
    let from_shardy = |shardings: &str, call: Option<Op>| {
        let text = |name| frontend_text(op, name).or_else(|| frontend_text(call?, name));
        let texts = text(shardings).zip(text("xla.sdy.manual_axes"));
        let (shardings, manual) = texts.ok_or_else(|| unsupported!("a manual computation without its shardings"))?;
        read_sharing(op, &shardings, &manual).map(Some)
    };
    match border {
        Border::GlobalToLocal => from_shardy("xla.sdy.in_shardings", result.uses().next().map(|user| user.op)),
        Border::LocalToGlobal => from_shardy("xla.sdy.out_shardings", operand.producer()),
        Border::FullToShard => sharing_between(operand, result),
        Border::ShardToFull => sharing_between(result, operand),
    }
}

/// How a custom call runs, if it is such a border.
pub(in crate::dialects) fn definition(op: Op) -> Option<&'static OpDef> {
    static ENTER: OpDef = OpDef::control("custom_call", enter);
    static LEAVE: OpDef = OpDef::control("custom_call", leave);
    Some(match Border::of(op)? {
        Border::GlobalToLocal | Border::FullToShard => &ENTER,
        Border::LocalToGlobal | Border::ShardToFull => &LEAVE,
    })
}

/// How many devices the borders among these ops need, if there are any.
pub(crate) fn devices_at_borders(ops: &[Op]) -> Option<usize> {
    let devices = |&op: &Op| {
        Border::of(op)?;
        let declared = op.ancestors().find_map(|outer| outer.attr("mhlo.num_partitions")?.as_int()?.try_into().ok());
        let named = sharing(op).ok().flatten().map(|sharing| sharing.teams.len()).filter(|&count| count > 0);
        Some(named.or(declared).unwrap_or(1).max(1))
    };
    ops.iter().filter_map(devices).max()
}

fn prepared(cx: &Cx) -> Result<Arc<Option<Sharing>>> {
    let sharing = cx.prepared(&[], || sharing(cx.op))?;
    sharing.iter().try_for_each(|sharing| sharing.check_devices(cx.process))?;
    Ok(sharing)
}

/// In HLO, several results are one tuple.
fn finish(cx: &Cx, values: Values) -> Next {
    let is_tuple = cx.op.result(0).is_some_and(|result| matches!(result.ty().kind(), TypeKind::Tuple(_)));
    Next::Done(if is_tuple { values![Datum::Tuple(values[..].into())] } else { values })
}

fn enter(cx: &mut Cx) -> Result<Next> {
    let Some(sharing) = &*prepared(cx)? else { return Ok(Next::Done(cx.operands.into())) };
    Ok(finish(cx, sharing.parts(cx.operands, cx.process.partition)?))
}

fn leave(_: &mut Cx) -> Result<Next> {
    #[derive(Clone)]
    struct Leaving {
        has_met: bool,
    }
    impl Control for Leaving {
        fn resume(&mut self, cx: &mut Cx, answer: Values) -> Result<Next> {
            let Some(sharing) = &*prepared(cx)? else { return Ok(Next::Done(cx.operands.into())) };
            if !std::mem::replace(&mut self.has_met, true) {
                return Ok(sharing.exchange(cx, cx.operands.into()));
            }
            Ok(finish(cx, sharing.wholes(&sharing.team(cx.process), &answer)?))
        }
    }
    Next::start(Leaving { has_met: false })
}
