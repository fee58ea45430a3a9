//! The wrong tensor beside the expected one: heat maps of both and of their difference, and the worst elements.

use eframe::egui::{self, Color32, Mesh, Rect, RichText, Sense, StrokeKind, Ui, vec2};
use mlirscope_core::analysis::contrast::WrongValue;
use mlirscope_core::tensor::Tensor;
use mlirscope_core::wording::grouped;

use crate::window::context::document::Document;
use crate::window::context::host::Host;
use crate::window::widgets;
use crate::window::widgets::tensor_view::{TensorView, figure, sign_colour};
use crate::window::widgets::theme::UiPalette;

/// A heat map has at most this many cells each way.
const MOST_CELLS: usize = 48;
const MOST_LISTED: usize = 6;

/// The elements of a tensor that its heat map shows, as rows of row-major indices.
#[derive(Clone)]
struct Cells {
    columns: usize,
    indices: Vec<usize>,
}

impl Cells {
    /// Lays the leading axes down and the trailing ones across, as near to square as that gets. Where a cell covers
    /// several elements it shows the one with the largest error, so that no fault is too small to see.
    fn new(tensor: &Tensor, errors: &[f64]) -> Self {
        let shape = tensor.shape();
        let count = tensor.len();
        let widths = (0..=shape.len()).map(|axis| shape[axis..].iter().product::<usize>().max(1));
        let width = widths.min_by_key(|&width| width.max(count / width)).unwrap_or(1);
        Self::among(count, width, &|index| index, errors)
    }

    /// Of `count` elements in rows of `width`, whose indices `element` gives.
    fn among(count: usize, width: usize, element: &dyn Fn(usize) -> usize, errors: &[f64]) -> Self {
        let height = count / width;
        let columns = width.min(MOST_CELLS);
        let rows = height.min(MOST_CELLS);
        let mut indices: Vec<Option<usize>> = vec![None; columns * rows];
        for index in 0..count {
            let cell = &mut indices[index / width * rows / height * columns + index % width * columns / width];
            *cell = cell.filter(|&other| errors.get(other) >= errors.get(element(index))).or(Some(element(index)));
        }
        Self { columns, indices: indices.into_iter().flatten().collect() }
    }

    fn values(&self, tensor: &Tensor) -> Vec<f64> {
        self.indices.iter().map(|&index| tensor.real_at(index)).collect()
    }
}

struct PairMap {
    title: &'static str,
    is_error: bool,
    columns: usize,
    values: Vec<f64>,
    /// The size of value that gets the full colour.
    reach: f64,
}

fn reach<'a>(values: impl Iterator<Item = &'a f64>) -> f64 {
    values.filter(|value| value.is_finite()).fold(0.0, |reach, value| value.abs().max(reach))
}

pub(crate) struct TensorPair {
    maps: Vec<PairMap>,
    /// The element of the wrong tensor that each cell shows.
    cells: Cells,
    worst: Vec<usize>,
    /// The only one that the maps show.
    channel: Option<usize>,
}

impl TensorPair {
    /// Slow on a large tensor: call it on a worker.
    pub(crate) fn new(wrong: &WrongValue) -> Self {
        let errors = wrong.errors();
        let old = Cells::new(&wrong.expected, &errors);
        Self::with_cells(wrong, &errors, &old, Cells::new(&wrong.actual, &errors))
    }

    /// For two images of one shape with their channels last: the channel that has the worst element.
    pub(crate) fn of_image(wrong: &WrongValue) -> Self {
        let &[_, height @ (1..), width @ (1..), channels @ (1..)] = wrong.actual.shape() else {
            return Self::new(wrong);
        };
        let errors = wrong.errors();
        let worst = wrong.worst(1).first().copied().unwrap_or(0);
        let first = worst - worst % (height * width * channels) + worst % channels;
        let cells = Cells::among(height * width, width, &|pixel| first + pixel * channels, &errors);
        Self { channel: Some(worst % channels), ..Self::with_cells(wrong, &errors, &cells.clone(), cells) }
    }

    fn with_cells(wrong: &WrongValue, errors: &[f64], old: &Cells, cells: Cells) -> Self {
        let expected = old.values(&wrong.expected);
        let found = cells.values(&wrong.actual);
        let shared = reach(expected.iter().chain(&found));
        let mut maps = vec![
            PairMap { title: "expected", is_error: false, columns: old.columns, values: expected, reach: shared },
            PairMap { title: "found", is_error: false, columns: cells.columns, values: found, reach: shared },
        ];
        if !errors.is_empty() {
            // On the scale of the values, a small error would not show.
            let values: Vec<f64> = cells.indices.iter().map(|&index| errors[index]).collect();
            maps.push(PairMap {
                title: "error",
                is_error: true,
                columns: cells.columns,
                reach: reach(values.iter()),
                values,
            });
        }
        Self { maps, cells, worst: wrong.worst(MOST_LISTED), channel: None }
    }

