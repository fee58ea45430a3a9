//! The commands that move about the graph and change how it is drawn.

use eframe::egui::{Key, Modifiers};
use mlirscope_core::view::graph::{Expansion, Grouping, TraceDirection, ViewScope};
use mlirscope_core::view::overlays::OverlayKind;

use crate::window::context::canvas::GraphCanvas;
use crate::window::context::clipboard::copy_selection;
use crate::window::context::command::Menu::{Go, View};
use crate::window::context::command::{CTRL, PLAIN, SHIFT, UiCommand};
use crate::window::context::document::Document;
use crate::window::context::plugin::Plugin;

/// Of the symbols that one op names, this many get a command each. The inspector links to all.
const MOST_FOLLOWED: usize = 8;

pub(crate) const OVERLAY: &str = "Overlay";

pub(crate) const GROUPING: &str = "Group by";

pub(crate) fn camera_and_boxes(canvas: &GraphCanvas) -> Vec<UiCommand> {
    let run = canvas.current_run();
    let step = |title, forwards, key| {
        let layer = run.and_then(|run| canvas.scene().layer_beside(run, forwards));
        UiCommand::on_canvas(View, title, move |canvas| layer.into_iter().for_each(|layer| canvas.pick_layer(layer)))
            .key(PLAIN, key)
            .enabled(layer.is_some())
    };
    let is_sideways = canvas.view().is_sideways;
    let expand = |expansion| move |canvas: &mut GraphCanvas| canvas.set_expansion(expansion);
    vec![
        UiCommand::on_canvas(View, "Fit the graph", GraphCanvas::fit).key(CTRL, Key::Num0),
        UiCommand::on_canvas(View, "Zoom to the selection", GraphCanvas::fit_selection)
            .key(PLAIN, Key::Z)
            .enabled(canvas.selected().is_some()),
        UiCommand::on_canvas(View, "Actual size", GraphCanvas::actual_size).key(CTRL, Key::Num1),
        UiCommand::on_canvas(View, "Zoom in", |canvas| canvas.zoom_step(true))
            .key(CTRL, Key::Plus)
            .key(CTRL, Key::Equals)
            .key(PLAIN, Key::Plus)
            .key(PLAIN, Key::Equals),
        UiCommand::on_canvas(View, "Zoom out", |canvas| canvas.zoom_step(false))
            .key(CTRL, Key::Minus)
            .key(PLAIN, Key::Minus),
        UiCommand::on_canvas(View, "Open every box", expand(Expansion::All)).key(PLAIN, Key::E).separated(),
        UiCommand::on_canvas(View, "Close every box", expand(Expansion::None)).key(PLAIN, Key::C),
        UiCommand::on_canvas(View, "Open boxes as at first", expand(Expansion::Auto)).key(SHIFT, Key::E),
        step("Next layer", true, Key::J).separated(),
        step("Previous layer", false, Key::K),
        UiCommand::on_canvas(View, "All layers", move |canvas| {
            run.into_iter().for_each(|run| canvas.switch_all_layers(run))
        })
        .key(PLAIN, Key::L)
        .checked(run.is_some_and(|run| canvas.view().shows_all_layers(run)))
        .enabled(run.is_some()),
        UiCommand::on_canvas(View, "Left to right", move |canvas| canvas.set_sideways(!is_sideways))
            .key(SHIFT, Key::L)
            .checked(is_sideways)
            .separated(),
    ]
}

pub(crate) fn overlays(document: &Document, plugins: &[Box<dyn Plugin>]) -> Vec<UiCommand> {
    let plugged: Vec<_> = plugins.iter().flat_map(|plugin| plugin.overlays(document)).map(|(name, _)| name).collect();
    let chosen = document.overlay.filter(|name| plugged.contains(name));
    let built_in = std::iter::once(None).chain(OverlayKind::ALL.map(Some)).map(|kind| {
        let title = kind.map_or("None".into(), |kind| capitalised(kind.name()));
        UiCommand::on_document(View, title, move |document| document.choose_overlay(kind))
            .checked(chosen.is_none() && document.canvas.overlay_kind() == kind)
    });
    let plugged = plugged.iter().map(|&name| {
        UiCommand::on_document(View, name, move |document| document.overlay = Some(name)).checked(chosen == Some(name))
    });
    cycling(built_in.chain(plugged).collect(), OVERLAY, Key::O)
}

pub(crate) fn groupings(canvas: &GraphCanvas) -> Vec<UiCommand> {
    let choices = [
        ("Automatic", Grouping::Auto),
        ("Nothing", Grouping::None),
        ("Device", Grouping::Device),
        ("Name scope", Grouping::NameScope),
    ];
    let commands = choices.map(|(title, grouping)| {
        let is_chosen = canvas.view().grouping == grouping;
        UiCommand::on_canvas(View, title, move |canvas| canvas.set_grouping(grouping.clone())).checked(is_chosen)
    });
    cycling(commands.into(), GROUPING, Key::G)
}

