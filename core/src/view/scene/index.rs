//! Finds the boxes and edges in an area, at a cost that follows what can be seen and not what is there.

use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};
use rustc_hash::FxHashMap;

use super::{Point, Rect, Scene};
use crate::view::parallel::each_of;

/// Room for arrowheads, labels, tags and badges around a route.
const EDGE_REACH: f64 = 100.0;
/// The side of the cells of the first overview, in points. Each next one has twice that.
const FINEST_CELL: f64 = 256.0;

/// A box or a link, and the rectangle around it.
pub(super) type IndexedRect = (u32, Rect);

pub(super) struct SpatialIndex {
    /// Open containers.
    pub frames: Tree,
    /// Every leaf and link, then ever coarser overviews of them.
    levels: Vec<IndexLevel>,
}

struct IndexLevel {
    leaves: Tree,
    links: Tree,
}

pub(super) struct Tree(RTree<GeomWithData<Rectangle<[f64; 2]>, u32>>);

/// What is left of a scene where all within one cell of a grid looks alike.
pub(super) struct Overview {
    /// One for each cell, with the rectangle around all that it stands for.
    pub leaves: Vec<IndexedRect>,
    /// One of those that span the same cells, and none shorter than a cell.
    pub links: Vec<IndexedRect>,
}

fn hull(points: &[Point]) -> Option<Rect> {
    points.iter().map(|&point| Rect::around(point, 0.0, 0.0)).reduce(Rect::union)
}

/// Merges the items that have the same key.
fn merged(items: impl Iterator<Item = IndexedRect>, key: &dyn Fn(Rect) -> [i32; 4]) -> Vec<IndexedRect> {
    let mut kept = Vec::<IndexedRect>::new();
    let mut places = FxHashMap::default();
    for (item, rect) in items {
        let place = *places.entry(key(rect)).or_insert(kept.len());
        match kept.get_mut(place) {
            Some((_, around)) => *around = around.union(rect),
            None => kept.push((item, rect)),
        }
    }
    kept
}

impl Overview {
    fn coarsened(&self, cell: f64) -> Self {
        let cells = |sides: [f64; 4]| sides.map(|side| (side / cell) as i32);
        let long = self.links.iter().copied().filter(|(_, rect)| rect.width.max(rect.height) >= cell);
        Self {
            leaves: merged(self.leaves.iter().copied(), &|rect| cells([rect.center().x, rect.center().y, 0.0, 0.0])),
            links: merged(long, &|rect| cells([rect.x, rect.y, rect.right(), rect.bottom()])),
        }
    }

    fn pyramid(self, extent: f64) -> Vec<Self> {
        let mut overviews = vec![self];
        // Past 64 cells across, a coarser one would save nothing.
        let cells = std::iter::successors(Some(FINEST_CELL), |cell| Some(2.0 * cell));
        for cell in cells.take_while(|cell| 64.0 * cell < extent) {
            overviews.push(overviews[overviews.len() - 1].coarsened(cell));
        }
        overviews
    }
}

impl SpatialIndex {
    pub(super) fn new(scene: &Scene) -> Self {
        let boxes = (0..).zip(scene.layout.boxes.iter().copied());
        let (frames, leaves): (Vec<IndexedRect>, _) =
            boxes.partition(|&(index, _)| scene.tree.boxes[index as usize].open == Some(true));
        let hulls = |link: usize| {
            let (first, second) = scene.stretches(link);
            std::iter::once(first).chain(second).filter_map(hull).map(move |hull| (link as u32, hull))
        };
        let all = Overview { leaves, links: (0..scene.tree.links.len()).flat_map(hulls).collect() };
        let extent = scene.bounds().width.max(scene.bounds().height);
        let size = all.leaves.len();
        let overviews = all.pyramid(extent);
        let level =
            |at: usize| IndexLevel { leaves: Tree::new(&overviews[at].leaves), links: Tree::new(&overviews[at].links) };
        Self { frames: Tree::new(&frames), levels: each_of(overviews.len(), size, level) }
    }

    /// The boxes that are not open.
    pub(super) fn leaves(&self) -> &Tree {
        &self.levels[0].leaves
    }

    /// The links that may leave a mark in `area`, in ascending order.
    pub(super) fn links_near(&self, area: Rect) -> Vec<u32> {
        self.levels[0].links.within(area.expand(EDGE_REACH))
    }

    /// What there is to see in `area`, for an eye that cannot tell apart things within `grain` of each other.
    pub(super) fn overview(&self, area: Rect, grain: f64) -> Overview {
        let coarsest = (grain / FINEST_CELL).log2().floor() + 1.0;
        let IndexLevel { leaves, links } = &self.levels[(coarsest as usize).min(self.levels.len() - 1)];
        Overview { leaves: leaves.items(area).collect(), links: links.items(area).collect() }
    }
}

impl Tree {
    fn new(items: &[IndexedRect]) -> Self {
        let corners = |rect: Rect| Rectangle::from_corners([rect.x, rect.y], [rect.right(), rect.bottom()]);
        Self(RTree::bulk_load(items.iter().map(|&(item, rect)| GeomWithData::new(corners(rect), item)).collect()))
    }

    fn items(&self, area: Rect) -> impl Iterator<Item = IndexedRect> {
        let envelope = AABB::from_corners([area.x, area.y], [area.right(), area.bottom()]);
        self.0.locate_in_envelope_intersecting(envelope).map(|entry| {
            let ([left, top], [right, bottom]) = (entry.geom().lower(), entry.geom().upper());
            (entry.data, Rect::from_sides(left, top, right, bottom))
        })
    }

    /// The items that meet `area`, in ascending order.
    pub(super) fn within(&self, area: Rect) -> Vec<u32> {
        let mut items: Vec<u32> = self.items(area).map(|(item, _)| item).collect();
        items.sort_unstable();
        items.dedup();
        items
    }
}
