//! The Reproducer pane.

use std::time::Duration;

use eframe::egui::{self, DragValue, Key, Label, RichText, Ui};
use mlirscope_core::Progress;

use super::{Made, Workshop};
use crate::window::context::document::Document;
use crate::window::context::host::Host;
use crate::window::context::reproducer::ToolRole;
use crate::window::widgets::inputs::line_field;
use crate::window::widgets::theme::{self, UiPalette};
use crate::window::widgets::{self, section};

fn progress(progress: &Progress, ui: &mut Ui) {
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
    ui.label(RichText::new(reproducer.title).font(theme::bold(15.0)));
    reproducer.facts.iter().for_each(|(name, value)| widgets::text_field(ui, name, value));
    reproducer.caveats.iter().for_each(|sentence| widgets::wrapped(ui, sentence, 12.0, palette.warning));
    section(ui, "Hand it over", |ui| {
        widgets::wrapped(ui, made.disclosures.join(" "), 12.0, palette.weak);
        made.saving.show(reproducer, ui, document, host);
    });
}

fn details(made: &Made, ui: &mut Ui) {
    section(ui, "What it shows", |ui| {
        let is_table = |line: &String| line.starts_with("  ");
        for lines in made.reproducer.finding.chunk_by(|a, b| is_table(a) && is_table(b)) {
            if is_table(&lines[0]) {
                let rows: Vec<&str> = lines.iter().map(|line| &line[2..]).collect();
                ui.add(Label::new(RichText::new(rows.join("\n")).monospace().size(10.5)).wrap());
            } else {
                widgets::wrapped(ui, &lines[0], 12.0, UiPalette::of(ui).text);
            }
        }
    });
    section(ui, "To see it again", |ui| {
        for command in &made.reproducer.commands {
            ui.add(Label::new(RichText::new(command).monospace()).wrap().selectable(true));
        }
    });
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
        widgets::wrapped(
            ui,
            format!("{about} It gets no shell. The file takes the place of %s, or comes last."),
            12.0,
            weak,
        );
        let field = line_field(ui, &mut self.form.command, "Command", hint);
        let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        if role == ToolRole::Test {
            line_field(ui, &mut self.form.expected, "Expected text", "Or for as long as it prints this");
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
                None => _ = ui.label(RichText::new("Reproducer").font(theme::bold(15.0))),
            }
            // Its id must not change as sections come and go above it, or a field would lose the focus.
            ui.scope_builder(egui::UiBuilder::new().id(ui.id().with("tool")), |ui| match role {
                ToolRole::None => {}
                ToolRole::Compiler => section(ui, "With your compiler", |ui| self.tool_form(role, ui, document)),
                ToolRole::Test => section(ui, "With your command", |ui| self.tool_form(role, ui, document)),
            });
            self.making.iter().for_each(|making| progress(making.progress(), ui));
            if let Some(cause) = &self.failure {
                widgets::wrapped(ui, format!("Not made: {cause}."), 12.0, UiPalette::of(ui).error);
            }
            self.made.iter().for_each(|made| details(made, ui));
        });
    }
}
