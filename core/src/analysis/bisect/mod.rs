//! Runs every snapshot of a dump on the same inputs, and names the first pass and op that change the results.

mod closeness;
mod conditions;
mod culprit;
mod events;
mod grain;
mod locate;
mod outputs;
mod recording;
mod runner;
mod twins;

pub use closeness::{Deviation, Tolerances};
pub use culprit::Culprit;
use outputs::{Output, Outputs, Slot};
use runner::Run;

use super::dump::Dump;
use crate::eval::{Given, InputOrigin, Limits, MadeUp};
use crate::{Cancelled, Progress};

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct BisectOptions {
    /// In the first snapshot that runs. It is followed if a pass renames it.
    pub entry: Option<String>,
    /// `arg0`, `arg1` and so on. The others are made up.
    pub inputs: Given,
    pub made_up: MadeUp,
    pub tolerances: Tolerances,
    pub limits: Limits,
}

/// How a snapshot's results and variables compare with those of the last one before it that ran.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// The first that ran.
    Reference,
    /// Within the tolerances.
    Sound,
    /// It is the first to quantize what was float, so an error is expected.
    Quantizes,
    /// Past the tolerance, but each op is within it on the same operands: quantized rounding has added up.
    Accumulates,
    Differs,
    /// It could not be run or compared, for this reason. That says nothing of its soundness.
    Skipped(String),
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Trial {
    pub verdict: Verdict,
    /// From the last snapshot before it that ran.
    pub step: Option<Deviation>,
    /// From the first snapshot that ran.
    pub total: Option<Deviation>,
}

impl Trial {
    fn skipped(reason: String) -> Self {
        Self { verdict: Verdict::Skipped(reason), step: None, total: None }
    }
}

/// Such as `brings in quantization: 0.0213 (1.0 steps)`.
impl std::fmt::Display for Trial {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &self.verdict {
            Verdict::Reference => f.write_str("reference"),
            Verdict::Sound => f.write_str("sound"),
            Verdict::Quantizes => f.write_str("brings in quantization"),
            Verdict::Accumulates => f.write_str("adds up rounding"),
            Verdict::Differs => f.write_str("changes the results"),
            Verdict::Skipped(reason) => write!(f, "skipped: {reason}"),
        }?;
        self.step.filter(|step| step.largest > 0.0).map_or(Ok(()), |step| write!(f, ": {step}"))
    }
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Bisection {
    /// One for each snapshot.
    pub trials: Vec<Trial>,
    pub culprit: Option<Culprit>,
    /// The entry's name in the first snapshot that ran.
    pub entry: Option<String>,
    /// Where each of its arguments came from.
    pub inputs: Vec<InputOrigin>,
}

impl Bisection {
    /// The snapshots that could not be run or compared, each with the reason.
    pub fn skipped(&self) -> impl Iterator<Item = (usize, &str)> {
        self.trials.iter().enumerate().filter_map(|(index, trial)| match &trial.verdict {
            Verdict::Skipped(reason) => Some((index, reason.as_str())),
            _ => None,
        })
    }

    /// Whether the first and the last snapshot were both run and compared, so that no pass went unchecked.
    pub fn is_conclusive(&self) -> bool {
        let ran = |trial: &Trial| !matches!(trial.verdict, Verdict::Skipped(_));
        self.trials.len() > 1
            && self.trials.first().is_some_and(ran)
            && self.trials.last().is_some_and(|last| last.total.is_some())
    }
}

fn worst(deviations: impl Iterator<Item = Deviation>) -> Option<Deviation> {
    deviations.reduce(Deviation::worse)
}

/// The first snapshot that ran, and the last so far with its index.
struct Chain {
    first: Outputs,
    last: (usize, Run),
}

impl Chain {
    /// Compares a run with the last one. Each output that is wrong is a reason to look for a culprit.
    fn judge(
        &self,
        dump: &Dump,
        new: (usize, &Run),
        options: &BisectOptions,
        progress: &Progress,
    ) -> Result<(Trial, Option<Culprit>), Cancelled> {
        let (reference, old) = (self.last.0, &self.last.1);
        let shared = match old.outputs.shared_with(&new.1.outputs) {
            Ok(shared) => shared,
            Err(cause) => {
                return Ok((Trial::skipped(format!("compared with snapshot {}, {cause}", reference + 1)), None));
            }
        };
        let deviation = |[old, new]: &[&Output; 2]| options.tolerances.deviation(&old.sample, &new.sample);
        let quantizes = |pair: &[&Output; 2]| {
            let [old, new] = pair.map(|output| &output.sample);
            new.grain.is_quantized && !old.grain.is_quantized && old.tensor.shape() == new.tensor.shape()
        };
        let steps: Vec<Deviation> = shared.iter().map(deviation).collect();
        let wrong = shared.iter().zip(&steps).filter(|(pair, step)| step.outliers > 0 && !quantizes(pair));
        let wrong: Vec<&Slot> = wrong.map(|([output, _], _)| &output.slot).collect();
        let culprit = match wrong.is_empty() {
            true => None,
            false => culprit::blame(dump, [(reference, old), new], &wrong, options, progress)?,
        };
        let verdict = match &culprit {
            Some(_) => Verdict::Differs,
            None if !wrong.is_empty() => Verdict::Accumulates,
            None if shared.iter().any(quantizes) => Verdict::Quantizes,
            None => Verdict::Sound,
        };
        let total = self.first.shared_with(&new.1.outputs).ok().and_then(|shared| worst(shared.iter().map(deviation)));
        Ok((Trial { verdict, step: worst(steps.into_iter()), total }, culprit))
    }
}

/// Every snapshot is run, not just a binary search's few: a later pass may hide or undo a fault.
pub fn bisect(dump: &Dump, options: &BisectOptions, progress: &Progress) -> Result<Bisection, Cancelled> {
    let mut found = Bisection { trials: Vec::new(), culprit: None, entry: None, inputs: Vec::new() };
    let mut chain = None::<Chain>;
    for (index, snapshot) in dump.snapshots().iter().enumerate() {
        progress.report(index, dump.snapshots().len())?;
        let last = chain.as_mut().map(|chain| &mut chain.last.0);
        if let Some(at) = last.filter(|at| dump.previous(index) == Some(**at) && dump.repeats(index)) {
            let total = found.trials[std::mem::replace(at, index)].total;
            found.trials.push(Trial { verdict: Verdict::Sound, step: Some(Deviation::default()), total });
            continue;
        }
        let module = match snapshot.cut_off {
            true => Err("the log ends inside it".into()),
            false => dump.module(index).map_err(|cause| cause.to_string()),
        };
        let run = module.and_then(|module| Run::new(module, chain.as_ref().map(|it| &it.last.1), options, progress));
        let trial = match (run, &mut chain) {
            (Err(reason), _) => Trial::skipped(reason),
            (Ok(run), None) => {
                (found.entry, found.inputs) = (run.entry().symbol_name().map(Into::into), run.origins.clone());
                chain = Some(Chain { first: run.outputs.clone(), last: (index, run) });
                Trial { verdict: Verdict::Reference, step: None, total: Some(Deviation::default()) }
            }
            (Ok(run), Some(chain)) => {
                let (trial, culprit) = chain.judge(dump, (index, &run), options, progress)?;
                (found.culprit, chain.last) = (found.culprit.or(culprit), (index, run));
                trial
            }
        };
        found.trials.push(trial);
    }
    progress.report(1, 1)?;
    Ok(found)
}
