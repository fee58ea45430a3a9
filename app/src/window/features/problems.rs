//! What could not be read exactly, and what looks wrong in the quantization. A click goes to the place.

use eframe::egui::{self, Align2, FontId, Response, Sense, Ui, WidgetInfo, WidgetType, vec2};
use mlirscope_core::ir::Severity;

use crate::window::context::document::Document;
use crate::window::context::host::Host;
use crate::window::context::pane::SOURCE;
use crate::window::context::survey::ListedProblem;
use crate::window::widgets::icons;
use crate::window::widgets::ops::{note_partial_survey, severity_sign};
use crate::window::widgets::theme::UiPalette;

const HEIGHT: f32 = 70.0;

#[derive(Default)]
pub(crate) struct Problems {
    /// The index in the survey of the problem gone to last.
    current: Option<usize>,
}

impl Problems {
    /// Goes to the next or the previous one in the file.
    pub(crate) fn step(&mut self, forward: bool, document: &mut Document, host: &mut Host) {
        let count = document.survey().problems.len();
        if count > 0 {
            let from = self.current.unwrap_or(if forward { count - 1 } else { 0 });
            self.go_to((from + if forward { 1 } else { count - 1 }) % count, document, host);
        }
    }

    fn go_to(&mut self, index: usize, document: &mut Document, host: &mut Host) {
        let ListedProblem { module, offset, .. } = document.survey().problems[index];
        document.reveal_at(module, offset);
        self.current = Some(index);
        document.source_place = Some(offset);
        host.show_pane(SOURCE.id);
    }

    pub(crate) fn show(&mut self, document: &mut Document, host: &mut Host, ui: &mut Ui) {
        note_partial_survey(document, ui);
        let survey = document.survey().clone();
        let mut order: Vec<usize> = (0..survey.problems.len()).collect();
        order.sort_by_key(|&index| survey.problems[index].severity != Severity::Error);
        ui.spacing_mut().item_spacing.y = 0.0;
        egui::ScrollArea::vertical().auto_shrink(false).show_rows(ui, HEIGHT, order.len(), |ui, shown| {
            for &index in &order[shown] {
                if row(&survey.problems[index], self.current == Some(index), document, ui).clicked() {
                    self.go_to(index, document, host);
                }
            }
        });
    }
}

fn row(problem: &ListedProblem, is_current: bool, document: &Document, ui: &mut Ui) -> Response {
    let palette = UiPalette::of(ui);
    let at = document.module().source().position(problem.offset);
    let (icon, colour) = severity_sign(problem.severity, palette);
    let kind = if problem.severity == Severity::Error { "Error" } else { "Warning" };
    let place = match problem.module == document.module_number().0 {
        true => format!("{kind} at line {}, column {}", at.line, at.column),
        false => format!("{kind} at line {}, {}", at.line, document.module_title(problem.module)),
    };
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("{place}: {}", problem.message)));
    let painter = ui.painter();
    if is_current || response.hovered() || response.has_focus() {
        painter.rect_filled(rect, 5, if is_current { palette.accent_soft } else { palette.hover });
    }
    icons::paint(painter, icon, rect.min + vec2(12.0, 12.0), 14.0, colour);
    painter.text(rect.min + vec2(25.0, 12.0), Align2::LEFT_CENTER, place, FontId::proportional(11.5), colour);
    let font = FontId::proportional(12.0);
    let mut job = egui::text::LayoutJob::simple(problem.message.clone(), font, palette.text, rect.width() - 29.0);
    job.wrap.max_rows = 3;
    let galley = painter.layout_job(job);
    let is_cut = galley.elided;
    painter.galley(rect.min + vec2(25.0, 21.0), galley, palette.text);
    if is_cut { response.on_hover_text(&problem.message) } else { response }
}
