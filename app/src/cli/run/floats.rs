//! What `run` says and draws of overflow: where a NaN began, and each op's headroom.

use std::fmt;

use mlirscope_core::analysis::headroom::{Fit, Headroom, OpHeadroom};
use mlirscope_core::analysis::slice::RunStart;
use mlirscope_core::eval::{NonFinite, Program};
use mlirscope_core::ir::{Module, OpId};
use mlirscope_core::report::{Illustration, Provenance, Reproducer, ReproducerKind};
use mlirscope_core::view::scene::Overlay;

use super::RunArgs;
use super::report::RunReport;
use super::saving::input_files;
use crate::cli::picture::draw;
use crate::cli::{Failure, Terminal};

#[derive(serde::Serialize)]
struct NamedOp {
    op: String,
    line: usize,
    name: Option<String>,
}

impl NamedOp {
    fn of(op: OpId, module: &Module) -> Self {
        let op = module.op(op);
        Self { op: op.name().into(), line: op.line(), name: op.layer_name() }
    }
}

#[derive(serde::Serialize)]
pub(super) struct NonFiniteLine {
    #[serde(flatten)]
    place: NamedOp,
    began_as: &'static str,
    became_nan: Option<NamedOp>,
    pub message: String,
}

impl NonFiniteLine {
    fn of(beginning: &NonFinite, program: &Program) -> Self {
        Self {
            place: NamedOp::of(beginning.op, program.module()),
            began_as: if beginning.began_as_nan { "nan" } else { "infinity" },
            became_nan: beginning.spoiled_by.map(|op| NamedOp::of(op, program.module())),
            message: beginning.sentences(program),
        }
    }
}

#[derive(serde::Serialize)]
pub(super) struct HeadroomLine {
    #[serde(flatten)]
    place: NamedOp,
    peak: f64,
    factor: f64,
    fit: Fit,
    #[serde(skip)]
    text: String,
}

impl fmt::Display for HeadroomLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let NamedOp { op, line, name } = &self.place;
        write!(f, "{:20}  {op} at line {line}", self.text)?;
        name.iter().try_for_each(|name| write!(f, "  {name}"))
    }
}

/// Completes the report, and writes the picture.
pub(super) fn examine(
    args: &RunArgs,
    program: &Program,
    headroom: Option<Headroom>,
    report: &mut RunReport,
    terminal: &mut Terminal,
) -> Result<(), Failure> {
    let module = program.module();
    report.non_finite = report.beginning.as_ref().map(|beginning| NonFiniteLine::of(beginning, program));
    let Some(headroom) = headroom else { return Ok(()) };
    let line = |it: &OpHeadroom| HeadroomLine {
        place: NamedOp::of(it.op, module),
        peak: it.peak,
        factor: it.factor,
        fit: it.fit,
        text: it.text(),
    };
    report.headroom = args.headroom.then(|| headroom.ops().iter().map(line).collect());
    let Some(path) = &args.output else { return Ok(()) };
    let mut overlay = Overlay::of_headroom(&headroom);
    report.beginning.iter().for_each(|beginning| overlay.mark_beginning(beginning));
    if report.made_up {
        overlay.add_note("Rests on made-up values.");
    }
    let finding = report.beginning.as_ref().map(|beginning| beginning.op);
    draw(&Illustration::new(module, Some(overlay), finding), path, &args.style, terminal)
}

/// Writes the folder of where a NaN or an infinity began, if one was asked for.
pub(super) fn reproduce(
    args: &RunArgs,
    start: &RunStart,
    report: &RunReport,
    terminal: &mut Terminal,
) -> Result<(), Failure> {
    let Some(folder) = args.reproducer.check(ReproducerKind::NonFinite, input_files(args))? else { return Ok(()) };
    let Some(beginning) = &report.beginning else {
        folder.note_unwritten("the results are finite", terminal);
        return Ok(());
    };
    let has_given_inputs = args.inputs.given.has_any() || !args.supply.is_empty();
    let provenance = Provenance { name: start.program.module().source().name().into(), has_given_inputs };
    let made = terminal.with_progress("Extracting", |it| Reproducer::of_non_finite(beginning, start, provenance, it));
    folder.write(&made?, terminal)
}
