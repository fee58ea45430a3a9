//! The Debugger pane: results, call stack, values, variables, breakpoints, and the setup of the next run.

use eframe::egui::{self, RichText, Ui};
use mlirscope_core::eval::{Datum, NonFiniteKind, NoteKind, OpState};
use mlirscope_core::ir::{Op, Value, ValueId};
use mlirscope_core::ops::Structure;
use mlirscope_core::tensor::Stats;
use mlirscope_core::view::graph::value_type;
use mlirscope_core::wording::counted;

use super::Debugger;
use super::controls::{self, DebugAction};
use super::state::{RunState, is_computed};
use super::subject::TensorSubject;
use super::wording;
use crate::window::context::document::Document;
use crate::window::context::host::Host;
use crate::window::context::icon::Icon;
use crate::window::widgets::inputs::entry_chooser;
use crate::window::widgets::lists::{PAGE, capped, list};
use crate::window::widgets::theme::UiPalette;
use crate::window::widgets::{self, ListRow, icons, section};

/// The values that can be seen from an op, nearest first.
fn in_scope<'a>(op: Op<'a>, state: &'a RunState) -> impl Iterator<Item = Value<'a>> {
    let around = std::iter::once(op).chain(op.ancestors()).take_while(|op| !op.is_function());
    let values = around.filter_map(|op| Some((op, op.block()?))).flat_map(move |(op, block)| {
        let (before, after) = block.op_ids().split_at(block.op_ids().partition_point(|&id| id < op.id()));
        // Only in a graph may an op run before those above it.
        let after = if block.parent().structure() == Structure::Graph { after } else { &[] };
        let has_run = move |id: &&_| matches!(state.snapshot.state(**id), OpState::Done | OpState::Unknown);
        let results =
            before.iter().rev().chain(after).filter(has_run).flat_map(move |&id| op.module().op(id).results());
        results.chain(block.arguments())
    });
    values.filter(|value| is_computed(value) && state.snapshot.times(value.id()) > 0)
}

/// The statistics that the run has already taken of a subject.
fn stats_of(subject: TensorSubject, state: &RunState) -> Option<Stats> {
    state.snapshot.stats(value_of(subject, state)?)
}

fn value_of(subject: TensorSubject, state: &RunState) -> Option<ValueId> {
    Some(match subject {
        TensorSubject::Value(value) => value,
        TensorSubject::Output(index) => {
            let body = state.module().op(state.entry).region(0).filter(|body| body.blocks().len() == 1)?;
            body.entry()?.ops().next_back()?.operand(index)?.id()
        }
        TensorSubject::Resource(_) | TensorSubject::Global(_) => return None,
    })
}

