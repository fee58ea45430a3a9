//! One thing that the user can do. Menus, the palette, the keyboard and the shortcut sheet all list the same commands.

use std::any::Any;
use std::rc::Rc;

use eframe::egui::{self, Key, KeyboardShortcut, Modifiers};

use super::canvas::GraphCanvas;
use super::document::Document;
use super::host::Host;

/// The title of the command that runs the document.
pub(crate) const RUN: &str = "Run";

pub(crate) const PLAIN: Modifiers = Modifiers::NONE;
pub(crate) const CTRL: Modifiers = Modifiers::COMMAND;
pub(crate) const SHIFT: Modifiers = Modifiers::SHIFT;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Menu {
    File,
    View,
    Go,
    Run,
    Passes,
    Help,
}

impl Menu {
    pub(crate) const ALL: [Self; 6] = [Self::File, Self::View, Self::Go, Self::Run, Self::Passes, Self::Help];

    pub(crate) fn title(self) -> &'static str {
        ["File", "View", "Go", "Run", "Passes", "Help"][self as usize]
    }
}

/// What a feature's command does, given that feature's state for the document in front.
pub(crate) type FeatureAction = Rc<dyn Fn(&mut dyn Any, &mut Document, &mut Host)>;

#[derive(Clone)]
pub(crate) struct UiCommand<A = FeatureAction> {
    pub(crate) menu: Menu,
    /// The submenu that holds it. The palette puts this before the title.
    pub(crate) group: Option<&'static str>,
    pub(crate) title: String,
    pub(crate) keys: Vec<KeyboardShortcut>,
    pub(crate) enabled: bool,
    pub(crate) checked: bool,
    pub(crate) separated: bool,
    pub(crate) action: A,
}

impl UiCommand {
    /// A command of the plug-in `P`, run on the document in front.
    pub(crate) fn new<P: Any>(
        menu: Menu,
        title: impl Into<String>,
        action: impl Fn(&mut P, &mut Document, &mut Host) + 'static,
    ) -> Self {
        Self::of(
            menu,
            title.into(),
            Rc::new(move |plugin, document, host| {
                plugin.downcast_mut().into_iter().for_each(|plugin| action(plugin, document, host));
            }),
        )
    }

    /// A command that needs no plug-in's state.
    pub(crate) fn stateless(
        menu: Menu,
        title: impl Into<String>,
        action: impl Fn(&mut Document, &mut Host) + 'static,
    ) -> Self {
        Self::of(menu, title.into(), Rc::new(move |_, document, host| action(document, host)))
    }

    pub(crate) fn on_document(menu: Menu, title: impl Into<String>, action: impl Fn(&mut Document) + 'static) -> Self {
        Self::stateless(menu, title, move |document, _| action(document))
    }

    pub(crate) fn on_canvas(menu: Menu, title: impl Into<String>, action: impl Fn(&mut GraphCanvas) + 'static) -> Self {
        Self::on_document(menu, title, move |document| action(&mut document.canvas))
    }
}

impl<A> UiCommand<A> {
    pub(crate) fn of(menu: Menu, title: String, action: A) -> Self {
        Self { menu, group: None, title, keys: Vec::new(), enabled: true, checked: false, separated: false, action }
    }

    /// The same command with its action wrapped.
    pub(crate) fn map<B>(self, wrap: impl FnOnce(A) -> B) -> UiCommand<B> {
        let Self { menu, group, title, keys, enabled, checked, separated, action } = self;
        UiCommand { menu, group, title, keys, enabled, checked, separated, action: wrap(action) }
    }

    /// Adds a shortcut. Plain keys other than function keys are left to a control that has the focus.
    pub(crate) fn key(mut self, modifiers: Modifiers, key: Key) -> Self {
        self.keys.push(KeyboardShortcut::new(modifiers, key));
        self
    }

    pub(crate) fn enabled(self, enabled: bool) -> Self {
        Self { enabled, ..self }
    }

    pub(crate) fn checked(self, checked: bool) -> Self {
        Self { checked, ..self }
    }

    /// Puts it in a submenu.
    pub(crate) fn group(self, group: &'static str) -> Self {
        Self { group: Some(group), ..self }
    }

    /// Draws a line above it in its menu.
    pub(crate) fn separated(self) -> Self {
        Self { separated: true, ..self }
    }

    pub(crate) fn full_title(&self) -> String {
        self.group.map_or(self.title.clone(), |group| format!("{group}: {}", self.title))
    }

    pub(crate) fn shortcut_text(&self, ctx: &egui::Context) -> String {
        self.keys.first().map(|keys| shortcut_text(keys, ctx)).unwrap_or_default()
    }
}

fn shortcut_text(keys: &KeyboardShortcut, ctx: &egui::Context) -> String {
    let key = match keys.logical_key {
        Key::ArrowUp => "↑",
        Key::ArrowDown => "↓",
        Key::ArrowLeft => "←",
        Key::ArrowRight => "→",
        Key::Escape => "Esc",
        key => key.symbol_or_name(),
    };
    let held = egui::ModifierNames::NAMES.format(&keys.modifiers, ctx.os().is_mac());
    if held.is_empty() { key.to_owned() } else { format!("{held}+{key}") }
}
