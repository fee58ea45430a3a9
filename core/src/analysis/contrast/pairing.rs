//! Which value of a float model is which of a quantized one. By locations, by structure, and by values.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::events::{is_constant, source};
use super::likeness::Likeness;
use crate::analysis::diff::Diff;
use crate::ir::{DYNAMIC, Definition, Module, Op, OpId, Value, ValueId};
use crate::tensor::Element;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum PairedBy {
    Location,
    Structure,
    /// The two hold nearly the same values, and no other float tensor does.
    Value,
    /// There is no float model, so the twin is the same op run in float.
    Itself,
}

/// For each value of the quantized module, by index, its twin in the float one.
pub(in crate::analysis) type Pairing = Vec<Option<(ValueId, PairedBy)>>;

fn may_match(a: Value, b: Value) -> bool {
    let same = |(a, b): (&i64, &i64)| a == b || *a == DYNAMIC || *b == DYNAMIC;
    let shapes = a.ty().shape().zip(b.ty().shape());
    shapes.is_none_or(|(a, b)| a.len() == b.len() && a.iter().zip(b).all(same)) && is_constant(a) == is_constant(b)
}

fn computing_ops(module: &Module) -> impl Iterator<Item = Op<'_>> {
    module.ops().filter(|&op| op.results().len() > 0 && op.converted().is_none())
}

/// Ops whose location singles out one float op: the same location, or else the last of those fused into it.
fn by_location(float: &Module, quantized: &Module) -> Vec<(OpId, OpId)> {
    type Index<K> = FxHashMap<K, Option<OpId>>;
    fn note<K: std::hash::Hash + Eq>(index: &mut Index<K>, key: K, op: OpId) {
        index.entry(key).and_modify(|only| *only = only.filter(|&only| only == op)).or_insert(Some(op));
    }
    let place = |op: Op| Some((op.location()?, op.result(0).is_some_and(is_constant)));
    let index = |module: &Module| {
        let (mut whole, mut parts) = (Index::default(), Index::default());
        for (op, (location, is_constant)) in computing_ops(module).filter_map(|op| Some((op.id(), place(op)?))) {
            location.layer_names().for_each(|name| note(&mut parts, (name.to_owned(), is_constant), op));
            note(&mut whole, (location, is_constant), op);
        }
        (whole, parts)
    };
    let ((wholes, parts), (own_wholes, own_parts)) = (index(float), index(quantized));
    let twin = |op: Op| {
        let key = place(op)?;
        let same = own_wholes[&key].and(wholes.get(&key).copied().flatten());
        let own = key.0.layer_names().map(|name| (name.to_owned(), key.1)).filter(|part| own_parts[part].is_some());
        same.or_else(|| own.filter_map(|part| *parts.get(&part)?).max())
    };
    computing_ops(quantized).filter_map(|op| Some((op.id(), twin(op)?))).collect()
}

pub(in crate::analysis) fn itself(module: &Module) -> Pairing {
    module.values().map(|value| Some((value.id(), PairedBy::Itself))).collect()
}

/// Each op of the quantized model that has a twin, with the twin. `entries` are the float model's and the other's.
fn pair_ops(float: &Arc<Module>, quantized: &Arc<Module>, entries: [OpId; 2]) -> Vec<(OpId, OpId, PairedBy)> {
    let mut ops: Vec<(OpId, OpId, PairedBy)> = vec![(entries[1], entries[0], PairedBy::Structure)];
    ops.extend(by_location(float, quantized).into_iter().map(|(op, twin)| (op, twin, PairedBy::Location)));
    let diff = Diff::new(quantized.clone(), float.clone());
    let matched = quantized.ops().filter(|&op| op.converted().is_none() && !op.results().any(is_constant));
    ops.extend(matched.filter_map(|op| Some((op.id(), diff.follow(op.id())?, PairedBy::Structure))));
    let (mut is_paired, mut is_taken) = (vec![false; quantized.ops().len()], vec![false; float.ops().len()]);
    ops.retain(|(op, twin, _)| {
        let is_free = !is_paired[op.index()] && !is_taken[twin.index()];
        is_paired[op.index()] |= is_free;
        is_taken[twin.index()] |= is_free;
        is_free
    });
    ops
}

