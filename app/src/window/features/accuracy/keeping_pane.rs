//! The Keep in float pane: the target, the search's plot, and the ops that are in float now.

use eframe::egui::{self, RichText, Sense, Ui, WidgetInfo, WidgetType, vec2};
use mlirscope_core::analysis::accuracy::{Comparison, Cure, CureOutcome, Mix, cosine_text};
use mlirscope_core::ir::OpId;
use mlirscope_core::view::cure_chart::CureChart;
use mlirscope_core::view::scene::Point;
use mlirscope_core::wording::counted;

use super::keeping::Keeping;
use super::{Accuracy, Measured};
use crate::window::context::document::Document;
use crate::window::context::host::Host;
use crate::window::widgets::lists::capped;
use crate::window::widgets::theme::{self, UiPalette};
use crate::window::widgets::{self, ListRow, canvas};

const CHART_HEIGHT: f32 = 200.0;

impl Accuracy {
    pub(super) fn keeping_pane(&mut self, ui: &mut Ui, document: &mut Document, host: &mut Host) {
        let Some(Ok(Measured { comparison, .. })) = &self.outcome else {
            return widgets::placeholder(ui, "Once the models are compared, ops can be switched to float.");
        };
        if let Err(cause) = comparison.mixer() {
            return widgets::placeholder(ui, format!("No op can be kept in float: {cause}."));
        }
        let keeping = &mut self.keeping;
        let palette = UiPalette::of(ui);
        ui.horizontal_wrapped(|ui| {
            widgets::note(ui, "Target cosine");
            let field = egui::DragValue::new(&mut keeping.target).range(0.01..=1.0).speed(0.0005).max_decimals(5);
            ui.add(field).widget_info(|| WidgetInfo::labeled(WidgetType::DragValue, true, "Target cosine"));
            if ui.add_enabled(!keeping.is_searching(), egui::Button::new("Search")).clicked() {
                keeping.search(comparison, &document.jobs);
            }
        });
        keeping.failure.iter().for_each(|cause| _ = ui.colored_label(palette.error, cause));
        if let Some(cure) = keeping.cure.clone().filter(|_| !keeping.is_searching()) {
            let colour = if cure.outcome == CureOutcome::Unreachable { palette.error } else { palette.good };
            ui.label(RichText::new(cure.verdict()).size(12.5).color(colour));
            if let Some(picked) = chart(ui, &cure, keeping.mix.as_ref()) {
                keeping.ops.clone_from(&picked.ops);
                keeping.measure(comparison, &document.jobs);
            }
        } else if keeping.is_searching() {
            widgets::note(ui, "Searching for the cheapest ops to keep in float…");
        }
        if keeping.ops.is_empty() {
            widgets::note(
                ui,
                "Nothing is in float. Search, tick ops in the Accuracy pane, or right-click a layer in the graph.",
            );
            return;
        }
        widgets::section(ui, "In float", |ui| {
            keeping.mix.iter().for_each(|mix| figures(ui, mix));
            ui.horizontal_wrapped(|ui| {
                let save =
                    ui.add_enabled_ui(keeping.current().is_some(), |ui| widgets::primary_button(ui, "Save the list…"));
                if save.inner.on_hover_text("The names that the converter takes as denylisted_nodes").clicked() {
                    keeping.save_list(comparison, host);
                }
                if ui.button("Clear").clicked() {
                    keeping.ops.clear();
                    keeping.measure(comparison, &document.jobs);
                }
            });
            ui.spacing_mut().item_spacing.y = 0.0;
            capped(ui, "ops", &mut keeping.ops.iter(), &mut |ui, &op| op_row(ui, op, document));
        });
    }
}

impl Keeping {
    pub(super) fn save_list(&self, comparison: &Comparison, host: &mut Host) {
        let Some(list) = self.current().map(|mix| comparison.denylist(mix)) else { return };
        list.shortfall().into_iter().for_each(|shortfall| host.report(format!("Not complete: {shortfall}.")));
        host.save_as("keep-float.txt", move |out| list.write(out));
    }
}

fn figures(ui: &mut Ui, mix: &Mix) {
    ui.label(RichText::new(mix.cost.to_string()).font(theme::bold(13.0)));
    mix.outputs.worst().into_iter().for_each(|worst| _ = ui.label(worst.to_string()));
    widgets::note(ui, format!("on {}", counted(mix.outputs.samples, "sample")));
}

fn op_row(ui: &mut Ui, op: OpId, document: &mut Document) {
    let shown = document.module().op(op);
    let name = shown.layer_name().unwrap_or_else(|| shown.mention());
    let selected = document.selected_op() == Some(shown);
    let short_name = document.canvas.scene().graph().namer().of_op(shown);
    if (ListRow {
        text: short_name.as_ref().unwrap_or(&name),
        detail: shown.short_name(),
        selected,
        ..ListRow::default()
    })
    .show(ui)
    .on_hover_text(&name)
    .clicked()
    {
        document.reveal(op);
    }
}

/// Returns the set whose point was clicked.
fn chart<'a>(ui: &mut Ui, cure: &'a Cure, own: Option<&'a Mix>) -> Option<&'a Mix> {
    if cure.curve.is_empty() {
        return None;
    }
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), CHART_HEIGHT), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Image, true, "Accuracy against cost"));
    let point = |offset: egui::Vec2| Point { x: offset.x.into(), y: offset.y.into() };
    let chart = CureChart::new(cure, own, point(rect.size()), theme::scene_theme(ui));
    canvas::paint(ui, rect, &|painter| chart.draw(1.0, painter));
    let mix = chart.pick(point(response.hover_pos()? - rect.min))?;
    let tooltip = format!("{}\ncosine {}\nClick to use these", mix.cost, cosine_text(mix.outputs.similarity()));
    response.on_hover_text_at_pointer(tooltip).clicked().then_some(mix)
}
