//! The fields of a [`Setup`], and what is known of a run before it starts.

use std::path::PathBuf;

use eframe::egui::{self, Key, RichText, Ui, WidgetInfo, WidgetType};
use mlirscope_core::eval::{Given, InputOrigin, Inputs, MadeUp, Obstacle};
use mlirscope_core::ir::{DYNAMIC, Op, OpId, Value, ValueId};
use mlirscope_core::tensor::Fill;
use mlirscope_core::view::graph::value_type;

use super::lists::capped;
use super::setup::{Runnable, Setup, dynamic_shape};
use super::wording;
use crate::window::context::document::Document;
use crate::window::context::host::{Host, PathAnswer};
use crate::window::context::inputs::inputs_beside;
use crate::window::context::jobs::{Job, JobError};
use crate::window::context::paths::file_name;
use crate::window::widgets::theme::UiPalette;
use crate::window::widgets::{self, icons};

/// A text field of the setup that takes a tensor.
#[derive(Clone, Copy)]
pub(super) enum TensorSlot {
    Argument(usize),
    Supplied(ValueId),
}

impl TensorSlot {
    fn text(self, setup: &mut Setup) -> &mut String {
        match self {
            Self::Argument(index) => setup.arguments.entry(index).or_default(),
            Self::Supplied(value) => setup.supplied.entry(value).or_default(),
        }
    }
}

pub(super) struct EntrySurvey {
    pub entry: OpId,
    pub obstacles: Vec<Obstacle>,
    functions: Vec<OpId>,
    /// The positions of the arguments that are bound to a global.
    bound: Vec<usize>,
    /// An archive that lies beside the model, to be offered.
    nearby: Option<PathBuf>,
}

#[derive(Default)]
pub(super) struct SetupForm {
    /// The choice of entry that the survey is of, or will be.
    surveyed: Option<Option<String>>,
    surveying: Option<Job<EntrySurvey>>,
    pub survey: Option<Result<EntrySurvey, String>>,
    /// The slot that a file is being chosen for; none for the archive of all inputs.
    asked: Option<(Option<TensorSlot>, PathAnswer)>,
    /// The user has finished changing something, so a run under way is to be made again.
    is_committed: bool,
}

impl SetupForm {
    pub(super) fn update_survey(&mut self, runnable: &Runnable, setup: &Setup, document: &Document) {
        if self.surveyed.as_ref() != Some(&setup.entry) {
            let (runnable, setup, files) = (runnable.clone(), setup.clone(), document.origin.files().to_vec());
            self.surveyed = Some(setup.entry.clone());
            self.surveying = Some(document.jobs.spawn("Looking for unsupported ops", move |_| {
                let program = runnable.program();
                let (entry, mut cheap) = (setup.entry_of(program)?, MadeUp::default());
                cheap.fill = Fill::Zeros;
                let inputs = Inputs::new(entry, &Given::default(), &cheap).ok();
                let inputs = inputs.iter().flat_map(|inputs| inputs.each()).enumerate();
                let bound =
                    inputs.filter(|(_, input)| input.origin == InputOrigin::Bound).map(|(index, _)| index).collect();
                let entry = entry.id();
                Ok(EntrySurvey {
                    entry,
                    bound,
                    nearby: inputs_beside(&files),
                    obstacles: program.obstacles(entry),
                    functions: program.functions().map(Op::id).collect(),
                })
            }));
        }
        match Job::finished(&mut self.surveying) {
            Some(Ok(survey)) => self.survey = Some(Ok(survey)),
            Some(Err(JobError::Failed(cause))) => self.survey = Some(Err(cause)),
            _ => {}
        }
    }

    /// Takes in a file that has been chosen. Says, once, whether the user has finished a change.
    pub(super) fn take_change(&mut self, setup: &mut Setup) -> bool {
        if let Some((slot, path)) = self.asked.as_ref().and_then(|(slot, answer)| Some((*slot, answer.take()?))) {
            match slot {
                Some(slot) => *slot.text(setup) = path.display().to_string(),
                None => setup.archive = Some(path),
            }
            self.is_committed = true;
        }
        std::mem::take(&mut self.is_committed)
    }

