//! The contents of one container as a flat graph, and its drawing. Nothing here knows about nesting.

use std::ops::Range;

use super::{Point, Size};

/// A child box, or a gate where a trunk passes the container's border.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct FlatCell {
    pub size: Size,
    pub role: CellRole,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum CellRole {
    Free,
    First,
    Last,
    /// Shares one row with its siblings, in their order.
    InRow,
    Entry,
    Exit,
}

impl CellRole {
    pub(super) fn is_gate(self) -> bool {
        matches!(self, CellRole::Entry | CellRole::Exit)
    }
}

/// Where a wire meets a cell.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct End {
    pub cell: u32,
    /// From the cell's centre. Unless `fixed`, it only gives the order of the cell's ports, which may slide.
    pub x: f64,
    /// The wire goes on inside the cell, from a gate at exactly this place.
    pub fixed: bool,
}

/// The part of an edge that lies directly in one container.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct FlatWire {
    pub from: End,
    pub to: End,
    pub label: Option<Size>,
    pub back: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Flat {
    pub cells: Vec<FlatCell>,
    pub wires: Vec<FlatWire>,
}

impl Flat {
    /// A large graph gets stubs for its longest wires, and fewer rounds of every heuristic.
    pub(super) fn is_large(&self) -> bool {
        self.cells.len() > 2_000 || self.wires.len() > 20_000
    }
}

/// How a route gets to a waypoint from the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum RouteStep {
    /// Leaves and arrives vertically.
    Flow,
    /// A half turn below both points.
    Under,
    /// A half turn above both points.
    Over,
    /// Not drawn: the gap of a stub.
    Jump,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Waypoint {
    pub at: Point,
    pub step: RouteStep,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Path {
    pub waypoints: Range<u32>,
    pub label: Option<Point>,
    pub reversed: bool,
}

/// Relative to its own top left corner.
#[derive(Clone, Debug, Default)]
pub(super) struct FlatDrawing {
    pub size: Size,
    /// The top left corner of each cell.
    pub corners: Vec<Point>,
    /// One for each wire.
    pub paths: Vec<Path>,
    pub waypoints: Vec<Waypoint>,
}

impl FlatDrawing {
    pub(super) fn waypoints_of(&self, path: &Path) -> &[Waypoint] {
        &self.waypoints[path.waypoints.start as usize..path.waypoints.end as usize]
    }
}

impl std::ops::Add for Point {
    type Output = Point;

    fn add(self, other: Point) -> Point {
        Point { x: self.x + other.x, y: self.y + other.y }
    }
}
