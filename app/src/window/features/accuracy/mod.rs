//! Where a quantized model loses accuracy: a table, a heat overlay, and each tensor's two histograms.

mod details;
mod table;
mod toolbar;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use details::made_up_chip;
use eframe::egui::{self, RichText, Ui};
use mlirscope_core::analysis::accuracy::{AccuracyOptions, CaveatKind, Column, Comparison};
use mlirscope_core::escaping::write_json;
use mlirscope_core::eval::Program;
use mlirscope_core::ir::{Module, ValueId};
use mlirscope_core::ops;
use mlirscope_core::view::graph::BoxKey;
use mlirscope_core::view::scene::{Overlay, Tint};
use table::AccuracyTable;

use crate::window::context::command::{Menu, UiCommand};
use crate::window::context::document::Document;
use crate::window::context::host::{Host, PathAnswer};
use crate::window::context::inputs::LoadedInputs;
use crate::window::context::jobs::{Job, JobError};
use crate::window::context::origin;
use crate::window::context::pane::{self, Pane, PanePlace};
use crate::window::context::paths::file_name;
use crate::window::context::plugin::Plugin;
use crate::window::widgets;
use crate::window::widgets::theme::UiPalette;

const PANE: Pane = Pane { id: "accuracy", title: "Accuracy", place: PanePlace::Bottom };
const ADDED: &str = "Added error";
const TOTAL: &str = "Total error";

pub(crate) fn plugin() -> Box<dyn Plugin> {
    Box::<Accuracy>::default()
}

/// What the quantized model is compared with.
#[derive(Clone, Default)]
enum Float {
    #[default]
    Itself,
    Open(Arc<Module>),
    File(PathBuf),
}