fn join(twins: &mut Pairing, (value, twin): (Value, Value), by: PairedBy) {
    if may_match(value, twin) {
        twins[value.id().index()].get_or_insert((twin.id(), by));
    }
}

/// Structure pairs a fused op with the first of its parts, whose result is not its own. So values have the last
/// word, and where they say nothing, only an op of the same name is believed.
fn revise(twins: &mut Pairing, value: Value, float: &Module, likeness: &Likeness) {
    let twin = &mut twins[value.id().index()];
    let proposed = twin.map(|(twin, _)| twin);
    let is_namesake = |twin: ValueId| float.value(twin).producer().map(Op::name) == value.producer().map(Op::name);
    match likeness.twin(value.id(), proposed) {
        Some(found) if Some(found) != proposed => *twin = Some((found, PairedBy::Value)),
        None if !is_constant(value) && !proposed.is_some_and(is_namesake) => *twin = None,
        _ => {}
    }
}

/// `entries` are the float model's and the quantized one's. `likeness` runs both, so it is asked for only if
/// locations leave a doubt.
pub(in crate::analysis) fn pair(
    float: &Arc<Module>,
    quantized: &Arc<Module>,
    entries: [OpId; 2],
    likeness: &dyn Fn() -> Likeness,
) -> Pairing {
    let ops = pair_ops(float, quantized, entries);
    let ops = || ops.iter().map(|&(op, twin, by)| (quantized.op(op), float.op(twin), by));
    let mut twins: Pairing = vec![None; quantized.values().count()];
    for (op, twin, by) in ops() {
        op.results().zip(twin.results()).for_each(|pair| join(&mut twins, pair, by));
        for (block, other) in op.regions().zip(twin.regions()).flat_map(|(a, b)| a.blocks().zip(b.blocks())) {
            if block.arguments().len() == other.arguments().len() {
                block.arguments().zip(other.arguments()).for_each(|pair| join(&mut twins, pair, by));
            }
        }
    }
    let likeness = std::cell::LazyCell::new(likeness);
    let is_real = |value: &Value| Element::of(value.ty()).is_some_and(|element| element.expressed().is_float());
    let reals = || computing_ops(quantized).flat_map(Op::results).filter(is_real);
    for value in reals().filter(|&value| !is_constant(value)) {
        if !matches!(twins[value.id().index()], Some((_, PairedBy::Location))) {
            revise(&mut twins, value, float, &likeness);
        }
    }
    // What feeds two twins is paired too. That finds weights, and ops that changed their name.
    for (op, twin, _) in ops().filter(|(op, twin, _)| op.name() == twin.name()) {
        let is_overruled = op.results().any(|it| matches!(twins[it.id().index()], Some((_, PairedBy::Value))));
        let is_alike = op.operands().len() == twin.operands().len() && !is_overruled;
        let is_safe = |&(value, _): &(Value, Value)| is_constant(value) || op.results().len() == 0;
        let sources = op.operands().map(source).zip(twin.operands().map(source));
        sources.filter(|pair| is_alike && is_safe(pair)).for_each(|pair| join(&mut twins, pair, PairedBy::Structure));
    }
    for value in reals().filter(|&value| is_constant(value)) {
        if twins[value.id().index()].is_none() {
            revise(&mut twins, value, float, &likeness);
        }
    }
    for value in quantized.values() {
        let (from, block) = (source(value), value.producer().and_then(Op::block));
        let from_block = match from.definition() {
            Definition::Argument(block, _) => Some(block),
            _ => from.producer().and_then(Op::block),
        };
        // In another block it may run more often or less than its twin.
        if from != value && block == from_block {
            twins[value.id().index()] = twins[from.id().index()];
        }
    }
    twins
}
