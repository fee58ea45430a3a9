//! `mlirscope compare`: where a quantized model loses accuracy, and what to keep in float.

mod keeping;
mod report;

use std::path::PathBuf;

use keeping::KeepingArgs;
use mlirscope_core::analysis::accuracy::{AccuracyError, AccuracyOptions, CaveatKind, Comparison, Mix, decibels};

use mlirscope_core::files::{self, FileKind};
use mlirscope_core::ir::OpId;
use mlirscope_core::report::{Illustration, Reproducer, ReproducerKind};
use mlirscope_core::view::graph::{BoxKey, Expansion, Graph, View, ViewScope};
use mlirscope_core::view::scene::Overlay;

use super::evaluation::{EntryArgs, InputArgs, LimitArgs, PrecisionArgs, explain, explain_input};
use super::input::search;
use super::output::write_file;
use super::picture::{Style, draw, picture_output};
use super::reproducer::ReproducerArgs;
use super::{CommandOutcome, Failure, Terminal};

const EXAMPLES: &str = "\
Examples:
  mlirscope compare float.tflite int8.tflite --inputs samples.npz   rank the ops by what the outputs lose
  mlirscope compare float.tflite int8.tflite --inputs photos/ --keep-float names.txt --target-cosine 0.99
  mlirscope compare float.tflite int8.tflite --inputs samples.npz --in-float op:softmax
  mlirscope compare float.tflite int8.tflite --inputs samples.npz --reproducer bug/
  mlirscope compare float.tflite --precision f16 --inputs samples.npz
  mlirscope compare int8.mlir --csv errors.csv -o worst.png --crop 3
  mlirscope compare int8.mlir --min-sqnr 20                          exit 1 if an op adds more error than this

--inputs also takes a set of samples: arrays with more rows than the model takes, or a folder of arrays or images.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, override_usage = "mlirscope compare [OPTIONS] [FLOAT] <QUANTIZED>")]
pub(super) struct Args {
    /// The float model and the quantized one, or the quantized one alone
    #[arg(value_name = "MODEL", num_args = 1..=2, required = true)]
    models: Vec<PathBuf>,
    #[command(flatten)]
    entry: EntryArgs,
    #[command(flatten)]
    inputs: InputArgs,
    #[command(flatten)]
    precision: PrecisionArgs,
    #[command(flatten)]
    keeping: KeepingArgs,
    /// Scales the work of ranking and searching; 0 ranks by each op's own error, which is quickest
    #[arg(long, value_name = "X", default_value_t = 1.0, value_parser = effort)]
    effort: f64,
    /// Exit with 1 if the SQNR of the error that any op adds is below this
    #[arg(long, value_name = "DB", allow_negative_numbers = true)]
    min_sqnr: Option<f64>,
    /// How many of the worst tensors the report lists
    #[arg(long, value_name = "N", default_value_t = 20)]
    top: usize,
    /// Write every tensor's figures as CSV
    #[arg(long, value_name = "OUT.csv")]
    csv: Option<PathBuf>,
    /// Draw the quantized model with the effect of each op; the extension picks png or svg
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Draw only the N worst ops, and those next to them
    #[arg(long, value_name = "N", requires = "output")]
    crop: Option<std::num::NonZeroUsize>,
    /// Draw only the ops that a search finds, such as `loc:layer0/`
    #[arg(long, value_name = "QUERY", requires = "output", conflicts_with = "crop", allow_hyphen_values = true)]
    select: Option<String>,
    #[command(flatten)]
    style: Style,
    #[command(flatten)]
    reproducer: ReproducerArgs,
    #[command(flatten)]
    limits: LimitArgs,
    /// Print JSON instead of a report
    #[arg(long)]
    json: bool,
}

fn effort(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|it| (0.0..=1e6).contains(it)).ok_or("expected a number from 0 to a million")
}

