//! Turns a ranked graph into upright items joined by links between neighbouring layers.
//!
//! A long wire is one item however many layers it passes, so it is drawn straight and costs little. Items never cross
//! each other, so one number for each is enough to order every layer.

use super::STUB_TAG;
use super::flat::{CellRole, End, Flat};
use super::ports::Outlets;
use super::rank::{RankSpan, Ranks};
use crate::view::buckets::Buckets;

/// In a large graph, a wire that would pass more layers than this with nothing to feed becomes a stub.
const LONGEST_RUN: u32 = 128;
/// Up to this many long wires of a trunk find their own ways, and share a line only where they end up side by side.
const MOST_SEPARATE_LINES: usize = 12;
const MOST_WIRES_FOR_SEPARATE_LINES: usize = 2_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ItemKind {
    Box,
    /// A box that keeps its place in the order.
    Seated,
    /// The label at a loose end of a stub.
    Tag,
    /// A line, a gate, or the turn of a back edge.
    Line,
}

#[derive(Clone, Copy)]
pub(super) struct LayerItem {
    pub span: RankSpan,
    pub kind: ItemKind,
    /// The room it takes on each side of its x.
    pub left: f64,
    pub right: f64,
    pub height: f64,
    pub strand: CrossingWeight,
    /// The line that carries this one on, below a joint.
    pub next: Option<u32>,
}

/// What a line or a link carries, for the cost of crossing it.
#[derive(Clone, Copy)]
pub(super) struct CrossingWeight {
    pub wires: u32,
    /// The cell that all those wires leave, and that they all enter, if there is one.
    pub source: Option<u32>,
    pub target: Option<u32>,
}

#[derive(Clone, Copy)]
pub(super) struct Joint {
    pub item: u32,
    /// Orders the links that meet one item.
    pub port: f64,
    /// The place, from the item's x, that is best in line with the link's other end.
    pub x: f64,
}

#[derive(Clone, Copy)]
pub(super) struct LayerLink {
    pub upper: Joint,
    pub lower: Joint,
    /// The layer above it.
    pub channel: u32,
    pub strand: CrossingWeight,
}

/// The items that a wire runs along between its cells.
#[derive(Clone, Copy)]
pub(super) enum Course {
    Direct,
    Down(u32),
    Up(u32),
    Stub(u32, u32),
}

/// The first items are the cells.
#[derive(Clone)]
pub(super) struct Layers {
    pub count: u32,
    pub items: Vec<LayerItem>,
    pub links: Vec<LayerLink>,
    pub courses: Vec<Course>,
    /// Lines of one trunk, which may be merged.
    siblings: Vec<Vec<u32>>,
}

fn centre(item: u32) -> Joint {
    Joint { item, port: 0.0, x: 0.0 }
}

impl Layers {
    pub(super) fn new(flat: &Flat, outlets: &Outlets, ranks: &Ranks) -> Self {
        let items =
            flat.cells.iter().zip(&outlets.footprints).zip(&ranks.spans).map(|((cell, footprint), &span)| LayerItem {
                span,
                kind: match cell.role {
                    CellRole::Entry | CellRole::Exit => ItemKind::Line,
                    CellRole::InRow => ItemKind::Seated,
                    _ => ItemKind::Box,
                },
                left: footprint.left,
                right: footprint.right,
                height: footprint.height,
                strand: CrossingWeight { wires: 1, source: None, target: None },
                next: None,
            });
        let mut layers = Self {
            count: ranks.layers,
            items: items.collect(),
            links: Vec::with_capacity(flat.wires.len() * 3 / 2),
            courses: vec![Course::Direct; flat.wires.len()],
            siblings: Vec::new(),
        };
        let wires_of = Buckets::of(outlets.trunks.len(), outlets.trunk_of_wire.iter().copied());
        let mut wires = Vec::new();
        for (trunk, index) in outlets.trunks.iter().zip(0..) {
            wires_of[index].clone_into(&mut wires);
            wires.sort_by_key(|&wire| ranks.spans[flat.wires[wire as usize].to.cell as usize].top);
            layers.add_trunk(flat, Joint { item: trunk.cell, port: trunk.outlet_x, x: trunk.outlet_x }, &wires);
        }
        layers
    }

