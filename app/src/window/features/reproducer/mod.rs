//! Making a reproducer: of the selection, of a module on which a tool fails, or of another feature's finding.
//!
//! It is made in memory and shown first, so that the user knows what is in it before anything is written.

mod pane;
mod requests;
mod saving;

use std::sync::Arc;
use std::time::Duration;

use eframe::egui::{Key, Ui};
use mlirscope_core::analysis::reduce::{FailureTest, Trying};
use mlirscope_core::report::Reproducer;
use mlirscope_core::tool::ToolError;
use mlirscope_core::view::graph::BoxKey;
use saving::Saving;

use crate::window::context::command::{Menu, PLAIN, UiCommand};
use crate::window::context::document::Document;
use crate::window::context::host::Host;
use crate::window::context::jobs::{Job, JobError};
use crate::window::context::pane::{Pane, PanePlace};
use crate::window::context::plugin::Plugin;
use crate::window::context::reproducer::{ReproducerRequest, ToolRole};

const PANE: Pane = Pane { id: "reproducer", title: "Reproducer", place: PanePlace::Right };
const EXTRACT_SELECTION: &str = "Extract the selection";

/// The user's command, as typed. It outlives a reproducer.
struct ToolForm {
    command: String,
    expected: String,
    seconds: f64,
}

struct Made {
    reproducer: Arc<Reproducer>,
    disclosures: Vec<String>,
    saving: Saving,
}

struct Workshop {
    request: Option<ReproducerRequest>,
    form: ToolForm,
    /// A reduction that is stopped gives the best so far.
    making: Option<Job<Reproducer>>,
    made: Option<Made>,
    failure: Option<String>,
}

pub(crate) fn plugin() -> Box<dyn Plugin> {
    let form = ToolForm { command: String::new(), expected: String::new(), seconds: Trying::USUAL_LIMIT.as_secs_f64() };
    Box::new(Workshop { request: None, form, making: None, made: None, failure: None })
}

impl ToolForm {
    fn test(&self) -> Result<FailureTest, ToolError> {
        let trying = Trying { tool: self.command.parse()?, limit: Duration::from_secs_f64(self.seconds) };
        Ok(FailureTest { trying, text: Some(self.expected.trim().to_owned()).filter(|text| !text.is_empty()) })
    }
}

impl Workshop {
    fn make(&mut self, test: Option<FailureTest>, document: &Document) {
        let Some(make) = self.request.as_ref().map(|request| request.make.clone()) else { return };
        self.making = Some(document.jobs.spawn_stoppable("Making the reproducer", move |progress| {
            make(test, progress).map_err(|cause| if progress.is_cancelled() { JobError::Cancelled } else { cause })
        }));
        self.failure = None;
    }

    fn take_outcome(&mut self, document: &Document) {
        let Some(request) = &self.request else { return };
        match Job::outcome(&mut self.making) {
            Some(Ok(reproducer)) => {
                let saving = Saving::new(document, request.noun);
                self.made = Some(Made { disclosures: reproducer.disclosures(), reproducer: reproducer.into(), saving });
            }
            Some(Err(cause)) => self.failure = Some(cause),
            None => {}
        }
    }
}

impl Plugin for Workshop {
    fn update(&mut self, document: &mut Document, host: &mut Host) {
        if let Some(request) = document.reproducer.take() {
            let needs_command = request.tool == ToolRole::Test;
            self.request = Some(request);
            self.making = None;
            self.made = None;
            self.failure = None;
            if !needs_command {
                self.make(None, document);
            }
            host.show_pane(PANE.id);
        }
        self.take_outcome(document);
        self.made.iter_mut().for_each(|made| made.saving.update(host));
    }

    fn commands(&self, document: &Document) -> Vec<UiCommand> {
        let is_program = !document.module().is_sketch();
        let command = |title, ask: fn(&Document) -> ReproducerRequest| {
            let action =
                move |document: &mut Document, host: &mut Host| document.ask_for_reproducer(ask(document), host);
            UiCommand::stateless(Menu::File, title, action).group("Reproducer")
        };
        vec![
            command(EXTRACT_SELECTION, requests::of_selection)
                .key(PLAIN, Key::X)
                .enabled(document.canvas.selected().is_some()),
            command("Extract the trace", requests::of_trace).enabled(document.canvas.look().traced.is_some()),
            command("Extract the search results", requests::of_matches)
                .enabled(!document.canvas.look().matches.is_empty()),
            command("Reduce while a command fails…", requests::of_failure).enabled(is_program),
        ]
    }

    fn panes(&self, _: &Document) -> Vec<Pane> {
        self.request.iter().map(|_| PANE).collect()
    }

    fn pane(&mut self, _: &str, ui: &mut Ui, document: &mut Document, host: &mut Host) {
        self.show(ui, document, host);
    }

    fn context_menu(&mut self, _: BoxKey, ui: &mut Ui, document: &mut Document, host: &mut Host) {
        if ui.button(EXTRACT_SELECTION).clicked() {
            document.ask_for_reproducer(requests::of_selection(document), host);
        }
    }
}
