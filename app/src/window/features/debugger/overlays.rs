//! The ways to colour a run: by how far it has come, by the size of its values, and by their room to grow.

use std::collections::BTreeSet;
use std::sync::Arc;

use mlirscope_core::analysis::headroom::Headroom;
use mlirscope_core::eval::{NonFiniteKind, NoteKind, OpState};
use mlirscope_core::ir::{Op, OpId, Value};
use mlirscope_core::tensor::Half;
use mlirscope_core::view::scene::{Mark, Overlay, Tint};

use super::state::{RunState, is_computed};
use super::wording;

pub(super) const PROGRESS: &str = "Execution";
pub(super) const RANGE: &str = "Value range";
pub(super) const HEADROOM: &str = "Headroom";
/// The powers of ten at the two ends of the range overlay's scale.
const DECADES: (f64, f64) = (-1.0, 3.0);

pub(super) fn of(state: &RunState, breakpoints: &BTreeSet<OpId>) -> Vec<(&'static str, Arc<Overlay>)> {
    let finish = |(name, mut overlay): (_, Overlay)| {
        mark_place(&mut overlay, state, breakpoints);
        state.beginning().into_iter().for_each(|beginning| overlay.mark_beginning(beginning));
        state.caveat.iter().for_each(|(label, _)| overlay.add_note(format!("Rests on {label}.")));
        (name, Arc::new(overlay))
    };
    [(PROGRESS, progress(state)), (RANGE, range(state)), (HEADROOM, headroom(state))].map(finish).into()
}

fn dead() -> Mark {
    Mark::tinted(Tint::Neutral).dimmed().dashed()
}

/// Writes each computed value's range on its edge. `finite` is the mark of one without NaN or infinity.
fn mark_ranges(overlay: &mut Overlay, state: &RunState, finite: &dyn Fn(Value) -> Mark) {
    for value in state.module().values() {
        let is_fresh = value.producer().is_none_or(|op| state.snapshot.state(op.id()) == OpState::Done);
        if let Some(stats) = state.snapshot.stats(value.id()).filter(|_| is_fresh && is_computed(&value)) {
            let tint = state.snapshot.non_finite(value.id()).and_then(NonFiniteKind::tint);
            let mark = tint.map_or_else(|| finite(value), Mark::tinted);
            let badge = wording::range(&stats);
            overlay.mark_value(value.id(), if badge.is_empty() { mark } else { mark.badge(badge) });
        }
    }
}

/// An op that was never reached, in a branch whose op has finished.
fn is_bypassed(op: Op, state: &RunState) -> bool {
    let mut states = op.ancestors().take_while(|op| !op.is_function()).map(|op| state.snapshot.state(op.id()));
    states.find(|&state| state != OpState::Unreached) == Some(OpState::Done)
}

