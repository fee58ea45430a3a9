//! XLA's own ops as the `tf` dialect spells them, and the marks that compiling for a TPU leaves in a graph.

use std::sync::Arc;

use super::operands::*;
use super::proto::Numbers;
use crate::ir::Record;
use crate::kernels::ConvolutionAxes;
use crate::tensor::to_shape;

pub(super) const OPS: &[OpDef] = &[
    OpDef::identity("CopyToMesh"),
    OpDef::identity("DTensorLayout"),
    OpDef::identity("Relayout"),
    OpDef::one("RelayoutLike", |cx| cx.tensor(0).cloned()),
    OpDef::one("SetStaticDimensionBounds", |cx| cx.tensor(0).cloned()),
    OpDef::one("TPUCompilationResult", |_| Tensor::zeros(DType::String, &[])),
    OpDef::one("TPUCopyWithLayout", |cx| cx.tensor(0).cloned()),
    OpDef::control("TPUPartitionedCall", |cx| cx.call("f", &cx.operands[..cx.operands.len().saturating_sub(1)])),
    OpDef::one("TPUOrdinalSelector", |_| Tensor::zeros(DType::I32, &[1])),
    crate::dialects::stablehlo::call_module::CALL_MODULE,
    OpDef::identity("XlaClusterOutput"),
    real("XlaConv", convolution),
    real("XlaConvV2", convolution),
    real("XlaDot", dot),
    real("XlaDotV2", dot),
    OpDef::one("XlaDynamicSlice", slice),
    OpDef::one("XlaDynamicUpdateSlice", update_slice),
    real("XlaEinsum", |cx| array::einsum(cx.text("equation")?, &cx.tensors(0)?, cx.tensor(0)?.dtype())),
    OpDef::one("XlaGather", gather),
    OpDef::control("XlaLaunch", |cx| cx.call("function", cx.operands)),
    OpDef::identity("XlaOptimizationBarrier"),
    OpDef::one("XlaPad", pad),
    OpDef::one("XlaSetBound", |cx| cx.tensor(0).cloned()),
    OpDef::identity("XlaSharding"),
];

fn slice(cx: &mut Cx) -> Result<Tensor> {
    let (tensor, sizes) = (cx.tensor(0)?, shape(cx, 2)?);
    kernels::slice(tensor, &kernels::clamped_starts(tensor.shape(), &ints(cx, 1)?, &sizes)?, &sizes)
}

fn update_slice(cx: &mut Cx) -> Result<Tensor> {
    let (tensor, update) = (cx.tensor(0)?, cx.tensor(1)?);
    kernels::update_slice(tensor, update, &kernels::clamped_starts(tensor.shape(), &ints(cx, 2)?, update.shape())?)
}

fn pad(cx: &mut Cx) -> Result<Tensor> {
    let edges = ints(cx, 2)?.into_iter().zip(ints(cx, 3)?).zip(ints(cx, 4)?);
    kernels::pad(
        cx.tensor(0)?,
        cx.tensor(1)?,
        &edges.map(|((low, high), inside)| [low, high, inside]).collect::<Vec<_>>(),
    )
}

fn dot(cx: &mut Cx) -> Result<Tensor> {
    let numbers = Numbers::of(cx, "dimension_numbers")?;
    let [a, b, c, d] = [1, 2, 3, 4].map(|field| to_shape(&numbers.list(field)));
    let dimensions = kernels::DotDimensions { contracting: [a?, b?], batch: [c?, d?] };
    kernels::dot_general(cx.tensor(0)?, cx.tensor(1)?, &dimensions, declared(cx, 0)?)
}

fn gather(cx: &mut Cx) -> Result<Tensor> {
    let numbers = Numbers::of(cx, "dimension_numbers")?;
    let list = |field| Attr::Ints(numbers.list(field).into());
    let fields = named(vec![
        ("offset_dims", list(1)),
        ("collapsed_slice_dims", list(2)),
        ("start_index_map", list(3)),
        ("index_vector_dim", Attr::Int(numbers.one(4), None)),
        ("operand_batching_dims", list(5)),
        ("start_indices_batching_dims", list(6)),
    ]);
    let record = Attr::Record(Arc::new(Record { name: "stablehlo.gather".into(), fields }));
    let attrs = vec![("dimension_numbers", record), ("slice_sizes", Attr::Ints(ints(cx, 2)?.into()))];
    delegate(cx, "stablehlo.gather", &[cx.tensor(0)?, cx.tensor(1)?], attrs)
}

/// `fields` are those of the op's `dimension_numbers` that give each tensor's axes, in the kernel's order.
pub(super) fn convolution_axes(cx: &Cx, fields: [[u64; 3]; 3]) -> Result<ConvolutionAxes> {
    let numbers = Numbers::of(cx, "dimension_numbers")?;
    let order = |tensor: usize, spatial: usize| {
        let part = |(at, field)| if at == spatial { numbers.list(field) } else { vec![numbers.one(field)] };
        to_shape(&fields[tensor].into_iter().enumerate().flat_map(part).collect::<Vec<_>>())
    };
    Ok(ConvolutionAxes { input: order(0, 1)?, filter: order(1, 0)?, output: order(2, 1)? })
}

fn convolution(cx: &mut Cx) -> Result<Tensor> {
    let (input, filter) = (cx.tensor(0)?, cx.tensor(1)?);
    let axes = convolution_axes(cx, [[7, 11, 8], [6, 3, 4], [9, 12, 10]])?;
    let [_, sizes] = axes.spatial_sizes(input, filter)?;
    let windows = Window::listed(&sizes, &ints(cx, 3)?, [&ints(cx, 2)?, &ints(cx, 4)?, &ints(cx, 5)?])?;
    axes.convolve([input, filter], &windows, [size(cx, 6)?, cx.size_or("batch_group_count", 1)?], declared(cx, 0)?)
}
