//! The controls that every pane which runs the document has for its function and its inputs.

use eframe::egui::{self, Key, RichText, Ui, WidgetInfo, WidgetType};
use mlirscope_core::ir::{Op, Value};
use mlirscope_core::ops;
use mlirscope_core::view::graph::value_type;
use mlirscope_core::wording::clipped;

use super::lists::capped;
use super::theme::UiPalette;
use super::{icon_button, icons, note, section};
use crate::window::context::host::Host;
use crate::window::context::inputs::LoadedInputs;
use crate::window::context::naming::op_title;
use crate::window::context::pane::INPUTS;

const MOST_SUMMARY_BYTES: usize = 40;

/// Says which inputs these are. A click opens the Inputs pane.
pub(crate) fn summary(ui: &mut Ui, inputs: &LoadedInputs, host: &mut Host) {
    let whole = inputs.summary();
    let text = format!("Inputs: {}", clipped(&whole, MOST_SUMMARY_BYTES));
    if ui.add(egui::Button::new(text).truncate()).on_hover_text(format!("{whole}\nClick to choose others")).clicked() {
        host.show_pane(INPUTS.id);
    }
}

pub(crate) fn entry_chooser(ui: &mut Ui, entry: Op, inputs: &mut LoadedInputs) {
    let choice =
        egui::ComboBox::from_id_salt("entry").width(ui.available_width()).truncate().selected_text(op_title(entry));
    let shown = choice.show_ui(ui, |ui| {
        capped(ui, "functions", &mut ops::functions_with_body(entry.module()), &mut |ui, function| {
            if ui.selectable_label(function == entry, op_title(function)).clicked() {
                inputs.choose_entry(function);
                ui.ctx().request_repaint();
            }
        });
    });
    shown
        .response
        .widget_info(|| WidgetInfo::labeled(WidgetType::ComboBox, true, format!("Function: {}", op_title(entry))));
}

/// A value's name and type, above its field.
pub(crate) fn value_heading(ui: &mut Ui, name: &str, value: Value) {
    ui.add_space(2.0);
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().interact_size.y = 14.0;
        ui.add(egui::Label::new(RichText::new(name).monospace()).truncate());
        ui.label(RichText::new(value_type(value)).size(11.5).color(UiPalette::of(ui).teal));
    });
}

/// One line of text, as wide as there is room. `label` names it to screen readers and tests.
pub(crate) fn line_field(ui: &mut Ui, text: &mut String, label: &str, hint: &str) -> egui::Response {
    field_of_width(ui, text, label, hint, f32::INFINITY)
}

fn field_of_width(ui: &mut Ui, text: &mut String, label: &str, hint: &str, width: f32) -> egui::Response {
    let field = egui::TextEdit::singleline(text).hint_text(hint).id_salt(label).margin(egui::vec2(6.0, 4.0));
    let response = ui.add(field.desired_width(width));
    response.widget_info(|| WidgetInfo::labeled(WidgetType::TextEdit, true, label));
    response
}

/// What the user did to a [`tensor_field`].
pub(crate) enum FieldEvent {
    Left,
    Entered,
    Browsed,
}

/// A literal or a path, with a button to choose a file. `label` names it to screen readers and tests.
pub(crate) fn tensor_field(ui: &mut Ui, text: &mut String, label: &str, hint: &str) -> Option<FieldEvent> {
    let row = ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        let response = field_of_width(ui, text, label, hint, ui.available_width() - 28.0)
            .on_hover_text("A literal, one number for every element, or the path of an array or an image");
        match icon_button(ui, icons::FILE, &format!("Choose a file: {label}")).clicked() {
            true => Some(FieldEvent::Browsed),
            false if !response.lost_focus() => None,
            false if ui.input(|input| input.key_pressed(Key::Enter)) => Some(FieldEvent::Entered),
            false => Some(FieldEvent::Left),
        }
    });
    row.inner.inspect(|_| ui.ctx().request_repaint())
}

/// Returns whether the user has finished changing it.
pub(crate) fn number_field<N: egui::emath::Numeric>(ui: &mut Ui, number: &mut N, label: &str) -> bool {
    let response = ui.add(egui::DragValue::new(number).speed(0.1).update_while_editing(false)).on_hover_text(label);
    response.widget_info(|| WidgetInfo::labeled(WidgetType::DragValue, true, label));
    let is_finished = response.drag_stopped() || response.changed() && !response.dragged();
    if is_finished {
        ui.ctx().request_repaint();
    }
    is_finished
}

/// The section with the limits of every run of the document.
pub(crate) fn limits(ui: &mut Ui, inputs: &mut LoadedInputs) {
    let limits = &mut inputs.limits;
    let before = limits.memory.div_ceil(1 << 20);
    let mut mebibytes = before;
    let mut is_finished = false;
    section(ui, "Limits", |ui| {
        egui::Grid::new("limits").show(ui, |ui| {
            note(ui, "Steps");
            is_finished |= number_field(ui, &mut limits.steps, "Most steps");
            ui.end_row();
            note(ui, "Call depth");
            is_finished |= number_field(ui, &mut limits.depth, "Deepest calls");
            ui.end_row();
            note(ui, "Memory, MiB");
            is_finished |= number_field(ui, &mut mebibytes, "Most memory for live values");
        });
    });
    if mebibytes != before {
        limits.memory = mebibytes.saturating_mul(1 << 20);
    }
    if is_finished {
        inputs.commit();
    }
}
