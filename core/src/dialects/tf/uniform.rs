//! The `Uniform…` ops, whose scales and zero points are operands and whose tensors are plain integers.

use super::operands::*;
use super::xla::convolution_axes;
use crate::kernels::ConvolutionAxes;

pub(super) const OPS: &[OpDef] = &[
    OpDef::one("UniformDequantize", dequantize),
    OpDef::one("UniformQuantize", quantize),
    OpDef::one("UniformQuantizedAdd", quantized_add),
    OpDef::one("UniformQuantizedClipByValue", clip),
    OpDef::one("UniformQuantizedConvolution", |cx| quantized_product(cx, &UniformProduct::convolution(cx)?)),
    OpDef::one("UniformQuantizedConvolutionHybrid", |cx| hybrid_product(cx, &UniformProduct::convolution(cx)?)),
    OpDef::one("UniformQuantizedDot", |cx| quantized_product(cx, &UniformProduct::Dot)),
    OpDef::one("UniformQuantizedDotHybrid", |cx| hybrid_product(cx, &UniformProduct::Dot)),
    OpDef::one("UniformRequantize", requantize),
];

/// Shapes one value, or one for each index along `axis`, so that they broadcast over `shape`.
pub(super) fn along(values: &Tensor, axis: i64, shape: &[usize]) -> Result<Tensor> {
    if values.len() == 1 {
        return values.reshaped(&[]);
    }
    let fits = shape.get(axis as usize) == Some(&values.len());
    ensure!(fits, "{} parameters do not fit axis {axis} of {}", values.len(), shape_text(shape));
    values.reshaped(&[&[values.len()], &vec![1; shape.len() - axis as usize - 1][..]].concat())
}

/// One tensor's scales and zero points, shaped to broadcast over it.
struct UniformScheme {
    scales: Tensor,
    zero_points: Tensor,
    /// Of the attributes that go with them, such as `lhs_`.
    prefix: &'static str,
}

impl UniformScheme {
    fn read(cx: &Cx, operand: usize, prefix: &'static str, shape: &[usize]) -> Result<Self> {
        let axis = cx.int_or(&format!("{prefix}quantization_axis"), -1)?;
        let zero_points = along(&kernels::convert(cx.tensor(operand + 1)?, DType::I64)?, axis, shape)?;
        Ok(Self { scales: along(cx.tensor(operand)?, axis, shape)?, zero_points, prefix })
    }

    /// How many steps each stored integer is from zero.
    fn steps(&self, stored: &Tensor) -> Result<Tensor> {
        sub(&kernels::convert(stored, DType::I64)?, &self.zero_points)
    }

    /// The op's result for these steps from zero.
    fn store(&self, cx: &Cx, steps: &Tensor) -> Result<Tensor> {
        let end = |name: &str| cx.int(&format!("{}quantization_{name}_val", self.prefix));
        let (least, most) = (end("min")?, end("max")?);
        let stored = |steps: i64, zero: i64| steps.saturating_add(zero).min(most).max(least);
        kernels::zip(steps, &self.zero_points, declared(cx, 0)?, &stored)
    }

    /// Turns steps of other scales into steps of these, with a 31-bit multiplier and one rounding.
    fn rescale(&self, steps: &Tensor, scales: &Tensor) -> Result<Tensor> {
        let ratios = kernels::zip(scales, &self.scales, DType::F64, &|from: f64, to: f64| from / to)?;
        kernels::zip(steps, &ratios, DType::I64, &|steps: f64, ratio: f64| {
            let (fraction, exponent) = libm::frexp(ratio);
            let (multiplier, shift) = ((fraction * 2f64.powi(31)).round() as i64, 31 - exponent.clamp(-32, 30));
            ((i128::from(steps as i64) * i128::from(multiplier) + (1 << (shift - 1))) >> shift) as i64
        })
    }
}

fn nearest_step(value: f32, scale: f32) -> f32 {
    (value * (1.0 / scale) + 0.5).floor()
}

fn quantize(cx: &mut Cx) -> Result<Tensor> {
    let (input, scheme) = (cx.tensor(0)?, UniformScheme::read(cx, 1, "", cx.tensor(0)?.shape())?);
    let steps = |value: f64, scale: f64| nearest_step(value as f32, scale as f32) as i64;
    scheme.store(cx, &kernels::zip(input, &scheme.scales, DType::I64, &steps)?)
}

fn scaled(steps: &Tensor, scales: &Tensor, dtype: DType) -> Result<Tensor> {
    kernels::zip(steps, scales, dtype, &|steps: f64, scale: f64| steps * scale)
}

fn dequantize(cx: &mut Cx) -> Result<Tensor> {
    let (input, scheme) = (cx.tensor(0)?, UniformScheme::read(cx, 1, "", cx.tensor(0)?.shape())?);
    scaled(&scheme.steps(input)?, &scheme.scales, DType::F32)
}

fn requantize(cx: &mut Cx) -> Result<Tensor> {
    let input = cx.tensor(0)?;
    let (from, to) =
        (UniformScheme::read(cx, 1, "input_", input.shape())?, UniformScheme::read(cx, 3, "output_", input.shape())?);
    to.store(cx, &to.rescale(&from.steps(input)?, &from.scales)?)
}

