//! A module on screen: its scene, camera, selection and open boxes. Knows no document or pane, and paints nothing.
//!
//! Whatever needs layout happens on a worker, and the last scene stays on screen until the next is ready.

mod aim;
mod camera;
mod drawing;
mod layers;
mod navigation;
mod steering;
mod tracing;

use std::sync::Arc;

use aim::{Aim, HistoryStop};
pub use camera::Camera;
pub(crate) use drawing::{CanvasDrawing, Swap};
use eframe::egui;
use mlirscope_core::Progress;
use mlirscope_core::analysis::review::Review;
use mlirscope_core::ir::{Module, OpId};
use mlirscope_core::view::graph::{BoxKey, Expansion, Grouping, View};
use mlirscope_core::view::overlays::OverlayKind;
use mlirscope_core::view::scene::{Look, Overlay, Picture, Scene};

use super::jobs::{Job, JobError, Jobs};

pub struct GraphCanvas {
    pub camera: Camera,
    pub minimap: bool,
    jobs: Jobs,
    drawing: CanvasDrawing,
    /// What is asked for. The drawing catches up.
    view: View,
    overlay_kind: Option<OverlayKind>,
    look: Look,
    custom_overlay: Option<Arc<Overlay>>,
    picture: Option<Arc<Picture>>,

    /// What the trace is of, in words.
    trace: Option<String>,
    rebuilding: Option<Job<CanvasDrawing>>,
    swapping: Option<Job<(CanvasDrawing, Swap)>>,
    /// Where the camera goes once the drawing has caught up and the canvas has a size.
    aim: Option<Aim>,
    glide: Option<Camera>,
    screen: egui::Rect,
    back: Vec<HistoryStop>,
    forward: Vec<HistoryStop>,
    failure: Option<String>,
}

