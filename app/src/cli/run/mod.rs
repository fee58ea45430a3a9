//! `mlirscope run`: evaluates a function and reports its results.

mod floats;
mod given;
mod onlookers;
mod report;
mod saving;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use mlirscope_core::Progress;
use mlirscope_core::analysis::slice::RunStart;
use mlirscope_core::eval::{Datum, Given, InputOrigin, Machine, NonFinite, Program, Settings, Stop};
use mlirscope_core::ir::{Op, OpId};
use mlirscope_core::ops::{self, EntryError};
use mlirscope_core::source::Source;
use onlookers::Onlookers;
use report::{RunReport, RunStatus, ValueLine, line, print, take_notes};
use saving::{check_targets, save, trace_names};

use super::evaluation::{InputArgs, LimitArgs, PrecisionArgs, explain, named_value};
use super::input::{has_errors, open_source, read_module};
use super::picture::Style;
use super::reproducer::ReproducerArgs;
use super::{CommandOutcome, Failure, Terminal};

const EXAMPLES: &str = "\
Examples:
  mlirscope run model.mlir                                     made-up inputs
  mlirscope run model.mlir --inputs in.npz --outputs out.npz   by name or as arg0, … in; out0, … out
  mlirscope run model.mlir --input x=x.npy --input 1=[2,3]
  mlirscope run model.mlir --inputs cat.jpg --image-scale imagenet
  mlirscope run model.mlir --precision f16 -o nan.png          where a GPU's NaN begins
  mlirscope run model.mlir --precision f16 --reproducer nan/   those ops as a module, with a report
  mlirscope run model.mlir --headroom                          the ops that come nearest to overflow in f16
  mlirscope run model.mlir --supply 17=boxes.npy               the value of an unsupported op's %17";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct RunArgs {
    /// An MLIR file, or `-` for standard input
    file: PathBuf,
    /// Which module of the file, counted from 1, or `all`
    #[arg(long, value_name = "N|all", default_value = "1", value_parser = module_choice)]
    module: ModuleChoice,
    /// The function's name or exported name [default: @main, else the only public function]
    #[arg(long, value_name = "NAME")]
    entry: Option<String>,
    #[command(flatten)]
    inputs: InputArgs,
    /// Take the first of a set of samples, such as `compare` takes
    #[arg(long)]
    first_sample: bool,
    /// Take the place of what an op computes: `17=x.npy`, or `helper:17=[1, 2]` in another function
    #[arg(long, value_name = "NAME=VALUE", value_parser = named_value)]
    supply: Vec<(String, String)>,
    /// Write the results as out0, out1, …
    #[arg(long, value_name = "OUT.npz")]
    outputs: Option<PathBuf>,
    /// Write every value of the entry function by its SSA name
    #[arg(long, value_name = "ALL.npz")]
    trace: Option<PathBuf>,
    /// Evaluate this many times over, for timing
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    repeat: u32,
    #[command(flatten)]
    precision: PrecisionArgs,
    /// List how near each op comes to overflow in f16, or in the type of --precision
    #[arg(long)]
    headroom: bool,
    /// Draw each op's headroom, and where a NaN or an infinity began: .png or .svg
    #[arg(short, long, value_name = "PICTURE")]
    output: Option<PathBuf>,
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

#[derive(Clone, Copy, PartialEq)]
enum ModuleChoice {
    All,
    Number(usize),
}

fn module_choice(word: &str) -> Result<ModuleChoice, &'static str> {
    if word == "all" {
        Ok(ModuleChoice::All)
    } else {
        word.parse().map(ModuleChoice::Number).or(Err("expected a number or `all`"))
    }
}

pub(super) fn run(args: RunArgs, terminal: &mut Terminal) -> Result<CommandOutcome, Failure> {
    let source = open_source(&args.file)?;
    let numbers = match args.module {
        ModuleChoice::All => 1..=source.sections().len(),
        ModuleChoice::Number(number) => number..=number,
    };
    check_targets(&args, numbers.clone().count())?;
    let mut given = args.inputs.given()?;
    given.takes_first_sample = args.first_sample;
    let mut reports = Vec::new();
    for module in numbers {
        let mut conclude = |mut report: RunReport, outcome: Result<(), Failure>, terminal: &mut Terminal| {
            if let Err(Failure(cause)) = outcome {
                report.status = RunStatus::Error;
                report.message = Some(cause);
            }
            if !args.json {
                print(&report, args.module == ModuleChoice::All, terminal);
            }
            if let Some(message) = report.message.as_ref().filter(|_| report.status > RunStatus::CheckFailed) {
                terminal.note(format_args!("error: {}: {message}", source.name()));
            }
            reports.push(report);
        };
        match prepare(&args, &source, module, terminal) {
            Err(cause) => conclude(RunReport { module, ..RunReport::default() }, Err(cause), terminal),
            Ok((program, entries)) => {
                for entry in entries {
                    let mut report = RunReport { module, ..RunReport::default() };
                    let outcome = run_entry(&args, &given, &program, program.module().op(entry), &mut report, terminal);
                    conclude(report, outcome, terminal);
                }
            }
        }
    }
    if args.json {
        terminal.json(&std::collections::BTreeMap::from([("runs", &reports)]));
    }
    Ok(match reports.iter().map(|report| report.status).max().unwrap_or_default() {
        RunStatus::Ok if reports.iter().all(|report| !report.has_unread_text) => CommandOutcome::Clean,
        RunStatus::Ok | RunStatus::CheckFailed => CommandOutcome::Finding,
        RunStatus::Unsupported | RunStatus::Error => CommandOutcome::Incomplete,
    })
}

