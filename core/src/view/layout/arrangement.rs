//! The layout of a small flat graph that some other widget draws, such as a call graph.

use super::{Cache, Diagram, DiagramNode, Edge, Point, Rect, Size, lay_out_sideways};
use crate::{Cancelled, Progress};

/// Boxes and edges that run from left to right.
#[derive(Clone, Debug)]
pub struct Arrangement {
    pub boxes: Vec<Rect>,
    /// A polyline for each edge, from the right side of one box to the left side of the other.
    pub routes: Vec<Vec<Point>>,
}

impl Arrangement {
    /// Boxes are given as width and height.
    ///
    /// # Panics
    /// If an edge names a box that is not there.
    pub fn left_to_right(boxes: &[[f64; 2]], edges: &[[usize; 2]], progress: &Progress) -> Result<Self, Cancelled> {
        let node = |&[width, height]: &[f64; 2]| DiagramNode { size: Size { width, height }, ..DiagramNode::default() };
        let edge = |&[from, to]: &[usize; 2]| Edge { from: from as u32, to: to as u32, ..Edge::default() };
        let diagram = Diagram { nodes: boxes.iter().map(node).collect(), edges: edges.iter().map(edge).collect() };
        let layout = lay_out_sideways(&diagram, &mut Cache::default(), progress)?;
        let routes = layout.routes.iter().map(|route| route.points.start as usize..route.points.end as usize);
        Ok(Self { routes: routes.map(|points| layout.points[points].to_vec()).collect(), boxes: layout.boxes })
    }
}
