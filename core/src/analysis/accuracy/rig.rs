//! The two models, and each run's inputs: bound to the quantized model, and carried to the float one as the same real
//! values.

use std::sync::Arc;

use super::{AccuracyError, AccuracyOptions};
use crate::analysis::contrast::carry::{by_names, calibrated, carry_argument, pair_arguments, spread_over};
use crate::eval::{Datum, InputOrigin, Inputs, Machine, Program, Samples, Settings, Stop, StopKind, cast};
use crate::ir::{Op, OpId};
use crate::ops::result_ports;
use crate::tensor::Fill;
use crate::tensor::quant::dequantize;
use crate::{Cancelled, Progress};

pub(super) struct Rig {
    /// The float model, or else the quantized one in its own floats.
    pub reference: Arc<Program>,
    pub quantized: Arc<Program>,
    pub has_twin: bool,
    pub options: AccuracyOptions,
    float_entry: OpId,
    entry: OpId,
}

pub(super) struct SharedInputs {
    pub float: Vec<Datum>,
    pub quantized: Vec<Datum>,
    pub bound: Inputs,
    /// How many rows of the batch are samples.
    pub samples: usize,
}

pub(super) fn stopped(in_float: bool, program: &Program, stop: Stop) -> AccuracyError {
    match stop.kind {
        StopKind::Cancelled => Cancelled.into(),
        _ => AccuracyError::Stopped { in_float, place: program.describe(stop.op), stop },
    }
}

impl Rig {
    pub(super) fn new(
        float: Option<&Arc<Program>>,
        quantized: &Arc<Program>,
        options: &AccuracyOptions,
    ) -> Result<Self, AccuracyError> {
        let is_quantized = |program: &Program| program.module().values().any(|value| value.ty().uniform().is_some());
        let misfit = |cause: &str| Err(AccuracyError::Misfit(cause.into()));
        match float {
            _ if is_quantized(quantized) => {}
            Some(float) if is_quantized(float) => {
                return misfit("the float model is quantized and the other is not; swap them");
            }
            None if options.precision.is_none() => {
                return misfit(
                    "it has no quantized value to compare with its float version, and no precision is chosen",
                );
            }
            _ => {}
        }
        let reference = float.unwrap_or(quantized).clone();
        let in_model = |model: &str, cause| AccuracyError::Misfit(format!("in the {model} model, {cause}"));
        let entry = quantized.entry(options.entry.as_deref()).map_err(|cause| in_model("quantized", cause))?;
        let float_entry = match reference.entry(options.entry.as_deref().or(entry.symbol_name())) {
            Err(_) if options.entry.is_none() => reference.entry(None),
            found => found,
        };
        let float_entry = float_entry.map_err(|cause| in_model("float", cause))?.id();
        let mut options = options.clone();
        options.inputs.takes_first_sample = false;
        let entry = entry.id();
        let quantized = quantized.in_precision(options.precision);
        Ok(Self { reference, quantized, has_twin: float.is_some(), options, float_entry, entry })
    }

    pub(super) fn entry(&self) -> Op<'_> {
        self.quantized.module().op(self.entry)
    }

    pub(super) fn float_entry(&self) -> Op<'_> {
        self.reference.module().op(self.float_entry)
    }

    pub(super) fn settings(&self, as_float: bool) -> Settings {
        Settings { limits: self.options.limits, as_float, ..Settings::default() }
    }

    pub(super) fn float_machine(&self, shared: &SharedInputs) -> Machine {
        Machine::new(&self.reference, self.float_entry, shared.float.clone(), self.settings(true))
    }

    pub(super) fn machine(&self, inputs: &[Datum], settings: Settings) -> Machine {
        Machine::new(&self.quantized, self.entry, inputs.into(), settings)
    }

    /// Runs the float machine to its end, and gives its results in the order of the quantized model's.
    pub(super) fn wanted(&self, float: &mut Machine, progress: &Progress) -> Result<Vec<Datum>, AccuracyError> {
        let results = float.run(&progress.unseen(), &mut ()).map_err(|stop| stopped(true, &self.reference, stop))?;
        Ok(match by_names(&result_ports(self.float_entry()), &result_ports(self.entry())) {
            Some(named) if !named.is_empty() => {
                named.into_iter().map(|at| at.and_then(|at| results.get(at).cloned()).unwrap_or(Datum::None)).collect()
            }
            _ => results,
        })
    }

    pub(super) fn samples(&self) -> Result<Samples<'_>, AccuracyError> {
        Ok(Samples::new(self.entry(), &self.options.inputs)?)
    }

    pub(super) fn runs(&self, samples: &Samples) -> impl Iterator<Item = Result<SharedInputs, AccuracyError>> {
        samples.batches(&self.options.made_up).map(|batch| batch.map(|it| self.share(it.inputs, it.samples))?)
    }

    fn share(&self, bound: Inputs, samples: usize) -> Result<SharedInputs, AccuracyError> {
        let sources = pair_arguments(self.entry(), self.float_entry())?;
        let mut taken = bound.values();
        let mut reals = Vec::new();
        for (index, (input, argument)) in bound.each().iter().zip(self.entry().arguments()).enumerate() {
            let is_random = matches!(input.origin, InputOrigin::MadeUp { fill: Fill::Random, .. });
            reals.push(match (input.value.as_tensor(), calibrated(argument).filter(|_| is_random)) {
                (Some(tensor), Some(range)) => {
                    let seed = self.options.made_up.seed.wrapping_mul(1021).wrapping_add(index as u64);
                    let spread = spread_over(range, tensor.shape(), seed)?;
                    taken[index] = cast(&spread, argument.ty())?.into();
                    spread.into()
                }
                (Some(tensor), None) => input.real.clone().map_or_else(|| dequantize(tensor), Ok)?.into(),
                (None, _) => input.value.clone(),
            });
        }
        let carried = |(index, source): (usize, Option<usize>)| {
            let Some(real) = source.map(|source| &reals[source]) else { return Ok(Datum::None) };
            let fitted = carry_argument(real, self.float_entry(), index)?;
            // The float run takes real values even where its type is quantized.
            Ok(if fitted.as_tensor().is_some_and(|tensor| tensor.quant().is_some()) { real.clone() } else { fitted })
        };
        let float = sources.into_iter().enumerate().map(carried).collect::<Result<_, AccuracyError>>()?;
        Ok(SharedInputs { float, quantized: taken, bound, samples })
    }
}
