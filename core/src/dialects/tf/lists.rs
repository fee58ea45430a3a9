//! TensorList and Optional variants. An item of a list that was never set is `Datum::None`, and reads as zeros.

use std::sync::Arc;

use super::operands::*;
use crate::ir::TypeKind;

const LIST: &str = "TensorList";
const OPTIONAL: &str = "Optional";

pub(super) const OPS: &[OpDef] = &[
    OpDef::many("EmptyTensorList", |cx| created(cx, 0, Vec::new())),
    OpDef::many("OptionalFromValue", |cx| Ok(values![optional(cx.operands.to_vec())])),
    OpDef::many("OptionalGetValue", optional_value),
    OpDef::one("OptionalHasValue", |cx| truth(!variant(cx, OPTIONAL)?.items.is_empty())),
    OpDef::many("OptionalNone", |_| Ok(values![optional(Vec::new())])),
    OpDef::many("TensorListConcatV2", concat),
    OpDef::one("TensorListElementShape", element_shape),
    OpDef::many("TensorListFromTensor", |cx| created(cx, 1, rows(cx.tensor(0)?)?)),
    OpDef::one("TensorListGather", |cx| stacked(variant(cx, LIST)?, &indices(cx, 1)?, hint(cx, 2)?)),
    OpDef::many("TensorListGetItem", |cx| Ok(values![item(variant(cx, LIST)?, size(cx, 1)?, hint(cx, 2)?)?])),
    OpDef::one("TensorListLength", |cx| size_scalar(DType::I32, variant(cx, LIST)?.items.len())),
    OpDef::many("TensorListPopBack", pop),
    OpDef::many("TensorListPushBack", |cx| with_item(cx, variant(cx, LIST)?.items.len(), cx.operand(1)?, true)),
    OpDef::many("TensorListReserve", |cx| created(cx, 0, unset(size(cx, 1)?)?)),
    OpDef::many("TensorListResize", resize),
    OpDef::many("TensorListScatter", scatter_into_new),
    OpDef::many("TensorListScatterIntoExistingList", |cx| {
        scattered(variant(cx, LIST)?.clone(), cx.tensor(1)?, &indices(cx, 2)?)
    }),
    OpDef::many("TensorListScatterV2", scatter_into_new),
    OpDef::many("TensorListSetItem", |cx| {
        with_item(cx, size(cx, 1)?, cx.operand(2)?, cx.flag("resize_if_index_out_of_bounds")?)
    }),
    OpDef::many("TensorListSplit", |cx| created(cx, 1, pieces(cx.tensor(0)?, &ints(cx, 2)?)?)),
    OpDef::one("TensorListStack", stack),
];

pub(super) fn list(items: Vec<Datum>, item_shape: Option<Vec<i64>>, item_dtype: Option<DType>) -> Variant {
    Variant { kind: LIST, items, item_shape, item_dtype }
}

pub(super) fn wrapped(variant: Variant) -> Datum {
    Datum::Variant(Arc::new(variant))
}

fn optional(items: Vec<Datum>) -> Datum {
    wrapped(Variant { kind: OPTIONAL, ..list(items, None, None) })
}

/// The first operand.
fn variant<'a>(cx: &Cx<'a>, kind: &str) -> Result<&'a Variant> {
    match cx.operand(0)? {
        Datum::Variant(variant) if variant.kind == kind => Ok(variant),
        other => Err(invalid!("expected a {kind}, found {other}")),
    }
}

fn optional_value(cx: &mut Cx) -> Result<Values> {
    let items = &variant(cx, OPTIONAL)?.items;
    ensure!(!items.is_empty(), "the optional has no value");
    Ok(items[..].into())
}

pub(super) fn unset(len: usize) -> Result<Vec<Datum>> {
    room_for(&[len, size_of::<Datum>()], DType::U8)?;
    Ok(vec![Datum::None; len])
}

pub(super) fn rows(tensor: &Tensor) -> Result<Vec<Datum>> {
    Ok(array::unstack(tensor, 0)?.into_iter().map(Datum::from).collect())
}

pub(super) fn pieces(tensor: &Tensor, lengths: &[i64]) -> Result<Vec<Datum>> {
    Ok(array::split(tensor, 0, lengths)?.into_iter().map(Datum::from).collect())
}

