//! Convolutions, pools, biases and their gradients.

use super::activations::fused;
use super::layout::{DataFormat, windows};
use super::operands::*;

pub(super) const OPS: &[OpDef] = &[
    real("AvgPool", average_pool),
    real("AvgPool3D", average_pool),
    real("AvgPool3DGrad", average_pool_gradient),
    real("AvgPoolGrad", average_pool_gradient),
    real("BiasAdd", bias_add),
    real("BiasAddGrad", |cx| sum(cx.tensor(0)?, &DataFormat::of(cx)?.other_axes(cx.tensor(0)?.rank()))),
    real("BiasAddV1", bias_add),
    real("Conv2D", convolve),
    real("Conv2DBackpropFilter", |cx| filter_gradient(cx, &shape(cx, 1)?)),
    real("Conv2DBackpropFilterV2", |cx| filter_gradient(cx, cx.tensor(1)?.shape())),
    real("Conv2DBackpropInput", |cx| input_gradient(cx, &shape(cx, 0)?, cx.tensor(1)?)),
    real("Conv2DBackpropInputV2", |cx| input_gradient(cx, cx.tensor(0)?.shape(), cx.tensor(1)?)),
    real("Conv3D", convolve),
    real("Conv3DBackpropFilter", |cx| filter_gradient(cx, cx.tensor(1)?.shape())),
    real("Conv3DBackpropFilterV2", |cx| filter_gradient(cx, &shape(cx, 1)?)),
    real("Conv3DBackpropInput", |cx| input_gradient(cx, cx.tensor(0)?.shape(), cx.tensor(1)?)),
    real("Conv3DBackpropInputV2", |cx| input_gradient(cx, &shape(cx, 0)?, cx.tensor(1)?)),
    real("DepthwiseConv2dNative", |cx| convolve_with(cx, &depthwise_filter(cx)?)),
    real("DepthwiseConv2dNativeBackpropFilter", |cx| {
        filter_gradient(cx, &grouped(&shape(cx, 1)?)?)?.reshaped(&shape(cx, 1)?)
    }),
    real("DepthwiseConv2dNativeBackpropInput", |cx| input_gradient(cx, &shape(cx, 0)?, &depthwise_filter(cx)?)),
    real("Dilation2D", dilate),
    OpDef::one("ExtractImagePatches", |cx| patches(cx, &cx.ints("rates")?)),
    OpDef::one("ExtractVolumePatches", |cx| patches(cx, &[1; 5])),
    real("MaxPool", max_pool),
    real("MaxPool3D", max_pool),
    real("MaxPool3DGrad", tied_max_pool_gradient),
    real("MaxPoolGrad", max_pool_gradient),
    real("MaxPoolGradV2", max_pool_gradient),
    real("MaxPoolV2", max_pool),
    reals("MaxPoolWithArgmax", max_pool_with_indices),
    real("_FusedConv2D", fused_convolution),
];

fn with_bias(layout: DataFormat, tensor: &Tensor, bias: &Tensor) -> Result<Tensor> {
    add(tensor, &layout.per_channel(bias, tensor.rank())?)
}

fn bias_add(cx: &mut Cx) -> Result<Tensor> {
    with_bias(DataFormat::of(cx)?, cx.tensor(0)?, cx.tensor(1)?)
}

/// The windows of the spatial axes, for an input of this shape in the op's layout.
fn filter_windows(cx: &Cx, input: &[usize], filter: &[usize]) -> Result<Vec<Window>> {
    let (layout, rank) = (DataFormat::of(cx)?, input.len());
    ensure!(rank > 2 && filter.len() == rank, "a filter of {} does not fit {}", shape_text(filter), shape_text(input));
    let (mut sizes, ones) = (vec![1; rank], vec![1; rank]);
    layout.other_axes(rank)[1..].iter().zip(filter).for_each(|(&axis, &size)| sizes[axis as usize] = size as i64);
    let all = windows(cx, input, &sizes, &cx.ints_or("strides", &ones)?, &cx.ints_or("dilations", &ones)?)?;
    let all = layout.reorder(&all);
    if [all[0], all[rank - 1]] != [Window::default(); 2] {
        return Err(unsupported!("strides, dilations or padding along the batch or the channels"));
    }
    Ok(all[1..rank - 1].to_vec())
}

