//! The fields that say how to make up what is not given.

use eframe::egui::{self, Ui, WidgetInfo, WidgetType};
use mlirscope_core::eval::MadeUp;
use mlirscope_core::ir::{DYNAMIC, Type};
use mlirscope_core::ops::Port;
use mlirscope_core::tensor::Fill;

use crate::window::context::inputs::LoadedInputs;
use crate::window::widgets;
use crate::window::widgets::inputs::number_field;

pub(super) fn fill_and_seed(ui: &mut Ui, inputs: &mut LoadedInputs) {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 5.0;
        let name = |fill: Option<Fill>| fill.map_or("automatic", Fill::name);
        let before = inputs.fill;
        let shown = egui::ComboBox::from_id_salt("fill").width(0.0).selected_text(name(before)).show_ui(ui, |ui| {
            for fill in std::iter::once(None).chain(Fill::ALL.iter().copied().map(Some)) {
                ui.selectable_value(&mut inputs.fill, fill, name(fill));
            }
        });
        shown.response.widget_info(|| WidgetInfo::labeled(WidgetType::ComboBox, true, "How to make up inputs"));
        shown.response.on_hover_text("Automatic is random, and lets Bisect try several kinds of value");
        if inputs.fill != before {
            inputs.commit();
        }
        if matches!(before, None | Some(Fill::Random)) {
            widgets::note(ui, "seed");
            if number_field(ui, &mut inputs.seed, "Seed") {
                inputs.commit();
            }
        }
    });
}

/// A field for each dynamic dimension of an argument. An unranked one is made up with a single dimension.
pub(super) fn sizes(ui: &mut Ui, port: &Port, name: &str, ty: &Type, inputs: &mut LoadedInputs) {
    let Some(declared) = ty.shaped().map(|_| ty.shape().unwrap_or(&[DYNAMIC])) else { return };
    let chosen = inputs.shapes.get(&port.name);
    let size_of = |(axis, &size): (usize, &i64)| {
        let chosen = chosen.and_then(|shape| shape.get(axis)).copied();
        usize::try_from(size).ok().or(chosen).unwrap_or(MadeUp::default().dynamic_size)
    };
    let before: Vec<usize> = declared.iter().enumerate().map(size_of).collect();
    // After a reload, the shape that was chosen may no longer suit the type.
    let mut is_finished = chosen.is_some_and(|chosen| *chosen != before);
    let mut shape = before.clone();
    if declared.contains(&DYNAMIC) {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            for (axis, size) in shape.iter_mut().enumerate() {
                widgets::note(ui, if axis == 0 { "shape" } else { "×" });
                if declared[axis] == DYNAMIC {
                    is_finished |= number_field(ui, size, &format!("Size of axis {axis} of {name}"));
                } else {
                    ui.label(size.to_string());
                }
            }
        });
    }
    if is_finished || shape != before {
        inputs.shapes.insert(port.name.clone(), shape);
    }
    if is_finished {
        inputs.commit();
    }
}
