//! `mlirscope diff`: the structural diff of two files, or of two snapshots of a dump.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use mlirscope_core::analysis::diff::{Change, Counts, Diff, Difference, Gap, Merged};
use mlirscope_core::analysis::dump::Dump;
use mlirscope_core::files::check_outputs;
use mlirscope_core::ir::{Module, Op};
use mlirscope_core::syntax::parse_text;
use mlirscope_core::view::graph::{Expansion, Graph, View};
use mlirscope_core::wording::counted;
use serde::Serialize;

use super::input::{has_errors, report_errors};
use super::passes::open_dump;
use super::picture::{Style, lay_out, picture_output, write_halves, write_picture};
use super::{CommandOutcome, Failure, Terminal};

/// Of each kind of change, in the report for a person.
const MOST_LISTED: usize = 40;

const EXAMPLES: &str = "\
Examples:
  mlirscope diff before.mlir after.mlir
  mlirscope diff before.mlir after.mlir -o changes.png";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct DiffArgs {
    /// A file, a pass log or a dump folder
    before: PathBuf,
    /// Another; without it, two snapshots of BEFORE are compared
    after: Option<PathBuf>,
    /// The snapshot or module of BEFORE, from 1 [default: every module, a dump's first snapshot, or within one dump
    /// the one before --to]
    #[arg(long, value_name = "N")]
    from: Option<usize>,
    /// The snapshot or module of AFTER, from 1 [default: every module, a dump's first snapshot, or within one dump
    /// the last]
    #[arg(long, value_name = "N")]
    to: Option<usize>,
    /// Draw the merged graph; the extension picks png or svg
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Draw BEFORE and AFTER next to each other instead
    #[arg(long, requires = "output")]
    side_by_side: bool,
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
struct ChangedOp {
    name: String,
    line: usize,
    /// From 1, in the file that `line` refers to.
    module: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    before_line: Option<usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    differences: Vec<Difference>,
}

#[derive(Serialize)]
struct UncheckedOp {
    name: String,
    line: usize,
    module: usize,
    reason: Gap,
}

#[derive(Default, Serialize)]
struct DiffReport {
    #[serde(flatten)]
    by_change: BTreeMap<&'static str, Vec<ChangedOp>>,
    unchecked: Vec<UncheckedOp>,
}

/// A snapshot index of each side. A section that only one file has is compared with an empty module.
type SectionPair = [Option<usize>; 2];

fn differences(diff: &Diff, change: Change, op: Op<'_>) -> Vec<Difference> {
    if change == Change::Removed { Vec::new() } else { diff.differences(op.id()) }
}

