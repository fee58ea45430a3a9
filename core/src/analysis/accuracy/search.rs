//! The cheapest set of ops to keep in float that reaches a target.
//!
//! It starts from the model in float, and quantizes ops in the order of what they lose for what they save. Bisection
//! finds how far that can go; then each op that is left is tried by itself. Every step is measured, never predicted.

use std::collections::BTreeSet;

use super::effects::Effects;
use super::mixer::{HeldRun, Mix, Mixer};
use super::{AccuracyError, Comparison, OutputMatches};
use crate::{Cancelled, Progress};

/// The work of ranking the ops, of bisecting, and of trying single ops, in a machine's steps.
const RANKING_STEPS: f64 = 12e6;
const BISECTING_STEPS: f64 = 30e6;
const POLISHING_STEPS: f64 = 8e6;
/// About how many sets bisection and the curve measure.
const BISECTED_SETS: usize = 30;
const FEWEST_RUNS: usize = 4;
const CURVE_POINTS: usize = 8;
/// The least share of its effect that an op keeps when all its neighbours are quantized already.
const OWN_SHARE: f64 = 0.25;
/// A cosine of 1 is reached but for this.
const SLACK: f64 = 1e-9;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum CureOutcome {
    /// With nothing in float.
    NotNeeded,
    Reached,
    /// Not even with every op in float.
    Unreachable,
}

pub struct Cure {
    pub target: f64,
    pub outcome: CureOutcome,
    /// Measured on every sample. If the target is unreachable, it is every op.
    pub chosen: Mix,
    /// Other sets on the way, cheapest first.
    pub curve: Vec<Mix>,
}

impl Cure {
    pub const USUAL_TARGET: f64 = 0.99;
}

struct CureSearch<'a> {
    mixer: &'a Mixer,
    runs: Vec<&'a HeldRun>,
    target: f64,
    /// Whether a set must clear the target by its standard error.
    has_margin: bool,
    /// By switch: what it loses alone, and what it saves.
    losses: Vec<f64>,
    prices: Vec<f64>,
    curve: Vec<Mix>,
}

impl CureSearch<'_> {
    fn holds(&self, outputs: &OutputMatches) -> bool {
        (if self.has_margin { outputs.safe_similarity() } else { outputs.similarity() }) >= self.target - SLACK
    }

    /// Which switches are in float after these have been quantized.
    fn kept_after(&self, quantized: &[usize]) -> Vec<bool> {
        let mut kept = vec![true; self.losses.len()];
        quantized.iter().for_each(|&place| kept[place] = false);
        kept
    }

    fn cost_after(&self, quantized: &[usize]) -> f64 {
        self.mixer.switches.cost(&self.kept_after(quantized)).total()
    }

    /// Measures a set, and puts it on the curve.
    fn plot(&mut self, quantized: &[usize], progress: &Progress) -> Result<bool, Cancelled> {
        let kept = self.kept_after(quantized);
        let outputs = self.mixer.score(&kept, &self.runs, progress)?;
        let holds = self.holds(&outputs);
        self.curve.push(self.mixer.mix(&kept, outputs));
        Ok(holds)
    }

    /// What a switch is likely to lose now. A tensor that a neighbour rounds already is not rounded again.
    fn likely_loss(&self, place: usize, kept_neighbours: usize) -> f64 {
        let open = kept_neighbours as f64 / self.mixer.switches.neighbours[place].len().max(1) as f64;
        self.losses[place] * (OWN_SHARE + (1.0 - OWN_SHARE) * open)
    }

    /// Every switch: `first`, and then always the one that loses least for what it saves.
    fn order(&self, first: &[usize]) -> Vec<usize> {
        let neighbours = &self.mixer.switches.neighbours;
        let mut kept_neighbours: Vec<usize> = neighbours.iter().map(Vec::len).collect();
        // The bits of a float that is not negative sort as it does.
        let key = |place: usize, kept: usize| ((self.likely_loss(place, kept) / self.prices[place]).to_bits(), place);
        let mut waiting: BTreeSet<_> = (0..neighbours.len()).map(|place| key(place, kept_neighbours[place])).collect();
        let mut order = Vec::new();
        while let Some(place) = first.get(order.len()).copied().or(waiting.first().map(|&(_, place)| place)) {
            waiting.remove(&key(place, kept_neighbours[place]));
            order.push(place);
            for &other in &neighbours[place] {
                let was_waiting = waiting.remove(&key(other, kept_neighbours[other]));
                kept_neighbours[other] -= 1;
                waiting.extend(was_waiting.then(|| key(other, kept_neighbours[other])));
            }
        }
        order
    }

    /// A long start of `order` that can be quantized. None of it can be, and not all of it.
    fn bisect(&mut self, order: &[usize], progress: &Progress) -> Result<Vec<usize>, Cancelled> {
        let mut fits = 0;
        let mut fails = order.len();
        while fails - fits > 1 {
            progress.report((order.len() / (fails - fits)).ilog2() as usize, order.len().ilog2() as usize + 1)?;
            let middle = fits.midpoint(fails);
            *(if self.plot(&order[..middle], progress)? { &mut fits } else { &mut fails }) = middle;
        }
        Ok(order[..fits].into())
    }

    /// Many small savings may have used up the room that one large one needed, so that one is also tried first.
    fn with_dearest_first(&mut self, quantized: Vec<usize>, progress: &Progress) -> Result<Vec<usize>, Cancelled> {
        let kept = self.kept_after(&quantized);
        let is_heavy = |&place: &usize| self.prices[place] > 8.0 / kept.len() as f64;
        let fitting = (0..kept.len()).filter(|&place| kept[place] && self.losses[place] < 1.0 - self.target);
        let Some(dearest) = fitting.filter(is_heavy).max_by(|&a, &b| self.prices[a].total_cmp(&self.prices[b])) else {
            return Ok(quantized);
        };
        let first_curve = std::mem::take(&mut self.curve);
        let other = self.bisect(&self.order(&[dearest]), progress)?;
        if self.cost_after(&other) < self.cost_after(&quantized) {
            return Ok(other);
        }
        self.curve = first_curve;
        Ok(quantized)
    }

    /// Quantizes whatever else fits, one op at a time.
    fn polish(&self, quantized: &mut Vec<usize>, progress: &Progress) -> Result<(), Cancelled> {
        let most = (self.mixer.affordable(POLISHING_STEPS) / self.runs.len()).max(CURVE_POINTS);
        let mut kept = self.kept_after(quantized);
        let mut has_failed = vec![false; kept.len()];
        for tried in 0..most {
            let likely_loss = |place: usize| {
                self.likely_loss(place, self.mixer.switches.neighbours[place].iter().filter(|&&it| kept[it]).count())
            };
            let may_fit = |&place: &usize| kept[place] && !has_failed[place] && likely_loss(place) < 1.0 - self.target;
            let candidates: Vec<usize> = (0..kept.len()).filter(may_fit).collect();
            let ratio = |place: usize| likely_loss(place) / self.prices[place];
            let Some(&best) = candidates.iter().min_by(|&&a, &&b| ratio(a).total_cmp(&ratio(b))) else { break };
            progress.report(tried, most.min(tried + candidates.len()))?;
            kept[best] = false;
            if self.holds(&self.mixer.score(&kept, &self.runs, progress)?) {
                quantized.push(best);
            } else {
                kept[best] = true;
                has_failed[best] = true;
            }
        }
        Ok(())
    }

    /// Adds sets at even steps of cost up to `most`, where bisection has left gaps.
    fn fill_curve(&mut self, order: &[usize], most: f64, progress: &Progress) -> Result<(), Cancelled> {
        let lengths: Vec<usize> = (0..=order.len()).collect();
        let step = most / CURVE_POINTS as f64;
        for point in 0..=CURVE_POINTS {
            progress.report(point, CURVE_POINTS + 1)?;
            let length = lengths.partition_point(|&it| self.cost_after(&order[..it]) > step * point as f64 + SLACK);
            let cost = self.cost_after(&order[..length]);
            if self.curve.iter().all(|known| (known.cost.total() - cost).abs() > step / 3.0) || point == 0 {
                self.plot(&order[..length], progress)?;
            }
        }
        self.curve.retain(|known| known.cost.total() <= most + SLACK);
        self.curve.sort_by(|a, b| a.cost.total().total_cmp(&b.cost.total()));
        self.curve.dedup_by(|a, b| a.ops == b.ops);
        Ok(())
    }

    /// Measures on every sample, and takes back the last ops until the target holds there too.
    fn confirm(&self, mut quantized: Vec<usize>, progress: &Progress) -> Result<Mix, AccuracyError> {
        let mut step = 1;
        loop {
            let mix = self.mixer.confirm(&self.mixer.ops(&self.kept_after(&quantized)), progress)?;
            if mix.outputs.similarity() >= self.target - SLACK || quantized.is_empty() {
                return Ok(mix);
            }
            quantized.truncate(quantized.len().saturating_sub(step));
            step *= 3;
        }
    }
}

