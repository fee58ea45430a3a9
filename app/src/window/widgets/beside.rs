//! The other side of a diff beside the document's canvas, with one camera, one selection and the same boxes open.

use std::sync::Arc;

use eframe::egui::{self, Frame, Ui};
use mlirscope_core::analysis::diff::Diff;
use mlirscope_core::ir::OpId;
use mlirscope_core::view::graph::BoxKey;
use mlirscope_core::view::scene::{Overlay, Point, Scene};

use crate::window::context::canvas::{Camera, CanvasDrawing, GraphCanvas};
use crate::window::context::document::Document;
use crate::window::context::jobs::Job;
use crate::window::context::plugin::OtherHalf;
use crate::window::widgets::canvas;

pub(crate) struct OtherSide {
    pub drawing: CanvasDrawing,
    pub overlay: Arc<Overlay>,
    pub diff: Arc<Diff>,
    /// It is the diff's `after`, and the document its `before`.
    pub is_later: bool,
}

/// A diff, as the way between the document's ops and this side's.
#[derive(Clone)]
struct Crossing {
    diff: Arc<Diff>,
    is_later: bool,
}

impl Crossing {
    fn here(&self, op: OpId) -> Option<OpId> {
        if self.is_later { self.diff.follow(op) } else { self.diff.follow_back(op) }
    }

    fn there(&self, op: OpId) -> Option<OpId> {
        if self.is_later { self.diff.follow_back(op) } else { self.diff.follow(op) }
    }
}

pub(crate) struct Beside {
    canvas: GraphCanvas,
    crossing: Crossing,
    overlay: Arc<Overlay>,
    /// From a point of the document's scene to the same place in this one.
    offset: Point,
    /// What the document had selected when this last followed it.
    followed: Option<BoxKey>,
    /// The offset is to be worked out anew, once both sides have been laid out.
    is_adrift: bool,
    /// This side is moving to an op of its own, and the document's camera follows.
    leads: bool,
    /// A new canvas aims at its own start once, which the document must not follow.
    is_new: bool,
    own: Half,
    other: Half,
    /// This side in the document's new scope, grouping or expansion.
    redrawing: Option<Job<CanvasDrawing>>,
}

/// What is remembered of one side, to tell what the user has done to it since.
struct Half {
    scene: Arc<Scene>,
    /// Its next scene only repeats what was done on the other side.
    echoes: bool,
}

impl Half {
    fn of(canvas: &GraphCanvas) -> Self {
        Self { scene: canvas.scene().clone(), echoes: false }
    }

    fn is_outdated(&self, canvas: &GraphCanvas) -> bool {
        !Arc::ptr_eq(&self.scene, canvas.scene())
    }

    /// The boxes that the user has opened or closed since.
    fn toggled(&self, canvas: &GraphCanvas) -> Vec<(BoxKey, bool)> {
        let is_toggled = |&(key, open): &(BoxKey, bool)| !self.echoes && self.scene.is_open(key) == Some(!open);
        canvas.scene().containers().filter(is_toggled).collect()
    }
}

/// Opens and closes the counterparts of these boxes.
fn repeat(toggled: Vec<(BoxKey, bool)>, counterpart: &dyn Fn(OpId) -> Option<OpId>, canvas: &mut GraphCanvas) {
    for (key, open) in toggled {
        if let Some(key) = key.map(counterpart).filter(|&key| canvas.scene().is_open(key) == Some(!open)) {
            canvas.set_open(key, open);
        }
    }
}

fn shifted(camera: Camera, by: Point, sign: f64) -> Camera {
    Camera { centre: Point { x: camera.centre.x + sign * by.x, y: camera.centre.y + sign * by.y }, ..camera }
}

fn between(other: Point, own: Point) -> Point {
    Point { x: own.x - other.x, y: own.y - other.y }
}

fn canvas_of(drawing: CanvasDrawing, overlay: &Arc<Overlay>, document: &Document) -> GraphCanvas {
    let mut canvas = GraphCanvas::new(&document.jobs, drawing);
    canvas.set_overlay(Some(overlay.clone()));
    canvas
}

impl Beside {
    pub(crate) fn for_export(&self) -> OtherHalf {
        let crossing = self.crossing.clone();
        OtherHalf {
            scene: self.canvas.scene().clone(),
            look: self.canvas.look().clone(),
            area: self.canvas.visible_area(),
            is_on_the_right: crossing.is_later,
            counterpart: Arc::new(move |op| crossing.here(op)),
        }
    }

    pub(crate) fn new(OtherSide { drawing, overlay, diff, is_later }: OtherSide, document: &Document) -> Self {
        let canvas = canvas_of(drawing, &overlay, document);
        Self {
            own: Half::of(&canvas),
            other: Half::of(&document.canvas),
            canvas,
            crossing: Crossing { diff, is_later },
            overlay,
            offset: Point::default(),
            followed: None,
            is_adrift: true,
            leads: false,
            is_new: true,
            redrawing: None,
        }
    }

    fn is_busy(&self, document: &Document) -> bool {
        self.canvas.is_busy() || document.canvas.is_busy() || self.redrawing.is_some()
    }

