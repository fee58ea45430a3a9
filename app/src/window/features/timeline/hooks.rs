//! Where the timeline joins the window: its panes, strip, overlay and marks.

use std::sync::Arc;

use eframe::egui::Ui;
use mlirscope_core::analysis::diff::Change;
use mlirscope_core::analysis::dump::Dump;
use mlirscope_core::ir::{Op, OpId};
use mlirscope_core::view::graph::{BoxKey, ViewScope};
use mlirscope_core::view::scene::Overlay;

use super::{
    BISECT, OVERLAY, OpenDump, PASSES, TENSORS, TEXT, Timeline, bisect, commands, details, labels, lists, strip,
};
use crate::window::context::command::UiCommand;
use crate::window::context::document::Document;
use crate::window::context::host::{Host, HostMessage, PathAnswer};
use crate::window::context::inputs::inputs_beside;
use crate::window::context::origin::DocumentOrigin;
use crate::window::context::pane::Pane;
use crate::window::context::plugin::{OtherHalf, Plugin, SourceMark};

impl Plugin for Timeline {
    fn update(&mut self, document: &mut Document, host: &mut Host) {
        if let Some(other) = self.other_file.as_ref().and_then(PathAnswer::take) {
            host.open(DocumentOrigin::Paths([document.origin.files(), &[other]].concat()));
            if let ViewScope::Box(key) = document.canvas.view().scope
                && let Some(name) = document.module().op(key.op()).function().and_then(Op::symbol_name)
            {
                host.send(HostMessage::Focus(name.into()));
            }
        }
        let dump = document.claim.clone().and_then(|claim| claim.downcast::<Dump>().ok());
        match dump {
            Some(dump) if self.open.as_ref().is_none_or(|open| !Arc::ptr_eq(&open.dump, &dump)) => {
                if self.open.is_none() {
                    document.overlay = Some(OVERLAY);
                    host.show_pane(PASSES.id);
                    document.inputs.archive = document.inputs.archive.take().or(inputs_beside(document.origin.files()));
                }
                if let [first, rest @ ..] = dump.left_out() {
                    let more = if rest.is_empty() { String::new() } else { format!(" (and {} more)", rest.len()) };
                    host.notify(format!("Left out: {first}{more}"));
                }
                let mut open = OpenDump::new(dump, document, self.open.take());
                open.order(document, None);
                self.open = Some(open);
            }
            Some(_) => self.open.iter_mut().for_each(|open| open.update(document, host)),
            None => self.open = None,
        }
    }

    fn commands(&self, document: &Document) -> Vec<UiCommand> {
        commands::all(self, document)
    }

    fn panes(&self, _: &Document) -> Vec<Pane> {
        let Some(open) = &self.open else { return Vec::new() };
        [PASSES, TEXT, BISECT].into_iter().chain(open.bisector.has_tensors().then_some(TENSORS)).collect()
    }

    fn pane(&mut self, id: &str, ui: &mut Ui, document: &mut Document, host: &mut Host) {
        let Some(open) = &mut self.open else { return };
        match id {
            _ if id == PASSES.id => lists::passes(open, ui),
            _ if id == TEXT.id => lists::text(open, ui, document),
            _ if id == TENSORS.id => open.bisector.tensors(ui, document, host),
            _ => bisect::pane(open, ui, document, host),
        }
    }

    fn around_panes(&mut self, ui: &mut Ui, document: &mut Document, host: &mut Host) {
        self.open.iter_mut().for_each(|open| strip::show(open, ui, document, host));
    }

    fn around_canvas(&mut self, ui: &mut Ui, document: &mut Document, _: &mut Host) {
        let Some(open) = &mut self.open else { return };
        strip::banners(open, ui);
        open.beside.iter_mut().for_each(|beside| beside.show(ui, document));
    }

    fn other_half(&self) -> Option<OtherHalf> {
        Some(self.open.as_ref()?.beside.as_ref()?.for_export())
    }

    fn overlays(&self, _: &Document) -> Vec<(&'static str, Arc<Overlay>)> {
        self.open.iter().filter_map(|open| Some((OVERLAY, open.stage.overlay.clone()?))).collect()
    }

    fn source_mark(&self, op: OpId, ui: &Ui, _: &Document) -> Option<SourceMark> {
        let stage = &self.open.as_ref()?.stage;
        let change = stage.comparison.as_ref()?.merged.change(stage.in_merged(op)?);
        let tint = labels::colour(ui, change);
        (change != Change::Same).then(|| SourceMark { background: Some(tint.gamma_multiply(0.12)), gutter: None })
    }

    fn inspector(&mut self, key: BoxKey, ui: &mut Ui, document: &mut Document, _: &mut Host) {
        if let Some((open, op)) = self.open.as_mut().zip(key.as_op()) {
            details::show(open, op, ui, document);
        }
    }
}
