//! One row of the source pane: its gutter, its text, its problem, and what a click on it does.

use std::ops::Range;
use std::sync::Arc;

use eframe::egui::text::CCursor;
use eframe::egui::{
    Align2, Color32, FontId, Galley, Painter, Pos2, Rangef, Rect, Response, Sense, Ui, WidgetInfo, WidgetType, pos2,
    vec2,
};
use mlirscope_core::ir::{Op, Severity, Value};
use mlirscope_core::source::Source;
use mlirscope_core::view::graph::BoxKey;

use super::Listing;
use super::line::{FONT_SIZE, LINE_HEIGHT, SourceLine, is_same_name};
use super::page::SourcePage;
use super::selection::TextSelection;
use super::token_kind::TokenKind;
use crate::window::context::document::Document;
use crate::window::context::icon::Icon;
use crate::window::context::lines::{line_index, line_range, op_near};
use crate::window::context::plugin::Plugin;
use crate::window::context::survey::{FileSurvey, ListedProblem};
use crate::window::widgets::icons;
use crate::window::widgets::ops::severity_sign;
use crate::window::widgets::theme::UiPalette;

/// A line as it is on screen.
struct SourceRow {
    index: usize,
    /// Its bytes in the source.
    range: Range<usize>,
    line: Arc<SourceLine>,
    galley: Arc<Galley>,
    rect: Rect,
    origin: Pos2,
}

impl SourceRow {
    fn holds(&self, offset: usize) -> bool {
        (self.range.start..=self.range.end).contains(&offset)
    }

    fn x_of_column(&self, column: usize) -> f32 {
        self.origin.x + self.galley.pos_from_cursor(CCursor::new(column)).left()
    }

    fn x_of(&self, offset: usize) -> f32 {
        self.x_of_column(self.line.column_of(offset.saturating_sub(self.range.start)))
    }

    /// The gap between characters that is nearest.
    fn column_at(&self, x: f32) -> usize {
        self.galley.cursor_from_pos(vec2(x - self.origin.x, self.galley.size().y / 2.0)).index.into()
    }

    fn paint_gutter(&self, page: &SourcePage, sign: Option<(Icon, Color32)>, is_chosen: bool, ui: &Ui) {
        let palette = UiPalette::of(ui);
        let painter = ui.painter();
        let gutter = Rect::from_x_y_ranges(page.gutter, self.rect.y_range());
        let number = page.module.source().written().line_of(self.range.start);
        let at = gutter.right_center() - vec2(10.0, 0.0);
        let weak = palette.weak.gamma_multiply(if is_chosen { 1.0 } else { 0.7 });
        painter.text(at, Align2::RIGHT_CENTER, number, FontId::monospace(11.0), weak);
        if page.selected.as_ref().is_some_and(|span| span.start <= self.range.end && self.range.start < span.end) {
            painter.vline(gutter.right() - 4.0, gutter.y_range(), (2.0, palette.accent));
        }
        if let Some((icon, colour)) = sign {
            icons::paint(painter, icon, gutter.left_center() + vec2(11.0, 0.0), 13.0, colour);
        }
    }

    fn paint_selection(&self, selected: Range<usize>, colour: Color32, painter: &Painter) {
        if selected.start <= self.range.end && self.range.start < selected.end {
            let line_ending = if selected.end > self.range.end { 0.6 * FONT_SIZE } else { 0.0 };
            let across = self.x_of(selected.start)..=self.x_of(selected.end) + line_ending;
            painter.rect_filled(Rect::from_x_y_ranges(across, self.rect.y_range()), 0, colour);
        }
    }

    fn paint_problem(&self, offset: usize, note: Arc<Galley>, colour: Color32, painter: &Painter) {
        let columns = self.line.columns_of(offset - self.range.start);
        let [from, to] = [columns.start, columns.end].map(|column| self.x_of_column(column));
        painter.hline(from..=to.max(from + 6.0), self.rect.bottom() - 1.5, (1.5, colour));
        let at = pos2(self.origin.x + self.galley.size().x + 24.0, self.rect.center().y - note.size().y / 2.0);
        painter.galley(at, note, colour);
    }
}

