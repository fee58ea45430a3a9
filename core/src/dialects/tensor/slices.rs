//! Reading and replacing elements and parts of a tensor.

use crate::dialects::op::*;
use crate::kernels::{Places, Steps, StridedLayout};
use crate::tensor::{count, room_for};

pub(super) const OPS: &[OpDef] = &[
    OpDef::one("extract", |cx| {
        let (places, lanes) = picked(&layout(cx, 0)?, cx.operands_from(1), None)?;
        places.read(cx.tensor(0)?, &lanes)
    }),
    OpDef::one("extract_slice", |cx| {
        let slice = cx.result_slice(&layout(cx, 0)?)?;
        Places::Strided(slice.clone()).read(cx.tensor(0)?, &slice.shape)
    }),
    OpDef::one("gather", gather),
    OpDef::one("insert", |cx| inserted(cx, &picked(&layout(cx, 1)?, cx.operands_from(2), None)?.0)),
    OpDef::one("insert_slice", insert_slice),
    OpDef::many("parallel_insert_slice", insert_in_parallel).lenient(),
    OpDef::one("scatter", |cx| inserted(cx, &indexed_slices(cx, 1, "scatter_dims")?.0)),
];

fn layout(cx: &Cx, operand: usize) -> Result<StridedLayout> {
    Ok(StridedLayout::dense(cx.tensor(operand)?.shape()))
}

/// The second operand, with the first at these places.
fn inserted(cx: &Cx, places: &Places) -> Result<Tensor> {
    let mut target = cx.tensor(1)?.clone();
    places.write(&mut target, cx.tensor(0)?).map(|()| target)
}

fn insert_slice(cx: &mut Cx) -> Result<Tensor> {
    inserted(cx, &Places::Strided(cx.slice_of(&layout(cx, 1)?, 2)?))
}

fn insert_in_parallel(cx: &mut Cx) -> Result<Values> {
    let updated = match insert_slice(cx) {
        Err(Error::Unknown(cause)) => Datum::Unknown(cause),
        other => other?.into(),
    };
    cx.set(*cx.op.operand_ids().get(1).ok_or_else(|| invalid!("operand 1 is missing"))?, Some(updated));
    Ok(Values::new())
}

/// The slices of a table that each row of the operand after it picks along some axes, and the shape of them all.
fn indexed_slices(cx: &Cx, table: usize, axes: &str) -> Result<(Places, Shape)> {
    let whole = layout(cx, table)?;
    let axes = cx.sizes(axes)?;
    let others = kernels::other_axes(&axes, whole.shape.len())?;
    let indices = cx.tensor(table + 1)?;
    let rows = indices.shape().split_last().filter(|&(&width, _)| width == axes.len() && width > 0);
    let rows = rows.ok_or_else(|| invalid!("a row of indices should have {} entries", axes.len()))?.1;
    let sizes: Shape =
        (0..whole.shape.len()).map(|it| if others.contains(&it) { whole.shape[it] } else { 1 }).collect();
    let shape: Shape = rows.iter().chain(&sizes).copied().collect();
    let mut offsets = Vec::with_capacity(room_for(&shape, DType::I64)?);
    let mut starts = Steps::from_elem(0, sizes.len());
    for row in indices.ints().chunks(axes.len()) {
        axes.iter().zip(row).for_each(|(&axis, &index)| starts[axis] = index);
        let slice = whole.sliced(&starts, &sizes, &Steps::from_elem(1, sizes.len()))?;
        Places::Strided(slice).visit(count(&whole.shape), |offset| offsets.push(offset))?;
    }
    let is_reduced =
        cx.op.operand(0).zip(cx.op.result(0)).and_then(|(source, result)| {
            Some(if table == 0 { result } else { source }.ty().shape()?.len() < shape.len())
        });
    let reduced = || rows.iter().copied().chain(others.iter().map(|&axis| whole.shape[axis])).collect();
    Ok((Places::Listed(offsets), if is_reduced == Some(true) { reduced() } else { shape }))
}

fn gather(cx: &mut Cx) -> Result<Tensor> {
    let (places, shape) = indexed_slices(cx, 0, "gather_dims")?;
    places.read(cx.tensor(0)?, &shape)
}
