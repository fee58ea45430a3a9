//! The Device pane: the verdict, the tensor that is looked at, every captured tensor, and the settings.

use eframe::egui::{self, Ui};

use mlirscope_core::analysis::verify::{CheckVerdict, VerifyOptions};
use mlirscope_core::view::graph::BoxKey;

use super::{CaptureOrigin, DeviceCheck, Examined, TENSORS, Verified, strips};
use crate::window::context::document::Document;
use crate::window::context::host::Host;
use crate::window::widgets::lists::list;
use crate::window::widgets::theme::UiPalette;
use crate::window::widgets::{self, ListRow, icons, wrapped};

const LISTS: [&str; 3] = ["Wrong too", "Not checked", "Tensors that agree"];

/// Returns whether it was clicked.
fn row(verified: &Verified, place: usize, is_selected: bool, ui: &mut Ui) -> bool {
    let palette = UiPalette::of(ui);
    let found = &verified.found;
    let check = &found.checks[place];
    let icon = match check.verdict {
        CheckVerdict::Agrees => (icons::CHECK, palette.good),
        CheckVerdict::Wrong => (icons::ERROR, palette.error),
        CheckVerdict::Input => (icons::DATA, palette.weak),
        CheckVerdict::Unchecked(_) => (icons::WARNING, palette.warning),
    };
    let trailing = check.own.map_or(check.verdict.name().into(), |own| own.brief());
    let row = ListRow {
        text: &verified.names[place],
        detail: found.op_name(check),
        trailing: &trailing,
        icon: Some(icon),
        selected: is_selected,
        ..ListRow::default()
    };
    let explain = |ui: &mut Ui| {
        ui.set_max_width(420.0);
        ui.label(format!("{} {}, line {}", found.op_name(check), found.name(check), found.module.op(check.op).line()));
        if let CheckVerdict::Unchecked(why) = &check.verdict {
            ui.label(format!("Not checked: {}.", found.reason(why)));
        }
        for (title, error) in [("Its own error", check.own), ("With all that has added up", check.total)] {
            error.into_iter().for_each(|error| _ = ui.weak(format!("{title}: {error}")));
        }
    };
    row.show(ui).on_hover_ui(explain).clicked()
}

fn examined(verified: &Verified, shown: &Examined, ui: &mut Ui, document: &mut Document, host: &mut Host) {
    let Examined { finding, pair, sentences } = shown;
    let is_first = verified.found.culprit.as_ref().is_some_and(|culprit| culprit.check == finding.check);
    if !is_first {
        widgets::code(ui, verified.names[finding.check].clone());
        sentences.iter().for_each(|sentence| wrapped(ui, sentence, 12.0, UiPalette::of(ui).text));
    }
    pair.show(&finding.wrong, ui);
    finding.axes.iter().for_each(|errors| strips::show(errors, ui));
    ui.add_space(2.0);
    ui.horizontal_wrapped(|ui| {
        if ui.button("Inspect both tensors").clicked() {
            host.show_pane(TENSORS.id);
        }
        if finding.stretch.len() > 1 && ui.button("Select the stretch").clicked() {
            document.canvas.select(finding.stretch.iter().copied().map(BoxKey::of_op));
        }
        if verified.reproducible().is_some() && ui.button("Make a reproducer").clicked() {
            verified.reproduce(document, host);
        }
    });
}

