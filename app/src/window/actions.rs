//! The list of the window's own commands, and their keys.

use eframe::egui::{Key, Modifiers, ViewportCommand};
use mlirscope_assets::EXAMPLES;
use mlirscope_core::view::graph::{Direction, Expansion, Grouping, Scope};
use mlirscope_core::view::scene::OverlayKind;

use super::app::App;
use super::canvas::Canvas;
use super::chrome::palette::CommandPalette;
use super::chrome::path_dialog::{PathDialog, Wanted};
use super::chrome::{Dialog, export};
use super::command::Command;
use super::command::Menu::{File, Go, Help, View};
use super::dock::Dock;
use super::document::Document;
use super::origin::Origin;
use super::panes;
use super::settings::Appearance;
use super::shell::Shell;
use super::tab::Open;

const PLAIN: Modifiers = Modifiers::NONE;
const CTRL: Modifiers = Modifiers::COMMAND;
const SHIFT: Modifiers = Modifiers::SHIFT;

/// Of the symbols that one op names, this many get a command each. The inspector links to all.
const MOST_FOLLOWED: usize = 8;

pub(super) const OVERLAY: &str = "Overlay";
pub(super) const GROUPING: &str = "Group by";

/// Every command that there is now, the plug-ins' too.
pub(super) fn all(app: &App) -> Vec<Command> {
    let mut commands = files(app);
    if let Some(open) = app.tab().and_then(|tab| tab.open.as_ref()) {
        commands.extend(camera_and_boxes(&open.document.canvas));
        commands.extend(overlays(open));
        commands.extend(groupings(&open.document.canvas));
        commands.extend(pane_list(app, open));
        commands.extend(finding(open));
        commands.extend(problems(&open.document));
        commands.push(copy_text(open));
        commands.extend(selection(&open.document));
        commands.extend(open.plugins.iter().flat_map(|plugin| plugin.commands(&open.document)));
    }
    commands.extend(window(app));
    commands
}

fn open_path(path: std::path::PathBuf, shell: &mut Shell) {
    shell.open(Origin::path(path));
}

fn files(app: &App) -> Vec<Command> {
    let ask = |title, wanted: fn() -> Wanted| move |app: &mut App| app.shell.ask(title, wanted(), Box::new(open_path));
    let type_path =
        |app: &mut App| app.shell.path_dialog = Some(PathDialog::new("Open", Wanted::Files, Box::new(open_path), None));
    let mut commands = vec![
        Command::on_app(File, "Open…", ask("Open", || Wanted::Files)).key(CTRL, Key::O),
        Command::on_app(File, "Open a dump folder…", ask("Open a dump folder", || Wanted::Folder))
            .key(CTRL | SHIFT, Key::O),
        Command::on_app(File, "Open a typed path…", type_path).key(CTRL, Key::L),
        Command::on_app(File, "Open pasted text", |app| app.shell.ctx.send_viewport_cmd(ViewportCommand::RequestPaste))
            .key(CTRL, Key::V),
    ];
    let opening = |title: String, origin: Origin| Command::on_app(File, title, move |app| app.open(origin.clone()));
    commands.extend(
        app.settings.recent.iter().map(|path| opening(path.display().to_string(), Origin::path(path)).group("Recent")),
    );
    commands.extend(EXAMPLES.iter().map(|example| {
        Command::on_app(File, example.title, |app| app.open(Origin::example(example))).group("Example")
    }));
    let has_files = app.tab().is_some_and(|tab| !tab.origin.files().is_empty());
    commands.extend([
        Command::on_app(File, "Reload", |app| app.tab_mut().into_iter().for_each(|tab| tab.reload()))
            .key(CTRL, Key::R)
            .enabled(has_files)
            .separated(),
        Command::on_app(File, "Reload when a file changes", |app| app.settings.watch_files ^= true)
            .checked(app.settings.watch_files),
        Command::on_app(File, "Export a picture…", |app| {
            app.dialog = app.tab().and_then(|tab| tab.open.as_ref()).map(export::Form::new).map(Dialog::Export)
        })
        .key(CTRL, Key::E)
        .enabled(app.document().is_some())
        .separated(),
        Command::on_app(File, "Close the tab", |app| app.front.into_iter().for_each(|index| app.close(index)))
            .key(CTRL, Key::W)
            .enabled(app.front.is_some())
            .separated(),
        Command::on_app(File, "Quit", |app| app.shell.ctx.send_viewport_cmd(ViewportCommand::Close)).key(CTRL, Key::Q),
    ]);
    commands
}