fn convolve_with(cx: &Cx, filter: &Tensor) -> Result<Tensor> {
    let (layout, input) = (DataFormat::of(cx)?, cx.tensor(0)?);
    let windows = filter_windows(cx, input.shape(), filter.shape())?;
    let groups = input.shape()[layout.channel_axis(input.rank())] / filter.shape()[windows.len()].max(1);
    layout.restore(&kernels::convolution(&layout.channels_last(input)?, filter, &windows, groups, input.dtype())?)
}

fn convolve(cx: &mut Cx) -> Result<Tensor> {
    convolve_with(cx, cx.tensor(1)?)
}

fn fused_convolution(cx: &mut Cx) -> Result<Tensor> {
    let (layout, sums) = (DataFormat::of(cx)?, convolve(cx)?);
    fused(cx, sums, &|tensor, bias| with_bias(layout, tensor, bias))
}

/// The shape that a depthwise filter has as a filter with one group for each channel.
fn grouped(shape: &[usize]) -> Result<[usize; 4]> {
    match *shape {
        [height, width, channels, multiplier] => Ok([height, width, 1, count(&[channels, multiplier])]),
        _ => Err(invalid!("a depthwise filter cannot have the shape {}", shape_text(shape))),
    }
}

fn depthwise_filter(cx: &Cx) -> Result<Tensor> {
    cx.tensor(1)?.reshaped(&grouped(cx.tensor(1)?.shape())?)
}

/// `input` may be only the height and the width.
fn input_gradient(cx: &Cx, input: &[usize], filter: &Tensor) -> Result<Tensor> {
    let (layout, gradient, mut input) = (DataFormat::of(cx)?, cx.tensor(2)?, input.to_vec());
    if let (2, &[_, _, channels, _], Some(&batch)) = (input.len(), filter.shape(), gradient.shape().first()) {
        input.insert(0, batch);
        input.insert(layout.channel_axis(4), channels);
    }
    let (windows, gradient) = (filter_windows(cx, &input, filter.shape())?, layout.channels_last(gradient)?);
    layout.restore(&array::transposed_convolution(
        &gradient,
        filter,
        &windows,
        &layout.reorder(&input),
        gradient.dtype(),
    )?)
}

fn filter_gradient(cx: &Cx, filter: &[usize]) -> Result<Tensor> {
    let (layout, input) = (DataFormat::of(cx)?, cx.tensor(0)?);
    let windows = filter_windows(cx, input.shape(), filter)?;
    array::filter_gradient(&layout.channels_last(input)?, &layout.channels_last(cx.tensor(2)?)?, &windows, filter)
}

/// The `V2` pools have their window sizes and strides as their last two operands.
fn pool_windows(cx: &Cx, input: &[usize]) -> Result<Vec<Window>> {
    DataFormat::of(cx)?;
    let (sizes, strides) = match cx.operands.len() {
        operands @ 3.. if !cx.has("ksize") => (ints(cx, operands - 2)?, ints(cx, operands - 1)?),
        _ => (cx.ints("ksize")?, cx.ints("strides")?),
    };
    windows(cx, input, &sizes, &strides, &vec![1; input.len()])
}

fn average_pool(cx: &mut Cx) -> Result<Tensor> {
    array::average_pool(cx.tensor(0)?, &pool_windows(cx, cx.tensor(0)?.shape())?)
}

fn average_pool_gradient(cx: &mut Cx) -> Result<Tensor> {
    let input = shape(cx, 0)?;
    array::average_pool_gradient(cx.tensor(1)?, &input, &pool_windows(cx, &input)?)
}

