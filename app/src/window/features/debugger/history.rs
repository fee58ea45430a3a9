//! Each time that a value was computed, over iterations, calls and replicas: a plot, and a way to choose one.

use eframe::egui::{self, Rect, RichText, Sense, Shape, Ui, WidgetInfo, WidgetType, pos2, vec2};
use mlirscope_core::analysis::review::RealRange;
use mlirscope_core::eval::{History, HistoryEntry};
use mlirscope_core::wording::grouped;

use super::wording;
use crate::window::widgets::theme::UiPalette;
use crate::window::widgets::{self, icons};

const PLOT_HEIGHT: f32 = 40.0;
/// More entries than this are plotted as the range of each run of them.
const MOST_BARS: usize = 200;

/// Changes `chosen`, an index into the entries, as the user asks.
pub(super) fn show(history: &History, chosen: &mut usize, ui: &mut Ui) {
    let entries = &history.entries;
    let last = history.entries.len() - 1;
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        for (icon, label, to) in
            [(icons::BACK, "Earlier value", chosen.checked_sub(1)), (icons::FORWARD, "Later value", Some(*chosen + 1))]
        {
            let to = to.filter(|&to| to <= last);
            if ui.add_enabled_ui(to.is_some(), |ui| widgets::icon_button(ui, icon, label)).inner.clicked() {
                *chosen = to.unwrap_or(*chosen);
            }
        }
        let number = |index: usize| grouped(history.omitted as usize + index + 1);
        let turn = wording::turn(entries[*chosen].iteration, entries[*chosen].replica, None);
        let text = format!("{} of {}{}{turn}", number(*chosen), number(last), if turn.is_empty() { "" } else { " · " });
        ui.add(egui::Label::new(RichText::new(text).size(12.0)).truncate());
    });
    plot(entries, chosen, ui);
}

/// Each entry's range as a bar, with a line through the means.
fn plot(entries: &[HistoryEntry], chosen: &mut usize, ui: &mut Ui) {
    let palette = UiPalette::of(ui);
    let (frame, response) = ui.allocate_exact_size(vec2(ui.available_width(), PLOT_HEIGHT), Sense::click_and_drag());
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Slider, true, "History"));
    let inner = frame.shrink2(vec2(4.0, 6.0));
    let painter = ui.painter_at(frame);
    if let Some(pointer) = response.interact_pointer_pos() {
        *chosen = (((pointer.x - inner.left()) / inner.width() * entries.len() as f32) as usize).min(entries.len() - 1);
    }
    let hull = |entries: &[HistoryEntry]| {
        let stats = entries.iter().filter_map(|entry| entry.stats);
        stats.fold(RealRange { min: f64::NAN, max: f64::NAN }, |hull, stats| RealRange {
            min: hull.min.min(stats.min),
            max: hull.max.max(stats.max),
        })
    };
    let whole = hull(entries);
    let run = entries.len().div_ceil(MOST_BARS);
    let x = |index: usize| inner.left() + inner.width() * index as f32 / entries.len() as f32;
    let y = |value: f64| {
        let share = (value - whole.min) / (whole.max - whole.min);
        inner.bottom() - inner.height() * if share.is_finite() { share as f32 } else { 0.5 }
    };
    painter.rect_filled(frame, 4, palette.chrome);
    let marked = Rect::from_x_y_ranges(x(*chosen)..=x(*chosen + 1).max(x(*chosen) + 2.0), frame.y_range());
    painter.rect(marked, 2, palette.accent_soft, (1.0, palette.accent), egui::StrokeKind::Inside);
    let mut means = Vec::new();
    for (first, entries) in (0..).step_by(run).zip(entries.chunks(run)) {
        let range = hull(entries);
        let middle = (x(first) + x(first + entries.len())) / 2.0;
        let half = ((x(run) - x(0)) * 0.3).clamp(0.5, 3.0);
        let mut stats = entries.iter().filter_map(|entry| entry.stats);
        if !range.min.is_nan() {
            let bar = Rect::from_x_y_ranges(middle - half..=middle + half, y(range.max) - 1.5..=y(range.min) + 1.5);
            painter.rect_filled(bar, 1, palette.accent.gamma_multiply(0.45));
            means.extend(stats.clone().find(|stats| stats.mean.is_finite()).map(|stats| pos2(middle, y(stats.mean))));
        }
        if stats.any(|stats| stats.nans + stats.infinities > 0) {
            painter.circle_filled(pos2(middle, frame.top() + 4.0), 2.5, palette.error);
        }
    }
    painter.add(Shape::line(means, (1.2, palette.accent)));
    response.on_hover_text("Its range and mean each time it was computed. Click or drag to see an earlier value.");
}
