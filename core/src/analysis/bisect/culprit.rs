//! Turns two runs whose outputs differ into a report on one op.

use super::BisectOptions;
use super::closeness::Deviation;
use super::locate::{Finding, Pair};
use super::outputs::Slot;
use super::recording::{Execution, Recording};
use super::runner::Run;
use super::twins::Twins;
use crate::analysis::diff::{Change, Diff, Difference};
use crate::analysis::dump::Dump;
use crate::ir::{Op, OpId};
use crate::tensor::{Tensor, distance, strides};
use crate::{Cancelled, Progress};

/// How many other ops a note names.
const MOST_NAMED: usize = 6;

/// The first snapshot whose results differ, and the first op there whose value goes wrong.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Culprit {
    pub snapshot: usize,
    /// The last snapshot before it that ran. Any between the two were skipped, and may be to blame instead.
    pub reference: usize,
    /// The snapshot whose header names the pass: see [`Dump::author`].
    pub author: Option<usize>,
    /// In the module of `snapshot`.
    pub op: OpId,
    pub op_name: String,
    pub line: usize,
    pub actual: Tensor,
    pub expected: Tensor,
    /// The op of `reference` that gave `expected`.
    pub expected_from: Option<OpId>,
    pub deviation: Deviation,
    /// What the pass did to the op, and to the constants that it takes.
    pub differences: Vec<Difference>,
    /// Whole sentences on what else the reader must know, such as other ops that may be at fault instead.
    pub notes: Vec<String>,
}

impl Culprit {
    /// How far each element is from the expected one, in row-major order. Empty if the shapes differ.
    pub fn errors(&self) -> Vec<f64> {
        if self.expected.shape() != self.actual.shape() {
            return Vec::new();
        }
        self.expected.reals().into_iter().zip(self.actual.reals()).map(|(old, new)| distance(old, new)).collect()
    }

    /// The row-major indices of the elements that are furthest off, worst first.
    pub fn worst(&self, most: usize) -> Vec<usize> {
        let errors = self.errors();
        let mut worst = Vec::new();
        for (index, &error) in errors.iter().enumerate().filter(|(_, error)| **error > 0.0) {
            worst.insert(worst.partition_point(|&other: &usize| errors[other] >= error), index);
            worst.truncate(most);
        }
        worst
    }

    /// The coordinates of a row-major index into `actual`.
    pub fn position(&self, index: usize) -> Vec<usize> {
        let shape = self.actual.shape();
        strides(shape).iter().zip(shape).map(|(&stride, &size)| index / stride.max(1) % size.max(1)).collect()
    }
}

fn place(op: Op<'_>) -> String {
    format!("{} at line {}", op.name(), op.line())
}

/// What the pass did to the op of an execution and to the constants that reach it, less the operands that still
/// have their old values.
fn what_changed(twins: &Twins<'_>, execution: &Execution) -> Vec<Difference> {
    let (diff, mut found) = (twins.diff, twins.diff.differences(execution.op));
    let old = twins.same_execution(execution);
    for (index, input) in execution.named_inputs() {
        let is_innocent = old.and_then(|old| old.input_at(index)).is_some_and(|old| twins.equals(old, input));
        found.retain(|it| !is_innocent || it.subject != format!("operand {index}"));
        let constant = twins.new.maker(twins.new.values[input].origin).filter(|maker| maker.operands.is_empty());
        if let Some(constant) = constant.filter(|it| diff.change_of_after(it.op) == Change::Changed) {
            let of_operand =
                |it: Difference| Difference { subject: format!("{} of operand {index}", it.subject), ..it };
            found.extend(diff.differences(constant.op).into_iter().map(of_operand));
        }
    }
    found.retain(|it| it.subject != "inside");
    found
}