impl Listing {
    pub(super) fn row(
        &mut self,
        index: usize,
        page: &SourcePage,
        document: &mut Document,
        plugins: &mut [Box<dyn Plugin>],
        ui: &mut Ui,
    ) {
        let palette = UiPalette::of(ui);
        let printed = page.module.source();
        let source = printed.written();
        let range = line_range(source, index);
        let text = &source.text()[range.clone()];
        let cut_up =
            || Arc::new(SourceLine::new(text, self.unfolded.contains(&index), printed.is_translated(), &self.checks));
        let line = self.cache.entry(index).or_insert_with(cut_up).clone();
        let lit = if page.lit.1.contains(&range.end.saturating_sub(1)) { &page.lit.0[..] } else { &[] };
        let galley = ui.painter().layout_job(line.job(palette, lit));
        let problem = problem_in(page.survey, printed, &range);
        let note = problem.map(|problem| {
            ui.painter().layout_no_wrap(problem.message.clone(), FontId::proportional(11.5), Color32::PLACEHOLDER)
        });
        let width = page.gutter.span() + galley.size().x + note.as_ref().map_or(0.0, |note| note.size().x) + 48.0;
        self.widest = self.widest.max(width);
        let size = vec2(self.widest.max(ui.clip_rect().width()), LINE_HEIGHT);
        let (rect, response) = ui.allocate_exact_size(size, Sense::CLICK);
        let origin = pos2(rect.left() + page.gutter.span() + 2.0, rect.center().y - galley.size().y / 2.0);
        let row = SourceRow { index, range: range.clone(), line, galley, rect, origin };

        let lowest = if index + 1 == self.lines.end { f32::INFINITY } else { rect.bottom() };
        let offset_at = |x| range.start + row.line.byte_at(row.column_at(x));
        self.selection.follow(page.drag, Rangef::new(rect.top(), lowest), &offset_at);

        let first_byte = range.end - text.trim_start().len();
        let op = page.module.op_at(printed.printed_offset(first_byte));
        let op = op.filter(|op| printed.written_offset(op.span().start()) == first_byte);
        let mark = op.and_then(|op| plugins.iter().find_map(|plugin| plugin.source_mark(op.id(), ui, document)));
        let mark = mark.unwrap_or_default();
        let is_chosen = page.selected.iter().map(|span| span.start).chain(self.pointed).any(|at| row.holds(at));
        response.widget_info(|| {
            let label = format!("Line {}: {}", source.line_of(range.start), row.galley.text());
            WidgetInfo::selected(WidgetType::Button, true, is_chosen, label)
        });
        if let Some(fill) = mark.background.or(is_chosen.then_some(palette.accent_soft)) {
            ui.painter().rect_filled(rect, 0, fill);
        }
        let sign = problem.map(|problem| severity_sign(problem.severity, palette));
        row.paint_gutter(page, mark.gutter.or(sign), is_chosen, ui);

        let mut painter = ui.painter().with_clip_rect(Rect::everything_right_of(page.gutter.max));
        if let Some(selected) = self.selection.range() {
            row.paint_selection(selected, palette.accent.gamma_multiply(0.3), &painter);
        }
        if let (Some(problem), Some(note), Some((_, colour))) = (problem, note, sign) {
            row.paint_problem(printed.written_offset(problem.offset), note, colour, &painter);
        }
        if let Some(offset) = self.pointed.filter(|&at| row.holds(at) && std::mem::take(&mut self.seeks_column))
            && !painter.clip_rect().shrink2(vec2(1.0, 0.0)).x_range().contains(row.x_of(offset))
        {
            ui.scroll_with_delta(vec2(painter.clip_rect().center().x - row.x_of(offset), 0.0));
        }
        let is_elsewhere =
            document.module_number().1 > 1 && !page.module.holds_offset(printed.printed_offset(range.start));
        painter.multiply_opacity(if is_elsewhere { 0.5 } else { 1.0 });
        painter.galley(origin, row.galley.clone(), palette.text);

        response.context_menu(|ui| self.menu(source.text(), range, ui));
        let is_clicked = response.clicked() && !ui.input(|input| input.modifiers.shift);
        let Some(pointer) = response.interact_pointer_pos().filter(|_| is_clicked) else { return };
        if let Some(op) = op.filter(|_| page.gutter.contains(pointer.x)) {
            plugins.iter_mut().for_each(|plugin| plugin.gutter_clicked(op.id(), document));
        }
        self.click(&row, pointer.x, &response, document);
    }

