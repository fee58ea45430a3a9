//! Gives each layer its y, and each wire its waypoints. Wires bend only in the channels, where there is no box.

use super::curves::bend_height;
use super::flat::{CellRole, Flat, FlatDrawing, Path, RouteStep, Waypoint};
use super::layers::{Course, ItemKind, Layers};
use super::ports::{Outlets, inlets};
use super::{Point, STUB_TAG, Size};

/// The straight stretch before a box, for the arrowhead.
const ARROW: f64 = 7.0;
const LEAST_CHANNEL: f64 = 20.0;

pub(super) fn route(flat: &Flat, outlets: &Outlets, layers: &Layers, mut x: Vec<f64>) -> FlatDrawing {
    let items = &layers.items;
    let (left, width) = layers.extent(&x);
    x.iter_mut().for_each(|x| *x -= left);

    let trunk = |wire: usize| &outlets.trunks[outlets.trunk_of_wire[wire] as usize];
    let outlet_x = |wire: usize| x[trunk(wire).cell as usize] + trunk(wire).outlet_x;
    let pieces = |wire: usize, line: u32| layers.pieces(line, items[flat.wires[wire].to.cell as usize].span.top - 1);
    // The first and the last place that a wire has between its two cells.
    let lines_x = |wire: usize| match layers.courses[wire] {
        Course::Direct => (outlet_x(wire), outlet_x(wire)),
        Course::Down(line) => (x[line as usize], x[pieces(wire, line).last().unwrap_or(line) as usize]),
        Course::Up(line) => (x[line as usize], x[line as usize]),
        Course::Stub(from, to) => (x[from as usize], x[to as usize]),
    };
    let approach: Vec<f64> =
        flat.wires.iter().enumerate().map(|(at, wire)| lines_x(at).1 - x[wire.to.cell as usize]).collect();
    let inlets = inlets(flat, &approach);

    let mut bends = vec![0.0f64; layers.count as usize];
    for (at, wire) in flat.wires.iter().enumerate() {
        let (start, end) = (items[wire.from.cell as usize].span.bottom, items[wire.to.cell as usize].span.top - 1);
        bends[start as usize] = bends[start as usize].max(bend_height(lines_x(at).0 - outlet_x(at)));
        bends[end as usize] = bends[end as usize].max(bend_height(approach[at] - inlets[at]));
    }
    for (item, line_x) in items.iter().zip(&x) {
        if let Some(next) = item.next {
            let bend = &mut bends[item.span.bottom as usize];
            *bend = bend.max(bend_height(x[next as usize] - line_x));
        }
    }
    let rows = LayerExtents::new(layers, &bends);

    let corners = (flat.cells.iter().zip(items).zip(&x))
        .map(|((cell, item), x)| Point { x: x - cell.size.width / 2.0, y: rows.tops[item.span.top as usize] });
    let mut drawing = FlatDrawing {
        size: Size { width, height: rows.bottoms[layers.count as usize - 1] },
        corners: corners.collect(),
        paths: Vec::with_capacity(flat.wires.len()),
        waypoints: Vec::with_capacity(flat.wires.len() * 4),
    };
    let mut is_labelled = vec![false; outlets.trunks.len()];
    for (at, wire) in flat.wires.iter().enumerate() {
        let (from, to) = (wire.from.cell as usize, wire.to.cell as usize);
        let (start, end) = (items[from].span.bottom as usize, items[to].span.top as usize);
        let source_y = drawing.corners[from].y;
        let first = drawing.waypoints.len() as u32;
        let (outlet_x, (first_x, last_x), inlet_x) = (outlet_x(at), lines_x(at), x[to] + inlets[at]);
        let port_x = x[from] + trunk(at).port_x;
        let mut go = |step: RouteStep, x: f64, y: f64| drawing.waypoints.push(Waypoint { at: Point { x, y }, step });
        go(RouteStep::Flow, port_x, source_y + flat.cells[from].size.height);
        if port_x != outlet_x {
            go(RouteStep::Flow, outlet_x, source_y + outlets.footprints[from].spread_y);
        }
        go(RouteStep::Flow, outlet_x, rows.bottoms[start]);
        match layers.courses[at] {
            Course::Direct => {}
            Course::Down(line) => {
                for piece in pieces(at, line) {
                    let span = items[piece as usize].span;
                    let x = x[piece as usize];
                    go(RouteStep::Flow, x, rows.bend_ends[span.top as usize - 1]);
                    go(RouteStep::Flow, x, rows.bottoms[(end - 1).min(span.bottom as usize)]);
                }
            }
            Course::Up(_) => {
                go(RouteStep::Under, first_x, rows.bottoms[start]);
                go(RouteStep::Flow, first_x, rows.bend_ends[end - 1]);
            }
            Course::Stub(..) => {
                go(RouteStep::Flow, first_x, rows.bend_ends[start]);
                go(RouteStep::Flow, first_x, rows.tops[start + 1]);
                go(RouteStep::Jump, last_x, rows.tops[end - 1] + STUB_TAG.height);
                go(RouteStep::Flow, last_x, rows.bottoms[end - 1]);
            }
        }
        let turns = matches!(layers.courses[at], Course::Up(_));
        go(if turns { RouteStep::Over } else { RouteStep::Flow }, inlet_x, rows.bend_ends[end - 1]);
        if flat.cells[to].role != CellRole::Exit {
            go(RouteStep::Flow, inlet_x, rows.tops[end]);
        }
        let is_first =
            wire.label.is_some() && !std::mem::replace(&mut is_labelled[outlets.trunk_of_wire[at] as usize], true);
        let label = outlets.label_y(trunk(at)).filter(|_| is_first).map(|y| Point { x: outlet_x, y: source_y + y });
        drawing.paths.push(Path { waypoints: first..drawing.waypoints.len() as u32, label, reversed: end <= start });
    }
    drawing
}

/// For each layer, its extent and where the bends in the channel below it end.
struct LayerExtents {
    tops: Vec<f64>,
    bottoms: Vec<f64>,
    bend_ends: Vec<f64>,
}

impl LayerExtents {
    fn new(layers: &Layers, bends: &[f64]) -> Self {
        let count = layers.count as usize;
        let mut rows = Self { tops: vec![0.0; count + 1], bottoms: vec![0.0; count], bend_ends: vec![0.0; count] };
        let solid = || layers.items.iter().filter(|item| item.kind != ItemKind::Line || item.height > 0.0);
        let mut has_box = vec![false; count + 1];
        solid().for_each(|item| has_box[item.span.top as usize] = true);
        let mut ending: Vec<_> = solid().map(|item| (item.span.bottom as usize, item.span.top, item.height)).collect();
        ending.sort_by_key(|item| item.0);
        let mut ending = ending.into_iter().peekable();
        for layer in 0..count {
            let mut bottom = rows.tops[layer];
            while let Some((_, top, height)) = ending.next_if(|item| item.0 == layer) {
                bottom = bottom.max(rows.tops[top as usize] + height);
            }
            // Above the first boxes, the container's padding is room enough for a straight wire.
            let arrow = if has_box[layer + 1] && (bottom > 0.0 || bends[layer] > 0.0) { ARROW } else { 0.0 };
            let least = if has_box[layer + 1] && bottom > 0.0 { LEAST_CHANNEL } else { 0.0 };
            rows.bottoms[layer] = bottom;
            rows.tops[layer + 1] = bottom + (bends[layer] + arrow).max(least).ceil();
            rows.bend_ends[layer] = rows.tops[layer + 1] - arrow;
        }
        rows
    }
}
