//! Finds the first wrong value of a lowered program, where the diff says little about which op has become which.
//!
//! Many new values rightly have no twin, and many old ones are rightly gone. A new value is known to be wrong once
//! putting a lost old one in its place brings back another that was lost.

use std::collections::BTreeSet;

use super::locate::{Located, Pair};
use super::outputs::{Matched, Shared};
use crate::Progress;
use crate::analysis::contrast::catalogue::Catalogue;
use crate::analysis::contrast::events::tensors;
use crate::analysis::contrast::recording::{Recorded, Recording};
use crate::analysis::contrast::twins::{Twins, sampled_sum};
use crate::analysis::contrast::{Sample, Tolerances};
use crate::eval::Machine;
use crate::ir::OpId;
use crate::ops::{Family, Structure};

/// How many values of about the same sum are compared with one.
const MOST_COMPARED: usize = 24;
/// How many lost values are tried in the place of one new value.
const MOST_TRIED: usize = 8;
/// Only the earliest so many new values are tried.
const MOST_SUSPECTS: usize = 1024;
/// A trial runs until so many values that come from the replaced one have been computed.
const MOST_FOLLOWED: usize = 8;
/// All trials together take at most so many times the steps of the run, and so many more.
const MOST_STEPS: (u64, u64) = (16, 2_000_000);

/// Values by what they hold, whatever their shapes: a buffer keeps the shape that it was allocated in.
struct Holdings<'a> {
    run: &'a Recording,
    values: Catalogue<usize, usize>,
    tolerances: Tolerances,
}

fn hold_the_same(tolerances: Tolerances, old: &Sample, new: &Sample) -> bool {
    let reshaped = new.tensor.reshaped(old.tensor.shape());
    reshaped.is_ok_and(|tensor| tolerances.agree(old, &Sample::new(tensor, new.grain)))
}

/// One integer or boolean may come right by luck.
fn is_past_guessing(sample: &Sample) -> bool {
    sample.tensor.len() > 1 || sample.tensor.dtype().is_float()
}

impl<'a> Holdings<'a> {
    fn of(run: &'a Recording, values: impl Iterator<Item = usize>, tolerances: Tolerances) -> Self {
        let values = values.map(|value| (run.tensor(value).len(), sampled_sum(run.tensor(value)), value)).collect();
        Self { run, values, tolerances }
    }

    fn of_all(run: &'a Recording, tolerances: Tolerances) -> Self {
        Self::of(run, run.originals(), tolerances)
    }

    fn find(&self, sample: &Sample) -> Option<usize> {
        let mut near = self.values.nearest(&sample.tensor.len(), sampled_sum(&sample.tensor), MOST_COMPARED);
        near.find(|&value| hold_the_same(self.tolerances, &self.run.values[value].sample, sample))
    }
}

/// The origins of these values and of all that they were computed from, as far as `goes_on` holds. In order.
fn lineage(run: &Recording, starts: impl Iterator<Item = usize>, goes_on: impl Fn(usize) -> bool) -> BTreeSet<usize> {
    let mut found = BTreeSet::new();
    let mut pending: Vec<usize> = starts.collect();
    while let Some(value) = pending.pop().map(|value| run.values[value].origin) {
        if found.insert(value) && goes_on(value) {
            pending.extend(run.maker(value).into_iter().flat_map(|maker| &maker.inputs));
        }
    }
    found
}

struct Mender<'a, 'r> {
    twins: &'a Twins<'r>,
    /// Those that differ.
    outputs: Vec<Pair>,
    matched: &'a Matched<'a>,
    old: Holdings<'a>,
    /// The old values that the outputs came from, and that the new run lacks. In order.
    lost: Vec<usize>,
    /// Those of them that cannot come about by chance.
    telling: Holdings<'a>,
    /// The new values that the outputs came from, and that the old run lacks.
    suspects: BTreeSet<usize>,
    steps_left: u64,
    progress: &'a Progress,
}

/// Whether it is a run that [`first_wrong`] is meant for.
pub(super) fn is_lowered(twins: &Twins<'_>) -> bool {
    twins.diff.after().ops().any(|op| op.is_structured() || twins.new.nest_of(op.id()).is_some())
}

