//! The look, and the controls that panes are made of, so that all of them look alike. Knows no feature.

pub(crate) mod banner;
pub(crate) mod beside;
pub(crate) mod box_rows;
pub(crate) mod canvas;
pub(crate) mod diff_lines;
pub(crate) mod fonts;
pub(crate) mod icons;
pub(crate) mod inputs;
pub(crate) mod lists;
pub(crate) mod menus;
pub(crate) mod modal;
pub(crate) mod ops;
pub(crate) mod tensor_pair;
pub(crate) mod tensor_view;
pub(crate) mod theme;

use eframe::egui::{
    self, Align, Color32, FontId, Frame, Label, Layout, Margin, Rect, Response, RichText, Sense, TextWrapMode, Ui,
    WidgetInfo, WidgetText, WidgetType, pos2, vec2,
};
use mlirscope_core::analysis::bisect::Tone;
use theme::UiPalette;

use crate::window::context::icon::Icon;

pub(crate) const ROW_HEIGHT: f32 = 24.0;

/// A square button. `label` is its tooltip and its name to screen readers and tests.
pub(crate) fn icon_button(ui: &mut Ui, icon: Icon, label: &str) -> Response {
    icon_toggle(ui, icon, label, false)
}

pub(crate) fn icon_toggle(ui: &mut Ui, icon: Icon, label: &str, on: bool) -> Response {
    let palette = UiPalette::of(ui);
    let (rect, response) = ui.allocate_exact_size(vec2(24.0, 24.0), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, ui.is_enabled(), label));
    let (fill, colour) = match (on, response.hovered() || response.has_focus()) {
        (true, _) => (palette.accent_soft, palette.accent),
        (false, true) => (palette.hover, palette.text),
        (false, false) => (Color32::TRANSPARENT, palette.weak),
    };
    ui.painter().rect_filled(rect, 6, fill);
    icons::paint(ui.painter(), icon, rect.center(), 16.0, colour);
    response.on_hover_text(label)
}

pub(crate) fn icon(ui: &mut Ui, icon: Icon, colour: Color32) {
    let (rect, _) = ui.allocate_exact_size(vec2(16.0, 16.0), Sense::hover());
    icons::paint(ui.painter(), icon, rect.center(), 16.0, colour);
}

pub(crate) fn check_box(ui: &mut Ui, is_checked: &mut bool, text: &str) -> Response {
    let weak = UiPalette::of(ui).weak;
    let shown = ui.scope(|ui| {
        let looks = &mut ui.visuals_mut().widgets;
        // With the usual rounding a check box looks like a radio button.
        for state in [&mut looks.inactive, &mut looks.hovered, &mut looks.active] {
            state.corner_radius = 3.into();
            state.bg_stroke.color = weak;
        }
        ui.checkbox(is_checked, text)
    });
    shown.inner
}

/// The one button that a dialog or pane leads to.
pub(crate) fn primary_button(ui: &mut Ui, text: &str) -> Response {
    let palette = UiPalette::of(ui);
    let text = RichText::new(text).font(theme::bold(13.0)).color(palette.panel);
    ui.add(egui::Button::new(text).fill(palette.accent).stroke(egui::Stroke::NONE).min_size(vec2(72.0, 26.0)))
}

/// A button of the status bar. Returns whether it was clicked.
pub(crate) fn bar_button(ui: &mut Ui, text: &str, hint: &str) -> bool {
    let button = egui::Button::new(RichText::new(text).size(12.0)).frame_when_inactive(false);
    ui.add(button).on_hover_text(hint).clicked()
}

/// A small tinted label.
pub(crate) fn chip(ui: &mut Ui, text: &str, colour: Color32) -> Response {
    let galley = truncated(ui, text, FontId::proportional(11.5), ui.max_rect().width() - 12.0);
    let (rect, response) = ui.allocate_exact_size(vec2(galley.size().x + 12.0, 18.0), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Label, true, text));
    ui.painter().rect_filled(rect, 5, colour.gamma_multiply(0.14));
    ui.painter().galley(rect.center() - galley.size() / 2.0, galley, colour);
    response
}

/// One line of text, cut with an ellipsis at `width`. Its colour is given when it is painted.
pub(crate) fn truncated(ui: &Ui, text: &str, font: FontId, width: f32) -> std::sync::Arc<egui::Galley> {
    let text = text[..text.floor_char_boundary(400)].to_owned();
    let mut job = egui::text::LayoutJob::simple_singleline(text, font, Color32::PLACEHOLDER);
    job.wrap = egui::text::TextWrapping::truncate_at_width(width.max(0.0));
    ui.painter().layout_job(job)
}

