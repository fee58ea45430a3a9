//! Messages that float at the foot of the window.

use std::time::Duration;

use eframe::egui::{self, Align2, Color32, Ui, vec2};

use crate::window::context::icon::Icon;
use crate::window::widgets::theme::UiPalette;
use crate::window::widgets::{self, icons};

const SECONDS_SHOWN: f64 = 5.0;
const MOST: usize = 5;

#[derive(Default)]
pub(super) struct Notices(Vec<Notice>);

struct Notice {
    message: String,
    is_error: bool,
    /// When it was first drawn.
    since: Option<f64>,
}

impl Notices {
    pub(super) fn add(&mut self, message: String, is_error: bool) {
        self.0.retain(|notice| notice.message != message);
        self.0.push(Notice { message, is_error, since: None });
    }

    /// The newest few are shown; the others wait their turn.
    pub(super) fn show(&mut self, ui: &Ui) {
        let now = ui.input(|input| input.time);
        self.0.retain(|notice| notice.is_error || notice.since.is_none_or(|since| now < since + SECONDS_SHOWN));
        if self.0.is_empty() {
            return;
        }
        let mut dismissed = None;
        let area = egui::Area::new(egui::Id::new("notices")).order(egui::Order::Foreground);
        area.anchor(Align2::CENTER_BOTTOM, vec2(0.0, -44.0)).show(ui.ctx(), |ui| {
            let palette = UiPalette::of(ui);
            for (index, notice) in self.0.iter_mut().enumerate().rev().take(MOST) {
                let icon = if notice.is_error { (icons::ERROR, palette.error) } else { (icons::CHECK, palette.good) };
                let card = widgets::card(ui).shadow(ui.visuals().popup_shadow);
                if card.show(ui, |ui| line(ui, icon, &notice.message, 540.0)).inner {
                    dismissed = Some(index);
                }
                if !notice.is_error {
                    let left = *notice.since.get_or_insert(now) + SECONDS_SHOWN - now;
                    ui.ctx().request_repaint_after(Duration::from_secs_f64(left.max(0.0)));
                }
            }
        });
        dismissed.into_iter().for_each(|index| _ = self.0.remove(index));
    }
}

/// An icon, a message and a cross. Returns whether the cross was clicked.
pub(super) fn line(ui: &mut Ui, (icon, colour): (Icon, Color32), message: &str, width: f32) -> bool {
    let row = ui.horizontal_top(|ui| {
        let (place, _) = ui.allocate_exact_size(vec2(20.0, 24.0), egui::Sense::hover());
        icons::paint(ui.painter(), icon, place.center(), 16.0, colour);
        ui.vertical(|ui| {
            ui.set_width(width - 64.0);
            ui.add_space(4.0);
            ui.add(egui::Label::new(message).wrap().selectable(true));
        });
        widgets::icon_button(ui, icons::CLOSE, "Dismiss").clicked()
    });
    row.inner
}
