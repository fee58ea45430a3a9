//! What the verdicts on single tensors come to.

use rustc_hash::FxHashSet;

use super::naming::results_of;
use super::stretch::Walk;
use super::{CheckVerdict, DeviceFinding, ErrorSign, TensorCheck, Verification};
use crate::analysis::contrast::events::is_constant;
use crate::ir::ValueId;

/// A tensor whose RMS error is more than this share of its RMS value may hold anything.
const UNRELATED: f64 = 0.5;

impl Verification {
    /// Every op may be right on its operands, and a result still be NaN: the one where that began is then to blame.
    fn breakdown(&self) -> Option<usize> {
        let is_broken = |&place: &usize| {
            let check = &self.checks[place];
            check.total.is_some_and(|total| total.largest.is_infinite()) && check.own.is_some() && {
                let stats = check.found().stats();
                stats.nans + stats.infinities > 0
            }
        };
        let results = results_of(self.entry()).into_iter().filter_map(|value| self.place_of(value.id()));
        let mut place = results.filter(is_broken).min()?;
        let before = |place: usize| {
            let starts = self.walk_back(self.checks[place].value).starts.into_iter();
            starts.filter_map(|value| self.place_of(value)).filter(|&earlier| earlier < place).filter(is_broken).min()
        };
        while let Some(earlier) = before(place) {
            place = earlier;
        }
        Some(place)
    }

    pub(super) fn wrong(&self) -> impl Iterator<Item = &TensorCheck> {
        self.checks.iter().filter(|check| check.verdict == CheckVerdict::Wrong)
    }

    /// Whether an op makes it from constants alone, as one that dequantizes weights does.
    pub(super) fn is_folded(&self, value: ValueId) -> bool {
        self.module.value(value).producer().is_some_and(|op| op.operands().len() > 0 && op.operands().all(is_constant))
    }

    /// A delegate never writes what it fuses or folds, and a dump then holds stale memory. Such a tensor is far off,
    /// and makes the next one look wrong too, where one from a faulty op is what the next was computed from.
    pub(super) fn maybe_stale(&self) -> FxHashSet<ValueId> {
        let results: Vec<ValueId> = results_of(self.entry()).into_iter().map(|it| it.id()).collect();
        let is_unrelated = |check: &&TensorCheck| {
            check.op != self.entry
                && !results.contains(&check.value)
                && check.total.is_some_and(|it| it.share() > UNRELATED)
        };
        let unrelated: FxHashSet<ValueId> = self.wrong().filter(is_unrelated).map(|check| check.value).collect();
        let is_captured = |value| self.places.contains_key(&value);
        let mut walk = Walk::new(self.entry(), &is_captured);
        let starts = self.wrong().flat_map(|check| walk.back_from(self.module.value(check.value)).starts);
        let suspects: FxHashSet<ValueId> = starts.filter(|value| unrelated.contains(value)).collect();
        let is_noise = |finding: DeviceFinding| match finding.signs[..] {
            [ErrorSign::Constant(_)] => true,
            [] | [ErrorSign::NotFinite(_)] => 2 * finding.wrong.deviation.outliers > finding.wrong.actual.len(),
            _ => false,
        };
        let noise = suspects.into_iter().filter(|value| self.examine(self.places[value]).is_some_and(is_noise));
        let folded = self.wrong().map(|check| check.value).filter(|it| !results.contains(it) && self.is_folded(*it));
        noise.chain(folded).collect()
    }

    pub(super) fn conclude(&mut self) {
        self.places = self.checks.iter().enumerate().map(|(place, check)| (check.value, place)).collect();
        let mut first = self.checks.iter().position(|check| check.verdict == CheckVerdict::Wrong);
        if let Some(place) = first.is_none().then(|| self.breakdown()).flatten() {
            self.checks[place].verdict = CheckVerdict::Wrong;
            self.is_breakdown = true;
            first = Some(place);
        }
        self.culprit = first.and_then(|place| self.examine(place));

        let is_captured = |value| self.places.contains_key(&value);
        let mut walk = Walk::new(self.entry(), &is_captured);
        let mut checks: Vec<&TensorCheck> = self.checks.iter().collect();
        checks.sort_by_key(|check| matches!(check.verdict, CheckVerdict::Unchecked(_)));
        let mut unchecked = Vec::new();
        for check in checks.into_iter().filter(|check| !is_constant(self.module.value(check.value))) {
            let ops = walk.back_from(self.module.value(check.value)).ops;
            unchecked.extend(ops.into_iter().filter(|_| matches!(check.verdict, CheckVerdict::Unchecked(_))));
        }
        for result in results_of(self.entry()).into_iter().filter(|&value| !is_constant(value)) {
            unchecked.extend(walk.back_from(result).ops);
        }
        unchecked.sort();
        self.unchecked_ops = unchecked;
    }
}