    fn menu(&self, text: &str, line: Range<usize>, ui: &mut Ui) {
        let choices = self.selection.range().map(|range| ("Copy the selected text", range));
        for (title, range) in choices.into_iter().chain([("Copy the line", line)]) {
            if ui.button(title).clicked() {
                ui.ctx().copy_text(text[range].to_owned());
            }
        }
    }

    /// Selects the op there. A double click goes to the definition of a symbol or a value, and selects any other word.
    fn click(&mut self, row: &SourceRow, x: f32, response: &Response, document: &mut Document) {
        let module = document.module().clone();
        let (piece, kind) = row.line.piece_at(row.column_at(x - 0.3 * FONT_SIZE)).unwrap_or((0..0, TokenKind::Plain));
        let piece = row.range.start + piece.start..row.range.start + piece.end;
        response.ctx.request_repaint();
        if kind == TokenKind::Fold && x < row.origin.x + row.galley.size().x {
            _ = self.unfolded.remove(&row.index) || self.unfolded.insert(row.index);
            self.cache.remove(&row.index);
        }
        let source = module.source();
        let place = source.printed_offset(piece.start);
        if !module.holds_offset(place) {
            let mut sections = source.sections().iter();
            let index = sections.position(|section| section.span.range().contains(&place));
            if let Some(index) = index.filter(|_| document.claim.is_none()) {
                document.reveal_at(index, place);
            }
            return;
        }
        let op = op_near(&module, place);
        if response.double_clicked() {
            let word = &source.written().text()[piece.clone()];
            if let Some(start) = computation_named(source, word, piece.start).filter(|_| kind == TokenKind::Symbol) {
                self.pointed = Some(start);
                self.sought = Some(start);
                return;
            }
            match op.and_then(|op| definition(op, word, kind)) {
                Some(key) if kind == TokenKind::Symbol => document.canvas.follow(key.op()),
                Some(key) => document.canvas.jump(key),
                None => self.selection = TextSelection::of(piece),
            }
        } else if let Some(op) = op {
            document.reveal(op.id());
            self.followed = document.canvas.selected();
            self.pointed = None;
        }
    }
}

/// What a word in an op's text refers to.
fn definition(op: Op<'_>, word: &str, kind: TokenKind) -> Option<BoxKey> {
    let is_named = |value: &Value| value.name().split('#').next().is_some_and(|name| is_same_name(name, word));
    match kind {
        TokenKind::Symbol => Some(BoxKey::of_op(op.lookup_symbol(word.strip_prefix('@')?.trim_matches('"'))?.id())),
        TokenKind::Value => op.operands().find(is_named).map(BoxKey::of_value),
        _ => None,
    }
}

/// Where the computation of HLO starts that this word refers to, which is above its use.
fn computation_named(source: &Source, word: &str, used_at: usize) -> Option<usize> {
    let above = source.is_translated().then(|| &source.written().text()[..used_at])?;
    above.rfind(&format!("\n{word} ")).map(|line_break| line_break + 1)
}

/// The gravest problem that starts on a line.
fn problem_in<'s>(survey: &'s FileSurvey, source: &Source, line: &Range<usize>) -> Option<&'s ListedProblem> {
    let printed = line_range(source, line_index(source, source.printed_offset(line.end)));
    let is_here = |problem: &&ListedProblem| (line.start..=line.end).contains(&source.written_offset(problem.offset));
    survey
        .problems_in(printed.start..printed.end + 1)
        .iter()
        .filter(is_here)
        .min_by_key(|problem| problem.severity != Severity::Error)
}
