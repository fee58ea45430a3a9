//! Stepping through a function and inspecting its tensors.
//!
//! A [`Setup`] starts a [`Run`], whose worker describes each pause as a [`State`]. All that is drawn comes from that.

mod controls;
mod driver;
mod form;
mod history;
mod overlays;
mod run;
mod run_pane;
mod setup;
mod subject;
mod tensor_pane;
pub mod tensor_view;
mod wording;

use std::collections::BTreeSet;
use std::sync::Arc;

use controls::Action;
use driver::{Breaks, Order, State};
use eframe::egui::{self, Ui};
use form::Form;
use mlirscope_core::analysis::diff::Diff;
use mlirscope_core::eval::{Command as Go, Datum, OpState, Pause};
use mlirscope_core::ir::{Module, Op, OpId, ValueId};
use mlirscope_core::view::graph::BoxKey;
use mlirscope_core::view::scene::Overlay;
use run::Run;
pub(super) use setup::inputs_beside;
use setup::{Runnable, Setup};
use subject::{Inspection, Subject};

use super::command::Command;
use super::document::Document;
use super::jobs::{Job, JobError};
use super::panes::unwrapped;
use super::plugin::{Pane, Place, Plugin, SourceMark};
use super::shell::Shell;
use super::theme::Palette;
use super::{icons, widgets};

const RUN_PANE: Pane = Pane { id: "debugger", title: "Debugger", place: Place::Left };
const TENSOR_PANE: Pane = Pane { id: "tensor", title: "Tensor", place: Place::Right };
/// How many of an op's results, and of its operands, are listed.
const MOST_RELATED: usize = 8;

pub(super) fn plugin() -> Box<dyn Plugin> {
    Box::<Debugger>::default()
}

#[derive(Default)]
struct Debugger {
    /// The module on screen, which every id here belongs to.
    runnable: Option<Runnable>,
    setup: Setup,
    form: Form,
    breaks: Breaks,
    /// Breakpoints of an earlier module, and the job that finds them in this one.
    stranded: Option<(Arc<Module>, BTreeSet<OpId>)>,
    carrying: Option<Job<BTreeSet<OpId>>>,
    run: Option<Run>,
    /// Why the last run could not start.
    failure: Option<String>,
    /// Which frame of the call stack has its values listed.
    frame: usize,
    /// Where the step slider is while it is dragged.
    scrubbed: Option<u64>,
    tensor: Inspection,
    /// The colours of the last frame, for the hook that is given no `Ui`.
    palette: Option<&'static Palette>,
}

/// The op at which a run pauses for this one: the first of a function, or the only one of an island.
fn stopping_place(op: Op<'_>) -> Option<OpId> {
    let op = if op.is_function() { op.children().next()? } else { op };
    op.function().map(|_| unwrapped(op).id())
}

impl Debugger {
    fn state(&self) -> Option<&Arc<State>> {
        self.run.as_ref()?.state.as_ref()
    }

    fn start(&mut self, order: Order, document: &mut Document, shell: &mut Shell) {
        let Some(runnable) = &self.runnable else { return };
        if self.run.is_none() {
            document.overlay =
                document.overlay.filter(|&chosen| chosen == overlays::RANGE).or(Some(overlays::PROGRESS));
            [RUN_PANE, TENSOR_PANE].iter().for_each(|pane| shell.show_pane(pane.id));
        }
        self.tensor.forget();
        (self.run, self.failure) = (Some(Run::start(runnable, &self.setup, order, &self.breaks, &document.jobs)), None);
    }

    /// Makes the run again from the present setup, as far as it had come.
    fn start_again(&mut self, document: &mut Document, shell: &mut Shell) {
        let step = self.state().filter(|state| !state.is_over()).map(|state| state.machine.steps());
        self.start(Order::Go(step.map_or(Go::Run, Go::GoTo)), document, shell);
    }

    fn stop(&mut self) {
        self.run = None;
        self.tensor.forget();
    }

