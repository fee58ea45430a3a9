//! The window's state: its tabs, dialogs and settings.

use std::path::PathBuf;
use std::rc::Rc;

use eframe::egui::{self, ThemePreference};
use mlirscope_core::analysis::dump::Dump;
use mlirscope_core::analysis::verify::Capture;
use mlirscope_core::tool::Tool;

use super::dock::Dock;
use super::errands::Errands;
use super::keys::Typeahead;
use super::notices::Notices;
use super::palette::{self, CommandPalette};
use super::path_dialog::PathDialog;
use super::settings::{Appearance, Store, WindowSettings};
use super::tab::{OpenTab, Tab};
use crate::window::context::command::UiCommand;
use crate::window::context::document::Document;
use crate::window::context::host::Host;
use crate::window::context::inputs::is_input_file;
use crate::window::context::origin::DocumentOrigin;
use crate::window::context::paths::file_name;
use crate::window::features::export::picture::ExportForm;
use crate::window::widgets::fonts::{FallbackFonts, Fonts};
use crate::window::widgets::theme;

/// What the window may use outside itself. By default, nothing.
#[derive(Default)]
pub struct Surroundings {
    pub settings: Option<PathBuf>,
    pub system_dialogs: bool,
    pub fonts: FallbackFonts,
}

type AppAction = Rc<dyn Fn(&mut App)>;
pub(super) type AppCommand = UiCommand<AppAction>;

pub struct App {
    pub settings: WindowSettings,
    pub(super) tabs: Vec<Tab>,
    /// `None` shows the welcome screen.
    pub(super) front: Option<usize>,
    pub(super) host: Host,
    pub(super) dock: Dock,
    pub(super) dialog: Option<Dialog>,
    /// It may lie over another dialog.
    pub(super) path_dialog: Option<PathDialog>,
    pub(super) system_dialogs: bool,
    pub(super) notices: Notices,
    pub(super) errands: Errands,
    /// Panes that were asked for. They wait for the document in front to be open.
    pub(super) to_show: Vec<&'static str>,
    /// The tab to return to if the one in front fails to open.
    previous: Option<DocumentOrigin>,
    pub(super) store: Store,
    pub(super) fonts: Fonts,
    pub(super) title: String,
    /// As the last frame left it: Escape has taken the focus away before this one starts.
    pub(super) control_has_keys: bool,
    pub(super) typeahead: Typeahead,
}

impl App {
    /// The fonts are in place from the next frame on, so call this before the first [`App::show`], not in its frame.
    pub fn new(ctx: &egui::Context, surroundings: Surroundings) -> Self {
        theme::install(ctx);
        let (store, trouble) = Store::load(surroundings.settings);
        let mut settings = store.saved().clone();
        settings.scale = settings.scale.clamp(0.5, 3.0);
        let mut host = Host::new(ctx);
        trouble.into_iter().for_each(|message| host.report(message));
        let dock = Dock::new(settings.panes.as_ref());
        let app = Self {
            settings,
            tabs: Vec::new(),
            front: None,
            host,
            dock,
            dialog: None,
            path_dialog: None,
            system_dialogs: surroundings.system_dialogs,
            notices: Notices::default(),
            errands: Errands::new(ctx),
            to_show: Vec::new(),
            previous: None,
            store,
            fonts: Fonts::install(ctx, surroundings.fonts),
            title: String::new(),
            control_has_keys: false,
            typeahead: Typeahead::default(),
        };
        app.apply_appearance();
        app
    }

