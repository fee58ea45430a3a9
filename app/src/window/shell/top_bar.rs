//! Menus, document tabs, the search field and the choice of overlay.

use eframe::egui::{self, Align, FontId, Layout, Rect, Sense, StrokeKind, Ui, WidgetInfo, WidgetType, vec2};

use super::app::{App, AppCommand};
use super::settings::Appearance;
use super::tab::Tab;
use crate::window::context::command::Menu;
use crate::window::features::graph::commands::{GROUPING, OVERLAY};
use crate::window::widgets::theme::UiPalette;
use crate::window::widgets::{self, icons, menus};

pub(super) fn show(app: &mut App, commands: &[AppCommand], chosen: &mut Vec<AppCommand>, ui: &mut Ui) {
    ui.add_space(8.0);
    egui::MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        ui.spacing_mut().button_padding.x = 8.0;
        for menu in Menu::ALL {
            let listed: Vec<_> = commands.iter().filter(|command| command.menu == menu).collect();
            if !listed.is_empty() {
                ui.menu_button(menu.title(), |ui| menus::items(&listed, chosen, ui));
            }
        }
        ui.add_space(12.0);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            tools(app, commands, chosen, ui);
            ui.add_space(8.0);
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| tabs(app, ui));
        });
    });
}

/// From right to left. In a narrow window, what the menus also offer is left out.
fn tools(app: &mut App, commands: &[AppCommand], chosen: &mut Vec<AppCommand>, ui: &mut Ui) {
    let is_wide = ui.available_width() > 800.0;
    if widgets::icon_button(ui, icons::CONTRAST, "Light or dark").clicked() {
        app.settings.appearance = if ui.visuals().dark_mode { Appearance::Light } else { Appearance::Dark };
        ui.ctx().request_repaint();
    }
    let Some((open, host)) = app.front_mut() else { return };
    let wants_export = widgets::icon_button(ui, icons::EXPORT, "Export a picture").clicked();
    for group in [OVERLAY, GROUPING].into_iter().filter(|_| is_wide) {
        chooser(group, commands, chosen, ui);
    }
    ui.add_space(6.0);
    open.panes.search.field(&mut open.document, host, if is_wide { 250.0 } else { 170.0 }, ui);
    if wants_export {
        app.run("Export a picture…");
    }
}

fn chooser(group: &'static str, commands: &[AppCommand], chosen: &mut Vec<AppCommand>, ui: &mut Ui) {
    let current = commands.iter().find(|command| command.group == Some(group) && command.checked);
    let mut text = egui::text::LayoutJob::default();
    let palette = UiPalette::of(ui);
    for (piece, gap, colour) in
        [(group, 0.0, palette.weak), (current.map_or("Changes", |command| &command.title), 6.0, palette.text)]
    {
        text.append(piece, gap, egui::TextFormat::simple(FontId::proportional(12.5), colour));
    }
    let menu = ui.menu_button(text, |ui| menus::group_items(commands.iter(), group, chosen, ui));
    menu.response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("{group} menu")));
}

fn tabs(app: &mut App, ui: &mut Ui) {
    let widest = ((ui.available_width() - 28.0) / app.tabs.len().max(1) as f32 - 2.0).clamp(90.0, 240.0);
    let mut closed = None;
    let titles = app.titles();
    let area =
        egui::ScrollArea::horizontal().scroll_bar_visibility(egui::scroll_area::ScrollBarVisibility::AlwaysHidden);
    // The button for another stays in view, however many tabs there are.
    area.max_width((ui.available_width() - 28.0).max(0.0)).show(ui, |ui| {
        for (index, tab) in app.tabs.iter().enumerate() {
            let is_ambiguous =
                titles.iter().filter(|title| **title == titles[index]).count() > 1 || says_nothing(&titles[index]);
            let folder =
                tab.origin.files().first().and_then(|path| path.parent()?.file_name()).filter(|_| is_ambiguous);
            let title =
                folder.map_or(titles[index].clone(), |folder| format!("{}/{}", folder.display(), titles[index]));
            match tab_button(tab, &title, app.front == Some(index), widest, ui) {
                Some(Click::Choose) => app.front = Some(index),
                Some(Click::Close) => closed = Some(index),
                None => {}
            }
        }
    });
    if !app.tabs.is_empty() && widgets::icon_toggle(ui, icons::PLUS, "Open another", app.front.is_none()).clicked() {
        app.front = None;
    }
    closed.into_iter().for_each(|index| app.close(index));
}

/// Whether a file's name needs its folder to mean anything.
fn says_nothing(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default();
    ["model", "module"].contains(&stem) || stem.bytes().all(|byte| byte.is_ascii_digit())
}

enum Click {
    Choose,
    Close,
}

fn tab_button(tab: &Tab, title: &str, is_front: bool, widest: f32, ui: &mut Ui) -> Option<Click> {
    let palette = UiPalette::of(ui);
    let galley = widgets::truncated(ui, title, FontId::proportional(12.5), widest - 38.0);
    let (rect, response) = ui.allocate_exact_size(vec2(galley.size().x + 38.0, 26.0), Sense::click());
    response.widget_info(|| WidgetInfo::selected(WidgetType::Button, true, is_front, format!("{title} tab")));
    let was_front = ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or_default(tab.jobs.id()), is_front));
    if is_front && !was_front {
        ui.scroll_to_rect(rect, None);
    }
    let cross = Rect::from_center_size(rect.right_center() - vec2(14.0, 0.0), vec2(18.0, 18.0));
    let close = ui.interact(cross, response.id.with("close"), Sense::CLICK);
    close.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("Close {title}")));
    if is_front {
        ui.painter().rect(rect, 7, palette.panel, (1.0, palette.border), StrokeKind::Inside);
    } else if response.contains_pointer() {
        ui.painter().rect_filled(rect, 7, palette.hover);
    }
    let colour = if is_front { palette.text } else { palette.weak };
    let at = rect.left_center() + vec2(11.0, -galley.size().y / 2.0);
    ui.painter().galley(at, galley, if tab.failure.is_some() { palette.error } else { colour });
    if is_front || response.contains_pointer() {
        icons::paint(
            ui.painter(),
            icons::CLOSE,
            cross.center(),
            13.0,
            if close.hovered() { palette.text } else { palette.weak },
        );
    }
    let paths: Vec<_> = tab.origin.files().iter().take(20).map(|path| path.display().to_string()).collect();
    let response = if paths.is_empty() { response } else { response.on_hover_text(paths.join("\n")) };
    if close.clicked() || response.middle_clicked() {
        Some(Click::Close)
    } else {
        response.clicked().then_some(Click::Choose)
    }
}
