//! The reproducer of an op that loses accuracy.

use super::extracts::command;
use super::reductions::op_title;
use super::{Illustration, Provenance, Reproducer};
use crate::Progress;
use crate::analysis::accuracy::{AccuracyOptions, Column, Comparison, TensorError};
use crate::analysis::slice::{ExtractError, RunStart, extract};
use crate::eval::{Given, Program};
use crate::ir::OpId;
use crate::view::scene::Overlay;

fn figures(row: &TensorError) -> String {
    let measured = Column::MAIN.iter().filter(|column| column.figure(row).is_some());
    let each = measured.map(|column| format!("{} {}", column.title().to_lowercase(), column.text(row)));
    each.collect::<Vec<_>>().join(", ")
}

impl Reproducer {
    /// An op with those that round its operands: the `chosen` one if it has a row, or else the worst. `start` is the
    /// comparison's first run.
    pub fn of_loss(
        comparison: &Comparison,
        chosen: Option<OpId>,
        start: &RunStart,
        progress: &Progress,
    ) -> Result<Self, ExtractError> {
        let whole = comparison.quantized();
        let mut rows = comparison.rows().iter().filter(|row| !whole.op(row.op).is_function());
        let row = rows.clone().find(|row| Some(row.op) == chosen).or_else(|| rows.next()).ok_or(ExtractError::Empty)?;
        let op = whole.op(row.op);
        let givers = op.operands().filter_map(|operand| operand.producer()).filter(|giver| !giver.is_constant());
        let mut ops: Vec<OpId> = givers.chain([op]).map(|op| op.id()).collect();
        ops.sort();
        ops.dedup();
        let part = extract(whole, &ops, Some(start), None, progress)?;

        let options = AccuracyOptions {
            inputs: Given::of_tensors(&part.inputs),
            limits: start.settings.limits,
            precision: comparison.precision(),
            effort: 0.0,
            ..AccuracyOptions::default()
        };
        let again = Comparison::new(None, &Program::new(part.excerpt.module.clone()), &options, progress);
        progress.report(1, 1)?;
        let shown = part.excerpt.copy_of(row.op).map(|op| op.id());
        let here = again.iter().flat_map(Comparison::rows).find(|row| Some(row.op) == shown);

        let mut finding = vec![format!("In the model: {}.", figures(row))];
        finding.extend(comparison.why(row));
        finding.extend(here.map(|row| format!("Here, against itself in float: {}.", figures(row))));
        let caveats = [
            again.as_ref().err().map(|cause| format!("By themselves, the ops cannot be compared: {cause}.")),
            (comparison.outputs().samples > 1).then(|| "Its values are those of the first sample.".into()),
            comparison
                .float()
                .map(|_| "It lacks the float weights, so what their rounding loses does not show.".into()),
        ];
        let overlay = again.as_ref().ok().map(|again| Overlay::of_error(again, Column::Added, None, None));
        let illustration = Illustration::new(&part.excerpt.module, overlay, shown);
        let commands = vec![command("compare", &part, Some(start), &[])];
        let provenance =
            Provenance { name: whole.source().name().into(), has_given_inputs: comparison.has_given_inputs() };
        let mut reproducer = Self::of_extract(part, whole, Some(start), provenance);
        reproducer.facts[0] = ("Op", format!("{}, line {}", op_title(op), op.line()));
        reproducer.caveats.extend(caveats.into_iter().flatten());
        Ok(Self { title: "An op loses accuracy", finding, commands, illustration, ..reproducer })
    }
}
