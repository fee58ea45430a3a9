//! Everything that is worked out for one place on the timeline. Runs on a worker, and knows no widget.

use std::sync::{Arc, Weak};

use mlirscope_core::Progress;
use mlirscope_core::analysis::diff::{Diff, Merged, TextLine};
use mlirscope_core::analysis::dump::{Dump, Standing};
use mlirscope_core::ir::{Module, OpId};
use mlirscope_core::view::graph::{Grouping, View};
use mlirscope_core::view::scene::Overlay;

use super::labels::short_title;
use crate::window::context::canvas::{CanvasDrawing, Swap};
use crate::window::context::jobs::JobError;
use crate::window::widgets::beside::OtherSide;

/// Unless the user says, a diff of fewer ops than this is shown whole.
const FEWEST_FOLDED: usize = 60;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum DiffMode {
    /// The module as it stood, with what is new in it marked.
    #[default]
    Snapshot,
    Merged,
    SideBySide,
}

impl DiffMode {
    pub(super) const ALL: [Self; 3] = [Self::Snapshot, Self::Merged, Self::SideBySide];

    pub(super) fn title(self) -> &'static str {
        ["Snapshot", "Merged diff", "Side by side"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Request {
    pub at: usize,
    /// What to compare with, if not the previous snapshot.
    pub base: Option<usize>,
    pub mode: DiffMode,
    pub folds: Option<bool>,
    /// The snapshot and the op that bisecting blames.
    pub wrong: Option<(usize, OpId)>,
}

impl Request {
    /// A dump may be shorter when it is read again.
    pub(super) fn within(self, count: usize) -> Self {
        Self { at: self.at.min(count - 1), base: self.base.filter(|&base| base < count), ..self }
    }
}

pub(super) struct PassChanges {
    pub base: usize,
    pub merged: Merged,
    /// What the diff could not compare.
    pub caveats: Vec<String>,
    /// Ops of the merged graph, for next and previous change.
    pub stops: Vec<OpId>,
    pub text: Vec<TextLine>,
}

pub(super) struct Stage {
    /// Weak, so that a log that is read again is not held twice.
    dump: Weak<Dump>,
    pub request: Request,
    pub snapshot: Arc<Module>,
    pub comparison: Option<PassChanges>,
    /// `None` with nothing to compare with, so that the ops keep their usual colours.
    pub overlay: Option<Arc<Overlay>>,
    pub is_folded: bool,
    pub standing: Standing,
    /// Why the snapshot cannot be shown, so that the last one still is.
    pub problem: Option<String>,
}

pub(super) struct Staged {
    pub stage: Stage,
    /// The left half of side by side.
    pub before: Option<OtherSide>,
    /// The op that was selected before a pass removed it, if it is here.
    pub found: Option<OpId>,
}

impl Stage {
    pub(super) fn bare(dump: &Arc<Dump>, snapshot: Arc<Module>, request: Request) -> Self {
        let dump = Arc::downgrade(dump);
        let standing = Standing::Whole;
        Self { dump, request, snapshot, comparison: None, overlay: None, is_folded: false, standing, problem: None }
    }

    pub(super) fn is_of(&self, dump: &Arc<Dump>) -> bool {
        self.dump.as_ptr() == Arc::as_ptr(dump)
    }

    pub(super) fn has_changes(&self) -> bool {
        self.comparison.as_ref().is_some_and(|comparison| !comparison.stops.is_empty())
    }

    /// The merged graph, if that is what the canvas shows.
    fn drawn_merged(&self) -> Option<&Merged> {
        self.comparison.as_ref().map(|it| &it.merged).filter(|_| self.request.mode == DiffMode::Merged)
    }

    pub(super) fn shown(&self) -> &Arc<Module> {
        self.drawn_merged().map_or(&self.snapshot, Merged::module)
    }

    /// These four turn an op on screen into one of the snapshot or of the merged graph, and back.
    pub(super) fn in_snapshot(&self, shown: OpId) -> Option<OpId> {
        self.drawn_merged().map_or(Some(shown), |merged| merged.in_after(shown))
    }

    pub(super) fn of_snapshot(&self, op: OpId) -> Option<OpId> {
        self.drawn_merged().map_or(Some(op), |merged| merged.of_after(op))
    }

    pub(super) fn in_merged(&self, shown: OpId) -> Option<OpId> {
        if self.drawn_merged().is_some() { Some(shown) } else { self.comparison.as_ref()?.merged.of_after(shown) }
    }

    pub(super) fn of_merged(&self, op: OpId) -> Option<OpId> {
        if self.drawn_merged().is_some() { Some(op) } else { self.comparison.as_ref()?.merged.in_after(op) }
    }

    fn diff_from(&self, module: &Arc<Module>) -> Option<&Arc<Diff>> {
        self.comparison.as_ref().map(|it| it.merged.diff()).filter(|diff| Arc::ptr_eq(diff.before(), module))
    }

    /// For each op that this stage has on screen, what `next` shows for it.
    fn counterparts(&self, next: &Self) -> Vec<Option<OpId>> {
        let is_same = Arc::ptr_eq(&self.snapshot, &next.snapshot);
        let forwards = next.diff_from(&self.snapshot);
        let backwards = self.diff_from(&next.snapshot);
        let jump = (!is_same && forwards.or(backwards).is_none())
            .then(|| Diff::new(self.snapshot.clone(), next.snapshot.clone()));
        let follow = |op: OpId| match (forwards.map(|it| &**it).or(jump.as_ref()), backwards) {
            _ if is_same => Some(op),
            (Some(diff), _) => diff.follow(op),
            (None, diff) => diff?.follow_back(op),
        };
        let counterpart = |shown: OpId| match self.in_snapshot(shown) {
            Some(op) => {
                follow(op).map_or_else(|| forwards.and(next.drawn_merged())?.of_before(op), |op| next.of_snapshot(op))
            }
            None => {
                let merged = self.drawn_merged()?;
                let removed = merged.in_before(shown)?;
                let still_removed =
                    || next.diff_from(merged.diff().before()).and(next.drawn_merged())?.of_before(removed);
                if backwards.is_some() { next.of_snapshot(removed) } else { still_removed() }
            }
        };
        self.shown().ops().map(|op| counterpart(op.id())).collect()
    }
}

pub(super) struct StageOrder {
    pub dump: Arc<Dump>,
    pub request: Request,
    pub from: Arc<Stage>,
    pub view: View,
    /// An op of the snapshot to select, or one of the merged graph.
    pub reveal: Option<OpId>,
    pub reveal_merged: Option<OpId>,
    pub lost: Option<(Arc<Module>, OpId)>,
}

impl StageOrder {
    fn compare(&self, snapshot: &Arc<Module>) -> Option<PassChanges> {
        let base = self.request.base.or(self.dump.previous(self.request.at))?;
        let merged = Merged::new(Arc::new(Diff::new(self.dump.module(base).ok()?, snapshot.clone())));
        let caveats = merged.diff().caveats();
        Some(PassChanges {
            base,
            caveats,
            stops: merged.changed_ops(),
            text: merged.text(Merged::USUAL_CONTEXT),
            merged,
        })
    }

    /// An exported picture has only this to say which pass it shows.
    fn title(&self, base: usize) -> String {
        let at = self.request.at;
        let snapshots = self.dump.snapshots();
        let author = self.dump.author(at, None).filter(|_| self.dump.previous(at) == Some(base));
        match author.map(|author| &snapshots[author]).filter(|author| author.pass.is_some()) {
            Some(author) => Dump::step_title(short_title(author), base, at),
            None => format!("Snapshot {} → {}", base + 1, at + 1),
        }
    }

    /// Also gives the overlay of what the snapshot is compared with.
    fn stage(&self) -> (Stage, Option<Overlay>) {
        let Request { at, mode, folds, wrong, .. } = self.request;
        let mut stage = match self.dump.module(at) {
            Ok(snapshot) => {
                Stage { comparison: self.compare(&snapshot), ..Stage::bare(&self.dump, snapshot, self.request) }
            }
            Err(cause) => Stage {
                problem: Some(cause.to_string()),
                ..Stage::bare(&self.dump, self.from.snapshot.clone(), self.request)
            },
        };
        stage.standing = self.dump.standing(at);
        let Some(PassChanges { base, merged, .. }) = &stage.comparison else { return (stage, None) };
        let title = self.title(*base);
        let (mut overlay, before) = if mode == DiffMode::Merged {
            (merged.overlay(&title), None)
        } else {
            let [before, after] = merged.diff().overlays(&title);
            (after, Some(before))
        };
        if let Some(op) = wrong.filter(|(snapshot, _)| *snapshot == at).and_then(|(_, op)| stage.of_snapshot(op)) {
            overlay.mark_culprit(op);
        }
        let is_large = mode != DiffMode::Snapshot && merged.module().ops().len() >= FEWEST_FOLDED;
        stage.is_folded = folds.unwrap_or(is_large) && merged.diff().counts().total() > 0;
        stage.overlay = Some(Arc::new(overlay));
        (stage, before)
    }

    fn grouping(&self, stage: &Stage) -> Option<Grouping> {
        let Some(comparison) = stage.comparison.as_ref().filter(|_| stage.is_folded) else {
            return matches!(self.view.grouping, Grouping::Fold { .. }).then_some(Grouping::Auto);
        };
        let mut view = View::default();
        view.grouping = comparison.merged.folding();
        Some(view.map(|op| stage.of_merged(op)).grouping)
    }

    pub(super) fn fill(self, shown: &Arc<Module>, progress: &Progress) -> Result<(Swap, Staged), JobError> {
        let (stage, overlay) = self.stage();
        progress.report(1, 3)?;
        let mut swap = match Arc::ptr_eq(shown, self.from.shown()) {
            true => Swap::new(stage.shown().clone(), self.from.counterparts(&stage)),
            false => Swap::matched(shown, stage.shown().clone()),
        };
        swap.grouping = self.grouping(&stage);
        let reveal = self.reveal.filter(|_| stage.problem.is_none()).and_then(|op| stage.of_snapshot(op));
        swap.reveal = reveal.or(self.reveal_merged);
        progress.report(2, 3)?;
        let halves = stage.comparison.as_ref().zip(overlay).filter(|_| self.request.mode == DiffMode::SideBySide);
        let before = halves.map(|(comparison, overlay)| {
            let diff = comparison.merged.diff().clone();
            let mut view = self.view.map(|op| *swap.counterparts.get(op.index())?);
            view.grouping = swap.grouping.clone().unwrap_or(view.grouping);
            let drawing =
                CanvasDrawing::new(diff.before().clone(), &view.map(|op| diff.follow_back(op)), None, progress);
            drawing.map(|drawing| OtherSide { drawing, overlay: Arc::new(overlay), diff, is_later: false })
        });
        let found =
            self.lost.and_then(|(module, op)| stage.of_snapshot(Diff::new(module, stage.snapshot.clone()).follow(op)?));
        Ok((swap, Staged { before: before.transpose()?, stage, found }))
    }
}
