//! Draws one container: its connected parts, packed, below a header that entering wires go round.

use super::curves::bend_height;
use super::flat::{CellRole, Flat, FlatDrawing, FlatWire, Path, RouteStep, Waypoint};
use super::pack::{SPACING, pack};
use super::ports::PITCH;
use super::sets::Sets;
use super::{Point, Size, layered};
use crate::view::buckets::Buckets;
use crate::{Cancelled, Progress};

/// More cells than this do not get the first row that they ask for: it would be all long wires.
const MOST_IN_FIRST_ROW: usize = 8;
/// A container may grow this much wider to let wires past its title without a bend.
const MOST_WIDENING: f64 = 150.0;

/// Everything that a container's drawing depends on.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct ContainerPlan {
    pub contents: Flat,
    /// The least width, and the height.
    pub header: Size,
    pub title_width: f64,
    pub padding: f64,
    /// Whether it is to be mirrored in the diagonal, so that its header is on its left.
    pub is_turned: bool,
    pub thorough: bool,
}

/// A connected part of a container, with the container's numbers for its cells and wires.
struct Component<'a> {
    cells: &'a [u32],
    wires: &'a [u32],
    drawing: FlatDrawing,
}

impl ContainerPlan {
    /// In the result, gates lie on the border and their wires reach it.
    pub(super) fn draw(&self, progress: &Progress) -> Result<FlatDrawing, Cancelled> {
        let Flat { cells, wires } = &self.contents;
        let first_row = cells.iter().filter(|cell| cell.role == CellRole::First).count() <= MOST_IN_FIRST_ROW;
        let (part_of, count) = self.connected(first_row).numbered();
        let cells_of = Buckets::of(count, part_of.iter().copied());
        let wires_of = Buckets::of(count, wires.iter().map(|wire| part_of[wire.from.cell as usize]));
        let mut renamed = vec![0; cells.len()];
        let mut parts = Vec::with_capacity(count);
        for part in 0..count as u32 {
            let mut flat = Flat::default();
            for (&cell, name) in cells_of[part].iter().zip(0..) {
                renamed[cell as usize] = name;
                let mut cell = cells[cell as usize];
                cell.role = if cell.role == CellRole::First && !first_row { CellRole::Free } else { cell.role };
                flat.cells.push(cell);
            }
            flat.wires.extend(wires_of[part].iter().map(|&wire| {
                let mut wire: FlatWire = wires[wire as usize];
                (wire.from.cell, wire.to.cell) = (renamed[wire.from.cell as usize], renamed[wire.to.cell as usize]);
                wire
            }));
            let drawing = match (&flat.cells[..], flat.wires.is_empty()) {
                ([only], true) => {
                    FlatDrawing { size: only.size, corners: vec![Point::default()], ..FlatDrawing::default() }
                }
                _ => layered::draw(&flat, self.thorough, progress)?,
            };
            parts.push(Component { cells: &cells_of[part], wires: &wires_of[part], drawing });
        }
        let gated = cells.iter().position(|cell| cell.role.is_gate()).map(|gate| part_of[gate] as usize);
        let (corners, size) = arrange(&parts, gated, self.is_turned);
        Ok(self.frame(&parts, &corners, size))
    }

    /// What is wired together, and all that has a row to keep.
    fn connected(&self, first_row: bool) -> Sets {
        let Flat { cells, wires } = &self.contents;
        let mut sets = Sets::new(cells.len());
        wires.iter().for_each(|wire| sets.join(wire.from.cell, wire.to.cell));
        let mut anchor = None;
        for (cell, at) in cells.iter().zip(0..) {
            if cell.role != CellRole::Free && (cell.role != CellRole::First || first_row) {
                sets.join(*anchor.get_or_insert(at), at);
            }
        }
        sets
    }

