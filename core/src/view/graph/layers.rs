//! Which layers of a run are on show, and going from one to another.

use super::nesting::BoxNesting;
use super::{BoxKey, BoxTree, Graph, View};
use crate::ir::OpId;

/// The layer that an open run shows although nobody picked it.
pub(super) fn default_layer(graph: &Graph, nesting: &BoxNesting, view: &View, node: u32) -> Option<u32> {
    let run = nesting.run(node).filter(|_| !view.shows_all_layers(nesting.nodes[node as usize].key))?;
    let is_picked = |&layer: &u32| view.toggled.contains_key(&nesting.nodes[layer as usize].key);
    run.usual(graph, nesting).filter(|_| !run.layers.iter().any(is_picked))
}

/// One layer of a run, as its picker shows it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RunLayer {
    pub key: BoxKey,
    pub differs: bool,
    pub is_open: bool,
}

impl BoxTree {
    /// Those of the run that a box shows. Empty for any other box.
    pub(crate) fn layers_of(&self, index: usize) -> impl ExactSizeIterator<Item = RunLayer> {
        let run = self.nesting.run(self.boxes[index].node).filter(|_| self.boxes[index].open.is_some());
        let layers = run.map_or(&[][..], |run| &run.layers);
        let oddities = run.map_or(&[][..], |run| run.oddities(&self.graph, &self.nesting));
        layers.iter().zip(oddities).map(|(&layer, oddity)| RunLayer {
            key: self.nesting.nodes[layer as usize].key,
            differs: oddity.is_some(),
            is_open: self.box_of_node(layer).is_some_and(|own| self.boxes[own as usize].open == Some(true)),
        })
    }

    /// How many like layers or ops a closed box stands for.
    pub(crate) fn repeats(&self, index: usize) -> Option<usize> {
        let shown = Some(&self.boxes[index]).filter(|shown| shown.open == Some(false))?;
        self.nesting.run(shown.node).map(|run| run.count).or(Some(shown.key.count()).filter(|&count| count > 1))
    }

    pub(crate) fn is_layer(&self, key: BoxKey) -> bool {
        key.count() == 1
            && self.nesting.find(&self.graph, key).is_some_and(|node| self.nesting.place_in_run(node).is_some())
    }

    /// The layers that hold an op, innermost first.
    pub(crate) fn layers_around(&self, op: OpId) -> impl Iterator<Item = BoxKey> {
        let nodes =
            self.nesting.find(&self.graph, BoxKey::of_op(op)).into_iter().flat_map(|it| self.nesting.lineage(it));
        nodes
            .filter(|&node| self.nesting.place_in_run(node).is_some())
            .map(|node| self.nesting.nodes[node as usize].key)
    }

    /// The run that `key` is, or else the innermost that it is in.
    pub(crate) fn run_around(&self, key: BoxKey) -> Option<BoxKey> {
        let mut nodes = self.nesting.lineage(self.nesting.find(&self.graph, key)?);
        let node = nodes.find(|&node| self.nesting.run(node).is_some_and(|run| !run.layers.is_empty()))?;
        Some(self.nesting.nodes[node as usize].key)
    }

    /// Opens a box. A layer takes the place of those of its run that were picked before.
    pub(crate) fn open_alone(&self, key: BoxKey, view: &mut View) {
        if let Some(node) = self.nesting.find(&self.graph, key)
            && let Some((run, _)) = self.nesting.place_in_run(node)
        {
            let nodes = &self.nesting.nodes;
            run.layers.iter().for_each(|&layer| _ = view.toggled.remove(&nodes[layer as usize].key));
            view.set_open(nodes[nodes[node as usize].parent as usize].key, true);
        }
        view.set_open(key, true);
    }
}
