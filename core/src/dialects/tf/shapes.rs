//! Ops about shapes, and those that rearrange elements in a regular way.

use super::layout::DataFormat;
use super::lists;
use super::operands::*;

pub(super) const OPS: &[OpDef] = &[
    OpDef::one("BatchToSpace", |cx| array::batch_to_space(cx.tensor(0)?, &[cx.int("block_size")?; 2], cx.tensor(1)?)),
    OpDef::one("BatchToSpaceND", |cx| array::batch_to_space(cx.tensor(0)?, &ints(cx, 1)?, cx.tensor(2)?)),
    OpDef::one("BroadcastArgs", |cx| {
        size_list(cx.tensor(0)?.dtype(), &kernels::broadcast_shape(&shape(cx, 0)?, &shape(cx, 1)?)?)
    }),
    OpDef::many("BroadcastGradientArgs", broadcast_axes),
    OpDef::one("BroadcastTo", |cx| kernels::broadcast_to(cx.tensor(0)?, &shape(cx, 1)?)),
    OpDef::one("Concat", |cx| concatenate(&cx.tensors(1)?, int(cx, 0)?)),
    OpDef::many("ConcatOffset", concat_offsets),
    OpDef::one("ConcatV2", concat_v2),
    OpDef::one("ConjugateTranspose", |cx| conjugate(&transpose(cx)?)),
    OpDef::one("DataFormatDimMap", map_axes),
    OpDef::one("DataFormatVecPermute", permute_sizes),
    OpDef::one("DepthToSpace", |cx| shuffle(cx, array::depth_to_space)),
    OpDef::one("Empty", |cx| Tensor::zeros(declared(cx, 0)?, &shape(cx, 0)?)),
    OpDef::many("EnsureShape", ensure_shape),
    OpDef::one("ExpandDims", |cx| array::expand_dims(cx.tensor(0)?, int(cx, 1)?)),
    OpDef::one("Fill", |cx| kernels::broadcast_to(&cx.tensor(1)?.reshaped(&[])?, &shape(cx, 0)?)),
    OpDef::one("InvertPermutation", invert_permutation),
    real("LinSpace", evenly_spaced),
    OpDef::one("MirrorPad", |cx| {
        array::mirror_pad(cx.tensor(0)?, cx.tensor(1)?, choice(cx, "mode", &["REFLECT", "SYMMETRIC"])? == 0)
    }),
    real("OnesLike", |cx| kernels::broadcast_to(&array::scalar_like(cx.tensor(0)?, 1.0)?, cx.tensor(0)?.shape())),
    OpDef::one("Pack", |cx| array::stack(&cx.tensors(0)?, cx.int_or("axis", 0)?)),
    OpDef::one("Pad", |cx| array::pad_edges(cx.tensor(0)?, cx.tensor(1)?, None)),
    OpDef::one("PadV2", |cx| array::pad_edges(cx.tensor(0)?, cx.tensor(1)?, cx.optional(2)?)),
    OpDef::one("Range", |cx| array::range(cx.tensor(0)?, cx.tensor(1)?, cx.tensor(2)?)),
    OpDef::one("Rank", |cx| size_scalar(index_type(cx, 0), shape_of(cx.operand(0)?).len())),
    OpDef::one("Reshape", |cx| array::reshape(cx.tensor(0)?, &ints(cx, 1)?)),
    OpDef::one("Reverse", reverse_where),
    OpDef::one("ReverseV2", |cx| kernels::reverse(cx.tensor(0)?, &axes(cx)?)),
    OpDef::one("Roll", roll),
    OpDef::one("Shape", |cx| size_list(index_type(cx, 0), shape_of(cx.operand(0)?))),
    OpDef::many("ShapeN", |cx| {
        cx.operands.iter().map(|of| Ok(size_list(index_type(cx, 0), shape_of(of))?.into())).collect()
    }),
    OpDef::one("Size", |cx| size_scalar(index_type(cx, 0), count(shape_of(cx.operand(0)?)))),
    OpDef::one("Slice", |cx| array::slice_sized(cx.tensor(0)?, &ints(cx, 1)?, &ints(cx, 2)?)),
    OpDef::one("SpaceToBatch", |cx| array::space_to_batch(cx.tensor(0)?, &[cx.int("block_size")?; 2], cx.tensor(1)?)),
    OpDef::one("SpaceToBatchND", |cx| array::space_to_batch(cx.tensor(0)?, &ints(cx, 1)?, cx.tensor(2)?)),
    OpDef::one("SpaceToDepth", |cx| shuffle(cx, array::space_to_depth)),
    OpDef::many("Split", split),
    OpDef::many("SplitV", |cx| results(array::split(cx.tensor(0)?, int(cx, 2)?, &ints(cx, 1)?)?)),
    OpDef::one("Squeeze", |cx| array::squeeze(cx.tensor(0)?, &cx.ints_or("squeeze_dims", &[])?)),
    OpDef::one("StridedSlice", |cx| strided(cx)?.read(cx.tensor(0)?)),
    OpDef::one("StridedSliceGrad", |cx| {
        strided(cx)?.write(&Tensor::zeros(cx.tensor(4)?.dtype(), &shape(cx, 0)?)?, cx.tensor(4)?)
    }),
    OpDef::one("TensorStridedSliceUpdate", |cx| strided(cx)?.write(cx.tensor(0)?, cx.tensor(4)?)),
    OpDef::one("Tile", |cx| array::tile(cx.tensor(0)?, &ints(cx, 1)?)),
    OpDef::one("Transpose", transpose),
    OpDef::many("Unpack", |cx| results(array::unstack(cx.tensor(0)?, cx.int_or("axis", 0)?)?)),
    reals("ZerosLike", |cx| Ok(values![lists::zeros_like(cx.operand(0)?)?])),
];

