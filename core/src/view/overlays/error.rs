//! Colours each op of a quantized model by its error. Measures nothing itself.

use crate::analysis::accuracy::{CaveatKind, Column, Comparison, Mix, TensorError, percent};
use crate::view::scene::{Mark, Overlay, Tint};
use crate::wording::counted;

/// The ends of the scale, as shares. They are fixed, so that a sound model looks cool and two pictures compare.
const COOL: f64 = 0.005;
const HOT: f64 = 0.3;

impl Tint {
    /// A heat for an error, and a warning for much clipping or zeroing. `None` for any other figure, and for no error.
    pub fn of_error(column: Column, row: &TensorError) -> Option<Self> {
        match column.figure(row).filter(|&figure| figure > 0.0)? {
            share if column.is_error() => {
                Some(Self::Heat(((share / COOL).ln() / (HOT / COOL).ln()).clamp(0.0, 1.0) as f32))
            }
            _ => column.warns(row).then_some(Self::Bad),
        }
    }
}

fn badge(column: Column, row: &TensorError) -> String {
    let warnings = [Column::Clipped, Column::Zeroed].into_iter().filter(|it| it.warns(row));
    warnings.fold(column.text(row), |text, it| format!("{text} · {} {}", it.text(row), it.title().to_lowercase()))
}

impl Overlay {
    /// For the quantized module, by one of the columns that hold an error. `float` names the other model in the
    /// legend, and the ops of `mix` are shown as kept in float.
    pub fn of_error(comparison: &Comparison, column: Column, float: Option<&str>, mix: Option<&Mix>) -> Self {
        let title =
            if column == Column::Effect { "Effect on the outputs".into() } else { format!("{} error", column.title()) };
        let mut overlay = Self::new(title);
        overlay.set_heat_legend(format!("{}%", COOL * 100.0), percent(HOT));
        // The worst of an op's results is marked last, and so stays. Among equals, that is the first of the table.
        let mut rows: Vec<_> =
            comparison.rows().iter().rev().filter_map(|row| Some((row, column.figure(row)?))).collect();
        if column != comparison.ranked_by() {
            rows.sort_by(|a, b| a.1.total_cmp(&b.1));
        }
        let mix = mix.filter(|mix| !mix.ops.is_empty());
        for (place, &(row, _)) in rows.iter().enumerate() {
            let value = comparison.quantized().value(row.value);
            let tint = Tint::of_error(column, row);
            let mut mark = Mark::tinted(tint.unwrap_or(Tint::Neutral));
            if column != Column::Total && place + 1 == rows.len() && tint.is_some() && mix.is_none() {
                mark = mark.strong();
                let name = comparison.layer_name(row).unwrap_or_else(|| format!("%{}", value.name()));
                overlay.add_legend(mark.clone(), format!("the worst: {name}, {}", column.text(row)));
            }
            match value.producer() {
                Some(op) => overlay.mark_op(op.id(), mark.badge(badge(column, row))),
                None => overlay.mark_value(row.value, mark.badge(badge(column, row))),
            }
        }
        if let Some(mix) = mix {
            let kept = Mark::tinted(Tint::Good).badge("float");
            mix.ops.iter().for_each(|&op| overlay.mark_op(op, kept.clone()));
            overlay.add_legend(Mark::tinted(Tint::Good), format!("in float: {}", mix.cost));
        }
        let precision = comparison.precision().map(|precision| format!("In {precision}. ")).unwrap_or_default();
        let samples = counted(comparison.outputs().samples, "sample");
        overlay.add_note(format!("{precision}Against {}, on {samples}.", float.unwrap_or("itself in float")));
        for (kind, note) in [
            (CaveatKind::MadeUp, "Rests on made-up values."),
            (CaveatKind::Unsupported, "Some ops could not be run."),
            (CaveatKind::SameWeights, "The error of the weights is not seen."),
            (CaveatKind::OtherWeights, "The two models have different weights."),
            (CaveatKind::Unranked, "The effect of some ops is not measured."),
        ] {
            if comparison.caveats().iter().any(|caveat| caveat.kind == kind) {
                overlay.add_note(note);
            }
        }
        overlay
    }
}
