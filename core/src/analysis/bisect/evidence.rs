//! Which of a pass's changes the comparisons have exercised.
//!
//! A changed op is exercised if its value is one that the old run had, and could have been told from a wrong one; or
//! if it leads to such a value, as the middle of a decomposition does.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::outputs::Matched;
use super::probes;
use super::reasons::{Doubt, OpPlace};
use super::run::{Fate, SnapshotRun};
use crate::analysis::contrast::recording::Recording;
use crate::analysis::contrast::twins::Twins;
use crate::analysis::contrast::{Dullness, Tolerances};
use crate::analysis::diff::{Change, Diff};
use crate::eval::Program;
use crate::ir::{Module, Op, OpId};
use crate::ops::{Effect, Family, Structure};

/// An integer tensor of no more elements may be a shape, which is rightly all the same.
const MOST_DIMENSIONS: usize = 8;

type Exercise = Result<(), Doubt>;

/// A comparison that has passed.
pub(super) struct Observed<'a> {
    pub twins: &'a Twins<'a>,
    pub runs: [&'a SnapshotRun; 2],
    pub programs: [&'a Arc<Program>; 2],
    pub matched: &'a Matched<'a>,
    pub tolerances: Tolerances,
    /// Its pass is the first to quantize, so that agreeing within a few steps clears no op but the one that does.
    pub quantizes: bool,
}

/// An op of the old module, which the pass removed, or of the new one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Changed {
    New(OpId),
    Removed(OpId),
}

pub(super) struct Evidence {
    pub diff: Arc<Diff>,
    /// A global, or something else outside the functions, differs.
    has_other_globals: bool,
    /// The changes in reach of some entry that are not exercised so far, and why not.
    open: BTreeMap<Changed, Doubt>,
    exercised: FxHashSet<Changed>,
    /// Those of `open` that the entry under way can reach.
    wanted: Vec<Changed>,
    masked: BTreeSet<OpId>,
    /// Why the outputs of the changed entries told nothing; `Ok` once one has.
    outputs: Option<Result<(), Dullness>>,
    is_entry_changed: bool,
    /// The value of a changed op has been found right.
    has_proof: bool,
}

fn reach<'a>(program: &'a Program, entry: Op<'a>) -> Vec<Op<'a>> {
    let mut ops = Vec::new();
    let starts = std::iter::once(entry).chain(crate::ops::initializers(entry)).collect();
    program.visit_reachable(starts, &mut |op| {
        ops.push(op);
        true
    });
    ops
}

fn is_dead(op: Op<'_>) -> bool {
    let is_unused = op.results().len() > 0 && op.results().all(|result| result.uses().len() == 0);
    is_unused && op.regions().len() == 0 && op.effect() == Effect::None && op.callees().is_empty()
}