struct Measured {
    comparison: Arc<Comparison>,
    overlays: [(&'static str, Arc<Overlay>); 2],
}

#[derive(Default)]
struct Accuracy {
    float: Float,
    /// Those that the comparison was started with.
    inputs: LoadedInputs,
    float_answer: Option<PathAnswer>,

    /// The module that was last compared, or is being. Another in its place is compared anew.
    subject: Option<Arc<Module>>,
    job: Option<Job<Measured>>,
    outcome: Option<Result<Measured, String>>,
    /// The user asked for the comparison under way, and is to be taken to its worst op.
    is_awaited: bool,
    table: AccuracyTable,
    linear: bool,
}

fn is_quantized(document: &Document) -> bool {
    !document.canvas.review().entries().is_empty()
}

/// The float model's file name, with its folder if the quantized model's file has the same name.
fn float_name(float: &Path, quantized: &Module) -> String {
    let is_namesake = float.file_name() == Path::new(quantized.source().name()).file_name();
    match float.parent().and_then(Path::file_name).filter(|_| is_namesake) {
        Some(folder) => Path::new(folder).join(file_name(float)).display().to_string(),
        None => file_name(float),
    }
}

impl Plugin for Accuracy {
    fn update(&mut self, document: &mut Document, host: &mut Host) {
        if let Some(path) = self.float_answer.as_ref().and_then(PathAnswer::take) {
            self.compare_with(Float::File(path), document, host);
        }
        let has_changed = self.follow_float(host) || document.inputs.supersedes(&self.inputs);
        if self.subject.as_ref().is_some_and(|subject| has_changed || !Arc::ptr_eq(subject, document.module())) {
            self.start(document);
        }
        match Job::finished(&mut self.job) {
            Some(Ok(measured)) => {
                self.table.fill(&measured.comparison);
                if let Some(worst) = measured.comparison.rows().first()
                    && Tint::of_error(Column::Added, worst).is_some()
                    && self.is_awaited
                    && document.canvas.selected().is_none()
                {
                    document.canvas.reveal(BoxKey::of_value(measured.comparison.quantized().value(worst.value)));
                    host.show_pane(pane::INSPECTOR.id);
                }
                self.outcome = Some(Ok(measured));
            }
            Some(Err(JobError::Failed(cause))) => self.outcome = Some(Err(cause)),
            Some(Err(_)) => self.subject = None,
            None => {}
        }
    }

    fn commands(&self, document: &Document) -> Vec<UiCommand> {
        let command = |title, action: fn(&mut Self, &mut Document, &mut Host), enabled| {
            UiCommand::new(Menu::Run, title, action).group("Quantization error").enabled(enabled)
        };
        let can_compare = is_quantized(document);
        let can_export = self.measured().is_some();
        vec![
            command(
                "Compare with itself in float",
                |me, document, host| me.compare_with(Float::Itself, document, host),
                can_compare,
            ),
            command("Compare with a float model…", |me, _, host| me.ask_for_float(host), can_compare),
            command("Export as CSV…", |me, _, host| me.export(false, host), can_export).separated(),
            command("Export as JSON…", |me, _, host| me.export(true, host), can_export),
        ]
    }

    fn panes(&self, document: &Document) -> Vec<Pane> {
        if is_quantized(document) || self.subject.is_some() { vec![PANE] } else { Vec::new() }
    }

    fn pane(&mut self, _: &str, ui: &mut Ui, document: &mut Document, host: &mut Host) {
        ui.horizontal(|ui| self.toolbar(ui, document, host));
        let palette = UiPalette::of(ui);
        match &self.outcome {
            None if self.job.is_some() => widgets::placeholder(ui, "Running both models…"),
            None => {
                widgets::placeholder(ui, "Runs the model beside a float one, and ranks its ops by the error they add.")
            }
            Some(Err(cause)) => _ = ui.colored_label(palette.error, format!("Cannot compare: {cause}")),
            Some(Ok(Measured { comparison, .. })) => {
                for caveat in comparison.caveats().iter().filter(|caveat| caveat.kind != CaveatKind::MadeUp) {
                    ui.add(
                        egui::Label::new(RichText::new(&caveat.message).size(12.0).color(palette.warning)).truncate(),
                    );
                }
                if let Some(key) = self.table.show(ui, comparison, document.canvas.selected()) {
                    document.canvas.reveal(key);
                    host.show_pane(pane::INSPECTOR.id);
                }
            }
        }
    }

    fn controls(&mut self, ui: &mut Ui, document: &mut Document, host: &mut Host) {
        let button = egui::Button::new(RichText::new("Check accuracy").size(12.0)).frame_when_inactive(false);
        if is_quantized(document) && ui.add(button).on_hover_text("Rank the ops by the error that they add").clicked() {
            match self.subject {
                Some(_) => self.present(document, host),
                None => self.compare_with(self.float.clone(), document, host),
            }
        }
    }

    fn overlays(&self, _: &Document) -> Vec<(&'static str, Arc<Overlay>)> {
        self.measured().map(|measured| measured.overlays.to_vec()).unwrap_or_default()
    }

    fn edge_tooltip(&mut self, value: ValueId, ui: &mut Ui, _: &Document) {
        let Some(Measured { comparison, .. }) = self.measured() else { return };
        if let Some(row) = comparison.rows().iter().find(|row| row.value == value) {
            ui.label(format!("Error: {} added, {} in total", Column::Added.text(row), Column::Total.text(row)));
            made_up_chip(comparison, ui);
        }
    }

    fn inspector(&mut self, key: BoxKey, ui: &mut Ui, _: &mut Document, _: &mut Host) {
        if let Some(Ok(measured)) = &self.outcome {
            details::show(&measured.comparison, key, &mut self.linear, ui);
        }
    }
}

impl Accuracy {
    fn measured(&self) -> Option<&Measured> {
        self.outcome.as_ref()?.as_ref().ok()
    }

    /// Takes up the float model anew once its own tab has reloaded it, and says whether it has.
    fn follow_float(&mut self, host: &Host) -> bool {
        let Float::Open(known) = &mut self.float else { return false };
        let mut open = host.documents.iter().map(|(_, module)| module);
        let is_outdated = open.clone().all(|module| !Arc::ptr_eq(module.source(), known.source()));
        let reloaded = open.find(|module| is_outdated && module.source().name() == known.source().name());
        reloaded.map(|module| *known = module.clone()).is_some()
    }

    fn ask_for_float(&mut self, host: &mut Host) {
        self.float_answer = Some(host.ask_for_file("The float model"));
    }

    fn compare_with(&mut self, float: Float, document: &mut Document, host: &mut Host) {
        self.float = float;
        self.start(document);
        self.is_awaited = true;
        self.present(document, host);
    }

    fn present(&self, document: &mut Document, host: &mut Host) {
        document.overlay = document.overlay.filter(|&chosen| chosen == TOTAL).or(Some(ADDED));
        host.show_pane(PANE.id);
    }

    fn start(&mut self, document: &Document) {
        let module = document.module().clone();
        let float = self.float.clone();
        // Of two bundles, the models at the same place are compared.
        let (index, _) = document.module_number();
        let inputs = document.inputs.clone();
        self.inputs = inputs.clone();
        self.subject = Some(module.clone());
        self.outcome = None;
        self.is_awaited = false;
        self.job = Some(document.jobs.spawn("Comparing with float", move |progress| {
            let float = match float {
                Float::Itself => None,
                Float::Open(module) => Some(module),
                Float::File(path) => {
                    let source =
                        mlirscope_core::import::open(&path).map_err(|cause| format!("{} {cause}", path.display()))?;
                    Some(origin::parse(&source, index, progress)?)
                }
            };
            let mut options = AccuracyOptions::default();
            // Named only where it must be, as the float model may call its usual entry something else.
            let entry = inputs.entry_in(&module)?;
            if ops::find_entry(&module, None).ok() != Some(entry) {
                options.entry = entry.symbol_name().map(Into::into);
            }
            options.inputs = inputs.given()?;
            options.made_up = inputs.made_up(&options.limits);
            let quantized = Program::new(module);
            let comparison = Comparison::new(float.map(Program::new).as_ref(), &quantized, &options, progress)?;
            let float =
                comparison.float().map(|float| float_name(float.source().name().as_ref(), comparison.quantized()));
            let overlay = |(name, column)| (name, Arc::new(Overlay::of_error(&comparison, column, float.as_deref())));
            let overlays = [(ADDED, Column::Added), (TOTAL, Column::Total)].map(overlay);
            Ok(Measured { comparison: Arc::new(comparison), overlays })
        }));
    }

    fn export(&self, as_json: bool, host: &mut Host) {
        let Some(comparison) = self.measured().map(|measured| measured.comparison.clone()) else { return };
        match as_json {
            true => host.save_as("accuracy.json", move |out| write_json(out, &comparison.report())),
            false => host.save_as("accuracy.csv", move |out| comparison.write_csv(out)),
        }
    }
}
