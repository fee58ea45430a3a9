//! Ops that only fetch or shape an operand, and so are a row in each of their users unless every op is asked for:
//! constants, empty tensors and buffers, broadcasts, reshaped constants, and reads of variables that are never written.

use petgraph::graph::NodeIndex;
use rustc_hash::FxHashSet;

use super::flow::Dependency;
use super::folding::Folding;
use super::{Flow, Graph};
use crate::ir::{Fidelity, Module, Op, OpId, Use, Value, ValueId};
use crate::ops::{Effect, Family, Motif};

/// A longer chain of them is a computation of its own.
const LONGEST_CHAIN: u8 = 4;

#[derive(Clone, Copy, Default)]
struct Aside {
    /// How many lead up to it, itself included. 0 for any other op.
    length: u8,
    /// The value that a broadcast spreads, unless it too is fixed before the function runs.
    origin: Option<ValueId>,
}

pub(super) struct Asides {
    /// By op.
    asides: Vec<Aside>,
    /// By op: the op in whose box it counts. For one that is repeated, that is its first user.
    hosts: Vec<OpId>,
    /// By op: whether it has a box that can hold rows.
    holds_rows: Vec<bool>,
    /// Arguments and handles that are only read, or only passed to calls.
    variables: FxHashSet<ValueId>,
}

impl Asides {
    pub(super) fn new(graph: &Graph) -> Self {
        let Graph { module, folding, .. } = graph;
        let holds_rows = |op: Op<'_>| {
            folding.host(op.id()) == op.id()
                && (op.regions().len() == 0 || op.reducer().is_some() || op.is_structured())
                && (!op.is_terminator() || op.parent().is_some_and(Op::is_structured))
        };
        let mut this = Self {
            asides: vec![Aside::default(); module.ops().len()],
            hosts: module.ops().map(Op::id).collect(),
            holds_rows: module.ops().map(holds_rows).collect(),
            variables: FxHashSet::default(),
        };
        this.find_variables(module, folding);
        for op in module.ops() {
            this.asides[op.id().index()] = this.classify(op, folding).unwrap_or_default();
        }
        for op in module.ops().rev().filter(|op| this.asides[op.id().index()].length > 0) {
            let mut users = given(op, folding).into_iter().flat_map(Value::uses);
            let needs_no_edge =
                |used: Use<'_>| this.holds_rows[used.op.id().index()] || graph.is_told(used.op, used.operand);
            if let Some(first) = users.clone().next().filter(|_| users.all(needs_no_edge)) {
                this.hosts[op.id().index()] = this.hosts[first.op.id().index()];
            }
        }
        for op in module.ops().map(Op::id).filter(|&op| folding.host(op) != op) {
            this.hosts[op.index()] = this.hosts[folding.host(op).index()];
        }
        this
    }

    fn find_variables(&mut self, module: &Module, folding: &Folding) {
        let handles = module.ops().filter(|op| op.is_handle() && op.operands().len() == 0);
        let handles = handles.filter_map(|op| Some((given(op, folding)?, op.state_name())));
        let arguments = module.functions().flat_map(Op::arguments).map(|argument| (argument, None));
        let is_calm_as = |value: Value<'_>| {
            let users = || value.uses().map(|used| used.op);
            users().all(|user| self.holds_rows[user.id().index()])
                && (users().all(|user| user.effect() == Effect::Reads) || users().all(|user| user.calling().is_some()))
        };
        let is_calm = |value: Value<'_>| is_calm_as(recast(value, folding).unwrap_or(value));
        let used = handles.chain(arguments).filter(|(value, _)| value.ty().is_resource() && value.uses().len() > 0);
        let (calm, restless): (Vec<_>, Vec<_>) = used.partition(|&(value, _)| is_calm(value));
        let written: FxHashSet<&str> = restless.into_iter().filter_map(|(_, name)| name).collect();
        let calm = calm.into_iter().filter(|(_, name)| name.is_none_or(|name| !written.contains(name)));
        let calm = calm.flat_map(|(value, _)| std::iter::once(value).chain(recast(value, folding)));
        self.variables = calm.map(Value::id).collect();
    }

    fn classify(&self, op: Op<'_>, folding: &Folding) -> Option<Aside> {
        let is_fixed = op.is_constant() || op.operands().len() == 0 && (op.is_blank() || op.allocates());
        let is_fetch = is_fixed || op.result(0).is_some_and(|result| result.ty().is_resource());
        let is_reshape = op.keeps_channels() || op.family() == Family::Movement && op.converted().is_some();
        let is_literal = op.is_constant() && op.fidelity() == Fidelity::Approximate && op.operands().len() == 0;
        let motif = op.motif().filter(|motif| matches!(motif, Motif::Broadcast | Motif::VariableRead));
        if !(is_fetch || is_reshape || motif.is_some()) || op.fidelity() != Fidelity::Exact && !is_literal {
            return None;
        }
        let value = given(op, folding).filter(|value| value.uses().all(|used| used.op.id() > op.id()))?;
        let fixed = Aside { length: 1, origin: None };
        if is_fetch {
            return (is_fixed || self.is_variable(value)).then_some(fixed);
        }
        let input = op.operand(0)?;
        if motif == Some(Motif::VariableRead) {
            return self.is_variable(input).then_some(fixed);
        }
        let of = |value: Value<'_>| Some(self.asides[self.producer(value, folding)?.id().index()]);
        let before = of(input).unwrap_or(Aside { length: 0, origin: Some(input.id()) });
        let has_fixed_shape =
            op.operands().skip(1).all(|shape| of(shape).is_some_and(|it| it.length == 1 && it.origin.is_none()));
        let folds = has_fixed_shape && before.length < LONGEST_CHAIN && (motif.is_some() || before.origin.is_none());
        (folds && !self.is_variable(input)).then_some(Aside { length: before.length + 1, ..before })
    }

    /// The aside that gives a value.
    pub(super) fn producer<'m>(&self, value: Value<'m>, folding: &Folding) -> Option<Op<'m>> {
        Some(folding.principal(value.producer()?)).filter(|op| self.asides[op.id().index()].length > 0)
    }

    pub(super) fn host(&self, op: OpId) -> OpId {
        self.hosts[op.index()]
    }

    pub(super) fn is_variable(&self, value: Value<'_>) -> bool {
        self.variables.contains(&value.id())
    }
}

