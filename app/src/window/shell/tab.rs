//! A tab's life: loading, open, reloading, failed.

use std::any::Any;
use std::path::PathBuf;

use eframe::egui;
use mlirscope_core::Progress;
use mlirscope_core::ir::Severity;
use mlirscope_core::tool::Tool;
use mlirscope_core::view::graph::{BoxKey, ViewScope};
use mlirscope_core::view::overlays::OverlayKind;

use super::panes::StandardPanes;
use super::reading::{self, ReadContents};
use super::watch::FileWatch;
use crate::window::context::canvas::{CanvasDrawing, GraphCanvas, Swap};
use crate::window::context::document::Document;
use crate::window::context::host::Host;
use crate::window::context::inputs::LoadedInputs;
use crate::window::context::jobs::{Job, JobError, Jobs, internal_error};
use crate::window::context::origin::DocumentOrigin;
use crate::window::context::pane::{self, Pane};
use crate::window::context::plugin::Plugin;
use crate::window::features::{
    accuracy, call_stack, debugger, flat_graphs, inputs, quant_table, reproducer, through, timeline, verify,
};

pub(super) struct Tab {
    pub origin: DocumentOrigin,
    pub jobs: Jobs,
    pub open: Option<OpenTab>,
    /// Shown on this document until it is dismissed or a reload succeeds.
    pub failure: Option<String>,
    /// Arrays and images that become its inputs once it is open.
    pub input_files: Vec<PathBuf>,
    /// The function to show by itself once it is open.
    pub focus: Option<String>,
    /// Likewise, the compiler to run it through.
    pub asked_tool: Option<Tool>,
    loading: Option<Job<(ReadContents, CanvasDrawing, Option<FileWatch>)>>,
    reloading: Option<Job<ReadContents>>,
    watch: Option<FileWatch>,
}

pub(super) struct OpenTab {
    pub document: Document,
    pub plugins: Vec<Box<dyn Plugin>>,
    pub panes: StandardPanes,
    pub has_inspected: bool,
}

/// What the window must do about a tab after its update.
pub(super) enum TabChange {
    None,
    Opened,
    Close,
}

impl Tab {
    pub(super) fn new(origin: DocumentOrigin, ctx: &egui::Context) -> Self {
        let jobs = Jobs::new(ctx);
        let mut tab = Self {
            origin,
            jobs,
            open: None,
            failure: None,
            input_files: Vec::new(),
            focus: None,
            asked_tool: None,
            loading: None,
            reloading: None,
            watch: None,
        };
        tab.reload();
        tab
    }

    pub(super) fn reload(&mut self) {
        let origin = self.origin.clone();
        let title = self.origin.title();
        if let Some(open) = &self.open {
            let (index, _) = open.document.module_number();
            let read = move |progress: &Progress| reading::read(&origin, index, progress);
            self.reloading = Some(self.jobs.spawn(format!("Reloading {title}"), read));
            return;
        }
        self.failure = None;
        let ctx = self.jobs.ctx().clone();
        self.loading = Some(self.jobs.spawn(format!("Reading {title}"), move |progress| {
            // Watching starts first, so that a write during the read is not missed.
            let watch = (!origin.files().is_empty()).then(|| FileWatch::new(origin.files(), &ctx).ok()).flatten();
            let contents = reading::read(&origin, 0, progress)?;
            let overlay = OverlayKind::suggested(&contents.module);
            let drawing = CanvasDrawing::new(contents.module.clone(), &Default::default(), overlay, progress)?;
            Ok((contents, drawing, watch))
        }));
    }

    /// Gives up the document after a panic on the UI thread, which may have left it in any state.
    pub(super) fn abandon(&mut self, panic: &(dyn Any + Send)) {
        if let (Some(open), DocumentOrigin::Paths(_), []) = (self.open.take(), &self.origin, self.origin.files())
            && let source = open.document.module().source().written()
            && source.format().is_none()
        {
            // Standard input cannot be read twice. An importer's text is no copy of it, as it lacks the weights.
            self.origin = DocumentOrigin::Text { name: self.origin.title(), text: source.text().into() };
        }
        self.loading = None;
        self.reloading = None;
        self.failure = Some(internal_error(&format!("Showing {}", self.origin.title()), panic));
        self.jobs.ctx().request_repaint();
    }

