//! The graph pane: the document's canvas, with its tooltips, menu, zoom controls and breadcrumbs.

mod chooser;
pub(crate) mod commands;

use eframe::egui::{self, Align, Layout, PointerButton, RichText, Ui, vec2};
use mlirscope_core::view::graph::{BoxKey, ViewScope, value_type};
use mlirscope_core::view::scene::Hit;

use crate::window::context::canvas::GraphCanvas;
use crate::window::context::document::Document;
use crate::window::context::host::{Host, HostMessage};
use crate::window::context::naming::op_title;
use crate::window::context::plugin::Plugin;
use crate::window::widgets::canvas::{self, CanvasResponse};
use crate::window::widgets::theme::{self, UiPalette};
use crate::window::widgets::{self, icons, menus};

/// Below this zoom a box cannot be read, so it gets a tooltip.
const SMALL: f64 = 0.6;
const MOST_CRUMBS: usize = 6;

pub(crate) fn show(document: &mut Document, plugins: &mut [Box<dyn Plugin>], host: &mut Host, ui: &mut Ui) {
    for plugin in &mut *plugins {
        plugin.around_canvas(ui, document, host);
    }
    if let Some(title) = document.canvas.trace_title().map(str::to_owned) {
        trace_strip(&title, &mut document.canvas, ui);
    }
    let CanvasResponse { response, hovered } = canvas::show(&mut document.canvas, ui);
    for (button, back) in [(PointerButton::Extra1, true), (PointerButton::Extra2, false)] {
        if response.clicked_by(button) {
            document.canvas.go(back);
        }
    }
    response.context_menu(|ui| {
        let Some(key) = document.canvas.selected() else { return ui.close() };
        let commands = commands::on_selection(document);
        let mut chosen = Vec::new();
        menus::items(&commands.iter().filter(|command| command.enabled).collect::<Vec<_>>(), &mut chosen, ui);
        chosen.into_iter().for_each(|command| (command.action)(&mut (), document, host));
        plugins.iter_mut().for_each(|plugin| plugin.context_menu(key, ui, document, host));
    });
    let has_tooltip = |hit: &Hit| {
        matches!(hit, Hit::Edge(_) | Hit::Layer(_) | Hit::AllLayers(_)) || document.canvas.camera.zoom < SMALL
    };
    if let Some(hit) = hovered.filter(has_tooltip) {
        response.on_hover_ui_at_pointer(|ui| tooltip(hit, document, plugins, ui));
    }
}

/// What stands beside the graph's tab: which module and box is shown, and the zoom.
pub(crate) fn header(document: &mut Document, host: &mut Host, ui: &mut Ui) {
    let mut room = ui.max_rect().with_min_x(ui.cursor().left()).intersect(ui.clip_rect());
    let part = |room, layout| egui::UiBuilder::new().max_rect(room).layout(layout);
    let mut right = ui.new_child(part(room.shrink2(vec2(8.0, 0.0)), Layout::right_to_left(Align::Center)));
    right.spacing_mut().item_spacing.x = 2.0;
    zoom_controls(&mut document.canvas, &mut right);
    room.max.x = right.min_rect().left();
    let mut left = ui.new_child(part(room, Layout::left_to_right(Align::Center)));
    left.shrink_clip_rect(room);
    breadcrumbs(document, host, &mut left);
}

fn zoom_controls(canvas: &mut GraphCanvas, ui: &mut Ui) {
    if widgets::icon_button(ui, icons::FIT, "Fit").clicked() {
        canvas.fit();
    }
    if widgets::icon_button(ui, icons::PLUS, "Zoom in").clicked() {
        canvas.zoom_step(true);
    }
    let percent = canvas.camera.zoom * 100.0;
    let text = if percent < 1.0 { "<1%".into() } else { format!("{percent:.0}%") };
    let button = egui::Button::new(RichText::new(text).size(11.5).weak()).frame(false);
    if ui.add_sized([38.0, 24.0], button).on_hover_text("Actual size").clicked() {
        canvas.actual_size();
    }
    if widgets::icon_button(ui, icons::MINUS, "Zoom out").clicked() {
        canvas.zoom_step(false);
    }
}

