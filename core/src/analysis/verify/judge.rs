//! The verdict on each captured tensor: wrong, or within what rounding can do.

use rustc_hash::FxHashMap;

use super::reading::Fitted;
use super::rounding::{Rounding, Shaker, rounded_to};
use super::runs::{OwnRun, Runner};
use super::{CheckVerdict, Obstruction, TensorCheck, VerifyError};
use crate::analysis::contrast::Deviation;
use crate::analysis::contrast::yardstick::{Allowance, Excess};
use crate::eval::{Datum, Note, StopKind};
use crate::ir::FloatKind;

const FEWEST_DRAWS: u64 = 2;
const MOST_DRAWS: u64 = 8;
/// A tensor with fewer elements gets all the draws, as each says little about it.
const FEW: usize = 256;
/// Rounding moves most elements by less than this share of their allowance. A shift moves them all.
const RMS_SHARE: f64 = 0.4;
/// A sound device may be off by so many times what the noise of the draws did.
const MARGIN: f64 = 2.0;
/// Past this share of a tensor's RMS value, an error that rounding explains is no sign of health.
const DROWNED: f64 = 0.25;

/// A tensor that is further off than one rounding explains.
pub(super) struct Outlier {
    allowance: Allowance,
    excess: Excess,
    /// The most that any draw of noise has done.
    noise: Excess,
    count: usize,
}

impl Outlier {
    /// A few elements vary more than many.
    fn margin(&self) -> f64 {
        MARGIN + 3.0 / (self.count as f64).sqrt()
    }

    fn limit(&self) -> f64 {
        1.0 + self.margin() * self.noise.worst
    }

    /// Noise on a tensor's small elements is many allowances, and must not excuse as many on its large ones.
    fn reach(&self) -> f64 {
        self.margin() * self.noise.largest
    }

    /// How many times too far off it is.
    fn overshoot(&self) -> f64 {
        let rms = RMS_SHARE + (1.0 - RMS_SHARE) / (self.count as f64).sqrt() + self.margin() * self.noise.rms;
        let past_reach = if self.reach() > 0.0 { self.excess.beyond / self.reach() } else { 0.0 };
        let finite = (self.excess.worst / self.limit()).max(self.excess.rms / rms).max(past_reach);
        if self.excess.non_finite > 0 { f64::INFINITY } else { finite }
    }

    fn is_open(&self, draws: u64) -> bool {
        let is_plain = draws >= FEWEST_DRAWS && self.count >= FEW && self.overshoot() > MARGIN;
        self.overshoot() > 1.0 && self.overshoot().is_finite() && !is_plain
    }
}

pub(super) struct Judge<'a> {
    pub runner: Runner<'a>,
    pub arguments: Vec<Datum>,
    pub own: OwnRun,
    pub fitted: Vec<Fitted>,
    pub checks: Vec<TensorCheck>,
}

