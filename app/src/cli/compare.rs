//! `mlirscope compare`: where a quantized model loses accuracy.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use mlirscope_core::analysis::accuracy::{
    AccuracyError, AccuracyOptions, CaveatKind, Column, Comparison, TensorError, decibels,
};
use mlirscope_core::eval::Program;
use mlirscope_core::files::{self, FileKind};
use mlirscope_core::view::graph::{Graph, View};
use mlirscope_core::view::scene::Overlay;

use super::evaluation::{InputArgs, LimitArgs, explain, explain_input};
use super::input::{open_source, read_module};
use super::picture::{Style, lay_out, picture_output, write_picture};
use super::{CommandOutcome, Failure, Terminal};

const LONGEST_NAME: usize = 40;

const EXAMPLES: &str = "\
Examples:
  mlirscope compare float.mlir int8.mlir --inputs in.npz   both models on the same inputs
  mlirscope compare int8.mlir                              each op against its own float version
  mlirscope compare float.mlir int8.mlir --csv errors.csv -o errors.png
  mlirscope compare int8.mlir --min-sqnr 20                exit 1 if an op adds more error than this";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, override_usage = "mlirscope compare [OPTIONS] [FLOAT] <QUANTIZED>")]
pub(super) struct Args {
    /// The float model and the quantized one, or the quantized one alone
    #[arg(value_name = "MODEL", num_args = 1..=2, required = true)]
    models: Vec<PathBuf>,
    /// Which module of each file, counted from 1
    #[arg(long, value_name = "N", default_value_t = 1)]
    module: usize,
    /// The function's name or exported name [default: @main, else the only public function]
    #[arg(long, value_name = "NAME")]
    entry: Option<String>,
    #[command(flatten)]
    inputs: InputArgs,
    /// Exit with 1 if the SQNR of the error that any op adds is below this
    #[arg(long, value_name = "DB", allow_negative_numbers = true)]
    min_sqnr: Option<f64>,
    /// How many of the worst tensors the report lists
    #[arg(long, value_name = "N", default_value_t = 20)]
    top: usize,
    /// Write every tensor's figures as CSV
    #[arg(long, value_name = "OUT.csv")]
    csv: Option<PathBuf>,
    /// Draw the quantized model with the error that each op adds; the extension picks png or svg
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    #[command(flatten)]
    style: Style,
    #[command(flatten)]
    limits: LimitArgs,
    /// Print JSON instead of a report
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: Args, terminal: &mut Terminal) -> Result<CommandOutcome, Failure> {
    let mut outputs = Vec::from_iter(args.csv.as_deref().map(|path| (path, FileKind::Csv)));
    outputs.extend(args.output.as_deref().map(picture_output).transpose()?);
    files::check_outputs(&outputs, &[args.models.clone(), args.inputs.files()].concat())?;
    let mut open = |path: &Path| -> Result<Arc<Program>, Failure> {
        Ok(Program::new(read_module(&open_source(path)?, args.module, terminal)?.into()))
    };
    let mut programs = args.models.iter().map(|path| open(path)).collect::<Result<Vec<_>, _>>()?;
    let quantized = programs.pop().ok_or("no model was given")?;
    let options = AccuracyOptions {
        entry: args.entry,
        inputs: args.inputs.given()?,
        made_up: args.inputs.made_up(&args.limits),
        limits: args.limits.limits(),
    };

    let comparison = terminal
        .with_progress("Comparing", |progress| Comparison::new(programs.first(), &quantized, &options, progress))
        .map_err(|cause| match (cause, programs.first()) {
            (AccuracyError::Stopped { in_float: true, stop, .. }, float) => {
                format!("in the float run, {}", explain(float.unwrap_or(&quantized), &stop))
            }
            (AccuracyError::Stopped { stop, .. }, _) => format!("in the quantized run, {}", explain(&quantized, &stop)),
            (AccuracyError::Inputs(cause), _) => explain_input(&cause),
            (cause, _) => format!("cannot compare {}: {cause}", quantized.module().source().name()),
        })?;
    if let Some(path) = &args.csv {
        files::write_atomically(path, |out| comparison.write_csv(out))
            .map_err(|cause| format!("cannot write {}: {cause}", path.display()))?;
    }
    if let Some(path) = &args.output {
        let float = comparison.float().map(|float| float.source().name());
        let overlay = Overlay::of_error(&comparison, Column::Added, float);
        let scene = lay_out(&Arc::new(Graph::new(comparison.quantized().clone())), &View::default(), terminal)?;
        write_picture(scene, Some(overlay), None, path, &args.style, terminal)?;
    }
    if args.json {
        terminal.json(&comparison.report());
    } else {
        print(&comparison, args.top, terminal);
    }
    let mut outcome = CommandOutcome::Clean;
    let worst = comparison.rows().first().and_then(|row| Some((row.op, row.added?)));
    if let Some(((op, added), least)) = worst.zip(args.min_sqnr).filter(|((_, added), least)| added.sqnr() < *least) {
        let added = decibels(added.sqnr());
        terminal.note(format_args!("{} adds error at {added}, below {least} dB", quantized.describe(op)));
        outcome = CommandOutcome::Finding;
    }
    for caveat in comparison.caveats().iter().filter(|caveat| args.json || caveat.kind != CaveatKind::SameWeights) {
        let is_error = caveat.kind == CaveatKind::Unsupported;
        terminal.note(format_args!("{}: {}", if is_error { "error" } else { "note" }, caveat.message));
        outcome = if is_error { CommandOutcome::Incomplete } else { outcome };
    }
    Ok(outcome)
}

