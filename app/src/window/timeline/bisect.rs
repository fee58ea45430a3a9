//! Bisecting from the window: its settings, its job, and the pane with its finding.

use std::path::PathBuf;
use std::sync::Arc;

use eframe::egui::{self, DragValue, Label, RichText, TextEdit, Ui};
use mlirscope_core::analysis::bisect::{BisectOptions, Bisection, Culprit, Verdict, bisect};
use mlirscope_core::analysis::dump::Dump;
use mlirscope_core::eval::Origin;
use mlirscope_core::tensor::read_arrays;
use mlirscope_core::wording::counted;

use super::tensors::{Pair, Views};
use super::{BISECT, Open, TENSORS, details};
use crate::window::document::Document;
use crate::window::jobs::Job;
use crate::window::origin::file_name;
use crate::window::shell::{PathAnswer, Shell};
use crate::window::theme::{self, Palette};
use crate::window::widgets::{self, Row};
use crate::window::{icons, panes};

const MOST_SKIPS_LISTED: usize = 20;

struct Finding {
    found: Bisection,
    tensors: Option<Pair>,
}

#[derive(Default)]
pub(super) struct Bisector {
    options: BisectOptions,
    entry: String,
    inputs: Option<PathBuf>,
    asked: Option<PathAnswer>,
    job: Option<Job<Finding>>,
    finding: Option<Arc<Finding>>,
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
    pub(super) fn update(&mut self, shell: &mut Shell) -> Option<Culprit> {
        self.inputs = self.asked.as_ref().and_then(PathAnswer::take).or(self.inputs.take());
        self.finding = Job::finished(&mut self.job)?.map(Arc::new).map_err(|cause| shell.report(cause)).ok();
        self.views = Views::default();
        self.found()?.culprit.clone()
    }

    pub(super) fn tensors(&mut self, ui: &mut Ui, document: &Document, shell: &mut Shell) {
        let Some(Finding { found, tensors }) = self.finding.as_deref() else { return };
        if let Some((culprit, pair)) = found.culprit.as_ref().zip(tensors.as_ref()) {
            self.views.show(culprit, pair, ui, document, shell);
        }
    }

