//! Packs unconnected things in reading order, into about the shape of a screen.

use super::{Point, Size};

pub(super) const SPACING: f64 = 24.0;
const ASPECT: f64 = 1.6;

/// The top left corner of each, and the size of the whole.
pub(super) fn pack(sizes: &[Size]) -> (Vec<Point>, Size) {
    let area: f64 = sizes.iter().map(|size| (size.width + SPACING) * (size.height + SPACING)).sum();
    let widest = sizes.iter().map(|size| size.width).fold(0.0, f64::max);
    let tallest = sizes.iter().map(|size| size.height).fold(0.0, f64::max);
    let by_area = [1.0, 0.7, 0.85, 1.15, 1.3, 1.5, 1.8, 2.4].map(|factor| factor * (area * ASPECT).sqrt());
    let by_first_shelf = sizes.iter().take(8).scan(0.0, |right, size| {
        *right += size.width + SPACING;
        Some(*right)
    });
    // What fits a screen at a large scale is good, and so is what wastes little room.
    let badness = |size: Size| (size.width / ASPECT).max(size.height) + 1.2 * (size.width * size.height).sqrt();
    (by_area.into_iter().chain(by_first_shelf))
        .flat_map(|width| [0.0, 1.0, 1.2, 1.5].map(|height| shelve(sizes, width.max(widest), height * tallest)))
        .min_by(|a, b| badness(a.1).total_cmp(&badness(b.1)))
        .unwrap_or_default()
}

/// Fills shelves from left to right. Things are stacked where that leaves their shelf no higher than it is, or than
/// `first_height` for the first shelf.
fn shelve(sizes: &[Size], width: f64, first_height: f64) -> (Vec<Point>, Size) {
    let mut whole = Size::default();
    let mut shelf_top = 0.0;
    let mut shelf_bottom = first_height;
    // The column being filled: the next free corner, and its right side.
    let mut next = Point::default();
    let mut right = -SPACING;
    let corners = sizes.iter().map(|size| {
        let stacks = next.y + size.height <= shelf_bottom && next.x + size.width <= width;
        if !stacks {
            if right + SPACING + size.width > width {
                (shelf_top, shelf_bottom, right) = (whole.height + SPACING, whole.height, -SPACING);
            }
            next = Point { x: right + SPACING, y: shelf_top };
        }
        let corner = next;
        next.y += size.height + SPACING;
        right = right.max(corner.x + size.width);
        shelf_bottom = shelf_bottom.max(corner.y + size.height);
        whole = Size { width: whole.width.max(right), height: whole.height.max(corner.y + size.height) };
        corner
    });
    (corners.collect(), whole)
}
