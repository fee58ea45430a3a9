//! The key to an overlay.

use super::boxes::badge_width;
use super::style::BoxStyle;
use super::{Detail, Pass};
use crate::view::scene::fonts::TextStyle;
use crate::view::scene::{Mark, Overlay, Painter, Picture, Point, Rect, Stroke, Tint, Viewport};

const PADDING: f64 = 12.0;
const LINE: f64 = 20.0;
const NOTE_LINE: f64 = 16.0;
const GAP: f64 = 8.0;
const HEAT_HEIGHT: f64 = 32.0;
const LINE_HEAT_WIDTH: f64 = 80.0;
const LEAST_HEAT_WIDTH: f64 = 120.0;

fn swatch_width(overlay: &Overlay) -> f64 {
    overlay.legend.iter().filter_map(|(mark, _)| mark.badge.as_deref()).map(badge_width).fold(24.0, f64::max)
}

fn size(overlay: &Overlay) -> Point {
    let swatch = swatch_width(overlay) + GAP;
    let entries = overlay.legend.iter().map(|(_, label)| swatch + TextStyle::LEGEND.width(label));
    let notes = overlay.notes.iter().map(|note| TextStyle::DETAIL.width(note));
    let spread = |ends: &[String; 2]| ends.iter().map(|end| TextStyle::DETAIL.width(end) + 20.0).sum::<f64>();
    let scale = overlay.heat_legend.iter().map(|ends| spread(ends).max(LEAST_HEAT_WIDTH));
    let width = entries.chain(notes).chain(scale).fold(TextStyle::TITLE.width(&overlay.title), f64::max);
    let heat = if overlay.heat_legend.is_some() { HEAT_HEIGHT } else { 0.0 };
    let height = LINE * (1 + overlay.legend.len()) as f64 + heat + NOTE_LINE * overlay.notes.len() as f64;
    Point { x: (width + 2.0 * PADDING).ceil(), y: height + 1.5 * PADDING }
}

impl Picture {
    /// The legend's width and height in points; `None` without an overlay.
    pub fn legend_size(&self) -> Option<Point> {
        self.look().overlay.as_deref().map(size)
    }

    /// Draws the legend with its top left corner `at`, in output units.
    pub fn draw_legend(&self, at: Point, zoom: f64, painter: &mut dyn Painter) {
        let Some(overlay) = self.look().overlay.as_deref() else { return };
        let Point { x: width, y: height } = size(overlay);
        let panel = Rect { x: at.x / zoom, y: at.y / zoom, width, height };
        let area = Rect::from_sides(0.0, 0.0, panel.right(), panel.bottom());
        // A band of an export may start below the legend's top.
        let viewport =
            Viewport { area: Rect { width: area.width.max(0.0), height: area.height.max(0.0), ..area }, zoom };
        Pass::new(self, viewport, Detail::Full, painter).draw_legend(overlay, panel);
    }

    /// Draws as much of the legend as fits one line of this size, at the origin. Says whether that was all.
    pub fn draw_legend_in_line(&self, size: Point, painter: &mut dyn Painter) -> bool {
        let Some(overlay) = self.look().overlay.as_deref() else { return true };
        let viewport = Viewport { area: Rect::from_sides(0.0, 0.0, size.x, size.y), zoom: 1.0 };
        Pass::new(self, viewport, Detail::Full, painter).draw_legend_in_line(overlay, size)
    }
}

