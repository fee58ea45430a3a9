//! The bar at the foot: the plug-ins' controls, running jobs, and the size of the module.

use std::time::Duration;

use eframe::egui::{self, Align, Layout, RichText, Sense, Ui, vec2};
use mlirscope_core::wording::counted;

use super::app::{App, AppCommand};
use crate::window::context::document::Document;
use crate::window::context::host::Host;
use crate::window::context::jobs::Running;
use crate::window::context::pane;
use crate::window::widgets::theme::UiPalette;
use crate::window::widgets::{self, icons};

/// Most jobs end sooner, and a bar that flashed for each would be a nuisance.
const PATIENCE: Duration = Duration::from_millis(200);

pub(super) fn show(app: &mut App, commands: &[AppCommand], chosen: &mut Vec<AppCommand>, ui: &mut Ui) {
    let mut running = app.errands.jobs.running();
    running.extend(app.tab().into_iter().flat_map(|tab| tab.jobs.running()));
    ui.horizontal_centered(|ui| {
        for pane in [pane::OUTLINE, pane::SOURCE] {
            let title = format!("Pane: {}", pane.title);
            let Some(toggle) = commands.iter().find(|command| command.full_title() == title) else { continue };
            let button = egui::Button::selectable(app.dock.is_in_front(pane.id), RichText::new(pane.title).size(12.0));
            let response = ui.add(button);
            response.widget_info(|| {
                egui::WidgetInfo::labeled(egui::WidgetType::Button, true, format!("Toggle the {}", pane.id))
            });
            chosen.extend(response.clicked().then(|| toggle.clone()));
        }
        if let Some((open, host)) = app.front_mut() {
            ui.separator();
            open.plugins.iter_mut().for_each(|plugin| plugin.controls(ui, &mut open.document, host));
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if let Some((open, host)) = app.front_mut() {
                summary(&open.document, host, ui);
            }
            running.iter().filter(|job| !job.progress.is_cancelled()).take(2).for_each(|job| running_job(job, ui));
        });
    });
}

fn summary(document: &Document, host: &mut Host, ui: &mut Ui) {
    let module = document.module();
    let palette = UiPalette::of(ui);
    ui.add_space(4.0);
    let which = match document.module_number() {
        (_, 1) => String::new(),
        (index, count) if let Some(name) = document.module_name(index) => {
            format!("{name}, {} of {count} · ", index + 1)
        }
        (index, count) => format!("Module {} of {count} · ", index + 1),
    };
    widgets::note(ui, which + &counted(module.ops().len() - 1, "op"));
    let errors = document.survey().errors;
    let problems = document.survey().problems.len();
    for (count, noun, colour) in [(problems - errors, "warning", palette.warning), (errors, "error", palette.error)] {
        if count > 0 && widgets::chip(ui, &counted(count, noun), colour).interact(Sense::click()).clicked() {
            host.show_pane(pane::PROBLEMS.id);
        }
    }
}

fn running_job(job: &Running, ui: &mut Ui) {
    if job.age() < PATIENCE {
        return ui.ctx().request_repaint_after(PATIENCE);
    }
    if widgets::icon_button(ui, icons::CLOSE, "Cancel").clicked() {
        job.progress.cancel();
    }
    progress_bar(ui, job.progress.fraction(), 110.0);
    ui.add(egui::Label::new(RichText::new(&job.label).size(12.0).weak()).truncate());
}

/// Work that has reported nothing gets a bar that sweeps.
pub(super) fn progress_bar(ui: &mut Ui, fraction: f32, width: f32) {
    let palette = UiPalette::of(ui);
    let (track, response) = ui.allocate_exact_size(vec2(width, 4.0), Sense::hover());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::ProgressIndicator, true, "Progress"));
    let sweep = (ui.input(|input| input.time) * 0.7).fract() as f32 * 1.3;
    let (from, to) = if fraction > 0.0 { (0.0, fraction) } else { (sweep - 0.3, sweep) };
    let x = |share: f32| track.left() + share.clamp(0.0, 1.0) * width;
    ui.painter().rect_filled(track, 2, palette.border);
    ui.painter().rect_filled(egui::Rect::from_x_y_ranges(x(from)..=x(to), track.y_range()), 2, palette.accent);
    ui.ctx().request_repaint_after(Duration::from_millis(80));
}
