//! The choice of how an image's pixels become numbers.

use eframe::egui::{self, RichText, Ui, vec2};
use mlirscope_core::tensor::PixelScaling;

use crate::window::context::inputs::LoadedInputs;
use crate::window::widgets;
use crate::window::widgets::inputs::line_field;
use crate::window::widgets::theme::UiPalette;

#[derive(Default)]
pub(super) struct ScalingField {
    /// A scaling that is no preset, as typed.
    text: String,
    error: Option<&'static str>,
}

impl ScalingField {
    pub(super) fn show(&mut self, ui: &mut Ui, inputs: &mut LoadedInputs) {
        let current = inputs.scaling.map(|scaling| scaling.to_string());
        let mut chosen = None;
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = vec2(3.0, 3.0);
            for preset in std::iter::once(None).chain(PixelScaling::PRESETS.map(Some)) {
                let button = egui::Button::new(preset.unwrap_or("by type")).selected(current.as_deref() == preset);
                if ui.add(button).clicked() {
                    self.text.clear();
                    chosen = Some(preset.map(str::parse).transpose());
                }
            }
        });
        let response = line_field(ui, &mut self.text, "Scaling of pixels", "or mean/deviation")
            .on_hover_text("Such as 127.5/127.5, 0.5,0.4,0.4/0.2 or -2..2");
        if response.lost_focus() && !self.text.trim().is_empty() {
            chosen = Some(self.text.parse().map(Some));
        }
        match chosen {
            Some(Ok(scaling)) => {
                self.error = None;
                inputs.scaling = scaling;
                inputs.commit();
            }
            Some(Err(cause)) => self.error = Some(cause),
            None => {}
        }
        match self.error {
            Some(cause) => ui.label(RichText::new(cause).size(12.0).color(UiPalette::of(ui).error)),
            None => widgets::note(ui, "A model is right only with the scaling that it was trained with."),
        };
    }
}
