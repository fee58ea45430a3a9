//! A slice of a tensor as numbers. It scrolls by whole cells, since `f32` points cannot address millions of rows.

use eframe::egui::{self, Align2, FontId, Rect, Sense, Ui, Vec2, WidgetInfo, WidgetType, pos2, vec2};
use mlirscope_core::tensor::{DType, Stats, Tensor};

use super::colours::Colours;
use super::numbers::{element_text, figure};
use super::slice::Slice;
use crate::window::widgets;
use crate::window::widgets::theme::UiPalette;

const ROW_HEIGHT: f32 = 20.0;
const CHARACTER: f32 = 7.0;
/// A cell of this many characters has room for any float in full.
const EXACT: usize = 24;
const BAR: f32 = 8.0;
const FOOT_HEIGHT: f32 = 30.0;

#[derive(Clone, Default)]
pub(super) struct ElementTable {
    /// The first row and column in view, with the fraction that the wheel has gathered.
    first: [f64; 2],
    reveals_marked: bool,
    sought: String,
}

/// The width in characters of a cell's value, and of the stored integer beside it.
fn widths(tensor: &Tensor, stats: Option<&Stats>, is_one_column: bool) -> [usize; 2] {
    let digits = |stats: &Stats| format!("{:.0}", -stats.min.abs().max(stats.max.abs())).len().clamp(3, 21);
    match (tensor.quant(), tensor.dtype()) {
        (Some(uniform), _) => {
            let stored = uniform.storage.min.to_string().len().max(uniform.storage.max.to_string().len());
            [if is_one_column { 12 } else { 7 }, stored]
        }
        (_, DType::String) => [28, 0],
        (_, DType::Bool) => [5, 0],
        (_, dtype) if dtype.is_complex() => [26, 0],
        (_, dtype) if dtype.is_float() => [if is_one_column { EXACT } else { 8 }, 0],
        _ => [stats.map_or(21, digits), 0],
    }
}

/// As many digits as fit.
fn cell_text(tensor: &Tensor, index: usize, width: usize) -> String {
    let exact = tensor.text_at(index);
    let real = tensor.real_at(index);
    if tensor.quant().is_none() && (!tensor.dtype().is_float() || width >= EXACT) {
        return exact;
    }
    (2..=4).rev().map(|digits| figure(real, digits)).find(|text| text.len() <= width).unwrap_or_else(|| figure(real, 1))
}

impl ElementTable {
    pub(super) fn reveal_marked(&mut self) {
        self.reveals_marked = true;
    }

    pub(super) fn show(&mut self, ui: &mut Ui, tensor: &Tensor, slice: &mut Slice, stats: Option<&Stats>) {
        let palette = UiPalette::of(ui);
        let plane = slice.plane();
        let font = FontId::monospace(11.5);
        if tensor.len() == 1 {
            ui.label(egui::RichText::new(element_text(tensor, 0)).font(FontId::monospace(18.0)));
            return;
        }
        let [value_width, stored_width] = widths(tensor, stats, plane.columns == 1);
        let counts = [plane.rows, plane.columns];
        let margin = (plane.rows - 1).to_string().len() as f32 * CHARACTER + 10.0;
        let characters = (value_width + stored_width).max((plane.columns - 1).to_string().len());
        let room = (ui.available_size() - vec2(margin + BAR, ROW_HEIGHT + BAR + FOOT_HEIGHT)).max(Vec2::ZERO);
        let cell = vec2(characters as f32 * CHARACTER + 8.0, ROW_HEIGHT);
        let shown = [room.y / cell.y, room.x / cell.x].map(|fitting| (fitting as usize).max(1));
        let shown = [shown[0].min(counts[0]), shown[1].min(counts[1])];
        let size = cell * vec2(shown[1] as f32, shown[0] as f32);
        let head = if plane.columns > 1 { ROW_HEIGHT } else { 0.0 };
        let (whole, _) = ui.allocate_exact_size(size + vec2(margin + BAR, head + BAR), Sense::hover());
        let body = Rect::from_min_size(whole.min + vec2(margin, head), size);

        if ui.rect_contains_pointer(whole) {
            let wheel = ui.input(|input| input.smooth_scroll_delta) / cell;
            self.first = [self.first[0] - f64::from(wheel.y), self.first[1] - f64::from(wheel.x)];
        }
        if let Some(marked) = slice.marked_cell().filter(|_| std::mem::take(&mut self.reveals_marked)) {
            self.first = [0, 1].map(|side| marked[side] as f64 - (shown[side] / 2) as f64);
        }
        let tracks = [
            Rect::from_min_size(body.right_top() + vec2(2.0, 0.0), vec2(BAR - 2.0, size.y)),
            Rect::from_min_size(body.left_bottom() + vec2(0.0, 2.0), vec2(size.x, BAR - 2.0)),
        ];
        let [top, left] =
            [0, 1].map(|side| scroll(&mut self.first[side], shown[side], counts[side], tracks[side], side, ui));

        let painter = ui.painter().clone();
        let colours = stats.map(Colours::of);
        let place = |row: usize, column: usize| {
            Rect::from_min_size(body.min + cell * vec2((column - left) as f32, (row - top) as f32), cell)
        };
        let heading =
            |at, number: usize| painter.text(at, Align2::RIGHT_CENTER, number, FontId::monospace(10.5), palette.weak);
        for column in (left..left + shown[1]).filter(|_| plane.columns > 1) {
            heading(place(top, column).right_center() - vec2(4.0, ROW_HEIGHT), column);
        }
        let mut hovered = None;
        for row in top..top + shown[0] {
            heading(pos2(body.left() - 6.0, place(row, left).center().y), row);
            for column in left..left + shown[1] {
                let index = plane.index(row, column);
                let rect = place(row, column);
                let response = ui.interact(rect, ui.id().with((row - top, column - left)), Sense::CLICK);
                let label = || format!("{} = {}", slice.position_text(index), element_text(tensor, index));
                response.widget_info(|| {
                    WidgetInfo::selected(WidgetType::Button, true, slice.marked == Some(index), label())
                });
                hovered = hovered.or(response.hovered().then_some(index));
                slice.marked = response.clicked().then_some(index).or(slice.marked);
                let real = tensor.real_at(index);
                let is_wrong = !real.is_finite() && tensor.dtype() != DType::String;
                let wrong = if real.is_nan() { palette.error } else { palette.warning };
                let fill = match colours {
                    _ if is_wrong => wrong.gamma_multiply(0.15),
                    Some(colours) => colours.wash(real, palette),
                    None => palette.chrome,
                };
                painter.rect_filled(rect.shrink(0.5), 0, fill);
                if slice.marked == Some(index) {
                    painter.rect_stroke(rect, 2, (1.5, palette.accent), egui::StrokeKind::Inside);
                }
                let end = rect.right_center() - vec2(4.0, 0.0);
                if stored_width > 0 {
                    painter.text(
                        end,
                        Align2::RIGHT_CENTER,
                        tensor.text_at(index),
                        FontId::monospace(10.5),
                        palette.teal,
                    );
                }
                let text = widgets::truncated(ui, &cell_text(tensor, index, value_width), font.clone(), cell.x - 4.0);
                let at = end - vec2(stored_width as f32 * CHARACTER + text.size().x, text.size().y / 2.0);
                painter.galley(at, text, if is_wrong { wrong } else { palette.text });
            }
        }
        self.foot(ui, tensor, slice, hovered, shown != counts || plane.rows * plane.columns < tensor.len());
    }