/// `outputs` are those of `matched` that differ. `start` is at the start of the new run.
pub(super) fn first_wrong(
    twins: &Twins<'_>,
    outputs: &[Pair],
    matched: &Matched<'_>,
    start: &Machine,
    progress: &Progress,
) -> Option<Located> {
    let mut mender = Mender::new(twins, outputs.into(), matched, None, progress);
    let pair = loop {
        let pair = mender.earliest(start.clone())?;
        if let Some(located) = mender.overwriter(pair) {
            return Some(located);
        }
        let Some(impostor) = mender.impostor(pair, start) else { break pair };
        mender = Mender::new(twins, vec![impostor], matched, Some(impostor.new), progress);
    };
    if twins.chooses_wrongly_before(pair.new) || !mender.suspects.contains(&pair.new) {
        return twins.first_wrong(outputs);
    }
    let behind = lineage(twins.new, [pair.new].into_iter(), |value| mender.suspects.contains(&value));
    let doubtful = behind.into_iter().filter(|value| *value != pair.new && mender.suspects.contains(value));
    let makers = doubtful.filter_map(|value| Some(twins.new.maker(value)?.op));
    let has_changed = |&op: &OpId| {
        twins.diff.touches(op) || twins.diff.after().op(op).descendants().any(|it| twins.diff.touches(it.id()))
    };
    let doubtful: BTreeSet<OpId> = makers.filter(has_changed).collect();
    Some(Located { pair, doubtful: doubtful.into_iter().collect(), reader: None })
}

impl<'a, 'r> Mender<'a, 'r> {
    /// The value `impostor` is known to be wrong, though the old run has it.
    fn new(
        twins: &'a Twins<'r>,
        outputs: Vec<Pair>,
        matched: &'a Matched<'a>,
        impostor: Option<usize>,
        progress: &'a Progress,
    ) -> Self {
        let Twins { old, new, tolerances, .. } = *twins;
        let [olds, news] = [old, new].map(|run| Holdings::of_all(run, tolerances));
        let is_output = |value: usize| outputs.iter().any(|output| old.values[output.old].origin == value);
        let mut lost = Vec::from_iter(lineage(old, outputs.iter().map(|it| it.old), |_| true));
        lost.retain(|&value| is_output(value) || news.find(&old.values[value].sample).is_none());
        let is_telling = |&value: &usize| {
            let sample = &old.values[value].sample;
            is_past_guessing(sample) && tolerances.dullness(sample, sample).is_none()
        };
        let telling = Holdings::of(old, lost.iter().copied().filter(is_telling), tolerances);
        // A wrong value may have a twin by chance, as when it is all zeros or has the wrong sign.
        let is_strange = |value: usize| {
            let Recorded { sample, varies, .. } = &new.values[value];
            let former = twins.predecessor(value).map(|former| &old.values[former].sample);
            let has_changed =
                |it: &Sample| it.tensor.len() == sample.tensor.len() && !hold_the_same(tolerances, it, sample);
            Some(value) == impostor
                || olds.find(sample).is_none()
                || *varies && (tolerances.dullness(sample, sample).is_some() || former.is_some_and(has_changed))
        };
        let mut suspects = lineage(new, outputs.iter().map(|it| it.new), is_strange);
        suspects.retain(|&value| is_strange(value) && new.maker(value).is_some_and(|it| !it.operands.is_empty()));
        let steps = new.executions.last().map_or(0, |last| last.step);
        let steps_left = steps.saturating_mul(MOST_STEPS.0) + MOST_STEPS.1;
        Self { twins, outputs, matched, old: olds, lost, telling, suspects, steps_left, progress }
    }

    /// The first suspect that a trial shows to be wrong, or else the first output. `machine` is at the start of the run.
    fn earliest(&mut self, mut machine: Machine) -> Option<Pair> {
        for new in self.suspects.clone().into_iter().take(MOST_SUSPECTS) {
            self.run_up_to(new, &mut machine)?;
            let mut pairs = self.candidates(new).into_iter().map(|old| Pair { old, new });
            if let Some(pair) = pairs.find(|&pair| self.has_only_changed(pair) || self.mends(pair, &machine)) {
                return Some(pair);
            }
        }
        let output = self.outputs.first()?;
        Some(Pair { old: output.old, new: self.twins.new.values[output.new].origin })
    }

    fn run_up_to(&self, value: usize, machine: &mut Machine) -> Option<()> {
        let step = self.twins.new.maker(value)?.step;
        while machine.steps() < step && machine.end().is_none() {
            machine.try_step(self.progress, &mut ()).ok()?;
        }
        Some(())
    }

    fn are_alike(&self, old: usize, new: usize) -> bool {
        hold_the_same(self.twins.tolerances, &self.twins.old.values[old].sample, &self.twins.new.values[new].sample)
    }

    /// Whether the old value could be put in the new one's place.
    fn fits(&self, pair: Pair) -> bool {
        let [old, new] = [&self.twins.old.values[pair.old], &self.twins.new.values[pair.new]];
        let [wanted, got] = [&old.sample.tensor, &new.sample.tensor];
        let is_alike =
            wanted.dtype().is_float() == got.dtype().is_float() && wanted.dtype().bits() == got.dtype().bits();
        wanted.len() == got.len() && is_alike && old.varies == new.varies
    }

