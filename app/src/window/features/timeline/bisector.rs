//! A dump's bisection: its settings, its job and what it found.

use std::path::PathBuf;
use std::sync::Arc;

use eframe::egui::{DragValue, TextEdit, Ui};
use mlirscope_core::analysis::bisect::{BisectOptions, Bisection, Culprit};

use super::tensors::{TensorPair, Views};
use crate::window::context::document::Document;
use crate::window::context::host::{Host, PathAnswer};
use crate::window::context::jobs::Job;
use crate::window::context::paths::file_name;
use crate::window::widgets::{self, icons};

pub(super) struct BisectOutcome {
    pub found: Bisection,
    pub tensors: Option<TensorPair>,
}

#[derive(Default)]
pub(super) struct Bisector {
    pub options: BisectOptions,
    pub entry: String,
    pub inputs: Option<PathBuf>,
    asked: Option<PathAnswer>,
    pub job: Option<Job<BisectOutcome>>,
    pub finding: Option<Arc<BisectOutcome>>,
    views: Views,
}

impl Bisector {
    pub(super) fn without_results(self) -> Self {
        Self { job: None, finding: None, ..self }
    }

    pub(super) fn with_inputs(inputs: Option<PathBuf>) -> Self {
        Self { inputs, ..Self::default() }
    }

    pub(super) fn is_running(&self) -> bool {
        self.job.is_some()
    }

    pub(super) fn found(&self) -> Option<&Bisection> {
        self.finding.as_ref().map(|finding| &finding.found)
    }

    /// Gives the culprit once, when it has just been found.
    pub(super) fn update(&mut self, host: &mut Host) -> Option<Culprit> {
        self.inputs = self.asked.as_ref().and_then(PathAnswer::take).or(self.inputs.take());
        self.finding = Job::finished(&mut self.job)?.map(Arc::new).map_err(|cause| host.report(cause)).ok();
        self.views = Views::default();
        self.found()?.culprit.clone()
    }

    pub(super) fn tensors(&mut self, ui: &mut Ui, document: &Document, host: &mut Host) {
        let Some(BisectOutcome { found, tensors }) = self.finding.as_deref() else { return };
        if let Some((culprit, pair)) = found.culprit.as_ref().zip(tensors.as_ref()) {
            self.views.show(culprit, pair, ui, document, host);
        }
    }

    pub(super) fn settings(&mut self, ui: &mut Ui, host: &mut Host) {
        widgets::field(ui, "Inputs", |ui| {
            ui.horizontal_wrapped(|ui| {
                let name = self.inputs.as_deref().map_or("Made up…".into(), file_name);
                if ui.button(name).on_hover_text("Choose an .npz of arg0, arg1, …, or an .npy").clicked() {
                    self.asked = Some(host.ask_for_file("Inputs for every snapshot"));
                }
                if self.inputs.is_some() && widgets::icon_button(ui, icons::CLOSE, "Make the inputs up").clicked() {
                    self.inputs = None;
                }
            });
        });
        widgets::field(ui, "Entry", |ui| _ = ui.add(TextEdit::singleline(&mut self.entry).hint_text("automatic")));
        widgets::field(ui, "Seed", |ui| _ = ui.add(DragValue::new(&mut self.options.made_up.seed)));
        let tolerances = &mut self.options.tolerances;
        let fields = [
            ("Relative", "How far a float may move, as a share of its size", &mut tolerances.relative),
            ("Absolute", "How far a float may move, added to the relative tolerance", &mut tolerances.absolute),
            ("Steps", "How many steps a quantized result, or one narrower than f32, may move", &mut tolerances.steps),
        ];
        for (name, help, value) in fields {
            let speed = (*value * 0.02).max(1e-9);
            let spell = |value: f64, _| {
                if value < 0.01 && value > 0.0 { format!("{value:.1e}") } else { format!("{value:.2}") }
            };
            let field = DragValue::new(value).range(0.0..=1e9).speed(speed).max_decimals(12).custom_formatter(spell);
            widgets::field(ui, name, |ui| _ = ui.add(field).on_hover_text(help));
        }
    }
}
