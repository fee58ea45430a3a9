//! Reductions, scans, segments and rankings.

use super::operands::*;

pub(super) const OPS: &[OpDef] = &[
    OpDef::one("All", |cx| reduce(cx, Binary::And)),
    OpDef::one("Any", |cx| reduce(cx, Binary::Or)),
    OpDef::many("ApproxTopK", approximate_top_k),
    OpDef::one("ArgMax", |cx| arg_extreme(cx, true)),
    OpDef::one("ArgMin", |cx| arg_extreme(cx, false)),
    real("Cumprod", |cx| scan(cx, Binary::Mul)),
    real("Cumsum", |cx| scan(cx, Binary::Add)),
    real("EuclideanNorm", euclidean_norm),
    real("InTopK", |cx| in_top_k(cx, cx.size("k")?)),
    real("InTopKV2", |cx| in_top_k(cx, size(cx, 2)?)),
    real("Max", |cx| reduce(cx, Binary::Max)),
    real("Mean", |cx| array::mean(cx.tensor(0)?, &ints(cx, 1)?, cx.flag("keep_dims")?)),
    real("Min", |cx| reduce(cx, Binary::Min)),
    real("Prod", |cx| reduce(cx, Binary::Mul)),
    real("SegmentMax", |cx| segments(cx, Binary::Max)),
    real("SegmentMean", |cx| segment_mean(cx.tensor(0)?, cx.tensor(1)?, None, 1.0)),
    real("SegmentMin", |cx| segments(cx, Binary::Min)),
    real("SegmentProd", |cx| segments(cx, Binary::Mul)),
    real("SegmentSum", |cx| segments(cx, Binary::Add)),
    real("SparseSegmentMean", |cx| sparse_segments(cx, 1.0)),
    real("SparseSegmentMeanWithNumSegments", |cx| sparse_segments(cx, 1.0)),
    real("SparseSegmentSqrtN", |cx| sparse_segments(cx, 0.5)),
    real("SparseSegmentSqrtNWithNumSegments", |cx| sparse_segments(cx, 0.5)),
    real("SparseSegmentSum", |cx| sparse_segments(cx, 0.0)),
    real("SparseSegmentSumWithNumSegments", |cx| sparse_segments(cx, 0.0)),
    real("Sum", |cx| reduce(cx, Binary::Add)),
    OpDef::many("TopK", |cx| top_k(cx, cx.size("k")?)),
    OpDef::many("TopKV2", |cx| top_k(cx, size(cx, 1)?)),
    real("UnsortedSegmentMax", |cx| segments(cx, Binary::Max)),
    real("UnsortedSegmentMin", |cx| segments(cx, Binary::Min)),
    real("UnsortedSegmentProd", |cx| segments(cx, Binary::Mul)),
    real("UnsortedSegmentSum", |cx| segments(cx, Binary::Add)),
];

fn reduce(cx: &Cx, op: Binary) -> Result<Tensor> {
    array::reduce_axes(op, cx.tensor(0)?, &ints(cx, 1)?, cx.flag("keep_dims")?)
}

fn euclidean_norm(cx: &mut Cx) -> Result<Tensor> {
    let squares = mul(cx.tensor(0)?, &super::shapes::conjugate(cx.tensor(0)?)?)?;
    let sums = array::reduce_axes(Binary::Add, &squares, &ints(cx, 1)?, cx.flag("keep_dims")?)?;
    if sums.dtype().is_integer() {
        return super::math::converted(&kernels::map(&sums, DType::F64, &f64::sqrt)?, sums.dtype());
    }
    kernels::unary(Unary::Sqrt, &sums)
}

/// The second operand, as an axis of the first.
fn axis(cx: &Cx) -> Result<usize> {
    kernels::axis_from(int(cx, 1)?, cx.tensor(0)?.rank())
}

