//! What the figures of a comparison do not say by themselves.

use super::{Column, Comparison, Unmixable, percent};
use crate::analysis::contrast::Deviation;
use crate::analysis::contrast::events::is_constant;
use crate::eval::{Inputs, Machine, NoteKind};
use crate::wording::counted;

/// Quantized to as few as two bits, weights are still nearer to their float selves than this many decibels.
const OTHER_WEIGHTS: f64 = 1.0;
/// A tensor that loses this share of its values is all but gone.
const WIPED_OUT: f64 = 0.9;
/// Each sample of a set may have one of its own.
const MOST_CAVEATS: usize = 1 << 8;

/// Something that whoever reads the figures must be told.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Caveat {
    pub kind: CaveatKind,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum CaveatKind {
    /// Inputs were made up, or stand-ins took the place of weights.
    MadeUp,
    /// An op could not be run, so what depends on it has no row.
    Unsupported,
    /// Some tensors have no twin.
    Unpaired,
    /// The weights are so unlike that these are probably two different models.
    OtherWeights,
    /// The reference has quantized weights too.
    SameWeights,
    /// Something was decided about an input on the user's behalf.
    Input,
    /// Some ops have no effect of their own to be ranked by.
    Unranked,
    /// Some tensors are nearly all rounded to zero, which their SQNR does not show.
    Zeroed,
}

/// Adds what one run has to say, unless an earlier one has said it.
pub(super) fn of_run(inputs: &Inputs, runs: [(&str, &Machine); 2], caveats: &mut Vec<Caveat>) {
    let mut add = |kind, message| {
        let caveat = Caveat { kind, message };
        if !caveats.contains(&caveat) && caveats.len() < MOST_CAVEATS {
            caveats.push(caveat);
        }
    };
    for input in inputs.each() {
        input.detail.iter().for_each(|detail| add(CaveatKind::Input, format!("{}: {detail}", input.name)));
    }
    let made_up: Vec<_> = inputs.each().iter().filter(|it| it.is_made_up()).collect();
    if let [first, rest @ ..] = &made_up[..] {
        let which =
            if rest.is_empty() { format!("{} is", first.name) } else { format!("{} inputs are", made_up.len()) };
        add(CaveatKind::MadeUp, format!("{which} made up, so errors and clipping may differ on real data"));
    }
    for (model, machine) in runs {
        for (kind, caveat) in [
            (NoteKind::Unsupported, CaveatKind::Unsupported),
            (NoteKind::Undefined, CaveatKind::Unsupported),
            (NoteKind::StandIn, CaveatKind::MadeUp),
            (NoteKind::Random, CaveatKind::MadeUp),
        ] {
            let mut notes = machine.notes().filter(|note| note.kind == kind);
            let Some(first) = notes.next() else { continue };
            let more = Some(notes.count()).filter(|&rest| rest > 0).map(|rest| format!(" (and {rest} more)"));
            let place = machine.program().describe(first.op);
            add(caveat, format!("in the {model} run, {place}: {}{}", first.message, more.unwrap_or_default()));
        }
    }
}

impl Comparison {
    pub(super) fn take_notes(&mut self) {
        let ranking = self.ranking_note();
        let mut add = |kind, message| self.caveats.push(Caveat { kind, message });
        ranking.into_iter().for_each(|message| add(CaveatKind::Unranked, message));
        let quantized = self.rig.quantized.module();
        let reference = self.rig.reference.module();
        if reference.values().any(|value| value.ty().uniform().is_some() && is_constant(value)) {
            let message =
                "the error of the weights is not seen, as the reference has quantized ones too; give the float model";
            add(CaveatKind::SameWeights, message.into());
        }
        let unpaired = self.rows.iter().filter(|row| row.total.is_none()).count();
        if unpaired > 0 {
            let message =
                format!("{unpaired} of {} tensors have no float twin, so only added error is known", self.rows.len());
            add(CaveatKind::Unpaired, message);
        }
        let weights = self.rows.iter().filter(|row| is_constant(quantized.value(row.value)));
        let weights: Vec<_> = weights.filter_map(|row| row.total).collect();
        // A small constant may share the scale of a large tensor, and be lost within one step.
        let is_past_rounding = |noise: &&Deviation| noise.rms_steps().is_none_or(|steps| steps >= 1.0);
        let unlike = weights.iter().filter(is_past_rounding).filter(|noise| noise.sqnr() < OTHER_WEIGHTS).count();
        if unlike > 0 {
            let count = weights.len();
            let message =
                format!("{unlike} of {count} constants are nothing like their float twins: are these the same model?");
            add(CaveatKind::OtherWeights, message);
        }
        let is_wiped_out = |row: &&super::TensorError| Column::Zeroed.figure(row).is_some_and(|it| it >= WIPED_OUT);
        let wiped_out = self.rows.iter().filter(is_wiped_out).count();
        if wiped_out > 0 {
            let message =
                format!("{} or more is rounded to zero in {}", percent(WIPED_OUT), counted(wiped_out, "tensor"));
            add(CaveatKind::Zeroed, message);
        }
    }

    fn ranking_note(&self) -> Option<String> {
        match &self.mixing {
            Err(cause @ Unmixable::Fails(_)) => Some(format!("ops are ranked by their own error, as {cause}")),
            Ok((_, Some(effects))) => {
                let grouped = || effects.each.iter().filter(|effect| effect.group > 1);
                let worst = percent(grouped().map(|effect| effect.error).reduce(f64::max)?);
                let count = counted(grouped().count(), "op");
                Some(format!(
                    "the effect of {count} is known only in groups, of which the worst has {worst}; more effort splits them"
                ))
            }
            _ => None,
        }
    }
}
