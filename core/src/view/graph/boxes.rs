//! The boxes that a view shows, and the questions that can be asked of them without geometry.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::flow::Dependency;
use super::layers::default_layer;
use super::links::{self, Link};
use super::nesting::{BoxNesting, NOWHERE};
use super::scope::{ChosenNodes, ScopeStanding};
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
    /// From each of these nodes of the nesting up to the next: their box, or the closed box that hides them.
    stretches: Vec<(u32, u32)>,
    /// By node beyond the scope: the box that stands for it.
    pub(super) stand_ins: FxHashMap<u32, u32>,
    /// Each edge of the flow graph that is drawn, and its link.
    pub(super) drawn: Vec<(u32, u32)>,
}

/// One pass over a nesting, which steps over whatever is closed.
struct ShowingWalk<'v> {
    view: &'v View,
    tree: BoxTree,
    default_layers: FxHashSet<u32>,
    /// The last box of layers that are not on show.
    stack: Option<u32>,
}

impl ShowingWalk<'_> {
    /// Gives the box that shows or hides a node.
    fn place(&mut self, index: u32, standing: ScopeStanding) -> u32 {
        let Self { view, tree, default_layers, stack } = self;
        let node = &tree.nesting.nodes[index as usize];
        let parent = tree.box_within(node.parent);
        if let Some(closed) = parent.filter(|&parent| tree.boxes[parent as usize].open != Some(true)) {
            return closed;
        }
        let is_default = default_layers.contains(&index);
        let is_stacked = node.kind == BoxKind::Container(Container::Layer)
            && standing == ScopeStanding::Within
            && !(is_default || view.toggled.contains_key(&node.key))
            && !view.shows_all_layers(tree.nesting.nodes[node.parent as usize].key);
        if let Some(stack) = stack.filter(|&stack| is_stacked && tree.boxes[stack as usize].parent == parent) {
            let shown = &mut tree.boxes[stack as usize];
            shown.key = shown.key.with_next_layer();
            shown.kind = BoxKind::Container(Container::Repeat);
            return stack;
        }
        let is_whole_scope =
            standing == ScopeStanding::Chosen && matches!(view.scope, ViewScope::Box(key) if key.count() == 1);
        let opens = || match (view.toggled.get(&node.key), view.expansion) {
            _ if is_whole_scope => true,
            (Some(&open), _) => open,
            _ if standing == ScopeStanding::Around || is_default => true,
            (None, Expansion::Auto) => node.starts_open,
            (None, expansion) => expansion == Expansion::All,
        };
        let open = tree.nesting.has_children(index).then(opens);
        let own = tree.boxes.len() as u32;
        tree.boxes.push(Shown { key: node.key, kind: node.kind, parent, open, node: index });
        *stack = is_stacked.then_some(own);
        if open == Some(true) && standing != ScopeStanding::Around {
            default_layers.extend(default_layer(&tree.graph, &tree.nesting, view, index));
        }
        own
    }
}

impl BoxTree {
    /// Once the nesting is there, this takes time for the open boxes only.
    pub(crate) fn new(graph: &Arc<Graph>, view: &View) -> Self {
        let nesting = BoxNesting::of(graph, view);
        let chosen = ChosenNodes::new(&nesting, graph, &view.scope);
        let tree = Self {
            graph: graph.clone(),
            boxes: Vec::new(),
            links: Vec::new(),
            nesting: nesting.clone(),
            stretches: Vec::new(),
            stand_ins: FxHashMap::default(),
            drawn: Vec::new(),
        };
        let mut walk = ShowingWalk { view, tree, default_layers: FxHashSet::default(), stack: None };
        let mut entered = vec![NOWHERE];
        let mut index = 0;
        while let Some(node) = nesting.nodes.get(index as usize) {
            let standing = chosen.standing(index);
            let has_box = !matches!(standing, ScopeStanding::Beyond | ScopeStanding::Above);
            let shown = if has_box { walk.place(index, standing) } else { NOWHERE };
            walk.tree.stretches.push((index, shown));
            let enters = matches!(standing, ScopeStanding::Above | ScopeStanding::Around)
                || has_box && walk.tree.boxes[shown as usize].open == Some(true);
            entered.extend(enters.then_some(index));
            index = if enters { index + 1 } else { node.end };
        }
        links::connect(&mut walk.tree, &entered);
        walk.tree
    }

