//! Where a quantized or 16-bit model loses accuracy, and what to keep in float. It runs the model beside a float one,
//! and knows no op's arithmetic.
//!
//! Each tensor is measured three ways. Its *total* error is against its twin in the float run. The error that its op
//! *adds* is against the float op run on the very inputs that the quantized op got. The rest is *inherited*. None of
//! those says what matters, so ops are ranked by their *effect*: the error of the outputs when only they are quantized.

mod causes;
mod caveats;
mod columns;
mod denylist;
mod distribution;
mod effects;
mod meter;
mod mixer;
mod outputs;
mod report;
mod rig;
mod rounding;
mod run;
mod search;
mod switches;

use std::sync::Arc;

use causes::LossCause;
pub use caveats::{Caveat, CaveatKind};
pub use columns::{Column, decibels, percent};
pub use denylist::Denylist;
pub use distribution::Distribution;
use effects::Effects;
pub use mixer::{Mix, Mixer};
pub use outputs::{OutputMatch, OutputMatches, cosine_text};
use rig::Rig;
use rounding::RoundingTally;
pub use search::{Cure, CureOutcome};
pub use switches::MixCost;

use crate::analysis::contrast::{CarryError, Deviation, PairedBy};
use crate::analysis::slice::RunStart;
use crate::eval::{Given, InputError, Limits, MadeUp, Precision, Program, Stop};
use crate::ir::{Module, OpId, ValueId};
use crate::tensor;
use crate::{Cancelled, Progress};

#[derive(Clone, Debug)]
pub struct AccuracyOptions {
    /// The function to run in both models; without it, each one's usual entry.
    pub entry: Option<String>,
    /// Bound to the quantized model's arguments: one sample, or a set.
    pub inputs: Given,
    pub made_up: MadeUp,
    pub limits: Limits,
    /// What the floats of the model under test are rounded to.
    pub precision: Option<Precision>,
    /// Scales the work of ranking and searching. At 0, effects are not measured.
    pub effort: f64,
}

impl Default for AccuracyOptions {
    fn default() -> Self {
        let inputs = Given::default();
        Self {
            entry: None,
            inputs,
            made_up: MadeUp::default(),
            limits: Limits::default(),
            precision: None,
            effort: 1.0,
        }
    }
}

/// Why ops cannot be switched to float.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unmixable {
    #[error("no output could be compared")]
    NoOutput,
    #[error("no op computes in a narrow type")]
    NoOp,
    #[error("{0} cannot be run in float")]
    Fails(String),
}

#[derive(Debug, thiserror::Error)]
pub enum AccuracyError {
    /// The models or the inputs do not go together.
    #[error("{0}")]
    Misfit(String),
    #[error(transparent)]
    Inputs(#[from] InputError),
    #[error("the float model does not take the quantized one's inputs: {0}")]
    Arguments(#[from] CarryError),
    /// `place` names the op.
    #[error("in the {} run, {place}: {stop}", if *in_float { "float" } else { "quantized" })]
    Stopped { in_float: bool, place: String, stop: Stop },
    #[error("no op can be kept in float: {0}")]
    Unmixable(#[from] Unmixable),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

impl From<tensor::Error> for AccuracyError {
    fn from(cause: tensor::Error) -> Self {
        Self::Misfit(cause.to_string())
    }
}

/// One tensor of the quantized model. If it was computed several times, the figures cover them all.
#[derive(Clone, Debug)]
pub struct TensorError {
    pub value: ValueId,
    /// The op that computes it, or the function that takes it.
    pub op: OpId,
    /// The float model's op, and how it was found.
    pub twin: Option<(OpId, PairedBy)>,
    /// The error of the outputs, as a share of their size, when only its op is quantized.
    effect: Option<f64>,
    /// `None` for a call or a loop, whose ops have rows of their own, and for an op that cannot be run alone.
    pub added: Option<Deviation>,
    inherited: Option<Deviation>,
    /// `None` without a twin.
    total: Option<Deviation>,
    /// What its type does to the values of the float op, and to those of the float model. `None` for a float type.
    clipped: Option<RoundingTally>,
    rounding: Option<RoundingTally>,
    cause: Option<LossCause>,
    /// Of the time that the op added most error.
    pub distribution: Distribution,
}

pub struct Comparison {
    rig: Arc<Rig>,
    rows: Vec<TensorError>,
    outputs: OutputMatches,
    mixing: Result<(Arc<Mixer>, Option<Effects>), Unmixable>,
    caveats: Vec<Caveat>,
}

impl Comparison {
    /// Without a `float` model, the quantized one is compared with itself run in float.
    pub fn new(
        float: Option<&Arc<Program>>,
        quantized: &Arc<Program>,
        options: &AccuracyOptions,
        progress: &Progress,
    ) -> Result<Self, AccuracyError> {
        run::compare(Rig::new(float, quantized, options)?, progress)
    }

    pub fn quantized(&self) -> &Arc<Module> {
        self.rig.quantized.module()
    }

    pub fn float(&self) -> Option<&Arc<Module>> {
        self.rig.has_twin.then(|| self.rig.reference.module())
    }

    pub fn precision(&self) -> Option<Precision> {
        self.rig.options.precision
    }

    /// Worst first: by effect, and then those that have none by the error that they add.
    pub fn rows(&self) -> &[TensorError] {
        &self.rows
    }

    /// The column that the rows are ranked by.
    pub fn ranked_by(&self) -> Column {
        if self.rows.first().is_some_and(|row| row.effect.is_some()) { Column::Effect } else { Column::Added }
    }

    pub fn outputs(&self) -> &OutputMatches {
        &self.outputs
    }

    pub fn mixer(&self) -> Result<&Arc<Mixer>, Unmixable> {
        self.mixing.as_ref().map(|(mixer, _)| mixer).map_err(Clone::clone)
    }

    pub fn caveats(&self) -> &[Caveat] {
        &self.caveats
    }

    /// The ops to draw for a picture of these rows: each with those that it takes its operands from and gives to.
    pub fn around<'a>(&self, rows: impl Iterator<Item = &'a TensorError>) -> Vec<OpId> {
        let mut ops = std::collections::BTreeSet::new();
        for value in rows.map(|row| self.quantized().value(row.value)) {
            let givers = value.producer().into_iter().flat_map(|op| op.operands().filter_map(|it| it.producer()));
            // A constant that many take would bring them all along.
            let givers = givers.filter(|op| !op.is_constant() || op.results().all(|it| it.uses().len() == 1));
            ops.extend(givers.chain(value.producer()).chain(value.uses().map(|used| used.op)).map(|op| op.id()));
        }
        ops.into_iter().collect()
    }

    /// The quantized model's run on the first sample.
    pub fn first_run(&self) -> Result<RunStart, AccuracyError> {
        let rig = &self.rig;
        let samples = rig.samples()?;
        let first = rig.runs(&samples).next().ok_or_else(|| AccuracyError::Misfit("there is no sample".into()))??;
        Ok(RunStart {
            program: rig.quantized.clone(),
            entry: rig.entry().id(),
            arguments: first.quantized,
            settings: rig.settings(false),
        })
    }

    pub(crate) fn has_given_inputs(&self) -> bool {
        !self.rig.options.inputs.is_empty()
    }
}
