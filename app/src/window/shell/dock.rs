//! The dockable panes: which are open and where. Knows a pane only by its id.

use eframe::egui::{
    self, Align2, FontId, Rect, Response, Sense, Stroke, Ui, Vec2, Visuals, WidgetInfo, WidgetType, vec2,
};
use egui_tiles::{Container, Linear, LinearDir, SimplificationOptions, TabState, Tabs, Tile, TileId, Tiles, Tree};

use super::settings::PaneLayout;
use crate::window::context::pane::{GRAPH, INSPECTOR, OUTLINE, PROBLEMS, Pane, PanePlace, SEARCH, SOURCE};
use crate::window::widgets::icons;
use crate::window::widgets::theme::UiPalette;

pub(super) struct Dock {
    tree: Tree<String>,
}

/// What fills the panes.
pub(super) trait DockContents {
    fn pane(&mut self, id: &str, ui: &mut Ui);
    /// Adds to the tab bar of the pane in front.
    fn header(&mut self, id: &str, ui: &mut Ui);
    fn title(&self, pane: Pane) -> String;
}

fn usual() -> PaneLayout {
    let tabs = |panes: &[Pane]| PaneLayout::Tabs { panes: panes.iter().map(|pane| pane.id.into()).collect(), front: 0 };
    let middle = PaneLayout::Column(vec![(0.76, tabs(&[GRAPH])), (0.24, tabs(&[SOURCE]))]);
    PaneLayout::Row(vec![(0.17, tabs(&[OUTLINE, PROBLEMS, SEARCH])), (0.61, middle), (0.22, tabs(&[INSPECTOR]))])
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

    fn insert(&mut self, pane: Pane) -> TileId {
        let neighbour = match pane.place {
            PanePlace::Left => OUTLINE,
            PanePlace::Centre => GRAPH,
            PanePlace::Bottom => SOURCE,
            PanePlace::Right => INSPECTOR,
        };
        let group = self.tile_of(neighbour.id).and_then(|tile| self.tree.tiles.parent_of(tile));
        let tiles = &mut self.tree.tiles;
        let tile = tiles.insert_pane(pane.id.into());
        if let Some(Tile::Container(group)) = group.and_then(|group| tiles.get_mut(group)) {
            group.add_child(tile);
        } else if let Some(root) = self.tree.root {
            let split = match pane.place {
                PanePlace::Left => Linear::new_binary(LinearDir::Horizontal, [tile, root], 0.2),
                PanePlace::Bottom => Linear::new_binary(LinearDir::Vertical, [root, tile], 0.72),
                PanePlace::Centre | PanePlace::Right => Linear::new_binary(LinearDir::Horizontal, [root, tile], 0.76),
            };
            self.tree.root = Some(tiles.insert_container(split));
        }
        tile
    }

    /// Panes that are not on offer keep their place, unseen.
    pub(super) fn show(&mut self, ui: &mut Ui, on_offer: &[Pane], contents: &mut dyn DockContents) {
        for tile in self.tree.tiles.tile_ids().collect::<Vec<_>>() {
            if let Some(id) = self.tree.tiles.get_pane(&tile) {
                self.tree.set_visible(tile, on_offer.iter().any(|pane| pane.id == id));
            }
        }
        let mut behaviour = TileBehaviour { on_offer, contents, palette: UiPalette::of(ui), closed: None };
        self.tree.ui(&mut behaviour, ui);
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

struct TileBehaviour<'a> {
    on_offer: &'a [Pane],
    contents: &'a mut dyn DockContents,
    palette: &'static UiPalette,
    closed: Option<TileId>,
}

impl egui_tiles::Behavior<String> for TileBehaviour<'_> {
    fn pane_ui(&mut self, ui: &mut Ui, _tile: TileId, id: &mut String) -> egui_tiles::UiResponse {
        ui.painter().rect_filled(ui.max_rect(), 0, self.palette.panel);
        ui.painter().hline(ui.max_rect().x_range(), ui.max_rect().top() + 0.5, (1.0, self.palette.border));
        ui.shrink_clip_rect(ui.max_rect().with_min_y(ui.max_rect().top() + 1.0));
        let margin = if [GRAPH.id, SOURCE.id].contains(&id.as_str()) { Vec2::ZERO } else { vec2(10.0, 8.0) };
        let builder = egui::UiBuilder::new().id_salt(&*id).max_rect(ui.max_rect().shrink2(margin));
        self.contents.pane(id, &mut ui.new_child(builder));
        egui_tiles::UiResponse::None
    }

    fn tab_title_for_pane(&mut self, id: &String) -> egui::WidgetText {
        let pane = self.on_offer.iter().find(|pane| pane.id == id);
        pane.map(|&pane| self.contents.title(pane)).unwrap_or_default().into()
    }

    fn tab_ui(
        &mut self,
        tiles: &mut Tiles<String>,
        ui: &mut Ui,
        id: egui::Id,
        tile: TileId,
        state: &TabState,
    ) -> Response {
        let title = self.tab_title_for_tile(tiles, tile).text().to_owned();
        let colour = if state.active { self.palette.text } else { self.palette.weak };
        let galley = ui.painter().layout_no_wrap(title.clone(), FontId::proportional(12.5), colour);
        let (_, rect) = ui.allocate_space(vec2(galley.size().x + 28.0, ui.available_height()));
        let response = ui.interact(rect, id, Sense::click_and_drag());
        response.widget_info(|| WidgetInfo::selected(WidgetType::Button, true, state.active, format!("{title} pane")));
        if state.is_being_dragged {
            return response;
        }
        let text = Align2::LEFT_CENTER.align_size_within_rect(galley.size(), rect.shrink2(vec2(12.0, 0.0)));
        ui.painter().galley(text.min, galley, colour);
        if state.active {
            ui.painter().hline(text.x_range(), rect.bottom() - 1.0, (2.0, self.palette.accent));
        }
        if ui.rect_contains_pointer(rect) && tiles.get_pane(&tile).is_some_and(|id| id != GRAPH.id) {
            let cross = Rect::from_center_size(rect.right_center() - vec2(7.0, 0.0), vec2(14.0, 14.0));
            let close = ui.interact(cross, id.with("close"), Sense::CLICK);
            close.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("Close {title}")));
            icons::paint(ui.painter(), icons::CLOSE, cross.center(), 12.0, self.palette.weak);
            self.closed = self.closed.or((close.clicked() || response.middle_clicked()).then_some(tile));
        }
        response
    }

    fn tab_bar_trailing_ui(&mut self, tiles: &Tiles<String>, ui: &mut Ui, _tile: TileId, tabs: &Tabs) {
        if let Some(id) = tabs.active.and_then(|tile| tiles.get_pane(&tile)) {
            self.contents.header(id, ui);
        }
    }

    fn tab_bar_height(&self, _style: &egui::Style) -> f32 {
        30.0
    }

    fn tab_bar_color(&self, _visuals: &Visuals) -> egui::Color32 {
        self.palette.panel.lerp_to_gamma(self.palette.chrome, 0.5)
    }

    fn min_size(&self) -> f32 {
        64.0
    }

    fn resize_stroke(&self, _style: &egui::Style, state: egui_tiles::ResizeState) -> Stroke {
        match state {
            egui_tiles::ResizeState::Idle => Stroke::new(1.0, self.palette.border),
            _ => Stroke::new(2.0, self.palette.accent),
        }
    }

    fn drag_preview_color(&self, _visuals: &Visuals) -> egui::Color32 {
        self.palette.accent.gamma_multiply(0.15)
    }

    fn simplification_options(&self) -> SimplificationOptions {
        SimplificationOptions { all_panes_must_have_tabs: true, flatten_tabs_in_tabs: true, ..Default::default() }
    }
}