    /// Says whether another function was chosen.
    pub(super) fn entry(&self, entry: Op, setup: &mut Setup, ui: &mut Ui) -> bool {
        let Some(Ok(EntrySurvey { functions, .. })) = &self.survey else { return false };
        let (name, mut is_chosen) = (|function: Op| format!("@{}", function.symbol_name().unwrap_or_default()), false);
        let choice =
            egui::ComboBox::from_id_salt("entry").width(ui.available_width()).truncate().selected_text(name(entry));
        let shown = choice.show_ui(ui, |ui| {
            capped(ui, "functions", &mut functions.iter().map(|&id| entry.module().op(id)), &mut |ui, function| {
                if ui.selectable_label(function == entry, name(function)).clicked() && function != entry {
                    setup.choose_entry(function.symbol_name().unwrap_or_default());
                    is_chosen = true;
                }
            });
        });
        shown
            .response
            .widget_info(|| WidgetInfo::labeled(WidgetType::ComboBox, true, format!("Function: {}", name(entry))));
        is_chosen
    }

    /// A literal, or the path of an `.npy` with a button to choose one.
    pub(super) fn tensor_field(
        &mut self,
        slot: TensorSlot,
        value: Value,
        setup: &mut Setup,
        ui: &mut Ui,
        host: &mut Host,
    ) {
        let is_bound = |index| self.survey.iter().flatten().any(|survey| survey.bound.contains(&index));
        let (name, hint) = match (slot, &setup.archive) {
            (TensorSlot::Argument(index), _) if is_bound(index) => {
                (format!("Input {}", wording::name(value)), "bound to a global")
            }
            (TensorSlot::Argument(_), None) => (format!("Input {}", wording::name(value)), "made up, or type [1, 2]"),
            (TensorSlot::Argument(_), Some(_)) => (format!("Input {}", wording::name(value)), "from the .npz"),
            (TensorSlot::Supplied(_), _) => (format!("Supply {}", wording::name(value)), "its value, such as [1, 2]"),
        };
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            let known = match slot {
                TensorSlot::Argument(index) => setup.arguments.get(&index),
                TensorSlot::Supplied(value) => setup.supplied.get(&value),
            };
            let mut text = known.cloned().unwrap_or_default();
            let field =
                egui::TextEdit::singleline(&mut text).hint_text(hint).id_salt(&name).margin(egui::vec2(6.0, 4.0));
            let response = ui.add(field.desired_width(ui.available_width() - 28.0));
            response.widget_info(|| WidgetInfo::labeled(WidgetType::TextEdit, true, &name));
            if response.changed() {
                *slot.text(setup) = text;
            }
            self.commit_if(response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)), ui);
            response.on_hover_text("A literal, one number for every element, or the path of an .npy file");
            if widgets::icon_button(ui, icons::FILE, "Choose an .npy file").clicked() {
                self.asked = Some((Some(slot), host.ask_for_file(&format!("{name}, as .npy"))));
            }
        });
    }

    fn commit_if(&mut self, is_finished: bool, ui: &Ui) {
        if is_finished {
            self.is_committed = true;
            ui.ctx().request_repaint();
        }
    }

    fn number<N: egui::emath::Numeric>(&mut self, number: &mut N, label: &str, ui: &mut Ui) -> bool {
        let response = ui.add(egui::DragValue::new(number).speed(0.1).update_while_editing(false));
        response.widget_info(|| WidgetInfo::labeled(WidgetType::DragValue, true, label));
        self.commit_if(response.drag_stopped() || response.changed() && !response.dragged(), ui);
        response.on_hover_text(label).changed()
    }

    pub(super) fn inputs(&mut self, entry: Op, setup: &mut Setup, ui: &mut Ui, host: &mut Host) {
        if entry.arguments().next().is_none() {
            return drop(ui.weak("It takes none."));
        }
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 5.0;
            ui.label(RichText::new("Make up").size(12.0).weak());
            let before = setup.made_up.fill;
            let shown =
                egui::ComboBox::from_id_salt("fill").width(0.0).selected_text(before.name()).show_ui(ui, |ui| {
                    Fill::ALL
                        .iter()
                        .for_each(|&fill| _ = ui.selectable_value(&mut setup.made_up.fill, fill, fill.name()));
                });
            shown.response.widget_info(|| WidgetInfo::labeled(WidgetType::ComboBox, true, "How to make up inputs"));
            self.commit_if(before != setup.made_up.fill, ui);
            if before == Fill::Random {
                ui.label(RichText::new("seed").size(12.0).weak());
                self.number(&mut setup.made_up.seed, "Seed", ui);
            }
        });
        ui.horizontal_wrapped(|ui| self.archive(setup, ui, host));
        capped(ui, "arguments", &mut entry.arguments().enumerate(), &mut |ui, (index, argument)| {
            heading(argument, ui);
            self.tensor_field(TensorSlot::Argument(index), argument, setup, ui, host);
            let is_given = setup.archive.is_some() || setup.arguments.get(&index).is_some_and(|text| !text.is_empty());
            if let Some(shape) = dynamic_shape(argument.ty()).filter(|_| !is_given) {
                ui.horizontal_wrapped(|ui| self.sizes(index, argument, shape, setup, ui));
            }
        });
    }

    fn archive(&mut self, setup: &mut Setup, ui: &mut Ui, host: &mut Host) {
        if let Some(name) = setup.archive.as_deref().map(file_name) {
            if widgets::icon_button(ui, icons::CLOSE, "Stop using this file").clicked() {
                setup.archive = None;
                self.commit_if(true, ui);
            }
            ui.add(egui::Label::new(name).truncate());
            return;
        }
        if ui.button("Read an .npz…").on_hover_text("With arrays named arg0, arg1 and so on").clicked() {
            self.asked = Some((None, host.ask_for_file("The inputs, as .npz")));
        }
        if let Some(path) = self.survey.iter().flatten().find_map(|survey| survey.nearby.clone())
            && ui.button(format!("Use {}", file_name(&path))).on_hover_text(path.display().to_string()).clicked()
        {
            setup.archive = Some(path);
            self.commit_if(true, ui);
        }
    }

    fn sizes(&mut self, index: usize, argument: Value, shape: &[i64], setup: &mut Setup, ui: &mut Ui) {
        ui.spacing_mut().item_spacing.x = 4.0;
        for (axis, &size) in shape.iter().enumerate() {
            ui.label(RichText::new(if axis == 0 { "shape" } else { "×" }).size(12.0).weak());
            let mut chosen = setup.sizes.get(&(index, axis)).copied().unwrap_or(setup.made_up.dynamic_size);
            if size != DYNAMIC {
                ui.label(size.to_string());
            } else if self.number(&mut chosen, &format!("Size of axis {axis} of {}", wording::name(argument)), ui) {
                setup.sizes.insert((index, axis), chosen);
            }
        }
    }

    pub(super) fn limits(&mut self, setup: &mut Setup, ui: &mut Ui) {
        let (mut mebibytes, limits) = (setup.limits.memory.div_ceil(1 << 20), &mut setup.limits);
        egui::Grid::new("limits").show(ui, |ui| {
            let name = |text: &str, ui: &mut Ui| _ = ui.label(RichText::new(text).size(12.0).weak());
            name("Steps", ui);
            self.number(&mut limits.steps, "Most steps", ui);
            ui.end_row();
            name("Call depth", ui);
            self.number(&mut limits.depth, "Deepest calls", ui);
            ui.end_row();
            name("Memory, MiB", ui);
            if self.number(&mut mebibytes, "Most memory for live values", ui) {
                limits.memory = mebibytes.saturating_mul(1 << 20);
            }
        });
    }
}

/// A value's name and type, above its field.
pub(super) fn heading(value: Value, ui: &mut Ui) {
    ui.add_space(2.0);
    ui.scope(|ui| {
        ui.spacing_mut().interact_size.y = 14.0;
        ui.horizontal(|ui| {
            ui.add(egui::Label::new(RichText::new(wording::name(value)).monospace()).truncate());
            let ty = RichText::new(value_type(value)).size(11.5).color(UiPalette::of(ui).teal);
            ui.add(egui::Label::new(ty).truncate());
        });
    });
}
