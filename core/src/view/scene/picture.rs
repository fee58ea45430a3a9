//! A scene with a look: which mark and which emphasis each box and edge has.

use std::cmp::Ordering;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::overlay::is_sign;
use super::{Mark, Overlay, Scene, Theme, Tint};
use crate::ir::{OpId, ValueId};
use crate::view::graph::{BoxKey, BoxKind, DependencyRole, Shown};

/// All that restyles a scene.
#[derive(Clone, Debug, Default)]
pub struct Look {
    pub theme: Theme,
    pub overlay: Option<Arc<Overlay>>,
    pub selected: Vec<BoxKey>,
    /// Search hits.
    pub matches: Arc<[OpId]>,
    /// If set, all else is dimmed.
    pub traced: Option<Arc<[BoxKey]>>,
}

/// The shared parts are compared by address, so that comparing costs nothing on every frame.
impl PartialEq for Look {
    fn eq(&self, other: &Self) -> bool {
        fn address<T: ?Sized>(shared: &Option<Arc<T>>) -> Option<*const ()> {
            shared.as_ref().map(|shared| Arc::as_ptr(shared).cast())
        }
        self.theme == other.theme
            && address(&self.overlay) == address(&other.overlay)
            && self.selected == other.selected
            && (Arc::ptr_eq(&self.matches, &other.matches) || self.matches.is_empty() && other.matches.is_empty())
            && address(&self.traced) == address(&other.traced)
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Emphasis {
    pub selected: bool,
    pub found: bool,
    pub untraced: bool,
}

pub struct Picture {
    scene: Arc<Scene>,
    look: Look,
    /// By box.
    pub(super) emphasis: Vec<Emphasis>,
    pub(super) selected_rows: FxHashSet<OpId>,
    /// The layers of runs that hold a search hit, and the gravest mark in each that holds a telling one.
    pub(super) found_layers: FxHashSet<BoxKey>,
    pub(super) layer_marks: FxHashMap<BoxKey, Mark>,
    /// The boxes that must show from any distance: the selected first, then those found or strongly marked.
    pub(super) notable: Vec<u32>,
    /// By box and by link; empty without an overlay.
    box_marks: Vec<Option<Mark>>,
    link_marks: Vec<Option<Mark>>,
}

/// Stands for several categories while marks are merged.
const MIXED: Tint = Tint::Category(u8::MAX);

/// Keeps the graver of two marks. Different categories cancel, since either would misstate the whole.
fn merge(kept: &mut Option<Mark>, mark: &Mark) {
    let is_other_category = |kept: &Mark| matches!(mark.tint, Some(Tint::Category(_))) && mark.tint != kept.tint;
    match kept {
        Some(kept) if let (Some((sum, whole)), Some((more, _))) = (kept.share, mark.share) => {
            *kept = Mark::of_share(sum + more, whole);
        }
        Some(kept) if mark.compare_gravity(kept) == Ordering::Equal && is_other_category(kept) => {
            kept.tint = Some(MIXED);
        }
        Some(kept) if mark.compare_gravity(kept) != Ordering::Greater => {}
        _ => *kept = Some(mark.clone()),
    }
}

/// A badge on a box that stands for many ops is kept only if it tells of something exceptional.
fn summarise(mark: &mut Mark) {
    if mark.tint == Some(MIXED) {
        *mark = Mark { tint: None, badge: Some("mixed".into()), ..mark.clone() };
    } else if matches!(mark.tint, None | Some(Tint::Category(_) | Tint::Neutral)) {
        mark.badge = None;
    } else if let Some(sign) = mark.badge.as_deref().filter(|badge| is_sign(badge)) {
        // A bare `−` would say that the box itself was removed.
        mark.badge = Some(format!("{sign} inside").into());
    }
}

impl Picture {
    /// Takes time in proportion to the module, so keep the picture until its scene or look changes.
    pub fn new(scene: Arc<Scene>, look: Look) -> Self {
        let emphasis =
            vec![Emphasis { untraced: look.traced.is_some(), ..Emphasis::default() }; scene.tree.boxes.len()];
        let (selected_rows, found_layers, layer_marks, notable, box_marks, link_marks) = Default::default();
        let mut this =
            Self { scene, look, emphasis, selected_rows, found_layers, layer_marks, notable, box_marks, link_marks };
        this.emphasise();
        if let Some(overlay) = &this.look.overlay {
            (this.box_marks, this.link_marks) = (this.marks_of_boxes(overlay), this.marks_of_links(overlay));
            this.layer_marks = this.marks_of_layers(overlay);
        }
        let is_grave = |mark: &Mark| mark.strong || matches!(mark.tint, Some(Tint::Bad | Tint::Warning));
        let stands_out = |&(index, own): &(u32, &Emphasis)| {
            own.selected || own.found || this.box_mark(index as usize).is_some_and(is_grave)
        };
        this.notable = (0..).zip(&this.emphasis).filter(stands_out).map(|(index, _)| index).collect();
        this.notable.sort_by_key(|&index| !this.emphasis[index as usize].selected);
        this
    }

    pub(crate) fn scene(&self) -> &Arc<Scene> {
        &self.scene
    }

    pub(crate) fn look(&self) -> &Look {
        &self.look
    }

    fn emphasise(&mut self) {
        let tree = &self.scene.tree;
        for (key, index) in self.look.selected.iter().filter_map(|&key| Some((key, tree.find(key)? as usize))) {
            // A shared constant is a row of other boxes too.
            self.selected_rows.extend(key.as_op().map(|op| tree.principal(op)));
            self.emphasis[index].selected |= self.scene.row_of(index, key).is_none();
        }
        self.found_layers = self.look.matches.iter().flat_map(|&op| tree.layers_around(op)).collect();
        for (index, _) in self.look.matches.iter().filter_map(|&op| tree.find_op(op)) {
            self.emphasis[index as usize].found = true;
        }
        for &key in self.look.traced.as_deref().unwrap_or_default() {
            let mut next = tree.find(key);
            while let Some(index) = next.filter(|&index| self.emphasis[index as usize].untraced) {
                self.emphasis[index as usize].untraced = false;
                next = tree.boxes[index as usize].parent;
            }
        }
    }

    fn marks_of_boxes(&self, overlay: &Overlay) -> Vec<Option<Mark>> {
        let tree = &self.scene.tree;
        let module = self.scene.graph().module();
        let own = |shown: &Shown| match shown.key.as_op() {
            Some(op) => overlay.op(op).cloned(),
            None if matches!(shown.kind, BoxKind::Arguments(..)) => None,
            None => overlay.value(shown.key.value(module)?.id()).map(|mark| Mark { badge: None, ..mark.clone() }),
        };
        let mut marks: Vec<Option<Mark>> = tree.boxes.iter().map(own).collect();
        let mut hidden: Vec<Option<Mark>> = vec![None; marks.len()];
        for op in module.ops().map(|op| op.id()) {
            let (Some(mark), Some((index, is_own))) = (overlay.op(op), tree.find_op(op)) else { continue };
            let index = index as usize;
            if !is_own {
                // An int8 layer is no mixture for having an i32 bias.
                if matches!(mark.tint, Some(Tint::Category(_))) && module.op(op).is_constant() {
                    continue;
                }
                merge(&mut hidden[index], mark);
            } else if self.scene.row_of(index, BoxKey::of_op(op)).is_none() && is_graver(mark, &marks[index]) {
                marks[index] = Some(mark.clone());
            }
        }
        for (own, mut inside) in marks.iter_mut().zip(hidden).filter_map(|(own, inside)| Some((own, inside?))) {
            summarise(&mut inside);
            if is_graver(&inside, own) {
                *own = Some(inside);
            }
        }
        marks
    }

    fn marks_of_layers(&self, overlay: &Overlay) -> FxHashMap<BoxKey, Mark> {
        let mut marks: FxHashMap<BoxKey, Mark> = FxHashMap::default();
        let is_telling =
            |mark: &&Mark| !mark.dimmed && !matches!(mark.tint, None | Some(Tint::Category(_) | Tint::Neutral));
        for op in self.scene.graph().module().ops().map(|op| op.id()) {
            let Some(mark) = overlay.op(op).filter(is_telling) else { continue };
            for layer in self.scene.tree.layers_around(op) {
                if marks.get(&layer).is_none_or(|kept| mark.compare_gravity(kept).is_gt()) {
                    marks.insert(layer, mark.clone());
                }
            }
        }
        marks
    }

    fn marks_of_links(&self, overlay: &Overlay) -> Vec<Option<Mark>> {
        let mut marks: Vec<Option<Mark>> = vec![None; self.scene.tree.links.len()];
        for (dependency, link) in self.scene.tree.dependencies() {
            let is_operand = dependency.role != DependencyRole::Successor;
            if let Some(mark) = overlay.operand(dependency.user, dependency.operand as usize).filter(|_| is_operand) {
                merge(&mut marks[link], mark);
            } else if let Some(mark) = dependency.value.and_then(|value| self.value_mark(value)) {
                // A value's badge goes under its label, once for all its edges.
                merge(&mut marks[link], &Mark { tint: mark.tint, badge: None, remark: None, plot: None, ..*mark });
            }
        }
        for mark in marks.iter_mut().flatten().filter(|mark| mark.tint == Some(MIXED)) {
            mark.tint = None;
        }
        marks
    }

    pub(super) fn box_mark(&self, index: usize) -> Option<&Mark> {
        self.box_marks.get(index)?.as_ref()
    }

    pub(super) fn link_mark(&self, link: usize) -> Option<&Mark> {
        self.link_marks.get(link)?.as_ref()
    }

    /// An island's result has the mark of the result that it hands on, unless it has its own.
    pub(super) fn value_mark(&self, value: ValueId) -> Option<&Mark> {
        let overlay = self.look.overlay.as_ref()?;
        overlay
            .value(value)
            .or_else(|| overlay.value(self.scene.tree.unwrap(self.scene.graph().module().value(value)).id()))
    }
}

fn is_graver(mark: &Mark, than: &Option<Mark>) -> bool {
    than.as_ref().is_none_or(|other| mark.compare_gravity(other) == Ordering::Greater)
}
