//! Reading and writing at indices that are themselves a tensor.

use rustc_hash::FxHashMap;

use super::{expand_dims, finite_extreme, scalar_like};
use crate::kernels::{Binary, NOWHERE, Predicate, axis_from, broadcast_to, compare, convert, gather_axis};
use crate::kernels::{iota, put, select, take};
use crate::tensor::{DType, Result, Shape, Tensor, count, ensure, invalid, room_for, shape_text, strides};

fn checked(index: i64, size: usize) -> Result<usize> {
    ensure!((0..size as i64).contains(&index), "index {index} is out of range for a size of {size}");
    Ok(index as usize)
}

/// The slices at these indices along `axis`.
pub(crate) fn pick(tensor: &Tensor, axis: usize, indices: &[i64]) -> Result<Tensor> {
    gather_axis(tensor, &Tensor::from_ints(DType::I64, &[indices.len()], indices)?, axis, 0)
}

/// A negative `batch` counts from the rank of the indices.
pub(crate) fn gather(tensor: &Tensor, indices: &Tensor, axis: i64, batch: i64) -> Result<Tensor> {
    let batch = if batch < 0 { axis_from(batch, indices.rank())? } else { batch as usize };
    gather_axis(tensor, indices, axis_from(axis, tensor.rank())?, batch)
}

/// For indices whose last axis holds coordinates: their offsets, the elements at each, and the shape of all those.
fn places(shape: &[usize], indices: &Tensor) -> Result<(Vec<usize>, usize, Vec<usize>)> {
    let (&depth, outer) = indices.shape().split_last().ok_or_else(|| invalid!("the indices cannot be a scalar"))?;
    ensure!(depth <= shape.len(), "{depth} coordinates are too many for {}", shape_text(shape));
    let (steps, coordinates) = (strides(shape), indices.ints());
    let mut offsets = vec![0usize; room_for(outer, DType::I64)?];
    for (at, &coordinate) in coordinates.iter().enumerate() {
        let along = checked(coordinate, shape[at % depth])?.saturating_mul(steps[at % depth]);
        offsets[at / depth] = offsets[at / depth].saturating_add(along);
    }
    Ok((offsets, count(&shape[depth..]), [outer, &shape[depth..]].concat()))
}

pub(crate) fn gather_nd(tensor: &Tensor, indices: &Tensor) -> Result<Tensor> {
    let (offsets, run, shape) = places(tensor.shape(), indices)?;
    take(tensor, &offsets, run, &shape)
}

/// Updates replace elements, or meet them in `combine`.
pub(crate) fn scatter_nd(into: &Tensor, indices: &Tensor, updates: &Tensor, combine: Option<Binary>) -> Result<Tensor> {
    let (offsets, run, shape) = places(into.shape(), indices)?;
    put(into, &offsets, run, &broadcast_to(updates, &shape)?, combine)
}

/// Like [`scatter_nd`], where every element of `rows` is an index along the first axis.
pub(crate) fn scatter_rows(into: &Tensor, rows: &Tensor, updates: &Tensor, combine: Option<Binary>) -> Result<Tensor> {
    scatter_nd(into, &expand_dims(rows, -1)?, updates, combine)
}

/// Combines the slices of `data` that have the same id, skipping negative ids. Without a count of `segments`,
/// they end at the largest id and an empty one is zero; with one, each starts from the finite identity of `op`.
pub(crate) fn segment(op: Binary, data: &Tensor, ids: &Tensor, segments: Option<usize>) -> Result<Tensor> {
    ensure!(data.shape().starts_with(ids.shape()), "{} are not ids for {}", ids.type_text(), data.type_text());
    let (slice, ids) = (&data.shape()[ids.rank()..], ids.ints());
    let total =
        segments.unwrap_or_else(|| ids.iter().map(|&id| id.saturating_add(1).max(0) as usize).max().unwrap_or(0));
    let (shape, run, dtype) = ([&[total], slice].concat(), count(slice), data.dtype());
    let start = match op {
        Binary::Mul => Tensor::from_ints(dtype, &[], &[1])?,
        Binary::Max if segments.is_none() => scalar_like(data, f64::NEG_INFINITY)?,
        Binary::Min if segments.is_none() => scalar_like(data, f64::INFINITY)?,
        Binary::Max | Binary::MaxOrFirst => finite_extreme(dtype, false)?,
        Binary::Min | Binary::MinOrFirst => finite_extreme(dtype, true)?,
        _ => Tensor::zeros(dtype, &[])?,
    };
    let start = broadcast_to(&start, &shape)?;
    let offset = |&id: &i64| Ok(if id < 0 { NOWHERE } else { checked(id, total)? * run });
    let offsets = ids.iter().map(offset).collect::<Result<Vec<_>>>()?;
    let mut totals = put(&start, &offsets, run, data, Some(op))?;
    if segments.is_none() && op != Binary::Mul {
        let mut used = vec![NOWHERE; room_for(&[total], DType::I64)?];
        ids.iter().zip(offsets).filter(|&(&id, _)| id >= 0).for_each(|(&id, offset)| used[id as usize] = offset);
        totals = take(&totals, &used, run, &shape)?;
    }
    totals.retyped(data.element())
}

