//! Finds changes that gave the same values only because of the inputs, by running single ops on other operands.

use std::sync::Arc;

use super::evidence::Observed;
use super::reasons::Doubt;
use super::run::Fate;
use crate::analysis::contrast::events::{runs_others, tensors};
use crate::analysis::contrast::recording::{Execution, Recording};
use crate::analysis::contrast::rerun::{Arithmetic, rerun};
use crate::analysis::contrast::twins::Twins;
use crate::analysis::contrast::{Sample, Undefined};
use crate::analysis::diff::Change;
use crate::eval::Program;
use crate::ir::{FloatKind, Op, OpId};
use crate::ops::{Effect, Family, Structure};
use crate::tensor::{DType, Tensor};

/// An op is tried on its operands times each of these.
const STRETCHES: [f64; 2] = [1000.0, -1000.0];

/// What an op gives if the floats that it takes, but for constants, are so many times as large. Zeros count as ones.
fn stretched(program: &Arc<Program>, run: &Recording, execution: &Execution, factor: f64) -> Option<[Tensor; 2]> {
    let larger = |position: usize| {
        let input = execution.input_at(position).filter(|&input| run.values[input].varies)?;
        let tensor = Some(run.tensor(input)).filter(|tensor| tensor.dtype().is_float())?;
        let values: Vec<f64> =
            tensor.floats().iter().map(|&value| if value == 0.0 { factor } else { value * factor }).collect();
        Tensor::from_floats(tensor.element(), tensor.shape(), &values).ok()
    };
    let operands: Vec<Option<Tensor>> = (0..execution.operands.len()).map(larger).collect();
    let first = operands.iter().flatten().next()?.clone();
    let results = rerun(program, execution.op, &execution.operands, &|at| operands[at].as_ref(), Arithmetic::Declared)?;
    Some([first, tensors(&results).first().copied()?.clone()])
}

impl Observed<'_> {
    fn agree_where_defined(&self, old: Tensor, new: Tensor) -> bool {
        self.tolerances.ignoring(Undefined::NanOrInfinite).agree(&Sample::fine(old), &Sample::fine(new))
    }

    fn all_equal(&self, old: &[usize], new: &[usize]) -> bool {
        old.len() == new.len() && old.iter().zip(new).all(|(&old, &new)| self.twins.equals(old, new))
    }
}

/// Whether an op that took and gave what its predecessor did is another function all the same, as ReLU and ReLU6.
pub(super) fn differs_on_other_values(observed: &Observed<'_>, new: &Execution) -> bool {
    let twins = observed.twins;
    let is_rewritten = matches!(twins.diff.change_of_after(new.op), Change::Added | Change::Changed);
    let is_quantized = new.outputs.iter().any(|&output| twins.new.values[output].sample.grain.is_quantized);
    let is_plain = is_rewritten && !is_quantized && !runs_others(twins.diff.after().op(new.op));
    let Some(old) = twins.similar_execution(new).filter(|_| is_plain) else { return false };
    if !observed.all_equal(&old.inputs, &new.inputs) || !observed.all_equal(&old.outputs, &new.outputs) {
        return false;
    }
    STRETCHES.into_iter().any(|factor| {
        let before = stretched(observed.programs[0], twins.old, old, factor);
        let results = before.zip(stretched(observed.programs[1], twins.new, new, factor));
        results.is_some_and(|([_, old], [_, new])| !observed.agree_where_defined(old, new))
    })
}

fn has_effect(op: Op<'_>) -> bool {
    matches!(op.effect(), Effect::Writes | Effect::Sends | Effect::Unknown) && !op.is_terminator()
}

