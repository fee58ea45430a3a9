//! What a bisection is asked, and what it finds.

use super::culprit::Culprit;
use super::reasons::{Doubt, Hindrance, OpPlace};
use crate::analysis::contrast::{Deviation, Tolerances};
use crate::analysis::dump::Dump;
use crate::eval::{Given, InputError, InputOrigin, Limit, Limits};
use crate::tensor::Fill;

#[derive(Clone, Debug, Default)]
pub struct BisectOptions {
    /// In the first snapshot that runs; it is followed if a pass renames it. Without it, every entry is run.
    pub entry: Option<String>,
    pub given: Given,
    /// Makes up one set of inputs in this way, in place of several draws.
    pub fill: Option<Fill>,
    /// The size of every dynamic dimension of a made-up input, in place of several sizes.
    pub dynamic_size: Option<usize>,
    pub seed: u64,
    pub tolerances: Tolerances,
    pub limits: Limits,
}

/// How what a snapshot does compares with the last one before it that ran.
#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    /// The first of its program that ran.
    Reference,
    /// Within the tolerances.
    Sound,
    /// Past the tolerances, but only by rounding: the two agree in `f64`, or op by op on the same operands.
    Accumulates,
    /// It is the first to quantize or narrow what was float, and each op agrees on the same operands.
    Quantizes,
    Differs,
    /// It could not be run or compared. That says nothing of its soundness.
    Skipped(Hindrance),
}

impl Verdict {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Reference => "reference",
            Self::Sound => "sound",
            Self::Accumulates => "accumulates",
            Self::Quantizes => "quantizes",
            Self::Differs => "differs",
            Self::Skipped(_) => "skipped",
        }
    }

    /// The one that says more of what a pass did.
    pub(super) fn or_graver(self, other: Self) -> Self {
        let rank = |verdict: &Self| {
            [Self::Sound, Self::Accumulates, Self::Quantizes, Self::Differs].iter().position(|it| it == verdict)
        };
        if rank(&other) > rank(&self) { other } else { self }
    }
}

#[derive(Clone, Debug)]
pub struct Trial {
    pub verdict: Verdict,
    /// From the last snapshot before it that ran: on the inputs that show a fault, or else on the first ones.
    pub step: Option<Deviation>,
    /// From the first snapshot that ran on the same inputs.
    pub total: Option<Deviation>,
}

impl Trial {
    pub(super) fn without_figures(verdict: Verdict) -> Self {
        Self { verdict, step: None, total: None }
    }
}

/// A change that no comparison could have caught.
#[derive(Clone, Debug)]
pub struct Unchecked {
    pub snapshot: usize,
    /// The snapshot whose header names the pass.
    pub author: Option<usize>,
    pub doubt: Doubt,
    /// The ops concerned, where it is not the whole pass.
    pub ops: Vec<OpPlace>,
    /// Nothing telling was compared across the pass at all.
    pub(super) is_blind: bool,
}

/// What one entry was run on.
#[derive(Clone, Debug)]
pub struct EntryInputs {
    /// In the first snapshot that ran it.
    pub entry: String,
    /// Each argument's name, where its value came from, and what was decided about it on the user's behalf.
    pub(super) arguments: Vec<(String, InputOrigin, Option<String>)>,
    /// On how many sets of inputs it ran.
    pub draws: usize,
}

impl EntryInputs {
    /// The positions and names of the arguments that nobody gave.
    pub fn made_up(&self) -> impl Iterator<Item = (usize, &str)> {
        let all = self.arguments.iter().enumerate();
        all.filter(|(_, it)| matches!(it.1, InputOrigin::MadeUp { .. })).map(|(index, it)| (index, it.0.as_str()))
    }
}

#[derive(Clone, Debug, Default)]
pub struct Bisection {
    /// One for each snapshot that has been reached.
    pub trials: Vec<Trial>,
    pub culprit: Option<Culprit>,
    /// The first snapshot at which the compiler failed or crashed.
    pub breakdown: Option<usize>,
    pub unchecked: Vec<Unchecked>,
    pub entries: Vec<EntryInputs>,
    /// Why the given inputs suit no entry, if they do not.
    pub(super) unused_inputs: Option<InputError>,
}

impl Bisection {
    /// The snapshots that could not be run or compared.
    pub fn skipped(&self) -> impl Iterator<Item = (usize, &Hindrance)> {
        self.trials.iter().enumerate().filter_map(|(index, trial)| match &trial.verdict {
            Verdict::Skipped(hindrance) => Some((index, hindrance)),
            _ => None,
        })
    }

    pub(super) fn compared(&self) -> usize {
        self.trials.iter().filter(|trial| !matches!(trial.verdict, Verdict::Skipped(_) | Verdict::Reference)).count()
    }

    /// Whether every snapshot has been reached.
    pub fn is_finished(&self, dump: &Dump) -> bool {
        self.trials.len() == dump.snapshots().len()
    }

    /// Whether something telling was compared across every pass that changed a program.
    pub fn is_conclusive(&self) -> bool {
        self.compared() > 0 && self.unused_inputs.is_none() && !self.unchecked.iter().any(|it| it.is_blind)
    }

    /// A limit that kept a snapshot from being compared.
    pub fn limit(&self) -> Option<Limit> {
        let blocked = self.unchecked.iter().filter_map(|it| it.doubt.hindrance());
        self.skipped().map(|(_, hindrance)| hindrance).chain(blocked).find_map(Hindrance::limit)
    }
}
