//! Where the debugger joins the window: its panes, marks, tooltips and menu entries.

use std::sync::Arc;

use eframe::egui::{self, Ui};
use mlirscope_core::eval::{Command as Go, Datum, OpState};
use mlirscope_core::ir::{OpId, ValueId};
use mlirscope_core::tensor::Half;
use mlirscope_core::view::graph::BoxKey;
use mlirscope_core::view::scene::Overlay;

use super::controls::{self, DebugAction};
use super::driver::RunOrder;
use super::subject::{self, TensorSubject};
use super::{Debugger, RUN_PANE, TENSOR_PANE, stopping_place, wording};
use crate::window::context::command::UiCommand;
use crate::window::context::document::Document;
use crate::window::context::host::Host;
use crate::window::context::jobs::{Job, JobError};
use crate::window::context::pane::Pane;
use crate::window::context::plugin::{Plugin, SourceMark};
use crate::window::widgets::theme::UiPalette;
use crate::window::widgets::{self, icons};

impl Plugin for Debugger {
    fn update(&mut self, document: &mut Document, host: &mut Host) {
        if self.runnable.as_ref().is_none_or(|runnable| !Arc::ptr_eq(&runnable.module, document.module())) {
            self.change_module(document, host);
        }
        if let Some(outcome) = Job::finished(&mut self.carrying) {
            self.breaks.ops.extend(outcome.unwrap_or_default());
            self.stranded = None;
        }
        match self.run.as_mut().map(|run| run.update(&self.breaks, &document.jobs)) {
            Some(Ok(true)) => self.arrive(document),
            Some(Err(cause)) => {
                self.stop();
                self.failure = if let JobError::Failed(cause) = cause { Some(cause) } else { None };
                host.show_pane(RUN_PANE.id);
            }
            _ => {}
        }
        let is_committed = self.form.take_change(&mut self.setup) | self.follow_inputs(document);
        if is_committed && self.run.as_ref().is_some_and(|run| run.setup != self.setup) {
            self.start_again(document, host);
        }
        self.tensor.follow_selection(self.run.as_ref(), document);
    }

    fn commands(&self, document: &Document) -> Vec<UiCommand> {
        self.menu(document)
    }

    fn panes(&self, _: &Document) -> Vec<Pane> {
        vec![RUN_PANE, TENSOR_PANE]
    }

    fn pane(&mut self, id: &str, ui: &mut Ui, document: &mut Document, host: &mut Host) {
        if id == RUN_PANE.id { self.run_pane(ui, document, host) } else { self.tensor_pane(ui, document, host) }
    }

    fn controls(&mut self, ui: &mut Ui, document: &mut Document, host: &mut Host) {
        if self.run.is_some() {
            return;
        }
        for (text, action, hint) in [
            ("▶ Run", DebugAction::Run, "Run the function (F5)"),
            ("Step", DebugAction::Into, "Pause before its first op (F11)"),
        ] {
            if widgets::bar_button(ui, text, hint) {
                self.act(action, document, host);
            }
        }
        if widgets::bar_button(ui, "Run in f16", "Round every float as a GPU does, and find where a NaN begins") {
            self.run_in(Some(Half::F16), document, host);
        }
    }

    fn around_canvas(&mut self, ui: &mut Ui, document: &mut Document, host: &mut Host) {
        if self.run.is_some() {
            let frame = egui::Frame::new().fill(UiPalette::of(ui).chrome).inner_margin(egui::Margin::symmetric(8, 4));
            let panel = egui::Panel::top("debugger").frame(frame).resizable(false).exact_size(34.0);
            panel.show(ui, |ui| ui.horizontal_centered(|ui| self.bar(ui, document, host)));
            self.banner(ui, document, host);
        }
    }

    fn overlays(&self, _: &Document) -> Vec<(&'static str, Arc<Overlay>)> {
        self.state().map(|state| state.overlays.clone()).unwrap_or_default()
    }

