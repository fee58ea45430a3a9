//! The dockable panes: which are open and where. Knows a pane only by its id.

use eframe::egui::Ui;
use egui_tiles::{Container, Linear, LinearDir, Tabs, Tile, TileId, Tiles, Tree};

use super::dock_look::{DockContents, TileBehaviour};
use super::settings::PaneLayout;
use crate::window::context::pane::{GRAPH, INSPECTOR, Pane, PanePlace, SOURCE};
use crate::window::widgets::theme::UiPalette;

pub(super) struct Dock {
    tree: Tree<String>,
}

/// The shares of the window that a pane gets when it is the first on its side.
const LEFT_SHARE: f32 = 0.19;
const RIGHT_SHARE: f32 = 0.21;
const SOURCE_SHARE: f32 = 0.26;
const BOTTOM_SHARE: f32 = 0.4;

fn usual() -> PaneLayout {
    let alone = |pane: Pane| PaneLayout::Tabs { panes: vec![pane.id.into()], front: 0 };
    PaneLayout::Row(vec![(1.0 - RIGHT_SHARE, alone(GRAPH)), (RIGHT_SHARE, alone(INSPECTOR))])
}

impl Dock {
    pub(super) fn new(arrangement: Option<&PaneLayout>) -> Self {
        let mut tiles = Tiles::default();
        let root = build(arrangement.unwrap_or(&usual()), &mut tiles);
        let dock = Self { tree: Tree::new("dock", root, tiles) };
        if dock.tile_of(GRAPH.id).is_some() { dock } else { Self::new(None) }
    }

    /// `None` while it is the usual one.
    pub(super) fn arrangement(&self) -> Option<PaneLayout> {
        describe(self.tree.root()?, &self.tree.tiles).filter(|arrangement| *arrangement != usual())
    }

    fn tile_of(&self, id: &str) -> Option<TileId> {
        self.tree.tiles.find_pane(&id.to_owned())
    }

    pub(super) fn is_in_front(&self, id: &str) -> bool {
        self.tile_of(id).is_some_and(|tile| self.tree.active_tiles().contains(&tile))
    }

    pub(super) fn close(&mut self, id: &str) {
        self.tile_of(id).into_iter().for_each(|tile| _ = self.tree.remove_recursively(tile));
    }

    /// Brings a pane to the front, opening it first if need be.
    pub(super) fn reveal(&mut self, pane: Pane) {
        let tile = self.tile_of(pane.id).unwrap_or_else(|| self.insert(pane));
        self.tree.set_visible(tile, true);
        self.tree.make_active(|id, _| id == tile);
    }

    pub(super) fn holds(&self, id: &str) -> bool {
        self.tile_of(id).is_some()
    }

    /// The panes on one side of the graph, if there are any.
    fn group_at(&self, place: PanePlace) -> Option<TileId> {
        let tiles = &self.tree.tiles;
        let graph = tiles.parent_of(self.tile_of(GRAPH.id)?)?;
        let (direction, step) = match place {
            PanePlace::Centre => return Some(graph),
            PanePlace::Left => (LinearDir::Horizontal, -1),
            PanePlace::Right => (LinearDir::Horizontal, 1),
            PanePlace::Bottom => (LinearDir::Vertical, 1),
        };
        std::iter::successors(Some(graph), |&tile| tiles.parent_of(tile)).find_map(|tile| {
            let Container::Linear(linear) = tiles.get_container(tiles.parent_of(tile)?)? else { return None };
            let beside = linear.children.iter().position(|&child| child == tile)?.checked_add_signed(step)?;
            let group = *linear.children.get(beside).filter(|_| linear.dir == direction)?;
            matches!(tiles.get_container(group), Some(Container::Tabs(_))).then_some(group)
        })
    }

    /// A table that joins the source would otherwise have room for four rows.
    fn heighten(&mut self, group: TileId) {
        let parent = self.tree.tiles.parent_of(group).and_then(|parent| self.tree.tiles.get_mut(parent));
        if let Some(Tile::Container(Container::Linear(column))) = parent {
            let others: f32 = column.children.iter().filter(|&&it| it != group).map(|&it| column.shares[it]).sum();
            column.shares.set_share(group, column.shares[group].max(others * BOTTOM_SHARE / (1.0 - BOTTOM_SHARE)));
        }
    }

