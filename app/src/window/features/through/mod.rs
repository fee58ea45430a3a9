//! Edit, run, see: runs the file through the user's compiler at each save, and shows what that does to each section.
//!
//! Only a command that the user has given or clicked is ever run. A file's RUN lines are shown, and no more.

mod compiled;
mod pane;
mod shown;

use std::sync::Arc;
use std::time::{Duration, Instant};

use compiled::Compiled;
use eframe::egui::{Key, Ui};
use mlirscope_core::analysis::through::{Passage, RunLine, run_lines};
use mlirscope_core::source::Source;
use mlirscope_core::tool::Tool;
use mlirscope_core::view::scene::Overlay;
use shown::ShownSection;

use crate::window::context::command::{Menu, PLAIN, UiCommand};
use crate::window::context::document::Document;
use crate::window::context::host::Host;
use crate::window::context::jobs::{Job, JobError};
use crate::window::context::pane::{Pane, PanePlace};
use crate::window::context::plugin::{OtherHalf, Plugin};
use crate::window::widgets;

const PANE: Pane = Pane { id: "through", title: "Compiler", place: PanePlace::Right };
const TEXT: Pane = Pane { id: "through-diff", title: "Before and after", place: PanePlace::Bottom };
const OVERLAY: &str = "What the compiler changes";
/// A tool is ended within a few hundredths of a second of being cancelled.
const LONGEST_FAREWELL: Duration = Duration::from_millis(300);

pub(crate) fn plugin() -> Box<dyn Plugin> {
    Box::<Through>::default()
}

#[derive(Default)]
struct Through {
    /// The pane was asked for.
    is_wanted: bool,
    typed: String,
    /// The command that the user has agreed to.
    tool: Option<Tool>,
    /// The version of the file that `offers` are of, and that the tool was last started on.
    source: Option<Arc<Source>>,
    offers: Vec<RunLine>,
    job: Option<Job<Passage>>,
    /// Each worker that may still have a tool running holds a clone.
    workers: Arc<()>,
    /// The last run stays on screen until the next has ended.
    compiled: Option<Compiled>,
    trouble: Option<String>,
    shown: ShownSection,
}

/// A tool that hangs must not outlive the window.
impl Drop for Through {
    fn drop(&mut self) {
        self.job = None;
        let start = Instant::now();
        while Arc::strong_count(&self.workers) > 1 && start.elapsed() < LONGEST_FAREWELL {
            std::thread::sleep(Duration::from_millis(5));
        }
    }
}

impl Through {
    fn agree_to(&mut self, tool: Tool, document: &mut Document, host: &mut Host) {
        self.typed = tool.to_string();
        self.tool = Some(tool);
        self.present(host);
        document.overlay = Some(OVERLAY);
        host.show_pane(TEXT.id);
        self.start(document);
    }

    fn present(&mut self, host: &mut Host) {
        self.is_wanted = true;
        host.show_pane(PANE.id);
    }

    fn start(&mut self, document: &Document) {
        let Some(tool) = self.tool.clone() else { return };
        let source = document.module().source().clone();
        let file = document.origin.files().first().cloned();
        let worker = self.workers.clone();
        self.trouble = None;
        self.job = Some(document.jobs.spawn(format!("Running {}", tool.program()), move |progress| {
            let _worker = worker;
            Ok(Passage::run(&tool, &source, file.as_deref().filter(|path| path.is_file()), None, progress)?)
        }));
    }

    fn forget_run(&mut self, document: &mut Document) {
        self.compiled = None;
        document.surveyor.report(document.module().source().clone(), Vec::new());
    }

    fn stop(&mut self, document: &mut Document) {
        self.tool = None;
        self.job = None;
        self.trouble = None;
        self.forget_run(document);
    }

    fn take_run(&mut self, document: &mut Document) {
        match Job::finished(&mut self.job) {
            None => {}
            Some(Ok(passage)) => {
                let placed = passage.diagnostics.iter().filter_map(|diagnostic| diagnostic.placed()).collect();
                document.surveyor.report(passage.source.clone(), placed);
                self.compiled = Some(Compiled::new(Arc::new(passage), document));
            }
            Some(Err(cause)) => {
                self.trouble =
                    Some(if let JobError::Failed(cause) = cause { cause } else { "It was cancelled.".into() });
                self.forget_run(document);
            }
        }
        let Some(compiled) = &mut self.compiled else { return };
        if let Some(Err(JobError::Failed(cause))) = Job::finished(&mut compiled.checking) {
            self.trouble = Some(cause);
        }
        if document.inputs.supersedes(&compiled.inputs) {
            self.trouble = None;
            *compiled = Compiled::new(compiled.passage.clone(), document);
        }
    }
}

impl Plugin for Through {
    fn update(&mut self, document: &mut Document, host: &mut Host) {
        if document.claim.is_some() {
            if document.asked_tool.take().is_some() {
                host.report("A pass dump cannot be run through a compiler; open one module.");
            }
            return;
        }
        let source = document.module().source();
        if !self.source.as_ref().is_some_and(|known| Arc::ptr_eq(known, source)) {
            self.offers = run_lines(source);
            self.source = Some(source.clone());
            self.start(document);
        }
        if let Some(tool) = document.asked_tool.take() {
            self.agree_to(tool, document, host);
        }
        self.take_run(document);
        self.shown.update(self.compiled.as_ref(), document);
    }

    fn commands(&self, document: &Document) -> Vec<UiCommand> {
        let command = |title, enabled, action: fn(&mut Self, &mut Document, &mut Host)| {
            UiCommand::new(Menu::Passes, title, action).enabled(enabled)
        };
        let is_running = self.tool.is_some();
        vec![
            command("Run through a compiler…", document.claim.is_none(), |me, _, host| me.present(host)).separated(),
            command("Run the compiler again", is_running, |me, document, _| me.start(document)).key(PLAIN, Key::F7),
            command("Stop running the compiler", is_running, |me, document, _| me.stop(document)),
        ]
    }

    fn panes(&self, _: &Document) -> Vec<Pane> {
        self.is_wanted.then_some(PANE).into_iter().chain(self.tool.iter().map(|_| TEXT)).collect()
    }

    fn pane(&mut self, id: &str, ui: &mut Ui, document: &mut Document, host: &mut Host) {
        match id == PANE.id {
            true => self.show(ui, document, host),
            false => self.shown.text(self.compiled.as_ref(), ui, document),
        }
    }

    fn controls(&mut self, ui: &mut Ui, _: &mut Document, host: &mut Host) {
        let hint = "Shows the command of this test, to be run at each save if you agree";
        if !self.offers.is_empty() && self.tool.is_none() && widgets::bar_button(ui, "RUN line…", hint) {
            self.present(host);
        }
    }

    fn around_canvas(&mut self, ui: &mut Ui, document: &mut Document, _: &mut Host) {
        self.shown.beside(ui, document);
    }

    fn other_half(&self) -> Option<OtherHalf> {
        self.shown.for_export()
    }

    fn overlays(&self, _: &Document) -> Vec<(&'static str, Arc<Overlay>)> {
        self.shown.overlay().map(|overlay| (OVERLAY, overlay)).into_iter().collect()
    }
}
