//! Everything around the panes: bars, menus, dialogs and the screens without a graph.

use eframe::egui::{self, Frame, Margin, Panel, RichText, StrokeKind, Ui, vec2};
use mlirscope_core::wording::counted;

use super::app::{App, AppCommand, Dialog};
use super::filler::Filler;
use super::{notices, shortcuts, status_bar, top_bar, welcome};
use crate::window::context::inputs::is_input_file;
use crate::window::context::pane::{INSPECTOR, OUTLINE};
use crate::window::widgets::modal::modal;
use crate::window::widgets::theme::{self, UiPalette};
use crate::window::widgets::{self, icons};

/// Fills the window, and returns the commands that were chosen in it.
pub(super) fn show(app: &mut App, commands: &[AppCommand], ui: &mut Ui) -> Vec<AppCommand> {
    let mut chosen = Vec::new();
    let bar = Frame::new().fill(UiPalette::of(ui).chrome).inner_margin(Margin::symmetric(8, 0));
    Panel::top("top bar").exact_size(40.0).frame(bar).show(ui, |ui| top_bar::show(app, commands, &mut chosen, ui));
    if app.document().is_some() || !app.errands.jobs.running().is_empty() {
        Panel::bottom("status bar")
            .exact_size(30.0)
            .frame(bar)
            .show(ui, |ui| status_bar::show(app, commands, &mut chosen, ui));
    }
    egui::CentralPanel::no_frame().frame(Frame::new().fill(UiPalette::of(ui).panel)).show(ui, |ui| {
        middle(app, commands, &mut chosen, ui);
    });
    dialogs(app, commands, &mut chosen, ui);
    app.notices.show(ui);
    drop_hint(ui);
    chosen
}

fn middle(app: &mut App, commands: &[AppCommand], chosen: &mut Vec<AppCommand>, ui: &mut Ui) {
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
    let mut on_offer = open.panes_on_offer();
    // A dump has its list of passes beside the graph, and the inspector waits until there is something to inspect.
    open.has_inspected |= open.document.canvas.selected().is_some() || app.to_show.contains(&INSPECTOR.id);
    if open.document.claim.is_some() && !open.has_inspected && !app.dock.holds(OUTLINE.id) {
        on_offer.retain(|&pane| pane != INSPECTOR);
    }
    for id in app.to_show.drain(..) {
        on_offer.iter().filter(|pane| pane.id == id).for_each(|&pane| app.dock.reveal(pane));
    }
    open.document.canvas.minimap = app.settings.minimap;
    for plugin in &mut open.plugins {
        plugin.around_panes(ui, &mut open.document, &mut app.host);
    }
    app.dock.show(ui, &on_offer, &mut Filler { open, host: &mut app.host });
}

/// Returns whether it was dismissed.
fn failure_banner(message: &str, ui: &mut Ui) -> bool {
    let palette = UiPalette::of(ui);
    let frame = Frame::new().fill(palette.error.gamma_multiply(0.1)).inner_margin(Margin::symmetric(12, 6));
    frame.show(ui, |ui| notices::line(ui, (icons::ERROR, palette.error), message, ui.available_width())).inner
}

fn dialogs(app: &mut App, commands: &[AppCommand], chosen: &mut Vec<AppCommand>, ui: &Ui) {
    if let Some(mut dialog) = app.dialog.take() {
        let stays = match &mut dialog {
            Dialog::Palette(palette) => modal(ui, "palette", 560.0, &mut |ui| palette.show(commands, chosen, ui)),
            Dialog::Shortcuts => modal(ui, "shortcuts", 1000.0, &mut |ui| shortcuts::show(commands, ui)),
            Dialog::Export(form) => modal(ui, "export", 500.0, &mut |ui| {
                let has_keys = app.path_dialog.is_none();
                app.front_mut().is_some_and(|(open, host)| form.show(&mut open.document, host, has_keys, ui))
            }),
        };
        app.dialog = stays.then_some(dialog);
    }
    if let Some(mut dialog) = app.path_dialog.take()
        && dialog.show(&mut app.host, ui)
    {
        app.path_dialog = Some(dialog);
    }
}

fn drop_hint(ui: &Ui) {
    let hovered = ui.input(|input| input.raw.hovered_files.clone());
    let inputs = hovered.iter().filter(|file| file.path.as_deref().is_some_and(is_input_file)).count();
    let text = match hovered.len() - inputs {
        0 if inputs == 0 => return,
        0 => "Drop to use as input, or to verify as a device's tensors".to_owned(),
        1 => "Drop to open".to_owned(),
        count => format!("Drop to compare {}, in the order of their names", counted(count, "file")),
    };
    let palette = UiPalette::of(ui);
    let window = ui.ctx().content_rect();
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
