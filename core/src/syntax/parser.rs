//! The parser's state, its limits, and the combinators that the grammar shares.

use std::sync::{Arc, LazyLock};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::aliases::Aliases;
use super::builder::OpKind;
use super::cursor::TextCursor;
use super::fault::{Cause, Parsed, SyntaxFault};
use super::repeats::RepeatedLines;
use super::scopes::ValueScope;
use super::type_cache::TypeCache;
use crate::Progress;
use crate::ir::{Diagnostic, Module, Severity, SourceText, Type};
use crate::source::{Section, Source, Span};

const TYPICAL_OP_BYTES: usize = 64;
const MOST_RESERVED_OPS: usize = 1 << 18;

const NESTING_VARIABLE: &str = "MLIRSCOPE_NESTING_LIMIT";
const DEFAULT_NESTING: usize = 500;
/// Types and attributes are dropped and printed recursively, on ordinary stacks.
const MOST_NESTING: usize = 4000;

static NESTING_LIMIT: LazyLock<usize> = LazyLock::new(|| {
    let chosen = std::env::var(NESTING_VARIABLE).ok().and_then(|text| text.parse::<usize>().ok());
    chosen.map_or(DEFAULT_NESTING, |limit| limit.min(MOST_NESTING))
});

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Braces {
    Trusted,
    CheckedAgainstIndent,
}

pub(super) struct Parser<'a> {
    pub cursor: TextCursor<'a>,
    pub source: &'a Source,
    pub out: Module,
    pub section: &'a Section,
    pub progress: &'a Progress,
    pub braces: Braces,
    /// False once a brace was missing or stray.
    pub balanced: bool,
    pub said_text_ends: bool,
    pub stopped: bool,
    pub scope: ValueScope<'a>,
    /// The name of the op whose dialect is meant where a name has none.
    pub dialect_owner: u32,
    /// Of the last line that started with an op.
    pub line_indent: usize,
    pub aliases: Aliases<'a>,
    pub depth: usize,
    pub deepest: usize,
    pub op_kinds: FxHashMap<Box<str>, OpKind>,
    /// Attribute names and enum cases, shared between their uses.
    pub words: FxHashMap<&'a str, Arc<str>>,
    pub types: TypeCache<'a>,
    pub repeats: RepeatedLines,
    /// Those of the last op without results, as written. Some ops take their result types from their terminator.
    pub last_operand_types: SmallVec<[Type; 4]>,
    pub resources: Option<FxHashMap<&'a str, Span>>,
}

impl<'a> Parser<'a> {
    pub(super) fn new(source: &'a Arc<Source>, section: &'a Section, progress: &'a Progress, braces: Braces) -> Self {
        let mut out = Module::empty(source.clone(), section.span);
        // Growing these would copy them, and touch twice the memory.
        let likely_ops = (section.span.range().len() / TYPICAL_OP_BYTES).min(MOST_RESERVED_OPS);
        out.ops.reserve(likely_ops);
        out.values.reserve(likely_ops);
        out.operands.reserve(2 * likely_ops);
        Self {
            cursor: TextCursor::new(&source.text()[..section.span.end()], section.span.start()),
            source,
            out,
            section,
            progress,
            braces,
            balanced: true,
            said_text_ends: false,
            stopped: false,
            scope: ValueScope::default(),
            dialect_owner: 0,
            line_indent: 0,
            aliases: Aliases::default(),
            depth: 0,
            deepest: 0,
            op_kinds: FxHashMap::default(),
            words: FxHashMap::default(),
            types: TypeCache::default(),
            repeats: RepeatedLines::default(),
            last_operand_types: SmallVec::new(),
            resources: None,
        }
    }

    pub(super) fn report(&mut self, severity: Severity, span: Span, message: String) {
        self.out.diagnostics.push(Diagnostic { severity, span, message, past_limit: false });
    }

    pub(super) fn report_fault(&mut self, fault: SyntaxFault) {
        if matches!(fault.cause, Cause::OpenRegion | Cause::Stopped) {
            return;
        }
        let text = self.cursor.text;
        self.said_text_ends |= fault.at >= text.len() || matches!(fault.cause, Cause::Unclosed(_, true));
        let at = if fault.at < text.len() { fault.at } else { text.trim_end().len() };
        self.report(Severity::Error, Span::new(at, text.ceil_char_boundary(at + 1)), fault.message(text));
    }

    pub(super) fn refuse(&mut self, message: String) -> SyntaxFault {
        let at = self.cursor.at;
        if !std::mem::replace(&mut self.stopped, true) {
            let span = Span::new(at, at);
            self.out.diagnostics.push(Diagnostic { severity: Severity::Error, span, message, past_limit: true });
        }
        SyntaxFault { at, cause: Cause::Stopped }
    }

    /// Checks that `extra` more levels fit here.
    pub(super) fn reach(&mut self, extra: usize) -> Parsed<()> {
        self.deepest = self.deepest.max(self.depth + extra);
        if self.depth + extra <= *NESTING_LIMIT && !self.stopped {
            return Ok(());
        }
        let limit = *NESTING_LIMIT;
        Err(self.refuse(format!(
            "nesting is past the limit of {limit} levels; raise it with {NESTING_VARIABLE}=N (at most {MOST_NESTING})"
        )))
    }

    /// Reads something that may hold more of its kind.
    pub(super) fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.reach(1)?;
        self.depth += 1;
        let result = stacker::maybe_grow(128 << 10, 2 << 20, || read(self));
        self.depth -= 1;
        result
    }

    /// Reads something that holds no region, or else consumes nothing.
    pub(super) fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Option<T> {
        let before = self.cursor;
        read(self).inspect_err(|_| self.cursor = before).ok()
    }

    /// `open item, item close`, possibly empty.
    pub(super) fn delimited(
        &mut self,
        open: &'static str,
        close: &'static str,
        mut item: impl FnMut(&mut Self) -> Parsed<()>,
    ) -> Parsed<()> {
        self.cursor.expect(open)?;
        while !self.cursor.eat(close) {
            item(self)?;
            if !self.cursor.eat(",") {
                return self.cursor.expect(close);
            }
        }
        Ok(())
    }

    pub(super) fn list<T>(
        &mut self,
        open: &'static str,
        close: &'static str,
        mut item: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        self.delimited(open, close, |parser| item(parser).map(|found| items.push(found)))?;
        Ok(items)
    }

    pub(super) fn source_text(&self, span: Span) -> SourceText {
        SourceText { source: self.out.source.clone(), span }
    }
}
