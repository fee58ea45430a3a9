//! Where a quantized or 16-bit model loses accuracy, and what to keep in float: a table, a heat overlay, each tensor's
//! two histograms, and a search.

mod against;
mod details;
mod keeping;
mod keeping_pane;
mod summary;
mod switching;
mod table;
mod toolbar;

use std::path::PathBuf;
use std::sync::Arc;

use against::Float;
use eframe::egui::{self, Ui};
use keeping::Keeping;
use mlirscope_core::analysis::accuracy::{AccuracyError, AccuracyOptions, Column, Comparison};
use mlirscope_core::escaping::write_json;
use mlirscope_core::eval::{Precision, Program};
use mlirscope_core::files::{FileKind, write_atomically};
use mlirscope_core::ir::{Module, ValueId};
use mlirscope_core::ops;
use mlirscope_core::report::Reproducer;
use mlirscope_core::tensor::Half;
use mlirscope_core::view::cure_chart::CureChart;
use mlirscope_core::view::graph::{BoxKey, ViewScope};
use mlirscope_core::view::scene::{Overlay, Theme, Tint};
use summary::made_up_chip;
use table::{AccuracyTable, key_of};

use crate::window::context::command::{Menu, UiCommand};
use crate::window::context::document::Document;
use crate::window::context::host::{Host, PathAnswer};
use crate::window::context::inputs::LoadedInputs;
use crate::window::context::jobs::{Job, JobError};
use crate::window::context::limits;
use crate::window::context::pane::{self, Pane, PanePlace};
use crate::window::context::paths::Wanted;
use crate::window::context::plugin::Plugin;
use crate::window::context::reproducer::ReproducerRequest;
use crate::window::widgets;
use crate::window::widgets::theme::UiPalette;

const PANE: Pane = Pane { id: "accuracy", title: "Accuracy", place: PanePlace::Bottom };
const KEEPING: Pane = Pane { id: "keep-in-float", title: "Keep in float", place: PanePlace::Left };
const OVERLAYS: [(&str, Column); 3] =
    [("Effect on the outputs", Column::Effect), ("Added error", Column::Added), ("Total error", Column::Total)];

pub(crate) fn plugin() -> Box<dyn Plugin> {
    Box::<Accuracy>::default()
}

