//! The same real inputs for two functions whose arguments may differ in order and in element type.

use rustc_hash::FxHashMap;

use crate::analysis::review::RealRange;
use crate::eval::{Datum, cast, fit};
use crate::ir::{Op, Type, Value};
use crate::ops::{Port, argument_ports, result_ports};
use crate::tensor::{self, DType, Tensor};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum CarryError {
    #[error("it takes {takes} arguments, not {took}")]
    Count { took: usize, takes: usize },
    #[error("{name}: {cause}")]
    Argument { name: String, cause: tensor::Error },
}

/// The same real values in another type; or the same integers, where a quantized type was lowered to those.
pub(in crate::analysis) fn carry(tensor: &Tensor, ty: &Type) -> tensor::Result<Tensor> {
    let is_lowered = tensor.quant().is_some() != ty.uniform().is_some() && !tensor.dtype().is_float();
    let stored = || fit(&tensor.retyped(tensor.dtype())?, ty);
    match is_lowered && tensor::Element::of(ty).is_some_and(|element| element.dtype().is_integer()) {
        true => stored().or_else(|_| cast(tensor, ty)),
        false => cast(tensor, ty).or_else(|_| fit(tensor, ty)),
    }
}

/// For each port of `to`, the one of `from` that shares a name with it alone, if each has one.
pub(in crate::analysis) fn by_names(from: &[Port], to: &[Port]) -> Option<Vec<Option<usize>>> {
    let mut holders = FxHashMap::<&str, Option<usize>>::default();
    for (index, port) in from.iter().enumerate().filter(|(_, port)| !port.is_bound) {
        for name in &port.own_names {
            holders.entry(name).and_modify(|only| *only = None).or_insert(Some(index));
        }
    }
    let mut is_taken = vec![false; from.len()];
    let source = |port: &Port| {
        if port.is_bound {
            return Some(None);
        }
        let index = port.own_names.iter().find_map(|name| *holders.get(&**name)?)?;
        (!std::mem::replace(&mut is_taken[index], true)).then_some(Some(index))
    };
    to.iter().map(source).collect()
}

/// Whether a function returns nothing, and takes a buffer for each result of the other after that one's arguments.
fn takes_results_of(function: Op<'_>, other: Op<'_>) -> bool {
    let extra = || function.arguments().skip(other.arguments().len());
    result_ports(function).is_empty()
        && extra().len() == result_ports(other).len()
        && extra().len() > 0
        && extra().all(|argument| argument.ty().is_memory())
}

/// For each argument of `to`, the one of `from` that it stands for: by their own names, or else by position. One that
/// is bound to a global stands for none, as those come and go.
pub(in crate::analysis) fn pair_arguments(from: Op<'_>, to: Op<'_>) -> Result<Vec<Option<usize>>, CarryError> {
    let has_results_as_arguments = takes_results_of(to, from) || takes_results_of(from, to);
    let [from, to] = [from, to].map(argument_ports);
    let [took, takes] = [&from, &to].map(|ports| ports.iter().filter(|port| !port.is_bound).count());
    if let Some(named) = by_names(&from, &to).filter(|_| takes > 0) {
        return Ok(named);
    }
    let mut free = (0..from.len()).filter(|&index| !from[index].is_bound);
    let in_order = to.iter().map(|port| if port.is_bound { None } else { free.next() });
    if took == takes || has_results_as_arguments {
        Ok(in_order.collect())
    } else {
        Err(CarryError::Count { took, takes })
    }
}

pub(in crate::analysis) fn carry_argument(datum: &Datum, function: Op<'_>, index: usize) -> Result<Datum, CarryError> {
    let (Datum::Tensor(tensor), Some(argument)) = (datum, function.arguments().nth(index)) else {
        return Ok(datum.clone());
    };
    let misfit = |cause| CarryError::Argument { name: argument_ports(function).swap_remove(index).name, cause };
    carry(tensor, argument.ty()).map(Datum::from).map_err(misfit)
}

/// What a model was calibrated for: the range of the argument's type or of the type that it is converted to, or
/// else the range that was observed.
pub(in crate::analysis) fn calibrated(argument: Value<'_>) -> Option<RealRange> {
    let converted = argument.uses().filter(|used| used.op.converted() == Some(argument));
    let mut forms = std::iter::once(argument).chain(converted.filter_map(|used| used.op.result(0)));
    let typed = forms.find_map(|value| value.ty().uniform().filter(|uniform| uniform.scales.len() == 1));
    typed
        .map(RealRange::of_type)
        .or_else(|| RealRange::observed(argument))
        .filter(|range| (range.max - range.min).is_finite())
}

/// Random values in a range, thicker in its middle as real data is. Even ones would make later layers clip.
pub(in crate::analysis) fn spread_over(range: RealRange, shape: &[usize], seed: u64) -> tensor::Result<Tensor> {
    let mut random = fastrand::Rng::with_seed(seed);
    let value = |_| range.min + (range.max - range.min) * (random.f64() + random.f64() + random.f64()) / 3.0;
    Tensor::from_floats(DType::F32, shape, &(0..tensor::count(shape)).map(value).collect::<Vec<_>>())
}
