//! Which ops share a box, in every view: a single-op island and its op, a reduction and its one-op body, and a
//! single-use constant and its user.

use crate::ir::{Definition, Module, Op, OpId, Value};

/// An op with more constants than this keeps them as boxes, rather than grow into a tower.
const MOST_CONSTANTS: usize = 24;

pub(super) struct Folding {
    /// By op: the op after which its box is named.
    hosts: Vec<OpId>,
    /// By op: whether it is an island that only wraps its first child.
    wraps: Vec<bool>,
}

impl Folding {
    pub(super) fn new(module: &Module) -> Self {
        let hosts = module.ops().map(Op::id).collect();
        let mut this = Self { hosts, wraps: vec![false; module.ops().len()] };
        for op in module.ops().filter(|op| op.regions().len() == 1) {
            if let Some(inner) = op.wrapped() {
                this.wraps[op.id().index()] = true;
                this.hosts[op.id().index()] = inner.id();
                op.children().for_each(|inside| this.hosts[inside.id().index()] = inner.id());
            } else if op.reducer().is_some() {
                op.descendants().for_each(|inside| this.hosts[inside.id().index()] = op.id());
            }
        }
        let mut constants = Vec::new();
        for user in module.ops() {
            if this.host(user.id()) != user.id() || user.regions().len() > 0 && user.reducer().is_none() {
                continue;
            }
            constants.clear();
            constants.extend(user.operands().filter_map(|value| this.foldable_constant(value, user)));
            if constants.len() <= MOST_CONSTANTS {
                for op in constants.iter().flat_map(|op| std::iter::once(*op).chain(op.descendants())) {
                    this.hosts[op.id().index()] = user.id();
                }
            }
        }
        this
    }

    /// The constant, or the island around it, if `user` is all that needs it and lies in the same block.
    fn foldable_constant<'m>(&self, value: Value<'m>, user: Op<'m>) -> Option<Op<'m>> {
        let outer = value.producer().filter(|op| op.operands().len() == 0)?;
        let constant = self.wrapped(outer).unwrap_or(outer);
        let is_alone = value.uses().all(|other| other.op == user)
            && outer.results().all(|result| result == value || result.uses().len() == 0);
        let is_plain = constant.is_constant() && constant.regions().len() == 0 && constant.results().len() == 1;
        let is_beside = outer.block() == self.wrapper(user).unwrap_or(user).block();
        (is_alone && is_plain && is_beside && !value.ty().is_control()).then_some(outer)
    }

    pub(super) fn host(&self, op: OpId) -> OpId {
        self.hosts[op.index()]
    }

    /// The op in a single-op island.
    pub(super) fn wrapped<'m>(&self, island: Op<'m>) -> Option<Op<'m>> {
        self.wraps[island.id().index()].then(|| island.module().op(OpId::new(island.id().index() + 1)))
    }

    /// The single-op island around an op.
    pub(super) fn wrapper<'m>(&self, op: Op<'m>) -> Option<Op<'m>> {
        let before = op.id().index().checked_sub(1).filter(|&before| self.wraps[before])?;
        Some(op.module().op(OpId::new(before)))
    }

    /// The op that a single-op island or its yield stands for; any other op stands for itself.
    pub(super) fn principal<'m>(&self, op: Op<'m>) -> Op<'m> {
        if self.host(op.id()) == op.id() {
            return op;
        }
        self.wrapped(op).or_else(|| self.wrapped(op.parent()?)).unwrap_or(op)
    }

    /// The result of a wrapped op that its island hands on as `value`.
    pub(super) fn unwrap<'m>(&self, value: Value<'m>) -> Value<'m> {
        match value.definition() {
            Definition::Result(island, _) if self.wraps[island.id().index()] => value.unwrapped(),
            _ => value,
        }
    }
}