impl Debugger {
    pub(super) fn run_pane(&mut self, ui: &mut Ui, document: &mut Document, host: &mut Host) {
        let Some(runnable) = self.runnable.clone() else { return };
        self.form.update_survey(&runnable, document);
        let entry = match &self.form.survey {
            Some(Ok(survey)) => runnable.module.op(survey.entry),
            Some(Err(cause)) => return widgets::placeholder(ui, format!("Nothing can be run: {cause}.")),
            None => return,
        };
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            self.heading(entry, ui, document, host);
            if let Some(state) = self.state().cloned() {
                self.pause(&state, ui, document, host);
            }
            self.obstacles(ui, document, host);
            // Its id must not change as sections come and go above it, or a field would lose the focus.
            let stable = egui::UiBuilder::new().id(ui.id().with("setup"));
            ui.scope_builder(stable, |ui| {
                section(ui, "Breakpoints", |ui| self.breakpoints(ui, document));

                widgets::inputs::limits(ui, &mut document.inputs);
            });
        });
    }

    fn heading(&mut self, entry: Op, ui: &mut Ui, document: &mut Document, host: &mut Host) {
        let palette = UiPalette::of(ui);
        entry_chooser(ui, entry, &mut document.inputs);
        if entry.arguments().len() > 0 {
            widgets::inputs::summary(ui, self.run.as_ref().map_or(&document.inputs, |run| &run.setup.inputs), host);
        }
        self.state().iter().flat_map(|state| &state.details).for_each(|detail| _ = widgets::note(ui, detail));
        self.precision_row(ui, document, host);
        match &self.run {
            None => {
                _ = ui.horizontal(|ui| {
                    if widgets::primary_button(ui, "Run").on_hover_text("F5").clicked() {
                        self.act(DebugAction::Run, document, host);
                    }
                    if ui.add_sized([0.0, 26.0], egui::Button::new("Step through")).on_hover_text("F11").clicked() {
                        self.act(DebugAction::Into, document, host);
                    }
                })
            }
            Some(run) if run.setup != self.setup && ui.button("Run again with these changes").clicked() => {
                self.start_again(document, host);
            }
            Some(_) => {}
        }
        if let Some(cause) = &self.failure {
            ui.colored_label(palette.error, format!("Cannot start: {cause}"));
        }
    }

    fn pause(&mut self, state: &RunState, ui: &mut Ui, document: &mut Document, host: &mut Host) {
        let module = state.module();
        let palette = UiPalette::of(ui);
        let outputs = state.machine.end().into_iter().flatten().flatten().enumerate();
        let returned = module.op(state.entry).children().last();
        list(ui, "Results", outputs, &mut |ui, (index, datum)| {
            if index == 0 {
                controls::caveat(state, ui);
                ui.add_space(3.0);
            }
            let preview = wording::preview(Some(datum), stats_of(TensorSubject::Output(index), state), state);
            self.datum_row(TensorSubject::Output(index), &state.result_name(index), &preview, Some(datum), ui, host);
        });
        let frames = state
            .stack
            .iter()
            .enumerate()
            .filter(|&(depth, frame)| depth == 0 || module.op(frame.op).unwrapped().id() == frame.op);
        list(ui, "Call stack", frames, &mut |ui, (depth, frame)| {
            let op = module.op(frame.op);
            let turn = wording::turn_of(frame);
            let place = format!("@{}:{}", op.function().and_then(Op::symbol_name).unwrap_or_default(), op.line());
            let icon = if depth == 0 { (controls::PLAY, palette.warning) } else { (icons::OP, palette.weak) };
            let (detail, trailing) = if turn.is_empty() { ("", &*place) } else { (&*turn, "") };
            let row = ListRow {
                text: op.short_name(),
                detail,
                trailing,
                icon: Some(icon),
                selected: depth == self.frame,
                indent: 0.0,
            };
            if row.show(ui).on_hover_text(format!("{} in {place}", op.name())).clicked() {
                self.frame = depth;
                document.reveal(frame.op);
            }
        });
        let op = state.stack.get(self.frame).map(|frame| module.op(frame.op)).or(returned);
        list(ui, "Values", op.into_iter().flat_map(|op| in_scope(op, state)), &mut |ui, value| {
            self.value_row(value, ui, host)
        });
        list(ui, "Variables", state.machine.resources().iter().enumerate(), &mut |ui, (index, resource)| {
            let name =
                if resource.name.is_empty() { format!("{} {index}", resource.kind) } else { resource.name.to_string() };
            let preview = wording::preview(Some(&resource.value), None, state);
            self.datum_row(TensorSubject::Resource(index), &name, &preview, Some(&resource.value), ui, host);
        });
        let obstacles = self.form.survey.iter().flatten().flat_map(|survey| &survey.obstacles);
        let is_listed = |op| obstacles.clone().any(|obstacle| obstacle.op == op);
        let notes = state.machine.notes().filter(|note| note.kind != NoteKind::Unsupported || !is_listed(note.op));
        list(ui, "Notes", notes, &mut |ui, note| {
            let icon = if note.kind == NoteKind::CheckFailed {
                (icons::ERROR, palette.error)
            } else {
                (icons::WARNING, palette.warning)
            };
            remark(module.op(note.op), &note.message, icon, ui, document);
        });
    }

    fn obstacles(&mut self, ui: &mut Ui, document: &mut Document, host: &mut Host) {
        let Some(Ok(survey)) = self.form.survey.take() else { return };
        let module = document.module().clone();
        let warning = UiPalette::of(ui).warning;
        if survey.obstacles.is_empty() && self.run.is_none() {
            widgets::note(ui, "No op is known to be unsupported.");
        }
        let supplied: Vec<_> = self.setup.supplied.keys().map(|&value| module.value(value)).collect();
        let is_obstacle = |op: Op| survey.obstacles.iter().any(|obstacle| obstacle.op == op.id());
        let others = supplied.into_iter().filter(|value| !value.producer().is_some_and(is_obstacle));
        ui.scope_builder(egui::UiBuilder::new().id(ui.id().with("supplied")), |ui| {
            if !survey.obstacles.is_empty() {
                section(ui, &counted(survey.obstacles.len(), "unsupported op"), |ui| {
                    widgets::note(ui, "What depends on these is unknown, unless you supply their values.");
                    capped(ui, "ops", &mut survey.obstacles.iter(), &mut |ui, obstacle| {
                        let op = module.op(obstacle.op);
                        remark(op, &obstacle.message, (icons::WARNING, warning), ui, document);
                        op.results()
                            .filter(is_computed)
                            .take(PAGE)
                            .for_each(|result| self.supply_field(result, ui, host));
                    });
                });
            }
            list(ui, "Supplied values", others, &mut |ui, value| self.supply_field(value, ui, host));
        });
        self.form.survey = Some(Ok(survey));
    }

    pub(super) fn supply_field(&mut self, value: Value, ui: &mut Ui, host: &mut Host) {
        ui.push_id(value.id(), |ui| self.form.supply_field(value, &mut self.setup, ui, host));
    }

    fn breakpoints(&mut self, ui: &mut Ui, document: &mut Document) {
        let module = document.module().clone();
        let palette = UiPalette::of(ui);
        let mut at_non_finite = self.breaks.at_non_finite;
        if widgets::check_box(ui, &mut at_non_finite, "At NaN or infinity").changed() {
            self.change_breaks(document, |breaks| breaks.at_non_finite = at_non_finite);
        }
        if self.breaks.ops.is_empty() {
            widgets::note(ui, "Press F9 on an op, or click left of its line in the source.");
        }
        ui.spacing_mut().item_spacing = egui::Vec2::ZERO;
        capped(ui, "breakpoints", &mut self.breaks.ops.clone().into_iter().map(|op| module.op(op)), &mut |ui, op| {
            ui.horizontal(|ui| {
                let line = format!("line {}", op.line());
                let icon = Some((controls::BREAKPOINT, palette.error));
                let row = ListRow { text: op.name(), trailing: &line, icon, ..ListRow::default() };
                if ui
                    .allocate_ui(egui::vec2(ui.available_width() - 24.0, widgets::ROW_HEIGHT), |ui| row.show(ui))
                    .inner
                    .clicked()
                {
                    document.reveal(op.id());
                }
                if widgets::icon_button(ui, icons::CLOSE, "Remove the breakpoint").clicked() {
                    self.toggle_breakpoint(op.id(), document);
                }
            });
        });
    }

    /// A value's name and what it holds. A click shows it in the Tensor pane.
    pub(super) fn value_row(&mut self, value: Value, ui: &mut Ui, host: &mut Host) {
        let datum = self.run.as_ref().and_then(|run| run.peek(value.id()));
        let preview = match self.state().filter(|state| state.snapshot.times(value.id()) > 0) {
            Some(state) => wording::preview(datum.as_ref(), state.snapshot.stats(value.id()), state),
            None => format!("constant, {}", value_type(value)),
        };
        self.datum_row(TensorSubject::Value(value.id()), &wording::name(value), &preview, datum.as_ref(), ui, host);
    }

    pub(super) fn datum_row(
        &mut self,
        subject: TensorSubject,
        name: &str,
        preview: &str,
        datum: Option<&Datum>,
        ui: &mut Ui,
        host: &mut Host,
    ) {
        let palette = UiPalette::of(ui);
        let non_finite = self.state().and_then(|state| state.snapshot.non_finite(value_of(subject, state)?));
        let icon = match datum {
            Some(Datum::Unknown(_)) => (icons::WARNING, palette.warning),
            _ if non_finite == Some(NonFiniteKind::Nan) => (icons::ERROR, palette.error),
            _ if non_finite == Some(NonFiniteKind::Infinity) => (icons::WARNING, palette.warning),
            _ => (icons::DATA, palette.teal),
        };
        let row = ListRow {
            text: name,
            detail: preview,
            icon: Some(icon),
            selected: self.tensor.shows(subject),
            ..ListRow::default()
        };
        let response = row.show(ui).on_hover_ui(|ui| {
            datum.and_then(Datum::as_tensor).into_iter().for_each(|tensor| _ = ui.weak(tensor.type_text()));
            ui.monospace(format!("{name} = {preview}"));
        });
        if response.clicked() {
            self.inspect(subject, host);
        }
    }
}

fn remark(op: Op, message: &str, icon: (Icon, egui::Color32), ui: &mut Ui, document: &mut Document) {
    let line = format!("line {}", op.line());
    if (ListRow { text: op.name(), trailing: &line, icon: Some(icon), ..ListRow::default() }).show(ui).clicked() {
        document.reveal(op.id());
    }
    ui.label(RichText::new(message).size(11.5).weak());
}
