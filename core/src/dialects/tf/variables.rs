//! Resource variables. Handles with the same container and shared name are one variable.

use super::constants::stand_in;
use super::operands::*;
use super::shapes::strided;
use crate::ir::{Type, TypeKind};

/// The shared name that asks for a new resource each time.
const ANONYMOUS: &str = "cd2c89b7-88b7-44c8-ad83-06c2a9158347";

pub(super) const OPS: &[OpDef] = &[
    update("AssignAddVariableOp", |cx| modify(cx, 0, &|cx, old| add(old, cx.tensor(1)?))),
    update("AssignSubVariableOp", |cx| modify(cx, 0, &|cx, old| sub(old, cx.tensor(1)?))),
    update("AssignVariableOp", |cx| assign(cx, 0, cx.operand(1)?.clone())),
    update("DestroyResourceOp", |cx| assign(cx, 0, Datum::None)),
    OpDef::many("DisableCopyOnRead", nothing),
    OpDef::many("MlirLocalVarOp", |cx| Ok(values![local(cx, "variable", Datum::None)])),
    OpDef::many("ReadVariableOp", |cx| Ok(values![read(cx, 0, cx.result_type(0).ok())?])),
    OpDef::one("ResourceGather", gather),
    OpDef::one("ResourceGatherNd", |cx| array::gather_nd(&current(cx, 0)?, cx.tensor(1)?)),
    update("ResourceScatterAdd", |cx| scatter(cx, array::scatter_rows, Some(Binary::Add))),
    update("ResourceScatterDiv", |cx| scatter(cx, array::scatter_rows, Some(Binary::Div))),
    update("ResourceScatterMax", |cx| scatter(cx, array::scatter_rows, Some(Binary::MaxOrFirst))),
    update("ResourceScatterMin", |cx| scatter(cx, array::scatter_rows, Some(Binary::MinOrFirst))),
    update("ResourceScatterMul", |cx| scatter(cx, array::scatter_rows, Some(Binary::Mul))),
    update("ResourceScatterNdAdd", |cx| scatter(cx, array::scatter_nd, Some(Binary::Add))),
    update("ResourceScatterNdMax", |cx| scatter(cx, array::scatter_nd, Some(Binary::MaxOrFirst))),
    update("ResourceScatterNdMin", |cx| scatter(cx, array::scatter_nd, Some(Binary::MinOrFirst))),
    update("ResourceScatterNdSub", |cx| scatter(cx, array::scatter_nd, Some(Binary::Sub))),
    update("ResourceScatterNdUpdate", |cx| scatter(cx, array::scatter_nd, None)),
    update("ResourceScatterSub", |cx| scatter(cx, array::scatter_rows, Some(Binary::Sub))),
    update("ResourceScatterUpdate", |cx| scatter(cx, array::scatter_rows, None)),
    update("ResourceStridedSliceAssign", |cx| modify(cx, 0, &|cx, old| strided(cx)?.write(old, cx.tensor(4)?))),
    OpDef::many("VarHandleOp", |cx| shared(cx, "variable", Datum::None)),
    OpDef::one("VarIsInitializedOp", |cx| truth(!matches!(held(cx, 0)?, Datum::None))),
    OpDef::one("VariableShape", |cx| size_list(index_type(cx, 0), current(cx, 0)?.shape())),
];

pub(super) fn name_by_place(cx: &Cx) -> String {
    format!("%{} at line {}", cx.op.result(0).map(Value::name).unwrap_or_default(), cx.op.line())
}

/// A handle to a resource that no other op, and no other run of this op, shares.
pub(super) fn local(cx: &mut Cx, kind: &'static str, value: Datum) -> Datum {
    Datum::Resource(cx.world.new_resource(kind, &name_by_place(cx), value))
}

/// A handle to the resource that the op's attributes name. Without a name, it is the op's own.
pub(super) fn shared(cx: &mut Cx, kind: &'static str, initial: Datum) -> Result<Values> {
    let name = match (cx.text_or("container", "")?, cx.text_or("shared_name", "")?) {
        (_, ANONYMOUS) => return Ok(values![local(cx, kind, initial)]),
        (_, "") => cx.find("table_id").map_or_else(|| name_by_place(cx), |id| id.to_string()),
        ("", name) => name.into(),
        (container, name) => format!("{container}/{name}"),
    };
    Ok(values![Datum::Resource(cx.world.resource(kind, &name, || initial))])
}

/// What the resource in this operand holds.
pub(super) fn held(cx: &Cx, operand: usize) -> Result<Datum> {
    cx.world.read(cx.resource(operand)?).known().cloned()
}

/// A variable that was never assigned would come from a checkpoint. It gets a stand-in of the type that its
/// handle declares, or else of `wanted`.
fn read(cx: &mut Cx, operand: usize, wanted: Option<&Type>) -> Result<Datum> {
    let (id, value) = (cx.resource(operand)?, held(cx, operand)?);
    if !matches!(value, Datum::None) {
        return Ok(value);
    }
    let subtype = cx.op.operand(operand).and_then(|handle| match handle.ty().element().kind() {
        TypeKind::Dialect { parameters, .. } => parameters.first(),
        _ => None,
    });
    let name = cx.world.resources()[id.index()].name.clone();
    let lack = format!("the variable {name:?} is read before it is assigned");
    let ty = subtype.filter(|ty| ty.element_count().is_some()).or(wanted);
    let value = Datum::from(stand_in(cx, ty.ok_or_else(|| unsupported!("making up a shape: {lack}"))?, &name, &lack)?);
    cx.world.write(id, value.clone());
    Ok(value)
}

pub(super) fn current(cx: &mut Cx, operand: usize) -> Result<Tensor> {
    read(cx, operand, None)?.tensor().cloned()
}

pub(super) fn assign(cx: &mut Cx, operand: usize, value: impl Into<Datum>) -> Result<Values> {
    cx.world.write(cx.resource(operand)?, value.into());
    Ok(Values::new())
}

pub(super) fn modify(cx: &mut Cx, operand: usize, change: &dyn Fn(&Cx, &Tensor) -> Result<Tensor>) -> Result<Values> {
    let old = current(cx, operand)?;
    assign(cx, operand, change(cx, &old)?)
}

fn gather(cx: &mut Cx) -> Result<Tensor> {
    let (indices, batch) = (cx.tensor(1)?, cx.int_or("batch_dims", 0)?);
    let batch = if batch < 0 { batch + indices.rank() as i64 } else { batch };
    array::gather(&current(cx, 0)?, indices, batch, batch)
}

type ScatterKernel = fn(&Tensor, &Tensor, &Tensor, Option<Binary>) -> Result<Tensor>;

fn scatter(cx: &mut Cx, kernel: ScatterKernel, combine: Option<Binary>) -> Result<Values> {
    modify(cx, 0, &|cx, old| kernel(old, cx.tensor(1)?, cx.tensor(2)?, combine))
}