pub(super) fn run(args: Args, terminal: &mut Terminal) -> Result<CommandOutcome, Failure> {
    let mut outputs = args.keeping.outputs()?;
    outputs.extend(args.csv.as_deref().map(|path| (path, FileKind::Csv)));
    outputs.extend(args.output.as_deref().map(picture_output).transpose()?);
    let inputs = [args.models.clone(), args.inputs.files()].concat();
    files::check_outputs(&outputs, &inputs)?;
    let folder = args.reproducer.check(ReproducerKind::Extract, inputs)?;

    let mut programs = args.models.iter().map(|path| args.entry.open(path, terminal)).collect::<Result<Vec<_>, _>>()?;
    let quantized = programs.pop().ok_or("no model was given")?;
    let float = programs.first();
    let graph = std::cell::LazyCell::new(|| Graph::new(quantized.module().clone()));
    let in_float = args.keeping.in_float.as_ref().map(|query| search(&graph, query)).transpose()?;
    let selected = args.select.as_ref().map(|query| search(&graph, query)).transpose()?;
    let options = AccuracyOptions {
        entry: args.entry.name.clone(),
        inputs: args.inputs.given()?,
        made_up: args.inputs.made_up(&args.limits),
        limits: args.limits.limits(),
        precision: args.precision.precision(),
        effort: args.effort,
    };
    let explained = |cause| match cause {
        AccuracyError::Stopped { in_float: true, stop, .. } => {
            format!("in the float run, {}", explain(float.unwrap_or(&quantized), &stop))
        }
        AccuracyError::Stopped { stop, .. } => format!("in the quantized run, {}", explain(&quantized, &stop)),
        AccuracyError::Inputs(cause) => explain_input(&cause),
        cause @ AccuracyError::Unmixable(_) => cause.to_string(),
        cause => format!("cannot compare {}: {cause}", quantized.module().source().name()),
    };

    let compare = |progress: &_| Comparison::new(float, &quantized, &options, progress);
    let comparison = terminal.with_progress("Comparing", compare).map_err(explained)?;
    if !args.json {
        report::print(&comparison, args.top, terminal);
    }
    let try_out = |ops: Vec<OpId>| {
        let ops = ops.into_iter().collect();
        terminal.with_progress("Trying", |progress| comparison.mixer()?.confirm(&ops, progress))
    };
    let tried = in_float.map(try_out).transpose().map_err(explained)?;
    let seek = |target| terminal.with_progress("Searching", |progress| comparison.cure(target, progress));
    let cure = args.keeping.target().map(seek).transpose().map_err(explained)?;
    if args.json {
        terminal.json(&comparison.report(tried.as_ref(), cure.as_ref()));
    } else {
        tried.iter().for_each(|mix| report::print_mix(mix, terminal));
        cure.iter().for_each(|cure| report::print_cure(cure, terminal));
    }
    let mut outcome = match &cure {
        Some(cure) => args.keeping.write(&comparison, cure, args.style.theme(), terminal)?,
        None => CommandOutcome::Clean,
    };
    if let Some(path) = &args.csv {
        write_file(path, terminal, |out| comparison.write_csv(out))?;
    }
    if let Some(path) = &args.output {
        let cropped = args.crop.map(|worst| comparison.around(comparison.rows().iter().take(worst.get())));
        let mix = cure.as_ref().map(|cure| &cure.chosen).or(tried.as_ref());
        draw(&illustration(&comparison, mix, selected.or(cropped)), path, &args.style, terminal)?;
    }
    if let Some(folder) = folder {
        let start = comparison.first_run()?;
        let made = terminal.with_progress("Extracting", |it| Reproducer::of_loss(&comparison, None, &start, it));
        folder.write(&made?, terminal)?;
    }
    let added = comparison.rows().iter().filter_map(|row| Some((row.op, row.added?.sqnr())));
    if let Some(((op, sqnr), least)) = added.min_by(|a, b| a.1.total_cmp(&b.1)).zip(args.min_sqnr)
        && sqnr < least
    {
        terminal.note(format_args!("{} adds error at {}, below {least} dB", quantized.describe(op), decibels(sqnr)));
        outcome = if outcome == CommandOutcome::Clean { CommandOutcome::Finding } else { outcome };
    }
    for caveat in comparison.caveats().iter().filter(|caveat| args.json || caveat.kind != CaveatKind::SameWeights) {
        let is_error = caveat.kind == CaveatKind::Unsupported;
        terminal.note(format_args!("{}: {}", if is_error { "error" } else { "note" }, caveat.message));
        outcome = if is_error { CommandOutcome::Incomplete } else { outcome };
    }
    Ok(outcome)
}

fn illustration(comparison: &Comparison, mix: Option<&Mix>, only: Option<Vec<OpId>>) -> Illustration {
    let float = comparison.float().map(|float| float.source().name());
    let overlay = Overlay::of_error(comparison, comparison.ranked_by(), float, mix);
    let worst = comparison.rows().first().filter(|_| only.is_none()).map(|row| row.op);
    let mut view = View::default();
    if let Some(ops) = only {
        view.scope = ViewScope::Selection(ops.into_iter().map(BoxKey::of_op).collect());
        view.expansion = Expansion::All;
    }
    Illustration::new(comparison.quantized(), Some(overlay), worst).in_view(view)
}