impl DiffReport {
    fn add(&mut self, diff: &Diff, [from, to]: SectionPair) {
        let number = |is_old: bool| if is_old { from.or(to) } else { to.or(from) }.map_or(1, |index| index + 1);
        for change in Change::ALL {
            let is_old = change == Change::Removed;
            self.by_change.entry(change.name()).or_default().extend(diff.ops(change).map(|op| ChangedOp {
                name: op.name().into(),
                line: op.line(),
                module: number(is_old),
                before_line: diff.to_before(op.id()).filter(|_| !is_old).map(|old| diff.before().op(old).line()),
                differences: differences(diff, change, op),
            }));
        }
        let module = number(false);
        let unchecked =
            |(op, reason): (Op<'_>, Gap)| UncheckedOp { name: op.name().into(), line: op.line(), module, reason };
        self.unchecked.extend(diff.gaps().map(unchecked));
    }
}

fn read(dump: &Dump, index: Option<usize>, terminal: &mut Terminal) -> Result<Arc<Module>, Failure> {
    let Some(index) = index else { return Ok(Arc::new(parse_text("module {\n}").map_err(|cause| cause.to_string())?)) };
    let number = index.wrapping_add(1);
    let module = dump.module(index).map_err(|cause| format!("{}, snapshot {number}: {cause}", dump.name()))?;
    report_errors(&module, terminal)?;
    Ok(module)
}

/// Whether its snapshots are the steps of a pipeline, and not modules side by side.
fn is_pipeline(dump: &Dump) -> bool {
    let snapshots = dump.snapshots();
    snapshots.len() > 1
        && snapshots.iter().any(|snapshot| snapshot.pass.is_some() || snapshot.file != snapshots[0].file)
}

fn choose(
    args: &DiffArgs,
    first: &Dump,
    second: Option<&Dump>,
    terminal: &mut Terminal,
) -> Result<Vec<SectionPair>, Failure> {
    let numbers = match (second, args.from, args.to) {
        (Some(second), None, None) if !is_pipeline(first) && !is_pipeline(second) => {
            return Ok(first.pair_sections(second));
        }
        (Some(second), from, to) => {
            for (dump, flag, number) in [(first, "--from", from), (second, "--to", to)] {
                if number.is_none() && dump.snapshots().len() > 1 {
                    let others = counted(dump.snapshots().len() - 1, "later snapshot");
                    terminal.note(format_args!("not compared: {others} of {}; {flag} picks one", dump.name()));
                }
            }
            [from.unwrap_or(1), to.unwrap_or(1)]
        }
        (None, None, _) if first.snapshots().len() == 1 => {
            return Err(format!("{} holds one module: name a second file to compare it with", first.name()).into());
        }
        (None, None, Some(to)) if to <= first.snapshots().len() => {
            let previous = first.previous(to.saturating_sub(1));
            [previous.ok_or_else(|| format!("no snapshot comes before number {to}: choose one with --from"))? + 1, to]
        }
        (None, from, to) => [from.unwrap_or(1), to.unwrap_or(first.snapshots().len())],
    };
    Ok(vec![numbers.map(|number| Some(number.wrapping_sub(1)))])
}

fn title(dumps: [&Dump; 2], pair: SectionPair) -> String {
    let side = |side: usize| pair[side].map_or("nothing", |index| dumps[side].snapshots()[index].title());
    format!("{} → {}", side(0), side(1))
}

fn draw(merged: &Merged, title: &str, output: &Path, args: &DiffArgs, terminal: &mut Terminal) -> Result<(), Failure> {
    let mut view = View::default();
    if args.all {
        view.expansion = Expansion::All;
    } else {
        view.grouping = merged.folding();
    }
    if args.side_by_side {
        let diff = merged.diff();
        let before =
            lay_out(&Arc::new(Graph::new(diff.before().clone())), &view.map(|op| merged.in_before(op)), terminal)?;
        let after =
            lay_out(&Arc::new(Graph::new(diff.after().clone())), &view.map(|op| merged.in_after(op)), terminal)?;
        let [old, new] = diff.overlays(title);
        return write_halves([(before, old), (after, new)], output, &args.style, terminal);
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

fn describe(diff: &Arc<Diff>, args: &DiffArgs, is_of_interest: bool, terminal: &mut Terminal) {
    if args.text && (is_of_interest || args.all) {
        let lines = Merged::new(diff.clone()).text(if args.all { usize::MAX } else { Merged::USUAL_CONTEXT });
        lines.iter().for_each(|line| terminal.line(line));
    } else if args.output.is_none() {
        list(diff, if args.all { usize::MAX } else { MOST_LISTED }, terminal);
    }
    diff.caveats().iter().for_each(|caveat| terminal.line(caveat));
}

pub(super) fn run(args: DiffArgs, terminal: &mut Terminal) -> Result<CommandOutcome, Failure> {
    let inputs: Vec<_> = std::iter::once(&args.before).chain(&args.after).cloned().collect();
    check_outputs(args.output.as_deref().map(picture_output).transpose()?.as_slice(), &inputs)?;
    let first = open_dump(std::slice::from_ref(&args.before), terminal)?;
    let second = args.after.clone().map(|path| open_dump(&[path], terminal)).transpose()?;
    let pairs = choose(&args, &first, second.as_ref(), terminal)?;
    let dumps = [&first, second.as_ref().unwrap_or(&first)];
    let mut report = DiffReport::default();
    let mut counts = Counts::default();
    let mut is_damaged = false;
    let mut drawn: Option<(Arc<Diff>, String)> = None;
    for &pair in &pairs {
        let diff = Arc::new(Diff::new(read(dumps[0], pair[0], terminal)?, read(dumps[1], pair[1], terminal)?));
        let differs = diff.counts().total() > 0;
        if args.json {
            report.add(&diff, pair);
        } else {
            if pairs.len() > 1 && (differs || diff.gaps().next().is_some() || args.text && args.all) {
                terminal.line(format_args!("{}:", title(dumps, pair)));
            }
            describe(&diff, &args, differs || pairs.len() == 1, terminal);
        }
        is_damaged |= has_errors(diff.before()) || has_errors(diff.after());
        let is_first_to_differ = differs && counts.total() == 0;
        counts.include(diff.counts());
        if drawn.is_none() || is_first_to_differ {
            drawn = Some((diff, title(dumps, pair)));
        }
    }
    if let Some((output, (diff, title))) = args.output.as_ref().zip(drawn) {
        draw(&Merged::new(diff.clone()), &title, output, &args, terminal)?;
        if diff.counts().total() < counts.total() {
            terminal.note(format_args!("the picture shows only {title}; --from and --to pick other modules"));
        }
    }
    match (args.json, pairs.len()) {
        (true, _) => terminal.json(&report),
        (false, 1) => terminal.line(counts),
        (false, modules) => terminal.line(format_args!("{counts} in {modules} modules")),
    }
    Ok(if is_damaged || counts.total() > 0 { CommandOutcome::Finding } else { CommandOutcome::Clean })
}
