//! Ops and custom calls that only XLA's own passes make.

use super::custom_call::Target;
use crate::dialects::op::*;
use crate::tensor::{count, room_for, shape_text, to_shape};

pub(super) const OPS: &[OpDef] = &[
    OpDef::one("bitcast", bitcast),
    OpDef::one("stochastic_convert", stochastic_convert),
    OpDef::one("xla.rng_get_and_update_state", random_state).writing(),
];

pub(super) const TARGETS: &[(&str, Target)] = &[
    ("AllocateBuffer", |cx| Ok(data([Tensor::zeros(cx.result_element(0)?, &cx.result_shape(0)?)?]))),
    ("Eigh", eigh),
    ("MoveToDevice", |cx| Ok(cx.operands.into())),
    ("MoveToHost", |cx| Ok(cx.operands.into())),
    ("PadToStatic", pad_to_static),
    ("ProductOfElementaryHouseholderReflectors", householder_product),
    ("Qr", |cx| kernels::householder(cx.tensor(0)?).map(data)),
    ("SetBound", |cx| Ok(cx.operands.into())),
    ("SliceToDynamic", slice_to_dynamic),
];

/// How the elements of one side of a bitcast lie in memory.
struct Placement {
    /// From the axis that varies slowest.
    axes: Shape,
    tiles: Vec<Shape>,
}

impl Placement {
    fn of(cx: &Cx, side: &str) -> Result<Self> {
        let name = format!("{side}_layout");
        let order = cx.find(&name).ok_or_else(|| unsupported!("a bitcast without a `{name}`"))?;
        let sizes = |attr: &Attr| to_shape(&attr.as_ints().ok_or_else(|| invalid!("a layout should hold integers"))?);
        let tiles = cx.find(&format!("{side}_tiles")).and_then(Attr::as_array).unwrap_or_default();
        Ok(Self {
            axes: sizes(order)?.into_iter().rev().collect(),
            tiles: tiles.iter().map(sizes).collect::<Result<_>>()?,
        })
    }

    /// The tensor in the order of its memory. Tiles that it does not fill are padded with `padding`.
    fn stored(&self, tensor: &Tensor, padding: i64) -> Result<Tensor> {
        let mut stored = kernels::transpose(tensor, &self.axes)?;
        for tile in &self.tiles {
            if tile.contains(&0) {
                return Err(unsupported!("a bitcast of tiles that join axes"));
            }
            let missing = std::iter::repeat_n(1, tile.len().saturating_sub(stored.rank()));
            let shape: Shape = missing.chain(stored.shape().iter().copied()).collect();
            let (outer, tiled) = shape.split_at(shape.len() - tile.len());
            let gaps = tiled.iter().zip(tile).map(|(&size, &step)| [0, ((step - size % step) % step) as i64, 0]);
            let gaps: Vec<_> = outer.iter().map(|_| [0; 3]).chain(gaps).collect();
            let filler = kernels::convert(&Tensor::from_ints(DType::I64, &[], &[padding])?, tensor.dtype())?;
            let split = tiled.iter().zip(tile).flat_map(|(&size, &step)| [size.div_ceil(step), step]);
            let split: Shape = outer.iter().copied().chain(split).collect();
            let every_other = |first: usize| (first..split.len()).step_by(2);
            let order: Shape =
                (0..outer.len()).chain(every_other(outer.len())).chain(every_other(outer.len() + 1)).collect();
            stored = kernels::transpose(
                &kernels::pad(&stored.reshaped(&shape)?, &filler, &gaps)?.reshaped(&split)?,
                &order,
            )?;
        }
        stored.reshaped(&[stored.len()])
    }

    /// The tensor of this shape that the memory holds.
    fn loaded(&self, memory: &Tensor, shape: &[usize]) -> Result<Tensor> {
        let misfit = || invalid!("{} elements cannot be read as {}", memory.len(), shape_text(shape));
        let is_permutation = kernels::other_axes(&self.axes, shape.len())?.is_empty();
        ensure!(is_permutation, "the layout does not fit {}", shape_text(shape));
        if self.tiles.is_empty() {
            let sizes: Shape = self.axes.iter().map(|&axis| shape[axis]).collect();
            let stored = memory.reshaped(&sizes).map_err(|_| misfit())?;
            return kernels::transpose(&stored, &kernels::inverse_permutation(&self.axes));
        }
        let numbered = kernels::iota(DType::I64, &[room_for(shape, DType::I64)?], 0)?.reshaped(shape)?;
        let mut offsets = vec![0; count(shape)];
        for (offset, &element) in self.stored(&numbered, -1)?.ints().iter().enumerate().filter(|(_, it)| **it >= 0) {
            offsets[element as usize] = Some(offset).filter(|&offset| offset < memory.len()).ok_or_else(misfit)?;
        }
        kernels::take(memory, &offsets, 1, shape)
    }
}

