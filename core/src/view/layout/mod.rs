//! The layered layout of nested boxes with routed edges. It sees sizes, nesting and edges, never an op.
//!
//! Containers are drawn from the inside out, each in its own coordinates. To the one around it, a container is a box
//! with gates at fixed places on its border.

mod arrangement;
mod cache;
mod container;
mod curves;
mod diagram;
mod flat;
mod layered;
mod layers;
mod nesting;
mod order;
mod pack;
mod place;
mod ports;
mod rank;
mod route;
mod sets;
mod settle;
mod sideways;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub use arrangement::Arrangement;
pub(crate) use cache::Cache;
pub(crate) use diagram::{Diagram, DiagramLayout, DiagramNode, Edge, EdgePort, Pin, Route, STUB_TAG, Size};
pub use diagram::{Point, Rect};
pub(crate) use sideways::lay_out_sideways;

use crate::view::buckets::Buckets;
use crate::{Cancelled, Progress};
use container::ContainerPlan;
use curves::PolylinePen;
use flat::{CellRole, End, Flat, FlatCell, FlatDrawing, FlatWire, Waypoint};
use nesting::{EdgeNesting, Tip};

/// In a diagram with more nodes, no container gets a long search for fewer crossings.
const MOST_NODES_FOR_THOROUGH: usize = 4_000;

pub(crate) fn lay_out(diagram: &Diagram, cache: &mut Cache, progress: &Progress) -> Result<DiagramLayout, Cancelled> {
    lay_out_turned(diagram, false, cache, progress)
}

fn lay_out_turned(
    diagram: &Diagram,
    is_turned: bool,
    cache: &mut Cache,
    progress: &Progress,
) -> Result<DiagramLayout, Cancelled> {
    let mut groups = Groups::new(diagram);
    let root = diagram.nodes.len() as u32;
    let mut done = 0;
    cache.begin();
    for group in (0..root).rev().chain([root]) {
        let children = groups.nesting.children[group].len();
        if children > 0 {
            progress.report(done, diagram.nodes.len())?;
            groups.drawings[group as usize] = Some(cache.draw(groups.container(group, is_turned), progress)?);
            done += children;
        }
    }
    progress.report(1, 1)?;
    Ok(groups.assemble())
}

/// The containers of a diagram, with the roots as a last one, and those of their drawings that are made.
struct Groups<'a> {
    diagram: &'a Diagram,
    nesting: EdgeNesting,
    gates: Buckets,
    pieces: Buckets,
    cell_of_node: Vec<u32>,
    cell_of_gate: Vec<u32>,
    wire_of_piece: Vec<u32>,
    drawings: Vec<Option<Arc<FlatDrawing>>>,
}

impl<'a> Groups<'a> {
    fn new(diagram: &'a Diagram) -> Self {
        let nesting = EdgeNesting::new(diagram);
        let count = diagram.nodes.len() + 1;
        let mut groups = Self {
            diagram,
            gates: Buckets::of(count, nesting.gates.iter().map(|gate| gate.group)),
            pieces: Buckets::of(count, nesting.pieces.iter().map(|piece| piece.group)),
            cell_of_node: vec![0; diagram.nodes.len()],
            cell_of_gate: vec![0; nesting.gates.len()],
            wire_of_piece: vec![0; nesting.pieces.len()],
            drawings: vec![None; count],
            nesting,
        };
        for group in 0..count as u32 {
            let number = |members: &[u32], first: usize, numbers: &mut [u32]| {
                members.iter().zip(first as u32..).for_each(|(&member, number)| numbers[member as usize] = number);
            };
            let children = &groups.nesting.children[group];
            number(children, 0, &mut groups.cell_of_node);
            number(&groups.gates[group], children.len(), &mut groups.cell_of_gate);
            number(&groups.pieces[group], 0, &mut groups.wire_of_piece);
        }
        groups
    }

    fn size(&self, node: u32) -> Size {
        self.drawings[node as usize].as_ref().map_or(self.diagram.nodes[node as usize].size, |drawing| drawing.size)
    }

    fn drawing(&self, group: u32) -> &FlatDrawing {
        self.drawings[group as usize].as_ref().expect("a container is drawn before it is looked into")
    }

