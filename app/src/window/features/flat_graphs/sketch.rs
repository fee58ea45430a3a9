//! What the two flat graphs hold: cards and the arrows between them, before they have sizes or places.

use std::collections::{HashMap, HashSet, VecDeque};

use mlirscope_core::ir::{Module, Op, OpId, Value};
use mlirscope_core::ops::Family;
use mlirscope_core::view::graph::{self, BoxKey, Graph, ReferenceKind, Symbol, SymbolKind, SymbolReference};
use mlirscope_core::wording::counted;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::EdgeRef;

/// egui_graphs draws every node in every frame, and nobody reads more than this at once.
pub(super) const MOST_CARDS: usize = 150;
const MOST_NEIGHBOURS: usize = 10;

pub(super) type FlatSketch = DiGraph<FlatCard, Arrow>;
pub(super) type CallGraph = DiGraph<Symbol, SymbolReference>;

#[derive(Clone)]
pub(super) struct FlatCard {
    pub title: String,
    pub detail: String,
    pub family: Family,
    /// What it stands for; `None` for a count of those left out.
    pub key: Option<BoxKey>,
    /// Drawn strongly: an export, or the entry function.
    pub is_prominent: bool,
}

#[derive(Clone)]
pub(super) struct Arrow {
    pub is_dashed: bool,
    pub tooltip: String,
    /// The first op that makes the reference.
    pub site: Option<OpId>,
}

/// The symbols nearest to `focus` and their references: all of them, unless there are too many.
pub(super) fn call_graph(module: &Module, calls: &CallGraph, focus: Option<OpId>) -> FlatSketch {
    let entry = mlirscope_core::ops::entries(module).first().copied().map(Op::id);
    let start = [focus, entry].into_iter().find_map(|op| calls.node_indices().find(|&node| Some(calls[node].op) == op));
    let mut shown = HashSet::new();
    for seed in start.into_iter().chain(calls.node_indices()) {
        let mut queue = VecDeque::from([seed]);
        while let Some(node) = queue.pop_front().filter(|_| shown.len() < MOST_CARDS) {
            if shown.insert(node) {
                let mut near: Vec<NodeIndex> = calls.neighbors_undirected(node).collect();
                near.sort();
                queue.extend(near);
            }
        }
    }
    calls.filter_map(
        |node, symbol| shown.contains(&node).then(|| symbol_card(module, symbol, Some(symbol.op) == entry)),
        |_, reference| {
            let first = reference.sites.first().map(|&site| module.op(site));
            let tooltip = match (reference.kind, first) {
                (ReferenceKind::BoundInput, _) => "Bound input".to_owned(),
                (_, Some(op)) if reference.sites.len() == 1 => format!("{}, line {}", op.name(), op.line()),
                _ => counted(reference.sites.len(), "reference"),
            };
            Some(Arrow { is_dashed: reference.kind != ReferenceKind::Call, tooltip, site: first.map(Op::id) })
        },
    )
}

fn symbol_card(module: &Module, symbol: &Symbol, is_entry: bool) -> FlatCard {
    let op = module.op(symbol.op);
    let (family, mut detail) = match symbol.kind {
        SymbolKind::Function if op.descendants().len() == 0 => (Family::Other, "declaration".to_owned()),
        SymbolKind::Function => (Family::Layer, counted(op.descendants().len(), "op")),
        SymbolKind::Global => {
            let ty = op.attr("type").and_then(|ty| ty.as_type()).map(|ty| format!(" {}", graph::short_type(ty)));
            (Family::State, op.short_name().replace('_', " ") + &ty.unwrap_or_default())
        }
        _ => (Family::Control, op.short_name().replace('_', " ")),
    };
    if !symbol.exported_names.is_empty() {
        detail = format!("exported as {} · {detail}", symbol.exported_names.join(", "));
    }
    FlatCard {
        title: if op.symbol_name().is_some() { format!("@{}", symbol.name) } else { symbol.name.clone() },
        detail,
        family,
        key: Some(BoxKey::of_op(symbol.op)),
        is_prominent: is_entry || !symbol.exported_names.is_empty(),
    }
}

/// What `centre` depends on and what depends on it, up to `steps` away.
pub(super) fn neighbourhood(graph: &Graph, centre: BoxKey, steps: usize) -> FlatSketch {
    let module = graph.module();
    let mut sketch = FlatSketch::new();
    let mut nodes = HashMap::from([(centre, sketch.add_node(box_card(module, centre)))]);
    let mut queue = VecDeque::from([(centre, true, steps), (centre, false, steps)]);
    while let Some((key, upstream, steps)) = queue.pop_front() {
        let node = nodes[&key];
        let near = if upstream { graph.producers(key) } else { graph.users(key) };
        let room = MOST_NEIGHBOURS.min(MOST_CARDS.saturating_sub(sketch.node_count()));
        // A count in place of a single box would save nothing.
        let shown = if near.len() <= room + 1 { near.len() } else { room };
        let mut others = Vec::new();
        for &other in &near[..shown] {
            if !nodes.contains_key(&other) && steps > 1 {
                queue.push_back((other, upstream, steps - 1));
            }
            others.push(*nodes.entry(other).or_insert_with(|| sketch.add_node(box_card(module, other))));
        }
        if shown < near.len() {
            let title = counted(near.len() - shown, if upstream { "more input" } else { "more user" });
            let card = FlatCard { title, detail: String::new(), family: Family::Other, key: None, is_prominent: false };
            others.push(sketch.add_node(card));
        }
        for other in others {
            let (from, to) = if upstream { (other, node) } else { (node, other) };
            if sketch.edges(from).all(|edge| edge.target() != to) {
                let arrow = dependency(module, sketch[from].key, sketch[to].key);
                sketch.add_edge(from, to, arrow);
            }
        }
    }
    sketch
}

/// An op with the island that wraps it, which takes and gives its control tokens.
fn with_island(op: Op<'_>) -> impl Iterator<Item = Op<'_>> {
    std::iter::once(op).chain(op.parent().filter(|parent| parent.is_wrapper()))
}

fn dependency(module: &Module, from: Option<BoxKey>, to: Option<BoxKey>) -> Arrow {
    let comes_from_source = |value: &Value| {
        from.is_some_and(|from| match (from.as_op(), value.producer()) {
            (Some(op), Some(producer)) => with_island(module.op(op)).any(|op| op == producer),
            _ => from.value(module) == Some(*value),
        })
    };
    let users = to.and_then(BoxKey::as_op).into_iter().flat_map(|op| with_island(module.op(op)));
    let values: Vec<Value> = users.flat_map(Op::operands).filter(comes_from_source).take(8).collect();
    let lines: Vec<_> = values.iter().map(|&value| format!("%{} {}", value.name(), graph::value_type(value))).collect();
    let is_control = !values.is_empty() && values.iter().all(|value| value.ty().is_control());
    Arrow { is_dashed: is_control, tooltip: lines.join("\n"), site: None }
}

fn box_card(module: &Module, key: BoxKey) -> FlatCard {
    let op = module.op(key.op());
    let (title, family, value) = match key.value(module) {
        Some(value) => (format!("%{}", value.name()), Family::Other, Some(value)),
        None => (op.name().to_owned(), op.family(), op.result(0)),
    };
    let detail = value.map(graph::value_type).unwrap_or_default();
    FlatCard { title, detail, family, key: Some(key), is_prominent: false }
}
