//! Stepping through a function and inspecting its tensors.
//!
//! A [`RunSetup`] starts a [`DebugRun`], whose worker describes each pause as a [`RunState`]. Only that is drawn.

mod buffer;
mod controls;
mod driver;
mod form;
mod history;
mod hooks;
mod overlays;
mod precision;
mod run;
mod run_pane;
mod setup;
mod state;
mod subject;
mod tensor_pane;
mod wording;

use std::collections::BTreeSet;
use std::sync::Arc;

use driver::{Breaks, RunOrder};
use form::SetupForm;
use mlirscope_core::analysis::diff::Diff;
use mlirscope_core::eval::Command as Go;
use mlirscope_core::ir::{Module, Op, OpId};
use run::DebugRun;
use setup::{RunSetup, Runnable};
use state::RunState;
use subject::{Inspection, TensorSubject};

use crate::window::context::document::Document;
use crate::window::context::host::Host;
use crate::window::context::jobs::Job;
use crate::window::context::pane::{Pane, PanePlace};
use crate::window::context::plugin::Plugin;

const RUN_PANE: Pane = Pane { id: "debugger", title: "Debugger", place: PanePlace::Left };
const TENSOR_PANE: Pane = Pane { id: "tensor", title: "Tensor", place: PanePlace::Right };

pub(crate) fn plugin() -> Box<dyn Plugin> {
    Box::<Debugger>::default()
}

#[derive(Default)]
struct Debugger {
    /// The module on screen, which every id here belongs to.
    runnable: Option<Runnable>,
    setup: RunSetup,
    form: SetupForm,
    breaks: Breaks,
    /// Breakpoints of an earlier module, and the job that finds them in this one.
    stranded: Option<(Arc<Module>, BTreeSet<OpId>)>,
    carrying: Option<Job<BTreeSet<OpId>>>,
    run: Option<DebugRun>,
    /// Why the last run could not start.
    failure: Option<String>,
    /// Which frame of the call stack has its values listed.
    frame: usize,
    /// Where the step slider is while it is dragged.
    scrubbed: Option<u64>,
    tensor: Inspection,
}

/// The op at which a run pauses for this one: the first of a function, or the only one of an island.
fn stopping_place(op: Op<'_>) -> Option<OpId> {
    let op = if op.is_function() { op.children().next()? } else { op };
    op.function().map(|_| op.unwrapped().id())
}

impl Debugger {
    fn state(&self) -> Option<&Arc<RunState>> {
        self.run.as_ref()?.state.as_ref()
    }

    fn start(&mut self, order: RunOrder, document: &mut Document, host: &mut Host) {
        self.follow_inputs(document);
        let Some(runnable) = &self.runnable else { return };
        if self.run.is_none() {
            document.overlay = document
                .overlay
                .filter(|&chosen| [overlays::RANGE, overlays::HEADROOM].contains(&chosen))
                .or(Some(overlays::PROGRESS));
            [RUN_PANE, TENSOR_PANE].iter().for_each(|pane| host.show_pane(pane.id));
        }
        self.tensor.forget();
        self.run = Some(DebugRun::start(runnable, &self.setup, order, &self.breaks, &document.jobs));
        self.failure = None;
    }

    /// Takes up the document's inputs, and says whether the user has finished a change. Another function ends the run.
    fn follow_inputs(&mut self, document: &Document) -> bool {
        let is_committed = document.inputs.supersedes(&self.setup.inputs);
        if document.inputs.entry != self.setup.inputs.entry {
            self.stop();
            self.setup.supplied.clear();
        }
        if document.inputs != self.setup.inputs {
            self.setup.inputs = document.inputs.clone();
            self.failure = None;
        }
        is_committed
    }

    /// Makes the run again from the present setup, as far as it had come.
    fn start_again(&mut self, document: &mut Document, host: &mut Host) {
        let step = self.state().filter(|state| !state.is_over()).map(|state| state.machine.steps());
        self.start(RunOrder::Go(step.map_or(Go::Run, Go::GoTo)), document, host);
    }

    fn stop(&mut self) {
        self.run = None;
        self.tensor.forget();
    }

    fn order(&mut self, order: RunOrder, document: &Document) {
        self.tensor.stop_asking();
        self.run.iter_mut().for_each(|run| run.order(order, &self.breaks, &document.jobs));
    }

    fn run_to(&mut self, op: OpId, document: &mut Document, host: &mut Host) {
        match self.state() {
            Some(state) if !state.is_over() => self.order(RunOrder::Go(Go::RunTo(op)), document),
            _ => self.start(RunOrder::Go(Go::RunTo(op)), document, host),
        }
    }

    fn change_breaks(&mut self, document: &Document, change: impl FnOnce(&mut Breaks)) {
        change(&mut self.breaks);
        self.order(RunOrder::Stay, document);
    }

    fn toggle_breakpoint(&mut self, op: OpId, document: &Document) {
        self.change_breaks(document, |breaks| _ = breaks.ops.remove(&op) || breaks.ops.insert(op));
    }

    fn inspect(&mut self, subject: TensorSubject, host: &mut Host) {
        self.tensor.choose(subject);
        host.show_pane(TENSOR_PANE.id);
    }

    /// A reload, or another step of a pass dump. Breakpoints follow their ops, and the inputs stay.
    fn change_module(&mut self, document: &Document, host: &mut Host) {
        let new = document.module().clone();
        let Some(old) = self.runnable.replace(Runnable::new(new.clone())) else { return };
        if self.run.take().is_some() {
            host.notify("The module changed, so its run has ended. F5 runs the new one.");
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
        let output =
            (has_outputs && state.non_finite_spot().and(state.focus).is_none()).then_some(TensorSubject::Output(0));
        self.tensor.arrive(output.or(state.focus.map(TensorSubject::Value)), document);
    }
}
