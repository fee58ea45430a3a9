//! The frame of a dialog.

use eframe::egui::{self, Align2, Color32, Frame, Ui, vec2};

/// A dialog near the top of the window. `contents` and this both return whether it stays open.
pub(crate) fn modal(ui: &Ui, name: &str, width: f32, contents: &mut dyn FnMut(&mut Ui) -> bool) -> bool {
    let id = egui::Id::new(name);
    let window = ui.ctx().content_rect();
    let area = egui::Modal::default_area(id).anchor(Align2::CENTER_TOP, vec2(0.0, window.height() * 0.08));
    let modal =
        egui::Modal::new(id).area(area).frame(Frame::window(ui.style())).backdrop_color(Color32::from_black_alpha(50));
    let shown = modal.show(ui.ctx(), |ui| {
        ui.set_width(width.min(window.width() - 64.0));
        ui.set_max_height(window.height() * 0.82);
        contents(ui)
    });
    let stays = shown.inner && !shown.should_close();
    if !stays {
        ui.ctx().request_repaint();
    }
    stays
}
