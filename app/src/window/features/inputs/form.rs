//! The fields of the Inputs pane: a file for all arguments, and a value for each.

use std::collections::HashMap;
use std::path::Path;

use eframe::egui::{self, RichText, Ui, vec2};
use mlirscope_core::eval::Given;
use mlirscope_core::ir::Value;
use mlirscope_core::ops::Port;
use mlirscope_core::tensor::Tensor;

use super::binding::Binding;
use super::making_up;
use super::scaling::ScalingField;
use crate::window::context::command::RUN;
use crate::window::context::document::Document;
use crate::window::context::host::{Host, HostMessage, PathAnswer};
use crate::window::context::inputs::{LoadedInputs, is_input_file};
use crate::window::context::limits::explain_input;
use crate::window::context::naming::value_name;
use crate::window::context::paths::{Wanted, file_name};
use crate::window::widgets::inputs::{FieldEvent, entry_chooser, tensor_field, value_heading};
use crate::window::widgets::lists::capped;
use crate::window::widgets::tensor_view::PictureView;
use crate::window::widgets::theme::UiPalette;
use crate::window::widgets::{self, icons};

const THUMBNAIL_HEIGHT: f32 = 140.0;

#[derive(Default)]
pub(super) struct InputsForm {
    /// The argument that a file is being chosen for; none for whichever it suits.
    asked: Option<(Option<String>, PathAnswer)>,
    /// By the argument's position.
    pictures: HashMap<usize, PictureView>,
    scaling: ScalingField,
}

impl InputsForm {
    pub(super) fn forget_pictures(&mut self) {
        self.pictures.clear();
    }

    /// Takes in a file that has been chosen.
    pub(super) fn take_answer(&mut self, document: &mut Document, host: &mut Host) {
        match self.asked.as_ref().and_then(|(name, answer)| Some((name.clone(), answer.take()?))) {
            Some((Some(name), path)) => {
                document.inputs.texts.insert(name, path.display().to_string());
                document.inputs.commit();
            }
            Some((None, path)) => document.take_input_files(&[path], host),
            None => {}
        }
    }