fn camera_and_boxes(canvas: &Canvas) -> Vec<Command> {
    let expand = |expansion| move |canvas: &mut Canvas| canvas.set_expansion(expansion);
    vec![
        Command::on_canvas(View, "Fit the graph", Canvas::fit).key(CTRL, Key::Num0),
        Command::on_canvas(View, "Zoom to the selection", Canvas::fit_selection)
            .key(PLAIN, Key::Z)
            .enabled(canvas.selected().is_some()),
        Command::on_canvas(View, "Actual size", Canvas::actual_size).key(CTRL, Key::Num1),
        Command::on_canvas(View, "Zoom in", |canvas| canvas.zoom_step(true))
            .key(CTRL, Key::Plus)
            .key(CTRL, Key::Equals)
            .key(PLAIN, Key::Plus)
            .key(PLAIN, Key::Equals),
        Command::on_canvas(View, "Zoom out", |canvas| canvas.zoom_step(false))
            .key(CTRL, Key::Minus)
            .key(PLAIN, Key::Minus),
        Command::on_canvas(View, "Open every box", expand(Expansion::All)).key(PLAIN, Key::E).separated(),
        Command::on_canvas(View, "Close every box", expand(Expansion::None)).key(PLAIN, Key::C),
        Command::on_canvas(View, "Open boxes as at first", expand(Expansion::Auto)).key(SHIFT, Key::E),
    ]
}

fn overlays(open: &Open) -> Vec<Command> {
    let document = &open.document;
    let plugged: Vec<_> =
        open.plugins.iter().flat_map(|plugin| plugin.overlays(document)).map(|(name, _)| name).collect();
    let chosen = document.overlay.filter(|name| plugged.contains(name));
    let built_in = std::iter::once(None).chain(OverlayKind::ALL.map(Some)).map(|kind| {
        let title = kind.map_or("None".into(), |kind| capitalised(kind.name()));
        Command::on_document(View, title, move |document| document.choose_overlay(kind))
            .checked(chosen.is_none() && document.canvas.overlay_kind() == kind)
    });
    let plugged = plugged.iter().map(|&name| {
        Command::on_document(View, name, move |document| document.overlay = Some(name)).checked(chosen == Some(name))
    });
    cycling(built_in.chain(plugged).collect(), OVERLAY, Key::O)
}

fn groupings(canvas: &Canvas) -> Vec<Command> {
    let choices = [
        ("Automatic", Grouping::Auto),
        ("Nothing", Grouping::None),
        ("Device", Grouping::Device),
        ("Name scope", Grouping::NameScope),
    ];
    let commands = choices.map(|(title, grouping)| {
        let is_chosen = canvas.view().grouping == grouping;
        Command::on_canvas(View, title, move |canvas| canvas.set_grouping(grouping.clone())).checked(is_chosen)
    });
    cycling(commands.into(), GROUPING, Key::G)
}

/// Puts choices in a submenu, and adds a command that goes round them.
fn cycling(mut choices: Vec<Command>, group: &'static str, key: Key) -> Vec<Command> {
    let next = choices.iter().position(|choice| choice.checked).map_or(0, |index| (index + 1) % choices.len());
    choices.push(Command { title: "Next".into(), ..choices[next].clone() }.checked(false).key(PLAIN, key).separated());
    choices.into_iter().map(|choice| choice.group(group)).collect()
}

