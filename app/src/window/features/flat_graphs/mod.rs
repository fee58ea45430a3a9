//! Two panes without nesting: the call graph, and the neighbourhood of the selected op.

mod shapes;
mod sketch;
mod view;

use std::sync::Arc;

use eframe::egui::{Ui, UiBuilder};
use mlirscope_core::ir::{Module, Op};
use mlirscope_core::view::graph::{self, BoxKey, ReferenceKind};
use mlirscope_core::wording::counted;
use sketch::{CallGraph, FlatSketch};
use view::{FlatView, Placed};

use crate::window::context::document::Document;
use crate::window::context::host::Host;
use crate::window::context::jobs::Job;
use crate::window::context::pane::{CALL_GRAPH, Pane, PanePlace};
use crate::window::context::plugin::Plugin;
use crate::window::widgets::{self, icons};

const NEIGHBOURHOOD: Pane = Pane { id: "neighbourhood", title: "Neighbourhood", place: PanePlace::Bottom };
const STRIP: f32 = 84.0;

pub(crate) fn plugin() -> Box<dyn Plugin> {
    Box::new(FlatGraphs { of_module: None, steps: 2 })
}

struct FlatGraphs {
    of_module: Option<OfModule>,
    /// How far the neighbourhood reaches.
    steps: usize,
}

/// All that is forgotten when another module is shown. Nothing is worked out until its pane is open.
struct OfModule {
    module: Arc<Module>,
    calls: Option<CallGraph>,
    call_graph: FlatSlot<Option<BoxKey>>,
    neighbourhood: FlatSlot<(BoxKey, usize)>,
}

/// A view, and the next one on its way. `T` is what the latest was asked to show.
struct FlatSlot<T> {
    asked: Option<T>,
    job: Option<Job<Placed>>,
    placed: Option<Placed>,
    view: Option<FlatView>,
}

impl<T: PartialEq> FlatSlot<T> {
    const EMPTY: Self = Self { asked: None, job: None, placed: None, view: None };

    fn poll(&mut self, host: &mut Host) {
        self.placed = host.result_of(&mut self.job).or(self.placed.take());
    }

    fn ask(&mut self, ui: &Ui, document: &Document, wanted: T, sketch: impl FnOnce() -> FlatSketch) {
        if self.asked.as_ref() != Some(&wanted) {
            self.asked = Some(wanted);
            self.job = Some(view::place(ui, &document.jobs, sketch()));
        }
    }

    /// Shows the view beside a strip of `controls`: these panes are usually wide and low.
    fn show(
        &mut self,
        ui: &mut Ui,
        pane: Pane,
        current: Option<BoxKey>,
        controls: &mut dyn FnMut(&mut Ui, &FlatView),
    ) -> Option<(BoxKey, bool)> {
        if let Some(placed) = self.placed.take() {
            self.view = Some(FlatView::new(ui, pane.id, placed));
        }
        let view = self.view.as_mut()?;
        let (strip, rest) = ui.available_rect_before_wrap().split_left_right_at_x(ui.cursor().left() + STRIP);
        let strip = &mut ui.new_child(UiBuilder::new().max_rect(strip));
        if widgets::icon_button(strip, icons::FIT, "Show all of it").clicked() {
            view.fit(rest.size());
        }
        controls(strip, view);
        ui.scope_builder(UiBuilder::new().max_rect(rest), |ui| view.show(ui, current)).inner
    }
}

impl Plugin for FlatGraphs {
    fn update(&mut self, document: &mut Document, host: &mut Host) {
        self.of_module.take_if(|state| !Arc::ptr_eq(&state.module, document.module()));
        let state = self.of_module.get_or_insert_with(|| OfModule {
            module: document.module().clone(),
            calls: None,
            call_graph: FlatSlot::EMPTY,
            neighbourhood: FlatSlot::EMPTY,
        });
        state.call_graph.poll(host);
        state.neighbourhood.poll(host);
    }

    fn panes(&self, _: &Document) -> Vec<Pane> {
        vec![CALL_GRAPH, NEIGHBOURHOOD]
    }

    fn pane(&mut self, id: &str, ui: &mut Ui, document: &mut Document, _: &mut Host) {
        match &mut self.of_module {
            Some(state) if id == CALL_GRAPH.id => state.show_call_graph(ui, document),
            Some(state) => state.show_neighbourhood(ui, document, &mut self.steps),
            None => {}
        }
    }

    fn context_menu(&mut self, key: BoxKey, ui: &mut Ui, document: &mut Document, host: &mut Host) {
        let is_symbol = key.as_op().is_some_and(|op| document.module().op(op).symbol_name().is_some());
        let (title, pane) =
            if is_symbol { ("Show in the call graph", CALL_GRAPH) } else { ("Show neighbourhood", NEIGHBOURHOOD) };
        if ui.button(title).clicked() {
            document.canvas.select([key]);
            host.show_pane(pane.id);
        }
    }
}

impl OfModule {
    fn show_call_graph(&mut self, ui: &mut Ui, document: &mut Document) {
        let module = &self.module;
        let calls = &*self.calls.get_or_insert_with(|| graph::call_graph(module));
        if calls.node_count() == 0 {
            return widgets::placeholder(ui, "This module has no functions or other symbols.");
        }
        let selected = document.canvas.selected().map(|key| module.op(key.op()));
        let symbol = selected.and_then(|op| op.function().or(op.symbol_name().map(|_| op))).map(Op::id);
        let current = symbol.map(BoxKey::of_op);
        // A graph that shows only some symbols moves on when the selection leaves them.
        let is_shown =
            |view: &FlatView| view.card_count() == calls.node_count() || current.is_none_or(|key| view.holds(key));
        if !self.call_graph.view.as_ref().is_some_and(is_shown) {
            self.call_graph.ask(ui, document, current, || sketch::call_graph(module, calls, symbol));
        }
        let clicked = self.call_graph.show(ui, CALL_GRAPH, current, &mut |ui, view| {
            let shown = view.card_count();
            let all = counted(calls.node_count(), "symbol");
            ui.weak(if shown < calls.node_count() { format!("The nearest {shown} of {all}") } else { all });
            if calls.edge_weights().any(|reference| reference.kind != ReferenceKind::Call) {
                ui.weak("Dashed: bound or referred to");
            }
        });
        match clicked {
            Some((key, true)) => document.canvas.follow(key.op()),
            Some((key, false)) => document.canvas.jump(key),
            None => {}
        }
    }

    fn show_neighbourhood(&mut self, ui: &mut Ui, document: &mut Document, steps: &mut usize) {
        let is_in_flow = |key: &BoxKey| key.as_op().is_some() || key.value(&self.module).is_some();
        let Some(centre) = document.canvas.selected().filter(is_in_flow) else {
            return widgets::placeholder(ui, "Select an op to see its inputs and users.");
        };
        let sketch = || sketch::neighbourhood(document.canvas.scene().graph(), centre, *steps);
        self.neighbourhood.ask(ui, document, (centre, *steps), sketch);
        let clicked = self.neighbourhood.show(ui, NEIGHBOURHOOD, Some(centre), &mut |ui, _| {
            for reach in 1..=3 {
                ui.selectable_value(steps, reach, counted(reach, "step"));
            }
        });
        // The second click of a pair would land on whatever has moved under the pointer.
        if let Some((key, false)) = clicked {
            document.canvas.jump(key);
        }
    }
}