fn trace_strip(title: &str, canvas: &mut GraphCanvas, ui: &mut Ui) {
    let frame = egui::Frame::new().fill(UiPalette::of(ui).accent_soft).inner_margin(egui::Margin::symmetric(12, 0));
    egui::Panel::top(ui.id().with("trace")).exact_size(32.0).frame(frame).show(ui, |ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if widgets::icon_button(ui, icons::CLOSE, "End the trace").clicked() {
                canvas.clear_trace();
            }
            if ui.link("Show only these").clicked() {
                canvas.focus_selection();
            }
            let title = egui::Label::new(RichText::new(title).size(12.5)).truncate();
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(title));
        });
    });
}

fn tooltip(hit: Hit, document: &Document, plugins: &mut [Box<dyn Plugin>], ui: &mut Ui) {
    let scene = document.canvas.scene();
    let module = document.module();
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
    match hit {
        Hit::Box(key) | Hit::Toggle(key) | Hit::Layer(key) => _ = ui.label(scene.label(key)),
        Hit::AllLayers(_) => _ = ui.label("Show all layers, or only the one picked"),
        Hit::Edge(edge) => {
            if let Some(value) = edge.value.map(|id| module.value(id)) {
                ui.monospace(format!("%{} : {}", value.name(), value_type(value)));
            }
            ui.weak(format!("{} → {}", scene.label(edge.from), scene.label(edge.to)));
            ui.style_mut().wrap_mode = None;
            if let Some(value) = edge.value {
                plugins.iter_mut().for_each(|plugin| plugin.edge_tooltip(value, ui, document));
            }
        }
    }
}

/// Back, forward, and the boxes from the module in to the selection. A click on one shows it alone.
fn breadcrumbs(document: &mut Document, host: &mut Host, ui: &mut Ui) {
    let canvas = &mut document.canvas;
    for (icon, label, back) in [(icons::BACK, "Go back", true), (icons::FORWARD, "Go forward", false)] {
        if ui.add_enabled_ui(canvas.can_go(back), |ui| widgets::icon_button(ui, icon, label)).inner.clicked() {
            canvas.go(back);
        }
    }
    ui.add_space(6.0);
    chooser::module_chooser(document, ui);
    let canvas = &mut document.canvas;
    ui.spacing_mut().button_padding = vec2(5.0, 2.0);
    let palette = UiPalette::of(ui);
    let mut crumbs = crumbs(canvas);
    let skipped = crumbs.len().saturating_sub(MOST_CRUMBS);
    crumbs.drain(1..1 + skipped);
    for (index, (label, scope)) in crumbs.into_iter().enumerate() {
        if index > 0 {
            ui.weak(if index == 1 && skipped > 0 { "› … ›" } else { "›" });
        }
        let text = RichText::new(&label[..label.floor_char_boundary(40)]).size(12.5);
        let text = if scope == canvas.view().scope { text.font(theme::bold(12.5)) } else { text.color(palette.weak) };
        let response = ui.add(egui::Button::new(text).frame_when_inactive(false).stroke(egui::Stroke::NONE));
        response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, format!("Show {label}")));
        if response.clicked() {
            canvas.set_scope(scope);
        }
        if index == 0 && widgets::icon_button(ui, icons::UNFOLDED, "Choose a function").clicked() {
            host.send(HostMessage::ChooseFunction);
        }
    }
}

fn crumbs(canvas: &GraphCanvas) -> Vec<(String, ViewScope)> {
    let scene = canvas.scene();
    let module = canvas.module();
    let mut crumbs = vec![("module".to_owned(), ViewScope::Module)];
    let mut path = canvas.selected().map(|key| scene.path(key)).unwrap_or_default();
    match &scene.view().scope {
        ViewScope::Module => {}
        ViewScope::Selection(_) => crumbs.push(("selection".into(), scene.view().scope.clone())),
        &ViewScope::Box(key) => {
            let around: Vec<_> = module.op(key.op()).ancestors().filter(|op| op.parent().is_some()).collect();
            crumbs.extend(around.iter().rev().map(|&op| (op_title(op), ViewScope::Box(BoxKey::of_op(op.id())))));
            crumbs.push((scene.label(key), ViewScope::Box(key)));
            path.drain(..path.iter().position(|&step| step == key).map_or(0, |at| at + 1));
        }
    }
    let is_box = |key: &BoxKey| scene.is_open(*key).is_some() && key.as_op() != Some(module.root().id());
    crumbs.extend(path.into_iter().filter(is_box).map(|key| (scene.label(key), ViewScope::Box(key))));
    crumbs
}
