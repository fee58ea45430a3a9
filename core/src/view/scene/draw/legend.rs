//! The key to an overlay.

use super::boxes::badge_width;
use super::style::BoxStyle;
use super::{Detail, Pass};
use crate::view::scene::fonts::TextStyle;
use crate::view::scene::{Overlay, Painter, Picture, Point, Rect, Stroke, Tint, Viewport};

const PADDING: f64 = 12.0;
const LINE: f64 = 20.0;
const NOTE_LINE: f64 = 16.0;
const GAP: f64 = 8.0;
const HEAT_HEIGHT: f64 = 32.0;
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
}

impl Pass<'_> {
    fn draw_legend(&mut self, overlay: &Overlay, panel: Rect) {
        let palette = self.palette;
        self.canvas.rect(panel, 8.0, palette.surface, Some(Stroke::solid(1.0, palette.canvas.mix(palette.edge, 0.45))));
        let mut at = Point { x: panel.x + PADDING, y: panel.y + 0.75 * PADDING + LINE / 2.0 };
        self.canvas.text(at, &overlay.title, TextStyle::TITLE, palette.text);
        if let Some([low, high]) = &overlay.heat_legend {
            const STEPS: u8 = 32;
            let width = panel.width - 2.0 * PADDING;
            for step in 0..STEPS {
                let done = width * f64::from(step) / f64::from(STEPS);
                let rest = Rect { x: at.x + done, y: at.y + 13.0, width: width - done, height: 9.0 };
                self.canvas.rect(rest, 0.0, palette.tint(Tint::Heat(f32::from(step) / f32::from(STEPS - 1))), None);
            }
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
            let style = BoxStyle::marked(palette, Some(mark));
            let center = at.moved(swatch / 2.0, 0.0);
            self.fade(style.faded);
            match mark.badge {
                Some(_) => self.draw_badge(center, mark),
                None => self.canvas.rect(
                    Rect::around(center, 22.0, 12.0),
                    3.5,
                    style.fill,
                    Some(Stroke { color: style.hue, ..style.outline }),
                ),
            }
            self.fade(false);
            self.canvas.text(at.moved(swatch + GAP, 0.0), label, TextStyle::LEGEND, palette.text);
        }
        at.y += (LINE - NOTE_LINE) / 2.0;
        for note in &overlay.notes {
            at.y += NOTE_LINE;
            self.canvas.text(at, note, TextStyle::DETAIL, palette.muted);
        }
    }
}
