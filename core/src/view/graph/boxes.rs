//! The boxes that a view shows, and the questions that can be asked of them without geometry.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::flow::Dependency;
use super::layers::default_layer;
use super::links::{self, Link};
use super::nesting::{BoxNesting, NOWHERE};
use super::{BoxKey, BoxKind, Container, Expansion, Graph, View, ViewScope};
use crate::ir::{OpId, Value};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Shown {
    pub key: BoxKey,
    pub kind: BoxKind,
    /// An earlier box.
    pub parent: Option<u32>,
    /// `None` for a box with nothing inside.
    pub open: Option<bool>,
    pub(super) node: u32,
}

pub(crate) struct BoxTree {
    pub graph: Arc<Graph>,
    pub boxes: Vec<Shown>,
    pub links: Vec<Link>,
    pub(super) nesting: Arc<BoxNesting>,
    /// By node of the nesting: its box, or the closed box that hides it.
    pub(super) shown: Vec<u32>,
    /// By edge of the flow graph: the link that draws it.
    pub(super) link_of: Vec<u32>,
}

/// How a node stands to the scope.
#[derive(Clone, Copy, PartialEq)]
enum ScopeStanding {
    Beyond,
    /// Holds something chosen.
    Around,
    Chosen,
    Within,
}

fn standings(nesting: &BoxNesting, graph: &Graph, scope: &ViewScope) -> Vec<ScopeStanding> {
    let mut chosen: Vec<u32> = scope.keys().iter().flat_map(|&key| nesting.find_all(graph, key)).collect();
    chosen.sort();
    let (Some(&first), Some(&last)) = (chosen.first(), chosen.last()) else {
        return vec![ScopeStanding::Within; nesting.nodes.len()];
    };
    let mut standings = vec![ScopeStanding::Beyond; nesting.nodes.len()];
    for node in chosen {
        if standings[node as usize] != ScopeStanding::Beyond {
            continue;
        }
        standings[node as usize..nesting.nodes[node as usize].end as usize].fill(ScopeStanding::Within);
        standings[node as usize] = ScopeStanding::Chosen;
        let holds_all = |&around: &u32| around < first && last < nesting.nodes[around as usize].end;
        for around in nesting.lineage(node).skip(1).take_while(|around| !holds_all(around)) {
            standings[around as usize] = ScopeStanding::Around;
        }
    }
    standings
}

impl BoxTree {
    pub(crate) fn new(graph: &Arc<Graph>, view: &View) -> Self {
        let nesting = BoxNesting::of(graph, view);
        let standings = standings(&nesting, graph, &view.scope);
        let mut shown = vec![NOWHERE; nesting.nodes.len()];
        let mut boxes: Vec<Shown> = Vec::new();
        let mut default_layers = FxHashSet::default();
        // The last box of layers that are not on show.
        let mut stack = None;
        for ((index, node), &standing) in (0u32..).zip(&nesting.nodes).zip(&standings) {
            let parent = shown.get(node.parent as usize).copied().filter(|&parent| parent != NOWHERE);
            if standing == ScopeStanding::Beyond {
                continue;
            }
            if let Some(closed) = parent.filter(|&parent| boxes[parent as usize].open != Some(true)) {
                shown[index as usize] = closed;
                continue;
            }
            let is_default = default_layers.contains(&index);
            let is_stacked = node.kind == BoxKind::Container(Container::Layer)
                && standing == ScopeStanding::Within
                && !(is_default || view.toggled.contains_key(&node.key))
                && !view.shows_all_layers(nesting.nodes[node.parent as usize].key);
            if is_stacked && stack == Some((boxes.len(), parent)) {
                shown[index as usize] = boxes.len() as u32 - 1;
                boxes.last_mut().into_iter().for_each(|last| {
                    *last =
                        Shown { key: last.key.with_next_layer(), kind: BoxKind::Container(Container::Repeat), ..*last }
                });
                continue;
            }
            let opens = || match (view.toggled.get(&node.key), view.expansion) {
                _ if standing == ScopeStanding::Chosen
                    && matches!(view.scope, ViewScope::Box(key) if key.count() == 1) =>
                {
                    true
                }
                (Some(&open), _) => open,
                _ if standing == ScopeStanding::Around || is_default => true,
                (None, Expansion::Auto) => node.starts_open,
                (None, expansion) => expansion == Expansion::All,
            };
            shown[index as usize] = boxes.len() as u32;
            let open = nesting.has_children(index).then(opens);
            boxes.push(Shown { key: node.key, kind: node.kind, parent, open, node: index });
            stack = is_stacked.then_some((boxes.len(), parent));
            if open == Some(true) && standing != ScopeStanding::Around {
                default_layers.extend(default_layer(graph, &nesting, view, index));
            }
        }
        let mut tree = Self { graph: graph.clone(), boxes, links: Vec::new(), nesting, shown, link_of: Vec::new() };
        links::connect(&mut tree);
        tree
    }

