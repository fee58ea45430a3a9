//! The edges between shown boxes: dependencies with their ends moved to what is visible, and merged.

use petgraph::graph::NodeIndex;
use petgraph::visit::EdgeRef;

use super::boxes::{BoxTree, Shown};
use super::flow::{Dependency, op_node};
use super::nesting::NOWHERE;
use super::{BoxKind, DependencyRole, Flow};
use crate::ir::{Definition, ValueId};

/// More values than this between the same two boxes are drawn as one edge.
const MOST_PARALLEL: usize = 4;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Link {
    pub from: u32,
    pub to: u32,
    /// The first of the dependencies that it stands for.
    pub dependency: Dependency,
    /// How many different values it carries.
    pub values: u32,
}

impl Link {
    /// The value, if it carries just one.
    pub(crate) fn value(&self) -> Option<ValueId> {
        self.dependency.value.filter(|_| self.values == 1)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Strand {
    to: u32,
    from: u32,
    flow: Flow,
    value: Option<ValueId>,
    edge: u32,
}

pub(super) fn connect(tree: &mut BoxTree) {
    let mut strands = strands(tree);
    strands.sort_unstable();
    let edges = tree.graph.flow.graph.raw_edges();
    let mut bundles: Vec<(u32, &[Strand], u32)> = Vec::with_capacity(strands.len());
    for between in strands.chunk_by(|a, b| (a.to, a.from, a.flow) == (b.to, b.from, b.flow)) {
        let by_value = || between.chunk_by(|a, b| a.value == b.value);
        let first_edge = |strands: &[Strand]| strands.iter().map(|strand| strand.edge).min().unwrap_or(0);
        let is_closed = |index: u32| tree.boxes[index as usize].open == Some(false);
        let most = if is_closed(between[0].from) || is_closed(between[0].to) { 1 } else { MOST_PARALLEL };
        match by_value().count() {
            values if values > most => bundles.push((first_edge(between), between, values as u32)),
            _ => bundles.extend(by_value().map(|strands| (first_edge(strands), strands, 1))),
        }
    }
    // The links into a box stay together, in operand order, with control last.
    bundles.sort_by_key(|&(edge, strands, _)| (strands[0].to, strands[0].flow.max(Flow::Memory), edge));
    tree.link_of = vec![NOWHERE; edges.len()];
    for (index, (edge, strands, values)) in (0..).zip(bundles) {
        strands.iter().for_each(|strand| tree.link_of[strand.edge as usize] = index);
        let value = strands.iter().find(|strand| strand.edge == edge).and_then(|strand| strand.value);
        tree.links.push(Link {
            from: strands[0].from,
            to: strands[0].to,
            dependency: Dependency { value, ..edges[edge as usize].weight },
            values,
        });
    }
}

fn strands(tree: &mut BoxTree) -> Vec<Strand> {
    let graph = tree.graph.clone();
    let within = tree.boxes.len() as u32;
    let mut strands = Vec::new();
    for edge in graph.flow.graph.edge_references() {
        let dependency = edge.weight();
        if matches!(dependency.role, DependencyRole::Forwarded | DependencyRole::Implied) {
            continue;
        }
        if tree.nesting.is_brief && graph.is_left_out(dependency, tree.nesting.is_quiet) {
            continue;
        }
        let Some((source, value)) = graph.drawn_source(edge, tree.nesting.is_quiet) else { continue };
        let dependency = &Dependency { value, ..*dependency };
        let home = |node: NodeIndex| tree.nesting.homes[node.index()];
        let (source, target) = (home(source), home(edge.target()));
        let is_within = |node: u32| tree.box_of_node(node).is_some_and(|index| index < within);
        let uses_itself = edge.source() == edge.target();
        if source == NOWHERE || target == NOWHERE || source == target && !uses_itself && dependency.flow != Flow::Back {
            continue;
        }
        let source =
            exit(tree, dependency).map(home).filter(|&exit| exit != target && is_within(exit)).unwrap_or(source);
        if !is_within(source) && !is_within(target) {
            continue;
        }
        let (from, to) = (box_or_stand_in(tree, source), box_or_stand_in(tree, target));
        if from != to || source == target && tree.boxes[from as usize].node == source {
            strands.push(Strand {
                to,
                from,
                flow: dependency.flow,
                value: dependency.value,
                edge: edge.id().index() as u32,
            });
        }
    }
    strands
}

/// The terminator that a container's result leaves through, so that its edge starts there and not at the border.
fn exit(tree: &BoxTree, dependency: &Dependency) -> Option<NodeIndex> {
    let is_result = dependency.role != DependencyRole::Token && dependency.flow != Flow::Memory;
    let value = tree.graph.module.value(dependency.value.filter(|_| is_result)?);
    let Definition::Result(op, result) = tree.unwrap(value).definition() else { return None };
    op.exit(result).map(|(end, _)| op_node(end.id()))
}

fn box_or_stand_in(tree: &mut BoxTree, node: u32) -> u32 {
    tree.box_of_node(node).unwrap_or_else(|| {
        let key = tree.nesting.nodes[node as usize].key;
        tree.shown[node as usize] = tree.boxes.len() as u32;
        tree.boxes.push(Shown { key, kind: BoxKind::Outside, parent: None, open: None, node });
        tree.shown[node as usize]
    })
}
