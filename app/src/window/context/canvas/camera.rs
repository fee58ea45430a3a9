//! Between scene and screen. In f64, because f32 steps are half a point wide at the foot of a large graph.

use eframe::egui::{self, Pos2, Vec2, pos2};
use mlirscope_core::view::scene::{Point, Rect};

const MOST_ZOOM: f64 = 4.0;
/// Screen points left free around what is fitted.
const MARGIN: f64 = 16.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// The point of the scene in the middle of the canvas.
    pub centre: Point,
    pub zoom: f64,
}

impl Camera {
    /// Shows all of `area`, enlarged little or not at all.
    pub(super) fn fitting(area: Rect, size: Vec2) -> Self {
        let along = |room: f32, length: f64| (f64::from(room) - 2.0 * MARGIN).max(MARGIN) / length.max(1.0);
        Self { centre: area.center(), zoom: along(size.x, area.width).min(along(size.y, area.height)).min(1.25) }
    }

    /// Shows `top_centre` at the top of the canvas.
    pub(super) fn hanging_from(top_centre: Point, zoom: f64, size: Vec2) -> Self {
        Self { centre: Point { x: top_centre.x, y: top_centre.y + (f64::from(size.y) / 2.0 - MARGIN) / zoom }, zoom }
    }

    pub(crate) fn area(self, size: Vec2) -> Rect {
        let (width, height) = (f64::from(size.x) / self.zoom, f64::from(size.y) / self.zoom);
        Rect { x: self.centre.x - width / 2.0, y: self.centre.y - height / 2.0, width, height }
    }

    pub(super) fn to_scene(self, at: Pos2, screen: egui::Rect) -> Point {
        let offset = at - screen.center();
        Point { x: self.centre.x + f64::from(offset.x) / self.zoom, y: self.centre.y + f64::from(offset.y) / self.zoom }
    }

    pub(crate) fn to_screen(self, area: Rect, screen: egui::Rect) -> egui::Rect {
        let corner = |x: f64, y: f64| {
            pos2(((x - self.centre.x) * self.zoom) as f32, ((y - self.centre.y) * self.zoom) as f32)
                + screen.center().to_vec2()
        };
        egui::Rect::from_min_max(corner(area.x, area.y), corner(area.right(), area.bottom()))
    }

    /// Moves the scene by this many screen points.
    pub fn pan(&mut self, by: Vec2) {
        self.centre.x -= f64::from(by.x) / self.zoom;
        self.centre.y -= f64::from(by.y) / self.zoom;
    }

    /// Keeps still the point that is `offset` from the middle of the canvas.
    pub(super) fn zoom_about(&mut self, offset: Vec2, factor: f64, least: f64) {
        self.pan(-offset);
        self.zoom = (self.zoom * factor).clamp(least.min(self.zoom), MOST_ZOOM);
        self.pan(offset);
    }

    /// Keeps some of the scene in sight.
    pub(super) fn confine(&mut self, bounds: Rect, size: Vec2) {
        let slack = |room: f32| (f64::from(room) / 2.0 - MARGIN).max(0.0) / self.zoom;
        self.centre.x = self.centre.x.max(bounds.x - slack(size.x)).min(bounds.right() + slack(size.x));
        self.centre.y = self.centre.y.max(bounds.y - slack(size.y)).min(bounds.bottom() + slack(size.y));
    }

    pub(super) fn towards(self, goal: Self, share: f64) -> Self {
        let mix = |from: f64, to: f64| from + (to - from) * share;
        let centre = Point { x: mix(self.centre.x, goal.centre.x), y: mix(self.centre.y, goal.centre.y) };
        // Mixing the size of the view, not the zoom, moves every point along a straight line.
        Self { centre, zoom: 1.0 / mix(1.0 / self.zoom, 1.0 / goal.zoom) }
    }
}
