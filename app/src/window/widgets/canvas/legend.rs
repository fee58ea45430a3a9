//! The overlay's legend, in a strip of its own under the canvas. Pointing at it shows what did not fit.

use eframe::egui::{self, Sense, Ui, WidgetInfo, WidgetType, vec2};
use mlirscope_core::view::scene::{Picture, Point};

use super::paint::Brush;
use crate::window::widgets::theme::UiPalette;

pub(super) const HEIGHT: f32 = 26.0;

pub(super) fn show(picture: &Picture, strip: egui::Rect, ui: &Ui) {
    let Some(whole) = picture.legend_size() else { return };
    let painter = ui.painter_at(strip);
    let palette = UiPalette::of(ui);
    painter.rect_filled(strip, 0, palette.panel);
    painter.hline(strip.x_range(), strip.top() + 0.5, (1.0, palette.border));
    let mut brush = Brush::new(ui.ctx(), strip.min);
    let is_whole = picture.draw_legend_in_line(Point { x: strip.width().into(), y: HEIGHT.into() }, &mut brush);
    painter.extend(brush.finish());
    let response = ui.interact(strip, ui.id().with("legend"), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, "Legend"));
    if !is_whole {
        response.on_hover_ui_at_pointer(|ui| {
            let (place, _) = ui.allocate_exact_size(vec2(whole.x as f32, whole.y as f32), Sense::hover());
            let mut brush = Brush::new(ui.ctx(), place.min);
            picture.draw_legend(Point::default(), 1.0, &mut brush);
            ui.painter().extend(brush.finish());
        });
    }
}
