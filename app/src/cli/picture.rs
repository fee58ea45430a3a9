//! The flags, checks and messages shared by the subcommands that write a picture.

use std::path::Path;
use std::sync::Arc;

use clap::ValueEnum;
use mlirscope_core::files::FileKind;
use mlirscope_core::report::Illustration;
use mlirscope_core::view::export::{self, ExportError, ExportOptions, Format, RightHalf};
use mlirscope_core::view::graph::{Graph, View};
use mlirscope_core::view::scene::{Look, Overlay, Picture, Rect, Scene, Theme};

use super::{Failure, Terminal};

#[derive(clap::Args)]
pub(super) struct Style {
    /// The picture's colours
    #[arg(long, value_enum, default_value_t = Shade::Light)]
    theme: Shade,
    /// Pixels to a point, for PNG
    #[arg(long, default_value_t = ExportOptions::default().scale, value_parser = positive)]
    scale: f64,
    /// Refuse a PNG larger than this
    #[arg(long, value_name = "N", default_value_t = ExportOptions::default().most_megapixels)]
    max_megapixels: u64,
}

#[derive(Clone, Copy, ValueEnum)]
enum Shade {
    Light,
    Dark,
}

fn positive(text: &str) -> Result<f64, String> {
    text.parse()
        .ok()
        .filter(|&number: &f64| number.is_finite() && number > 0.0)
        .ok_or("expected a number above 0".into())
}

pub(super) fn lay_out(graph: &Arc<Graph>, view: &View, terminal: &mut Terminal) -> Result<Arc<Scene>, Failure> {
    Ok(Arc::new(terminal.with_progress("Laying out", |progress| Scene::build(graph, view, None, progress))?))
}

/// Lays a finding out, and writes it as [`write_picture`] does.
pub(super) fn draw(
    finding: &Illustration,
    output: &Path,
    style: &Style,
    terminal: &mut Terminal,
) -> Result<(), Failure> {
    let (scene, overlay) = terminal.with_progress("Laying out", |progress| finding.lay_out(progress))?;
    write_picture(scene, overlay, None, output, style, terminal)
}

/// A picture's path as an entry for `files::check_outputs`, unless its extension names no format.
pub(super) fn picture_output(path: &Path) -> Result<(&Path, FileKind), Failure> {
    let kind = Format::of_path(path).and(FileKind::of_name(path));
    Ok((path, kind.ok_or_else(|| format!("cannot write {}: {}", path.display(), ExportError::UnknownFormat))?))
}

/// Writes a scene, or an `area` of it, in the format that the output's extension names, and says so.
pub(super) fn write_picture(
    scene: Arc<Scene>,
    overlay: Option<Overlay>,
    area: Option<Rect>,
    output: &Path,
    style: &Style,
    terminal: &mut Terminal,
) -> Result<(), Failure> {
    let options = ExportOptions { area, ..style.options() };
    save(&style.picture(scene, overlay), &options, output, terminal)
}

/// The same for two scenes, side by side.
pub(super) fn write_halves(
    halves: [(Arc<Scene>, Overlay); 2],
    output: &Path,
    style: &Style,
    terminal: &mut Terminal,
) -> Result<(), Failure> {
    let [left, right] = halves.map(|(scene, overlay)| style.picture(scene, Some(overlay)));
    let options = ExportOptions { right: Some(RightHalf { picture: Arc::new(right), area: None }), ..style.options() };
    save(&left, &options, output, terminal)
}

impl Style {
    pub(super) fn theme(&self) -> Theme {
        if matches!(self.theme, Shade::Dark) { Theme::Dark } else { Theme::Light }
    }

    fn picture(&self, scene: Arc<Scene>, overlay: Option<Overlay>) -> Picture {
        Picture::new(scene, Look { theme: self.theme(), overlay: overlay.map(Arc::new), ..Look::default() })
    }

    fn options(&self) -> ExportOptions {
        ExportOptions { scale: self.scale, most_megapixels: self.max_megapixels, ..ExportOptions::default() }
    }
}

fn save(picture: &Picture, options: &ExportOptions, output: &Path, terminal: &mut Terminal) -> Result<(), Failure> {
    let saved = terminal.with_progress("Writing", |progress| export::save(picture, output, options, progress));
    let saved = saved.map_err(|cause| {
        let is_limit = matches!(cause, ExportError::TooLarge { .. });
        let advice =
            if is_limit { " (set `--scale`, or raise the limit on megapixels with `--max-megapixels`)" } else { "" };
        format!("cannot write {}: {cause}{advice}", output.display())
    })?;
    let size = match saved.format {
        Format::Png => format!(", {} × {} pixels", saved.width, saved.height),
        Format::Dot => String::new(),
        _ => format!(", {} × {} points", saved.width, saved.height),
    };
    terminal.note(format_args!("wrote {}{size}", output.display()));
    Ok(())
}
