//! From a model and a capture to a verification, step by step.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::capture::{Captured, Contents};
use super::judge::Judge;
use super::naming::TensorNames;
use super::reading::{Fitted, Habits, Wanted};
use super::rounding::Rounding;
use super::runs::Runner;
use super::stretch::Walk;
use super::{
    Capture, CheckVerdict, Obstruction, TensorCheck, Unpaired, UnpairedReason, Verification, VerifyError, VerifyOptions,
};
use crate::Progress;
use crate::analysis::contrast::Deviation;
use crate::eval::{Datum, Input, Inputs, MadeUp, Program};
use crate::ir::{Op, Value};
use crate::ops::{LayerNamer, listed};
use crate::tensor::{Element, Fill, Tensor};

type Named<'a> = (&'a Captured, Value<'a>);

fn is_same(a: &Contents, b: &Contents) -> bool {
    match (a, b) {
        (Contents::Array(a), Contents::Array(b)) => a.tensor == b.tensor,
        (Contents::Raw(a), Contents::Raw(b)) => a == b,
        _ => false,
    }
}

/// Arguments come first among the pairs.
fn pair<'a>(entry: Op<'a>, capture: &'a Capture) -> Result<(Vec<Named<'a>>, Vec<Unpaired>), VerifyError> {
    let names = TensorNames::new(entry);
    let keys: Vec<&str> = capture.tensors.iter().map(|it| &*it.key).collect();
    let mut pairs = FxHashMap::<_, Named>::default();
    let mut unpaired = Vec::new();
    for (captured, value) in capture.tensors.iter().zip(names.pair(&keys)) {
        let value = value.and_then(|it| Element::of(it.ty()).map(|_| it).ok_or(UnpairedReason::NoSuchTensor));
        let reason = value.map_or_else(Some, |value| {
            let first = pairs.entry(value.id()).or_insert((captured, value)).0;
            (!std::ptr::eq(first, captured) && !is_same(&first.contents, &captured.contents))
                .then_some(UnpairedReason::Twice)
        });
        unpaired.extend(reason.map(|reason| Unpaired { key: captured.key.clone(), reason }));
    }
    if pairs.is_empty() {
        let some: Vec<String> = keys.iter().take(3).map(|&key| key.to_owned()).collect();
        let captured = if keys.is_empty() { "none".into() } else { listed(&some) };
        return Err(VerifyError::NothingPaired { captured, own: names.examples() });
    }
    let mut pairs: Vec<Named> = pairs.into_values().collect();
    pairs.sort_by_key(|(_, value)| (value.producer().is_some(), value.id()));
    Ok((pairs, unpaired))
}

/// A model with its inputs, to be held against some captured tensors.
struct Verifier<'a> {
    program: &'a Arc<Program>,
    entry: Op<'a>,
    inputs: Inputs,
    options: &'a VerifyOptions,
    progress: &'a Progress,
}

/// `ours` has what the model itself holds for each pair, where that is known.
fn read(habits: &mut Habits, pairs: &[Named], ours: &[Option<Tensor>]) -> Result<Vec<Fitted>, VerifyError> {
    let wanted = pairs.iter().zip(ours).map(|(&(captured, value), own)| Wanted { captured, value, own: own.as_ref() });
    habits.read(&wanted.collect::<Vec<_>>())
}

impl<'a> Verifier<'a> {
    /// Reads the captured inputs, runs the model on them, and reads the other tensors in the light of that run.
    fn judge(&self, pairs: &[Named]) -> Result<Judge<'a>, VerifyError> {
        let Self { program, entry, options, progress, .. } = *self;
        let known = |input: &Input| if input.is_made_up() { Datum::Unknown(entry.id()) } else { input.value.clone() };
        let mut arguments: Vec<Datum> = self.inputs.each().iter().map(known).collect();
        let places: FxHashMap<_, _> = pairs.iter().enumerate().map(|(place, pair)| (pair.1.id(), place)).collect();
        let captured = entry.arguments().enumerate().filter(|(_, argument)| places.contains_key(&argument.id()));
        let positions: Vec<usize> = captured.map(|(position, _)| position).collect();
        let inner = positions.len();
        let mut ours: Vec<Option<Tensor>> = positions.iter().map(|&at| arguments[at].as_tensor().cloned()).collect();
        let mut habits = Habits::new(pairs, options.channels_first);
        let mut fitted = read(&mut habits, &pairs[..inner], &ours)?;
        positions.iter().zip(&fitted).for_each(|(&at, input)| arguments[at] = input.fed.clone().into());

