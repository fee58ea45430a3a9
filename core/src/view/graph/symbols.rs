//! Who refers to whom by name: calls, saved-model globals and their bound inputs.

use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::FxHashMap;

use crate::ir::{Module, Op, OpId};
use crate::ops::exported_names;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbol {
    pub op: OpId,
    /// Without the `@`.
    pub name: String,
    pub kind: SymbolKind,
    /// The names that a saved model exports it under.
    pub exported_names: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SymbolKind {
    Function,
    /// A global tensor, variable or asset.
    Global,
    /// A saved model's `session_initializer`.
    Initializer,
    Other,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SymbolReference {
    pub kind: ReferenceKind,
    /// The ops that make it, in source order.
    pub sites: Vec<OpId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReferenceKind {
    /// Any reference to a function, such as a loop's body.
    Call,
    BoundInput,
    Other,
}

fn symbol_kind(op: Op<'_>) -> Option<SymbolKind> {
    match () {
        _ if op.is_function() => Some(SymbolKind::Function),
        _ if op.is_initializer() => Some(SymbolKind::Initializer),
        _ if op.is_global() => Some(SymbolKind::Global),
        _ => op.symbol_name().filter(|_| !op.is_module()).map(|_| SymbolKind::Other),
    }
}

/// A node for each symbol in source order, and one edge from each to every symbol that it refers to.
pub fn call_graph(module: &Module) -> DiGraph<Symbol, SymbolReference> {
    let mut graph = DiGraph::new();
    // By op: the innermost symbol that it is, or is in.
    let mut owners: Vec<Option<NodeIndex>> = Vec::with_capacity(module.ops().len());
    for op in module.ops() {
        let own = symbol_kind(op).map(|kind| {
            let name = op.symbol_name().unwrap_or(op.short_name()).to_owned();
            graph.add_node(Symbol {
                op: op.id(),
                name,
                kind,
                exported_names: exported_names(op).map(String::from).collect(),
            })
        });
        owners.push(own.or_else(|| owners[op.parent()?.id().index()]));
    }
    let mut edges = FxHashMap::default();
    for op in module.ops() {
        let Some(from) = owners[op.id().index()] else { continue };
        for (attr, target) in op.references() {
            let Some(to) = owners[target.id().index()].filter(|&to| graph[to].op == target.id()) else { continue };
            let kind = match graph[to].kind {
                SymbolKind::Function => ReferenceKind::Call,
                SymbolKind::Global if attr == "arg_attrs" => ReferenceKind::BoundInput,
                _ => ReferenceKind::Other,
            };
            let edge = *edges
                .entry((from, to))
                .or_insert_with(|| graph.add_edge(from, to, SymbolReference { kind, sites: Vec::new() }));
            if graph[edge].sites.last() != Some(&op.id()) {
                graph[edge].sites.push(op.id());
            }
        }
    }
    graph
}
