//! The source pane. Only the lines in view are cut up and laid out, so a file's size costs nothing.

mod checks;
mod expected;
mod hlo_tokens;
mod line;
mod page;
mod row;
mod selection;
mod token_kind;
mod tokens;

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::Arc;

use checks::Checks;
use eframe::egui::{self, Rangef, Ui};
use line::{FONT_SIZE, LINE_HEIGHT, SourceLine};
use mlirscope_core::ir::Op;
use mlirscope_core::ops;
use mlirscope_core::view::graph::BoxKey;
use page::SourcePage;
use selection::{Drag, TextSelection};

use crate::window::context::document::Document;
use crate::window::context::lines::line_index;
use crate::window::context::naming::result_names;
use crate::window::context::plugin::Plugin;
use crate::window::widgets;

const MOST_CACHED: usize = 1000;
/// The names of more values than this are not lit up.
const MOST_LIT: usize = 16;
/// With no more lines than this above the code, the pane opens at the top.
const MOST_ABOVE_CODE: usize = 3;

pub(crate) struct Listing {
    /// The lines that are listed, by index in the text as written, which the offsets here refer to as well.
    lines: Range<usize>,
    cache: HashMap<usize, Arc<SourceLine>>,
    unfolded: HashSet<usize>,
    checks: Checks,
    selection: TextSelection,
    /// The selection that the pane last scrolled for.
    followed: Option<BoxKey>,
    /// A byte that a problem or a CHECK line pointed at.
    pointed: Option<usize>,
    /// The pane has yet to scroll sideways to that byte.
    seeks_column: bool,
    /// A byte to scroll to, though the selection stays.
    sought: Option<usize>,
    is_new: bool,
    widest: f32,
}

impl Listing {
    pub(crate) fn new(document: &Document) -> Self {
        let module = document.module();
        let source = module.source().written();
        // Of a pass log, only the snapshot is listed.
        let snapshot = document.claim.as_ref().map(|_| module.source().written_span(module.span()).range());
        let span = snapshot.unwrap_or(0..source.text().len());
        Self {
            lines: line_index(source, span.start)..line_index(source, span.end.saturating_sub(1).max(span.start)) + 1,
            cache: HashMap::new(),
            unfolded: HashSet::new(),
            checks: Checks::find(module),
            selection: TextSelection::default(),
            followed: None,
            pointed: None,
            seeks_column: false,
            sought: None,
            is_new: true,
            widest: 0.0,
        }
    }

    /// The characters selected, unless another op has been selected since.
    pub(crate) fn selected_text<'d>(&self, document: &'d Document) -> Option<&'d str> {
        let range = self.selection.range().filter(|_| self.followed == document.canvas.selected())?;
        Some(&document.module().source().written().text()[range])
    }

    pub(crate) fn show(&mut self, document: &mut Document, plugins: &mut [Box<dyn Plugin>], ui: &mut Ui) {
        let module = document.module().clone();
        let source = module.source();
        let key = document.canvas.selected();
        let op =
            key.map(|key| module.op(key.op())).map(|op| op.parent().filter(|_| op.span().is_empty()).unwrap_or(op));
        // The listing of a snapshot ends before the modules that its ops hold.
        let op = op.map(|op| op.host().filter(|_| document.claim.is_some()).unwrap_or(op));
        let function = op.and_then(Op::function).or_else(|| module.functions().next());
        if let Some(offset) = function.and_then(|function| expected::show(&self.checks, function, ui)) {
            document.source_place = Some(offset);
        }

        let mut target = op.filter(|_| key != self.followed).map(|op| op.span().start());
        if key != self.followed {
            self.followed = key;
            self.pointed = None;
            self.selection = TextSelection::default();
        }
        // The place may be in a module that is still on its way.
        if let Some(place) = document.source_place.take_if(|_| !document.canvas.is_busy()) {
            target = Some(place);
            self.pointed = Some(source.written_offset(place));
            self.seeks_column = true;
        }
        // Aliases, licences and other modules may fill many screens before the code.
        let opening = (std::mem::take(&mut self.is_new) && target.is_none()).then(|| {
            let first = ops::entries(&module).first().copied().or_else(|| module.root().children().next());
            line_index(source, first.map_or(module.span().start(), |op| op.span().start()))
                .saturating_sub(self.lines.start)
        });
        if self.cache.len() > MOST_CACHED {
            self.cache.clear();
        }

        let digits = source.line_of(module.span().end()).max(self.lines.end).to_string().len();
        let room = ui.available_rect_before_wrap();
        let gutter = Rangef::new(room.left(), room.left() + 30.0 + digits as f32 * 0.6 * FONT_SIZE);
        let lit = op
            .map(|op| {
                (
                    result_names(op.wrapper().unwrap_or(op)).take(MOST_LIT).collect(),
                    op.function()
                        .filter(|_| !source.is_translated())
                        .map_or(source.written_span(module.span()), Op::span)
                        .range(),
                )
            })
            .unwrap_or_default();
        let survey = document.survey().clone();
        let drag = Drag::sense(room.with_min_x(gutter.max), ui);
        let page = SourcePage {
            module: &module,
            survey: &survey,
            selected: op.map(|op| source.written_span(op.span()).range()),
            lit,
            gutter,
            drag,
        };
        ui.spacing_mut().item_spacing.y = 0.0;
        let target = target.map(|offset| source.written_offset(offset)).or(self.sought.take());
        let target = target.map(|offset| line_index(source.written(), offset).saturating_sub(self.lines.start));
        let area = widgets::scrolled_to(egui::ScrollArea::both().animated(false), target, LINE_HEIGHT, ui);
        let area = match opening.filter(|&row| row > MOST_ABOVE_CODE) {
            Some(row) => area.vertical_scroll_offset((row - 1) as f32 * LINE_HEIGHT),
            None if opening.is_some() => area.vertical_scroll_offset(0.0),
            None => area,
        };
        area.show_rows(ui, LINE_HEIGHT, self.lines.len(), |ui, shown| {
            drag.scroll(ui);
            shown.for_each(|row| self.row(self.lines.start + row, &page, document, plugins, ui));
        });
    }
}
