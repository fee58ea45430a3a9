//! A slice of a tensor as a picture. Where one cell stands for many elements it shows the most extreme of them.

use eframe::egui::{
    self, Align2, Color32, ColorImage, FontId, Rect, Sense, TextureHandle, TextureOptions, Ui, WidgetInfo, WidgetType,
    pos2, vec2,
};
use mlirscope_core::tensor::{Stats, Tensor};
use mlirscope_core::{Cancelled, Progress};

use super::colours::{Colours, INFINITE, NAN};
use super::numbers::{element_text, figure};
use super::slice::{Plane, Slice};
use crate::window::context::derived::Derived;
use crate::window::context::jobs::Jobs;
use crate::window::widgets::theme::UiPalette;

const LEGEND_HEIGHT: f32 = 30.0;
/// The room is rounded down to a multiple of this, so that resizing seldom reads the tensor again.
const ROOM_STEP: usize = 64;
const LARGEST_CELL: f32 = 40.0;
const THINNEST: f32 = 96.0;

/// A plane divided into cells.
#[derive(Clone, Copy, PartialEq)]
struct Grid {
    plane: Plane,
    /// How many elements the plane has. A vector is wrapped into rows, and may not fill the last.
    len: usize,
    /// Rows and columns of elements in one cell.
    block: [usize; 2],
}

impl Grid {
    fn new(mut plane: Plane, room: [usize; 2]) -> Self {
        let len = plane.rows * plane.columns;
        if plane.rows.min(plane.columns) == 1 {
            let step = if plane.rows > 1 { plane.row_step } else { plane.column_step };
            let columns = len.isqrt().next_power_of_two().min(len);
            plane =
                Plane { rows: len.div_ceil(columns), columns, row_step: step * columns, column_step: step, ..plane };
        }
        let least = [plane.rows.div_ceil(room[0]), plane.columns.div_ceil(room[1])];
        // Square blocks keep the plane's proportions, but must not leave a side with few cells.
        let side = |count: usize, own: usize| own.max(least[0].max(least[1]).min(count / THINNEST as usize));
        Self { plane, len, block: [side(plane.rows, least[0]), side(plane.columns, least[1])] }
    }

    fn cells(&self) -> [usize; 2] {
        [self.plane.rows.div_ceil(self.block[0]), self.plane.columns.div_ceil(self.block[1])]
    }

    /// For each cell, its most extreme element's value and index.
    fn read(&self, tensor: &Tensor, progress: &Progress) -> Result<Vec<Option<(f64, usize)>>, Cancelled> {
        let Self { plane, block, .. } = *self;
        let [rows, columns] = self.cells();
        let mut cells: Vec<Option<(f64, usize)>> = vec![None; rows * columns];
        let mut buffer = vec![0.0; plane.columns];
        for row in 0..plane.rows {
            progress.report(row, plane.rows)?;
            let line = &mut buffer[..plane.columns.min(self.len - row * plane.columns)];
            match plane.column_step {
                1 => tensor.read_reals(plane.index(row, 0), line),
                _ => {
                    (0..).zip(&mut *line).for_each(|(column, value)| *value = tensor.real_at(plane.index(row, column)))
                }
            }
            let cells = &mut cells[row / block[0] * columns..];
            for ((first, values), cell) in (0..).step_by(block[1]).zip(line.chunks(block[1])).zip(cells) {
                for (column, &value) in (first..).zip(values) {
                    if cell.is_none_or(|(kept, _)| value.abs() > kept.abs() || value.is_nan() && !kept.is_nan()) {
                        *cell = Some((value, plane.index(row, column)));
                    }
                }
            }
        }
        Ok(cells)
    }
}

struct Painted {
    grid: Grid,
    cells: Vec<Option<(f64, usize)>>,
    texture: TextureHandle,
}

#[derive(Default)]
pub(super) struct HeatMap {
    wanted: Option<(Grid, Derived<Option<Painted>>)>,
    /// Stays on screen until the next is ready.
    painted: Option<Painted>,
}

