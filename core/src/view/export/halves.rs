//! A second picture to the right of the first.

use std::sync::Arc;

use crate::view::scene::{Color, Font, Painter, Picture, Point, Rect, Stroke};

#[derive(Clone)]
pub struct RightHalf {
    pub picture: Arc<Picture>,
    /// All of it if `None`.
    pub area: Option<Rect>,
}

/// Paints from `left` on, and leaves out what would reach back over the first picture.
pub(super) struct RightOf<'p> {
    pub left: f64,
    pub painter: &'p mut dyn Painter,
}

impl Painter for RightOf<'_> {
    fn rect(&mut self, rect: Rect, radius: f64, fill: Color, outline: Option<Stroke>) {
        if rect.right() > 0.0 {
            let shown = Rect::from_sides(self.left + rect.x.max(0.0), rect.y, self.left + rect.right(), rect.bottom());
            self.painter.rect(shown, radius, fill, outline);
        }
    }

    fn line(&mut self, points: &[Point], stroke: Stroke) {
        let mut cut = Vec::new();
        for (index, &point) in points.iter().enumerate() {
            if let Some(&last) = points[..index].last().filter(|last| last.x * point.x < 0.0) {
                cut.push(Point { x: 0.0, y: last.y + (point.y - last.y) * last.x / (last.x - point.x) });
            }
            cut.push(point);
        }
        for stretch in cut.split(|point| point.x < 0.0).filter(|stretch| stretch.len() > 1) {
            self.painter.line(&Vec::from_iter(stretch.iter().map(|point| point.moved(self.left, 0.0))), stroke);
        }
    }

    fn polygon(&mut self, points: &[Point], fill: Color) {
        if points.iter().all(|point| point.x >= 0.0) {
            self.painter.polygon(&Vec::from_iter(points.iter().map(|point| point.moved(self.left, 0.0))), fill);
        }
    }

    fn text(&mut self, left_center: Point, text: &str, font: Font, size: f64, color: Color) {
        if left_center.x >= 0.0 {
            self.painter.text(left_center.moved(self.left, 0.0), text, font, size, color);
        }
    }
}
