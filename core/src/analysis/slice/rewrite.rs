//! Copies the text of ops, with changes.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::tokens::{TokenKind, tokens};
use crate::ir::{Module, Op, OpId, TypeKind, ValueId};
use crate::source::{ImportProblem, MARKS};

/// What is to be different in a copy of a module's text.
pub(in crate::analysis) struct Rewrite<'m> {
    pub module: &'m Module,
    pub removed: FxHashSet<OpId>,
    /// What each use of a value becomes, with its `%`.
    pub renamed: FxHashMap<ValueId, String>,
    /// Constants whose elements all become 1.
    pub blanked: FxHashSet<OpId>,
    pub drops_locations: bool,
    pub(super) text: String,
    /// Where each op that was copied starts in `text`.
    pub(super) starts: FxHashMap<OpId, usize>,
    /// The comment for each op that an importer could not read whole, without which its copy would run.
    marks: FxHashMap<OpId, String>,
    /// How far the op being copied was indented, and how far it is now.
    indents: [usize; 2],
}

fn marks(module: &Module) -> FxHashMap<OpId, String> {
    let source = module.source();
    let mut problems = source.imported().problems.clone();
    problems.extend(ImportProblem::marked(source.text(), module.span()));
    let mut found = FxHashMap::default();
    for (harm, mark) in MARKS {
        for problem in problems.iter().filter(|it| it.harm == harm && module.holds_offset(it.line.start())) {
            let comment = || format!("{mark}{}", problem.message.replace(char::is_control, " "));
            module
                .op_at(problem.line.start())
                .into_iter()
                .for_each(|op| _ = found.entry(op.id()).or_insert_with(comment));
        }
    }
    found
}

/// `%x` is also `%x#0`.
fn without_zero(name: &str) -> &str {
    name.strip_suffix("#0").unwrap_or(name)
}

fn ones(op: Op<'_>) -> &'static str {
    match op.attrs().iter().find_map(|attr| attr.value.as_elements()).map(|it| it.ty().element().kind()) {
        Some(TypeKind::Float(_)) => "dense<1.0>",
        _ => "dense<1>",
    }
}

/// The ops directly inside one that stand within its text.
pub(super) fn written_children(op: Op<'_>) -> impl Iterator<Item = Op<'_>> + Clone {
    op.children().filter(move |child| !child.is_implicit() && child.host() == op.host())
}

impl<'m> Rewrite<'m> {
    pub(in crate::analysis) fn new(module: &'m Module) -> Self {
        Self {
            module,
            removed: FxHashSet::default(),
            renamed: FxHashMap::default(),
            blanked: FxHashSet::default(),
            drops_locations: false,
            text: String::new(),
            starts: FxHashMap::default(),
            marks: marks(module),
            indents: [0; 2],
        }
    }

    /// Starts a line.
    pub(super) fn line(&mut self, indent: usize, text: &str) {
        if !self.text.is_empty() {
            self.text.push('\n');
        }
        self.text.extend(std::iter::repeat_n(' ', indent));
        self.text.push_str(text);
    }

    /// Copies an op onto a line of its own.
    pub(super) fn statement(&mut self, indent: usize, op: Op<'_>) {
        let before = &self.module.source().text()[..op.span().start()];
        self.indents = [before.len() - before.trim_end_matches(' ').len(), indent];
        self.line(indent, "");
        self.op(op);
    }

    fn op(&mut self, op: Op<'_>) {
        if let Some(mark) = self.marks.get(&op.id()) {
            let kept = self.text.trim_end_matches(' ').len();
            let indent = self.text.split_off(kept);
            if !self.text.trim_end().ends_with(mark) {
                self.text += &format!("{}{mark}\n", if self.text.ends_with('\n') { "" } else { "\n" });
            }
            self.text += &indent;
        }
        self.starts.insert(op.id(), self.text.len());
        let implied = op.children().filter(|child| child.is_implicit()).flat_map(Op::operands);
        let uses = op.operands().chain(implied);
        let names =
            uses.filter_map(|it| Some((without_zero(&it.name()).to_owned(), self.renamed.get(&it.id())?.clone())));
        let names: FxHashMap<String, String> = names.collect();
        let Range { start: mut at, end } = op.span().range();
        for child in written_children(op) {
            let span = child.span();
            if span.start() < at || span.end() > end {
                continue;
            }
            self.copy(op, at..span.start(), &names);
            at = span.end();
            if self.removed.contains(&child.id()) {
                self.take_back_gap(child);
            } else {
                stacker::maybe_grow(64 << 10, 1 << 20, || self.op(child));
            }
        }
        self.copy(op, at..end, &names);
    }

    /// Takes back the space before an op that is left out, and its mark.
    fn take_back_gap(&mut self, op: Op<'_>) {
        let kept = self.text.trim_end();
        let kept = self.marks.get(&op.id()).and_then(|mark| kept.strip_suffix(mark)).map_or(kept, str::trim_end);
        let is_in_comment = kept.rsplit('\n').take(1).any(|line| line.contains("//"));
        self.text.truncate(kept.len());
        if is_in_comment {
            self.text.push('\n');
        }
    }

    /// Copies a part of an op's own text.
    pub(super) fn copy(&mut self, op: Op<'_>, range: Range<usize>, names: &FxHashMap<String, String>) {
        let text = &self.module.source().text()[range];
        let is_blanked = self.blanked.contains(&op.id());
        let has_changes = !names.is_empty() || is_blanked || self.drops_locations;
        let mut copied = 0;
        for (kind, place) in tokens(if has_changes { text } else { "" }) {
            let Some(before) = text.get(copied..place.start) else { continue };
            let (before, replacement) = match kind {
                TokenKind::Value if let Some(name) = names.get(without_zero(&text[place.start + 1..place.end])) => {
                    (before, name.as_str())
                }
                TokenKind::Constant if is_blanked => (before, ones(op)),
                TokenKind::Location if self.drops_locations => (before.trim_end_matches(' '), ""),
                _ => continue,
            };
            self.push_indented(before);
            self.text.push_str(replacement);
            copied = place.end;
        }
        self.push_indented(&text[copied..]);
    }

    fn push_indented(&mut self, text: &str) {
        let [old, new] = self.indents;
        let mut lines = text.split('\n');
        self.text.extend(lines.next());
        for line in lines {
            let content = line.trim_start_matches(' ');
            let indent = line.len() - content.len();
            self.line(if indent < old { indent } else { indent - old + new }, content);
        }
    }
}
