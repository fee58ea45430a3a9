//! Ops that rearrange elements.

use super::{indices, moved, real};
use crate::dialects::op::*;
use crate::tensor::to_shape;

pub(super) const OPS: &[OpDef] = &[
    OpDef::one("broadcast", broadcast),
    OpDef::one("broadcast_in_dim", declared_broadcast),
    OpDef::one("concatenate", concatenate),
    OpDef::one("dynamic_broadcast_in_dim", |cx| broadcast_in_dim(cx, &cx.tensor(1)?.to_shape()?)),
    real("dynamic_iota", |cx| iota(cx, &cx.tensor(0)?.to_shape()?)),
    OpDef::one("dynamic_pad", |cx| pad(cx, &|which| indices(cx.tensor(2 + which)?))),
    OpDef::one("dynamic_reshape", |cx| moved(cx, 0)?.reshaped(&cx.tensor(1)?.to_shape()?)),
    OpDef::one("dynamic_slice", dynamic_slice),
    OpDef::one("dynamic_update_slice", dynamic_update_slice),
    OpDef::one("get_dimension_size", |cx| size_scalar(DType::I32, cx.tensor(0)?.shape()[dimension(cx)?])),
    real("iota", |cx| iota(cx, &cx.result_shape(0)?)),
    OpDef::one("pad", |cx| {
        pad(cx, &|which| cx.ints(["edge_padding_low", "edge_padding_high", "interior_padding"][which]))
    }),
    OpDef::one("real_dynamic_slice", |cx| slice(cx, &|which| indices(cx.tensor(1 + which)?))),
    OpDef::one("reshape", reshape),
    OpDef::one("reverse", |cx| kernels::reverse(&moved(cx, 0)?, &cx.sizes("dimensions")?)),
    OpDef::one("set_dimension_size", set_dimension_size),
    OpDef::one("slice", |cx| slice(cx, &|which| cx.ints(["start_indices", "limit_indices", "strides"][which]))),
    OpDef::one("transpose", |cx| kernels::transpose(&moved(cx, 0)?, &cx.sizes("permutation")?)),
];

fn dimension(cx: &Cx) -> Result<usize> {
    kernels::axis_from(cx.int("dimension")?, cx.tensor(0)?.rank())
}

fn broadcast(cx: &mut Cx) -> Result<Tensor> {
    let tensor = moved(cx, 0)?;
    kernels::broadcast_to(&tensor, &[&cx.sizes("broadcast_sizes")?, tensor.shape()].concat())
}

fn broadcast_in_dim(cx: &Cx, shape: &[usize]) -> Result<Tensor> {
    kernels::broadcast_in_dim(&moved(cx, 0)?, shape, &cx.sizes("broadcast_dimensions")?)
}

/// The result's shape, in which `dynamic` gives the size of each axis that only has a bound.
fn bounded_shape(cx: &Cx, dynamic: &dyn Fn(usize) -> Option<usize>) -> Result<Shape> {
    let size = |(axis, &size): (usize, &i64)| size.try_into().ok().or_else(|| dynamic(axis));
    let shape = cx.result_type(0)?.shape().and_then(|sizes| sizes.iter().enumerate().map(size).collect());
    shape.map_or_else(|| cx.result_shape(0), Ok)
}

fn declared_broadcast(cx: &mut Cx) -> Result<Tensor> {
    let (from, axes) = (cx.tensor(0)?.shape(), cx.sizes("broadcast_dimensions")?);
    broadcast_in_dim(cx, &bounded_shape(cx, &|axis| from.get(axes.iter().position(|&to| to == axis)?).copied())?)
}

fn reshape(cx: &mut Cx) -> Result<Tensor> {
    let (tensor, declared) = (moved(cx, 0)?, cx.result_type(0)?.shape().unwrap_or_default());
    let known = || declared.iter().filter_map(|&size| usize::try_from(size).ok());
    let rest = |_| {
        tensor
            .len()
            .checked_div(known().fold(1, usize::saturating_mul))
            .filter(|_| known().count() + 1 == declared.len())
    };
    tensor.reshaped(&bounded_shape(cx, &rest)?)
}

