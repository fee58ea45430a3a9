//! The Reproducer pane.

use std::time::Duration;

use eframe::egui::{self, Color32, DragValue, Key, Label, Response, RichText, Ui, WidgetInfo, WidgetType};

use super::{Made, Making, Workshop};
use crate::window::context::document::Document;
use crate::window::context::host::Host;
use crate::window::context::reproducer::ToolRole;
use crate::window::widgets::theme::{self, UiPalette};
use crate::window::widgets::{self, section};

pub(super) fn small_print(ui: &mut Ui, text: impl Into<String>, colour: Color32) {
    ui.add(Label::new(RichText::new(text).size(12.0).color(colour)).wrap());
}

/// `label` names it to screen readers and tests.
pub(super) fn text_field(ui: &mut Ui, text: &mut String, label: &str, hint: &str) -> Response {
    let field = egui::TextEdit::singleline(text).hint_text(hint).id_salt(label).margin(egui::vec2(6.0, 4.0));
    let response = ui.add(field.desired_width(f32::INFINITY));
    response.widget_info(|| WidgetInfo::labeled(WidgetType::TextEdit, true, label));
    response
}

fn heading(ui: &mut Ui, text: &str) {
    ui.add(Label::new(RichText::new(text).font(theme::bold(15.0))).wrap());
}

fn progress(making: &Making, ui: &mut Ui) {
    let progress = making.job.progress();
    ui.horizontal(|ui| {
        if ui.button("Stop").on_hover_text("A reduction keeps the smallest module so far").clicked() {
            progress.cancel();
        }
        widgets::note(ui, progress.news().unwrap_or_else(|| "Working…".into()));
    });
    ui.ctx().request_repaint_after(Duration::from_millis(200));
}

fn summary(made: &mut Made, ui: &mut Ui, document: &Document, host: &mut Host) {
    let palette = UiPalette::of(ui);
    let reproducer = &made.reproducer;
    heading(ui, reproducer.title);
    reproducer.facts.iter().for_each(|(name, value)| widgets::text_field(ui, name, value));
    reproducer.caveats.iter().for_each(|sentence| small_print(ui, sentence, palette.warning));
    section(ui, "Hand it over", |ui| {
        small_print(ui, made.disclosures.join(" "), palette.weak);
        made.saving.show(reproducer, ui, document, host);
    });
}

fn details(made: &Made, ui: &mut Ui) {
    section(ui, "What it shows", |ui| {
        let text = RichText::new(made.reproducer.finding.join("\n")).monospace().size(11.0);
        egui::ScrollArea::horizontal().show(ui, |ui| ui.add(Label::new(text).extend().selectable(true)));
    });
    section(ui, "To see it again", |ui| made.reproducer.commands.iter().for_each(|line| _ = widgets::code(ui, line)));
}

impl Workshop {
    fn tool_form(&mut self, role: ToolRole, ui: &mut Ui, document: &Document) {
        let (about, hint) = match role {
            ToolRole::Test => {
                ("Shrinks this module for as long as the command fails in the same way.", "mlir-opt --canonicalize")
            }
            _ => (
                "Shrinks further, with the real pass run on each try. The command must print the module.",
                "mlir-opt --cse",
            ),
        };
        let weak = UiPalette::of(ui).weak;
        small_print(ui, format!("{about} It gets no shell. The file takes the place of %s, or comes last."), weak);
        let field = text_field(ui, &mut self.form.command, "Command", hint);
        let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        if role == ToolRole::Test {
            text_field(ui, &mut self.form.expected, "Expected text", "Or for as long as it prints this");
        }
        let limit = DragValue::new(&mut self.form.seconds).range(0.1..=86_400.0).suffix(" s").max_decimals(1);
        widgets::field(ui, "Time for a try", |ui| _ = ui.add(limit));
        let is_idle = self.making.is_none();
        if (ui.add_enabled(is_idle, egui::Button::new("Reduce")).clicked() || is_entered) && is_idle {
            match self.form.test() {
                Ok(test) => self.make(Some(test), document),
                Err(cause) => self.failure = Some(cause.to_string()),
            }
        }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, document: &Document, host: &mut Host) {
        let Some(role) = self.request.as_ref().map(|request| request.tool) else { return };
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            match &mut self.made {
                Some(made) => summary(made, ui, document, host),
                None => heading(ui, "Reproducer"),
            }
            // Its id must not change as sections come and go above it, or a field would lose the focus.
            ui.scope_builder(egui::UiBuilder::new().id(ui.id().with("tool")), |ui| match role {
                ToolRole::None => {}
                ToolRole::Compiler => section(ui, "With your compiler", |ui| self.tool_form(role, ui, document)),
                ToolRole::Test => section(ui, "With your command", |ui| self.tool_form(role, ui, document)),
            });
            self.making.iter().for_each(|making| progress(making, ui));
            if let Some(cause) = &self.failure {
                small_print(ui, format!("Not made: {cause}."), UiPalette::of(ui).error);
            }
            self.made.iter().for_each(|made| details(made, ui));
        });
    }
}
