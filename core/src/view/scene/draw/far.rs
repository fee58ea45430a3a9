//! The view from far away, at a cost bounded by the output's size and not by the graph's.

use super::Pass;
use crate::view::scene::fonts::TextStyle;
use crate::view::scene::index::IndexedRect;
use crate::view::scene::{Color, Font, Point, Rect, Stroke};

/// Boxes that together fit in this many output units are one block.
const GRAIN: f64 = 5.0;
/// Only the longest edges are drawn where there would be more.
const MOST_LINKS: usize = 1000;
/// Past this many, boxes that stand out are no longer ringed one by one.
const MOST_RINGS: usize = 2000;
const SIGNPOST_SIZE: f64 = 11.0;
/// In an output as small as a minimap, a title would hide the graph.
const LEAST_SIGNPOSTED_WIDTH: f64 = 260.0;

impl Pass<'_> {
    pub(super) fn draw_from_afar(&mut self) {
        let index = self.scene.spatial();
        let area = self.viewport.area;
        let zoom = self.viewport.zoom;
        let mut frames = index.frames.within(area);
        frames.retain(|&frame| self.scene.layout.boxes[frame as usize].height * zoom >= 2.0 * GRAIN);
        for &frame in &frames {
            let style = self.picture.box_style(frame as usize);
            let rect = self.scene.layout.boxes[frame as usize];
            self.fade(style.faded);
            self.canvas.block(rect.expand(1.0 / zoom), 0.0, style.outline.color);
            self.canvas.block(rect, 0.0, style.fill);
        }
        let overview = index.overview(area, GRAIN / zoom);
        self.draw_long_links(overview.links);
        for (leaf, hull) in overview.leaves {
            let style = self.picture.box_style(leaf as usize);
            self.fade(style.faded);
            self.canvas.block(hull, 1.25, style.fill.mix(style.hue, 0.5));
        }
        self.fade(false);
        let visible = self.picture.notable.iter().map(|&index| index as usize);
        for index in visible.filter(|&index| self.scene.layout.boxes[index].intersects(area)).take(MOST_RINGS) {
            let rect = self.scene.layout.boxes[index];
            let emphasis = self.picture.emphasis[index];
            let color = match (emphasis.selected, emphasis.found) {
                (true, _) => self.palette.selection,
                (_, true) => self.palette.found,
                _ => self.picture.box_style(index).hue,
            };
            if self.scene.tree.boxes[index].open == Some(true) {
                self.canvas.rect(rect, 0.0, Color::CLEAR, Some(Stroke::solid(2.5, color)));
            } else {
                self.canvas.block(rect, 4.0, color);
            }
        }
        self.draw_signposts(&frames);
    }

    fn draw_long_links(&mut self, mut links: Vec<IndexedRect>) {
        let length = |&(_, hull): &IndexedRect| hull.width.max(hull.height);
        links.retain(|link| length(link) * self.viewport.zoom >= GRAIN / 2.0);
        if links.len() > MOST_LINKS {
            links.select_nth_unstable_by(MOST_LINKS, |a, b| length(b).total_cmp(&length(a)));
            links.truncate(MOST_LINKS);
        }
        self.draw_links(&links.into_iter().map(|(link, _)| link).collect::<Vec<_>>());
    }

    /// Titles at a size that can be read, on those containers that have room for one.
    pub(super) fn draw_signposts(&mut self, frames: &[u32]) {
        const MOST: usize = 150;
        let zoom = self.viewport.zoom;
        if self.viewport.area.width * zoom < LEAST_SIGNPOSTED_WIDTH {
            return;
        }
        let style = TextStyle { font: Font::Strong, size: SIGNPOST_SIZE / zoom };
        let mut taken: Vec<Rect> = Vec::new();
        for index in frames.iter().map(|&index| index as usize) {
            let rect = self.scene.layout.boxes[index];
            let caption = &self.scene.cards[index].caption;
            let title = &caption.title[caption.prefix..];
            let width = style.width(title) + 8.0 / zoom;
            let sign = Rect { x: rect.x + self.slide(index, width), y: rect.y, width, height: 16.0 / zoom };
            let fits = sign.width <= rect.width && 2.0 * sign.height <= rect.height;
            if fits
                && taken.len() < MOST
                && sign.intersects(self.viewport.area)
                && !taken.iter().any(|other| other.intersects(sign))
            {
                let look = self.picture.box_style(index);
                self.fade(look.faded);
                self.canvas.rect(sign.expand(-1.0 / zoom), 3.0 / zoom, look.fill, None);
                self.canvas.text(Point { x: sign.x + 4.0 / zoom, y: sign.center().y }, title, style, look.title);
                taken.push(sign);
            }
        }
    }
}
