//! Moving from box to box by keyboard.

use super::Scene;
use crate::view::graph::{BoxKey, Flow, TraceDirection};

impl Scene {
    /// Up and down follow an edge, the straightest first; with none they leave or enter a container. Left and right
    /// go to the nearest box on that side within the same container.
    /// In a sideways view, the two pairs of directions change places.
    pub fn walk(&self, from: BoxKey, direction: TraceDirection) -> Option<BoxKey> {
        let direction = match direction {
            _ if !self.view.is_sideways => direction,
            TraceDirection::Up => TraceDirection::Left,
            TraceDirection::Down => TraceDirection::Right,
            TraceDirection::Left => TraceDirection::Up,
            TraceDirection::Right => TraceDirection::Down,
        };
        let start = self.tree.find(from)?;
        let shown = &self.tree.boxes[start as usize];
        let here = self.layout.boxes[start as usize].center();
        let offset = |index: u32| {
            let there = self.layout.boxes[index as usize].center();
            let x = there.x - here.x;
            let y = there.y - here.y;
            if self.view.is_sideways { (y, x) } else { (x, y) }
        };
        let nearest = |candidates: &mut dyn Iterator<Item = (u32, f64)>| {
            candidates.filter(|&(index, _)| index != start).min_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, _)| index)
        };
        let along = |forwards: bool| {
            let links = self.tree.links.iter().filter(|link| start == if forwards { link.from } else { link.to });
            nearest(&mut links.map(|link| {
                let other = if forwards { link.to } else { link.from };
                let detour = if matches!(link.dependency.flow, Flow::Data | Flow::Memory) { 0.0 } else { 1e9 };
                (other, offset(other).0.abs() + offset(other).1.abs() / 4.0 + detour)
            }))
        };
        let beside = |side: f64| {
            let siblings = (0..).zip(&self.tree.boxes).filter(|(_, other)| other.parent == shown.parent);
            let on_side = siblings.map(|(index, _)| (index, offset(index))).filter(|(_, (x, _))| x * side > 1.0);
            nearest(&mut on_side.map(|(index, (x, y))| (index, x.abs() + 4.0 * y.abs())))
        };
        let found = match direction {
            TraceDirection::Up => along(false).or(shown.parent),
            TraceDirection::Down if shown.open == Some(true) => Some(start + 1),
            TraceDirection::Down => along(true).or_else(|| self.leave_downwards(start)),
            TraceDirection::Left => beside(-1.0),
            TraceDirection::Right => beside(1.0),
        };
        found.map(|index| self.tree.boxes[index as usize].key)
    }

    /// From the end of a region, on to a user of the op around it.
    fn leave_downwards(&self, start: u32) -> Option<u32> {
        let parent = |&index: &u32| self.tree.boxes[index as usize].parent;
        let mut around = std::iter::successors(parent(&start), parent);
        around.find_map(|around| self.tree.links.iter().find(|link| link.from == around)).map(|link| link.to)
    }
}
