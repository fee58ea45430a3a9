//! `mlirscope through`: what a compiler of the user's does to each section of a file, and whether the values agree.

use std::path::{Path, PathBuf};
use std::time::Duration;

use mlirscope_core::Progress;
use mlirscope_core::analysis::bisect::BisectOptions;
use mlirscope_core::analysis::diff::{Change, Merged};
use mlirscope_core::analysis::through::{
    Agreement, Passage, PassageError, SectionPassage, ToolDiagnostic, ValueCheck, run_lines,
};
use mlirscope_core::ir::{Diagnostic, Severity};
use mlirscope_core::tool::{Tool, ToolError, shell_line};
use serde_json::{Map, Value, json};

use super::bisect::BisectArgs;
use super::evaluation::seconds;
use super::input::{open_source, show_diagnostics};
use super::{CommandOutcome, Failure, Terminal};

/// Of what a tool that crashed has printed.
const MOST_QUOTED: usize = 30;
const BETWEEN_LOOKS: Duration = Duration::from_millis(200);

const EXAMPLES: &str = "\
Examples:
  mlirscope through test.mlir 'mlir-opt --canonicalize'
  mlirscope through test.mlir 'my-opt %s --split-input-file --my-pass' --watch
  mlirscope through test.mlir                               list the commands of its RUN lines
  mlirscope test.mlir --through 'mlir-opt --canonicalize'   the same in the window, at each save";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// The file to compile; `-` is standard input
    file: PathBuf,
    /// Prints the result to standard output. It is run without a shell, with the file in place of %s or else last
    command: Option<Tool>,
    /// Run it again whenever the file is saved, until Ctrl+C
    #[arg(long, conflicts_with = "json")]
    watch: bool,
    /// Stop the tool after so many seconds
    #[arg(long, value_name = "SECONDS", value_parser = seconds, default_value_t = 600.0)]
    timeout: f64,
    #[command(flatten)]
    check: BisectArgs,
    /// Leave the diffs out
    #[arg(long)]
    brief: bool,
    /// Print JSON instead of a report
    #[arg(long)]
    json: bool,
}

fn to_json(passage: &Passage, checks: &[ValueCheck]) -> Value {
    let section = |(section, check): (&SectionPassage, &ValueCheck)| {
        let counts = section.diff.as_ref().map(|diff| {
            Map::from_iter(Change::ALL.map(|change| (change.name().into(), diff.counts().of(change).into())))
        });
        json!({
            "module": section.index.map(|index| index + 1), "name": section.title(), "line": section.line(),
            "changes": counts, "values": check.agreement.name(), "notes": check.sentences,
            "culprit": check.culprit.as_ref().map(|it| json!({"op": it.place.name, "line": it.place.line})),
        })
    };
    let diagnostic = |it: &ToolDiagnostic| {
        let at = it.offset.map(|offset| passage.source.position(offset));
        let severity = if it.severity == Severity::Error { "error" } else { "warning" };
        json!({"severity": severity, "line": at.map(|at| at.line), "column": at.map(|at| at.column), "message": it.message})
    };
    json!({
        "failure": passage.failure,
        "diagnostics": passage.diagnostics.iter().map(diagnostic).collect::<Vec<_>>(),
        "sections": passage.sections.iter().zip(checks).map(section).collect::<Vec<_>>(),
    })
}

fn print(passage: &Passage, checks: &[ValueCheck], brief: bool, terminal: &mut Terminal) {
    for (section, check) in passage.sections.iter().zip(checks) {
        let values = Some(check.agreement.words()).filter(|it| !it.is_empty()).map(|it| format!("; {it}"));
        terminal.line(format_args!(
            "{} at line {}: {}{}",
            section.title(),
            section.line(),
            section.changes(),
            values.unwrap_or_default()
        ));
        if let Some(diff) = section.diff.as_ref().filter(|diff| !brief && diff.counts().total() > 0) {
            Merged::new(diff.clone())
                .text(Merged::USUAL_CONTEXT)
                .iter()
                .for_each(|line| terminal.line(format_args!("  {line}")));
        }
        if check.agreement != Agreement::Agree {
            check.sentences.iter().for_each(|sentence| terminal.line(format_args!("  {sentence}")));
        }
        check
            .culprit
            .iter()
            .filter_map(|it| it.wrong_value())
            .flat_map(|wrong| wrong.lines())
            .for_each(|line| terminal.line(format_args!("  {line}")));
    }
    if checks.iter().any(|check| check.agreement == Agreement::Agree && !check.sentences.is_empty()) {
        terminal.line("Inputs that were not given are made up; a fault may show only on real ones.");
    }
    let placed: Vec<Diagnostic> = passage.diagnostics.iter().filter_map(ToolDiagnostic::placed).collect();
    show_diagnostics(&passage.source, placed.iter(), terminal);
    for diagnostic in passage.diagnostics.iter().filter(|it| it.offset.is_none()) {
        terminal.note(&diagnostic.message);
    }
    if let Some(failure) = &passage.failure {
        let lines: Vec<&str> = passage.messages.lines().filter(|_| passage.diagnostics.is_empty()).collect();
        lines.iter().take(MOST_QUOTED).for_each(|line| terminal.note(line));
        terminal.note(failure);
    }
}

