//! How egui_graphs draws and picks our cards and arrows.

use std::sync::Arc;

use eframe::egui::epaint::RectShape;
use eframe::egui::{Color32, CornerRadius, FontId, Pos2, Rect, Shape, Stroke, StrokeKind, Vec2, vec2};
use egui_graphs::{DisplayEdge, DisplayNode, DrawContext, EdgeProps, Node, NodeProps};
use petgraph::Directed;

use super::sketch::{Arrow, FlatCard};
use crate::window::widgets::theme::{self, UiPalette};

pub(super) const TITLE_SIZE: f32 = 12.5;
pub(super) const DETAIL_SIZE: f32 = 11.0;
/// From a card's left side to its text, and from its text to its right side.
pub(super) const MARGINS: [f32; 2] = [13.0, 10.0];
const SMALLEST_TEXT: f32 = 4.5;

pub(super) type FlatGraph = egui_graphs::Graph<CardShape, ArrowShape, Directed, u32, CardShape, ArrowShape>;
type FlatNode = Node<CardShape, ArrowShape, Directed, u32, CardShape>;

/// Both a node's payload and its display.
#[derive(Clone)]
pub(super) struct CardShape {
    pub card: Arc<FlatCard>,
    pub rect: Rect,
    pub accent: Color32,
    pub palette: &'static UiPalette,
    pub is_current: bool,
    pub is_hovered: bool,
}

impl From<NodeProps<CardShape>> for CardShape {
    fn from(props: NodeProps<CardShape>) -> Self {
        props.payload
    }
}

impl DisplayNode<CardShape, ArrowShape, Directed, u32> for CardShape {
    fn closest_boundary_point(&self, direction: Vec2) -> Pos2 {
        self.rect.intersects_ray_from_center(direction.normalized())
    }

    fn shapes(&mut self, ctx: &DrawContext) -> Vec<Shape> {
        let zoom = ctx.meta.zoom;
        let palette = self.palette;
        let card = &self.card;
        let rect = Rect::from_min_size(ctx.meta.canvas_to_screen_pos(self.rect.min), self.rect.size() * zoom);
        if !ctx.painter.clip_rect().intersects(rect) {
            return Vec::new();
        }
        let outline = match (self.is_current, self.is_hovered && card.key.is_some(), card.is_prominent) {
            (true, ..) => Stroke::new(2.0, palette.accent),
            (_, true, _) => Stroke::new(1.5, palette.accent),
            (.., true) => Stroke::new(1.5, palette.weak),
            _ => Stroke::new(1.0, palette.weak.gamma_multiply(0.5)),
        };
        let fill = if self.is_current { palette.accent_soft } else { palette.chrome };
        let mut shapes = vec![RectShape::new(rect, 6.0 * zoom, fill, outline, StrokeKind::Inside).into()];
        if card.key.is_some() {
            let bar =
                Rect::from_min_size(rect.min + vec2(5.0, 6.0) * zoom, vec2(3.0, self.rect.height() - 12.0) * zoom);
            shapes.push(Shape::rect_filled(bar, CornerRadius::from(1.5 * zoom), self.accent));
        }
        // Sizes come in steps, or zooming would fill the font atlas.
        let [title, detail] = [TITLE_SIZE, DETAIL_SIZE].map(|size| (size * zoom * 2.0).floor() / 2.0);
        let lines = [
            (&card.title, theme::bold(title), palette.text, if card.detail.is_empty() { 0.0 } else { -7.0 }),
            (&card.detail, FontId::proportional(detail), palette.weak, 8.0),
        ];
        for (text, font, colour, offset) in lines.into_iter().filter(|line| line.1.size >= SMALLEST_TEXT) {
            let galley = ctx.painter.layout_no_wrap(text.clone(), font, colour);
            let at = rect.left_center() + vec2(MARGINS[0], offset) * zoom - vec2(0.0, galley.size().y / 2.0);
            shapes.push(Shape::galley(at, galley, colour));
        }
        shapes
    }

    fn update(&mut self, props: &NodeProps<CardShape>) {
        *self = Self { is_current: props.selected, is_hovered: props.hovered, ..props.payload.clone() };
    }

    fn is_inside(&self, at: Pos2) -> bool {
        self.rect.contains(at)
    }
}

/// Both an edge's payload and its display.
#[derive(Clone)]
pub(super) struct ArrowShape {
    pub arrow: Arc<Arrow>,
    pub route: Arc<[Pos2]>,
}

impl From<EdgeProps<ArrowShape>> for ArrowShape {
    fn from(props: EdgeProps<ArrowShape>) -> Self {
        props.payload
    }
}

impl DisplayEdge<CardShape, ArrowShape, Directed, u32, CardShape> for ArrowShape {
    fn shapes(&mut self, start: &FlatNode, end: &FlatNode, ctx: &DrawContext) -> Vec<Shape> {
        let mut points: Vec<Pos2> = self.route.iter().map(|&point| ctx.meta.canvas_to_screen_pos(point)).collect();
        if !ctx.painter.clip_rect().intersects(Rect::from_points(&points).expand(8.0)) {
            return Vec::new();
        }
        let palette = start.payload().palette;
        let is_lit = [start, end].iter().any(|node| node.hovered() || node.selected());
        let stroke = Stroke::new(1.3, if is_lit { palette.accent } else { palette.weak });
        let last = points.len() - 1;
        let length = 6.5 * ctx.meta.zoom;
        let tip = points[last];
        points[last].x -= length;
        let head = vec![tip, tip + vec2(-length, length / 2.0), tip + vec2(-length, -length / 2.0)];
        let mut shapes = match self.arrow.is_dashed {
            true => Shape::dashed_line(&points, stroke, 5.0, 3.0),
            false => vec![Shape::line(points, stroke)],
        };
        shapes.push(Shape::convex_polygon(head, stroke.color, Stroke::NONE));
        shapes
    }

    fn update(&mut self, _: &EdgeProps<ArrowShape>) {}

    fn is_inside(&self, _: &FlatNode, _: &FlatNode, at: Pos2) -> bool {
        self.route.windows(2).any(|ends| {
            let along = ends[1] - ends[0];
            let share = ((at - ends[0]).dot(along) / along.length_sq().max(1e-6)).clamp(0.0, 1.0);
            at.distance(ends[0] + along * share) < 4.0
        })
    }
}