/// A new `axis` of size `depth` holds `on` at each index, and `off` elsewhere.
pub(crate) fn one_hot(indices: &Tensor, depth: usize, on: &Tensor, off: &Tensor, axis: i64) -> Result<Tensor> {
    let indices = expand_dims(&convert(indices, DType::I64)?, axis)?;
    let (axis, mut shape) = (axis_from(axis, indices.rank())?, Shape::from_elem(1, indices.rank()));
    shape[axis] = depth;
    select(
        &compare(Predicate::Eq, &indices, &iota(DType::I64, &shape, axis)?)?,
        &on.reshaped(&[])?,
        &off.reshaped(&[])?,
    )
}

/// The `i64` coordinates of each element that is not zero.
pub(crate) fn where_true(tensor: &Tensor) -> Result<Tensor> {
    let flags = compare(Predicate::Ne, tensor, &super::real_zero(tensor)?)?;
    let found: Vec<usize> =
        flags.stored::<u8>()?.iter().enumerate().filter(|pair| *pair.1 != 0).map(|pair| pair.0).collect();
    let (shape, steps) = ([found.len(), tensor.rank()], strides(tensor.shape()));
    let mut coordinates = Vec::with_capacity(room_for(&shape, DType::I64)?);
    for offset in found {
        coordinates.extend(steps.iter().zip(tensor.shape()).map(|(step, size)| (offset / step % size) as i64));
    }
    Tensor::new(DType::I64, &shape, coordinates)
}

/// The distinct elements in order of appearance, and for each element its index among them. No two NaNs are alike.
pub(crate) fn unique(tensor: &Tensor, index_type: DType) -> Result<(Tensor, Tensor)> {
    let (mut seen, mut firsts, mut indices) = (FxHashMap::default(), Vec::new(), Vec::new());
    for offset in 0..tensor.len() {
        let nan_at = (tensor.dtype().is_float() && tensor.float_at(offset).is_nan()).then_some(offset);
        indices.push(*seen.entry((key_at(tensor, offset), nan_at)).or_insert_with(|| {
            firsts.push(offset);
            firsts.len() as i64 - 1
        }));
    }
    Ok((take(tensor, &firsts, 1, &[firsts.len()])?, Tensor::from_ints(index_type, tensor.shape(), &indices)?))
}

/// Bytes that are the same for equal elements of one type.
pub(crate) fn key_at(tensor: &Tensor, offset: usize) -> Vec<u8> {
    match tensor.strings() {
        Ok(strings) => strings[offset].to_vec(),
        Err(_) if tensor.dtype().is_integer() => tensor.int_at(offset).to_le_bytes().into(),
        Err(_) => {
            // Adding zero makes the two zeros one.
            let value: crate::tensor::Complex = tensor.lane_at(offset);
            [value.re + 0.0, value.im + 0.0].map(f64::to_le_bytes).concat()
        }
    }
}

/// For each index `i` of `batch_axis`, reverses the first `lengths[i]` elements along `axis`.
pub(crate) fn reverse_sequence(tensor: &Tensor, lengths: &[i64], axis: i64, batch_axis: i64) -> Result<Tensor> {
    let (axis, batch_axis) = (axis_from(axis, tensor.rank())?, axis_from(batch_axis, tensor.rank())?);
    let (shape, steps) = (tensor.shape(), strides(tensor.shape()));
    let fits = axis != batch_axis && lengths.len() == shape[batch_axis];
    ensure!(fits, "{} lengths do not fit axis {batch_axis} of {}", lengths.len(), shape_text(shape));
    let lengths = lengths.iter().map(|&length| checked(length, shape[axis] + 1)).collect::<Result<Vec<_>>>()?;
    let source = |offset: usize| {
        let (index, length) = (offset / steps[axis] % shape[axis], lengths[offset / steps[batch_axis] % lengths.len()]);
        if index < length { offset - index * steps[axis] + (length - 1 - index) * steps[axis] } else { offset }
    };
    take(tensor, &(0..tensor.len()).map(source).collect::<Vec<_>>(), 1, shape)
}
