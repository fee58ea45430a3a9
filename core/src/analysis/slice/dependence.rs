//! What a statement takes from around it. A statement is an op of some block, with all that is nested in it.

use crate::ir::{Block, Op, TypeKind, Value};
use crate::ops::{Effect, Family, Structure};

/// So many casts, reshapes and broadcasts may stand between a constant and its use.
const MOST_PREPARING: usize = 4;

fn whole(op: Op<'_>) -> impl Iterator<Item = Op<'_>> {
    std::iter::once(op).chain(op.descendants())
}

fn is_free_in(statement: Op<'_>, value: Value<'_>) -> bool {
    !value.owner().is_some_and(|owner| statement.contains(owner.id()))
}

/// The values that a statement takes from outside itself. One may come several times.
pub(in crate::analysis) fn free_values(statement: Op<'_>) -> impl Iterator<Item = Value<'_>> {
    whole(statement).flat_map(Op::operands).filter(move |&value| is_free_in(statement, value))
}

/// The op itself, or the one around it, that stands in this block.
pub(in crate::analysis) fn statement_in<'m>(block: Block<'m>, op: Op<'m>) -> Option<Op<'m>> {
    std::iter::once(op).chain(op.ancestors()).find(|op| op.block() == Some(block))
}

fn is_pure(op: Op<'_>) -> bool {
    whole(op).all(|op| op.is_terminator() || op.effect() == Effect::None && op.callees().is_empty())
}

/// Whether it comes of constants alone, in no more than so many `steps` that each only `prepare` a value.
fn is_prepared(value: Value<'_>, steps: usize, prepares: fn(Op<'_>) -> bool) -> bool {
    let Some(statement) = value.producer().filter(|_| !value.ty().is_memory()) else { return false };
    let op = statement.unwrapped();
    let is_ready = |operand: Value<'_>| operand.ty().is_control() || is_prepared(operand, steps - 1, prepares);
    let is_step = op.converted().is_some() || op.is_blank() || prepares(op);
    op.is_constant() || steps > 0 && is_step && is_pure(statement) && free_values(statement).all(is_ready)
}

/// Whether it is a constant, quantized or not. Kernels and verifiers must see those as constants.
pub(super) fn is_constant(value: Value<'_>) -> bool {
    is_prepared(value, MOST_PREPARING, |_| false)
}

/// The same, or one that is also cast, reshaped or broadcast. A pass's patterns look through those.
pub(in crate::analysis) fn is_constant_like(value: Value<'_>) -> bool {
    is_prepared(value, MOST_PREPARING, |op| matches!(op.family(), Family::Movement | Family::Quantization))
}

/// Whether a block runs on the elements of its parent's operands, and so has no values of its own to show.
pub(in crate::analysis) fn is_per_element(block: Block<'_>) -> bool {
    let parent = block.parent();
    let has_rank = |value: Value<'_>| value.ty().shaped().is_some() && value.ty().shape() != Some(&[]);
    let takes_elements = block.arguments().len() > 0 && !block.arguments().any(has_rank);
    match parent.structure() {
        Structure::Reduction => true,
        Structure::Other => takes_elements && parent.operands().chain(parent.results()).any(has_rank),
        _ => false,
    }
}

pub(super) fn is_buffer(value: Value<'_>) -> bool {
    matches!(value.ty().kind(), TypeKind::MemRef(_))
}

/// The buffer or variable that this is a view of, at any remove; else itself.
pub(in crate::analysis) fn root(value: Value<'_>) -> Value<'_> {
    let viewed = |view: &Value<'_>| {
        let statement = value.module().value(view.id()).producer().filter(|_| view.ty().is_memory())?;
        let op = statement.unwrapped();
        let is_view = op.regions().len() == 0 && !op.is_handle() && is_pure(op);
        // In a graph, views could be of each other.
        op.operands().find(|operand| is_view && operand.ty().is_memory() && operand.id() < view.id())
    };
    std::iter::successors(Some(value), viewed).last().unwrap_or(value)
}

/// What a statement does to the contents of a buffer or variable from outside itself.
#[derive(Clone, Copy, Debug)]
pub(in crate::analysis) struct RootUse<'m> {
    pub root: Value<'m>,
    pub reads: bool,
    pub writes: bool,
}

/// One for each root, in the order of their ids.
pub(in crate::analysis) fn buffer_uses(statement: Op<'_>) -> Vec<RootUse<'_>> {
    let mut found = Vec::new();
    for op in whole(statement).filter(|op| !op.frees()) {
        let first = found.len();
        for (value, access) in op.accesses().filter_map(|access| Some((op.operand(access.operand)?, access))) {
            // A store says that it may read, as it leaves the other elements alone.
            let reads = access.reads
                && !(access.writes && is_buffer(value) && op.family() == Family::State && op.results().len() == 0);
            found.push(RootUse { root: root(value), reads, writes: access.writes });
        }
        // What a callee or a region does to its arguments is not followed.
        if found.len() == first && (op.regions().len() > 0 || !op.callees().is_empty()) {
            let handed = op.operands().filter(|value| value.ty().is_memory());
            found.extend(handed.map(|value| RootUse { root: root(value), reads: true, writes: true }));
        }
    }
    found.retain(|it| is_free_in(statement, it.root));
    found.sort_by_key(|it| it.root.id());
    found.dedup_by(|later, kept| {
        let is_same = later.root == kept.root;
        kept.reads |= is_same && later.reads;
        kept.writes |= is_same && later.writes;
        is_same
    });
    found
}
