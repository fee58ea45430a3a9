//! Where the wrong elements lie: one strip for each axis, darker where an index has more of them.

use eframe::egui::{Mesh, Rect, Sense, StrokeKind, Ui, vec2};
use mlirscope_core::analysis::verify::AxisErrors;
use mlirscope_core::wording::counted;

use crate::window::widgets;
use crate::window::widgets::theme::UiPalette;

const MOST_CELLS: usize = 64;

pub(super) fn show(errors: &AxisErrors, ui: &mut Ui) {
    let name = errors.name.map_or_else(|| format!("axis {}", errors.axis), Into::into);
    widgets::field(ui, &format!("By {name}"), |ui| {
        let palette = UiPalette::of(ui);
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width() - 2.0, 14.0), Sense::hover());
        let each = errors.counts.len().div_ceil(MOST_CELLS);
        let cells: Vec<usize> = errors.counts.chunks(each).map(|counts| counts.iter().sum()).collect();
        let most = cells.iter().copied().max().unwrap_or(0).max(1) as f32;
        let width = rect.width() / cells.len() as f32;
        let mut mesh = Mesh::default();
        for (index, &count) in cells.iter().enumerate().filter(|(_, count)| **count > 0) {
            let cell = Rect::from_min_size(rect.min + vec2(width * index as f32, 0.0), vec2(width, rect.height()));
            mesh.add_colored_rect(cell, palette.panel.lerp_to_gamma(palette.error, 0.25 + 0.75 * count as f32 / most));
        }
        ui.painter().add(mesh);
        ui.painter().rect_stroke(rect, 0, (1.0, palette.border), StrokeKind::Outside);
        if let Some(at) = response.hover_pos() {
            let cell = (((at.x - rect.left()) / width) as usize).min(cells.len() - 1);
            let last = (cell * each + each).min(errors.counts.len()) - 1;
            let indices = if each == 1 { cell.to_string() } else { format!("{} to {last}", cell * each) };
            response.on_hover_text_at_pointer(format!("{name} {indices}: {}", counted(cells[cell], "wrong element")));
        }
    });
}
