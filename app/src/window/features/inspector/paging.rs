//! Lists that may be very long.

use eframe::egui::Ui;
use mlirscope_core::wording::grouped;

/// A list shows this many entries at first, and four times as many for each click.
const PAGE: usize = 24;

/// The first entries of a list that may be very long, and a link for more.
pub(super) fn paged(count: usize, ui: &mut Ui, entry: &mut dyn FnMut(&mut Ui, usize)) {
    let id = ui.next_auto_id().with("paged");
    let shown = ui.data(|data| data.get_temp(id)).unwrap_or(PAGE).min(count);
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        (0..shown).for_each(|index| entry(ui, index));
    });
    if shown < count && ui.link(format!("{} more", grouped(count - shown))).clicked() {
        ui.data_mut(|data| data.insert_temp(id, shown * 4));
    }
}
