//! Writes a picture as PNG, SVG, JSON or DOT, with no display or GPU. Knows no op.

mod chart;
mod dot;
mod halves;
mod json;
mod raster;
mod svg;

use std::io;
use std::path::Path;

pub use halves::RightHalf;
use halves::RightOf;

use crate::files::write_atomically;
use crate::view::scene::{Color, Painter, Picture, Point, Rect, Stroke, Viewport};
use crate::{Cancelled, Progress};

/// Around a whole picture, and between it and its legend, in points.
const MARGIN: f64 = 20.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Png,
    Svg,
    /// The geometry of boxes and edges.
    Json,
    /// Boxes and edges for Graphviz to lay out.
    Dot,
}

impl Format {
    pub fn of_path(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "png" => Some(Self::Png),
            "svg" => Some(Self::Svg),
            "json" => Some(Self::Json),
            "dot" | "gv" => Some(Self::Dot),
            _ => None,
        }
    }
}

#[derive(Clone)]
pub struct ExportOptions {
    /// Pixels to a point, for PNG.
    pub scale: f64,
    /// The part of the scene to draw, for PNG and SVG; all of it if `None`.
    pub area: Option<Rect>,
    /// A larger PNG is refused.
    pub most_megapixels: u64,
    /// The other side of a comparison, for PNG and SVG.
    pub right: Option<RightHalf>,
}

impl Default for ExportOptions {
    fn default() -> Self {
        Self { scale: 2.0, area: None, most_megapixels: 2000, right: None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Saved {
    pub format: Format,
    /// In pixels for PNG, and otherwise in points.
    pub width: u64,
    pub height: u64,
}

#[derive(Debug, thiserror::Error)]
pub enum ExportError {
    #[error("its name must end in .png, .svg, .json or .dot")]
    UnknownFormat,
    #[error("the scale and the area must be finite and above zero")]
    BadOptions,
    #[error(
        "{width} × {height} pixels is past the limit of {limit}; a scale of {fitting_scale} fits, and SVG has no limit"
    )]
    TooLarge { width: u64, height: u64, limit: String, fitting_scale: f64 },
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// Writes the whole file or nothing, in the format that its extension names.
pub fn save(
    picture: &Picture,
    path: &Path,
    options: &ExportOptions,
    progress: &Progress,
) -> Result<Saved, ExportError> {
    let format = Format::of_path(path).ok_or(ExportError::UnknownFormat)?;
    let page = Page::new(picture, options)?;
    let (width, height) = match format {
        Format::Png => raster::size(&page, options).map(|(width, height)| (width.into(), height.into()))?,
        _ => (page.size.x.ceil() as u64, page.size.y.ceil() as u64),
    };
    write_atomically(path, |out| {
        match format {
            Format::Png => raster::write(&page, options, out, progress)?,
            Format::Svg => svg::write(&page, out)?,
            Format::Json => json::write(picture.scene(), out)?,
            Format::Dot => dot::write(picture, out)?,
        }
        Ok::<_, ExportError>(progress.report(1, 1)?)
    })?;
    Ok(Saved { format, width, height })
}

/// Draws into memory, up to 128 megapixels.
pub fn render(picture: &Picture, options: &ExportOptions) -> Result<image::RgbaImage, ExportError> {
    let options = ExportOptions { most_megapixels: options.most_megapixels.min(128), ..options.clone() };
    raster::render(&Page::new(picture, &options)?, &options)
}

/// A part of a picture with its legend beside it.
struct Page<'p> {
    picture: &'p Picture,
    area: Rect,
    size: Point,
    is_cropped: bool,
    /// It takes the end of `size`.
    right: Option<Box<Self>>,
}

impl<'p> Page<'p> {
    fn new(picture: &'p Picture, options: &'p ExportOptions) -> Result<Self, ExportError> {
        let left = Self::of_one(picture, options.area, options.scale)?;
        let Some(RightHalf { picture, area }) = &options.right else { return Ok(left) };
        let right = Self::of_one(picture, *area, options.scale)?;
        let size = Point { x: left.size.x + right.size.x, y: left.size.y.max(right.size.y) };
        Ok(Self { size, right: Some(Box::new(right)), ..left })
    }

    fn of_one(picture: &'p Picture, part: Option<Rect>, scale: f64) -> Result<Self, ExportError> {
        let area = part.unwrap_or_else(|| picture.scene().bounds().expand(MARGIN));
        let is_positive = |number: f64| number.is_finite() && number > 0.0;
        if !([scale, area.width, area.height].into_iter().all(is_positive) && (area.x + area.y).is_finite()) {
            return Err(ExportError::BadOptions);
        }
        let legend = picture.legend_size().map_or(Point::default(), |size| size.moved(2.0 * MARGIN, 2.0 * MARGIN));
        let size = Point { x: area.width + legend.x, y: area.height.max(legend.y) };
        Ok(Self { picture, area, size, is_cropped: part.is_some(), right: None })
    }

    fn background(&self) -> Color {
        self.picture.look().theme.palette().canvas
    }

    /// Draws `height` points of the page from `top` down, with `top` at the output's origin.
    fn draw(&self, top: f64, height: f64, scale: f64, painter: &mut dyn Painter) {
        let area = Rect { y: self.area.y + top, width: self.area.width, height, ..self.area };
        let viewport = Viewport { area, zoom: scale };
        self.picture.draw_in_full(viewport, painter);
        if self.is_cropped && self.size.x > area.width {
            let column = Rect {
                x: area.width * scale,
                y: 0.0,
                width: (self.size.x - area.width) * scale + 1.0,
                height: height * scale,
            };
            painter.rect(column, 0.0, self.background(), None);
        }
        self.picture.draw_legend(Point { x: (area.width + MARGIN) * scale, y: (MARGIN - top) * scale }, scale, painter);
        if let Some(right) = &self.right {
            let left = (self.size.x - right.size.x) * scale;
            right.draw(top, height, scale, &mut RightOf { left, painter });
            let divider = Stroke::solid(scale, self.picture.look().theme.palette().edge);
            painter.line(&[0.0, height * scale].map(|y| Point { x: left, y }), divider);
        }
    }
}

fn hex(color: Color) -> String {
    format!("#{:02x}{:02x}{:02x}", color.r, color.g, color.b)
}

/// Hundredths of a point are finer than any output, and keep files short.
fn rounded(number: f64) -> f64 {
    (number * 100.0).round() / 100.0
}
