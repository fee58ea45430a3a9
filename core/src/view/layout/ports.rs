//! Where wires leave and enter a box, and the room that their labels take below it.

use super::Size;
use super::curves::bend_height;
use super::flat::Flat;
use crate::view::buckets::Buckets;

/// Between ports, gates and lines alike, so that a bundle keeps its width from end to end.
pub(super) const PITCH: f64 = 12.0;
/// Ports keep off the rounded corners.
const CORNER: f64 = 10.0;
const LABEL_SPACING: f64 = 6.0;
const BARE_STEM: f64 = 6.0;

/// A place on a line that something would like to have.
#[derive(Clone, Copy)]
struct Seat {
    wish: f64,
    width: f64,
    weight: f64,
}

/// The centres nearest the wishes, in the least-squares sense, that keep the order and do not overlap.
fn seat(seats: &[Seat]) -> Vec<f64> {
    // Pools adjacent violators, on positions less the width of everything before.
    let mut pools: Vec<(f64, f64, usize)> = Vec::new();
    let mut centres = Vec::with_capacity(seats.len());
    let mut before = 0.0;
    for seat in seats {
        centres.push(before + seat.width / 2.0);
        let mut pool = (seat.wish - before - seat.width / 2.0, seat.weight, 1);
        while let Some((shift, weight, count)) = pools.pop_if(|last| last.0 > pool.0) {
            pool = ((shift * weight + pool.0 * pool.1) / (weight + pool.1), weight + pool.1, count + pool.2);
        }
        pools.push(pool);
        before += seat.width;
    }
    let shifts = pools.iter().flat_map(|&(shift, _, count)| std::iter::repeat_n(shift, count));
    centres.iter_mut().zip(shifts).for_each(|(centre, shift)| *centre += shift);
    centres
}

/// How far from the centre of a box ports may be, and how far apart `count` of them are.
fn port_room(width: f64, count: usize) -> (f64, f64) {
    let reach = (width / 2.0 - CORNER).max(width / 4.0);
    (reach, PITCH.min(2.0 * reach / count as f64))
}

/// Keeps ports within `reach` of the centre and `pitch` apart.
fn confine(places: &mut [f64], reach: f64, pitch: f64) {
    let last = places.len().saturating_sub(1);
    for (index, place) in places.iter_mut().enumerate() {
        *place = place.min(reach - (last - index) as f64 * pitch).max(index as f64 * pitch - reach);
    }
}

/// The wires that leave one port.
pub(super) struct Trunk {
    pub cell: u32,
    pub fixed: bool,
    /// Where it leaves the box, from the box's centre.
    pub port_x: f64,
    /// Where it goes on, having made room for the labels.
    pub outlet_x: f64,
    pub label: Option<Size>,
}

/// A cell with the labels below it.
#[derive(Clone, Copy)]
pub(super) struct Footprint {
    pub left: f64,
    pub right: f64,
    /// How far below the cell's top its trunks have reached their outlets.
    pub spread_y: f64,
    pub height: f64,
}

pub(super) struct Outlets {
    pub trunks: Vec<Trunk>,
    pub trunk_of_wire: Vec<u32>,
    pub footprints: Vec<Footprint>,
}

impl Outlets {
    pub(super) fn new(flat: &Flat) -> Self {
        let leaving = Buckets::of(flat.cells.len(), flat.wires.iter().map(|wire| wire.from.cell));
        let mut outlets = Self { trunks: Vec::new(), trunk_of_wire: vec![0; flat.wires.len()], footprints: Vec::new() };
        let mut wires = Vec::new();
        for (shape, cell) in flat.cells.iter().zip(0..) {
            let from = |wire: &u32| flat.wires[*wire as usize].from;
            leaving[cell].clone_into(&mut wires);
            wires.sort_by(|a, b| from(a).x.total_cmp(&from(b).x).then(from(a).fixed.cmp(&from(b).fixed)));
            let first = outlets.trunks.len();
            for trunk in wires.chunk_by(|a, b| from(a) == from(b)) {
                trunk.iter().for_each(|&wire| outlets.trunk_of_wire[wire as usize] = outlets.trunks.len() as u32);
                let label = trunk.iter().find_map(|&wire| flat.wires[wire as usize].label);
                let end = from(&trunk[0]);
                let x = if end.fixed { end.x } else { 0.0 };
                outlets.trunks.push(Trunk { cell, fixed: end.fixed, port_x: x, outlet_x: x, label });
            }
            outlets.footprints.push(spread(&mut outlets.trunks[first..], shape.size));
        }
        outlets
    }

    /// The centre of a trunk's label, below the top of its cell.
    pub(super) fn label_y(&self, trunk: &Trunk) -> Option<f64> {
        trunk.label.map(|label| self.footprints[trunk.cell as usize].spread_y + LABEL_SPACING + label.height / 2.0)
    }
}

