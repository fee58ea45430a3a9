//! Tracing: all that some boxes depend on, or all that depends on them.

use petgraph::Direction::{self, Incoming, Outgoing};
use petgraph::graph::NodeIndex;
use petgraph::visit::EdgeRef;
use rustc_hash::FxHashMap;

use super::dependence::{self, Dependence, DependenceStep, node_value, value_node};
use super::flow::op_node;
use super::{BoxKey, Graph};
use crate::ir::{Op, OpId};

#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
enum Reached {
    #[default]
    Not,
    /// Inside a callee, which is left only for the calls that the trace went in by.
    ThroughCall,
    /// Where the trace began, or in a caller of that: any call may have led here.
    Freely,
}

/// What is known of one call so far.
#[derive(Default)]
struct Site {
    entered: Reached,
    /// Where the trace comes out of the callee, if it goes in here.
    exits: Vec<NodeIndex>,
}

fn flood(graph: &Dependence, starts: Vec<NodeIndex>, direction: Direction) -> Vec<Reached> {
    let mut reached = vec![Reached::Not; graph.node_count()];
    let mut sites: FxHashMap<OpId, Site> = FxHashMap::default();
    let mut pending: Vec<_> = starts.into_iter().map(|node| (node, Reached::Freely)).collect();
    while let Some((node, how)) = pending.pop() {
        if reached[node.index()] >= how {
            continue;
        }
        reached[node.index()] = how;
        for edge in graph.edges_directed(node, direction) {
            let next = if direction == Outgoing { edge.target() } else { edge.source() };
            match (*edge.weight(), direction) {
                (DependenceStep::Call(call), Outgoing) | (DependenceStep::Return(call), Incoming) => {
                    pending.push((next, Reached::ThroughCall));
                    let site = sites.entry(call).or_default();
                    if site.entered < how {
                        site.entered = how;
                        pending.extend(site.exits.iter().map(|&exit| (exit, how)));
                    }
                }
                (DependenceStep::Call(call) | DependenceStep::Return(call), _) if how == Reached::ThroughCall => {
                    let site = sites.entry(call).or_default();
                    site.exits.push(next);
                    pending.push((next, site.entered));
                }
                _ => pending.push((next, how)),
            }
        }
    }
    reached
}

impl Graph {
    /// The starts, what they hold, and all that they depend on through regions, loops, calls and memory. Sorted.
    pub fn ancestors(&self, starts: &[BoxKey]) -> Vec<BoxKey> {
        self.trace(starts, Incoming)
    }

    /// The starts, what they hold, and all that depends on them through regions, loops, calls and memory. Sorted.
    pub fn descendants(&self, starts: &[BoxKey]) -> Vec<BoxKey> {
        self.trace(starts, Outgoing)
    }

    fn trace(&self, starts: &[BoxKey], direction: Direction) -> Vec<BoxKey> {
        let module = &*self.module;
        let graph = self.dependence.get_or_init(|| dependence::of(module, &self.flow.memory));
        let mut nodes: Vec<_> = starts.iter().filter_map(|key| key.value(module)).map(value_node).collect();
        for start in starts.iter().filter_map(|key| key.as_op()).filter(|op| op.index() < module.ops().len()) {
            for op in std::iter::once(module.op(start)).chain(module.op(start).descendants()) {
                nodes.push(op_node(op.id()));
                // Operands that are passed on do not lead to their op, and only its results lead up into a callee.
                nodes.extend(op.operands().chain(op.results()).filter(|_| direction == Incoming).map(value_node));
            }
        }
        let reached = flood(graph, nodes, direction);
        let mut found = Vec::new();
        for node in graph.node_indices().filter(|node| reached[node.index()] != Reached::Not) {
            if node.index() < module.ops().len() {
                found.push(self.traced_as(module.op(OpId::new(node.index()))));
            } else if let Some(value) = node_value(module, node) {
                let own = || self.flow.source(value).map(|node| self.flow.graph[node]);
                found.extend(value.producer().map(|op| self.traced_as(op)).or_else(own));
                found.extend(value.uses().filter(|_| direction == Outgoing).map(|used| self.traced_as(used.op)));
            }
        }
        found.retain(|key| key.as_op().is_some() || module.op(key.op()).reducer().is_none());
        found.sort();
        found.dedup();
        found
    }

    /// An island counts as the op that it wraps, and a reduction's one-op body as the reduction.
    fn traced_as(&self, op: Op<'_>) -> BoxKey {
        let host = self.module.op(self.folding.host(op.id()));
        BoxKey::of_op(if host.contains(op.id()) { host.id() } else { self.folding.principal(op).id() })
    }
}
