//! `mlirscope inspect`: what a file holds, and what is wrong with it.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use mlirscope_core::analysis::weights::{Weigher, Weight};
use mlirscope_core::eval::{Obstacle, Program};
use mlirscope_core::ir::{Definition, Diagnostic, Fidelity, Module, Op, Severity, StorageEncoding, Type, Value};
use mlirscope_core::source::{Section, Source};
use mlirscope_core::syntax;
use mlirscope_core::wording::counted;
use serde::Serialize;

use super::weights::{WeighedPart, print_parts, weighed_parts};
use super::{CommandOutcome, Failure, Terminal, input};

const MOST_LISTED: usize = 40;
const MOST_OBSTACLES: usize = 3;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  mlirscope inspect model.mlir\n  tf-opt model.mlir | mlirscope inspect - --json")]
pub(super) struct InspectArgs {
    /// MLIR text, or a log or report that holds some; `-` is standard input
    file: PathBuf,
    /// Print every op and problem as JSON
    #[arg(long)]
    json: bool,
    /// Also list the parameters, bytes and multiplications of each layer and op
    #[arg(long)]
    weights: bool,
}

pub(super) fn run(args: InspectArgs, terminal: &mut Terminal) -> Result<CommandOutcome, Failure> {
    let source = input::open_source(&args.file)?;
    let modules: Vec<_> = source.modules().map(|section| Arc::new(syntax::parse(&source, section))).collect();
    modules.iter().try_for_each(|module| input::refuse_past_limit(module))?;
    // A module has the problems of those that it holds too.
    let problems = || modules[..source.sections().len()].iter().flat_map(|module| module.diagnostics());
    let of = |severity| problems().filter(move |problem| problem.severity == severity);
    let errors = of(Severity::Error).count();
    if args.json {
        terminal.json(&FileReport {
            modules: modules
                .iter()
                .zip(source.modules())
                .map(|module| ModuleReport::new(module, args.weights))
                .collect(),
            diagnostics: problems().map(|problem| Problem::new(&source, problem)).collect(),
        });
    } else {
        for (index, (module, section)) in modules.iter().zip(source.modules()).enumerate() {
            describe(index + 1, section.name.as_deref(), module, terminal);
            if args.weights {
                print_parts(&weighed_parts(module), terminal);
            }
        }
        input::show_diagnostics(&source, of(Severity::Error).chain(of(Severity::Warning)), terminal);
        let modules = counted(modules.len(), "module");
        let warnings = counted(of(Severity::Warning).count(), "warning");
        terminal.line(format_args!("{modules}, {}, {warnings}", counted(errors, "error")));
    }
    // The process is about to end, and freeing a large module would add a tenth to its time.
    std::mem::forget(modules);
    Ok(if errors == 0 { CommandOutcome::Clean } else { CommandOutcome::Finding })
}

/// Each function that has a body, with what stops it from running.
fn runnability(module: &Arc<Module>) -> Vec<(Op<'_>, Vec<Obstacle>)> {
    let found = Program::new(module.clone()).obstacles_by_function();
    found.into_iter().map(|(function, obstacles)| (module.op(function), obstacles)).collect()
}

fn describe(number: usize, name: Option<&str>, module: &Arc<Module>, terminal: &mut Terminal) {
    let mut dialects = BTreeMap::<&str, usize>::new();
    for (name, count) in module.op_counts() {
        *dialects.entry(name.split('.').next().unwrap_or(name)).or_default() += count;
    }
    let dialects: Vec<String> = dialects.iter().map(|(dialect, count)| format!("{dialect} {count}")).collect();
    let ops = counted(module.own_ops().count() - 1, "op");
    let name = name.map(|name| format!(" ({name})")).unwrap_or_default();
    terminal.line(format_args!(
        "module {number}{name}, line {}: {ops} ({})",
        module.root().line(),
        dialects.join(", ")
    ));
    terminal.line(format_args!("  {}", Weigher::new(module).whole().summary()));
    let mut functions = runnability(module).into_iter();
    for (function, obstacles) in functions.by_ref().take(MOST_LISTED) {
        let name = function.symbol_name().unwrap_or("?");
        let ops = counted(function.descendants().len(), "op");
        let verdict = if obstacles.is_empty() { "can run" } else { "cannot run in full" };
        terminal.line(format_args!("  @{name}, line {}: {ops}, {verdict}", function.line()));
        for obstacle in obstacles.iter().take(MOST_OBSTACLES) {
            terminal.line(format_args!("    line {}: {}", module.op(obstacle.op).line(), obstacle.message));
        }
        if obstacles.len() > MOST_OBSTACLES {
            terminal.line(format_args!("    … and {} more", obstacles.len() - MOST_OBSTACLES));
        }
    }
    match functions.count() {
        0 => {}
        rest => terminal.line(format_args!("  … and {rest} more functions; --json lists them all")),
    }
}