    fn settings(&mut self, ui: &mut Ui, shell: &mut Shell) {
        widgets::field(ui, "Inputs", |ui| {
            ui.horizontal_wrapped(|ui| {
                let name = self.inputs.as_deref().map_or("Made up…".into(), file_name);
                if ui.button(name).on_hover_text("Choose an .npz of arg0, arg1, …, or an .npy").clicked() {
                    self.asked = Some(shell.ask_for_file("Inputs for every snapshot"));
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

impl Open {
    pub(super) fn bisect(&mut self, document: &Document, shell: &mut Shell) {
        let (dump, inputs, mut options) =
            (self.dump.clone(), self.bisector.inputs.clone(), self.bisector.options.clone());
        options.entry = Some(self.bisector.entry.trim().to_owned()).filter(|entry| !entry.is_empty());
        (self.bisector.finding, self.wanted.wrong) = (None, None);
        self.bisector.job = Some(document.jobs.spawn("Running the snapshots", move |progress| {
            options.inputs = inputs.as_deref().map(read_arrays).transpose()?.unwrap_or_default();
            let found = bisect(&dump, &options, progress)?;
            Ok(Finding { tensors: found.culprit.as_ref().map(Pair::new), found })
        }));
        shell.show_pane(BISECT.id);
    }
}

fn headline(ui: &mut Ui, text: String, colour: egui::Color32) {
    ui.add(Label::new(RichText::new(text).font(theme::bold(15.0)).color(colour)).wrap());
}

fn small_print(ui: &mut Ui, text: impl Into<String>, colour: egui::Color32) {
    ui.add(Label::new(RichText::new(text).size(12.0).color(colour)).wrap());
}

fn culprit(open: &mut Open, culprit: &Culprit, ui: &mut Ui, shell: &mut Shell) {
    let (palette, dump) = (Palette::of(ui), open.dump.clone());
    let pass = culprit.author.map_or("An unprinted pass", |author| dump.snapshots()[author].title());
    headline(ui, format!("{pass} changes the results"), palette.error);
    let place = format!("snapshot {}, line {}", culprit.snapshot + 1, culprit.line);
    let row =
        Row { text: &culprit.op_name, detail: &place, icon: Some((icons::ERROR, palette.error)), ..Row::default() };
    if row.show(ui).on_hover_text("Show the first op whose value goes wrong").clicked() {
        open.go(culprit.snapshot, Some(culprit.op));
        shell.show_pane(panes::GRAPH.id);
    }
    if culprit.reference + 1 < culprit.snapshot {
        let (first, last) = (culprit.reference + 2, culprit.snapshot);
        small_print(
            ui,
            format!("Snapshots {first} to {last} were skipped, so the fault may be in one of them."),
            palette.warning,
        );
    }
    details::differences(&culprit.differences, ui);
    for note in &culprit.notes {
        small_print(ui, note, palette.warning);
    }
}

fn skips(found: &Bisection, dump: &Dump, ui: &mut Ui) {
    let skipped: Vec<(usize, &str)> = found.skipped().collect();
    if skipped.is_empty() {
        return;
    }
    widgets::section(ui, &format!("{} skipped", skipped.len()), |ui| {
        for (index, reason) in skipped.iter().take(MOST_SKIPS_LISTED) {
            ui.add(Label::new(format!("{}  {}", index + 1, dump.snapshots()[*index].title())).truncate());
            small_print(ui, *reason, Palette::of(ui).weak);
        }
        if skipped.len() > MOST_SKIPS_LISTED {
            ui.weak("The timeline gives the reasons for the rest.");
        }
    });
}

fn finding(open: &mut Open, Finding { found, tensors }: &Finding, ui: &mut Ui, shell: &mut Shell) {
    let palette = Palette::of(ui);
    match &found.culprit {
        Some(it) => culprit(open, it, ui, shell),
        None if !found.is_conclusive() => headline(ui, "Not every pass could be checked".into(), palette.warning),
        None if found.skipped().next().is_some() => {
            headline(ui, "The snapshots that ran agree".into(), palette.warning)
        }
        None => headline(ui, "No pass changes the results".into(), palette.good),
    }
    let made_up = found.inputs.iter().filter(|origin| matches!(origin, Origin::MadeUp { .. })).count();
    if made_up > 0 {
        small_print(
            ui,
            format!("Run on {}: a fault may show only on real ones.", counted(made_up, "made-up input")),
            palette.warning,
        );
    }
    if let Some((culprit, tensors)) = found.culprit.as_ref().zip(tensors.as_ref()) {
        widgets::section(ui, "Its value", |ui| {
            tensors.show(culprit, ui);
            ui.add_space(2.0);
            if ui.button("Inspect both tensors").clicked() {
                shell.show_pane(TENSORS.id);
            }
        });
    }
    let notable = found
        .trials
        .iter()
        .enumerate()
        .filter(|(_, it)| matches!(it.verdict, Verdict::Quantizes | Verdict::Accumulates));
    for (index, trial) in notable.take(MOST_SKIPS_LISTED) {
        small_print(ui, format!("{} {trial}", open.dump.snapshots()[index].title()), palette.weak);
    }
    skips(found, &open.dump, ui);
}

pub(super) fn pane(open: &mut Open, ui: &mut Ui, document: &Document, shell: &mut Shell) {
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        match open.bisector.finding.clone() {
            Some(it) => finding(open, &it, ui, shell),
            None if open.bisector.is_running() => _ = ui.weak("Running every snapshot…"),
            None => {
                let about =
                    "Runs every snapshot on the same inputs, and names the first pass and op that change the results.";
                small_print(ui, about, Palette::of(ui).weak);
            }
        }
        widgets::section(ui, "Settings", |ui| {
            open.bisector.settings(ui, shell);
            ui.add_space(4.0);
            if ui.button(if open.bisector.finding.is_some() { "Run again" } else { "Run" }).clicked() {
                open.bisect(document, shell);
            }
        });
    });
}