/// A heading that folds what is under it. Open at first.
pub(crate) fn section(ui: &mut Ui, title: &str, contents: impl FnOnce(&mut Ui)) {
    if section_heading(ui, title) {
        ui.push_id(title, contents);
    }
}

fn section_heading(ui: &mut Ui, title: &str) -> bool {
    let palette = UiPalette::of(ui);
    let id = egui::Id::new(("section", title));
    ui.add_space(6.0);
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 26.0), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(WidgetType::CollapsingHeader, true, title));
    let open = ui.data(|data| data.get_temp(id)).unwrap_or(true) != response.clicked();
    ui.data_mut(|data| data.insert_temp(id, open));
    let colour = if response.hovered() || response.has_focus() { palette.text } else { palette.weak };
    let painter = ui.painter();
    painter.hline(rect.x_range(), rect.top(), (1.0, palette.border));
    let middle = rect.center().y + 2.0;
    painter.text(pos2(rect.left(), middle), egui::Align2::LEFT_CENTER, title.to_uppercase(), theme::bold(10.5), colour);
    let arrow = if open { icons::UNFOLDED } else { icons::FOLDED };
    icons::paint(painter, arrow, pos2(rect.right() - 8.0, middle), 16.0, colour);
    open
}

/// A name on the left and whatever `value` adds on the right.
pub(crate) fn field(ui: &mut Ui, name: &str, value: impl FnOnce(&mut Ui)) {
    field_of_width(ui, name, 0.0, value);
}

/// A name, and a value in the code font that can be selected and copied. A long value goes under its name.
pub(crate) fn text_field(ui: &mut Ui, name: &str, value: impl Into<String>) {
    let value = value.into();
    field_of_width(ui, name, code_width(&value), |ui| _ = code(ui, value));
}

pub(crate) fn code_width(text: &str) -> f32 {
    text.chars().count() as f32 * 7.25
}

pub(crate) fn field_of_width(ui: &mut Ui, name: &str, value_width: f32, value: impl FnOnce(&mut Ui)) {
    let room = ui.available_width();
    let name_width = truncated(ui, name, FontId::proportional(12.0), room).size().x.max((room * 0.36).min(170.0));
    let is_stacked = name_width + 10.0 + value_width > room;
    let layout = if is_stacked { Layout::top_down(Align::Min) } else { Layout::left_to_right(Align::Min) };
    ui.allocate_ui_with_layout(vec2(room, 16.0), layout, |ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        ui.spacing_mut().interact_size.y = 16.0;
        // A control then stands on the same line as its name.
        ui.spacing_mut().button_padding.y = 1.0;
        ui.allocate_ui_with_layout(vec2(name_width + 1.0, 16.0), Layout::top_down(Align::Min), |ui| {
            ui.set_width(name_width + 1.0);
            ui.add(Label::new(RichText::new(name).size(12.0).weak()).truncate());
        });
        ui.vertical(value);
    });
}

pub(crate) fn code(ui: &mut Ui, text: impl Into<String>) -> Response {
    let font = egui::TextStyle::Monospace.resolve(ui.style());
    let mut job = egui::text::LayoutJob::simple(text.into(), font, UiPalette::of(ui).text, ui.available_width());
    // Breaking only at spaces and full stops leaves types and paths ragged, and splits numbers at the point.
    job.wrap.break_anywhere = true;
    ui.add(Label::new(ui.painter().layout_job(job)).selectable(true))
}

/// What a pane shows when it has nothing to show.
pub(crate) fn placeholder(ui: &mut Ui, text: impl Into<WidgetText>) {
    ui.add_space((ui.available_height() * 0.3).min(60.0));
    ui.vertical_centered(|ui| {
        ui.set_max_width(ui.available_width().min(300.0) - 16.0);
        ui.add(Label::new(text.into().weak()).wrap_mode(TextWrapMode::Wrap));
    });
}

/// The frame of whatever floats over the graph.
pub(crate) fn card(ui: &Ui) -> Frame {
    let palette = UiPalette::of(ui);
    Frame::new().fill(palette.panel).stroke((1.0, palette.border)).corner_radius(8).inner_margin(Margin::same(8))
}

