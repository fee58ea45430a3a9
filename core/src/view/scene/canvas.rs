//! What a painter must be able to draw, and the transform, clipping and fading in front of it.

use std::f64::consts::FRAC_PI_2;

use super::fonts::TextStyle;
use super::{Color, Font, Point, Rect};

/// Shapes are cut this far beyond the viewport, in points, so that the cut never shows.
const CLIP_MARGIN: f64 = 24.0;

/// Draws in output units: the offset from the viewport's top left corner, times its zoom.
///
/// Shapes come back to front, and reach at most a little beyond the viewport.
pub trait Painter {
    /// The outline is centred on the border, and is never dashed. The fill may be transparent.
    fn rect(&mut self, rect: Rect, radius: f64, fill: Color, outline: Option<Stroke>);
    fn line(&mut self, points: &[Point], stroke: Stroke);
    /// The polygon is convex.
    fn polygon(&mut self, points: &[Point], fill: Color);
    /// One line of text, by the middle of its left side. `size` is the em.
    fn text(&mut self, left_center: Point, text: &str, font: Font, size: f64, color: Color);
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stroke {
    pub width: f64,
    pub color: Color,
    /// The lengths of a dash and of a gap.
    pub dash: Option<[f64; 2]>,
}

impl Stroke {
    pub(in crate::view) fn solid(width: f64, color: Color) -> Self {
        Self { width, color, dash: None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewport {
    /// In the scene's points.
    pub area: Rect,
    /// Output units to a point.
    pub zoom: f64,
}

/// A painter that takes the scene's points.
pub(super) struct Canvas<'p> {
    painter: &'p mut dyn Painter,
    viewport: Viewport,
    limit: Rect,
    /// While set, all is drawn faintly against this colour.
    pub faded_into: Option<Color>,
    scratch: Vec<Point>,
}

impl<'p> Canvas<'p> {
    pub(super) fn new(painter: &'p mut dyn Painter, viewport: Viewport) -> Self {
        let limit = viewport.area.expand(CLIP_MARGIN + 4.0 / viewport.zoom);
        Self { painter, viewport, limit, faded_into: None, scratch: Vec::new() }
    }

    fn place(&self, point: Point) -> Point {
        let Viewport { area, zoom } = self.viewport;
        Point { x: (point.x - area.x) * zoom, y: (point.y - area.y) * zoom }
    }

    fn place_rect(&self, rect: Rect) -> Rect {
        let rect = rect.clamped_to(self.limit);
        let Point { x, y } = self.place(Point { x: rect.x, y: rect.y });
        Rect { x, y, width: rect.width * self.viewport.zoom, height: rect.height * self.viewport.zoom }
    }

    fn color(&self, color: Color) -> Color {
        self.faded_into.map_or(color, |background| color.mix(background, 0.66))
    }

    /// Lines thin as the view zooms out, but never vanish, and a dash too short to see is left out.
    fn stroke(&self, stroke: Stroke) -> Stroke {
        let zoom = self.viewport.zoom;
        let dash = stroke.dash.filter(|_| zoom >= 0.3).map(|lengths| lengths.map(|length| length * zoom));
        Stroke { width: stroke.width * zoom.max(0.6), color: self.color(stroke.color), dash }
    }

    pub(super) fn rect(&mut self, rect: Rect, radius: f64, fill: Color, outline: Option<Stroke>) {
        if !rect.intersects(self.limit) {
            return;
        }
        let placed = outline.map(|outline| self.stroke(outline));
        let solid = placed.filter(|outline| outline.dash.is_none());
        self.painter.rect(self.place_rect(rect), radius * self.viewport.zoom, self.color(fill), solid);
        if let Some(dashed) = outline.filter(|_| solid.is_none()) {
            self.line(&rounded_outline(rect, radius), dashed);
        }
    }

    /// A plain rectangle, at least `least` output units each way.
    pub(super) fn block(&mut self, rect: Rect, least: f64, fill: Color) {
        let placed = self.place_rect(rect);
        let grown = Rect::around(placed.center(), placed.width.max(least), placed.height.max(least));
        self.painter.rect(grown, 0.0, self.color(fill), None);
    }

    pub(super) fn line(&mut self, points: &[Point], stroke: Stroke) {
        let stroke = self.stroke(stroke);
        let mut run = std::mem::take(&mut self.scratch);
        for (index, ends) in points.windows(2).enumerate() {
            let clipped = self.limit.clip(ends[0], ends[1]);
            let goes_on = index + 2 < points.len() && clipped.is_some_and(|(_, end)| end == ends[1]);
            if let Some((start, end)) = clipped.map(|(start, end)| (self.place(start), self.place(end))) {
                if run.is_empty() {
                    run.push(start);
                }
                // Points of a curve that fall on one spot of the output add cost and nothing else.
                if run[run.len() - 1].distance_to(end) >= if goes_on { 1.5 } else { 0.01 } {
                    run.push(end);
                }
            }
            if !goes_on {
                if run.len() > 1 {
                    self.painter.line(&run, stroke);
                }
                run.clear();
            }
        }
        self.scratch = run;
    }

    pub(super) fn triangle(&mut self, corners: [Point; 3], fill: Color) {
        if self.limit.contains(corners[0]) {
            self.painter.polygon(&corners.map(|corner| self.place(corner)), self.color(fill));
        }
    }

    /// Returns where the text ends.
    pub(super) fn text(&mut self, start: Point, text: &str, style: TextStyle, color: Color) -> Point {
        let width = style.width(text);
        if !text.is_empty() && self.limit.intersects(Rect { x: start.x, y: start.y, width, height: 0.0 }) {
            self.painter.text(self.place(start), text, style.font, style.size * self.viewport.zoom, self.color(color));
        }
        start.moved(width, 0.0)
    }

    pub(super) fn centered_text(&mut self, center: Point, text: &str, style: TextStyle, color: Color) {
        self.text(center.moved(-style.width(text) / 2.0, 0.0), text, style, color);
    }
}

fn rounded_outline(rect: Rect, radius: f64) -> Vec<Point> {
    const STEPS: u8 = 4;
    let inner = rect.expand(-radius);
    let centers =
        [(inner.right(), inner.bottom()), (inner.x, inner.bottom()), (inner.x, inner.y), (inner.right(), inner.y)];
    let arc = |(corner, (x, y)): (u8, (f64, f64))| {
        let angles = (0..=STEPS).map(move |step| (f64::from(corner) + f64::from(step) / f64::from(STEPS)) * FRAC_PI_2);
        angles.map(move |angle| Point { x: x + radius * angle.cos(), y: y + radius * angle.sin() })
    };
    let mut points: Vec<Point> = (0..).zip(centers).flat_map(arc).collect();
    points.push(points[0]);
    points
}
