//! Lists that may be very long.

use eframe::egui::{RichText, Ui};

use super::section;

/// A list shows this many entries at first, and twice as many for each click.
pub(crate) const PAGE: usize = 10;

/// Shows the first of a list that may be very long, and a link to more.
pub(crate) fn capped<T>(ui: &mut Ui, name: &str, items: &mut dyn Iterator<Item = T>, show: &mut dyn FnMut(&mut Ui, T)) {
    let id = ui.id().with(name);
    let most = ui.data(|data| data.get_temp(id)).unwrap_or(PAGE);
    items.take(most).for_each(|item| show(ui, item));
    if items.next().is_some() && ui.link(RichText::new(format!("More {name}")).size(12.0)).clicked() {
        ui.data_mut(|data| data.insert_temp(id, 2 * most));
    }
}

pub(crate) fn list<T>(ui: &mut Ui, title: &str, items: impl Iterator<Item = T>, show: &mut dyn FnMut(&mut Ui, T)) {
    let mut items = items.peekable();
    if items.peek().is_some() {
        section(ui, title, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            capped(ui, &title.to_lowercase(), &mut items, show);
        });
    }
}
