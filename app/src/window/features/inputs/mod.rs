//! The Inputs pane: the function to run and a value for each of its arguments, for whatever runs the document.

mod binding;
mod form;
mod making_up;
mod scaling;

use std::sync::Arc;

use binding::Binding;
use eframe::egui::{self, Ui};
use form::InputsForm;
use mlirscope_core::ir::Module;

use crate::window::context::command::{Menu, UiCommand};
use crate::window::context::document::Document;
use crate::window::context::host::Host;
use crate::window::context::inputs::LoadedInputs;
use crate::window::context::jobs::Job;
use crate::window::context::pane::{INPUTS, Pane};
use crate::window::context::plugin::Plugin;
use crate::window::widgets;

pub(crate) fn plugin() -> Box<dyn Plugin> {
    Box::<InputsPane>::default()
}

#[derive(Default)]
struct InputsPane {
    /// What the binding is of, or will be.
    asked: Option<(Arc<Module>, LoadedInputs)>,
    job: Option<Job<Binding>>,
    /// Stays on screen until the next for the same module has come, so that no field loses the focus.
    binding: Option<Result<Binding, String>>,
    form: InputsForm,
}

impl InputsPane {
    /// Nothing is read until the pane is shown.
    fn bind(&mut self, document: &Document) {
        if self.asked.as_ref().is_none_or(|(_, asked)| document.inputs.supersedes(asked)) {
            let module = document.module().clone();
            let inputs = document.inputs.clone();
            let files = document.origin.files().to_vec();
            self.asked = Some((module.clone(), inputs.clone()));
            self.job = Some(document.jobs.spawn("Reading the inputs", move |_| Binding::new(&module, &inputs, &files)));
        }
        if let Some(binding) = Job::outcome(&mut self.job) {
            self.binding = Some(binding);
            self.form.forget_pictures();
        }
    }
}

impl Plugin for InputsPane {
    fn update(&mut self, document: &mut Document, host: &mut Host) {
        if self.asked.take_if(|(module, _)| !Arc::ptr_eq(module, document.module())).is_some() {
            self.job = None;
            self.binding = None;
        }
        self.form.take_answer(document, host);
    }

    fn commands(&self, _: &Document) -> Vec<UiCommand> {
        vec![
            UiCommand::stateless(Menu::Run, "Choose the function and inputs", |_, host| host.show_pane(INPUTS.id))
                .separated(),
        ]
    }

    fn panes(&self, _: &Document) -> Vec<Pane> {
        vec![INPUTS]
    }

    fn pane(&mut self, _: &str, ui: &mut Ui, document: &mut Document, host: &mut Host) {
        self.bind(document);
        match (&self.binding, &self.asked) {
            (Some(Ok(binding)), Some((_, bound))) => {
                let is_edited = document.inputs != *bound;
                egui::ScrollArea::vertical()
                    .auto_shrink(false)
                    .show(ui, |ui| self.form.show(ui, binding, is_edited, document, host));
                if document.inputs.supersedes(bound) {
                    ui.ctx().request_repaint();
                }
            }
            (Some(Err(cause)), _) => widgets::placeholder(ui, format!("Nothing can be run: {cause}.")),
            _ => {}
        }
    }
}
