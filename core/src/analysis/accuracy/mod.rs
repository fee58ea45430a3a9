//! Where a quantized model loses accuracy. It runs the model beside a float one, and knows no op's arithmetic.
//!
//! Each tensor is measured three ways. Its *total* error is against its twin in the float run. The error that its op
//! *adds* is against the float op run on the very inputs that the quantized op got. The rest is *inherited*.

mod caveats;
mod inputs;
mod likeness;
mod measure;
mod pairing;
mod report;
mod run;

use std::sync::Arc;

pub use caveats::{Caveat, CaveatKind};
pub use measure::{Distribution, Noise};
pub use pairing::PairedBy;
pub use report::Column;

use crate::eval::{Given, Limits, MadeUp, Program, Stop};
use crate::ir::{Module, OpId, ValueId};
use crate::tensor;
use crate::{Cancelled, Progress};

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The function to run in both models; without it, each one's usual entry.
    pub entry: Option<String>,
    /// `arg0`, `arg1` and so on, as either model takes them.
    pub inputs: Given,
    pub made_up: MadeUp,
    pub limits: Limits,
}

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The models or the inputs do not go together.
    #[error("{0}")]
    Misfit(String),
    /// `place` names the op.
    #[error("in the {} run, {place}: {stop}", if *in_float { "float" } else { "quantized" })]
    Stopped { in_float: bool, place: String, stop: Stop },
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

impl From<tensor::Error> for Error {
    fn from(cause: tensor::Error) -> Self {
        Self::Misfit(cause.to_string())
    }
}

/// One tensor of the quantized model. If it was computed several times, the figures cover them all.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Row {
    pub value: ValueId,
    /// The op that computes it, or the function that takes it.
    pub op: OpId,
    /// The float model's op, and how it was found.
    pub twin: Option<(OpId, PairedBy)>,
    /// `None` for a call or a loop, whose ops have rows of their own, and for an op that cannot be run alone.
    pub added: Option<Noise>,
    pub inherited: Option<Noise>,
    /// `None` without a twin.
    pub total: Option<Noise>,
    /// The share of the float op's values that the type cannot hold, from 0 to 1. `None` for a float type.
    pub clipped: Option<f64>,
    /// Of the time that the op added most error.
    pub distribution: Distribution,
}

pub struct Comparison {
    quantized: Arc<Module>,
    float: Option<Arc<Module>>,
    entry: OpId,
    rows: Vec<Row>,
    outputs: Vec<Option<Noise>>,
    caveats: Vec<Caveat>,
}

impl Comparison {
    /// Without a `float` model, the quantized one is compared with itself run in float.
    pub fn new(
        float: Option<&Arc<Program>>,
        quantized: &Arc<Program>,
        options: &Options,
        progress: &Progress,
    ) -> Result<Self, Error> {
        run::compare(float, quantized, options, progress)
    }

    pub fn quantized(&self) -> &Arc<Module> {
        &self.quantized
    }

    pub fn float(&self) -> Option<&Arc<Module>> {
        self.float.as_ref()
    }

    /// Worst first: by the error that each op adds.
    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    /// The total error of each of the entry's results, where both models gave tensors of one shape.
    pub fn outputs(&self) -> &[Option<Noise>] {
        &self.outputs
    }

    pub fn caveats(&self) -> &[Caveat] {
        &self.caveats
    }
}
