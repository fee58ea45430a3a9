//! Arithmetic on points and rectangles.

use super::{Point, Rect};

impl Point {
    pub(crate) fn moved(self, x: f64, y: f64) -> Self {
        Self { x: self.x + x, y: self.y + y }
    }

    pub(super) fn distance_to(self, other: Self) -> f64 {
        ((self.x - other.x).powi(2) + (self.y - other.y).powi(2)).sqrt()
    }

    pub(super) fn towards(self, other: Self, share: f64) -> Self {
        self.moved((other.x - self.x) * share, (other.y - self.y) * share)
    }

    pub(super) fn distance_to_segment(self, a: Self, b: Self) -> f64 {
        let (dx, dy) = (b.x - a.x, b.y - a.y);
        let share = ((self.x - a.x) * dx + (self.y - a.y) * dy) / (dx * dx + dy * dy).max(f64::MIN_POSITIVE);
        self.distance_to(a.towards(b, share.clamp(0.0, 1.0)))
    }
}

impl Rect {
    pub(super) fn around(center: Point, width: f64, height: f64) -> Self {
        Self { x: center.x - width / 2.0, y: center.y - height / 2.0, width, height }
    }

    pub(in crate::view) fn from_sides(left: f64, top: f64, right: f64, bottom: f64) -> Self {
        Self { x: left, y: top, width: right - left, height: bottom - top }
    }

    pub fn right(self) -> f64 {
        self.x + self.width
    }

    pub fn bottom(self) -> f64 {
        self.y + self.height
    }

    pub fn center(self) -> Point {
        Point { x: self.x + self.width / 2.0, y: self.y + self.height / 2.0 }
    }

    pub fn contains(self, point: Point) -> bool {
        (self.x..=self.right()).contains(&point.x) && (self.y..=self.bottom()).contains(&point.y)
    }

    pub fn intersects(self, other: Self) -> bool {
        self.x <= other.right() && other.x <= self.right() && self.y <= other.bottom() && other.y <= self.bottom()
    }

    pub fn union(self, other: Self) -> Self {
        let (right, bottom) = (self.right().max(other.right()), self.bottom().max(other.bottom()));
        Self::from_sides(self.x.min(other.x), self.y.min(other.y), right, bottom)
    }

    /// Larger by `margin` on every side.
    pub fn expand(self, margin: f64) -> Self {
        Self::from_sides(self.x - margin, self.y - margin, self.right() + margin, self.bottom() + margin)
    }

    pub(super) fn clamped_to(self, limit: Self) -> Self {
        let (right, bottom) = (self.right().min(limit.right()), self.bottom().min(limit.bottom()));
        Self::from_sides(self.x.max(limit.x), self.y.max(limit.y), right, bottom)
    }

    /// The part of a segment that lies inside.
    pub(super) fn clip(self, a: Point, b: Point) -> Option<(Point, Point)> {
        if self.contains(a) && self.contains(b) {
            return Some((a, b));
        }
        let (mut enter, mut leave) = (0.0f64, 1.0f64);
        for (start, step, low, high) in
            [(a.x, b.x - a.x, self.x, self.right()), (a.y, b.y - a.y, self.y, self.bottom())]
        {
            if step != 0.0 {
                let (near, far) = ((low - start) / step, (high - start) / step);
                (enter, leave) = (enter.max(near.min(far)), leave.min(near.max(far)));
            } else if !(low..=high).contains(&start) {
                return None;
            }
        }
        (enter <= leave).then(|| (a.towards(b, enter), if leave < 1.0 { a.towards(b, leave) } else { b }))
    }
}
