//! What goes into a layout and what comes out. Units are points, and y grows downwards.

use std::ops::Range;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Size {
    pub width: f64,
    pub height: f64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

/// Nested boxes and the edges between them. Siblings are listed in source order, which breaks every tie.
#[derive(Clone, Debug, Default)]
pub(crate) struct Diagram {
    pub nodes: Vec<DiagramNode>,
    pub edges: Vec<Edge>,
}

/// A box. It is a container if another node names it as its parent.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct DiagramNode {
    /// An earlier node.
    pub parent: Option<u32>,
    /// The size of a leaf. For a container, its least width and the height of its header.
    pub size: Size,
    /// How much of a container's header, from its left side, edges keep clear of.
    pub title_width: f64,
    /// The room between a container's children and its sides, bottom and header.
    pub padding: f64,
    pub pin: Pin,
    /// Sets a container's children side by side in their order, as the regions of an op.
    pub side_by_side: bool,
}

/// Where among its siblings a node would rather be.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Pin {
    #[default]
    Free,
    /// In the top row, as an argument. Where there are many, each sits just above its first user instead.
    First,
    /// In the bottom row, as a terminator.
    Last,
}

/// Place `index` of `count`, from the left, along the top or the bottom of a box.
/// Edges that enter a box with a `count` of 0 may do so in any order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct EdgePort {
    pub index: u32,
    pub count: u32,
}

/// An edge leaves the bottom of `from` and enters the top of `to`, at any depth, and either may be a container.
///
/// One from a container to a node inside it starts on the container's top border; one from a node to a container
/// around it ends on the bottom border. Edges that leave the same port are one value, and share a trunk.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Edge {
    pub from: u32,
    pub to: u32,
    pub from_port: EdgePort,
    pub to_port: EdgePort,
    /// Room to keep for a label. A trunk has one label: that of its first edge to ask for one.
    pub label: Option<Size>,
    /// Marks the edge that closes a loop. Cycles without such an edge are broken against source order.
    pub back: bool,
}

/// The absolute geometry of a [`Diagram`], whose top left corner is the origin.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct DiagramLayout {
    pub size: Size,
    /// One for each node.
    pub boxes: Vec<Rect>,
    /// One for each edge.
    pub routes: Vec<Route>,
    /// The polylines of all routes, curves included.
    pub points: Vec<Point>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Route {
    /// At least two of [`DiagramLayout::points`], from border to border. The last stretch points straight down.
    pub points: Range<u32>,
    /// The centre of the label, which lies on the line just below the source, clear of boxes and other edges.
    pub label: Option<Point>,
    /// Set on an edge too long to draw: how many of its points belong to the source's end. The rest are the target's.
    /// There is room for a tag of [`STUB_TAG`] below the one loose end, and above the other.
    pub stub: Option<u32>,
    /// Whether the edge runs upwards for part of its way.
    pub reversed: bool,
}

/// The room kept at each loose end of a stub.
pub(crate) const STUB_TAG: Size = Size { width: 56.0, height: 16.0 };
