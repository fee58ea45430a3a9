//! Gives each item its x: spines become rigid columns, and the columns settle against each other.

use std::cmp::Reverse;

use super::layers::{ItemKind, LayerIndex, LayerItem, LayerLink, Layers};
use super::ports::PITCH;
use super::settle::{Pull, Separation, balance, extremes, settle};

const BETWEEN_BOXES: f64 = 22.0;
const BESIDE_LINE: f64 = 14.0;

/// Places that keep the order of `keys` in every layer, with straight spines but no thought for the other links.
pub(super) fn roughly(layers: &Layers, index: &LayerIndex, keys: &[f64]) -> Vec<f64> {
    let columns = Columns::new(layers, index, keys);
    columns.items_at(&columns.midway())
}

pub(super) fn place(layers: &Layers, index: &LayerIndex, keys: &[f64], cycles: usize) -> Vec<f64> {
    let columns = Columns::new(layers, index, keys);
    let mut pulls: Vec<Pull> = (layers.links.iter().zip(&index.prominence))
        .filter_map(|(link, &prominence)| {
            let ((from, from_x), (to, to_x)) =
                (columns.of_item[link.upper.item as usize], columns.of_item[link.lower.item as usize]);
            let offset = from_x + link.upper.x - to_x - link.lower.x;
            (from != to).then(|| Pull { from, to, offset, weight: weight(layers, link, prominence) })
        })
        .collect();
    if layers.items.iter().any(|item| item.next.is_some()) {
        // Lines that may bend close ranks, which leaves no voids between them.
        pulls.extend(columns.gaps.iter().map(|gap| Pull { from: gap.low, to: gap.high, offset: gap.least, weight: 1 }));
    }
    let mut x = columns.midway();
    settle(&mut x, &columns.gaps, &pulls, cycles);
    balance(&mut x, &columns.gaps, &pulls);
    columns.items_at(&x)
}

/// How much it matters that a link is straight. A spine outweighs a whole bundle of lines.
fn weight(layers: &Layers, link: &LayerLink, prominence: u8) -> u32 {
    let joins_boxes = [link.upper, link.lower].iter().all(|end| layers.items[end.item as usize].kind != ItemKind::Line);
    match prominence {
        _ if layers.is_joint(link) => 1,
        0 => 2,
        1 => 3,
        _ if joins_boxes => 60,
        _ => 6,
    }
}

struct Columns {
    count: usize,
    /// Each item's column, and its x within it.
    of_item: Vec<(u32, f64)>,
    gaps: Vec<Separation>,
}

/// An item in the layer at hand, and how many items to its left pass the channel at hand.
#[derive(Clone, Copy, Default)]
struct ChannelSeat {
    position: u32,
    passing_before: u32,
}

impl Columns {
    fn new(layers: &Layers, index: &LayerIndex, keys: &[f64]) -> Self {
        let items = &layers.items;
        let mut columns = Self { count: 0, of_item: vec![(u32::MAX, 0.0); items.len()], gaps: Vec::new() };
        let mut seats = vec![ChannelSeat::default(); items.len()];
        let mut last_neighbour = vec![u32::MAX; items.len()];
        let mut row = Vec::<u32>::new();
        let mut starting = Vec::new();
        let mut spines = Vec::new();
        let mut above = Vec::new();
        let mut straight = Vec::<(u32, u32)>::new();
        let by_key = |a: &u32, b: &u32| keys[*a as usize].total_cmp(&keys[*b as usize]).then(a.cmp(b));
        for layer in 0..layers.count {
            index.starting_in_layer[layer].clone_into(&mut starting);
            starting.sort_unstable_by(by_key);
            std::mem::swap(&mut row, &mut above);
            row.clear();
            let mut fresh = starting.iter().peekable();
            let mut passing_before = 0;
            for (item, position) in above.iter().map(Some).chain([None]).zip(0..) {
                if let Some(&item) = item.filter(|&&item| items[item as usize].span.bottom < layer) {
                    seats[item as usize] = ChannelSeat { position, passing_before };
                    continue;
                }
                while let Some(&new) = fresh.next_if(|new| item.is_none_or(|item| by_key(new, item).is_lt())) {
                    seats[new as usize] = ChannelSeat { position: row.len() as u32, passing_before };
                    row.push(new);
                }
                row.extend(item);
                passing_before += 1;
            }

            // Links that cross neither a passing item nor each other can all be straight at once.
            spines.clear();
            spines.extend(index.links_in_channel[layer.saturating_sub(1)].iter().filter_map(|&at| {
                let link = &layers.links[at as usize];
                let (upper, lower) = (link.upper.item as usize, link.lower.item as usize);
                let is_free = items[upper].span.bottom < layer
                    && items[upper].next.is_none()
                    && seats[upper].passing_before == seats[lower].passing_before;
                let boxes = [upper, lower].iter().filter(|&&end| items[end].kind != ItemKind::Line).count();
                (index.prominence[at as usize] == 2 && is_free).then_some((
                    Reverse(boxes),
                    seats[upper].position,
                    seats[lower].position,
                    at,
                ))
            }));
            spines.sort_unstable();
            straight.clear();
            for &(_, upper, lower, link) in &spines {
                let at = straight.partition_point(|other| other.0 < upper);
                if straight[..at].last().is_none_or(|other| other.1 < lower)
                    && straight.get(at).is_none_or(|other| other.1 > lower)
                {
                    straight.insert(at, (upper, lower));
                    let link = &layers.links[link as usize];
                    let (column, x) = columns.of_item[link.upper.item as usize];
                    columns.of_item[link.lower.item as usize] = (column, x + link.upper.x - link.lower.x);
                }
            }
            for &item in &starting {
                if columns.of_item[item as usize].0 == u32::MAX {
                    columns.of_item[item as usize].0 = columns.count as u32;
                    columns.count += 1;
                }
            }
            for pair in row.windows(2) {
                if std::mem::replace(&mut last_neighbour[pair[0] as usize], pair[1]) != pair[1] {
                    columns.keep_apart(items, pair[0] as usize, pair[1] as usize);
                }
            }
        }
        columns
    }

    fn keep_apart(&mut self, items: &[LayerItem], left: usize, right: usize) {
        let room = match (items[left].kind, items[right].kind) {
            (ItemKind::Line | ItemKind::Tag, ItemKind::Line | ItemKind::Tag) => PITCH,
            (ItemKind::Line | ItemKind::Tag, _) | (_, ItemKind::Line | ItemKind::Tag) => BESIDE_LINE,
            _ => BETWEEN_BOXES,
        };
        let ((low, low_x), (high, high_x)) = (self.of_item[left], self.of_item[right]);
        self.gaps.push(Separation { low, high, least: low_x + items[left].right + room + items[right].left - high_x });
    }

    /// Halfway between all pushed left and all pushed right.
    fn midway(&self) -> Vec<f64> {
        let (lowest, highest) = extremes(self.count, &self.gaps);
        lowest.iter().zip(highest).map(|(low, high)| (low + high) / 2.0).collect()
    }

    fn items_at(&self, x: &[f64]) -> Vec<f64> {
        self.of_item.iter().map(|&(column, offset)| x[column as usize] + offset).collect()
    }
}
