//! In a lit test, the column with what the test expects of the selected function.

use eframe::egui::{self, Label, RichText, Sense, Ui};
use mlirscope_core::ir::Op;

use super::checks::Checks;
use super::line::{LINE_HEIGHT, SourceLine};
use crate::window::context::lines::{line_index, line_range};
use crate::window::widgets::theme::{self, UiPalette};

/// Returns the offset of the CHECK line that was clicked.
pub(super) fn show(checks: &Checks, function: Op<'_>, ui: &mut Ui) -> Option<usize> {
    let offsets = checks.of(function.id());
    let palette = UiPalette::of(ui);
    let source = function.module().source();
    if offsets.is_empty() {
        return None;
    }
    let mut clicked = None;
    let frame = egui::Frame::new().fill(palette.chrome).inner_margin(8);
    egui::Panel::right(ui.id().with("checks")).frame(frame).default_size(ui.available_width() * 0.4).show(ui, |ui| {
        let title = format!("Expected of @{}", function.symbol_name().unwrap_or_default());
        ui.add(Label::new(RichText::new(title).font(theme::bold(11.5)).weak()).truncate());
        ui.spacing_mut().item_spacing.y = 0.0;
        egui::ScrollArea::both().auto_shrink(false).show_rows(ui, LINE_HEIGHT, offsets.len(), |ui, shown| {
            for &offset in &offsets[shown] {
                let comment = &source.text()[offset..line_range(source, line_index(source, offset)).end];
                let mut job =
                    SourceLine::new(comment.trim_start_matches(['/', ' ']), false, false, checks).job(palette, &[]);
                job.sections.iter_mut().for_each(|section| section.format.line_height = Some(LINE_HEIGHT));
                if ui.add(Label::new(job).extend().sense(Sense::CLICK)).clicked() {
                    clicked = Some(offset);
                }
            }
        });
    });
    clicked
}