/// The op whose value stands for this one's: itself, or the `reduce` or the like whose scalar region it is in.
fn representative(op: Op<'_>) -> Op<'_> {
    let holders = op.ancestors().take_while(|holder| !holder.is_function());
    holders.filter(|holder| matches!(holder.structure(), Structure::Reduction | Structure::Other)).last().unwrap_or(op)
}

/// Whether a value is no less evidence for being dull: a constant, a shape, or one number spread over a tensor.
fn is_dull_by_nature(run: &Recording, module: &Module, value: usize, dullness: Dullness) -> bool {
    let tensor = run.tensor(value);
    let moves =
        run.maker(run.values[value].origin).is_some_and(|maker| module.op(maker.op).family() == Family::Movement);
    let is_shape = moves && tensor.len() <= MOST_DIMENSIONS && tensor.dtype().is_integer() && tensor.quant().is_none();
    let is_spread =
        || (moves || dullness == Dullness::Constant && tensor.real_at(0) != 0.0) && run.is_spread_number(value);
    !run.values[value].varies || is_shape || is_spread()
}

impl Evidence {
    pub(super) fn new(diff: Arc<Diff>) -> Self {
        let is_global = |op: Op<'_>| op.function().is_none() && !op.is_module();
        let has_other_globals = Change::ALL.into_iter().flat_map(|change| diff.ops(change)).any(is_global);
        Self {
            diff,
            has_other_globals,
            open: BTreeMap::new(),
            exercised: FxHashSet::default(),
            wanted: Vec::new(),
            masked: BTreeSet::new(),
            outputs: None,
            is_entry_changed: false,
            has_proof: false,
        }
    }

    /// Takes up the changes that an entry can reach, as unchecked for the reason given until they are exercised.
    /// False if there are none.
    pub(super) fn expect(&mut self, old: Option<(&Program, Op<'_>)>, new: (&Program, Op<'_>), doubt: &Doubt) -> bool {
        let diff = &self.diff;
        let mut later = reach(new.0, new.1);
        later.retain(|op| diff.change_of_after(op.id()) != Change::Same);
        let mut removed = old.map(|(program, entry)| reach(program, entry)).unwrap_or_default();
        removed.retain(|op| diff.change_of_before(op.id()) == Change::Removed);
        let has_other_type = diff.change_of_after(new.1.id()) != Change::Same;
        self.is_entry_changed = self.has_other_globals || has_other_type || later.len() + removed.len() > 0;
        later.retain(|&op| !is_dead(op) && !op.is_implicit());
        removed.retain(|&op| !is_dead(op) && diff.follow(op.id()).is_none() && probes::may_be_missed(op));
        let changed = later.iter().map(|op| Changed::New(op.id()));
        self.wanted = changed.chain(removed.iter().map(|op| Changed::Removed(op.id()))).collect();
        self.wanted.retain(|changed| !self.exercised.contains(changed));
        for &changed in &self.wanted {
            self.open.entry(changed).or_insert_with(|| doubt.clone());
        }
        self.is_entry_changed
    }

    /// The entry under way could not be compared, or not on some inputs.
    pub(super) fn block(&mut self, doubt: &Doubt) {
        for changed in &self.wanted {
            self.open
                .entry(*changed)
                .and_modify(|known| *known = if *known == Doubt::NotRun { doubt.clone() } else { known.clone() });
        }
    }

    pub(super) fn is_wanting(&self) -> bool {
        !self.wanted.is_empty() || self.is_entry_changed && self.has_other_globals
    }

    /// `run` gives the new run's recording, which is asked for only if no output is evidence at first sight.
    pub(super) fn note_outputs(
        &mut self,
        matched: &Matched<'_>,
        tolerances: Tolerances,
        run: &dyn Fn() -> Option<Rc<Recording>>,
    ) {
        let run = LazyCell::new(run);
        for shared in matched.shared.iter().filter(|_| self.is_entry_changed) {
            if self.outputs != Some(Ok(())) {
                let is_natural = |&it: &Dullness| {
                    run.as_ref().is_some_and(|run| is_dull_by_nature(run, self.diff.after(), shared.new.1, it))
                };
                let dullness = tolerances.dullness(&shared.old.0, &shared.new.0).filter(|it| !is_natural(it));
                self.outputs = Some(dullness.map_or(Ok(()), Err));
            }
        }
    }

    pub(super) fn weigh(&mut self, observed: &Observed<'_>) {
        let strays = observed.strays();
        self.masked.extend(probes::masking_ops(observed));
        for changed in std::mem::take(&mut self.wanted) {
            let exercise = match changed {
                Changed::New(op) => observed.of_op(self.diff.after().op(op), &strays, &mut self.has_proof),
                Changed::Removed(op) => probes::of_removed(observed, self.diff.before().op(op)),
            };
            match exercise {
                Ok(()) => {
                    self.open.remove(&changed);
                    self.exercised.insert(changed);
                }
                Err(doubt) => {
                    self.open
                        .entry(changed)
                        .and_modify(|known| *known = if *known == Doubt::NotRun { doubt } else { known.clone() });
                    self.wanted.push(changed);
                }
            }
        }
    }

    /// Each reason with its ops, and whether nothing telling was compared at all.
    pub(super) fn doubts(&self) -> (Vec<(Doubt, Vec<OpPlace>)>, bool) {
        let op = |changed: Changed| match changed {
            Changed::New(op) => self.diff.after().op(op),
            Changed::Removed(op) => self.diff.before().op(op),
        };
        let masked = self.masked.iter().map(|&op| (Changed::New(op), &Doubt::Masked));
        let mut grouped: Vec<(Doubt, Vec<Op<'_>>)> = Vec::new();
        for (changed, doubt) in self.open.iter().map(|(&changed, doubt)| (changed, doubt)).chain(masked) {
            match grouped.iter_mut().find(|(known, _)| known == doubt) {
                Some((_, ops)) => ops.push(op(changed)),
                None => grouped.push((doubt.clone(), vec![op(changed)])),
            }
        }
        let has_changes = self.open.len() + self.exercised.len() > 0;
        let dullness = self.outputs.and_then(Result::err).filter(|_| has_changes && !self.has_proof);
        let is_only_unreached =
            |doubt: &Doubt| matches!(doubt, Doubt::NotRun | Doubt::Masked | Doubt::Unreached | Doubt::Unmatched);
        let is_blind =
            dullness.is_some() || !self.has_proof && !grouped.iter().all(|(doubt, _)| is_only_unreached(doubt));
        if let Some(dullness) = dullness.filter(|_| grouped.is_empty()) {
            grouped.push((Doubt::Dull(dullness), Vec::new()));
        }
        let places = |mut ops: Vec<Op<'_>>| {
            // What only passes a changed op's value on is not worth naming beside it.
            let computes = |op: &Op<'_>| !op.is_terminator() && !op.is_constant();
            if ops.iter().any(computes) {
                ops.retain(computes);
            }
            ops.into_iter().map(OpPlace::of).collect()
        };
        (grouped.into_iter().map(|(doubt, ops)| (doubt, places(ops))).collect(), is_blind)
    }
}

impl Observed<'_> {
    /// `strays` is what [`Self::strays`] has found so far.
    fn of_value(&self, value: usize, strays: &[Option<Exercise>]) -> Exercise {
        let new = self.twins.new;
        let value = new.values[value].origin;
        if !self.twins.has_twin(value) {
            // What nothing takes is dead, or a condition, which shows in what runs next.
            return strays[value].clone().unwrap_or(Ok(()));
        }
        let dullness =
            self.twins.dullness(value).filter(|&it| !is_dull_by_nature(new, self.twins.diff.after(), value, it));
        dullness.map_or(Ok(()), |dullness| Err(Doubt::Dull(dullness)))
    }

    /// For each value that the old run never had, whether it leads to one that is evidence.
    fn strays(&self) -> Vec<Option<Exercise>> {
        let twins = self.twins;
        let new = twins.new;
        let mut strays: Vec<Option<Exercise>> = vec![None; new.values.len()];
        let note = |strays: &mut [Option<Exercise>], value: usize, exercise: &Exercise, is_strict: bool| {
            let value = new.values[value].origin;
            if !twins.has_twin(value) && strays[value] != Some(Ok(())) {
                let is_unmatched = self.quantizes && !is_strict && new.values[value].varies;
                strays[value] = Some(if is_unmatched { Err(Doubt::Unmatched) } else { exercise.clone() });
            }
        };
        for shared in self.matched.shared.iter().filter(|shared| !twins.has_twin(shared.new.1)) {
            let dullness = self.tolerances.dullness(&shared.old.0, &shared.new.0);
            note(&mut strays, shared.new.1, &dullness.map_or(Ok(()), |it| Err(Doubt::Dull(it))), false);
        }
        for execution in new.executions.iter().rev().filter(|it| it.inputs.iter().any(|&input| !twins.has_twin(input)))
        {
            if self.runs[1].fate(execution.op) == Fate::Unknown {
                execution.inputs.iter().for_each(|&input| note(&mut strays, input, &Err(Doubt::Unsupported), true));
            }
            let computed = self.twins.new.computed_by(execution).map(|output| {
                (self.of_value(output, &strays), !twins.has_twin(output) || twins.has_strict_twin(output))
            });
            if let Some((exercise, is_strict)) = computed.max_by_key(|(exercise, _)| exercise.is_ok()) {
                execution.inputs.iter().for_each(|&input| note(&mut strays, input, &exercise, is_strict));
            }
        }
        strays
    }

    fn of_op(&self, op: Op<'_>, strays: &[Option<Exercise>], has_proof: &mut bool) -> Exercise {
        let op = representative(op);
        match self.runs[1].fate(op.id()) {
            Fate::NotRun => return Err(Doubt::NotRun),
            Fate::Unknown if self.twins.diff.change_of_after(op.id()) != Change::Moved => {
                return Err(Doubt::Unsupported);
            }
            _ => {}
        }
        let mut exercise = Ok(());
        for execution in self.twins.new.executions_of(self.twins.new.nest_of(op.id()).unwrap_or(op.id())) {
            exercise = self.twins.new.computed_by(execution).try_for_each(|output| self.of_value(output, strays));
            if exercise.is_ok() && probes::differs_on_other_values(self, execution) {
                return Err(Doubt::Unreached);
            }
            if exercise.is_ok() {
                *has_proof |= self.twins.new.computed_by(execution).any(|output| self.twins.new.values[output].varies);
                break;
            }
        }
        exercise
    }
}
