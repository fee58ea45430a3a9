//! `mlirscope bisect`: the first pass, and the first op there, that change a model's results.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use mlirscope_core::analysis::bisect::{
    BisectOptions, Bisection, Culprit, Deviation, Tolerances, Trial, Verdict, bisect,
};
use mlirscope_core::analysis::diff::{Diff, Merged};
use mlirscope_core::analysis::dump::Dump;
use mlirscope_core::eval::InputOrigin;
use mlirscope_core::files::check_outputs;
use mlirscope_core::view::graph::{BoxKey, Graph, Grouping, View};
use serde_json::{Value, json};

use super::evaluation::{InputArgs, LimitArgs};
use super::passes::open_dump;
use super::picture::{Style, lay_out, picture_output, write_picture};
use super::{Failure, Outcome, Terminal};

/// Elements of the wrong tensor listed beside the right one.
const MOST_LISTED: usize = 6;

const EXAMPLES: &str = "\
Examples:
  mlirscope bisect passes.log                  on made-up inputs
  mlirscope bisect dump/ --inputs in.npz --rtol 1e-2
  mlirscope bisect passes.log -o fault.png";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// A log of --mlir-print-ir-*, a dump folder, or several files; `-` is standard input
    #[arg(value_name = "LOG_OR_DIR", required = true)]
    paths: Vec<PathBuf>,
    /// The function to run, as the first snapshot names it [default: @main, else the only public function]
    #[arg(long, value_name = "NAME")]
    entry: Option<String>,
    /// How far a float may move, as a share of its size
    #[arg(long, value_name = "X", default_value_t = Tolerances::default().relative, value_parser = tolerance)]
    rtol: f64,
    /// How far a float may move, added to --rtol
    #[arg(long, value_name = "X", default_value_t = Tolerances::default().absolute, value_parser = tolerance)]
    atol: f64,
    /// How many steps a quantized result, or one narrower than f32, may move
    #[arg(long, value_name = "X", default_value_t = Tolerances::default().steps, value_parser = tolerance)]
    steps: f64,
    #[command(flatten)]
    inputs: InputArgs,
    #[command(flatten)]
    limits: LimitArgs,
    /// Draw what the faulty pass changed, with the first wrong op marked; the extension picks png or svg
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    #[command(flatten)]
    style: Style,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

fn tolerance(word: &str) -> Result<f64, &'static str> {
    word.parse().ok().filter(|value: &f64| value.is_finite() && *value >= 0.0).ok_or("expected a number from 0 up")
}

fn options(args: &Args) -> Result<BisectOptions, Failure> {
    let mut options = BisectOptions::default();
    options.inputs = args.inputs.given()?;
    (options.entry, options.limits) = (args.entry.clone(), args.limits.limits());
    (options.tolerances.relative, options.tolerances.absolute, options.tolerances.steps) =
        (args.rtol, args.atol, args.steps);
    options.made_up = args.inputs.made_up(&args.limits);
    Ok(options)
}

fn made_up(found: &Bisection) -> Vec<String> {
    let inputs = found.inputs.iter().enumerate().filter(|(_, origin)| matches!(origin, InputOrigin::MadeUp { .. }));
    inputs.map(|(index, _)| format!("arg{index}")).collect()
}

fn to_json(dump: &Dump, found: &Bisection) -> Value {
    let pass = |index: usize| dump.snapshots()[index].pass.as_deref();
    // JSON has no infinity: `largest` is null for a difference in shape or in NaNs.
    let error = |it: Deviation| json!({"largest": it.largest, "steps": it.steps, "outliers": it.outliers});
    let culprit = |it: &Culprit| {
        json!({
            "snapshot": it.snapshot + 1, "pass": it.author.and_then(pass), "op": it.op_name, "line": it.line,
            "file": dump.snapshots()[it.snapshot].file, "reference": it.reference + 1, "error": error(it.deviation),
            "differences": it.differences.iter().map(ToString::to_string).collect::<Vec<_>>(),
            "notes": it.notes,
        })
    };
    let trial = |(index, it): (usize, &Trial)| {
        let verdict = match it.verdict {
            Verdict::Reference => "reference",
            Verdict::Sound => "sound",
            Verdict::Quantizes => "quantizes",
            Verdict::Accumulates => "accumulates",
            Verdict::Differs => "differs",
            _ => "skipped",
        };
        json!({"snapshot": index + 1, "pass": pass(index), "verdict": verdict, "error": it.step.map(error), "total_error": it.total.map(error)})
    };
    let skipped =
        found.skipped().map(|(index, reason)| json!({"snapshot": index + 1, "pass": pass(index), "reason": reason}));
    json!({
        "culprit": found.culprit.as_ref().map(culprit),
        "skipped": skipped.collect::<Vec<_>>(),
        "snapshots": found.trials.iter().enumerate().map(trial).collect::<Vec<_>>(),
        "entry": found.entry,
        "made_up": made_up(found),
    })
}

fn side_by_side(culprit: &Culprit, terminal: &mut Terminal) {
    let Culprit { expected, actual, .. } = culprit;
    if expected.shape() != actual.shape() {
        return terminal.line(format_args!("  expected {}, found {}", expected.type_text(), actual.type_text()));
    }
    terminal.line(format_args!("  {:20} {:>14} {:>14}", "at", "expected", "found"));
    for index in culprit.worst(MOST_LISTED) {
        let (at, [old, new]) =
            (format!("{:?}", culprit.position(index)), [expected, actual].map(|it| it.real_at(index)));
        terminal.line(format_args!("  {at:20} {:>14?} {:>14?}", old as f32, new as f32));
    }
}

