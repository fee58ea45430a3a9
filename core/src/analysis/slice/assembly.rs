//! Makes copied text a module, by adding the symbols, aliases and resources that it refers to.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::rewrite::{Rewrite, written_children};
use super::tokens::{TokenKind, bracket_end, tokens};
use crate::import::with_embedded_modules;
use crate::ir::{Module, Op, OpId, unescape};
use crate::source::{Imported, OpenError, Section, Source, Span};
use crate::syntax;

/// A crash reproducer keeps its pipeline under this key.
const EXTERNAL_RESOURCES: &str = "external_resources: {";

/// A module that was made of the text of another. Weights that an importer left in their file are still there.
#[derive(Clone, Debug)]
pub struct Excerpt {
    pub module: Arc<Module>,
    /// Where each op of the other module starts in this one's text.
    starts: FxHashMap<OpId, usize>,
}

impl Excerpt {
    /// A function as it is, in a module without the functions and globals that it has no need of.
    pub(in crate::analysis) fn of_function(function: Op<'_>, name: &str) -> Result<Self, OpenError> {
        let mut rewrite = Rewrite::new(function.module());
        if let Some(scope) = function.parent() {
            let (spare, others): (Vec<_>, Vec<_>) =
                scope.children().partition(|&op| op != function && (op.is_function() || op.is_global()));
            let needed = with_symbols(scope, others);
            rewrite.removed.extend(spare.into_iter().map(Op::id).filter(|id| !needed.contains(id)));
        }
        rewrite.whole(name)
    }

    /// What became of an op of the other module.
    pub(crate) fn copy_of(&self, op: OpId) -> Option<Op<'_>> {
        self.module.op_at(*self.starts.get(&op)?)
    }
}

/// The symbols that an op and those inside it name, also within attributes and types that we do not read.
pub(in crate::analysis) fn referred_symbols(op: Op<'_>) -> Vec<Op<'_>> {
    let known = std::iter::once(op).chain(op.descendants()).flat_map(Op::references).map(|(_, target)| target);
    let text = op.text();
    let written = tokens(text).filter(|(kind, _)| *kind == TokenKind::Symbol).filter_map(|(_, place)| {
        let name = unescape(text[place.start + 1..place.end].trim_matches('"'));
        op.lookup_symbol(str::from_utf8(&name).ok()?)
    });
    known.chain(written).filter(|&target| target.host() == op.host() && !op.contains(target.id())).collect()
}

/// The ops beside or above `scope`'s own that hold what `users` refer to, at any remove.
pub(in crate::analysis) fn with_symbols<'m>(scope: Op<'m>, mut users: Vec<Op<'m>>) -> BTreeSet<OpId> {
    let mut found = BTreeSet::new();
    while let Some(user) = users.pop() {
        for target in referred_symbols(user).into_iter().filter(|target| !target.contains(scope.id())) {
            let mut around = std::iter::once(target).chain(target.ancestors());
            let holder = around.find(|op| op.parent().is_some_and(|parent| parent.contains(scope.id())));
            users.extend(holder.filter(|holder| found.insert(holder.id())));
        }
    }
    found
}

/// The definitions that a text needs, by where they stand in the source, and the keys of its resources.
fn definitions(module: &Module, text: &str) -> (BTreeMap<usize, Span>, BTreeSet<String>) {
    let mut aliases = BTreeMap::new();
    let mut keys = BTreeSet::new();
    let mut seen = FxHashSet::default();
    let mut pending = vec![text];
    while let Some(text) = pending.pop() {
        for (kind, place) in tokens(text) {
            let token = &text[place];
            if let Some(key) = token.strip_prefix("dense_resource<") {
                keys.insert(key.trim_end_matches('>').trim().to_owned());
            } else if let Some(&span) = module.alias_spans.get(token).filter(|_| kind == TokenKind::Alias)
                && seen.insert(token)
            {
                aliases.insert(span.start(), span);
                pending.push(module.source().slice(span));
            }
        }
    }
    (aliases, keys)
}

fn end_of_ops(module: &Module) -> usize {
    written_children(module.root()).last().map_or(module.span().end(), |op| op.span().end())
}

fn resource_block(module: &Module, keys: &BTreeSet<String>) -> String {
    let source = module.source();
    let blobs = if keys.is_empty() { FxHashMap::default() } else { syntax::resource_blobs(source, module.span()) };
    let blob = |key: &String| Some(format!("      {key}: {}", source.slice(*blobs.get(key.trim_matches('"'))?)));
    let blobs: Vec<String> = keys.iter().filter_map(blob).collect();
    let mut entries = Vec::new();
    if !blobs.is_empty() {
        entries.push(format!("  dialect_resources: {{\n    builtin: {{\n{}\n    }}\n  }}", blobs.join(",\n")));
    }
    let tail = source.text().get(end_of_ops(module)..module.span().end()).unwrap_or_default();
    if let Some(start) = tail.find(EXTERNAL_RESOURCES) {
        entries.push(format!("  {}", &tail[start..bracket_end(tail, start + EXTERNAL_RESOURCES.len() - 1, *b"{}")]));
    }
    if entries.is_empty() { String::new() } else { format!("\n{{-#\n{}\n#-}}\n", entries.join(",\n")) }
}

impl Rewrite<'_> {
    /// The whole module, with the changes.
    pub(in crate::analysis) fn whole(mut self, name: &str) -> Result<Excerpt, OpenError> {
        let root = self.module.root();
        let kept: Vec<Op<'_>> = match root.is_implicit() {
            true => written_children(root).filter(|op| !self.removed.contains(&op.id())).collect(),
            false => vec![root],
        };
        kept.into_iter().for_each(|op| self.statement(0, op));
        self.finish(name)
    }

    /// Reads what has been copied.
    pub(super) fn finish(self, name: &str) -> Result<Excerpt, OpenError> {
        let source = self.module.source();
        let (aliases, keys) = definitions(self.module, &self.text);
        // Only locations may be defined after their use, and only those were.
        let end_of_ops = end_of_ops(self.module);
        let is_late = |span: &Span| {
            let is_location =
                source.slice(*span).split_once('=').is_some_and(|it| it.1.trim_start().starts_with("loc"));
            is_location && span.start() > end_of_ops && self.module.linked.is_empty()
        };
        let lines = |late: bool| -> String {
            aliases.values().filter(|span| is_late(span) == late).flat_map(|&span| [source.slice(span), "\n"]).collect()
        };
        let head = lines(false);
        let text = format!("{head}{}\n{}{}", self.text, lines(true), resource_block(self.module, &keys));
        let sections = vec![Section::named(Span::new(0, text.len()), None)];
        let imported =
            Imported { format: source.format(), resources: source.imported().resources.clone(), ..Imported::default() };
        let source = with_embedded_modules(Source::of_printout(name.into(), text, sections, imported)?)?;
        let starts = self.starts.into_iter().map(|(op, start)| (op, head.len() + start)).collect();
        Ok(Excerpt { module: Arc::new(syntax::parse(&source, &source.sections()[0])), starts })
    }
}
