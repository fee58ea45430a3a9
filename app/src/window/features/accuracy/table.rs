//! The compared tensors as a sortable table.

use eframe::egui::{self, Align2, FontId, Rect, Sense, Ui, WidgetInfo, WidgetType, vec2};
use mlirscope_core::analysis::accuracy::{Column, Comparison, TensorError};
use mlirscope_core::view::graph::BoxKey;
use mlirscope_core::view::scene::Tint;

use crate::window::widgets::theme::{self, UiPalette};
use crate::window::widgets::{self, ROW_HEIGHT};

const WIDEST_FIGURE: f32 = 96.0;

pub(super) struct AccuracyTable {
    /// `None` for the order of the source.
    sorted_by: Option<Column>,
    reversed: bool,
    /// Indices of the comparison's rows, as shown.
    order: Vec<usize>,
    /// The selection that the table has scrolled to.
    followed: Option<BoxKey>,
}

impl Default for AccuracyTable {
    fn default() -> Self {
        Self { sorted_by: Some(Column::Added), reversed: false, order: Vec::new(), followed: None }
    }
}

/// The place of the tensor's name in a line, and that of each figure.
fn cells(line: Rect) -> (Rect, impl Iterator<Item = (Column, Rect)>) {
    let width = (line.width() * 0.11).min(WIDEST_FIGURE);
    let name = line.with_max_x(line.right() - 10.0 - width * Column::ALL.len() as f32);
    let cell = move |index: usize| {
        Rect::from_min_size(name.right_top() + vec2(width * index as f32, 0.0), vec2(width, line.height()))
    };
    (name, Column::ALL.iter().enumerate().map(move |(index, &column)| (column, cell(index))))
}

impl AccuracyTable {
    pub(super) fn fill(&mut self, comparison: &Comparison) {
        let rows = comparison.rows();
        let rank = |index: usize| match self.sorted_by {
            Some(column) => column.badness(&rows[index]).map(|badness| -badness),
            None => Some(rows[index].op.index() as f64),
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
    pub(super) fn show(&mut self, ui: &mut Ui, comparison: &Comparison, selected: Option<BoxKey>) -> Option<BoxKey> {
        ui.spacing_mut().item_spacing.y = 0.0;
        self.header(ui, comparison);
        let module = comparison.quantized();
        let rows = comparison.rows();
        let key = |row: &TensorError| BoxKey::of_value(module.value(row.value));
        let is_new = std::mem::replace(&mut self.followed, selected) != selected;
        let reveal = is_new.then(|| self.order.iter().position(|&row| Some(key(&rows[row])) == selected)).flatten();
        let mut clicked = None;
        widgets::rows(ui, self.order.len(), reveal, &mut |ui, place| {
            let row = &rows[self.order[place]];
            if line(ui, comparison, row, Some(key(row)) == selected).clicked() {
                clicked = Some(key(row));
            }
        });
        clicked
    }

    fn header(&mut self, ui: &mut Ui, comparison: &Comparison) {
        let palette = UiPalette::of(ui);
        let (line, _) = ui.allocate_exact_size(vec2(ui.available_width(), 22.0), Sense::hover());
        ui.painter().hline(line.x_range(), line.bottom() - 0.5, (1.0, palette.border));
        let (name, figures) = cells(line);
        for (column, rect) in std::iter::once((None, name)).chain(figures.map(|(column, rect)| (Some(column), rect))) {
            let title = column.map_or("Tensor", Column::title);
            let response = ui.interact(rect, ui.id().with(title), Sense::click());
            response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("Sort by {title}")));
            let is_sorted = self.sorted_by == column;
            let arrow = if self.reversed { "↑" } else { "↓" };
            let text = if is_sorted { format!("{title} {arrow}") } else { title.into() };
            let colour = if is_sorted || response.hovered() { palette.accent } else { palette.weak };
            let anchor = if column.is_some() { Align2::RIGHT_CENTER } else { Align2::LEFT_CENTER };
            let at = anchor.pos_in_rect(&rect.shrink2(vec2(6.0, 0.0)));
            ui.painter_at(rect).text(at, anchor, text, theme::bold(11.5), colour);
            if response.on_hover_text(column.map_or("In the order of the source.", Column::meaning)).clicked() {
                self.reversed = is_sorted && !self.reversed;
                self.sorted_by = column;
                self.fill(comparison);
            }
        }
    }
}

fn line(ui: &mut Ui, comparison: &Comparison, row: &TensorError, selected: bool) -> egui::Response {
    let palette = UiPalette::of(ui);
    let hues = theme::scene_theme(ui).palette();
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::click());
    let title = format!("%{} {}", comparison.quantized().value(row.value).name(), comparison.op_name(row));
    let label = || Column::ALL.iter().fold(title.clone(), |label, column| label + ", " + &column.text(row));
    response.widget_info(|| WidgetInfo::selected(WidgetType::Button, true, selected, label()));
    if selected || response.hovered() || response.has_focus() {
        ui.painter().rect_filled(rect, 5, if selected { palette.accent_soft } else { palette.hover });
    }
    let (name, figures) = cells(rect);
    let mut room = name.shrink2(vec2(6.0, 0.0));
    for (text, colour) in [(title, palette.text), (comparison.layer_name(row).unwrap_or_default(), palette.weak)] {
        let galley = widgets::truncated(ui, &text, FontId::proportional(12.5), room.width());
        let at = room.left_center() - vec2(0.0, galley.size().y / 2.0);
        room.min.x += galley.size().x + 8.0;
        ui.painter_at(name).galley(at, galley, colour);
    }
    for (column, cell) in figures {
        let tint = Tint::of_error(column, row);
        if let Some(heat) = tint.filter(|_| column == Column::Added) {
            let fill = theme::colour(hues.tint(heat)).gamma_multiply(0.35);
            ui.painter().rect_filled(cell.with_min_x(cell.right() - 64.0).shrink2(vec2(0.0, 3.0)), 4, fill);
        }
        let colour = match (tint, column.badness(row)) {
            (Some(Tint::Bad), _) => palette.error,
            (_, None | Some(0.0 | f64::NEG_INFINITY)) => palette.weak,
            _ => palette.text,
        };
        let at = cell.right_center() - vec2(6.0, 0.0);
        ui.painter_at(cell).text(at, Align2::RIGHT_CENTER, column.text(row), FontId::monospace(11.5), colour);
    }
    response
}
