//! What the values of a new run were in an old one: by the diff of their modules, and by what they hold.
//!
//! A value's *twin* is an old value that it equals. Its *former* is what its op gave in the old run.

use std::cell::Cell;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::closeness::{Sample, Tolerances};
use super::events::tensors;
use super::grain::Grain;
use super::recording::{Execution, Recording};
use crate::analysis::diff::{Change, Diff};
use crate::eval::{Program, cast};
use crate::ir::OpId;
use crate::tensor::Tensor;
use crate::{Cancelled, Progress};

/// How many old values of the same shape and about the same sum are tried as the twin of one new value.
const MOST_TRIED: usize = 24;
const MOST_SAMPLED: usize = 64;

/// Equal tensors have about the same.
fn sampled_sum(tensor: &Tensor) -> f64 {
    tensor.sampled_reals(MOST_SAMPLED).filter(|value| value.is_finite()).sum()
}

/// The values of a run that are no copies, by shape, and sorted by their sampled sums.
struct Catalogue<'a>(FxHashMap<&'a [usize], Vec<(f64, usize)>>);

impl<'a> Catalogue<'a> {
    fn of(recording: &'a Recording) -> Self {
        let mut by_shape = FxHashMap::<_, Vec<_>>::default();
        for (index, value) in recording.values.iter().enumerate().filter(|(_, value)| value.source.is_none()) {
            by_shape.entry(value.sample.tensor.shape()).or_default().push((sampled_sum(&value.sample.tensor), index));
        }
        by_shape.values_mut().for_each(|values| values.sort_by(|a, b| a.0.total_cmp(&b.0)));
        Self(by_shape)
    }

    /// The likeliest first.
    fn candidates(&self, tensor: &Tensor) -> impl Iterator<Item = usize> + use<> {
        let (alike, sum) = (self.0.get(tensor.shape()).map_or(&[][..], Vec::as_slice), sampled_sum(tensor));
        let middle = alike.partition_point(|other| other.0 < sum);
        let mut nearest =
            alike[middle.saturating_sub(MOST_TRIED / 2)..alike.len().min(middle + MOST_TRIED / 2)].to_vec();
        nearest.sort_by(|a, b| (a.0 - sum).abs().total_cmp(&(b.0 - sum).abs()));
        nearest.into_iter().map(|(_, value)| value)
    }
}

pub(super) struct Twins<'a> {
    pub old: &'a Recording,
    pub new: &'a Recording,
    pub diff: &'a Diff,
    program: &'a Arc<Program>,
    tolerances: Tolerances,
    catalogues: [Catalogue<'a>; 2],
    /// For each old value that is no copy, the executions that took it or a copy of it.
    takers: FxHashMap<usize, Vec<&'a Execution>>,
    /// For a new value, what its op gives on the old run's operands, where that was needed to find its twin.
    corrected: FxHashMap<usize, Sample>,
    twins: Vec<Option<usize>>,
    /// How many copies have been looked at for a wrong turn.
    pub walked: Cell<usize>,
}

