//! The functions and globals of IREE's `util` dialect.

use super::op::*;

pub(super) const DIALECT: Dialect = Dialect { names: &["util"], tables: &[OPS] };

const OPS: &[OpDef] = &[
    OpDef::control("call", |cx| cx.call("callee", cx.operands)),
    OpDef::many("global.load", load),
    OpDef::many("global.store", store).lenient().writing(),
    OpDef::identity("optimization_barrier"),
    OpDef::terminator("return"),
    OpDef::one("unfoldable_constant", |cx| cx.constant("value")),
];

/// Only a mutable global is state that a caller could see. Passes add, rename and rework the others freely.
fn resource(cx: &mut Cx, global: Op) -> ResourceId {
    let kind = if global.attr("is_mutable").is_some() { "variable" } else { "global" };
    cx.world.resource(kind, global.symbol_name().unwrap_or_default(), || Datum::None)
}

/// One that has no value starts as zeros.
fn load(cx: &mut Cx) -> Result<Values> {
    let global = cx.global("global")?;
    let id = resource(cx, global);
    if let Datum::None = cx.world.read(id) {
        let value = match global.attr("initial_value") {
            Some(_) => cx.initial_value(global)?,
            None if global.attr("is_mutable").is_some() => Tensor::zeros(cx.result_element(0)?, &cx.result_shape(0)?)?,
            None => return Err(unsupported!("a global that nothing has initialized")),
        };
        cx.world.write(id, value.into());
    }
    Ok(values![cx.world.read(id).clone()])
}

fn store(cx: &mut Cx) -> Result<Values> {
    let id = resource(cx, cx.global("global")?);
    cx.world.write(id, cx.operands.first().ok_or_else(|| invalid!("operand 0 is missing"))?.clone());
    Ok(Values::new())
}
