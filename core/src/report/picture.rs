//! A module with a finding marked in it.

use std::sync::Arc;

use crate::analysis::bisect::Culprit;
use crate::analysis::diff::Merged;
use crate::ir::{Module, OpId};
use crate::view::graph::{BoxKey, Grouping, View};
use crate::view::overlays::OverlayKind;
use crate::view::scene::Overlay;

#[derive(Clone)]
pub struct Illustration {
    pub module: Arc<Module>,
    pub view: View,
    pub overlay: Option<Overlay>,
}

impl Illustration {
    /// With the boxes around one op open.
    pub(super) fn new(module: &Arc<Module>, overlay: Option<Overlay>, shown: Option<OpId>) -> Self {
        let mut view = View::default();
        let around = shown.into_iter().flat_map(|op| module.op(op).ancestors());
        around.for_each(|op| view.set_open(BoxKey::of_op(op.id()), true));
        Self { module: module.clone(), view, overlay }
    }

    /// What the faulty pass changed, with the first wrong op marked.
    pub fn of_culprit(culprit: &Culprit, title: &str) -> Self {
        let merged = Merged::new(culprit.diff.clone());
        let wrong = merged.of_after(culprit.op);
        let mut overlay = merged.overlay(title);
        wrong.into_iter().for_each(|wrong| overlay.mark_culprit(wrong));
        let mut found = Self::new(merged.module(), Some(overlay), wrong);
        // The wrong op need not be one that changed, and must show all the same.
        if let Grouping::Fold { ops, label } = merged.folding() {
            let is_shown = |op: OpId| wrong.is_some_and(|wrong| merged.module().op(op).contains(wrong));
            found.view.grouping =
                Grouping::Fold { ops: ops.iter().copied().filter(|&op| !is_shown(op)).collect(), label };
        }
        found
    }

    pub(super) fn overlay_for(&self, graph: &crate::view::graph::Graph) -> Option<Overlay> {
        self.overlay.clone().or_else(|| OverlayKind::suggested(&self.module).map(|kind| Overlay::of(kind, graph)))
    }
}
