//! Reductions, pools, normalizations and interpolation: ops whose results each depend on many elements.

use super::{fused_bounds, quantized_result, refuse_fused_activation, stored, unquantized, windows};
use crate::dialects::op::*;
use crate::dialects::tf;
use crate::kernels::array;
use crate::kernels::nn::{Affine, averages, normalization};

pub(super) const OPS: &[OpDef] = &[
    stored("arg_max", "ArgMax"),
    stored("arg_min", "ArgMin"),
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
    stored("reduce_max", "Max"),
    stored("reduce_min", "Min"),
    OpDef::one("reduce_prod", |cx| reduce(cx, "tf.Prod", averages::product)),
    OpDef::one("resize_bilinear", resize_bilinear),
    unquantized("segment_sum", "SegmentSum"),
    OpDef::one("softmax", softmax),
    OpDef::one("sum", |cx| reduce(cx, "tf.Sum", |input, axes, result| averages::sum(input, axes, false, result))),
    stored("topk_v2", "TopKV2"),
    unquantized("unsorted_segment_max", "UnsortedSegmentMax"),
    unquantized("unsorted_segment_min", "UnsortedSegmentMin"),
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

fn pool(
    cx: &Cx,
    real: fn(&Tensor, &[Window]) -> Result<Tensor>,
    quantized: fn(&Tensor, &[Window], &Affine) -> Result<Tensor>,
) -> Result<Tensor> {
    let (input, bounds) = (cx.tensor(0)?, fused_bounds(cx)?);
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
        x / norm.max(LEAST_NORM)
    })
}

fn resize_bilinear(cx: &mut Cx) -> Result<Tensor> {
    let Some(result) = quantized_result(cx)? else { return as_tf(cx, "tf.ResizeBilinear") };
    averages::resize_bilinear(cx.tensor(0)?, tf::image_size(cx, 1)?, tf::sampling(cx)?, &result)
}
