//! What workers make for a canvas: a module laid out, with its built-in overlay.

use std::sync::Arc;

use mlirscope_core::analysis::diff::Diff;
use mlirscope_core::analysis::review::Review;
use mlirscope_core::ir::{Module, OpId};
use mlirscope_core::view::graph::{BoxKey, Graph, Grouping, View};
use mlirscope_core::view::overlays::OverlayKind;
use mlirscope_core::view::scene::{Overlay, Scene};
use mlirscope_core::{Cancelled, Progress};

#[derive(Clone)]
pub(crate) struct CanvasDrawing {
    pub(super) scene: Arc<Scene>,
    pub(super) overlay: Option<(OverlayKind, Arc<Overlay>)>,
    pub(super) review: Arc<Review>,
}

impl CanvasDrawing {
    /// Slow: call it on a worker.
    pub(crate) fn new(
        module: Arc<Module>,
        view: &View,
        overlay: Option<OverlayKind>,
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        // The source pane would otherwise count the lines on the UI thread.
        module.source().line_starts();
        let review = Arc::new(Review::of(&module));
        let graph = Arc::new(Graph::new(module));
        let overlay = overlay.map(|kind| (kind, Arc::new(Overlay::of(kind, &graph))));
        let scene = Scene::build(&graph, view, None, progress)?.into();
        Ok(Self { scene, overlay, review }.prepared(None))
    }

    /// The same module seen another way. Only what differs is made again.
    pub(super) fn with(
        &self,
        view: &View,
        overlay: Option<OverlayKind>,
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        let graph = self.scene.graph();
        let kept = |kind| self.overlay.clone().filter(|(made, _)| *made == kind);
        let overlay = overlay.map(|kind| kept(kind).unwrap_or_else(|| (kind, Arc::new(Overlay::of(kind, graph)))));
        let is_same = view == self.scene.view();
        let scene =
            if is_same { self.scene.clone() } else { Scene::build(graph, view, Some(&self.scene), progress)?.into() };
        Ok(Self { scene, overlay, review: self.review.clone() })
    }

    /// The overlay that is drawn: a panel's own takes the place of the built-in one.
    pub(super) fn shown_overlay<'a>(&'a self, custom: Option<&'a Arc<Overlay>>) -> Option<&'a Arc<Overlay>> {
        custom.or(self.overlay.as_ref().map(|(_, overlay)| overlay))
    }

    /// A worker's last step, which spares the first frame the work.
    pub(super) fn prepared(self, custom: Option<&Arc<Overlay>>) -> Self {
        self.scene.prepare(self.shown_overlay(custom));
        self
    }

    /// Opens the boxes that hide `key`.
    pub(super) fn uncovering(self, key: Option<BoxKey>, progress: &Progress) -> Result<Self, Cancelled> {
        let mut view = self.scene.view().clone();
        key.into_iter().for_each(|key| self.scene.uncover(key, &mut view));
        self.with(&view, self.overlay.as_ref().map(|(kind, _)| *kind), progress)
    }
}

/// Another module for a canvas to show.
pub(crate) struct Swap {
    pub module: Arc<Module>,
    /// For each op of the module on screen, by index, what it is in the new one. If this is empty, the view starts afresh.
    pub counterparts: Vec<Option<OpId>>,
    /// Replaces the grouping, as a diff does to fold what is unchanged.
    pub grouping: Option<Grouping>,
    /// An op of the new module to select and bring into view.
    pub reveal: Option<OpId>,
}

impl Swap {
    pub(crate) fn new(module: Arc<Module>, counterparts: Vec<Option<OpId>>) -> Self {
        Self { module, counterparts, grouping: None, reveal: None }
    }

    /// Finds the counterparts by structure.
    pub(crate) fn matched(shown: &Arc<Module>, module: Arc<Module>) -> Self {
        let diff = Diff::new(shown.clone(), module.clone());
        Self::new(module, shown.ops().map(|op| diff.follow(op.id())).collect())
    }

    pub(super) fn counterpart(&self, op: OpId) -> Option<OpId> {
        *self.counterparts.get(op.index())?
    }
}