    fn source_mark(&self, op: OpId, ui: &Ui, document: &Document) -> Option<SourceMark> {
        let palette = UiPalette::of(ui);
        let op = document.module().op(op).unwrapped().id();
        let is_over = self.state().is_some_and(|state| state.is_over());
        let (icon, colour, wash) = match self.state().map(|state| state.snapshot.state(op)).unwrap_or_default() {
            OpState::Current if is_over => (Some(controls::PLAY), palette.error, 0.2),
            OpState::Current => (Some(controls::PLAY), palette.warning, 0.22),
            OpState::Running => (None, palette.warning, 0.09),
            OpState::Done => (None, palette.good, 0.07),
            OpState::Unknown => (Some(icons::WARNING), palette.warning, 0.0),
            OpState::Dead => (None, palette.weak, 0.16),
            OpState::Unreached => (None, palette.panel, 0.0),
        };
        let gutter = match self.breaks.ops.contains(&op) {
            true => Some((icon.unwrap_or(controls::BREAKPOINT), palette.error)),
            false => icon.map(|icon| (icon, colour)),
        };
        let is_chosen = icon.is_none() && document.selected_op().is_some_and(|chosen| chosen.unwrapped().id() == op);
        let background = (wash > 0.0 && !is_chosen).then(|| colour.gamma_multiply(wash));
        (gutter.is_some() || background.is_some()).then_some(SourceMark { gutter, background })
    }

    fn gutter_clicked(&mut self, op: OpId, document: &mut Document) {
        stopping_place(document.module().op(op)).into_iter().for_each(|op| self.toggle_breakpoint(op, document));
    }

    fn edge_tooltip(&mut self, value: ValueId, ui: &mut Ui, _: &Document) {
        let (Some(run), Some(state)) = (&self.run, self.state()) else { return };
        if state.snapshot.times(value) == 0 {
            return drop(ui.weak("Not computed yet."));
        }
        ui.separator();
        let datum = run.peek(value);
        let stats = state.snapshot.stats(value);
        match &datum {
            Some(Datum::Tensor(tensor)) => _ = ui.monospace(wording::elements(tensor, 8)),
            Some(Datum::Unknown(cause)) => _ = ui.label(wording::unknown(*cause, state)),
            Some(other) => _ = ui.label(wording::preview(Some(other), None, state)),
            None => {}
        }
        if let Some(stats) =
            stats.filter(|stats| (stats.count > 1 || datum.is_none()) && !wording::range(stats).is_empty())
        {
            ui.label(format!("Range {}", wording::range(&stats)));
        }
        controls::caveat(state, ui);
    }

    fn context_menu(&mut self, key: BoxKey, ui: &mut Ui, document: &mut Document, host: &mut Host) {
        let module = document.module().clone();
        let Some((op, place)) = key.as_op().map(|op| module.op(op)).and_then(|op| Some((op, stopping_place(op)?)))
        else {
            return;
        };
        ui.separator();
        if op.is_function() && ui.button("Run this function").clicked() {
            document.inputs.choose_entry(op);
            self.start(RunOrder::Go(Go::Run), document, host);
        }
        if !op.is_function() && ui.button("Run to here").clicked() {
            self.run_to(place, document, host);
        }
        if ui
            .button(if self.breaks.ops.contains(&place) { "Remove the breakpoint" } else { "Set a breakpoint" })
            .clicked()
        {
            self.toggle_breakpoint(place, document);
        }
        if let Some(result) = op.unwrapped().results().find(|result| !result.ty().is_control())
            && ui.button("Supply its value…").clicked()
        {
            self.setup.supplied.entry(result.id()).or_default();
            self.inspect(TensorSubject::Value(result.id()), host);
        }
    }

    fn inspector(&mut self, key: BoxKey, ui: &mut Ui, document: &mut Document, host: &mut Host) {
        let module = document.module().clone();
        let mut values = subject::related(key, &module);
        values.retain(|&value| subject::can_show(value, self.run.as_ref()));
        if let Some(op) = subject::global(key, &module) {
            widgets::section(ui, "Tensors", |ui| {
                self.datum_row(TensorSubject::Global(op), "value", "constant", None, ui, host)
            });
        } else if !values.is_empty() {
            widgets::section(ui, "Tensors", |ui| {
                self.state().into_iter().for_each(|state| controls::caveat(state, ui));
                ui.spacing_mut().item_spacing.y = 0.0;
                values.into_iter().for_each(|value| self.value_row(value, ui, host));
            });
        }
    }
}