impl Pass<'_> {
    fn draw_heat_scale(&mut self, bar: Rect) {
        const STEPS: u8 = 32;
        for step in 0..STEPS {
            let done = bar.width * f64::from(step) / f64::from(STEPS);
            let tint = self.palette.tint(Tint::Heat(f32::from(step) / f32::from(STEPS - 1)));
            self.canvas.rect(Rect { x: bar.x + done, width: bar.width - done, ..bar }, 0.0, tint, None);
        }
    }

    fn draw_swatch(&mut self, center: Point, mark: &Mark) {
        let style = BoxStyle::marked(self.palette, Some(mark));
        self.fade(style.faded);
        match mark.badge {
            Some(_) => self.draw_badge(center, mark),
            None => {
                let outline = Stroke { color: style.hue, ..style.outline };
                self.canvas.rect(Rect::around(center, 22.0, 12.0), 3.5, style.fill, Some(outline));
            }
        }
        self.fade(false);
    }

    fn draw_legend_in_line(&mut self, overlay: &Overlay, size: Point) -> bool {
        const MORE: &str = "more…";
        let palette = self.palette;
        let mut at = Point { x: PADDING, y: size.y / 2.0 };
        let end = size.x - PADDING - TextStyle::DETAIL.width(MORE);
        let mut is_whole = true;
        let mut take = |width: f64| {
            is_whole &= at.x + width <= end;
            let place = at;
            at.x += if is_whole { width + 2.0 * GAP } else { 0.0 };
            is_whole.then_some(place)
        };
        if let Some(at) = take(TextStyle::TITLE.width(&overlay.title)) {
            self.canvas.text(at, &overlay.title, TextStyle::TITLE, palette.text);
        }
        if let Some([low, high]) = &overlay.heat_legend {
            let bar = TextStyle::DETAIL.width(low) + GAP;
            let after = bar + LINE_HEAT_WIDTH + GAP;
            if let Some(at) = take(after + TextStyle::DETAIL.width(high)) {
                self.canvas.text(at, low, TextStyle::DETAIL, palette.muted);
                self.draw_heat_scale(Rect { x: at.x + bar, y: at.y - 4.5, width: LINE_HEAT_WIDTH, height: 9.0 });
                self.canvas.text(at.moved(after, 0.0), high, TextStyle::DETAIL, palette.muted);
            }
        }
        for (mark, label) in &overlay.legend {
            let swatch = mark.badge.as_deref().map_or(22.0, badge_width);
            if let Some(at) = take(swatch + GAP + TextStyle::LEGEND.width(label)) {
                self.draw_swatch(at.moved(swatch / 2.0, 0.0), mark);
                self.canvas.text(at.moved(swatch + 0.75 * GAP, 0.0), label, TextStyle::LEGEND, palette.text);
            }
        }
        for note in &overlay.notes {
            if let Some(at) = take(TextStyle::DETAIL.width(note)) {
                self.canvas.text(at, note, TextStyle::DETAIL, palette.muted);
            }
        }
        if !is_whole {
            self.canvas.text(at, MORE, TextStyle::DETAIL, palette.muted);
        }
        is_whole
    }

    fn draw_legend(&mut self, overlay: &Overlay, panel: Rect) {
        let palette = self.palette;
        self.canvas.rect(panel, 8.0, palette.surface, Some(Stroke::solid(1.0, palette.canvas.mix(palette.edge, 0.45))));
        let mut at = Point { x: panel.x + PADDING, y: panel.y + 0.75 * PADDING + LINE / 2.0 };
        self.canvas.text(at, &overlay.title, TextStyle::TITLE, palette.text);
        if let Some([low, high]) = &overlay.heat_legend {
            let width = panel.width - 2.0 * PADDING;
            self.draw_heat_scale(Rect { x: at.x, y: at.y + 13.0, width, height: 9.0 });
            at.y += HEAT_HEIGHT;
            self.canvas.text(at, low, TextStyle::DETAIL, palette.muted);
            self.canvas.text(
                at.moved(width - TextStyle::DETAIL.width(high), 0.0),
                high,
                TextStyle::DETAIL,
                palette.muted,
            );
        }
        let swatch = swatch_width(overlay);
        for (mark, label) in &overlay.legend {
            at.y += LINE;
            self.draw_swatch(at.moved(swatch / 2.0, 0.0), mark);
            self.canvas.text(at.moved(swatch + GAP, 0.0), label, TextStyle::LEGEND, palette.text);
        }
        at.y += (LINE - NOTE_LINE) / 2.0;
        for note in &overlay.notes {
            at.y += NOTE_LINE;
            self.canvas.text(at, note, TextStyle::DETAIL, palette.muted);
        }
    }
}
