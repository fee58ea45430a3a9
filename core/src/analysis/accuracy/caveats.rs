//! What the figures of a comparison do not say by themselves.

use super::Comparison;
use crate::analysis::contrast::events::is_constant;
use crate::eval::{InputOrigin, Inputs, Machine, NoteKind};

/// Quantized to as few as two bits, weights are still nearer to their float selves than this many decibels.
const OTHER_WEIGHTS: f64 = 1.0;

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
}

impl Comparison {
    pub(super) fn take_notes(&mut self, inputs: &Inputs, runs: [(&str, &Machine); 2]) {
        let mut add = |kind, message| self.caveats.push(Caveat { kind, message });
        for input in inputs.each() {
            input.detail.iter().for_each(|detail| add(CaveatKind::Input, format!("{}: {detail}", input.name)));
        }
        let made_up: Vec<_> =
            inputs.each().iter().filter(|it| matches!(it.origin, InputOrigin::MadeUp { .. })).collect();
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
        let reference = self.float.as_ref().unwrap_or(&self.quantized);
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
        let weights = self.rows.iter().filter(|row| is_constant(self.quantized.value(row.value)));
        let weights: Vec<f64> = weights.filter_map(|row| row.total).map(|noise| noise.sqnr()).collect();
        let unlike = weights.iter().filter(|&&sqnr| sqnr < OTHER_WEIGHTS).count();
        if unlike > 0 {
            let count = weights.len();
            let message =
                format!("{unlike} of {count} constants are nothing like their float twins: are these the same model?");
            add(CaveatKind::OtherWeights, message);
        }
    }
}
