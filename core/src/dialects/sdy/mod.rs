//! Shardy's ops, and the forms that `shard_map` takes on its way through XLA.
//!
//! Outside a manual computation, values are whole tensors. Shardings do not change them, nor do Shardy's collectives,
//! which only say where the parts go.

pub(crate) mod borders;
mod manual;
mod shardings;
mod sharing;
mod tilings;

use super::op::*;

pub(super) const DIALECT: Dialect = Dialect { names: &["sdy"], tables: &[OPS] };

const OPS: &[OpDef] = &[
    OpDef::identity("all_gather"),
    OpDef::identity("all_reduce"),
    OpDef::identity("all_slice"),
    OpDef::identity("all_to_all"),
    OpDef::identity("collective_permute"),
    OpDef::one("constant", |cx| cx.constant("value")),
    OpDef::identity("data_flow_edge"),
    OpDef::identity("func_data_flow_edge"),
    OpDef::control("manual_computation", manual::start).only_if(manual::is_readable),
    OpDef::control("named_computation", |cx| Ok(Next::Region(cx.region(0)?, cx.operands.into()))),
    OpDef::identity("propagation_barrier"),
    OpDef::identity("reduce_scatter"),
    OpDef::identity("replicated_to_unreduced"),
    OpDef::identity("reshard"),
    OpDef::terminator("return"),
    OpDef::identity("sharded_to_unreduced"),
    OpDef::identity("sharding_constraint"),
    OpDef::many("sharding_group", |_| Ok(Values::new())).lenient(),
];
