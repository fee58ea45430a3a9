//! The Compiler pane: the command, what it said, and each section's verdict.

use eframe::egui::{self, Key, Ui, WidgetInfo, WidgetType};
use mlirscope_core::analysis::bisect::Tone;
use mlirscope_core::analysis::through::{Agreement, Passage, SectionPassage, ValueCheck};
use mlirscope_core::ir::OpId;
use mlirscope_core::tool::Tool;
use mlirscope_core::wording::counted;

use super::Through;
use super::compiled::Compiled;
use crate::window::context::document::Document;
use crate::window::context::host::Host;
use crate::window::context::pane::SOURCE;
use crate::window::widgets::lists::list;
use crate::window::widgets::ops::severity_sign;
use crate::window::widgets::theme::UiPalette;
use crate::window::widgets::{self, ListRow, icons, wrapped};

const FIELD: &str = "The compiler's command";
/// Of what a tool that crashed has printed.
const MOST_QUOTED_BYTES: usize = 4000;

fn headline(compiled: &Compiled, ui: &mut Ui) {
    let count =
        |agreement| compiled.checks.iter().filter(|it| it.get().is_some_and(|it| it.agreement == agreement)).count();
    let sections = |count: usize| {
        if compiled.checks.len() > 1 { format!(" in {}", counted(count, "section")) } else { String::new() }
    };
    let doubtful = count(Agreement::Unchecked) + count(Agreement::AgreeInPart);
    let (text, tone) = match &compiled.passage.failure {
        _ if count(Agreement::Differ) > 0 => {
            (format!("The values differ{}", sections(count(Agreement::Differ))), Some(Tone::Bad))
        }
        Some(failure) => (failure.clone(), Some(Tone::Bad)),
        None if compiled.checks.iter().any(|check| check.get().is_none()) => {
            ("The values are not yet compared".into(), None)
        }
        None if doubtful > 0 => {
            (format!("The values are not fully checked{}", sections(doubtful)), Some(Tone::Doubtful))
        }
        None if count(Agreement::Agree) > 0 => ("The values agree".into(), Some(Tone::Good)),
        None => ("Nothing has changed that could be compared".into(), None),
    };
    widgets::headline(ui, tone, text);
}

fn diagnostics(passage: &Passage, ui: &mut Ui, document: &mut Document, host: &mut Host) {
    let palette = UiPalette::of(ui);
    list(ui, "Diagnostics", passage.diagnostics.iter(), &mut |ui, diagnostic| {
        let place =
            diagnostic.offset.map_or("no line".into(), |offset| format!("line {}", passage.source.line_of(offset)));
        let row =
            ListRow { text: &place, icon: Some(severity_sign(diagnostic.severity, palette)), ..ListRow::default() };
        let is_current = std::sync::Arc::ptr_eq(&passage.source, document.module().source());
        if let (true, Some(offset)) = (row.show(ui).clicked() && is_current, diagnostic.offset) {
            document.reveal_at(passage.source.section_at(offset), offset);
            document.source_place = Some(offset);
            host.show_pane(SOURCE.id);
        }
        wrapped(ui, &diagnostic.message, 12.0, palette.text);
        ui.add_space(4.0);
    });
    if passage.failure.is_some() && passage.diagnostics.is_empty() {
        widgets::code(ui, &passage.messages[..passage.messages.floor_char_boundary(MOST_QUOTED_BYTES)]);
    }
}

/// Returns whether it was clicked.
fn section_row(section: &SectionPassage, check: Option<&ValueCheck>, is_selected: bool, ui: &mut Ui) -> bool {
    let palette = UiPalette::of(ui);
    let icon = match check.map(|check| check.agreement) {
        _ if section.diff.is_none() => (icons::CLOSE, palette.weak),
        Some(Agreement::Agree) => (icons::CHECK, palette.good),
        Some(Agreement::Differ) => (icons::ERROR, palette.error),
        Some(Agreement::AgreeInPart | Agreement::Unchecked) => (icons::WARNING, palette.warning),
        Some(Agreement::NothingToCompare) | None => (icons::OP, palette.weak),
    };
    let changes = section.changes();
    let row = ListRow {
        text: &section.title(),
        detail: &changes,
        icon: Some(icon),
        selected: is_selected,
        ..ListRow::default()
    };
    let values = check.map_or("", |check| check.agreement.words());
    row.show(ui).on_hover_text(format!("Line {}: {changes}\n{values}", section.line()).trim_end()).clicked()
}

