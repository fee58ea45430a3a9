//! A layout from left to right is one from top to bottom, mirrored in the diagonal.

use super::{Cache, Diagram, DiagramLayout, DiagramNode, Edge, Point, Rect, Size, lay_out_turned};
use crate::{Cancelled, Progress};

impl Point {
    /// With x and y exchanged.
    pub fn turned(self) -> Self {
        Self { x: self.y, y: self.x }
    }
}

impl Size {
    pub(super) fn turned(self) -> Self {
        Self { width: self.height, height: self.width }
    }
}

impl Rect {
    /// With x and y exchanged.
    pub fn turned(self) -> Self {
        Self { x: self.y, y: self.x, width: self.height, height: self.width }
    }
}

/// Edges leave the right side of a box and enter the left. Headers stay on top.
pub(crate) fn lay_out_sideways(
    diagram: &Diagram,
    cache: &mut Cache,
    progress: &Progress,
) -> Result<DiagramLayout, Cancelled> {
    let nodes = diagram.nodes.iter().map(|node| DiagramNode { size: node.size.turned(), ..*node });
    let edges = diagram.edges.iter().map(|edge| Edge { label: edge.label.map(Size::turned), ..*edge });
    let mut layout =
        lay_out_turned(&Diagram { nodes: nodes.collect(), edges: edges.collect() }, true, cache, progress)?;
    layout.size = layout.size.turned();
    layout.boxes.iter_mut().for_each(|rect| *rect = rect.turned());
    let labels = layout.routes.iter_mut().filter_map(|route| route.label.as_mut());
    layout.points.iter_mut().chain(labels).for_each(|point| *point = point.turned());
    Ok(layout)
}
