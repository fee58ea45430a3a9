//! The `tensor` dialect.

use std::sync::Arc;

use super::op::*;
use super::scf::Counters;
use crate::tensor::{count, room_for, shape_text, to_shape};

pub(super) const DIALECT: Dialect = Dialect { names: &["tensor"], tables: &[OPS] };

const OPS: &[OpDef] = &[
    OpDef::one("bitcast", |cx| kernels::bitcast(cx.tensor(0)?, cx.result_dtype(0)?)),
    OpDef::identity("cast"),
    OpDef::one("collapse_shape", collapse_shape),
    OpDef::one("concat", |cx| kernels::concatenate(&cx.tensors(0)?, cx.size("dim")?)),
    OpDef::one("dim", dim),
    OpDef::one("empty", |cx| Tensor::zeros(cx.result_element(0)?, &sized_result(cx, 0)?)),
    OpDef::one("expand_shape", expand_shape),
    OpDef::one("extract", |cx| kernels::slice(cx.tensor(0)?, &point(cx, 1)?, &ones(cx.tensor(0)?))?.reshaped(&[])),
    OpDef::one("extract_slice", extract_slice),
    OpDef::one("from_elements", |cx| stack(cx, cx.operands, &cx.result_shape(0)?)),
    OpDef::control("generate", |cx| Generate::start(sized_result(cx, 0)?, |_, generated| Ok(generated))),
    OpDef::one("insert", insert),
    OpDef::one("insert_slice", insert_slice),
    OpDef::control("pad", pad),
    OpDef::one("rank", |cx| index(cx.tensor(0)?.rank())),
    OpDef::one("reshape", |cx| cx.tensor(0)?.reshaped(&cx.tensor(1)?.to_shape()?)),
    OpDef::one("splat", |cx| kernels::broadcast_to(cx.tensor(0)?, &sized_result(cx, 1)?)),
    OpDef::terminator("yield"),
];

pub(super) fn index(value: usize) -> Result<Tensor> {
    size_scalar(DType::I64, value)
}

pub(super) fn dim(cx: &mut Cx) -> Result<Tensor> {
    let tensor = cx.tensor(0)?;
    index(tensor.shape()[kernels::axis_from(cx.tensor(1)?.to_int()?, tensor.rank())?])
}

fn ones(tensor: &Tensor) -> Shape {
    Shape::from_elem(1, tensor.rank())
}

/// The scalar operands from this one on.
fn scalars(cx: &Cx, first: usize) -> Result<std::vec::IntoIter<i64>> {
    Ok(cx.tensors(first)?.into_iter().map(Tensor::to_int).collect::<Result<Vec<_>>>()?.into_iter())
}

fn point(cx: &Cx, first: usize) -> Result<Shape> {
    to_shape(scalars(cx, first)?.as_slice())
}

/// Fills each place of a list that holds `marker` with the next operand.
fn mixed(list: &[i64], marker: i64, operands: &mut dyn Iterator<Item = i64>) -> Result<Vec<i64>> {
    let filled: Option<_> =
        list.iter().map(|&entry| if entry == marker { operands.next() } else { Some(entry) }).collect();
    filled.ok_or_else(|| invalid!("an operand for a dynamic size is missing"))
}

/// The result's shape, whose dynamic sizes are the operands from `first` on.
fn sized_result(cx: &Cx, first: usize) -> Result<Shape> {
    let sizes = cx.result_type(0)?.shape().ok_or_else(|| invalid!("the result must be ranked"))?;
    to_shape(&mixed(sizes, crate::ir::DYNAMIC, &mut scalars(cx, first)?)?)
}

/// The lists in these attributes, whose dynamic entries are the operands from `first` on.
fn lists<const N: usize>(cx: &Cx, first: usize, names: [&str; N]) -> Result<[Vec<i64>; N]> {
    let (mut operands, mut lists) = (scalars(cx, first)?, names.map(|_| Vec::new()));
    for (list, name) in lists.iter_mut().zip(names) {
        *list = mixed(&cx.ints(name)?, i64::MIN, &mut operands)?;
    }
    Ok(lists)
}