/// One clickable line of a list, [`ROW_HEIGHT`] high.
#[derive(Default)]
pub(crate) struct ListRow<'a> {
    pub text: &'a str,
    /// In a weaker colour, after the text.
    pub detail: &'a str,
    /// At the right edge.
    pub trailing: &'a str,
    pub icon: Option<(Icon, Color32)>,
    pub indent: f32,
    pub selected: bool,
}

impl ListRow<'_> {
    pub(crate) fn show(self, ui: &mut Ui) -> Response {
        let palette = UiPalette::of(ui);
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::click());
        response.widget_info(|| WidgetInfo::selected(WidgetType::Button, ui.is_enabled(), self.selected, self.text));
        ui.ctx().accesskit_node_builder(response.id, |node| node.set_value(self.detail));
        if !ui.is_rect_visible(rect) {
            return response;
        }
        if self.selected || response.hovered() || response.has_focus() {
            ui.painter().rect_filled(rect, 5, if self.selected { palette.accent_soft } else { palette.hover });
        }
        let mut room = Rect::from_min_max(rect.min + vec2(6.0 + self.indent, 0.0), rect.max - vec2(6.0, 0.0));
        if let Some((icon, colour)) = self.icon {
            icons::paint(ui.painter(), icon, room.left_center() + vec2(7.0, 0.0), 15.0, colour);
            room.min.x += 20.0;
        }
        if !self.trailing.is_empty() {
            let galley = truncated(ui, self.trailing, FontId::proportional(11.5), room.width() * 0.5);
            room.max.x -= galley.size().x;
            ui.painter().galley(room.right_center() - vec2(0.0, galley.size().y / 2.0), galley, palette.weak);
            room.max.x -= 8.0;
        }
        for (text, size, colour) in [(self.text, 13.0, palette.text), (self.detail, 12.0, palette.weak)] {
            if !text.is_empty() && room.width() > 16.0 {
                let galley = truncated(ui, text, FontId::proportional(size), room.width());
                let at = room.left_center() - vec2(0.0, galley.size().y / 2.0);
                room.min.x += galley.size().x + 8.0;
                ui.painter().galley(at, galley, colour);
            }
        }
        response
    }
}

/// A scrolling list of [`ListRow`]s that builds only those in view. `reveal` scrolls to a row.
pub(crate) fn rows(ui: &mut Ui, count: usize, reveal: Option<usize>, row: &mut dyn FnMut(&mut Ui, usize)) {
    ui.spacing_mut().item_spacing.y = 0.0;
    let area = scrolled_to(egui::ScrollArea::vertical(), reveal, ROW_HEIGHT, ui);
    area.show_rows(ui, ROW_HEIGHT, count, |ui, shown| shown.for_each(|index| row(ui, index)));
}

/// Makes `area` fill `ui`. If `row` is out of sight, it is put a third of the way down, or at the edge if it is near.
pub(crate) fn scrolled_to(area: egui::ScrollArea, row: Option<usize>, height: f32, ui: &Ui) -> egui::ScrollArea {
    let area = area.auto_shrink(false).id_salt("rows");
    let Some(top) = row.map(|row| row as f32 * height) else { return area };
    let state = egui::scroll_area::State::load(ui.ctx(), ui.make_persistent_id(egui::IdSalt::new("rows")));
    let now = state.map_or(0.0, |state| state.offset.y);
    let room = ui.available_height();
    let nearest = now.max(top + 2.0 * height - room).min(top);
    area.vertical_scroll_offset(if (nearest - now).abs() <= height { nearest } else { (top - room / 3.0).max(0.0) })
}

/// The verdict at the top of a pane. It has no tone while there is nothing to judge.
pub(crate) fn headline(ui: &mut Ui, tone: Option<Tone>, text: impl Into<String>) {
    let palette = UiPalette::of(ui);
    let colour = tone.map_or(palette.weak, |tone| palette.tone(tone));
    ui.add(Label::new(RichText::new(text).font(theme::bold(15.0)).color(colour)).wrap());
}

/// A sentence or two, over as many lines as they need.
pub(crate) fn wrapped(ui: &mut Ui, text: impl Into<String>, size: f32, colour: Color32) {
    ui.add(Label::new(RichText::new(text).size(size).color(colour)).wrap());
}

/// A line or two of small print.
pub(crate) fn note(ui: &mut Ui, text: impl Into<String>) -> Response {
    ui.label(RichText::new(text).size(12.0).weak())
}
