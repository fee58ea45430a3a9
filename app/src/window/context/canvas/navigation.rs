//! Moving about a canvas: revealing, focusing, history, and keeping one's place when the scene changes.

use std::sync::Arc;

use eframe::egui::Vec2;
use mlirscope_core::ir::{Op, OpId};
use mlirscope_core::view::graph::{BoxKey, TraceDirection, ViewScope};
use mlirscope_core::view::scene::{Point, Rect, Scene};

use super::GraphCanvas;
use super::aim::{Aim, HistoryStop};
use super::camera::Camera;
use super::drawing::Swap;

/// Below this zoom, labels are hard to read.
const READABLE: f64 = 0.7;
/// A scene opens whole if it fits at this zoom, at which the ops' names can still be read.
const LEGIBLE: f64 = 0.6;
const ZOOM_STEP: f64 = 1.4;
const MOST_HISTORY: usize = 200;
/// How far from the middle of the view, in scene points, a box is looked for to hold still.
const ANCHOR_REACH: f64 = 800.0;

impl GraphCanvas {
    /// Selects a box and brings it into view.
    pub fn reveal(&mut self, key: BoxKey) {
        self.select([key]);
        self.bring_into_view(key);
    }

    /// Opens what hides a box and moves the camera if it is out of sight. The selection stays.
    pub fn bring_into_view(&mut self, key: BoxKey) {
        let is_outside = self.scene().rect_of(key).is_none() && self.view.scope != ViewScope::Module;
        if is_outside {
            self.remember_place();
            let function =
                self.module().op(key.op()).function().filter(|_| matches!(self.view.scope, ViewScope::Box(_)));
            self.view.scope =
                function.map_or(ViewScope::Module, |function| ViewScope::Box(BoxKey::of_op(function.id())));
        }
        let mut uncovered = self.view.clone();
        self.scene().uncover(key, &mut uncovered);
        if is_outside || self.rebuilding.is_some() || uncovered != self.view {
            self.rebuild(Some(Aim::Show(key)));
        } else {
            self.aim = Some(Aim::Show(key));
        }
    }

    /// Reveals a box, and lets Back return from it.
    pub fn jump(&mut self, key: BoxKey) {
        if self.scene().rect_of(key).is_some() {
            self.remember_place();
        }
        self.reveal(key);
    }

    /// Shows only this part of the module.
    pub fn set_scope(&mut self, scope: ViewScope) {
        if scope == self.view.scope {
            return;
        }
        self.remember_place();
        let left = match (&self.view.scope, &scope) {
            (ViewScope::Box(left), ViewScope::Module) => Some(*left),
            _ => None,
        };
        if let ViewScope::Box(key) = scope {
            self.view.set_open(key, true);
        }
        let kept = self.selected().filter(|_| scope == ViewScope::Module).or(left);
        self.view.scope = scope;
        self.rebuild(Some(kept.map_or(Aim::Start, Aim::Show)));
    }

    /// Shows only the selection. One op that is no box is shown with its neighbours, or with its trace.
    pub(crate) fn focus_selection(&mut self) {
        let graph = self.scene().graph();
        let scope = match (self.selection(), &self.look.traced) {
            (_, Some(traced)) => ViewScope::Selection(self.innermost(traced)),
            ([], _) => return,
            (&[key], _) if self.scene().is_open(key).is_some() => ViewScope::Box(key),
            (&[key], _) => ViewScope::Selection([graph.producers(key), vec![key], graph.users(key)].concat()),
            (keys, _) => ViewScope::Selection(keys.to_vec()),
        };
        self.set_scope(scope);
    }

    /// Goes to the op that defines a symbol: into it, if it is a function.
    pub fn follow(&mut self, target: OpId) {
        let key = BoxKey::of_op(target);
        if self.module().op(target).is_function() {
            self.set_scope(ViewScope::Box(key));
            self.select([key]);
        } else {
            self.jump(key);
        }
    }

    /// The symbols that a box refers to.
    pub(crate) fn references_of(&self, key: BoxKey) -> Vec<OpId> {
        let op = key.as_op().map(|op| self.module().op(op));
        // A single-op island stands for the op in it.
        let inside = op.filter(|_| self.scene().is_open(key).is_none()).and_then(Op::wrapped);
        op.into_iter().chain(inside).flat_map(Op::references).map(|(_, target)| target.id()).collect()
    }

    /// What a double click or Enter does: opens or closes a box, or follows a call.
    pub(crate) fn activate(&mut self, key: BoxKey) {
        match self.references_of(key).first().copied().filter(|_| self.scene().is_open(key).is_none()) {
            Some(target) => self.follow(target),
            None => self.toggle(key),
        }
    }