fn branch_around(op: Op<'_>) -> Option<Op<'_>> {
    op.parent().filter(|parent| parent.structure() == Structure::Branch)
}

/// Whether the removal of an op can leave every value that is computed as it was, and still be a fault.
pub(super) fn may_be_missed(op: Op<'_>) -> bool {
    has_effect(op) || branch_around(op).is_some() || matches!(op.family(), Family::Activation | Family::Elementwise)
}

pub(super) fn of_removed(observed: &Observed<'_>, op: Op<'_>) -> Result<(), Doubt> {
    let Twins { old, diff, .. } = observed.twins;
    match observed.runs[0].fate(op.id()) {
        Fate::Unknown if has_effect(op) => return Err(Doubt::Unsupported),
        Fate::NotRun => {
            let depends_on_inputs = |branch: Op<'_>| {
                old.executions_of(branch.id()).filter_map(|it| it.input_at(0)).any(|test| old.values[test].varies)
            };
            let is_folded = branch_around(op).is_some_and(|it| diff.follow(it.id()).is_none() && depends_on_inputs(it));
            let is_lost = is_folded || has_effect(op) && branch_around(op).is_none_or(depends_on_inputs);
            return if is_lost { Err(Doubt::NotRun) } else { Ok(()) };
        }
        _ => {}
    }
    let is_idle = |execution: &Execution| {
        let taken = execution.inputs.iter().find(|&&input| old.values[input].varies);
        taken.zip(execution.outputs.first()).is_some_and(|(&taken, &given)| old.tensor(taken) == old.tensor(given))
    };
    let first = old.executions_of(op.id()).next().filter(|_| old.executions_of(op.id()).all(is_idle));
    let acts = |factor: f64| {
        let results = first.and_then(|first| stretched(observed.programs[0], old, first, factor));
        results.is_some_and(|[taken, given]| !observed.agree_where_defined(given, taken))
    };
    if STRETCHES.into_iter().any(acts) { Err(Doubt::Unreached) } else { Ok(()) }
}

/// Values that lie between two tensors', each at a place of its own.
fn blend(old: &Tensor, new: &Tensor) -> Option<Tensor> {
    let mut random = fastrand::Rng::with_seed(0);
    if !new.element().expressed().is_float() {
        let ints = old
            .ints()
            .iter()
            .zip(new.ints().iter())
            .map(|(&a, &b)| if random.bool() { a } else { b })
            .collect::<Vec<_>>();
        return Tensor::from_ints(new.element(), new.shape(), &ints).ok();
    }
    let reals: Vec<f64> = old.reals().iter().zip(new.reals()).map(|(a, b)| a + (b - a) * random.f64()).collect();
    Tensor::from_floats(DType::Float(FloatKind::F64), new.shape(), &reals).ok()
}

/// Whether an op gives what it gave although one operand differs, and would for anything in between. A sum of a
/// reversed tensor is also the same, but only because the pass kept it so.
fn masks(observed: &Observed<'_>, new: &Execution) -> Option<()> {
    let twins = observed.twins;
    let old = twins.similar_execution(new)?;
    let pairs = new.named_inputs().filter_map(|(position, input)| Some((position, old.input_at(position)?, input)));
    let mut differing =
        pairs.filter(|&(_, old, new)| twins.twin(new) != Some(twins.old.values[old].origin) && !twins.equals(old, new));
    let (position, was, is) = differing.next().filter(|_| differing.next().is_none())?;
    let given = &twins.new.values[*new.outputs.first()?].sample;
    let op = twins.diff.after().op(new.op);
    let only_passes_on = op.converted().is_some() || op.family() == Family::Movement && new.inputs.len() == 1;
    if only_passes_on || !twins.same_shape(was, is) || !observed.all_equal(&old.outputs, &new.outputs) {
        return None;
    }
    let between = blend(twins.old.tensor(was), twins.new.tensor(is))?;
    let operand = |at: usize| (at == position).then_some(&between);
    let results = rerun(observed.programs[1], new.op, &new.operands, &operand, Arithmetic::Declared)?;
    let result = Sample::new(tensors(&results).first().copied()?.clone(), given.grain);
    twins.tolerances.agree(given, &result).then_some(())
}

/// The ops at which a difference between the runs is lost.
pub(super) fn masking_ops(observed: &Observed<'_>) -> Vec<OpId> {
    let firsts = observed.twins.new.executions.iter().filter(|it| !it.hands_on && it.round == 0);
    firsts.filter(|execution| masks(observed, execution).is_some()).map(|execution| execution.op).collect()
}
