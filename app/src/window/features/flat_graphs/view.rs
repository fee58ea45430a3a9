//! A sketch on screen: measured, laid out on a worker, and shown with egui_graphs.
//!
//! `GraphView` asks for another frame whenever it is shown. So it is shown only in frames in which the pointer does
//! something over it. In all others its shapes are painted without it, and the window can go idle.

use std::sync::Arc;

use eframe::egui::{
    self, FontId, Pos2, Rect, Response, Sense, Ui, UiBuilder, Vec2, WidgetInfo, WidgetType, pos2, vec2,
};
use egui_graphs::{
    DisplayEdge, DisplayNode, DrawContext, GraphChange, GraphView, LayoutStateRandom, MetadataFrame,
    SettingsInteraction, SettingsNavigation, SettingsStyle,
};
use mlirscope_core::view::graph::BoxKey;
use mlirscope_core::view::layout::{Arrangement, Point};
use petgraph::graph::NodeIndex;
use petgraph::visit::EdgeRef;

use super::shapes::{ArrowShape, CardShape, DETAIL_SIZE, FlatGraph, MARGINS, TITLE_SIZE};
use super::sketch::FlatSketch;
use crate::window::context::jobs::{Job, Jobs};
use crate::window::widgets::theme::{self, UiPalette};

const LONGEST_LABEL: usize = 44;
/// A graph that fits only at a smaller zoom opens at this one, on its current card.
const READABLE_ZOOM: f32 = 0.75;
const MARGIN: f32 = 10.0;

pub(super) struct Placed {
    sketch: FlatSketch,
    arrangement: Arrangement,
}

/// Shortens the labels, measures them, and starts the layout.
pub(super) fn place(ui: &Ui, jobs: &Jobs, mut sketch: FlatSketch) -> Job<Placed> {
    let width = |text: &mut String, font: FontId| {
        let letters: Vec<char> = text.chars().map(|letter| if letter.is_control() { ' ' } else { letter }).collect();
        // Generated names differ at their ends.
        *text = match letters.len() > LONGEST_LABEL {
            true => [&letters[..LONGEST_LABEL - 15], &['…'], &letters[letters.len() - 14..]].concat(),
            false => letters,
        }
        .into_iter()
        .collect();
        ui.painter().layout_no_wrap(text.clone(), font, egui::Color32::PLACEHOLDER).size().x
    };
    let sizes: Vec<[f64; 2]> = (sketch.node_weights_mut())
        .map(|card| {
            let title = width(&mut card.title, theme::bold(TITLE_SIZE));
            let text = title.max(width(&mut card.detail, FontId::proportional(DETAIL_SIZE)));
            [f64::from(MARGINS[0] + text + MARGINS[1]).ceil(), 38.0]
        })
        .collect();
    jobs.spawn("Laying out", move |progress| {
        let edges: Vec<_> =
            sketch.edge_references().map(|edge| [edge.source().index(), edge.target().index()]).collect();
        Ok(Placed { arrangement: Arrangement::left_to_right(&sizes, &edges, progress)?, sketch })
    })
}

/// Leaves the nodes where they are.
#[derive(Default)]
struct Unmoved;

impl egui_graphs::Layout<LayoutStateRandom> for Unmoved {
    fn from_state(_: LayoutStateRandom) -> impl egui_graphs::Layout<LayoutStateRandom> {
        Self
    }

    fn next<N: Clone, E: Clone, Ty, Ix, Dn, De>(&mut self, _: &mut egui_graphs::Graph<N, E, Ty, Ix, Dn, De>, _: &Ui)
    where
        Ty: petgraph::EdgeType,
        Ix: petgraph::graph::IndexType,
        Dn: DisplayNode<N, E, Ty, Ix>,
        De: DisplayEdge<N, E, Ty, Ix, Dn>,
    {
    }

    fn state(&self) -> LayoutStateRandom {
        LayoutStateRandom::default()
    }
}

pub(super) struct FlatView {
    graph: FlatGraph,
    bounds: Rect,
    /// egui_graphs keeps its state under this name.
    name: Option<String>,
    camera: MetadataFrame,
    /// Until the user moves the camera, it follows the size of the pane and the current card.
    is_steered: bool,
    /// Where `GraphView` was last shown. When it is first shown, or elsewhere, it moves the camera unasked.
    shown_at: Option<(egui::Id, Pos2)>,
}

