//! The flags that keep ops in float, and the files that they write.

use std::path::{Path, PathBuf};

use mlirscope_core::analysis::accuracy::{Comparison, Cure, CureOutcome};
use mlirscope_core::files::FileKind;
use mlirscope_core::view::cure_chart::CureChart;
use mlirscope_core::view::scene::Theme;

use crate::cli::output::write_file;
use crate::cli::{CommandOutcome, Failure, Terminal};

#[derive(clap::Args)]
pub(super) struct KeepingArgs {
    /// Search for the cheapest ops to keep in float, and write their names for the converter's `denylisted_nodes`
    #[arg(long, value_name = "NAMES.txt")]
    keep_float: Option<PathBuf>,
    /// The cosine that the search must reach [default: 0.99]
    #[arg(long, value_name = "X", value_parser = cosine)]
    target_cosine: Option<f64>,
    /// Draw the search's accuracy against its cost; the extension picks png or svg
    #[arg(long, value_name = "OUT")]
    plot: Option<PathBuf>,
    /// Also measure with the ops that a search finds in float, such as `op:softmax` or `loc:layer0/`
    #[arg(long, value_name = "QUERY", allow_hyphen_values = true)]
    pub(super) in_float: Option<String>,
}

fn cosine(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|&it| it > 0.0 && it <= 1.0).ok_or("expected a number above 0 and up to 1, such as 0.99")
}

impl KeepingArgs {
    /// `None` unless a search is asked for.
    pub(super) fn target(&self) -> Option<f64> {
        let is_asked = self.keep_float.is_some() || self.plot.is_some();
        self.target_cosine.or(is_asked.then_some(Cure::USUAL_TARGET))
    }

    pub(super) fn outputs(&self) -> Result<Vec<(&Path, FileKind)>, Failure> {
        let plot = self.plot.as_deref().map(|path| match FileKind::of_name(path) {
            Some(kind @ (FileKind::Png | FileKind::Svg)) => Ok((path, kind)),
            _ => Err(format!("cannot write {}: its name must end in .png or .svg", path.display())),
        });
        Ok(plot.transpose()?.into_iter().chain(self.keep_float.as_deref().map(|path| (path, FileKind::Txt))).collect())
    }

    pub(super) fn write(
        &self,
        comparison: &Comparison,
        cure: &Cure,
        theme: Theme,
        terminal: &mut Terminal,
    ) -> Result<CommandOutcome, Failure> {
        if let Some(path) = &self.plot {
            let chart = CureChart::new(cure, None, CureChart::PAGE, theme);
            let is_png = FileKind::of_name(path) == Some(FileKind::Png);
            write_file(path, terminal, |out| if is_png { chart.write_png(out) } else { chart.write_svg(out) })?;
        }
        if cure.outcome == CureOutcome::Unreachable {
            let list = self.keep_float.as_ref().map(|path| format!(", so {} is not written", path.display()));
            terminal.note(format_args!("the target cannot be reached{}", list.unwrap_or_default()));
            return Ok(CommandOutcome::Finding);
        }
        let Some(path) = &self.keep_float else { return Ok(CommandOutcome::Clean) };
        let list = comparison.denylist(&cure.chosen);
        write_file(path, terminal, |out| list.write(out))?;
        if !list.names.is_empty() {
            terminal.note("note: give its lines to the converter as QuantizationDebugOptions(denylisted_nodes=…)");
        }
        let Some(shortfall) = list.shortfall() else { return Ok(CommandOutcome::Clean) };
        terminal.note(format_args!("error: {shortfall}"));
        Ok(CommandOutcome::Incomplete)
    }
}
