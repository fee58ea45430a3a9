//! Gives each cell its layers, so that wires run downwards and are short.

use super::flat::{CellRole, Flat};
use super::sets::Sets;
use super::settle::{Pull, Separation, extremes, settle};
use crate::view::buckets::Buckets;

/// The height of a usual box with the room below it. A tall box spans as many layers as would fit beside it.
const PITCH: f64 = 84.0;
const MOST_LAYERS_SPANNED: f64 = 32.0;
/// A cell with this many wires on one side is a hub.
const HUB: u32 = 10;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct RankSpan {
    pub top: u32,
    pub bottom: u32,
}

/// Entry gates are in layer 0 and exit gates in the last one. No box is in either.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Ranks {
    pub spans: Vec<RankSpan>,
    pub layers: u32,
}

pub(super) fn rank(flat: &Flat, tall_boxes_span: bool) -> Ranks {
    let role = |cell: u32| flat.cells[cell as usize].role;
    let heights: Vec<f64> = (flat.cells.iter())
        .map(|cell| match tall_boxes_span && cell.role != CellRole::InRow {
            true => (cell.size.height / PITCH + 0.4).floor().clamp(1.0, MOST_LAYERS_SPANNED),
            false => 1.0,
        })
        .collect();
    let gaps: Vec<Separation> = (flat.wires.iter().zip(forward_wires(flat)))
        .filter(|(wire, forward)| *forward && !role(wire.from.cell).is_gate() && !role(wire.to.cell).is_gate())
        .map(|(wire, _)| Separation {
            low: wire.from.cell,
            high: wire.to.cell,
            least: heights[wire.from.cell as usize],
        })
        .collect();
    let pulls = pulls(flat.cells.len(), &gaps);
    // As late as possible, so that constants and what is made of them begin beside their users.
    let mut tops = extremes(flat.cells.len(), &gaps).1;
    settle(&mut tops, &gaps, &pulls, if flat.is_large() { 1 } else { 6 });
    start_parts_together(&mut tops, &gaps);

    let mut spans: Vec<RankSpan> = (tops.iter().zip(&heights))
        .map(|(&top, &height)| RankSpan { top: top as u32 + 1, bottom: (top + height) as u32 })
        .collect();
    let lowest = spans.iter().map(|span| span.bottom).max().unwrap_or(0);
    let mut is_used = vec![false; spans.len()];
    gaps.iter().for_each(|gap| is_used[gap.low as usize] = true);
    for ((span, cell), is_used) in spans.iter_mut().zip(&flat.cells).zip(is_used) {
        *span = match cell.role {
            CellRole::Entry => RankSpan { top: 0, bottom: 0 },
            CellRole::Exit => RankSpan { top: lowest + 1, bottom: lowest + 1 },
            CellRole::Last if !is_used => RankSpan { top: lowest - (span.bottom - span.top), bottom: lowest },
            _ => *span,
        };
    }
    Ranks { spans, layers: lowest + 2 }
}

/// Wires to or from a hub pull weakly. Otherwise all that a training step returns would crowd into its last rows.
fn pulls(cells: usize, gaps: &[Separation]) -> Vec<Pull> {
    let (mut leaving, mut entering) = (vec![0; cells], vec![0; cells]);
    for gap in gaps {
        leaving[gap.low as usize] += 1;
        entering[gap.high as usize] += 1;
    }
    let pull = |gap: &Separation| {
        let has_hub = leaving[gap.low as usize].max(entering[gap.high as usize]) >= HUB;
        Pull { from: gap.low, to: gap.high, offset: gap.least, weight: if has_hub { 1 } else { 8 } }
    };
    gaps.iter().map(pull).collect()
}

/// The same ranks with the cells that ask for it in the top row.
pub(super) fn with_first_row(flat: &Flat, mut ranks: Ranks) -> Ranks {
    let mut is_fed = vec![false; flat.cells.len()];
    for wire in flat.wires.iter().filter(|wire| flat.cells[wire.from.cell as usize].role != CellRole::Entry) {
        is_fed[wire.to.cell as usize] |= !wire.back;
    }
    for ((span, cell), is_fed) in ranks.spans.iter_mut().zip(&flat.cells).zip(is_fed) {
        if cell.role == CellRole::First && !is_fed {
            *span = RankSpan { top: 1, bottom: 1 + span.bottom - span.top };
        }
    }
    ranks
}

/// Shifts each connected part to begin at 0.
fn start_parts_together(tops: &mut [f64], gaps: &[Separation]) {
    let mut parts = Sets::new(tops.len());
    gaps.iter().for_each(|gap| parts.join(gap.low, gap.high));
    let (part_of, parts) = parts.numbered();
    let mut starts = vec![f64::INFINITY; parts];
    for (top, &part) in tops.iter().zip(&part_of) {
        starts[part as usize] = starts[part as usize].min(*top);
    }
    tops.iter_mut().zip(&part_of).for_each(|(top, &part)| *top -= starts[part as usize]);
}

/// Whether each wire is to run downwards: all but those marked, and those that close a cycle in a depth-first search.
fn forward_wires(flat: &Flat) -> Vec<bool> {
    let mut forward: Vec<bool> = flat.wires.iter().map(|wire| !wire.back).collect();
    let leaving = Buckets::of(flat.cells.len(), flat.wires.iter().map(|wire| wire.from.cell));
    let mut seen = vec![false; flat.cells.len()];
    let mut on_stack = vec![false; flat.cells.len()];
    let mut stack = Vec::new();
    for start in 0..flat.cells.len() as u32 {
        if !seen[start as usize] {
            stack.push((start, leaving[start].iter()));
        }
        while let Some((cell, wires)) = stack.last_mut() {
            (seen[*cell as usize], on_stack[*cell as usize]) = (true, true);
            let Some(&wire) = wires.next() else {
                on_stack[*cell as usize] = false;
                stack.pop();
                continue;
            };
            let next = flat.wires[wire as usize].to.cell;
            forward[wire as usize] &= !on_stack[next as usize];
            if forward[wire as usize] && !seen[next as usize] {
                stack.push((next, leaving[next].iter()));
            }
        }
    }
    forward
}