/// What every overlay shows. `done` marks an op that has run and given healthy values.
fn base(mut overlay: Overlay, state: &RunState, done: &dyn Fn(Op) -> Option<Mark>) -> Overlay {
    let snapshot = &state.snapshot;
    let unknown = Mark::tinted(Tint::Warning).dashed();
    let mut has_dead = false;
    let mut has_unknown = false;
    let mut harms = BTreeSet::new();
    for op in state.module().ops() {
        let mark = match snapshot.state(op.id()) {
            OpState::Unreached if !is_bypassed(op, state) => None,
            OpState::Dead | OpState::Unreached => {
                has_dead = true;
                op.results().for_each(|result| overlay.mark_value(result.id(), dead()));
                Some(dead())
            }
            OpState::Unknown => {
                has_unknown = true;
                Some(unknown.clone())
            }
            OpState::Done => {
                let harm = |result: Value| {
                    let kind = snapshot.non_finite(result.id())?;
                    let badge = wording::non_finite(&snapshot.stats(result.id())?)?;
                    Some((kind, Mark::tinted(kind.tint()?).badge(badge)))
                };
                let worst = op.results().filter_map(harm).max_by_key(|&(kind, _)| kind);
                harms.extend(worst.as_ref().map(|&(kind, _)| kind));
                worst.map(|(_, mark)| mark).or_else(|| done(op))
            }
            OpState::Current | OpState::Running => None,
        };
        if let Some(mark) = mark {
            overlay.mark_op(op.id(), mark);
        }
    }
    let legend = [
        (has_dead, dead(), "dead branch"),
        (has_unknown, unknown.clone(), "unknown"),
        (harms.contains(&NonFiniteKind::Infinity), Mark::tinted(Tint::Warning), "infinity"),
        (harms.contains(&NonFiniteKind::Nan), Mark::tinted(Tint::Bad), "NaN"),
    ];
    for (_, mark, label) in legend.into_iter().filter(|&(is_used, ..)| is_used) {
        overlay.add_legend(mark, label);
    }
    for note in state.machine.notes() {
        let mark = match note.kind {
            NoteKind::Unsupported => unknown.clone().strong().badge("unsupported"),
            NoteKind::Undefined => unknown.clone().strong().badge("poison"),
            NoteKind::CheckFailed => Mark::tinted(Tint::Bad).strong().badge("check failed"),
            NoteKind::StandIn => Mark::tinted(Tint::Moved).badge("stand-in"),
            NoteKind::Random => Mark::tinted(Tint::Moved).badge("random"),
            NoteKind::Supplied => Mark::tinted(Tint::Moved).badge("supplied"),
            NoteKind::Mismatch => continue,
        };
        overlay.mark_op(note.op, mark);
    }
    overlay
}

fn progress(state: &RunState) -> Overlay {
    let mut overlay = base(Overlay::new(PROGRESS), state, &|_| Some(Mark::tinted(Tint::Good)));
    mark_ranges(&mut overlay, state, &|_| Mark::tinted(Tint::Good));
    overlay.add_legend(Mark::tinted(Tint::Good), "done");
    overlay.add_legend(Mark::default(), "not reached");
    overlay
}

fn range(state: &RunState) -> Overlay {
    let mark = |value: Value| {
        let heat = (state.snapshot.stats(value.id())?.peak()?.log10() - DECADES.0) / (DECADES.1 - DECADES.0);
        Some((heat, Mark::tinted(Tint::Heat(heat.clamp(0.0, 1.0) as f32))))
    };
    let largest = |op: Op| op.results().filter_map(mark).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, mark)| mark);
    let mut overlay = base(Overlay::new("Value range, by largest magnitude"), state, &largest);
    mark_ranges(&mut overlay, state, &|value| mark(value).map(|(_, mark)| mark).unwrap_or_default());
    overlay.set_heat_legend(format!("{} or less", 10f64.powf(DECADES.0)), format!("{} or more", 10f64.powf(DECADES.1)));
    overlay
}

fn headroom(state: &RunState) -> Overlay {
    let half = state.machine.program().precision().map_or(Half::F16, |precision| precision.half);
    let mut headroom = Headroom::new(state.module(), half);
    for op in state.module().ops() {
        op.results().for_each(|result| headroom.add(op.id(), state.snapshot.peak(result.id())));
    }
    base(Overlay::of_headroom(&headroom), state, &|_| None)
}

fn mark_place(overlay: &mut Overlay, state: &RunState, breakpoints: &BTreeSet<OpId>) {
    for &op in breakpoints.iter().filter(|&&op| state.snapshot.state(op) == OpState::Unreached) {
        overlay.mark_op(op, Mark::default().badge("● breakpoint"));
    }
    for frame in state.stack.iter().skip(1).rev() {
        let mark = Mark::tinted(Tint::Active);
        let turn = wording::turn_of(frame);
        overlay.mark_op(frame.op, if turn.is_empty() { mark } else { mark.badge(turn) });
    }
    let Some(current) = state.machine.current() else { return };
    let (tint, badge) = if state.is_over() { (Tint::Bad, "error") } else { (Tint::Active, "▶ next") };
    overlay.mark_op(current, Mark::tinted(tint).strong().badge(badge));
}