/// Gives the wrong op, if the user asked to see it.
fn verdict(section: &SectionPassage, check: &ValueCheck, ui: &mut Ui) -> Option<OpId> {
    let palette = UiPalette::of(ui);
    if check.agreement != Agreement::NothingToCompare {
        ui.strong(format!("{}: {}", section.title(), check.agreement.words()));
    }
    check.sentences.iter().for_each(|sentence| wrapped(ui, sentence, 12.0, palette.weak));
    let culprit = check.culprit.as_ref()?;
    culprit.wrong_value().into_iter().for_each(|wrong| wrapped(ui, wrong.summary(), 12.0, palette.text));
    culprit.differences.iter().for_each(|difference| _ = widgets::code(ui, difference.to_string()));
    ui.button("Show the wrong op").clicked().then(|| culprit.op_in(section.diff.as_ref()?.after()))?
}

impl Through {
    /// Gives the command that the user has just agreed to.
    fn command(&mut self, ui: &mut Ui, document: &mut Document) -> Option<Tool> {
        let field = egui::TextEdit::multiline(&mut self.typed).hint_text("mlir-opt --canonicalize").return_key(None);
        let field = ui.add(field.font(egui::TextStyle::Monospace).desired_rows(1).desired_width(f32::INFINITY));
        field.widget_info(|| WidgetInfo::labeled(WidgetType::TextEdit, true, FIELD));
        let mut is_asked = field.has_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        ui.horizontal(|ui| {
            if self.job.is_some() {
                if ui.button("Cancel").clicked() {
                    self.job.iter().for_each(|job| job.progress().cancel());
                    ui.ctx().request_repaint();
                }
                ui.weak("Running…");
            } else if self.tool.is_none() {
                is_asked |= widgets::primary_button(ui, "Run at each save").clicked();
            } else {
                is_asked |= ui.button("Run again").clicked();
                if ui.button("Stop").clicked() {
                    self.stop(document);
                }
            }
        });
        is_asked.then(|| self.typed.parse::<Tool>().map_err(|cause| self.trouble = Some(cause.to_string())).ok())?
    }

    fn offers(&self, ui: &mut Ui) -> Option<Tool> {
        let mut agreed = None;
        let others = self.offers.iter().filter(|offer| Some(&offer.tool) != self.tool.as_ref());
        list(ui, "Commands in this file", others, &mut |ui, offer| {
            widgets::code(ui, offer.tool.to_string());
            ui.add_space(3.0);
            let hint = "It is the file's own command. Run it only if you trust it.";
            if ui.button(format!("Run this, from line {}", offer.line)).on_hover_text(hint).clicked() {
                agreed = Some(offer.tool.clone());
            }
            ui.add_space(8.0);
        });
        agreed
    }

    fn run(&mut self, ui: &mut Ui, document: &mut Document, host: &mut Host) {
        let Some(compiled) = &self.compiled else { return };
        let Compiled { passage, checks, .. } = compiled;
        headline(compiled, ui);
        let current = compiled.place_in(document);
        if let Some((place, check)) = current.and_then(|place| Some((place, checks[place].get()?)))
            && let Some(op) = verdict(&passage.sections[place], check, ui)
        {
            self.shown.reveal(op, document);
        }
        diagnostics(passage, ui, document, host);
        // What is wrong comes first, as a test may have hundreds of sections.
        let mut places: Vec<usize> = (0..checks.len()).filter(|_| checks.len() > 1).collect();
        places.sort_by_key(|&place| checks[place].get().is_none_or(|check| check.agreement != Agreement::Differ));
        list(ui, "Sections", places.into_iter(), &mut |ui, place| {
            let section = &passage.sections[place];
            if section_row(section, checks[place].get(), current == Some(place), ui) && current != Some(place) {
                section.index.into_iter().for_each(|index| document.show_module(index, None));
            }
        });
    }

    pub(super) fn show(&mut self, ui: &mut Ui, document: &mut Document, host: &mut Host) {
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            let typed = self.command(ui, document);
            if self.tool.is_none() {
                let about =
                    "It runs without a shell, on the file in place of %s or else last, and must print its result.";
                wrapped(ui, about, 12.0, UiPalette::of(ui).weak);
            }
            self.trouble.iter().for_each(|cause| wrapped(ui, cause, 13.0, UiPalette::of(ui).error));
            self.run(ui, document, host);
            if let Some(tool) = self.offers(ui).or(typed) {
                self.agree_to(tool, document, host);
            }
        });
    }
}