    /// `is_edited` says that the user has typed since `binding` was asked for.
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        binding: &Binding,
        is_edited: bool,
        document: &mut Document,
        host: &mut Host,
    ) {
        let module = document.module().clone();
        let entry = module.op(binding.entry);
        entry_chooser(ui, entry, &mut document.inputs);
        ui.horizontal_wrapped(|ui| {
            if widgets::primary_button(ui, "Run on these").on_hover_text("F5").clicked() {
                host.send(HostMessage::Command(RUN));
            }
            self.archive(ui, binding, document, host);
        });
        // The ids of the fields must not change as messages come and go above them, or one would lose the focus.
        let fields = egui::UiBuilder::new().id(ui.id().with("fields"));
        if let (Err(cause), None) = (&binding.given, binding.misfit()) {
            complaint(ui, explain_input(cause));
        }
        leftovers(ui, binding, &mut document.inputs);
        if binding.ports.is_empty() {
            widgets::note(ui, "It takes no inputs.");
            return widgets::inputs::limits(ui, &mut document.inputs);
        }
        ui.scope_builder(fields, |ui| {
            let mut arguments: Vec<_> = entry.arguments().enumerate().collect();
            arguments.sort_by_key(|&(index, _)| binding.ports[index].is_bound);
            widgets::section(ui, "Arguments", |ui| {
                capped(ui, "arguments", &mut arguments.into_iter(), &mut |ui, (index, argument)| {
                    ui.scope_builder(egui::UiBuilder::new().id(ui.id().with(index)), |ui| {
                        self.field(ui, binding, (index, argument), is_edited, &mut document.inputs, host);
                        self.outcome(ui, binding, (index, argument), document);
                    });
                });
            });
            if document.inputs.scaling.is_some() || document.inputs.may_have_images() {
                widgets::section(ui, "Pixel values", |ui| self.scaling.show(ui, &mut document.inputs));
            }
            widgets::section(ui, "Made-up values", |ui| making_up::fill_and_seed(ui, &mut document.inputs));
            widgets::inputs::limits(ui, &mut document.inputs);
        });
    }

    fn archive(&mut self, ui: &mut Ui, binding: &Binding, document: &mut Document, host: &mut Host) {
        if let Some(name) = document.inputs.archive.as_deref().map(file_name) {
            if widgets::icon_button(ui, icons::CLOSE, "Stop using this file").clicked() {
                document.inputs.archive = None;
                document.inputs.commit();
            }
            ui.add(egui::Label::new(name).truncate());
            return;
        }
        let kinds = "An .npz, .safetensors, .npy, PNG or JPEG. You can also drop it on the window.";
        if ui.button("Read a file…").on_hover_text(kinds).clicked() {
            self.asked = Some((None, host.ask_for_input("The inputs")));
        }
        if ui.button("A folder…").on_hover_text("Arrays or images, as a set of samples for Check accuracy").clicked()
        {
            self.asked = Some((None, host.ask_for("A folder of samples", Wanted::Folder)));
        }
        if let Some(path) = &binding.nearby
            && ui.button(format!("Use {}", file_name(path))).on_hover_text(path.display().to_string()).clicked()
        {
            document.take_input_files(std::slice::from_ref(path), host);
        }
    }

    fn field(
        &mut self,
        ui: &mut Ui,
        binding: &Binding,
        (index, argument): (usize, Value),
        is_edited: bool,
        inputs: &mut LoadedInputs,
        host: &mut Host,
    ) {
        let port = &binding.ports[index];
        let name = shown_name(port, argument);
        value_heading(ui, &name, argument);
        let hint = match binding.input(index) {
            Some(_) if inputs.archive.is_some() => "from the file above",
            Some(_) => "from the example",
            _ if port.is_bound => "bound to a global",
            _ => "made up, or type [1, 2]",
        };
        let mut text = inputs.texts.remove(&port.name).unwrap_or_default();
        let event = tensor_field(ui, &mut text, &format!("Input {name}"), hint);
        if !text.trim().is_empty() {
            inputs.texts.insert(port.name.clone(), text);
        }
        match event {
            Some(FieldEvent::Browsed) => {
                self.asked = Some((Some(port.name.clone()), host.ask_for_input(&format!("Input {name}"))))
            }
            Some(FieldEvent::Entered) => inputs.commit(),
            Some(FieldEvent::Left) if is_edited => inputs.commit(),
            _ => {}
        }
    }

    /// What became of the argument's value, or the sizes in which it is made up.
    fn outcome(&mut self, ui: &mut Ui, binding: &Binding, (index, argument): (usize, Value), document: &mut Document) {
        let port = &binding.ports[index];
        if let Some((_, cause)) = binding.misfit().filter(|(name, _)| *name == port.name) {
            complaint(ui, cause);
        }
        let text = document.inputs.texts.get(&port.name);
        match binding.input(index) {
            Some(input) => {
                let path = text.map(|text| Path::new(text.trim())).filter(|path| is_input_file(path));
                let tensor = input.value.as_tensor();
                if let Some(photo) = tensor.filter(|_| path.is_some_and(Given::is_image_file)) {
                    let room = vec2(ui.available_width(), THUMBNAIL_HEIGHT);
                    self.pictures.entry(index).or_default().draw(ui, photo, room, &document.jobs);
                }
                let parts =
                    path.map(file_name).into_iter().chain(input.detail.clone().or(tensor.map(Tensor::type_text)));
                widgets::note(ui, parts.collect::<Vec<_>>().join(": "));
            }
            None if text.is_none() && !port.is_bound => {
                making_up::sizes(ui, port, &shown_name(port, argument), argument.ty(), &mut document.inputs);
            }
            None => {}
        }
    }
}

/// The model's own name for an argument, or else the one in the text.
fn shown_name(port: &Port, argument: Value) -> String {
    port.own_name().map_or_else(|| value_name(argument), Into::into)
}

fn complaint(ui: &mut Ui, text: String) {
    ui.label(RichText::new(text).size(12.0).color(UiPalette::of(ui).error));
}

/// Values for arguments that an earlier module had and this one lacks. They have no field in which to clear them.
fn leftovers(ui: &mut Ui, binding: &Binding, inputs: &mut LoadedInputs) {
    let is_known = |name: &String| binding.ports.iter().any(|port| port.name == *name);
    if !inputs.texts.keys().chain(inputs.shapes.keys()).all(is_known)
        && ui.button("Forget the inputs of other arguments").clicked()
    {
        inputs.texts.retain(|name, _| is_known(name));
        inputs.shapes.retain(|name, _| is_known(name));
        inputs.commit();
    }
}
