//! The names of a classifier's classes, from a text file with one on each line.

use std::path::Path;

use eframe::egui::{RichText, Ui};
use mlirscope_core::wording::{counted, grouped};

use crate::window::context::host::{Host, PathAnswer};
use crate::window::context::jobs::{Job, JobError, Jobs};
use crate::window::widgets::theme::UiPalette;

#[derive(Default)]
pub(super) struct ClassLabels {
    asked: Option<PathAnswer>,
    reading: Option<Job<Vec<String>>>,
    names: Vec<String>,
}

fn read(path: &Path) -> Result<Vec<String>, JobError> {
    let text = std::fs::read_to_string(path).map_err(|cause| format!("{} cannot be read: {cause}", path.display()))?;
    Ok(text.trim_start_matches('\u{feff}').trim_end().lines().map(|line| line.trim().to_owned()).collect())
}

impl ClassLabels {
    /// A list of another length names nothing: many have one more for the background, and each name would be one off.
    pub(super) fn name(&self, class: usize, classes: usize) -> Option<&str> {
        (self.names.len() == classes).then(|| &*self.names[class])
    }

    pub(super) fn controls(&mut self, ui: &mut Ui, classes: usize, jobs: &Jobs, host: &mut Host) {
        if let Some(path) = self.asked.as_ref().and_then(PathAnswer::take) {
            self.reading = Some(jobs.spawn("Reading the labels", move |_| read(&path)));
        }
        match Job::finished(&mut self.reading) {
            Some(Ok(names)) => {
                self.names = names;
                ui.ctx().request_repaint();
            }
            Some(Err(cause)) => host.report(cause),
            None => {}
        }
        if !self.names.is_empty() && self.names.len() != classes {
            let labels = counted(self.names.len(), "label");
            let warning = format!("The file has {labels} for {} scores, so none is shown.", grouped(classes));
            ui.label(RichText::new(warning).size(12.0).color(UiPalette::of(ui).warning));
        }
        if ui.button("Read labels…").on_hover_text("A text file with the name of one class on each line").clicked() {
            self.asked = Some(host.ask_for_file("The labels, one on each line"));
        }
    }
}