fn stack(cx: &Cx, elements: &[Datum], shape: &[usize]) -> Result<Tensor> {
    let parts: Vec<Tensor> = elements.iter().map(|element| element.tensor()?.reshaped(&[1])).collect::<Result<_>>()?;
    let none = Tensor::zeros(cx.result_element(0)?, &[0])?;
    kernels::concatenate(&parts.iter().chain([&none]).collect::<Vec<_>>(), 0)?.reshaped(shape)
}

fn groups(cx: &Cx) -> Result<Vec<Vec<i64>>> {
    let groups = cx.attr("reassociation")?.as_array().and_then(|groups| groups.iter().map(Attr::as_ints).collect());
    groups.ok_or_else(|| invalid!("`reassociation` should be lists of axes"))
}

fn collapse_shape(cx: &mut Cx) -> Result<Tensor> {
    let tensor = cx.tensor(0)?;
    let size = |&axis: &i64| Ok(tensor.shape()[kernels::axis_from(axis, tensor.rank())?]);
    let joined = |group: &Vec<i64>| Ok(count(&group.iter().map(size).collect::<Result<Shape>>()?));
    tensor.reshaped(&groups(cx)?.iter().map(joined).collect::<Result<Shape>>()?)
}

fn expand_shape(cx: &mut Cx) -> Result<Tensor> {
    let shape = if cx.has("static_output_shape") {
        to_shape(&lists(cx, 1, ["static_output_shape"])?[0])?
    } else {
        cx.result_shape(0)?
    };
    cx.tensor(0)?.reshaped(&shape)
}

fn insert(cx: &mut Cx) -> Result<Tensor> {
    let target = cx.tensor(1)?;
    kernels::update_slice(target, &cx.tensor(0)?.reshaped(&ones(target))?, &point(cx, 2)?)
}

fn strided_box(cx: &Cx, tensor: &Tensor, first: usize) -> Result<Tensor> {
    let [offsets, sizes, steps] = lists(cx, first, ["static_offsets", "static_sizes", "static_strides"])?;
    kernels::strided_slice(tensor, &to_shape(&offsets)?, &to_shape(&sizes)?, &steps)
}

/// The result may leave out sizes of 1.
fn extract_slice(cx: &mut Cx) -> Result<Tensor> {
    let slice = strided_box(cx, cx.tensor(0)?, 1)?;
    let mut declared = cx.result_type(0)?.shape().unwrap_or_default().iter().peekable();
    let is_kept = |&(_, written): &(&usize, i64)| declared.next_if(|&&size| written != 1 || size == 1).is_some();
    let shape: Shape =
        slice.shape().iter().zip(cx.ints("static_sizes")?).filter(is_kept).map(|(&size, _)| size).collect();
    slice.reshaped(&shape)
}

fn insert_slice(cx: &mut Cx) -> Result<Tensor> {
    let target = cx.tensor(1)?;
    let places = strided_box(cx, &kernels::iota(DType::I64, &[target.len()], 0)?.reshaped(target.shape())?, 2)?;
    let offsets: Vec<usize> = places.ints().iter().map(|&offset| offset as usize).collect();
    kernels::put(target, &offsets, 1, cx.tensor(0)?, None)
}

fn pad(cx: &mut Cx) -> Result<Next> {
    let (source, [low, high]) = (cx.tensor(0)?, lists(cx, 1, ["static_low", "static_high"])?);
    let (low, high) = (to_shape(&low)?, to_shape(&high)?);
    ensure!([low.len(), high.len()] == [source.rank(); 2], "the padding does not fit {}", shape_text(source.shape()));
    let shape = (0..source.rank()).map(|axis| (low[axis] + source.shape()[axis]).saturating_add(high[axis])).collect();
    Generate::start(shape, |cx, border| {
        kernels::update_slice(&border, cx.tensor(0)?, &to_shape(&lists(cx, 1, ["static_low"])?[0])?)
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
