//! The small map in the canvas's corner. At rest, it gives way to any box that is there.

use std::sync::{Arc, Weak};

use eframe::egui::{self, Sense, StrokeKind, Ui, WidgetInfo, WidgetType, vec2};
use mlirscope_core::view::scene::{Picture, Point, Viewport};

use super::paint::Brush;
use crate::window::context::canvas::{Camera, GraphCanvas};
use crate::window::widgets::theme::UiPalette;

const SIZE: egui::Vec2 = vec2(150.0, 150.0);
/// The map is never more than this many times smaller than the view. Of a larger scene it shows a part, and scrolls.
const MOST_REDUCTION: f64 = 24.0;

/// The seconds for which it stays over a box after the user has panned or zoomed.
const LINGER: f64 = 1.5;

/// The map as last drawn. While it shows the whole scene, it does not change from frame to frame.
struct DrawnMinimap {
    picture: Weak<Picture>,
    camera: Camera,
    place: egui::Rect,
    shapes: Vec<egui::Shape>,
}

pub(super) fn show(canvas: &mut GraphCanvas, ui: &Ui, picture: &Arc<Picture>) {
    let bounds = canvas.scene().bounds();
    let visible = canvas.visible_area();
    let shows_all = canvas.screen().expand(1.0).contains_rect(canvas.camera.to_screen(bounds, canvas.screen()));
    if shows_all || canvas.screen().size().min_elem() < 2.0 * SIZE.x {
        return;
    }
    let whole = (f64::from(SIZE.x) / bounds.width).min(f64::from(SIZE.y) / bounds.height);
    let zoom = whole.max(canvas.camera.zoom / MOST_REDUCTION);
    let size = vec2((bounds.width * zoom) as f32, (bounds.height * zoom) as f32).min(SIZE).max(vec2(48.0, 48.0));
    let map = egui::Rect::from_min_size(canvas.screen().max - size - vec2(16.0, 16.0), size);
    if !is_in_use(canvas.camera, map, ui) && canvas.has_boxes_in(map.expand(4.0)) {
        return;
    }

    let response = ui.interact(map.expand(4.0), ui.id().with("minimap"), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, "Minimap"));
    let span = |from: f64, length: f64, room: f32| {
        let spare = (f64::from(room) / zoom - length).max(0.0);
        (from - spare / 2.0, length + spare)
    };
    let (left, width) = span(bounds.x, bounds.width, size.x);
    let (top, height) = span(bounds.y, bounds.height, size.y);
    if let Some(pointer) = response.interact_pointer_pos() {
        let share = (map.clamp(pointer) - map.min) / size;
        canvas.look_at(Point { x: left + width * f64::from(share.x), y: top + height * f64::from(share.y) });
        ui.ctx().request_repaint();
    }

    // The view lies as far along the map as it does along the scene.
    let middle = |from: f64, length: f64, at: f64, room: f32| {
        let shown = f64::from(room) / zoom;
        from + shown / 2.0 + ((at - from) / length).clamp(0.0, 1.0) * (length - shown).round()
    };
    let centre = Point {
        x: middle(left, width, visible.center().x, size.x),
        y: middle(top, height, visible.center().y, size.y),
    };
    paint(canvas, ui, picture, Camera { centre, zoom }, map);
}

/// Whether the camera has just moved, or the pointer has come to the map since. Only then may the map cover a box.
fn is_in_use(camera: Camera, map: egui::Rect, ui: &Ui) -> bool {
    let id = ui.id().with("minimap in use");
    let (now, is_steered) = ui.input(|input| {
        (
            input.time,
            input.pointer.any_down() || input.smooth_scroll_delta() != egui::Vec2::ZERO || input.zoom_delta() != 1.0,
        )
    });
    let (last, until): (Camera, f64) = ui.data(|data| data.get_temp(id)).unwrap_or((camera, 0.0));
    let is_kept = now < until && ui.rect_contains_pointer(map.expand(12.0));
    let until = if is_steered && last != camera || is_kept { now + LINGER } else { until };
    ui.data_mut(|data| data.insert_temp(id, (camera, until)));
    if now < until {
        ui.ctx().request_repaint_after_secs((until - now) as f32);
    }
    now < until
}

fn paint(canvas: &GraphCanvas, ui: &Ui, picture: &Arc<Picture>, camera: Camera, map: egui::Rect) {
    let palette = UiPalette::of(ui);
    let painter = ui.painter_at(map);
    ui.painter().rect(map.expand(4.0), 8, palette.panel, (1.0, palette.border), StrokeKind::Inside);
    // Only one canvas on screen has a map, so all share one place for it.
    let id = egui::Id::new("minimap");
    let drawn = ui
        .data(|data| data.get_temp::<Arc<DrawnMinimap>>(id))
        .filter(|drawn| drawn.picture.as_ptr() == Arc::as_ptr(picture) && drawn.camera == camera && drawn.place == map);
    let drawn = drawn.unwrap_or_else(|| {
        let mut brush = Brush::new(ui.ctx(), map.min);
        brush.writes_text = false;
        picture.draw(Viewport { area: camera.area(map.size()), zoom: camera.zoom }, None, &mut brush);
        Arc::new(DrawnMinimap { picture: Arc::downgrade(picture), camera, place: map, shapes: brush.finish() })
    });
    painter.extend(drawn.shapes.iter().cloned());
    ui.data_mut(|data| data.insert_temp(id, drawn));
    let frame = camera.to_screen(canvas.visible_area(), map).intersect(map);
    painter.rect(frame, 2, palette.accent.gamma_multiply(0.1), (1.0, palette.accent), StrokeKind::Inside);
}