/// A variant or a resource is a scalar.
fn shape_of(datum: &Datum) -> &[usize] {
    datum.as_tensor().map_or(&[], Tensor::shape)
}

/// The second operand, as axes of the first.
fn axes(cx: &Cx) -> Result<Shape> {
    ints(cx, 1)?.iter().map(|&axis| kernels::axis_from(axis, cx.tensor(0)?.rank())).collect()
}

fn transpose(cx: &mut Cx) -> Result<Tensor> {
    kernels::transpose(cx.tensor(0)?, &axes(cx)?)
}

pub(super) fn conjugate(tensor: &Tensor) -> Result<Tensor> {
    if tensor.dtype().is_complex() { kernels::unary(Unary::Conj, tensor) } else { Ok(tensor.clone()) }
}

pub(super) fn concatenate(parts: &[&Tensor], axis: i64) -> Result<Tensor> {
    kernels::concatenate(parts, kernels::axis_from(axis, parts.first().map_or(1, |first| first.rank()))?)
}

fn concat_v2(cx: &mut Cx) -> Result<Tensor> {
    let operands = cx.tensors(0)?;
    let (axis, parts) = operands.split_last().ok_or_else(|| invalid!("the axis is missing"))?;
    concatenate(parts, axis.to_int()?)
}

fn concat_offsets(cx: &mut Cx) -> Result<Values> {
    let (mut offsets, mut reached) = (Values::new(), 0i64);
    for sizes in cx.tensors(1)? {
        let (axis, mut offset) = (kernels::axis_from(int(cx, 0)?, sizes.len())?, vec![0; sizes.len()]);
        offset[axis] = reached;
        reached = reached.wrapping_add(sizes.int_at(axis));
        offsets.push(int_list(sizes.dtype(), &offset)?.into());
    }
    Ok(offsets)
}

fn split(cx: &mut Cx) -> Result<Values> {
    let parts = if cx.op.dialect() == "tfr" { cx.size("num_split")? } else { cx.op.results().len() };
    room_for(&[parts, size_of::<Tensor>()], DType::U8)?;
    results(array::split_evenly(cx.tensor(1)?, int(cx, 0)?, parts)?)
}

/// The slice that operands 1 to 3 and the masks describe.
pub(super) fn strided(cx: &Cx) -> Result<array::Strided> {
    Ok(array::Strided {
        begin: ints(cx, 1)?,
        end: ints(cx, 2)?,
        strides: ints(cx, 3)?,
        begin_mask: cx.int_or("begin_mask", 0)?,
        end_mask: cx.int_or("end_mask", 0)?,
        ellipsis_mask: cx.int_or("ellipsis_mask", 0)?,
        new_axis_mask: cx.int_or("new_axis_mask", 0)?,
        shrink_axis_mask: cx.int_or("shrink_axis_mask", 0)?,
        offset: cx.flag("offset")?,
    })
}

fn shuffle(cx: &Cx, kernel: fn(&Tensor, usize) -> Result<Tensor>) -> Result<Tensor> {
    let layout = DataFormat::of(cx)?;
    layout.restore(&kernel(&layout.channels_last(cx.tensor(0)?)?, cx.size("block_size")?)?)
}

fn reverse_where(cx: &mut Cx) -> Result<Tensor> {
    kernels::reverse(cx.tensor(0)?, &array::where_true(cx.tensor(1)?)?.to_shape()?)
}

