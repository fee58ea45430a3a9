//! What the selection holds and weighs.

use eframe::egui::Ui;
use mlirscope_core::analysis::weights::{Unit, Weigher, Weight};
use mlirscope_core::ir::OpId;
use mlirscope_core::view::graph::BoxKey;
use mlirscope_core::view::scene::Scene;

use crate::window::context::derived::Derived;
use crate::window::context::document::Document;
use crate::window::widgets;

pub(super) struct SelectionContents {
    weight: Weight,
    /// Those in the box selected last.
    pub ops: Vec<OpId>,
}

/// The contents of the last selection.
#[derive(Default)]
pub(super) struct SelectionScale(Option<(Vec<BoxKey>, Derived<SelectionContents>)>);

pub(super) fn fields(weight: Weight, ui: &mut Ui) {
    widgets::text_field(ui, "parameters", weight.parameters.text(Unit::Count));
    widgets::text_field(ui, "their size", weight.bytes.text(Unit::Bytes));
    widgets::text_field(ui, "multiplications", weight.multiplications.text(Unit::Count));
}

impl SelectionScale {
    /// `None` while a large selection is being weighed.
    pub(super) fn contents(&mut self, document: &Document) -> Option<&SelectionContents> {
        let selection = document.canvas.selection();
        self.0.take_if(|(weighed, _)| weighed != selection);
        let weigh = || {
            let module = document.module();
            let is_single = |key: &BoxKey| match key.as_op().map(|op| module.op(op).unwrapped()) {
                Some(op) => op.regions().len() == 0 && op.references().is_empty(),
                None => key.value(module).is_some(),
            };
            let size = if selection.iter().all(is_single) { selection.len() } else { module.ops().len() };
            let scene = document.canvas.scene().clone();
            let keys = selection.to_vec();
            let work = move |_: &_| Ok(SelectionContents::new(&scene, &keys));
            (selection.to_vec(), Derived::named("Weighing", size, &document.jobs, work))
        };
        self.0.get_or_insert_with(weigh).1.get().map(|contents| &*contents)
    }
}

impl SelectionContents {
    fn new(scene: &Scene, selection: &[BoxKey]) -> Self {
        let module = scene.graph().module();
        let ops_of = |&key: &BoxKey| match key.as_op() {
            Some(op) => vec![op],
            None if key.value(module).is_some() => Vec::new(),
            None => scene.ops_in(key),
        };
        let mut each: Vec<Vec<OpId>> = selection.iter().map(ops_of).collect();
        Self { weight: Weigher::new(module).of(&each.concat()), ops: each.pop().unwrap_or_default() }
    }

    pub(super) fn show_weight(&self, ui: &mut Ui) {
        if self.weight != Weight::default() {
            widgets::section(ui, "What it weighs", |ui| fields(self.weight, ui));
        }
    }
}
