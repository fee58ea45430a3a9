//! Looks for each new value among the old ones: as it is, and as it would be if its operands were exactly theirs.

use super::{Match, Twins};
use crate::analysis::contrast::events::tensors;
use crate::analysis::contrast::grain::{Grain, Sample};
use crate::analysis::contrast::recording::Execution;
use crate::analysis::contrast::rerun::{Arithmetic, rerun};
use crate::analysis::contrast::tolerance::{Tolerances, Undefined};
use crate::analysis::diff::Change;
use crate::analysis::review::RealRange;
use crate::ir::Value;
use crate::tensor::Tensor;
use crate::{Cancelled, Progress};

/// A type holds a range that it misses by no more than this share, which covers the nudging of its zero point.
const NUDGE: f64 = 0.02;
const MOST_FOLLOWED: usize = 64;

/// What the execution that is being searched gives in each arithmetic, once asked. It may have many results.
#[derive(Default)]
struct Reruns([Option<Vec<Sample>>; 2]);

/// The ranges that calibration saw of a value, and of those that must share its scale.
fn observed_ranges(value: Value<'_>) -> Vec<RealRange> {
    let mut sharing = vec![value];
    for next in 0..MOST_FOLLOWED {
        let Some(&value) = sharing.get(next) else { break };
        let users = value.uses().map(|used| used.op).filter(|op| op.keeps_scale() || op.is_observer());
        sharing.extend(users.take(MOST_FOLLOWED).filter_map(|op| op.result(0)));
    }
    sharing.into_iter().filter_map(RealRange::observed).collect()
}

