//! The size of a box, and where each of its texts goes.

use std::borrow::Cow;

use super::fonts::TextStyle;
use super::picker::{self, Picker};
use super::quant_labels;
use super::{Point, Rect};
use crate::ir::Module;
use crate::ops::Family;
use crate::view::graph::{BoxKind, Caption, Container, Shown, Tag};
use crate::view::layout::Size;

pub(super) const MARGIN: f64 = 11.0;
pub(super) const DETAIL_HEIGHT: f64 = 13.0;
/// The room for `▸` or `▾` before a container's title.
pub(super) const TOGGLE_WIDTH: f64 = 13.0;
pub(super) const PREFIX_GAP: f64 = 0.75;
pub(super) const GAP: f64 = 7.0;
pub(super) const TAG_PADDING: f64 = 4.0;
pub(super) const PLOT_WIDTH: f64 = 32.0;
pub(super) const ROW_PADDING: f64 = MARGIN - ROW_INSET;
const ROW_HEIGHT: f64 = 17.0;
const ROW_GAP: f64 = 2.0;
const ROW_INSET: f64 = 4.0;
/// Every row has this much room for an overlay's sign.
const SIGN_WIDTH: f64 = 12.0;
const LEAST_WIDTH: f64 = 56.0;
/// Details narrower than this follow the title of a constant or an open container.
const SHORT_DETAILS: f64 = 70.0;
const ARROW_SPACING: f64 = 20.0;
/// A box grows no wider than this for the sake of its arrows.
const WIDEST_FOR_ARROWS: f64 = 600.0;
/// Details wrap where a line would be wider than this and than the title.
const WRAP_WIDTH: f64 = 170.0;

/// A caption, measured. Its details are now whole lines.
pub(crate) struct Card {
    pub caption: Caption,
    /// The whole box of a leaf; the header of an open container.
    pub size: Size,
    /// The widest line, without margins.
    pub(super) text_width: f64,
    pub(super) title_style: TextStyle,
    /// The height of the line that holds the title.
    pub(super) title_height: f64,
    /// Whether the title's line is all there is, with any details on it.
    pub(super) is_one_line: bool,
    pub(super) picker: Option<Picker>,
}

pub(super) fn tag_text(tag: Tag) -> Cow<'static, str> {
    Cow::Borrowed(match tag {
        Tag::Island => "island",
        Tag::Approximate => "≈ approximate",
        Tag::Damaged => "⚠ damaged",
        Tag::Undefined => "⚠ undefined",
        Tag::Outside => "outside",
        Tag::Differs => "differs",
        Tag::Odd(1) => "1 differs",
        Tag::Odd(count) => return format!("{count} differ").into(),
    })
}

/// A sign after the title, so that colour is not all that tells a loop from a branch.
pub(super) fn sign(kind: BoxKind) -> Option<&'static str> {
    (kind == BoxKind::Container(Container::Loop)).then_some("↻")
}

fn join_lines(details: Vec<String>, room: f64) -> Vec<String> {
    let mut lines: Vec<String> = Vec::with_capacity(details.len());
    for detail in details {
        match lines.last_mut() {
            Some(line) if TextStyle::DETAIL.width(line) + TextStyle::DETAIL.width(&detail) + GAP <= room => {
                line.push_str(" · ");
                line.push_str(&detail);
            }
            _ => lines.push(detail),
        }
    }
    lines
}

