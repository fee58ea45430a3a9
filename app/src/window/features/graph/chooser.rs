//! The choice among a file's modules, or a bundle's models.

use eframe::egui::{self, Rect, Ui, vec2};

use crate::window::context::document::Document;
use crate::window::widgets::theme::UiPalette;
use crate::window::widgets::{self, ListRow, icons};

pub(super) fn module_chooser(document: &mut Document, ui: &mut Ui) {
    let (shown, count) = document.module_number();
    if count < 2 {
        return;
    }
    let source = document.module().source().clone();
    let chooser = egui::ComboBox::from_id_salt("module").width(220.0).truncate().icon(|ui, rect, _, _| {
        icons::paint(ui.painter(), icons::UNFOLDED, rect.center(), 16.0, UiPalette::of(ui).weak);
    });
    let (_, place) = ui.allocate_space(vec2(226.0, 24.0));
    let list_id = ui.id().with("module list is open");
    let was_open = ui.data(|data| data.get_temp(list_id)) == Some(true);
    let title = match document.module_name(shown) {
        Some(name) => format!("{} of {count}: {name}", shown + 1),
        None => format!("Module {} of {count}", shown + 1),
    };
    let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(place));
    let chooser = chooser.selected_text(title).show_ui(ui, |ui| {
        ui.set_width(340.0);
        ui.spacing_mut().item_spacing.y = 0.0;
        for (index, section) in source.sections().iter().enumerate() {
            let place = Rect::from_min_size(ui.cursor().min, vec2(1.0, widgets::ROW_HEIGHT));
            if index == shown && !was_open {
                ui.scroll_to_rect_animation(place, Some(egui::Align::Center), egui::style::ScrollAnimation::none());
            }
            if !ui.is_rect_visible(place) && !ui.is_sizing_pass() {
                ui.allocate_space(place.size());
                continue;
            }
            let number = (index + 1).to_string();
            let line = format!("line {}", source.line_of(section.span.start()));
            let name = document.module_name(index).map_or(number.clone(), |name| format!("{number}  {name}"));
            let row = ListRow { text: &name, trailing: &line, selected: index == shown, ..ListRow::default() };
            if row.show(ui).clicked() {
                document.show_module(index, None);
            }
        }
        !ui.is_sizing_pass()
    });
    ui.data_mut(|data| data.insert_temp(list_id, chooser.inner == Some(true)));
    chooser.response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::ComboBox, true, "Choose a module"));
}
