//! A canvas in a `Ui`: the pointer, the camera's glide, and the order of painting.

mod legend;
mod minimap;
mod paint;

use eframe::egui::{self, CursorIcon, PointerButton, Response, Sense, StrokeKind, Ui, WidgetInfo, WidgetType};
use mlirscope_core::view::scene::{Hit, Painter, Viewport};
use paint::Brush;

use super::theme::{self, UiPalette};
use crate::window::context::canvas::GraphCanvas;

pub(crate) struct CanvasResponse {
    pub response: Response,
    pub hovered: Option<Hit>,
}

/// Shows in `rect` what core draws on a painter, in points.
pub(crate) fn paint(ui: &Ui, rect: egui::Rect, draw: &dyn Fn(&mut dyn Painter)) {
    let mut brush = Brush::new(ui.ctx(), rect.min);
    draw(&mut brush);
    ui.painter_at(rect).extend(brush.finish());
}

/// Fills what is left of `ui`.
pub(crate) fn show(canvas: &mut GraphCanvas, ui: &mut Ui) -> CanvasResponse {
    let strip = if canvas.look().overlay.is_some() { legend::HEIGHT } else { 0.0 };
    let size = (ui.available_size_before_wrap() - egui::vec2(0.0, strip)).max(egui::Vec2::ZERO);
    let (screen, response) = ui.allocate_exact_size(size, Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, "Canvas"));
    canvas.place_on(screen);
    let band = rubber_band(canvas, ui, &response);
    steer(canvas, ui, &response, band.is_some());
    let pointer = response.hover_pos().filter(|_| !response.dragged());
    let hovered = pointer.and_then(|at| canvas.pick(at));
    click(canvas, ui, &response, hovered);

    let theme = theme::scene_theme(ui);
    canvas.set_theme(theme);
    let picture = canvas.picture();
    let painter = ui.painter_at(screen);
    painter.rect_filled(screen, 0, theme::colour(theme.palette().canvas));
    let viewport = Viewport { area: canvas.visible_area(), zoom: canvas.camera.zoom };
    let mut brush = Brush::new(ui.ctx(), screen.min);
    picture.draw(viewport, hovered, &mut brush);
    painter.extend(brush.finish());
    if let Some(band) = band {
        let accent = UiPalette::of(ui).accent;
        painter.rect(band, 2, accent.gamma_multiply(0.08), (1.0, accent), StrokeKind::Inside);
    }
    legend::show(&picture, egui::Rect::from_min_size(screen.left_bottom(), egui::vec2(size.x, strip)), ui);
    if canvas.minimap {
        minimap::show(canvas, ui, &picture);
    }
    CanvasResponse { response, hovered }
}

fn steer(canvas: &mut GraphCanvas, ui: &Ui, response: &Response, is_selecting: bool) {
    if response.dragged() && !is_selecting {
        canvas.steer(response.drag_delta(), None);
        ui.ctx().set_cursor_icon(CursorIcon::Grabbing);
    }
    if let Some(pointer) = response.hover_pos() {
        let zoom = ui.input(|input| input.zoom_delta());
        canvas.steer(ui.input(|input| input.smooth_scroll_delta()), (zoom != 1.0).then_some((pointer, zoom)));
    }
    if canvas.glide_for(ui.input(|input| input.stable_dt)) {
        ui.ctx().request_repaint();
    }
}

/// Selects what a drag with Shift encloses, and returns the band while it is being dragged.
fn rubber_band(canvas: &mut GraphCanvas, ui: &Ui, response: &Response) -> Option<egui::Rect> {
    let id = response.id.with("band");
    if response.drag_started_by(PointerButton::Primary) && ui.input(|input| input.modifiers.shift) {
        let start = ui.input(|input| input.pointer.press_origin())?;
        ui.data_mut(|data| data.insert_temp(id, start));
    }
    let start: egui::Pos2 = ui.data(|data| data.get_temp(id))?;
    let band = egui::Rect::from_two_pos(start, response.interact_pointer_pos().unwrap_or(start));
    if response.dragged() {
        return Some(band);
    }
    ui.data_mut(|data| data.remove::<egui::Pos2>(id));
    canvas.select_within(band);
    ui.ctx().request_repaint();
    None
}

fn click(canvas: &mut GraphCanvas, ui: &Ui, response: &Response, hit: Option<Hit>) {
    if matches!(hit, Some(Hit::Toggle(_) | Hit::Layer(_) | Hit::AllLayers(_))) {
        ui.ctx().set_cursor_icon(CursorIcon::PointingHand);
    }
    let is_adding = ui.input(|input| input.modifiers.command || input.modifiers.shift);
    match hit {
        Some(Hit::Box(key) | Hit::Toggle(key)) if response.secondary_clicked() && canvas.selection().contains(&key) => {
            canvas.select_too(key);
        }
        Some(Hit::Toggle(key)) if response.clicked() => canvas.toggle(key),
        Some(Hit::Layer(layer)) if response.clicked() => canvas.pick_layer(layer),
        Some(Hit::AllLayers(run)) if response.clicked() => canvas.switch_all_layers(run),
        Some(Hit::Box(key)) if response.double_clicked() && canvas.selected() == Some(key) => canvas.activate(key),
        Some(Hit::Box(key)) if response.clicked() && is_adding && canvas.selection().contains(&key) => {
            canvas.deselect(key)
        }
        Some(Hit::Box(key)) if response.clicked() && is_adding => canvas.select_too(key),
        Some(Hit::Edge(edge)) if response.double_clicked() => canvas.jump(edge.from),
        _ if !(response.clicked() || response.secondary_clicked()) => return,
        Some(Hit::Box(key) | Hit::Toggle(key) | Hit::Layer(key) | Hit::AllLayers(key)) => canvas.select([key]),
        Some(Hit::Edge(edge)) => canvas.select([edge.from]),
        None => canvas.select([]),
    }
    // Panes that were drawn earlier in this frame follow the selection.
    ui.ctx().request_repaint();
}