impl Card {
    pub(super) fn new(mut caption: Caption, shown: &Shown, layers: usize, module: &Module) -> Self {
        let is_minor = !matches!(shown.kind, BoxKind::Op | BoxKind::Container(_))
            || matches!(shown.kind, BoxKind::Container(Container::Region | Container::Block));
        let (title_style, title_height) =
            if is_minor { (TextStyle::MINOR_TITLE, 22.0) } else { (TextStyle::TITLE, 27.0) };
        let (prefix, name) = caption.title.split_at(caption.prefix);
        let tags: f64 =
            caption.tags.iter().map(|&tag| GAP + TextStyle::TAG.width(&tag_text(tag)) + 2.0 * TAG_PADDING).sum();
        let mut width = shown.open.map_or(0.0, |_| TOGGLE_WIDTH)
            + TextStyle::DETAIL.width(prefix)
            + PREFIX_GAP
            + title_style.width(name);
        width += sign(shown.kind).map_or(0.0, |sign| GAP + title_style.width(sign)) + tags;
        let mut height = title_height;
        if let Some(name) = &caption.name {
            width = width.max(shown.open.map_or(0.0, |_| TOGGLE_WIDTH) + TextStyle::NAME.width(name));
            height += DETAIL_HEIGHT;
        }

        for row in &caption.rows {
            let ty = module.op(row.op).result(0).map(|result| result.ty());
            let parameters =
                ty.and_then(quant_labels::parameters).map_or(0.0, |text| GAP + TextStyle::LABEL.width(&text));
            let plot = if ty.is_some_and(quant_labels::has_plot) { GAP + PLOT_WIDTH } else { 0.0 };
            let texts = TextStyle::LABEL.width(&row.operand) + GAP + TextStyle::LABEL.width(&row.text);
            width = width.max(texts + (parameters + plot).max(SIGN_WIDTH));
            height += ROW_HEIGHT + ROW_GAP;
        }
        height += if caption.rows.is_empty() { 0.0 } else { ROW_INSET - ROW_GAP };

        let indent = shown.open.map_or(0.0, |_| TOGGLE_WIDTH);
        let picker = (layers > 0).then(|| Picker::new(layers, shown.open == Some(true)));
        if let Some(picker) = picker {
            width = width.max(indent + picker.width());
            height += picker::HEIGHT;
        }

        let is_constant = caption.family == Family::Constant && caption.details.len() == 1;
        let is_short =
            || caption.details.iter().map(|detail| TextStyle::DETAIL.width(detail)).sum::<f64>() < SHORT_DETAILS;
        let is_header = shown.open == Some(true);
        let fits = || is_short() || caption.keeps_lines && caption.details.len() == 1;
        let in_line = shown.kind == BoxKind::Argument || (is_constant || is_header) && caption.name.is_none() && fits();
        let room = if in_line || is_header { f64::INFINITY } else { width.max(WRAP_WIDTH) };
        if caption.details.len() > 1 && (in_line || !caption.keeps_lines) {
            caption.details = join_lines(caption.details, room);
        }
        for line in &caption.details {
            let line = TextStyle::DETAIL.width(line);
            (width, height) =
                if in_line { (width + GAP + line, height) } else { (width.max(indent + line), height + DETAIL_HEIGHT) };
        }
        let size = Size { width: (width + 2.0 * MARGIN).max(LEAST_WIDTH).ceil(), height };
        Self {
            caption,
            size,
            text_width: width,
            title_style,
            title_height,
            is_one_line: height == title_height,
            picker,
        }
    }

    pub(super) fn make_room_for(&mut self, arrows: usize, is_sideways: bool) {
        let (side, spacing) = if is_sideways { (&mut self.size.height, 0.55) } else { (&mut self.size.width, 1.0) };
        *side = side.max((spacing * ARROW_SPACING * (arrows + 1) as f64).min(WIDEST_FOR_ARROWS));
    }

    /// All that the box says, as plain lines.
    pub(crate) fn lines(&self) -> Vec<String> {
        let Caption { title, name, details, rows, tags, .. } = &self.caption;
        let title = tags.iter().fold(title.to_string(), |title, &tag| format!("{title} ({})", tag_text(tag)));
        let rows = rows.iter().map(|row| format!("{} {}", row.operand, row.text));
        std::iter::once(title).chain(name.clone()).chain(details.iter().cloned()).chain(rows).collect()
    }

    /// How many lines lie between the title and the rows: the name, then the details.
    fn line_count(&self) -> usize {
        self.caption.name.iter().len() + self.caption.details.len()
    }

    pub(super) fn line_start(&self, rect: Rect, line: usize) -> Point {
        Point { x: rect.x + MARGIN, y: rect.y + self.title_height + DETAIL_HEIGHT * line as f64 + 1.5 }
    }

    pub(super) fn row_rect(&self, rect: Rect, row: usize) -> Rect {
        let above = self.title_height + DETAIL_HEIGHT * self.line_count() as f64;
        let y = rect.y + above + (ROW_HEIGHT + ROW_GAP) * row as f64;
        Rect { x: rect.x + ROW_INSET, y, width: rect.width - 2.0 * ROW_INSET, height: ROW_HEIGHT }
    }

    /// The left end of the middle of its picker.
    pub(super) fn picker_start(&self, rect: Rect) -> Point {
        self.line_start(rect, self.line_count()).moved(TOGGLE_WIDTH, 3.0)
    }

    pub(super) fn toggle_rect(&self, rect: Rect) -> Rect {
        Rect { width: MARGIN + TOGGLE_WIDTH, height: self.title_height, ..rect }
    }
}