impl Comparison {
    /// `target` is the cosine that each real output must reach.
    pub fn cure(&self, target: f64, progress: &Progress) -> Result<Cure, AccuracyError> {
        let (mixer, known) = self.mixing.as_ref().map_err(Clone::clone)?;
        let count = mixer.switches.len();
        if self.outputs.similarity() >= target - SLACK {
            let chosen = mixer.mix(&vec![false; count], self.outputs.clone());
            return Ok(Cure { target, outcome: CureOutcome::NotNeeded, chosen, curve: Vec::new() });
        }
        let stage = |stages| progress.part(stages, 20);
        let plan = mixer.plan(RANKING_STEPS);
        let is_enough = |known: &&Effects| 2 * known.plan.trials * known.plan.runs > plan.trials * plan.runs;
        let effects =
            known.as_ref().filter(is_enough).cloned().map_or_else(|| mixer.effects(plan, &stage(0..7)), Ok)?;
        let mut search = CureSearch {
            mixer,
            runs: mixer.some_runs((mixer.affordable(BISECTING_STEPS) / BISECTED_SETS).max(FEWEST_RUNS)),
            target,
            has_margin: true,
            losses: effects.each.iter().map(|effect| effect.loss / effect.group as f64).collect(),
            prices: mixer.switches.prices(),
            curve: Vec::new(),
        };
        let mut order = search.order(&[]);
        let mut quantized = Vec::new();
        search.has_margin = search.plot(&[], progress)?;
        if search.holds(&search.curve[0].outputs) {
            quantized = search.bisect(&order, &stage(7..9))?;
            quantized = search.with_dearest_first(quantized, &stage(9..11))?;
            order = search.order(&quantized);
            search.polish(&mut quantized, &stage(11..17))?;
        }
        let chosen = search.confirm(quantized, &stage(17..18))?;
        search.fill_curve(&order, search.cost_after(&[]).min(2.0 * chosen.cost.total()), &stage(18..20))?;
        let is_reached = chosen.outputs.similarity() >= target - SLACK;
        let outcome = if is_reached { CureOutcome::Reached } else { CureOutcome::Unreachable };
        Ok(Cure { target, outcome, chosen, curve: search.curve })
    }
}
