//! What the selection weighs.

use eframe::egui::Ui;
use mlirscope_core::analysis::weights::{Unit, Weigher, Weight};
use mlirscope_core::ir::OpId;
use mlirscope_core::view::graph::BoxKey;

use crate::window::context::canvas::GraphCanvas;
use crate::window::widgets;

#[derive(Default)]
pub(super) struct SelectionWeight {
    selection: Vec<BoxKey>,
    weight: Weight,
}

pub(super) fn fields(weight: Weight, ui: &mut Ui) {
    widgets::text_field(ui, "parameters", weight.parameters.text(Unit::Count));
    widgets::text_field(ui, "their size", weight.bytes.text(Unit::Bytes));
    widgets::text_field(ui, "multiplications", weight.multiplications.text(Unit::Count));
}

impl SelectionWeight {
    pub(super) fn show(&mut self, canvas: &GraphCanvas, ui: &mut Ui) {
        if self.selection != canvas.selection() {
            self.selection = canvas.selection().to_vec();
            let boxes =
                self.selection.iter().filter(|key| key.as_op().is_some() || key.value(canvas.module()).is_none());
            let ops: Vec<OpId> =
                boxes.flat_map(|&key| key.as_op().map_or_else(|| canvas.scene().ops_in(key), |op| vec![op])).collect();
            self.weight = Weigher::new(canvas.module()).of(&ops);
        }
        if self.weight != Weight::default() {
            widgets::section(ui, "What it weighs", |ui| fields(self.weight, ui));
        }
    }
}