    /// `wires` are in the order of their targets' layers.
    fn add_trunk(&mut self, flat: &Flat, source: Joint, wires: &[u32]) {
        let start = self.items[source.item as usize].span.bottom;
        let mut reached = start;
        let mut loose_end = None;
        let mut long = Vec::new();
        for &wire in wires {
            let (target, strand) = self.end_of(flat, wire);
            let end = self.items[target.item as usize].span.top;
            self.courses[wire as usize] = if flat.is_large() && end.abs_diff(reached) > LONGEST_RUN {
                let from = *loose_end.get_or_insert_with(|| {
                    let tag = self.add_item(start + 1, start + 1, ItemKind::Tag, strand);
                    self.link(source, centre(tag), strand);
                    tag
                });
                let to = self.add_item(end - 1, end - 1, ItemKind::Tag, strand);
                self.link(centre(to), target, strand);
                Course::Stub(from, to)
            } else if end <= start {
                let line = self.add_item(end, start, ItemKind::Line, strand);
                let below = self.add_item(start + 1, start + 1, ItemKind::Line, strand);
                let above = self.add_item(end - 1, end - 1, ItemKind::Line, strand);
                self.link(source, centre(below), strand);
                self.link(centre(line), centre(below), strand);
                self.link(centre(above), centre(line), strand);
                self.link(centre(above), target, strand);
                Course::Up(line)
            } else {
                reached = end;
                if end == start + 1 {
                    self.link(source, target, strand)
                } else {
                    long.push(wire)
                }
                Course::Direct
            };
        }
        if long.len() > 1 && long.len() <= MOST_SEPARATE_LINES && flat.wires.len() <= MOST_WIRES_FOR_SEPARATE_LINES {
            let lines = long.iter().map(|&wire| self.add_line(flat, source, &[wire])).collect();
            self.siblings.push(lines);
        } else if !long.is_empty() {
            self.add_line(flat, source, &long);
        }
    }

    fn end_of(&self, flat: &Flat, wire: u32) -> (Joint, CrossingWeight) {
        let wire = &flat.wires[wire as usize];
        let own = |end: End| (!end.fixed).then_some(end.cell);
        let joint = Joint { item: wire.to.cell, port: wire.to.x, x: if wire.to.fixed { wire.to.x } else { 0.0 } };
        (joint, CrossingWeight { wires: 1, source: own(wire.from), target: own(wire.to) })
    }

    /// One line from below `source` to above the last target, with a branch for each wire.
    fn add_line(&mut self, flat: &Flat, source: Joint, wires: &[u32]) -> u32 {
        let (last, mut strand) = self.end_of(flat, wires[wires.len() - 1]);
        if wires.len() > 1 {
            // About half of the wires are still in the line where something crosses it.
            strand = CrossingWeight { wires: wires.len().div_ceil(2).min(64) as u32, target: None, ..strand };
        }
        let (top, end) = (self.items[source.item as usize].span.bottom + 1, self.items[last.item as usize].span.top);
        let line = self.add_item(top, end - 1, ItemKind::Line, strand);
        self.link(source, centre(line), strand);
        for &wire in wires {
            let (target, strand) = self.end_of(flat, wire);
            self.link(centre(line), target, strand);
            self.courses[wire as usize] = Course::Down(line);
        }
        line
    }

    fn add_item(&mut self, top: u32, bottom: u32, kind: ItemKind, strand: CrossingWeight) -> u32 {
        let (half, height) = if kind == ItemKind::Tag { (STUB_TAG.width / 2.0, STUB_TAG.height) } else { (0.0, 0.0) };
        self.items.push(LayerItem {
            span: RankSpan { top, bottom },
            kind,
            left: half,
            right: half,
            height,
            strand,
            next: None,
        });
        self.items.len() as u32 - 1
    }

    fn link(&mut self, upper: Joint, lower: Joint, strand: CrossingWeight) {
        self.links.push(LayerLink { upper, lower, channel: self.items[lower.item as usize].span.top - 1, strand });
    }

    /// The left side and the width of the items at `x`.
    pub(super) fn extent(&self, x: &[f64]) -> (f64, f64) {
        let left = self.items.iter().zip(x).map(|(item, x)| x - item.left).fold(f64::INFINITY, f64::min);
        (left, self.items.iter().zip(x).map(|(item, x)| x + item.right - left).fold(0.0, f64::max))
    }

    /// Cuts the lines that run downwards above every layer whose number is a multiple of `period`.
    pub(super) fn add_joints(&mut self, keys: &mut Vec<f64>, period: u32) {
        let links = self.links.len();
        for wire in 0..self.courses.len() {
            let Course::Down(mut line) = self.courses[wire] else { continue };
            loop {
                let LayerItem { span, strand, .. } = self.items[line as usize];
                let cut = (span.top + 2).next_multiple_of(period);
                if cut >= span.bottom {
                    break;
                }
                let rest = self.add_item(cut, span.bottom, ItemKind::Line, strand);
                keys.push(keys[line as usize]);
                self.link(centre(line), centre(rest), strand);
                (self.items[line as usize].span.bottom, self.items[line as usize].next) = (cut - 1, Some(rest));
                line = rest;
            }
        }
        for at in 0..links {
            let LayerLink { upper, channel, .. } = self.links[at];
            self.links[at].upper.item = self.pieces(upper.item, channel).last().unwrap_or(upper.item);
        }
    }

    pub(super) fn is_joint(&self, link: &LayerLink) -> bool {
        self.items[link.upper.item as usize].next == Some(link.lower.item)
    }

