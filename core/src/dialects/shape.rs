//! The `shape` dialect. A shape is a vector of indices, and a constraint that fails stops the run.

use super::op::*;
use super::scf::require;
use super::tensor::{dim, index};
use crate::tensor::count;

pub(super) const DIALECT: Dialect = Dialect { names: &["shape"], tables: &[OPS] };

const OPS: &[OpDef] = &[
    OpDef::one("add", |cx| cx.binary(Binary::Add)),
    OpDef::one("any", |cx| cx.tensor(0).cloned()),
    OpDef::control("assuming", |cx| Ok(Next::Region(cx.region(0)?, Values::new()))),
    OpDef::many("assuming_all", |_| witness(Ok(()))),
    OpDef::terminator("assuming_yield"),
    OpDef::one("broadcast", |cx| extents(&broadcast(cx)?)),
    OpDef::one("concat", |cx| kernels::concatenate(&cx.tensors(0)?, 0)),
    OpDef::one("const_shape", |cx| extents(&cx.sizes("shape")?)),
    OpDef::one("const_size", |cx| index(cx.size("value")?)),
    OpDef::many("const_witness", |cx| witness(require(cx, cx.flag("passing")?))),
    OpDef::many("cstr_broadcastable", |cx| witness(broadcast(cx).map(drop))),
    OpDef::many("cstr_eq", |cx| witness(require(cx, all_equal(cx)?))),
    OpDef::many("cstr_require", |cx| witness(require(cx, cx.tensor(0)?.to_bool()?))),
    OpDef::one("dim", dim),
    OpDef::one("div", |cx| cx.divide(Binary::FloorDiv)),
    OpDef::identity("from_extent_tensor"),
    OpDef::one("from_extents", |cx| extents(&shapes(cx)?.concat())),
    OpDef::one("get_extent", |cx| kernels::gather_axis(cx.tensor(0)?, cx.tensor(1)?, 0, 0)),
    OpDef::identity("index_to_size"),
    OpDef::one("is_broadcastable", |cx| truth(broadcast(cx).is_ok())),
    OpDef::one("max", |cx| cx.binary(Binary::Max)),
    OpDef::one("meet", |cx| require(cx, all_equal(cx)?).and_then(|()| cx.tensor(0).cloned())),
    OpDef::one("min", |cx| cx.binary(Binary::Min)),
    OpDef::one("mul", |cx| cx.binary(Binary::Mul)),
    OpDef::one("num_elements", |cx| index(count(&cx.tensor(0)?.to_shape()?))),
    OpDef::one("rank", |cx| index(cx.tensor(0)?.len())),
    OpDef::one("shape_eq", |cx| truth(all_equal(cx)?)),
    OpDef::one("shape_of", |cx| extents(cx.tensor(0)?.shape())),
    OpDef::identity("size_to_index"),
    OpDef::many("split_at", split_at),
    OpDef::identity("to_extent_tensor"),
    OpDef::one("value_as_shape", |cx| extents(&cx.tensor(0)?.to_shape()?)),
];

fn extents(shape: &[usize]) -> Result<Tensor> {
    size_list(DType::I64, shape)
}

fn shapes(cx: &Cx) -> Result<Vec<Shape>> {
    cx.tensors(0)?.into_iter().map(Tensor::to_shape).collect()
}

fn broadcast(cx: &Cx) -> Result<Shape> {
    shapes(cx)?.iter().try_fold(Shape::new(), |all, shape| kernels::broadcast_shape(&all, shape))
}

fn all_equal(cx: &Cx) -> Result<bool> {
    Ok(shapes(cx)?.windows(2).all(|pair| pair[0] == pair[1]))
}

fn witness(constraint: Result<()>) -> Result<Values> {
    constraint.map(|()| values![Datum::Token])
}

fn split_at(cx: &mut Cx) -> Result<Values> {
    let (shape, at) = (cx.tensor(0)?.to_shape()?, cx.tensor(1)?.to_int()?);
    let (head, tail) =
        shape.split_at(if at == shape.len() as i64 { shape.len() } else { kernels::axis_from(at, shape.len())? });
    Ok(values![extents(head)?.into(), extents(tail)?.into()])
}
