//! The ops of the `tf_saved_model` dialect.

use super::op::*;

pub(super) const DIALECT: Dialect = Dialect { names: &["tf_saved_model"], tables: &[] };

/// The value of an argument that is bound to `cx.op`.
pub(crate) fn bind(cx: &mut Cx, argument: Value<'_>) -> Result<Datum> {
    let name = cx.op.symbol_name().unwrap_or_default();
    let value = match cx.op.short_name() {
        "global_tensor" if cx.has("value") => cx.constant("value")?.into(),
        "asset" => Tensor::from_attr(cx.attr("filename")?)?.into(),
        _ => Datum::None,
    };
    Ok(if argument.ty().is_resource() { Datum::Resource(cx.world.resource("variable", name, || value)) } else { value })
}
