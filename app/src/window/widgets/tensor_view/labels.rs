//! Asks for the names of a classifier's classes, and holds them.

use eframe::egui::{RichText, Ui};
use mlirscope_core::tensor::Labels;
use mlirscope_core::wording::{counted, grouped};

use crate::window::context::host::{Host, PathAnswer};
use crate::window::context::jobs::{Job, Jobs};
use crate::window::widgets::theme::UiPalette;

#[derive(Default)]
pub(super) struct ClassLabels {
    asked: Option<PathAnswer>,
    reading: Option<Job<Labels>>,
    names: Labels,
}

impl ClassLabels {
    pub(super) fn name(&self, class: usize, classes: usize) -> Option<&str> {
        Some(&self.names.of(classes)?[class])
    }

    pub(super) fn controls(&mut self, ui: &mut Ui, classes: usize, jobs: &Jobs, host: &mut Host) {
        if let Some(path) = self.asked.as_ref().and_then(PathAnswer::take) {
            self.reading = Some(jobs.spawn("Reading the labels", move |_| Ok(Labels::read(&path)?)));
        }
        if let Some(names) = host.result_of(&mut self.reading) {
            self.names = names;
            ui.ctx().request_repaint();
        }
        if self.names.count() > 0 && self.names.of(classes).is_none() {
            let labels = counted(self.names.count(), "label");
            let warning = format!("The file has {labels} for {} scores, so none is shown.", grouped(classes));
            ui.label(RichText::new(warning).size(12.0).color(UiPalette::of(ui).warning));
        }
        if ui
            .button("Read labels…")
            .on_hover_text("A text file with the name of one class on each line, or JSON")
            .clicked()
        {
            self.asked = Some(host.ask_for_file("The labels"));
        }
    }
}
