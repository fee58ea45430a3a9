//! The compared tensors as a sortable table, each with its switch to float.

use eframe::egui::{self, Align2, FontId, Rect, Sense, Ui, WidgetInfo, WidgetType, vec2};
use mlirscope_core::analysis::accuracy::{Column, Comparison, TensorError};
use mlirscope_core::view::graph::BoxKey;
use mlirscope_core::view::scene::Tint;

use super::keeping::Keeping;
use crate::window::context::document::Document;
use crate::window::widgets::theme::{self, UiPalette};
use crate::window::widgets::{self, ROW_HEIGHT};

const SWITCH_WIDTH: f32 = 44.0;
const FIGURE_WIDTH: f32 = 66.0;

#[derive(Clone, Copy, Default, PartialEq)]
enum RowOrder {
    /// The comparison's own.
    #[default]
    Rank,
    By(Column),
    Source,
}

#[derive(Default)]
pub(super) struct AccuracyTable {
    sorted: RowOrder,
    reversed: bool,
    /// Indices of the comparison's rows, as shown.
    order: Vec<usize>,
    /// The selection that the table has scrolled to.
    followed: Option<BoxKey>,
}

/// The places in a line of the switch, of each figure, and of the name, which gets all that is left.
fn cells(line: Rect) -> (Rect, impl Iterator<Item = (Column, Rect)>, Rect) {
    let left = move |index: usize| line.left() + SWITCH_WIDTH + FIGURE_WIDTH * index as f32;
    let cell =
        move |(index, &column): (usize, &Column)| (column, line.with_min_x(left(index)).with_max_x(left(index + 1)));
    (
        line.with_max_x(left(0)),
        Column::MAIN.iter().enumerate().map(cell),
        line.with_min_x(left(Column::MAIN.len()) + 8.0),
    )
}

pub(super) fn key_of(comparison: &Comparison, row: &TensorError) -> BoxKey {
    BoxKey::of_value(comparison.quantized().value(row.value))
}

impl AccuracyTable {
    pub(super) fn fill(&mut self, comparison: &Comparison) {
        let rows = comparison.rows();
        let rank = |index: usize| match self.sorted {
            RowOrder::Rank => comparison.ranked_by().figure(&rows[index]).map(|_| index as f64),
            RowOrder::By(column) => column.figure(&rows[index]).map(|figure| -figure),
            RowOrder::Source => Some(rows[index].op.index() as f64),
        };
        // What was not measured comes last either way.
        let rank = |index| rank(index).map(|rank| if self.reversed { -rank } else { rank });
        self.order = (0..rows.len()).collect();
        self.order.sort_by(|&a, &b| match (rank(a), rank(b)) {
            (Some(a), Some(b)) => a.total_cmp(&b),
            (a, b) => a.is_none().cmp(&b.is_none()),
        });
    }