/// An operand that is a shape with -1 for unknown sizes, or the scalar -1 for an unknown rank.
fn partial_shape(cx: &Cx, operand: usize) -> Result<Option<Vec<i64>>> {
    Ok(cx.optional(operand)?.filter(|sizes| sizes.rank() > 0).map(|sizes| sizes.ints().into_owned()))
}

/// What an op that reads items says of them: their shape, and their element type.
pub(super) type ItemHint = (Option<Vec<i64>>, Option<DType>);

fn hint(cx: &Cx, operand: usize) -> Result<ItemHint> {
    Ok((partial_shape(cx, operand)?, cx.op.results().find_map(|result| DType::of(result.ty()))))
}

fn new_list(cx: &Cx, shape_operand: usize, items: Vec<Datum>) -> Result<Variant> {
    let subtype = match cx.result_type(0)?.element().kind() {
        TypeKind::Dialect { parameters, .. } => parameters.first().and_then(DType::of),
        _ => None,
    };
    Ok(list(items, partial_shape(cx, shape_operand)?, subtype))
}

fn created(cx: &Cx, shape_operand: usize, items: Vec<Datum>) -> Result<Values> {
    Ok(values![wrapped(new_list(cx, shape_operand, items)?)])
}

/// What an unset item reads as. Its shape is put together from the list's, the hint's and another item's.
fn blank(list: &Variant, (shape, dtype): ItemHint) -> Result<Tensor> {
    let example = list.items.iter().find_map(Datum::as_tensor);
    let seen = example.map(|item| item.shape().iter().map(|&size| size as i64).collect());
    let merge = |a: Vec<i64>, b: Vec<i64>| a.iter().zip(b).map(|(&a, b)| if a < 0 { b } else { a }).collect();
    let shape = [list.item_shape.clone(), shape, seen].into_iter().flatten().reduce(merge);
    let shape = shape.and_then(|sizes| crate::tensor::to_shape(&sizes).ok());
    let dtype = dtype.or(list.item_dtype).or(example.map(Tensor::dtype));
    let (shape, dtype) =
        shape.zip(dtype).ok_or_else(|| invalid!("an item is not set, and its shape or type is unknown"))?;
    Tensor::zeros(dtype, &shape)
}

pub(super) fn item(list: &Variant, index: usize, hint: ItemHint) -> Result<Datum> {
    match list.items.get(index) {
        Some(Datum::None) => Ok(blank(list, hint)?.into()),
        Some(item) => Ok(item.clone()),
        None => Err(invalid!("index {index} is out of range for a list of {}", list.items.len())),
    }
}

pub(super) fn set(list: &mut Variant, index: usize, item: Datum, may_grow: bool) -> Result<()> {
    ensure!(may_grow || index < list.items.len(), "index {index} is out of range for a list of {}", list.items.len());
    if let (Some(sizes), Some(tensor)) = (&list.item_shape, item.as_tensor()) {
        ensure!(fits(sizes, tensor.shape()), "{} does not fit a list of the shape {sizes:?}", tensor.type_text());
    }
    list.items.extend(unset(index.saturating_add(1).saturating_sub(list.items.len()))?);
    list.items[index] = item;
    Ok(())
}

fn with_item(cx: &Cx, index: usize, item: &Datum, may_grow: bool) -> Result<Values> {
    let mut list = variant(cx, LIST)?.clone();
    set(&mut list, index, item.clone(), may_grow)?;
    Ok(values![wrapped(list)])
}

fn pop(cx: &mut Cx) -> Result<Values> {
    let mut list = variant(cx, LIST)?.clone();
    let last =
        item(&list, list.items.len().checked_sub(1).ok_or_else(|| invalid!("the list is empty"))?, hint(cx, 1)?)?;
    list.items.pop();
    Ok(values![wrapped(list), last])
}

fn resize(cx: &mut Cx) -> Result<Values> {
    let (mut list, mut items) = (variant(cx, LIST)?.clone(), unset(size(cx, 1)?)?);
    items.iter_mut().zip(list.items).for_each(|(new, old)| *new = old);
    list.items = items;
    Ok(values![wrapped(list)])
}

