//! Which commands the keyboard has asked for.

use eframe::egui::{self, Event, Key, KeyboardShortcut, Modifiers};

use crate::window::context::command::UiCommand;

/// A command may open a field, which is drawn in the next frame and has the keys in the one after.
const FRAMES_TO_FOCUS: u8 = 2;

/// What was typed after a command. On a busy machine it arrives in the same frame, before the field that it is for.
#[derive(Default)]
pub(super) struct Typeahead {
    held: Vec<Event>,
    frames_left: u8,
}

fn is_typed(event: &Event) -> bool {
    matches!(event, Event::Key { .. } | Event::Text(_) | Event::Paste(_) | Event::Copy | Event::Cut)
}

impl Typeahead {
    /// Holds this frame's typing back, or lets all through that was held. It comes first in a frame.
    pub(super) fn meter(&mut self, ctx: &egui::Context) {
        self.frames_left = self.frames_left.saturating_sub(1);
        ctx.input_mut(|input| match self.frames_left {
            0 => drop(input.events.splice(..0, self.held.drain(..))),
            _ => self.held.extend(input.events.extract_if(.., |event| is_typed(event))),
        });
        if self.frames_left > 0 {
            ctx.request_repaint();
        }
    }

    /// Takes this frame's key presses that belong to a command out of the input, and returns those commands.
    pub(super) fn pressed<A: Clone>(
        &mut self,
        commands: &[UiCommand<A>],
        control_has_keys: bool,
        ctx: &egui::Context,
    ) -> Vec<UiCommand<A>> {
        let mut found = Vec::new();
        ctx.input_mut(|input| {
            let mut is_own_text = false;
            input.events.retain(|event| {
                // A key such as `/` also arrives as text.
                if std::mem::take(&mut is_own_text) && matches!(event, Event::Text(_)) {
                    return false;
                }
                if self.frames_left > 0 && is_typed(event) {
                    self.held.push(event.clone());
                    return false;
                }
                let Some(command) = command_for(event, commands, control_has_keys) else { return true };
                found.push(command.clone());
                is_own_text = matches!(event, Event::Key { modifiers, .. } if !modifiers.command);
                // A held key opens nothing anew, and must not pile up.
                self.frames_left = if matches!(event, Event::Key { repeat: true, .. }) { 0 } else { FRAMES_TO_FOCUS };
                false
            });
        });
        found
    }
}

fn command_for<'c, A>(event: &Event, commands: &'c [UiCommand<A>], control_has_keys: bool) -> Option<&'c UiCommand<A>> {
    let &Event::Key { key, modifiers, pressed: true, .. } = event else { return None };
    let is_function_key = (Key::F1..=Key::F35).contains(&key);
    let is_arrow = matches!(key, Key::ArrowLeft | Key::ArrowRight | Key::ArrowUp | Key::ArrowDown);
    if control_has_keys && (is_arrow || !(is_function_key || modifiers.command)) {
        return None;
    }
    let wants = |keys: &KeyboardShortcut| keys.logical_key == key && holds(modifiers, keys);
    commands.iter().find(|command| command.enabled && command.keys.iter().any(wants))
}

fn holds(modifiers: Modifiers, keys: &KeyboardShortcut) -> bool {
    // On many keyboards these need Shift.
    let is_symbol = matches!(keys.logical_key, Key::Plus | Key::Questionmark | Key::Slash | Key::Num0 | Key::Num1);
    Modifiers { shift: modifiers.shift && !is_symbol, ..modifiers }.matches_exact(keys.modifiers)
}
