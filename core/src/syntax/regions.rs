//! Regions and their blocks, and the mending of missing or stray braces.

use super::builder::{Draft, ParsedArgument};
use super::fault::{Cause, Parsed, SyntaxFault};
use super::parser::{Braces, Parser};
use crate::ir::Severity;
use crate::ir::storage::IndexRun;
use crate::source::Span;

const OPS_BETWEEN_REPORTS: usize = 1 << 10;

/// What a custom form says about a region beyond its text.
#[derive(Clone, Copy, Default)]
pub(super) struct RegionBody<'b> {
    pub arguments: &'b [ParsedArgument],
    /// The op that ends the region if the text leaves it out.
    pub terminator: Option<&'static str>,
}

/// What the indentation says of the next line, where it disagrees with the braces.
#[derive(PartialEq)]
enum Hint {
    None,
    RegionHasEnded,
    BraceIsStray,
}

impl<'a> Parser<'a> {
    /// Adds a region to the op, and has `fill` put ops in it.
    pub(super) fn with_region<T>(
        &mut self,
        draft: &mut Draft,
        fill: impl FnOnce(&mut Self, &Draft) -> Parsed<T>,
    ) -> Parsed<T> {
        self.nested(|parser| {
            let id = parser.new_region(draft);
            let outer = parser.enter_scope(id, draft.kind.isolated);
            let result = fill(parser, draft);
            parser.leave_scope(outer);
            result
        })
    }

    pub(super) fn region(&mut self, draft: &mut Draft, body: RegionBody<'_>) -> Parsed<()> {
        let open = self.cursor.at;
        self.cursor.expect("{")?;
        let outer_owner = self.dialect_owner;
        if draft.kind.isolated || self.name_of(draft) == "tfg.graph" {
            self.dialect_owner = draft.kind.name;
        }
        let result = self.with_region(draft, |parser, draft| {
            if !body.arguments.is_empty() {
                parser.start_entry_block(body.arguments);
            }
            parser.region_contents(draft, open)?;
            if let Some(name) = body.terminator.filter(|_| !parser.block_is_terminated()) {
                let close = parser.cursor.last_end - 1;
                parser.implicit_op(name, Span::new(close, close), IndexRun::default(), &[]);
            }
            Ok(())
        });
        self.dialect_owner = outer_owner;
        result
    }

    fn block_is_terminated(&self) -> bool {
        let last = self.scope.region.block.and_then(|block| self.out.blocks[block.index()].ops.last());
        last.is_some_and(|&op| {
            let op = self.out.op(op);
            matches!(op.short_name(), "yield" | "return" | "fetch" | "assuming_yield")
                || matches!(op.name(), "scf.reduce" | "scf.forall.in_parallel" | "memref.alloca_scope.return")
        })
    }

    /// Reads up to and including the `}`.
    fn region_contents(&mut self, owner: &Draft, open: usize) -> Parsed<()> {
        let mut is_indented = None;
        loop {
            let start = self.cursor.at;
            if self.stopped {
                return Err(SyntaxFault { at: start, cause: Cause::Stopped });
            }
            // Block headers stand at their op's indent, so it is the first op that tells.
            if is_indented.is_none() && !matches!(self.cursor.peek(), b'^' | b'}') {
                is_indented = Some(self.cursor.indent().is_some_and(|indent| indent > owner.indent));
            }
            let hint = self.indent_hint(owner, is_indented == Some(true));
            if self.cursor.at_end() || hint == Hint::RegionHasEnded || self.cursor.sees("{-#") {
                return Err(self.report_open_region(owner, open));
            }
            let read = match self.cursor.peek() {
                b'}' if hint == Hint::BraceIsStray => self.stray_brace(),
                b'}' => return self.cursor.expect("}"),
                _ => self.statement(),
            };
            if let Err(fault) = read {
                self.recover(fault, start);
            }
        }
    }

    /// An op, a block's header or an alias.
    pub(super) fn statement(&mut self) -> Parsed<()> {
        if self.out.ops.len().is_multiple_of(OPS_BETWEEN_REPORTS) {
            let span = self.section.span;
            self.stopped |= self.progress.report(self.cursor.at - span.start(), span.range().len()).is_err();
        }
        match self.cursor.peek() {
            b'^' => self.block_header(),
            b'#' | b'!' if self.sees_alias_definition() => self.alias_definition(),
            b'%' if self.repeated_op() => Ok(()),
            _ => self.op().map(drop),
        }
    }

    fn block_header(&mut self) -> Parsed<()> {
        let label = self.label()?;
        let arguments = if self.cursor.sees("(") { self.list("(", ")", Self::argument)? } else { Vec::new() };
        let block = self.labelled_block(label, true);
        self.start_block(block, &arguments);
        self.cursor.expect(":")
    }

    fn indent_hint(&self, owner: &Draft, is_indented: bool) -> Hint {
        let checked = self.braces == Braces::CheckedAgainstIndent;
        let Some(indent) = checked.then(|| self.cursor.indent()).flatten() else { return Hint::None };
        let starts_function =
            matches!(self.cursor.peek_word(), "func.func" | "func") && !self.name_of(owner).ends_with("module");
        match self.cursor.peek() {
            b'}' if is_indented && indent > owner.indent => Hint::BraceIsStray,
            b'}' if indent < owner.indent => Hint::RegionHasEnded,
            b'}' | b'^' => Hint::None,
            _ if is_indented && indent <= owner.indent || starts_function => Hint::RegionHasEnded,
            _ => Hint::None,
        }
    }

    fn report_open_region(&mut self, owner: &Draft, open: usize) -> SyntaxFault {
        self.balanced = false;
        let name = self.name_of(owner);
        let line = self.out.source.line_of(open);
        if !self.cursor.at_end() {
            let message = format!("expected `}}` before this, to close the {name} of line {line}");
            self.report(Severity::Error, Span::new(self.cursor.at, self.cursor.at), message);
        } else if !self.said_text_ends {
            let message = format!("the text ends before the `}}` that closes the {name} of line {line}");
            self.report(Severity::Error, Span::new(self.cursor.last_end, self.cursor.last_end), message);
            self.said_text_ends = true;
        }
        SyntaxFault { at: self.cursor.at, cause: Cause::OpenRegion }
    }

    pub(super) fn stray_brace(&mut self) -> Parsed<()> {
        self.balanced = false;
        let at = self.cursor.at;
        self.report(Severity::Error, Span::new(at, at + 1), "this `}` closes nothing".into());
        self.cursor.advance(1);
        // The rest of the line belonged to the op whose start is missing.
        if !self.cursor.starts_line() && !self.cursor.sees("}") {
            self.cursor.skip_line();
        }
        Ok(())
    }
}
