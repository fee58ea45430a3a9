//! A tab's life: loading, open, reloading, failed.

use std::any::Any;

use eframe::egui;
use mlirscope_core::Progress;
use mlirscope_core::ir::Severity;
use mlirscope_core::view::scene::OverlayKind;

use super::canvas::{Canvas, Drawing, Swap};
use super::document::Document;
use super::jobs::{Job, JobError, Jobs, internal_error};
use super::origin::{Contents, Origin};
use super::panes::{self, Panes};
use super::plugin::{self, Pane, Plugin};
use super::shell::Shell;
use super::watch::Watch;

pub(super) struct Tab {
    pub origin: Origin,
    pub jobs: Jobs,
    pub open: Option<Open>,
    /// Shown on this document until it is dismissed or a reload succeeds.
    pub failure: Option<String>,
    loading: Option<Job<(Contents, Drawing, Option<Watch>)>>,
    reloading: Option<Job<Contents>>,
    watch: Option<Watch>,
}

pub(super) struct Open {
    pub document: Document,
    pub plugins: Vec<Box<dyn Plugin>>,
    pub panes: Panes,
}

/// What the window must do about a tab after its update.
pub(super) enum Change {
    None,
    Opened,
    Close,
}

impl Tab {
    pub(super) fn new(origin: Origin, ctx: &egui::Context) -> Self {
        let jobs = Jobs::new(ctx);
        let mut tab = Self { origin, jobs, open: None, failure: None, loading: None, reloading: None, watch: None };
        tab.reload();
        tab
    }

    pub(super) fn reload(&mut self) {
        let (origin, title) = (self.origin.clone(), self.origin.title());
        if let Some(open) = &self.open {
            let (index, _) = open.document.module_number();
            let read = move |progress: &Progress| origin.read(index, progress);
            self.reloading = Some(self.jobs.spawn(format!("Reloading {title}"), read));
            return;
        }
        self.failure = None;
        let ctx = self.jobs.ctx().clone();
        self.loading = Some(self.jobs.spawn(format!("Reading {title}"), move |progress| {
            // Watching starts first, so that a write during the read is not missed.
            let watch = (!origin.files().is_empty()).then(|| Watch::new(origin.files(), &ctx).ok()).flatten();
            let contents = origin.read(0, progress)?;
            let overlay = OverlayKind::suggested(&contents.module);
            let drawing = Drawing::new(contents.module.clone(), &Default::default(), overlay, progress)?;
            Ok((contents, drawing, watch))
        }));
    }

    /// Gives up the document after a panic on the UI thread, which may have left it in any state.
    pub(super) fn abandon(&mut self, panic: &(dyn Any + Send)) {
        if let (Some(open), Origin::Paths(_), []) = (self.open.take(), &self.origin, self.origin.files()) {
            // Standard input cannot be read twice.
            self.origin =
                Origin::Text { name: self.origin.title(), text: open.document.module().source().text().into() };
        }
        (self.loading, self.reloading) = (None, None);
        self.failure = Some(internal_error(&format!("Showing {}", self.origin.title()), panic));
        self.jobs.ctx().request_repaint();
    }

    pub(super) fn loading(&self) -> Option<&Progress> {
        self.loading.as_ref().map(Job::progress)
    }

    pub(super) fn update(&mut self, shell: &mut Shell, watch_files: bool) -> Change {
        self.failure = self.jobs.take_panic().or(self.failure.take());
        if self.watch.as_ref().is_some_and(|watch| watch.settled(&shell.ctx)) && watch_files {
            self.reload();
        }
        let change = match Job::finished(&mut self.loading) {
            None | Some(Err(JobError::Panicked)) => Change::None,
            Some(Err(cause)) => {
                shell.report(cause);
                Change::Close
            }
            Some(Ok((contents, drawing, watch))) => {
                self.watch = watch;
                self.start(contents, drawing, shell);
                Change::Opened
            }
        };
        let Some(open) = &mut self.open else { return change };
        match Job::finished(&mut self.reloading) {
            Some(Ok(contents)) => {
                self.failure = None;
                open.replace(contents);
            }
            Some(Err(JobError::Failed(cause))) => {
                self.failure = Some(format!("{cause}. This is the last version read."))
            }
            _ => {}
        }
        open.update(shell);
        self.failure = open.document.canvas.take_failure().or(self.failure.take());
        change
    }

    fn start(&mut self, contents: Contents, drawing: Drawing, shell: &mut Shell) {
        if contents.module.diagnostics().iter().any(|problem| problem.severity == Severity::Error) {
            shell.show_pane(panes::PROBLEMS.id);
        }
        if self.watch.is_none() && self.origin.files().iter().any(|path| path.is_file() || path.is_dir()) {
            shell
                .notify(format!("{} cannot be watched for changes; File › Reload reads it again", self.origin.title()));
        }
        let document = Document {
            origin: self.origin.clone(),
            jobs: self.jobs.clone(),
            canvas: Canvas::new(&self.jobs, drawing),
            claim: contents.claim,
            overlay: None,
            source_place: None,
            surveyor: Default::default(),
        };
        self.open = Some(Open { document, plugins: plugin::all(), panes: Panes::default() });
    }
}

impl Open {
    fn replace(&mut self, contents: Contents) {
        let Contents { module, claim } = contents;
        if claim.is_none() {
            self.document.canvas.swap("Reloading", move |shown, _| Ok(Swap::matched(shown, module)));
        }
        self.document.claim = claim;
    }

    fn update(&mut self, shell: &mut Shell) {
        let document = &mut self.document;
        document.canvas.update();
        let number = document.module_number();
        document.surveyor.update(&document.canvas, number, &document.jobs);
        self.panes.search.update(document);
        self.plugins.iter_mut().for_each(|plugin| plugin.update(document, shell));
        let mut offered = self.plugins.iter().flat_map(|plugin| plugin.overlays(document));
        let overlay = document.overlay.and_then(|chosen| offered.find(|(name, _)| *name == chosen));
        document.canvas.set_overlay(overlay.map(|(_, overlay)| overlay));
    }

    pub(super) fn panes_on_offer(&self) -> Vec<Pane> {
        let plugged = self.plugins.iter().flat_map(|plugin| plugin.panes(&self.document));
        self.panes.on_offer(&self.document).chain(plugged).collect()
    }
}