fn concatenate(cx: &mut Cx) -> Result<Tensor> {
    let parts: Vec<Tensor> = (0..cx.operands.len()).map(|index| moved(cx, index)).collect::<Result<_>>()?;
    kernels::concatenate(&parts.iter().collect::<Vec<_>>(), dimension(cx)?)
}

fn iota(cx: &Cx, shape: &[usize]) -> Result<Tensor> {
    kernels::iota(cx.result_dtype(0)?, shape, cx.size("iota_dimension")?)
}

/// For each axis of the first operand, its entries in three lists.
fn by_axis(cx: &Cx, list: &dyn Fn(usize) -> Result<Vec<i64>>) -> Result<Vec<[i64; 3]>> {
    let (lists, rank) = ([list(0)?, list(1)?, list(2)?], cx.tensor(0)?.rank());
    ensure!(lists.iter().all(|list| list.len() == rank), "each list should have {rank} entries, one for each axis");
    Ok((0..rank).map(|axis| lists.each_ref().map(|list| list[axis])).collect())
}

fn pad(cx: &Cx, list: &dyn Fn(usize) -> Result<Vec<i64>>) -> Result<Tensor> {
    kernels::pad(&moved(cx, 0)?, &moved(cx, 1)?, &by_axis(cx, list)?)
}

fn slice(cx: &Cx, list: &dyn Fn(usize) -> Result<Vec<i64>>) -> Result<Tensor> {
    let (tensor, mut starts, mut sizes, mut steps) = (moved(cx, 0)?, Shape::new(), Shape::new(), Vec::new());
    for ([start, limit, step], &size) in by_axis(cx, list)?.into_iter().zip(tensor.shape()) {
        let fits = 0 <= start && start <= limit && limit <= size as i64 && step > 0;
        ensure!(fits, "{start}:{limit}:{step} is not a slice of a size of {size}");
        starts.push(start as usize);
        sizes.push(((limit - start) as usize).div_ceil(step as usize));
        steps.push(step);
    }
    kernels::strided_slice(&tensor, &starts, &sizes, &steps)
}

/// The start indices from this operand on, moved so that a box of `sizes` lies inside the first operand.
fn clamped_starts(cx: &Cx, first: usize, sizes: &[usize]) -> Result<Shape> {
    let starts = cx.tensors(first)?.into_iter().map(indices).collect::<Result<Vec<_>>>()?.concat();
    kernels::clamped_starts(cx.tensor(0)?.shape(), &starts, sizes)
}

fn dynamic_slice(cx: &mut Cx) -> Result<Tensor> {
    let sizes = cx.sizes("slice_sizes")?;
    kernels::slice(&moved(cx, 0)?, &clamped_starts(cx, 1, &sizes)?, &sizes)
}

fn dynamic_update_slice(cx: &mut Cx) -> Result<Tensor> {
    let update = moved(cx, 1)?;
    kernels::update_slice(&moved(cx, 0)?, &update, &clamped_starts(cx, 2, update.shape())?)
}

/// A tensor here has its run-time size and no bound, so it can only shrink.
fn set_dimension_size(cx: &mut Cx) -> Result<Tensor> {
    let (tensor, size, axis) = (moved(cx, 0)?, to_shape(&[cx.tensor(1)?.to_int()?])?[0], dimension(cx)?);
    let mut sizes = Shape::from_slice(tensor.shape());
    if size > std::mem::replace(&mut sizes[axis], size) {
        return Err(unsupported!("growing a dimension, whose new elements are undefined"));
    }
    kernels::slice(&tensor, &Shape::from_elem(0, sizes.len()), &sizes)
}
