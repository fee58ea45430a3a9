//! The one picture that the window, PNG and SVG all show. Knows no toolkit and no file format.
//!
//! A [`Scene`] is the geometry of a view. A [`Picture`] adds a [`Look`], which restyles but never moves a box, and
//! draws any part of itself on a [`Painter`].

mod build;
mod canvas;
mod card;
mod draw;
mod fonts;
mod geometry;
mod index;
mod marks;
mod overlay;
mod palette;
mod pick;
mod picker;
mod picture;
pub(super) mod quant_labels;
mod walk;

use std::sync::{Arc, Mutex, OnceLock};

pub use canvas::{Painter, Stroke, Viewport};
pub(crate) use card::Card;
pub use fonts::Font;
pub use overlay::{Mark, Overlay, Tint};
pub(super) use palette::CATEGORIES;
pub use palette::{Color, Palette, Theme};
pub use pick::{EdgeHit, Hit};
pub use picture::{Look, Picture};

use crate::ir::OpId;
use crate::ops::Family;
use crate::view::graph::{BoxKey, BoxKind, BoxTree, Captioner, Graph, OutlineEntry, View};
use crate::view::layout::{self, DiagramLayout};
pub use crate::view::layout::{Point, Rect};

/// How much of what leads to the first op is shown with it.
const CONTEXT_ABOVE: f64 = 200.0;

/// The boxes and edges of one view, in points, with y downwards.
pub struct Scene {
    view: View,
    pub(crate) tree: BoxTree,
    /// One for each of the tree's boxes.
    pub(crate) cards: Vec<Card>,
    /// One for each of the tree's links.
    pub(crate) labels: Vec<Option<Arc<str>>>,
    pub(crate) layout: DiagramLayout,
    /// The boxes that have a picker of layers.
    runs: Vec<BoxKey>,
    /// Handed on to the scenes that follow this one.
    cache: Arc<Mutex<layout::Cache>>,
    index: OnceLock<index::SpatialIndex>,
    last_marks: Mutex<Option<Arc<marks::SceneMarks>>>,
}

impl Scene {
    pub fn graph(&self) -> &Arc<Graph> {
        &self.tree.graph
    }

    pub fn view(&self) -> &View {
        &self.view
    }

    /// Does now what the first picture with this overlay, and its first draw or pick, would have to.
    pub fn prepare(&self, overlay: Option<&Arc<Overlay>>) {
        self.spatial();
        overlay.into_iter().for_each(|overlay| _ = self.marks(overlay));
    }

    fn spatial(&self) -> &index::SpatialIndex {
        self.index.get_or_init(|| index::SpatialIndex::new(self))
    }

    pub fn bounds(&self) -> Rect {
        Rect { x: 0.0, y: 0.0, width: self.layout.size.width, height: self.layout.size.height }
    }

    /// The function to read first: the entry, or the one that does the work where the entry only wraps it.
    pub fn subject(&self) -> Option<BoxKey> {
        self.graph().subject().map(BoxKey::of_op)
    }

    /// Where reading starts: just before the first op of the function that matters, or else before the first of all.
    pub fn start(&self) -> Point {
        let subject = self.subject().and_then(|subject| self.tree.find(subject));
        let first = subject.unwrap_or(0) as usize;
        let Some(&around) = self.layout.boxes.get(first) else { return Point::default() };
        let is_work = |&index: &usize| {
            let shown = &self.tree.boxes[index];
            let is_leaf = shown.kind == BoxKind::Op || shown.open == Some(false);
            is_leaf && self.cards[index].caption.family != Family::Constant
        };
        let upright = |rect: Rect| if self.view.is_sideways { rect.turned() } else { rect };
        let ops = (first..self.cards.len()).filter(is_work).map(|index| self.layout.boxes[index]);
        let ops = ops.take_while(|op| subject.is_none() || around.contains(op.center())).map(upright);
        let op = ops.min_by(|a, b| a.y.total_cmp(&b.y)).unwrap_or(upright(around));
        let start = Point { x: op.center().x, y: (op.y - CONTEXT_ABOVE).max(upright(around).y.min(op.y)) };
        if self.view.is_sideways { start.turned() } else { start }
    }

