//! The search field in the top bar, and the pane that lists what it finds.

mod tree;

use std::ops::Range;
use std::sync::{Arc, Weak};

use eframe::egui::{self, Key, Margin, RichText, TextEdit, Ui};
use mlirscope_core::Progress;
use mlirscope_core::ir::{Module, Op, OpId};
use mlirscope_core::view::graph::{BoxKey, Graph, Query, value_type};
use mlirscope_core::wording::grouped;
use tree::{HitLine, HitTree};

use crate::window::context::document::Document;
use crate::window::context::host::Host;
use crate::window::context::jobs::{Job, JobError};
use crate::window::context::naming::short_title;
use crate::window::context::pane::SEARCH;
use crate::window::context::survey::FileSurvey;
use crate::window::widgets::box_rows::{BoxRow, indent};
use crate::window::widgets::ops::{note_partial_survey, op_icon};
use crate::window::widgets::theme::UiPalette;
use crate::window::widgets::{self, ListRow, icons};

const HELP: [(&str, &str); 9] = [
    ("conv relu", "every word must match"),
    ("op:conv", "in the op's name"),
    ("type:i8", "in its results' types"),
    ("attr:padding", "in its attributes"),
    ("device:TPU", "in its device"),
    ("loc:block_3", "in its location"),
    ("%12", "a value's definition"),
    ("-const", "must not match"),
    ("/add|mul/", "a regular expression"),
];

#[derive(Default)]
pub(crate) struct OpSearch {
    text: String,
    as_regex: bool,
    asked: Asked,
    job: Option<Job<Vec<SearchHit>>>,
    /// In the order of the file.
    hits: Vec<SearchHit>,
    /// Made when the pane shows.
    tree: Option<HitTree>,
    /// The module whose hits the canvas has been given.
    marked: Weak<Module>,
    current: Option<usize>,
    error: Option<String>,
    /// Enter was pressed before the hits were in.
    steps_when_done: bool,
    scrolls: bool,
    wants_focus: bool,
    has_focus: bool,
}

/// What the hits, or the job, are for.
#[derive(Default)]
struct Asked {
    text: String,
    as_regex: bool,
    survey: Arc<FileSurvey>,
}

struct SearchHit {
    /// The index of its module in the file.
    module: usize,
    within: Arc<Graph>,
    op: OpId,
}

impl SearchHit {
    fn op(&self) -> Op<'_> {
        self.within.module().op(self.op)
    }
}

fn find(query: &Query, survey: &FileSurvey, progress: &Progress) -> Result<Vec<SearchHit>, JobError> {
    let mut hits = Vec::new();
    for &(module, ref graph) in &survey.modules {
        let ops = graph.search(query, progress)?;
        hits.extend(ops.into_iter().map(|op| SearchHit { module, within: graph.clone(), op }));
    }
    Ok(hits)
}

impl OpSearch {
    pub(crate) fn is_in_use(&self) -> bool {
        self.has_focus || !self.text.is_empty()
    }

    pub(crate) fn has_hits(&self) -> bool {
        !self.hits.is_empty()
    }

    pub(crate) fn focus(&mut self) {
        self.wants_focus = true;
    }

    pub(crate) fn ask(&mut self, text: String) {
        self.text = text;
        self.as_regex = false;
        self.wants_focus = true;
    }

    /// Returns whether there was anything to clear.
    pub(crate) fn clear(&mut self) -> bool {
        !std::mem::take(&mut self.text).is_empty()
    }

