//! The inspector's section for a compared op: its figures, and the float and quantized histograms.

use eframe::egui::{RichText, Ui};
use mlirscope_core::analysis::accuracy::{Column, Comparison, TensorError};
use mlirscope_core::analysis::contrast::PairedBy;
use mlirscope_core::view::graph::BoxKey;

use super::summary::made_up_chip;
use super::table::key_of;
use crate::window::widgets::tensor_view::histogram::Chart;
use crate::window::widgets::theme::{self, UiPalette};
use crate::window::widgets::{self};

const MOST_RESULTS: usize = 8;

/// Returns whether a reproducer was asked for.
pub(super) fn show(comparison: &Comparison, key: BoxKey, linear: &mut bool, ui: &mut Ui) -> bool {
    let module = comparison.quantized();
    let is_shown = |row: &&TensorError| row.op == key.op() && key_of(comparison, row) == key;
    let rows: Vec<&TensorError> = comparison.rows().iter().filter(is_shown).take(MOST_RESULTS).collect();
    if rows.is_empty() {
        return false;
    }
    let mut is_asked = false;
    widgets::section(ui, "Accuracy", |ui| {
        let about = "This op and those that round its operands, as a module with a report";
        is_asked = key.as_op().is_some() && ui.button("Make a reproducer").on_hover_text(about).clicked();
        made_up_chip(comparison, ui);
        for row in &rows {
            if rows.len() > 1 {
                ui.label(RichText::new(format!("%{}", module.value(row.value).name())).font(theme::bold(12.5)));
            }
            comparison.why(row).into_iter().for_each(|why| _ = ui.label(why));
            histograms(row, linear, ui);
            for column in Column::MAIN.iter().chain(Column::OTHERS) {
                widgets::field(ui, column.title(), |ui| {
                    _ = widgets::code(ui, column.long_text(row)).on_hover_text(column.meaning())
                });
            }
            if let Some(float) = comparison.float() {
                let twin = row.twin.map(|(twin, _)| float.op(twin).mention());
                widgets::text_field(ui, "Float twin", twin.unwrap_or("none found".into()));
                let way = row.twin.map(|(_, by)| match by {
                    PairedBy::Location => "location",
                    PairedBy::Value => "value",
                    _ => "structure",
                });
                way.into_iter().for_each(|way| widgets::text_field(ui, "Paired by", way));
            }
        }
    });
    is_asked
}

fn histograms(row: &TensorError, linear: &mut bool, ui: &mut Ui) {
    let palette = UiPalette::of(ui);
    let both = &row.distribution;
    let mut logarithmic = !*linear;
    let bars = palette.accent.lerp_to_gamma(palette.panel, 0.4);
    let series = [(&both.quantized, bars, "quantized"), (&both.float, palette.text, "float")];
    Chart { series: &series, range: both.range, height: 110.0 }.show(ui, &mut logarithmic);
    *linear = !logarithmic;
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().interact_size.y = 14.0;
        let range = both.range.map(|_| ("¦ type's range", palette.warning));
        for (text, colour) in [("■ quantized", palette.accent), ("— float", palette.text)].into_iter().chain(range)
        {
            ui.label(RichText::new(text).size(11.5).color(colour));
        }
    });
}
