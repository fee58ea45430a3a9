//! The dock's tiles as the settings store them, and the rule for their room: what comes or goes beside the graph takes
//! it from the graph, or leaves it to the graph, so that the other panes keep their size.

use egui_tiles::{Container, Linear, LinearDir, Tabs, Tile, TileId, Tiles};

use super::settings::PaneLayout;
use crate::window::context::pane::GRAPH;

/// The part of a row or column that holds the graph.
fn graph_part(linear: &Linear, tiles: &Tiles<String>) -> Option<TileId> {
    let mut around = std::iter::successors(tiles.find_pane(&GRAPH.id.to_owned()), |&tile| tiles.parent_of(tile));
    around.find(|tile| linear.children.contains(tile))
}

/// What the graph keeps of its share when a pane takes some.
fn without(graph: f32, taken: f32) -> f32 {
    (graph - taken).max(graph / 4.0)
}

/// Shows or hides a tile. A hidden one keeps its share, to take that much again.
pub(super) fn set_shown(tile: TileId, is_shown: bool, tiles: &mut Tiles<String>) {
    if tiles.is_visible(tile) == is_shown {
        return;
    }
    tiles.set_visible(tile, is_shown);
    let Some(parent) = tiles.parent_of(tile) else { return };
    if let Some(Container::Linear(linear)) = tiles.get_container(parent)
        && let Some(graph) = graph_part(linear, tiles)
        && let Some(Tile::Container(Container::Linear(Linear { shares, .. }))) = tiles.get_mut(parent)
    {
        shares[graph] = if is_shown { without(shares[graph], shares[tile]) } else { shares[graph] + shares[tile] };
    }
}

/// Makes a hidden tile take this fraction of its row or column when it is next shown.
pub(super) fn reserve(tile: TileId, fraction: f32, tiles: &mut Tiles<String>) {
    let Some(parent) = tiles.parent_of(tile) else { return };
    let Some(Container::Linear(linear)) = tiles.get_container(parent) else { return };
    let whole: f32 = linear.children.iter().filter(|&&it| tiles.is_visible(it)).map(|&it| linear.shares[it]).sum();
    if let Some(Tile::Container(Container::Linear(linear))) = tiles.get_mut(parent) {
        linear.shares[tile] = fraction * whole;
    }
}

pub(super) fn build(arrangement: &PaneLayout, tiles: &mut Tiles<String>) -> TileId {
    let (direction, parts) = match arrangement {
        PaneLayout::Tabs { panes, front } => {
            let new = |id: &String| tiles.find_pane(id).is_none().then(|| tiles.insert_pane(id.clone()));
            let mut tabs = Tabs::new(panes.iter().filter_map(new).collect());
            tabs.active = tabs.children.get(*front).copied();
            return tiles.insert_container(tabs);
        }
        PaneLayout::Row(parts) => (LinearDir::Horizontal, parts),
        PaneLayout::Column(parts) => (LinearDir::Vertical, parts),
    };
    let mut linear = Linear::new(direction, Vec::new());
    for (share, part) in parts {
        let child = build(part, tiles);
        linear.add_child(child);
        linear.shares.set_share(child, share.clamp(0.01, 100.0));
    }
    tiles.insert_container(linear)
}

/// With the shares that its parts have when all are shown.
pub(super) fn describe(tile: TileId, tiles: &Tiles<String>) -> Option<PaneLayout> {
    let part = |share: f32, child: TileId| Some((share, describe(child, tiles)?));
    Some(match tiles.get(tile)? {
        Tile::Pane(id) => PaneLayout::Tabs { panes: vec![id.clone()], front: 0 },
        Tile::Container(Container::Tabs(tabs)) if tabs.children.iter().all(|child| tiles.get_pane(child).is_some()) => {
            let panes = tabs.children.iter().filter_map(|child| tiles.get_pane(child).cloned()).collect();
            PaneLayout::Tabs {
                panes,
                front: tabs.children.iter().position(|&child| tabs.is_active(child)).unwrap_or(0),
            }
        }
        Tile::Container(Container::Linear(linear)) => {
            let mut shares = linear.shares.clone();
            if let Some(graph) = graph_part(linear, tiles) {
                let hidden = linear.children.iter().filter(|&&child| !tiles.is_visible(child));
                shares[graph] = hidden.fold(shares[graph], |kept, &child| without(kept, shares[child]));
            }
            // A pane that has gone and come again leaves a trace in the last digits.
            let rounded = |child| (shares[child] * 1e4).round() / 1e4;
            let parts = linear.children.iter().filter_map(|&child| part(rounded(child), child)).collect();
            if linear.dir == LinearDir::Horizontal { PaneLayout::Row(parts) } else { PaneLayout::Column(parts) }
        }
        Tile::Container(other) => PaneLayout::Row(other.children().filter_map(|&child| part(1.0, child)).collect()),
    })
}