    /// Returns the cell under the pointer.
    fn heat_map(map: &PairMap, width: f32, ui: &mut Ui) -> (egui::Response, Option<usize>) {
        let palette = UiPalette::of(ui);
        widgets::note(ui, map.title);
        let rows = map.values.len().div_ceil(map.columns).max(1);
        let cell = vec2(width / map.columns as f32, (width / rows as f32).min(20.0));
        let (rect, response) = ui.allocate_exact_size(vec2(width, cell.y * rows as f32), Sense::hover());
        let place = |index: usize| {
            Rect::from_min_size(
                rect.min + cell * vec2((index % map.columns) as f32, (index / map.columns) as f32),
                cell,
            )
        };
        let mut mesh = Mesh::default();
        for (index, &value) in map.values.iter().enumerate() {
            let full: Color32 = match value {
                _ if !value.is_finite() => palette.violet,
                _ if map.is_error => palette.error,
                _ => sign_colour(value, palette),
            };
            let share = if value.is_finite() { (value.abs() / map.reach).max(0.0).sqrt() as f32 } else { 1.0 };
            mesh.add_colored_rect(place(index), palette.panel.lerp_to_gamma(full, share));
        }
        ui.painter().add(mesh);
        ui.painter().rect_stroke(rect, 0, (1.0, palette.border), StrokeKind::Outside);
        let hovered =
            response.hover_pos().and_then(|at| (0..map.values.len()).find(|&index| place(index).contains(at)));
        (response, hovered)
    }

    fn table(wrong: &WrongValue, elements: &[usize], id: &str, ui: &mut Ui) {
        egui::Grid::new(id).spacing([18.0, 2.0]).min_row_height(14.0).show(ui, |ui| {
            ["at", "expected", "found"].into_iter().for_each(|title| _ = widgets::note(ui, title));
            ui.end_row();
            for &index in elements {
                let at: Vec<String> = wrong.position(index).iter().map(ToString::to_string).collect();
                let values = [&wrong.expected, &wrong.actual].map(|tensor| figure(tensor.real_at(index), 6));
                std::iter::once(at.join(","))
                    .chain(values)
                    .for_each(|text| _ = ui.label(RichText::new(text).monospace().size(11.5)));
                ui.end_row();
            }
        });
    }

    pub(crate) fn show(&self, wrong: &WrongValue, ui: &mut Ui) {
        let WrongValue { expected, actual, deviation, .. } = wrong;
        let is_comparable = expected.shape() == actual.shape();
        let width = (ui.available_width() - 8.0 * self.maps.len() as f32) / self.maps.len() as f32;
        ui.horizontal_top(|ui| {
            ui.spacing_mut().item_spacing.x = 8.0;
            for map in &self.maps {
                let (response, hovered) = ui.vertical(|ui| Self::heat_map(map, width.max(24.0), ui)).inner;
                if let Some(cell) = hovered.filter(|_| is_comparable) {
                    response.on_hover_ui_at_pointer(|ui| {
                        Self::table(wrong, &self.cells.indices[cell..=cell], "hovered", ui)
                    });
                }
            }
        });
        let channel = self.channel.map(|channel| format!("Channel {channel}. ")).unwrap_or_default();
        let is_finite = self.maps.iter().flat_map(|map| &map.values).all(|value| value.is_finite());
        let violet = if is_finite { "" } else { " Violet is NaN or infinite." };
        let reach = figure(self.maps[0].reach, 3);
        let key = format!("{channel}Orange is positive and blue negative, up to {reach}.{violet}");
        ui.label(RichText::new(key).size(11.0).weak());
        if expected.type_text() != actual.type_text() {
            widgets::text_field(ui, "Expected", expected.type_text());
        }
        widgets::text_field(ui, "Found", actual.type_text());
        if is_comparable {
            widgets::text_field(ui, "Wrong", format!("{} of {}", grouped(deviation.outliers), grouped(actual.len())));
            widgets::text_field(ui, "Largest error", deviation.to_string());
            Self::table(wrong, &self.worst, "worst", ui);
        }
    }
}

/// Both tensors in full, showing the same elements.
#[derive(Default)]
pub(crate) struct PairedViews {
    sides: [TensorView; 2],
    has_been_shown: bool,
}

impl PairedViews {
    pub(crate) fn show(
        &mut self,
        wrong: &WrongValue,
        pair: &TensorPair,
        [first, second]: [String; 2],
        ui: &mut Ui,
        document: &Document,
        host: &mut Host,
    ) {
        let halves = [("expected", first, &wrong.expected), ("found", second, &wrong.actual)];
        ui.columns(2, |columns| {
            for (side, (ui, (name, title, tensor))) in columns.iter_mut().zip(halves).enumerate() {
                let [own, other] = self.sides.get_disjoint_mut([side, 1 - side]).expect("two sides");
                ui.strong(title);
                ui.push_id(name, |ui| own.show(ui, tensor, name, &document.jobs, host));
                if let Some(&worst) = pair.worst.first().filter(|_| !self.has_been_shown) {
                    own.point_at(worst);
                }
                other.follow(own);
            }
        });
        self.has_been_shown = true;
    }
}
