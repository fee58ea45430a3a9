//! A value's quantization in numbers: storage, scales, and the range that it can hold beside the range observed.

use eframe::egui::{self, Rect, RichText, Sense, Ui, vec2};
use egui_plot::{Bar, BarChart, Plot};
use mlirscope_core::analysis::review::RealRange;
use mlirscope_core::ir::{Granularity, QuantType, Uniform, Value};
use mlirscope_core::view::graph::value_type;
use mlirscope_core::wording::grouped;

use super::paging::paged;
use crate::window::context::naming::value_name;
use crate::window::widgets::theme::{self, UiPalette};
use crate::window::widgets::{self};

/// More scales than this are plotted as the largest of each run.
const MOST_BARS: usize = 512;

pub(super) fn show(results: &[Value<'_>], operands: &[Value<'_>], ui: &mut Ui) {
    let roles = results.iter().map(|&value| (value, "result")).chain(operands.iter().map(|&value| (value, "operand")));
    let is_told =
        |value: Value, role| value.ty().quant().is_some() || role == "result" && RealRange::observed(value).is_some();
    let values: Vec<_> = roles.take(200).filter(|&(value, role)| is_told(value, role)).collect();
    if !values.is_empty() {
        widgets::section(ui, "Quantization", |ui| {
            paged(values.len(), ui, &mut |ui, index| _ = ui.push_id(index, |ui| one(values[index], ui)))
        });
    }
}

fn one((value, role): (Value<'_>, &str), ui: &mut Ui) {
    ui.horizontal(|ui| {
        ui.label(RichText::new(value_name(value)).font(theme::bold(12.5)));
        let role = if value.producer().is_none() && role == "result" { "argument" } else { role };
        ui.add(egui::Label::new(RichText::new(format!("{role} · {}", value_type(value))).size(12.0).weak()).truncate());
    });
    match value.ty().quant() {
        Some(QuantType::Uniform(uniform)) => parameters(uniform, ui),
        Some(QuantType::Any { storage, .. }) => {
            widgets::text_field(ui, "storage", format!("{}, scale not chosen", storage.name))
        }
        _ => {}
    }
    let held = uniform_type(value).map(RealRange::of_type);
    let seen = RealRange::observed(value);
    for (name, range) in [("can hold", held), ("observed", seen)] {
        range.into_iter().for_each(|range| widgets::text_field(ui, name, range.to_string()));
    }
    if let (Some(held), Some(seen)) = (held, seen) {
        range_bars(held, seen, ui);
    }
    if let Some(uniform) = value.ty().uniform().filter(|uniform| uniform.scales.len() > 1) {
        scale_plot(&uniform.scales, ui);
    }
    ui.add_space(6.0);
}

fn parameters(uniform: &Uniform, ui: &mut Ui) {
    let storage = &uniform.storage;
    widgets::text_field(ui, "storage", format!("{}, {} … {}", storage.name, storage.min, storage.max));
    let count = grouped(uniform.scales.len());
    match &uniform.granularity {
        Granularity::PerTensor => {}
        Granularity::PerAxis(axis) => widgets::text_field(ui, "per axis", format!("axis {axis}, {count} scales")),
        Granularity::SubChannel { blocks, .. } => {
            let blocks: Vec<_> = blocks.iter().map(|(axis, size)| format!("{size} on axis {axis}")).collect();
            widgets::text_field(ui, "blocks", format!("{}; {count} scales", blocks.join(", ")));
        }
    }
    let scale = match uniform.scales[..] {
        [only] => only.to_string(),
        _ => hull(uniform.scales.iter().copied()).to_string(),
    };
    widgets::text_field(ui, "scale", scale);
    widgets::text_field(ui, "zero point", hull(uniform.zero_points.iter().map(|&zero| zero as f64)).to_string());
}

fn hull(numbers: impl Iterator<Item = f64>) -> RealRange {
    let (min, max) =
        numbers.fold((f64::INFINITY, f64::NEG_INFINITY), |(min, max), number| (min.min(number), max.max(number)));
    RealRange { min, max }
}

/// The type of a value, or of the quantized value that it is cast to.
fn uniform_type(value: Value<'_>) -> Option<&Uniform> {
    let casts = value.uses().take(64).filter(|used| used.op.is_quantization_cast());
    std::iter::once(value).chain(casts.filter_map(|used| used.op.result(0))).find_map(|value| value.ty().uniform())
}

fn range_bars(held: RealRange, seen: RealRange, ui: &mut Ui) {
    let palette = UiPalette::of(ui);
    let RealRange { min: low, max: high } = hull([held.min, held.max, seen.min, seen.max].into_iter());
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), 18.0), Sense::hover());
    let x = |number: f64| rect.left() + rect.width() * ((number - low) / (high - low).max(f64::MIN_POSITIVE)) as f32;
    // Rounding the zero point moves the ends by up to half a step.
    let slack = (held.max - held.min) / 250.0;
    let is_clipped = seen.min < held.min - slack || seen.max > held.max + slack;
    let bars =
        [(held, 7.0, palette.accent_soft), (seen, 2.5, if is_clipped { palette.warning } else { palette.accent })];
    for (RealRange { min: from, max: to }, half, colour) in bars {
        ui.painter().rect_filled(
            Rect::from_x_y_ranges(x(from)..=x(to), rect.center().y - half..=rect.center().y + half),
            3,
            colour,
        );
    }
    let share = 100.0 * (seen.max - seen.min) / (held.max - held.min);
    ui.label(match is_clipped {
        true => RichText::new("Observed values fall outside the type's range.").size(12.0).color(palette.warning),
        false => RichText::new(format!("Observed values use {share:.0}% of the type's range.")).size(12.0).weak(),
    });
}

fn scale_plot(scales: &[f64], ui: &mut Ui) {
    let run = scales.len().div_ceil(MOST_BARS);
    let accent = UiPalette::of(ui).accent;
    let bar = |(index, chunk): (usize, &[f64])| {
        Bar::new((index * run) as f64, hull(chunk.iter().copied()).max)
            .width(run as f64 * 0.8)
            .fill(accent)
            .stroke(egui::Stroke::NONE)
    };
    let chart = BarChart::new("scale", scales.chunks(run).enumerate().map(bar).collect())
        .element_formatter(Box::new(|bar, _| format!("channel {}: {:.4e}", bar.argument, bar.value)));
    ui.add_space(4.0);
    let plot = Plot::new("scales").height(64.0).show_axes(false).show_grid(false).include_y(0.0);
    let shown = plot
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .show(ui, |plot| plot.bar_chart(chart));
    shown.response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Other, true, "Scale of each channel"));
}