    /// Moves the selection along an edge, or to the box beside it. With none, selects a box in the middle of the view.
    pub(crate) fn walk(&mut self, direction: TraceDirection) {
        let next = match self.selected() {
            Some(key) => self.scene().walk(key, direction),
            None => self.boxes_near_middle().first().copied(),
        };
        next.into_iter().for_each(|key| self.reveal(key));
    }

    pub(crate) fn select_parent(&mut self) {
        let path = self.selected().map(|key| self.scene().path(key)).unwrap_or_default();
        match path[..] {
            [.., parent, _] => self.reveal(parent),
            _ => self.set_scope(ViewScope::Module),
        }
    }

    fn place(&self) -> HistoryStop {
        HistoryStop {
            view: self.view.clone(),
            camera: self.glide.unwrap_or(self.camera),
            selection: self.selection().to_vec(),
        }
    }

    fn remember_place(&mut self) {
        self.back.drain(..self.back.len().saturating_sub(MOST_HISTORY));
        self.back.push(self.place());
        self.forward.clear();
    }

    pub(crate) fn can_go(&self, back: bool) -> bool {
        !(if back { &self.back } else { &self.forward }).is_empty()
    }

    /// One step back or forward in the history.
    pub(crate) fn go(&mut self, back: bool) {
        let here = self.place();
        let (from, to) = if back { (&mut self.back, &mut self.forward) } else { (&mut self.forward, &mut self.back) };
        let Some(place) = from.pop() else { return };
        to.push(here);
        self.view = place.view;
        self.select(place.selection);
        self.rebuild(Some(Aim::Restore(place.camera)));
    }

    pub fn fit(&mut self) {
        if self.rebuilding.is_some() {
            self.aim = Some(Aim::Whole);
        }
        self.glide = Some(Camera::fitting(self.scene().bounds(), self.screen.size()));
    }

    pub(crate) fn fit_selection(&mut self) {
        let rects = self.selection().iter().filter_map(|&key| self.scene().rect_of(key));
        self.glide = rects.reduce(|all, rect| all.union(rect)).map(|area| Camera::fitting(area, self.screen.size()));
    }

    pub(crate) fn zoom_step(&mut self, closer: bool) {
        let mut goal = self.glide.unwrap_or(self.camera);
        goal.zoom_about(Vec2::ZERO, if closer { ZOOM_STEP } else { 1.0 / ZOOM_STEP }, self.least_zoom());
        self.glide = Some(goal);
    }

    pub(crate) fn actual_size(&mut self) {
        self.glide = Some(Camera { zoom: 1.0, ..self.camera });
    }

    pub(super) fn least_zoom(&self) -> f64 {
        (Camera::fitting(self.scene().bounds(), self.screen.size()).zoom / 2.0).min(0.25)
    }

    /// The part of the scene that is on screen.
    pub(crate) fn visible_area(&self) -> Rect {
        self.camera.area(self.screen.size())
    }

    pub(super) fn take_aim(&mut self) {
        match self.aim.take() {
            Some(Aim::Start) => (self.camera, self.glide) = (self.starting_camera(), None),
            Some(Aim::StartAt(key)) => {
                self.camera = self.starting_camera();
                self.glide = None;
                self.camera = self.scene().rect_of(key).and_then(|rect| self.showing(rect)).unwrap_or(self.camera);
            }
            Some(Aim::Whole) => self.fit(),
            Some(Aim::Restore(camera)) => (self.camera, self.glide) = (camera, None),
            Some(Aim::Show(key)) => self.glide = self.scene().rect_of(key).and_then(|rect| self.showing(rect)),
            Some(Aim::Hold(_)) | None => {}
        }
    }

    fn starting_camera(&self) -> Camera {
        let scene = self.scene();
        let size = self.screen.size();
        let whole = Camera::fitting(scene.bounds(), size);
        if whole.zoom >= LEGIBLE {
            return whole;
        }
        if !scene.view().is_sideways {
            return Self::camera_at_top(scene.bounds(), scene.start(), size);
        }
        let turned = Self::camera_at_top(scene.bounds().turned(), scene.start().turned(), size.yx());
        Camera { centre: turned.centre.turned(), ..turned }
    }

    fn camera_at_top(bounds: Rect, start: Point, size: Vec2) -> Camera {
        let zoom = Camera::fitting(Rect { height: 0.0, ..bounds }, size).zoom.clamp(READABLE + 0.1, 1.0);
        let mut camera = Camera::hanging_from(start, zoom, size);
        // No room goes to the emptiness beside the scene while some of it is out of sight.
        let slack = ((bounds.expand(16.0).width - camera.area(size).width) / 2.0).max(0.0);
        camera.centre.x = camera.centre.x.max(bounds.center().x - slack).min(bounds.center().x + slack);
        let lowest = bounds.expand(16.0).bottom() - camera.area(size).height / 2.0;
        camera.centre.y = camera.centre.y.min(lowest.max(bounds.center().y));
        camera
    }

