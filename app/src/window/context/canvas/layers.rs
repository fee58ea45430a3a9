//! Choosing among the repeated layers of a run.

use mlirscope_core::view::graph::BoxKey;

use super::GraphCanvas;
use super::aim::Aim;

impl GraphCanvas {
    /// The run that commands are about: the one at the selection, or else the first that is open, or the first.
    pub(crate) fn current_run(&self) -> Option<BoxKey> {
        let scene = self.scene();
        let first = || scene.runs().find(|&run| scene.is_open(run) == Some(true)).or_else(|| scene.runs().next());
        self.selected().and_then(|key| scene.run_around(key)).filter(|&run| scene.is_open(run).is_some()).or_else(first)
    }

    /// Shows a layer in place of the one that its run showed. The run stays where it is on screen.
    pub fn pick_layer(&mut self, layer: BoxKey) {
        let scene = self.scene().clone();
        let Some(run) = scene.run_around(layer) else { return };
        scene.pick_layer(layer, &mut self.view);
        self.select([layer]);
        self.rebuild(Some(if self.view.shows_all_layers(run) { Aim::Show(layer) } else { Aim::Hold(run) }));
    }

    /// From the picked layers of a run to all, or back.
    pub fn switch_all_layers(&mut self, run: BoxKey) {
        self.view.set_all_layers(run, !self.view.shows_all_layers(run));
        self.rebuild(Some(Aim::Hold(run)));
    }
}