fn pass_title<'a>(dump: &'a Dump, culprit: &Culprit) -> &'a str {
    culprit.author.map_or("a pass that printed nothing", |author| dump.snapshots()[author].title())
}

fn print_culprit(dump: &Dump, culprit: &Culprit, terminal: &mut Terminal) {
    let (number, snapshot) = (culprit.snapshot + 1, &dump.snapshots()[culprit.snapshot]);
    let pass = pass_title(dump, culprit);
    terminal.line(format_args!("The results first differ in snapshot {number}, after {pass}."));
    if culprit.reference + 1 < culprit.snapshot {
        let first = culprit.reference + 2;
        terminal.line(format_args!(
            "Snapshots {first} to {} were skipped, so the fault may be in one of them.",
            number - 1
        ));
    }
    terminal.line(format_args!(
        "The first wrong value is that of {} at {}:{}.",
        culprit.op_name, snapshot.file, culprit.line
    ));
    culprit.differences.iter().for_each(|difference| terminal.line(format_args!("  {difference}")));
    culprit.notes.iter().for_each(|note| terminal.line(note));
    let Deviation { outliers, .. } = culprit.deviation;
    terminal.line(format_args!(
        "{outliers} of {} elements are wrong; largest error: {}",
        culprit.actual.len(),
        culprit.deviation
    ));
    side_by_side(culprit, terminal);
}

fn print(dump: &Dump, found: &Bisection, terminal: &mut Terminal) {
    let titles: Vec<String> = dump.snapshots().iter().map(ToString::to_string).collect();
    let width = titles.iter().map(|title| title.chars().count()).max().unwrap_or(0).min(70);
    for (index, trial) in found.trials.iter().enumerate() {
        terminal.line(format_args!("{:>4}  {:width$}  {trial}", index + 1, titles[index]));
    }
    terminal.line("");
    let skipped = found.skipped().count();
    match &found.culprit {
        Some(culprit) => print_culprit(dump, culprit, terminal),
        None if skipped == 0 && found.is_conclusive() => terminal.line("No pass changes the results."),
        None if found.trials.len() - skipped > 1 => {
            terminal
                .line(format_args!("The snapshots that ran agree. {skipped} of {} were skipped.", found.trials.len()));
        }
        None => {}
    }
    match made_up(found).as_slice() {
        [] => {}
        [only] => terminal.line(format_args!("{only} is made up; a fault may show only on real --inputs.")),
        many => {
            terminal.line(format_args!("{} inputs are made up; a fault may show only on real --inputs.", many.len()))
        }
    }
}

fn draw(dump: &Dump, culprit: &Culprit, output: &Path, style: &Style, terminal: &mut Terminal) -> Result<(), Failure> {
    let merged = Merged::new(Arc::new(Diff::new(dump.module(culprit.reference)?, dump.module(culprit.snapshot)?)));
    let wrong = merged.module().op(merged.of_after(culprit.op).ok_or("the wrong op is not in its snapshot")?);
    let title = format!("{}: snapshot {} → {}", pass_title(dump, culprit), culprit.reference + 1, culprit.snapshot + 1);
    let mut overlay = merged.overlay(&title);
    overlay.mark_culprit(wrong.id());
    let mut view = View::default();
    // The wrong op need not be one that changed, and must show all the same.
    if let Grouping::Fold { ops, label } = merged.folding() {
        let ops = ops.iter().copied().filter(|&op| !merged.module().op(op).contains(wrong.id())).collect();
        view.grouping = Grouping::Fold { ops, label };
    }
    wrong.ancestors().for_each(|around| view.set_open(BoxKey::of_op(around.id()), true));
    let scene = lay_out(&Arc::new(Graph::new(merged.module().clone())), &view, terminal)?;
    write_picture(scene, Some(overlay), None, output, style, terminal)
}

pub(super) fn run(args: Args, terminal: &mut Terminal) -> Result<Outcome, Failure> {
    if let Some(output) = &args.output {
        check_outputs(&[picture_output(output)?], &[args.paths.clone(), args.inputs.files()].concat())?;
    }
    let (options, dump) = (options(&args)?, open_dump(&args.paths, terminal)?);
    let found = terminal.with_progress("Running the snapshots", |progress| bisect(&dump, &options, progress))?;
    if args.json {
        terminal.json(&to_json(&dump, &found));
    } else {
        print(&dump, &found, terminal);
    }
    match (&args.output, &found.culprit) {
        (Some(output), Some(culprit)) => draw(&dump, culprit, output, &args.style, terminal)?,
        (Some(output), None) => {
            terminal.note(format_args!("note: no pass is blamed, so {} was not written", output.display()))
        }
        (None, _) => {}
    }
    if found.skipped().any(|(_, reason)| reason.contains(" limit of ")) {
        terminal.note("note: raise a limit with --max-steps, --max-depth or --max-memory");
    }
    match (&found.culprit, found.skipped().last()) {
        (Some(_), _) => Ok(Outcome::Finding),
        _ if found.is_conclusive() => Ok(Outcome::Clean),
        (_, Some((index, reason))) => {
            Err(format!("not every pass could be checked; snapshot {}: {reason}", index + 1).into())
        }
        _ => Err(format!("{} holds one snapshot, so there is nothing to compare", dump.name()).into()),
    }
}
