//! How each box stands to what a view is limited to.

use super::nesting::BoxNesting;
use super::{Graph, ViewScope};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum ScopeStanding {
    Beyond,
    /// Holds all that is chosen, and so needs no box.
    Above,
    /// Holds something chosen.
    Around,
    Chosen,
    Within,
}

pub(super) struct ChosenNodes<'n> {
    nesting: &'n BoxNesting,
    /// Ascending, and none inside another. Empty for the whole module.
    nodes: Vec<u32>,
}

impl<'n> ChosenNodes<'n> {
    pub(super) fn new(nesting: &'n BoxNesting, graph: &Graph, scope: &ViewScope) -> Self {
        let mut nodes: Vec<u32> = scope.keys().iter().flat_map(|&key| nesting.find_all(graph, key)).collect();
        nodes.sort_unstable();
        nodes.dedup_by(|inner, outer| *inner < nesting.nodes[*outer as usize].end);
        Self { nesting, nodes }
    }

    pub(super) fn standing(&self, node: u32) -> ScopeStanding {
        let end = |node: u32| self.nesting.nodes[node as usize].end;
        let (before, rest) = self.nodes.split_at(self.nodes.partition_point(|&chosen| chosen < node));
        let is_inside = |chosen: &u32| *chosen < end(node);
        match (before.last(), rest.first()) {
            (None, None) => ScopeStanding::Within,
            (Some(&around), _) if node < end(around) => ScopeStanding::Within,
            (_, Some(&next)) if next == node => ScopeStanding::Chosen,
            (None, _) if rest.last().is_some_and(is_inside) => ScopeStanding::Above,
            (_, Some(next)) if is_inside(next) => ScopeStanding::Around,
            _ => ScopeStanding::Beyond,
        }
    }
}
