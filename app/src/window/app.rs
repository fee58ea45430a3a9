//! The window's state, and the order of things in a frame.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::path::{Path, PathBuf};

use eframe::egui::{self, Event, Key, Modifiers, ThemePreference, Ui, ViewportCommand};
use mlirscope_core::analysis::dump::Dump;

use super::chrome::{self, Dialog};
use super::dock::Dock;
use super::document::Document;
use super::fonts::{FallbackFonts, Fonts};
use super::origin::Origin;
use super::plugin::Plugin;
use super::settings::{Appearance, Settings, Store};
use super::shell::Shell;
use super::tab::{Change, Open, Tab};
use super::{actions, command, theme};

/// What the window may use outside itself. By default, nothing.
#[derive(Default)]
pub struct Surroundings {
    pub settings: Option<PathBuf>,
    pub system_dialogs: bool,
    pub fonts: FallbackFonts,
}

pub struct App {
    pub settings: Settings,
    pub(super) tabs: Vec<Tab>,
    /// `None` shows the welcome screen.
    pub(super) front: Option<usize>,
    pub(super) shell: Shell,
    pub(super) dock: Dock,
    pub(super) dialog: Option<Dialog>,
    /// The tab to return to if the one in front fails to open.
    previous: Option<Origin>,
    store: Store,
    fonts: Fonts,
    title: String,
    /// As the last frame left it: Escape has taken the focus away before this one starts.
    control_has_keys: bool,
}

impl App {
    /// The fonts are in place from the next frame on, so call this before the first [`App::show`], not in its frame.
    pub fn new(ctx: &egui::Context, surroundings: Surroundings) -> Self {
        theme::install(ctx);
        let (store, trouble) = Store::load(surroundings.settings);
        let mut settings = store.saved().clone();
        settings.scale = settings.scale.clamp(0.5, 3.0);
        let mut shell = Shell::new(ctx, surroundings.system_dialogs);
        trouble.into_iter().for_each(|message| shell.report(message));
        let dock = Dock::new(settings.panes.as_ref());
        let app = Self {
            settings,
            tabs: Vec::new(),
            front: None,
            shell,
            dock,
            dialog: None,
            previous: None,
            store,
            fonts: Fonts::install(ctx, surroundings.fonts),
            title: String::new(),
            control_has_keys: false,
        };
        app.apply_appearance();
        app
    }

    /// Opens a tab, or goes to the one that has it.
    pub fn open(&mut self, origin: Origin) {
        let real = |paths: &[PathBuf]| paths.iter().map(|path| path.canonicalize().ok()).collect::<Option<Vec<_>>>();
        let files = real(origin.files()).filter(|files| !files.is_empty());
        let known = self
            .tabs
            .iter()
            .position(|tab| tab.origin == origin || files.is_some() && real(tab.origin.files()) == files);
        if let Some(tab) = self.tab().filter(|tab| tab.open.is_some()) {
            self.previous = Some(tab.origin.clone());
        }
        self.front = known.or(Some(self.tabs.len()));
        if known.is_none() {
            self.tabs.push(Tab::new(origin, &self.shell.ctx));
        }
    }

    pub(super) fn close(&mut self, index: usize) {
        let tab = self.tabs.remove(index);
        tab.jobs.running().iter().for_each(|job| job.progress.cancel());
        let previous = self.tabs.iter().position(|tab| Some(&tab.origin) == self.previous.as_ref());
        self.front = self.front.and_then(|front| match front == index {
            true => previous.or(Some(index.min(self.tabs.len().checked_sub(1)?))),
            false => Some(front - usize::from(front > index)),
        });
    }

    pub(super) fn tab(&self) -> Option<&Tab> {
        self.tabs.get(self.front?)
    }

    pub(super) fn tab_mut(&mut self) -> Option<&mut Tab> {
        self.tabs.get_mut(self.front?)
    }

    pub(super) fn front_mut(&mut self) -> Option<(&mut Open, &mut Shell)> {
        Some((self.tabs.get_mut(self.front?)?.open.as_mut()?, &mut self.shell))
    }

    /// The document in front.
    pub fn document(&self) -> Option<&Document> {
        Some(&self.tab()?.open.as_ref()?.document)
    }

    pub fn document_mut(&mut self) -> Option<&mut Document> {
        Some(&mut self.front_mut()?.0.document)
    }

    /// A plug-in's state for the document in front.
    pub fn plugin<P: Plugin>(&self) -> Option<&P> {
        self.tab()?.open.as_ref()?.plugins.iter().find_map(|plugin| (&**plugin as &dyn Any).downcast_ref())
    }

    pub fn titles(&self) -> Vec<String> {
        self.tabs.iter().map(|tab| tab.origin.title()).collect()
    }

    /// Whether any job is running.
    pub fn is_busy(&self) -> bool {
        self.tabs.iter().map(|tab| &tab.jobs).chain([&self.shell.jobs]).any(|jobs| !jobs.running().is_empty())
    }

    /// Runs the command with this title, as the palette shows it. False if there is none, or it is disabled.
    pub fn run(&mut self, title: &str) -> bool {
        let command = actions::all(self).into_iter().find(|command| command.enabled && command.full_title() == title);
        command.inspect(|command| (command.action)(self)).is_some()
    }