impl Graph {
    pub(super) fn asides(&self) -> &Asides {
        self.asides.get_or_init(|| Asides::new(self))
    }

    /// The value whose edge is drawn to `user` for its operand `value`; none if a row says it all.
    pub(super) fn drawn_operand<'m>(&self, user: OpId, value: Value<'m>) -> Option<Value<'m>> {
        let all = self.asides();
        if all.asides[user.index()].length > 0 && all.host(user) != user || all.is_variable(value) {
            return None;
        }
        match all.producer(value, &self.folding).filter(|_| all.holds_rows[user.index()]) {
            Some(aside) => Some(value.module().value(all.asides[aside.id().index()].origin?)),
            None => Some(value),
        }
    }

    /// Where an edge starts and what it carries, in a view with or without asides as rows.
    pub(super) fn drawn_source(
        &self,
        source: NodeIndex,
        edge: &Dependency,
        is_quiet: bool,
    ) -> Option<(NodeIndex, Option<ValueId>)> {
        let Dependency { flow, user, value, .. } = *edge;
        let Some(given) = value.filter(|_| is_quiet && flow == Flow::Data) else { return Some((source, value)) };
        let drawn = self.drawn_operand(user, self.module.value(given))?;
        Some((if drawn.id() == given { source } else { self.flow.source(drawn)? }, Some(drawn.id())))
    }

    /// The ops of the row that an operand is, beginning with the one that gives it. Empty if it is no row.
    pub(super) fn asides_behind<'m>(&self, user: OpId, value: Value<'m>) -> Vec<Op<'m>> {
        let all = self.asides();
        let mut ops: Vec<Op<'m>> =
            all.producer(value, &self.folding).filter(|_| all.holds_rows[user.index()]).into_iter().collect();
        let mut done = 0;
        while let Some(&op) = ops.get(done) {
            ops.extend(op.operands().filter_map(|operand| all.producer(operand, &self.folding)));
            done += 1;
        }
        ops
    }
}

/// A variable under another type, if that is all that it is used for.
fn recast<'m>(variable: Value<'m>, folding: &Folding) -> Option<Value<'m>> {
    let cast = variable.uses().next().filter(|_| variable.uses().len() == 1)?.op;
    let is_cast = cast.family() == Family::Movement && cast.operands().len() == 1;
    given(cast, folding).filter(|result| is_cast && result.ty().is_resource() && result.uses().len() > 0)
}

/// The one value that an op gives, through its island if it has one, provided that nothing else ties it down.
fn given<'m>(op: Op<'m>, folding: &Folding) -> Option<Value<'m>> {
    let outer = folding.wrapper(op).unwrap_or(op);
    let is_plain = op.results().len() == 1 && op.regions().len() == 0 && (outer == op || outer.operands().len() == 0);
    let is_alone = outer.results().skip(1).all(|control| control.uses().len() == 0);
    outer.result(0).filter(|value| is_plain && is_alone && !value.ty().is_control())
}