    pub(crate) fn update(&mut self, document: &mut Document) {
        let is_same_survey = Arc::ptr_eq(&self.asked.survey, document.survey());
        if !is_same_survey || self.asked.text != self.text || self.asked.as_regex != self.as_regex {
            let survey = document.survey().clone();
            self.asked = Asked { text: self.text.clone(), as_regex: self.as_regex, survey: survey.clone() };
            self.job = None;
            self.error = None;
            match Query::parse(&self.text, self.as_regex) {
                Ok(_) if self.text.trim().is_empty() => {}
                Ok(query) => {
                    self.job = Some(document.jobs.spawn("Searching", move |progress| find(&query, &survey, progress)))
                }
                Err(cause) => self.error = Some(cause.to_string()),
            }
            self.steps_when_done &= self.job.is_some();
            // While the next hits are on their way, the last ones are steadier to look at than none.
            if self.job.is_none() || !is_same_survey {
                self.set_hits(Vec::new());
            }
        }
        if let Some(outcome) = Job::finished(&mut self.job) {
            self.error = outcome.is_err().then(|| "The search was stopped.".into());
            self.set_hits(outcome.unwrap_or_default());
            if std::mem::take(&mut self.steps_when_done) {
                self.step(true, document);
            }
        }
        if self.marked.as_ptr() != Arc::as_ptr(document.module()) {
            self.marked = Arc::downgrade(document.module());
            let own = self.hits[self.hits_on_screen(document)].iter().map(|hit| hit.op).collect();
            document.canvas.set_matches(own);
        }
    }

    fn set_hits(&mut self, hits: Vec<SearchHit>) {
        self.hits = hits;
        self.current = None;
        self.tree = None;
        self.marked = Weak::new();
    }

    fn hits_on_screen(&self, document: &Document) -> Range<usize> {
        let shown = document.module_number().0;
        self.hits.partition_point(|hit| hit.module < shown)..self.hits.partition_point(|hit| hit.module <= shown)
    }

    /// Goes to the next or the previous hit, beginning in the module on screen.
    pub(crate) fn step(&mut self, forward: bool, document: &mut Document) {
        let count = self.hits.len();
        let own = self.hits_on_screen(document);
        if self.job.is_some() || self.asked.text != self.text {
            self.steps_when_done = true;
        } else if count > 0 {
            let next = match forward {
                true => self.current.map_or(own.start, |current| current + 1),
                false => self.current.unwrap_or(own.end) + count - 1,
            };
            self.go_to(next % count, document);
        }
    }

    fn go_to(&mut self, index: usize, document: &mut Document) {
        let hit = &self.hits[index];
        if hit.module != document.module_number().0 {
            document.reveal_at(hit.module, hit.op().span().start());
        } else if self.current.is_none() {
            document.canvas.jump(BoxKey::of_op(hit.op));
        } else {
            document.reveal(hit.op);
        }
        self.current = Some(index);
        self.scrolls = true;
    }

