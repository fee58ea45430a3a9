//! What lies under the pointer.

use super::build::LABEL_LINE;
use super::fonts::TextStyle;
use super::index::Tree;
use super::{Point, Rect, Scene};
use crate::ir::ValueId;
use crate::view::graph::BoxKey;
use crate::view::layout::STUB_TAG;

/// How near an edge the pointer must be, in output units.
const EDGE_TOLERANCE: f64 = 5.0;
/// Further out, edges are too close together to mean one.
const LEAST_EDGE_ZOOM: f64 = 0.1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hit {
    /// A box, or a constant inside one.
    Box(BoxKey),
    /// The `▸` or `▾` of a box.
    Toggle(BoxKey),
    /// A layer, by its cell or an arrow on the box of its run.
    Layer(BoxKey),
    /// The switch of a run between the picked layers and all.
    AllLayers(BoxKey),
    Edge(EdgeHit),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EdgeHit {
    /// `None` for a branch, and for an edge that stands for several values.
    pub value: Option<ValueId>,
    pub from: BoxKey,
    pub to: BoxKey,
    pub(super) link: u32,
}

impl Scene {
    pub fn pick(&self, point: Point, zoom: f64) -> Option<Hit> {
        let spot = Rect::around(point, 0.0, 0.0);
        let innermost = |tree: &Tree| Some(self.pick_in_box(*tree.within(spot).last()? as usize, point));
        let frame = || innermost(&self.spatial().frames);
        innermost(self.spatial().leaves())
            .or_else(|| frame().filter(|hit| !matches!(hit, Hit::Box(_))))
            .or_else(|| self.pick_edge(point, zoom).map(Hit::Edge))
            .or_else(frame)
    }

    fn pick_in_box(&self, index: usize, point: Point) -> Hit {
        let shown = &self.tree.boxes[index];
        let card = &self.cards[index];
        let rect = self.layout.boxes[index];
        if shown.open.is_some() && card.toggle_rect(rect).contains(point) {
            return Hit::Toggle(shown.key);
        }
        if let Some(hit) = self.pick_in_picker(index, point) {
            return hit;
        }
        let row = card.caption.rows.iter().enumerate().find(|&(row, _)| card.row_rect(rect, row).contains(point));
        Hit::Box(row.map_or(shown.key, |(_, row)| BoxKey::of_op(row.op)))
    }

    fn pick_edge(&self, point: Point, zoom: f64) -> Option<EdgeHit> {
        if zoom < LEAST_EDGE_ZOOM {
            return None;
        }
        let reach = EDGE_TOLERANCE / zoom;
        let near = self.spatial().links_near(Rect::around(point, reach, reach));
        let distances = near.into_iter().map(|link| (self.distance_to_link(point, link as usize), link));
        let (_, index) = distances.filter(|&(distance, _)| distance <= reach).min_by(|a, b| a.0.total_cmp(&b.0))?;
        let link = &self.tree.links[index as usize];
        let key = |end: u32| self.tree.boxes[end as usize].key;
        Some(EdgeHit { value: link.value(), from: key(link.from), to: key(link.to), link: index })
    }

    fn distance_to_link(&self, point: Point, link: usize) -> f64 {
        let label = self.layout.routes[link].label.zip(self.labels[link].as_ref());
        let label = label.map(|(center, text)| Rect::around(center, TextStyle::LABEL.width(text), LABEL_LINE));
        if label.into_iter().chain(self.stub_tags(link).into_iter().flatten()).any(|rect| rect.contains(point)) {
            return 0.0;
        }
        let (first, second) = self.stretches(link);
        let segments = first.windows(2).chain(second.unwrap_or_default().windows(2));
        segments.map(|ends| point.distance_to_segment(ends[0], ends[1])).fold(f64::INFINITY, f64::min)
    }

    /// Where a stub's two loose ends are labelled.
    pub(super) fn stub_tags(&self, link: usize) -> Option<[Rect; 2]> {
        let (source, target) = self.stretches(link);
        let tag = |end: &Point, side: f64| {
            // Sideways the room for a tag is upright, so it lies across its edge's end and is narrower.
            let (center, width) = match self.view.is_sideways {
                true => (end.moved(side * STUB_TAG.height / 2.0, 0.0), 0.75 * STUB_TAG.width),
                false => (end.moved(0.0, side * STUB_TAG.height / 2.0), STUB_TAG.width),
            };
            Rect::around(center, width, STUB_TAG.height)
        };
        Some([tag(source.last()?, 1.0), tag(target?.first()?, -1.0)])
    }

    /// The boxes that meet `area` and are not open, those nearest its middle first.
    pub fn leaves_around(&self, area: Rect) -> Vec<BoxKey> {
        let distance = |&index: &u32| self.layout.boxes[index as usize].center().distance_to(area.center()) as u64;
        let mut found = self.spatial().leaves().within(area);
        found.sort_by_cached_key(distance);
        found.into_iter().map(|index| self.tree.boxes[index as usize].key).collect()
    }

    /// The outermost boxes that lie wholly in `area`, as for a rubber band.
    pub fn boxes_within(&self, area: Rect) -> Vec<BoxKey> {
        let is_inside = |index: u32| {
            let rect = self.layout.boxes[index as usize];
            area.contains(Point { x: rect.x, y: rect.y }) && area.contains(Point { x: rect.right(), y: rect.bottom() })
        };
        let mut found = [&self.spatial().frames, self.spatial().leaves()].map(|tree| tree.within(area)).concat();
        found.retain(|&index| is_inside(index) && !self.tree.boxes[index as usize].parent.is_some_and(is_inside));
        found.sort_unstable();
        found.into_iter().map(|index| self.tree.boxes[index as usize].key).collect()
    }
}
