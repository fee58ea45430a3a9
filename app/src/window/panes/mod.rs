//! The panes that every document has.

mod graph;
mod inspector;
mod outline;
mod problems;
mod search;
mod source;

use std::sync::{Arc, Weak};

use eframe::egui::{Color32, Ui, UiBuilder};
use mlirscope_core::ir::{Module, Op};
use mlirscope_core::wording::{counted, grouped};

use super::command::Command;
use super::dock::Contents;
use super::document::Document;
use super::icons::{self, Icon};
use super::plugin::{Pane, Place};
use super::shell::Shell;
use super::tab::Open;
use super::theme::{self, Palette};

pub(super) const GRAPH: Pane = Pane { id: "graph", title: "Graph", place: Place::Centre };
pub(super) const OUTLINE: Pane = Pane { id: "outline", title: "Outline", place: Place::Left };
pub(super) const PROBLEMS: Pane = Pane { id: "problems", title: "Problems", place: Place::Left };
pub(super) const SEARCH: Pane = Pane { id: "search", title: "Search", place: Place::Left };
pub(super) const SOURCE: Pane = Pane { id: "source", title: "Source", place: Place::Bottom };
pub(super) const INSPECTOR: Pane = Pane { id: "inspector", title: "Inspector", place: Place::Right };

/// Their state for one document.
#[derive(Default)]
pub(super) struct Panes {
    pub search: search::Search,
    pub problems: problems::Problems,
    outline: PerModule<outline::Outline>,
    source: PerModule<source::Listing>,
    overview: PerModule<inspector::Overview>,
    calls: PerModule<inspector::Calls>,
}

impl Panes {
    pub(super) fn on_offer(&self, document: &Document) -> impl Iterator<Item = Pane> {
        let problems = (!document.survey().problems.is_empty()).then_some(PROBLEMS);
        [GRAPH, OUTLINE, SOURCE, INSPECTOR].into_iter().chain(problems).chain(self.search.is_in_use().then_some(SEARCH))
    }

    /// The characters that are selected in the source pane.
    pub(super) fn selected_text<'d>(&self, document: &'d Document) -> Option<&'d str> {
        self.source.made_for(document.module())?.selected_text(document)
    }
}

/// State that is made when first needed, and again for each new module.
struct PerModule<T>(Option<(Weak<Module>, T)>);

impl<T> Default for PerModule<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T> PerModule<T> {
    fn made_for(&self, module: &Arc<Module>) -> Option<&T> {
        self.0.as_ref().filter(|(made_for, _)| made_for.as_ptr() == Arc::as_ptr(module)).map(|(_, state)| state)
    }

    fn get(&mut self, module: &Arc<Module>, make: impl FnOnce() -> T) -> &mut T {
        self.0.take_if(|(made_for, _)| made_for.as_ptr() != Arc::as_ptr(module));
        &mut self.0.get_or_insert_with(|| (Arc::downgrade(module), make())).1
    }
}

pub(super) struct Filler<'a> {
    pub open: &'a mut Open,
    pub shell: &'a mut Shell,
    pub chosen: &'a mut Vec<Command>,
}