    fn container(&self, group: u32, is_turned: bool) -> ContainerPlan {
        let node = self.diagram.nodes.get(group as usize).copied().unwrap_or_default();
        let children = self.nesting.children[group].iter().map(|&child| FlatCell {
            size: self.size(child),
            role: match self.diagram.nodes[child as usize].pin {
                _ if node.side_by_side => CellRole::InRow,
                Pin::Free => CellRole::Free,
                Pin::First => CellRole::First,
                Pin::Last => CellRole::Last,
            },
        });
        let gates = (self.gates[group].iter())
            .map(|&gate| FlatCell { size: Size::default(), role: self.nesting.gates[gate as usize].role });
        let wires = self.pieces[group].iter().map(|&piece| {
            let piece = &self.nesting.pieces[piece as usize];
            let within_row = node.side_by_side && ![piece.from, piece.to].iter().any(|tip| matches!(tip, Tip::Gate(_)));
            let to = match piece.to {
                Tip::Port(_, EdgePort { count: 0, .. }) => End { x: 0.0, ..self.end(piece.to) },
                _ => self.end(piece.to),
            };
            FlatWire { from: self.end(piece.from), to, label: piece.label, back: piece.back || within_row }
        });
        ContainerPlan {
            contents: Flat { cells: children.chain(gates).collect(), wires: wires.collect() },
            header: node.size,
            title_width: node.title_width,
            padding: node.padding,
            is_turned,
            thorough: self.diagram.nodes.len() <= MOST_NODES_FOR_THOROUGH,
        }
    }

    fn end(&self, tip: Tip) -> End {
        match tip {
            Tip::Port(node, EdgePort { index, count }) => {
                let share = (f64::from(index) + 0.5) / f64::from(count.max(index + 1));
                End { cell: self.cell_of_node[node as usize], x: (share - 0.5) * self.size(node).width, fixed: false }
            }
            Tip::ChildGate(node, gate) => {
                let inside = self.drawing(node);
                let x = inside.corners[self.cell_of_gate[gate as usize] as usize].x - inside.size.width / 2.0;
                End { cell: self.cell_of_node[node as usize], x, fixed: true }
            }
            Tip::Gate(gate) => End { cell: self.cell_of_gate[gate as usize], x: 0.0, fixed: true },
        }
    }

    /// Makes all coordinates absolute, and joins the pieces of each edge.
    fn assemble(&self) -> DiagramLayout {
        let Diagram { nodes, edges } = self.diagram;
        let root = nodes.len() as u32;
        let size = self.drawings[root as usize].as_ref().map_or(Size::default(), |drawing| drawing.size);
        let corner = |boxes: &[Rect], group: u32| {
            boxes.get(group as usize).map_or(Point::default(), |rect| Point { x: rect.x, y: rect.y })
        };
        let mut boxes = Vec::with_capacity(nodes.len());
        for (node, at) in nodes.iter().zip(0..) {
            let parent = node.parent.unwrap_or(root);
            let Point { x, y } =
                corner(&boxes, parent) + self.drawing(parent).corners[self.cell_of_node[at as usize] as usize];
            let Size { width, height } = self.size(at);
            boxes.push(Rect { x, y, width, height });
        }
        let mut routes = Vec::with_capacity(edges.len());
        let mut points = Vec::new();
        let mut is_labelled = vec![false; self.nesting.pieces.len()];
        for (at, edge) in edges.iter().enumerate() {
            let mut route = Route::default();
            let first = points.len() as u32;
            let mut pen = PolylinePen::new(&mut points);
            for &piece in self.nesting.pieces_of(at) {
                let group = self.nesting.pieces[piece as usize].group;
                let origin = corner(&boxes, group);
                let drawing = self.drawing(group);
                let path = &drawing.paths[self.wire_of_piece[piece as usize] as usize];
                drawing
                    .waypoints_of(path)
                    .iter()
                    .for_each(|point| pen.go(Waypoint { at: origin + point.at, ..*point }));
                route.reversed |= path.reversed;
                if let Some(label) = path.label.filter(|_| edge.label.is_some() && !is_labelled[piece as usize]) {
                    (route.label, is_labelled[piece as usize]) = (Some(origin + label), true);
                }
            }
            route.stub = pen.gap;
            routes.push(Route { points: first..points.len() as u32, ..route });
        }
        DiagramLayout { size, boxes, routes, points }
    }
}
