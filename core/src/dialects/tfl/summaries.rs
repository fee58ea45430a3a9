//! Reductions, pools, normalizations and interpolation: ops whose results each depend on many elements.

use super::{
    has_no_quantized_values, quantized_result, refuse_fused_activation, result_bounds, stored, unquantized, windows,
};
use crate::dialects::op::*;
use crate::dialects::tf;
use crate::kernels::array;
use crate::kernels::nn::{Affine, averages, normalization};

pub(super) const OPS: &[OpDef] = &[
    OpDef::one("arg_max", |cx| arg_extreme(cx, true)),
    OpDef::one("arg_min", |cx| arg_extreme(cx, false)),
    OpDef::one("average_pool_2d", |cx| pool(cx, array::average_pool, averages::average_pool)),
    unquantized("cumsum", "Cumsum"),
    OpDef::one("l2_normalization", l2_normalize),
    OpDef::one("l2_pool_2d", |cx| pool(cx, l2_pool, |_, _, _| Err(unsupported!("a quantized L2 pool")))),
    unquantized("local_response_normalization", "LRN"),
    OpDef::one("log_softmax", log_softmax),
    OpDef::one("max_pool_2d", |cx| pool(cx, array::max_pool, averages::max_pool)),
    OpDef::one("mean", |cx| reduce(cx, "tf.Mean", |input, axes, result| averages::sum(input, axes, true, result))),
    unquantized("reduce_all", "All"),
    unquantized("reduce_any", "Any"),
    OpDef::one("reduce_max", |cx| reduce_extreme(cx, true)),
    OpDef::one("reduce_min", |cx| reduce_extreme(cx, false)),
    OpDef::one("reduce_prod", |cx| reduce(cx, "tf.Prod", averages::product)),
    OpDef::one("resize_bilinear", resize_bilinear),
    unquantized("segment_sum", "SegmentSum"),
    OpDef::one("softmax", softmax),
    OpDef::one("sum", |cx| reduce(cx, "tf.Sum", |input, axes, result| averages::sum(input, axes, false, result))),
    stored("topk_v2", "TopKV2"),
    OpDef::one("unsorted_segment_max", |cx| segments(cx, Binary::MaxOrFirst)).only_if(has_no_quantized_values),
    OpDef::one("unsorted_segment_min", |cx| segments(cx, Binary::MinOrFirst)).only_if(has_no_quantized_values),
    unquantized("unsorted_segment_prod", "UnsortedSegmentProd"),
    unquantized("unsorted_segment_sum", "UnsortedSegmentSum"),
];

fn as_tf(cx: &mut Cx, name: &str) -> Result<Tensor> {
    let results = cx.delegate(name, cx.operands, cx.attrs)?;
    results.first().unwrap_or(&Datum::None).tensor().cloned()
}

fn reduce(cx: &mut Cx, original: &str, quantized: fn(&Tensor, &[usize], &Affine) -> Result<Tensor>) -> Result<Tensor> {
    let Some(result) = quantized_result(cx)? else { return as_tf(cx, original) };
    let (input, listed) = (cx.tensor(0)?, cx.tensor(1)?.ints());
    let listed = listed.iter().map(|&axis| kernels::axis_from(axis, input.rank())).collect::<Result<Shape>>()?;
    let axes: Shape = (0..input.rank()).filter(|axis| listed.contains(axis)).collect();
    let reduced = quantized(input, &axes, &result)?;
    let kept = input.shape().iter().enumerate().map(|(axis, &size)| if axes.contains(&axis) { 1 } else { size });
    if cx.flag("keep_dims")? { reduced.reshaped(&kept.collect::<Shape>()) } else { Ok(reduced) }
}

fn arg_extreme(cx: &Cx, largest: bool) -> Result<Tensor> {
    let input = cx.tensor(0)?;
    kernels::arg_extreme(
        input,
        kernels::axis_from(cx.tensor(1)?.to_int()?, input.rank())?,
        largest,
        cx.result_dtype(0)?,
    )
}

