//! What the window shows with nothing open: a drop target, the examples and recent files.

use eframe::egui::{self, Align2, FontId, Rect, RichText, Sense, Shape, StrokeKind, Ui, UiBuilder, pos2, vec2};
use mlirscope_assets::{EXAMPLES, Example};

use super::app::{App, AppCommand};
use crate::window::context::origin::DocumentOrigin;
use crate::window::context::paths::file_name;
use crate::window::widgets::theme::{self, UiPalette};
use crate::window::widgets::{self, ListRow, icons};

const WIDTH: f32 = 780.0;
const GAP: f32 = 10.0;

pub(super) fn show(app: &mut App, commands: &[AppCommand], chosen: &mut Vec<AppCommand>, ui: &mut Ui) {
    let top = ((ui.available_height() - 680.0) / 2.0).max(20.0);
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        let column = ui.max_rect().shrink2(vec2(((ui.available_width() - WIDTH) / 2.0).max(20.0), 0.0));
        ui.scope_builder(UiBuilder::new().max_rect(column), |ui| {
            ui.add_space(top);
            ui.label(RichText::new("mlirscope").font(theme::bold(28.0)));
            ui.label(
                RichText::new("See MLIR, step through it, and find the pass that broke the model.").size(14.5).weak(),
            );
            ui.add_space(16.0);
            drop_target(commands, chosen, ui);
            heading("Examples", ui);
            let columns = if column.width() > 640.0 { 3 } else { 2 };
            let width = (column.width() - GAP * (columns - 1) as f32) / columns as f32;
            ui.spacing_mut().item_spacing = vec2(GAP, GAP);
            for row in EXAMPLES.chunks(columns) {
                ui.horizontal(|ui| {
                    row.iter()
                        .filter(|example| card(example, width, ui))
                        .for_each(|example| app.host.open(DocumentOrigin::example(example)));
                });
            }
            recent(app, ui);
            ui.add_space(20.0);
        });
    });
}

fn heading(text: &str, ui: &mut Ui) {
    ui.add_space(18.0);
    ui.label(RichText::new(text.to_uppercase()).font(theme::bold(11.0)).weak());
    ui.add_space(4.0);
}

fn drop_target(commands: &[AppCommand], chosen: &mut Vec<AppCommand>, ui: &mut Ui) {
    let palette = UiPalette::of(ui);
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), 176.0), Sense::hover());
    let mut outline = Vec::new();
    egui::epaint::tessellator::path::rounded_rectangle(&mut outline, rect, 12.0.into());
    outline.extend(outline.first().copied());
    ui.painter().rect_filled(rect, 12, palette.chrome);
    ui.painter().extend(Shape::dashed_line(&outline, (1.0, palette.weak.gamma_multiply(0.6)), 5.0, 4.0));
    let at = |y: f32| pos2(rect.center().x, rect.top() + y);
    icons::paint(ui.painter(), icons::DROP, at(40.0), 30.0, palette.accent);
    let invitation = RichText::new("Drop a model, a pass log or a dump folder").font(theme::bold(15.0));
    ui.place(Rect::from_center_size(at(76.0), vec2(rect.width(), 20.0)), egui::Label::new(invitation));
    let formats = "MLIR of any dialect, as text or bytecode; HLO, .tflite, .task, .litertlm and jax.export files";
    ui.painter().text(at(98.0), Align2::CENTER_CENTER, formats, FontId::proportional(12.5), palette.weak);
    for (title, offset) in [("Open…", -1.0), ("Open a typed path…", 0.0), ("Open pasted text", 1.0)] {
        let Some(command) = commands.iter().find(|command| command.title == title) else { continue };
        let place = Rect::from_center_size(at(138.0) + vec2(offset * 158.0, 0.0), vec2(150.0, 30.0));
        let button = match offset < 0.0 {
            true => egui::Button::new(RichText::new(title).font(theme::bold(13.0)).color(palette.panel))
                .fill(palette.accent),
            false => egui::Button::new(title).fill(palette.panel),
        };
        if ui.place(place, button).on_hover_text(command.shortcut_text(ui.ctx())).clicked() {
            chosen.push(command.clone());
        }
    }
}

/// Returns whether it was clicked.
fn card(example: &Example, width: f32, ui: &mut Ui) -> bool {
    let palette = UiPalette::of(ui);
    let (rect, response) = ui.allocate_exact_size(vec2(width, 76.0), Sense::click());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, example.title));
    let edge = if response.hovered() || response.has_focus() { palette.accent } else { palette.border };
    ui.painter().rect(rect, 10, palette.panel, (1.0, edge), StrokeKind::Inside);
    let inside = rect.shrink2(vec2(14.0, 11.0));
    ui.painter().galley(
        inside.min,
        widgets::truncated(ui, example.title, theme::bold(13.5), inside.width()),
        palette.text,
    );
    let mut summary =
        egui::text::LayoutJob::simple(example.summary.into(), FontId::proportional(12.0), palette.weak, inside.width());
    summary.wrap.max_rows = 2;
    ui.painter().galley(inside.min + vec2(0.0, 22.0), ui.painter().layout_job(summary), palette.weak);
    response.on_hover_cursor(egui::CursorIcon::PointingHand).clicked()
}

fn recent(app: &mut App, ui: &mut Ui) {
    ui.spacing_mut().item_spacing.y = 2.0;
    if !app.settings.recent.is_empty() {
        heading("Recent", ui);
    }
    for path in &app.settings.recent {
        let folder = path.parent().map(|folder| folder.display().to_string()).unwrap_or_default();
        let icon = Some((icons::FILE, UiPalette::of(ui).weak));
        if (ListRow { text: &file_name(path), detail: &folder, icon, ..ListRow::default() }).show(ui).clicked() {
            app.host.open(DocumentOrigin::path(path));
        }
    }
}
