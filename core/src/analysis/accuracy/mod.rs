//! Where a quantized model loses accuracy. It runs the model beside a float one, and knows no op's arithmetic.
//!
//! Each tensor is measured three ways. Its *total* error is against its twin in the float run. The error that its op
//! *adds* is against the float op run on the very inputs that the quantized op got. The rest is *inherited*.

mod caveats;
mod distribution;
mod inputs;
mod report;
mod run;

use std::sync::Arc;

pub use caveats::{Caveat, CaveatKind};
pub use distribution::Distribution;
pub use report::{Column, decibels};

use crate::analysis::contrast::{CarryError, Deviation, PairedBy};
use crate::eval::{Given, InputError, Limits, MadeUp, Program, Stop};
use crate::ir::{Module, OpId, ValueId};
use crate::tensor;
use crate::{Cancelled, Progress};

#[derive(Clone, Debug, Default)]
pub struct AccuracyOptions {
    /// The function to run in both models; without it, each one's usual entry.
    pub entry: Option<String>,
    /// Bound to the quantized model's arguments.
    pub inputs: Given,
    pub made_up: MadeUp,
    pub limits: Limits,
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
    /// `None` for a call or a loop, whose ops have rows of their own, and for an op that cannot be run alone.
    pub added: Option<Deviation>,
    pub(crate) inherited: Option<Deviation>,
    /// `None` without a twin.
    pub(crate) total: Option<Deviation>,
    /// The share of the float op's values that the type cannot hold, from 0 to 1. `None` for a float type.
    pub(crate) clipped: Option<f64>,
    /// Of the time that the op added most error.
    pub distribution: Distribution,
}

pub struct Comparison {
    quantized: Arc<Module>,
    float: Option<Arc<Module>>,
    entry: OpId,
    rows: Vec<TensorError>,
    outputs: Vec<Option<Deviation>>,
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
        run::compare(float, quantized, options, progress)
    }

    pub fn quantized(&self) -> &Arc<Module> {
        &self.quantized
    }

    pub fn float(&self) -> Option<&Arc<Module>> {
        self.float.as_ref()
    }

    /// Worst first: by the error that each op adds.
    pub fn rows(&self) -> &[TensorError] {
        &self.rows
    }

    /// The total error of each of the entry's results, where both models gave tensors of one shape.
    pub fn outputs(&self) -> &[Option<Deviation>] {
        &self.outputs
    }

    pub fn caveats(&self) -> &[Caveat] {
        &self.caveats
    }
}
