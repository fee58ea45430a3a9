//! The line above the table: what is compared with what, on which inputs, and the error of the output.

use std::sync::Arc;

use eframe::egui::{self, Align, Layout, RichText, Ui, WidgetInfo, WidgetType};
use mlirscope_core::analysis::accuracy::decibels;
use mlirscope_core::ir::Module;

use super::details::made_up_chip;
use super::{Accuracy, Float, Measured, float_name};
use crate::window::context::document::Document;
use crate::window::context::host::Host;
use crate::window::widgets;

/// A longer file name would crowd the toolbar.
const MOST_CHOICE_BYTES: usize = 32;

impl Accuracy {
    pub(super) fn toolbar(&mut self, ui: &mut Ui, document: &mut Document, host: &mut Host) {
        let mut float = None;
        let title = |module: &Module| float_name(module.source().name().as_ref(), document.module());
        let shown = match &self.float {
            Float::Itself => "itself in float".into(),
            Float::Open(module) => title(module),
            Float::File(path) => float_name(path, document.module()),
        };
        choice(ui, "Against", shown, |ui| {
            float = ui.button("Itself in float").clicked().then_some(Float::Itself);
            for (_, module) in host.documents.iter().filter(|(_, module)| !Arc::ptr_eq(module, document.module())) {
                if ui.button(title(module)).clicked() {
                    float = Some(Float::Open(module.clone()));
                }
            }
            if ui.button("A float model…").clicked() {
                self.ask_for_float(host);
            }
        });
        widgets::inputs::summary(ui, if self.subject.is_some() { &self.inputs } else { &document.inputs }, host);
        if self.job.is_none() && self.measured().is_none() && widgets::primary_button(ui, "Compare").clicked() {
            float = Some(self.float.clone());
        }
        if let Some(float) = float {
            self.compare_with(float, document, host);
        }
        let Some(Measured { comparison, .. }) = self.measured() else { return };
        if let Some(worst) = comparison.outputs().iter().flatten().min_by(|a, b| a.sqnr().total_cmp(&b.sqnr())) {
            let which = if comparison.outputs().len() > 1 { "Worst output" } else { "Output" };
            ui.label(format!("{which}: {}", decibels(worst.sqnr())));
        }
        made_up_chip(comparison, ui);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            for (title, as_json) in [("JSON…", true), ("CSV…", false)] {
                if ui.button(title).on_hover_text("Saves every row, with numbers in full").clicked() {
                    self.export(as_json, host);
                }
            }
        });
    }
}

fn choice(ui: &mut Ui, label: &str, shown: String, items: impl FnOnce(&mut Ui)) {
    ui.label(RichText::new(label).size(12.0).weak());
    let (start, rest) = shown.split_at(shown.floor_char_boundary(MOST_CHOICE_BYTES));
    let shown = format!("{start}{}", if rest.is_empty() { "" } else { "…" });
    let menu = egui::ComboBox::from_id_salt(label).width(0.0).selected_text(shown).show_ui(ui, items);
    menu.response.widget_info(|| WidgetInfo::labeled(WidgetType::ComboBox, true, label));
}
