//! One or two histograms over the same bins, with the range of a quantized type marked.

use eframe::egui::{Align2, Color32, FontId, Rect, Sense, Shape, Stroke, Ui, WidgetInfo, WidgetType, pos2, vec2};
use mlirscope_core::analysis::review::RealRange;
use mlirscope_core::tensor::Histogram;
use mlirscope_core::wording::grouped;

use super::numbers::figure;
use crate::window::widgets::theme::UiPalette;

const AXIS_HEIGHT: f32 = 16.0;

pub(crate) struct Chart<'a> {
    /// Each with its colour and name. The first is drawn as bars, and any other as an outline.
    pub series: &'a [(&'a Histogram, Color32, &'a str)],
    pub range: Option<RealRange>,
    pub height: f32,
}

impl Chart<'_> {
    /// A click changes between linear and logarithmic heights.
    pub(crate) fn show(&self, ui: &mut Ui, logarithmic: &mut bool) {
        let palette = UiPalette::of(ui);
        let (whole, response) =
            ui.allocate_exact_size(vec2(ui.available_width(), self.height + AXIS_HEIGHT), Sense::click());
        let label = self.range.map_or("Histogram".into(), |range| format!("Histogram; the type holds {range}"));
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, &label));
        *logarithmic ^= response.clicked();
        let frame = whole.with_max_y(whole.bottom() - AXIS_HEIGHT);
        let painter = ui.painter_at(whole);
        painter.rect_filled(frame, 4, palette.chrome);
        let Some(&(first, ..)) = self.series.first() else { return };

        // The type's ends are brought into view unless that would squeeze the values into a sliver.
        let reach = 4.0 * (first.high - first.low);
        let range = self.range.filter(|range| range.min > first.low - reach && range.max < first.high + reach);
        let (low, high) =
            range.map_or((first.low, first.high), |range| (range.min.min(first.low), range.max.max(first.high)));
        let plot = Rect::from_min_max(frame.min + vec2(6.0, 6.0), frame.max - vec2(6.0, 0.0));
        let x = |value: f64| plot.left() + plot.width() * ((value / 2.0 - low / 2.0) / (high / 2.0 - low / 2.0)) as f32;
        let edge = |bin: usize| {
            let share = bin as f64 / first.counts.len() as f64;
            first.low * (1.0 - share) + first.high * share
        };
        let size = |count: usize| if *logarithmic { (count as f32).ln_1p() } else { count as f32 };
        let most = size(self.series.iter().flat_map(|series| &series.0.counts).copied().max().unwrap_or(0).max(1));
        let y = |count: usize| plot.bottom() - (plot.height() * size(count) / most).max(count.min(1) as f32 * 1.5);

        if let Some(range) = range {
            for (end, outside) in
                [(range.min, frame.with_max_x(x(range.min))), (range.max, frame.with_min_x(x(range.max)))]
            {
                painter.rect_filled(outside, 0, palette.warning.gamma_multiply(0.1));
                let line = [pos2(x(end), frame.top()), pos2(x(end), frame.bottom())];
                painter.extend(Shape::dashed_line(&line, Stroke::new(1.0, palette.warning), 3.0, 2.0));
            }
        }
        for (place, &(histogram, colour, _)) in self.series.iter().enumerate() {
            let bins =
                histogram.counts.iter().enumerate().map(|(bin, &count)| (x(edge(bin)), x(edge(bin + 1)), y(count)));
            if place > 0 {
                let outline =
                    bins.flat_map(|(left, right, top)| [pos2(left, top), pos2(right, top)]).collect::<Vec<_>>();
                painter.extend(outline.windows(2).map(|ends| Shape::line_segment([ends[0], ends[1]], (1.2, colour))));
                continue;
            }
            for (left, right, top) in bins.filter(|bin| bin.2 < plot.bottom()) {
                let right = if right - left > 5.0 { right - 1.0 } else { right.max(left + 1.0) };
                painter.rect_filled(Rect::from_x_y_ranges(left..=right, top..=plot.bottom()), 0, colour);
            }
        }
        // Bins reach half a step past the type's ends, where no value is.
        let snapped = |end: f64| {
            let mut ends = range.iter().flat_map(|range| [range.min, range.max]);
            ends.find(|other| (other - end).abs() < (high - low) / 100.0).unwrap_or(end)
        };
        let axis = whole.bottom() - AXIS_HEIGHT / 2.0 + 1.0;
        for (x, anchor, text) in [
            (frame.left(), Align2::LEFT_CENTER, figure(snapped(low), 3)),
            (frame.center().x, Align2::CENTER_CENTER, if *logarithmic { "log counts" } else { "" }.into()),
            (frame.right(), Align2::RIGHT_CENTER, figure(snapped(high), 3)),
        ] {
            painter.text(pos2(x, axis), anchor, text, FontId::proportional(10.5), palette.weak);
        }

        let Some(pointer) = response.hover_pos() else { return };
        let bin = (0..first.counts.len()).find(|&bin| (x(edge(bin))..x(edge(bin + 1))).contains(&pointer.x));
        response.on_hover_ui_at_pointer(|ui| {
            ui.style_mut().wrap_mode = Some(eframe::egui::TextWrapMode::Extend);
            if let Some(bin) = bin {
                ui.monospace(format!("{} … {}", figure(edge(bin), 4), figure(edge(bin + 1), 4)));
                for (histogram, _, name) in self.series {
                    ui.label(format!("{} {name}", grouped(histogram.counts.get(bin).copied().unwrap_or(0))));
                }
            }
            if let Some(range) = self.range {
                ui.colored_label(palette.warning, format!("The type holds {range}"));
            }
            ui.weak(if *logarithmic { "Click for linear counts" } else { "Click for logarithmic counts" });
        });
    }
}
