//! A strip above the graph for what must be read in full.

use eframe::egui::{Align, Frame, Layout, Margin, Panel, Ui};
use mlirscope_core::analysis::bisect::Tone;

use super::theme::UiPalette;
use super::{icons, wrapped};

pub(crate) struct Banner<'a> {
    pub tone: Tone,
    pub text: &'a str,
    /// Quoted under the text.
    pub code: Option<&'a str>,
}

impl Banner<'_> {
    /// `buttons` are laid out from the right.
    pub(crate) fn show(self, ui: &mut Ui, buttons: &mut dyn FnMut(&mut Ui)) {
        let palette = UiPalette::of(ui);
        let colour = palette.tone(self.tone);
        let frame = Frame::new().fill(colour.gamma_multiply(0.1)).inner_margin(Margin::symmetric(10, 5));
        Panel::top(ui.id().with(self.text)).frame(frame).resizable(false).show(ui, |ui| {
            ui.horizontal_top(|ui| {
                super::icon(ui, if self.tone == Tone::Bad { icons::ERROR } else { icons::WARNING }, colour);
                ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
                    buttons(ui);
                    ui.vertical(|ui| wrapped(ui, self.text, 12.5, palette.text));
                });
            });
            self.code.into_iter().for_each(|code| _ = super::code(ui, code));
        });
    }
}
