//! The row of cells on a run's box, one for each layer, by which a layer is picked.

use std::ops::Range;

use super::{Hit, Point, Rect, Scene};
use crate::view::graph::{BoxKey, RunLayer, View};

pub(super) const HEIGHT: f64 = 19.0;
/// With more layers, a cell stands for several.
const MOST_CELLS: usize = 32;
/// The cells together are about this wide, with this least and most from one to the next.
const CELLS_WIDTH: f64 = 190.0;
const PITCH: (f64, f64) = (7.0, 18.0);
const CELL_HEIGHT: f64 = 11.0;
const ARROW_WIDTH: f64 = 16.0;
const SWITCH_WIDTH: f64 = 36.0;

#[derive(Clone, Copy)]
pub(super) struct Picker {
    layers: usize,
    /// An open run has arrows and a switch too.
    is_open: bool,
}

pub(super) enum PickerPart {
    Cell(Range<usize>),
    Arrow {
        forwards: bool,
    },
    /// Between the picked layers and all.
    Switch,
}

impl Picker {
    pub(super) fn new(layers: usize, is_open: bool) -> Self {
        Self { layers, is_open }
    }

    pub(super) fn width(self) -> f64 {
        self.parts(Point::default()).last().map_or(0.0, |(_, rect)| rect.right())
    }

    /// From left to right, with no room between them.
    pub(super) fn parts(self, start: Point) -> impl Iterator<Item = (PickerPart, Rect)> {
        let count = self.layers.min(MOST_CELLS);
        let pitch = (CELLS_WIDTH / count as f64).clamp(PITCH.0, PITCH.1).floor();
        let first_layer = move |cell: usize| cell * self.layers / count;
        let cells = (0..count).map(move |cell| (PickerPart::Cell(first_layer(cell)..first_layer(cell + 1)), pitch));
        let arrows = [false, true].map(|forwards| (PickerPart::Arrow { forwards }, ARROW_WIDTH));
        let controls = arrows.into_iter().chain([(PickerPart::Switch, SWITCH_WIDTH)]).filter(move |_| self.is_open);
        cells.chain(controls).scan(start.x, move |x, (part, width)| {
            *x += width;
            Some((part, Rect { x: *x - width, y: start.y - CELL_HEIGHT / 2.0, width, height: CELL_HEIGHT }))
        })
    }
}

/// The layer before or after the first that is open.
fn beside(layers: &[RunLayer], forwards: bool) -> Option<BoxKey> {
    let open = layers.iter().position(|layer| layer.is_open);
    Some(layers.get(open.map_or(Some(0), |open| open.checked_add_signed(if forwards { 1 } else { -1 }))?)?.key)
}

impl Scene {
    /// What a click on a part of a box's picker does.
    pub(super) fn picker_hit(&self, index: usize, part: &PickerPart, layers: &[RunLayer]) -> Option<Hit> {
        match part {
            PickerPart::Cell(range) => {
                let layers = &layers[range.clone()];
                Some(Hit::Layer(layers.iter().find(|layer| layer.differs).unwrap_or(&layers[0]).key))
            }
            PickerPart::Arrow { forwards } => beside(layers, *forwards).map(Hit::Layer),
            PickerPart::Switch => Some(Hit::AllLayers(self.tree.boxes[index].key)),
        }
    }

    pub(super) fn pick_in_picker(&self, index: usize, point: Point) -> Option<Hit> {
        let card = &self.cards[index];
        let mut parts = card.picker?.parts(card.picker_start(self.layout.boxes[index]));
        let (part, _) =
            parts.find(|(_, rect)| Rect { y: rect.y - 3.0, height: rect.height + 6.0, ..*rect }.contains(point))?;
        self.picker_hit(index, &part, &self.tree.layers_of(index).collect::<Vec<_>>())
    }

    /// The runs of layers that have a box.
    pub fn runs(&self) -> impl Iterator<Item = BoxKey> {
        self.runs.iter().copied()
    }

    /// The run of layers that `key` is, or else the innermost that it is in.
    pub fn run_around(&self, key: BoxKey) -> Option<BoxKey> {
        self.tree.run_around(key)
    }

    /// The layer before or after the one that a run shows.
    pub fn layer_beside(&self, run: BoxKey, forwards: bool) -> Option<BoxKey> {
        beside(&self.tree.layers_of(self.tree.find(run)? as usize).collect::<Vec<_>>(), forwards)
    }

    /// Has the run of a layer show that one, in place of those picked before.
    pub fn pick_layer(&self, layer: BoxKey, view: &mut View) {
        self.tree.open_alone(layer, view);
    }

    /// Opens the boxes that hide `key`, and picks the layers that hold it.
    pub fn uncover(&self, key: BoxKey, view: &mut View) {
        let own = Some(key).filter(|&key| self.tree.is_layer(key) && self.shown_as(key) != Some(key));
        self.closed_around(key).into_iter().chain(own).for_each(|closed| self.tree.open_alone(closed, view));
    }
}