/// The values in the scalar region of an op like `reduce` are not recorded. If nothing else about the op has
/// changed, the fault is the first change in there.
fn inside_region<'a>(twins: &Twins<'a>, execution: &Execution) -> Option<Op<'a>> {
    let (diff, old) = (twins.diff, twins.same_execution(execution).filter(|_| !execution.hands_on)?);
    let takes_the_same = old.inputs.iter().zip(&execution.inputs).all(|(&old, &new)| twins.equals(old, new));
    if !takes_the_same || diff.change_of_after(execution.op) == Change::Changed {
        return None;
    }
    let is_touched = |op: &Op<'_>| twins.is_touched(op.id());
    let mut inner = diff.after().op(execution.op).descendants().filter(|op| op.operands().len() > 0);
    let takes_new_constant = |op: &Op<'_>| {
        op.operands().filter_map(|it| it.producer()).any(|it| it.operands().len() == 0 && is_touched(&it))
    };
    inner.find(|op| is_touched(op) || takes_new_constant(op)).filter(|op| !op.is_implicit())
}

fn note_on_doubt(doubtful: &[Op<'_>]) -> Option<String> {
    let mut places: Vec<String> = doubtful.iter().take(MOST_NAMED).copied().map(place).collect();
    places.extend((doubtful.len() > MOST_NAMED).then(|| format!("and {} more", doubtful.len() - MOST_NAMED)));
    let opening = "Its operands come from new ops with no old value to be checked against, and the fault may be there";
    (!places.is_empty()).then(|| format!("{opening}: {}.", places.join(", ")))
}

/// Runs both again, keeping every value. `None` if the `wrong` outputs are only rounding that has added up.
pub(super) fn blame(
    dump: &Dump,
    [(reference, old), (snapshot, new)]: [(usize, &Run); 2],
    wrong: &[&Slot],
    options: &BisectOptions,
    progress: &Progress,
) -> Result<Option<Culprit>, Cancelled> {
    let record = |run: &Run| {
        let mut recording = Recording::with_values();
        // It ran before, so nothing else can stop it.
        let outputs = run.execute(&mut recording, options, progress).map_err(|_| Cancelled)?;
        let values: Vec<usize> =
            wrong.iter().filter_map(|slot| outputs.get(slot)).map(|it| recording.output(it)).collect();
        Ok((recording, values))
    };
    let ((before, old_values), (after, new_values)) = (record(old)?, record(new)?);
    let outputs: Vec<Pair> = old_values.into_iter().zip(new_values).map(|(old, new)| Pair { old, new }).collect();
    let diff = Diff::new(old.program.module().clone(), new.program.module().clone());
    let twins = &mut Twins::new([&before, &after], &diff, &new.program, options.tolerances);
    let (pair, execution, doubtful) = match twins.locate(&outputs, progress)? {
        Finding::Accumulated => return Ok(None),
        Finding::Op { pair, doubtful } => (pair, after.maker(pair.new), doubtful),
        Finding::Output(pair) => (pair, None, Vec::new()),
    };
    let mut op = execution.map(|it| diff.after().op(it.op)).or(new.entry().children().last()).unwrap_or(new.entry());
    let mut differences = execution.map_or_else(|| diff.differences(op.id()), |it| what_changed(twins, it));
    let mut notes = Vec::new();
    if let Some(inner) = execution.and_then(|execution| inside_region(twins, execution)) {
        notes.push(format!("It is the first change inside {}, whose result is the value shown.", place(op)));
        (op, differences) = (inner, diff.differences(inner.id()));
    }
    notes.extend(note_on_doubt(&doubtful.into_iter().map(|op| diff.after().op(op)).collect::<Vec<_>>()));
    if let Some(Slot::Variable(name)) = wrong.first() {
        notes.push(format!("No result is wrong, but {name} is left with another value."));
    }
    let (expected, actual) = (&before.values[pair.old].sample, &after.values[pair.new].sample);
    Ok(Some(Culprit {
        snapshot,
        reference,
        author: dump.author(snapshot, op.function().and_then(Op::symbol_name)),
        op: op.id(),
        op_name: op.name().into(),
        line: op.line(),
        actual: actual.tensor.clone(),
        expected: expected.tensor.clone(),
        expected_from: before.maker(before.values[pair.old].origin).map(|maker| maker.op),
        deviation: options.tolerances.deviation(expected, actual),
        differences,
        notes,
    }))
}
