//! The layers of a run, to pick one from.

use eframe::egui::Ui;
use mlirscope_core::view::graph::BoxKey;
use mlirscope_core::wording::{counted, grouped};

use super::paging::paged;
use crate::window::context::canvas::GraphCanvas;
use crate::window::widgets::{self, ListRow};

/// Shows nothing unless `key` is a run or one of its layers.
pub(super) fn show(key: BoxKey, canvas: &mut GraphCanvas, ui: &mut Ui) {
    let scene = canvas.scene().clone();
    let Some(run) = scene.run_around(key) else { return };
    let layers = scene.children(Some(run));
    if key != run && !layers.contains(&key) {
        return;
    }
    widgets::section(ui, &counted(layers.len(), "layer"), |ui| {
        paged(layers.len(), ui, &mut |ui, index| {
            let Some(entry) = scene.entry(layers[index]) else { return };
            let detail = &entry.difference.unwrap_or_default();
            let selected = layers[index] == key;
            let row =
                ListRow { text: &entry.title, detail, trailing: &grouped(entry.ops), selected, ..ListRow::default() };
            if row.show(ui).clicked() {
                canvas.pick_layer(layers[index]);
            }
        })
    });
}
