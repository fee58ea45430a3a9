//! The inputs of a comparison: bound to the quantized model, and carried to the float one as the same real values.

use super::{AccuracyError, AccuracyOptions};
use crate::analysis::contrast::carry::{calibrated, carry_argument, pair_arguments, spread_over};
use crate::eval::{Datum, InputOrigin, Inputs, cast};
use crate::ir::Op;
use crate::tensor::Fill;
use crate::tensor::quant::dequantize;

pub(super) struct SharedInputs {
    pub float: Vec<Datum>,
    pub quantized: Vec<Datum>,
    pub bound: Inputs,
}

pub(super) fn share(float: Op, quantized: Op, options: &AccuracyOptions) -> Result<SharedInputs, AccuracyError> {
    let sources = pair_arguments(quantized, float)?;
    let bound = Inputs::new(quantized, &options.inputs, &options.made_up)?;
    let mut taken = bound.values();
    let mut reals = Vec::new();
    for (index, (input, argument)) in bound.each().iter().zip(quantized.arguments()).enumerate() {
        let is_random = matches!(input.origin, InputOrigin::MadeUp { fill: Fill::Random, .. });
        reals.push(match (input.value.as_tensor(), calibrated(argument).filter(|_| is_random)) {
            (Some(tensor), Some(range)) => {
                let seed = options.made_up.seed.wrapping_mul(1021).wrapping_add(index as u64);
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
        let fitted = carry_argument(real, float, index)?;
        // The float run takes real values even where its type is quantized.
        Ok(if fitted.as_tensor().is_some_and(|tensor| tensor.quant().is_some()) { real.clone() } else { fitted })
    };
    let float = sources.into_iter().enumerate().map(carried).collect::<Result<_, AccuracyError>>()?;
    Ok(SharedInputs { float, quantized: taken, bound })
}
