//! Writes ops of one block as the body of a new function, in a module of its own.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::assembly::{Excerpt, with_symbols};
use super::dependence::free_values;
use super::rewrite::{Rewrite, written_children};
use super::tokens::{TokenKind, bracket_end, tokens};
use crate::ir::{Block, Op, OpId, Type, Value};
use crate::ops::Structure;
use crate::source::OpenError;

/// Under it, every public function must be exported, and every argument have a path.
const SAVED_MODEL: &str = "tf_saved_model.semantics";
const ATTRIBUTES: &str = " attributes {";

#[derive(Clone)]
pub(in crate::analysis) struct Slice<'m> {
    pub block: Block<'m>,
    /// Those of the block, and those from around it that make its constants and views.
    pub ops: BTreeSet<OpId>,
    /// Each with the value that it stands for, if any does.
    pub arguments: Vec<(Option<Value<'m>>, Type)>,
    pub results: Vec<Value<'m>>,
    /// The entry only calls the function that has the ops, as an inliner must find it.
    pub is_called: bool,
    /// The function has the name and attributes of the one that the ops come from.
    pub keeps_heading: bool,
    pub drops_locations: bool,
}

fn joined(items: impl Iterator<Item = impl ToString>) -> String {
    items.map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

/// `return %a, %b : A, B`
fn terminator(name: &str, operands: &[String], types: &str) -> String {
    if operands.is_empty() { name.into() } else { format!("{name} {} : {types}", operands.join(", ")) }
}

/// What stands before an op with so many results, and their names.
fn results_named(name: &str, count: usize) -> (String, Vec<String>) {
    match count {
        0 => (String::new(), Vec::new()),
        1 => (format!("%{name} = "), vec![format!("%{name}")]),
        _ => (format!("%{name}:{count} = "), (0..count).map(|index| format!("%{name}#{index}")).collect()),
    }
}

/// The first of `stems`, or of their last with underscores, that starts no name which is taken.
fn free_stem(stems: &[&str], taken: &FxHashSet<&str>) -> String {
    let longer = (1..).map(|count| stems[stems.len() - 1].to_owned() + &"_".repeat(count));
    let is_free = |stem: &String| {
        !taken.iter().filter_map(|name| name.strip_prefix(stem)).any(|rest| rest.bytes().all(|it| it.is_ascii_digit()))
    };
    stems.iter().map(|&stem| stem.to_owned()).chain(longer).find(is_free).expect("the names taken are finite")
}

fn without_saved_model(text: &str) -> String {
    [format!("{SAVED_MODEL}, "), format!(", {SAVED_MODEL}"), format!("{ATTRIBUTES}{SAVED_MODEL}}}"), SAVED_MODEL.into()]
        .iter()
        .fold(text.to_owned(), |text, form| text.replace(form, ""))
}

/// The symbol of a function, and what follows its type, as its custom form spells them.
fn heading(function: Op<'_>) -> Option<(&str, &str)> {
    let body = written_children(function).next()?.span().start();
    let text = &function.text()[..body.checked_sub(function.span().start())?];
    let (_, symbol) = tokens(text).find(|(kind, _)| *kind == TokenKind::Symbol).filter(|_| !text.starts_with('"'))?;
    let dictionary = |start: usize| &text[start..bracket_end(text, start + ATTRIBUTES.len() - 1, *b"{}")];
    Some((&text[symbol], text.find(ATTRIBUTES).map_or("", dictionary)))
}

impl<'m> Slice<'m> {
    pub(in crate::analysis) fn new(block: Block<'m>, ops: BTreeSet<OpId>) -> Self {
        Self {
            block,
            ops,
            arguments: Vec::new(),
            results: Vec::new(),
            is_called: false,
            keeps_heading: false,
            drops_locations: false,
        }
    }

    pub(super) fn each_op(&self) -> impl DoubleEndedIterator<Item = Op<'m>> + Clone {
        self.ops.iter().map(|&id| self.block.module().op(id))
    }

    /// The op around the block, if its ops run as their operands become ready. They mean nothing outside one.
    pub(super) fn graph(&self) -> Option<Op<'m>> {
        Some(self.block.parent()).filter(|parent| parent.structure() == Structure::Graph)
    }

    /// The values that the ops take and do not make, each once, in the order of their definitions.
    pub(super) fn lacking(&self) -> Vec<Value<'m>> {
        let is_made = |value: &Value<'_>| value.producer().is_some_and(|op| self.ops.contains(&op.id()));
        let mut found: Vec<Value<'m>> = self.each_op().flat_map(free_values).filter(|value| !is_made(value)).collect();
        found.sort_by_key(|value| value.id());
        found.dedup();
        found
    }

    pub(in crate::analysis) fn excerpt(&self, name: &str) -> Result<Excerpt, OpenError> {
        let module = self.block.module();
        let mut around = std::iter::once(self.block.parent()).chain(self.block.parent().ancestors());
        let scope = around.find(|op| op.is_module()).unwrap_or(module.root());
        let function = self.block.parent().function();
        let heading = function.filter(|_| self.keeps_heading).and_then(heading);
        // The state behind a handle that is not an input has to be set up as it was.
        let has_state = self.each_op().flat_map(Op::results).any(|value| value.ty().is_resource());
        let setup: Vec<Op<'_>> = scope.children().filter(|op| has_state && op.is_initializer()).collect();
        let mut symbols = with_symbols(scope, self.each_op().chain(setup.iter().copied()).collect());
        symbols.extend(setup.iter().map(|op| op.id()));
        let taken = symbols.iter().filter_map(|&id| module.op(id).symbol_name()).collect();
        let entry = format!("@{}", free_stem(&["main"], &taken));
        let is_recursive = function.is_some_and(|function| symbols.contains(&function.id()));
        let (entry, attributes) = heading.filter(|_| !is_recursive).unwrap_or((&entry, ""));

        let mut out = Rewrite::new(module);
        out.drops_locations = self.drops_locations;
        let children = written_children(scope).map(Op::span);
        let frame = children.clone().next().zip(children.last()).filter(|_| !scope.is_implicit());
        let frame = frame.map(|(first, last)| [scope.span().start()..first.start(), last.end()..scope.span().end()]);
        let [opening, closing] = frame.map_or(["module {".into(), "}".into()], |ranges| {
            ranges.map(|range| {
                out.copy(scope, range, &FxHashMap::default());
                let text = std::mem::take(&mut out.text);
                let code: Vec<&str> = text.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
                without_saved_model(code.join("\n").trim())
            })
        });
        out.line(0, &opening);
        let callee = format!("@{}", free_stem(&["callee"], &taken));
        self.write_functions(&mut out, [entry, &callee], attributes);
        symbols.iter().for_each(|&id| out.statement(2, module.op(id)));
        out.line(0, &closing);
        out.finish(name)
    }

    fn write_functions(&self, out: &mut Rewrite<'_>, [entry, callee]: [&str; 2], attributes: &str) {
        let inner = self.each_op().flat_map(|op| std::iter::once(op).chain(op.descendants()));
        let defined = inner.flat_map(|op| {
            op.results().chain(op.regions().flat_map(|region| region.blocks()).flat_map(Block::arguments))
        });
        let defined: Vec<String> = defined.map(Value::name).collect();
        let taken = defined.iter().filter_map(|name| name.split('#').next()).collect();
        let stem = free_stem(&["arg", "input"], &taken);
        let names: Vec<String> = (0..self.arguments.len()).map(|index| format!("%{stem}{index}")).collect();
        let standing = self.arguments.iter().zip(&names);
        out.renamed.extend(standing.filter_map(|((value, _), name)| Some((value.as_ref()?.id(), name.clone()))));
        let parameters = joined(names.iter().zip(&self.arguments).map(|(name, (_, ty))| format!("{name}: {ty}")));
        let types = joined(self.results.iter().map(|value| value.ty()));
        let returned = match self.results.len() {
            0 => String::new(),
            1 if !types.starts_with('(') => format!(" -> {types}"),
            _ => format!(" -> ({types})"),
        };
        let (assignment, handed) = results_named(&free_stem(&["result"], &taken), self.results.len());
        out.line(2, &format!("func.func {entry}({parameters}){returned}{attributes} {{"));
        if self.is_called {
            let takes = joined(self.arguments.iter().map(|(_, ty)| ty));
            out.line(4, &format!("{assignment}call {callee}({}) : ({takes}) -> ({types})", names.join(", ")));
            out.line(4, &terminator("return", &handed, &types));
            out.line(2, "}");
            out.line(2, &format!("func.func private {callee}({parameters}){returned} {{"));
        }
        let name = |value: &Value<'_>| out.renamed.get(&value.id()).cloned().unwrap_or(format!("%{}", value.name()));
        let results: Vec<String> = self.results.iter().map(name).collect();
        let is_in_graph = |op: &Op<'_>| self.graph().is_some() && op.block() == Some(self.block);
        self.each_op().filter(|op| !is_in_graph(op)).for_each(|op| out.statement(4, op));
        if let Some((graph, fetch)) = self.graph().zip(self.block.terminator()) {
            out.line(4, &format!("{assignment}{} {{", graph.name()));
            self.write_triggers(out, &free_stem(&["start"], &taken));
            self.each_op().filter(is_in_graph).for_each(|op| out.statement(6, op));
            out.line(6, &terminator(fetch.name(), &results, &types));
            out.line(4, "}");
        }
        out.line(4, &terminator("return", if self.graph().is_some() { &handed } else { &results }, &types));
        out.line(2, "}");
    }

    /// What the ops of a graph waited for has happened, and an argument cannot say so.
    fn write_triggers(&self, out: &mut Rewrite<'_>, name: &str) {
        let awaited: Vec<Value<'_>> = self.lacking().into_iter().filter(|value| value.ty().is_control()).collect();
        if !awaited.is_empty() {
            out.line(6, &format!("%{name} = tf_executor.island wraps \"tf.NoOp\"() : () -> ()"));
            out.renamed.extend(awaited.iter().map(|value| (value.id(), format!("%{name}"))));
        }
    }
}
