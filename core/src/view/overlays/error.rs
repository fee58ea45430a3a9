//! Colours each op of a quantized model by its error. Measures nothing itself.

use crate::analysis::accuracy::{CaveatKind, Column, Comparison, TensorError};
use crate::view::scene::{Mark, Overlay, Tint};

/// The ends of the scale, in decibels. They are fixed, so that a sound model looks cool and two pictures compare.
const COOL: f64 = 45.0;
const HOT: f64 = 10.0;
/// Clipping a smaller share is not worth a warning.
const NOTABLE_CLIPPING: f64 = 0.01;

impl Tint {
    /// A heat for an SQNR, and `Bad` for notable clipping. `None` for any other figure, and where there is no error.
    pub fn of_error(column: Column, row: &TensorError) -> Option<Self> {
        let badness = column.badness(row).filter(|&badness| badness != f64::NEG_INFINITY)?;
        match column {
            Column::Added | Column::Inherited | Column::Total => {
                Some(Self::Heat(((badness + COOL) / (COOL - HOT)).clamp(0.0, 1.0) as f32))
            }
            Column::Clipped if badness >= NOTABLE_CLIPPING => Some(Self::Bad),
            _ => None,
        }
    }
}

impl Overlay {
    /// For the quantized module, by one of the columns that hold an SQNR. `float` names the other model in the legend.
    pub fn of_error(comparison: &Comparison, column: Column, float: Option<&str>) -> Self {
        let mut overlay = Self::new(format!("{} error (SQNR)", column.title()));
        overlay.set_heat_legend(format!("{COOL} dB or more"), format!("{HOT} dB or less"));
        // The worst of an op's results is marked last, and so stays. Among equals, that is the first of the table.
        let mut rows: Vec<_> =
            comparison.rows().iter().rev().filter_map(|row| Some((row, column.badness(row)?))).collect();
        rows.sort_by(|a, b| a.1.total_cmp(&b.1));
        for (place, &(row, _)) in rows.iter().enumerate() {
            let value = comparison.quantized().value(row.value);
            let tint = Tint::of_error(column, row);
            let mut mark = Mark::tinted(tint.unwrap_or(Tint::Neutral));
            if column == Column::Added && place + 1 == rows.len() && tint.is_some() {
                mark = mark.strong();
                overlay.add_legend(mark.clone(), format!("adds the most: %{}, {}", value.name(), column.text(row)));
            }
            let mark = mark.badge(match Tint::of_error(Column::Clipped, row) {
                Some(_) => format!("{} · {} clipped", column.text(row), Column::Clipped.text(row)),
                None => column.text(row),
            });
            match value.producer() {
                Some(op) => overlay.mark_op(op.id(), mark),
                None => overlay.mark_value(row.value, mark),
            }
        }
        overlay.add_note(format!("Against {}.", float.unwrap_or("itself in float")));
        for (kind, note) in [
            (CaveatKind::MadeUp, "Rests on made-up values."),
            (CaveatKind::Unsupported, "Some ops could not be run."),
            (CaveatKind::SameWeights, "The error of the weights is not seen."),
            (CaveatKind::OtherWeights, "The two models have different weights."),
        ] {
            if comparison.caveats().iter().any(|caveat| caveat.kind == kind) {
                overlay.add_note(note);
            }
        }
        overlay
    }
}
