//! What `run` says of one run, as text and as JSON.

use mlirscope_core::eval::{Datum, Machine, NonFinite, NoteKind, Precision};
use mlirscope_core::tensor::quant;
use mlirscope_core::wording::counted;

use super::floats::{HeadroomLine, NonFiniteLine};
use crate::cli::Terminal;

const MOST_LISTED: usize = 12;
/// A longer name does not push the other rows aside.
const LONGEST_ALIGNED: usize = 40;

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum RunStatus {
    #[default]
    Ok,
    CheckFailed,
    Unsupported,
    Error,
}

#[derive(Default, serde::Serialize)]
pub(super) struct RunReport {
    pub module: usize,
    pub entry: Option<String>,
    pub status: RunStatus,
    pub checks: u64,
    pub message: Option<String>,
    pub steps: u64,
    /// Of the quickest repeat.
    pub seconds: f64,
    /// Whether the results rest on made-up inputs or stand-ins.
    pub made_up: bool,
    pub inputs: Vec<ValueLine>,
    pub outputs: Vec<ValueLine>,
    pub notes: Vec<Remark>,
    pub precision: Option<Precision>,
    pub non_finite: Option<NonFiniteLine>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub headroom: Option<Vec<HeadroomLine>>,
    #[serde(skip)]
    pub beginning: Option<NonFinite>,
    #[serde(skip)]
    pub has_unread_text: bool,
}

#[derive(serde::Serialize)]
pub(super) struct ValueLine {
    /// By position: `arg0`, `out0`.
    pub name: String,
    pub own_name: Option<String>,
    #[serde(rename = "type")]
    pub ty: Option<String>,
    pub summary: String,
}

#[derive(serde::Serialize)]
pub(super) struct Remark {
    pub kind: &'static str,
    pub op: String,
    pub line: usize,
    pub message: String,
}

pub(super) fn take_notes(machine: &Machine, report: &mut RunReport) {
    let poison = machine.poison();
    for note in machine.notes() {
        let (kind, status) = match note.kind {
            NoteKind::Unsupported => ("unsupported", RunStatus::Unsupported),
            NoteKind::Undefined => ("undefined", if poison == Some(note) { RunStatus::Error } else { RunStatus::Ok }),
            NoteKind::CheckFailed => ("check-failed", RunStatus::CheckFailed),
            NoteKind::Mismatch => ("mismatch", RunStatus::Ok),
            NoteKind::StandIn | NoteKind::Random => ("stand-in", RunStatus::Ok),
            NoteKind::Supplied => ("supplied", RunStatus::Ok),
        };
        if status > report.status {
            report.status = status;
            report.message = Some(format!("{}: {}", machine.program().describe(note.op), note.message));
        }
        report.made_up |= matches!(note.kind, NoteKind::StandIn | NoteKind::Random);
        let op = machine.program().module().op(note.op);
        report.notes.push(Remark { kind, op: op.name().into(), line: op.line(), message: note.message.clone() });
    }
}

pub(super) fn line(name: String, own_name: Option<&str>, datum: &Datum) -> ValueLine {
    let own_name = own_name.filter(|own| *own != name).map(str::to_owned);
    let Some(tensor) = datum.as_tensor() else {
        return ValueLine { name, own_name, ty: None, summary: datum.to_string() };
    };
    let mut summary = quant::dequantize(tensor).as_ref().unwrap_or(tensor).to_string();
    let stats = tensor.stats();
    if summary.contains('…') && !stats.min.is_nan() {
        let short = |value: f64| -> f64 { format!("{value:.3e}").parse().unwrap_or(value) };
        let which = if stats.nans + stats.infinities > 0 { "finite: " } else { "" };
        let [min, max, mean] = [stats.min, stats.max, stats.mean].map(short);
        summary += &format!("  {which}min {min:?}, max {max:?}, mean {mean:?}");
    }
    for (count, what) in [(stats.nans, "NaN"), (stats.infinities, "infinite")] {
        summary.extend((count > 0).then(|| format!("  {count} {what}")));
    }
    ValueLine { name, own_name, ty: Some(tensor.type_text()), summary }
}

pub(super) fn print(report: &RunReport, is_one_of_many: bool, terminal: &mut Terminal) {
    let Some(entry) = report.entry.as_ref().filter(|_| report.steps > 0) else { return };
    let module = if is_one_of_many { format!("module {}: ", report.module) } else { String::new() };
    let checks =
        if report.checks > 0 { format!(", {}", counted(report.checks as usize, "check")) } else { String::new() };
    let precision = report.precision.map_or(String::new(), |precision| format!(", rounded to {precision}"));
    let verb = if report.status == RunStatus::Error && report.outputs.is_empty() { "stopped after" } else { "ran" };
    terminal.line(format_args!(
        "{module}@{entry} {verb} {} in {:.3} ms{checks}{precision}",
        counted(report.steps as usize, "op"),
        report.seconds * 1e3
    ));
    let shown = || [&report.inputs, &report.outputs].into_iter().flat_map(|lines| lines.iter().take(MOST_LISTED));
    let width = shown().filter_map(|line| Some(line.ty.as_ref()?.chars().count())).max().unwrap_or(0);
    let title =
        |line: &ValueLine| line.own_name.as_ref().map_or(line.name.clone(), |own| format!("{} {own}", line.name));
    let title_width = shown().map(|line| title(line).chars().count()).max().unwrap_or(0).min(LONGEST_ALIGNED);
    let row = |line: &ValueLine| {
        format!("{:title_width$}  {:width$}  {}", title(line), line.ty.as_deref().unwrap_or(""), line.summary)
    };
    list(report.inputs.iter().map(row), terminal);
    list(report.outputs.iter().map(row), terminal);
    let remark = |note: &Remark| format!("{}: {} at line {}: {}", note.kind, note.op, note.line, note.message);
    for kind in report.notes.chunk_by(|a, b| a.kind == b.kind) {
        list(kind.iter().map(remark), terminal);
    }
    if let Some(ops) = &report.headroom {
        terminal.line(if ops.is_empty() { "No op gave a float other than zero." } else { "Headroom, tightest first:" });
        list(ops.iter().map(ToString::to_string), terminal);
    }
    report.non_finite.iter().for_each(|found| terminal.line(&found.message));
    if report.made_up && !report.outputs.is_empty() {
        terminal.line("These results rest on made-up values.");
    }
}

fn list(rows: impl Iterator<Item = String>, terminal: &mut Terminal) {
    terminal.list(rows, MOST_LISTED, "--json");
}
