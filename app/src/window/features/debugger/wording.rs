//! A run's values and places in a few words.

use mlirscope_core::analysis::bisect::Tone;
use mlirscope_core::eval::{Datum, NonFiniteKind, NoteKind, Pause, StackFrame};
use mlirscope_core::ir::{Op, OpId, Value};
use mlirscope_core::tensor::{Stats, Tensor};
use mlirscope_core::wording::{counted, grouped};

use super::state::RunState;
use crate::window::context::limits;
use crate::window::widgets::tensor_view::figure;

/// A tensor with more elements is summed up by its range.
const MOST_SPELLED: usize = 4;

/// The op in a single-op island has no name for its result but the island's.
pub(super) fn name(value: Value) -> String {
    let island = value.producer().and_then(Op::wrapper);
    let outer = island
        .zip(value.producer())
        .and_then(|(island, op)| island.result(op.results().position(|result| result == value)?));
    let mut names = [value].into_iter().chain(outer).map(Value::name);
    names.rfind(|name| !name.is_empty()).map_or("result".into(), |name| format!("%{name}"))
}

/// Such as `iteration 3, replica 1`.
pub(super) fn turn(iteration: Option<u64>, replica: Option<usize>, partition: Option<usize>) -> String {
    let parts =
        [("iteration", iteration), ("replica", replica.map(|n| n as u64)), ("partition", partition.map(|n| n as u64))];
    parts.iter().filter_map(|(noun, number)| Some(format!("{noun} {}", (*number)?))).collect::<Vec<_>>().join(", ")
}

pub(super) fn turn_of(frame: &StackFrame) -> String {
    turn(frame.iteration, frame.replica, frame.partition)
}

pub(super) fn non_finite(stats: &Stats) -> Option<String> {
    let parts = [(stats.nans, "NaN"), (stats.infinities, "∞")].into_iter().filter(|part| part.0 > 0);
    let part = |(count, what): (usize, &str)| {
        if stats.count == 1 { what.into() } else { format!("{} {what}", grouped(count)) }
    };
    Some(parts.map(part).collect::<Vec<_>>().join(", ")).filter(|text| !text.is_empty())
}

/// Such as `-1.5 … 3 and 2 NaN`. Empty for a tensor without numbers.
pub(super) fn range(stats: &Stats) -> String {
    let digits = |number: f64| if number.fract() == 0.0 && number.abs() < 1e7 { 7 } else { 3 };
    let [min, max] = [stats.min, stats.max].map(|end| figure(end, digits(end)));
    let finite = (!stats.min.is_nan()).then(|| if min == max { min } else { format!("{min} … {max}") });
    finite.into_iter().chain(non_finite(stats)).collect::<Vec<_>>().join(" and ")
}

/// The first few real values.
pub(super) fn elements(tensor: &Tensor, most: usize) -> String {
    let is_real = tensor.quant().is_some() || tensor.dtype().is_float();
    let one = |index| if is_real { figure(tensor.real_at(index), 4) } else { tensor.text_at(index) };
    let shown = (0..tensor.len().min(most)).map(one).collect::<Vec<_>>().join(", ");
    if tensor.rank() == 0 { shown } else { format!("[{shown}{}]", if tensor.len() > most { ", …" } else { "" }) }
}

/// One short line. Nothing here reads a whole tensor, so its range is shown only if `stats` has it.
pub(super) fn preview(datum: Option<&Datum>, stats: Option<Stats>, state: &RunState) -> String {
    let range = stats.map(|stats| range(&stats)).filter(|range| !range.is_empty());
    match (datum, range) {
        (Some(Datum::Tensor(tensor)), Some(range)) if tensor.len() > MOST_SPELLED => range,
        (Some(Datum::Tensor(tensor)), _) => elements(tensor, MOST_SPELLED),
        (Some(Datum::Resource(id)), _) => {
            let resource = state.machine.resources().get(id.index());
            resource.map_or("resource".into(), |resource| format!("{} {}", resource.kind, resource.name))
        }
        (Some(other), _) => other.to_string(),
        (None, range) => range.unwrap_or("…".into()),
    }
}

/// Why a value is unknown.
pub(super) fn unknown(cause: OpId, state: &RunState) -> String {
    let note = state
        .machine
        .notes()
        .find(|note| note.op == cause && matches!(note.kind, NoteKind::Unsupported | NoteKind::Undefined));
    match note {
        Some(note) => format!("Unknown, because of line {}: {}.", state.module().op(cause).line(), note.message),
        None => format!("Unknown, because of {}.", state.module().op(cause).mention()),
    }
}

/// What went wrong, in full, if that takes more than [`status`] has room for.
pub(super) fn trouble(state: &RunState) -> Option<String> {
    if let Some(beginning) = state.beginning() {
        return Some(beginning.sentences(state.machine.program()));
    }
    let stop = state.machine.end()?.as_ref().err()?;
    Some(format!("{}: {stop}{}", state.module().op(stop.op).mention(), limits::advice_on_stop(stop)))
}

/// Where the run is, and why. A mere pause has no tone.
pub(super) fn status(state: &RunState) -> (Option<Tone>, String) {
    let at = |op| state.module().op(op).mention();
    let count = |kind| state.machine.notes().filter(|note| note.kind == kind).count();
    let precision = state.machine.program().precision().map(|it| format!(" in {it}"));
    match (state.pause, state.machine.end(), state.machine.current()) {
        _ if let Some(beginning) = state.beginning() => {
            let (tone, what) = match beginning.kind() {
                NonFiniteKind::Nan => (Tone::Bad, "a NaN"),
                NonFiniteKind::Infinity => (Tone::Doubtful, "an infinity"),
                NonFiniteKind::Meant => (Tone::Doubtful, "values that are not finite"),
            };
            let how = if state.is_over() { "Finished" } else { "Paused" };
            (Some(tone), format!("{how}{}, with {what}", precision.unwrap_or_default()))
        }
        (_, Some(Err(stop)), _) => (Some(Tone::Bad), format!("Stopped at {}", at(stop.op))),
        _ if let Some(note) = state.machine.poison() => {
            (Some(Tone::Bad), format!("Finished, with poison from {}", at(note.op)))
        }
        (_, Some(Ok(_)), _) | (_, _, None) => match (count(NoteKind::CheckFailed), count(NoteKind::Unsupported)) {
            (0, 0) if let Some(precision) = precision => {
                (Some(Tone::Good), format!("Finished{precision}, with finite results"))
            }
            (0, 0) => (Some(Tone::Good), "Finished".into()),
            (0, unsupported) => {
                (Some(Tone::Doubtful), format!("Finished, with {}", counted(unsupported, "unsupported op")))
            }
            (failed, _) => (Some(Tone::Bad), format!("Finished, with {}", counted(failed, "failed check"))),
        },
        (Pause::Breakpoint(op), _, Some(current)) if op != current => {
            (None, format!("Paused after the breakpoint on {}, which ran on all elements at once", at(op)))
        }
        (Pause::Breakpoint(op), ..) => (None, format!("Breakpoint at {}", at(op))),
        (_, _, Some(current)) => (None, format!("Paused before {}", at(current))),
    }
}
