//! Everything around the panes: bars, menus, dialogs and the screens without a graph.

pub(super) mod export;
pub(super) mod menus;
pub(super) mod notices;
pub(super) mod palette;
pub(super) mod path_dialog;
mod shortcuts;
mod status_bar;
mod top_bar;
mod welcome;

use eframe::egui::{self, Align2, Color32, Frame, Margin, Panel, RichText, StrokeKind, Ui, vec2};
use mlirscope_core::wording::counted;

use super::app::App;
use super::command::Command;
use super::theme::{self, Palette};
use super::{icons, panes, widgets};

pub(super) enum Dialog {
    Palette(palette::CommandPalette),
    Shortcuts,
    Export(export::Form),
}

/// Fills the window, and returns the commands that were chosen in it.
pub(super) fn show(app: &mut App, commands: &[Command], ui: &mut Ui) -> Vec<Command> {
    let mut chosen = Vec::new();
    let bar = Frame::new().fill(Palette::of(ui).chrome).inner_margin(Margin::symmetric(8, 0));
    Panel::top("top bar").exact_size(40.0).frame(bar).show(ui, |ui| top_bar::show(app, commands, &mut chosen, ui));
    if app.document().is_some() || !app.shell.jobs.running().is_empty() {
        Panel::bottom("status bar").exact_size(30.0).frame(bar).show(ui, |ui| status_bar::show(app, ui));
    }
    egui::CentralPanel::no_frame().frame(Frame::new().fill(Palette::of(ui).panel)).show(ui, |ui| {
        middle(app, commands, &mut chosen, ui);
    });
    dialogs(app, commands, &mut chosen, ui);
    app.shell.notices.show(ui);
    drop_hint(ui);
    chosen
}

fn middle(app: &mut App, commands: &[Command], chosen: &mut Vec<Command>, ui: &mut Ui) {
    let Some(tab) = app.front.map(|index| &mut app.tabs[index]) else {
        return welcome::show(app, commands, chosen, ui);
    };
    if tab.failure.as_ref().is_some_and(|failure| failure_banner(failure, ui)) {
        tab.failure = None;
    }
    if let Some(progress) = tab.loading() {
        ui.add_space(ui.available_height() * 0.38);
        ui.vertical_centered(|ui| {
            ui.label(RichText::new(format!("Reading {}", tab.origin.title())).font(theme::bold(15.0)));
            ui.add_space(8.0);
            status_bar::progress_bar(ui, progress.fraction(), 260.0);
            ui.add_space(10.0);
            if ui.button("Cancel").clicked() {
                progress.cancel();
            }
        });
    }
    let Some(open) = &mut tab.open else {
        if tab.loading().is_none() {
            ui.add_space(ui.available_height() * 0.38);
            if ui.vertical_centered(|ui| widgets::primary_button(ui, "Open it again")).inner.clicked() {
                tab.reload();
            }
        }
        return;
    };
    let on_offer = open.panes_on_offer();
    for id in app.shell.to_show.drain(..) {
        on_offer.iter().filter(|pane| pane.id == id).for_each(|&pane| app.dock.reveal(pane));
    }
    open.document.canvas.minimap = app.settings.minimap;
    for plugin in &mut open.plugins {
        plugin.around_panes(ui, &mut open.document, &mut app.shell);
    }
    app.dock.show(ui, &on_offer, &mut panes::Filler { open, shell: &mut app.shell, chosen });
}

/// Returns whether it was dismissed.
fn failure_banner(message: &str, ui: &mut Ui) -> bool {
    let palette = Palette::of(ui);
    let frame = Frame::new().fill(palette.error.gamma_multiply(0.1)).inner_margin(Margin::symmetric(12, 6));
    frame.show(ui, |ui| notices::line(ui, (icons::ERROR, palette.error), message, ui.available_width())).inner
}

fn dialogs(app: &mut App, commands: &[Command], chosen: &mut Vec<Command>, ui: &Ui) {
    if let Some(mut dialog) = app.dialog.take() {
        let stays = match &mut dialog {
            Dialog::Palette(palette) => {
                modal(ui, "palette", 560.0, &mut |ui| palette.show(commands, app.document(), chosen, ui))
            }
            Dialog::Shortcuts => modal(ui, "shortcuts", 1000.0, &mut |ui| shortcuts::show(commands, ui)),
            Dialog::Export(form) => modal(ui, "export", 500.0, &mut |ui| {
                app.front_mut().is_some_and(|(open, shell)| form.show(&mut open.document, shell, ui))
            }),
        };
        app.dialog = stays.then_some(dialog);
    }
    if let Some(mut dialog) = app.shell.path_dialog.take()
        && dialog.show(&mut app.shell, ui)
    {
        app.shell.path_dialog = Some(dialog);
    }
}

/// A dialog near the top of the window. `contents` and this both return whether it stays open.
fn modal(ui: &Ui, name: &str, width: f32, contents: &mut dyn FnMut(&mut Ui) -> bool) -> bool {
    let (id, window) = (egui::Id::new(name), ui.ctx().content_rect());
    let area = egui::Modal::default_area(id).anchor(Align2::CENTER_TOP, vec2(0.0, window.height() * 0.08));
    let modal =
        egui::Modal::new(id).area(area).frame(Frame::window(ui.style())).backdrop_color(Color32::from_black_alpha(50));
    let shown = modal.show(ui.ctx(), |ui| {
        ui.set_width(width.min(window.width() - 64.0));
        ui.set_max_height(window.height() * 0.82);
        contents(ui)
    });
    let stays = shown.inner && !shown.should_close();
    if !stays {
        ui.ctx().request_repaint();
    }
    stays
}

fn drop_hint(ui: &Ui) {
    let text = match ui.input(|input| input.raw.hovered_files.len()) {
        0 => return,
        1 => "Drop to open".to_owned(),
        count => format!("Drop to compare {}, in the order of their names", counted(count, "file")),
    };
    let (palette, window) = (Palette::of(ui), ui.ctx().content_rect());
    egui::Area::new(egui::Id::new("drop hint")).order(egui::Order::Tooltip).fixed_pos(window.min).fade_in(false).show(
        ui.ctx(),
        |ui| {
            let fill = palette.accent_soft.gamma_multiply(0.92);
            ui.painter().rect(window.shrink(12.0), 14, fill, (2.0, palette.accent), StrokeKind::Inside);
            icons::paint(ui.painter(), icons::DROP, window.center() - vec2(0.0, 48.0), 48.0, palette.accent);
            ui.put(window, egui::Label::new(RichText::new(text).font(theme::bold(20.0)).color(palette.accent)));
        },
    );
}
