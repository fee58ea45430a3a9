//! How the dock's tabs and dividers look.

use std::collections::HashMap;

use eframe::egui::{
    self, Align2, FontId, Rect, Response, Sense, Stroke, Ui, Vec2, Visuals, WidgetInfo, WidgetType, vec2,
};
use egui_tiles::{Behavior, Container, SimplificationOptions, TabState, Tabs, TileId, Tiles};

use crate::window::context::pane::{GRAPH, Pane, SOURCE};
use crate::window::widgets::theme::UiPalette;
use crate::window::widgets::{self, icons};

const TAB_FONT: FontId = FontId::proportional(12.5);
const TAB_PADDING: f32 = 28.0;
const TIGHT_TAB_PADDING: f32 = 14.0;

/// What fills the panes.
pub(super) trait DockContents {
    fn pane(&mut self, id: &str, ui: &mut Ui);
    /// Adds to the tab bar of the pane in front.
    fn header(&mut self, id: &str, ui: &mut Ui);
    fn title(&self, pane: Pane) -> String;
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct TabWidths {
    title: f32,
    padding: f32,
}

pub(super) struct TileBehaviour<'a> {
    pub tab_widths: HashMap<TileId, TabWidths>,
    pub on_offer: &'a [Pane],
    pub contents: &'a mut dyn DockContents,
    pub palette: &'static UiPalette,
    pub closed: Option<TileId>,
}

impl TileBehaviour<'_> {
    /// In a crowded bar the padding shrinks, and then the titles of the panes behind.
    pub(super) fn measure_tabs(&mut self, tiles: &Tiles<String>, ui: &Ui) -> HashMap<TileId, TabWidths> {
        let mut widths = HashMap::new();
        for group in tiles.tile_ids() {
            let (Some(Container::Tabs(tabs)), Some(bar)) = (tiles.get_container(group), tiles.rect(group)) else {
                continue;
            };
            let natural = |&tab: &TileId| {
                let title = self.tab_title_for_tile(tiles, tab).text().to_owned();
                (tab, ui.painter().layout_no_wrap(title, TAB_FONT, self.palette.text).size().x.ceil())
            };
            let shown: Vec<_> = tabs.children.iter().filter(|&&tab| tiles.is_visible(tab)).map(natural).collect();
            let titles: f32 = shown.iter().map(|&(_, width)| width).sum();
            let front: f32 = shown.iter().filter(|&&(tab, _)| tabs.is_active(tab)).map(|&(_, width)| width).sum();
            let room = bar.width() - 4.0;
            let padding = ((room - titles) / shown.len() as f32).clamp(TIGHT_TAB_PADDING, TAB_PADDING).floor();
            let kept = ((room - padding * shown.len() as f32 - front) / (titles - front).max(1.0)).clamp(0.0, 1.0);
            for (tab, width) in shown {
                let title = if tabs.is_active(tab) { width } else { (width * kept).floor() };
                widths.insert(tab, TabWidths { title, padding });
            }
        }
        widths
    }
}

impl Behavior<String> for TileBehaviour<'_> {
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
        let widths = self.tab_widths.get(&tile);
        let galley = widgets::truncated(ui, &title, TAB_FONT, widths.map_or(f32::MAX, |widths| widths.title + 1.0));
        let (width, padding) = widths.map_or((galley.size().x, TAB_PADDING), |widths| (widths.title, widths.padding));
        let (_, rect) = ui.allocate_space(vec2(width + padding, ui.available_height()));
        let response = ui.interact(rect, id, Sense::click_and_drag());
        response.widget_info(|| WidgetInfo::selected(WidgetType::Button, true, state.active, format!("{title} pane")));
        if state.is_being_dragged {
            return response;
        }
        let text =
            Align2::LEFT_CENTER.align_size_within_rect(galley.size(), rect.shrink2(vec2(padding / 2.0 - 2.0, 0.0)));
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
        response.on_hover_text(title)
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