    fn insert(&mut self, pane: Pane) -> TileId {
        let group = self.group_at(pane.place);
        let graph = self.group_at(PanePlace::Centre);
        if let Some(group) = group.filter(|_| pane.place == PanePlace::Bottom && pane != SOURCE) {
            self.heighten(group);
        }
        let tiles = &mut self.tree.tiles;
        let tile = tiles.insert_pane(pane.id.into());
        if let Some(Tile::Container(group)) = group.and_then(|group| tiles.get_mut(group)) {
            group.add_child(tile);
            return tile;
        }
        let group = tiles.insert_tab_tile(vec![tile]);
        let Some(root) = self.tree.root else { return tile };
        if let (PanePlace::Bottom, Some(graph)) = (pane.place, graph) {
            let parent = tiles.parent_of(graph);
            let share = if pane == SOURCE { SOURCE_SHARE } else { BOTTOM_SHARE };
            let column = tiles.insert_container(Linear::new_binary(LinearDir::Vertical, [graph, group], 1.0 - share));
            match parent.and_then(|parent| tiles.get_mut(parent)) {
                Some(Tile::Container(Container::Linear(row))) => {
                    row.children.iter_mut().filter(|child| **child == graph).for_each(|child| *child = column);
                    row.shares.replace_with(graph, column);
                }
                Some(Tile::Container(other)) => {
                    other.remove_child(graph);
                    other.add_child(column);
                }
                _ => self.tree.root = Some(column),
            }
            return tile;
        }
        let is_left = pane.place == PanePlace::Left;
        let share = if is_left { LEFT_SHARE } else { RIGHT_SHARE };
        match tiles.get_mut(root) {
            // The room comes from the widest part, so that the panes on the other side keep theirs.
            Some(Tile::Container(Container::Linear(row))) if row.dir == LinearDir::Horizontal => {
                let share = share * row.children.iter().map(|&child| row.shares[child]).sum::<f32>();
                let widest = row.children.iter().copied().max_by(|&a, &b| row.shares[a].total_cmp(&row.shares[b]));
                widest.into_iter().for_each(|widest| row.shares[widest] = (row.shares[widest] - share).max(share));
                row.children.insert(if is_left { 0 } else { row.children.len() }, group);
                row.shares.set_share(group, share);
            }
            _ => {
                let (parts, first) = if is_left { ([group, root], share) } else { ([root, group], 1.0 - share) };
                self.tree.root = Some(tiles.insert_container(Linear::new_binary(LinearDir::Horizontal, parts, first)));
            }
        }
        tile
    }

    /// Hides what is not on offer, and each group that has nothing else. Says whether anything is left of the tile.
    fn offer(&mut self, tile: TileId, on_offer: &[Pane]) -> bool {
        let is_visible = match self.tree.tiles.get(tile) {
            Some(Tile::Pane(id)) => on_offer.iter().any(|pane| pane.id == id),
            Some(Tile::Container(group)) => {
                group.children_vec().into_iter().filter(|&child| self.offer(child, on_offer)).count() > 0
            }
            None => false,
        };
        self.tree.set_visible(tile, is_visible);
        is_visible
    }

    fn outermost(&mut self) -> Option<&mut Linear> {
        match self.tree.tiles.get_mut(self.tree.root?)? {
            Tile::Container(Container::Linear(linear)) => Some(linear),
            _ => None,
        }
    }

    fn add_share(&mut self, tile: TileId, more: f32) {
        if let Some(linear) = self.outermost().filter(|linear| linear.children.contains(&tile)) {
            // Rounded, so that lending and taking back leaves the stored layout as it was.
            linear.shares[tile] = ((linear.shares[tile] + more).max(0.01) * 1e4).round() / 1e4;
        }
    }

    /// Gives the room of hidden side panes to the graph, which the other side would otherwise share in.
    fn lend_hidden_room(&mut self) -> Option<(TileId, f32)> {
        let linear = self.outermost()?.clone();
        let tiles = &self.tree.tiles;
        let mut around = std::iter::successors(self.tile_of(GRAPH.id), |&tile| tiles.parent_of(tile));
        let graph = around.find(|tile| linear.children.contains(tile))?;
        let hidden: f32 =
            linear.children.iter().filter(|&&it| !tiles.is_visible(it)).map(|&it| linear.shares[it]).sum();
        (hidden > 0.0).then(|| {
            self.add_share(graph, hidden);
            (graph, hidden)
        })
    }

    /// Panes that are not on offer keep their place, unseen.
    pub(super) fn show(&mut self, ui: &mut Ui, on_offer: &[Pane], contents: &mut dyn DockContents) {
        self.tree.root.into_iter().for_each(|root| _ = self.offer(root, on_offer));
        let mut behaviour = TileBehaviour {
            on_offer,
            contents,
            palette: UiPalette::of(ui),
            closed: None,
            tab_widths: Default::default(),
        };
        behaviour.tab_widths = behaviour.measure_tabs(&self.tree.tiles, ui);
        let loan = self.lend_hidden_room();
        self.tree.ui(&mut behaviour, ui);
        loan.into_iter().for_each(|(tile, share)| self.add_share(tile, -share));
        // Bars are measured as the last frame left them.
        if behaviour.measure_tabs(&self.tree.tiles, ui) != behaviour.tab_widths {
            ui.ctx().request_repaint();
        }
        behaviour.closed.into_iter().for_each(|tile| _ = self.tree.remove_recursively(tile));
    }
}

fn build(arrangement: &PaneLayout, tiles: &mut Tiles<String>) -> TileId {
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

fn describe(tile: TileId, tiles: &Tiles<String>) -> Option<PaneLayout> {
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
            let parts = linear.children.iter().filter_map(|&child| part(linear.shares[child], child)).collect();
            if linear.dir == LinearDir::Horizontal { PaneLayout::Row(parts) } else { PaneLayout::Column(parts) }
        }
        Tile::Container(other) => PaneLayout::Row(other.children().filter_map(|&child| part(1.0, child)).collect()),
    })
}
