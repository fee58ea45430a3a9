//! Finds the first op whose value goes wrong between two runs.
//!
//! A pass may rightly compute values that the old run never had, such as transposed weights. So the search goes back
//! from the wrong outputs, through the operands that are suspect themselves. The fault is the earliest suspect that
//! stands where some old value stood.

use std::collections::{BTreeMap, BTreeSet};

use super::conditions::Tests;
use crate::analysis::contrast::recording::Execution;
use crate::analysis::contrast::twins::Twins;
use crate::analysis::diff::{Change, read_alike};
use crate::ir::OpId;
use crate::tensor::DType;

/// A value that a loop carries along has copies from every iteration, and may be traced in each. Once this many have
/// been looked at, only the nearest few are, which in the first iterations are all.
const MOST_WALKED: usize = 1 << 20;
const NEAREST_COPIES: usize = 32;

/// Indices into the two recordings' values.
#[derive(Clone, Copy)]
pub(super) struct Pair {
    pub old: usize,
    pub new: usize,
}

/// A wrong value. Its op is to blame, unless it is one of the `doubtful` new ops that lead up to it.
pub(super) struct Located {
    pub pair: Pair,
    pub doubtful: Vec<OpId>,
    /// The value is right in itself, and was stored over one that this op still needed.
    pub reader: Option<OpId>,
}

/// A new value that may be wrong, with the old one that its user took in its place.
type Suspect = (usize, Option<usize>);

/// How far an op's old operands tell what its new ones should be.
#[derive(Clone, Copy, PartialEq)]
enum User {
    /// All but one are right.
    WithOneStray,
    /// Several are wrong, but come from where they came.
    AsBefore,
    /// Several are wrong, and it is wired anew. If each is a value of the old run, they have been swapped.
    Reworked,
}