/// Puts choices in a submenu, and adds a command that goes round them.
fn cycling(mut choices: Vec<UiCommand>, group: &'static str, key: Key) -> Vec<UiCommand> {
    let next = choices.iter().position(|choice| choice.checked).map_or(0, |index| (index + 1) % choices.len());
    choices
        .push(UiCommand { title: "Next".into(), ..choices[next].clone() }.checked(false).key(PLAIN, key).separated());
    choices.into_iter().map(|choice| choice.group(group)).collect()
}

fn capitalised(word: &str) -> String {
    let mut letters = word.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

pub(crate) fn selection(document: &Document) -> Vec<UiCommand> {
    let mut commands = on_selection(document);
    let walks = [
        ("To an operand", TraceDirection::Up, Key::ArrowUp),
        ("To a user", TraceDirection::Down, Key::ArrowDown),
        ("Left", TraceDirection::Left, Key::ArrowLeft),
        ("Right", TraceDirection::Right, Key::ArrowRight),
    ];
    commands.extend(walks.map(|(title, direction, key)| {
        UiCommand::on_canvas(Go, title, move |canvas| canvas.walk(direction)).key(PLAIN, key).group("Walk")
    }));
    commands.push(
        UiCommand::on_canvas(Go, "Out to the box around", GraphCanvas::select_parent)
            .key(PLAIN, Key::Backspace)
            .group("Walk"),
    );
    commands
}

/// What the Go menu and a box's own menu both offer.
pub(super) fn on_selection(document: &Document) -> Vec<UiCommand> {
    let canvas = &document.canvas;
    let selected = document.canvas.selected();
    let can_open = selected.is_some_and(|key| canvas.scene().is_open(key).is_some());
    let targets = selected.map(|key| canvas.references_of(key)).unwrap_or_default();
    let target = targets.first().copied();
    let commands = [
        UiCommand::on_canvas(Go, "Open or close the box", move |canvas| {
            selected.into_iter().for_each(|key| canvas.toggle(key))
        })
        .key(PLAIN, Key::Enter)
        .enabled(can_open)
        .separated(),
        UiCommand::on_canvas(Go, "Follow the symbol", move |canvas| {
            target.into_iter().for_each(|op| canvas.follow(op))
        })
        .key(PLAIN, Key::Enter)
        .enabled(target.is_some()),
        UiCommand::on_canvas(Go, "Focus on the selection", GraphCanvas::focus_selection).key(PLAIN, Key::F),
        UiCommand::on_canvas(Go, "Trace ancestors", |canvas| canvas.trace(TraceDirection::Up)).key(PLAIN, Key::A),
        UiCommand::on_canvas(Go, "Trace descendants", |canvas| canvas.trace(TraceDirection::Down)).key(PLAIN, Key::D),
        UiCommand::stateless(Go, "Copy the op's text", |document, host| copy_selection(document, host))
            .key(CTRL, Key::C),
    ];
    let mut commands =
        Vec::from(commands.map(|command| UiCommand { enabled: command.enabled && selected.is_some(), ..command }));
    let follow = |&op| {
        let title = format!("Follow @{}", document.module().op(op).symbol_name().unwrap_or_default());
        UiCommand::on_canvas(Go, title, move |canvas| canvas.follow(op))
    };
    commands.splice(2..2, targets.iter().filter(|_| targets.len() > 1).take(MOST_FOLLOWED).map(follow));
    commands
}

/// Back and forward, out to the module, and from one module of the file to the next.
pub(crate) fn places(document: &Document) -> Vec<UiCommand> {
    let canvas = &document.canvas;
    let (index, count) = document.module_number();
    vec![
        UiCommand::on_canvas(Go, "Back", |canvas| canvas.go(true))
            .key(Modifiers::ALT, Key::ArrowLeft)
            .enabled(canvas.can_go(true))
            .separated(),
        UiCommand::on_canvas(Go, "Forward", |canvas| canvas.go(false))
            .key(Modifiers::ALT, Key::ArrowRight)
            .enabled(canvas.can_go(false)),
        UiCommand::on_canvas(Go, "Whole module", |canvas| canvas.set_scope(ViewScope::Module))
            .key(SHIFT, Key::F)
            .enabled(canvas.view().scope != ViewScope::Module),
        UiCommand::on_document(Go, "Next module", move |document| document.show_module(index + 1, None))
            .key(PLAIN, Key::PageDown)
            .enabled(index + 1 < count),
        UiCommand::on_document(Go, "Previous module", move |document| document.show_module(index - 1, None))
            .key(PLAIN, Key::PageUp)
            .enabled(index > 0),
    ]
}
