//! `mlirscope passes`: the snapshots of a dump, and what each pass did.

use std::collections::BTreeMap;
use std::path::PathBuf;

use mlirscope_core::analysis::diff::{Change, Counts};
use mlirscope_core::analysis::dump::{Dump, DumpError, Snapshot};
use mlirscope_core::source::When;
use serde::Serialize;

use super::{Failure, Outcome, Terminal};

const EXAMPLES: &str = "\
Examples:
  mlirscope passes passes.log
  mlirscope passes dump/ --json";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// A log of --mlir-print-ir-*, a dump folder, or several files; `-` is standard input
    #[arg(value_name = "LOG_OR_DIR", required = true)]
    paths: Vec<PathBuf>,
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
struct Report<'a> {
    snapshots: Vec<Row<'a>>,
    left_out: &'a [String],
}

#[derive(Serialize)]
struct Row<'a> {
    snapshot: usize,
    pass: Option<&'a str>,
    argument: Option<&'a str>,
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

type Changes = Result<Option<Counts>, DumpError>;

fn row<'a>(index: usize, snapshot: &'a Snapshot, changes: &Changes) -> Row<'a> {
    let by_name = |counts: Counts| Change::ALL.iter().map(|change| (change.name(), counts.of(*change))).collect();
    Row {
        snapshot: index + 1,
        pass: snapshot.pass.as_deref(),
        argument: snapshot.argument.as_deref(),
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

fn print(listed: &[(usize, &Snapshot, &Changes)], terminal: &mut Terminal) {
    let width = listed.iter().map(|(_, snapshot, _)| snapshot.to_string().chars().count()).max().unwrap_or(0).min(70);
    for (index, snapshot, changes) in listed {
        let summary = match changes {
            Ok(_) if snapshot.cut_off => "cut off: the log ends inside this snapshot".into(),
            Ok(counts) => counts.map(|counts| counts.to_string()).unwrap_or_default(),
            Err(cause) => cause.to_string(),
        };
        let failed = if snapshot.failed { "FAILED  " } else { "" };
        terminal.line(format!("{:>4}  {:width$}  {failed}{summary}", index + 1, snapshot.to_string()).trim_end());
        snapshot
            .diagnostic
            .iter()
            .flat_map(|text| text.lines())
            .for_each(|line| terminal.line(format_args!("        {line}")));
    }
}

pub(super) fn run(args: Args, terminal: &mut Terminal) -> Result<Outcome, Failure> {
    let dump = open_dump(&args.paths, terminal)?;
    let snapshots = dump.snapshots();
    let counts = args.count || args.changed || dump.is_small();
    let changes: Vec<Changes> = terminal.with_progress("Comparing", |progress| {
        let count = |index| {
            progress.report(index, snapshots.len())?;
            if counts { dump.changes(index) } else { Ok(None) }
        };
        (0..snapshots.len()).map(count).collect()
    });
    let is_troubled = |snapshot: &Snapshot| snapshot.failed || snapshot.diagnostic.is_some();
    let mut listed: Vec<_> = snapshots.iter().enumerate().map(|(index, it)| (index, it, &changes[index])).collect();
    listed.retain(|(_, snapshot, changes)| {
        !args.changed || is_troubled(snapshot) || !matches!(changes, Ok(Some(counts)) if counts.total() == 0)
    });
    if args.json {
        let snapshots = listed.iter().map(|&(index, snapshot, changes)| row(index, snapshot, changes)).collect();
        terminal.json(&Report { snapshots, left_out: dump.left_out() });
    } else {
        print(&listed, terminal);
        if !counts {
            terminal.note("note: this dump is large; --count parses it to say what each pass changed");
        }
    }
    Ok(if snapshots.iter().any(is_troubled) { Outcome::Finding } else { Outcome::Clean })
}
