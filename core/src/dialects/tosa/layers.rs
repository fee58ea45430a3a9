//! Convolutions, matrix products and Fourier transforms.

use super::parameters::{centred, spatial_windows, stored, zero_point};
use crate::dialects::op::*;
use crate::kernels::Fourier;

pub(super) const OPS: &[OpDef] = &[
    OpDef::one("conv2d", convolution),
    OpDef::one("conv3d", convolution),
    OpDef::one("depthwise_conv2d", depthwise_convolution),
    OpDef::many("fft2d", fft),
    OpDef::one("fully_connected", fully_connected),
    OpDef::one("matmul", matmul),
    OpDef::many("rfft2d", |cx| transform(Fourier::FromReal, cx.tensor(0)?, [Unary::Real, Unary::Imag])),
    OpDef::one("transpose_conv2d", transposed_convolution),
];

/// The type in which the products of a result are summed.
pub(super) fn sum_type(result: DType) -> DType {
    match result {
        DType::F64 => DType::F64,
        DType::Float(_) => DType::F32,
        _ => DType::I64,
    }
}

/// An op on an input, weights and a bias, which are followed by the zero points of the first two.
/// `arrange` lays the weights out for `product`, once.
fn weighted(
    cx: &Cx,
    arrange: &dyn Fn(&Tensor) -> Result<Tensor>,
    product: &dyn Fn(&Tensor, &Tensor, DType) -> Result<Tensor>,
) -> Result<Tensor> {
    let input = stored(cx, 0)?;
    let weights = cx.tensor(1)?;
    let weight_zero = zero_point(cx, "weight_zp", 4, weights.dtype())?;
    let sources: Vec<&Tensor> = std::iter::once(weights).chain(cx.optional(4)?).collect();
    let weights = cx.prepared(&sources, || centred(&arrange(weights)?, weight_zero))?;
    let input = centred(input, zero_point(cx, "input_zp", 3, input.dtype())?)?;
    let dtype = cx.result_dtype(0)?;
    let sums = product(&input, &weights, sum_type(dtype))?;
    kernels::convert(&kernels::binary(Binary::Add, &sums, &kernels::convert(cx.tensor(2)?, sums.dtype())?)?, dtype)
}

fn features_last(weights: &Tensor) -> Result<Tensor> {
    kernels::transpose(weights, &(1..weights.rank()).chain([0]).collect::<Shape>())
}

/// Of a filter that is laid out as `[spatial…, channels, features]`.
fn window_sizes(filter: &Tensor) -> &[usize] {
    &filter.shape()[..filter.rank().saturating_sub(2)]
}

fn convolution(cx: &mut Cx) -> Result<Tensor> {
    weighted(cx, &features_last, &|input, filter, dtype| {
        kernels::convolution(input, filter, &spatial_windows(cx, window_sizes(filter))?, 1, dtype)
    })
}

fn depthwise_convolution(cx: &mut Cx) -> Result<Tensor> {
    let &[height, width, channels, multiplier] = cx.tensor(1)?.shape() else {
        return Err(invalid!("the weights should be of rank 4, not {}", cx.tensor(1)?.type_text()));
    };
    let arrange = |weights: &Tensor| weights.reshaped(&[height, width, 1, channels.saturating_mul(multiplier)]);
    weighted(cx, &arrange, &|input, filter, dtype| {
        kernels::convolution(input, filter, &spatial_windows(cx, &[height, width])?, channels, dtype)
    })
}

/// A convolution with the mirrored filter, over an input that the strides spread out.
fn transposed_convolution(cx: &mut Cx) -> Result<Tensor> {
    let arrange = |weights: &Tensor| kernels::reverse(&features_last(weights)?, &[0, 1]);
    weighted(cx, &arrange, &|input, filter, dtype| {
        ensure!(input.rank() == 4, "the input should be of rank 4, not {}", input.type_text());
        let steps = [&[1, 1][..], &cx.ints("stride")?, &cx.ints_or("dilation", &[1, 1])?];
        let mut windows = Window::listed(window_sizes(filter), &cx.ints("out_pad")?, steps)?;
        // Before TOSA 1.0 the op also named its result's shape, and that counts where the padding disagrees.
        let named = cx.ints_or("out_shape", &[])?;
        for (axis, window) in (1..).zip(&mut windows) {
            let reach = (window.size as i64 - 1).saturating_mul(window.dilation as i64);
            window.padding = window.padding.map(|edge| edge.saturating_add(reach));
            if let Some(&size) = named.get(axis).filter(|&&size| size > 0) {
                let missing = size - window.positions(input.shape()[axis])? as i64;
                window.padding[1] = window.padding[1].saturating_add(missing);
            }
        }
        kernels::convolution(input, filter, &windows, 1, dtype)
    })
}

fn fully_connected(cx: &mut Cx) -> Result<Tensor> {
    weighted(cx, &features_last, &kernels::matmul)
}

fn matmul(cx: &mut Cx) -> Result<Tensor> {
    let factor = |operand: usize, attribute: &str| {
        let tensor = stored(cx, operand)?;
        centred(tensor, zero_point(cx, attribute, operand + 2, tensor.dtype())?)
    };
    kernels::matmul(&factor(0, "a_zp")?, &factor(1, "b_zp")?, cx.result_dtype(0)?)
}

/// The inverse is not divided by the size, and so is the forward transform with the two parts exchanged.
fn fft(cx: &mut Cx) -> Result<Values> {
    let first = usize::from(cx.flag("inverse")?);
    let parts = [Unary::Real, Unary::Imag];
    let signal = kernels::make_complex(cx.tensor(first)?, cx.tensor(1 - first)?)?;
    transform(Fourier::Forward, &signal, [parts[first], parts[1 - first]])
}

fn transform(kind: Fourier, signal: &Tensor, parts: [Unary; 2]) -> Result<Values> {
    ensure!(signal.rank() == 3, "the input should be of rank 3, not {}", signal.type_text());
    let spectrum = kernels::fourier(kind, signal, &signal.shape()[1..])?;
    parts.into_iter().map(|part| kernels::unary(part, &spectrum).map(Datum::from)).collect()
}
