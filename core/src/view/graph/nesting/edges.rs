//! The edges between a nesting's boxes, filed under the box that must be open for each to be seen.

use super::{BoxNesting, NOWHERE};
use crate::ir::{Definition, ValueId};
use crate::view::buckets::Buckets;
use crate::view::graph::flow::{Dependency, op_node};
use crate::view::graph::{DependencyRole, Flow, Graph};
use crate::view::parallel::each_of;

/// An edge of the flow graph as it is drawn, between two nodes.
#[derive(Clone, Copy)]
pub(in crate::view::graph) struct NodeEdge {
    pub source: u32,
    /// The terminator that a container's result leaves through, where the edge would rather start. Else the source.
    pub exit: u32,
    pub target: u32,
    /// The innermost node around both ends, or [`NOWHERE`].
    holder: u32,
    pub flow: Flow,
    pub value: Option<ValueId>,
}

#[derive(Default)]
pub(super) struct FiledEdges {
    /// By edge of the flow graph.
    edges: Vec<Option<NodeEdge>>,
    /// By one more than their holder.
    by_holder: Buckets,
}

impl FiledEdges {
    pub(super) fn new(nesting: &BoxNesting, graph: &Graph) -> Self {
        let count = graph.flow.graph.edge_count();
        let edges = each_of(count, count, |index| nesting.edge(graph, index));
        let filed =
            edges.iter().zip(0..).filter_map(|(edge, index)| Some((edge.as_ref()?.holder.wrapping_add(1), index)));
        Self { by_holder: Buckets::new(nesting.nodes.len() + 1, filed), edges }
    }
}

impl BoxNesting {
    /// The edges that run directly in a node, or for [`NOWHERE`] among the outermost, with their indices.
    pub(in crate::view::graph) fn edges_in(&self, node: u32) -> impl Iterator<Item = (u32, NodeEdge)> {
        let indices = self.edges.by_holder[node.wrapping_add(1)].iter();
        indices.filter_map(|&index| Some((index, self.edges.edges[index as usize]?)))
    }

    fn edge(&self, graph: &Graph, index: usize) -> Option<NodeEdge> {
        let edge = &graph.flow.graph.raw_edges()[index];
        let Dependency { flow, role, .. } = edge.weight;
        if matches!(role, DependencyRole::Forwarded | DependencyRole::Implied) {
            return None;
        }
        let (source, value) = graph.drawn_source(edge.source(), &edge.weight, self.is_quiet)?;
        let [source, target] = [source, edge.target()].map(|node| self.homes[node.index()]);
        let is_loop = edge.source() == edge.target() || flow == Flow::Back;
        let is_left_out = || self.is_brief && graph.is_left_out(&edge.weight, self.is_quiet);
        if source == NOWHERE || target == NOWHERE || source == target && !is_loop || is_left_out() {
            return None;
        }
        let result = value.filter(|_| role != DependencyRole::Token && flow != Flow::Memory);
        let exit = result.and_then(|result| self.exit(graph, result)).filter(|&exit| exit != target);
        let holds_both = |&node: &u32| (node..self.nodes[node as usize].end).contains(&source);
        let holder = self.lineage(target).skip(usize::from(source == target)).find(holds_both);
        Some(NodeEdge { source, exit: exit.unwrap_or(source), target, holder: holder.unwrap_or(NOWHERE), flow, value })
    }

    fn exit(&self, graph: &Graph, value: ValueId) -> Option<u32> {
        let Definition::Result(op, result) = graph.folding.unwrap(graph.module.value(value)).definition() else {
            return None;
        };
        op.exit(result).map(|(end, _)| self.homes[op_node(end.id()).index()])
    }
}
