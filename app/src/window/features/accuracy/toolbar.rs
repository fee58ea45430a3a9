//! The line above the table: what is compared with what, on which inputs, and what to do next.

use std::sync::Arc;

use eframe::egui::{self, Ui, WidgetInfo, WidgetType};
use mlirscope_core::eval::Precision;
use mlirscope_core::tensor::Half;
use mlirscope_core::wording::clipped;

use super::{Accuracy, Float};
use crate::window::context::document::Document;
use crate::window::context::host::Host;
use crate::window::widgets;

/// A longer file name would crowd the toolbar.
const MOST_CHOICE_BYTES: usize = 32;

impl Accuracy {
    pub(super) fn toolbar(&mut self, ui: &mut Ui, document: &mut Document, host: &mut Host) {
        let mut float = None;
        let title = |float: &Float| float.title(document.module());
        choice(ui, "Against", self.float.as_ref().and_then(title).unwrap_or("itself in float".into()), |ui| {
            float = ui.button("Itself in float").clicked().then_some(Float::Itself);
            let others = host.documents.iter().filter(|(_, module)| !Arc::ptr_eq(module, document.module()));
            for open in others.map(|(_, module)| Float::Open(module.clone())) {
                if ui.button(title(&open).unwrap_or_default()).clicked() {
                    float = Some(open);
                }
            }
            if ui.button("A float model…").clicked() {
                self.ask_for_float(host);
            }
        });
        let mut precision = self.precision;
        let floats = |precision: Option<Precision>| precision.map_or("its own".into(), |it| it.to_string());
        choice(ui, "Floats", floats(precision), |ui| {
            let of_half = |half| [false, true].map(|narrow_accumulators| Some(Precision { half, narrow_accumulators }));
            for other in [None].into_iter().chain(Half::ALL.into_iter().flat_map(of_half)) {
                ui.selectable_value(&mut precision, other, floats(other));
            }
        });
        widgets::inputs::summary(ui, if self.subject.is_some() { &self.inputs } else { &document.inputs }, host);
        let can_start = self.job.is_none() && self.measured().is_none();
        let is_asked = can_start && widgets::primary_button(ui, "Compare").clicked();
        if is_asked || float.is_some() || precision != self.precision {
            self.precision = precision;
            self.compare_with(float, document, host);
        }
        let Some(measured) = self.measured() else { return };
        let can_search = measured.comparison.mixer().is_ok() && !self.keeping.is_searching();
        if ui.add_enabled_ui(can_search, |ui| widgets::primary_button(ui, "Find what to keep in float")).inner.clicked()
        {
            self.search(document, host);
        }
        if ui
            .button("Crop")
            .on_hover_text("Draws only the selected or worst op and its neighbours, for export too")
            .clicked()
        {
            self.crop(document);
        }
        ui.menu_button("Save", |ui| {
            for (title, as_json) in [("CSV…", false), ("JSON…", true)] {
                if ui.button(title).on_hover_text("Saves every row, with numbers in full").clicked() {
                    self.export(as_json, host);
                }
            }
        });
    }
}

fn choice(ui: &mut Ui, label: &str, shown: String, items: impl FnOnce(&mut Ui)) {
    widgets::note(ui, label);
    let shown = clipped(&shown, MOST_CHOICE_BYTES);
    let menu = egui::ComboBox::from_id_salt(label).width(0.0).selected_text(shown).show_ui(ui, items);
    menu.response.widget_info(|| WidgetInfo::labeled(WidgetType::ComboBox, true, label));
}
