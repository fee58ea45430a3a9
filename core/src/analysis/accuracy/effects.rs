//! What the outputs lose when only one op is quantized. Errors mask each other, so all others are in float.

use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::OutputMatches;
use super::mixer::{HeldRun, Mixer};
use crate::eval::{Machine, Mixture, StopKind};
use crate::ir::Op;
use crate::{Cancelled, Progress};

/// More runs than this change an op's rank little.
const MOST_RUNS: usize = 8;
/// However large the model is.
const FEWEST_TRIALS: usize = 32;
/// Into how many parts a group of ops is split.
const PARTS: usize = 4;
/// How many checkpoints are kept at once, each with the tensors that are alive there.
const CHECKPOINTS: usize = 16;

/// How a trial differs from the run in float.
pub(super) enum Departure {
    /// These switches are quantized.
    Quantize(Range<usize>),
    /// This operand of this switch is rounded.
    Round(usize, usize),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct OpEffect {
    /// The error of the outputs, as a share of their size.
    pub error: f64,
    /// One less their cosine.
    pub loss: f64,
    /// How many ops were quantized together. The figures are of them all.
    pub group: usize,
}

#[derive(Clone)]
pub(super) struct Effects {
    /// By switch.
    pub each: Vec<OpEffect>,
    pub plan: EffectPlan,
}

/// How much is measured.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct EffectPlan {
    pub trials: usize,
    pub runs: usize,
}

impl Mixer {
    /// A trial starts at its op, so it costs half a run on average.
    pub(super) fn plan(&self, steps: f64) -> EffectPlan {
        let affordable = self.affordable(2.0 * steps);
        let count = self.switches.len();
        // Small models are cheap to try on every sample.
        let most = MOST_RUNS.max(affordable / count / MOST_RUNS).min(self.held.len());
        EffectPlan { trials: affordable.max(FEWEST_TRIALS).min(count), runs: (affordable / count).clamp(1, most) }
    }

    /// With fewer trials than ops, ops are tried in groups, and the worst groups are split.
    pub(super) fn effects(&self, plan: EffectPlan, progress: &Progress) -> Result<Effects, Cancelled> {
        let count = self.switches.len();
        let mut each = vec![OpEffect { error: 0.0, loss: 0.0, group: count }; count];
        let mut groups: Vec<Range<usize>> = Vec::new();
        let mut next = split(0..count, if plan.trials == count { count } else { plan.trials / 2 });
        let mut done = 0;
        while !next.is_empty() {
            let trials: Vec<Departure> = next.iter().cloned().map(Departure::Quantize).collect();
            let part = progress.part(done..done + next.len(), plan.trials);
            done += next.len();
            for (group, outputs) in next.drain(..).zip(self.trials(&trials, plan.runs, &part)?) {
                let loss = (1.0 - outputs.similarity()).max(0.0);
                each[group.clone()].fill(OpEffect { error: outputs.error(), loss, group: group.len() });
                groups.extend(Some(group).filter(|group| group.len() > 1));
            }
            groups.sort_by(|a, b| each[a.start].error.total_cmp(&each[b.start].error));
            let left = plan.trials - done;
            let worst = groups.len().saturating_sub((left / PARTS).div_ceil(2));
            next = groups.drain(worst..).flat_map(|group| split(group, PARTS)).collect();
        }
        Ok(Effects { each, plan })
    }

    /// The outputs of each trial, against those with every op in float.
    pub(super) fn trials(
        &self,
        trials: &[Departure],
        runs: usize,
        progress: &Progress,
    ) -> Result<Vec<OutputMatches>, Cancelled> {
        let mut sums = vec![OutputMatches::default(); trials.len()];
        for (index, run) in self.some_runs(runs).into_iter().enumerate() {
            let each = self.trials_on(trials, run, &progress.part(index..index + 1, runs))?;
            sums = sums.into_iter().zip(each).map(|(sum, more)| sum.with(more)).collect();
        }
        Ok(sums)
    }

    /// Every switch in float, and no value rounded on its way into or out of a function. That would hide what the op
    /// that gives it loses.
    fn unrounded(&self) -> Mixture {
        let mut mixture = self.mixture(&vec![true; self.switches.len()]);
        let returns = |op: Op| op.is_terminator() && op.parent().is_some_and(Op::is_function);
        let crossings = self.rig.quantized.module().ops().filter(|&op| returns(op) || op.calling().is_some());
        crossings.for_each(|op| mixture.in_float[op.id().index()] = true);
        mixture
    }

    fn trials_on(
        &self,
        trials: &[Departure],
        run: &HeldRun,
        progress: &Progress,
    ) -> Result<Vec<OutputMatches>, Cancelled> {
        let in_float = Arc::new(self.unrounded());
        let mut base = self.machine(&run.inputs, in_float.clone());
        let wanted = match base.clone().run(&progress.unseen(), &mut ()) {
            Err(stop) if stop.kind == StopKind::Cancelled => return Err(Cancelled),
            results => results.unwrap_or_else(|_| run.wanted.clone()),
        };
        let mut starting = FxHashMap::<_, Vec<usize>>::default();
        for (index, trial) in trials.iter().enumerate() {
            let places = match trial {
                Departure::Quantize(places) => places.clone(),
                Departure::Round(place, _) => *place..place + 1,
            };
            places.for_each(|place| starting.entry(self.switches.ops[place]).or_default().push(index));
        }
        let finish = |(index, mut machine): (usize, Machine)| {
            let mut mixture = (*in_float).clone();
            match &trials[index] {
                Departure::Quantize(places) => places
                    .clone()
                    .for_each(|place| self.switches.set(&self.rig.quantized, place, false, &mut mixture.in_float)),
                Departure::Round(place, operand) => mixture.rounded = Some((self.switches.ops[*place], *operand)),
            }
            machine.set_mixture(mixture);
            Ok((index, self.finish(machine, &wanted, run.samples, progress)?))
        };
        // A trial whose ops do not run on this sample changes nothing.
        let mut outputs = vec![OutputMatches::between(&wanted, &wanted, self.batch, run.samples); trials.len()];
        let mut has_started = vec![false; trials.len()];
        let mut checkpoints = Vec::new();
        let mut done = 0;
        base.begin(&mut ());
        while base.end().is_none() && done < trials.len() {
            for index in base.current().and_then(|op| starting.remove(&op)).unwrap_or_default() {
                if !std::mem::replace(&mut has_started[index], true) {
                    checkpoints.push((index, base.clone()));
                }
            }
            base.try_step(progress, &mut ())?;
            if checkpoints.len() >= CHECKPOINTS.min(trials.len() - done) || base.end().is_some() {
                let finished: Vec<_> = checkpoints.par_drain(..).map(finish).collect::<Result<_, Cancelled>>()?;
                done += finished.len();
                finished.into_iter().for_each(|(index, found)| outputs[index] = found);
                progress.report(done, trials.len())?;
            }
        }
        Ok(outputs)
    }
}

/// Into at most so many parts of about one length.
fn split(whole: Range<usize>, parts: usize) -> Vec<Range<usize>> {
    let parts = parts.min(whole.len());
    let start = |part: usize| whole.start + whole.len() * part / parts;
    (0..parts).map(|part| start(part)..start(part + 1)).collect()
}
