//! What any custom call is given beside its arrays.

use crate::dialects::op::*;

/// An entry of the call's configuration.
pub(super) fn option<'a>(cx: &Cx<'a>, name: &str) -> Result<&'a Attr> {
    let found = ["mhlo.backend_config", "backend_config"].into_iter().find_map(|config| cx.find(config)?.field(name));
    found.ok_or_else(|| invalid!("the option `{name}` is missing"))
}

pub(super) fn whole_option(cx: &Cx, name: &str) -> Result<i64> {
    option(cx, name)?.as_int().ok_or_else(|| invalid!("the option `{name}` should be an integer"))
}

/// The operands but for the last ones, which with dynamic sizes are the shapes of the results, and those.
pub(super) fn operands_and_shapes<'a>(cx: &Cx<'a>) -> Result<(&'a [Datum], &'a [Datum])> {
    let shapes = cx.ints_or("indices_of_shape_operands", &[])?.len();
    Ok(cx.operands.split_at(cx.operands.len().saturating_sub(shapes)))
}
