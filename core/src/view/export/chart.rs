//! A chart as PNG or SVG.

use std::io::{self, Cursor, Write};

use super::raster::RasterPainter;
use super::svg;
use crate::view::cure_chart::CureChart;

/// Pixels to a point.
const SCALE: f64 = 2.0;

impl CureChart<'_> {
    pub fn write_svg(&self, out: &mut dyn Write) -> io::Result<()> {
        svg::write_drawing(self.size, self.theme.palette().canvas, out, &|painter| self.draw(1.0, painter))
    }

    pub fn write_png(&self, out: &mut dyn Write) -> io::Result<()> {
        let [width, height] = [self.size.x, self.size.y].map(|side| (side * SCALE) as u32);
        let mut painter = RasterPainter::new(width, height).ok_or(io::ErrorKind::InvalidInput)?;
        painter.clear(self.theme.palette().canvas);
        self.draw(SCALE, &mut painter);
        let mut png = Cursor::new(Vec::new());
        let colours = image::ColorType::Rgba8;
        image::write_buffer_with_format(&mut png, painter.pixels(), width, height, colours, image::ImageFormat::Png)
            .map_err(io::Error::other)?;
        out.write_all(png.get_ref())
    }
}
