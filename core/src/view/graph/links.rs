//! The edges between shown boxes: dependencies with their ends moved to what is visible, and merged.

use super::boxes::{BoxTree, Shown};
use super::flow::Dependency;
use super::nesting::NodeEdge;
use super::{BoxKind, Flow};
use crate::ir::ValueId;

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

/// Draws the edges that run directly in the `entered` nodes.
pub(super) fn connect(tree: &mut BoxTree, entered: &[u32]) {
    let mut strands = strands(tree, entered);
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
    for (index, (edge, strands, values)) in (0..).zip(bundles) {
        tree.drawn.extend(strands.iter().map(|strand| (strand.edge, index)));
        let value = strands.iter().find(|strand| strand.edge == edge).and_then(|strand| strand.value);
        tree.links.push(Link {
            from: strands[0].from,
            to: strands[0].to,
            dependency: Dependency { value, ..edges[edge as usize].weight },
            values,
        });
    }
}

fn strands(tree: &mut BoxTree, entered: &[u32]) -> Vec<Strand> {
    let nesting = tree.nesting.clone();
    let mut strands = Vec::new();
    for (edge, NodeEdge { source, exit, target, flow, value, .. }) in
        entered.iter().flat_map(|&it| nesting.edges_in(it))
    {
        let source = if exit != source && tree.box_within(exit).is_some() { exit } else { source };
        let within = [source, target].map(|node| tree.box_within(node));
        if within == [None; 2] {
            continue;
        }
        let from = within[0].unwrap_or_else(|| stand_in(tree, source));
        let to = within[1].unwrap_or_else(|| stand_in(tree, target));
        if from != to || source == target && tree.boxes[from as usize].node == source {
            strands.push(Strand { to, from, flow, value, edge });
        }
    }
    strands
}

fn stand_in(tree: &mut BoxTree, node: u32) -> u32 {
    *tree.stand_ins.entry(node).or_insert_with(|| {
        let key = tree.nesting.nodes[node as usize].key;
        tree.boxes.push(Shown { key, kind: BoxKind::Outside, parent: None, open: None, node });
        tree.boxes.len() as u32 - 1
    })
}
