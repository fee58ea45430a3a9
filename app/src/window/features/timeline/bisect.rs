//! The Bisect pane: starting a bisection, and its finding.

use eframe::egui::{self, Label, RichText, Ui};
use mlirscope_core::analysis::bisect::{Bisection, Culprit, Verdict, bisect};
use mlirscope_core::analysis::dump::Dump;
use mlirscope_core::eval::InputOrigin;
use mlirscope_core::wording::counted;

use super::bisector::BisectOutcome;
use super::tensors::TensorPair;
use super::{BISECT, OpenDump, TENSORS, details};
use crate::window::context::document::Document;
use crate::window::context::host::Host;
use crate::window::context::pane;
use crate::window::widgets::theme::{self, UiPalette};
use crate::window::widgets::{self, ListRow, icons};

const MOST_SKIPS_LISTED: usize = 20;

impl OpenDump {
    pub(super) fn bisect(&mut self, document: &Document, host: &mut Host) {
        let (dump, inputs, mut options) =
            (self.dump.clone(), self.bisector.inputs.clone(), self.bisector.options.clone());
        options.entry = Some(self.bisector.entry.trim().to_owned()).filter(|entry| !entry.is_empty());
        (self.bisector.finding, self.wanted.wrong) = (None, None);
        self.bisector.job = Some(document.jobs.spawn("Running the snapshots", move |progress| {
            inputs.iter().try_for_each(|path| options.inputs.add_file(path))?;
            let found = bisect(&dump, &options, progress)?;
            Ok(BisectOutcome { tensors: found.culprit.as_ref().map(TensorPair::new), found })
        }));
        host.show_pane(BISECT.id);
    }
}

fn headline(ui: &mut Ui, text: String, colour: egui::Color32) {
    ui.add(Label::new(RichText::new(text).font(theme::bold(15.0)).color(colour)).wrap());
}

fn small_print(ui: &mut Ui, text: impl Into<String>, colour: egui::Color32) {
    ui.add(Label::new(RichText::new(text).size(12.0).color(colour)).wrap());
}

fn culprit(open: &mut OpenDump, culprit: &Culprit, ui: &mut Ui, host: &mut Host) {
    let (palette, dump) = (UiPalette::of(ui), open.dump.clone());
    let pass = culprit.author.map_or("An unprinted pass", |author| dump.snapshots()[author].title());
    headline(ui, format!("{pass} changes the results"), palette.error);
    let place = format!("snapshot {}, line {}", culprit.snapshot + 1, culprit.line);
    let row = ListRow {
        text: &culprit.op_name,
        detail: &place,
        icon: Some((icons::ERROR, palette.error)),
        ..ListRow::default()
    };
    if row.show(ui).on_hover_text("Show the first op whose value goes wrong").clicked() {
        open.go(culprit.snapshot, Some(culprit.op));
        host.show_pane(pane::GRAPH.id);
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
            small_print(ui, *reason, UiPalette::of(ui).weak);
        }
        if skipped.len() > MOST_SKIPS_LISTED {
            ui.weak("The timeline gives the reasons for the rest.");
        }
    });
}

fn finding(open: &mut OpenDump, BisectOutcome { found, tensors }: &BisectOutcome, ui: &mut Ui, host: &mut Host) {
    let palette = UiPalette::of(ui);
    match &found.culprit {
        Some(it) => culprit(open, it, ui, host),
        None if !found.is_conclusive() => headline(ui, "Not every pass could be checked".into(), palette.warning),
        None if found.skipped().next().is_some() => {
            headline(ui, "The snapshots that ran agree".into(), palette.warning)
        }
        None => headline(ui, "No pass changes the results".into(), palette.good),
    }
    let made_up = found.inputs.iter().filter(|origin| matches!(origin, InputOrigin::MadeUp { .. })).count();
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
                host.show_pane(TENSORS.id);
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

pub(super) fn pane(open: &mut OpenDump, ui: &mut Ui, document: &Document, host: &mut Host) {
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        match open.bisector.finding.clone() {
            Some(it) => finding(open, &it, ui, host),
            None if open.bisector.is_running() => _ = ui.weak("Running every snapshot…"),
            None => {
                let about =
                    "Runs every snapshot on the same inputs, and names the first pass and op that change the results.";
                small_print(ui, about, UiPalette::of(ui).weak);
            }
        }
        widgets::section(ui, "Settings", |ui| {
            open.bisector.settings(ui, host);
            ui.add_space(4.0);
            if ui.button(if open.bisector.finding.is_some() { "Run again" } else { "Run" }).clicked() {
                open.bisect(document, host);
            }
        });
    });
}
