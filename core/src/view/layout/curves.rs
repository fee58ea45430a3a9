//! Turns waypoints into the polyline that is drawn, and says how much height its bends need.

use super::Point;
use super::flat::{RouteStep, Waypoint};

/// A sideways step smaller than this is not worth a bend.
const NEGLIGIBLE: f64 = 0.75;

/// The height in which a line can move sideways by `across` and still look calm.
pub(super) fn bend_height(across: f64) -> f64 {
    if across.abs() < NEGLIGIBLE { 0.0 } else { (8.0 + 2.2 * across.abs().sqrt()).min(180.0) }
}

/// Builds one polyline at the end of `points`.
pub(super) struct PolylinePen<'a> {
    points: &'a mut Vec<Point>,
    start: usize,
    /// How many points precede the gap, if there is one.
    pub gap: Option<u32>,
}

impl<'a> PolylinePen<'a> {
    pub(super) fn new(points: &'a mut Vec<Point>) -> Self {
        Self { start: points.len(), points, gap: None }
    }

    pub(super) fn go(&mut self, Waypoint { at: to, step }: Waypoint) {
        let Some(&from) = self.points[self.start..].last() else { return self.points.push(to) };
        let across = to.x - from.x;
        match step {
            RouteStep::Jump => {
                let gap = *self.gap.get_or_insert((self.points.len() - self.start) as u32);
                self.points.truncate(self.start + gap as usize);
                self.points.push(to);
            }
            RouteStep::Flow if across.abs() < NEGLIGIBLE => self.straight(from, to.y),
            RouteStep::Flow => {
                let middle = (from.y + to.y) / 2.0;
                self.curve(from, middle, middle, to);
            }
            RouteStep::Under | RouteStep::Over => {
                // A cubic reaches three quarters of the way to its controls.
                let depth = bend_height(across) * if step == RouteStep::Under { 1.0 } else { -1.0 };
                self.curve(from, from.y + depth, to.y + depth, to);
            }
        }
    }

    fn straight(&mut self, from: Point, y: f64) {
        let stroke = &self.points[self.start + self.gap.unwrap_or(0) as usize..];
        if let [.., before, _] = stroke
            && (y == from.y || (before.x == from.x && (before.y < from.y) == (from.y < y)))
        {
            self.points.pop();
        }
        self.points.push(Point { x: from.x, y });
    }

    /// A cubic that leaves and arrives vertically, with control points at the two heights.
    fn curve(&mut self, from: Point, first: f64, second: f64, to: Point) {
        let pieces = (4.0 + 1.1 * (to.x - from.x).abs().sqrt()).min(16.0) as u32 + if from.y == to.y { 6 } else { 0 };
        for piece in 1..pieces {
            // Closer together near the ends, where the curve is tightest.
            let even = f64::from(piece) / f64::from(pieces);
            let t = (even + even * even * (3.0 - 2.0 * even)) / 2.0;
            let s = 1.0 - t;
            self.points.push(Point {
                x: from.x + (to.x - from.x) * t * t * (3.0 - 2.0 * t),
                y: s * s * s * from.y + 3.0 * s * t * (s * first + t * second) + t * t * t * to.y,
            });
        }
        self.points.push(to);
    }
}
