//! `mlirscope bisect`: the first pass, and the first op there, that change a model's results.

use std::path::PathBuf;

use mlirscope_core::analysis::bisect::{
    BisectOptions, Bisection, Culprit, Hindrance, OpPlace, Stretch, Symptom, Trial, Unchecked, WrongValue,
    bisect_watched,
};
use mlirscope_core::analysis::contrast::{Deviation, Tolerances};
use mlirscope_core::analysis::dump::Dump;
use mlirscope_core::files::{self, FileKind};
use mlirscope_core::report::Illustration;
use mlirscope_core::tensor::write_npz;
use mlirscope_core::wording::counted;
use serde_json::{Value, json};

use super::evaluation::{InputArgs, LimitArgs, limit_flag, tolerance};
use super::output::write_file;
use super::passes::{DumpArgs, ProgramHeadings};
use super::picture::{Style, draw, picture_output};
use super::{CommandOutcome, Failure, Terminal};

/// Unchecked changes that the report lists; JSON has them all.
const MOST_UNCHECKED: usize = 20;

const EXAMPLES: &str = "\
Examples:
  mlirscope bisect passes.log                  on made-up inputs
  mlirscope bisect dump/ --inputs in.npz --rtol 1e-2
  mlirscope bisect input.mlir passes.log       with the input that a log lacks
  mlirscope bisect passes.log -o fault.png --save-inputs fault.npz";

/// What a bisection is asked.
#[derive(clap::Args)]
pub(super) struct BisectArgs {
    /// The function to run, as the first snapshot names it [default: every public function and signature]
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
    pub(super) inputs: InputArgs,
    #[command(flatten)]
    limits: LimitArgs,
}

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[command(flatten)]
    dump: DumpArgs,
    #[command(flatten)]
    bisect: BisectArgs,
    /// Write the inputs that show the fault, for --inputs
    #[arg(long, value_name = "OUT.npz")]
    save_inputs: Option<PathBuf>,
    /// Draw what the faulty pass changed, with the first wrong op marked; the extension picks png or svg
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    #[command(flatten)]
    style: Style,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl BisectArgs {
    pub(super) fn options(&self) -> Result<BisectOptions, Failure> {
        let mut tolerances = Tolerances::default();
        tolerances.relative = self.rtol;
        tolerances.absolute = self.atol;
        tolerances.steps = self.steps;
        Ok(BisectOptions {
            entry: self.entry.clone(),
            given: self.inputs.given()?,
            fill: self.inputs.fill,
            dynamic_size: self.inputs.dynamic_size,
            seed: self.inputs.made_up(&self.limits).seed,
            tolerances,
            limits: self.limits.limits(),
        })
    }
}

fn to_json(dump: &Dump, found: &Bisection) -> Value {
    let pass = |index: usize| dump.snapshots()[index].pass.as_deref();
    let program = |index: usize| &dump.program_of(index).name;
    // JSON has no infinity: `largest` is null for a difference in shape or in NaNs.
    let error = |it: Deviation| json!({"largest": it.largest, "steps": it.steps, "outliers": it.outliers});
    let culprit = |it: &Culprit| {
        let symptom = match it.symptom {
            Symptom::Wrong(_) => "wrong-value",
            Symptom::Undefined(_) | Symptom::Unwritten { .. } => "undefined",
            Symptom::Fails(_) => "fails",
            Symptom::Lost { .. } => "effect-lost",
            Symptom::Gained { .. } => "effect-gained",
        };
        let sentences = it.sentences(dump);
        let unmeasured = json!({"largest": null, "steps": null, "outliers": 1});
        json!({
            "snapshot": it.snapshot + 1, "pass": it.author.and_then(pass), "op": it.place.name, "line": it.place.line,
            "file": dump.snapshots()[it.snapshot].file, "reference": it.reference + 1,
            "error": it.wrong_value().map_or(unmeasured, |value| error(value.deviation)),
            "differences": it.differences.iter().map(ToString::to_string).collect::<Vec<_>>(),
            "symptom": symptom, "message": sentences[0], "notes": sentences[1..],
            "program": program(it.snapshot), "entry": it.entry, "draw": it.draw.map(|draw| draw.to_string()),
        })
    };
    let trial = |(index, it): (usize, &Trial)| {
        json!({
            "snapshot": index + 1, "pass": pass(index), "program": program(index), "verdict": it.verdict.name(),
            "error": it.step.map(error), "total_error": it.total.map(error),
        })
    };
    let skipped = |(index, reason): (usize, &Hindrance)| json!({"snapshot": index + 1, "pass": pass(index), "reason": reason.to_string()});
    let unchecked = |it: &Unchecked| {
        let op = |op: &OpPlace| json!({"op": op.name, "line": op.line});
        json!({
            "snapshot": it.snapshot + 1, "pass": it.author.and_then(pass), "kind": it.doubt.name(), "reason": it.reason(),
            "ops": it.ops.iter().map(op).collect::<Vec<_>>(),
        })
    };
    let failure = |index: usize| {
        let diagnostic = &dump.snapshots()[index].diagnostic;
        json!({"snapshot": index + 1, "pass": pass(index), "reason": found.failure(dump), "diagnostic": diagnostic})
    };
    let first = found.entries.first();
    let made_up = first.into_iter().flat_map(|entry| entry.made_up()).map(|(index, _)| format!("arg{index}"));
    json!({
        "culprit": found.culprit.as_ref().map(culprit),
        "failure": found.breakdown.map(failure),
        "skipped": found.skipped().map(skipped).collect::<Vec<_>>(),
        "unchecked": found.unchecked.iter().map(unchecked).collect::<Vec<_>>(),
        "snapshots": found.trials.iter().enumerate().map(trial).collect::<Vec<_>>(),
        "entry": first.map(|entry| &entry.entry),
        "entries": found.entries.iter().map(|it| json!({"entry": it.entry, "draws": it.draws})).collect::<Vec<_>>(),
        "made_up": made_up.collect::<Vec<_>>(),
    })
}

