//! The lines of a text diff.

use eframe::egui::{self, Align2, Color32, FontId, Sense, Ui, WidgetInfo, WidgetType, vec2};
use mlirscope_core::analysis::diff::{Change, TextLine};
use mlirscope_core::ir::OpId;
use mlirscope_core::wording::clipped;

use super::theme::{self, UiPalette};

const LINE_HEIGHT: f32 = 18.0;
/// A line of the text diff is cut here; that of a function with thousands of arguments is far longer.
const MOST_LINE_BYTES: usize = 600;

pub(crate) fn colour(ui: &Ui, change: Change) -> Color32 {
    theme::colour(theme::scene_theme(ui).palette().tint(change.tint()))
}

/// Gives the op of the merged graph that was clicked. Each `salt` has a scroll position of its own.
pub(crate) fn show(lines: &[TextLine], selected: Option<OpId>, salt: usize, ui: &mut Ui) -> Option<OpId> {
    let palette = UiPalette::of(ui);
    let mut clicked = None;
    let seen = ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or_default(ui.id()), selected));
    let reveal = selected.filter(|_| seen != selected).and_then(|_| lines.iter().position(|line| line.op == selected));
    ui.spacing_mut().item_spacing.y = 0.0;
    egui::ScrollArea::both().id_salt(salt).auto_shrink(false).show_rows(ui, LINE_HEIGHT, lines.len(), |ui, shown| {
        if let Some(index) = reveal {
            let top = ui.max_rect().top() + (index as f32 - shown.start as f32) * LINE_HEIGHT;
            let place =
                egui::Rect::from_x_y_ranges(ui.clip_rect().x_range(), top - LINE_HEIGHT..=top + 2.0 * LINE_HEIGHT);
            ui.scroll_to_rect_animation(place, None, egui::style::ScrollAnimation::none());
        }
        for line in &lines[shown] {
            let text = clipped(&line.to_string(), MOST_LINE_BYTES);
            let ink = if line.change == Change::Same { palette.weak } else { palette.text };
            let galley = ui.painter().layout_no_wrap(text.clone(), FontId::monospace(12.0), ink);
            let size = vec2((galley.size().x + 8.0).max(ui.clip_rect().width()), LINE_HEIGHT);
            let (rect, response) = ui.allocate_exact_size(size, Sense::click());
            response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, &text));
            let fill = if line.change == Change::Same {
                Color32::TRANSPARENT
            } else {
                colour(ui, line.change).gamma_multiply(0.14)
            };
            let row = egui::Rect::from_x_y_ranges(ui.clip_rect().x_range(), rect.y_range());
            ui.painter().rect_filled(row, 0, fill);
            if line.op.is_some() && line.op == selected {
                ui.painter().rect_filled(row.with_max_x(row.left() + 3.0), 0, palette.accent);
            }
            ui.painter().galley(
                Align2::LEFT_CENTER.anchor_size(rect.left_center() + vec2(6.0, 0.0), galley.size()).min,
                galley,
                ink,
            );
            if let Some(op) = line.op.filter(|_| response.clicked()) {
                clicked = Some(op);
            }
        }
    });
    clicked
}