fn roll(cx: &mut Cx) -> Result<Tensor> {
    let (shifts, axes) = (ints(cx, 1)?, ints(cx, 2)?);
    ensure!(shifts.len() == axes.len(), "there are {} shifts for {} axes", shifts.len(), axes.len());
    shifts.iter().zip(axes).try_fold(cx.tensor(0)?.clone(), |tensor, (&shift, axis)| array::roll(&tensor, shift, axis))
}

/// For each of two shapes, the axes of their broadcast that its gradient is summed over.
fn broadcast_axes(cx: &mut Cx) -> Result<Values> {
    let shapes = [shape(cx, 0)?, shape(cx, 1)?];
    let rank = kernels::broadcast_shape(&shapes[0], &shapes[1])?.len();
    let summed = |shape: &Shape| {
        let is_one = |axis: &usize| (axis + shape.len()).checked_sub(rank).is_none_or(|own| shape[own] == 1);
        let axes: Shape = (0..rank).filter(|axis| shapes[0] != shapes[1] && is_one(axis)).collect();
        size_list(cx.tensor(0)?.dtype(), &axes).map(Datum::from)
    };
    shapes.iter().map(summed).collect()
}

fn invert_permutation(cx: &mut Cx) -> Result<Tensor> {
    let permutation = indices(cx, 0)?;
    let inverse = kernels::inverse_permutation(&permutation);
    ensure!(inverse.iter().map(|&at| permutation[at]).eq(0..inverse.len()), "the operand is not a permutation");
    size_list(cx.tensor(0)?.dtype(), &inverse)
}

fn evenly_spaced(cx: &mut Cx) -> Result<Tensor> {
    let (start, stop, len) = (float(cx, 0)?, float(cx, 1)?, room_for(&[size(cx, 2)?], DType::F64)?);
    let at = |index: usize| match index {
        0 => start,
        _ if index == len - 1 => stop,
        _ => start + (stop - start) * index as f64 / (len - 1) as f64,
    };
    Tensor::from_floats(cx.tensor(0)?.dtype(), &[len], &(0..len).map(at).collect::<Vec<_>>())
}

/// The sizes in a `#tf_type.shape<2x?>` attribute, with -1 for `?`; `None` if it is unranked or missing.
pub(super) fn shape_attribute(cx: &Cx, name: &str) -> Option<Vec<i64>> {
    let text = cx.find(name)?.summary(1 << 10);
    let sizes = text.split_once('<')?.1.trim_end_matches('>').split('x').map(str::trim).filter(|size| !size.is_empty());
    sizes.map(|size| if size == "?" { Some(-1) } else { size.parse().ok() }).collect()
}

fn ensure_shape(cx: &mut Cx) -> Result<Values> {
    let found = shape_of(cx.operand(0)?);
    if let Some(wanted) = shape_attribute(cx, "shape") {
        ensure!(fits(&wanted, found), "the shape {} is not {}", shape_text(found), cx.attr("shape")?);
    }
    Ok(values![cx.operand(0)?.clone()])
}

/// For each letter of one format, its place in another.
fn format_places(from: &str, to: &str) -> Result<Vec<i64>> {
    let places = from.chars().map(|letter| Some(to.find(letter)? as i64)).collect::<Option<Vec<_>>>();
    places.filter(|_| from.len() == to.len()).ok_or_else(|| invalid!("{from:?} does not permute {to:?}"))
}

fn map_axes(cx: &mut Cx) -> Result<Tensor> {
    let places = format_places(cx.text_or("src_format", "NHWC")?, cx.text_or("dst_format", "NCHW")?)?;
    let mapped = ints(cx, 0)?.into_iter().map(|axis| Ok(places[kernels::axis_from(axis, places.len())?]));
    Tensor::from_ints(cx.tensor(0)?.dtype(), cx.tensor(0)?.shape(), &mapped.collect::<Result<Vec<_>>>()?)
}

/// A vector that is two short holds only the spatial sizes.
fn permute_sizes(cx: &mut Cx) -> Result<Tensor> {
    let (sizes, from, to) = (cx.tensor(0)?, cx.text_or("src_format", "NHWC")?, cx.text_or("dst_format", "NCHW")?);
    let is_spatial = sizes.shape().first().is_some_and(|&len| len + 2 == from.len());
    let letters = |format: &str| format.replace(|letter| is_spatial && matches!(letter, 'N' | 'C'), "");
    array::pick(sizes, 0, &format_places(&letters(to), &letters(from))?)
}