impl FlatView {
    pub(super) fn new(ui: &Ui, pane: &str, Placed { sketch, arrangement }: Placed) -> Self {
        let at = |point: &Point| pos2(point.x as f32, point.y as f32);
        let mut graph = FlatGraph::new();
        let mut bounds = Rect::NOTHING;
        for (card, place) in sketch.node_weights().zip(&arrangement.boxes) {
            let rect = Rect::from_min_size(
                pos2(place.x as f32, place.y as f32),
                vec2(place.width as f32, place.height as f32),
            );
            let palette = UiPalette::of(ui);
            let card = Arc::new(card.clone());
            let accent = palette.weak;
            let shape = CardShape { card, rect, accent, palette, is_current: false, is_hovered: false };
            graph.add_node_with_location(shape, rect.center());
            bounds |= rect;
        }
        for (edge, route) in sketch.edge_references().zip(&arrangement.routes) {
            let shape = ArrowShape { arrow: Arc::new(edge.weight().clone()), route: route.iter().map(at).collect() };
            bounds |= Rect::from_points(&shape.route);
            graph.add_edge(edge.source(), edge.target(), shape);
        }
        let name = Some(pane.to_owned());
        Self { graph, bounds, camera: MetadataFrame::new(name.clone()), name, is_steered: false, shown_at: None }
    }

    pub(super) fn holds(&self, key: BoxKey) -> bool {
        self.graph.nodes_iter().any(|(_, node)| node.payload().card.key == Some(key))
    }

    pub(super) fn card_count(&self) -> usize {
        self.graph.node_count()
    }

    /// Shows the whole graph, however small that makes it.
    pub(super) fn fit(&mut self, room: Vec2) {
        self.look_at(self.bounds.center(), room, 0.0);
        self.is_steered = true;
    }

    fn look_at(&mut self, goal: Pos2, room: Vec2, least_zoom: f32) {
        let bounds = self.bounds.expand(MARGIN);
        let zoom = (room / bounds.size()).min_elem().clamp(least_zoom.max(0.02), 1.0);
        let slack = ((bounds.size() - room / zoom) / 2.0).max(Vec2::ZERO);
        let centre = goal.clamp(bounds.center() - slack, bounds.center() + slack);
        self.camera.zoom = zoom;
        self.camera.pan = (room / 2.0 - centre.to_vec2() * zoom).round();
    }

    /// Fills the rest of `ui`, with the card of `current` marked. Returns what was clicked, and whether twice.
    pub(super) fn show(&mut self, ui: &mut Ui, current: Option<BoxKey>) -> Option<(BoxKey, bool)> {
        let area = ui.available_rect_before_wrap();
        let palette = UiPalette::of(ui);
        let families = theme::scene_theme(ui).palette();
        let mut goal = self.graph.node(NodeIndex::new(0)).map_or(Pos2::ZERO, |node| node.location());
        for node in self.graph.g_mut().node_weights_mut() {
            node.set_selected(current.is_some() && node.payload().card.key == current);
            goal = if node.selected() { node.location() } else { goal };
            let shape = node.payload_mut();
            shape.palette = palette;
            shape.accent = theme::colour(families.family(shape.card.family));
        }
        if !self.is_steered {
            self.look_at(goal, area.size(), READABLE_ZOOM);
        }
        let id = ui.id().with("flat graph");
        let is_under_pointer = ui.rect_contains_pointer(area);
        if is_under_pointer {
            self.scroll(ui, area);
        } else {
            self.graph.set_hovered_node(None);
            self.graph.g_mut().node_weights_mut().for_each(|node| node.set_hovered(false));
        }
        let is_stirred = ui.input(|input| {
            let is_ours = is_under_pointer || input.pointer.press_origin().is_some_and(|origin| area.contains(origin));
            is_ours && !input.events.is_empty()
        });
        let mut child = ui.new_child(UiBuilder::new().id(id).max_rect(area));
        child.shrink_clip_rect(area);
        let (response, changes) = match is_stirred {
            true => self.interact(&mut child, area),
            false => (child.allocate_response(area.size(), Sense::click_and_drag()), Vec::new()),
        };
        if !is_stirred || child.opacity() == 0.0 {
            self.paint(ui, area);
        }
        self.describe(ui, area, &response);
        ui.advance_cursor_after_rect(area);
        changes.into_iter().find_map(|change| match change {
            GraphChange::NodeClicked { node } => Some((self.graph.node(node)?.payload().card.key?, false)),
            GraphChange::NodeDoubleClicked { node } => Some((self.graph.node(node)?.payload().card.key?, true)),
            GraphChange::EdgeClicked { edge } => {
                Some((BoxKey::of_op(self.graph.edge(edge)?.payload().arrow.site?), false))
            }
            _ => None,
        })
    }

