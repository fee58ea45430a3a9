//! The Bisect pane: starting a bisection, and its finding.

use std::sync::Arc;
use std::time::{Duration, Instant};

use eframe::egui::{self, Ui};
use mlirscope_core::Progress;
use mlirscope_core::analysis::bisect::{BisectOptions, Bisection, Culprit, Stretch, bisect_watched};
use mlirscope_core::analysis::reduce::{FailureTest, reduce_pair, reduce_through};
use mlirscope_core::report::Reproducer;
use mlirscope_core::tensor::write_npz;

use super::bisector::BisectOutcome;
use super::{BISECT, OpenDump, TENSORS, details};
use crate::window::context::document::Document;
use crate::window::context::host::Host;

use crate::window::context::reproducer::{ReproducerRequest, ToolRole};
use crate::window::context::{limits, pane};
use crate::window::widgets::theme::UiPalette;
use crate::window::widgets::{self, ListRow, icons, wrapped};

const MOST_LISTED: usize = 40;
const INTERIM_PERIOD: Duration = Duration::from_millis(500);

impl OpenDump {
    pub(super) fn bisect(&mut self, document: &Document, host: &mut Host) {
        let dump = self.dump.clone();
        let inputs = document.inputs.clone();
        let tolerances = self.bisector.tolerances;
        self.bisector.finding = None;
        self.bisector.inputs = inputs.clone();
        self.wanted.wrong = None;
        let (sender, receiver) = std::sync::mpsc::sync_channel(1);
        self.bisector.interim = Some(receiver);
        self.bisector.job = Some(document.jobs.spawn("Running the snapshots", move |progress| {
            let options = BisectOptions { entry: inputs.entry.clone(), tolerances, ..inputs.bisect_options()? };
            let mut shown = Instant::now();
            let mut show = |found: &Bisection| {
                if shown.elapsed() >= INTERIM_PERIOD {
                    _ = sender.try_send(BisectOutcome::new(found.clone(), options.clone(), &dump));
                    shown = Instant::now();
                }
            };
            let found = bisect_watched(&dump, &options, progress, &mut show)?;
            Ok(BisectOutcome::new(found, options, &dump))
        }));
        host.show_pane(BISECT.id);
    }

    pub(super) fn reduce(&self, document: &mut Document, host: &Host) {
        let Some(outcome) = self.bisector.finding.clone() else { return };
        let dump = self.dump.clone();
        let make = move |test: Option<FailureTest>, progress: &Progress| {
            let BisectOutcome { found, options, .. } = &*outcome;
            let culprit = found.culprit.as_ref().ok_or("no pass is blamed")?;
            let pair = match test {
                Some(test) => reduce_through(culprit, options, &test.trying, progress),
                None => reduce_pair(culprit, options, progress),
            };
            Ok(Reproducer::of_pair(pair?, &dump, culprit, options))
        };
        let request = ReproducerRequest { noun: "reduced", tool: ToolRole::Compiler, make: Arc::new(make) };
        document.ask_for_reproducer(request, host);
    }
}

fn culprit(open: &mut OpenDump, culprit: &Culprit, outcome: &BisectOutcome, ui: &mut Ui, host: &mut Host) {
    let palette = UiPalette::of(ui);
    let place = format!("line {}", culprit.place.line);
    let icon = Some((icons::ERROR, palette.error));
    let row = ListRow { text: &culprit.place.name, detail: &place, icon, ..ListRow::default() };
    let sentences = culprit.sentences(&open.dump);
    if row.show(ui).on_hover_text(&sentences[0]).clicked() {
        open.go(culprit.snapshot, outcome.wrong.map(|(_, op)| op));
        host.show_pane(pane::GRAPH.id);
    }
    details::differences(&culprit.differences, ui);
    // The row says all that the first sentence on a wrong value does.
    for sentence in &sentences[usize::from(culprit.wrong_value().is_some())..] {
        wrapped(ui, sentence, 12.0, palette.warning);
    }
}

