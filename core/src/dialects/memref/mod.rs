//! The `memref` dialect.

mod views;

use std::sync::Arc;

use super::arith::combine_by_kind;
use super::op::*;
use super::tensor::{dim, index};
use crate::ir::AffineMap;
use crate::kernels::{Places, StridedLayout};

pub(super) const DIALECT: Dialect = Dialect { names: &["memref"], tables: &[OPS, views::OPS] };

const OPS: &[OpDef] = &[
    OpDef::many("alloc", |cx| allocate(cx, Lifetime::Heap)),
    OpDef::many("alloca", |cx| allocate(cx, Lifetime::Stack)),
    OpDef::control("alloca_scope", |cx| Ok(Next::Region(cx.region(0)?, Values::new()))),
    OpDef::terminator("alloca_scope.return"),
    OpDef::one("atomic_rmw", atomic_update).writing(),
    OpDef::terminator("atomic_yield"),
    OpDef::many("copy", |cx| cx.load_whole(cx.buffer(0)?).and_then(|contents| cx.deliver(1, contents))).writing(),
    OpDef::many("dealloc", |cx| cx.free(cx.buffer(0)?).map(|()| Values::new())).writing(),
    OpDef::one("dim", dim),
    OpDef::one("extract_aligned_pointer_as_index", |cx| index((cx.buffer(0)?.id.0 as usize) << 32)),
    OpDef::control("generic_atomic_rmw", |_| Next::start(AtomicRegion(None))).writing(),
    OpDef::many("get_global", get_global),
    OpDef::one("load", |cx| load(cx, 0, None)),
    OpDef::many("prefetch", |_| Ok(Values::new())).lenient(),
    OpDef::one("rank", |cx| index(cx.shape_of(0)?.len())),
    OpDef::many("realloc", reallocate).writing(),
    OpDef::many("store", |cx| store(cx, None)).lenient().writing(),
];

fn allocate(cx: &mut Cx, lifetime: Lifetime) -> Result<Values> {
    Ok(values![cx.allocate(cx.result(0)?, &cx.sized_result(0)?, lifetime)?.into()])
}

/// The indices follow the operand that is the buffer.
pub(super) fn load(cx: &mut Cx, buffer: usize, map: Option<&AffineMap>) -> Result<Tensor> {
    let view = cx.buffer(buffer)?;
    let (places, lanes) = picked(&view.layout, cx.operands_from(buffer + 1), map)?;
    let contents = cx.load(view, &places, &lanes)?;
    cx.defined(contents)
}

pub(super) fn store(cx: &mut Cx, map: Option<&AffineMap>) -> Result<Values> {
    let view = cx.buffer(1)?;
    let (places, _) = picked(&view.layout, cx.operands_from(2), map)?;
    cx.store_datum(view, &places, &cx.operands[0]).map(|()| Values::new())
}

fn atomic_update(cx: &mut Cx) -> Result<Tensor> {
    let old = load(cx, 1, None)?;
    let new = combine_by_kind(cx, cx.attr("kind")?, &old.clone().into(), cx.operand(0)?)?;
    let view = cx.buffer(1)?;
    cx.store_datum(view, &picked(&view.layout, cx.operands_from(2), None)?.0, &new).map(|()| old)
}

/// Holds the element as it was, while the region makes the new one.
#[derive(Clone)]
struct AtomicRegion(Option<Tensor>);

impl Control for AtomicRegion {
    fn resume(&mut self, cx: &mut Cx, answer: Values) -> Result<Next> {
        let Some(old) = self.0.take() else {
            let old = self.0.insert(load(cx, 0, None)?).clone();
            return Ok(Next::Region(cx.region(0)?, values![old.into()]));
        };
        let view = cx.buffer(0)?;
        let new = answer.first().ok_or_else(|| invalid!("its region has no result"))?;
        cx.store_datum(view, &picked(&view.layout, cx.operands_from(1), None)?.0, new)?;
        Ok(Next::Done(values![old.into()]))
    }
}

fn reallocate(cx: &mut Cx) -> Result<Values> {
    let old = cx.buffer(0)?;
    let new = cx.allocate(cx.result(0)?, &cx.sized_result(1)?, Lifetime::Heap)?;
    let kept = [old.places().len().min(new.places().len())];
    let places = Places::Strided(StridedLayout::dense(&kept));
    let contents = cx.load(old, &places, &kept)?;
    cx.store(&new, &places, &contents)?;
    cx.free(old).map(|()| values![new.into()])
}

fn get_global(cx: &mut Cx) -> Result<Values> {
    let global = cx.global("name")?;
    if let Some(view) = cx.world.memory.globals().get(&global.id()) {
        return Ok(values![Datum::Buffer(view.clone())]);
    }
    let lifetime = if global.attr("constant").is_some() { Lifetime::Constant } else { Lifetime::Global };
    let view = Arc::new(match global.attr("initial_value") {
        None => return Err(unsupported!("a global that is defined elsewhere")),
        Some(Attr::Unit) => cx.allocate(cx.result(0)?, &cx.result_shape(0)?, lifetime)?,
        Some(_) => {
            let tensor = cx.initial_value(global)?;
            cx.allocate_with(cx.result(0)?, tensor.into(), lifetime)?
        }
    });
    cx.world.memory.add_global(global.id(), view.clone());
    Ok(values![Datum::Buffer(view)])
}
