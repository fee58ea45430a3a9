//! The dockable panes: which are open and where. Knows a pane only by its id.

use eframe::egui::Ui;
use egui_tiles::{Container, Linear, LinearDir, Tile, TileId, Tiles, Tree};

use super::dock_look::{DockContents, TileBehaviour};
use super::dock_tiles::{build, describe, reserve, set_shown};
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
        set_shown(tile, true, &mut self.tree.tiles);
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
        let tiles = &mut self.tree.tiles;
        let height = |tile: TileId| Some(tiles.rect(tile)?.height());
        let fraction = tiles.parent_of(group).and_then(|column| Some(height(group)? / height(column)?));
        if fraction.is_none_or(|fraction| fraction < BOTTOM_SHARE) {
            set_shown(group, false, tiles);
            reserve(group, BOTTOM_SHARE, tiles);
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
            Some(Tile::Container(Container::Linear(row))) if row.dir == LinearDir::Horizontal => {
                row.children.insert(if is_left { 0 } else { row.children.len() }, group);
                tiles.set_visible(group, false);
                reserve(group, share, tiles);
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
        set_shown(tile, is_visible, &mut self.tree.tiles);
        is_visible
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

        self.tree.ui(&mut behaviour, ui);
        // Bars are measured as the last frame left them.
        if behaviour.measure_tabs(&self.tree.tiles, ui) != behaviour.tab_widths {
            ui.ctx().request_repaint();
        }
        if let Some(tile) = behaviour.closed {
            self.tree.remove_recursively(tile);
            ui.ctx().request_repaint();
        }
    }
}
