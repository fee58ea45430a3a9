//! Which commands the keyboard has asked for.

use eframe::egui::{self, Event, Key, KeyboardShortcut, Modifiers};

use super::app::AppCommand;

/// Takes this frame's key presses that belong to a command out of the input, and returns those commands.
pub(super) fn pressed(commands: &[AppCommand], control_has_keys: bool, ctx: &egui::Context) -> Vec<AppCommand> {
    let mut found = Vec::new();
    ctx.input_mut(|input| {
        input.events.retain(|event| {
            let &Event::Key { key, modifiers, pressed: true, .. } = event else { return true };
            let is_function_key = (Key::F1..=Key::F35).contains(&key);
            let is_arrow = matches!(key, Key::ArrowLeft | Key::ArrowRight | Key::ArrowUp | Key::ArrowDown);
            if control_has_keys && (is_arrow || !(is_function_key || modifiers.command)) {
                return true;
            }
            let wants = |keys: &KeyboardShortcut| keys.logical_key == key && holds(modifiers, keys);
            let command = commands.iter().find(|command| command.enabled && command.keys.iter().any(wants));
            found.extend(command.cloned());
            command.is_none()
        });
    });
    found
}

fn holds(modifiers: Modifiers, keys: &KeyboardShortcut) -> bool {
    // On many keyboards these need Shift.
    let is_symbol = matches!(keys.logical_key, Key::Plus | Key::Questionmark | Key::Slash | Key::Num0 | Key::Num1);
    Modifiers { shift: modifiers.shift && !is_symbol, ..modifiers }.matches_exact(keys.modifiers)
}
