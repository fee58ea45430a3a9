//! What a brief view of lowered code says in words, and so does not draw.
//!
//! Every subscript uses a loop's counter, and every access its buffer's allocation. As edges, those would cross the whole
//! picture and tell nothing. A view with every box open draws them all.

use super::flow::Dependency;
use super::{DependencyRole, Flow, Graph, details};
use crate::ir::{Definition, Op, Value};
use crate::ops::Structure;

/// An op with more operands has no room to name them.
const MOST_OPERANDS: usize = 24;

fn is_counter(value: Value<'_>) -> bool {
    matches!(value.definition(), Definition::Argument(block, index)
        if block.region().entry() == Some(block) && index < block.parent().counter_count())
}

fn is_number(value: Value<'_>) -> bool {
    value.ty().shaped().is_none() && value.producer().is_some_and(|op| op.is_constant() && details::value(op).is_some())
}

/// Whether the operand is a counter or a number that its user's bounds or subscripts spell out.
fn is_spelled(user: Op<'_>, operand: usize) -> bool {
    let count = user.own_operands().len();
    let has_place = || match user.counter_count() {
        0 => user.first_subscript().is_some_and(|first| operand >= first),
        counters => operand + (user.arguments().len() - counters) < count,
    };
    count <= MOST_OPERANDS
        && has_place()
        && user.own_operands().nth(operand).is_some_and(|it| is_counter(it) || is_number(it))
}

impl Graph {
    /// Whether its user's words or memory edges tell of an operand, so that it needs neither an edge nor a row.
    pub(super) fn is_told(&self, user: Op<'_>, operand: usize) -> bool {
        let is_view = || user.operand(operand).and_then(|value| value.producer()?.viewed()).is_some();
        self.flow.has_contents(user.id(), operand) && !is_view() || is_spelled(user, operand)
    }

    /// Whether a brief view leaves this edge out. One from a constant stays unless the view `is_quiet`.
    pub(super) fn is_left_out(&self, edge: &Dependency, is_quiet: bool) -> bool {
        let user = self.module.op(edge.user);
        let is_constant = || user.operand(edge.operand as usize).and_then(Value::producer).is_some_and(Op::is_constant);
        matches!((edge.flow, edge.role), (Flow::Data, DependencyRole::Operand | DependencyRole::Feed))
            && self.is_told(user, edge.operand as usize)
            && (is_quiet || !is_constant())
    }
}

/// Whether it is a counter that the title of its loop stands for.
pub(super) fn is_only_named(argument: Value<'_>) -> bool {
    is_counter(argument) && argument.uses().all(|used| is_spelled(used.op, used.operand))
}

/// Whether it is a terminator that hands nothing on.
pub(super) fn is_silent(end: Op<'_>) -> bool {
    let ends_structure = end.parent().is_some_and(|op| matches!(op.structure(), Structure::Loop | Structure::Branch));
    ends_structure && end.operands().len() + end.successors().len() == 0
}

/// Whether its box says enough while it is closed.
pub(super) fn is_summarised(op: Op<'_>) -> bool {
    let is_outermost = || op.parent().is_some_and(|parent| parent.counter_count() == 0);
    let is_nest =
        || op.results().len() == 0 || op.children().any(|child| child.counter_count() > 0 || child.is_structured());
    let is_most_of_parent =
        || op.parent().is_none_or(|parent| 2 * op.descendants().len() >= parent.descendants().len());
    op.is_structured() || op.counter_count() > 0 && is_outermost() && is_nest() && !is_most_of_parent()
}
