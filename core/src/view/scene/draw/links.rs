//! Edges: their lines, arrowheads, labels and tags.

use super::boxes::{ARROW_CLEARANCE, BADGE_HEIGHT, badge_width};
use super::{Detail, Pass};
use crate::view::graph::shorten;
use crate::view::scene::build::{LABEL_LINE, LABEL_PADDING};
use crate::view::scene::fonts::TextStyle;
use crate::view::scene::{Point, Rect, Stroke};
use crate::wording::counted;

impl Pass<'_> {
    pub(super) fn draw_links(&mut self, links: &[u32]) {
        let styled =
            |&link: &u32| (self.picture.link_style(link as usize, self.hovered), self.scene.stretches(link as usize));
        let mut links: Vec<_> = links.iter().map(styled).collect();
        // Edges that stand out go on top, and those that share the most of a trunk follow each other.
        let bits = |point: &Point| (point.x.to_bits(), point.y.to_bits());
        links.sort_by(|(a, (a_points, _)), (b, (b_points, _))| {
            a.layer.cmp(&b.layer).then_with(|| a_points.iter().map(bits).cmp(b_points.iter().map(bits)))
        });
        let mut last: (Option<Stroke>, &[Point]) = (None, &[]);
        for (style, (first, second)) in links {
            // A trunk drawn again for each edge would look bolder, and lose its dashes.
            let shared = first.iter().zip(last.1).take_while(|(a, b)| a == b && last.0 == Some(style.stroke)).count();
            let own = &first[shared.saturating_sub(1).min(first.len().saturating_sub(2))..];
            last = (Some(style.stroke), first);
            self.fade(style.faded);
            let stroke = if self.detail == Detail::Blocks {
                Stroke { color: style.stroke.color.mix(self.palette.canvas, 0.3), ..style.stroke }
            } else {
                style.stroke
            };
            if second.is_some() && shared < first.len() {
                self.canvas.line(own, stroke);
            }
            self.draw_arrow(second.unwrap_or(own), stroke);
        }
    }

    fn draw_arrow(&mut self, points: &[Point], stroke: Stroke) {
        let ([.., before, tip], Detail::Shapes | Detail::Titles | Detail::Full) = (points, self.detail) else {
            return self.canvas.line(points, stroke);
        };
        let (before, tip) = (*before, *tip);
        let length = 5.5 + stroke.width;
        let half_width = 2.4 + 0.6 * stroke.width;
        let stretch = before.distance_to(tip).max(f64::MIN_POSITIVE);
        let base = tip.towards(before, length / stretch);
        let (across_x, across_y) =
            ((tip.y - before.y) / stretch * half_width, (before.x - tip.x) / stretch * half_width);
        // The line stops inside the head, or it would blunt the tip.
        let mut shaft = smallvec::SmallVec::<[Point; 32]>::from_slice(points);
        shaft[points.len() - 1] = tip.towards(before, (0.8 * length / stretch).min(1.0));
        self.canvas.line(&shaft, stroke);
        self.canvas.triangle([tip, base.moved(across_x, across_y), base.moved(-across_x, -across_y)], stroke.color);
    }

    pub(super) fn draw_link_texts(&mut self, index: usize) {
        let link = &self.scene.tree.links[index];
        let style = self.picture.link_style(index, self.hovered);
        let source = link.from as usize;
        if let Some(center) = self.scene.layout.routes[index].label {
            let mark = link.value().and_then(|value| self.picture.value_mark(value));
            self.fade(self.picture.emphasis[source].untraced || mark.map_or(style.faded, |mark| mark.dimmed));
            let ink = mark.and_then(|mark| mark.tint).map(|tint| self.palette.ink(tint));
            let lines = [
                self.scene.labels[index].as_deref().map(|text| (text, self.palette.muted)),
                mark.and_then(|mark| mark.badge.as_deref()).map(|text| (text, ink.unwrap_or(self.palette.text))),
                mark.and_then(|mark| mark.remark.as_deref()).map(|text| (text, ink.unwrap_or(self.palette.text))),
            ];
            // Only a quantized value has room kept for a second line; any other must stay clear of its box.
            let has_room =
                link.value().is_some_and(|value| self.scene.graph().module().value(value).ty().quant().is_some());
            let rise = if has_room { LABEL_LINE / 2.0 } else { LABEL_LINE / 4.0 };
            let mut at = center.moved(0.0, if lines.iter().flatten().count() > 1 { -rise } else { 0.0 });
            for (text, ink) in lines.into_iter().flatten() {
                let patch = Rect::around(at, TextStyle::LABEL.width(text) + 2.0 * LABEL_PADDING, LABEL_LINE + 0.5);
                self.canvas.rect(patch, 0.0, self.picture.ground(source), None);
                self.canvas.centered_text(at, text, TextStyle::LABEL, ink);
                at.y += LABEL_LINE;
            }
        }
        self.fade(style.faded);
        if let Some(tags) = self.scene.stub_tags(index) {
            let name = match link.value() {
                Some(value) => shorten(&format!("%{}", self.scene.graph().module().value(value).name()), 9),
                None => counted(link.values as usize, "edge"),
            };
            for tag in tags.map(|tag| tag.expand(-1.0)) {
                self.canvas.rect(
                    tag,
                    tag.height / 2.0,
                    self.palette.surface,
                    Some(Stroke::solid(0.75, style.stroke.color)),
                );
                self.canvas.centered_text(tag.center(), &name, TextStyle::TAG, self.palette.muted);
            }
        }
        let (first, second) = self.scene.stretches(index);
        if let (Some(mark), Some(tip)) = (self.picture.link_mark(index), second.unwrap_or(first).last()) {
            // Before the heads of the box's arrows, and on the side away from the others.
            let middle = self.scene.layout.boxes[link.to as usize].center();
            let side = |own: f64, middle: f64| if own < middle { -1.0 } else { 1.0 };
            let half_width = mark.badge.as_deref().map_or(0.0, badge_width) / 2.0;
            let center = match self.scene.view().is_sideways {
                true => tip.moved(-half_width - ARROW_CLEARANCE, side(tip.y, middle.y) * (BADGE_HEIGHT / 2.0 + 3.0)),
                false => {
                    tip.moved(side(tip.x, middle.x) * (half_width + 4.0), -BADGE_HEIGHT / 2.0 - ARROW_CLEARANCE - 1.0)
                }
            };
            self.draw_badge_in_bounds(center, mark);
        }
    }
}
