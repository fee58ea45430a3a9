//! Small signs and notes about ops and their problems.

use eframe::egui::{Color32, Ui};
use mlirscope_core::ir::{Op, Severity};

use super::icons;
use super::theme::{self, UiPalette};
use crate::window::context::document::Document;
use crate::window::context::icon::Icon;

pub(crate) fn op_icon(op: Op<'_>, ui: &Ui) -> (Icon, Color32) {
    let op = op.unwrapped();
    let palette = UiPalette::of(ui);
    match op.regions().len() {
        _ if op.is_function() => (icons::FUNCTION, palette.violet),
        0 if op.symbol_name().is_some() => (icons::DATA, palette.teal),
        0 => (icons::OP, theme::colour(theme::scene_theme(ui).palette().family(op.family()))),
        _ => (icons::BOX, palette.weak),
    }
}

/// Says so where a list that usually covers the whole file does not.
pub(crate) fn note_partial_survey(document: &Document, ui: &mut Ui) {
    if document.survey().modules.len() < document.module_number().1 {
        ui.weak("Of this module only: the others have not been read.");
    }
}

pub(crate) fn severity_sign(severity: Severity, palette: &UiPalette) -> (Icon, Color32) {
    match severity {
        Severity::Error => (icons::ERROR, palette.error),
        Severity::Warning => (icons::WARNING, palette.warning),
    }
}
