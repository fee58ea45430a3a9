//! The custom ops that the converter itself writes: TensorFlow's ops under the Flex delegate, and TensorList's.

use super::{detection, has_no_quantized_values};
use crate::dialects::op::*;
use crate::dialects::stablehlo::call_module::CALL_MODULE;
use crate::dialects::{lookup, tf};

pub(super) const OPS: &[OpDef] = &[OpDef::many("custom", run)
    .only_if(is_known)
    .writing()
    .or_as(|op| matches!(code(op), "XlaCallModule" | "FlexXlaCallModule").then_some(&CALL_MODULE))];

const FLEX: &str = "Flex";

fn code(op: Op<'_>) -> &str {
    op.attr("custom_code").and_then(Attr::as_str).unwrap_or_default()
}

/// The full name of the `tf` op that it stands for.
fn original(op: Op) -> Result<String> {
    let code = code(op);
    let name = code.strip_prefix(FLEX).or(code.starts_with("TensorList").then_some(code));
    let is_plain = |name: &String| lookup(name).is_some_and(|found| found.precondition.is_none());
    name.map(|name| format!("tf.{name}")).filter(is_plain).ok_or_else(|| unsupported!("the custom op {code:?}"))
}

fn is_known(op: Op) -> Result<()> {
    if code(op) == detection::CODE { Ok(()) } else { original(op).and(has_no_quantized_values(op)) }
}

fn run(cx: &mut Cx) -> Result<Values> {
    if code(cx.op) == detection::CODE {
        return detection::run(cx);
    }
    let attrs = cx.prepared(&[], || {
        if !code(cx.op).starts_with(FLEX) {
            return Ok(Vec::new());
        }
        let options = tf::hex_bytes(&cx.attr("custom_option")?.to_string());
        let attrs = options.and_then(|options| crate::import::flex_attributes(&options));
        attrs.ok_or_else(|| unsupported!("the options of {}, which could not be read", code(cx.op)))
    })?;
    cx.delegate(&original(cx.op)?, cx.operands, &attrs)
}
