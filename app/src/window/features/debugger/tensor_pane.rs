//! The Tensor pane: the chosen value with its history, or why it holds no tensor.

use eframe::egui::{self, Align, Layout, RichText, Ui};
use mlirscope_core::eval::{Command as Go, Datum, History, OpState};
use mlirscope_core::ir::{Op, Value};
use mlirscope_core::tensor::Tensor;
use mlirscope_core::view::graph::{BoxKey, value_type};

use super::driver::RunOrder;
use super::run::DebugRun;
use super::setup::Runnable;
use super::state::RunState;
use super::subject::{MOST_RELATED, TensorSubject, can_show, constant_of, related};
use super::{Debugger, controls, history, wording};
use crate::window::context::derived::Derived;
use crate::window::context::document::Document;
use crate::window::context::host::Host;
use crate::window::context::icon::Icon;
use crate::window::context::icon::IconPart::{Closed, Line};
use crate::window::widgets;
use crate::window::widgets::tensor_view::figure;
use crate::window::widgets::theme::{self, UiPalette};

const PIN: Icon =
    &[Closed(&[(6., 2.5), (10., 2.5), (10., 6.5), (12., 9.5), (4., 9.5), (6., 6.5)]), Line(&[(8., 9.5), (8., 14.)])];

impl Debugger {
    pub(super) fn tensor_pane(&mut self, ui: &mut Ui, document: &mut Document, host: &mut Host) {
        let Some(runnable) = self.runnable.clone() else { return };
        let state = self.state().cloned();
        let module = &*runnable.module;
        let outputs = state.iter().filter_map(|state| state.machine.end()).flatten().flatten();
        let resources = state.iter().flat_map(|state| state.machine.resources());
        let found = match self.tensor.subject {
            Some(TensorSubject::Value(value)) => return self.value(module.value(value), &runnable, ui, document, host),
            Some(TensorSubject::Global(op)) => return self.global(module.op(op), ui, document, host),
            Some(TensorSubject::Output(index)) => outputs.into_iter().nth(index).map(|datum| {
                (state.as_ref().map(|state| state.result_name(index)).unwrap_or_default(), "result", datum)
            }),
            Some(TensorSubject::Resource(index)) => {
                resources.into_iter().nth(index).map(|found| (found.name.to_string(), found.kind, &found.value))
            }
            None => None,
        };
        let Some((name, kind, datum)) = found else {
            if self.run.as_ref().is_some_and(DebugRun::is_running_freely) {
                return widgets::placeholder(ui, "Running…");
            }

            return widgets::placeholder(
                ui,
                "Select a constant, or run the function (F5) and select any op, to see its values.",
            );
        };
        self.title(&name, kind, ui);
        self.datum(datum, &name, true, ui, document, host);
    }

    fn global(&mut self, op: Op, ui: &mut Ui, document: &mut Document, host: &mut Host) {
        let name = op.symbol_name().unwrap_or_default();
        self.title(&format!("@{name}"), "as in the file", ui);
        if self.tensor.global.as_ref().is_none_or(|(read, _)| *read != op.id()) {
            let Some(value) = op.attr("value").cloned() else { return };
            let read = move |_: &_| {
                Ok(Tensor::from_attr(&value).map(Datum::from).map_err(|cause| format!("It cannot be read: {cause}.")))
            };
            self.tensor.global = Some((op.id(), Derived::new(usize::MAX, &document.jobs, read)));
        }
        match self.tensor.global.as_mut().and_then(|(_, read)| read.get().cloned()) {
            Some(Ok(datum)) => self.datum(&datum, name, false, ui, document, host),
            Some(Err(cause)) => widgets::placeholder(ui, cause),
            None => {}
        }
    }

