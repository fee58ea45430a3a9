//! The colours of a tensor's values. Wherever signs are told apart, negative is blue and positive is warm.

use eframe::egui::Color32;
use mlirscope_core::tensor::Stats;

use crate::window::widgets::theme::UiPalette;

pub(super) const NAN: Color32 = Color32::from_rgb(0xff, 0x00, 0xd0);
pub(super) const INFINITE: Color32 = Color32::from_rgb(0x70, 0x70, 0x70);
const POSITIVE: Color32 = Color32::from_rgb(0xee, 0x7c, 0x1a);

pub(crate) fn sign_colour(value: f64, palette: &UiPalette) -> Color32 {
    if value < 0.0 { palette.accent } else { POSITIVE }
}

/// Real values to colours: from blue through white to red if they have both signs, else from dark to bright.
#[derive(Clone, Copy)]
pub(super) struct Colours {
    low: f64,
    high: f64,
}

impl Colours {
    pub(super) fn of(stats: &Stats) -> Self {
        Self { low: stats.min, high: stats.max }
    }

    fn is_diverging(self) -> bool {
        self.low < 0.0 && self.high > 0.0
    }

    /// A tint that text can be read on, stronger as the value is further from zero.
    pub(super) fn wash(self, value: f64, palette: &UiPalette) -> Color32 {
        let share = (value.abs() / self.high.abs().max(self.low.abs())).max(0.0) as f32;
        palette.chrome.lerp_to_gamma(sign_colour(value, palette), 0.24 * share.min(1.0))
    }

    pub(super) fn colour(self, value: f64) -> Color32 {
        const DIVERGING: [u32; 5] = [0x1d4e9e, 0x74a9dc, 0xf5f5f3, 0xee9a6a, 0xad1f24];
        const RISING: [u32; 5] = [0x1b1f4b, 0x2f5c98, 0x23979a, 0x84cb63, 0xf9e855];
        if !value.is_finite() {
            return if value.is_nan() { NAN } else { INFINITE };
        }
        let (stops, share) = match self.is_diverging() {
            true => (DIVERGING, 0.5 + 0.5 * value / self.high.max(-self.low)),
            false => (RISING, (value - self.low) / (self.high - self.low).max(f64::MIN_POSITIVE)),
        };
        let along = (share.clamp(0.0, 1.0) * 4.0) as f32;
        let stop = |index: usize| {
            let [_, r, g, b] = stops[index].to_be_bytes();
            Color32::from_rgb(r, g, b)
        };
        let first = (along as usize).min(3);
        stop(first).lerp_to_gamma(stop(first + 1), along - first as f32)
    }
}