/// A module with the functions to run. With `--module all`, one that has no one entry has each of its public
/// functions run, as a file of tests would.
fn prepare(
    args: &RunArgs,
    source: &Arc<Source>,
    module: usize,
    terminal: &mut Terminal,
) -> Result<(Arc<Program>, Vec<OpId>), Failure> {
    let program = Program::new(read_module(source, module, terminal)?.into()).in_precision(args.precision.precision());
    let may_run_several = args.module == ModuleChoice::All
        && [&args.outputs, &args.trace, &args.output, &args.reproducer.reproducer] == [&None; 4];
    let mut entries: Vec<OpId> = match program.entry(args.entry.as_deref()) {
        Ok(entry) => vec![entry.id()],
        Err(EntryError::Several(_)) if may_run_several => {
            ops::entries(program.module()).into_iter().map(Op::id).collect()
        }
        Err(cause @ EntryError::Several(_)) => return Err(format!("{cause} with --entry").into()),
        Err(cause) => return Err(cause.into()),
    };
    entries.sort_unstable();
    Ok((program, entries))
}

fn run_entry(
    args: &RunArgs,
    given: &Given,
    program: &Arc<Program>,
    entry: Op,
    report: &mut RunReport,
    terminal: &mut Terminal,
) -> Result<(), Failure> {
    report.has_unread_text = has_errors(program.module());
    report.entry = entry.symbol_name().map(str::to_owned);
    let inputs = args.inputs.bind(given, entry, &args.limits)?;
    for (index, input) in inputs.each().iter().enumerate() {
        report.made_up |= matches!(input.origin, InputOrigin::MadeUp { .. });
        let summary = input.origin.to_string() + &input.detail.as_ref().map_or(String::new(), |it| format!(": {it}"));
        report.inputs.push(ValueLine { summary, ..line(format!("arg{index}"), Some(&input.name), &input.value) });
    }
    let mut settings = Settings::default();
    settings.limits = args.limits.limits();
    for (name, text) in &args.supply {
        let (value, tensor) = given::supplied(program, entry, name, text)
            .map_err(|Failure(cause)| format!("--supply {name}: {cause}"))?;
        settings.supplied.insert(value.id(), tensor.into());
    }
    let start = Machine::new(program, entry.id(), inputs.values(), settings.clone());
    let mut onlookers = Onlookers::new(args, program, entry);
    let (machine, end, quickest) =
        terminal.with_progress("Running", |progress| repeat(&start, args.repeat, progress, &mut onlookers));
    report.checks = machine.checks();
    report.steps = machine.steps();
    report.seconds = quickest.as_secs_f64();
    take_notes(&machine, report);
    if let Some((path, trace)) = args.trace.as_ref().zip(onlookers.trace.as_mut()) {
        trace.read_buffers(&machine);
        let named = trace.values().iter().map(|(&id, datum)| (program.module().value(id), datum));
        save(path, trace_names(named.collect(), entry))?;
    }
    let results = end.map_err(|stop| explain(program, &stop))?;
    report.precision = program.precision();
    if !results.iter().all(Datum::is_finite) {
        let find =
            |progress: &Progress| NonFinite::find(program, entry.id(), inputs.values(), settings.clone(), progress);
        let beginning = terminal.with_progress("Looking for where it began", find);
        report.beginning = beginning.map_err(|stop| explain(program, &stop))?;
    }
    floats::examine(args, program, onlookers.headroom, report, terminal)?;
    let start = RunStart { program: program.clone(), entry: entry.id(), arguments: inputs.values(), settings };
    floats::reproduce(args, &start, report, terminal)?;
    let results: Vec<_> = results.iter().enumerate().map(|(index, datum)| (format!("out{index}"), datum)).collect();
    let ports = ops::result_ports(entry);
    for (index, (name, datum)) in results.iter().enumerate() {
        report.outputs.push(line(name.clone(), ports.get(index).map(|port| &*port.name), datum));
    }
    args.outputs.as_ref().map_or(Ok(()), |path| save(path, results))
}

fn repeat(
    start: &Machine,
    times: u32,
    progress: &Progress,
    onlookers: &mut Onlookers,
) -> (Machine, Result<Vec<Datum>, Stop>, Duration) {
    let mut quickest = Duration::MAX;
    let mut left = times;
    loop {
        let mut machine = start.clone();
        let began = Instant::now();
        let end = machine.run(progress, onlookers);
        quickest = quickest.min(began.elapsed().saturating_sub(std::mem::take(&mut onlookers.time_measuring)));
        left -= 1;
        if left == 0 || end.is_err() {
            return (machine, end, quickest);
        }
    }
}
