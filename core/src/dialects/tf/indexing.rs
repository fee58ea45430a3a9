//! Gathers, scatters, selections and searches.

use std::cmp::Ordering;

use rustc_hash::FxHashSet;

use super::operands::*;

pub(super) const OPS: &[OpDef] = &[
    real("Bincount", bin_counts),
    real("Bucketize", bucketize),
    real("DenseBincount", bin_counts),
    OpDef::many("DynamicPartition", partition),
    OpDef::one("DynamicStitch", stitch),
    OpDef::one("Gather", |cx| gather(cx, cx.int_or("axis", 0)?)),
    OpDef::one("GatherNd", |cx| checking(cx, array::gather_nd(cx.tensor(0)?, cx.tensor(1)?))),
    OpDef::one("GatherV2", |cx| gather(cx, int(cx, 2)?)),
    real("InplaceAdd", |cx| update_rows(cx, Some(Binary::Add))),
    real("InplaceSub", |cx| update_rows(cx, Some(Binary::Sub))),
    OpDef::one("InplaceUpdate", |cx| update_rows(cx, None)),
    OpDef::many("ListDiff", list_difference),
    real("LowerBound", |cx| search_sorted(cx, |order| order == Some(Ordering::Less))),
    OpDef::one("OneHot", one_hot),
    OpDef::one("ParallelDynamicStitch", stitch),
    OpDef::one("ReverseSequence", reverse_sequence),
    real("ScatterNd", scatter_into_zeros),
    OpDef::one("Select", select_rows),
    OpDef::one("SelectV2", |cx| kernels::select(cx.tensor(0)?, cx.tensor(1)?, cx.tensor(2)?)),
    OpDef::one("SparseToDense", sparse_to_dense),
    real("TensorScatterAdd", |cx| scatter(cx, Some(Binary::Add))),
    real("TensorScatterMax", |cx| scatter(cx, Some(Binary::MaxOrFirst))),
    real("TensorScatterMin", |cx| scatter(cx, Some(Binary::MinOrFirst))),
    real("TensorScatterSub", |cx| scatter(cx, Some(Binary::Sub))),
    OpDef::one("TensorScatterUpdate", |cx| scatter(cx, None)),
    OpDef::many("Unique", unique),
    OpDef::many("UniqueWithCounts", unique),
    real("UpperBound", |cx| search_sorted(cx, |order| order != Some(Ordering::Greater))),
    OpDef::one("Where", |cx| {
        kernels::convert(&array::where_true(cx.tensor(0)?)?, declared(cx, 0).unwrap_or(DType::I64))
    }),
];

/// A bad index is an error. Where the op asks for it to be ignored, that is what we do not support.
fn checking(cx: &Cx, outcome: Result<Tensor>) -> Result<Tensor> {
    outcome.or_else(|cause| choice(cx, "bad_indices_policy", &["", "DEFAULT", "ERROR"]).and(Err(cause)))
}

fn gather(cx: &Cx, axis: i64) -> Result<Tensor> {
    array::gather(cx.tensor(0)?, cx.tensor(1)?, axis, cx.int_or("batch_dims", 0)?)
}

fn scatter(cx: &Cx, combine: Option<Binary>) -> Result<Tensor> {
    checking(cx, array::scatter_nd(cx.tensor(0)?, cx.tensor(1)?, cx.tensor(2)?, combine))
}

fn scatter_into_zeros(cx: &mut Cx) -> Result<Tensor> {
    let zeros = Tensor::zeros(cx.tensor(1)?.dtype(), &shape(cx, 2)?)?;
    let combine = if zeros.dtype() == DType::Bool { Binary::Or } else { Binary::Add };
    checking(cx, array::scatter_nd(&zeros, cx.tensor(0)?, cx.tensor(1)?, Some(combine)))
}

fn update_rows(cx: &Cx, combine: Option<Binary>) -> Result<Tensor> {
    array::scatter_rows(cx.tensor(0)?, cx.tensor(1)?, cx.tensor(2)?, combine)
}

fn sparse_to_dense(cx: &mut Cx) -> Result<Tensor> {
    let (indices, dense) = (cx.tensor(0)?, kernels::broadcast_to(&cx.tensor(3)?.reshaped(&[])?, &shape(cx, 1)?)?);
    let indices = if indices.rank() < 2 { indices.reshaped(&[indices.len(), 1])? } else { indices.clone() };
    array::scatter_nd(&dense, &indices, cx.tensor(2)?, None)
}

fn one_hot(cx: &mut Cx) -> Result<Tensor> {
    array::one_hot(cx.tensor(0)?, size(cx, 1)?, cx.tensor(2)?, cx.tensor(3)?, cx.int_or("axis", -1)?)
}

fn reverse_sequence(cx: &mut Cx) -> Result<Tensor> {
    array::reverse_sequence(cx.tensor(0)?, &ints(cx, 1)?, cx.int("seq_dim")?, cx.int_or("batch_dim", 0)?)
}

/// A vector of conditions picks whole rows.
fn select_rows(cx: &mut Cx) -> Result<Tensor> {
    let (condition, on_true) = (cx.tensor(0)?, cx.tensor(1)?);
    let mut shape = Shape::from_slice(condition.shape());
    if condition.rank() == 1 && on_true.shape().first() == Some(&condition.len()) {
        shape.resize(on_true.rank(), 1);
    }
    kernels::select(&condition.reshaped(&shape)?, on_true, cx.tensor(2)?)
}

