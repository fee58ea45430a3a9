//! Choosing a reproducer's folder, and writing it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use eframe::egui::Ui;
use mlirscope_core::report::Reproducer;

use crate::window::context::document::Document;
use crate::window::context::host::{Host, PathAnswer};
use crate::window::context::jobs::Job;
use crate::window::context::origin::DocumentOrigin;
use crate::window::context::paths::{self, Wanted};
use crate::window::widgets;
use crate::window::widgets::inputs::line_field;
use crate::window::widgets::theme::UiPalette;

pub(super) struct Saving {
    folder: String,
    browsing: Option<PathAnswer>,
    writing: Option<Job<PathBuf>>,
    saved: Option<PathBuf>,
}

impl Saving {
    /// Suggests a folder that is not there yet, beside the document.
    pub(super) fn new(document: &Document, noun: &str) -> Self {
        let own = document.origin.files().first().and_then(|path| std::path::absolute(path).ok());
        let beside = own
            .as_deref()
            .and_then(Path::parent)
            .map_or_else(|| std::env::current_dir().unwrap_or_default(), Into::into);
        let name = format!("{}-{noun}", document.stem());
        let mut names = std::iter::once(name.clone()).chain((2..).map(|number| format!("{name}-{number}")));
        let folder = names.find_map(|name| Some(beside.join(name)).filter(|path| !path.exists())).unwrap_or_default();
        Self { folder: folder.display().to_string(), browsing: None, writing: None, saved: None }
    }

    pub(super) fn update(&mut self, host: &mut Host) {
        if let Some(path) = self.browsing.as_ref().and_then(PathAnswer::take) {
            self.folder = path.display().to_string();
        }
        if let Some(folder) = host.result_of(&mut self.writing) {
            host.notify(format!("Saved {}", folder.display()));
            self.saved = Some(folder);
        }
    }

    fn write(&mut self, reproducer: Arc<Reproducer>, folder: PathBuf, replaces: bool, document: &Document) {
        let inputs: Vec<PathBuf> = document.origin.files().iter().cloned().chain(document.inputs.files()).collect();
        self.writing = Some(document.jobs.spawn("Writing the reproducer", move |progress| {
            reproducer.write(&folder, replaces, &inputs, progress)?;
            Ok(folder)
        }));
    }

    pub(super) fn show(&mut self, reproducer: &Arc<Reproducer>, ui: &mut Ui, document: &Document, host: &mut Host) {
        line_field(ui, &mut self.folder, "Folder", "");
        let folder = paths::typed(&self.folder);
        let is_saved = self.saved.as_ref() == Some(&folder);
        let taken = if is_saved || self.writing.is_some() { Vec::new() } else { reproducer.kind.taken_in(&folder) };
        if !taken.is_empty() {
            widgets::wrapped(
                ui,
                format!("This folder already holds {}.", taken.join(", ")),
                12.0,
                UiPalette::of(ui).warning,
            );
        }
        ui.horizontal_wrapped(|ui| {
            let verb = if is_saved {
                "Open"
            } else if taken.is_empty() {
                "Save"
            } else {
                "Replace"
            };
            let is_ready = self.writing.is_none() && !self.folder.trim().is_empty();
            match ui.add_enabled_ui(is_ready, |ui| widgets::primary_button(ui, verb)).inner.clicked() {
                true if is_saved => {
                    host.open(DocumentOrigin::Paths(reproducer.module_files().map(|name| folder.join(name)).collect()))
                }
                true => self.write(reproducer.clone(), folder, !taken.is_empty(), document),
                false => {}
            }
            if ui.button("Browse…").clicked() {
                self.browsing = Some(host.ask_for("Save the reproducer in", Wanted::Folder));
            }
            if ui.button("Copy the report").on_hover_text("As Markdown").clicked() {
                host.ctx.copy_text(reproducer.markdown());
                host.notify("Copied the report");
            }
        });
    }
}
