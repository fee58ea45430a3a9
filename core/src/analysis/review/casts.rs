//! Warnings about where values pass between float and integer.
//!
//! A quantize that is dequantized at once only simulates quantization, as in a model trained for it or halfway through
//! the converter. Float ops between such pairs are meant to be there.

use rustc_hash::FxHashSet;

use super::scales::{describe, same_parameters};
use super::{Warn, WarningKind};
use crate::ir::{Module, Op, OpId, TypeKind, Value};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Cast {
    Quantize,
    Dequantize,
    Requantize,
}

impl Cast {
    pub(super) fn of(op: Op) -> Option<Self> {
        if !op.is_quantization_cast() {
            return None;
        }
        match (is_quantized(op.operand(0)?), is_quantized(op.result(0)?)) {
            (false, true) => Some(Self::Quantize),
            (true, false) => Some(Self::Dequantize),
            (true, true) => Some(Self::Requantize),
            (false, false) => None,
        }
    }

    /// What was converted to give `value`, if this kind of cast did it.
    pub(super) fn input_of(self, value: Value<'_>) -> Option<Value<'_>> {
        value.producer().filter(|&op| Self::of(op) == Some(self))?.operand(0)
    }
}

fn is_quantized(value: Value) -> bool {
    value.ty().uniform().is_some()
}

fn is_float(value: &Value) -> bool {
    matches!(value.ty().element().kind(), TypeKind::Float(_) | TypeKind::Complex(_))
}

fn is_constant(value: Value) -> bool {
    value.unwrapped().producer().is_some_and(Op::is_constant)
}

/// Whether a quantized value is used, and by nothing but dequantizes.
fn is_only_dequantized(value: Value) -> bool {
    value.uses().len() > 0 && value.uses().all(|used| Cast::of(used.op) == Some(Cast::Dequantize))
}

pub(super) fn check(module: &Module, warn: Warn) {
    let computes =
        |op: &Op| Cast::of(*op).is_none() && op.operands().any(is_quantized) && op.results().any(is_quantized);
    let integer_functions: FxHashSet<Option<OpId>> = module.ops().filter(computes).map(function_of).collect();
    let mut to_float = Vec::new();
    let mut from_float = Vec::new();
    for op in module.ops() {
        let (Some(cast), Some(input), Some(output)) = (Cast::of(op), op.operand(0), op.result(0)) else { continue };
        match cast {
            Cast::Dequantize if Cast::Quantize.input_of(input).is_none() && !is_constant(input) => {
                to_float.push(output)
            }
            Cast::Quantize if !is_only_dequantized(output) => from_float.push(input),
            _ => {}
        }
        if let Some(message) = redundancy(cast, input, output, integer_functions.contains(&function_of(op))) {
            warn(op, WarningKind::RedundantPair, message);
        }
    }
    let after = float_ops(to_float, &|value| value.uses().map(|used| used.op).collect(), &|op| op.results().collect());
    let before = float_ops(from_float, &|value| value.producer().into_iter().collect(), &|op| op.operands().collect());
    for op in after.intersection(&before).map(|&op| module.op(op)) {
        let message =
            format!("{} runs in float between quantized values, at the cost of a dequantize and a quantize", op.name());
        warn(op, WarningKind::StrandedFloat, message);
    }
}

fn function_of(op: Op) -> Option<OpId> {
    op.function().map(Op::id)
}

/// The ops reached from `pending` along float values, stopping at casts.
fn float_ops<'m>(
    mut pending: Vec<Value<'m>>,
    ops_at: &dyn Fn(Value<'m>) -> Vec<Op<'m>>,
    values_at: &dyn Fn(Op<'m>) -> Vec<Value<'m>>,
) -> FxHashSet<OpId> {
    let mut reached = FxHashSet::default();
    while let Some(value) = pending.pop() {
        for op in ops_at(value) {
            if Cast::of(op).is_none() && reached.insert(op.id()) {
                pending.extend(values_at(op).into_iter().filter(is_float));
            }
        }
    }
    reached
}

fn redundancy(cast: Cast, input: Value, output: Value, among_integer_ops: bool) -> Option<String> {
    let to = output.ty().uniform()?;
    if cast == Cast::Requantize {
        // One between scales that differ in their last digits still makes the types agree.
        return (input.ty().uniform()? == to).then(|| format!("this requantizes {} to the same", describe(to)));
    }
    if let Some(stored) = Cast::Dequantize.input_of(input) {
        let from = stored.ty().uniform()?;
        if same_parameters(from, to) {
            return Some(format!("this undoes the dequantize before it: both sides are {}", describe(to)));
        }
        // Between simulated pairs, this is how a requantize is written.
        return Cast::Quantize.input_of(stored).is_none().then(|| {
            format!(
                "this and the dequantize before it could be one requantize, from {} to {}",
                describe(from),
                describe(to)
            )
        });
    }
    (among_integer_ops && is_only_dequantized(output) && !is_constant(input))
        .then(|| "this is dequantized again at once, so it loses precision and no op gets the integers".to_owned())
}