    /// Returns the box of the row that was clicked.
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        comparison: &Comparison,
        keeping: &mut Keeping,
        document: &Document,
    ) -> Option<BoxKey> {
        let jobs = &document.jobs;
        let selected = document.canvas.selected();
        let namer = document.canvas.scene().graph().namer();
        ui.spacing_mut().item_spacing.y = 0.0;
        self.header(ui, comparison);
        let rows = comparison.rows();
        let is_selected = |row: &TensorError| Some(key_of(comparison, row)) == selected;
        let is_new = std::mem::replace(&mut self.followed, selected) != selected;
        let reveal = is_new.then(|| self.order.iter().position(|&row| is_selected(&rows[row]))).flatten();
        let mut clicked = None;
        widgets::rows(ui, self.order.len(), reveal, &mut |ui, place| {
            let row = &rows[self.order[place]];
            let short_name = namer.of_value(comparison.quantized().value(row.value));
            let response = line(ui, comparison, row, short_name, is_selected(row));
            clicked = clicked.or(response.clicked().then(|| key_of(comparison, row)));
            if comparison.mixer().is_ok_and(|mixer| mixer.can_switch(row.op)) {
                response.context_menu(|ui| keeping.switches_around(ui, row.op, comparison, jobs));
                let mut in_float = keeping.ops.contains(&row.op);
                let room = egui::UiBuilder::new()
                    .id_salt(row.value)
                    .max_rect(cells(response.rect).0.translate(vec2(12.0, 3.0)));
                let switch = widgets::check_box(&mut ui.new_child(room), &mut in_float, "");
                let label = || format!("In float: {}", name_of(comparison, row));
                switch.widget_info(|| WidgetInfo::selected(WidgetType::Checkbox, true, in_float, label()));
                if switch.on_hover_text("Keep this op in float. Right-click the row for its whole layer.").changed() {
                    keeping.switch(&[row.op], in_float, comparison, jobs);
                }
            }
        });
        clicked
    }

    fn header(&mut self, ui: &mut Ui, comparison: &Comparison) {
        let palette = UiPalette::of(ui);
        let (line, _) = ui.allocate_exact_size(vec2(ui.available_width(), 22.0), Sense::hover());
        ui.painter().hline(line.x_range(), line.bottom() - 0.5, (1.0, palette.border));
        let (switch, figures, name) = cells(line);
        ui.painter().text(switch.center(), Align2::CENTER_CENTER, "Float", theme::bold(11.5), palette.weak);
        for (column, rect) in figures.map(|(column, rect)| (Some(column), rect)).chain([(None, name)]) {
            let title = column.map_or("Layer", Column::title);
            let order = match column {
                Some(column) if column == comparison.ranked_by() => RowOrder::Rank,
                other => other.map_or(RowOrder::Source, RowOrder::By),
            };
            let response = ui.interact(rect, ui.id().with(title), Sense::click());
            response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("Sort by {title}")));
            let is_sorted = self.sorted == order;
            let arrow = if self.reversed { "↑" } else { "↓" };
            let text = if is_sorted { format!("{title} {arrow}") } else { title.into() };
            let colour = if is_sorted || response.hovered() { palette.accent } else { palette.weak };
            let anchor = if column.is_some() { Align2::RIGHT_CENTER } else { Align2::LEFT_CENTER };
            let at = anchor.pos_in_rect(&rect.shrink2(vec2(6.0, 0.0)));
            ui.painter_at(rect).text(at, anchor, text, theme::bold(11.5), colour);
            if response.on_hover_text(column.map_or("In the order of the source.", Column::meaning)).clicked() {
                self.reversed = is_sorted && !self.reversed;
                self.sorted = order;
                self.fill(comparison);
            }
        }
    }
}

fn name_of(comparison: &Comparison, row: &TensorError) -> String {
    comparison.layer_name(row).unwrap_or_else(|| format!("%{}", comparison.quantized().value(row.value).name()))
}

fn line(
    ui: &mut Ui,
    comparison: &Comparison,
    row: &TensorError,
    short_name: Option<String>,
    selected: bool,
) -> egui::Response {
    let palette = UiPalette::of(ui);
    let hues = theme::scene_theme(ui).palette();
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::click());
    let title = format!("%{} {}", comparison.quantized().value(row.value).name(), comparison.op_name(row));
    let label = || Column::MAIN.iter().fold(title.clone(), |label, column| label + ", " + &column.text(row));
    response.widget_info(|| WidgetInfo::selected(WidgetType::Button, true, selected, label()));
    if selected || response.hovered() || response.has_focus() {
        ui.painter().rect_filled(rect, 5, if selected { palette.accent_soft } else { palette.hover });
    }
    let (_, figures, name_cell) = cells(rect);
    let name = name_of(comparison, row);
    let mut room = name_cell.shrink2(vec2(6.0, 0.0));
    let why = comparison.why(row);
    let texts = [(short_name.as_deref().unwrap_or(&name), palette.text), (comparison.op_name(row), palette.teal)];
    for (text, colour) in texts.into_iter().chain(why.as_deref().map(|why| (why, palette.weak))) {
        let galley = widgets::truncated(ui, text, FontId::proportional(12.5), room.width());
        let at = room.left_center() - vec2(0.0, galley.size().y / 2.0);
        room.min.x += galley.size().x + 8.0;
        ui.painter_at(name_cell).galley(at, galley, colour);
    }
    for (column, cell) in figures {
        if let Some(heat) = Tint::of_error(column, row).filter(|_| column == comparison.ranked_by()) {
            ui.painter().rect_filled(
                cell.shrink2(vec2(0.0, 3.0)),
                4,
                theme::colour(hues.tint(heat)).gamma_multiply(0.35),
            );
        }
        let (colour, sign) = match column.figure(row) {
            _ if column.warns(row) => (palette.error, "!"),
            None | Some(0.0) => (palette.weak, ""),
            _ => (palette.text, ""),
        };
        let at = cell.right_center() - vec2(6.0, 0.0);
        let text = format!("{sign}{}", column.text(row));
        ui.painter_at(cell).text(at, Align2::RIGHT_CENTER, text, FontId::monospace(11.5), colour);
    }
    response.on_hover_ui(|ui| [Some(name), why].into_iter().flatten().for_each(|text| _ = ui.label(text)))
}
