//! What the pointer and the passing of time do to a canvas's camera and selection.

use eframe::egui;
use mlirscope_core::view::graph::BoxKey;
use mlirscope_core::view::scene::{Hit, Point, Rect, Theme};

use super::{Aim, GraphCanvas};

/// The time in which a glide covers about two thirds of the way that is left.
const GLIDE_SECONDS: f32 = 0.05;

/// About the height of a box's heading, in scene points.
const HEADING: f32 = 32.0;

impl GraphCanvas {
    /// Gives the canvas its place for this frame.
    pub(crate) fn place_on(&mut self, screen: egui::Rect) {
        let in_sight = |canvas: &Self| {
            canvas
                .selected()
                .filter(|&key| canvas.screen_rect(key).is_some_and(|rect| canvas.screen.contains_rect(rect)))
        };
        if screen != self.screen {
            let watched = in_sight(self);
            // A strip or a pane that comes or goes leaves the scene where it is, unless it takes the left side.
            let shift = self.screen.center() - screen.center();
            let shift = egui::vec2(if screen.left() == self.screen.left() { shift.x } else { 0.0 }, shift.y);
            self.camera.pan(shift);
            self.glide.iter_mut().for_each(|goal| goal.pan(shift));
            self.screen = screen;
            if self.aim.is_none() && self.glide.is_none() && in_sight(self).is_none() {
                self.aim = watched.map(Aim::Show);
            }
        }
        if self.rebuilding.is_none() {
            self.take_aim();
        }
    }

    pub(crate) fn set_theme(&mut self, theme: Theme) {
        if self.look.theme != theme {
            self.look.theme = theme;
            self.picture = None;
        }
    }

    /// Pans, then zooms by a factor about a point of the screen. Either ends a glide.
    pub(crate) fn steer(&mut self, pan: egui::Vec2, zoom: Option<(egui::Pos2, f32)>) {
        let before = self.camera;
        self.camera.pan(pan);
        if let Some((pointer, factor)) = zoom {
            let least = self.least_zoom();
            self.camera.zoom_about(pointer - self.screen.center(), f64::from(factor), least);
        }
        if self.camera != before {
            self.glide = None;
            self.camera.confine(self.scene().bounds(), self.screen.size());
        }
    }

    pub(crate) fn look_at(&mut self, centre: Point) {
        self.camera.centre = centre;
        self.glide = None;
    }

    /// Returns whether the camera was gliding.
    pub(crate) fn glide_for(&mut self, seconds: f32) -> bool {
        let Some(goal) = self.glide else { return false };
        let distance = (goal.centre.x - self.camera.centre.x).hypot(goal.centre.y - self.camera.centre.y);
        let points = distance * goal.zoom.min(self.camera.zoom);
        let has_arrived = points < 1.0 && (goal.zoom / self.camera.zoom - 1.0).abs() < 0.005;
        // Flying across many screens would only be a blur.
        if has_arrived || points > 3.0 * f64::from(self.screen.size().max_elem()) {
            self.camera = goal;
            self.glide = None;
        } else {
            let share = 1.0 - (-seconds / GLIDE_SECONDS).exp();
            self.camera = self.camera.towards(goal, f64::from(share));
        }
        true
    }

    /// The inside of an open box that runs off the canvas is background: only its heading picks it.
    pub(crate) fn pick(&self, at: egui::Pos2) -> Option<Hit> {
        let hit = self.scene().pick(self.camera.to_scene(at, self.screen), self.camera.zoom)?;
        let Hit::Box(key) = hit else { return Some(hit) };
        let rect = self.screen_rect(key)?;
        let heading = (HEADING * self.camera.zoom as f32).max(HEADING / 2.0);
        let is_background =
            self.scene().is_open(key) == Some(true) && !self.screen.contains_rect(rect) && at.y > rect.top() + heading;
        (!is_background).then_some(hit)
    }

    fn area_under(&self, part: egui::Rect) -> Rect {
        let [from, to] = [part.min, part.max].map(|corner| self.camera.to_scene(corner, self.screen));
        Rect { x: from.x, y: from.y, width: to.x - from.x, height: to.y - from.y }
    }

    /// Whether an op or a closed box reaches into a part of the screen.
    pub(crate) fn has_boxes_in(&self, part: egui::Rect) -> bool {
        !self.scene().leaves_around(self.area_under(part)).is_empty()
    }

    /// Selects the boxes that lie wholly within a part of the screen.
    pub(crate) fn select_within(&mut self, band: egui::Rect) {
        let mut keys = self.scene().boxes_within(self.area_under(band));
        keys.retain(|&key| self.screen_rect(key).is_some_and(|rect| band.contains_rect(rect)));
        self.select(keys);
    }

    fn selection_without(&self, key: BoxKey) -> Vec<BoxKey> {
        self.selection().iter().copied().filter(|&other| other != key).collect()
    }

    pub(crate) fn select_too(&mut self, key: BoxKey) {
        self.select(self.selection_without(key).into_iter().chain([key]));
    }

    pub(crate) fn deselect(&mut self, key: BoxKey) {
        self.select(self.selection_without(key));
    }
}
