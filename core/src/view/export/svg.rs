//! A page as SVG. Text stays text, held to the width that the scene measured in case the viewer lacks the font.

use std::fmt::{self, Display};
use std::io::{self, Write};

use super::{Page, hex, rounded};
use crate::view::scene::{Color, Font, Painter, Point, Rect, Stroke};

const STYLE: &str = "text{font-family:Inter,'Helvetica Neue',Arial,sans-serif;white-space:pre}\
    .strong{font-weight:600}polyline{fill:none;stroke-linejoin:round}";

struct SvgPainter<'w> {
    out: &'w mut dyn Write,
    /// The first failure; later writes are skipped.
    result: io::Result<()>,
}

pub(super) fn write(page: &Page<'_>, out: &mut dyn Write) -> io::Result<()> {
    write_drawing(page.size, page.background(), out, &|painter| page.draw(0.0, page.size.y.ceil(), 1.0, painter))
}

pub(super) fn write_drawing(
    size: Point,
    background: Color,
    out: &mut dyn Write,
    draw: &dyn Fn(&mut dyn Painter),
) -> io::Result<()> {
    let [width, height] = [size.x, size.y].map(f64::ceil);
    let frame = format!(r#"width="{width}" height="{height}""#);
    writeln!(
        out,
        r#"<svg xmlns="http://www.w3.org/2000/svg" {frame} viewBox="0 0 {width} {height}" xml:space="preserve">"#
    )?;
    writeln!(out, r#"<style>{STYLE}</style><rect {frame} fill="{}"/>"#, hex(background))?;
    let mut painter = SvgPainter { out, result: Ok(()) };
    draw(&mut painter);
    painter.put(format_args!("</svg>"));
    painter.result
}

fn spell_points(points: &[Point]) -> impl Display {
    fmt::from_fn(move |f| points.iter().try_for_each(|point| write!(f, "{},{} ", rounded(point.x), rounded(point.y))))
}

fn spell_stroke(stroke: Option<Stroke>) -> impl Display {
    fmt::from_fn(move |f| {
        let Some(Stroke { width, color, dash }) = stroke else { return Ok(()) };
        write!(f, r#" stroke="{}" stroke-width="{}""#, hex(color), rounded(width))?;
        dash.map_or(Ok(()), |[on, off]| write!(f, r#" stroke-dasharray="{} {}""#, rounded(on), rounded(off)))
    })
}

impl SvgPainter<'_> {
    fn put(&mut self, element: fmt::Arguments<'_>) {
        if self.result.is_ok() {
            self.result = writeln!(self.out, "{element}");
        }
    }
}

impl Painter for SvgPainter<'_> {
    fn rect(&mut self, rect: Rect, radius: f64, fill: Color, outline: Option<Stroke>) {
        let [x, y, width, height, radius] = [rect.x, rect.y, rect.width, rect.height, radius].map(rounded);
        let fill = if fill.a == 0 { "none".into() } else { hex(fill) };
        let stroke = spell_stroke(outline);
        self.put(format_args!(
            r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" rx="{radius}" fill="{fill}"{stroke}/>"#
        ));
    }

    fn line(&mut self, points: &[Point], stroke: Stroke) {
        self.put(format_args!(r#"<polyline points="{}"{}/>"#, spell_points(points), spell_stroke(Some(stroke))));
    }

    fn polygon(&mut self, points: &[Point], fill: Color) {
        self.put(format_args!(r#"<polygon points="{}" fill="{}"/>"#, spell_points(points), hex(fill)));
    }

    fn text(&mut self, at: Point, text: &str, font: Font, size: f64, color: Color) {
        let [x, y, width] = [at.x, at.y + size * Font::BASELINE, font.width(text, size)].map(rounded);
        let class = if font == Font::Strong { r#" class="strong""# } else { "" };
        let fill = hex(color);
        let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
        let fit = format_args!(r#"textLength="{width}" lengthAdjust="spacingAndGlyphs""#);
        self.put(format_args!(r#"<text x="{x}" y="{y}" font-size="{size}" fill="{fill}" {fit}{class}>{text}</text>"#));
    }
}