    /// A camera that shows `rect` readably, or `None` if this one does.
    fn showing(&self, rect: Rect) -> Option<Camera> {
        let size = self.screen.size();
        let fitted = Camera::fitting(rect, size).zoom;
        let zoom = if self.camera.zoom < READABLE * 0.7 { 1.0 } else { self.camera.zoom };
        let on_screen = self.camera.to_screen(rect, self.screen);
        if fitted < zoom.min(READABLE) {
            return Some(Camera::hanging_from(self.top_of(rect), zoom, size));
        }
        let is_in_sight = zoom == self.camera.zoom && self.screen.shrink(12.0).contains_rect(on_screen);
        (!is_in_sight)
            .then(|| Camera { centre: rect.center(), zoom: if fitted < 1.0 { zoom.min(fitted) } else { zoom } })
    }

    /// Above the first op of a box that is too large to show whole: the middle of its top edge may be empty.
    fn top_of(&self, rect: Rect) -> Point {
        let scene = self.scene();
        let keys = scene.boxes_within(Rect { height: rect.height.min(240.0), ..rect }).into_iter();
        let first = keys.filter(|&key| scene.is_open(key) != Some(true)).find_map(|key| scene.rect_of(key));
        let is_wide = rect.width > self.visible_area().width;
        Point { x: first.filter(|_| is_wide).unwrap_or(rect).center().x, y: rect.y }
    }

    /// Ops and closed boxes, nearest first.
    pub(super) fn boxes_near_middle(&self) -> Vec<BoxKey> {
        let Point { x, y } = self.camera.centre;
        self.scene().leaves_around(Rect { x, y, width: 0.0, height: 0.0 }.expand(ANCHOR_REACH))
    }

    /// Moves the camera so that `new_key` of the next scene is where `key` is now.
    pub(super) fn hold(&mut self, key: BoxKey, next: &Scene, new_key: BoxKey) -> bool {
        let (Some(old), Some(new)) = (self.scene().rect_of(key), next.rect_of(new_key)) else { return false };
        self.camera.centre.x += new.x - old.x;
        self.camera.centre.y += new.y - old.y;
        self.glide = None;
        // A box closed from deep inside has its corner far off screen.
        if !self.visible_area().intersects(new) && self.visible_area().intersects(Rect { x: new.x, y: new.y, ..old }) {
            self.camera.centre = new.center();
        }
        true
    }

    /// Restates all that names an op in terms of the next module.
    pub(super) fn carry_over(&mut self, next: &Scene, swap: &Swap) {
        let carried = |key: BoxKey| key.map(|op| swap.counterpart(op)).filter(|&key| exists(key, next));
        let carried_all = |keys: &[BoxKey]| keys.iter().filter_map(|&key| carried(key)).collect::<Vec<_>>();
        let is_in_sight = |key: &BoxKey| self.screen_rect(*key).is_some_and(|rect| self.screen.contains(rect.min));
        let mut anchors = self.selected().filter(is_in_sight).into_iter().chain(self.boxes_near_middle());
        let is_held = anchors.any(|key| carried(key).is_some_and(|new_key| self.hold(key, next, new_key)));
        let is_lost = swap.counterparts.is_empty() || !(is_held || next.bounds().intersects(self.visible_area()));
        if is_lost {
            self.aim = Some(Aim::Start);
        } else if !matches!(self.aim, Some(Aim::Start)) {
            self.aim = None;
        }
        self.look.selected = carried_all(self.selection());
        self.look.matches = Arc::default();
        self.custom_overlay = None;
        self.clear_trace();
        for place in self.back.iter_mut().chain(&mut self.forward) {
            place.view = place.view.map(|op| swap.counterpart(op));
            place.selection = carried_all(&place.selection);
        }
        if swap.counterparts.is_empty() {
            (self.back, self.forward) = Default::default();
        }
        if let Some(key) = swap.reveal.map(BoxKey::of_op) {
            self.select([key]);
            self.aim = Some(if is_lost { Aim::StartAt(key) } else { Aim::Show(key) });
        }
    }
}

/// An op's counterpart may have fewer regions or arguments than it had.
fn exists(key: BoxKey, scene: &Scene) -> bool {
    key.as_op().is_some() || scene.rect_of(key).is_some()
}
