//! Turns a picture's primitives into egui shapes.

use eframe::egui::{self, Color32, FontId, Mesh, Pos2, Shape, StrokeKind, vec2};
use mlirscope_core::view::scene::{Color, Font, Painter, Point, Rect, Stroke};

use crate::window::widgets::theme::{self, colour};

pub(super) struct Brush<'a> {
    ctx: &'a egui::Context,
    origin: Pos2,
    shapes: Vec<Shape>,
    /// A run of plain rectangles, which cost far less in one mesh than as shapes.
    quads: Mesh,
    strong: FontId,
    pub writes_text: bool,
}

impl<'a> Brush<'a> {
    pub(super) fn new(ctx: &'a egui::Context, origin: Pos2) -> Self {
        Self { ctx, origin, shapes: Vec::new(), quads: Mesh::default(), strong: theme::bold(1.0), writes_text: true }
    }

    pub(super) fn finish(mut self) -> Vec<Shape> {
        std::mem::take(self.shapes())
    }

    fn at(&self, point: Point) -> Pos2 {
        self.origin + vec2(point.x as f32, point.y as f32)
    }

    fn path(&self, points: &[Point]) -> Vec<Pos2> {
        points.iter().map(|&point| self.at(point)).collect()
    }

    fn shapes(&mut self) -> &mut Vec<Shape> {
        if !self.quads.is_empty() {
            self.shapes.push(Shape::mesh(std::mem::take(&mut self.quads)));
        }
        &mut self.shapes
    }

    fn stroke_path(&mut self, path: Vec<Pos2>, stroke: Stroke) {
        match stroke.dash {
            Some([dash, gap]) if dash + gap >= 3.0 => {
                Shape::dashed_line_many(&path, solid(stroke), dash as f32, gap as f32, self.shapes());
            }
            _ => self.shapes().push(Shape::line(path, solid(stroke))),
        }
    }
}

fn solid(stroke: Stroke) -> egui::Stroke {
    egui::Stroke::new(stroke.width as f32, colour(stroke.color))
}

/// Each font size has its own glyphs and laid-out text, so a smooth zoom must go through few of them.
fn quantised(size: f32) -> f32 {
    let step = if size < 13.0 { 0.5 } else { (size / 13.0).floor() };
    (((size + 0.01) / step).floor() * step).max(1.0)
}

impl Painter for Brush<'_> {
    fn rect(&mut self, rect: Rect, radius: f64, fill: Color, outline: Option<Stroke>) {
        let corner = self.at(Point { x: rect.x, y: rect.y });
        let rect = egui::Rect::from_min_size(corner, vec2(rect.width as f32, rect.height as f32));
        if radius == 0.0 && outline.is_none() {
            return self.quads.add_colored_rect(rect, colour(fill));
        }
        let dashed = outline.filter(|stroke| stroke.dash.is_some());
        let line = outline.filter(|_| dashed.is_none()).map_or(egui::Stroke::NONE, solid);
        let shape = egui::epaint::RectShape::new(rect, radius as f32, colour(fill), line, StrokeKind::Middle);
        self.shapes().push(shape.into());
        if let Some(stroke) = dashed {
            let mut path = Vec::new();
            egui::epaint::tessellator::path::rounded_rectangle(&mut path, rect, (radius as f32).into());
            path.extend(path.first().copied());
            self.stroke_path(path, stroke);
        }
    }

    fn line(&mut self, points: &[Point], stroke: Stroke) {
        self.stroke_path(self.path(points), stroke);
    }

    fn polygon(&mut self, points: &[Point], fill: Color) {
        let shape = Shape::convex_polygon(self.path(points), colour(fill), egui::Stroke::NONE);
        self.shapes().push(shape);
    }

    fn text(&mut self, left_centre: Point, text: &str, font: Font, size: f64, color: Color) {
        if !self.writes_text {
            return;
        }
        let size = quantised(size as f32);
        let font = match font {
            Font::Strong => FontId::new(size, self.strong.family.clone()),
            _ => FontId::proportional(size),
        };
        let galley = self.ctx.fonts_mut(|fonts| fonts.layout_no_wrap(text.to_owned(), font, Color32::PLACEHOLDER));
        let shape = Shape::galley(self.at(left_centre) - vec2(0.0, galley.size().y / 2.0), galley, colour(color));
        self.shapes().push(shape);
    }
}
