//! The ways in which one module is made smaller. None knows whether its result is valid: the test decides.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use crate::analysis::slice::{Rewrite, Slice, is_per_element, referred_symbols};
use crate::analysis::weights::learned_numbers;
use crate::ir::{Block, Module, Op, OpId, Value};
use crate::ops::{self, Structure};

pub(super) enum Mutation<'m> {
    /// The functions take what they took.
    InPlace(Rewrite<'m>),
    /// A new function, with only what it calls.
    Sliced(Slice<'m>),
}

/// How many of its ops a mutator is given at a time.
#[derive(Clone, Copy)]
pub(super) enum Batches {
    All,
    /// All, then halves, and so on down to one.
    Halving,
    One,
}

pub(super) struct Mutator {
    pub batches: Batches,
    /// The ops that it can be tried on.
    pub targets: fn(&Module) -> Vec<OpId>,
    pub apply: for<'m> fn(&'m Module, &[OpId]) -> Option<Mutation<'m>>,
}

/// Those that save the most for the fewest tries come first.
pub(super) const MUTATORS: [Mutator; 8] = [
    Mutator { batches: Batches::All, targets: weights, apply: blank },
    Mutator { batches: Batches::All, targets: root, apply: drop_locations },
    Mutator { batches: Batches::Halving, targets: statements, apply: cut_out },
    Mutator { batches: Batches::Halving, targets: removable, apply: remove },
    Mutator { batches: Batches::One, targets: first_of_each_block, apply: hoist },
    Mutator { batches: Batches::Halving, targets: bypassable, apply: bypass },
    Mutator { batches: Batches::One, targets: first_of_each_entry, apply: plain_heading },
    Mutator { batches: Batches::Halving, targets: weights, apply: blank },
];

fn ops_where(module: &Module, holds: impl Fn(Op<'_>) -> bool) -> Vec<OpId> {
    module.own_ops().skip(1).filter(|&op| !op.is_implicit() && !op.is_terminator() && holds(op)).map(Op::id).collect()
}

fn root(module: &Module) -> Vec<OpId> {
    vec![module.root().id()]
}

fn drop_locations<'m>(module: &'m Module, _: &[OpId]) -> Option<Mutation<'m>> {
    let mut rewrite = Rewrite::new(module);
    rewrite.drops_locations = true;
    Some(Mutation::InPlace(rewrite))
}

fn weights(module: &Module) -> Vec<OpId> {
    ops_where(module, |op| learned_numbers(op) > 0)
}

fn blank<'m>(module: &'m Module, ops: &[OpId]) -> Option<Mutation<'m>> {
    let mut rewrite = Rewrite::new(module);
    rewrite.blanked.extend(ops);
    Some(Mutation::InPlace(rewrite))
}

fn removable(module: &Module) -> Vec<OpId> {
    ops_where(module, |op| op.wrapper().is_none())
}

/// Removes those of the ops that nothing which stays refers to.
fn remove<'m>(module: &'m Module, ops: &[OpId]) -> Option<Mutation<'m>> {
    let mut rewrite = Rewrite::new(module);
    let symbols = ops.iter().any(|&id| module.op(id).symbol_name().is_some());
    let holders = module.own_ops().filter(|op| symbols && op.parent().is_some_and(Op::is_module) && !op.is_module());
    let named: FxHashSet<OpId> = holders.flat_map(referred_symbols).map(Op::id).collect();
    for op in ops.iter().rev().map(|&id| module.op(id)) {
        let is_gone =
            |user: Op<'_>| std::iter::once(user).chain(user.ancestors()).any(|it| rewrite.removed.contains(&it.id()));
        if !named.contains(&op.id()) && op.results().flat_map(Value::uses).all(|it| is_gone(it.op)) {
            rewrite.removed.insert(op.id());
        }
    }
    (!rewrite.removed.is_empty()).then_some(Mutation::InPlace(rewrite))
}