    fn order(&mut self, order: Order, document: &Document) {
        self.tensor.stop_asking();
        self.run.iter_mut().for_each(|run| run.order(order, &self.breaks, &document.jobs));
    }

    fn run_to(&mut self, op: OpId, document: &mut Document, shell: &mut Shell) {
        match self.state() {
            Some(state) if !state.is_over() => self.order(Order::Go(Go::RunTo(op)), document),
            _ => self.start(Order::Go(Go::RunTo(op)), document, shell),
        }
    }

    fn change_breaks(&mut self, document: &Document, change: impl FnOnce(&mut Breaks)) {
        change(&mut self.breaks);
        self.order(Order::Stay, document);
    }

    fn toggle_breakpoint(&mut self, op: OpId, document: &Document) {
        self.change_breaks(document, |breaks| _ = breaks.ops.remove(&op) || breaks.ops.insert(op));
    }

    fn inspect(&mut self, subject: Subject, shell: &mut Shell) {
        self.tensor.choose(subject);
        shell.show_pane(TENSOR_PANE.id);
    }

    /// A reload, or another step of a pass dump. Breakpoints follow their ops, and the inputs stay.
    fn change_module(&mut self, document: &Document, shell: &mut Shell) {
        let new = document.module().clone();
        let Some(old) = self.runnable.replace(Runnable::new(new.clone())) else { return };
        if self.run.take().is_some() {
            shell.notify("The module changed, so its run has ended. F5 runs the new one.");
        }
        (self.form, self.tensor, self.failure) = Default::default();
        self.setup.supplied.clear();
        let ops = std::mem::take(&mut self.breaks.ops);
        self.stranded = self.stranded.take().or((!ops.is_empty()).then_some((old.module, ops)));
        self.carrying = self.stranded.clone().map(|(old, ops)| {
            document.jobs.spawn("Moving breakpoints", move |_| {
                let diff = Diff::new(old, new);
                Ok(ops.into_iter().filter_map(|op| stopping_place(diff.after().op(diff.follow(op)?))).collect())
            })
        });
    }

    fn arrive(&mut self, document: &mut Document) {
        let Some(state) = self.state().cloned() else { return };
        self.frame = 0;
        state.spot().into_iter().for_each(|op| document.reveal(op));
        let has_outputs = matches!(state.machine.end(), Some(Ok(outputs)) if !outputs.is_empty());
        let output = (has_outputs && !matches!(state.pause, Pause::NonFinite(_))).then_some(Subject::Output(0));
        self.tensor.arrive(output.or(state.focus.map(Subject::Value)), document);
    }
}