fn unique(cx: &mut Cx) -> Result<Values> {
    let (values, indices) = array::unique(cx.tensor(0)?, index_type(cx, 1))?;
    let ones = kernels::broadcast_to(&array::scalar_like(&indices, 1.0)?, indices.shape())?;
    let counts = array::segment(Binary::Add, &ones, &indices, Some(values.len()))?;
    results([values, indices, counts].into_iter().take(cx.op.results().len().max(2)))
}

fn list_difference(cx: &mut Cx) -> Result<Values> {
    let (list, removed) = (cx.tensor(0)?, cx.tensor(1)?);
    let removed: FxHashSet<_> = (0..removed.len()).map(|offset| array::key_at(removed, offset)).collect();
    let is_nan = |offset| list.dtype().is_float() && list.float_at(offset).is_nan();
    let kept: Shape = (0..list.len()).filter(|&at| is_nan(at) || !removed.contains(&array::key_at(list, at))).collect();
    results([kernels::take(list, &kept, 1, &[kept.len()])?, size_list(index_type(cx, 1), &kept)?])
}

/// The slices of `data` under each element of `ids`, along one axis.
fn rows_under(data: &Tensor, ids: &Tensor) -> Result<Tensor> {
    ensure!(data.shape().starts_with(ids.shape()), "{} are not indices for {}", ids.type_text(), data.type_text());
    data.reshaped(&[&[ids.len()], &data.shape()[ids.rank()..]].concat())
}

fn partition(cx: &mut Cx) -> Result<Values> {
    let (rows, ids, parts) = (rows_under(cx.tensor(0)?, cx.tensor(1)?)?, ints(cx, 1)?, 0..cx.op.results().len() as i64);
    ensure!(ids.iter().all(|id| parts.contains(id)), "a partition is not below {}", parts.end);
    let members = |part: i64| (0..).zip(&ids).filter(|&(_, &id)| id == part).map(|(row, _)| row).collect::<Vec<_>>();
    parts.map(|part| Ok(array::pick(&rows, 0, &members(part))?.into())).collect()
}

fn stitch(cx: &mut Cx) -> Result<Tensor> {
    let operands = cx.tensors(0)?;
    let (indices, data) = operands.split_at(operands.len() / 2);
    let parts = data.iter().zip(indices).map(|(data, ids)| rows_under(data, ids)).collect::<Result<Vec<_>>>()?;
    let rows = kernels::concatenate(&parts.iter().collect::<Vec<_>>(), 0)?;
    let ids: Vec<i64> = indices.iter().flat_map(|ids| ids.ints().into_owned()).collect();
    let mut shape = Shape::from_slice(rows.shape());
    shape[0] = ids.iter().map(|&id| id.saturating_add(1).max(0) as usize).max().unwrap_or(0);
    array::scatter_rows(&Tensor::zeros(rows.element(), &shape)?, &int_list(DType::I64, &ids)?, &rows, None)
}

fn bucketize(cx: &mut Cx) -> Result<Tensor> {
    let boundaries = cx.attr("boundaries")?.as_floats().filter(|boundaries| boundaries.is_sorted());
    let boundaries = boundaries.ok_or_else(|| invalid!("the boundaries should be numbers in rising order"))?;
    let bucket = |value: f64| {
        boundaries.partition_point(|&boundary| value.is_nan() || f64::from(boundary as f32) <= value) as i64
    };
    kernels::map(cx.tensor(0)?, DType::I32, &bucket)
}

/// How many elements of its row of the first operand come before each value of the second.
fn search_sorted(cx: &Cx, is_before: fn(Option<Ordering>) -> bool) -> Result<Tensor> {
    let (sorted, values) = (cx.tensor(0)?, cx.tensor(1)?);
    let (&[rows, len], &[other_rows, width]) = (sorted.shape(), values.shape()) else {
        return Err(invalid!("{} and {} are not both matrices", sorted.type_text(), values.type_text()));
    };
    ensure!(rows == other_rows, "there are {rows} sorted rows for {other_rows} rows of values");
    let both = kernels::concatenate(&[&sorted.reshaped(&[sorted.len()])?, &values.reshaped(&[values.len()])?], 0)?;
    let order = kernels::element_order(&both)?;
    let offsets: Vec<usize> = (0..sorted.len()).collect();
    let place = |at: usize| {
        offsets[at / width * len..][..len].partition_point(|&item| is_before(order(item, sorted.len() + at)))
    };
    size_list(index_type(cx, 0), &(0..values.len()).map(place).collect::<Shape>())?.reshaped(values.shape())
}

/// Values from the size on are left out. `DenseBincount` counts each row of a matrix apart.
fn bin_counts(cx: &mut Cx) -> Result<Tensor> {
    let (values, bins, weights) = (cx.tensor(0)?, size(cx, 1)?, cx.tensor(2)?);
    let rows = if cx.name == "tf.DenseBincount" && values.rank() == 2 { &values.shape()[..1] } else { &[] };
    let counts = Tensor::zeros(weights.dtype(), &[rows, &[bins]].concat())?;
    let offset = |(at, &value): (usize, &i64)| {
        let bin = usize::try_from(value).map_err(|_| invalid!("the value {value} is negative"))?;
        Ok(if bin < bins { at / (values.len() / count(rows)) * bins + bin } else { kernels::NOWHERE })
    };
    let offsets = values.ints().iter().enumerate().map(offset).collect::<Result<Vec<_>>>()?;
    let (is_binary, one) = (cx.flag("binary_output")?, array::scalar_like(weights, 1.0)?);
    let weights = kernels::broadcast_to(if weights.is_empty() || is_binary { &one } else { weights }, values.shape())?;
    kernels::put(&counts, &offsets, 1, &weights, (!is_binary).then_some(Binary::Add))
}
