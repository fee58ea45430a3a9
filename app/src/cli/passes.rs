//! `mlirscope passes`: the snapshots of a dump, and what each pass did.

use std::collections::BTreeMap;
use std::path::PathBuf;

use mlirscope_core::analysis::diff::{Change, Counts};
use mlirscope_core::analysis::dump::{Breakdown, Dump, DumpError, Snapshot};
use mlirscope_core::source::When;
use serde::Serialize;

use super::{CommandOutcome, Failure, Terminal};

const EXAMPLES: &str = "\
Examples:
  mlirscope passes passes.log
  mlirscope passes dump/ --json";

#[derive(clap::Args)]
pub(super) struct DumpArgs {
    /// A log of --mlir-print-ir-*, a dump folder, or several files; `-` is standard input
    #[arg(value_name = "LOG_OR_DIR", required = true)]
    pub(super) paths: Vec<PathBuf>,
    /// Of a dump with several programs, keep only those whose name has this text
    #[arg(long, value_name = "TEXT")]
    program: Option<String>,
}

impl DumpArgs {
    pub(super) fn open(&self, terminal: &mut Terminal) -> Result<Dump, Failure> {
        let dump = open_dump(&self.paths, terminal)?;
        Ok(self.program.iter().try_fold(dump, |dump, text| dump.keeping(text))?)
    }
}

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[command(flatten)]
    dump: DumpArgs,
    /// List only the snapshots that differ from the one before, and failed passes
    #[arg(long)]
    changed: bool,
    /// Count what each pass changed in a large dump too, which takes parsing all of it
    #[arg(long)]
    count: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct PassesReport<'a> {
    snapshots: Vec<Listed<'a>>,
    left_out: &'a [String],
}

#[derive(Serialize)]
struct Listed<'a> {
    snapshot: usize,
    program: &'a str,
    pass: Option<&'a str>,
    argument: Option<&'a str>,
    stage: Option<&'a str>,
    when: &'static str,
    symbol: Option<&'a str>,
    failed: bool,
    diagnostic: Option<&'a str>,
    cut_off: bool,
    file: &'a str,
    line: Option<usize>,
    changes: Option<BTreeMap<&'static str, usize>>,
    problem: Option<String>,
}

pub(super) fn open_dump(paths: &[PathBuf], terminal: &mut Terminal) -> Result<Dump, Failure> {
    let dump = terminal.with_progress("Reading", |progress| Dump::open(paths, progress))?;
    dump.left_out().iter().for_each(|reason| terminal.note(format_args!("warning: left out: {reason}")));
    Ok(dump)
}

/// Names each program of a dump that has several, above its first line of a list.
pub(super) struct ProgramHeadings<'a> {
    dump: &'a Dump,
    named_up_to: usize,
}

impl<'a> ProgramHeadings<'a> {
    pub(super) fn of(dump: &'a Dump) -> Self {
        Self { dump, named_up_to: 0 }
    }

    pub(super) fn before(&mut self, snapshot: usize, terminal: &mut Terminal) {
        if self.dump.programs().len() > 1 && snapshot >= self.named_up_to {
            let program = self.dump.program_of(snapshot);
            terminal.line(format_args!("program {}", program.name));
            self.named_up_to = program.snapshots.end;
        }
    }
}

type Changes = Result<Option<Counts>, DumpError>;

fn row<'a>(dump: &'a Dump, index: usize, changes: &Changes) -> Listed<'a> {
    let snapshot = &dump.snapshots()[index];
    let by_name = |counts: Counts| Change::ALL.iter().map(|change| (change.name(), counts.of(*change))).collect();
    Listed {
        snapshot: index + 1,
        program: &dump.program_of(index).name,
        pass: snapshot.pass.as_deref(),
        argument: snapshot.argument.as_deref(),
        stage: snapshot.stage.as_deref(),
        when: if snapshot.when == When::Before { "before" } else { "after" },
        symbol: snapshot.symbol(),
        failed: snapshot.failed,
        diagnostic: snapshot.diagnostic.as_deref(),
        cut_off: snapshot.cut_off,
        file: &snapshot.file,
        line: snapshot.line(),
        changes: changes.as_ref().ok().and_then(|counts| counts.map(by_name)),
        problem: changes.as_ref().err().map(ToString::to_string),
    }
}

fn print(dump: &Dump, listed: &[(usize, &Snapshot, &Changes)], terminal: &mut Terminal) {
    let title = |snapshot: &Snapshot| match &snapshot.stage {
        Some(stage) => format!("{snapshot} ({stage})"),
        None => snapshot.to_string(),
    };
    let width = listed.iter().map(|(_, snapshot, _)| title(snapshot).chars().count()).max().unwrap_or(0).min(70);
    let mut programs = ProgramHeadings::of(dump);
    for (index, snapshot, changes) in listed {
        programs.before(*index, terminal);
        let summary = match changes {
            Ok(_) if snapshot.cut_off => "cut off: the log ends inside this snapshot".into(),
            Ok(counts) => counts.map(|counts| counts.to_string()).unwrap_or_default(),
            Err(cause) => cause.to_string(),
        };
        let failed = match snapshot.breakdown() {
            Some(Breakdown::Failed) => "FAILED  ",
            Some(Breakdown::Unfinished) => "NEVER FINISHED  ",
            _ => "",
        };
        terminal.line(format!("{:>4}  {:width$}  {failed}{summary}", index + 1, title(snapshot)).trim_end());
        snapshot
            .diagnostic
            .iter()
            .flat_map(|text| text.lines())
            .for_each(|line| terminal.line(format_args!("        {line}")));
    }
}

pub(super) fn run(args: Args, terminal: &mut Terminal) -> Result<CommandOutcome, Failure> {
    let dump = args.dump.open(terminal)?;
    let snapshots = dump.snapshots();
    let counts = args.count || args.changed || dump.is_small();
    let changes: Vec<Changes> = terminal.with_progress("Comparing", |progress| {
        let count = |index| {
            progress.report(index, snapshots.len())?;
            if counts { dump.changes(index) } else { Ok(None) }
        };
        (0..snapshots.len()).map(count).collect()
    });
    let is_troubled = |snapshot: &Snapshot| snapshot.breakdown().is_some();
    let mut listed: Vec<_> = snapshots.iter().enumerate().map(|(index, it)| (index, it, &changes[index])).collect();
    listed.retain(|(_, snapshot, changes)| {
        !args.changed || is_troubled(snapshot) || !matches!(changes, Ok(Some(counts)) if counts.total() == 0)
    });
    if args.json {
        let snapshots = listed.iter().map(|&(index, _, changes)| row(&dump, index, changes)).collect();
        terminal.json(&PassesReport { snapshots, left_out: dump.left_out() });
    } else {
        print(&dump, &listed, terminal);
        if !counts {
            terminal.note("note: this dump is large; --count parses it to say what each pass changed");
        }
    }
    Ok(if snapshots.iter().any(is_troubled) { CommandOutcome::Finding } else { CommandOutcome::Clean })
}