fn print(comparison: &Comparison, top: usize, terminal: &mut Terminal) {
    let module = comparison.quantized();
    let rows = comparison.rows();
    let against = comparison.float().map_or("itself in float", |float| float.source().name());
    terminal.line(format_args!("{} against {against}", module.source().name()));
    for caveat in comparison.caveats().iter().filter(|caveat| caveat.kind == CaveatKind::SameWeights) {
        terminal.line(format_args!("  note: {}", caveat.message));
    }
    for (index, noise) in comparison.outputs().iter().enumerate() {
        let figures =
            noise.map(|noise| format!("SQNR {}, largest error {:.3e}", decibels(noise.sqnr()), noise.largest));
        terminal.line(format_args!("  out{index}  {}", figures.as_deref().unwrap_or("could not be compared")));
    }
    let cells = |row: &TensorError| -> Vec<String> {
        let mut name = comparison.layer_name(row).unwrap_or_default();
        if let Some((cut, _)) = name.char_indices().nth(LONGEST_NAME) {
            name.replace_range(cut.., "…");
        }
        let what = format!("%{} {} {name}", module.value(row.value).name(), comparison.op_name(row));
        let figures = Column::ALL.iter().map(|column| column.text(row));
        figures.chain([module.op(row.op).line().to_string(), what]).collect()
    };
    let titles = Column::ALL.iter().map(|column| column.title()).chain(["Line", "Tensor"]).map(str::to_owned).collect();
    let table: Vec<Vec<String>> = std::iter::once(titles).chain(rows.iter().take(top).map(cells)).collect();
    let width = |column: usize| table.iter().map(|cells| cells[column].chars().count()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..=Column::ALL.len()).map(width).collect();
    terminal.line("");
    for cells in &table {
        let figures: String = cells.iter().zip(&widths).map(|(cell, width)| format!("{cell:>width$}  ")).collect();
        terminal.line(format_args!("  {figures}{}", cells[widths.len()].trim_end()));
    }
    if rows.len() > top {
        terminal.line(format_args!("  … and {} more; --top, --csv and --json list them", rows.len() - top));
    }
    terminal.line("\nWorst first, by the error that each op adds. The first three columns are SQNR: lower is worse.");
}
