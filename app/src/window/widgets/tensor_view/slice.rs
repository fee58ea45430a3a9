//! Which two axes of a tensor are shown, and at which index of each of the others.

use eframe::egui::{self, Ui, WidgetInfo, WidgetType};

use crate::window::widgets;

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Slice {
    pub shape: Vec<usize>,
    /// The axes that run down and across. A tensor of rank 1 has only the first, and a scalar neither.
    axes: [Option<usize>; 2],
    /// An index for each axis; those of the two shown are ignored.
    at: Vec<usize>,
    /// The row-major index of an element that is pointed out.
    pub marked: Option<usize>,
}

/// A slice as a grid of row-major indices.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Plane {
    pub rows: usize,
    pub columns: usize,
    pub start: usize,
    pub row_step: usize,
    pub column_step: usize,
}

impl Plane {
    pub(super) fn index(&self, row: usize, column: usize) -> usize {
        self.start + row * self.row_step + column * self.column_step
    }
}

impl Slice {
    /// Shows the two longest axes.
    pub(super) fn new(shape: &[usize]) -> Self {
        let mut longest: Vec<usize> = (0..shape.len()).collect();
        longest.sort_by_key(|&axis| std::cmp::Reverse(shape[axis]));
        longest.truncate(2);
        longest.sort_unstable();
        if let [first, second] = &mut longest[..]
            && shape[*first] == 1
        {
            // One long column reads better than one long row.
            std::mem::swap(first, second);
        }
        let axes = [longest.first().copied(), longest.get(1).copied()];
        Self { shape: shape.to_vec(), axes, at: vec![0; shape.len()], marked: None }
    }

    fn step(&self, axis: usize) -> usize {
        self.shape[axis + 1..].iter().product()
    }

    fn fixed_axes(&self) -> impl Iterator<Item = usize> + use<> {
        let axes = self.axes;
        (0..self.shape.len()).filter(move |&axis| !axes.contains(&Some(axis)))
    }

    pub(super) fn plane(&self) -> Plane {
        let [(rows, row_step), (columns, column_step)] =
            self.axes.map(|axis| axis.map_or((1, 0), |axis| (self.shape[axis], self.step(axis))));
        let start = self.fixed_axes().map(|axis| self.at[axis] * self.step(axis)).sum();
        Plane { rows, columns, start, row_step, column_step }
    }

    fn position(&self, index: usize) -> Vec<usize> {
        (0..self.shape.len()).map(|axis| index / self.step(axis).max(1) % self.shape[axis].max(1)).collect()
    }

    /// Such as `[0, 3, 17]`.
    pub(super) fn position_text(&self, index: usize) -> String {
        format!("{:?}", self.position(index))
    }

    /// Reads a position such as `0, 3, 17` as a row-major index.
    pub(super) fn read_position(&self, text: &str) -> Option<usize> {
        let words = text.split([',', ' ', '[', ']']).filter(|word| !word.is_empty());
        let position: Vec<usize> = words.map(|word| word.parse().ok()).collect::<Option<_>>()?;
        let is_inside =
            position.len() == self.shape.len() && position.iter().zip(&self.shape).all(|(at, size)| at < size);
        is_inside.then(|| position.iter().enumerate().map(|(axis, at)| at * self.step(axis)).sum())
    }

    pub(super) fn point_at(&mut self, index: usize) {
        self.at = self.position(index);
        self.marked = Some(index);
    }

    /// The row and column of the marked element.
    pub(super) fn marked_cell(&self) -> Option<[usize; 2]> {
        let position = self.position(self.marked?);
        Some(self.axes.map(|axis| axis.map_or(0, |axis| position[axis])))
    }

    pub(super) fn controls(&mut self, ui: &mut Ui) {
        if self.shape.iter().filter(|&&size| size > 1).count() < 2 {
            return;
        }
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            self.axis_choice(0, ("↓", "Axis down"), ui);
            ui.add_space(6.0);
            self.axis_choice(1, ("→", "Axis across"), ui);
        });
        for axis in self.fixed_axes().filter(|&axis| self.shape[axis] > 1).collect::<Vec<_>>() {
            ui.horizontal(|ui| {
                let label = widgets::note(ui, format!("axis {axis}"));
                ui.spacing_mut().slider_width = (ui.available_width() - 64.0).clamp(40.0, 260.0);
                ui.add(egui::Slider::new(&mut self.at[axis], 0..=self.shape[axis] - 1)).labelled_by(label.id);
            });
        }
    }

    fn axis_choice(&mut self, which: usize, (arrow, label): (&str, &str), ui: &mut Ui) {
        let name = |axis: usize| format!("axis {axis} · {}", self.shape[axis]);
        let mut chosen = self.axes[which];
        ui.weak(arrow);
        let choice =
            egui::ComboBox::from_id_salt(label).width(96.0).selected_text(chosen.map(name).unwrap_or_default());
        let shown = choice.show_ui(ui, |ui| {
            (0..self.shape.len()).for_each(|axis| _ = ui.selectable_value(&mut chosen, Some(axis), name(axis)));
        });
        shown.response.widget_info(|| WidgetInfo::labeled(WidgetType::ComboBox, true, label));
        if chosen == self.axes[1 - which] {
            self.axes.swap(0, 1);
        }
        self.axes[which] = chosen;
    }
}