/// For each of an op's results that is used, an operand of the same type.
fn detours(op: Op<'_>) -> Option<Vec<(Value<'_>, Value<'_>)>> {
    let operand = |result: Value<'_>| op.operands().chain(op.unwrapped().operands()).find(|it| it.ty() == result.ty());
    let used = op.results().filter(|result| result.uses().len() > 0);
    used.map(|result| Some((result, operand(result)?))).collect::<Option<Vec<_>>>().filter(|found| !found.is_empty())
}

fn bypassable(module: &Module) -> Vec<OpId> {
    ops_where(module, |op| op.wrapper().is_none() && detours(op).is_some())
}

fn bypass<'m>(module: &'m Module, ops: &[OpId]) -> Option<Mutation<'m>> {
    let mut rewrite = Rewrite::new(module);
    for (result, operand) in ops.iter().filter_map(|&id| detours(module.op(id))).flatten() {
        let name = rewrite.renamed.get(&operand.id()).cloned().unwrap_or_else(|| format!("%{}", operand.name()));
        rewrite.renamed.insert(result.id(), name);
    }
    rewrite.removed.extend(ops);
    Some(Mutation::InPlace(rewrite))
}

/// The block in which an entry does its work.
fn body(function: Op<'_>) -> Option<Block<'_>> {
    let block = function.sole_block()?;
    let graph = block.ops().next().filter(|op| op.structure() == Structure::Graph && block.ops().len() == 2);
    graph.map_or(Some(block), Op::sole_block)
}

fn working(block: Block<'_>) -> impl Iterator<Item = Op<'_>> {
    block.ops().filter(|op| !op.is_terminator())
}

fn bodies(module: &Module) -> impl Iterator<Item = Block<'_>> {
    ops::entries(module).into_iter().filter_map(body)
}

fn statements(module: &Module) -> Vec<OpId> {
    let statements = bodies(module).take(1).flat_map(working);
    statements.filter(|op| !op.unwrapped().is_constant()).map(Op::id).collect()
}

/// A function of the statements of a block that `keeps`, and of the constants that those take.
fn sliced<'m>(block: Block<'m>, keeps: impl Fn(OpId) -> bool) -> Option<Slice<'m>> {
    let kept: BTreeSet<OpId> =
        working(block).filter(|op| !op.unwrapped().is_constant()).map(Op::id).filter(|&id| keeps(id)).collect();
    let slice = (!kept.is_empty()).then(|| Slice::around(block, &kept, &FxHashSet::default()))?;
    Some(Slice { keeps_heading: true, ..slice })
}

/// What the ops gave becomes arguments, and what they took becomes results.
fn cut_out<'m>(module: &'m Module, ops: &[OpId]) -> Option<Mutation<'m>> {
    sliced(module.op(*ops.first()?).block()?, |id| ops.binary_search(&id).is_err()).map(Mutation::Sliced)
}

fn first_of_each_block(module: &Module) -> Vec<OpId> {
    let can_stand_alone = |block: Block<'_>| !is_per_element(block) && block.parent().function().is_some();
    let is_first =
        |op: Op<'_>| op.block().is_some_and(|block| block.ops().next() == Some(op) && can_stand_alone(block));
    ops_where(module, |op| op.wrapper().is_none() && is_first(op))
}

/// Makes a callee, or the body of a loop or a branch, the entry.
fn hoist<'m>(module: &'m Module, ops: &[OpId]) -> Option<Mutation<'m>> {
    sliced(module.op(ops[0]).block()?, |_| true).map(Mutation::Sliced)
}

fn first_of_each_entry(module: &Module) -> Vec<OpId> {
    bodies(module).filter_map(|block| block.op_ids().first().copied()).collect()
}

fn plain_heading<'m>(module: &'m Module, ops: &[OpId]) -> Option<Mutation<'m>> {
    sliced(module.op(ops[0]).block()?, |_| true).map(|slice| Mutation::Sliced(Slice { keeps_heading: false, ..slice }))
}
