//! The list of the window's own commands, and their keys.

use std::rc::Rc;

use eframe::egui::{Key, Modifiers, ViewportCommand};
use mlirscope_assets::EXAMPLES;

use super::app::{App, AppCommand, Dialog, of_feature};
use super::dock::Dock;
use super::path_dialog::PathDialog;
use super::settings::Appearance;
use super::tab::OpenTab;
use crate::window::context::command::Menu::{self, File, Go, Help, View};
use crate::window::context::command::{CTRL, PLAIN, SHIFT, UiCommand};
use crate::window::context::document::Document;
use crate::window::context::host::Host;
use crate::window::context::origin::DocumentOrigin;
use crate::window::context::pane;
use crate::window::context::paths::Wanted;
use crate::window::features::export::mlir;
use crate::window::features::export::picture::ExportForm;
use crate::window::features::graph::commands;

/// Every command that there is now, the plug-ins' too.
pub(super) fn all(app: &App) -> Vec<AppCommand> {
    let mut commands = files(app);
    if let Some(open) = app.tab().and_then(|tab| tab.open.as_ref()) {
        let document = &open.document;
        let stateless = |commands: Vec<UiCommand>| commands.into_iter().map(|command| of_feature(command, None));
        commands.extend(stateless(commands::camera_and_boxes(&document.canvas)));
        commands.extend(stateless(commands::overlays(document, &open.plugins)));
        commands.extend(stateless(commands::groupings(&document.canvas)));
        commands.extend(pane_list(app, open));
        commands.extend(finding(open));
        commands.extend(stateless(commands::places(document)));
        commands.extend(problems(document));
        commands.push(copy_text(open));
        commands.extend(stateless(commands::selection(document)));
        for (index, plugin) in open.plugins.iter().enumerate() {
            commands.extend(plugin.commands(document).into_iter().map(|command| of_feature(command, Some(index))));
        }
    }
    commands.extend(window(app));
    commands
}

fn open_path(path: std::path::PathBuf, host: &mut Host) {
    host.open(DocumentOrigin::path(path));
}

fn files(app: &App) -> Vec<AppCommand> {
    let ask = |title, wanted: fn() -> Wanted| move |app: &mut App| app.host.ask(title, wanted(), Box::new(open_path));
    let type_path =
        |app: &mut App| app.path_dialog = Some(PathDialog::new("Open", Wanted::Files, Box::new(open_path), None));
    let mut commands = vec![
        on_app(File, "Open…", ask("Open", || Wanted::Files)).key(CTRL, Key::O),
        on_app(File, "Open a dump folder…", ask("Open a dump folder", || Wanted::Folder)).key(CTRL | SHIFT, Key::O),
        on_app(File, "Open a typed path…", type_path).key(CTRL, Key::L),
        on_app(File, "Open pasted text", |app| app.host.ctx.send_viewport_cmd(ViewportCommand::RequestPaste))
            .key(CTRL, Key::V),
    ];
    let opening = |title: String, origin: DocumentOrigin| on_app(File, title, move |app| app.open(origin.clone()));
    commands.extend(
        app.settings
            .recent
            .iter()
            .map(|path| opening(path.display().to_string(), DocumentOrigin::path(path)).group("Recent")),
    );
    commands.extend(
        EXAMPLES.iter().map(|example| {
            on_app(File, example.title, |app| app.open(DocumentOrigin::example(example))).group("Example")
        }),
    );
    let has_files = app.tab().is_some_and(|tab| !tab.origin.files().is_empty());
    commands.extend([
        on_app(File, "Reload", |app| app.tab_mut().into_iter().for_each(|tab| tab.reload()))
            .key(CTRL, Key::R)
            .enabled(has_files)
            .separated(),
        on_app(File, "Reload when a file changes", |app| app.settings.watch_files ^= true)
            .checked(app.settings.watch_files),
        on_app(File, "Export a picture…", |app| {
            app.dialog = app.tab().and_then(|tab| tab.open.as_ref()).map(export_form).map(Dialog::Export)
        })
        .key(CTRL, Key::E)
        .enabled(app.document().is_some())
        .separated(),
    ]);
    commands.extend(app.document().map(|document| of_feature(mlir::command(document), None)));
    commands.extend([
        on_app(File, "Close the tab", |app| app.front.into_iter().for_each(|index| app.close(index)))
            .key(CTRL, Key::W)
            .enabled(app.front.is_some())
            .separated(),
        on_app(File, "Quit", |app| app.host.ctx.send_viewport_cmd(ViewportCommand::Close)).key(CTRL, Key::Q),
    ]);
    commands
}

