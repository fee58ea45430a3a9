//! The same real inputs for two functions whose arguments may differ in element type.

use super::{Error, Options};
use crate::analysis::review::RealRange;
use crate::eval::{Datum, InputOrigin, Inputs, cast, fit};
use crate::ir::{Op, Value};
use crate::tensor::quant::dequantize;
use crate::tensor::{DType, Fill, Tensor};

pub(super) struct Shared {
    pub float: Vec<Datum>,
    pub quantized: Vec<Datum>,
    /// The positions of the arguments that nobody gave.
    pub made_up: Vec<usize>,
}

/// What the model was calibrated for: the range of the argument's type or of the type that it is converted to, or
/// else the range that was observed.
fn calibrated(argument: Value) -> Option<RealRange> {
    let converted = argument.uses().filter(|used| super::pairing::converted(used.op) == Some(argument));
    let mut forms = std::iter::once(argument).chain(converted.filter_map(|used| used.op.result(0)));
    let typed = forms.find_map(|value| value.ty().uniform().filter(|uniform| uniform.scales.len() == 1));
    typed
        .map(RealRange::of_type)
        .or_else(|| RealRange::observed(argument))
        .filter(|range| (range.max - range.min).is_finite())
}

pub(super) fn share(float: Op, quantized: Op, options: &Options) -> Result<Shared, Error> {
    let (wanted, taken) = (float.arguments().collect::<Vec<_>>(), quantized.arguments().collect::<Vec<_>>());
    if wanted.len() != taken.len() {
        let (float, quantized) = (wanted.len(), taken.len());
        return Err(Error::Misfit(format!(
            "the float model takes {float} arguments, and the quantized one {quantized}"
        )));
    }
    let inputs =
        Inputs::new(quantized, &options.inputs, &options.made_up).map_err(|cause| Error::Misfit(cause.to_string()))?;
    let mut reals: Vec<Option<Tensor>> = inputs.each().iter().map(|input| input.real.clone()).collect();
    let mut shared = Shared { float: inputs.values(), quantized: inputs.values(), made_up: Vec::new() };
    for (index, input) in inputs.each().iter().enumerate() {
        let is_made_up = matches!(input.origin, InputOrigin::MadeUp { .. });
        shared.made_up.extend(is_made_up.then_some(index));
        let Some(tensor) = input.value.as_tensor() else { continue };
        if let Some(range) = calibrated(taken[index]).filter(|_| is_made_up && options.made_up.fill == Fill::Random) {
            let seed = options.made_up.seed.wrapping_mul(1021).wrapping_add(index as u64);
            let spread = spread_over(range, tensor.shape(), seed)?;
            shared.quantized[index] = cast(&spread, taken[index].ty())?.into();
            reals[index] = Some(spread);
        }
        let real = reals[index].take().map_or_else(|| dequantize(tensor), Ok)?;
        let misfit = |_| {
            let (float, quantized) = (wanted[index].ty(), tensor.type_text());
            Error::Misfit(format!("arg{index} is {float} in the float model, but {quantized} in the quantized one"))
        };
        let fitted = fit(&real, wanted[index].ty()).or_else(|_| cast(&real, wanted[index].ty())).map_err(misfit)?;
        // The float run takes real values even where its type is quantized.
        shared.float[index] = if fitted.quant().is_some() { real } else { fitted }.into();
    }
    Ok(shared)
}

/// Random values in a range, thicker in its middle as real data is. Even ones would make later layers clip.
fn spread_over(range: RealRange, shape: &[usize], seed: u64) -> Result<Tensor, Error> {
    let mut random = fastrand::Rng::with_seed(seed);
    let value = |_| range.min + (range.max - range.min) * (random.f64() + random.f64() + random.f64()) / 3.0;
    Ok(Tensor::from_floats(DType::F32, shape, &(0..crate::tensor::count(shape)).map(value).collect::<Vec<_>>())?)
}
