//! Products, convolutions and Fourier transforms.

use super::{DimensionNumbers, indices, real};
use crate::dialects::op::*;
use crate::kernels::{ConvolutionAxes, DotDimensions, Fourier};

pub(super) const OPS: &[OpDef] = &[
    real("convolution", |cx| convolution(cx, &cx.ints_or("padding", &[])?)),
    real("dot", dot),
    real("dot_general", |cx| dot_general(cx, &dot_dimensions(DimensionNumbers::of(cx, "dot_dimension_numbers")?)?)),
    real("dynamic_conv", |cx| convolution(cx, &indices(cx.tensor(2)?)?)),
    real("einsum", einsum),
    real("fft", fft),
    real("unary_einsum", einsum),
];

pub(in crate::dialects) fn dot_dimensions(numbers: DimensionNumbers) -> Result<DotDimensions> {
    Ok(DotDimensions {
        batch: [numbers.axes("lhs_batching_dimensions")?, numbers.axes("rhs_batching_dimensions")?],
        contracting: [numbers.axes("lhs_contracting_dimensions")?, numbers.axes("rhs_contracting_dimensions")?],
    })
}

fn dot_general(cx: &Cx, dimensions: &DotDimensions) -> Result<Tensor> {
    kernels::dot_general(cx.tensor(0)?, cx.tensor(1)?, dimensions, cx.result_dtype(0)?)
}

fn dot(cx: &mut Cx) -> Result<Tensor> {
    let contracting =
        [values![cx.tensor(0)?.rank().saturating_sub(1)], values![cx.tensor(1)?.rank().saturating_sub(2)]];
    dot_general(cx, &DotDimensions { contracting, ..DotDimensions::default() })
}

fn einsum(cx: &mut Cx) -> Result<Tensor> {
    kernels::array::einsum(cx.text("einsum_config")?, &cx.tensors(0)?, cx.result_dtype(0)?)
}

fn convolution(cx: &Cx, padding: &[i64]) -> Result<Tensor> {
    let numbers = DimensionNumbers::of(cx, "dimension_numbers")?;
    let order = |names: [&str; 3]| -> Result<Shape> {
        let axes = |name: &str| if name.ends_with('s') { numbers.axes(name) } else { Ok(values![numbers.axis(name)?]) };
        Ok(names.into_iter().map(axes).collect::<Result<Vec<_>>>()?.concat().into())
    };
    let axes = ConvolutionAxes {
        input: order(["input_batch_dimension", "input_spatial_dimensions", "input_feature_dimension"])?,
        filter: order([
            "kernel_spatial_dimensions",
            "kernel_input_feature_dimension",
            "kernel_output_feature_dimension",
        ])?,
        output: order(["output_batch_dimension", "output_spatial_dimensions", "output_feature_dimension"])?,
    };
    let ([_, sizes], reversals) =
        (axes.spatial_sizes(cx.tensor(0)?, cx.tensor(1)?)?, cx.ints_or("window_reversal", &[])?);
    ensure!([0, sizes.len()].contains(&reversals.len()), "`window_reversal` should have {} entries", sizes.len());
    let reversed: Shape =
        axes.filter.iter().zip(reversals).filter(|&(_, flag)| flag != 0).map(|(&axis, _)| axis).collect();
    let windows = super::windows(cx, &sizes, ["window_strides", "lhs_dilation", "rhs_dilation"], padding)?;
    let groups = [cx.size_or("feature_group_count", 1)?, cx.size_or("batch_group_count", 1)?];
    axes.convolve([cx.tensor(0)?, &kernels::reverse(cx.tensor(1)?, &reversed)?], &windows, groups, cx.result_dtype(0)?)
}

fn fft(cx: &mut Cx) -> Result<Tensor> {
    let kind = match cx.text("fft_type")? {
        "FFT" => Fourier::Forward,
        "IFFT" => Fourier::Inverse,
        "RFFT" => Fourier::FromReal,
        "IRFFT" => Fourier::ToReal,
        other => return Err(invalid!("`{other}` is not a kind of FFT")),
    };
    kernels::fourier(kind, cx.tensor(0)?, &cx.sizes("fft_length")?)
}