impl<'a> Twins<'a> {
    /// Knows no twin until [`Self::search`] has run.
    pub(super) fn new(
        runs: [&'a Recording; 2],
        diff: &'a Diff,
        program: &'a Arc<Program>,
        tolerances: Tolerances,
    ) -> Self {
        let ([old, new], mut takers) = (runs, FxHashMap::<_, Vec<_>>::default());
        for execution in &old.executions {
            execution
                .named_inputs()
                .for_each(|(_, input)| takers.entry(old.values[input].origin).or_default().push(execution));
        }
        let (catalogues, (corrected, twins, walked)) = (runs.map(Catalogue::of), Default::default());
        Self { old, new, diff, program, tolerances, catalogues, takers, corrected, twins, walked }
    }

    /// With `forgives_drift`, a value also has the twin that it would have if its operands were exactly theirs.
    pub(super) fn search(&mut self, forgives_drift: bool, progress: &Progress) -> Result<(), Cancelled> {
        (self.twins, self.corrected) = Default::default();
        for (value, recorded) in self.new.values.iter().enumerate() {
            if progress.is_cancelled() {
                return Err(Cancelled);
            }
            if let Some(source) = recorded.source {
                self.twins.push(self.twins[source]);
                continue;
            }
            let mut twin = self.look_up(value, &recorded.sample);
            if let Some(sample) = (twin.is_none() && forgives_drift).then(|| self.on_old_operands(value)).flatten() {
                twin = self.look_up(value, &sample);
                self.corrected.insert(value, sample);
            }
            self.twins.push(twin);
        }
        Ok(())
    }

    fn look_up(&self, value: usize, sample: &Sample) -> Option<usize> {
        let is_twin = |&old: &usize| self.tolerances.are_twins(&self.old.values[old].sample, sample);
        let former = self.former(value).filter(is_twin).map(|old| self.old.values[old].origin);
        former.or_else(|| self.catalogues[0].candidates(&sample.tensor).find(is_twin))
    }

    /// Runs a value's op again on the twins of its operands, to tell its own error from what it inherits.
    fn on_old_operands(&self, value: usize) -> Option<Sample> {
        let maker = self.new.maker(value)?;
        let op = self.diff.after().op(maker.op);
        let (mut operands, mut is_different) = (maker.operands.clone(), false);
        for (position, input) in maker.named_inputs().filter(|&(_, input)| self.new.values[input].varies) {
            let twin = cast(self.old.tensor(self.twins[input]?), op.operand(position)?.ty()).ok()?;
            is_different |= Some(&twin) != operands[position].as_tensor();
            operands[position] = twin.into();
        }
        let results = is_different.then(|| self.program.evaluate(maker.op, &operands, false).ok())??;
        let tensor = (*tensors(&results).get(maker.outputs.iter().position(|&output| output == value)?)?).clone();
        let grains: Vec<Grain> = maker.inputs.iter().map(|&input| self.new.values[input].sample.grain).collect();
        Some(Sample { grain: Grain::of(&tensor, &grains), tensor })
    }

    /// Whether the pass added, changed or rewired an op of the new module.
    pub(super) fn is_touched(&self, op: OpId) -> bool {
        !matches!(self.diff.change_of_after(op), Change::Same | Change::Moved)
    }

    pub(super) fn has_twin(&self, value: usize) -> bool {
        self.twins[value].is_some()
    }

    pub(super) fn equals(&self, old: usize, new: usize) -> bool {
        let samples = [Some(&self.new.values[new].sample), self.corrected.get(&self.new.values[new].origin)];
        samples.into_iter().flatten().any(|sample| self.tolerances.are_twins(&self.old.values[old].sample, sample))
    }

    pub(super) fn are_equal_old(&self, a: usize, b: usize) -> bool {
        let [a, b] = [a, b].map(|old| &self.old.values[old]);
        a.origin == b.origin || self.tolerances.are_twins(&a.sample, &b.sample)
    }

    /// Whether the new run has this old value anywhere.
    pub(super) fn is_still_computed(&self, old: usize) -> bool {
        self.catalogues[1].candidates(self.old.tensor(old)).any(|new| self.equals(old, new))
    }

    pub(super) fn same_shape(&self, old: usize, new: usize) -> bool {
        self.old.tensor(old).shape() == self.new.tensor(new).shape()
    }

    /// The same round of the same op in the old run.
    pub(super) fn same_execution(&self, execution: &Execution) -> Option<&'a Execution> {
        self.old.execution(self.diff.to_before(execution.op)?, execution).filter(|old| lines_up(old, execution))
    }

    /// That, or the same round of the op that this one has replaced.
    fn similar_execution(&self, execution: &Execution) -> Option<&'a Execution> {
        self.old.execution(self.diff.follow_back(execution.op)?, execution).filter(|old| lines_up(old, execution))
    }

    /// What `old` gave in the place where the value's own op gave it.
    fn in_place_of(&self, value: usize, old: &Execution) -> Option<usize> {
        old.outputs.get(self.new.maker(value)?.outputs.iter().position(|&output| output == value)?).copied()
    }

    pub(super) fn former(&self, value: usize) -> Option<usize> {
        self.in_place_of(value, self.same_execution(self.new.maker(value)?)?)
    }

    /// Its former, or else what the op that its own has replaced gave.
    pub(super) fn predecessor(&self, value: usize) -> Option<usize> {
        self.in_place_of(value, self.similar_execution(self.new.maker(value)?)?)
    }

    /// What an op of the same name gave on the same operand, as before inlining; else its predecessor.
    pub(super) fn likely_former(&self, value: usize) -> Option<usize> {
        let maker = self.new.maker(value)?;
        let name = self.diff.after().op(maker.op).name();
        let varying = maker.inputs.iter().filter(|&&input| self.new.values[input].varies);
        let takers = varying.filter_map(|&input| self.takers.get(&self.twins[input]?)).flatten().take(MOST_TRIED);
        let namesakes = takers.filter(|old| self.diff.before().op(old.op).name() == name);
        let mut candidates = namesakes.filter_map(|old| self.in_place_of(value, old)).chain(self.predecessor(value));
        // What prepares weights has no twin to go by, and may rightly differ from what it replaces.
        candidates
            .find(|&old| self.same_shape(old, value) && (self.new.values[value].varies || self.old.values[old].varies))
    }
}

/// Once a call or a loop has gained or lost an operand, its positions say nothing.
fn lines_up(old: &Execution, new: &Execution) -> bool {
    !new.hands_on || old.inputs.len() == new.inputs.len()
}