    pub(crate) fn field(&mut self, document: &mut Document, host: &mut Host, width: f32, ui: &mut Ui) {
        let palette = UiPalette::of(ui);
        let edge = if self.has_focus { palette.accent } else { palette.border };
        let frame = egui::Frame::new()
            .fill(palette.panel)
            .stroke((1.0, edge))
            .corner_radius(7)
            .inner_margin(Margin::symmetric(6, 0));
        let (place, _) = ui.allocate_exact_size(egui::vec2(width, 26.0), egui::Sense::hover());
        ui.painter().add(frame.paint(place.shrink2(egui::vec2(7.0, 1.0))));
        let layout = egui::Layout::right_to_left(egui::Align::Center);
        let mut ui = ui.new_child(egui::UiBuilder::new().max_rect(place.shrink2(egui::vec2(6.0, 0.0))).layout(layout));
        let sign = RichText::new(".*").monospace().color(if self.as_regex { palette.accent } else { palette.weak });
        let toggle =
            ui.add(egui::Button::new(sign).frame(false)).on_hover_text("Read every word as a regular expression");
        toggle.widget_info(|| {
            egui::WidgetInfo::selected(egui::WidgetType::Button, true, self.as_regex, "Regular expressions")
        });
        self.as_regex ^= toggle.clicked();

        icons::paint(ui.painter(), icons::MAGNIFIER, place.left_center() + egui::vec2(14.0, 0.0), 14.0, palette.weak);
        let edit =
            TextEdit::singleline(&mut self.text).id_salt("search").hint_text("Search ops").frame(egui::Frame::NONE);
        let mut edit = edit.desired_width(ui.available_width() - 22.0).return_key(None).show(&mut ui);
        edit.response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::TextEdit, true, "Search field"));
        if std::mem::take(&mut self.wants_focus) {
            edit.response.request_focus();
            edit.state.cursor.set_char_range(Some(egui::text::CCursorRange::select_all(&edit.galley)));
            edit.state.store(ui.ctx(), edit.response.id);
        }
        let has_focus = edit.response.has_focus();
        if edit.response.changed() || toggle.clicked() || has_focus && !self.has_focus {
            host.show_pane(SEARCH.id);
        }
        self.has_focus = has_focus;
        for (modifiers, forward) in [(egui::Modifiers::SHIFT, false), (egui::Modifiers::NONE, true)] {
            if has_focus && ui.input_mut(|input| input.consume_key(modifiers, Key::Enter)) {
                self.step(forward, document);
            }
        }
    }

    pub(crate) fn results(&mut self, document: &mut Document, ui: &mut Ui) {
        if let Some(error) = &self.error {
            ui.colored_label(UiPalette::of(ui).error, error);
            return;
        }
        if self.text.trim().is_empty() {
            return help(ui);
        }
        let count = self.hits.len();
        ui.weak(match self.current {
            Some(index) => format!("{} of {}", grouped(index + 1), grouped(count)),
            None if count == 0 && self.job.is_some() => "Searching…".into(),
            None if count == 0 => "No op matches.".into(),
            None => format!("{} found; Enter goes to the first", grouped(count)),
        });
        let elsewhere = count - self.hits_on_screen(document).len();
        if elsewhere > 0 {
            ui.weak(format!("{} in other modules", grouped(elsewhere)));
        }
        note_partial_survey(document, ui);
        self.list(document, ui);
    }

    fn list(&mut self, document: &mut Document, ui: &mut Ui) {
        let scene = document.canvas.scene().clone();
        let own = self.hits_on_screen(document);
        self.tree.take_if(|tree| !tree.scene.nests_like(&scene));
        let ops = || self.hits.iter().map(|hit| hit.op).collect::<Vec<_>>();
        let tree = self.tree.get_or_insert_with(|| HitTree::new(&scene, &ops(), own));
        tree.scene = scene.clone();
        let reveal = self.current.filter(|_| std::mem::take(&mut self.scrolls)).and_then(|hit| tree.reveal(hit));
        let mut clicked = None;
        widgets::rows(ui, tree.lines.len(), reveal, &mut |ui, line| {
            let is_clicked = match tree.lines[line] {
                HitLine::Box { key, depth, hits } => {
                    let unfolded = Some(tree.is_unfolded(key));
                    let row = BoxRow { key, depth, unfolded, selected: false, note: None, trailing: &grouped(hits) };
                    let (response, is_toggled) = row.show(&scene, ui);
                    is_toggled || response.clicked()
                }
                HitLine::Hit { index, depth } => hit_row(&self.hits[index], depth, self.current == Some(index), ui),
            };
            clicked = clicked.or(is_clicked.then_some(tree.lines[line]));
        });
        match clicked {
            Some(HitLine::Box { key, .. }) => tree.toggle(key),
            Some(HitLine::Hit { index, .. }) => self.go_to(index, document),
            None => {}
        }
    }
}

/// Returns whether it was clicked.
fn hit_row(hit: &SearchHit, depth: usize, selected: bool, ui: &mut Ui) -> bool {
    let op = hit.op();
    let detail = hit.within.namer().of_op(op).or_else(|| op.result(0).map(value_type)).unwrap_or_default();
    let indent = if depth == 0 { 0.0 } else { indent(depth, ui) };
    let icon = Some(op_icon(op, ui));
    let row =
        ListRow { text: &short_title(op), detail: &detail, trailing: &op.line().to_string(), icon, selected, indent };
    row.show(ui).clicked()
}

fn help(ui: &mut Ui) {
    ui.spacing_mut().item_spacing.y = 1.0;
    for (example, meaning) in HELP {
        ui.add_space(7.0);
        ui.label(RichText::new(example).monospace().color(UiPalette::of(ui).accent));
        widgets::note(ui, meaning);
    }
}