    /// The nearest values that one was computed from, that the old run has, and that depend on the inputs.
    fn known_sources(&self, value: usize) -> impl Iterator<Item = usize> {
        let new = self.twins.new;
        let sources = lineage(new, [value].into_iter(), |it| self.suspects.contains(&it));
        sources.into_iter().filter(|&it| new.values[it].varies && !self.suspects.contains(&it))
    }

    /// These old values, and those that they were only moved from.
    fn with_unmoved(&self, old: impl Iterator<Item = usize>) -> BTreeSet<usize> {
        let Twins { old: run, diff, .. } = *self.twins;
        lineage(run, old, |value| {
            run.maker(value).is_some_and(|it| diff.before().op(it.op).family() == Family::Movement)
        })
    }

    /// The lost values that a suspect may stand for, the likeliest first.
    fn candidates(&self, value: usize) -> Vec<usize> {
        let Twins { old, new, .. } = *self.twins;
        // It comes after the old values that it was computed from.
        let after = self.known_sources(value).filter_map(|it| self.old.find(&new.values[it].sample)).max().unwrap_or(0);
        let (earlier, later) = self.lost.split_at(self.lost.partition_point(|&lost| lost < after));
        let former =
            self.twins.predecessor(value).map(|it| old.values[it].origin).filter(|&it| !self.twins.equals(it, value));
        let others = later.iter().chain(earlier.iter().rev()).copied().filter(|&it| Some(it) != former);
        former.into_iter().chain(others).filter(|&old| self.fits(Pair { old, new: value })).take(MOST_TRIED).collect()
    }

    /// Whether one op has taken the same values in both runs to give these. Of a loop, a pass may have split off a part.
    fn has_only_changed(&self, pair: Pair) -> bool {
        let twins = self.twins;
        let Some((old, new)) = twins.old.maker(pair.old).zip(twins.new.maker(pair.new)) else { return false };
        let takes_the_same = old.inputs.len() == new.inputs.len()
            && old.inputs.iter().zip(&new.inputs).all(|(&old, &new)| twins.equals(old, new));
        twins.former(pair.new) == Some(pair.old)
            && twins.same_shape(pair.old, pair.new)
            && takes_the_same
            && twins.new.version(pair.new).is_none()
            && twins.diff.after().op(new.op).structure() != Structure::Loop
    }

    /// The step by which the first values that come from this one have been computed.
    fn horizon(&self, value: usize) -> u64 {
        let new = self.twins.new;
        let mut reached = vec![value];
        for &later in self.suspects.range(value + 1..) {
            let Some(maker) = new.maker(later) else { continue };
            if maker.inputs.iter().any(|&input| reached.contains(&new.values[input].origin)) {
                reached.push(later);
                if reached.len() > MOST_FOLLOWED {
                    return maker.step;
                }
            }
        }
        u64::MAX
    }

    /// Runs on up to the step `horizon`, with the old value in the place of the new one that `machine` has just computed.
    /// Gives what was computed since, and the results if it came to them.
    fn trial(&mut self, pair: Pair, machine: &Machine, horizon: u64) -> Option<(Recording, Vec<Sample>)> {
        let Twins { old, new, diff, .. } = *self.twins;
        let like = new.tensor(pair.new);
        let tensor = crate::kernels::convert(&old.tensor(pair.old).reshaped(like.shape()).ok()?, like.dtype()).ok()?;
        let mut machine = machine.clone();
        match new.version(pair.new) {
            Some(version) => machine.replace_buffer(version.buffer, tensor),
            None => {
                let op = diff.after().op(new.maker(pair.new)?.op);
                machine.replace_value(op.result(new.values[pair.new].position)?.id(), tensor);
            }
        }
        let mut trial = Recording::within(new.bytes.saturating_mul(2));
        trial.between_steps(&machine);
        while machine.steps() < horizon && machine.end().is_none() {
            self.steps_left = self.steps_left.checked_sub(1).filter(|_| !self.progress.is_cancelled())?;
            machine.try_step(self.progress, &mut trial).ok()?;
            trial.between_steps(&machine);
        }
        let results = machine.end().into_iter().flatten().flat_map(|results| tensors(results));
        Some((trial, results.map(|result| Sample::fine(result.clone())).collect()))
    }

    fn are_right(&self, results: &[Sample]) -> bool {
        let wanted = || self.matched.shared.iter().filter(|it| it.is_result()).map(|it| &it.old.0);
        wanted().count() == results.len()
            && wanted().zip(results).all(|(old, new)| hold_the_same(self.twins.tolerances, old, new))
    }