    /// A line and those that carry it on, as far as the one in `layer`.
    pub(super) fn pieces(&self, line: u32, layer: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(line), move |&piece| {
            let piece = &self.items[piece as usize];
            piece.next.filter(|_| piece.span.bottom < layer)
        })
    }

    /// Makes one line of those lines of a trunk that have nothing between them, and drops the rest from `keys` too.
    pub(super) fn merge_neighbours(&mut self, keys: &mut Vec<f64>) {
        if self.siblings.is_empty() {
            return;
        }
        let mut order: Vec<u32> = (0..self.items.len() as u32).collect();
        order.sort_by(|&a, &b| keys[a as usize].total_cmp(&keys[b as usize]));
        let mut position = vec![0; order.len()];
        order.iter().enumerate().for_each(|(at, &item)| position[item as usize] = at);
        let mut heir: Vec<u32> = (0..self.items.len() as u32).collect();
        for mut lines in std::mem::take(&mut self.siblings) {
            let span = |item: u32| self.items[item as usize].span;
            lines.sort_by_key(|&line| span(line).bottom);
            for (index, &short) in lines.iter().enumerate() {
                let is_beside = |long: &&u32| {
                    let (a, b) = (position[short as usize], position[**long as usize]);
                    order[a.min(b) + 1..a.max(b)].iter().all(|&item| {
                        span(item).top > span(short).bottom
                            || span(item).bottom < span(short).top
                            || lines.contains(&item)
                    })
                };
                if let Some(&long) = lines[index + 1..].iter().find(is_beside) {
                    heir[short as usize] = long;
                }
            }
        }
        let survives = |item: usize| heir[item] as usize == item;
        let mut renamed = vec![0; heir.len()];
        (0..heir.len()).filter(|&item| survives(item)).zip(0..).for_each(|(item, name)| renamed[item] = name);
        let rename = |item: &mut u32| {
            while !survives(*item as usize) {
                *item = heir[*item as usize];
            }
            *item = renamed[*item as usize];
        };
        self.links.retain(|link| survives(link.lower.item as usize));
        for link in &mut self.links {
            rename(&mut link.upper.item);
            rename(&mut link.lower.item);
        }
        for course in &mut self.courses {
            match course {
                Course::Direct => {}
                Course::Down(line) | Course::Up(line) => rename(line),
                Course::Stub(from, to) => [from, to].into_iter().for_each(rename),
            }
        }
        let kept = (0..heir.len()).filter(|&item| survives(item));
        (self.items, *keys) = kept.map(|item| (self.items[item], keys[item])).unzip();
    }
}

/// The ways to look things up in [`Layers`].
pub(super) struct LayerIndex {
    pub links_above: Buckets,
    pub links_below: Buckets,
    pub links_in_channel: Buckets,
    pub starting_in_layer: Buckets,
    /// For each link, at how many of its two ends it is the one on the longest path: 2 on a spine.
    pub prominence: Vec<u8>,
}

impl LayerIndex {
    pub(super) fn new(layers: &Layers) -> Self {
        let items = &layers.items;
        let links = &layers.links;
        let mut index = Self {
            links_above: Buckets::of(items.len(), links.iter().map(|link| link.lower.item)),
            links_below: Buckets::of(items.len(), links.iter().map(|link| link.upper.item)),
            links_in_channel: Buckets::of(layers.count as usize, links.iter().map(|link| link.channel)),
            starting_in_layer: Buckets::of(layers.count as usize, items.iter().map(|item| item.span.top)),
            prominence: vec![0; links.len()],
        };
        let leads_out = |link: &u32| links[*link as usize].channel + 2 == layers.count;
        let downwards = index.starting_in_layer.all();
        for from_top in [true, false] {
            let mut lengths = vec![0u32; items.len()];
            for at in 0..items.len() {
                let item = downwards[if from_top { at } else { items.len() - 1 - at }];
                let mut longest = 0;
                let mut best = None;
                let mut tied = false;
                for &link in if from_top { &index.links_above[item] } else { &index.links_below[item] } {
                    let ends = &links[link as usize];
                    let other = if from_top { ends.upper.item } else { ends.lower.item };
                    let way = (other, ends.upper.x);
                    match best {
                        Some((_, leader)) if lengths[other as usize] <= longest => {
                            tied |= lengths[other as usize] == longest && way != leader;
                        }
                        _ => (longest, best, tied) = (lengths[other as usize], Some((link, way)), false),
                    }
                }
                // What only gathers, as a return, belongs amid its inputs.
                let gathers =
                    from_top && index.links_above[item].len() > 2 && index.links_below[item].iter().all(leads_out);
                if let Some((link, _)) = best.filter(|_| !tied && !gathers) {
                    index.prominence[link as usize] += 1;
                }
                lengths[item as usize] = longest + u32::from(items[item as usize].kind != ItemKind::Line);
            }
        }
        index
    }
}
