//! The command line. No subcommand touches a display.

mod bisect;
mod compare;
mod diff;
mod evaluation;
mod export;
mod extract;
mod input;
mod inspect;
mod locate;
mod output;
mod passes;
mod picture;
mod reduce;
mod reproducer;
mod run;
mod terminal;
mod through;
mod verify;
mod weights;

use std::ffi::OsString;
use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser};
use clap::{CommandFactory, Parser, Subcommand};
use mlirscope_core::tool::Tool;
pub use terminal::Terminal;

const EXAMPLES: &str = "\
Examples:
  mlirscope model.mlir                      open the window
  mlirscope export model.mlir -o model.png  draw without a display
  mlirscope run model.mlir                  evaluate on made-up inputs
  mlirscope bisect passes.log               find the pass that changed the results

Exit status: 0 nothing wrong found, 1 a finding, 2 could not do it.";

/// See, run and compare MLIR, and find the pass that broke a model.
#[derive(Parser)]
#[command(name = "mlirscope", version, after_help = EXAMPLES, args_conflicts_with_subcommands = true)]
struct Arguments {
    /// Files, pass logs or dump folders to open in the window; `-` is standard input
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Open a bundled example in the window
    #[arg(long, value_name = "NAME", value_parser = example_names())]
    example: Option<String>,
    /// Run the file through this compiler at each save, such as 'mlir-opt --canonicalize', and show what it does
    #[arg(long, value_name = "COMMAND")]
    through: Option<Tool>,
    #[command(subcommand)]
    command: Option<CliCommand>,
}

fn example_names() -> PossibleValuesParser {
    mlirscope_assets::EXAMPLES.iter().map(|example| PossibleValue::new(example.name).help(example.summary)).into()
}

#[derive(Subcommand)]
enum CliCommand {
    /// List a file's modules, ops and problems
    Inspect(inspect::InspectArgs),
    /// Draw a module as PNG, SVG, DOT or JSON
    Export(export::Args),
    /// Evaluate a function on the CPU
    Run(run::RunArgs),
    /// Show where a quantized model loses accuracy, and what to keep in float
    Compare(compare::Args),
    /// Find the first op at which a device's captured tensors go wrong
    Verify(verify::Args),
    /// List the snapshots of a pass dump
    Passes(passes::Args),
    /// Compare the structure of two modules
    Diff(diff::DiffArgs),
    /// Find the first pass that changes the results
    Bisect(bisect::Args),
    /// Cut ops out as a module that runs
    Extract(extract::ExtractArgs),
    /// Shrink a faulty pass, or a module that a tool fails on, to a reproducer
    Reduce(reduce::ReduceArgs),
    /// Run a file through a compiler, and show each section's diff and whether its values agree
    Through(through::Args),
    /// Show where in Python an op was made
    Locate(locate::Args),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

/// How a command ended, if it could do its work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum CommandOutcome {
    Clean = 0,
    Finding = 1,
    /// It has already said on standard error what it could not do.
    Incomplete = 2,
}

/// Why a command could not do its work. Any error or message converts to one.
struct Failure(String);

impl<E: std::fmt::Display> From<E> for Failure {
    fn from(cause: E) -> Self {
        Self(cause.to_string())
    }
}

/// Runs a command line, program name first, and returns its exit status.
pub fn run(words: impl IntoIterator<Item = impl Into<OsString> + Clone>, terminal: &mut Terminal) -> u8 {
    let result = match Arguments::try_parse_from(words) {
        Ok(arguments) => dispatch(arguments, terminal),
        Err(usage) => {
            terminal.styled(usage.use_stderr(), &usage.render().ansi().to_string());
            Ok(if usage.use_stderr() { CommandOutcome::Incomplete } else { CommandOutcome::Clean })
        }
    };
    match result.and_then(|outcome| Ok(terminal.finish().map(|()| outcome)?)) {
        Ok(outcome) => outcome as u8,
        Err(Failure(cause)) => {
            terminal.note(format_args!("error: {cause}"));
            CommandOutcome::Incomplete as u8
        }
    }
}

fn dispatch(arguments: Arguments, terminal: &mut Terminal) -> Result<CommandOutcome, Failure> {
    match arguments.command {
        Some(CliCommand::Inspect(args)) => inspect::run(args, terminal),
        Some(CliCommand::Export(args)) => export::run(args, terminal),
        Some(CliCommand::Run(args)) => run::run(args, terminal),
        Some(CliCommand::Compare(args)) => compare::run(args, terminal),
        Some(CliCommand::Verify(args)) => verify::run(args, terminal),
        Some(CliCommand::Passes(args)) => passes::run(args, terminal),
        Some(CliCommand::Diff(args)) => diff::run(args, terminal),
        Some(CliCommand::Bisect(args)) => bisect::run(args, terminal),
        Some(CliCommand::Extract(args)) => extract::run(args, terminal),
        Some(CliCommand::Reduce(args)) => reduce::run(args, terminal),
        Some(CliCommand::Through(args)) => through::run(args, terminal),
        Some(CliCommand::Locate(args)) => locate::run(args, terminal),
        Some(CliCommand::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "mlirscope", &mut script);
            terminal.line(String::from_utf8_lossy(&script));
            Ok(CommandOutcome::Clean)
        }
        None if arguments.through.is_some() && arguments.paths.is_empty() && arguments.example.is_none() => {
            Err("--through needs a file to run the command on".into())
        }
        None => open_window(arguments),
    }
}

#[cfg(feature = "window")]
fn open_window(arguments: Arguments) -> Result<CommandOutcome, Failure> {
    crate::window::open(arguments.paths, arguments.example, arguments.through)?;
    Ok(CommandOutcome::Clean)
}

#[cfg(not(feature = "window"))]
fn open_window(_: Arguments) -> Result<CommandOutcome, Failure> {
    Err("this build has no window; `mlirscope export FILE -o OUT.png` draws without one".into())
}