    /// `None` for a node beyond the scope.
    pub(super) fn box_within(&self, node: u32) -> Option<u32> {
        let after = self.stretches.partition_point(|&(first, _)| first <= node);
        let &(_, shown) = self.stretches[..after].last().filter(|_| node != NOWHERE)?;
        (shown != NOWHERE).then_some(shown)
    }

    pub(super) fn box_of_node(&self, node: u32) -> Option<u32> {
        self.box_within(node).or_else(|| self.stand_ins.get(&node).copied())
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
        let edges = self.graph.flow.graph.raw_edges();
        self.drawn.iter().map(|&(edge, link)| (&edges[edge as usize].weight, link as usize))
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

    /// Residual layers in a function, a loop that captures their result, and a second function.
    fn layered(layers: usize) -> Arc<Graph> {
        let layer = |at: usize| {
            let next = at + 1;
            format!(
                "%a{at} = t.norm %x{at} : f32\n%b{at} = t.dot %a{at}, %w : f32\n%c{at} = t.tanh %b{at} : f32
                %x{next} = t.add %c{at}, %x{at} : f32\n"
            )
        };
        let body: String = (0..layers).map(layer).collect();
        let text = format!(
            "func.func @main(%x0: f32, %w: f32, %n: index) -> f32 {{\n{body}
              %r = scf.for %i = %n to %n step %n iter_args(%s = %x1) -> f32 {{
                %t = arith.addf %s, %x{layers} : f32
                scf.yield %t : f32
              }}
              return %r : f32
            }}
            func.func @other(%y: f32) -> f32 {{ return %y : f32 }}"
        );
        Arc::new(Graph::new(Arc::new(crate::syntax::parse_text(&text).unwrap())))
    }

    #[test]
    fn stepping_over_closed_boxes_loses_no_edge() {
        let graph = layered(12);
        let mut random = fastrand::Rng::with_seed(1);
        let nesting = BoxTree::new(&graph, &View::default()).nesting;
        let mut key = || nesting.nodes[random.usize(..nesting.nodes.len())].key;
        let nodes = (0..nesting.nodes.len() as u32).chain([NOWHERE]);
        let edges: Vec<_> = nodes.flat_map(|node| nesting.edges_in(node)).collect();
        assert!(edges.len() > 70 && nesting.nodes.iter().any(|node| node.kind == BoxKind::Container(Container::Layer)));
        for turn in 0..300 {
            let scopes = [ViewScope::Module, ViewScope::Box(key()), ViewScope::Selection(vec![key(), key(), key()])];
            let mut view = View { scope: scopes[turn % 3].clone(), ..View::default() };
            (0..turn % 40).for_each(|toggle| view.set_open(key(), toggle % 4 > 0));
            let tree = BoxTree::new(&graph, &view);
            for (index, edge) in &edges {
                let [from, to] = [edge.source, edge.target].map(|node| tree.box_within(node));
                let exit = tree.box_within(edge.exit).or(from);
                assert_eq!(tree.drawn.iter().any(|(drawn, _)| drawn == index), exit != to, "{view:?}");
            }
        }
    }

    #[test]
    fn what_a_closed_box_holds_is_not_visited() {
        let tree = BoxTree::new(&layered(300), &View::default());
        assert!(tree.nesting.nodes.len() > 1500);
        assert_eq!(tree.stretches.len(), tree.boxes.len());
        assert!(tree.boxes.len() < 20);
    }
}
