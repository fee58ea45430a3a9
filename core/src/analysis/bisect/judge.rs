//! Tells whether two snapshots do the same on one set of inputs, and a fault from rounding where they do not.

use std::sync::Arc;

use super::evidence::{Evidence, Observed};
use super::fault::{Fault, Symptom};
use super::locate::Pair;
use super::mending;
use super::narrowing::narrow;
use super::outputs::{Matched, Shared};
use super::reasons::Hindrance;
use super::run::SnapshotRun;
use super::subject::{Setup, Subject};
use crate::Cancelled;
use crate::analysis::contrast::twins::Twins;
use crate::analysis::contrast::{Deviation, Sample, Tolerances};
use crate::analysis::diff::Diff;
use crate::eval::StopKind;
use crate::ir::OpId;
use crate::tensor::Tensor;

/// Floats of eight bits or fewer have so little range that any sum of an extreme draw overflows.
const EIGHT_BIT_SPACING: f64 = 1.0 / 16.0;

pub(super) enum Outcome {
    /// The draw does not count: the old program fails on it, or it is too extreme for a program that was narrowed.
    Void,
    Hindered(Hindrance),
    Agrees,
    Rounds,
    Fault(Box<Fault>),
}

pub(super) struct Judgement {
    pub outcome: Outcome,
    pub deviation: Option<Deviation>,
    /// The largest RMS error of an output, as a share of its RMS value.
    pub share: f64,
    /// An output is quantized or narrowed that was not.
    pub coarsens: bool,
    pub has_other_channels: bool,
}

impl From<Outcome> for Judgement {
    fn from(outcome: Outcome) -> Self {
        Self { outcome, deviation: None, share: 0.0, coarsens: false, has_other_channels: false }
    }
}

/// Two snapshots on the set of inputs with this index.
pub(super) struct Hearing<'a> {
    pub old: &'a Subject,
    pub new: &'a Subject,
    pub index: usize,
    pub diff: &'a Arc<Diff>,
    pub setup: Setup<'a>,
}

fn is_finite(tensor: &Tensor) -> bool {
    let stats = tensor.stats();
    !tensor.dtype().is_float() || stats.nans + stats.infinities == 0
}

/// Whether the new run makes a NaN or an infinity that the old one does not. In `f64` it would not, yet it is a fault.
fn overflows(twins: &Twins<'_>) -> bool {
    let new = twins.new;
    (0..new.values.len()).filter(|&value| new.values[value].varies && !twins.has_twin(value)).any(|value| {
        let takes_finite = |inputs: &[usize]| inputs.iter().all(|&input| is_finite(new.tensor(input)));
        !is_finite(new.tensor(value)) && new.maker(value).is_some_and(|maker| takes_finite(&maker.inputs))
    })
}

/// Why the two cannot be compared, if they did not get the same random numbers and stand-ins.
fn borrows_other_values(twins: &Twins<'_>, [old, new]: [&SnapshotRun; 2]) -> Option<Hindrance> {
    let has_twins = |op: OpId| twins.new.executions_of(op).flat_map(|it| &it.outputs).all(|&it| twins.has_twin(it));
    // The stand-in for a variable depends on its name alone, which the message has.
    let message = |hindrance: &Hindrance| {
        if let Hindrance::StandIn { message, .. } = hindrance { Some(message.clone()) } else { None }
    };
    let is_shared =
        |it: &Hindrance| message(it).is_some() && old.borrowed.iter().any(|(_, old)| message(old) == message(it));
    let other = new.borrowed.iter().find(|(op, it)| !is_shared(it) && !has_twins(*op));
    let surplus = || new.borrowed.get(old.borrowed.len()).or(old.borrowed.get(new.borrowed.len()));
    other.or_else(surplus).map(|(_, hindrance)| hindrance.clone())
}

