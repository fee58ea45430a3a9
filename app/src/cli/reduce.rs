//! `mlirscope reduce`: shrinks a faulty pass, or a module on which a tool fails, to a reproducer.

use std::time::Duration;

use mlirscope_core::analysis::bisect::bisect;
use mlirscope_core::analysis::dump::Dump;
use mlirscope_core::analysis::reduce::{FailureTest, ReduceError, Trying, reduce_failure, reduce_pair, reduce_through};
use mlirscope_core::report::{Reproducer, ReproducerKind};
use mlirscope_core::tool::{Tool, ToolError};

use super::bisect::BisectArgs;
use super::evaluation::seconds;
use super::input::report_errors;
use super::passes::DumpArgs;
use super::reproducer::FolderArgs;
use super::{CommandOutcome, Failure, Terminal};

const EXAMPLES: &str = "\
Examples:
  mlirscope reduce passes.log --inputs in.npz -o bug/                     the two snapshots around the faulty pass
  mlirscope reduce passes.log --through 'mlir-opt --cse' -o bug/          smaller, with the real pass run on each try
  mlirscope reduce crash.mlir --test 'mlir-opt --canonicalize' -o bug/    one module, while the command still fails

A command is run without a shell. The module takes the place of %s, or else comes last.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct ReduceArgs {
    #[command(flatten)]
    dump: DumpArgs,
    #[command(flatten)]
    folder: FolderArgs,
    /// Shrink one module for as long as this command fails on it in the same way
    #[arg(long, value_name = "COMMAND", conflicts_with_all = ["through", "entry", "inputs"])]
    test: Option<Tool>,
    /// Count a try as failing if the command prints this text, however it ends
    #[arg(long, value_name = "TEXT", requires = "test", allow_hyphen_values = true)]
    expect: Option<String>,
    /// Which module or snapshot to test, counted from 1 [default: the input of a pass that failed, else the first]
    #[arg(long, value_name = "N", requires = "test")]
    module: Option<usize>,
    /// Shrink the earlier snapshot for as long as what this command prints for it gives other results
    #[arg(long, value_name = "COMMAND")]
    through: Option<Tool>,
    /// Stop a try after this many seconds
    #[arg(long, value_name = "SECONDS", value_parser = seconds, default_value_t = Trying::USUAL_LIMIT.as_secs_f64())]
    timeout: f64,
    #[command(flatten)]
    bisect: BisectArgs,
}

impl ReduceArgs {
    fn trying(&self, tool: Tool) -> Trying {
        Trying { tool, limit: Duration::from_secs_f64(self.timeout) }
    }
}

fn explain(cause: ReduceError) -> Failure {
    let is_late = matches!(cause, ReduceError::Tool(ToolError::PastTimeLimit { .. }));
    format!("{cause}{}", if is_late { "; raise it with --timeout" } else { "" }).into()
}

fn of_failure(args: &ReduceArgs, dump: &Dump, tool: Tool, terminal: &mut Terminal) -> Result<Reproducer, Failure> {
    let index = args.module.map_or_else(|| dump.input_of_breakdown().unwrap_or(0), |number| number.wrapping_sub(1));
    let module = dump.module(index)?;
    report_errors(&module, terminal)?;
    if args.module.is_none() && dump.snapshots().len() > 1 {
        let count = dump.snapshots().len();
        terminal.note(format_args!("this is module {} of {count}; `--module` picks another", index + 1));
    }
    let test = FailureTest { trying: args.trying(tool), text: args.expect.clone() };
    let reduced = terminal.until_interrupted("Reducing", |progress| reduce_failure(&module, &test, progress))?;
    Ok(Reproducer::of_failure(reduced.map_err(explain)?, &module))
}

fn of_culprit(args: &ReduceArgs, dump: &Dump, terminal: &mut Terminal) -> Result<Reproducer, Failure> {
    let options = args.bisect.options()?;
    let found = terminal.with_progress("Running the snapshots", |progress| bisect(dump, &options, progress))?;
    let Some(culprit) = &found.culprit else {
        let why = match found.failure(dump) {
            Some(failure) => format!("{failure} `--test COMMAND` reduces what a tool fails on"),
            None if found.is_conclusive() => "no pass changes the results".into(),
            None => found.shortfall(dump),
        };
        return Err(format!("there is no wrong value to reduce: {why}").into());
    };
    let pair = match args.through.clone().map(|tool| args.trying(tool)) {
        None => terminal.with_progress("Reducing", |progress| reduce_pair(culprit, &options, progress)),
        Some(trying) => terminal.until_interrupted("Reducing", |it| reduce_through(culprit, &options, &trying, it))?,
    };
    Ok(Reproducer::of_pair(pair.map_err(explain)?, dump, culprit, &options))
}

pub(super) fn run(args: ReduceArgs, terminal: &mut Terminal) -> Result<CommandOutcome, Failure> {
    let kind = if args.test.is_some() { ReproducerKind::Failure } else { ReproducerKind::Pair };
    let folder = args.folder.check(kind, [args.dump.paths.clone(), args.bisect.inputs.files()].concat())?;
    let dump = args.dump.open(terminal)?;
    let reproducer = match args.test.clone() {
        Some(tool) => of_failure(&args, &dump, tool, terminal)?,
        None => of_culprit(&args, &dump, terminal)?,
    };
    folder.print_and_write(&reproducer, terminal)?;
    Ok(CommandOutcome::Clean)
}
