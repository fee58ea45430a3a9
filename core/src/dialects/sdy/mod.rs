//! Shardy's annotations. Outside a manual computation, values are whole tensors, and shardings do not change them.

mod manual;
mod shardings;

use super::op::*;

pub(super) const DIALECT: Dialect = Dialect { names: &["sdy"], tables: &[OPS] };

const OPS: &[OpDef] = &[
    OpDef::one("constant", |cx| cx.constant("value")),
    OpDef::identity("data_flow_edge"),
    OpDef::control("manual_computation", manual::start).only_if(manual::is_readable),
    OpDef::control("named_computation", |cx| Ok(Next::Region(cx.region(0)?, cx.operands.into()))),
    OpDef::identity("propagation_barrier"),
    OpDef::identity("reshard"),
    OpDef::terminator("return"),
    OpDef::identity("sharding_constraint"),
    OpDef::many("sharding_group", |_| Ok(Values::new())).lenient(),
];
