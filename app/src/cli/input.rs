//! Opening files for a subcommand, and showing their problems.

use std::path::Path;
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use mlirscope_core::Progress;
use mlirscope_core::escaping::is_unsafe;
use mlirscope_core::ir::{Diagnostic, Module, OpId, Severity};
use mlirscope_core::source::Source;
use mlirscope_core::syntax;
use mlirscope_core::view::graph::{Graph, Query};

use super::terminal::plain;
use super::{Failure, Terminal};

const MOST_SHOWN: usize = 20;
/// Bytes of a long line shown on each side of the caret.
const CONTEXT: usize = 70;

pub(super) fn open_source(path: &Path) -> Result<Arc<Source>, Failure> {
    Ok(mlirscope_core::import::open(path).map_err(|cause| format!("{} {cause}", path.display()))?)
}

/// Parses the module with this number, from 1, and reports its errors.
pub(super) fn read_module(source: &Arc<Source>, number: usize, terminal: &mut Terminal) -> Result<Module, Failure> {
    let count = source.modules().count();
    let section = source.modules().nth(number.wrapping_sub(1));
    let section =
        section.ok_or_else(|| format!("{} has no module {number}: it holds {count}, counted from 1", source.name()))?;
    let module = syntax::parse(source, section);
    report_errors(&module, terminal)?;
    Ok(module)
}

fn errors(module: &Module) -> impl Iterator<Item = &Diagnostic> {
    module.diagnostics().iter().filter(|problem| problem.severity == Severity::Error)
}

pub(super) fn has_errors(module: &Module) -> bool {
    errors(module).next().is_some()
}

/// Errors go to standard error; one past a limit is a failure.
pub(super) fn report_errors(module: &Module, terminal: &mut Terminal) -> Result<(), Failure> {
    refuse_past_limit(module)?;
    show_diagnostics(module.source(), errors(module), terminal);
    Ok(())
}

pub(super) fn refuse_past_limit(module: &Module) -> Result<(), Failure> {
    let Some(problem) = module.diagnostics().iter().find(|problem| problem.past_limit) else { return Ok(()) };
    let at = module.source().position(problem.span.start());
    Err(format!("{}:{}:{}: {}", module.source().name(), at.line, at.column, problem.message).into())
}

/// Prints each with an excerpt and a caret, on standard error.
pub(super) fn show_diagnostics<'a>(
    source: &Source,
    mut problems: impl Iterator<Item = &'a Diagnostic>,
    terminal: &mut Terminal,
) {
    for problem in problems.by_ref().take(MOST_SHOWN) {
        terminal.styled(true, &render(source, problem));
    }
    match problems.count() {
        0 => {}
        rest => terminal.note(format_args!("… and {rest} more; `mlirscope inspect --json` lists them all")),
    }
}

fn render(source: &Source, problem: &Diagnostic) -> String {
    let text = source.written().text();
    let span = source.written_span(problem.span);
    let start = span.start();
    let visible = |piece: &str| piece.replace('\r', "").replace(is_unsafe, "\u{fffd}");
    let before = &text[text.floor_char_boundary(start.saturating_sub(CONTEXT))..start];
    let before = match before.rsplit_once('\n') {
        Some((_, line)) => visible(line),
        None if before.len() < start => format!("…{}", visible(before)),
        None => visible(before),
    };
    let after = &text[start..text.floor_char_boundary(start + CONTEXT)];
    let after = match after.split_once('\n') {
        Some((line, _)) => visible(line),
        None if start + after.len() < text.len() => format!("{}…", visible(after)),
        None => visible(after),
    };
    let marked = before.len()..before.len() + after.floor_char_boundary(span.range().len());
    let at = source.position(problem.span.start());
    let level = if problem.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
    let report = level
        .primary_title(plain(&problem.message))
        .element(Snippet::source(before + &after).line_start(at.line).annotation(AnnotationKind::Primary.span(marked)));
    // The excerpt may be clipped or cleaned, so the renderer cannot work the column out from it.
    let report = Renderer::styled().term_width(3 * CONTEXT).render(&[report]);
    format!("{}:{}:{}: {report}\n", plain(source.name()), at.line, at.column)
}

/// The ops that a query finds, of which there must be some.
pub(super) fn search(graph: &Graph, query: &str) -> Result<Vec<OpId>, Failure> {
    let hits = graph.search(&Query::parse(query, false)?, &Progress::default())?;
    if hits.is_empty() { Err(format!("no op matches `{query}`").into()) } else { Ok(hits) }
}
