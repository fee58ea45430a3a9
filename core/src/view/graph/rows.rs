//! The rows of a box: the constants, broadcasts and variables that are drawn inside their user.

use super::captions::Captioner;
use super::wording::{short_type, shorten};
use super::{Caption, ConstantRow, details, formulas};
use crate::ir::{Fidelity, Op, Value};
use crate::ops::Motif;
use crate::wording::counted;

/// A box with more says only how many more it has.
const MOST_ROWS: usize = 24;
const MOST_NAMED_VARIABLES: usize = 2;

impl<'t> Captioner<'t> {
    /// Returns the first doubt about the text of one of them.
    pub(super) fn add_rows(&mut self, op: Op<'t>, caption: &mut Caption) -> Fidelity {
        let graph = &*self.tree.graph;
        let is_quiet = self.tree.nesting.is_quiet;
        let mut fidelity = Fidelity::Exact;
        let mut variables = Vec::new();
        let mut more = 0;
        for (index, value) in op.operands().enumerate() {
            if is_quiet && graph.asides().is_variable(value) {
                variables.push(value);
                continue;
            }
            if is_quiet && graph.is_told(op, index) {
                continue;
            }
            let Some(source) = value.producer().map(|producer| graph.folding.principal(producer)) else { continue };
            let mut behind = if is_quiet { graph.asides_behind(op.id(), value) } else { Vec::new() };
            if behind.is_empty()
                && source != op
                && graph.folding.host(source.id()) == op.id()
                && !op.contains(source.id())
            {
                behind.push(source);
            }
            if behind.is_empty() {
                continue;
            }
            let operand = match op.operand_name(index) {
                _ if op.is_structured() => formulas::operand_letter(op, index),
                name => name.map_or_else(|| format!("#{index}"), Into::into),
            };
            if let Some(row) = caption.rows.iter_mut().find(|row| row.op == source.id()) {
                row.operand = shorten(&format!("{}, {operand}", row.operand), 20);
            } else if caption.rows.len() < MOST_ROWS {
                let text = self.row_text(source, behind.len());
                let behind = behind[1..].iter().map(|op| op.id()).collect();
                caption.rows.push(ConstantRow { op: source.id(), behind, operand, text });
            } else {
                more += 1;
            }
            if fidelity == Fidelity::Exact {
                fidelity = source.fidelity();
            }
        }
        match variables.len() {
            ..=MOST_NAMED_VARIABLES => caption.details.extend(variables.into_iter().map(|it| self.variable_name(it))),
            count => caption.details.push(counted(count, "variable")),
        }
        caption.details.extend((more > 0).then(|| counted(more, "more operand")));
        fidelity
    }

    fn variable_name(&mut self, variable: Value<'_>) -> String {
        let variable = variable.producer().and_then(|cast| cast.unwrapped().operand(0)).unwrap_or(variable);
        let shared = variable.producer().and_then(|handle| handle.unwrapped().state_name()).map(String::from);
        let name = shared.or_else(|| self.value_name(variable)).unwrap_or_else(|| format!("%{}", variable.name()));
        shorten(name.trim_start_matches('@'), 28)
    }

    /// What the first of a chain of at most `length` ops gives, and what the last does to it.
    fn row_text(&mut self, last: Op<'t>, length: usize) -> String {
        let graph = &*self.tree.graph;
        let before =
            |op: &Op<'t>| graph.asides().producer(op.operand(0).filter(|it| !it.ty().is_resource())?, &graph.folding);
        let first = std::iter::successors(Some(last), before).take(length).last().unwrap_or(last);
        let ty = |op: Op<'_>| op.result(0).map(|result| short_type(result.ty())).unwrap_or_default();
        let given = match (first.motif(), first.operand(0)) {
            (Some(Motif::VariableRead), Some(variable)) => format!("{} {}", self.variable_name(variable), ty(first)),
            (_, Some(_)) => return format!("broadcast to {}", ty(last)),
            (_, None) => details::of_constant(first),
        };
        match last.motif() {
            _ if last == first => given,
            Some(Motif::Broadcast) => format!("{given}, broadcast"),
            _ => format!("{given}, {}", shorten(last.short_name(), 16)),
        }
    }
}