fn quantized_add(cx: &mut Cx) -> Result<Tensor> {
    let output = UniformScheme::read(
        cx,
        6,
        "output_",
        &kernels::broadcast_shape(cx.tensor(0)?.shape(), cx.tensor(1)?.shape())?,
    )?;
    let term = |operand: usize, prefix| {
        let scheme = UniformScheme::read(cx, 2 + 2 * operand, prefix, cx.tensor(operand)?.shape())?;
        output.rescale(&scheme.steps(cx.tensor(operand)?)?, &scheme.scales)
    };
    output.store(cx, &add(&term(0, "lhs_")?, &term(1, "rhs_")?)?)
}

fn clip(cx: &mut Cx) -> Result<Tensor> {
    let (input, axis) = (cx.tensor(0)?, cx.int_or("quantization_axis", -1)?);
    let end = |operand| along(cx.tensor(operand)?, axis, input.shape());
    kernels::clamp(&end(1)?, input, &end(2)?)
}

enum UniformProduct {
    Dot,
    Convolution { axes: Box<ConvolutionAxes>, windows: Vec<Window>, groups: [usize; 2] },
}

impl UniformProduct {
    fn convolution(cx: &Cx) -> Result<Self> {
        let (input, filter) = (cx.tensor(0)?, cx.tensor(1)?);
        let axes = match cx.find("dimension_numbers") {
            Some(Attr::String(bytes)) if !bytes.is_empty() => convolution_axes(cx, [[1, 3, 2], [6, 4, 5], [7, 9, 8]])?,
            _ => {
                let image: Shape = [0].into_iter().chain(2..input.rank()).chain([1]).collect();
                ConvolutionAxes {
                    input: image.clone(),
                    filter: (2..input.rank()).chain([1, 0]).collect(),
                    output: image,
                }
            }
        };
        let [extents, sizes] = axes.spatial_sizes(input, filter)?;
        let padding = choice(cx, "padding", &["VALID", "SAME", "EXPLICIT"])?;
        let edges = if padding == 2 { cx.ints("explicit_padding")? } else { Vec::new() };
        let steps = |name| cx.ints_or(name, &vec![1; sizes.len()]);
        let mut windows = Window::listed(
            &sizes,
            &edges,
            [&steps("window_strides")?, &steps("lhs_dilation")?, &steps("rhs_dilation")?],
        )?;
        for (window, extent) in windows.iter_mut().zip(extents).filter(|_| padding == 1) {
            *window =
                window.padded_same(extent.saturating_sub(1).saturating_mul(window.input_dilation).saturating_add(1));
        }
        let groups = [cx.size_or("feature_group_count", 1)?, cx.size_or("batch_group_count", 1)?];
        Ok(Self::Convolution { axes: axes.into(), windows, groups })
    }

    /// The result, and the axis of its features.
    fn apply(&self, a: &Tensor, b: &Tensor) -> Result<(Tensor, i64)> {
        match self {
            Self::Dot => Ok((kernels::matmul(a, b, a.dtype())?, a.rank() as i64 - 1)),
            Self::Convolution { axes, windows, groups } => {
                Ok((axes.convolve([a, b], windows, *groups, a.dtype())?, axes.output[axes.output.len() - 1] as i64))
            }
        }
    }
}

fn quantized_product(cx: &Cx, product: &UniformProduct) -> Result<Tensor> {
    let (a, b) = (cx.tensor(0)?, cx.tensor(1)?);
    let (left, right) =
        (UniformScheme::read(cx, 2, "lhs_", a.shape())?, UniformScheme::read(cx, 4, "rhs_", b.shape())?);
    ensure!(left.scales.len() == 1, "the left operand should have one scale");
    let (sums, features) = product.apply(&left.steps(a)?, &right.steps(b)?)?;
    let output = UniformScheme::read(cx, 6, "output_", sums.shape())?;
    let scales = scaled(&left.scales, &along(&right.scales, features, sums.shape())?, DType::F64)?;
    output.store(cx, &output.rescale(&sums, &scales)?)
}

/// The values of each index of the batch, rounded to the 256 steps that span them and zero.
fn rounded_to_int8(input: &Tensor, batch_axis: i64) -> Result<Tensor> {
    let batch = kernels::swap_axes(input, 0, batch_axis)?;
    let mut rounded = Vec::with_capacity(room_for(batch.shape(), DType::F64)?);
    for row in batch.f32s().chunks(count(&batch.shape()[1..]).max(1)) {
        let (min, max) =
            row.iter().fold((0f64, 0f64), |(min, max), &value| (min.min(value.into()), max.max(value.into())));
        let scale = if max > min { (max - min) / 255.0 } else { 1.0 };
        let (zero_point, scale) = ((-128.0 - min / scale).round() as f32, scale as f32);
        let steps = |&value: &f32| (nearest_step(value, scale) + zero_point).clamp(-128.0, 127.0) - zero_point;
        rounded.extend(row.iter().map(|value| f64::from(steps(value)) * f64::from(scale)));
    }
    kernels::swap_axes(&Tensor::new(DType::F64, batch.shape(), rounded)?, 0, batch_axis)
}

fn hybrid_product(cx: &Cx, product: &UniformProduct) -> Result<Tensor> {
    let (weights, batch_axis) =
        (cx.tensor(1)?, if let UniformProduct::Convolution { axes, .. } = product { axes.input[0] as i64 } else { 0 });
    let scheme = UniformScheme::read(cx, 2, "rhs_", weights.shape())?;
    let weights = scaled(&scheme.steps(weights)?, &scheme.scales, DType::F64)?;
    kernels::convert(&product.apply(&rounded_to_int8(cx.tensor(0)?, batch_axis)?, &weights)?.0, DType::F32)
}