fn stretches(open: &mut OpenDump, title: &str, stretches: &[Stretch], ui: &mut Ui) {
    if stretches.is_empty() {
        return;
    }
    widgets::section(ui, title, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for stretch in stretches.iter().take(MOST_LISTED) {
            let text = format!("{}  {}", stretch.numbers(), stretch.title);
            if (ListRow { text: &text, ..ListRow::default() }).show(ui).clicked() {
                open.go(*stretch.snapshots.start(), None);
            }
            let indented = egui::Frame::new().inner_margin(egui::Margin { left: 8, bottom: 6, ..egui::Margin::ZERO });
            indented.show(ui, |ui| wrapped(ui, &stretch.text, 12.0, UiPalette::of(ui).weak));
        }
        if stretches.len() > MOST_LISTED {
            ui.weak("The timeline has the rest.");
        }
    });
}

fn finding(open: &mut OpenDump, outcome: &BisectOutcome, ui: &mut Ui, document: &mut Document, host: &mut Host) {
    let palette = UiPalette::of(ui);
    let BisectOutcome { found, tensors, .. } = outcome;
    let (tone, verdict) = found.headline(&open.dump);
    widgets::headline(ui, Some(tone), verdict);
    if open.bisector.is_outdated(outcome, document) {
        wrapped(ui, "The inputs or settings have changed since this was found.", 12.0, palette.warning);
        if widgets::primary_button(ui, "Bisect again").clicked() {
            open.bisect(document, host);
        }
    }
    if found.limit().is_some() {
        wrapped(
            ui,
            format!("A limit kept some snapshots from being compared{}.", limits::RAISE),
            12.0,
            palette.warning,
        );
    }
    match &found.culprit {
        Some(it) => culprit(open, it, outcome, ui, host),
        None if !found.is_finished(&open.dump) => return,
        None if found.breakdown.is_none() && found.unchecked.is_empty() && !found.is_conclusive() => {
            wrapped(ui, found.shortfall(&open.dump), 12.0, palette.warning);
        }
        None => {}
    }
    found.closing(&open.dump).into_iter().for_each(|sentence| wrapped(ui, sentence, 12.0, palette.weak));
    let about = "Cuts the two snapshots down to the few ops that still differ, to hand over with a report";
    if found.culprit.is_some() && ui.button("Reduce to a reproducer").on_hover_text(about).clicked() {
        open.reduce(document, host);
    }
    if let Some(culprit) = found.culprit.as_ref().filter(|culprit| culprit.draw.is_some())
        && ui.button("Save these inputs…").clicked()
    {
        let inputs = culprit.inputs.clone();
        host.save_as("fault.npz", move |out| write_npz(&inputs, out));
    }
    if let Some((wrong, tensors)) = found.culprit.as_ref().and_then(Culprit::wrong_value).zip(tensors.as_ref()) {
        widgets::section(ui, "Its value", |ui| {
            tensors.show(wrong, ui);
            ui.add_space(2.0);
            if ui.button("Inspect both tensors").clicked() {
                host.show_pane(TENSORS.id);
            }
        });
    }
    stretches(open, "Unchecked", &outcome.unchecked, ui);
    stretches(open, "Verdicts", &outcome.stretches, ui);
}

pub(super) fn pane(open: &mut OpenDump, ui: &mut Ui, document: &mut Document, host: &mut Host) {
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        match open.bisector.finding.clone() {
            Some(it) => finding(open, &it, ui, document, host),
            None if open.bisector.is_running() => _ = ui.weak("Running every snapshot…"),
            None => {
                let about =
                    "Runs every snapshot on the same inputs, and names the first pass and op that change the results.";
                wrapped(ui, about, 12.0, UiPalette::of(ui).weak);
            }
        }
        widgets::section(ui, "Settings", |ui| {
            open.bisector.settings(ui, document, host);
            ui.add_space(4.0);
            if ui.button(if open.bisector.finding.is_some() { "Run again" } else { "Run" }).clicked() {
                open.bisect(document, host);
            }
        });
    });
}