    pub(crate) fn update(&mut self, document: &mut Document) {
        self.canvas.update();
        if let Some(Ok(drawing)) = Job::finished(&mut self.redrawing) {
            self.canvas = canvas_of(drawing, &self.overlay, document);
            self.own = Half::of(&self.canvas);
            self.followed = None;
            self.is_adrift = true;
            self.is_new = true;
        }
        if !self.own.is_outdated(&self.canvas) && !self.other.is_outdated(&document.canvas) {
            return;
        }
        // Each canvas has moved its own camera to keep the box that changed where it was.
        self.offset = between(document.canvas.camera.centre, self.canvas.camera.centre);
        if !self.is_busy(document) {
            self.mirror(document);
        }
    }

    /// Does to each side what the user has done to the other.
    fn mirror(&mut self, document: &mut Document) {
        let crossing = self.crossing.clone();
        let old = self.other.scene.view();
        let new = document.canvas.scene().view();
        if (&old.scope, &old.grouping, old.expansion) != (&new.scope, &new.grouping, new.expansion) {
            let module = self.canvas.module().clone();
            let view = new.map(|op| crossing.here(op));
            self.redrawing = Some(
                document
                    .jobs
                    .spawn("Laying out", move |progress| Ok(CanvasDrawing::new(module, &view, None, progress)?)),
            );
        } else {
            let here = self.own.toggled(&self.canvas);
            let there = self.other.toggled(&document.canvas);
            repeat(here, &|op| crossing.there(op), &mut document.canvas);
            repeat(there, &|op| crossing.here(op), &mut self.canvas);
        }
        self.own = Half { echoes: self.canvas.is_busy(), ..Half::of(&self.canvas) };
        self.other = Half { echoes: document.canvas.is_busy(), ..Half::of(&document.canvas) };
    }

    pub(crate) fn selected(&self) -> Option<OpId> {
        self.canvas.selected()?.as_op()
    }

    /// Selects an op that only this side has.
    pub(crate) fn reveal(&mut self, op: OpId, document: &mut Document) {
        document.canvas.select([]);
        self.canvas.reveal(BoxKey::of_op(op));
        self.followed = None;
        self.leads = true;
    }

    fn own_key(&self, key: BoxKey) -> Option<BoxKey> {
        key.map(|op| self.crossing.here(op)).filter(|&key| self.canvas.scene().rect_of(key).is_some())
    }

    /// Selects what the document has selected, and opens what hides it on this side only.
    fn follow(&mut self, document: &Document) {
        self.followed = document.canvas.selected();
        let twin = self.followed.and_then(|key| self.own_key(key));
        self.canvas.select(twin);
        self.is_adrift = self.is_adrift || twin.is_some();
        self.leads = false;
        let is_in_the_open = self.followed.is_some_and(|key| document.canvas.scene().closed_around(key).is_empty());
        let hiding = twin.filter(|_| is_in_the_open).map(|twin| self.canvas.scene().closed_around(twin));
        for closed in hiding.into_iter().flatten() {
            self.canvas.set_open(closed, true);
            self.own.echoes = true;
        }
    }

    /// Puts the selection, or else an op near the middle, at the same place on both canvases.
    fn align(&mut self, document: &Document) {
        let own = self.canvas.scene();
        let other = document.canvas.scene();
        let offset =
            |key: BoxKey| Some(between(other.rect_of(key)?.center(), own.rect_of(self.own_key(key)?)?.center()));
        let nearby = || other.leaves_around(document.canvas.visible_area()).into_iter().find_map(offset);
        self.offset = self.followed.and_then(offset).or_else(nearby).unwrap_or(between(other.start(), own.start()));
        self.is_adrift = false;
    }

    pub(crate) fn show(&mut self, ui: &mut Ui, document: &mut Document) {
        if self.followed != document.canvas.selected() && !self.is_busy(document) {
            self.follow(document);
        }
        if self.is_adrift && !self.is_busy(document) {
            self.align(document);
        }
        let linked = shifted(document.canvas.camera, self.offset, 1.0);
        let selected = self.canvas.selected();
        self.canvas.camera = linked;
        let panel = if self.crossing.is_later {
            egui::Panel::right(ui.id().with("after"))
        } else {
            egui::Panel::left(ui.id().with("before"))
        };
        let panel = panel.frame(Frame::NONE).resizable(false);
        let response = panel
            .exact_size(ui.available_width() / 2.0)
            .show(ui, |ui| canvas::show(&mut self.canvas, ui).response)
            .inner;
        self.leads &= !ui.input(|input| input.pointer.any_down());
        let is_steered = !std::mem::take(&mut self.is_new) && (self.leads || response.hovered() || response.dragged());
        if self.canvas.camera != linked && is_steered {
            document.canvas.camera = shifted(self.canvas.camera, self.offset, -1.0);
        } else if self.canvas.camera != linked {
            self.canvas.camera = linked;
            ui.ctx().request_repaint();
        }
        if self.canvas.selected() != selected {
            let new = self.canvas.selected().and_then(|key| key.map(|op| self.crossing.there(op)));
            self.followed = new.filter(|&key| document.canvas.scene().rect_of(key).is_some());
            document.canvas.select(self.followed);
        }
    }
}
