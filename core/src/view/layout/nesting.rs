//! Cuts each edge at the borders it passes, so that every container can be laid out by itself.
//!
//! There is one group for each node, and a last one for the roots.

use rustc_hash::FxHashMap;

use super::flat::CellRole;
use super::{Diagram, Edge, EdgePort, Size};
use crate::view::buckets::Buckets;

/// One end of a [`EdgePiece`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Tip {
    /// A port of a child node.
    Port(u32, EdgePort),
    /// A gate on the border of a child node.
    ChildGate(u32, u32),
    /// A gate on the group's own border.
    Gate(u32),
}

/// The part of one or more edges that lies directly in a group.
pub(super) struct EdgePiece {
    pub group: u32,
    pub from: Tip,
    pub to: Tip,
    pub label: Option<Size>,
    pub back: bool,
}

pub(super) struct BorderGate {
    pub group: u32,
    pub role: CellRole,
}

pub(super) struct EdgeNesting {
    pub children: Buckets,
    pub gates: Vec<BorderGate>,
    pub pieces: Vec<EdgePiece>,
    hops: Vec<u32>,
    hop_starts: Vec<u32>,
}

impl EdgeNesting {
    pub(super) fn new(diagram: &Diagram) -> Self {
        let root = diagram.nodes.len() as u32;
        let parents: Vec<u32> = diagram.nodes.iter().map(|node| node.parent.unwrap_or(root)).collect();
        let mut depths = vec![0u32; parents.len() + 1];
        for (node, &parent) in parents.iter().enumerate() {
            depths[node] = depths[parent as usize] + 1;
        }
        let nesting = EdgeNesting {
            children: Buckets::of(depths.len(), parents.iter().copied()),
            gates: Vec::new(),
            pieces: Vec::with_capacity(diagram.edges.len()),
            hops: Vec::with_capacity(diagram.edges.len()),
            hop_starts: vec![0],
        };
        let mut cutter = Cutter { nesting, parents, depths, gates: <_>::default(), shared: <_>::default() };
        for edge in &diagram.edges {
            cutter.cut(edge);
            cutter.nesting.hop_starts.push(cutter.nesting.hops.len() as u32);
        }
        cutter.nesting
    }

    /// The pieces of an edge, from its source to its target.
    pub(super) fn pieces_of(&self, edge: usize) -> &[u32] {
        &self.hops[self.hop_starts[edge] as usize..self.hop_starts[edge + 1] as usize]
    }
}

struct Cutter {
    nesting: EdgeNesting,
    parents: Vec<u32>,
    depths: Vec<u32>,
    /// By group, whether it is an entry, and trunk.
    gates: FxHashMap<(u32, bool, u32, EdgePort), u32>,
    shared: FxHashMap<(Tip, Tip), u32>,
}

impl Cutter {
    fn cut(&mut self, edge: &Edge) {
        let (mut from, mut to) = (Tip::Port(edge.from, edge.from_port), Tip::Port(edge.to, edge.to_port));
        let (mut source_side, mut target_side) = (self.parents[edge.from as usize], self.parents[edge.to as usize]);
        let first_hop = self.nesting.hops.len();
        if source_side == target_side {
            self.nesting.hops.push(self.nesting.pieces.len() as u32);
            self.nesting.pieces.push(EdgePiece { group: source_side, from, to, label: edge.label, back: edge.back });
            return;
        }
        let mut entering = Vec::new();
        let mut reaches_border = false;
        while source_side != target_side && !reaches_border {
            if self.depths[source_side as usize] >= self.depths[target_side as usize] {
                let gate = self.gate(source_side, CellRole::Exit, edge);
                let piece = self.piece(source_side, from, Tip::Gate(gate), false);
                self.nesting.hops.push(piece);
                reaches_border = source_side == edge.to;
                (from, source_side) = (Tip::ChildGate(source_side, gate), self.parents[source_side as usize]);
            } else {
                let gate = self.gate(target_side, CellRole::Entry, edge);
                entering.push(self.piece(target_side, Tip::Gate(gate), to, false));
                reaches_border = target_side == edge.from;
                (to, target_side) = (Tip::ChildGate(target_side, gate), self.parents[target_side as usize]);
            }
        }
        if !reaches_border {
            let piece = self.piece(source_side, from, to, edge.back);
            self.nesting.hops.push(piece);
        }
        self.nesting.hops.extend(entering.iter().rev());
        let first = &mut self.nesting.pieces[self.nesting.hops[first_hop] as usize];
        first.label = first.label.or(edge.label);
    }

    fn gate(&mut self, group: u32, role: CellRole, edge: &Edge) -> u32 {
        *self.gates.entry((group, role == CellRole::Entry, edge.from, edge.from_port)).or_insert_with(|| {
            self.nesting.gates.push(BorderGate { group, role });
            self.nesting.gates.len() as u32 - 1
        })
    }

    fn piece(&mut self, group: u32, from: Tip, to: Tip, back: bool) -> u32 {
        *self.shared.entry((from, to)).or_insert_with(|| {
            self.nesting.pieces.push(EdgePiece { group, from, to, label: None, back });
            self.nesting.pieces.len() as u32 - 1
        })
    }
}