impl Twins<'_> {
    /// Whether the op of this value used to give `wanted` in its place.
    fn owes(&self, value: usize, wanted: usize) -> bool {
        self.predecessor(value).is_some_and(|old| self.are_equal_old(old, wanted))
    }

    /// Whether the op of a value that the old run had elsewhere was probably meant to give `wanted`, as a
    /// convolution that should have taken in the activation after it.
    fn falls_short(&self, value: usize, wanted: usize) -> bool {
        let Some(maker) = self.new.maker(value).filter(|_| self.same_shape(wanted, value)) else { return false };
        let is_as_before = match self.former(value) {
            Some(old) => self.equals(old, value),
            None => !self.diff.touches(maker.op),
        };
        let fuses = self.diff.after().op(maker.op).attr("fused_activation_function").is_some();
        (!is_as_before || fuses) && !self.is_still_computed(wanted)
    }

    /// The first copy on the way from a value's origin at which it took the place of `wanted`.
    fn wrong_turn(&self, value: usize, wanted: usize) -> Option<usize> {
        let new = self.new;
        let reach = if self.walked.get() < MOST_WALKED { usize::MAX } else { NEAREST_COPIES };
        let turns = new.copies(value).take(reach).filter_map(|copy| {
            self.walked.set(self.walked.get() + 1);
            // An op that passes one tensor on twice has copies that its receivers cannot tell apart.
            let alike = new.maker(copy)?.outputs.iter().filter(|&&it| new.values[it].origin == new.values[copy].origin);
            alike.copied().find(|&it| self.owes(it, wanted))
        });
        // The diff may have crossed two ops that read alike. Those are unchanged, and the op at fault is not.
        let turns: Vec<usize> = turns.collect();
        let is_touched = |&&turn: &&usize| new.maker(turn).is_some_and(|maker| self.diff.touches(maker.op));
        turns.iter().rfind(is_touched).or(turns.last()).copied()
    }

    /// What is to blame for an op being given `value`, if not that op itself.
    fn trace(&self, value: usize, wanted: Option<usize>, user: User) -> Option<Suspect> {
        let origin = self.new.values[value].origin;
        let suspect = |value: usize| (value, wanted.filter(|&old| self.same_shape(old, value)));
        if !self.has_twin(origin) {
            return Some(suspect(origin));
        }
        let wanted = wanted?;
        if user != User::Reworked && self.owes(origin, wanted)
            || user == User::WithOneStray && self.falls_short(origin, wanted)
        {
            return Some(suspect(origin));
        }
        self.wrong_turn(value, wanted).map(suspect)
    }

    /// The suspects behind the operands of a suspect op.
    fn behind(&self, execution: &Execution) -> Vec<Suspect> {
        let old = self.same_execution(execution).map_or(&[][..], |old| &old.inputs);
        let inputs = execution.inputs.iter().enumerate().map(|(position, &input)| (input, old.get(position).copied()));
        let strays: Vec<Suspect> =
            inputs.filter(|&(input, old)| !old.is_some_and(|old| self.equals(old, input))).collect();
        // An op that has changed may rightly take other weights, which say nothing of the op that prepares them.
        let has_changed = self.diff.change_of_after(execution.op) == Change::Changed;
        let user = match strays.iter().all(|stray| stray.0 == strays[0].0) {
            true => User::WithOneStray,
            false if self.diff.has_other_operands(execution.op) => User::Reworked,
            false => User::AsBefore,
        };
        let trace = |&(input, wanted): &Suspect| {
            self.trace(input, wanted.filter(|_| self.new.values[input].varies || !has_changed), user)
        };
        strays.iter().filter_map(trace).collect()
    }

    /// What may change the outputs without flowing into them: a condition, or the bound or index of a loop or a
    /// branch. In a recording that ends early, so may anything.
    fn wrong_choices(&self) -> impl Iterator<Item = Suspect> {
        let new = self.new;
        let tests = Tests::of(self.old);
        let chooses = move |&value: &usize| {
            let tensor = new.tensor(value);
            let is_handed_on = new.maker(value).is_some_and(|it| it.hands_on);
            tensor.len() == 1 && (tensor.dtype() == DType::Bool || is_handed_on && tensor.dtype().is_integer())
        };
        (0..new.values.len()).filter(move |value| !new.is_whole() || chooses(value)).filter_map(move |value| {
            let is_alike =
                |&old: &usize| self.same_shape(old, value) && new.tensor(value).dtype() == self.old.tensor(old).dtype();
            let Some(old) = self.predecessor(value).filter(is_alike) else {
                return Some((value, Some(tests.contradicted_by(new, value)?)));
            };
            (!self.equals(old, value)).then(|| self.trace(value, Some(old), User::AsBefore))?
        })
    }

    /// Whether a condition came out another way before this value was computed.
    pub(super) fn chooses_wrongly_before(&self, value: usize) -> bool {
        self.wrong_choices().any(|(choice, _)| choice < value && self.new.tensor(choice).dtype() == DType::Bool)
    }

    /// These suspects and all that are behind them, earliest first.
    fn gather(&self, mut pending: Vec<Suspect>) -> BTreeMap<usize, Option<usize>> {
        let mut suspects = BTreeMap::new();
        while let Some((value, wanted)) = pending.pop() {
            let is_new = !suspects.contains_key(&value);
            let known = suspects.entry(value).or_insert(None);
            *known = wanted.or(*known);
            let Some(maker) = self.new.maker(value).filter(|maker| is_new && !maker.hands_on) else { continue };
            pending.extend(self.behind(maker));
            // What is wanted of a conversion is wanted of the value that it converts.
            let converted = maker.input_at(0).filter(|_| self.diff.after().op(maker.op).converted().is_some());
            let stray = converted.filter(|&input| !self.has_twin(input));
            pending.extend(stray.map(|input| (self.new.values[input].origin, wanted)));
        }
        // A constant is right or wrong only by what is done with it.
        suspects.retain(|&value, _| self.new.maker(value).is_some_and(|maker| !maker.operands.is_empty()));
        suspects
    }

    /// The old value that a suspect stands for. `claimed` are the origins of those that some suspect's user wanted.
    fn expected(&self, (new, wanted): Suspect, claimed: &BTreeSet<usize>) -> Option<usize> {
        let is_rewired = self.new.maker(new).is_some_and(|it| self.diff.change_of_after(it.op) == Change::Rewired);
        // What prepares weights may rightly have been handed other ones.
        let binds = |&old: &usize| self.new.values[new].varies || self.old.values[old].varies || !is_rewired;
        let is_free =
            |&old: &usize| self.are_made_alike(Pair { old, new }) || !claimed.contains(&self.old.values[old].origin);
        // An op on operands in a new layout rightly gives its result in that layout.
        let takes_twins = self.new.maker(new).is_some_and(|it| it.inputs.iter().all(|&input| self.has_twin(input)));
        let former = self.former(new).filter(|&old| takes_twins || self.same_shape(old, new));
        wanted.or_else(|| former.filter(binds)).or_else(|| self.likely_former(new).filter(is_free))
    }

    /// The diff takes the first op of a decomposition for the one that it replaces, whose value only the last op
    /// gives. The values in between may be right. `suspects` are in order.
    fn end_of_decomposition(&self, first: Pair, suspects: impl Iterator<Item = usize>) -> usize {
        if self.are_made_alike(first) {
            return first.new;
        }
        let mut inside = BTreeSet::from([first.new]);
        let mut end = first.new;
        for value in suspects.filter(|&value| value > first.new) {
            let Some(maker) = self.new.maker(value).filter(|maker| self.diff.follow_back(maker.op).is_none()) else {
                continue;
            };
            if maker.inputs.iter().any(|&input| inside.contains(&self.new.values[input].origin)) {
                inside.insert(value);
                let computes = self.diff.after().op(maker.op).converted().is_none();
                end = if computes && self.same_shape(first.old, value) { value } else { end };
            }
        }
        end
    }

    fn are_made_alike(&self, pair: Pair) -> bool {
        let ops = self.old.maker(pair.old).zip(self.new.maker(pair.new));
        ops.is_some_and(|(old, new)| read_alike(self.diff.before().op(old.op), self.diff.after().op(new.op)))
    }

    /// `outputs` are those that differ by more than rounding.
    pub(super) fn first_wrong(&self, outputs: &[Pair]) -> Option<Located> {
        let wrong = outputs.iter().filter_map(|it| self.trace(it.new, Some(it.old), User::WithOneStray));
        let suspects = self.gather(wrong.chain(self.wrong_choices()).collect());
        let claimed = suspects.values().flatten().map(|&old| self.old.values[old].origin).collect();
        let mut pair = suspects
            .iter()
            .find_map(|(&new, &wanted)| Some(Pair { old: self.expected((new, wanted), &claimed)?, new }))?;
        if suspects[&pair.new].is_none() {
            pair.new = self.end_of_decomposition(pair, suspects.into_keys());
        }
        let computed = self.gather(vec![(pair.new, None)]).into_keys().filter(|&value| value < pair.new);
        let copied = self.new.copies(pair.new).skip(1).filter(|&copy| self.predecessor(copy).is_none());
        let makers = computed.chain(copied).filter_map(|value| Some(self.new.maker(value)?.op));
        let doubtful: BTreeSet<OpId> = makers.filter(|&op| !self.diff.after().op(op).is_implicit()).collect();
        Some(Located { pair, doubtful: doubtful.into_iter().collect(), reader: None })
    }
}
