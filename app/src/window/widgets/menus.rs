//! Commands as menu items.

use eframe::egui::containers::menu::SubMenuButton;
use eframe::egui::{self, RichText, Ui};

use crate::window::context::command::UiCommand;

/// Lists commands, each group of them as a submenu.
pub(crate) fn items<A: Clone>(commands: &[&UiCommand<A>], chosen: &mut Vec<UiCommand<A>>, ui: &mut Ui) {
    let mut seen = Vec::new();
    for (index, command) in commands.iter().enumerate() {
        let Some(group) = command.group else {
            item(command, index == 0, chosen, ui);
            continue;
        };
        if !seen.contains(&group) {
            seen.push(group);
            let button = egui::Button::new(group).right_text(RichText::new("›").weak());
            SubMenuButton::from_button(button).ui(ui, |ui| group_items(commands.iter().copied(), group, chosen, ui));
        }
    }
}

pub(crate) fn group_items<'a, A: Clone + 'a>(
    commands: impl Iterator<Item = &'a UiCommand<A>>,
    group: &str,
    chosen: &mut Vec<UiCommand<A>>,
    ui: &mut Ui,
) {
    for (index, command) in commands.filter(|command| command.group == Some(group)).enumerate() {
        item(command, index == 0, chosen, ui);
    }
}

fn item<A: Clone>(command: &UiCommand<A>, is_first: bool, chosen: &mut Vec<UiCommand<A>>, ui: &mut Ui) {
    if is_first {
        ui.set_min_width(190.0);
        ui.spacing_mut().item_spacing.y = 1.0;
        ui.spacing_mut().button_padding.x = 8.0;
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
    } else if command.separated {
        ui.separator();
    }
    let tick = if command.checked { "✓  " } else { "" };
    let hint = format!("      {tick}{}", command.shortcut_text(ui.ctx()));
    let button = egui::Button::new(&command.title).shortcut_text(RichText::new(hint.trim_end()).size(12.0));
    let response = ui.add_enabled(command.enabled, button);
    response.widget_info(|| {
        egui::WidgetInfo::selected(egui::WidgetType::Button, command.enabled, command.checked, &command.title)
    });
    if response.clicked() {
        chosen.push(command.clone());
    }
}
