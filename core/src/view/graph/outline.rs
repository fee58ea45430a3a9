//! The tree of boxes as a list sees it, whether they are open or not.

use std::sync::Arc;

use super::nesting::NOWHERE;
use super::{BoxKey, BoxKind, BoxTree, Captioner};

/// What a list says of a box.
#[derive(Clone, Debug)]
pub struct OutlineEntry {
    pub title: Arc<str>,
    /// Its layer's name, or the names that a run goes through.
    pub name: Option<String>,
    /// How many ops are inside.
    pub ops: usize,
    /// For a layer that is not like most of its run: in what.
    pub difference: Option<String>,
}

impl BoxTree {
    /// The ops and groups directly inside a box, or the outermost.
    pub(crate) fn children(&self, key: Option<BoxKey>) -> Vec<BoxKey> {
        let nodes = &self.nesting.nodes;
        let Some(parent) = key.map_or(Some(NOWHERE), |key| self.nesting.find(&self.graph, key)) else {
            return Vec::new();
        };
        let child = |node: u32| nodes.get(node as usize).filter(|child| child.parent == parent);
        let children = std::iter::successors(child(parent.wrapping_add(1)), |before| child(before.end));
        let is_listed = |kind| matches!(kind, BoxKind::Op | BoxKind::Terminator | BoxKind::Container(_));
        children.filter(|child| is_listed(child.kind)).map(|child| child.key).collect()
    }

    pub(crate) fn entry(&self, key: BoxKey) -> Option<OutlineEntry> {
        let node = self.nesting.find(&self.graph, key)?;
        let caption = Captioner::new(self).of_node(node);
        Some(OutlineEntry {
            difference: self.difference(node).map(|phrases| phrases.join(", ")),
            ops: self.nesting.nodes[node as usize].ops as usize,
            title: caption.title,
            name: caption.name,
        })
    }

    pub(crate) fn nests_like(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.nesting, &other.nesting)
    }
}