impl Contents for Filler<'_> {
    fn pane(&mut self, id: &str, ui: &mut Ui) {
        let Open { document, plugins, panes } = &mut *self.open;
        let module = document.module().clone();
        // Each document keeps its own scroll positions.
        let ui = &mut ui.new_child(UiBuilder::new().id_salt(document.jobs.id()));
        match id {
            _ if id == GRAPH.id => graph::show(self, ui),
            _ if id == INSPECTOR.id => inspector::show(self, ui),
            _ if id == OUTLINE.id => {
                panes.outline.get(&module, || outline::Outline::new(document.canvas.scene().graph())).show(document, ui)
            }
            _ if id == PROBLEMS.id => panes.problems.show(document, self.shell, ui),
            _ if id == SEARCH.id => panes.search.results(document, ui),
            _ if id == SOURCE.id => {
                panes.source.get(&module, || source::Listing::new(document)).show(document, plugins, ui)
            }
            _ => {
                let mut owners = plugins.iter_mut();
                if let Some(owner) = owners.find(|plugin| plugin.panes(document).iter().any(|pane| pane.id == id)) {
                    owner.pane(id, ui, document, self.shell);
                }
            }
        }
    }

    fn header(&mut self, id: &str, ui: &mut Ui) {
        if id == GRAPH.id {
            graph::breadcrumbs(&mut self.open.document.canvas, self.chosen, ui);
        }
    }

    fn title(&self, pane: Pane) -> String {
        match pane {
            PROBLEMS => format!("{} {}", pane.title, grouped(self.open.document.survey().problems.len())),
            _ => pane.title.into(),
        }
    }
}

/// Says so where a list that usually covers the whole file does not.
fn note_partial_survey(document: &Document, ui: &mut Ui) {
    if document.survey().modules.len() < document.module_number().1 {
        ui.weak("Of this module only: the others have not been read.");
    }
}

/// Copies the text of the selected ops, in the order of the source.
pub(super) fn copy_selection(document: &Document, shell: &mut Shell) {
    let (module, canvas) = (document.module(), &document.canvas);
    let members = |key: mlirscope_core::view::graph::BoxKey| {
        key.as_op().map_or_else(|| canvas.scene().ops_in(key), |op| vec![op])
    };
    let mut ids: Vec<_> = canvas.selection().iter().flat_map(|&key| members(key)).collect();
    ids.sort();
    // The text of an op holds that of the ops inside it.
    ids.dedup_by(|inner, outer| module.op(*outer).contains(*inner));
    let texts: Vec<_> = ids.iter().map(|&id| module.op(id).text()).filter(|text| !text.is_empty()).collect();
    if !texts.is_empty() {
        shell.ctx.copy_text(texts.join("\n"));
    }
    shell.notify(format!("Copied the text of {}", counted(texts.len(), "op")));
}

/// The op in an island that holds nothing else, or else the op itself.
pub(super) fn unwrapped(op: Op<'_>) -> Op<'_> {
    let mut inside = op.children().filter(|child| child.name() != "tf_executor.yield");
    match (op.name(), inside.next(), inside.next()) {
        ("tf_executor.island", Some(only), None) => only,
        _ => op,
    }
}

/// The island that holds this op and nothing else.
fn island_around(op: Op<'_>) -> Option<Op<'_>> {
    op.parent().filter(|&around| unwrapped(around) == op)
}

/// What an op is called in a list: `@main`, or `tfl.conv_2d`.
fn op_title(op: Op<'_>) -> String {
    match op.symbol_name() {
        Some(name) if op.parent().is_some() => format!("@{name}"),
        _ if op.name() == "builtin.module" => "module".into(),
        _ => unwrapped(op).name().into(),
    }
}

/// The same without the dialect, for a narrow pane.
fn short_title(op: Op<'_>) -> String {
    if op.symbol_name().is_some() { op_title(op) } else { unwrapped(op).short_name().into() }
}

/// As the source spells them where it uses them, without any `#1`.
fn result_names(op: Op<'_>) -> impl Iterator<Item = String> {
    let names = op.results().map(|value| value.name());
    names.filter_map(|name| Some(format!("%{}", name.split('#').next().filter(|name| !name.is_empty())?)))
}

fn op_icon(op: Op<'_>, ui: &Ui) -> (Icon, Color32) {
    let (op, palette) = (unwrapped(op), Palette::of(ui));
    match op.regions().len() {
        _ if op.is_function() => (icons::FUNCTION, palette.violet),
        0 if op.symbol_name().is_some() => (icons::DATA, palette.teal),
        0 => (icons::OP, theme::colour(theme::scene_theme(ui).palette().family(op.family()))),
        _ => (icons::BOX, palette.weak),
    }
}
