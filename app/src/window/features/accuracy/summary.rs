//! How well the outputs match, and what must be known of the figures.

use eframe::egui::{self, RichText, Ui};
use mlirscope_core::analysis::accuracy::{CaveatKind, Comparison, Mix, cosine_text};
use mlirscope_core::wording::counted;

use crate::window::widgets;
use crate::window::widgets::theme::{self, UiPalette};

const MOST_WARNINGS: usize = 6;

/// A mix takes no line of its own, or the rows would move under the pointer that ticks them.
pub(super) fn show(ui: &mut Ui, comparison: &Comparison, mix: Option<&Mix>) {
    let palette = UiPalette::of(ui);
    let mix = mix.filter(|mix| !mix.ops.is_empty());
    let outputs = mix.map_or(comparison.outputs(), |mix| &mix.outputs);
    let figures = outputs.worst().map_or("could not be compared".into(), ToString::to_string);
    let (heading, colour) = match mix {
        Some(mix) => (format!("With {} in float", counted(mix.ops.len(), "op")), palette.accent),
        None => (if outputs.each.len() > 1 { "Worst output" } else { "Output" }.into(), palette.text),
    };
    let before = mix.map(|_| format!("; {} with none", cosine_text(comparison.outputs().similarity())));
    let of_kind = |kind| comparison.caveats().iter().filter(move |caveat| caveat.kind == kind).map(|it| &*it.message);
    ui.spacing_mut().interact_size.y = 18.0;
    ui.horizontal(|ui| {
        ui.label(RichText::new(format!("{heading}: {figures}")).font(theme::bold(12.5)).color(colour));
        widgets::note(ui, format!("on {}{}", counted(outputs.samples, "sample"), before.unwrap_or_default()));
        made_up_chip(comparison, ui);
        for message in of_kind(CaveatKind::Zeroed).filter(|_| mix.is_none()) {
            widgets::chip(ui, message, palette.error);
        }
        let remarks: Vec<&str> = of_kind(CaveatKind::Input).collect();
        if !remarks.is_empty() {
            widgets::chip(ui, "how the inputs were read", palette.weak).on_hover_text(remarks.join("\n"));
        }
    });
    let has_chip = |kind| matches!(kind, CaveatKind::MadeUp | CaveatKind::Input | CaveatKind::Zeroed);
    for caveat in comparison.caveats().iter().filter(|caveat| !has_chip(caveat.kind)).take(MOST_WARNINGS) {
        ui.add(egui::Label::new(RichText::new(&caveat.message).size(12.0).color(palette.warning)).truncate());
    }
}

/// Says that the figures rest on made-up values, if they do.
pub(super) fn made_up_chip(comparison: &Comparison, ui: &mut Ui) {
    let made_up = comparison.caveats().iter().filter(|caveat| caveat.kind == CaveatKind::MadeUp);
    let made_up = made_up.map(|caveat| &*caveat.message).collect::<Vec<_>>().join("\n");
    if !made_up.is_empty() {
        widgets::chip(ui, "rests on made-up values", UiPalette::of(ui).warning).on_hover_text(made_up);
    }
}