/// Gives the check that was clicked.
fn finding(verified: &Verified, ui: &mut Ui, document: &mut Document, host: &mut Host) -> Option<usize> {
    let palette = UiPalette::of(ui);
    let found = &verified.found;
    let (tone, headline) = found.headline();
    widgets::headline(ui, Some(tone), headline);
    let mut clicked = None;
    if let Some(culprit) = &found.culprit {
        clicked = row(verified, culprit.check, false, ui).then_some(culprit.check);
        found.sentences(culprit).into_iter().for_each(|sentence| wrapped(ui, sentence, 13.0, palette.text));
    }
    if found.lacks_inputs() {
        wrapped(ui, "The capture lacks the inputs that the device ran on. Drop them here.", 13.0, palette.warning);
        if let Some(path) = &verified.nearby
            && widgets::primary_button(ui, "Use inputs.npz").on_hover_text(path.display().to_string()).clicked()
        {
            document.inputs.take_files(std::slice::from_ref(path), &found.module).unwrap_or_else(|it| host.report(it));
            ui.ctx().request_repaint();
        }
    }
    if let Some(shown) = &verified.examined {
        widgets::section(ui, "Its value", |ui| examined(verified, shown, ui, document, host));
    }
    widgets::section(ui, "What was checked", |ui| {
        verified.closing.iter().for_each(|sentence| wrapped(ui, sentence, 12.0, palette.weak));
    });
    let selected = verified.examined.as_ref().map(|shown| shown.finding.check);
    let heading = |verdict: &CheckVerdict| match verdict {
        CheckVerdict::Wrong => Some(LISTS[0]),
        CheckVerdict::Unchecked(_) => Some(LISTS[1]),
        CheckVerdict::Agrees => Some(LISTS[2]),
        CheckVerdict::Input => None,
    };
    for title in LISTS {
        let places = (0..found.checks.len()).filter(|&place| heading(&found.checks[place].verdict) == Some(title));
        let places = places.filter(|&place| found.culprit.as_ref().is_none_or(|culprit| culprit.check != place));
        list(ui, title, places, &mut |ui, place| {
            clicked = row(verified, place, selected == Some(place), ui).then_some(place).or(clicked);
        });
    }
    list(ui, "Not paired", found.unpaired.iter(), &mut |ui, unpaired| {
        let row = ListRow { text: &unpaired.key, ..ListRow::default() };
        row.show(ui).on_hover_text(format!("{}: {}", unpaired.key, unpaired.reason));
    });
    clicked
}

impl DeviceCheck {
    /// Returns whether one was changed.
    fn settings(&mut self, ui: &mut Ui, document: &Document, host: &mut Host) -> bool {
        let title = self.capture.as_ref().map(CaptureOrigin::title).unwrap_or_default();
        if ui
            .add(egui::Button::new(format!("Capture: {title}")).truncate())
            .on_hover_text("Click to choose another")
            .clicked()
        {
            self.ask(false, host);
        }
        if document.inputs.files().next().is_some() || !document.inputs.texts.is_empty() {
            widgets::inputs::summary(ui, &document.inputs, host);
        }
        let VerifyOptions { precision, steps, channels_first, .. } = &mut self.options;
        let mut is_changed = false;
        widgets::field(ui, "Precision", |ui| {
            let name =
                |kind: Option<mlirscope_core::ir::FloatKind>| kind.map_or("as its values show", |kind| kind.name());
            let menu = egui::ComboBox::from_id_salt("precision").selected_text(name(*precision)).show_ui(ui, |ui| {
                for kind in [None].into_iter().chain(VerifyOptions::PRECISIONS.map(Some)) {
                    is_changed |= ui.selectable_value(precision, kind, name(kind)).changed();
                }
            });
            menu.response
                .widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::ComboBox, true, "The device's precision"));
        });
        widgets::field(ui, "Steps", |ui| {
            is_changed |= widgets::inputs::number_field(ui, steps, "How many steps one op may move a quantized result");
            *steps = steps.max(0.0);
        });
        is_changed |= widgets::check_box(ui, channels_first, "The capture is NCHW").changed();
        is_changed | ui.button("Verify again").on_hover_text("Reads the capture anew").clicked()
    }

    pub(super) fn show(&mut self, ui: &mut Ui, document: &mut Document, host: &mut Host) {
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            match &self.outcome {
                Some(Ok(verified)) => {
                    if let Some(place) = finding(verified, ui, document, host) {
                        document
                            .canvas
                            .reveal(BoxKey::of_value(verified.found.module.value(verified.found.checks[place].value)));
                        self.followed = document.canvas.selected();
                        self.examine(place, document);
                    }
                }
                Some(Err(cause)) => wrapped(ui, format!("Cannot verify: {cause}"), 13.0, UiPalette::of(ui).error),
                None if self.job.is_some() => _ = ui.weak("Running each op on the device's tensors…"),
                None => _ = ui.weak("Cancelled."),
            }
            widgets::section(ui, "Settings", |ui| {
                if self.settings(ui, document, host) {
                    self.start(document);
                }
            });
        });
    }
}
