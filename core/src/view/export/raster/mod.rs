//! A page as pixels. A large one is drawn and compressed band by band, so memory stays small whatever its size.

mod painter;

use std::io::{self, Write};

use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{DynamicImage, RgbaImage};
pub(super) use painter::RasterPainter;

use super::{ExportError, ExportOptions, Page};
use crate::Progress;

/// Most programs refuse a PNG with a longer side.
const LONGEST_SIDE: f64 = 1_000_000.0;
/// A page of up to this many pixels is drawn at once.
const BAND_PIXELS: u32 = 1 << 20;
/// What crosses a band is painted for each, so a very wide page has larger bands.
const LEAST_ROWS: u32 = 32;

pub(super) fn size(page: &Page<'_>, options: &ExportOptions) -> Result<(u32, u32), ExportError> {
    let [width, height] = [page.size.x, page.size.y].map(|side| (side * options.scale).ceil());
    let by_side = LONGEST_SIDE / width.max(height);
    let by_area = (options.most_megapixels as f64 * 1e6 / (width * height)).sqrt();
    if by_side.min(by_area) >= 1.0 {
        return Ok((width as u32, height as u32));
    }
    let limit =
        if by_side < by_area { "a million a side".into() } else { format!("{} megapixels", options.most_megapixels) };
    let fitting_scale = (options.scale * by_side.min(by_area) * 0.995 * 1000.0).floor() / 1000.0;
    Err(ExportError::TooLarge { width: width as u64, height: height as u64, limit, fitting_scale })
}

fn draw_band(page: &Page<'_>, scale: f64, top: u32, painter: &mut RasterPainter) {
    painter.clear(page.background());
    page.draw(f64::from(top) / scale, f64::from(painter.height()) / scale, scale, painter);
}

pub(super) fn render(page: &Page<'_>, options: &ExportOptions) -> Result<RgbaImage, ExportError> {
    let (width, height) = size(page, options)?;
    let mut painter = RasterPainter::new(width, height).ok_or(ExportError::BadOptions)?;
    draw_band(page, options.scale, 0, &mut painter);
    RgbaImage::from_raw(width, height, painter.into_pixels()).ok_or(ExportError::BadOptions)
}

pub(super) fn write(
    page: &Page<'_>,
    options: &ExportOptions,
    out: &mut dyn Write,
    progress: &Progress,
) -> Result<(), ExportError> {
    let (width, height) = size(page, options)?;
    let rows = (BAND_PIXELS / width).max(LEAST_ROWS);
    if rows >= height {
        let encoder = PngEncoder::new_with_quality(out, CompressionType::Default, FilterType::Up);
        let whole = DynamicImage::from(render(page, options)?).into_rgb8();
        return Ok(whole.write_with_encoder(encoder).map_err(io::Error::other)?);
    }
    let mut encoder = png::Encoder::new(out, width, height);
    encoder.set_color(png::ColorType::Rgba);
    // Careful compression is worth its time for a picture that will be passed around.
    let is_vast = u64::from(width) * u64::from(height) > 64 << 20;
    encoder.set_deflate_compression(png::DeflateCompression::Level(if is_vast { 2 } else { 6 }));
    encoder.set_filter(png::Filter::Up);
    let mut writer = encoder.write_header().map_err(io::Error::from)?;
    let mut stream = writer.stream_writer_with_size(1 << 16).map_err(io::Error::from)?;
    let mut painter = RasterPainter::new(width, rows).ok_or(ExportError::BadOptions)?;
    for top in (0..height).step_by(rows as usize) {
        progress.report(top as usize, height as usize)?;
        draw_band(page, options.scale, top, &mut painter);
        stream.write_all(&painter.pixels()[..4 * (width * rows.min(height - top)) as usize])?;
    }
    stream.finish().map_err(io::Error::from)?;
    Ok(writer.finish().map_err(io::Error::from)?)
}