    /// The wheel does what it does on the main canvas.
    fn scroll(&mut self, ui: &Ui, area: Rect) {
        let (scroll, zoom, pointer) =
            ui.input(|input| (input.smooth_scroll_delta(), input.zoom_delta(), input.pointer.hover_pos()));
        if let Some(pointer) = pointer.filter(|_| scroll != Vec2::ZERO || zoom != 1.0) {
            let anchor = pointer - area.min;
            let zoom = (self.camera.zoom * zoom).clamp(0.02, 4.0);
            self.camera.pan = anchor - (anchor - self.camera.pan) * (zoom / self.camera.zoom) + scroll;
            self.camera.zoom = zoom;
            self.is_steered = true;
        }
    }

    fn interact(&mut self, ui: &mut Ui, area: Rect) -> (Response, Vec<GraphChange>) {
        let is_at_home = self.shown_at.replace((ui.id(), area.min)) == Some((ui.id(), area.min));
        if !is_at_home {
            ui.set_opacity(0.0);
        }
        let interaction = (SettingsInteraction::new().with_dragging_enabled(false).with_hover_enabled(true))
            .with_node_clicking_enabled(true)
            .with_edge_clicking_enabled(true);
        let navigation = SettingsNavigation::new()
            .with_fit_to_screen_enabled(false)
            .with_zoom_and_pan_enabled(true)
            .with_zoom_speed(0.0);
        self.camera.clone().save(ui);
        let view = GraphView::<LayoutStateRandom, Unmoved>::new().with_id(self.name.clone());
        let shown = view.with_interactions(&interaction).with_navigations(&navigation).show(ui, &mut self.graph);
        if !is_at_home {
            return (shown.response, Vec::new());
        }
        self.is_steered |= shown.response.dragged();
        self.camera = self.camera.clone().load(ui);
        (shown.response, shown.changes)
    }

    fn paint(&mut self, ui: &Ui, area: Rect) {
        let painter = ui.painter_at(area);
        let style = SettingsStyle::default();
        let mut meta = self.camera.clone();
        meta.pan += area.min.to_vec2();
        let ctx = DrawContext { ctx: ui.ctx(), painter: &painter, style: &style, is_directed: true, meta: &meta };
        let graph = self.graph.g();
        for edge in graph.edge_indices() {
            if let Some((from, to)) = graph.edge_endpoints(edge) {
                painter.extend(graph[edge].payload().clone().shapes(&graph[from], &graph[to], &ctx));
            }
        }
        for node in graph.node_weights() {
            let mut shape = node.payload().clone();
            DisplayNode::update(&mut shape, node.props());
            painter.extend(shape.shapes(&ctx));
        }
    }

    /// Names the cards in view for screen readers, and says what the arrow under the pointer is.
    fn describe(&self, ui: &Ui, area: Rect, response: &Response) {
        for (index, node) in self.graph.nodes_iter() {
            let CardShape { card, rect, .. } = node.payload();
            let corner = area.min + self.camera.canvas_to_screen_pos(rect.min).to_vec2();
            let rect = Rect::from_min_size(corner, rect.size() * self.camera.zoom).intersect(area);
            if rect.is_positive() {
                let name = || WidgetInfo::labeled(WidgetType::Other, true, format!("{}: {}", card.title, card.detail));
                ui.interact(rect, response.id.with(("card", index)), Sense::hover()).widget_info(name);
            }
        }
        if self.graph.hovered_node().is_some() && response.contains_pointer() {
            ui.ctx().set_cursor_icon(egui::CursorIcon::PointingHand);
        } else if let Some(pointer) = response.hover_pos()
            && let Some(edge) = self.graph.edge_by_screen_pos(&self.camera, (pointer - area.min).to_pos2())
            && let Some(edge) = self.graph.edge(edge).filter(|edge| !edge.payload().arrow.tooltip.is_empty())
        {
            response.clone().on_hover_text_at_pointer(&edge.payload().arrow.tooltip);
        }
    }
}