    /// Opens a tab, or goes to the one that has it. Arrays and images become the inputs of the tab in front then.
    pub fn open(&mut self, origin: DocumentOrigin) {
        let DocumentOrigin::Paths(paths) = origin else { return self.open_tab(origin) };
        let is_data = |path: &PathBuf| is_input_file(path) || Capture::is_loose_tensors(path);
        let (inputs, documents): (Vec<_>, Vec<_>) = paths.into_iter().partition(is_data);
        if let Some(twins) = float_and_quantized(&documents).filter(|_| !inputs.is_empty()) {
            twins.into_iter().for_each(|path| self.open_tab(DocumentOrigin::path(path)));
        } else if !documents.is_empty() {
            self.open_tab(DocumentOrigin::Paths(documents));
        }
        match (self.tab_mut(), inputs.first()) {
            (Some(tab), _) => tab.input_files.extend(inputs),
            (None, Some(path)) => {
                self.host.report(format!("{} can be the input of a model; open the model first.", file_name(path)))
            }
            (None, None) => {}
        }
        self.host.ctx.request_repaint();
    }

    /// Runs the file in front through a compiler, once it is open and at each save.
    pub fn run_through(&mut self, tool: Tool) {
        if let Some(tab) = self.tab_mut() {
            tab.asked_tool = Some(tool);
        }
    }

    pub(super) fn open_dropped(&mut self, mut paths: Vec<PathBuf>) {
        // A file manager hands them over in the order they were clicked.
        Dump::sort_by_name(&mut paths);
        self.open(DocumentOrigin::Paths(paths));
    }

    fn open_tab(&mut self, origin: DocumentOrigin) {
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
            self.tabs.push(Tab::new(origin, &self.host.ctx));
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

    pub(super) fn front_mut(&mut self) -> Option<(&mut OpenTab, &mut Host)> {
        Some((self.tabs.get_mut(self.front?)?.open.as_mut()?, &mut self.host))
    }

    /// The document in front.
    pub fn document(&self) -> Option<&Document> {
        Some(&self.tab()?.open.as_ref()?.document)
    }

    pub fn document_mut(&mut self) -> Option<&mut Document> {
        Some(&mut self.front_mut()?.0.document)
    }

    pub fn titles(&self) -> Vec<String> {
        self.tabs.iter().map(|tab| tab.origin.title()).collect()
    }

    /// Whether any job is running.
    pub fn is_busy(&self) -> bool {
        self.tabs.iter().map(|tab| &tab.jobs).chain([&self.errands.jobs]).any(|jobs| !jobs.running().is_empty())
    }

    pub(super) fn open_palette(&mut self, symbols_only: bool) {
        let symbols = self.document().into_iter().flat_map(palette::symbols).map(|symbol| of_feature(symbol, None));
        self.dialog = Some(Dialog::Palette(CommandPalette::new(symbols.collect(), symbols_only)));
    }

    pub(super) fn apply_appearance(&self) {
        self.host.ctx.set_zoom_factor(self.settings.scale);
        self.host.ctx.set_theme(match self.settings.appearance {
            Appearance::System => ThemePreference::System,
            Appearance::Light => ThemePreference::Light,
            Appearance::Dark => ThemePreference::Dark,
        });
    }
}

/// Two `.tflite` files of which one is clearly smaller are a model and its quantized form, and no steps of a pipeline.
fn float_and_quantized(paths: &[PathBuf]) -> Option<[&PathBuf; 2]> {
    let [a, b] = paths else { return None };
    let size = |path: &PathBuf| path.metadata().ok().filter(|_| path.extension().is_some_and(|it| it == "tflite"));
    match [size(a)?.len(), size(b)?.len()] {
        [first, second] if 10 * second < 9 * first => Some([a, b]),
        [first, second] if 10 * first < 9 * second => Some([b, a]),
        _ => None,
    }
}

pub(super) enum Dialog {
    Palette(CommandPalette<AppAction>),
    Shortcuts,
    Export(ExportForm),
}

/// Aims a feature's command at the document in front, and at the state of the plug-in with this index.
pub(super) fn of_feature(command: UiCommand, plugin: Option<usize>) -> AppCommand {
    command.map(|action| -> AppAction {
        Rc::new(move |app| {
            let Some((open, host)) = app.front_mut() else { return };
            match plugin {
                Some(index) => action(&mut *open.plugins[index], &mut open.document, host),
                None => action(&mut (), &mut open.document, host),
            }
        })
    })
}