    /// Puts the packed parts below the header, and leads their wires on to the border.
    fn frame(&self, parts: &[Component], part_corners: &[Point], inner: Size) -> FlatDrawing {
        let Flat { cells, wires } = &self.contents;
        let mut corners = vec![Point::default(); cells.len()];
        for (part, &origin) in parts.iter().zip(part_corners) {
            part.cells.iter().zip(&part.drawing.corners).for_each(|(&cell, &at)| corners[cell as usize] = origin + at);
        }
        let mut entries: Vec<usize> = (0..cells.len()).filter(|&cell| cells[cell].role == CellRole::Entry).collect();
        entries.sort_by(|&a, &b| corners[a].x.total_cmp(&corners[b].x));

        let (beside, above, clear_of_title) = match self.is_turned {
            true => (self.header.width, 0.0, self.header.width),
            false => (0.0, self.header.height, self.title_width + PITCH / 2.0),
        };
        let mut width = self.header.width.max(beside + inner.width + 2.0 * self.padding);
        let mut left = (width + beside - inner.width) / 2.0;
        if let Some(needed) = entries.first().map(|&first| clear_of_title - corners[first].x)
            && needed > left
            && needed + inner.width + self.padding <= width + MOST_WIDENING
        {
            (left, width) = (needed, width.max(needed + inner.width + self.padding));
        }
        let mut free = clear_of_title;
        let mut detour = 0.0f64;
        let on_border: Vec<f64> = (entries.iter().map(|&entry| left + corners[entry].x))
            .map(|inside| {
                let x = inside.max(free);
                (free, detour) = (x + PITCH, detour.max(bend_height(x - inside)));
                x
            })
            .collect();
        width = width.max(on_border.last().map_or(0.0, |last| last + PITCH));
        let top = above + if detour > 0.0 { self.padding.max(detour.ceil() + 7.0) } else { self.padding };
        let shift = Point { x: left, y: top };
        let height = (top + inner.height + self.padding).max(self.header.height);

        for (corner, cell) in corners.iter_mut().zip(cells) {
            *corner =
                Point { x: corner.x + left, y: if cell.role == CellRole::Exit { height } else { corner.y + top } };
        }
        entries.iter().zip(on_border).for_each(|(&entry, x)| corners[entry] = Point { x, y: 0.0 });
        let mut paths = vec![Path::default(); wires.len()];
        let mut waypoints = Vec::with_capacity(parts.iter().map(|part| part.drawing.waypoints.len()).sum());
        let flow = |at: Point| Waypoint { at, step: RouteStep::Flow };
        for (part, &corner) in parts.iter().zip(part_corners) {
            let origin = corner + shift;
            for (&at, path) in part.wires.iter().zip(&part.drawing.paths) {
                let (from, to) = (wires[at as usize].from.cell as usize, wires[at as usize].to.cell as usize);
                let first = waypoints.len() as u32;
                let inside = part.drawing.waypoints_of(path);
                if cells[from].role == CellRole::Entry {
                    let below_header = Point { y: above, ..corners[from] };
                    let in_line = Point { x: origin.x + inside[0].at.x, y: above + detour };
                    waypoints.extend([corners[from], below_header, in_line].map(flow));
                }
                waypoints.extend(inside.iter().map(|point| Waypoint { at: origin + point.at, ..*point }));
                if cells[to].role == CellRole::Exit {
                    waypoints.push(flow(corners[to]));
                }
                let label = path.label.map(|label| origin + label);
                paths[at as usize] = Path { waypoints: first..waypoints.len() as u32, label, ..*path };
            }
        }
        FlatDrawing { size: Size { width, height }, corners, paths, waypoints }
    }
}

/// The part with the gates needs a free way to the top and the bottom, so the others are packed beside it.
fn arrange(parts: &[Component], gated: Option<usize>, is_turned: bool) -> (Vec<Point>, Size) {
    let pack = |sizes: &[Size]| match is_turned {
        true => {
            let (corners, size) = pack(&sizes.iter().map(|size| size.turned()).collect::<Vec<_>>());
            (corners.into_iter().map(Point::turned).collect(), size.turned())
        }
        false => pack(sizes),
    };
    let mut sizes: Vec<Size> = parts.iter().map(|part| part.drawing.size).collect();
    if let [only] = sizes[..] {
        return (vec![Point::default()], only);
    }
    let Some(gated) = gated else { return pack(&sizes) };
    let own = sizes.remove(gated);
    let (mut corners, rest) = pack(&sizes);
    // On the right, its wires are more likely to miss the title.
    corners.insert(gated, Point { x: rest.width + SPACING, y: 0.0 });
    (corners, Size { width: rest.width + SPACING + own.width, height: own.height.max(rest.height) })
}
