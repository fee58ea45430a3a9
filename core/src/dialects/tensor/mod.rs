//! The `tensor` dialect.

mod slices;

use std::sync::Arc;

use super::linalg::{PACK, UNPACK};
use super::op::*;
use super::scf::Counters;
use crate::tensor::{count, room_for, shape_text, to_shape};

pub(super) const DIALECT: Dialect = Dialect { names: &["tensor"], tables: &[OPS, slices::OPS] };

const OPS: &[OpDef] = &[
    OpDef::one("bitcast", |cx| kernels::bitcast(cx.tensor(0)?, cx.result_dtype(0)?)),
    OpDef::identity("cast"),
    OpDef::one("collapse_shape", collapse_shape),
    OpDef::one("concat", |cx| kernels::concatenate(&cx.tensors(0)?, cx.size("dim")?)),
    OpDef::one("dim", dim),
    OpDef::one("empty", |cx| Tensor::zeros(cx.result_element(0)?, &cx.sized_result(0)?)),
    OpDef::one("expand_shape", |cx| cx.tensor(0)?.reshaped(&cx.expanded_shape()?)),
    OpDef::one("from_elements", |cx| stack(cx, cx.operands, &cx.result_shape(0)?)),
    OpDef::control("generate", |cx| Generate::start(cx.sized_result(0)?, |_, generated| Ok(generated))),
    PACK,
    OpDef::control("pad", pad),
    OpDef::one("rank", |cx| index(cx.tensor(0)?.rank())),
    OpDef::one("reshape", |cx| cx.tensor(0)?.reshaped(&cx.tensor(1)?.to_shape()?)),
    OpDef::one("splat", |cx| kernels::broadcast_to(cx.tensor(0)?, &cx.sized_result(1)?)),
    UNPACK,
    OpDef::terminator("yield"),
];

pub(super) fn index(value: usize) -> Result<Tensor> {
    size_scalar(DType::I64, value)
}

pub(super) fn dim(cx: &mut Cx) -> Result<Tensor> {
    let shape = cx.shape_of(0)?;
    index(shape[kernels::axis_from(cx.tensor(1)?.to_int()?, shape.len())?])
}

fn stack(cx: &Cx, elements: &[Datum], shape: &[usize]) -> Result<Tensor> {
    let parts: Vec<Tensor> = elements.iter().map(|element| element.tensor()?.reshaped(&[1])).collect::<Result<_>>()?;
    let none = Tensor::zeros(cx.result_element(0)?, &[0])?;
    kernels::concatenate(&parts.iter().chain([&none]).collect::<Vec<_>>(), 0)?.reshaped(shape)
}

fn collapse_shape(cx: &mut Cx) -> Result<Tensor> {
    let tensor = cx.tensor(0)?;
    let joined = |group: &Shape| count(&group.iter().map(|&axis| tensor.shape()[axis]).collect::<Shape>());
    tensor.reshaped(&cx.reassociation(tensor.rank())?.iter().map(joined).collect::<Shape>())
}

fn pad(cx: &mut Cx) -> Result<Next> {
    let (source, [low, high]) = (cx.tensor(0)?, cx.lists(1, ["static_low", "static_high"])?);
    let (low, high) = (to_shape(&low)?, to_shape(&high)?);
    ensure!([low.len(), high.len()] == [source.rank(); 2], "the padding does not fit {}", shape_text(source.shape()));
    let shape = (0..source.rank()).map(|axis| (low[axis] + source.shape()[axis]).saturating_add(high[axis])).collect();
    Generate::start(shape, |cx, border| {
        kernels::update_slice(&border, cx.tensor(0)?, &to_shape(&cx.lists(1, ["static_low"])?[0])?)
    })
}

/// Runs the op's region at each index of a shape, or just once if it ignores the index.
#[derive(Clone)]
struct Generate {
    shape: Shape,
    counters: Counters,
    elements: Arc<Vec<Datum>>,
    finish: fn(&Cx, Tensor) -> Result<Tensor>,
}

impl Generate {
    fn start(shape: Shape, finish: fn(&Cx, Tensor) -> Result<Tensor>) -> Result<Next> {
        room_for(&shape, DType::I64)?;
        Next::start(Self { counters: Counters::over(&shape), shape, elements: Arc::default(), finish })
    }
}

impl Control for Generate {
    fn resume(&mut self, cx: &mut Cx, answer: Values) -> Result<Next> {
        Arc::make_mut(&mut self.elements).extend(answer);
        let region = cx.op.module().region(cx.region(0)?);
        let is_uniform = region.blocks().flat_map(|block| block.arguments()).all(|index| index.uses().len() == 0);
        let generated = match &self.elements[..] {
            [only] if is_uniform => kernels::broadcast_to(only.tensor()?, &self.shape)?,
            _ if let Some(indices) = self.counters.advance()? => return Ok(Next::Region(region.id(), indices)),
            elements => stack(cx, elements, &self.shape)?,
        };
        Ok(Next::Done(values![(self.finish)(cx, generated)?.into()]))
    }

    fn iteration(&self) -> Option<u64> {
        self.counters.iteration()
    }
}
