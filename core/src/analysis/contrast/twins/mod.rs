//! What the values of a new run were in an old one: by the diff of their modules, and by what they hold.
//!
//! A value's *twin* is an old value that it equals. Its *former* is what its op gave in the old run.

mod search;

use std::cell::{Cell, OnceCell};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::catalogue::Catalogue;
use super::grain::Sample;
use super::recording::{Execution, Recording};
use super::tolerance::{Dullness, Tolerances};
use crate::analysis::diff::Diff;
use crate::eval::Program;
use crate::tensor::Tensor;

/// How many old values of the same shape and about the same sum are tried as the twin of one new value.
const MOST_TRIED: usize = 24;
const MOST_SAMPLED: usize = 64;

/// Equal tensors have about the same.
pub(in crate::analysis) fn sampled_sum(tensor: &Tensor) -> f64 {
    tensor.sampled_reals(MOST_SAMPLED).filter(|value| value.is_finite()).sum()
}

fn catalogue(run: &Recording) -> Catalogue<&[usize], usize> {
    run.originals().map(|value| (run.tensor(value).shape(), sampled_sum(run.tensor(value)), value)).collect()
}

#[derive(Clone, Copy)]
struct Match {
    twin: usize,
    /// They agree without the allowance for quantization and narrow floats.
    is_strict: bool,
}

pub(in crate::analysis) struct Twins<'a> {
    pub old: &'a Recording,
    pub new: &'a Recording,
    pub diff: &'a Diff,
    program: &'a Arc<Program>,
    pub tolerances: Tolerances,
    catalogues: [OnceCell<Catalogue<&'a [usize], usize>>; 2],
    /// For each old value that is no copy, the executions that took it or a copy of it.
    takers: OnceCell<FxHashMap<usize, Vec<&'a Execution>>>,
    /// For a new value, what its op gives on the old run's operands, where that was needed.
    corrected: FxHashMap<usize, Sample>,
    matches: Vec<Option<Match>>,
    /// How many copies have been looked at for a wrong turn.
    pub walked: Cell<usize>,
}

impl<'a> Twins<'a> {
    /// `program` is the new run's. Knows no twin until [`Self::search`] has run.
    pub(in crate::analysis) fn new([old, new]: [&'a Recording; 2], diff: &'a Diff, program: &'a Arc<Program>) -> Self {
        Self {
            old,
            new,
            diff,
            program,
            tolerances: Tolerances::default(),
            catalogues: Default::default(),
            takers: OnceCell::new(),
            corrected: FxHashMap::default(),
            matches: Vec::new(),
            walked: Cell::new(0),
        }
    }

    /// The values of the old run (side 0) or the new one (1) that are likeliest to equal a tensor.
    fn candidates(&self, side: usize, tensor: &Tensor) -> impl Iterator<Item = usize> {
        let catalogue = self.catalogues[side].get_or_init(|| catalogue([self.old, self.new][side]));
        catalogue.nearest(tensor.shape(), sampled_sum(tensor), MOST_TRIED)
    }

    fn takers(&self, old: usize) -> impl Iterator<Item = &'a Execution> {
        let takers = self.takers.get_or_init(|| {
            let mut takers = FxHashMap::<_, Vec<_>>::default();
            for execution in &self.old.executions {
                for (_, input) in execution.named_inputs() {
                    takers.entry(self.old.values[input].origin).or_default().push(execution);
                }
            }
            takers
        });
        takers.get(&old).into_iter().flatten().copied().take(MOST_TRIED)
    }

    pub(in crate::analysis) fn twin(&self, value: usize) -> Option<usize> {
        self.matches[value].map(|found| found.twin)
    }

    pub(in crate::analysis) fn has_strict_twin(&self, value: usize) -> bool {
        self.matches[value].is_some_and(|found| found.is_strict)
    }

    /// Why a value's having its twin is no evidence, if it is none.
    pub(in crate::analysis) fn dullness(&self, value: usize) -> Option<Dullness> {
        let Match { twin, is_strict } = self.matches[value]?;
        let tolerances = if is_strict { self.tolerances.strict() } else { self.tolerances };
        let sample = self.corrected.get(&value).unwrap_or(&self.new.values[value].sample);
        tolerances.dullness(&self.old.values[twin].sample, sample)
    }

    pub(in crate::analysis) fn has_twin(&self, value: usize) -> bool {
        self.matches[value].is_some()
    }

    pub(in crate::analysis) fn equals(&self, old: usize, new: usize) -> bool {
        let samples = [Some(&self.new.values[new].sample), self.corrected.get(&self.new.values[new].origin)];
        samples.into_iter().flatten().any(|sample| self.tolerances.agree(&self.old.values[old].sample, sample))
    }

    pub(in crate::analysis) fn are_equal_old(&self, a: usize, b: usize) -> bool {
        let [a, b] = [a, b].map(|old| &self.old.values[old]);
        a.origin == b.origin || self.tolerances.agree(&a.sample, &b.sample)
    }

    /// Whether the new run has this old value anywhere.
    pub(in crate::analysis) fn is_still_computed(&self, old: usize) -> bool {
        self.candidates(1, self.old.tensor(old)).any(|new| self.equals(old, new))
    }

    pub(in crate::analysis) fn same_shape(&self, old: usize, new: usize) -> bool {
        self.old.tensor(old).shape() == self.new.tensor(new).shape()
    }

    /// The same round of the same op in the old run.
    pub(in crate::analysis) fn same_execution(&self, execution: &Execution) -> Option<&'a Execution> {
        self.old.execution(self.diff.to_before(execution.op)?, execution).filter(|old| lines_up(old, execution))
    }

    /// That, or the same round of the op that this one has replaced.
    pub(in crate::analysis) fn similar_execution(&self, execution: &Execution) -> Option<&'a Execution> {
        self.old.execution(self.diff.follow_back(execution.op)?, execution).filter(|old| lines_up(old, execution))
    }

    /// What `old` gave in the place where the value's own op gave it.
    fn in_place_of(&self, value: usize, old: &Execution) -> Option<usize> {
        old.outputs.get(self.new.values[value].position).copied()
    }

    pub(in crate::analysis) fn former(&self, value: usize) -> Option<usize> {
        self.in_place_of(value, self.same_execution(self.new.maker(value)?)?)
    }

    /// Its former, or else what the op that its own has replaced gave.
    pub(in crate::analysis) fn predecessor(&self, value: usize) -> Option<usize> {
        self.in_place_of(value, self.similar_execution(self.new.maker(value)?)?)
    }

    /// What an op of the same name gave on the same operand, as before inlining; else its predecessor.
    pub(in crate::analysis) fn likely_former(&self, value: usize) -> Option<usize> {
        let maker = self.new.maker(value)?;
        let name = self.diff.after().op(maker.op).name();
        let varying = maker.inputs.iter().filter(|&&input| self.new.values[input].varies);
        let takers = varying.filter_map(|&input| self.twin(input)).flat_map(|twin| self.takers(twin)).take(MOST_TRIED);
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