fn pane_list(app: &App, open: &OpenTab) -> Vec<AppCommand> {
    let closable = open.panes_on_offer().into_iter().filter(|pane| *pane != pane::GRAPH);
    let toggles = closable.map(|pane| {
        let is_shown = app.dock.is_in_front(pane.id);
        let toggle = move |app: &mut App| if is_shown { app.dock.close(pane.id) } else { app.to_show.push(pane.id) };
        let command = on_app(View, pane.title, toggle).checked(is_shown);
        match pane {
            pane::OUTLINE => command.key(CTRL, Key::T),
            pane::SOURCE => command.key(CTRL, Key::U),
            _ => command,
        }
    });
    let reset = on_app(View, "Reset the layout", |app| app.dock = Dock::new(None)).separated();
    toggles.chain([reset]).map(|command| command.group("Pane")).collect()
}

fn finding(open: &OpenTab) -> Vec<AppCommand> {
    let on_open = |title, action: fn(&mut OpenTab)| {
        on_app(Go, title, move |app| app.front_mut().into_iter().for_each(|(open, _)| action(open)))
    };
    let has_hits = open.panes.search.has_hits();
    vec![
        on_open("Search", |open| open.panes.search.focus()).key(CTRL, Key::F).key(PLAIN, Key::Slash),
        on_open("Next match", |open| open.panes.search.step(true, &mut open.document))
            .key(PLAIN, Key::F3)
            .enabled(has_hits),
        on_open("Previous match", |open| open.panes.search.step(false, &mut open.document))
            .key(SHIFT, Key::F3)
            .enabled(has_hits),
        on_app(Go, "Go to a function…", |app| app.open_palette(true)).key(CTRL, Key::G),
        on_open("Clear the trace, search or selection", clear).key(PLAIN, Key::Escape),
    ]
}

fn problems(document: &Document) -> [AppCommand; 2] {
    [("Next problem", PLAIN, true), ("Previous problem", SHIFT, false)].map(|(title, modifiers, forward)| {
        let step = move |app: &mut App| {
            let Some((open, host)) = app.front_mut() else { return };
            open.panes.problems.step(forward, &mut open.document, host);
        };
        on_app(Go, title, step).key(modifiers, Key::F8).enabled(!document.survey().problems.is_empty())
    })
}

/// It comes before the command that copies an op, and so takes their key while it is enabled.
fn copy_text(open: &OpenTab) -> AppCommand {
    let copy = |app: &mut App| {
        let Some((open, host)) = app.front_mut() else { return };
        open.panes.selected_text(&open.document).into_iter().for_each(|text| host.ctx.copy_text(text.into()));
    };
    let has_text = open.panes.selected_text(&open.document).is_some();
    on_app(Go, "Copy the selected text", copy).key(CTRL, Key::C).enabled(has_text).separated()
}

fn clear(open: &mut OpenTab) {
    let canvas = &mut open.document.canvas;
    if canvas.trace_title().is_some() {
        canvas.clear_trace();
    } else if !open.panes.search.clear() {
        canvas.select([]);
    }
}

fn window(app: &App) -> Vec<AppCommand> {
    let looks = [("As the system", Appearance::System), ("Light", Appearance::Light), ("Dark", Appearance::Dark)];
    let mut commands = Vec::from(looks.map(|(title, appearance)| {
        on_app(View, title, move |app| app.settings.appearance = appearance)
            .checked(app.settings.appearance == appearance)
            .group("Theme")
    }));
    commands.extend([0.9, 1.0, 1.15, 1.3, 1.5, 2.0].map(|scale| {
        on_app(View, format!("{:.0}%", scale * 100.0), move |app| app.settings.scale = scale)
            .checked(app.settings.scale == scale)
            .group("Interface size")
    }));
    let count = app.tabs.len();
    let turn = |by: usize| move |app: &mut App| app.front = Some(app.front.map_or(0, |front| (front + by) % count));
    commands.extend([
        on_app(View, "Minimap", |app| app.settings.minimap ^= true).key(PLAIN, Key::M).checked(app.settings.minimap),
        on_app(Go, "Next tab", turn(1))
            .key(CTRL, Key::PageDown)
            .key(Modifiers::CTRL, Key::Tab)
            .enabled(count > 0)
            .separated(),
        on_app(Go, "Previous tab", turn(count.saturating_sub(1)))
            .key(CTRL, Key::PageUp)
            .key(Modifiers::CTRL | SHIFT, Key::Tab)
            .enabled(count > 0),
        on_app(Help, "Command palette", |app| app.open_palette(false))
            .key(CTRL, Key::K)
            .key(CTRL, Key::P)
            .key(CTRL | SHIFT, Key::P),
        on_app(Help, "Keyboard shortcuts", |app| app.dialog = Some(Dialog::Shortcuts))
            .key(PLAIN, Key::F1)
            .key(PLAIN, Key::Questionmark),
        on_app(Help, "Welcome screen", |app| app.front = None),
    ]);
    commands
}

fn on_app(menu: Menu, title: impl Into<String>, action: impl Fn(&mut App) + 'static) -> AppCommand {
    AppCommand::of(menu, title.into(), Rc::new(action))
}

fn export_form(open: &OpenTab) -> ExportForm {
    ExportForm::new(&open.document, open.plugins.iter().find_map(|plugin| plugin.other_half()))
}