fn bitcast(cx: &mut Cx) -> Result<Tensor> {
    let mut memory = Placement::of(cx, "source")?.stored(cx.tensor(0)?, 0)?;
    let dtype = cx.result_dtype(0)?;
    if dtype != memory.dtype() {
        let parts = (dtype.bits() / memory.dtype().bits().max(1)) as usize;
        let grouped = if parts > 1 { memory.reshaped(&[memory.len() / parts, parts])? } else { memory };
        let read = kernels::bitcast(&grouped, dtype)?;
        memory = read.reshaped(&[read.len()])?;
    }
    Placement::of(cx, "result")?.loaded(&memory, &cx.result_shape(0)?)
}

/// Rounds away from zero where the random bits, as a fraction, are less than the value's own.
fn stochastic_convert(cx: &mut Cx) -> Result<Tensor> {
    let random = cx.tensor(1)?;
    let dtype = cx.result_dtype(0)?;
    if !dtype.is_integer() {
        return Err(unsupported!("stochastic rounding to {dtype}"));
    }
    let scale = 2f64.powi(random.dtype().bits() as i32);
    let [values, random] = [cx.tensor(0)?, random].map(|tensor| kernels::convert(tensor, DType::F64));
    let round = |value: f64, random: f64| {
        let goes_up = random < (value.abs().fract() * scale).floor();
        (value.abs().trunc() + f64::from(u8::from(goes_up))).copysign(value)
    };
    kernels::convert(&kernels::zip(&values?, &random?, DType::F64, &round)?, dtype)
}

/// A counter that lives as long as the process that runs the program, so that its value here is one of many.
fn random_state(cx: &mut Cx) -> Result<Tensor> {
    let seed = Tensor::from_ints(DType::UInt(64), &[2], &[0, 0])?;
    let state = cx.world.resource("random state", "", || seed.into());
    let old = cx.world.read(state).tensor()?.clone();
    let step = Tensor::from_ints(DType::UInt(64), &[2], &[cx.int("delta")?, 0])?;
    cx.world.write(state, kernels::binary(Binary::Add, &old, &step)?.into());
    cx.note(NoteKind::Random, || "its random numbers are not those that a device would draw".into());
    Ok(old)
}

/// The configuration is `lower,sorts,…`.
fn eigh(cx: &mut Cx) -> Result<Values> {
    let config = cx.text_or("backend_config", "")?;
    let Some(is_lower) =
        config.split_once(",1,").map(|(lower, _)| lower).filter(|it| it.len() == 1).map(|it| it == "1")
    else {
        return Err(unsupported!("an @Eigh that does not sort its eigenvalues"));
    };
    cx.note(NoteKind::StandIn, || "an eigenvector's sign is not defined, and may not be XLA's".into());
    let [vectors, values, _] = kernels::hermitian_eigen(cx.tensor(0)?, is_lower)?;
    Ok(data([vectors, values]))
}

fn householder_product(cx: &mut Cx) -> Result<Values> {
    Ok(data([kernels::householder_product(cx.tensor(0)?, cx.tensor(1)?)?]))
}

/// The tensor at its bounds, and then each of its sizes.
fn pad_to_static(cx: &mut Cx) -> Result<Values> {
    let tensor = cx.tensor(0)?;
    let starts = Shape::from_elem(0, tensor.rank());
    let padded = kernels::update_slice(&Tensor::zeros(tensor.element(), &cx.result_shape(0)?)?, tensor, &starts);
    let sizes = tensor.shape().iter().map(|&size| size_scalar(DType::I32, size));
    Ok(data(std::iter::once(padded).chain(sizes).collect::<Result<Vec<_>>>()?))
}

fn slice_to_dynamic(cx: &mut Cx) -> Result<Values> {
    let sizes = to_shape(&cx.tensors(1)?.into_iter().map(Tensor::to_int).collect::<Result<Vec<_>>>()?)?;
    Ok(data([kernels::slice(cx.tensor(0)?, &Shape::from_elem(0, sizes.len()), &sizes)?]))
}
