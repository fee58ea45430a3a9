//! `mlirscope locate`: where in the program that built the model an op was made.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use mlirscope_core::editor::{Editor, FoundSite};
use mlirscope_core::ir::Op;
use mlirscope_core::view::graph::Graph;
use mlirscope_core::wording::counted;
use serde_json::json;

use super::input::{open_source, read_module, search};
use super::{CommandOutcome, Failure, Terminal};

const MOST_LISTED: usize = 20;

const EXAMPLES: &str = "\
Examples:
  mlirscope locate model.mlir --line 120
  mlirscope locate model.mlir --select 'op:dot loc:block_3' --open";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, group = clap::ArgGroup::new("ops").required(true))]
pub(super) struct Args {
    /// The model; `-` is standard input
    file: PathBuf,
    /// The op on this line, as a report names it
    #[arg(long, value_name = "N", group = "ops")]
    line: Option<usize>,
    /// The ops that a search finds
    #[arg(long, value_name = "QUERY", group = "ops", allow_hyphen_values = true)]
    select: Option<String>,
    /// Which module of the file, counted from 1 [default: the one with that line, else the first]
    #[arg(long, value_name = "N")]
    module: Option<usize>,
    /// List every op, and the calls inside libraries too
    #[arg(long)]
    all: bool,
    /// Open the first op's innermost call outside a library, in $MLIRSCOPE_EDITOR, $VISUAL or $EDITOR
    #[arg(long)]
    open: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

fn stacks(op: Op, model: &Path) -> Vec<Vec<FoundSite>> {
    let find = |stack: Vec<_>| stack.into_iter().map(|site| FoundSite::new(site, Some(model))).collect();
    op.call_stacks().into_iter().map(find).collect()
}

fn print(op: Op, stacks: &[Vec<FoundSite>], all: bool, terminal: &mut Terminal) {
    terminal.line(format_args!("{}  {}", op.mention(), op.layer_name().unwrap_or_default()));
    if stacks.is_empty() {
        terminal.line("  its location names no file");
    }
    for (index, stack) in stacks.iter().enumerate() {
        if index > 0 {
            terminal.line("  fused with:");
        }
        let shows_all = all || stack.iter().all(FoundSite::is_library);
        for found in stack.iter().filter(|found| shows_all || !found.is_library()) {
            terminal.line(format_args!("  {}", found.site));
            found.text.iter().for_each(|text| terminal.line(format_args!("      {text}")));
        }
        let hidden = stack.iter().filter(|found| !shows_all && found.is_library()).count();
        if hidden > 0 {
            terminal.line(format_args!("  and {} in libraries; --all lists them", counted(hidden, "call")));
        }
    }
}

pub(super) fn run(args: Args, terminal: &mut Terminal) -> Result<CommandOutcome, Failure> {
    let source = open_source(&args.file)?;
    let reaches = |line| source.modules().take_while(|it| source.line_of(it.span.start()) <= line).count().max(1);
    let module = Arc::new(read_module(&source, args.module.or(args.line.map(reaches)).unwrap_or(1), terminal)?);
    let ops: Vec<Op> = match &args.select {
        Some(query) => search(&Graph::new(module.clone()), query)?.into_iter().map(|op| module.op(op)).collect(),
        None => module.ops().filter(|op| !op.is_implicit() && Some(op.line()) == args.line).collect(),
    };
    let first = *ops.first().ok_or("no op starts on that line")?;
    if args.json {
        let site = |FoundSite { site, path, text }: &FoundSite| {
            let path = path.as_ref().map(|path| path.to_string_lossy());
            json!({"function": site.function, "file": site.file, "line": site.line, "column": site.column, "path": path, "text": text})
        };
        let of_op = |&op: &Op| {
            let stacks: Vec<Vec<_>> =
                stacks(op, &args.file).iter().map(|stack| stack.iter().map(site).collect()).collect();
            json!({"op": op.name(), "line": op.line(), "name": op.layer_name(), "stacks": stacks})
        };
        terminal.json(&json!({"ops": ops.iter().map(of_op).collect::<Vec<_>>()}));
    } else {
        let most = if args.all { usize::MAX } else { MOST_LISTED };
        ops.iter().take(most).for_each(|&op| print(op, &stacks(op, &args.file), args.all, terminal));
        if ops.len() > most {
            terminal.line(format_args!("… and {} more; --all lists them", ops.len() - most));
        }
    }
    if args.open {
        let sites = stacks(first, &args.file).concat();
        let found =
            sites.iter().filter_map(|found| Some((found, found.path.as_ref()?))).min_by_key(|it| it.0.is_library());
        let (found, path) = found.ok_or("none of the files in that op's location is on this machine")?;
        terminal.finish()?;
        Editor::chosen()?.open(path, found.site.line, true)?;
    }
    Ok(CommandOutcome::Clean)
}