#[derive(Serialize)]
struct FileReport<'a> {
    modules: Vec<ModuleReport<'a>>,
    diagnostics: Vec<Problem<'a>>,
}

#[derive(Serialize)]
struct ModuleReport<'a> {
    /// Of a model in a bundle, a VJP, or the module that an op holds.
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<&'a str>,
    line: usize,
    weight: Weight,
    #[serde(skip_serializing_if = "Option::is_none")]
    weights: Option<Vec<WeighedPart>>,
    ops: Vec<OpReport<'a>>,
    functions: Vec<FunctionReport<'a>>,
}

impl<'a> ModuleReport<'a> {
    fn new((module, section): (&'a Arc<Module>, &'a Section), weights: bool) -> Self {
        let report = |Obstacle { op, message, .. }| {
            let op = module.op(op);
            ObstacleReport { op: op.host().unwrap_or(op).id().index(), line: op.line(), message }
        };
        let functions = runnability(module).into_iter().map(|(function, obstacles)| FunctionReport {
            name: function.symbol_name(),
            op: function.id().index(),
            can_run: obstacles.is_empty(),
            obstacles: obstacles.into_iter().map(report).collect(),
        });
        Self {
            name: section.name.as_deref(),
            line: module.root().line(),
            weight: Weigher::new(module).whole(),
            weights: weights.then(|| weighed_parts(module)),
            ops: module.own_ops().map(OpReport::new).collect(),
            functions: functions.collect(),
        }
    }
}

#[derive(Serialize)]
struct FunctionReport<'a> {
    name: Option<&'a str>,
    op: usize,
    can_run: bool,
    obstacles: Vec<ObstacleReport>,
}

#[derive(Serialize)]
struct ObstacleReport {
    op: usize,
    line: usize,
    message: String,
}

#[derive(Serialize)]
struct OpReport<'a> {
    name: &'a str,
    parent: Option<usize>,
    line: usize,
    operands: Vec<Option<OperandReport>>,
    results: Vec<TypeReport<'a>>,
    /// Left out for an op that was read exactly.
    #[serde(skip_serializing_if = "Option::is_none")]
    reading: Option<&'static str>,
}

impl<'a> OpReport<'a> {
    fn new(op: Op<'a>) -> Self {
        Self {
            name: op.name(),
            parent: op.parent().map(|parent| parent.id().index()),
            line: op.line(),
            operands: op.operands().map(OperandReport::of).collect(),
            results: op.results().map(|result| TypeReport::new(result.ty())).collect(),
            reading: match op.fidelity() {
                Fidelity::Exact => None,
                Fidelity::Approximate => Some("approximate"),
                Fidelity::Damaged => Some("damaged"),
            },
        }
    }
}

#[derive(Serialize)]
#[serde(untagged)]
enum OperandReport {
    Result { op: usize, result: usize },
    Argument { op: usize, argument: usize },
}

impl OperandReport {
    fn of(value: Value<'_>) -> Option<Self> {
        match value.definition() {
            Definition::Result(op, result) => Some(Self::Result { op: op.id().index(), result }),
            Definition::Argument(block, argument) => Some(Self::Argument { op: block.parent().id().index(), argument }),
            Definition::Undefined => None,
        }
    }
}

#[derive(Serialize)]
struct TypeReport<'a> {
    #[serde(rename = "type")]
    text: &'a str,
    quant: Option<Box<QuantReport<'a>>>,
}

#[derive(Serialize)]
struct QuantReport<'a> {
    storage: &'a str,
    min: i64,
    max: i64,
    axis: Option<usize>,
    scales: &'a [f64],
    zero_points: &'a [i64],
    #[serde(skip_serializing_if = "Option::is_none")]
    quantiles: Option<&'a [f64]>,
}

impl<'a> TypeReport<'a> {
    fn new(ty: &'a Type) -> Self {
        let quant = ty.uniform().map(|uniform| QuantReport {
            storage: &uniform.storage.name,
            min: uniform.storage.min,
            max: uniform.storage.max,
            axis: uniform.axis(),
            scales: &uniform.scales,
            zero_points: &uniform.zero_points,
            quantiles: if let StorageEncoding::Quantiles(table) = &uniform.storage.encoding {
                Some(table)
            } else {
                None
            },
        });
        Self { text: ty.text(), quant: quant.map(Box::new) }
    }
}

#[derive(Serialize)]
struct Problem<'a> {
    severity: &'static str,
    line: usize,
    column: usize,
    message: &'a str,
}

impl<'a> Problem<'a> {
    fn new(source: &Source, problem: &'a Diagnostic) -> Self {
        let at = source.position(problem.span.start());
        let severity = if problem.severity == Severity::Error { "error" } else { "warning" };
        Self { severity, line: at.line, column: at.column, message: &problem.message }
    }
}