    fn title(&mut self, name: &str, kind: &str, ui: &mut Ui) {
        ui.horizontal(|ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                self.tensor.is_pinned ^=
                    widgets::icon_toggle(ui, PIN, "Keep showing this value", self.tensor.is_pinned).clicked();
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    ui.add(egui::Label::new(RichText::new(name).font(theme::bold(15.0))).truncate());
                    ui.add(egui::Label::new(RichText::new(kind).size(12.0).weak()).truncate());
                });
            });
        });
    }

    /// The operands and results of the selected op if `shown` is among them, or else of the op that makes it.
    fn neighbours(&mut self, shown: Value, ui: &mut Ui, document: &Document) {
        let values_of = |op: Op| related(BoxKey::of_op(op.id()), document.module());
        let selected = document.selected_op().filter(|&op| values_of(op).contains(&shown));
        let Some(op) = selected.or(shown.producer()).map(Op::unwrapped) else { return };
        let values = values_of(op);
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = egui::vec2(3.0, 2.0);
            ui.spacing_mut().button_padding = egui::vec2(5.0, 1.0);
            ui.spacing_mut().interact_size.y = 18.0;
            ui.label(RichText::new(op.short_name()).size(11.5).weak());
            let (results, operands): (Vec<Value>, Vec<Value>) =
                values.iter().partition(|value| value.producer() == Some(op));
            for (index, &value) in operands.iter().chain(&results).enumerate() {
                if index == operands.len() {
                    ui.label(RichText::new("→").size(11.5).weak());
                }
                let subject = TensorSubject::Value(value.id());
                let text = RichText::new(wording::name(value)).size(11.5);
                let text = if can_show(value, self.run.as_ref()) { text } else { text.weak() };
                if ui.add(egui::Button::new(text).selected(self.tensor.shows(subject))).clicked() {
                    self.tensor.choose(subject);
                    ui.ctx().request_repaint();
                }
            }
        });
        ui.separator();
    }

    fn value(&mut self, value: Value, runnable: &Runnable, ui: &mut Ui, document: &mut Document, host: &mut Host) {
        let name = wording::name(value);
        let producer = value.producer().map(Op::unwrapped);
        self.neighbours(value, ui, document);
        self.title(&name, producer.map_or("argument", Op::name), ui);
        if self.setup.supplied.contains_key(&value.id()) {
            ui.scope_builder(egui::UiBuilder::new().id(ui.id().with("supply")), |ui| {
                self.supply_field(value, ui, host)
            });
        }
        if !can_show(value, self.run.as_ref()) {
            ui.label(RichText::new(value_type(value)).size(12.0).color(UiPalette::of(ui).teal));
            widgets::placeholder(ui, "Not computed yet.");
            let next = producer.and_then(|op| op.block()?.ops().find(|next| next.id() > op.id()));
            let next = next.or_else(|| value.uses().next().map(|used| used.op)).and_then(super::stopping_place);
            if let Some(op) = next.filter(|_| ui.vertical_centered(|ui| ui.button("Run until it is")).inner.clicked()) {
                self.tensor.is_awaited = true;
                self.run_to(op, document, host);
            }
            return;
        }
        let (datum, answer) = self.tensor.find(value.id(), runnable, self.run.as_ref(), &document.jobs);
        if let Some(history) = answer.as_ref().map(|answer| &answer.history).filter(|history| history.entries.len() > 1)
        {
            self.history(history, ui, document);
        }
        if self.state().zip(producer).is_some_and(|(state, op)| is_stale(op, value, state))
            && self.tensor.past.is_none()
        {
            ui.label(RichText::new("From an earlier iteration, call or replica.").size(11.5).weak());
        }
        let is_of_run =
            constant_of(value).is_none_or(|op| self.state().is_some_and(|state| state.has_replaced(op.id())));
        match datum {
            Some(Ok(datum)) => self.datum(&datum, &name, is_of_run, ui, document, host),
            Some(Err(cause)) => widgets::placeholder(ui, cause),
            None => {}
        }
    }

    fn history(&mut self, history: &History, ui: &mut Ui, document: &Document) {
        let last = history.entries.len() - 1;
        let shown =
            self.tensor.past.map_or(last, |step| history.entries.partition_point(|entry| entry.step < step).min(last));
        let mut chosen = shown;
        history::show(history, &mut chosen, ui);
        if chosen != shown {
            self.tensor.past = (chosen != last).then(|| history.entries[chosen].step);
            ui.ctx().request_repaint();
        }
        if let Some(step) =
            self.tensor.past.filter(|_| ui.link(RichText::new("Go back to this moment").size(12.0)).clicked())
        {
            self.tensor.is_awaited = true;
            self.order(RunOrder::Go(Go::GoTo(step)), document);
        }
    }

    /// `is_of_run` is false for a constant of the file, which owes nothing to made-up inputs.
    fn datum(
        &mut self,
        datum: &Datum,
        name: &str,
        is_of_run: bool,
        ui: &mut Ui,
        document: &mut Document,
        host: &mut Host,
    ) {
        let state = self.state().cloned();
        let mut datum = datum;
        let mut depth = 0;
        if let (Datum::Resource(id), Some(state)) = (datum, &state) {
            widgets::note(ui, format!("What the {} holds now:", wording::preview(Some(datum), None, state)));
            datum = state.machine.resources().get(id.index()).map_or(datum, |resource| &resource.value);
        }
        let contents;
        if let (Datum::Buffer(view), Some(state)) = (datum, &state) {
            contents = self.buffer(view, state, ui, document);
            let Some(contents) = &contents else {
                return widgets::placeholder(ui, "Nothing refers to this buffer any more.");
            };
            datum = contents;
        }
        while let Some(last) = datum.items().len().checked_sub(1) {
            self.tensor.parts.resize(self.tensor.parts.len().max(depth + 1), 0);
            let part = &mut self.tensor.parts[depth];
            *part = last.min(*part);
            ui.horizontal(|ui| {
                let label = widgets::note(ui, format!("{datum}, item"));
                ui.add(egui::Slider::new(part, 0..=last)).labelled_by(label.id);
            });
            datum = &datum.items()[*part];
            depth += 1;
        }
        match (datum, &state) {
            (Datum::Tensor(tensor), _) => {
                ui.horizontal_wrapped(|ui| {
                    ui.spacing_mut().interact_size.y = 18.0;
                    ui.label(RichText::new(tensor.type_text()).size(12.0).color(UiPalette::of(ui).teal));
                    if let Some((&[scale], &[zero])) = tensor.quant().map(|it| (&it.scales[..], &it.zero_points[..])) {
                        let text = format!("scale {}, zero point {zero}", figure(scale, 4));
                        widgets::note(ui, text);
                    }
                    state.iter().filter(|_| is_of_run).for_each(|state| controls::caveat(state, ui));
                });
                self.tensor.view.is_result = matches!(self.tensor.subject, Some(TensorSubject::Output(_)));
                self.tensor.view.show(ui, tensor, name, &document.jobs, host);
                if let Some(element) = self.tensor.buffer.as_mut().and_then(|shown| shown.unmarked.take()) {
                    self.tensor.view.point_at(element);
                    ui.ctx().request_repaint();
                }
            }
            (&Datum::Unknown(cause), Some(state)) => {
                ui.colored_label(UiPalette::of(ui).warning, wording::unknown(cause, state));
                let op = state.module().op(cause);
                if ui.link(format!("Show {}", op.mention())).clicked() {
                    document.reveal(cause);
                }
                for result in op.results().filter(|result| !result.ty().is_control()).take(MOST_RELATED) {
                    if !self.tensor.shows(TensorSubject::Value(result.id()))
                        || !self.setup.supplied.contains_key(&result.id())
                    {
                        ui.scope_builder(egui::UiBuilder::new().id(ui.id().with("supply")), |ui| {
                            self.supply_field(result, ui, host)
                        });
                    }
                }
            }
            (Datum::Dead, _) => widgets::placeholder(ui, "Dead: it lies on a branch that was not taken."),
            (Datum::None, _) => widgets::placeholder(ui, "It holds nothing."),
            (other, _) => _ = widgets::code(ui, other.to_string()),
        }
    }
}

/// Whether the value is left from the last time that its op ran, and the op has yet to run this time.
fn is_stale(op: Op, value: Value, state: &RunState) -> bool {
    let is_ahead = matches!(state.snapshot.state(op.id()), OpState::Unreached | OpState::Current | OpState::Running);
    is_ahead && state.snapshot.times(value.id()) > 0 && !op.is_constant()
}
