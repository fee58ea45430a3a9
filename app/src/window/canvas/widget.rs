//! A canvas in a `Ui`: the pointer, the camera's glide, and the order of painting.

use eframe::egui::{self, CursorIcon, PointerButton, Response, Sense, StrokeKind, Ui, WidgetInfo, WidgetType};
use mlirscope_core::view::graph::BoxKey;
use mlirscope_core::view::scene::{Hit, Rect, Viewport};

use super::paint::Brush;
use super::{Canvas, legend};
use crate::window::theme::{self, Palette};

/// The time in which a glide covers about two thirds of the way that is left.
const GLIDE_SECONDS: f32 = 0.05;
/// About the height of a box's heading, in scene points.
const HEADING: f32 = 32.0;

pub struct Shown {
    pub response: Response,
    pub hovered: Option<Hit>,
}

impl Canvas {
    /// Fills what is left of `ui`.
    pub fn show(&mut self, ui: &mut Ui) -> Shown {
        let (screen, response) = ui.allocate_exact_size(ui.available_size_before_wrap(), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, "Canvas"));
        // A strip that comes or goes above the canvas leaves the scene where it is.
        if screen.with_min_y(self.screen.top()) == self.screen {
            self.camera.pan(self.screen.center() - screen.center());
        }
        self.screen = screen;
        if self.rebuilding.is_none() {
            self.take_aim();
        }
        let band = self.rubber_band(ui, &response);
        self.steer(ui, &response, band.is_some());
        let pointer = response.hover_pos().filter(|_| !response.dragged());
        let hovered = pointer.and_then(|at| self.pick(at));
        self.click(ui, &response, hovered);

        let theme = theme::scene_theme(ui);
        if self.look.theme != theme {
            (self.look.theme, self.picture) = (theme, None);
        }
        let (picture, painter) = (self.picture(), ui.painter_at(screen));
        painter.rect_filled(screen, 0, theme::colour(theme.palette().canvas));
        let viewport = Viewport { area: self.visible_area(), zoom: self.camera.zoom };
        let mut brush = Brush::new(ui.ctx(), screen.min);
        picture.draw(viewport, hovered, &mut brush);
        painter.extend(brush.finish());
        if let Some(band) = band {
            let accent = Palette::of(ui).accent;
            painter.rect(band, 2, accent.gamma_multiply(0.08), (1.0, accent), StrokeKind::Inside);
        }
        self.covered = legend::show(&picture, screen, ui).into_iter().collect();
        if self.minimap {
            self.minimap(ui, &picture);
        }
        Shown { response, hovered }
    }

    /// The inside of an open box that runs off the canvas is background: only its heading picks it.
    fn pick(&self, at: egui::Pos2) -> Option<Hit> {
        let hit = self.scene().pick(self.camera.to_scene(at, self.screen), self.camera.zoom)?;
        let Hit::Box(key) = hit else { return Some(hit) };
        let (rect, heading) = (self.screen_rect(key)?, (HEADING * self.camera.zoom as f32).max(HEADING / 2.0));
        let is_background =
            self.scene().is_open(key) == Some(true) && !self.screen.contains_rect(rect) && at.y > rect.top() + heading;
        (!is_background).then_some(hit)
    }

    fn steer(&mut self, ui: &Ui, response: &Response, is_selecting: bool) {
        let before = self.camera;
        if response.dragged() && !is_selecting {
            self.camera.pan(response.drag_delta());
            ui.ctx().set_cursor_icon(CursorIcon::Grabbing);
        }
        if let Some(pointer) = response.hover_pos() {
            let (scroll, zoom) = ui.input(|input| (input.smooth_scroll_delta(), input.zoom_delta()));
            self.camera.pan(scroll);
            if zoom != 1.0 {
                let least = self.least_zoom();
                self.camera.zoom_about(pointer - self.screen.center(), f64::from(zoom), least);
            }
        }
        if self.camera != before {
            self.glide = None;
            self.camera.confine(self.scene().bounds(), self.screen.size());
        }
        let Some(goal) = self.glide else { return };
        let distance = (goal.centre.x - self.camera.centre.x).hypot(goal.centre.y - self.camera.centre.y);
        let points = distance * goal.zoom.min(self.camera.zoom);
        let has_arrived = points < 1.0 && (goal.zoom / self.camera.zoom - 1.0).abs() < 0.005;
        // Flying across many screens would only be a blur.
        if has_arrived || points > 3.0 * f64::from(self.screen.size().max_elem()) {
            (self.camera, self.glide) = (goal, None);
        } else {
            let share = 1.0 - (-ui.input(|input| input.stable_dt) / GLIDE_SECONDS).exp();
            self.camera = self.camera.towards(goal, f64::from(share));
        }
        ui.ctx().request_repaint();
    }

    /// Selects what a drag with Shift encloses, and returns the band while it is being dragged.
    fn rubber_band(&mut self, ui: &Ui, response: &Response) -> Option<egui::Rect> {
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
        let (from, to) = (self.camera.to_scene(band.min, self.screen), self.camera.to_scene(band.max, self.screen));
        let mut keys =
            self.scene().boxes_within(Rect { x: from.x, y: from.y, width: to.x - from.x, height: to.y - from.y });
        keys.retain(|&key| self.screen_rect(key).is_some_and(|rect| band.contains_rect(rect)));
        self.select(keys);
        ui.ctx().request_repaint();
        None
    }

    fn click(&mut self, ui: &Ui, response: &Response, hit: Option<Hit>) {
        if matches!(hit, Some(Hit::Toggle(_))) {
            ui.ctx().set_cursor_icon(CursorIcon::PointingHand);
        }
        let is_adding = ui.input(|input| input.modifiers.command || input.modifiers.shift);
        match hit {
            Some(Hit::Box(key) | Hit::Toggle(key))
                if response.secondary_clicked() && self.selection().contains(&key) =>
            {
                self.select_too(key);
            }
            Some(Hit::Toggle(key)) if response.clicked() => self.toggle(key),
            Some(Hit::Box(key)) if response.double_clicked() && self.selected() == Some(key) => self.activate(key),
            Some(Hit::Box(key)) if response.clicked() && is_adding && self.selection().contains(&key) => {
                self.select(self.selection_without(key));
            }
            Some(Hit::Box(key)) if response.clicked() && is_adding => self.select_too(key),
            Some(Hit::Edge(edge)) if response.double_clicked() => self.jump(edge.from),
            _ if !(response.clicked() || response.secondary_clicked()) => return,
            Some(Hit::Box(key) | Hit::Toggle(key)) => self.select([key]),
            Some(Hit::Edge(edge)) => self.select([edge.from]),
            None => self.select([]),
        }
        // Panes that were drawn earlier in this frame follow the selection.
        ui.ctx().request_repaint();
    }

    fn selection_without(&self, key: BoxKey) -> Vec<BoxKey> {
        self.selection().iter().copied().filter(|&other| other != key).collect()
    }

    fn select_too(&mut self, key: BoxKey) {
        self.select(self.selection_without(key).into_iter().chain([key]));
    }
}
