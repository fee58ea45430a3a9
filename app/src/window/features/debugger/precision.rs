//! Choosing the floats that a run computes in.

use eframe::egui::Ui;
use mlirscope_core::eval::{Command as Go, Precision};
use mlirscope_core::tensor::Half;

use super::Debugger;
use super::driver::RunOrder;
use crate::window::context::command::{Menu, UiCommand};
use crate::window::context::document::Document;
use crate::window::context::host::Host;
use crate::window::widgets;

impl Debugger {
    fn precision_of(&self, half: Option<Half>) -> Option<Precision> {
        let narrow_accumulators = self.setup.precision.is_some_and(|precision| precision.narrow_accumulators);
        half.map(|half| Precision { half, narrow_accumulators })
    }

    /// With `None`, in the model's own types.
    pub(super) fn run_in(&mut self, half: Option<Half>, document: &mut Document, host: &mut Host) {
        self.setup.precision = self.precision_of(half);
        self.start(RunOrder::Go(Go::Run), document, host);
    }

    fn change_precision(&mut self, precision: Option<Precision>, document: &mut Document, host: &mut Host) {
        if std::mem::replace(&mut self.setup.precision, precision) != precision && self.run.is_some() {
            self.start_again(document, host);
        }
    }

    pub(super) fn precision_commands(&self) -> [UiCommand; 3] {
        let command = |title, half: Option<Half>| {
            UiCommand::new(Menu::Run, title, move |me: &mut Self, document, host| me.run_in(half, document, host))
                .checked(self.setup.precision.map(|precision| precision.half) == half)
        };
        [
            command("Run in the model's own floats", None).separated(),
            command("Run in f16", Some(Half::F16)),
            command("Run in bf16", Some(Half::BF16)),
        ]
    }

    pub(super) fn precision_row(&mut self, ui: &mut Ui, document: &mut Document, host: &mut Host) {
        let mut precision = self.setup.precision;
        ui.horizontal(|ui| {
            widgets::note(ui, "Floats");
            ui.selectable_value(&mut precision, None, "its own");
            for half in Half::ALL {
                ui.selectable_value(&mut precision, self.precision_of(Some(half)), half.to_string())
                    .on_hover_text(format!("Round every float input, weight and result to {half}"));
            }
        });
        if let Some(precision) = &mut precision {
            widgets::check_box(ui, &mut precision.narrow_accumulators, "Narrow accumulators")
                .on_hover_text("Also round sums after each addition");
        }
        self.change_precision(precision, document, host);
    }
}