impl GraphCanvas {
    pub(crate) fn new(jobs: &Jobs, drawing: CanvasDrawing) -> Self {
        Self {
            camera: Camera { centre: drawing.scene.start(), zoom: 1.0 },
            minimap: false,
            jobs: jobs.clone(),
            view: drawing.scene.view().clone(),
            overlay_kind: drawing.overlay.as_ref().map(|(kind, _)| *kind),
            drawing,
            look: Look::default(),
            custom_overlay: None,
            picture: None,

            trace: None,
            rebuilding: None,
            swapping: None,
            aim: Some(Aim::Start),
            glide: None,
            screen: egui::Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(800.0, 600.0)),
            back: Vec::new(),
            forward: Vec::new(),
            failure: None,
        }
    }

    pub fn module(&self) -> &Arc<Module> {
        self.scene().graph().module()
    }

    pub fn scene(&self) -> &Arc<Scene> {
        &self.drawing.scene
    }

    /// The quantized values of the module, and what looks wrong about them.
    pub fn review(&self) -> &Arc<Review> {
        &self.drawing.review
    }

    pub fn view(&self) -> &View {
        &self.view
    }

    pub fn look(&self) -> &Look {
        &self.look
    }

    /// Where a box is on screen, or would be if the canvas were large enough.
    pub fn screen_rect(&self, key: BoxKey) -> Option<egui::Rect> {
        Some(self.camera.to_screen(self.scene().rect_of(key)?, self.screen))
    }

    /// The part of the screen that the canvas had when it was last shown.
    pub fn screen(&self) -> egui::Rect {
        self.screen
    }

    pub fn selection(&self) -> &[BoxKey] {
        &self.look.selected
    }

    /// The box selected last.
    pub fn selected(&self) -> Option<BoxKey> {
        self.selection().last().copied()
    }

    /// Changes the selection and moves nothing.
    pub fn select(&mut self, keys: impl IntoIterator<Item = BoxKey>) {
        self.look.selected = keys.into_iter().collect();
        self.picture = None;
    }

    pub(crate) fn set_matches(&mut self, matches: Arc<[OpId]>) {
        self.look.matches = matches;
        self.picture = None;
    }

    pub fn overlay_kind(&self) -> Option<OverlayKind> {
        self.overlay_kind
    }

    pub fn set_overlay_kind(&mut self, kind: Option<OverlayKind>) {
        self.overlay_kind = kind;
        self.rebuild(self.aim.clone());
    }

    /// An overlay that replaces the built-in one. On a document's canvas the shell sets it: see `Document::overlay`.
    pub fn set_overlay(&mut self, overlay: Option<Arc<Overlay>>) {
        self.custom_overlay = overlay;
        self.refresh_overlay();
    }

    fn refresh_overlay(&mut self) {
        let overlay = self.drawing.shown_overlay(self.custom_overlay.as_ref());
        if overlay.map(Arc::as_ptr) != self.look.overlay.as_ref().map(Arc::as_ptr) {
            self.look.overlay = overlay.cloned();
            self.picture = None;
        }
    }

    /// Opens or closes a box, which stays where it is on screen.
    pub fn set_open(&mut self, key: BoxKey, open: bool) {
        self.view.set_open(key, open);
        self.rebuild(Some(Aim::Hold(key)));
    }

    pub(crate) fn toggle(&mut self, key: BoxKey) {
        if let Some(open) = self.scene().is_open(key) {
            self.set_open(key, !open);
        }
    }

    pub fn set_expansion(&mut self, expansion: Expansion) {
        self.view.set_expansion(expansion);
        let is_op = |key: &BoxKey| expansion == Expansion::All && self.scene().is_open(*key).is_none();
        let anchor = self.selected().or_else(|| self.boxes_near_middle().into_iter().find(is_op));
        self.rebuild(Some(anchor.map_or(Aim::Start, Aim::Hold)));
    }

    pub fn set_grouping(&mut self, grouping: Grouping) {
        self.view.grouping = grouping;
        let kept = self.selected().filter(|key| key.as_op().is_some());
        self.select(kept);
        self.rebuild(Some(kept.map_or(Aim::Start, Aim::Show)));
    }

    pub fn set_sideways(&mut self, is_sideways: bool) {
        self.view.is_sideways = is_sideways;
        self.rebuild(Some(self.selected().map_or(Aim::Start, Aim::StartAt)));
    }

    fn rebuild(&mut self, aim: Option<Aim>) {
        let drawing = self.drawing.clone();
        let view = self.view.clone();
        let overlay = self.overlay_kind;
        let uncover = if let Some(Aim::Show(key)) = aim { Some(key) } else { None };
        let custom_overlay = self.custom_overlay.clone();
        self.aim = aim;
        self.rebuilding = Some(self.jobs.spawn("Laying out", move |progress| {
            let drawing = drawing.with(&view, overlay, progress)?.uncovering(uncover, progress)?;
            Ok(drawing.prepared(custom_overlay.as_ref()))
        }));
    }

    /// Shows another module, keeping the selection, the camera and the open boxes.
    ///
    /// `work` runs on a worker, and is given the module on screen. A later swap cancels an earlier one.
    pub(crate) fn swap(
        &mut self,
        label: &str,
        work: impl FnOnce(&Arc<Module>, &Progress) -> Result<Swap, JobError> + Send + 'static,
    ) {
        let shown = self.module().clone();
        let view = self.view.clone();
        let overlay = self.overlay_kind;
        self.swapping = Some(self.jobs.spawn(label, move |progress| {
            let swap = work(&shown, progress)?;
            let mut view = view.map(|op| swap.counterpart(op));
            view.grouping = swap.grouping.clone().unwrap_or(view.grouping);
            let drawing = CanvasDrawing::new(swap.module.clone(), &view, overlay, progress)?;
            Ok((drawing.uncovering(swap.reveal.map(BoxKey::of_op), progress)?.prepared(None), swap))
        }));
    }

    /// Whether a worker is still making what the canvas was asked to show.
    pub fn is_busy(&self) -> bool {
        self.rebuilding.is_some() || self.swapping.is_some()
    }

    /// Takes in what the workers have finished. Call it once a frame, before anything reads the canvas.
    pub fn update(&mut self) {
        match Job::finished(&mut self.swapping) {
            Some(Ok((drawing, swap))) => {
                self.rebuilding = None;
                self.carry_over(&drawing.scene, &swap);
                self.install(drawing);
            }
            Some(Err(JobError::Failed(cause))) => self.failure = Some(cause),
            _ => {}
        }
        match Job::finished(&mut self.rebuilding) {
            Some(Ok(drawing)) => {
                if let Some(Aim::Hold(key)) = self.aim {
                    self.hold(key, &drawing.scene, key);
                }
                self.install(drawing);
            }
            Some(Err(_)) => {
                self.aim = None;
                self.install(self.drawing.clone());
            }
            None => {}
        }
    }

    /// Why the last swap failed, once.
    pub fn take_failure(&mut self) -> Option<String> {
        self.failure.take()
    }

    fn install(&mut self, drawing: CanvasDrawing) {
        self.view = drawing.scene.view().clone();
        self.overlay_kind = drawing.overlay.as_ref().map(|(kind, _)| *kind);
        // Groups come and go with the view.
        self.look.selected.retain(|&key| key.as_op().is_some() || !drawing.scene.path(key).is_empty());
        self.drawing = drawing;
        self.picture = None;
        self.refresh_overlay();
    }

    /// The scene as it now looks, for drawing or exporting.
    pub fn picture(&mut self) -> Arc<Picture> {
        let make = || Arc::new(Picture::new(self.drawing.scene.clone(), self.look.clone()));
        self.picture.get_or_insert_with(make).clone()
    }
}
