//! Paints on pixels with tiny-skia, and with glyph outlines from skrifa.

use rustc_hash::FxHashMap;
use skrifa::MetadataProvider;
use skrifa::instance::{LocationRef, Size};
use skrifa::outline::{DrawSettings, OutlinePen};
use tiny_skia::{FillRule, LineJoin, Paint, Path, PathBuilder, Pixmap, StrokeDash, Transform};

use crate::view::scene::{Color, Font, Painter, Point, Rect, Stroke};

/// The em of cached outlines.
const EM: f32 = 1024.0;

pub(in crate::view::export) struct RasterPainter {
    pixmap: Pixmap,
    glyphs: FxHashMap<(Font, char), Option<Path>>,
}

impl RasterPainter {
    pub(in crate::view::export) fn new(width: u32, height: u32) -> Option<Self> {
        Some(Self { pixmap: Pixmap::new(width, height)?, glyphs: FxHashMap::default() })
    }

    pub(super) fn height(&self) -> u32 {
        self.pixmap.height()
    }

    /// With an opaque colour, so that premultiplied pixels are plain RGBA too.
    pub(in crate::view::export) fn clear(&mut self, color: Color) {
        self.pixmap.fill(tiny_skia::Color::from_rgba8(color.r, color.g, color.b, 255));
    }

    pub(in crate::view::export) fn pixels(&self) -> &[u8] {
        self.pixmap.data()
    }

    pub(super) fn into_pixels(self) -> Vec<u8> {
        self.pixmap.take()
    }

    fn fill(&mut self, path: &Path, color: Color) {
        self.pixmap.fill_path(path, &paint(color), FillRule::Winding, Transform::identity(), None);
    }

    fn stroke(&mut self, path: &Path, stroke: Stroke) {
        let dash = stroke.dash.and_then(|lengths| StrokeDash::new(lengths.map(|length| length as f32).to_vec(), 0.0));
        let pen =
            tiny_skia::Stroke { width: stroke.width as f32, line_join: LineJoin::Round, dash, ..Default::default() };
        self.pixmap.stroke_path(path, &paint(stroke.color), &pen, Transform::identity(), None);
    }
}

fn paint(color: Color) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(color.r, color.g, color.b, color.a);
    paint
}

fn polyline(points: &[Point]) -> Option<Path> {
    let mut path = PathBuilder::new();
    path.move_to(points.first()?.x as f32, points[0].y as f32);
    points[1..].iter().for_each(|point| path.line_to(point.x as f32, point.y as f32));
    path.finish()
}

fn rounded_rect([left, top, right, bottom]: [f32; 4], radius: f32) -> Option<Path> {
    /// How far along its tangents a cubic's handles go to follow a quarter circle.
    const HANDLE: f32 = 0.552_285;
    let radius = radius.min((right - left) / 2.0).min((bottom - top) / 2.0);
    let rest = radius * (1.0 - HANDLE);
    let mut path = PathBuilder::new();
    path.move_to(left + radius, top);
    path.line_to(right - radius, top);
    path.cubic_to(right - rest, top, right, top + rest, right, top + radius);
    path.line_to(right, bottom - radius);
    path.cubic_to(right, bottom - rest, right - rest, bottom, right - radius, bottom);
    path.line_to(left + radius, bottom);
    path.cubic_to(left + rest, bottom, left, bottom - rest, left, bottom - radius);
    path.line_to(left, top + radius);
    path.cubic_to(left, top + rest, left + rest, top, left + radius, top);
    path.close();
    path.finish()
}

impl Painter for RasterPainter {
    fn rect(&mut self, rect: Rect, radius: f64, fill: Color, outline: Option<Stroke>) {
        // Borders fall on whole pixels, so that they are sharp.
        let offset = outline.map_or(0.0, |outline| outline.width.round().max(1.0) % 2.0 / 2.0);
        let sides =
            [rect.x, rect.y, rect.right(), rect.bottom()].map(|side| ((side - offset + 0.5).floor() + offset) as f32);
        let Some(path) = rounded_rect(sides, radius as f32).filter(|_| sides[0] < sides[2] && sides[1] < sides[3])
        else {
            return;
        };
        if fill.a > 0 {
            self.fill(&path, fill);
        }
        if let Some(outline) = outline {
            self.stroke(&path, outline);
        }
    }

    fn line(&mut self, points: &[Point], stroke: Stroke) {
        if let Some(path) = polyline(points) {
            self.stroke(&path, stroke);
        }
    }

    fn polygon(&mut self, points: &[Point], fill: Color) {
        if let Some(path) = polyline(points) {
            self.fill(&path, fill);
        }
    }

    fn text(&mut self, at: Point, text: &str, font: Font, size: f64, color: Color) {
        let baseline = (at.y + size * Font::BASELINE + 0.5).floor();
        if baseline < -size || baseline > f64::from(self.height()) + size {
            return;
        }
        let scale = size as f32 / EM;
        let paint = paint(color);
        let mut x = at.x;
        for character in text.chars() {
            if let Some(path) = self.glyphs.entry((font, character)).or_insert_with(|| outline(font, character)) {
                let place = Transform::from_row(scale, 0.0, 0.0, -scale, x as f32, baseline as f32);
                self.pixmap.fill_path(path, &paint, FillRule::Winding, place, None);
            }
            x += font.advance(character) * size;
        }
    }
}

fn outline(font: Font, character: char) -> Option<Path> {
    let (face, glyph) = font.glyph(character);
    let mut pen = Pen(PathBuilder::new());
    face.outline_glyphs()
        .get(glyph)?
        .draw(DrawSettings::unhinted(Size::new(EM), LocationRef::default()), &mut pen)
        .ok()?;
    pen.0.finish()
}

struct Pen(PathBuilder);

impl OutlinePen for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.0.move_to(x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.0.line_to(x, y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.0.quad_to(x1, y1, x, y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.0.cubic_to(x1, y1, x2, y2, x, y);
    }

    fn close(&mut self) {
        self.0.close();
    }
}
