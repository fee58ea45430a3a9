//! `mlirscope diff`: the structural diff of two files, or of two snapshots of a dump.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use mlirscope_core::analysis::diff::{Change, Diff, Difference, Merged};
use mlirscope_core::analysis::dump::Dump;
use mlirscope_core::files::check_outputs;
use mlirscope_core::ir::{Module, Op};
use mlirscope_core::view::graph::{Expansion, Graph, View};
use serde::Serialize;

use super::input::{has_errors, report_errors};
use super::passes::open_dump;
use super::picture::{Style, lay_out, picture_output, write_picture};
use super::{Failure, Outcome, Terminal};

/// Of each kind of change, in the report for a person.
const MOST_LISTED: usize = 40;

const EXAMPLES: &str = "\
Examples:
  mlirscope diff before.mlir after.mlir
  mlirscope diff before.mlir after.mlir -o changes.png";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// A file, a pass log or a dump folder
    before: PathBuf,
    /// Another; without it, two snapshots of BEFORE are compared
    after: Option<PathBuf>,
    /// The snapshot or module of BEFORE, from 1 [default: the first, or within one dump the one before --to]
    #[arg(long, value_name = "N")]
    from: Option<usize>,
    /// The snapshot or module of AFTER, from 1 [default: the first, or within one dump the last]
    #[arg(long, value_name = "N")]
    to: Option<usize>,
    /// Draw the merged graph; the extension picks png or svg
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    #[command(flatten)]
    style: Style,
    /// Print a text diff, with each value under one name on both sides
    #[arg(long, conflicts_with = "json")]
    text: bool,
    /// Keep the unchanged ops in the text diff and the picture, and list every change
    #[arg(long)]
    all: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Entry<'a> {
    name: &'a str,
    line: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    before_line: Option<usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    differences: Vec<Detail>,
}

#[derive(Serialize)]
struct Detail {
    subject: String,
    before: Option<String>,
    after: Option<String>,
}

fn differences(diff: &Diff, change: Change, op: Op<'_>) -> Vec<Difference> {
    if change == Change::Removed { Vec::new() } else { diff.differences(op.id()) }
}

fn entry<'a>(diff: &Diff, change: Change, op: Op<'a>) -> Entry<'a> {
    let old = diff.to_before(op.id()).filter(|_| change != Change::Removed);
    let detail = |it: Difference| Detail { subject: it.subject, before: it.before, after: it.after };
    Entry {
        name: op.name(),
        line: op.line(),
        before_line: old.map(|old| diff.before().op(old).line()),
        differences: differences(diff, change, op).into_iter().map(detail).collect(),
    }
}

fn read(dump: &Dump, number: usize, terminal: &mut Terminal) -> Result<Arc<Module>, Failure> {
    let module =
        dump.module(number.wrapping_sub(1)).map_err(|cause| format!("{}, snapshot {number}: {cause}", dump.name()))?;
    report_errors(&module, terminal)?;
    Ok(module)
}

/// The diff, and what to call it.
fn compare(args: &Args, terminal: &mut Terminal) -> Result<(Diff, String), Failure> {
    let mut open = |path: &Path| open_dump(&[path.to_owned()], terminal);
    let (first, second) = (open(&args.before)?, args.after.as_deref().map(open).transpose()?);
    let (from, to) = match (&second, args.from, args.to) {
        (Some(_), from, to) => (from.unwrap_or(1), to.unwrap_or(1)),
        (None, None, _) if first.snapshots().len() == 1 => {
            return Err(format!("{} holds one module: name a second file to compare it with", first.name()).into());
        }
        (None, None, Some(to)) if to <= first.snapshots().len() => {
            let previous = first.previous(to.saturating_sub(1));
            (previous.ok_or_else(|| format!("no snapshot comes before number {to}: choose one with --from"))? + 1, to)
        }
        (None, from, to) => (from.unwrap_or(1), to.unwrap_or(first.snapshots().len())),
    };
    let second = second.as_ref().unwrap_or(&first);
    let diff = Diff::new(read(&first, from, terminal)?, read(second, to, terminal)?);
    Ok((diff, format!("{} → {}", first.snapshots()[from - 1].title(), second.snapshots()[to - 1].title())))
}

fn draw(merged: &Merged, title: &str, output: &Path, args: &Args, terminal: &mut Terminal) -> Result<(), Failure> {
    let mut view = View::default();
    if args.all {
        view.expansion = Expansion::All;
    } else {
        view.grouping = merged.folding();
    }
    let scene = lay_out(&Arc::new(Graph::new(merged.module().clone())), &view, terminal)?;
    write_picture(scene, Some(merged.overlay(title)), None, output, &args.style, terminal)
}

fn list(diff: &Diff, most: usize, terminal: &mut Terminal) {
    for (change, count) in diff.counts().nonzero() {
        for op in diff.ops(change).take(most) {
            let symbol = op.symbol_name().map(|name| format!(" @{name}")).unwrap_or_default();
            terminal.line(format_args!("{:8} line {:<6} {}{symbol}", change.name(), op.line(), op.name()));
            differences(diff, change, op).iter().for_each(|it| terminal.line(format_args!("{:23}{it}", "")));
        }
        if count > most {
            terminal.line(format_args!("… and {} more {}; --all lists them", count - most, change.name()));
        }
    }
}

pub(super) fn run(args: Args, terminal: &mut Terminal) -> Result<Outcome, Failure> {
    let inputs: Vec<_> = std::iter::once(&args.before).chain(&args.after).cloned().collect();
    check_outputs(args.output.as_deref().map(picture_output).transpose()?.as_slice(), &inputs)?;
    let (diff, title) = compare(&args, terminal)?;
    let diff = Arc::new(diff);
    if let Some(output) = &args.output {
        draw(&Merged::new(diff.clone()), &title, output, &args, terminal)?;
    }
    if args.json {
        let entries = |change: Change| (change.name(), diff.ops(change).map(|op| entry(&diff, change, op)).collect());
        terminal.json(&BTreeMap::<_, Vec<Entry<'_>>>::from(Change::ALL.map(entries)));
    } else {
        if args.text {
            Merged::new(diff.clone())
                .text(if args.all { usize::MAX } else { 3 })
                .iter()
                .for_each(|line| terminal.line(line));
        } else if args.output.is_none() {
            list(&diff, if args.all { usize::MAX } else { MOST_LISTED }, terminal);
        }
        terminal.line(diff.counts());
    }
    let is_damaged = has_errors(diff.before()) || has_errors(diff.after());
    Ok(if is_damaged || diff.counts().total() > 0 { Outcome::Finding } else { Outcome::Clean })
}
