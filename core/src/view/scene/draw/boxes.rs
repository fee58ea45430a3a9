//! Boxes: their shape, rings, texts, constants and badge.

use super::style::BoxStyle;
use super::{Detail, Pass};
use crate::view::graph::{BoxKey, BoxKind, ConstantRow, Container, Tag};
use crate::view::scene::card::{self, GAP, MARGIN, PLOT_WIDTH, PREFIX_GAP, ROW_PADDING, TAG_PADDING, TOGGLE_WIDTH};
use crate::view::scene::fonts::TextStyle;
use crate::view::scene::overlay::is_sign;
use crate::view::scene::{Color, Font, Hit, Mark, Point, Rect, Stroke, Tint};

pub(super) const BADGE_HEIGHT: f64 = 14.0;
/// How far from the tip of an arrow a badge keeps, to leave its head clear.
pub(super) const ARROW_CLEARANCE: f64 = 7.0;
/// How far a badge may reach past the scene. An exported page has a wider margin.
const OVERHANG: f64 = 16.0;

pub(super) fn badge_width(text: &str) -> f64 {
    if is_sign(text) { BADGE_HEIGHT + 2.0 } else { TextStyle::BADGE.width(text) + 9.0 }
}

impl Pass<'_> {
    fn is_hovered(&self, key: BoxKey) -> bool {
        matches!(self.hovered, Some(Hit::Box(hovered) | Hit::Toggle(hovered)) if hovered == key)
    }

    pub(super) fn draw_box(&mut self, index: usize) {
        let shown = &self.scene.tree.boxes[index];
        let rect = self.scene.layout.boxes[index];
        let mut style = self.picture.box_style(index);
        let emphasis = self.picture.emphasis[index];
        self.fade(false);
        if emphasis.found {
            self.canvas.rect(rect.expand(4.5), style.radius + 4.5, self.palette.found, None);
        }
        self.fade(style.faded);
        // The pointer is nearly always in some open container, which is no news.
        if self.is_hovered(shown.key) && shown.open != Some(true) {
            style.outline = Stroke { width: style.outline.width.max(1.5), color: style.hue, ..style.outline };
        }
        // A second sheet behind: there is more here than shows.
        let sheets = match (shown.kind, shown.open) {
            (BoxKind::Container(Container::Repeat), Some(false)) => &[(7.0, 4.0), (3.5, 2.0)][..],
            (BoxKind::Container(Container::Replicate), _) | (_, Some(false)) => &[(3.5, 3.5)],
            _ => &[],
        };
        for (right, down) in sheets {
            let sheet = Rect { x: rect.x + right, y: rect.y + down, ..rect };
            self.canvas.rect(sheet, style.radius, style.fill, Some(Stroke::solid(1.0, style.outline.color)));
        }
        self.canvas.rect(rect, style.radius, style.fill, Some(style.outline));
        if self.detail >= Detail::Titles {
            self.draw_title(index, &style);
            self.draw_picker(index, &style);
        }
        if self.detail == Detail::Full {
            self.draw_body(index, &style);
        }
        if emphasis.selected {
            self.draw_selection(rect.expand(3.0), style.radius + 3.0);
        }
    }

    fn draw_selection(&mut self, rect: Rect, radius: f64) {
        self.fade(false);
        self.canvas.rect(rect, radius, Color::CLEAR, Some(Stroke::solid(2.0, self.palette.selection)));
    }

    /// How far right of its place the heading of an open box is drawn, to stay in sight while the box is.
    pub(super) fn slide(&self, index: usize, heading_width: f64) -> f64 {
        let shown = &self.scene.tree.boxes[index];
        let rect = self.scene.layout.boxes[index];
        if shown.open == Some(true) {
            (self.viewport.area.x - rect.x).min(rect.width - heading_width).max(0.0)
        } else {
            0.0
        }
    }

    fn draw_title(&mut self, index: usize, style: &BoxStyle) {
        let shown = &self.scene.tree.boxes[index];
        let rect = self.scene.layout.boxes[index];
        let card = &self.scene.cards[index];
        let (prefix, name) = card.caption.title.split_at(card.caption.prefix);
        let mut at = Point { x: rect.x + MARGIN, y: rect.y + card.title_height / 2.0 };
        match shown.open {
            Some(open) => {
                let is_hovered = self.hovered == Some(Hit::Toggle(shown.key));
                let corners =
                    if open { [(0.0, -2.5), (8.0, -2.5), (4.0, 3.5)] } else { [(1.5, -4.0), (7.5, 0.0), (1.5, 4.0)] };
                let color = if is_hovered { self.palette.selection } else { style.hue };
                self.canvas.triangle(corners.map(|(x, y)| at.moved(x, y)), color);
                at.x += self.slide(index, card.size.width) + TOGGLE_WIDTH;
            }
            None if card.is_one_line => at = rect.center().moved(-card.text_width / 2.0, 0.0),
            None => {}
        }
        // Texts of two sizes share a baseline.
        let drop = (card.title_style.size - TextStyle::DETAIL.size) * Font::BASELINE;
        at = self.canvas.text(at.moved(0.0, drop), prefix, TextStyle::DETAIL, self.palette.muted).moved(0.0, -drop);
        at = self.canvas.text(at.moved(PREFIX_GAP, 0.0), name, card.title_style, style.title);
        if let Some(sign) = card::sign(shown.kind) {
            at = self.canvas.text(at.moved(GAP, 0.0), sign, card.title_style, style.hue);
        }
        if self.detail < Detail::Full {
            return;
        }
        if let Some(line) = card.caption.details.first().filter(|_| card.is_one_line) {
            at = self.canvas.text(at.moved(GAP, drop), line, TextStyle::DETAIL, self.palette.muted).moved(0.0, -drop);
        }
        for &tag in &card.caption.tags {
            let hue = match tag {
                Tag::Island => self.palette.container(Container::Island),
                Tag::Outside => self.palette.tint(Tint::Neutral),
                Tag::Approximate | Tag::Differs | Tag::Odd(_) => self.palette.tint(Tint::Warning),
                Tag::Damaged | Tag::Undefined => self.palette.tint(Tint::Bad),
            };
            let width = TextStyle::TAG.width(&card::tag_text(tag)) + 2.0 * TAG_PADDING;
            let pill = Rect { x: at.x + GAP, y: at.y - 6.0, width, height: 13.0 };
            self.canvas.rect(
                pill,
                6.5,
                self.palette.surface,
                Some(Stroke::solid(0.75, self.palette.surface.mix(hue, 0.5))),
            );
            self.canvas.centered_text(
                pill.center(),
                &card::tag_text(tag),
                TextStyle::TAG,
                hue.mix(self.palette.text, 0.3),
            );
            at.x = pill.right();
        }
    }

    fn draw_body(&mut self, index: usize, style: &BoxStyle) {
        let rect = self.scene.layout.boxes[index];
        let card = &self.scene.cards[index];
        let indent =
            self.scene.tree.boxes[index].open.map_or(0.0, |_| self.slide(index, card.size.width) + TOGGLE_WIDTH);
        let name = card.caption.name.iter().map(|name| (name, TextStyle::NAME, self.palette.text));
        let details = card.caption.details.iter().map(|detail| (detail, TextStyle::DETAIL, self.palette.muted));
        for (line, (text, style, ink)) in name.chain(details).enumerate().filter(|_| !card.is_one_line) {
            self.canvas.text(card.line_start(rect, line).moved(indent, 0.0), text, style, ink);
        }
        for (position, row) in card.caption.rows.iter().enumerate() {
            self.fade(style.faded);
            self.draw_row(row, card.row_rect(rect, position), style);
        }
    }

    fn draw_row(&mut self, row: &ConstantRow, rect: Rect, around: &BoxStyle) {
        let palette = self.palette;
        let overlay = self.picture.look().overlay.as_deref();
        let own =
            row.ops().filter_map(|op| overlay?.op(op)).reduce(|a, b| if b.compare_gravity(a).is_gt() { b } else { a });
        let value =
            self.scene.graph().module().op(row.op).result(0).and_then(|value| self.picture.value_mark(value.id()));
        let mark = own.or(value);
        let style = BoxStyle::marked(palette, mark);
        // A marked constant stands out even in a dimmed user.
        self.fade(
            mark.map_or(around.faded, |mark| mark.dimmed) || around.faded && self.picture.look().traced.is_some(),
        );
        let stands_out = mark.is_some_and(|mark| match mark.tint {
            None | Some(Tint::Category(_) | Tint::Neutral) => mark.strong,
            // That all is well with a constant is news only if the mark has something to say.
            Some(Tint::Good) => mark.strong || mark.badge.is_some(),
            Some(_) => true,
        });
        let fill = if stands_out { style.fill } else { palette.surface.mix(around.fill, 0.2) };
        let hover = self.is_hovered(BoxKey::of_op(row.op)).then(|| Stroke::solid(1.0, around.hue));
        self.canvas.rect(rect, 3.5, fill, hover.or(stands_out.then_some(style.outline)));

        let start = Point { x: rect.x + ROW_PADDING, y: rect.center().y };
        let name_end = self.canvas.text(start, &row.operand, TextStyle::LABEL, palette.muted);
        let mut right = rect.right() - ROW_PADDING;
        let text_end = self.canvas.text(name_end.moved(GAP, 0.0), &row.text, TextStyle::LABEL, palette.text);
        if let Some(bars) = value.and_then(|mark| mark.plot.as_ref()) {
            self.draw_bars(
                Rect { x: right - PLOT_WIDTH, y: rect.y + 3.0, width: PLOT_WIDTH, height: rect.height - 6.0 },
                bars,
                style.hue,
            );
            right -= PLOT_WIDTH + GAP;
        }
        if let Some(badge) = [own, value].into_iter().flatten().find_map(|mark| mark.badge.as_deref()) {
            let room = right - text_end.x + 1.0;
            let mut forms = [badge, badge.split(' ').next().unwrap_or_default()].into_iter();
            if let Some(text) =
                forms.find(|text| TextStyle::LABEL.width(text) <= room && (text.len() == badge.len() || is_sign(text)))
            {
                let start = Point { x: right - TextStyle::LABEL.width(text) + 1.0, ..start };
                let tint = mark.and_then(|mark| mark.tint).unwrap_or(Tint::Neutral);
                self.canvas.text(start, text, TextStyle::LABEL, palette.ink(tint));
            }
        }
        if row.ops().any(|op| self.picture.selected_rows.contains(&op)) {
            self.draw_selection(rect, 3.5);
        }
    }

    fn draw_bars(&mut self, area: Rect, bars: &[f32], hue: Color) {
        let step = area.width / bars.len() as f64;
        for (index, &bar) in bars.iter().enumerate() {
            let height = (area.height * f64::from(bar)).max(0.75);
            let bar = Rect { x: area.x + step * index as f64, y: area.bottom() - height, width: step * 0.75, height };
            self.canvas.rect(bar, 0.0, self.palette.surface.mix(hue, 0.7), None);
        }
    }

    pub(super) fn draw_box_badge(&mut self, index: usize) {
        let Some(mark) = self.picture.box_mark(index) else { return };
        let Some(text) = &mark.badge else { return };
        let rect = self.scene.layout.boxes[index];
        let width = badge_width(text);
        self.fade(mark.dimmed || self.picture.emphasis[index].untraced);
        // Right of the arrows that come in, even if it then overhangs.
        let tips = self.scene.tips_on(index).filter(|tip| tip.y < rect.y + 1.0);
        let x = tips.map(|tip| tip.x + ARROW_CLEARANCE).fold((rect.right() - width + 3.0).max(rect.x), f64::max);
        self.draw_badge_in_bounds(Point { x: x + width / 2.0, y: rect.y - 2.0 }, mark);
    }

    /// Moves a badge sideways where an export would cut it off.
    pub(super) fn draw_badge_in_bounds(&mut self, center: Point, mark: &Mark) {
        let room = self.scene.bounds().expand(OVERHANG);
        let half = mark.badge.as_deref().map_or(0.0, badge_width) / 2.0;
        self.draw_badge(Point { x: center.x.min(room.right() - half).max(room.x + half), ..center }, mark);
    }

    pub(super) fn draw_badge(&mut self, center: Point, mark: &Mark) {
        let Some(text) = &mark.badge else { return };
        let hue = self.palette.tint(mark.tint.unwrap_or(Tint::Neutral)).mix(self.palette.text, 0.12);
        let (ground, ink) = hue.with_ink();
        self.canvas.rect(Rect::around(center, badge_width(text), BADGE_HEIGHT), BADGE_HEIGHT / 2.0, ground, None);
        let (style, rise) = if is_sign(text) { (TextStyle::SIGN, 0.6) } else { (TextStyle::BADGE, 0.0) };
        self.canvas.centered_text(center.moved(0.0, -rise), text, style, ink);
    }
}