    /// The box or constant row that shows `key`, or the closed box that hides it. `None` beyond the view's scope.
    pub fn rect_of(&self, key: BoxKey) -> Option<Rect> {
        let index = self.tree.find(key)? as usize;
        let card = &self.cards[index];
        let rect = self.layout.boxes[index];
        Some(self.row_of(index, key).map_or(rect, |row| card.row_rect(rect, row)))
    }

    /// The key of whatever [`Self::rect_of`] finds.
    pub fn shown_as(&self, key: BoxKey) -> Option<BoxKey> {
        let index = self.tree.find(key)? as usize;
        let row = self.row_of(index, key).map(|row| BoxKey::of_op(self.cards[index].caption.rows[row].op));
        Some(row.unwrap_or(self.tree.boxes[index].key))
    }

    fn row_of(&self, index: usize, key: BoxKey) -> Option<usize> {
        let op = self.tree.principal(key.as_op()?);
        self.cards[index].caption.rows.iter().position(|row| row.ops().any(|own| own == op))
    }

    /// `None` for a box that is not shown, or has nothing inside.
    pub fn is_open(&self, key: BoxKey) -> Option<bool> {
        self.tree.is_open(key)
    }

    /// Every box on show that can be opened or closed, and whether it is open.
    pub fn containers(&self) -> impl Iterator<Item = (BoxKey, bool)> {
        self.tree.boxes.iter().filter_map(|shown| Some((shown.key, shown.open?)))
    }

    /// The boxes to open for `key` to be seen.
    pub fn closed_around(&self, key: BoxKey) -> Vec<BoxKey> {
        self.tree.closed_around(key)
    }

    pub fn closed_count(&self) -> usize {
        self.tree.boxes.iter().filter(|shown| shown.open == Some(false)).count()
    }

    /// The boxes around `key`, shown or not, outermost first, and last its own.
    pub fn path(&self, key: BoxKey) -> Vec<BoxKey> {
        self.tree.path(key)
    }

    /// The title of what `key` names, shown or not.
    pub fn label(&self, key: BoxKey) -> String {
        Captioner::new(&self.tree).title(key).as_deref().unwrap_or("module").to_owned()
    }

    /// The ops and groups directly inside a box, shown or not, or else the outermost.
    pub fn children(&self, key: Option<BoxKey>) -> Vec<BoxKey> {
        self.tree.children(key)
    }

    /// What a list says of the box that `key` names or is a row of.
    pub fn entry(&self, key: BoxKey) -> Option<OutlineEntry> {
        self.tree.entry(key)
    }

    /// Whether the two have the same boxes, apart from which are open.
    pub fn nests_like(&self, other: &Self) -> bool {
        self.tree.nests_like(&other.tree)
    }

    /// Where the edges into a box end.
    fn tips_on(&self, index: usize) -> impl Iterator<Item = Point> {
        let first = self.tree.links.partition_point(|link| (link.to as usize) < index);
        let links = (first..self.tree.links.len()).take_while(move |&link| self.tree.links[link].to as usize == index);
        links.filter_map(|link| self.layout.points.get(self.layout.routes[link].points.end as usize - 1).copied())
    }

    /// Every op in the box of `key`, at any depth, in source order.
    pub fn ops_in(&self, key: BoxKey) -> Vec<OpId> {
        self.tree.ops_in(key)
    }

    /// The one or two stretches of a link that are drawn. A stub has two.
    pub(crate) fn stretches(&self, link: usize) -> (&[Point], Option<&[Point]>) {
        let route = &self.layout.routes[link];
        let points = &self.layout.points[route.points.start as usize..route.points.end as usize];
        match route.stub.and_then(|count| points.split_at_checked(count as usize)) {
            Some((source, target)) => (source, Some(target)),
            None => (points, None),
        }
    }
}
