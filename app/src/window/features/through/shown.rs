//! The section on screen beside what the compiler made of it: as a second graph, and as a text diff.

use std::sync::Arc;

use eframe::egui::{self, Ui};
use mlirscope_core::analysis::diff::{Diff, Merged, TextLine};
use mlirscope_core::ir::OpId;
use mlirscope_core::view::scene::Overlay;

use super::compiled::Compiled;
use crate::window::context::canvas::CanvasDrawing;
use crate::window::context::document::Document;
use crate::window::context::jobs::Job;
use crate::window::context::plugin::OtherHalf;
use crate::window::widgets;
use crate::window::widgets::beside::{Beside, OtherSide};
use crate::window::widgets::diff_lines;

struct Prepared {
    merged: Merged,
    lines: Vec<TextLine>,
    /// For the document's own graph, and the other; `None` if the diff is of the whole file and not of its module.
    graphs: Option<(Arc<Overlay>, Option<OtherSide>)>,
}

#[derive(Default)]
pub(super) struct ShownSection {
    /// The diff, and the wrong op of its later side.
    subject: Option<(Arc<Diff>, Option<OpId>)>,
    job: Option<Job<Prepared>>,
    prepared: Option<Prepared>,
    beside: Option<Beside>,
}

impl ShownSection {
    pub(super) fn update(&mut self, compiled: Option<&Compiled>, document: &mut Document) {
        let found = compiled.and_then(|compiled| {
            let place = compiled.place_in(document)?;
            let section = &compiled.passage.sections[place];
            let diff = section.diff.clone()?;
            let wrong = compiled.checks[place].get().and_then(|check| check.culprit.as_ref()?.op_in(diff.after()));
            Some((diff, wrong, section.index.is_some()))
        });
        let identity = |diff: &Arc<Diff>, wrong: Option<OpId>| (Arc::as_ptr(diff), wrong);
        if found.as_ref().map(|it| identity(&it.0, it.1)) != self.subject.as_ref().map(|it| identity(&it.0, it.1)) {
            if found.as_ref().zip(self.subject.as_ref()).is_none_or(|(new, old)| !Arc::ptr_eq(&new.0, &old.0)) {
                *self = Self::default();
            }
            if let Some((diff, wrong, is_module)) = found {
                self.prepare(diff, wrong, is_module, document);
            }
        }
        if let Some(Ok(mut prepared)) = Job::finished(&mut self.job) {
            let other = prepared.graphs.as_mut().and_then(|graphs| graphs.1.take());
            self.beside = other.map(|other| Beside::new(other, document));
            self.prepared = Some(prepared);
        }
        self.beside.iter_mut().for_each(|beside| beside.update(document));
    }

    fn prepare(&mut self, diff: Arc<Diff>, wrong: Option<OpId>, is_module: bool, document: &Document) {
        let view = document.canvas.view().clone();
        self.subject = Some((diff.clone(), wrong));
        self.job = Some(document.jobs.spawn("Laying out", move |progress| {
            let merged = Merged::new(diff.clone());
            let mut graphs = None;
            if is_module {
                let [before, mut after] = diff.overlays("After");
                wrong.into_iter().for_each(|op| after.mark_culprit(op));
                let drawing =
                    CanvasDrawing::new(diff.after().clone(), &view.map(|op| diff.follow(op)), None, progress)?;
                let other = OtherSide { drawing, overlay: Arc::new(after), diff, is_later: true };
                graphs = Some((Arc::new(before), Some(other)));
            }
            Ok(Prepared { lines: merged.text(Merged::USUAL_CONTEXT), merged, graphs })
        }));
    }

    pub(super) fn overlay(&self) -> Option<Arc<Overlay>> {
        Some(self.prepared.as_ref()?.graphs.as_ref()?.0.clone())
    }

    pub(super) fn for_export(&self) -> Option<OtherHalf> {
        self.beside.as_ref().map(Beside::for_export)
    }

    pub(super) fn beside(&mut self, ui: &mut Ui, document: &mut Document) {
        self.beside.iter_mut().for_each(|beside| beside.show(ui, document));
    }

    /// Selects an op of the compiler's output.
    pub(super) fn reveal(&mut self, op: OpId, document: &mut Document) {
        self.beside.iter_mut().for_each(|beside| beside.reveal(op, document));
    }

    pub(super) fn text(&mut self, compiled: Option<&Compiled>, ui: &mut Ui, document: &mut Document) {
        let Some(Prepared { merged, lines, graphs }) = &self.prepared else {
            let has_run = compiled.is_some_and(|compiled| compiled.place_in(document).is_some()) && self.job.is_none();
            return widgets::placeholder(
                ui,
                if has_run { "The compiler printed nothing for this section." } else { "" },
            );
        };
        let diff = merged.diff();
        ui.horizontal(|ui| {
            widgets::note(ui, diff.counts().to_string());
            if ui.add(egui::Button::new("Copy the output").small()).clicked() {
                ui.ctx().copy_text(diff.after().source().slice(diff.after().span()).trim().to_owned());
            }
        });
        let own = document.selected_op().filter(|_| graphs.is_some()).and_then(|op| merged.of_before(op.id()));
        let selected = own.or_else(|| merged.of_after(self.beside.as_ref()?.selected()?));
        let Some(op) = diff_lines::show(lines, selected, document.module_number().0, ui) else { return };
        match (merged.in_before(op), merged.in_after(op)) {
            (Some(old), _) if graphs.is_some() => document.reveal(old),
            (_, Some(new)) => self.reveal(new, document),
            _ => {}
        }
    }
}
