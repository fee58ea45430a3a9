//! The inspector's sections on an op: what this pass did to it, and what every pass did.

use eframe::egui::{Label, RichText, Ui};
use mlirscope_core::analysis::diff::{Change, Difference};
use mlirscope_core::analysis::history::{HistoryEvent, HistoryStep, history};
use mlirscope_core::ir::OpId;
use mlirscope_core::wording::clipped;

use super::OpenDump;
use super::labels::colour;
use super::op_history::OpHistory;
use crate::window::context::document::Document;
use crate::window::widgets::theme::UiPalette;
use crate::window::widgets::{self, ListRow, icons};

const MOST_DIFFERENCES: usize = 12;
const MOST_TEXT_BYTES: usize = 400;

pub(super) fn differences(differences: &[Difference], ui: &mut Ui) {
    for difference in differences.iter().take(MOST_DIFFERENCES) {
        widgets::note(ui, &difference.subject);
        for (text, change) in [(&difference.before, Change::Removed), (&difference.after, Change::Added)] {
            let Some(text) = text else { continue };
            let line = RichText::new(format!("{} {text}", change.sign())).monospace().color(colour(ui, change));
            ui.add(Label::new(line).wrap().selectable(true));
        }
    }
    if differences.len() > MOST_DIFFERENCES {
        ui.weak(format!("and {} more", differences.len() - MOST_DIFFERENCES));
    }
}

fn change(open: &OpenDump, op: OpId, ui: &mut Ui) {
    let Some((comparison, op)) = open.stage.comparison.as_ref().zip(open.stage.in_merged(op)) else { return };
    let merged = &comparison.merged;
    let diff = comparison.merged.diff();
    let change = merged.change(op);
    if change == Change::Same {
        return;
    }
    widgets::section(ui, &format!("Since snapshot {}", comparison.base + 1), |ui| {
        ui.horizontal_wrapped(|ui| {
            widgets::chip(ui, change.name(), colour(ui, change));
            let replaced = merged.in_after(op).filter(|_| change == Change::Added).and_then(|op| diff.follow_back(op));
            replaced.into_iter().for_each(|old| _ = ui.weak(format!("in place of {}", diff.before().op(old).name())));
        });
        match (merged.in_after(op), merged.in_before(op).map(|old| diff.before().op(old))) {
            (Some(new), _) => differences(&diff.differences(new), ui),
            (None, Some(old)) => {
                ui.weak(format!("It was at line {}:", old.line()));
                widgets::code(ui, clipped(old.written_text(), MOST_TEXT_BYTES));
            }
            (None, None) => {}
        }
    });
}

fn event_row(open: &OpenDump, event: &HistoryEvent, ui: &mut Ui) -> bool {
    let snapshots = open.dump.snapshots();
    let (what, tint) = match &event.kind {
        HistoryStep::Replaced(_) => (format!("became {}", event.name), colour(ui, Change::Added)),
        HistoryStep::Did(Change::Added) => (format!("made as {}", event.name), colour(ui, Change::Added)),
        HistoryStep::Did(change) => (change.name().into(), colour(ui, *change)),
        _ => (format!("{} from the start", event.name), UiPalette::of(ui).weak),
    };
    let author = open.dump.author(event.snapshot, None).map_or("an unprinted pass", |author| snapshots[author].title());
    let row = ListRow {
        text: &what,
        detail: if event.kind == HistoryStep::Present { "" } else { author },
        trailing: &(event.snapshot + 1).to_string(),
        icon: Some((icons::OP, tint)),
        selected: event.snapshot == open.wanted.at,
        ..ListRow::default()
    };
    let explain = |ui: &mut Ui| {
        ui.set_max_width(420.0);
        ui.strong(snapshots[event.snapshot].to_string());
        differences(&event.differences, ui);
    };
    row.show(ui).on_hover_ui(explain).clicked()
}

fn events(open: &mut OpenDump, subject: (usize, OpId), ui: &mut Ui, document: &Document) {
    let is_known = open.history.subject == Some(subject)
        || open.history.events.iter().any(|event| (event.snapshot, event.op) == (subject.0, Some(subject.1)));
    let has_nothing = open.history.events.is_empty() && open.history.job.is_none();
    if !is_known && open.dump.is_small()
        || (!is_known || has_nothing) && ui.button("Trace through every pass").clicked()
    {
        let dump = open.dump.clone();
        let job =
            document.jobs.spawn("Tracing the op", move |progress| Ok(history(&dump, subject.0, subject.1, progress)?));
        open.history = OpHistory { subject: Some(subject), events: Vec::new(), job: Some(job) };
    } else if is_known {
        ui.spacing_mut().item_spacing.y = 0.0;
        let clicked = open.history.events.iter().filter(|event| event_row(open, event, ui)).last();
        if let Some((snapshot, op)) = clicked.map(|event| (event.snapshot, event.op)) {
            open.go(snapshot, op);
            ui.ctx().request_repaint();
        }
    }
}

pub(super) fn show(open: &mut OpenDump, op: OpId, ui: &mut Ui, document: &Document) {
    change(open, op, ui);
    let stage = &open.stage;
    let removed = || stage.comparison.as_ref().and_then(|it| Some((it.base, it.merged.in_before(op)?)));
    let subject = stage.in_snapshot(op).map(|op| (stage.request.at, op)).or_else(removed);
    // While a stage is on its way, the one on screen may be of a dump that has since been read again.
    if let Some(subject) = subject.filter(|_| stage.problem.is_none() && stage.is_of(&open.dump)) {
        widgets::section(ui, "History", |ui| events(open, subject, ui, document));
    }
}