/// An element must beat the worst finite value to be chosen, which a NaN never does.
fn arg_extreme(cx: &Cx, largest: bool) -> Result<Tensor> {
    let input = cx.tensor(0)?;
    let op = if largest { Binary::MaxOrFirst } else { Binary::MinOrFirst };
    let input = kernels::binary(op, &array::finite_extreme(input.dtype(), !largest)?, input)?;
    kernels::arg_extreme(&input, axis(cx)?, largest, declared(cx, 0).unwrap_or(DType::I64))
}

fn scan(cx: &Cx, op: Binary) -> Result<Tensor> {
    kernels::cumulative(op, cx.tensor(0)?, axis(cx)?, cx.flag("exclusive")?, cx.flag("reverse")?)
}

/// The number of segments, if the op has this operand.
fn segment_count(cx: &Cx, operand: usize) -> Result<Option<usize>> {
    cx.optional(operand)?.map(|_| size(cx, operand)).transpose()
}

fn segments(cx: &Cx, op: Binary) -> Result<Tensor> {
    array::segment(op, cx.tensor(0)?, cx.tensor(1)?, segment_count(cx, 2)?)
}

/// Divides each segment's sum by this power of its size.
fn segment_mean(data: &Tensor, ids: &Tensor, segments: Option<usize>, power: f64) -> Result<Tensor> {
    let sums = array::segment(Binary::Add, data, ids, segments)?;
    let ones = kernels::broadcast_to(&Tensor::from_floats(DType::F64, &[], &[1.0])?, ids.shape())?;
    let members = array::segment(Binary::Add, &ones, ids, segments)?;
    let divisors = kernels::map(&members, data.dtype(), &|members: f64| members.max(1.0).powf(power))?;
    div(&sums, &kernels::broadcast_in_dim(&divisors, sums.shape(), &[0])?)
}

fn sparse_segments(cx: &Cx, power: f64) -> Result<Tensor> {
    let rows = array::gather(cx.tensor(0)?, cx.tensor(1)?, 0, 0)?;
    array::in_wide_floats(&rows, &|rows| segment_mean(rows, cx.tensor(2)?, segment_count(cx, 3)?, power))
}

/// The results are sorted even where the op does not ask for that.
fn top_k(cx: &Cx, k: usize) -> Result<Values> {
    let [values, indices] = kernels::top_k_by(kernels::Ranking::NanLast, cx.tensor(0)?, k, true)?;
    results([values, kernels::convert(&indices, index_type(cx, 1))?])
}

/// Exact, as it is on a CPU.
fn approximate_top_k(cx: &mut Cx) -> Result<Values> {
    let (tensor, largest) = (cx.tensor(0)?, cx.flag_or("is_max_k", true)?);
    if !cx.flag_or("aggregate_to_topk", true)? {
        return Err(unsupported!("tf.ApproxTopK with aggregate_to_topk = false"));
    }
    let axis = cx.int_or("reduction_dimension", -1)?;
    let found = kernels::top_k(&kernels::swap_axes(tensor, axis, -1)?, cx.size("k")?, largest)?;
    found.iter().map(|tensor| kernels::swap_axes(tensor, axis, -1).map(Datum::from)).collect()
}

/// A target is in the top `k` if fewer than `k` classes score higher, and its row is finite.
fn in_top_k(cx: &Cx, k: usize) -> Result<Tensor> {
    let (predictions, targets) = (cx.tensor(0)?, ints(cx, 1)?);
    let fits = predictions.rank() == 2 && predictions.shape()[0] == targets.len();
    ensure!(fits, "{} are not predictions for {} targets", predictions.type_text(), targets.len());
    let (scores, classes) = (predictions.floats(), predictions.shape()[1]);
    let is_in = |(row, &target): (usize, &i64)| {
        let row = &scores[row * classes..][..classes];
        let own = row.get(target as usize).filter(|_| row.iter().all(|score| score.is_finite()));
        own.is_some_and(|own| row.iter().filter(|&score| score > own).count() < k)
    };
    Tensor::from_bools(&[targets.len()], targets.iter().enumerate().map(is_in))
}