impl HeatMap {
    /// Returns the index of the element that was clicked.
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        tensor: &Tensor,
        slice: &Slice,
        stats: &Stats,
        jobs: &Jobs,
    ) -> Option<usize> {
        let room = (ui.available_size() - vec2(0.0, LEGEND_HEIGHT + 8.0)).max(vec2(32.0, 32.0));
        let colours = Colours::of(stats);
        let grid =
            Grid::new(slice.plane(), [room.y, room.x].map(|side| (side as usize / ROOM_STEP * ROOM_STEP).max(32)));
        if self.wanted.as_ref().is_none_or(|(wanted, _)| *wanted != grid) {
            let tensor = tensor.clone();
            let ctx = ui.ctx().clone();
            let painted = Derived::new(grid.len, jobs, move |progress| {
                let cells = grid.read(&tensor, progress)?;
                let [rows, columns] = grid.cells();
                let pixel = |cell: &Option<(f64, _)>| cell.map_or(Color32::TRANSPARENT, |cell| colours.colour(cell.0));
                let image = ColorImage::new([columns, rows], cells.iter().map(pixel).collect());
                Ok(Some(Painted { grid, cells, texture: ctx.load_texture("heat map", image, TextureOptions::NEAREST) }))
            });
            self.wanted = Some((grid, painted));
        }
        self.painted = self.wanted.as_mut().and_then(|(_, next)| next.get()?.take()).or(self.painted.take());
        let Painted { grid, cells, texture } = self.painted.as_ref()?;

        let [rows, columns] = grid.cells();
        let counts = vec2(columns as f32, rows as f32);
        let fitting = (room / counts).min(egui::Vec2::splat(LARGEST_CELL));
        // Cells are square, unless that would leave a thin strip.
        let cell = fitting.min(egui::Vec2::splat(fitting.min_elem()).max(egui::Vec2::splat(THINNEST) / counts));
        let (rect, response) = ui.allocate_exact_size(cell * counts, Sense::click());
        let label = format!("Heat map of {} by {}", grid.plane.rows, grid.plane.columns);
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Image, true, &label));
        ui.painter().image(texture.id(), rect, Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)), Color32::WHITE);
        ui.painter().rect_stroke(rect, 0, (1.0, UiPalette::of(ui).border), egui::StrokeKind::Outside);
        legend(colours, stats, grid, ui);

        let at = ((response.hover_pos()? - rect.min) / cell).floor().min(counts - vec2(1.0, 1.0));
        let (_, index) = cells[at.y as usize * columns + at.x as usize]?;
        let outline = Rect::from_min_size(rect.min + at * cell, cell).expand(1.0);
        ui.painter().rect_stroke(outline, 0, (1.5, UiPalette::of(ui).text), egui::StrokeKind::Outside);
        let response = response.on_hover_ui_at_pointer(|ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            ui.monospace(format!("{} = {}", slice.position_text(index), element_text(tensor, index)));
            ui.weak("Click to see it in the table");
        });
        response.clicked().then_some(index)
    }
}

fn legend(colours: Colours, stats: &Stats, grid: &Grid, ui: &mut Ui) {
    const SHADES: usize = 32;
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width().min(320.0), LEGEND_HEIGHT), Sense::hover());
    let painter = ui.painter();
    let weak = UiPalette::of(ui).weak;
    let font = FontId::proportional(10.5);
    let mut bar = rect.with_max_y(rect.top() + 8.0).translate(vec2(0.0, 2.0));
    for (_, colour, label) in
        [(stats.nans, NAN, "NaN"), (stats.infinities, INFINITE, "∞")].into_iter().filter(|it| it.0 > 0)
    {
        painter.rect_filled(bar.with_min_x(bar.right() - 26.0), 0, colour);
        painter.text(bar.right_bottom() + vec2(-13.0, 2.0), Align2::CENTER_TOP, label, font.clone(), weak);
        bar.max.x -= 36.0;
    }
    if stats.min.is_nan() {
        return;
    }
    for shade in 0..SHADES {
        let [from, to] = [shade, shade + 1].map(|edge| edge as f32 / SHADES as f32);
        let share = f64::from(from + to) / 2.0;
        let part = Rect::from_min_max(bar.lerp_inside(vec2(from, 0.0)), bar.lerp_inside(vec2(to, 1.0)));
        painter.rect_filled(part, 0, colours.colour(stats.min * (1.0 - share) + stats.max * share));
    }
    let [rows, columns] = grid.block;
    let block = if rows * columns > 1 { format!("extreme of each {rows}×{columns}") } else { String::new() };
    for (at, anchor, text) in [
        (bar.left_bottom(), Align2::LEFT_TOP, figure(stats.min, 3)),
        (bar.center_bottom(), Align2::CENTER_TOP, block),
        (bar.right_bottom(), Align2::RIGHT_TOP, figure(stats.max, 3)),
    ] {
        painter.text(at + vec2(0.0, 2.0), anchor, text, font.clone(), weak);
    }
}