fn print_stretches(dump: &Dump, stretches: &[Stretch], terminal: &mut Terminal) {
    let widest = |cell: &dyn Fn(&Stretch) -> usize| stretches.iter().map(cell).max().unwrap_or(0);
    let numbers = widest(&|stretch| stretch.numbers().len()) + 2;
    let titles = widest(&|stretch| stretch.title.chars().count()).min(70);
    let mut programs = ProgramHeadings::of(dump);
    for stretch in stretches {
        programs.before(*stretch.snapshots.start(), terminal);
        terminal.line(format_args!("{:>numbers$}  {:titles$}  {}", stretch.numbers(), stretch.title, stretch.text));
    }
}

fn print(dump: &Dump, found: &Bisection, terminal: &mut Terminal) {
    terminal.line(found.headline(dump).1);
    if let Some(culprit) = &found.culprit {
        culprit.sentences(dump).iter().for_each(|sentence| terminal.line(sentence));
        culprit.differences.iter().for_each(|difference| terminal.line(format_args!("  {difference}")));
        culprit.wrong_value().into_iter().flat_map(WrongValue::lines).for_each(|line| terminal.line(line));
        found.failure(dump).iter().for_each(|failure| terminal.line(failure));
    }
    let diagnostic = found.breakdown.and_then(|index| dump.snapshots()[index].diagnostic.as_ref());
    diagnostic.into_iter().flat_map(|text| text.lines()).for_each(|line| terminal.line(format_args!("  {line}")));
    terminal.line("");
    let [stretches, unchecked] = [found.stretches(dump), found.unchecked_stretches(dump)].map(|mut stretches| {
        stretches.retain(|stretch| found.concerns(dump, *stretch.snapshots.start()));
        stretches
    });
    print_stretches(dump, &stretches, terminal);
    let others = dump.programs().iter().filter(|program| !found.concerns(dump, program.snapshots.start)).count();
    if others > 0 {
        let others = counted(others, "other program");
        terminal.line(format_args!("No fault was found in {others}; --program or --json says what was checked there."));
    }
    if !unchecked.is_empty() {
        terminal.line("\nUnchecked:");
        print_stretches(dump, &unchecked[..unchecked.len().min(MOST_UNCHECKED)], terminal);
    }
    if unchecked.len() > MOST_UNCHECKED {
        terminal.line(format_args!("  … and {} more; --json lists them all", unchecked.len() - MOST_UNCHECKED));
    }
    let closing = found.closing(dump);
    if !closing.is_empty() {
        terminal.line("");
        closing.iter().for_each(|sentence| terminal.line(sentence));
    }
}

fn write_outputs(args: &Args, dump: &Dump, found: &Bisection, terminal: &mut Terminal) -> Result<(), Failure> {
    let Some(culprit) = &found.culprit else {
        for output in args.output.iter().chain(&args.save_inputs) {
            terminal.note(format_args!("note: no pass is blamed, so {} was not written", output.display()));
        }
        return Ok(());
    };
    if let Some(path) = &args.save_inputs {
        write_file(path, terminal, |out| write_npz(&culprit.inputs, out))?;
    } else if culprit.draw.is_some() && !args.json {
        terminal.note("note: --save-inputs OUT.npz writes that draw");
    }
    let Some(output) = &args.output else { return Ok(()) };
    draw(&Illustration::of_culprit(culprit, &culprit.title(dump)), output, &args.style, terminal)
}

pub(super) fn run(args: Args, terminal: &mut Terminal) -> Result<CommandOutcome, Failure> {
    let mut outputs = Vec::from_iter(args.save_inputs.as_deref().map(|path| (path, FileKind::Npz)));
    outputs.extend(args.output.as_deref().map(picture_output).transpose()?);
    files::check_outputs(&outputs, &[args.dump.paths.clone(), args.bisect.inputs.files()].concat())?;
    let options = args.bisect.options()?;
    let dump = args.dump.open(terminal)?;
    let found = terminal.with_progress_and_notes("Running the snapshots", |progress, note| {
        // A large dump takes a while yet after its first culprit.
        let mut is_awaited = !dump.is_small();
        bisect_watched(&dump, &options, progress, &mut |found| {
            if let Some(culprit) = found.culprit.as_ref().filter(|_| std::mem::take(&mut is_awaited)) {
                note(&format!("so far: {} {}", found.headline(&dump).1, culprit.sentences(&dump)[0]));
            }
        })
    })?;
    if args.json {
        terminal.json(&to_json(&dump, &found));
    } else {
        print(&dump, &found, terminal);
    }
    write_outputs(&args, &dump, &found, terminal)?;
    if let Some(limit) = found.limit() {
        terminal.note(format_args!("note: raise the limit with {}", limit_flag(limit)));
    }
    match () {
        _ if found.culprit.is_some() || found.breakdown.is_some() => Ok(CommandOutcome::Finding),
        _ if found.is_conclusive() => Ok(CommandOutcome::Clean),
        _ => Err(found.shortfall(&dump).into()),
    }
}
