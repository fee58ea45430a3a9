//! The overlay's legend in the canvas's corner. A click folds it away, for when it covers something.

use eframe::egui::{self, Align2, FontId, Sense, StrokeKind, Ui, WidgetInfo, WidgetType, vec2};
use mlirscope_core::view::scene::{Picture, Point};

use super::paint::Brush;
use crate::window::widgets::theme::UiPalette;

const FOLDED: egui::Vec2 = vec2(64.0, 24.0);

/// Returns where it is.
pub(super) fn show(picture: &Picture, screen: egui::Rect, ui: &Ui) -> Option<egui::Rect> {
    let size = picture.legend_size()?;
    let id = ui.id().with("legend");
    let size = vec2(size.x as f32, size.y as f32);
    // In a small canvas it starts folded.
    let is_open = ui.data(|data| data.get_temp(id)).unwrap_or((size / screen.size()).max_elem() < 0.7);
    let place = Align2::LEFT_BOTTOM.align_size_within_rect(if is_open { size } else { FOLDED }, screen.shrink(12.0));
    let painter = ui.painter_at(screen);
    let palette = UiPalette::of(ui);
    if is_open {
        let mut brush = Brush::new(ui.ctx(), place.min);
        picture.draw_legend(Point::default(), 1.0, &mut brush);
        painter.extend(brush.finish());
    } else {
        painter.rect(place, 8, palette.panel, (1.0, palette.border), StrokeKind::Inside);
        painter.text(place.center(), Align2::CENTER_CENTER, "Legend", FontId::proportional(12.0), palette.weak);
    }
    let label = if is_open { "Fold the legend" } else { "Show the legend" };
    let response = ui.interact(place, id, Sense::CLICK).on_hover_text(label);
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, label));
    if response.clicked() {
        ui.data_mut(|data| data.insert_temp(id, !is_open));
        ui.ctx().request_repaint();
    }
    Some(place)
}