/// It starts from the worst finite value, or from the first element if it reduces every axis, and passes over any
/// later NaN. Quantized values are compared as they are stored.
fn reduce_extreme(cx: &Cx, largest: bool) -> Result<Tensor> {
    let input = cx.tensor(0)?;
    let axes = cx.tensor(1)?.ints();
    let [op, or_first] = if largest { [Binary::Max, Binary::MaxOrFirst] } else { [Binary::Min, Binary::MinOrFirst] };
    let keeps_axes = cx.flag("keep_dims")?;
    if !input.dtype().is_float() || axes.is_empty() {
        return array::reduce_axes(op, input, &axes, keeps_axes);
    }
    let is_listed = |axis: usize| axes.iter().any(|&listed| kernels::axis_from(listed, input.rank()) == Ok(axis));
    let start = match (0..input.rank()).all(is_listed) && !input.is_empty() {
        true => array::scalar_like(input, input.float_at(0))?,
        false => array::finite_extreme(input.dtype(), !largest)?,
    };
    let extremes = array::reduce_axes(op, &kernels::binary(or_first, &start, input)?, &axes, keeps_axes)?;
    kernels::binary(or_first, &start, &extremes)
}

fn segments(cx: &Cx, op: Binary) -> Result<Tensor> {
    let count = cx.tensor(2)?.to_int()?.try_into().map_err(|_| invalid!("the number of segments is negative"))?;
    array::segment(op, cx.tensor(0)?, cx.tensor(1)?, Some(count))
}

fn pool(
    cx: &Cx,
    real: fn(&Tensor, &[Window]) -> Result<Tensor>,
    quantized: fn(&Tensor, &[Window], &Affine) -> Result<Tensor>,
) -> Result<Tensor> {
    let input = cx.tensor(0)?;
    let bounds = result_bounds(cx)?;
    let spatial = windows(cx, input.shape(), &[cx.size("filter_height")?, cx.size("filter_width")?])?;
    let windows = [Window::default(), spatial[0], spatial[1], Window::default()];
    match quantized_result(cx)? {
        Some(result) => quantized(input, &windows, &result.bounded(bounds)),
        None => bounds.clamp(real(input, &windows)?),
    }
}

fn l2_pool(input: &Tensor, windows: &[Window]) -> Result<Tensor> {
    kernels::unary(Unary::Sqrt, &array::average_pool(&kernels::unary(Unary::Square, input)?, windows)?)
}

fn softmax(cx: &mut Cx) -> Result<Tensor> {
    let (input, beta) = (cx.tensor(0)?, cx.float_or("beta", 1.0)?);
    match quantized_result(cx)? {
        Some(result) => normalization::softmax(input, beta as f32, &result),
        None => array::softmax(input, beta),
    }
}

fn log_softmax(cx: &mut Cx) -> Result<Tensor> {
    let input = cx.tensor(0)?;
    quantized_result(cx)?.map_or_else(|| array::log_softmax(input), |result| normalization::log_softmax(input, &result))
}

fn l2_normalize(cx: &mut Cx) -> Result<Tensor> {
    const LEAST_NORM: f64 = 1e-6;
    refuse_fused_activation(cx)?;
    let input = cx.tensor(0)?;
    if let Some(result) = quantized_result(cx)? {
        return normalization::l2_normalize(input, &result);
    }
    let squares = array::reduce_axes(Binary::Add, &kernels::unary(Unary::Square, input)?, &[-1], true)?;
    kernels::zip(input, &kernels::unary(Unary::Sqrt, &squares)?, input.dtype(), &|x: f64, norm| {
        x / norm.clamp(LEAST_NORM, f64::INFINITY)
    })
}

fn resize_bilinear(cx: &mut Cx) -> Result<Tensor> {
    let image = cx.tensor(0)?;
    let size = tf::image_size(cx, 1)?;
    match quantized_result(cx)? {
        Some(result) => averages::resize_bilinear(image, size, tf::sampling(cx)?, &result),
        None => {
            kernels::convert(&array::resize_bilinear_by_weights(image, size, tf::sampling(cx)?)?, cx.result_dtype(0)?)
        }
    }
}
