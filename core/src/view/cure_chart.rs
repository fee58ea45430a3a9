//! Accuracy against cost, for the sets of ops that a search has measured. The window, PNG and SVG draw it alike.

use super::scene::{Color, Font, Painter, Point, Rect, Stroke, Theme, Tint};
use crate::analysis::accuracy::{Cure, CureOutcome, Mix};

const TEXT_SIZE: f64 = 11.0;
/// Left, top, right and bottom.
const MARGINS: [f64; 4] = [50.0, 24.0, 14.0, 38.0];
/// The axis ends at 0.99999, where better sets are drawn too.
const MOST_NINES: f64 = 5.0;
/// How near a point must be to be picked.
const REACH: f64 = 12.0;

pub struct CureChart<'a> {
    cure: &'a Cure,
    /// The user's own set.
    own: Option<&'a Mix>,
    pub(super) size: Point,
    pub(super) theme: Theme,
    /// What the axes end at.
    most_cost: f64,
    most_nines: f64,
}

/// 0.9 is 1, and 0.99 is 2, as what matters is close to a cosine of 1.
fn nines(cosine: f64) -> f64 {
    (-(1.0 - cosine).max(0.0).log10()).clamp(0.0, MOST_NINES)
}

impl<'a> CureChart<'a> {
    /// Its size in a file.
    pub const PAGE: Point = Point { x: 520.0, y: 320.0 };

    pub fn new(cure: &'a Cure, own: Option<&'a Mix>, size: Point, theme: Theme) -> Self {
        let own = own.filter(|own| own.ops != cure.chosen.ops);
        let mixes = cure.curve.iter().chain([&cure.chosen]).chain(own);
        let costs = mixes.clone().map(|mix| mix.cost.total());
        let most_nines = mixes.map(|mix| nines(mix.outputs.similarity())).fold(nines(cure.target) + 0.3, f64::max);
        let most_nines = most_nines.ceil().min(MOST_NINES);
        Self { cure, own, size, theme, most_cost: costs.fold(0.01, f64::max), most_nines }
    }

    fn place(&self, cost: f64, nines: f64) -> Point {
        let [left, top, right, bottom] = MARGINS;
        let x = left + (self.size.x - left - right) * cost / self.most_cost;
        Point { x, y: top + (self.size.y - top - bottom) * (1.0 - nines / self.most_nines).max(0.0) }
    }

    fn place_of(&self, mix: &Mix) -> Point {
        self.place(mix.cost.total(), nines(mix.outputs.similarity()))
    }

    /// The set whose point is at this place.
    pub fn pick(&self, at: Point) -> Option<&'a Mix> {
        let distance = |mix: &Mix| (self.place_of(mix).x - at.x).hypot(self.place_of(mix).y - at.y);
        let near = [&self.cure.chosen].into_iter().chain(&self.cure.curve).filter(|mix| distance(mix) < REACH);
        near.min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    /// `zoom` is the painter's units to a point.
    pub fn draw(&self, zoom: f64, painter: &mut dyn Painter) {
        let palette = self.theme.palette();
        let weak = palette.text.mix(palette.canvas, 0.35);
        let mut pen = Pen { painter, zoom };
        self.draw_axes(&mut pen, weak, palette.text.mix(palette.canvas, 0.85));

        let target = [0.0, self.most_cost].map(|cost| self.place(cost, nines(self.cure.target)));
        pen.line(&target, 1.0, palette.tint(Tint::Warning), Some([4.0, 3.0]));
        pen.text(target[0].moved(4.0, -8.0), 0.0, &format!("target {}", self.cure.target), weak);
        let curve: Vec<Point> = self.cure.curve.iter().map(|mix| self.place_of(mix)).collect();
        pen.line(&curve, 1.5, palette.tint(Tint::Active), None);
        curve.iter().for_each(|&point| pen.dot(point, 2.5, palette.tint(Tint::Active)));

        let (tint, word) = match self.cure.outcome {
            CureOutcome::Unreachable => (Tint::Bad, "all in float"),
            _ => (Tint::Good, "cheapest"),
        };
        let own = self.own.map(|own| (own, Tint::Moved, "yours", -11.0));
        for (mix, tint, word, below) in [(&self.cure.chosen, tint, word, 12.0)].into_iter().chain(own) {
            let at = self.place_of(mix);
            pen.dot(at, 5.0, palette.tint(tint));
            let is_at_right = at.x > 0.75 * self.size.x;
            pen.text(at.moved(if is_at_right { -5.0 } else { 5.0 }, below), f64::from(is_at_right), word, palette.text);
        }
    }

    fn draw_axes(&self, pen: &mut Pen, ink: Color, grid: Color) {
        for count in 0..=self.most_nines as usize {
            let ends = [0.0, self.most_cost].map(|cost| self.place(cost, count as f64));
            pen.line(&ends, 1.0, grid, None);
            let label = if count == 0 { "0".into() } else { format!("0.{}", "9".repeat(count)) };
            pen.text(ends[0].moved(-6.0, 0.0), 1.0, &label, ink);
        }
        let round_steps = (0..).flat_map(|power| [0.01, 0.02, 0.05].map(|step| step * 10f64.powi(power)));
        let step =
            round_steps.take(30).find(|step| self.most_cost / step <= self.size.x / 70.0).unwrap_or(self.most_cost);
        for cost in (0..=(self.most_cost / step) as usize).map(|tick| tick as f64 * step) {
            let foot = self.place(cost, 0.0);
            pen.line(&[foot, foot.moved(0.0, 4.0)], 1.0, ink, None);
            pen.text(foot.moved(0.0, 12.0), 0.5, &format!("{:.0}%", cost * 100.0), ink);
        }
        pen.text(Point { x: 4.0, y: 8.0 }, 0.0, "Cosine to the float model", ink);
        pen.text(
            Point { x: self.size.x / 2.0, y: self.size.y - 8.0 },
            0.5,
            "Cost: ops in float + weights' growth",
            ink,
        );
    }
}

/// A painter that takes points.
struct Pen<'p> {
    painter: &'p mut dyn Painter,
    zoom: f64,
}

impl Pen<'_> {
    fn scaled(&self, point: Point) -> Point {
        Point { x: point.x * self.zoom, y: point.y * self.zoom }
    }

    fn line(&mut self, points: &[Point], width: f64, color: Color, dash: Option<[f64; 2]>) {
        let points: Vec<Point> = points.iter().map(|&point| self.scaled(point)).collect();
        let dash = dash.map(|lengths| lengths.map(|length| length * self.zoom));
        self.painter.line(&points, Stroke { width: width * self.zoom, color, dash });
    }

    fn dot(&mut self, at: Point, radius: f64, color: Color) {
        let Point { x, y } = self.scaled(at.moved(-radius, -radius));
        let side = 2.0 * radius * self.zoom;
        self.painter.rect(Rect { x, y, width: side, height: side }, side / 2.0, color, None);
    }

    /// `before` is the share of the text that lies left of `at`.
    fn text(&mut self, at: Point, before: f64, text: &str, color: Color) {
        let start = self.scaled(at.moved(-before * Font::Regular.width(text, TEXT_SIZE), 0.0));
        self.painter.text(start, text, Font::Regular, TEXT_SIZE * self.zoom, color);
    }
}