    /// Whether putting the old value in brings another back, or the results. `machine` has just computed the new one.
    fn mends(&mut self, pair: Pair, machine: &Machine) -> bool {
        let Twins { old, tolerances, .. } = *self.twins;
        let Some((trial, results)) = self.trial(pair, machine, self.horizon(pair.new)) else { return false };
        let wanted = &old.values[pair.old].sample;
        let is_back =
            |sample: &Sample| self.telling.find(sample).is_some() && !hold_the_same(tolerances, wanted, sample);
        let is_right = |result: &Sample| {
            self.outputs.iter().any(|it| hold_the_same(tolerances, &old.values[it.old].sample, result))
        };
        let is_output = self.outputs.iter().any(|it| old.values[it.old].origin == pair.old);
        let was_wrong =
            |it: &Shared<'_>| it.is_result() && is_past_guessing(&it.old.0) && !self.are_alike(it.old.1, it.new.1);
        is_output && results.iter().any(is_right)
            || self.are_right(&results) && self.matched.shared.iter().any(was_wrong)
            || trial.values.iter().any(|value| is_back(&value.sample))
    }

    /// A source of `pair` that is wrong though the old run has it elsewhere, as a value with the wrong sign is where the
    /// program also negates it. Since it looks right, it is believed wrong only if replacing it mends every result.
    fn impostor(&mut self, pair: Pair, start: &Machine) -> Option<Pair> {
        let Twins { old, new, tolerances, .. } = *self.twins;
        let taken: Vec<usize> = self.known_sources(pair.new).filter(|&it| it < pair.new).collect();
        let mut missed = self.with_unmoved(old.maker(pair.old)?.inputs.iter().copied());
        missed.retain(|&was| !taken.iter().any(|&is| self.are_alike(was, is)));
        // The first to hold an earlier step of what was missed is right, and the op after it has skipped the rest.
        let is_on_the_way = |it: Pair| {
            let mut steps = lineage(old, [it.old].into_iter(), |_| true).into_iter();
            let is_first = |step| !new.originals().take_while(|&is| is < it.new).any(|is| self.are_alike(step, is));
            steps.find(|&step| self.are_alike(step, it.new)).is_some_and(is_first)
        };
        let made = taken.iter().filter(|&&it| new.maker(it).is_some());
        let pairs = made.flat_map(|&new| missed.iter().map(move |&old| Pair { old, new }));
        let pairs: Vec<Pair> =
            pairs.filter(|&it| self.fits(it)).take(MOST_TRIED).filter(|&it| !is_on_the_way(it)).collect();
        let mut machine = start.clone();
        for impostor in pairs {
            self.run_up_to(impostor.new, &mut machine)?;
            let Some((trial, results)) = self.trial(impostor, &machine, u64::MAX) else { continue };
            if self.are_right(&results)
                && trial.values.iter().any(|it| hold_the_same(tolerances, &old.values[pair.old].sample, &it.sample))
            {
                return Some(impostor);
            }
        }
        None
    }

    /// The op that stored a right value over one that was still needed for `pair`, if that is what went wrong.
    fn overwriter(&self, pair: Pair) -> Option<Located> {
        let Twins { old, new, diff, .. } = *self.twins;
        let is_same = |was: usize, is: usize| self.are_alike(was, is);
        let (needed, taken, reader) = match new.maker(pair.new).filter(|_| self.suspects.contains(&pair.new)) {
            Some(maker) => (old.maker(pair.old)?.inputs.to_vec(), maker.inputs.to_vec(), maker.op),
            None => (vec![pair.old], vec![pair.new], new.executions.last()?.op),
        };
        let mut missed = self.with_unmoved(needed.into_iter());
        let wanted = missed.clone();
        let is_blank = |value: usize| old.maker(value).is_some_and(|it| diff.before().op(it.op).is_blank());
        missed.retain(|&was| !is_blank(was) && !taken.iter().any(|&is| is_same(was, is)));
        let versions = taken.iter().flat_map(|&it| std::iter::successors(Some(it), |&it| new.version(it)?.replaced));
        versions.filter(|&it| self.old.find(&new.values[it].sample).is_some()).find_map(|stored| {
            let replaced = new.version(stored)?.replaced?;
            let old = *missed.iter().find(|&&was| is_same(was, replaced) && !is_same(was, stored))?;
            // A constant is often the start of just the sum that was wanted.
            (self.twins.old.values[old].varies || !wanted.iter().any(|&was| is_same(was, stored))).then_some(())?;
            Some(Located { pair: Pair { old, new: stored }, doubtful: Vec::new(), reader: Some(reader) })
        })
    }
}