/// Only a pool over height and width keeps its result above minus infinity.
fn max_pool(cx: &mut Cx) -> Result<Tensor> {
    let input = cx.tensor(0)?;
    let windows = pool_windows(cx, input.shape())?;
    if input.rank() == 4 && windows[DataFormat::of(cx)?.channel_axis(4)].size == 1 {
        return array::max_pool(input, &windows);
    }
    kernels::reduce_window(Binary::MaxOrFirst, input, &windows, &array::scalar_like(input, f64::NEG_INFINITY)?)
}

/// Every element that is all but equal to its window's largest gets the whole gradient.
fn tied_max_pool_gradient(cx: &mut Cx) -> Result<Tensor> {
    const TIE: f64 = 1e-5;
    let (input, largest, gradient) = (cx.tensor(0)?, cx.tensor(1)?, cx.tensor(2)?);
    let windows = kernels::Windows::new(input.shape(), &pool_windows(cx, input.shape())?)?;
    ensure!([largest.shape(), gradient.shape()] == [windows.output(); 2], "the gradient does not fit the windows");
    let mut total = Tensor::zeros(gradient.dtype(), input.shape())?;
    windows.for_each_tap(1, &mut |_, mut offsets| {
        kernels::effort::spend(&[total.bytes()])?;
        for (at, offset) in offsets.iter_mut().enumerate().filter(|(_, offset)| **offset != kernels::NOWHERE) {
            let is_tied = (input.float_at(*offset) - largest.float_at(at)).abs() < TIE;
            *offset = if is_tied { *offset } else { kernels::NOWHERE };
        }
        total = kernels::put(&total, &offsets, 1, gradient, Some(Binary::Add))?;
        Ok(())
    })?;
    Ok(total)
}

fn max_pool_gradient(cx: &mut Cx) -> Result<Tensor> {
    let (input, gradient) = (cx.tensor(0)?, cx.tensor(2)?);
    let (offsets, _) = array::max_pool_offsets(input, &pool_windows(cx, input.shape())?)?;
    kernels::put(&Tensor::zeros(gradient.dtype(), input.shape())?, &offsets, 1, gradient, Some(Binary::Add))
}

fn max_pool_with_indices(cx: &mut Cx) -> Result<Values> {
    let input = cx.tensor(0)?;
    let (offsets, shape) = array::max_pool_offsets(input, &pool_windows(cx, input.shape())?)?;
    let span = count(input.shape().get(usize::from(!cx.flag("include_batch_in_index")?)..).unwrap_or_default());
    let indices: Shape = offsets.iter().map(|offset| offset % span.max(1)).collect();
    results([kernels::take(input, &offsets, 1, &shape)?, size_list(index_type(cx, 1), &indices)?.reshaped(&shape)?])
}

fn dilate(cx: &mut Cx) -> Result<Tensor> {
    let (image, filter) = (cx.tensor(0)?, cx.tensor(1)?);
    let &[height, width, _] = filter.shape() else { return Err(invalid!("the filter should be of rank 3")) };
    let sizes = [1, height as i64, width as i64, 1];
    array::dilate(image, filter, &windows(cx, image.shape(), &sizes, &cx.ints("strides")?, &cx.ints("rates")?)?)
}

/// The pixels of each window, laid side by side in the channels.
fn patches(cx: &Cx, rates: &[i64]) -> Result<Tensor> {
    let input = cx.tensor(0)?;
    let all = windows(cx, input.shape(), &cx.ints("ksizes")?, &cx.ints("strides")?, rates)?;
    let (&channels, pixels) = input.shape().split_last().ok_or_else(|| invalid!("a scalar has no patches"))?;
    let windows = kernels::Windows::new(pixels, &all[..pixels.len()])?;
    let shape = [windows.output(), &[channels]].concat();
    room_for(&[count(&shape), windows.taps()], input.dtype())?;
    let under = |pixels: Vec<usize>| {
        let offsets: Vec<usize> = pixels.iter().map(|offset| offset.saturating_mul(channels.max(1))).collect();
        kernels::take(input, &offsets, channels, &shape)
    };
    let taps = windows.all_offsets()?.into_iter().map(under).collect::<Result<Vec<_>>>()?;
    kernels::concatenate(&taps.iter().collect::<Vec<_>>(), pixels.len())
}
