//! Decides what comes along with some statements, what becomes an argument, and what a result.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;

use super::dependence::{buffer_uses, free_values, is_buffer, is_constant, root, statement_in};
use super::function::Slice;
use crate::ir::{Block, Op, OpId, Type, TypeKind, Value, ValueId};
use crate::ops::Structure;
use crate::tensor::DType;

/// Whether a file of arrays can give a value of this type, or it needs none.
pub(super) fn can_be_input(ty: &Type) -> bool {
    DType::of(ty).is_some() || ty.is_resource() || ty.is_token()
}

/// For each buffer and variable, the statements of a block that use its contents, and whether each writes them.
type Users = BTreeMap<ValueId, Vec<(OpId, bool)>>;

fn users_in(block: Block<'_>) -> Users {
    let mut users = Users::new();
    for op in block.ops() {
        buffer_uses(op).iter().for_each(|it| users.entry(it.root.id()).or_default().push((op.id(), it.writes)));
    }
    users
}

impl<'m> Slice<'m> {
    /// `opaque` are variables and tables whose contents cannot be an input, so that what filled them comes along.
    pub(in crate::analysis) fn around(
        block: Block<'m>,
        selected: &BTreeSet<OpId>,
        opaque: &FxHashSet<ValueId>,
    ) -> Self {
        let mut slice = Self::new(block, selected.clone());
        let users = users_in(block);
        let mut pending: Vec<Op<'m>> = slice.each_op().collect();
        while !pending.is_empty() {
            while let Some(op) = pending.pop() {
                for value in free_values(op) {
                    let producer = value.producer().filter(|&producer| slice.brings(value, producer, &users, opaque));
                    pending.extend(producer.filter(|producer| slice.ops.insert(producer.id())));
                }
            }
            pending.extend(slice.missed_writers(&users, opaque).into_iter().map(|id| block.module().op(id)));
            pending.retain(|op| slice.ops.insert(op.id()));
        }
        let is_awaited = |value: &Value<'_>| value.ty().is_control() && slice.graph().is_some();
        let arguments = slice.lacking().into_iter().filter(|value| !is_awaited(value));
        slice.arguments = arguments.map(|value| (Some(value), value.ty().clone())).collect();
        slice.results = slice.given_by(selected);
        slice
    }

    /// Whether the op that makes a value comes along, rather than the value becoming an argument.
    fn brings(&self, value: Value<'_>, producer: Op<'_>, users: &Users, opaque: &FxHashSet<ValueId>) -> bool {
        let is_here = producer.block() == Some(self.block);
        if value.ty().is_control() || !is_here && producer.parent().is_some_and(|op| op.structure() == Structure::Graph)
        {
            return false;
        }
        let is_still_new = || {
            let users = users.get(&value.id()).into_iter().flatten();
            let is_written = users.take_while(|(op, _)| !self.ops.contains(op)).any(|&(_, writes)| writes);
            let can_be_returned = producer.is_handle() && !producer.allocates_on_stack();
            can_be_returned && !is_written && (is_here || producer.state_name().is_some())
        };
        is_constant(value)
            || root(value) != value
            || is_buffer(value) && is_still_new()
            || !can_be_input(value.ty())
            || opaque.contains(&value.id())
    }

    /// The statements that are left out, though they write what a kept one then finds.
    fn missed_writers(&self, users: &Users, opaque: &FxHashSet<ValueId>) -> Vec<OpId> {
        let module = self.block.module();
        let mut missed = Vec::new();
        for (&root, users) in users {
            let is_kept = |(op, _): &(OpId, bool)| self.ops.contains(op);
            let Some((first, last)) = users.iter().position(is_kept).zip(users.iter().rposition(is_kept)) else {
                continue;
            };
            let is_made_here = module.value(root).producer().is_some_and(|op| self.ops.contains(&op.id()));
            let between = &users[if is_made_here { 0 } else { first }..last];
            missed.extend(between.iter().filter(|(_, writes)| *writes).map(|&(op, _)| op));
        }
        // TFLite fills its tables in a call that takes and gives nothing.
        let only_calls = |op: &Op<'_>| op.operands().len() + op.results().len() == 0 && !op.callees().is_empty();
        let earlier = self.block.ops().take_while(|op| !opaque.is_empty() && Some(&op.id()) < self.ops.last());
        missed.extend(earlier.filter(only_calls).map(Op::id));
        missed
    }

    /// What the selected statements give that none of the slice's own takes alone, and the buffers that they write.
    fn given_by(&self, selected: &BTreeSet<OpId>) -> Vec<Value<'m>> {
        let is_inside = |user: Op<'m>| statement_in(self.block, user).is_some_and(|op| self.ops.contains(&op.id()));
        let leaves = |value: &Value<'m>| !value.uses().all(|it| is_inside(it.op));
        let is_data = |value: &Value<'m>| {
            let ty = value.ty();
            !(ty.is_token() || ty.is_memory() || matches!(ty.kind(), TypeKind::None) || value.name().is_empty())
        };
        let is_own_stack = |op: Op<'_>| op.allocates_on_stack() && self.ops.contains(&op.id());
        let mut seen = FxHashSet::default();
        let mut found = Vec::new();
        let mut constants = Vec::new();
        for op in selected.iter().map(|&id| self.block.module().op(id)) {
            let into = if op.unwrapped().is_constant() { &mut constants } else { &mut found };
            let is_unused = op.results().filter(is_data).all(|value| value.uses().len() == 0);
            into.extend(op.results().filter(is_data).filter(|value| is_unused || leaves(value)));
            let written = buffer_uses(op).into_iter().filter(|it| it.writes && is_buffer(it.root));
            let lasting = written.map(|it| it.root).filter(|root| !root.producer().is_some_and(is_own_stack));
            found.extend(lasting.filter(|root| seen.insert(root.id())));
        }
        if found.is_empty() { constants } else { found }
    }

    /// The first and the last of its statements to use the contents of a buffer or variable.
    pub(super) fn users_of(&self, root: Value<'_>) -> Option<[OpId; 2]> {
        let mut users = self.each_op().filter(|&op| buffer_uses(op).iter().any(|it| it.root == root)).map(Op::id);
        let first = users.next()?;
        Some([first, users.next_back().unwrap_or(first)])
    }
}