/// Sets the trunks of one cell side by side. Those with a label or a gate stay straight where they can.
fn spread(trunks: &mut [Trunk], size: Size) -> Footprint {
    if trunks.len() > 1 {
        let (reach, pitch) = port_room(size.width, trunks.len());
        let seats: Vec<Seat> = (trunks.iter())
            .map(|trunk| Seat {
                wish: trunk.port_x,
                width: trunk.label.map_or(if trunk.fixed { 4.0 } else { pitch }, |label| label.width + LABEL_SPACING),
                weight: if trunk.fixed { 1e12 } else { trunk.label.map_or(1.0, |_| 1e6) },
            })
            .collect();
        let outlets = seat(&seats);
        let mut ports = outlets.clone();
        let pinned = trunks.iter().any(|trunk| trunk.fixed);
        confine(&mut ports, reach, if pinned { 0.0 } else { pitch });
        for ((trunk, outlet), port) in trunks.iter_mut().zip(outlets).zip(ports) {
            trunk.outlet_x = outlet;
            trunk.port_x = if trunk.fixed { trunk.port_x } else { port };
        }
    }
    let mut left = size.width / 2.0;
    let mut right = size.width / 2.0;
    let mut bend = 0.0f64;
    let mut stem = if size.height > 0.0 && !trunks.is_empty() { BARE_STEM } else { 0.0 };
    for trunk in trunks.iter() {
        let label = trunk.label.unwrap_or_default();
        left = left.max(label.width / 2.0 - trunk.outlet_x);
        right = right.max(label.width / 2.0 + trunk.outlet_x);
        bend = bend.max(bend_height(trunk.outlet_x - trunk.port_x));
        stem = stem.max(trunk.label.map_or(0.0, |label| LABEL_SPACING + label.height));
    }
    Footprint { left, right, spread_y: size.height + bend, height: size.height + bend + stem }
}

/// Where each wire enters its target, from the target's centre: in the order of the ports, each as near as it can be
/// to `approach`, the place that the wire comes from.
pub(super) fn inlets(flat: &Flat, approach: &[f64]) -> Vec<f64> {
    let entering = Buckets::of(flat.cells.len(), flat.wires.iter().map(|wire| wire.to.cell));
    let mut inlets: Vec<f64> = flat.wires.iter().map(|wire| wire.to.x).collect();
    let to = |wire: &u32| flat.wires[*wire as usize].to;
    let mut sliding = Vec::new();
    let mut gates = Vec::new();
    let mut seats = Vec::new();
    for (shape, cell) in flat.cells.iter().zip(0..) {
        sliding.clear();
        sliding.extend(entering[cell].iter().filter(|wire| !to(wire).fixed));
        let wish = |wire: &u32| approach[*wire as usize];
        sliding.sort_by(|a, b| to(a).x.total_cmp(&to(b).x).then(wish(a).total_cmp(&wish(b))));
        let (reach, pitch) = port_room(shape.size.width, sliding.len());
        // A wire that has to bend anyway comes in nearer the middle, where it plainly belongs to this box.
        let inner = if sliding.len() == 1 { 0.0 } else { reach * 0.6 };
        seats.clear();
        seats.extend(sliding.iter().map(wish).map(|wish| match wish.abs() <= reach {
            true => Seat { wish, width: pitch, weight: if wish.abs() < 1.0 { 1e12 } else { 1e6 } },
            false => Seat { wish: wish.clamp(-inner, inner), width: pitch, weight: 1.0 },
        }));
        let mut places = match seats[..] {
            [] => continue,
            [only] if entering[cell].len() == 1 => {
                inlets[sliding[0] as usize] = only.wish;
                continue;
            }
            _ => seat(&seats),
        };
        confine(&mut places, reach, pitch);
        gates.clear();
        gates.extend(entering[cell].iter().map(to).filter(|end| end.fixed).map(|end| end.x));
        gates.sort_by(f64::total_cmp);
        if !gates.is_empty() {
            let clearance = port_room(shape.size.width, 2 * entering[cell].len()).1;
            dodge(&mut places, &seats, &gates, reach, clearance);
        }
        sliding.iter().zip(places).for_each(|(&wire, place)| inlets[wire as usize] = place);
    }
    inlets
}

/// Moves ports off the sorted `gates`, outwards if there is room, keeping their order.
fn dodge(places: &mut [f64], seats: &[Seat], gates: &[f64], reach: f64, clearance: f64) {
    let clear = |mut place: f64, way: f64| {
        while let Some(gate) = gates.get(gates.partition_point(|&gate| gate < place - 0.99 * clearance))
            && *gate < place + 0.99 * clearance
        {
            place = gate + clearance.copysign(way);
        }
        place
    };
    let mut least = -reach;
    for (place, seat) in places.iter_mut().zip(seats) {
        *place = clear(clear(*place, seat.wish).max(least), 1.0);
        least = *place + clearance;
    }
    let mut most = reach;
    for place in places.iter_mut().rev() {
        *place = clear(place.min(most), -1.0).max(-reach);
        most = *place - clearance;
    }
}
