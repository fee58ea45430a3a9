//! What an op sees while it runs: its operands, its types, its scope and its prepared data.

use std::any::Any;
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::{Datum, NoteKind, Process, ResourceId, World};
use crate::ir::{Attr, Module, NamedAttr, Op, OpId, RegionId, Type, Value, ValueId};
use crate::kernels::{self, Binary, Unary};
use crate::tensor::quant;
use crate::tensor::{DType, Element, Fill, Result, Shape, Tensor, ensure, invalid, to_shape, unsupported};

/// Where each value of a module lives at run time, and its element type.
pub(crate) struct ValueTable {
    /// The function that defines it, its slot in that function's scope, and its index in `elements`.
    places: Vec<(OpId, u32, u32)>,
    elements: Vec<Option<Element>>,
    /// By op: how many slots a function has.
    sizes: Vec<u32>,
}

impl ValueTable {
    /// `held_as` gives the element type that a run holds a declared one in.
    pub(crate) fn new(module: &Module, held_as: &dyn Fn(Element) -> Element) -> Self {
        let mut elements = Vec::new();
        let mut seen = FxHashMap::default();
        let mut place = |value: Value| {
            let element = *seen.entry(value.ty().element().identity()).or_insert_with(|| {
                elements.push(Element::of(value.ty()).map(held_as));
                elements.len() as u32 - 1
            });
            (OpId::new(0), u32::MAX, element)
        };
        let mut places: Vec<_> = module.values().map(&mut place).collect();
        let (mut sizes, mut owners) = (vec![0; module.ops().len()], Vec::<OpId>::new());
        for op in module.ops() {
            let outer = op.parent().map_or(op.id(), |parent| owners[parent.id().index()]);
            let inner = if op.is_function() { op.id() } else { outer };
            owners.push(inner);
            let arguments = op.regions().flat_map(|region| region.blocks()).flat_map(|block| block.arguments());
            for (value, owner) in op.results().map(|value| (value, outer)).chain(arguments.map(|value| (value, inner)))
            {
                let place = &mut places[value.id().index()];
                (place.0, place.1) = (owner, sizes[owner.index()]);
                sizes[owner.index()] += 1;
            }
        }
        Self { places, elements, sizes }
    }

    pub(crate) fn element(&self, value: ValueId) -> Option<&Element> {
        self.elements[self.places[value.index()].2 as usize].as_ref()
    }
}

/// The values of one call of a function.
#[derive(Clone)]
pub(crate) struct Scope {
    function: OpId,
    slots: Vec<Option<Datum>>,
}

impl Scope {
    pub(crate) fn new(function: OpId, table: &ValueTable) -> Self {
        Self { function, slots: vec![None; table.sizes[function.index()] as usize] }
    }

    /// Holds nothing, and ignores what is set.
    pub(crate) fn empty() -> Self {
        Self { function: OpId::new(0), slots: Vec::new() }
    }

    fn slot(&self, table: &ValueTable, value: ValueId) -> Option<usize> {
        let (function, slot, _) = table.places[value.index()];
        (function == self.function && (slot as usize) < self.slots.len()).then_some(slot as usize)
    }

    pub(crate) fn get(&self, table: &ValueTable, value: ValueId) -> Option<&Datum> {
        self.slots[self.slot(table, value)?].as_ref()
    }

    pub(crate) fn set(&mut self, table: &ValueTable, value: ValueId, datum: Option<Datum>) {
        if let Some(slot) = self.slot(table, value) {
            self.slots[slot] = datum;
        }
    }

    pub(crate) fn data(&self) -> impl Iterator<Item = &Datum> {
        self.slots.iter().flatten()
    }

    /// The memory of the slots themselves.
    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&self.slots[..])
    }
}

#[derive(Clone)]
struct Preparation {
    as_float: bool,
    /// Kept alive, so that their identities are not reused.
    sources: Vec<Tensor>,
    value: Arc<dyn Any + Send + Sync>,
}

/// What one op has worked out in earlier runs.
#[derive(Default)]
pub(crate) struct Prepared(Mutex<Vec<Preparation>>);

impl Prepared {
    /// Shares what an op with the same attributes and types has worked out.
    pub(crate) fn inherit(&self, other: &Self) {
        let theirs = other.0.lock().unwrap_or_else(PoisonError::into_inner).clone();
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = theirs;
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Mode {
    /// Quantized types count as the floats that they stand for.
    pub as_float: bool,
    /// Someone may want to pause in a small region, so it should be run even where a kernel could stand in for it.
    pub is_watched: bool,
    /// The op is in a region that runs on many scalars at once: see [`Next::Lanes`].
    pub is_elementwise: bool,
}

pub(crate) struct Cx<'a> {
    pub op: Op<'a>,
    /// The full name that the op runs under: its own, or the one that it was delegated to.
    pub name: &'a str,
    pub operands: &'a [Datum],
    pub attrs: &'a [NamedAttr],
    pub world: &'a mut World,
    pub process: Process,
    pub mode: Mode,
    pub table: &'a ValueTable,
    pub scope: &'a mut Scope,
    pub cache: &'a Prepared,
}

impl<'a> Cx<'a> {
    pub(crate) fn operand(&self, index: usize) -> Result<&'a Datum> {
        self.operands.get(index).ok_or_else(|| invalid!("operand {index} is missing"))?.known()
    }

