//! Which handles and buffers may be the same one. Two are, if one can flow to where the other does or if both name
//! one variable. The arguments of a function that nothing calls are taken to be apart.

use petgraph::unionfind::UnionFind;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{Attr, Block, Module, Op, Region, Value};
use crate::ops::{Calling, Structure};

/// Stands for one variable or buffer, or for several that we cannot tell apart.
pub(super) type AliasSet = usize;

/// The name of whatever an op that we do not know may give.
const UNKNOWN_SOURCE: &str = "";

pub(super) struct Aliasing<'m> {
    /// The values, and then the names.
    sets: UnionFind<AliasSet>,
    names: FxHashMap<&'m str, AliasSet>,
    named: FxHashSet<AliasSet>,
    /// What can be reached from outside the function that uses it.
    shared: FxHashSet<AliasSet>,
}

fn memory<'m>(values: impl Iterator<Item = Value<'m>>) -> Vec<AliasSet> {
    values.filter(|value| value.ty().is_memory()).map(|value| value.id().index()).collect()
}

fn arguments(region: Region<'_>) -> Vec<AliasSet> {
    memory(region.entry().into_iter().flat_map(Block::arguments))
}

/// For each way out of a region, what leaves by it.
fn exits(region: Region<'_>) -> impl Iterator<Item = Vec<AliasSet>> {
    let ends = region.blocks().filter_map(|block| block.ops().next_back());
    ends.filter(|end| end.successors().len() == 0).map(|end| memory(end.operands()))
}

impl<'m> Aliasing<'m> {
    pub(super) fn new(module: &'m Module) -> Self {
        let mut this = Self {
            sets: UnionFind::new(module.values().len()),
            names: FxHashMap::default(),
            named: FxHashSet::default(),
            shared: FxHashSet::default(),
        };
        module.ops().for_each(|op| if op.is_function() { this.bind_globals(op) } else { this.follow(op) });
        this.named = this.names.values().map(|&name| this.sets.find_mut(name)).collect();
        let bodies = module.functions().flat_map(Op::regions);
        let passed = bodies.flat_map(|body| exits(body).flatten().chain(arguments(body)));
        this.shared = passed.map(|value| this.sets.find_mut(value)).chain(this.named.iter().copied()).collect();
        this
    }

    pub(super) fn of_value(&self, value: Value<'_>) -> AliasSet {
        self.sets.find(value.id().index())
    }

    /// What an op's [`Op::state_name`] names.
    pub(super) fn of_name(&self, name: &str) -> Option<AliasSet> {
        self.names.get(name).map(|&name| self.sets.find(name))
    }

    pub(super) fn has_name(&self, storage: AliasSet) -> bool {
        self.named.contains(&storage)
    }

    pub(super) fn is_shared(&self, storage: AliasSet) -> bool {
        self.shared.contains(&storage)
    }

    fn name(&mut self, name: &'m str) -> AliasSet {
        *self.names.entry(name).or_insert_with(|| self.sets.new_set())
    }

    /// Any of `from` may become any of `to`.
    fn mix(&mut self, from: &[AliasSet], to: &[AliasSet]) {
        if let (Some(&first), false) = (from.first(), to.is_empty()) {
            from.iter().chain(to).for_each(|&other| _ = self.sets.union(first, other));
        }
    }

    /// Each of `from` becomes its like in `to`, if there are as many.
    fn pass(&mut self, from: &[AliasSet], to: &[AliasSet]) {
        match from.len() == to.len() {
            true => from.iter().zip(to).for_each(|(&from, &to)| _ = self.sets.union(from, to)),
            false => self.mix(from, to),
        }
    }

    fn bind_globals(&mut self, function: Op<'m>) {
        let attrs = function.attr("arg_attrs").and_then(Attr::as_array).unwrap_or_default();
        for (attrs, argument) in attrs.iter().zip(function.arguments()) {
            attrs.visit_symbols(&mut |global| {
                let global = self.name(global);
                self.sets.union(global, argument.id().index());
            });
        }
    }

    fn follow(&mut self, op: Op<'m>) {
        let operands = memory(op.operands());
        let results = memory(op.results());
        if let Some(name) = op.state_name() {
            let named = self.name(name);
            return self.mix(&[named], &[operands, results].concat());
        }
        for (block, passed) in op.successors() {
            let passed = memory(passed.filter_map(|operand| op.operand(operand)));
            self.pass(if passed.is_empty() { &operands } else { &passed }, &memory(block.arguments()));
        }
        let callees = op.callees();
        let bodies: Vec<Region<'m>> = op.regions().chain(callees.iter().filter_map(|(_, it)| it.region(0))).collect();
        for &body in &bodies {
            self.pass(&operands, &arguments(body));
            exits(body).for_each(|exit| self.pass(&exit, &results));
        }
        let is_loop = op.structure() == Structure::Loop || op.calling() == Some(Calling::Loop);
        let is_opaque = bodies.is_empty() || bodies.iter().any(|body| body.entry().is_none()) && !callees.is_empty();
        if is_loop || op.converted().is_some() {
            self.pass(&operands, &results);
        } else if is_opaque && !op.is_handle() && !results.is_empty() {
            let sources = if operands.is_empty() { vec![self.name(UNKNOWN_SOURCE)] } else { operands };
            self.mix(&sources, &results);
        }
    }
}
