//! From any set of ops to statements of one block.

use std::collections::BTreeSet;

use super::dependence::{is_per_element, statement_in};
use crate::ir::{Block, Module, Op, OpId};
use crate::ops::Structure;

pub(super) enum Selection<'m> {
    Statements(Block<'m>, BTreeSet<OpId>),
    /// Its blocks branch to each other, so none can be had without the rest.
    Function(Op<'m>),
}

/// Whether it only holds ops, and does nothing by itself.
fn is_holder(op: Op<'_>) -> bool {
    matches!(op.structure(), Structure::Module | Structure::Function | Structure::Graph)
}

/// The ops that stand for those chosen: what a holder holds, unless some of that is chosen, and no terminator.
/// Nothing is freed, as the buffers are returned.
pub(super) fn standing_for<'m>(module: &'m Module, chosen: &[OpId]) -> Vec<Op<'m>> {
    let chosen = BTreeSet::from_iter(chosen.iter().copied());
    let mut found = Vec::new();
    for op in chosen.iter().map(|&id| module.op(id)) {
        let holds_another = chosen.range(op.id()..).nth(1).is_some_and(|&next| op.contains(next));
        match is_holder(op) {
            true if holds_another => {}
            true => found
                .extend(op.descendants().filter(|&inner| !is_holder(inner) && inner.parent().is_some_and(is_holder))),
            false => found.push(op),
        }
    }
    found.retain(|op| !op.is_terminator() && !op.is_global() && !op.frees());
    found
}

impl<'m> Selection<'m> {
    /// `ops` are of one function. Each is taken with the op around it that stands in the innermost block of them all.
    pub(super) fn of(ops: &[Op<'m>]) -> Option<Self> {
        let first = *ops.first()?;
        let around = std::iter::once(first).chain(first.ancestors()).take_while(|op| !op.is_function());
        let is_own_block = |op: &Op<'_>| op.wrapper().is_none() && !op.is_implicit();
        let mut blocks = around.filter(is_own_block).filter_map(Op::block).filter(|&block| !is_per_element(block));
        let statements = |block| {
            let each = ops.iter().map(|&op| statement_in(block, op).map(Op::id));
            Some(Self::Statements(block, each.collect::<Option<_>>()?))
        };
        blocks.find_map(statements).or_else(|| first.function().map(Self::Function))
    }
}
