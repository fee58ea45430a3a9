//! `mlirscope extract`: cuts ops out of a model as a module that runs.

use std::path::PathBuf;
use std::sync::Arc;

use mlirscope_core::analysis::slice::{ExtractCaveat, RunStart, extract};
use mlirscope_core::eval::{Program, Settings};
use mlirscope_core::ir::OpId;
use mlirscope_core::ops::EntryError;
use mlirscope_core::report::{Provenance, Reproducer, ReproducerKind};
use mlirscope_core::view::graph::{BoxKey, Graph};

use super::evaluation::{EntryArgs, InputArgs, LimitArgs};
use super::input::search;
use super::reproducer::FolderArgs;
use super::{CommandOutcome, Failure, Terminal};

const EXAMPLES: &str = "\
Examples:
  mlirscope extract model.tflite --select loc:block_3/ --inputs cat.jpg -o block/
  mlirscope extract model.mlir --select op:softmax -o softmax/
  mlirscope extract model.mlir --select %17 --trace up -o start/     and all that %17 depends on";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct ExtractArgs {
    /// The model; `-` is standard input
    file: PathBuf,
    /// The ops to take, as a search finds them, such as `op:conv loc:block_3`
    #[arg(long, value_name = "QUERY", allow_hyphen_values = true)]
    select: String,
    /// Also take what those ops depend on, or what depends on them
    #[arg(long, value_enum)]
    trace: Option<Reach>,
    #[command(flatten)]
    folder: FolderArgs,
    #[command(flatten)]
    entry: EntryArgs,
    #[command(flatten)]
    inputs: InputArgs,
    #[command(flatten)]
    limits: LimitArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Reach {
    Up,
    Down,
}

fn chosen(args: &ExtractArgs, graph: &Graph) -> Result<Vec<OpId>, Failure> {
    let keys: Vec<BoxKey> = search(graph, &args.select)?.into_iter().map(BoxKey::of_op).collect();
    let keys = match args.trace {
        None => keys,
        Some(Reach::Up) => graph.ancestors(&keys),
        Some(Reach::Down) => graph.descendants(&keys),
    };
    Ok(keys.into_iter().filter_map(BoxKey::as_op).collect())
}

/// `None` for a fragment, which has no function.
fn start(args: &ExtractArgs, program: &Arc<Program>, terminal: &mut Terminal) -> Result<Option<RunStart>, Failure> {
    let entry = match program.entry(args.entry.name.as_deref()) {
        Err(EntryError::NoFunction) if !args.inputs.given.has_any() => return Ok(None),
        Err(cause @ EntryError::Several(_)) => return Err(format!("{cause} with --entry").into()),
        entry => entry?,
    };
    let mut given = args.inputs.given()?;
    given.takes_first_sample = true;
    let inputs = args.inputs.bind(&given, entry, &args.limits)?;
    for input in inputs.each() {
        input.detail.iter().for_each(|detail| terminal.note(format_args!("note: {}: {detail}", input.name)));
    }
    let arguments = inputs.values();
    let mut settings = Settings::default();
    settings.limits = args.limits.limits();
    Ok(Some(RunStart { program: program.clone(), entry: entry.id(), arguments, settings }))
}

pub(super) fn run(args: ExtractArgs, terminal: &mut Terminal) -> Result<CommandOutcome, Failure> {
    let folder = args.folder.check(ReproducerKind::Extract, [vec![args.file.clone()], args.inputs.files()].concat())?;
    let program = args.entry.open(&args.file, terminal)?;
    let module = program.module();
    let chosen = chosen(&args, &Graph::new(module.clone()))?;
    let start = start(&args, &program, terminal)?;
    let part =
        terminal.with_progress("Running", |progress| extract(module, &chosen, start.as_ref(), None, progress))?;
    let has = |is_it: fn(&ExtractCaveat) -> bool| part.caveats.iter().any(is_it);
    let outcome = match () {
        _ if has(|it| matches!(it, ExtractCaveat::DoesNotRun(_))) => CommandOutcome::Incomplete,
        _ if has(|it| matches!(it, ExtractCaveat::Differs(_))) => CommandOutcome::Finding,
        _ => CommandOutcome::Clean,
    };
    let provenance = Provenance { name: module.source().name().into(), has_given_inputs: args.inputs.given.has_any() };
    folder.print_and_write(&Reproducer::of_extract(part, module, start.as_ref(), provenance), terminal)?;
    Ok(outcome)
}
