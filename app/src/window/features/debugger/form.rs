//! The debugger's own fields of a [`RunSetup`], and what is known of a run before it starts.

use eframe::egui::Ui;
use mlirscope_core::eval::Obstacle;
use mlirscope_core::ir::{OpId, Value, ValueId};

use super::setup::{RunSetup, Runnable};
use super::wording;
use crate::window::context::document::Document;
use crate::window::context::host::{Host, PathAnswer};
use crate::window::context::jobs::Job;

use crate::window::widgets::inputs::{FieldEvent, tensor_field, value_heading};

pub(super) struct EntrySurvey {
    pub entry: OpId,
    pub obstacles: Vec<Obstacle>,
}

#[derive(Default)]
pub(super) struct SetupForm {
    /// The choice of entry that the survey is of, or will be.
    surveyed: Option<Option<String>>,
    surveying: Option<Job<EntrySurvey>>,
    pub survey: Option<Result<EntrySurvey, String>>,
    /// The value that a file is being chosen for.
    asked: Option<(ValueId, PathAnswer)>,
    /// The user has finished changing something, so a run under way is to be made again.
    is_committed: bool,
}

impl SetupForm {
    pub(super) fn update_survey(&mut self, runnable: &Runnable, document: &Document) {
        if self.surveyed.as_ref() != Some(&document.inputs.entry) {
            let runnable = runnable.clone();
            let inputs = document.inputs.clone();
            self.surveyed = Some(inputs.entry.clone());
            self.surveying = Some(document.jobs.spawn("Looking for unsupported ops", move |_| {
                let entry = inputs.entry_in(&runnable.module)?.id();
                Ok(EntrySurvey { entry, obstacles: runnable.program().obstacles(entry) })
            }));
        }
        self.survey = Job::outcome(&mut self.surveying).or(self.survey.take());
    }

    /// Takes in a file that has been chosen. Says, once, whether the user has finished a change.
    pub(super) fn take_change(&mut self, setup: &mut RunSetup) -> bool {
        if let Some((value, path)) = self.asked.as_ref().and_then(|(value, answer)| Some((*value, answer.take()?))) {
            setup.supplied.insert(value, path.display().to_string());
            self.is_committed = true;
        }
        std::mem::take(&mut self.is_committed)
    }

    pub(super) fn supply_field(&mut self, value: Value, setup: &mut RunSetup, ui: &mut Ui, host: &mut Host) {
        let name = wording::name(value);
        let label = format!("Supply {name}");
        value_heading(ui, &name, value);
        let mut text = setup.supplied.get(&value.id()).cloned().unwrap_or_default();
        match tensor_field(ui, &mut text, &label, "its value, such as [1, 2]") {
            Some(FieldEvent::Entered) => self.is_committed = true,
            Some(FieldEvent::Browsed) => self.asked = Some((value.id(), host.ask_for_input(&label))),
            Some(FieldEvent::Left) | None => {}
        }
        if !text.is_empty() || setup.supplied.contains_key(&value.id()) {
            setup.supplied.insert(value.id(), text);
        }
    }
}