impl Hearing<'_> {
    fn tolerances(&self) -> Tolerances {
        self.setup.options.tolerances.ignoring(self.old.attempts[self.index].draw.undefined())
    }

    /// Whether a look at the outputs alone clears it.
    pub(super) fn outputs_agree(old: &Subject, new: &Subject, index: usize, setup: Setup<'_>) -> bool {
        let tolerances = setup.options.tolerances.ignoring(old.attempts[index].draw.undefined());
        let runs = old.attempts[index].finished().zip(new.attempts[index].finished());
        let matched = runs.and_then(|(old, new)| old.outputs.matched_with(&new.outputs).ok());
        matched.is_none_or(|matched| matched.shared.iter().all(|it| tolerances.agree(&it.old.0, &it.new.0)))
    }

    /// `evidence` is told what the comparison exercised, if it passes.
    pub(super) fn judge(&self, evidence: Option<&mut Evidence>) -> Result<Judgement, Cancelled> {
        let draw = self.old.attempts[self.index].draw;
        let old = self.old.run(self.index, self.setup).ok().filter(|run| draw.is_as_asked() || !run.casts_out_of_range);
        let Some(old) = old else { return Ok(Outcome::Void.into()) };
        let new = match self.new.run(self.index, self.setup) {
            Ok(new) => new,
            Err(Hindrance::Stopped { stop, short_writers, .. }) if stop.kind == StopKind::Undefined => {
                return Ok(Outcome::Fault(Box::new(Fault::of_undefined(stop, short_writers, self.diff))).into());
            }
            Err(hindrance) => return Ok(Outcome::Hindered(hindrance.clone()).into()),
        };
        if let (None, Some(check)) = (&old.failed_check, &new.failed_check) {
            let fault = Fault::at(check.op, Symptom::Fails(check.message.clone()), self.diff);
            return Ok(Outcome::Fault(Box::new(fault)).into());
        }
        let matched = match old.outputs.matched_with(&new.outputs) {
            Ok(matched) => matched,
            Err(hindrance) => return Ok(Outcome::Hindered(hindrance).into()),
        };
        let grains = || matched.shared.iter().map(|it| [it.old.0.grain, it.new.0.grain]);
        let narrows = grains().any(|[old, new]| new.spacing > old.spacing);
        let quantizes = grains().any(|[old, new]| new.is_quantized && !old.is_quantized);
        if draw.is_extreme() && (narrows || grains().any(|[_, new]| new.spacing >= EIGHT_BIT_SPACING)) {
            return Ok(Outcome::Void.into());
        }
        let tolerances = self.tolerances();
        let deviations: Vec<_> = matched.shared.iter().map(|it| tolerances.deviation(&it.old.0, &it.new.0)).collect();
        let wrong: Vec<usize> = (0..deviations.len()).filter(|&it| !tolerances.allow(&deviations[it])).collect();
        let deviation = deviations.iter().copied().reduce(Deviation::with);
        let is_gross = deviation.is_some_and(|it| it.largest.is_infinite());
        let outcome = match Fault::of_one_side(&matched, self.diff, self.new.entry()) {
            Some(fault) if wrong.is_empty() => Outcome::Fault(Box::new(fault)),
            _ => self.look_inside([old, new], &matched, (&wrong, is_gross), quantizes, evidence)?,
        };
        let share = deviations.iter().map(Deviation::share).fold(0.0, f64::max);
        Ok(Judgement {
            outcome,
            deviation,
            share,
            coarsens: narrows || quantizes,
            has_other_channels: matched.has_other_channels,
        })
    }

    fn look_inside(
        &self,
        runs: [&SnapshotRun; 2],
        matched: &Matched<'_>,
        (wrong, is_gross): (&[usize], bool),
        quantizes: bool,
        mut evidence: Option<&mut Evidence>,
    ) -> Result<Outcome, Cancelled> {
        let tolerances = self.tolerances();
        let recording = || self.new.recording(self.index, self.setup);
        evidence.iter_mut().for_each(|evidence| evidence.note_outputs(matched, tolerances, &recording));
        let evidence = evidence.filter(|evidence| evidence.is_wanting());
        if wrong.is_empty() && evidence.is_none() {
            return Ok(Outcome::Agrees);
        }
        // Both ran before, so nothing else can stop them.
        let before = self.old.recording(self.index, self.setup).ok_or(Cancelled)?;
        let after = recording().ok_or(Cancelled)?;
        let mut twins = Twins::new([&before, &after], self.diff, &self.new.program);
        twins.search(tolerances, self.setup.progress)?;
        let unexplained = |twins: &Twins<'_>| -> Vec<&Shared<'_>> {
            wrong.iter().map(|&it| &matched.shared[it]).filter(|it| !twins.equals(it.old.1, it.new.1)).collect()
        };
        let mut faulty = unexplained(&twins);
        let mut exact = wrong.iter().map(|&it| &matched.shared[it]).filter(|it| before.is_exact(it.old.1));
        if let Some(exact) = exact.next() {
            faulty = vec![exact];
        } else if wrong.iter().any(|&it| !matched.shared[it].new.0.grain.is_quantized) {
            if !is_gross && !overflows(&twins) && self.agree_in_f64(matched, wrong) {
                faulty.clear();
            } else if faulty.is_empty() {
                twins.search(tolerances.for_one_op(), self.setup.progress)?;
                faulty = unexplained(&twins);
            }
        }
        if let Some(first) = faulty.first() {
            if let Some(hindrance) = borrows_other_values(&twins, runs) {
                return Ok(Outcome::Hindered(hindrance));
            }
            let outputs: Vec<Pair> = faulty.iter().copied().map(Shared::pair).collect();
            let is_lowered = mending::is_lowered(&twins);
            let machine = |subject: &Subject| subject.machine(self.index, self.setup);
            let finding = match is_lowered {
                true => mending::first_wrong(&twins, &outputs, matched, &machine(self.new), self.setup.progress),
                false => twins.first_wrong(&outputs),
            };
            let is_in_loops = is_lowered && finding.as_ref().is_some_and(|found| found.reader.is_none());
            let mut fault = Fault::of_value(&twins, finding, first, self.new.entry(), tolerances);
            if is_in_loops {
                fault.narrow(self.diff, |nest| narrow(nest, [self.old, self.new].map(machine), self.setup.progress));
            }
            if !first.is_result() {
                let is_alone = !wrong.iter().any(|&it| matched.shared[it].is_result());
                let opening = if is_alone { "No result is wrong, but" } else { "A result differs too, and" };
                fault.notes.push(format!("{opening} {} has another value.", first.slot));
            }
            return Ok(Outcome::Fault(Box::new(fault)));
        }
        if let Some(evidence) = evidence {
            let programs = [&self.old.program, &self.new.program];
            evidence.weigh(&Observed { twins: &twins, runs, programs, matched, tolerances, quantizes });
        }
        Ok(if wrong.is_empty() { Outcome::Agrees } else { Outcome::Rounds })
    }

    /// A reassociation agrees in `f64`, and a fault does not.
    fn agree_in_f64(&self, matched: &Matched<'_>, wrong: &[usize]) -> bool {
        let Some(old) = self.old.in_f64(self.index, self.setup) else { return false };
        let Some(new) = self.new.in_f64(self.index, self.setup) else { return false };
        let wide = old.matched_with(&new).ok().filter(|wide| wide.shared.len() == matched.shared.len());
        wide.is_some_and(|wide| {
            wrong.iter().all(|&index| {
                // A constant that was folded in a narrow type stays rounded.
                let old = Sample::new(wide.shared[index].old.0.tensor.clone(), matched.shared[index].old.0.grain);
                let new = Sample::new(wide.shared[index].new.0.tensor.clone(), matched.shared[index].new.0.grain);
                self.tolerances().agree(&old, &new)
            })
        })
    }
}