    pub(super) fn box_of_node(&self, node: u32) -> Option<u32> {
        self.shown.get(node as usize).copied().filter(|&index| index != NOWHERE)
    }

    /// The box that shows or hides what `key` names.
    pub(crate) fn find(&self, key: BoxKey) -> Option<u32> {
        self.box_of_node(self.nesting.find(&self.graph, key)?)
    }

    /// Like [`Self::find`], and whether that box is the op's own rather than a closed one around it.
    pub(crate) fn find_op(&self, op: OpId) -> Option<(u32, bool)> {
        let node = *self.nesting.homes[..self.graph.module.ops().len()].get(op.index())?;
        self.box_of_node(node).map(|index| (index, self.boxes[index as usize].node == node))
    }

    /// What `key` names and the boxes around it, shown or not, outermost first.
    pub(crate) fn path(&self, key: BoxKey) -> Vec<BoxKey> {
        let nodes = self.nesting.find(&self.graph, key).into_iter().flat_map(|node| self.nesting.lineage(node));
        let mut path: Vec<BoxKey> = nodes.map(|node| self.nesting.nodes[node as usize].key).collect();
        path.reverse();
        path
    }

    /// The boxes around `key` that are closed, or hidden in a closed one.
    pub(crate) fn closed_around(&self, key: BoxKey) -> Vec<BoxKey> {
        let is_closed =
            |around: &BoxKey| self.find(*around).is_some_and(|index| self.boxes[index as usize].open == Some(false));
        let mut path = self.path(key);
        path.pop();
        path.retain(is_closed);
        path
    }

    /// `None` for a box that is not shown, or has nothing inside. A layer that shares a box with others is closed.
    pub(crate) fn is_open(&self, key: BoxKey) -> Option<bool> {
        let node = self.nesting.find(&self.graph, key)?;
        let shown = &self.boxes[self.box_of_node(node)? as usize];
        let is_stacked = shown.key.count() > 1
            && self.nesting.nodes[node as usize].parent == self.nesting.nodes[shown.node as usize].parent;
        shown.open.filter(|_| shown.node == node || is_stacked)
    }

    /// Every op in or under the box of `key`.
    pub(crate) fn ops_in(&self, key: BoxKey) -> Vec<OpId> {
        let nodes: Vec<u32> = self.nesting.find_all(&self.graph, key).collect();
        let (Some(&first), Some(&last)) = (nodes.first(), nodes.last()) else { return Vec::new() };
        let inside = first..self.nesting.nodes[last as usize].end;
        let ops = self.graph.module.ops().map(|op| op.id());
        ops.filter(|op| inside.contains(&self.nesting.homes[op.index()])).collect()
    }

    /// Each dependency that is drawn, with the index of its link.
    pub(crate) fn dependencies(&self) -> impl Iterator<Item = (&Dependency, usize)> {
        let edges = self.graph.flow.graph.edge_weights().zip(&self.link_of);
        edges.filter(|&(_, &link)| link != NOWHERE).map(|(edge, &link)| (edge, link as usize))
    }

    /// The op that a single-op island or its yield stands for; any other op stands for itself.
    pub(crate) fn principal(&self, op: OpId) -> OpId {
        self.graph.folding.principal(self.graph.module.op(op)).id()
    }

    /// The result of a wrapped op that its island hands on as `value`, or else `value` itself.
    pub(crate) fn unwrap<'m>(&self, value: Value<'m>) -> Value<'m> {
        self.graph.folding.unwrap(value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::view::graph::Grouping;

    #[test]
    fn opening_a_box_keeps_the_nesting_and_regrouping_does_not() {
        let module = crate::syntax::parse_text("func.func @f() {\n return\n}").unwrap();
        let graph = Arc::new(Graph::new(Arc::new(module)));
        let mut view = View::default();
        let first = BoxTree::new(&graph, &view);
        view.set_open(first.boxes[0].key, false);
        assert!(Arc::ptr_eq(&first.nesting, &BoxTree::new(&graph, &view).nesting));
        view.grouping = Grouping::Device;
        assert!(!Arc::ptr_eq(&first.nesting, &BoxTree::new(&graph, &view).nesting));
    }
}
