//! A buffer in the Tensor pane: what it holds at this moment of the run, and the way to its other stores.

use std::sync::Arc;

use eframe::egui::{RichText, Ui};
use mlirscope_core::eval::{BufferState, BufferView, Command as Go, Datum};
use mlirscope_core::wording::grouped;

use super::driver::RunOrder;
use super::state::RunState;
use super::subject::ShownBuffer;
use super::{Debugger, wording};
use crate::window::context::document::Document;
use crate::window::widgets::theme::UiPalette;

fn holes(buffer: &BufferState, state: &RunState) -> String {
    let share = format!("{} of {} elements", grouped(buffer.holes), grouped(buffer.tensor.len()));
    let shown = if buffer.tensor.dtype().is_float() { "NaN" } else { "0" };
    match buffer.spoiled_by {
        Some(cause) => format!("{share} hold no value, and show as {shown}. {}", wording::unknown(cause, state)),
        None => format!("{share} are not written yet, and show as {shown}."),
    }
}

impl Debugger {
    /// Says how the buffer stands, and gives its contents.
    pub(super) fn buffer(
        &mut self,
        view: &Arc<BufferView>,
        state: &RunState,
        ui: &mut Ui,
        document: &mut Document,
    ) -> Option<Datum> {
        self.tensor.buffer.take_if(|shown| !Arc::ptr_eq(&shown.view, view));
        let shown = self.tensor.buffer.get_or_insert_with(|| {
            let state = state.machine.buffer(view);
            ShownBuffer { view: view.clone(), unmarked: state.as_ref().and_then(|it| it.last_element), state }
        });
        let buffer = shown.state.clone()?;
        let module = state.module();
        let small = |text: String| RichText::new(text).size(12.0);
        let mut order = None;
        for (what, op) in [("Freed by", buffer.freed_by), ("Last written by", buffer.last_writer)] {
            let Some(op) = op else { continue };
            ui.horizontal_wrapped(|ui| {
                ui.spacing_mut().interact_size.y = 18.0;
                ui.label(small(what.into()).weak());
                if ui.link(small(module.op(op).mention())).clicked() {
                    document.reveal(op);
                }
            });
        }
        ui.horizontal(|ui| {
            let earlier = buffer.earlier_store.map(Go::GoTo);
            let later = (!state.is_over() && buffer.freed_by.is_none()).then_some(Go::UntilStore(view.id()));
            for (text, command) in [("Previous store", earlier), ("Next store", later)] {
                if ui.add_enabled(command.is_some(), eframe::egui::Button::new(small(text.into()))).clicked() {
                    order = command;
                }
            }
        });
        if buffer.holes > 0 {
            ui.label(small(holes(&buffer, state)).color(UiPalette::of(ui).warning));
        }
        if let Some(command) = order {
            self.tensor.is_awaited = true;
            self.order(RunOrder::Go(command), document);
        }
        Some(buffer.tensor.into())
    }
}
