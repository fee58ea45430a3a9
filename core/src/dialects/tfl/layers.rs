//! Convolutions and matrix products.

use std::sync::Arc;

use super::{blockwise, dynamic_range, result_bounds, windows};
use crate::dialects::op::*;
use crate::kernels::array;
use crate::kernels::nn::{self, Form, Layer, Weights};

pub(super) const OPS: &[OpDef] = &[
    OpDef::one("batch_matmul", batch_matmul),
    OpDef::one("conv_2d", |cx| convolve(cx, Form::Convolution, &[1, 2, 3, 0])),
    OpDef::one("conv_3d", |cx| convolve(cx, Form::Convolution, &[0, 1, 2, 3, 4])),
    OpDef::one("conv_3d_transpose", |cx| convolve(cx, Form::Transposed, &[0, 1, 2, 4, 3])),
    OpDef::one("depthwise_conv_2d", |cx| convolve(cx, Form::Depthwise, &[1, 2, 0, 3])),
    OpDef::many("fully_connected", fully_connected),
    OpDef::one("transpose_conv", |cx| convolve(cx, Form::Transposed, &[1, 2, 3, 0])),
];

/// The layer whose filter is the second operand. It is kept for as long as its weights stay the same.
fn layer(cx: &Cx, form: Form, axes: &[usize], input: &Tensor, bias: Option<&Tensor>) -> Result<Arc<Layer>> {
    let filter = cx.tensor(1)?;
    let make =
        || Layer::new(&Weights { form, filter, axes, bias, bounds: result_bounds(cx)? }, input, &cx.result_element(0)?);
    let kept = cx.prepared(&[filter, bias.unwrap_or(filter)], make)?;
    if kept.takes(input) { Ok(kept) } else { make().map(Arc::new) }
}

/// `axes` puts the filter's in the order: spatial ones, channels, features.
fn convolve(cx: &Cx, form: Form, axes: &[usize]) -> Result<Tensor> {
    let (input, bias, shape) = match form {
        Form::Transposed => (cx.tensor(2)?, cx.optional(3)?, cx.tensor(0)?.to_shape()?),
        _ => (cx.tensor(0)?, cx.optional(2)?, cx.tensor(0)?.shape().into()),
    };
    let (layer, filter) = (layer(cx, form, axes, input, bias)?, cx.tensor(1)?);
    let sizes: Shape = axes[..axes.len() - 2].iter().map(|&axis| filter.shape()[axis]).collect();
    layer.apply(input, &windows(cx, &shape, &sizes)?, &shape)
}

/// A second result is a workspace, which holds nothing.
fn fully_connected(cx: &mut Cx) -> Result<Values> {
    let format = cx.text_or("weights_format", "DEFAULT")?;
    if format != "DEFAULT" {
        return Err(unsupported!("weights in the format {format}"));
    }
    let (input, filter) = (cx.tensor(0)?, cx.tensor(1)?);
    let depth = filter.shape().last().map_or(1, |&depth| depth as i64);
    let rows = if cx.flag("keep_num_dims")? { input.clone() } else { array::reshape(input, &[-1, depth])? };
    let output = match blockwise::is_blockwise(filter) {
        true => blockwise::fully_connected(cx, &rows)?,
        false => layer(cx, Form::Dense(dynamic_range(cx)?), &[1, 0], &rows, cx.optional(2)?)?.apply_to_rows(&rows)?,
    };
    Ok([output.into(), Datum::None].into_iter().take(cx.op.results().len()).collect())
}

fn batch_matmul(cx: &mut Cx) -> Result<Tensor> {
    let side = |index, adjoint| {
        let tensor = cx.tensor(index)?;
        if cx.flag(adjoint)? { kernels::transpose_matrices(tensor) } else { Ok(tensor.clone()) }
    };
    let (rows, weights, range) = (side(0, "adj_x")?, cx.tensor(1)?, dynamic_range(cx)?);
    if rows.quant().is_none() && weights.quant().is_some() && weights.rank() == 2 {
        let axes = if cx.flag("adj_y")? { [1, 0] } else { [0, 1] };
        return layer(cx, Form::Dense(range), &axes, &rows, None)?.apply_to_rows(&rows);
    }
    nn::batch_matmul(&rows, &side(1, "adj_y")?, range, &cx.result_element(0)?)
}
