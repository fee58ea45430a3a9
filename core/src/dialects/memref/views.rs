//! The ops that give another view of the same memory.

use crate::dialects::op::*;
use crate::dialects::tensor::index;
use crate::ir::DYNAMIC;
use crate::kernels::{Steps, StridedLayout};
use crate::tensor::{count, shape_text, to_shape};

pub(super) const OPS: &[OpDef] = &[
    OpDef::many("assume_alignment", |cx| Ok(cx.operands.iter().take(cx.op.results().len()).cloned().collect())),
    OpDef::many("cast", |cx| viewed(cx, cast)),
    OpDef::many("collapse_shape", |cx| viewed(cx, collapse)),
    OpDef::identity("distinct_objects"),
    OpDef::many("expand_shape", |cx| viewed(cx, expand)),
    OpDef::many("extract_strided_metadata", metadata).only_if(has_strides),
    OpDef::identity("memory_space_cast"),
    OpDef::many("reinterpret_cast", |cx| viewed(cx, reinterpret)).only_if(has_strides),
    OpDef::many("reshape", |cx| viewed(cx, reshape)),
    OpDef::many("subview", |cx| viewed(cx, |cx, whole| cx.result_slice(whole))),
    OpDef::many("transpose", |cx| viewed(cx, transpose)),
    OpDef::many("view", typed_view),
];

fn viewed(cx: &mut Cx, layout: fn(&mut Cx, &StridedLayout) -> Result<StridedLayout>) -> Result<Values> {
    let view = cx.buffer(0)?;
    Ok(values![view.with_layout(layout(cx, &view.layout)?).into()])
}

/// A buffer whose layout is any other map is held as a dense one, which is right until its addresses matter.
fn has_strides(op: Op) -> Result<()> {
    let is_mapped = op.operand(0).is_some_and(|source| source.ty().text().contains("affine_map"));
    if is_mapped { Err(unsupported!("the addresses in a layout that is an affine map")) } else { Ok(()) }
}

fn cast(cx: &mut Cx, from: &StridedLayout) -> Result<StridedLayout> {
    let ty = cx.result_type(0)?;
    let Some(sizes) = ty.shape() else { return Ok(from.clone()) };
    let has_size = |(&declared, &size): (&i64, &usize)| declared == DYNAMIC || declared == size as i64;
    let dense = || (StridedLayout::dense(&from.shape).strides.into_iter().map(Some).collect(), Some(0));
    let (strides, offset) = ty.strides().unwrap_or_else(dense);
    let has_stride = |axis: usize| from.shape[axis] == 1 || strides[axis].is_none_or(|it| it == from.strides[axis]);
    let fits = [sizes.len(), strides.len()] == [from.shape.len(); 2]
        && sizes.iter().zip(&from.shape).all(has_size)
        && (from.shape.contains(&0)
            || has_strides(cx.op).is_err()
            || ty.text().contains("affine_map")
            || offset.is_none_or(|it| it == from.offset) && (0..sizes.len()).all(has_stride));
    let misfit = || {
        let StridedLayout { offset, shape, strides } = from;
        format!("a buffer of {} with strides {strides:?} and offset {offset} is no {ty}", shape_text(shape))
    };
    if fits { Ok(from.clone()) } else { Err(Error::UndefinedBehaviour(misfit())) }
}

fn collapse(cx: &mut Cx, from: &StridedLayout) -> Result<StridedLayout> {
    let mut joined = StridedLayout { offset: from.offset, shape: Shape::new(), strides: Steps::new() };
    for group in cx.reassociation(from.shape.len())? {
        let long: Shape = group.iter().copied().filter(|&axis| from.shape[axis] != 1).collect();
        let continues =
            |pair: &[usize]| from.strides[pair[0]] == from.strides[pair[1]].saturating_mul(from.shape[pair[1]] as i64);
        if !long.windows(2).all(continues) && !from.shape.contains(&0) {
            return Err(Error::UndefinedBehaviour(format!("the axes {group:?} are not contiguous in memory")));
        }
        joined.shape.push(count(&group.iter().map(|&axis| from.shape[axis]).collect::<Shape>()));
        joined.strides.push(long.last().or(group.last()).map_or(1, |&axis| from.strides[axis]));
    }
    Ok(joined)
}