fn once(
    args: &Args,
    tool: &Tool,
    options: &BisectOptions,
    progress: &Progress,
) -> Result<(Passage, Vec<ValueCheck>), Failure> {
    let source = open_source(&args.file)?;
    let file = Some(&*args.file).filter(|path| *path != Path::new("-") && path.is_file());
    let limit = Some(Duration::from_secs_f64(args.timeout));
    let passage = Passage::run(tool, &source, file, limit, progress).map_err(|cause| match cause {
        PassageError::Tool(ToolError::PastTimeLimit { .. }) => format!("{cause}; raise it with --timeout"),
        cause => cause.to_string(),
    })?;
    let checks =
        passage.sections.iter().map(|section| section.check_values(options, progress)).collect::<Result<_, _>>()?;
    Ok((passage, checks))
}

fn report(
    args: &Args,
    (passage, checks): (Passage, Vec<ValueCheck>),
    terminal: &mut Terminal,
) -> Result<CommandOutcome, Failure> {
    if args.json {
        terminal.json(&to_json(&passage, &checks));
    } else {
        print(&passage, &checks, args.brief, terminal);
    }
    let has = |agreement| checks.iter().any(|check| check.agreement == agreement);
    match () {
        _ if passage.failure.is_some() || has(Agreement::Differ) => Ok(CommandOutcome::Finding),
        _ if has(Agreement::Unchecked) && !has(Agreement::Agree) && !has(Agreement::AgreeInPart) => {
            Err("the values of no section that changed could be compared".into())
        }
        _ => Ok(CommandOutcome::Clean),
    }
}

/// A file must not choose what runs, so its commands are only shown.
fn offer(args: &Args, terminal: &mut Terminal) -> Result<CommandOutcome, Failure> {
    let lines = run_lines(&*open_source(&args.file)?);
    for found in &lines {
        let words = ["mlirscope", "through", &args.file.to_string_lossy(), &found.tool.to_string()];
        terminal.line(format_args!("{}  # from line {}", shell_line(words), found.line));
    }
    Err(if lines.is_empty() {
        "name the command to run"
    } else {
        "name the command to run; those above are the file's own"
    }
    .into())
}

pub(super) fn run(args: Args, terminal: &mut Terminal) -> Result<CommandOutcome, Failure> {
    let Some(tool) = &args.command else { return offer(&args, terminal) };
    let options = args.check.options()?;
    if args.watch && !args.file.is_file() {
        return Err(format!("{} is no file that can be watched", args.file.display()).into());
    }
    let progress = terminal.until_interrupted("Starting", Progress::clone)?;
    let stamp = || args.file.metadata().ok().map(|it| (it.modified().ok(), it.len()));
    loop {
        let seen = stamp();
        let outcome = once(&args, tool, &options, &progress).and_then(|found| report(&args, found, terminal));
        if !args.watch || progress.is_cancelled() {
            return outcome;
        }
        if let Err(Failure(cause)) = &outcome {
            terminal.note(format_args!("error: {cause}"));
        }
        terminal.note(format_args!("\nwaiting for {} to be saved", args.file.display()));
        // An editor that saves by renaming leaves no file for a moment.
        while stamp() == seen || stamp().is_none() {
            if progress.is_cancelled() {
                return Ok(outcome.unwrap_or(CommandOutcome::Incomplete));
            }
            std::thread::sleep(BETWEEN_LOOKS);
        }
    }
}