impl Judge<'_> {
    fn obstruction(&self, datum: &Datum, notes: &[Note]) -> Obstruction {
        let &Datum::Unknown(cause) = datum else { return Obstruction::NotReached };
        match notes.iter().find(|note| note.op == cause) {
            _ if self.own.made_up.contains(&cause) => Obstruction::MadeUp(cause),
            Some(note) if cause != self.runner.entry => Obstruction::CannotRun(cause, note.message.clone()),
            _ => Obstruction::MissingInput,
        }
    }

    /// Fills in what each op makes of the captured tensors. Gives the order in which they were reached, and the error
    /// of a run that ended early, as one on a device's wrong indices does.
    pub(super) fn rerun(&mut self) -> Result<(Vec<usize>, Option<VerifyError>), VerifyError> {
        let mut reached = Vec::new();
        let mut keep = |place: usize, operands: &[Datum], datum: &Datum| {
            let is_same = datum.as_tensor() == Some(&self.fitted[place].found);
            reached.push((place, if is_same { Vec::new() } else { operands.to_vec() }, datum.clone()));
        };
        let (notes, stop) = self.runner.guided(&self.arguments, (&self.own, &self.fitted), None, &mut keep);
        if let Some(stop) = stop.clone().filter(|stop| matches!(stop.kind, StopKind::Cancelled | StopKind::Limit(_))) {
            return Err(self.runner.stopped(stop));
        }
        let order = reached.iter().map(|it| it.0).collect();
        for (place, operands, datum) in reached {
            self.checks[place].verdict = CheckVerdict::Unchecked(self.obstruction(&datum, &notes));
            self.checks[place].expected = datum.as_tensor().cloned();
            self.checks[place].operands = operands;
        }
        Ok((order, stop.map(|stop| self.runner.stopped(stop))))
    }

    /// The commonest narrow float that the tensors were rounded to, and how many were.
    pub(super) fn precision(&self) -> (FloatKind, usize) {
        let kinds: Vec<FloatKind> =
            self.checks.iter().filter_map(|check| rounded_to(check.expected.as_ref()?, check.found())).collect();
        let votes =
            [FloatKind::BF16, FloatKind::F16].map(|kind| (kind, kinds.iter().filter(|&&it| it == kind).count()));
        votes.into_iter().filter(|vote| vote.1 > 0).max_by_key(|vote| vote.1).unwrap_or((FloatKind::F32, 0))
    }

    pub(super) fn suspects(&mut self, rounding: Rounding) -> FxHashMap<usize, Outlier> {
        let module = self.runner.program.module();
        let mut suspects = FxHashMap::default();
        for (place, check) in self.checks.iter_mut().enumerate() {
            let Some(expected) = &check.expected else { continue };
            let own = Deviation::between(expected, check.found(), expected);
            check.own = Some(own.unwrap_or(Deviation::unlike(check.found().len())));
            check.verdict = CheckVerdict::Wrong;
            if own.is_none() {
                continue;
            }
            let allowance = rounding.allowance(module.op(check.op), expected);
            let excess = allowance.excess(expected, check.found());
            let suspect = Outlier { allowance, excess, noise: Excess::default(), count: expected.len().max(1) };
            if suspect.overshoot() > 1.0 {
                suspects.insert(place, suspect);
            } else {
                check.verdict = CheckVerdict::Agrees;
                check.operands = Vec::new();
            }
        }
        suspects
    }

    /// Noise cannot reach an op that takes only the device's own integers.
    fn is_beyond_noise(check: &TensorCheck, has_off_grid: bool) -> bool {
        let is_float = |datum: &Datum| datum.as_tensor().is_some_and(|it| it.dtype().real().is_float());
        check.is_alone && !has_off_grid && !check.operands.iter().any(is_float)
    }

    pub(super) fn settle(
        &mut self,
        mut suspects: FxHashMap<usize, Outlier>,
        rounding: Rounding,
    ) -> Result<(), VerifyError> {
        let has_off_grid = self.fitted.iter().any(|it| it.found.element() != it.fed.element());
        for draw in 0..MOST_DRAWS {
            let may_clear = |(&place, suspect): (&usize, &Outlier)| {
                suspect.is_open(draw) && !Self::is_beyond_noise(&self.checks[place], has_off_grid)
            };
            if !suspects.iter().any(may_clear) {
                break;
            }
            let mut measure = |place: usize, _: &[Datum], datum: &Datum| {
                if let (Some(suspect), Some(expected)) = (suspects.get_mut(&place), &self.checks[place].expected)
                    && let Some(shaken) = datum.as_tensor().filter(|it| it.shape() == expected.shape())
                {
                    suspect.noise = suspect.noise.max(suspect.allowance.excess(expected, shaken));
                }
            };
            let shaker = Shaker::new(self.runner.program, rounding, draw);
            let (_, stop) = self.runner.guided(&self.arguments, (&self.own, &self.fitted), Some(shaker), &mut measure);
            if let Some(stop) = stop.filter(|stop| stop.kind == StopKind::Cancelled) {
                return Err(self.runner.stopped(stop));
            }
        }
        for (place, suspect) in suspects {
            let check = &mut self.checks[place];
            check.limit = suspect.limit();
            check.reach = suspect.reach();
            let is_exact = check.found().quant().is_none() && !check.found().dtype().real().is_float();
            let is_far =
                check.own.is_some_and(|own| if is_exact { 4 * suspect.count <= FEW } else { own.share() > DROWNED });
            check.verdict = match suspect.overshoot() > 1.0 {
                true => CheckVerdict::Wrong,
                false if is_far && !check.is_alone => CheckVerdict::Unchecked(Obstruction::Drowned),
                false => CheckVerdict::Agrees,
            };
        }
        Ok(())
    }
}
