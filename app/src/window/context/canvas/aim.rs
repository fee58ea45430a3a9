//! Where a canvas's camera is to go, and where it has been.

use mlirscope_core::view::graph::{BoxKey, View};

use super::camera::Camera;

#[derive(Clone)]
pub(super) enum Aim {
    /// The whole scene if it can be read, or else its beginning.
    Start,
    /// The same, unless that would not show this box.
    StartAt(BoxKey),
    Whole,
    /// This box stays where it was on screen.
    Hold(BoxKey),
    Show(BoxKey),
    Restore(Camera),
}

/// A stop in the history.
pub(super) struct HistoryStop {
    pub view: View,
    pub camera: Camera,
    pub selection: Vec<BoxKey>,
}