fn scattered(mut list: Variant, tensor: &Tensor, indices: &[usize]) -> Result<Values> {
    let rows = rows(tensor)?;
    ensure!(rows.len() == indices.len(), "there are {} rows for {} indices", rows.len(), indices.len());
    indices.iter().zip(rows).try_for_each(|(&index, row)| set(&mut list, index, row, true))?;
    Ok(values![wrapped(list)])
}

fn scatter_into_new(cx: &mut Cx) -> Result<Values> {
    let len = cx.optional(3)?.map_or(Ok(0), Tensor::to_int)?.max(0);
    scattered(new_list(cx, 2, unset(len as usize)?)?, cx.tensor(0)?, &indices(cx, 1)?)
}

fn tensors(list: &Variant, indices: &[usize], hint: &ItemHint) -> Result<Vec<Tensor>> {
    indices.iter().map(|&index| item(list, index, hint.clone())?.tensor().cloned()).collect()
}

pub(super) fn stacked(list: &Variant, indices: &[usize], hint: ItemHint) -> Result<Tensor> {
    if indices.is_empty() {
        let item = blank(list, hint)?;
        return Tensor::zeros(item.dtype(), &[&[0], item.shape()].concat());
    }
    array::stack(&tensors(list, indices, &hint)?.iter().collect::<Vec<_>>(), 0)
}

fn stack(cx: &mut Cx) -> Result<Tensor> {
    let (list, expected) = (variant(cx, LIST)?, cx.int_or("num_elements", -1)?);
    let len = list.items.len();
    ensure!(expected < 0 || expected == len as i64, "expected {expected} items, but the list has {len}");
    stacked(list, &(0..len).collect::<Shape>(), hint(cx, 1)?)
}

/// The items joined along their first axis, and the length of each.
pub(super) fn joined(list: &Variant, mut hint: ItemHint) -> Result<Values> {
    let items = tensors(list, &(0..list.items.len()).collect::<Shape>(), &hint)?;
    let lengths: Shape = items.iter().filter_map(|item| item.shape().first().copied()).collect();
    let whole = if items.is_empty() {
        hint.0 = hint.0.or(list.item_shape.clone()).map(|sizes| [&[0], sizes.get(1..).unwrap_or_default()].concat());
        blank(&Variant { item_shape: None, ..list.clone() }, hint)?
    } else {
        kernels::concatenate(&items.iter().collect::<Vec<_>>(), 0)?
    };
    results([whole, size_list(DType::I64, &lengths)?])
}

fn concat(cx: &mut Cx) -> Result<Values> {
    joined(variant(cx, LIST)?, hint(cx, 1)?)
}

fn element_shape(cx: &mut Cx) -> Result<Tensor> {
    match &variant(cx, LIST)?.item_shape {
        Some(sizes) => int_list(index_type(cx, 0), sizes),
        None => Tensor::from_ints(index_type(cx, 0), &[], &[-1]),
    }
}

/// Variants nest as deep as a loop pushes one into another, so the recursion over them may need more stack.
fn with_items(like: &Variant, items: &mut dyn Iterator<Item = Result<Datum>>) -> Result<Datum> {
    let items = stacker::maybe_grow(64 << 10, 1 << 20, || items.collect::<Result<_>>())?;
    Ok(wrapped(Variant { items, item_shape: like.item_shape.clone(), ..*like }))
}

pub(super) fn zeros_like(datum: &Datum) -> Result<Datum> {
    match datum {
        Datum::Variant(variant) => with_items(variant, &mut variant.items.iter().map(zeros_like)),
        Datum::None => Ok(Datum::None),
        other => other.tensor().and_then(|tensor| Tensor::zeros(tensor.dtype(), tensor.shape())).map(Datum::from),
    }
}

/// Variants add item by item, as their gradients do.
pub(super) fn added(a: &Datum, b: &Datum) -> Result<Datum> {
    match (a, b) {
        (Datum::Variant(a), Datum::Variant(b)) => {
            ensure!(a.items.len() == b.items.len(), "cannot add {} and {} items", a.items.len(), b.items.len());
            with_items(a, &mut a.items.iter().zip(&b.items).map(|(a, b)| added(a, b)))
        }
        (Datum::None, only) | (only, Datum::None) => Ok(only.clone()),
        _ => Ok(add(a.tensor()?, b.tensor()?)?.into()),
    }
}
