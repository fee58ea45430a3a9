//! TensorArrays and stacks: resources that hold a TensorList. The flow scalar only orders their ops.

use super::lists::{self, list, wrapped};
use super::operands::*;
use super::shapes::shape_attribute;
use super::variables::{assign, held, local};

const FIXED: &str = "tensor array";
const GROWING: &str = "dynamic tensor array";
/// Writing an item of one again adds to it.
const GRADIENT: &str = "tensor array gradient";

pub(super) const OPS: &[OpDef] = &[
    OpDef::many("StackCloseV2", nothing),
    update("StackPopV2", pop),
    update("StackPushV2", push),
    OpDef::many("StackV2", |cx| Ok(values![local(cx, "stack", wrapped(list(Vec::new(), None, None)))])),
    OpDef::many("TensorArrayCloseV3", nothing),
    OpDef::many("TensorArrayConcatV3", |cx| lists::joined(&items(cx)?, (None, declared(cx, 0).ok()))),
    OpDef::one("TensorArrayGatherV3", |cx| lists::stacked(&items(cx)?, &indices(cx, 1)?, hint(cx))),
    OpDef::many("TensorArrayGradV3", gradient),
    OpDef::many("TensorArrayReadV3", |cx| Ok(values![lists::item(&items(cx)?, size(cx, 1)?, hint(cx))?])),
    update("TensorArrayScatterV3", |cx| write(cx, &indices(cx, 1)?, lists::rows(cx.tensor(2)?)?)),
    OpDef::one("TensorArraySizeV3", |cx| size_scalar(DType::I32, items(cx)?.items.len())),
    update("TensorArraySplitV3", split),
    OpDef::many("TensorArrayV3", create),
    update("TensorArrayWriteV3", |cx| write(cx, &[size(cx, 1)?], vec![cx.operand(2)?.clone()])),
];

fn items(cx: &Cx) -> Result<Variant> {
    match held(cx, 0)? {
        Datum::Variant(list) => {
            kernels::effort::spend(&[list.items.len(), kernels::effort::ELEMENT]).map(|()| (*list).clone())
        }
        _ => Err(unsupported!("a tensor array or a stack that was not created in this run")),
    }
}

fn hint(cx: &Cx) -> lists::ItemHint {
    (shape_attribute(cx, "element_shape"), declared(cx, 0).ok())
}

fn flow() -> Result<Datum> {
    Ok(Tensor::zeros(DType::F32, &[])?.into())
}

fn create(cx: &mut Cx) -> Result<Values> {
    let dtype = cx.find("dtype").and_then(Attr::as_type).and_then(DType::of);
    let empty = wrapped(list(lists::unset(size(cx, 0)?)?, shape_attribute(cx, "element_shape"), dtype));
    Ok(values![local(cx, if cx.flag("dynamic_size")? { GROWING } else { FIXED }, empty), flow()?])
}

fn gradient(cx: &mut Cx) -> Result<Values> {
    let name = format!("{} of resource {}", cx.text_or("source", "")?, cx.resource(0)?.index());
    let zeros = lists::zeros_like(&wrapped(items(cx)?))?;
    Ok(values![Datum::Resource(cx.world.resource(GRADIENT, &name, || zeros)), flow()?])
}

fn write(cx: &mut Cx, indices: &[usize], written: Vec<Datum>) -> Result<Values> {
    ensure!(written.len() == indices.len(), "there are {} items for {} indices", written.len(), indices.len());
    let (mut list, kind) = (items(cx)?, cx.world.resources()[cx.resource(0)?.index()].kind);
    for (&index, item) in indices.iter().zip(written) {
        let before = list.items.get(index).filter(|_| kind == GRADIENT).unwrap_or(&Datum::None);
        let item = lists::added(before, &item)?;
        lists::set(&mut list, index, item, kind == GROWING)?;
    }
    assign(cx, 0, wrapped(list))?;
    Ok(values![flow()?])
}

fn split(cx: &mut Cx) -> Result<Values> {
    let pieces = lists::pieces(cx.tensor(1)?, &ints(cx, 2)?)?;
    write(cx, &(0..pieces.len()).collect::<Shape>(), pieces)
}

fn push(cx: &mut Cx) -> Result<Values> {
    let (mut list, item) = (items(cx)?, cx.operand(1)?);
    list.items.push(item.clone());
    assign(cx, 0, wrapped(list))?;
    Ok(values![item.clone()])
}

fn pop(cx: &mut Cx) -> Result<Values> {
    let mut list = items(cx)?;
    let item = list.items.pop().ok_or_else(|| invalid!("the stack is empty"))?;
    assign(cx, 0, wrapped(list))?;
    Ok(values![item])
}
