//! A module with a finding marked in it.

use std::sync::Arc;

use crate::analysis::bisect::Culprit;
use crate::analysis::diff::Merged;
use crate::ir::{Module, OpId};
use crate::view::graph::{BoxKey, Graph, Grouping, View};
use crate::view::overlays::OverlayKind;
use crate::view::scene::{Overlay, Scene};
use crate::{Cancelled, Progress};

/// With the boxes open that would hide a finding.
fn lay_out_showing(
    graph: &Arc<Graph>,
    mut view: View,
    finding: Option<BoxKey>,
    progress: &Progress,
) -> Result<Arc<Scene>, Cancelled> {
    let scene = Scene::build(graph, &view, None, progress)?;
    finding.into_iter().for_each(|key| scene.uncover(key, &mut view));
    Ok(Arc::new(if view == *scene.view() { scene } else { Scene::build(graph, &view, Some(&scene), progress)? }))
}

pub struct Illustration {
    module: Arc<Module>,
    view: View,
    /// Without one, it gets the overlay that suits the module.
    overlay: Option<Overlay>,
    /// No closed box may hide it.
    shown: Option<OpId>,
}

impl Illustration {
    pub fn new(module: &Arc<Module>, overlay: Option<Overlay>, shown: Option<OpId>) -> Self {
        Self { module: module.clone(), view: View::default(), overlay, shown }
    }

    pub fn in_view(self, view: View) -> Self {
        Self { view, ..self }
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

    pub fn lay_out(&self, progress: &Progress) -> Result<(Arc<Scene>, Option<Overlay>), Cancelled> {
        let graph = Arc::new(Graph::new(self.module.clone()));
        let scene = lay_out_showing(&graph, self.view.clone(), self.shown.map(BoxKey::of_op), progress)?;
        let suggested = || OverlayKind::suggested(&self.module).map(|kind| Overlay::of(kind, &graph));
        Ok((scene, self.overlay.clone().or_else(suggested)))
    }
}