impl Plugin for Debugger {
    fn update(&mut self, document: &mut Document, shell: &mut Shell) {
        if self.runnable.as_ref().is_none_or(|runnable| !Arc::ptr_eq(&runnable.module, document.module())) {
            self.change_module(document, shell);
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
                shell.show_pane(RUN_PANE.id);
            }
            _ => {}
        }
        if self.form.take_change(&mut self.setup) && self.run.as_ref().is_some_and(|run| run.setup != self.setup) {
            self.start_again(document, shell);
        }
        self.tensor.follow_selection(self.run.as_ref(), document);
    }

    fn commands(&self, document: &Document) -> Vec<Command> {
        self.menu(document)
    }

    fn panes(&self, _: &Document) -> Vec<Pane> {
        vec![RUN_PANE, TENSOR_PANE]
    }

    fn pane(&mut self, id: &str, ui: &mut Ui, document: &mut Document, shell: &mut Shell) {
        if id == RUN_PANE.id { self.run_pane(ui, document, shell) } else { self.tensor_pane(ui, document, shell) }
    }

    fn controls(&mut self, ui: &mut Ui, document: &mut Document, shell: &mut Shell) {
        self.palette = Some(Palette::of(ui));
        if self.run.is_some() {
            return;
        }
        for (text, action, hint) in
            [("▶ Run", Action::Run, "Run the function (F5)"), ("Step", Action::Into, "Pause before its first op (F11)")]
        {
            let button = egui::Button::new(egui::RichText::new(text).size(12.0)).frame_when_inactive(false);
            if ui.add(button).on_hover_text(hint).clicked() {
                self.act(action, document, shell);
            }
        }
    }

    fn around_canvas(&mut self, ui: &mut Ui, document: &mut Document, shell: &mut Shell) {
        if self.run.is_some() {
            let frame = egui::Frame::new().fill(Palette::of(ui).chrome).inner_margin(egui::Margin::symmetric(8, 4));
            let panel = egui::Panel::top("debugger").frame(frame).resizable(false).exact_size(34.0);
            panel.show(ui, |ui| ui.horizontal_centered(|ui| self.bar(ui, document, shell)));
        }
    }

    fn overlays(&self, _: &Document) -> Vec<(&'static str, Arc<Overlay>)> {
        self.state().map(|state| state.overlays.clone()).unwrap_or_default()
    }

    fn source_mark(&self, op: OpId, document: &Document) -> Option<SourceMark> {
        let (palette, op) = (self.palette?, unwrapped(document.module().op(op)).id());
        let is_over = self.state().is_some_and(|state| state.is_over());
        let (icon, colour, wash) = match self.state().map(|state| state.snapshot.state(op)).unwrap_or_default() {
            OpState::Current if is_over => (Some(controls::PLAY), palette.error, 0.2),
            OpState::Current => (Some(controls::PLAY), palette.warning, 0.22),
            OpState::Running => (None, palette.warning, 0.09),
            OpState::Done => (None, palette.good, 0.07),
            OpState::Unknown => (Some(icons::WARNING), palette.warning, 0.0),
            OpState::Dead => (None, palette.weak, 0.16),
            _ => (None, palette.panel, 0.0),
        };
        let gutter = match self.breaks.ops.contains(&op) {
            true => Some((icon.unwrap_or(controls::BREAKPOINT), palette.error)),
            false => icon.map(|icon| (icon, colour)),
        };
        let is_chosen = icon.is_none() && document.selected_op().is_some_and(|chosen| unwrapped(chosen).id() == op);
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
        let (datum, stats) = (run.peek(value), state.snapshot.stats(value));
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

    fn context_menu(&mut self, key: BoxKey, ui: &mut Ui, document: &mut Document, shell: &mut Shell) {
        let module = document.module().clone();
        let Some((op, place)) = key.as_op().map(|op| module.op(op)).and_then(|op| Some((op, stopping_place(op)?)))
        else {
            return;
        };
        ui.separator();
        if let Some(name) = op.symbol_name().filter(|_| op.is_function())
            && ui.button("Run this function").clicked()
        {
            self.setup.choose_entry(name);
            self.start(Order::Go(Go::Run), document, shell);
        }
        if !op.is_function() && ui.button("Run to here").clicked() {
            self.run_to(place, document, shell);
        }
        if ui
            .button(if self.breaks.ops.contains(&place) { "Remove the breakpoint" } else { "Set a breakpoint" })
            .clicked()
        {
            self.toggle_breakpoint(place, document);
        }
        if let Some(result) = unwrapped(op).results().find(|result| !result.ty().is_control())
            && ui.button("Supply its value…").clicked()
        {
            self.setup.supplied.entry(result.id()).or_default();
            self.inspect(Subject::Value(result.id()), shell);
        }
    }

    fn inspector(&mut self, key: BoxKey, ui: &mut Ui, document: &mut Document, shell: &mut Shell) {
        let module = document.module().clone();
        let mut values = subject::related(key, &module);
        values.retain(|&value| subject::can_show(value, self.run.as_ref()));
        if let Some(op) = subject::global(key, &module) {
            widgets::section(ui, "Tensors", |ui| {
                self.datum_row(Subject::Global(op), "value", "constant", None, ui, shell)
            });
        } else if !values.is_empty() {
            widgets::section(ui, "Tensors", |ui| {
                self.state().into_iter().for_each(|state| controls::caveat(state, ui));
                ui.spacing_mut().item_spacing.y = 0.0;
                values.into_iter().for_each(|value| self.value_row(value, ui, shell));
            });
        }
    }
}
