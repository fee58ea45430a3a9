//! Draws one connected graph: rank, order, place, route.

use super::flat::{CellRole, Flat, FlatDrawing};
use super::layers::{LayerIndex, Layers};
use super::order::{LayerOrder, order};
use super::place::place;
use super::ports::Outlets;
use super::rank::{Ranks, rank, with_first_row};
use super::route::route;
use crate::{Cancelled, Progress};

/// The search for fewer crossings may compare this many pairs of links for each item, up to a limit that
/// takes about 15 ms. Five times that finds under one in a hundred fewer in a transformer's layer.
const WORK_PER_ITEM: usize = 12_000;
const MOST_WORK: usize = 400_000;
/// In a diagram too big to be `thorough` about every part.
const HASTY_WORK_PER_ITEM: usize = 100;

/// Straight lines keep their distance along their whole length, for the sake of what lies between them at one place.
/// In a wide drawing they may bend now and then, if that brings them much nearer to the boxes they join.
const WIDE: f64 = 1_500.0;
const LAYERS_BETWEEN_JOINTS: u32 = 12;
const WORTH_BENDS: f64 = 0.6;

pub(super) fn draw(flat: &Flat, thorough: bool, progress: &Progress) -> Result<FlatDrawing, Cancelled> {
    let outlets = Outlets::new(flat);
    let arrange = |ranks: &Ranks| {
        let layers = Layers::new(flat, &outlets, ranks);
        let index = LayerIndex::new(&layers);
        let per_item = if thorough { WORK_PER_ITEM } else { HASTY_WORK_PER_ITEM };
        let budget = if flat.is_large() { 0 } else { (layers.items.len() * per_item).min(MOST_WORK) };
        let order = order(&layers, &index, budget, progress)?;
        Ok((!order.cuts_a_box(&layers, &index)).then_some((layers, index, order)))
    };
    let mut tall_boxes_span = !flat.is_large();
    let (mut layers, mut index, LayerOrder { mut keys, .. }) = loop {
        let ranks = rank(flat, tall_boxes_span);
        let wants_first_row = flat.cells.iter().any(|cell| cell.role == CellRole::First);
        let lifted = wants_first_row.then(|| with_first_row(flat, ranks.clone())).filter(|lifted| *lifted != ranks);
        let mut best = arrange(&ranks)?;
        // Arguments go to the top row unless that costs crossings.
        if let Some(lifted) = lifted.filter(|_| !flat.is_large())
            && let Some(other) = arrange(&lifted)?
            && best.as_ref().is_none_or(|best| other.2.crossings <= best.2.crossings)
        {
            best = Some(other);
        }
        match best {
            Some(best) => break best,
            // With every box in a single layer, no link can cut one.
            None => tall_boxes_span = false,
        }
    };
    let before = layers.items.len();
    layers.merge_neighbours(&mut keys);
    if layers.items.len() < before {
        index = LayerIndex::new(&layers);
    }
    let mut x = place(&layers, &index, &keys, if flat.is_large() { 2 } else { 10 });
    if !flat.is_large() && layers.extent(&x).1 > WIDE && layers.count > 2 * LAYERS_BETWEEN_JOINTS {
        let mut jointed = layers.clone();
        jointed.add_joints(&mut keys, LAYERS_BETWEEN_JOINTS);
        let jointed_x = place(&jointed, &LayerIndex::new(&jointed), &keys, 10);
        if sideways(&jointed, &jointed_x) < WORTH_BENDS * sideways(&layers, &x) {
            (layers, x) = (jointed, jointed_x);
        }
    }
    Ok(route(flat, &outlets, &layers, x))
}

/// How far the links run sideways in all, leaving out the joints of lines.
fn sideways(layers: &Layers, x: &[f64]) -> f64 {
    let links = layers.links.iter().filter(|link| !layers.is_joint(link));
    links.map(|link| (x[link.upper.item as usize] - x[link.lower.item as usize]).abs()).sum()
}