    /// The element under the pointer in full, and a field for going to one.
    fn foot(&mut self, ui: &mut Ui, tensor: &Tensor, slice: &mut Slice, hovered: Option<usize>, has_more: bool) {
        ui.horizontal(|ui| {
            if has_more {
                let index = slice.read_position(&self.sought);
                let colour = index.is_none().then_some(UiPalette::of(ui).error);
                let field =
                    egui::TextEdit::singleline(&mut self.sought).hint_text("Go to index").text_color_opt(colour);
                let response =
                    ui.add(field.desired_width(88.0)).on_hover_text(format!("Such as {}", slice.position_text(0)));
                response.widget_info(|| WidgetInfo::labeled(WidgetType::TextEdit, true, "Go to index"));
                if let Some(index) = slice.read_position(&self.sought).filter(|_| response.changed()) {
                    slice.point_at(index);
                    self.reveal_marked();
                    ui.ctx().request_repaint();
                }
            }
            let text = match hovered.or(slice.marked) {
                Some(index) => {
                    egui::RichText::new(format!("{} = {}", slice.position_text(index), element_text(tensor, index)))
                }
                None if tensor.quant().is_some() => egui::RichText::new("real value, stored integer").weak(),
                None => return,
            };
            ui.add(egui::Label::new(text.size(11.5)).truncate().selectable(true));
        });
    }
}

/// Draws the scroll bar of one side, 0 for rows and 1 for columns, and returns the first cell in view.
fn scroll(first: &mut f64, shown: usize, count: usize, track: Rect, side: usize, ui: &mut Ui) -> usize {
    let last = (count - shown) as f64;
    let along = 1 - side;
    let length = (track.size()[along] * shown as f32 / count as f32).max(20.0).min(track.size()[along] * 0.9);
    let travel = track.size()[along] - length;
    if last > 0.0 {
        let response = ui.interact(track.expand(2.0), ui.id().with(("scroll", side)), Sense::DRAG | Sense::CLICK);
        if let Some(pointer) = response.interact_pointer_pos() {
            *first = (f64::from((pointer[along] - track.min[along] - length / 2.0) / travel) * last).round();
        }
        let mut thumb = track;
        thumb.min[along] += travel * (*first / last).clamp(0.0, 1.0) as f32;
        thumb.max[along] = thumb.min[along] + length;
        ui.painter().rect_filled(
            thumb,
            3,
            UiPalette::of(ui).weak.gamma_multiply(if response.hovered() { 0.7 } else { 0.35 }),
        );
    }
    *first = first.clamp(0.0, last);
    *first as usize
}