struct Measured {
    comparison: Arc<Comparison>,
    /// What the legend calls the float model.
    float: Option<String>,
    overlays: [(&'static str, Arc<Overlay>); 3],
}

#[derive(Default)]
struct Accuracy {
    /// `None` until the first comparison.
    float: Option<Float>,
    precision: Option<Precision>,
    /// Those that the comparison was started with.
    inputs: LoadedInputs,
    float_answer: Option<PathAnswer>,

    /// The module that was last compared, or is being. Another in its place is compared anew.
    subject: Option<Arc<Module>>,
    job: Option<Job<Measured>>,
    outcome: Option<Result<Measured, String>>,
    /// The user asked for the comparison under way, and is to be taken to its worst op.
    is_awaited: bool,
    keeping: Keeping,
    table: AccuracyTable,
    linear: bool,
}

fn is_quantized(document: &Document) -> bool {
    !document.canvas.review().entries().is_empty()
}

fn explain(cause: AccuracyError) -> String {
    match &cause {
        AccuracyError::Stopped { stop, .. } => format!("{cause}{}", limits::advice_on_stop(stop)),
        AccuracyError::Inputs(cause) => limits::explain_input(cause),
        _ => cause.to_string(),
    }
}

impl Plugin for Accuracy {
    fn update(&mut self, document: &mut Document, host: &mut Host) {
        if let Some(path) = self.float_answer.as_ref().and_then(PathAnswer::take) {
            self.compare_with(Some(Float::File(path)), document, host);
        }
        let has_changed =
            self.float.as_mut().is_some_and(|it| it.follow(host)) || document.inputs.supersedes(&self.inputs);
        if self.subject.as_ref().is_some_and(|subject| has_changed || !Arc::ptr_eq(subject, document.module())) {
            self.start(document);
        }
        match Job::finished(&mut self.job) {
            Some(Ok(measured)) => self.take(measured, document, host),
            Some(Err(JobError::Failed(cause))) => self.outcome = Some(Err(cause)),
            Some(Err(_)) => self.subject = None,
            None => {}
        }
        if self.keeping.update()
            && let Some(Ok(Measured { comparison, float, overlays })) = &mut self.outcome
        {
            let mix = self.keeping.mix.as_ref();
            overlays[0].1 = Overlay::of_error(comparison, Column::Effect, float.as_deref(), mix).into();
        }
    }

    fn commands(&self, document: &Document) -> Vec<UiCommand> {
        let command = |title: &str, action: fn(&mut Self, &mut Document, &mut Host), enabled| {
            UiCommand::new(Menu::Run, title, action).group("Accuracy").enabled(enabled)
        };
        let in_half = |half: Half| {
            let compare = move |me: &mut Self, document: &mut Document, host: &mut Host| {
                me.precision = Some(Precision { half, narrow_accumulators: false });
                me.compare_with(None, document, host);
            };
            UiCommand::new(Menu::Run, format!("Check it in {half}"), compare).group("Accuracy")
        };
        let is_measured = self.measured().is_some();
        let can_search = self.measured().is_some_and(|it| it.comparison.mixer().is_ok());
        let has_plot = self.keeping.cure.as_ref().is_some_and(|cure| !cure.curve.is_empty());
        vec![
            command("Check", |me, document, host| me.compare_with(None, document, host), is_quantized(document)),
            command(
                "Compare with itself in float",
                |me, document, host| me.compare_with(Some(Float::Itself), document, host),
                is_quantized(document),
            ),
            command("Compare with a float model…", |me, _, host| me.ask_for_float(host), true),
            in_half(Half::F16),
            in_half(Half::BF16),
            command("Find what to keep in float", |me, document, host| me.search(document, host), can_search)
                .separated(),
            command("Crop the graph to the finding", |me, document, _| me.crop(document), is_measured),
            command("Make a reproducer", |me, document, host| me.reproduce(document, host), is_measured),
            command("Export as CSV…", |me, _, host| me.export(false, host), is_measured).separated(),
            command("Export as JSON…", |me, _, host| me.export(true, host), is_measured),
            command("Export the plot…", |me, _, host| me.export_plot(host), has_plot),
        ]
    }

    fn panes(&self, document: &Document) -> Vec<Pane> {
        match self.subject {
            Some(_) => vec![PANE, KEEPING],
            None => Vec::from_iter(is_quantized(document).then_some(PANE)),
        }
    }

    fn pane(&mut self, id: &str, ui: &mut Ui, document: &mut Document, host: &mut Host) {
        if id == KEEPING.id {
            egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| self.keeping_pane(ui, document, host));
            return;
        }
        ui.horizontal_wrapped(|ui| self.toolbar(ui, document, host));
        match &self.outcome {
            None if self.job.is_some() => widgets::placeholder(ui, "Running both models, and then each op by itself…"),
            None => widgets::placeholder(
                ui,
                "Runs the model beside a float one, and ranks its ops by what the outputs lose.",
            ),
            Some(Err(cause)) => _ = ui.colored_label(UiPalette::of(ui).error, format!("Cannot compare: {cause}")),
            Some(Ok(Measured { comparison, .. })) => {
                summary::show(ui, comparison, self.keeping.mix.as_ref());
                if let Some(key) = self.table.show(ui, comparison, &mut self.keeping, document) {
                    document.canvas.reveal(key);
                    host.show_pane(pane::INSPECTOR.id);
                }
            }
        }
    }

    fn controls(&mut self, ui: &mut Ui, document: &mut Document, host: &mut Host) {
        if is_quantized(document) && widgets::bar_button(ui, "Check accuracy", "Rank the ops by what the outputs lose")
        {
            match self.subject {
                Some(_) => self.present(document, host),
                None => self.compare_with(None, document, host),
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

    fn context_menu(&mut self, key: BoxKey, ui: &mut Ui, document: &mut Document, _: &mut Host) {
        let Some(Ok(Measured { comparison, .. })) = &self.outcome else { return };
        let scene = document.canvas.scene();
        let ops: Vec<_> = document.canvas.selection().iter().flat_map(|&key| scene.ops_in(key)).collect();
        if self.keeping.switch_for(ui, "", &ops, comparison, &document.jobs)
            && let Some(op) = key.as_op()
        {
            self.keeping.switches_around(ui, op, comparison, &document.jobs);
        }
    }

    fn inspector(&mut self, key: BoxKey, ui: &mut Ui, document: &mut Document, host: &mut Host) {
        if let Some(Ok(Measured { comparison, .. })) = &self.outcome {
            self.keeping.switch_for(ui, "", &document.canvas.scene().ops_in(key), comparison, &document.jobs);
            if details::show(comparison, key, &mut self.linear, ui) {
                self.reproduce(document, host);
            }
        }
    }
}

impl Accuracy {
    fn measured(&self) -> Option<&Measured> {
        self.outcome.as_ref()?.as_ref().ok()
    }

    fn ask_for_float(&mut self, host: &mut Host) {
        self.float_answer = Some(host.ask_for_file("The float model"));
    }

    /// Without a `float`, with the one that was chosen before, or else the likeliest.
    fn compare_with(&mut self, float: Option<Float>, document: &mut Document, host: &mut Host) {
        let likely = || if is_quantized(document) { Float::likely(document, host) } else { Float::Itself };
        self.float = Some(float.or(self.float.take()).unwrap_or_else(likely));
        self.start(document);
        self.is_awaited = true;
        self.present(document, host);
    }

    fn present(&self, document: &mut Document, host: &mut Host) {
        let is_ours = |chosen: &&str| OVERLAYS.iter().any(|(name, _)| name == chosen);
        document.overlay = document.overlay.filter(is_ours).or(Some(OVERLAYS[0].0));
        host.show_pane(PANE.id);
    }

    fn start(&mut self, document: &Document) {
        let module = document.module().clone();
        let float = self.float.clone().unwrap_or(Float::Itself);
        // Of two bundles, the models at the same place are compared.
        let (index, _) = document.module_number();
        let inputs = document.inputs.clone();
        let mut options = AccuracyOptions { precision: self.precision, ..AccuracyOptions::default() };
        self.inputs = inputs.clone();
        let earlier = self.subject.replace(module.clone());
        self.keeping.forget(earlier.is_some_and(|earlier| Arc::ptr_eq(&earlier, &module)));
        self.outcome = None;
        self.is_awaited = false;
        self.job = Some(document.jobs.spawn("Comparing with float", move |progress| {
            let reference = float.read(index, progress)?.map(Program::new);
            // Named only where it must be, as the float model may call its usual entry something else.
            let entry = inputs.entry_in(&module)?;
            if ops::find_entry(&module, None).ok() != Some(entry) {
                options.entry = entry.symbol_name().map(Into::into);
            }
            options.inputs = inputs.given()?;
            options.made_up = inputs.made_up();
            options.limits = inputs.limits;
            let float = float.title(&module);
            let comparison =
                Comparison::new(reference.as_ref(), &Program::new(module), &options, progress).map_err(explain)?;
            let overlay =
                |(name, column)| (name, Overlay::of_error(&comparison, column, float.as_deref(), None).into());
            Ok(Measured { overlays: OVERLAYS.map(overlay), comparison: Arc::new(comparison), float })
        }));
    }

    fn take(&mut self, measured: Measured, document: &mut Document, host: &mut Host) {
        let comparison = &measured.comparison;
        self.table.fill(comparison);
        if !self.keeping.ops.is_empty() {
            self.keeping.measure(comparison, &document.jobs);
        }
        if comparison.ranked_by() != Column::Effect && document.overlay == Some(OVERLAYS[0].0) {
            document.overlay = Some(OVERLAYS[1].0);
        }
        if let Some(worst) = comparison.rows().first()
            && Tint::of_error(comparison.ranked_by(), worst).is_some()
            && self.is_awaited
            && document.canvas.selected().is_none()
        {
            document.canvas.reveal(key_of(comparison, worst));
            host.show_pane(pane::INSPECTOR.id);
        }
        self.outcome = Some(Ok(measured));
    }

    fn search(&mut self, document: &Document, host: &mut Host) {
        let Some(Ok(measured)) = &self.outcome else { return };
        self.keeping.search(&measured.comparison, &document.jobs);
        host.show_pane(KEEPING.id);
    }

    fn crop(&self, document: &mut Document) {
        let Some(Measured { comparison, .. }) = self.measured() else { return };
        let rows = comparison.rows();
        let selected = rows.iter().find(|row| Some(key_of(comparison, row)) == document.canvas.selected());
        let ops = comparison.around(selected.or(rows.first()).into_iter());
        document.canvas.set_scope(ViewScope::Selection(ops.into_iter().map(BoxKey::of_op).collect()));
    }

    fn reproduce(&self, document: &mut Document, host: &Host) {
        let Some(comparison) = self.measured().map(|measured| measured.comparison.clone()) else { return };
        let chosen = document.selected_op().map(|op| op.unwrapped().id());
        let make =
            move |progress: &_| Ok(Reproducer::of_loss(&comparison, chosen, &comparison.first_run()?, progress)?);
        document.ask_for_reproducer(ReproducerRequest::new("loss", make), host);
    }

    fn export(&self, as_json: bool, host: &mut Host) {
        let Some(comparison) = self.measured().map(|measured| measured.comparison.clone()) else { return };
        let mix = self.keeping.current().cloned();
        let cure = self.keeping.cure.clone();
        match as_json {
            true => host.save_as("accuracy.json", move |out| {
                write_json(out, &comparison.report(mix.as_ref(), cure.as_deref()))
            }),
            false => host.save_as("accuracy.csv", move |out| comparison.write_csv(out)),
        }
    }

    fn export_plot(&self, host: &mut Host) {
        let Some(cure) = self.keeping.cure.clone() else { return };
        let chosen = move |path: PathBuf, host: &mut Host| {
            let cure = cure.clone();
            let kind = FileKind::of_name(&path).filter(|&kind| kind == FileKind::Png).unwrap_or(FileKind::Svg);
            host.save(path, kind, move |path, _| {
                let chart = CureChart::new(&cure, None, CureChart::PAGE, Theme::Light);
                write_atomically(path, |out| {
                    if kind == FileKind::Png { chart.write_png(out) } else { chart.write_svg(out) }
                })?;
                Ok(String::new())
            });
        };
        host.ask("Export the plot", Wanted::Destination("keep-float.svg".into()), Box::new(chosen));
    }
}