        let runner = Runner { program, entry: entry.id(), limits: options.limits, progress, places };
        let mut own = runner.own(&arguments, pairs.len())?;
        ours.extend(own.seen[inner..].iter_mut().map(|seen| seen.last.take()?.as_tensor().cloned()));
        fitted.extend(read(&mut habits, &pairs[inner..], &ours[inner..])?);

        let is_captured = |value| runner.places.contains_key(&value);
        let walk = Walk::new(entry, &is_captured);
        let check = |((&(captured, value), fitted), ours): ((&Named, &Fitted), Option<Tensor>)| TensorCheck {
            key: captured.key.clone(),
            value: value.id(),
            op: value.producer().unwrap_or(entry).id(),
            verdict: value.producer().map_or(CheckVerdict::Input, |_| CheckVerdict::Unchecked(Obstruction::NotReached)),
            is_alone: value.producer().is_none_or(|op| walk.is_alone(op)),
            own: None,
            total: ours
                .as_ref()
                .filter(|_| own.made_up.is_empty())
                .and_then(|it| Deviation::between(it, &fitted.found, it)),
            captured: fitted.clone(),
            expected: ours.filter(|_| value.producer().is_none()),
            operands: Vec::new(),
            limit: 1.0,
            reach: 0.0,
        };
        let checks = pairs.iter().zip(&fitted).zip(ours).map(check).collect();
        Ok(Judge { runner, arguments, own, fitted, checks })
    }

    fn verify(&self, pairs: &[Named], unpaired: Vec<Unpaired>) -> Result<Verification, VerifyError> {
        let mut judge = self.judge(pairs)?;
        let (order, cut_short) = judge.rerun()?;
        let (shown, rounded) = judge.precision();
        let rounding = Rounding::new(self.options, self.options.precision.unwrap_or(shown));
        let suspects = judge.suspects(rounding);
        judge.settle(suspects, rounding)?;

        let mut ranks: Vec<usize> = pairs.iter().map(|(_, value)| value.producer().map_or(0, |_| usize::MAX)).collect();
        order.into_iter().enumerate().for_each(|(rank, place)| ranks[place] = rank + 1);
        judge.checks.sort_by_key(|check| ranks[judge.runner.places[&check.value]]);
        let inputs = self.inputs.each();
        let lacking = inputs.iter().zip(&judge.arguments).filter(|(_, it)| matches!(it, Datum::Unknown(_)));
        let detail = |input: &Input| Some(format!("{}: {}.", input.name, input.detail.as_ref()?));
        let mut found = Verification {
            module: self.program.module().clone(),
            entry: self.entry.id(),
            checks: judge.checks,
            culprit: None,
            unpaired,
            unchecked_ops: Vec::new(),
            missing_inputs: lacking.map(|(input, _)| input.name.clone()).collect(),
            input_details: inputs.iter().filter_map(detail).collect(),
            arguments: judge.arguments,
            places: FxHashMap::default(),
            namer: LayerNamer::new(self.program.module()),
            rounding,
            rounded: self.options.precision.is_none().then_some(rounded),
            has_state: judge.own.has_state,
            is_breakdown: false,
        };
        found.conclude();
        cut_short.filter(|_| found.culprit.is_none()).map_or(Ok(found), Err)
    }
}

pub fn verify(
    program: &Arc<Program>,
    capture: &Capture,
    options: &VerifyOptions,
    progress: &Progress,
) -> Result<Verification, VerifyError> {
    let entry = program.entry(options.entry.as_deref())?;
    let (pairs, mut unpaired) = pair(entry, capture)?;
    // What is made up here is never used, and zeros cost least.
    let cheap = MadeUp { fill: Fill::Zeros, memory: options.limits.memory, ..MadeUp::default() };
    let inputs = Inputs::new(entry, &options.inputs, &cheap)?;
    let verifier = Verifier { program, entry, inputs, options, progress };
    let found = verifier.verify(&pairs, unpaired.clone())?;
    let stale = found.maybe_stale();
    if stale.is_empty() {
        return Ok(found);
    }
    let (dropped, kept): (Vec<Named>, Vec<Named>) =
        pairs.into_iter().partition(|(_, value)| stale.contains(&value.id()));
    unpaired.extend(dropped.iter().map(|(it, _)| Unpaired { key: it.key.clone(), reason: UnpairedReason::Stale }));
    let without = verifier.verify(&kept, unpaired)?;
    // Two faulty ops in a row leave as many wrong as before. Weights that nothing was computed from may do so too.
    let gain = usize::from(!stale.iter().all(|&value| found.is_folded(value)));
    let is_mended = without.wrong().count() + stale.len() + gain <= found.wrong().count();
    Ok(if is_mended { without } else { found })
}
