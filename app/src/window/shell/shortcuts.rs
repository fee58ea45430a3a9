//! The sheet of keys, made from the commands themselves.

use eframe::egui::{self, Align, Layout, RichText, Ui};

use super::app::AppCommand;
use crate::window::context::command::Menu;
use crate::window::widgets;
use crate::window::widgets::theme::{self, UiPalette};

const POINTER: [(&str, &str); 6] = [
    ("Pan", "Drag, or scroll"),
    ("Zoom about the pointer", "Ctrl+scroll, or pinch"),
    ("Select more", "Ctrl+click, Shift+drag"),
    ("Open a box, follow a call", "Double click"),
    ("Go to an edge's producer", "Double click"),
    ("Menu of a box", "Right click"),
];

/// Returns whether it stays open.
pub(super) fn show(commands: &[AppCommand], ui: &mut Ui) -> bool {
    ui.heading("Keyboard shortcuts");
    let columns = [&[Menu::File, Menu::View, Menu::Help][..], &[Menu::Go], &[Menu::Run, Menu::Passes]];
    egui::ScrollArea::vertical().max_height(ui.ctx().content_rect().height() * 0.74).show(ui, |ui| {
        ui.spacing_mut().item_spacing = egui::vec2(28.0, 0.0);
        ui.columns(columns.len(), |uis| {
            for (ui, menus) in uis.iter_mut().zip(columns) {
                for &menu in menus {
                    let keyed = commands.iter().filter(|command| command.menu == menu && !command.keys.is_empty());
                    let lines: Vec<_> =
                        keyed.map(|command| (command.full_title(), command.shortcut_text(ui.ctx()))).collect();
                    block(menu.title(), &lines, ui);
                }
            }
            block("Pointer", &POINTER.map(|(what, how)| (what.into(), how.into())), &mut uis[columns.len() - 1]);
        });
    });
    true
}

fn block(title: &str, lines: &[(String, String)], ui: &mut Ui) {
    if lines.is_empty() {
        return;
    }
    ui.add_space(12.0);
    ui.label(RichText::new(title.to_uppercase()).font(theme::bold(10.5)).weak());
    ui.add_space(4.0);
    for (what, keys) in lines {
        ui.allocate_ui_with_layout(
            egui::vec2(ui.available_width(), 23.0),
            Layout::right_to_left(Align::Center),
            |ui| {
                ui.spacing_mut().item_spacing.x = 6.0;
                widgets::chip(ui, keys, UiPalette::of(ui).weak);
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(egui::Label::new(what).truncate()));
            },
        );
    }
}