    /// Every file that it reads, which nothing may overwrite.
    pub(super) fn files(&self) -> impl Iterator<Item = PathBuf> {
        let inputs = self.open.iter().flat_map(|open| open.document.inputs.files());
        let own = if let DocumentOrigin::Paths(paths) = &self.origin { &paths[..] } else { &[] };
        own.iter().cloned().chain(inputs)
    }

    pub(super) fn loading(&self) -> Option<&Progress> {
        self.loading.as_ref().map(Job::progress)
    }

    pub(super) fn update(&mut self, host: &mut Host, watch_files: bool) -> TabChange {
        self.failure = self.jobs.take_panic().or(self.failure.take());
        if self.watch.as_ref().is_some_and(FileWatch::has_settled) && watch_files {
            self.reload();
        }
        let change = match Job::finished(&mut self.loading) {
            None | Some(Err(JobError::Panicked)) => TabChange::None,
            Some(Err(cause)) => {
                host.report(cause);
                TabChange::Close
            }
            Some(Ok((contents, drawing, watch))) => {
                self.watch = watch;
                self.start(contents, drawing, host);
                TabChange::Opened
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
        for plugin in &mut open.plugins {
            if !self.input_files.is_empty() {
                plugin.take_files(&mut self.input_files, &mut open.document, host);
            }
        }
        if !self.input_files.is_empty() {
            open.document.take_input_files(&std::mem::take(&mut self.input_files), host);
        }
        if let Some(name) = self.focus.take() {
            let module = open.document.module().clone();
            let function = module.functions().find(|function| function.symbol_name() == Some(&name));
            function.into_iter().for_each(|it| open.document.canvas.set_scope(ViewScope::Box(BoxKey::of_op(it.id()))));
        }
        open.document.asked_tool = self.asked_tool.take();
        open.update(host);
        self.failure = open.document.canvas.take_failure().or(self.failure.take());
        change
    }

    fn start(&mut self, contents: ReadContents, drawing: CanvasDrawing, host: &mut Host) {
        if contents.module.diagnostics().iter().any(|problem| problem.severity == Severity::Error) {
            host.show_pane(pane::PROBLEMS.id);
        }
        if self.watch.is_none() && self.origin.files().iter().any(|path| path.is_file() || path.is_dir()) {
            host.notify(format!("{} cannot be watched for changes; File › Reload reads it again", self.origin.title()));
        }
        let document = Document {
            origin: self.origin.clone(),
            jobs: self.jobs.clone(),
            canvas: GraphCanvas::new(&self.jobs, drawing),
            claim: contents.claim,
            overlay: None,
            asked_tool: None,
            source_place: None,
            reproducer: None,
            surveyor: Default::default(),
            inputs: LoadedInputs::of(&self.origin),
        };
        self.open =
            Some(OpenTab { document, plugins: plugins(), panes: StandardPanes::default(), has_inspected: false });
    }
}

impl OpenTab {
    fn replace(&mut self, contents: ReadContents) {
        let ReadContents { module, claim } = contents;
        if claim.is_none() {
            self.document.canvas.swap("Reloading", move |shown, _| Ok(Swap::matched(shown, module)));
        }
        self.document.claim = claim;
    }

    fn update(&mut self, host: &mut Host) {
        let document = &mut self.document;
        document.canvas.update();
        let number = document.module_number();
        document.surveyor.update(&document.canvas, number, &document.jobs);
        self.panes.search.update(document);
        self.plugins.iter_mut().for_each(|plugin| plugin.update(document, host));
        let mut offered = self.plugins.iter().flat_map(|plugin| plugin.overlays(document));
        let overlay = document.overlay.and_then(|chosen| offered.find(|(name, _)| *name == chosen));
        document.canvas.set_overlay(overlay.map(|(_, overlay)| overlay));
    }

    pub(super) fn panes_on_offer(&self) -> Vec<Pane> {
        let plugged = self.plugins.iter().flat_map(|plugin| plugin.panes(&self.document));
        self.panes.on_offer(&self.document).chain(plugged).collect()
    }
}

fn plugins() -> Vec<Box<dyn Plugin>> {
    vec![
        timeline::plugin(),
        debugger::plugin(),
        inputs::plugin(),
        accuracy::plugin(),
        verify::plugin(),
        through::plugin(),
        call_stack::plugin(),
        flat_graphs::plugin(),
        quant_table::plugin(),
        reproducer::plugin(),
    ]
}
