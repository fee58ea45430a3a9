//! Constants in the runtime's sparse format: nested levels, each dense or compressed, over optional blocks.

use regex::regex;

use crate::dialects::op::*;
use crate::tensor::{room_for, strides, to_shape};

/// The lists of each key, in order. The attribute's levels are not bracketed, so it is read from its text.
fn lists(text: &str, key: &str) -> Result<Vec<Vec<usize>>> {
    let fields = regex!(r"(\w+) *= *(\[[^\]]*|-?\d+)");
    let numbers = |list: &str| {
        let words = list.split(['[', ',']).map(str::trim).filter(|word| !word.is_empty());
        words.map(|word| word.parse().map_err(|_| invalid!("`{word}` cannot be in `{key}`"))).collect()
    };
    fields.captures_iter(text).filter(|field| &field[1] == key).map(|field| numbers(&field[2])).collect()
}

/// The row-major offset of each stored value.
fn offsets(layout: &str, shape: &[usize]) -> Result<Vec<usize>> {
    let misfit = || invalid!("the sparse layout does not fit the constant's shape");
    let (order, blocked) = (lists(layout, "traversal_order")?.concat(), lists(layout, "block_map")?.concat());
    let (sizes, segments, indices) =
        (lists(layout, "dense_size")?.concat(), lists(layout, "segments")?, lists(layout, "indices")?);
    let is_whole = [sizes.len(), segments.len(), indices.len(), shape.len() + blocked.len()] == [order.len(); 4];
    if !is_whole || !kernels::other_axes(&order, order.len())?.is_empty() {
        return Err(misfit());
    }
    // The extent and the stride of each axis, and then of each axis within a block.
    let mut axes: Vec<(usize, usize)> = shape.iter().copied().zip(strides(shape)).collect();
    for &axis in &blocked {
        let block = order.iter().position(|&level| level == axes.len()).map_or(0, |level| sizes[level]);
        let (extent, stride) = *axes
            .get(axis)
            .filter(|(extent, _)| (1..=*extent).contains(&block) && extent % block == 0)
            .ok_or_else(misfit)?;
        axes[axis] = (extent / block, stride * block);
        axes.push((block, stride));
    }
    let mut offsets = vec![0];
    for ((&axis, segments), indices) in order.iter().zip(&segments).zip(&indices) {
        let ((extent, stride), mut inner) = (axes[axis], Vec::new());
        let dense: Vec<usize> = (0..extent).collect();
        for (parent, offset) in offsets.iter().enumerate() {
            let listed = || indices.get(*segments.get(parent)?..*segments.get(parent + 1)?);
            let present = if segments.is_empty() { Some(&dense[..]) } else { listed() };
            let present =
                present.filter(|present| present.len() <= extent && present.iter().all(|&index| index < extent));
            inner.extend(present.ok_or_else(misfit)?.iter().map(|index| offset + index * stride));
        }
        offsets = inner;
    }
    Ok(offsets)
}

/// The op's `value` is only a placeholder.
pub(super) fn constant(cx: &mut Cx) -> Result<Tensor> {
    let (values, sizes) = (cx.constant("compressed_data")?, cx.result_type(0)?.shape());
    let dense = cx.prepared(&[&values], || {
        let shape = to_shape(sizes.ok_or_else(|| invalid!("a constant must have a rank"))?)?;
        room_for(&shape, DType::I64)?;
        let offsets = offsets(&cx.attr("s_param")?.to_string(), &shape)?;
        ensure!(
            offsets.len() == values.len(),
            "the sparse layout has {} places for {} values",
            offsets.len(),
            values.len()
        );
        kernels::put(&Tensor::zeros(values.element(), &shape)?, &offsets, 1, &values, None)
    })?;
    Ok(Tensor::clone(&dense))
}