    /// One frame. A panic in it closes the document in front, whose tab then says why.
    pub fn show(&mut self, ui: &mut Ui) {
        let ctx = ui.ctx().clone();
        self.take_in(&ctx);
        self.update_tabs();
        if let Err(panic) = catch_unwind(AssertUnwindSafe(|| self.interact(ui))) {
            let Some(tab) = self.tab_mut().filter(|tab| tab.open.is_some()) else { resume_unwind(panic) };
            tab.abandon(&*panic);
            // The dock takes a tile out of its tree while it draws it.
            (self.dock, self.dialog) = (Dock::new(self.settings.panes.as_ref()), None);
        }
        self.fonts.update(&ctx, &self.shell.jobs);
        self.control_has_keys = ctx.egui_wants_keyboard_input() || egui::Popup::is_any_open(&ctx);
        self.apply_appearance();
        self.name_window();
        if ctx.input(|input| input.viewport().close_requested()) {
            self.settings.size = Some((ctx.viewport_rect().size() * ctx.zoom_factor()).round().into());
        }
        // Dragging a divider would otherwise write the file every frame.
        if !ctx.input(|input| input.pointer.any_down()) {
            self.settings.panes = self.dock.arrangement();
            self.store.save(&self.settings).unwrap_or_else(|cause| self.shell.report(cause));
        }
    }

    /// Draws the window, and runs the commands chosen in it or by key.
    fn interact(&mut self, ui: &mut Ui) {
        let ctx = ui.ctx().clone();
        let commands = actions::all(self);
        let is_free =
            self.dialog.is_none() && self.shell.path_dialog.as_ref().is_none_or(|dialog| !dialog.is_on_screen());
        let mut chosen = if is_free { command::pressed(&commands, self.control_has_keys, &ctx) } else { Vec::new() };
        chosen.extend(chrome::show(self, &commands, ui));
        for command in chosen {
            (command.action)(self);
            ctx.request_repaint();
        }
    }

    /// Drops, pastes, and requests made in the last frame.
    fn take_in(&mut self, ctx: &egui::Context) {
        let mut dropped: Vec<_> =
            ctx.input(|input| input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect());
        if !dropped.is_empty() {
            // A file manager hands them over in the order they were clicked.
            Dump::sort_by_name(&mut dropped);
            self.open(Origin::Paths(dropped));
        }
        if !ctx.text_edit_focused() && self.dialog.is_none() {
            let has_selected_text =
                ctx.with_plugin(|labels: &mut egui::text_selection::LabelSelectionState| labels.has_selection());
            ctx.input_mut(|input| {
                for event in &mut input.events {
                    match event {
                        Event::Paste(text) => self.shell.to_open.push(pasted(text)),
                        // The system turns these keys into an event of their own, which no command would match.
                        Event::Copy if has_selected_text != Some(true) => {
                            let modifiers = Modifiers::COMMAND;
                            *event =
                                Event::Key { key: Key::C, physical_key: None, pressed: true, repeat: false, modifiers };
                        }
                        _ => {}
                    }
                }
            });
        }
        std::mem::take(&mut self.shell.to_open).into_iter().for_each(|origin| self.open(origin));
    }

    fn update_tabs(&mut self) {
        self.shell.update();
        self.shell.inputs = self.tabs.iter().flat_map(|tab| tab.origin.files()).cloned().collect();
        self.shell.folder = self.tab().and_then(|tab| Some(tab.origin.files().first()?.parent()?.to_owned()));
        let documents = self.tabs.iter().filter_map(|tab| Some(&tab.open.as_ref()?.document));
        self.shell.documents = documents.map(|document| (document.origin.title(), document.module().clone())).collect();
        for index in (0..self.tabs.len()).rev() {
            let update = || self.tabs[index].update(&mut self.shell, self.settings.watch_files);
            match catch_unwind(AssertUnwindSafe(update)) {
                Err(panic) => self.tabs[index].abandon(&*panic),
                Ok(Change::None) => {}
                Ok(Change::Close) => self.close(index),
                Ok(Change::Opened) => {
                    if let [path] = self.tabs[index].origin.files() {
                        self.settings.remember(path);
                    }
                }
            }
        }
    }

    fn apply_appearance(&self) {
        self.shell.ctx.set_zoom_factor(self.settings.scale);
        self.shell.ctx.set_theme(match self.settings.appearance {
            Appearance::System => ThemePreference::System,
            Appearance::Light => ThemePreference::Light,
            Appearance::Dark => ThemePreference::Dark,
        });
    }

    fn name_window(&mut self) {
        let title = self.tab().map_or("mlirscope".into(), |tab| format!("{} – mlirscope", tab.origin.title()));
        if title != self.title {
            self.shell.ctx.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }
}

/// A pasted path opens its file.
fn pasted(text: &str) -> Origin {
    let line = text.trim();
    let path = Path::new(line.strip_prefix("file://").unwrap_or(line));
    let is_path = line.len() < 4096 && !line.contains('\n') && path.exists();
    if is_path { Origin::path(path) } else { Origin::Text { name: "Pasted text".into(), text: text.into() } }
}
