//! Two panes of rows: the passes, and the text diff.

use eframe::egui::{self, FontId, Ui, WidgetInfo, WidgetType};
use mlirscope_core::analysis::bisect::Verdict;
use mlirscope_core::analysis::diff::{Change, Counts};
use mlirscope_core::source::When;
use mlirscope_core::wording::{counted, grouped};

use super::labels::{colour, meaning, short_title, signed};
use super::{OpenDump, track};
use crate::window::context::document::Document;
use crate::window::widgets::theme::UiPalette;
use crate::window::widgets::{self, ListRow, icons};

/// What a row of the list needs for its icon and gaps, and for a function's name to be worth showing.
const ROW_MARGINS: f32 = 42.0;
const LEAST_DETAIL: f32 = 56.0;

/// The timeline shows one program at a time.
fn program_chooser(open: &mut OpenDump, ui: &mut Ui) {
    let dump = open.dump.clone();
    if dump.programs().len() < 2 {
        return;
    }
    let shown = dump.program_of(open.wanted.at);
    let number = dump.programs().partition_point(|program| program.snapshots.start <= open.wanted.at);
    widgets::note(ui, format!("Program {number} of {}", grouped(dump.programs().len())));
    let chooser =
        egui::ComboBox::from_id_salt("program").selected_text(&shown.name).width(ui.available_width()).truncate();
    let chooser = chooser.show_ui(ui, |ui| {
        for program in dump.programs() {
            let range = program.snapshots.clone();
            let changes: usize = range.clone().filter_map(|index| open.summary(index)).map(Counts::total).sum();
            let label = format!("{}  ·  {}", program.name, counted(changes, "change"));
            if ui.selectable_label(range.contains(&open.wanted.at), label).clicked() {
                let offset = open.wanted.at - shown.snapshots.start;
                open.go((range.start + offset).min(range.end - 1), None);
                open.wanted.base = None;
            }
        }
    });
    chooser.response.widget_info(|| WidgetInfo::labeled(WidgetType::ComboBox, true, "Program"));
}

/// What the signs of the list, and the colours of the track's bars, stand for.
fn key(ui: &mut Ui) {
    let frame = egui::Frame::new().inner_margin(egui::Margin { top: 8, ..egui::Margin::ZERO });
    egui::Panel::bottom(ui.id().with("signs")).frame(frame).resizable(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing = egui::vec2(4.0, 4.0);
        ui.spacing_mut().interact_size.y = 18.0;
        ui.horizontal_wrapped(|ui| {
            for change in Change::ALL {
                let text = format!("{} {}", change.sign(), change.name());
                widgets::chip(ui, &text, colour(ui, change)).on_hover_text(meaning(change));
            }
        });
    });
}

pub(super) fn passes(open: &mut OpenDump, ui: &mut Ui) {
    let palette = UiPalette::of(ui);
    key(ui);
    program_chooser(open, ui);
    let idle = open.program().filter(|&index| open.is_idle(index) && !open.is_echo(index)).count();
    widgets::check_box(ui, &mut open.hides_unchanged, &format!("Hide {} unchanged", grouped(idle)));
    ui.add_space(4.0);
    let visible = open.visible();
    let at = open.wanted.at;
    let reveal = visible.iter().position(|&index| index == at).filter(|_| open.listed.replace(at) != Some(at));
    widgets::rows(ui, visible.len(), reveal, &mut |ui, row| {
        let index = visible[row];
        let snapshot = &open.dump.snapshots()[index];
        let icon = match open.bisector.trial(index).map(|trial| &trial.verdict) {
            _ if snapshot.breakdown().is_some() => (icons::ERROR, palette.error),
            Some(Verdict::Differs) => (icons::ERROR, palette.error),
            Some(Verdict::Skipped(_)) => (icons::WARNING, palette.warning),
            Some(_) if !open.bisector.doubts(index).is_empty() => (icons::WARNING, palette.warning),
            // What follows the culprit agrees only with wrong results.
            Some(_) if open.wanted.wrong.is_some_and(|(culprit, _)| index > culprit) => (icons::CHECK, palette.weak),
            Some(_) => (icons::CHECK, palette.good),
            None if snapshot.cut_off => (icons::WARNING, palette.warning),
            None => (icons::OP, if open.is_idle(index) { palette.border } else { palette.weak }),
        };
        let moment = if snapshot.when == When::Before && snapshot.pass.is_some() { "before " } else { "" };
        let text = format!("{}  {moment}{}", index + 1, short_title(snapshot));
        let width = |text: &str, size| widgets::truncated(ui, text, FontId::proportional(size), f32::MAX).size().x;
        // The name comes first, then the counts or at least their sum, then the function.
        let spare = ui.available_width() - ROW_MARGINS - width(&text, 13.0);
        let counts = open.summary(index).filter(|counts| counts.total() > 0);
        let mut forms = counts.into_iter().flat_map(|counts| [signed(counts), grouped(counts.total())]);
        let trailing = forms.find(|form| width(form, 11.5) <= spare).unwrap_or_default();
        let function = snapshot.symbol().filter(|_| spare - width(&trailing, 11.5) > LEAST_DETAIL);
        let row = ListRow {
            text: &text,
            detail: &function.map(|name| format!("@{name}")).unwrap_or_default(),
            trailing: &trailing,
            icon: Some(icon),
            selected: index == at,
            ..ListRow::default()
        };
        if row.show(ui).on_hover_ui(|ui| track::tooltip(open, index, ui)).clicked() {
            if ui.input(|input| input.modifiers.shift) {
                open.pin(index)
            } else {
                open.go(index, None)
            }
            ui.ctx().request_repaint();
        }
    });
}

pub(super) fn text(open: &mut OpenDump, ui: &mut Ui, document: &mut Document) {
    let stage = open.stage.clone();
    let lines = match &stage.comparison {
        None => return widgets::placeholder(ui, "No snapshot comes before this one."),
        Some(comparison) if comparison.stops.is_empty() => {
            return widgets::placeholder(ui, format!("The diff finds {}.", comparison.merged.diff().counts()));
        }
        Some(comparison) => &comparison.text,
    };
    let selected = open.selected(document);
    if let Some(op) = widgets::diff_lines::show(lines, selected, stage.request.at, ui) {
        open.show(op, document);
    }
}