fn expand(cx: &mut Cx, from: &StridedLayout) -> Result<StridedLayout> {
    let mut split = StridedLayout { offset: from.offset, ..StridedLayout::dense(&cx.expanded_shape()?) };
    let groups = cx.reassociation(split.shape.len())?;
    ensure!(groups.len() == from.shape.len(), "`reassociation` does not fit {}", shape_text(&from.shape));
    for ((group, &size), &stride) in groups.iter().zip(&from.shape).zip(&from.strides) {
        let mut spanned = 1usize;
        for &axis in group.iter().rev() {
            split.strides[axis] = stride.saturating_mul(spanned as i64);
            spanned = spanned.saturating_mul(split.shape[axis]);
        }
        ensure!(spanned == size, "cannot expand {} to {}", shape_text(&from.shape), shape_text(&split.shape));
    }
    Ok(split)
}

fn reinterpret(cx: &mut Cx, _: &StridedLayout) -> Result<StridedLayout> {
    let [offsets, sizes, strides] = cx.lists(1, ["static_offsets", "static_sizes", "static_strides"])?;
    ensure!(offsets.len() == 1 && sizes.len() == strides.len(), "it needs one offset, and a stride for each size");
    Ok(StridedLayout { offset: offsets[0], shape: to_shape(&sizes)?, strides: strides.into() })
}

fn reshape(cx: &mut Cx, from: &StridedLayout) -> Result<StridedLayout> {
    let shape = cx.elements(1)?.to_shape()?;
    ensure!(
        count(&shape) == count(&from.shape),
        "cannot reshape {} to {}",
        shape_text(&from.shape),
        shape_text(&shape)
    );
    Ok(StridedLayout { offset: from.offset, ..StridedLayout::dense(&shape) })
}

fn transpose(cx: &mut Cx, from: &StridedLayout) -> Result<StridedLayout> {
    let map = cx.affine_map("permutation")?;
    let axes: Shape = map.results.iter().filter_map(|result| result.as_dimension()).collect();
    ensure!(kernels::other_axes(&axes, from.shape.len())?.is_empty(), "{map} is no permutation");
    let (shape, strides) = axes.iter().map(|&axis| (from.shape[axis], from.strides[axis])).unzip();
    Ok(StridedLayout { offset: from.offset, shape, strides })
}

fn metadata(cx: &mut Cx) -> Result<Values> {
    let view = cx.buffer(0)?;
    let StridedLayout { offset, shape, strides } = &view.layout;
    let numbers = [*offset].into_iter().chain(shape.iter().map(|&size| size as i64)).chain(strides.iter().copied());
    let base = Datum::from(view.with_layout(StridedLayout::dense(&[])));
    std::iter::once(Ok(base)).chain(numbers.map(|number| index(number as usize).map(Datum::from))).collect()
}

/// Bytes that hold nothing yet become elements of the view's type. An access as any other type is then unsupported.
fn typed_view(cx: &mut Cx) -> Result<Values> {
    let bytes = cx.buffer(0)?;
    let dtype = cx.result_dtype(0)?;
    let width = i64::from(DType::of(cx.result_type(0)?).map_or(8, DType::bits).div_ceil(8).max(1));
    let start = bytes.layout.offset.saturating_add(cx.tensor(1)?.to_int()?);
    let allocation = cx.allocation_mut(bytes)?;
    if allocation.is_blank() && allocation.contents.dtype() == DType::I8 {
        allocation.blank_out(Tensor::zeros(dtype, &[allocation.contents.len() / width as usize])?);
    }
    if start % width != 0 {
        return Err(unsupported!("a view that is not aligned to its elements"));
    }
    let mut view =
        bytes.with_layout(StridedLayout { offset: start / width, ..StridedLayout::dense(&cx.sized_result(2)?) });
    view.dtype = dtype;
    Ok(values![view.into()])
}