    pub(crate) fn tensor(&self, index: usize) -> Result<&'a Tensor> {
        self.operand(index)?.tensor()
    }

    /// `None` for an operand that is `none` or left out.
    pub(crate) fn optional(&self, index: usize) -> Result<Option<&'a Tensor>> {
        self.operands.get(index).filter(|datum| !matches!(datum, Datum::None)).map(Datum::tensor).transpose()
    }

    /// The operands from this index on.
    pub(crate) fn tensors(&self, from: usize) -> Result<Vec<&'a Tensor>> {
        self.operands.iter().skip(from).map(Datum::tensor).collect()
    }

    /// A function of the first operand.
    pub(crate) fn unary(&self, op: Unary) -> Result<Tensor> {
        kernels::unary(op, self.tensor(0)?)
    }

    /// A function of the first two operands, which are broadcast against each other.
    pub(crate) fn binary(&self, op: Binary) -> Result<Tensor> {
        kernels::binary(op, self.tensor(0)?, self.tensor(1)?)
    }

    /// Like [`Self::binary`], for any function of two floats.
    pub(crate) fn of_floats(&self, function: fn(f64, f64) -> f64) -> Result<Tensor> {
        kernels::zip(self.tensor(0)?, self.tensor(1)?, self.tensor(0)?.dtype(), &function)
    }

    /// [`Self::binary`] for dialects in which dividing an integer by zero is an error.
    pub(crate) fn divide(&self, op: Binary) -> Result<Tensor> {
        let divisor = self.tensor(1)?;
        ensure!(divisor.dtype().real().is_float() || !divisor.ints().contains(&0), "an integer is divided by zero");
        self.binary(op)
    }

    pub(crate) fn resource(&self, index: usize) -> Result<ResourceId> {
        match self.operand(index)? {
            Datum::Resource(id) => Ok(*id),
            other => Err(invalid!("operand {index} should be a resource, not {other}")),
        }
    }

    pub(crate) fn result(&self, index: usize) -> Result<Value<'a>> {
        self.op.result(index).ok_or_else(|| invalid!("result {index} is missing"))
    }

    pub(crate) fn result_type(&self, index: usize) -> Result<&'a Type> {
        Ok(self.result(index)?.ty())
    }

    /// The element type that a value has in this run.
    pub(crate) fn element_of(&self, value: Value) -> Result<Element> {
        let element = self.table.element(value.id()).ok_or_else(|| unsupported!("the type {}", value.ty()))?;
        Ok(if self.mode.as_float { element.expressed().into() } else { element.clone() })
    }

    pub(crate) fn result_element(&self, index: usize) -> Result<Element> {
        self.element_of(self.result(index)?)
    }

    pub(crate) fn result_dtype(&self, index: usize) -> Result<DType> {
        Ok(self.result_element(index)?.dtype())
    }

    /// The declared shape, which must be static.
    pub(crate) fn result_shape(&self, index: usize) -> Result<Shape> {
        let ty = self.result_type(index)?;
        let sizes = if ty.shaped().is_some() { ty.shape() } else { Some(&[][..]) };
        sizes
            .and_then(|sizes| to_shape(sizes).ok())
            .ok_or_else(|| invalid!("the result's shape must be static, not {ty}"))
    }

    pub(crate) fn region(&self, index: usize) -> Result<RegionId> {
        Ok(self.op.region(index).ok_or_else(|| invalid!("region {index} is missing"))?.id())
    }

    /// The function that a symbol attribute's value names.
    pub(crate) fn function_named(&self, symbol: &Attr) -> Result<OpId> {
        let function =
            symbol.as_str().or_else(|| symbol.field("name")?.as_str()).and_then(|name| self.op.lookup_symbol(name));
        Ok(function.ok_or_else(|| unsupported!("a call of {symbol}, which is not in the module"))?.id())
    }

    /// The function that the attribute of this name refers to.
    pub(crate) fn function(&self, attribute: &str) -> Result<OpId> {
        self.function_named(self.attr(attribute)?)
    }

    /// The global that the attribute of this name refers to.
    pub(crate) fn global(&self, attribute: &str) -> Result<Op<'a>> {
        let name = self.text(attribute)?;
        self.op.lookup_symbol(name).ok_or_else(|| unsupported!("a use of @{name}, which is not in the module"))
    }

    /// What a global starts as, like a [`Self::constant`] of the op that asks for it.
    pub(crate) fn initial_value(&mut self, global: Op) -> Result<Tensor> {
        Cx { attrs: global.attrs(), world: self.world, scope: self.scope, ..*self }.constant("initial_value")
    }

    /// A value of the function under way.
    pub(crate) fn get(&self, value: ValueId) -> Option<&Datum> {
        self.scope.get(self.table, value)
    }

    pub(crate) fn set(&mut self, value: ValueId, datum: Option<Datum>) {
        self.scope.set(self.table, value, datum);
    }

    pub(crate) fn note(&mut self, kind: NoteKind, message: impl FnOnce() -> String) {
        self.world.note(self.op.id(), kind, message);
    }

    /// Keeps what `prepare` makes of the op's attributes, its types and `sources` for all later runs. It is made
    /// again when `sources` are other tensors. An op keeps one value of each type `T`.
    pub(crate) fn prepared<T: Any + Send + Sync>(
        &self,
        sources: &[&Tensor],
        prepare: impl FnOnce() -> Result<T>,
    ) -> Result<Arc<T>> {
        if let Some(found) =
            self.find_prepared(sources, &|value| value.is::<T>()).and_then(|found| found.downcast().ok())
        {
            return Ok(found);
        }
        let value = Arc::new(prepare()?);
        self.keep_prepared(sources, value.clone());
        Ok(value)
    }

    fn find_prepared(
        &self,
        sources: &[&Tensor],
        wanted: &dyn Fn(&dyn Any) -> bool,
    ) -> Option<Arc<dyn Any + Send + Sync>> {
        let same = |(a, b): (&Tensor, &&Tensor)| {
            a.identity() == b.identity() && a.shape() == b.shape() && a.element() == b.element()
        };
        let kept = self.cache.0.lock().unwrap_or_else(PoisonError::into_inner);
        let found = kept.iter().find(|kept| kept.as_float == self.mode.as_float && wanted(&*kept.value))?;
        let is_current = found.sources.len() == sources.len() && found.sources.iter().zip(sources).all(same);
        is_current.then(|| found.value.clone())
    }

    fn keep_prepared(&self, sources: &[&Tensor], value: Arc<dyn Any + Send + Sync>) {
        let (as_float, sources) = (self.mode.as_float, sources.iter().copied().cloned().collect());
        let mut kept = self.cache.0.lock().unwrap_or_else(PoisonError::into_inner);
        kept.retain(|kept| kept.as_float != as_float || (*kept.value).type_id() != (*value).type_id());
        kept.push(Preparation { as_float, sources, value });
    }

    /// The tensor in an attribute, decoded once, with the quantization of the op's first result.
    /// Elided values get a stand-in that depends only on their shape and type, and a note.
    pub(crate) fn constant(&mut self, attribute: &str) -> Result<Tensor> {
        struct Constant(Tensor);
        let attr = self.attr(attribute)?;
        let elided = match attr {
            Attr::Elements(elements) if elements.is_elided() => Some(elements.ty()),
            Attr::Blob(_) => Some(self.result_type(0)?),
            _ => None,
        };
        let declared = self.op.result(0).and_then(|result| self.table.element(result.id()));
        let constant = self.prepared(&[], || {
            let tensor = elided.map_or_else(|| Tensor::from_attr(attr), |ty| stand_in(ty, declared))?;
            let tensor = match declared.filter(|element| element.quant().is_some() && tensor.dtype().is_integer()) {
                Some(element) => kernels::convert(&tensor, element.dtype())?.retyped(element)?,
                None => tensor,
            };
            Ok(Constant(if self.mode.as_float { quant::dequantize(&tensor)? } else { tensor }))
        })?;
        if elided.is_some() {
            self.note(NoteKind::StandIn, || {
                "its values are elided or in a dialect's own encoding, so they are made up".into()
            });
        }
        self.world.count_constant(self.op.id(), &constant.0);
        Ok(constant.0.clone())
    }
}

/// Floats are scaled by the tensor's size, as initial weights are, so that deep networks do not overflow.
fn stand_in(ty: &Type, declared: Option<&Element>) -> Result<Tensor> {
    let element = declared.filter(|element| element.quant().is_some()).cloned().or_else(|| Element::of(ty));
    let element = element.ok_or_else(|| unsupported!("constants of type {ty}"))?;
    let shape = to_shape(ty.shape().ok_or_else(|| invalid!("a constant cannot have the type {ty}"))?)?;
    let tensor = Tensor::made_up(&element, &shape, Fill::Random, crate::tensor::count(&shape) as u64)?;
    if !element.dtype().is_float() {
        return Ok(tensor);
    }
    let fan_in = tensor.len() as f64 / shape.iter().max().map_or(1.0, |&size| size as f64);
    kernels::map(&tensor, element.dtype(), &|value: f64| match shape.len() {
        0 | 1 => value.abs(),
        _ => value / fan_in.sqrt(),
    })
}
