//! The order of things in a frame.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use eframe::egui::{self, Event, Key, Modifiers, Ui, ViewportCommand};

use super::app::App;
use super::dock::Dock;
use super::path_dialog::PathDialog;
use super::tab::{Tab, TabChange};
use super::{chrome, commands};
use crate::window::context::host::HostMessage;
use crate::window::context::origin::DocumentOrigin;
use crate::window::context::paths;

impl App {
    /// Runs the command with this title, as the palette shows it. False if there is none, or it is disabled.
    pub fn run(&mut self, title: &str) -> bool {
        let command = commands::all(self).into_iter().find(|command| command.enabled && command.full_title() == title);
        command.inspect(|command| (command.action)(self)).is_some()
    }

    /// One frame. A panic in it closes the document in front, whose tab then says why.
    pub fn show(&mut self, ui: &mut Ui) {
        let ctx = ui.ctx().clone();
        self.typeahead.meter(&ctx);
        self.take_in(&ctx);
        self.deliver();
        self.update_tabs();
        self.deliver();
        if let Err(panic) = catch_unwind(AssertUnwindSafe(|| self.interact(ui))) {
            let Some(tab) = self.tab_mut().filter(|tab| tab.open.is_some()) else { resume_unwind(panic) };
            tab.abandon(&*panic);
            // The dock takes a tile out of its tree while it draws it.
            self.dock = Dock::new(self.settings.panes.as_ref());
            self.dialog = None;
        }
        self.fonts.update(&ctx, &self.errands.jobs);
        self.control_has_keys = ctx.egui_wants_keyboard_input() || egui::Popup::is_any_open(&ctx);
        self.apply_appearance();
        self.name_window();
        if ctx.input(|input| input.viewport().close_requested()) {
            self.settings.size = Some((ctx.viewport_rect().size() * ctx.zoom_factor()).round().into());
        }
        // Dragging a divider would otherwise write the file every frame.
        if !ctx.input(|input| input.pointer.any_down()) {
            self.settings.panes = self.dock.arrangement();
            self.store.save(&self.settings).unwrap_or_else(|cause| self.host.report(cause));
        }
    }

    /// Draws the window, and runs the commands chosen in it or by key.
    fn interact(&mut self, ui: &mut Ui) {
        let ctx = ui.ctx().clone();
        let commands = commands::all(self);
        let is_free = self.dialog.is_none() && self.path_dialog.as_ref().is_none_or(|dialog| !dialog.is_on_screen());
        let mut chosen =
            if is_free { self.typeahead.pressed(&commands, self.control_has_keys, &ctx) } else { Vec::new() };
        chosen.extend(chrome::show(self, &commands, ui));
        for command in chosen {
            (command.action)(self);
            ctx.request_repaint();
        }
    }

    /// Drops and pastes.
    fn take_in(&mut self, ctx: &egui::Context) {
        let dropped: Vec<_> =
            ctx.input(|input| input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect());
        if !dropped.is_empty() {
            self.open_dropped(dropped);
        }
        if !ctx.text_edit_focused() && self.dialog.is_none() {
            let has_selected_text =
                ctx.with_plugin(|labels: &mut egui::text_selection::LabelSelectionState| labels.has_selection());
            let mut pastes = Vec::new();
            ctx.input_mut(|input| {
                for event in &mut input.events {
                    match event {
                        Event::Paste(text) => pastes.push(pasted(text)),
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
            pastes.into_iter().for_each(|origin| self.open(origin));
        }
    }

    /// Does what the features have asked.
    fn deliver(&mut self) {
        for message in self.host.take_messages() {
            match message {
                HostMessage::Notify(text) => self.notices.add(text, false),
                HostMessage::Report(text) => self.notices.add(text, true),
                HostMessage::Open(origin) => self.open(origin),
                HostMessage::Focus(function) => {
                    self.tab_mut().into_iter().for_each(|tab| tab.focus = Some(function.clone()))
                }
                HostMessage::ShowPane(id) => self.to_show.push(id),
                HostMessage::Search(text) => {
                    if let Some((open, _)) = self.front_mut() {
                        open.panes.search.ask(text);
                    }
                }
                HostMessage::Command(title) => _ = self.run(title),
                HostMessage::ChooseFunction => self.open_palette(true),
                HostMessage::AskForPath { title, wanted, chosen } => {
                    let system = self.system_dialogs.then_some(&self.host.ctx);
                    self.path_dialog = Some(PathDialog::new(&title, wanted, chosen, system));
                }
                HostMessage::Save(path, kind, write) => {
                    let inputs = self.tabs.iter().flat_map(Tab::files).collect();
                    self.errands.save(path, kind, write, inputs);
                }
                HostMessage::Errand { label, errand } => self.errands.start(label, errand),
            }
        }
    }

    fn update_tabs(&mut self) {
        self.errands.update(&mut self.host);
        self.host.folder = self.tab().and_then(|tab| Some(tab.origin.files().first()?.parent()?.to_owned()));
        let documents = self.tabs.iter().filter_map(|tab| Some(&tab.open.as_ref()?.document));
        self.host.documents = documents.map(|document| (document.origin.title(), document.module().clone())).collect();
        for index in (0..self.tabs.len()).rev() {
            let update = || self.tabs[index].update(&mut self.host, self.settings.watch_files);
            match catch_unwind(AssertUnwindSafe(update)) {
                Err(panic) => self.tabs[index].abandon(&*panic),
                Ok(TabChange::None) => {}
                Ok(TabChange::Close) => self.close(index),
                Ok(TabChange::Opened) => {
                    if let [path] = self.tabs[index].origin.files() {
                        self.settings.remember(path);
                    }
                }
            }
        }
    }

    fn name_window(&mut self) {
        let title = self.tab().map_or("mlirscope".into(), |tab| format!("{} – mlirscope", tab.origin.title()));
        if title != self.title {
            self.host.ctx.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }
}

/// A pasted path opens its file.
fn pasted(text: &str) -> DocumentOrigin {
    let line = text.trim();
    let path = paths::typed(line);
    let is_path = line.len() < 4096 && !line.contains('\n') && path.exists();
    if is_path {
        DocumentOrigin::path(path)
    } else {
        DocumentOrigin::Text { name: "Pasted text".into(), text: text.into() }
    }
}
