//! Ops that make values from nothing: constants and placeholders.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::operands::*;
use super::proto;
use crate::ir::Type;
use crate::tensor::Fill;

pub(super) const OPS: &[OpDef] = &[
    OpDef::one("Const", constant),
    OpDef::one("FakeParam", unused_value),
    OpDef::one("HostConst", constant),
    OpDef::one("Placeholder", placeholder),
    OpDef::one("TPUDummyInput", unused_value),
];

fn constant(cx: &mut Cx) -> Result<Tensor> {
    struct DecodedConstant(Option<Tensor>);
    let text = match cx.attr("value")? {
        Attr::Blob(text) => text.as_str(),
        Attr::Opaque(text) => text,
        _ => return cx.constant("value"),
    };
    let (Ok(dtype), Ok(shape)) = (cx.result_dtype(0), cx.result_shape(0)) else { return cx.constant("value") };
    let decoded = cx.prepared(&[], || proto::tensor(text, dtype, &shape).map(DecodedConstant))?;
    decoded.0.clone().map_or_else(|| cx.constant("value"), Ok)
}

/// Values for a tensor that the IR does not hold. They depend only on its name and type, so that the snapshots
/// of a dump agree on them.
pub(in crate::dialects) fn stand_in(cx: &mut Cx, ty: &Type, name: &str, lack: &str) -> Result<Tensor> {
    let shape = ty.shape().and_then(|sizes| crate::tensor::to_shape(sizes).ok());
    let (element, shape) = Element::of(ty).zip(shape).ok_or_else(|| unsupported!("making up {ty}: {lack}"))?;
    cx.note(NoteKind::StandIn, || format!("{lack}, so its values are made up"));
    Tensor::made_up(element, &shape, Fill::Random, FxBuildHasher.hash_one(name))
}

fn placeholder(cx: &mut Cx) -> Result<Tensor> {
    stand_in(cx, cx.result_type(0)?, cx.text_or("name", "")?, "the placeholder is not fed")
}

/// Fills the place of a value that nothing should read, such as the other branch's intermediate.
fn unused_value(cx: &mut Cx) -> Result<Tensor> {
    let sizes = super::shapes::shape_attribute(cx, "shape").unwrap_or_default();
    Tensor::zeros(declared(cx, 0)?, &sizes.iter().map(|&size| size.max(0) as usize).collect::<Shape>())
}