fn capitalised(word: &str) -> String {
    let mut letters = word.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

fn pane_list(app: &App, open: &Open) -> Vec<Command> {
    let closable = open.panes_on_offer().into_iter().filter(|pane| *pane != panes::GRAPH);
    let toggles = closable.map(|pane| {
        let is_shown = app.dock.is_in_front(pane.id);
        let toggle = move |app: &mut App| if is_shown { app.dock.close(pane.id) } else { app.dock.reveal(pane) };
        Command::on_app(View, pane.title, toggle).checked(is_shown)
    });
    let reset = Command::on_app(View, "Reset the layout", |app| app.dock = Dock::new(None)).separated();
    toggles.chain([reset]).map(|command| command.group("Pane")).collect()
}

fn finding(open: &Open) -> Vec<Command> {
    let on_open = |title, action: fn(&mut Open)| {
        Command::on_app(Go, title, move |app| app.front_mut().into_iter().for_each(|(open, _)| action(open)))
    };
    let (canvas, has_hits) = (&open.document.canvas, open.panes.search.has_hits());
    let (index, count) = open.document.module_number();
    vec![
        on_open("Search", |open| open.panes.search.focus()).key(CTRL, Key::F).key(PLAIN, Key::Slash),
        on_open("Next match", |open| open.panes.search.step(true, &mut open.document))
            .key(PLAIN, Key::F3)
            .enabled(has_hits),
        on_open("Previous match", |open| open.panes.search.step(false, &mut open.document))
            .key(SHIFT, Key::F3)
            .enabled(has_hits),
        choose_function(),
        on_open("Clear the trace, search or selection", clear).key(PLAIN, Key::Escape),
        Command::on_canvas(Go, "Back", |canvas| canvas.go(true))
            .key(Modifiers::ALT, Key::ArrowLeft)
            .enabled(canvas.can_go(true))
            .separated(),
        Command::on_canvas(Go, "Forward", |canvas| canvas.go(false))
            .key(Modifiers::ALT, Key::ArrowRight)
            .enabled(canvas.can_go(false)),
        Command::on_canvas(Go, "Whole module", |canvas| canvas.set_scope(Scope::Module))
            .key(SHIFT, Key::F)
            .enabled(canvas.view().scope != Scope::Module),
        Command::on_document(Go, "Next module", move |document| document.show_module(index + 1, None))
            .key(PLAIN, Key::PageDown)
            .enabled(index + 1 < count),
        Command::on_document(Go, "Previous module", move |document| document.show_module(index - 1, None))
            .key(PLAIN, Key::PageUp)
            .enabled(index > 0),
    ]
}

fn problems(document: &Document) -> [Command; 2] {
    [("Next problem", PLAIN, true), ("Previous problem", SHIFT, false)].map(|(title, modifiers, forward)| {
        let step = move |app: &mut App| {
            let Some((open, shell)) = app.front_mut() else { return };
            open.panes.problems.step(forward, &mut open.document, shell);
        };
        Command::on_app(Go, title, step).key(modifiers, Key::F8).enabled(!document.survey().problems.is_empty())
    })
}

/// It comes before the command that copies an op, and so takes their key while it is enabled.
fn copy_text(open: &Open) -> Command {
    let copy = |app: &mut App| {
        let Some((open, shell)) = app.front_mut() else { return };
        open.panes.selected_text(&open.document).into_iter().for_each(|text| shell.ctx.copy_text(text.into()));
    };
    let has_text = open.panes.selected_text(&open.document).is_some();
    Command::on_app(Go, "Copy the selected text", copy).key(CTRL, Key::C).enabled(has_text).separated()
}

pub(super) fn choose_function() -> Command {
    Command::on_app(Go, "Go to a function…", |app| app.dialog = Some(Dialog::Palette(CommandPalette::of_symbols())))
        .key(CTRL, Key::G)
}

fn clear(open: &mut Open) {
    let canvas = &mut open.document.canvas;
    if canvas.trace_title().is_some() {
        canvas.clear_trace();
    } else if !open.panes.search.clear() {
        canvas.select([]);
    }
}

fn selection(document: &Document) -> Vec<Command> {
    let mut commands = on_selection(document);
    let walks = [
        ("To an operand", Direction::Up, Key::ArrowUp),
        ("To a user", Direction::Down, Key::ArrowDown),
        ("Left", Direction::Left, Key::ArrowLeft),
        ("Right", Direction::Right, Key::ArrowRight),
    ];
    commands.extend(walks.map(|(title, direction, key)| {
        Command::on_canvas(Go, title, move |canvas| canvas.walk(direction)).key(PLAIN, key).group("Walk")
    }));
    commands.push(
        Command::on_canvas(Go, "Out to the box around", Canvas::select_parent).key(PLAIN, Key::Backspace).group("Walk"),
    );
    commands
}

/// What the Go menu and a box's own menu both offer.
pub(super) fn on_selection(document: &Document) -> Vec<Command> {
    let (canvas, selected) = (&document.canvas, document.canvas.selected());
    let can_open = selected.is_some_and(|key| canvas.scene().is_open(key).is_some());
    let targets = selected.map(|key| canvas.references_of(key)).unwrap_or_default();
    let target = targets.first().copied();
    let commands = [
        Command::on_canvas(Go, "Open or close the box", move |canvas| {
            selected.into_iter().for_each(|key| canvas.toggle(key))
        })
        .key(PLAIN, Key::Enter)
        .enabled(can_open)
        .separated(),
        Command::on_canvas(Go, "Follow the symbol", move |canvas| target.into_iter().for_each(|op| canvas.follow(op)))
            .key(PLAIN, Key::Enter)
            .enabled(target.is_some()),
        Command::on_canvas(Go, "Focus on the selection", Canvas::focus_selection).key(PLAIN, Key::F),
        Command::on_canvas(Go, "Trace ancestors", |canvas| canvas.trace(Direction::Up)).key(PLAIN, Key::A),
        Command::on_canvas(Go, "Trace descendants", |canvas| canvas.trace(Direction::Down)).key(PLAIN, Key::D),
        Command::on_app(Go, "Copy the op's text", |app| {
            app.front_mut().into_iter().for_each(|(open, shell)| panes::copy_selection(&open.document, shell));
        })
        .key(CTRL, Key::C),
    ];
    let mut commands =
        Vec::from(commands.map(|command| Command { enabled: command.enabled && selected.is_some(), ..command }));
    let follow = |&op| {
        let title = format!("Follow @{}", document.module().op(op).symbol_name().unwrap_or_default());
        Command::on_canvas(Go, title, move |canvas| canvas.follow(op))
    };
    commands.splice(2..2, targets.iter().filter(|_| targets.len() > 1).take(MOST_FOLLOWED).map(follow));
    commands
}

fn window(app: &App) -> Vec<Command> {
    let looks = [("As the system", Appearance::System), ("Light", Appearance::Light), ("Dark", Appearance::Dark)];
    let mut commands = Vec::from(looks.map(|(title, appearance)| {
        Command::on_app(View, title, move |app| app.settings.appearance = appearance)
            .checked(app.settings.appearance == appearance)
            .group("Theme")
    }));
    commands.extend([0.9, 1.0, 1.15, 1.3, 1.5, 2.0].map(|scale| {
        Command::on_app(View, format!("{:.0}%", scale * 100.0), move |app| app.settings.scale = scale)
            .checked(app.settings.scale == scale)
            .group("Interface size")
    }));
    let count = app.tabs.len();
    let turn = |by: usize| move |app: &mut App| app.front = Some(app.front.map_or(0, |front| (front + by) % count));
    commands.extend([
        Command::on_app(View, "Minimap", |app| app.settings.minimap ^= true)
            .key(PLAIN, Key::M)
            .checked(app.settings.minimap),
        Command::on_app(Go, "Next tab", turn(1))
            .key(CTRL, Key::PageDown)
            .key(Modifiers::CTRL, Key::Tab)
            .enabled(count > 0)
            .separated(),
        Command::on_app(Go, "Previous tab", turn(count.saturating_sub(1)))
            .key(CTRL, Key::PageUp)
            .key(Modifiers::CTRL | SHIFT, Key::Tab)
            .enabled(count > 0),
        Command::on_app(Help, "Command palette", |app| app.dialog = Some(Dialog::Palette(Default::default())))
            .key(CTRL, Key::K)
            .key(CTRL, Key::P)
            .key(CTRL | SHIFT, Key::P),
        Command::on_app(Help, "Keyboard shortcuts", |app| app.dialog = Some(Dialog::Shortcuts))
            .key(PLAIN, Key::F1)
            .key(PLAIN, Key::Questionmark),
        Command::on_app(Help, "Welcome screen", |app| app.front = None),
    ]);
    commands
}