impl Twins<'_> {
    pub(in crate::analysis) fn search(&mut self, tolerances: Tolerances, progress: &Progress) -> Result<(), Cancelled> {
        self.tolerances = tolerances.scaled();
        self.matches.clear();
        self.corrected.clear();
        let mut reruns = Reruns::default();
        for (value, recorded) in self.new.values.iter().enumerate() {
            progress.check()?;
            if recorded.position == 0 {
                reruns = Reruns::default();
            }
            let (found, corrected) = match recorded.source {
                Some(source) => (self.matches[source], None),
                None => self.find(value, &mut reruns),
            };
            self.matches.push(found);
            self.corrected.extend(corrected.map(|sample| (value, sample)));
        }
        Ok(())
    }

    /// The twin, and what stands for the value if that is not the value itself.
    fn find(&self, value: usize, reruns: &mut Reruns) -> (Option<Match>, Option<Sample>) {
        let own = &self.new.values[value].sample;
        if let Some(former) = self.former(value).filter(|&former| *self.old.tensor(former) == own.tensor) {
            return (Some(Match { twin: self.old.values[former].origin, is_strict: true }), None);
        }
        let float = own.grain.is_quantized.then(|| self.rerun(value, Arithmetic::Float, reruns)).flatten();
        let in_float = |is_strict| {
            let found = self.look_up(value, float.as_ref()?, is_strict)?;
            self.may_clip(found.twin, &own.tensor).then_some(found)
        };
        if let Some(found) = in_float(true) {
            return (Some(found), float);
        }
        let as_it_is = self.look_up(value, own, true).or_else(|| self.look_up(value, own, false));
        let in_its_place = self.predecessor(value).map(|old| self.old.values[old].origin);
        let is_in_place = |found: &Match| in_its_place.is_none_or(|old| old == found.twin);
        if as_it_is.as_ref().is_some_and(is_in_place) {
            return (as_it_is, None);
        }
        let is_real_step = |found: &Match| !self.is_idle_step(value, found.twin);
        let declared = self.rerun(value, Arithmetic::Declared, reruns);
        let on_old_operands = declared.as_ref().and_then(|declared| {
            self.look_up(value, declared, true).or_else(|| self.look_up(value, declared, false).filter(is_real_step))
        });
        // A large number is within the tolerance of its own floor, which is not thereby its twin.
        if on_old_operands.as_ref().is_some_and(|found| as_it_is.is_none() || is_in_place(found)) {
            return (on_old_operands, declared);
        }
        if as_it_is.is_some() {
            return (as_it_is, None);
        }
        if let Some(found) = in_float(false).filter(is_real_step) {
            return (Some(found), float);
        }
        // The ops after it go on from here, so that the end of a decomposition is judged as a whole.
        let is_found = |float: &Sample| [true, false].into_iter().any(|it| self.look_up(value, float, it).is_some());
        let hides_clipping = float.as_ref().is_some_and(is_found);
        (None, float.filter(|_| !hides_clipping).or(declared))
    }

    fn look_up(&self, value: usize, sample: &Sample, is_strict: bool) -> Option<Match> {
        let tolerances = if is_strict { self.tolerances.strict() } else { self.tolerances };
        // Where the old value is undefined it agrees with anything, so that is overlooked only in the op's own place.
        let agrees = |tolerances: Tolerances, old: usize| {
            let old = &self.old.values[old].sample;
            (is_strict || old.grain.is_coarse() || sample.grain.is_coarse()) && tolerances.agree(old, sample)
        };
        let former = self.predecessor(value).filter(|&old| agrees(tolerances, old));
        let anywhere = tolerances.ignoring(Undefined::Nowhere);
        let other = || self.candidates(0, &sample.tensor).find(|&old| agrees(anywhere, old));
        Some(Match { twin: former.map(|old| self.old.values[old].origin).or_else(other)?, is_strict })
    }

    /// A new op that moves a value by less than the tolerance is not judged on the old value, or a row of such ops
    /// could move it anywhere.
    fn is_idle_step(&self, value: usize, twin: usize) -> bool {
        self.new.maker(value).is_some_and(|maker| {
            self.diff.change_of_after(maker.op) == Change::Added
                && self.diff.after().op(maker.op).converted().is_none()
                && maker.inputs.iter().any(|&input| self.twin(input) == Some(twin))
        })
    }

    /// Whether the type of `new` may cut off what it cannot hold of an old value. It may not if the old program
    /// quantized that value itself, or says what range was seen.
    fn may_clip(&self, old: usize, new: &Tensor) -> bool {
        let Some(uniform) = new.quant() else { return true };
        let is_quantized = |&value: &usize| self.old.tensor(value).quant().is_some();
        let casts = self.takers(old).filter(|taker| self.diff.before().op(taker.op).is_quantization_cast());
        if is_quantized(&old) || casts.flat_map(|cast| &cast.outputs).any(is_quantized) {
            return false;
        }
        let result =
            self.old.maker(old).and_then(|it| self.diff.before().op(it.op).result(self.old.values[old].position));
        let observed = result.map(observed_ranges).unwrap_or_default();
        let held = RealRange::of_type(uniform);
        let slack = NUDGE * (held.max - held.min);
        observed.is_empty() || observed.iter().any(|seen| seen.min >= held.min - slack && seen.max <= held.max + slack)
    }

    /// What takes an input's place: the old op's operand if it is that, else its twin, else its own rerun. A constant
    /// stays, unless it is only the rounded form of an old one.
    fn stand_in(&self, maker: &Execution, position: usize, arithmetic: Arithmetic) -> Option<&Tensor> {
        let input = maker.input_at(position)?;
        let recorded = &self.new.values[input];
        if !recorded.varies && (arithmetic == Arithmetic::Declared || !recorded.sample.grain.is_coarse()) {
            return None;
        }
        let Some(twin) = self.twin(input) else { return Some(&self.corrected.get(&recorded.origin)?.tensor) };
        let taken = self.same_execution(maker).and_then(|old| old.input_at(position));
        let taken = taken.filter(|&old| self.old.values[old].origin == twin || self.equals(old, input));
        Some(self.old.tensor(taken.unwrap_or(twin)))
    }

    fn rerun(&self, value: usize, arithmetic: Arithmetic, reruns: &mut Reruns) -> Option<Sample> {
        let maker = self.new.maker(value).filter(|maker| !maker.inputs.is_empty())?;
        let results = reruns.0[arithmetic as usize].get_or_insert_with(|| {
            let stand_in = |position| self.stand_in(maker, position, arithmetic);
            let differs = |(position, input)| stand_in(position).is_some_and(|it| it != self.new.tensor(input));
            let is_worth_it = arithmetic == Arithmetic::Float || maker.named_inputs().any(differs);
            let results = is_worth_it.then(|| rerun(self.program, maker.op, &maker.operands, &stand_in, arithmetic));
            let grains: Vec<Grain> = maker.inputs.iter().map(|&input| self.new.values[input].sample.grain).collect();
            let sample = |tensor: &Tensor| Sample::new(tensor.clone(), Grain::of(tensor, &grains));
            results.flatten().map_or_else(Vec::new, |results| tensors(&results).into_iter().map(sample).collect())
        });
        results.get(self.new.values[value].position).cloned()
    }
}
