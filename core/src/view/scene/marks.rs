//! What an overlay makes of each box and edge of a scene, the closed boxes included.

use std::cmp::Ordering;
use std::sync::{Arc, PoisonError};

use rustc_hash::FxHashMap;

use super::overlay::is_sign;
use super::{Mark, Overlay, Scene, Tint};
use crate::ir::ValueId;
use crate::view::graph::{BoxKey, BoxKind, DependencyRole, Shown};

pub(super) struct SceneMarks {
    overlay: Arc<Overlay>,
    pub boxes: Vec<Option<Mark>>,
    pub links: Vec<Option<Mark>>,
    /// For each layer of a run that holds a telling mark, the gravest.
    pub layers: FxHashMap<BoxKey, Mark>,
    /// The boxes whose marks must show from any distance.
    pub grave: Vec<u32>,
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

impl Scene {
    /// Takes time in proportion to the module, unless the overlay is that of the last call.
    pub(super) fn marks(&self, overlay: &Arc<Overlay>) -> Arc<SceneMarks> {
        let mut last = self.last_marks.lock().unwrap_or_else(PoisonError::into_inner);
        last.take_if(|marks| !Arc::ptr_eq(&marks.overlay, overlay));
        let make = || {
            let boxes = self.marks_of_boxes(overlay);
            let is_grave = |mark: &Mark| mark.strong || matches!(mark.tint, Some(Tint::Bad | Tint::Warning));
            let grave = (0..).zip(&boxes).filter(|(_, mark)| mark.as_ref().is_some_and(is_grave));
            Arc::new(SceneMarks {
                overlay: overlay.clone(),
                grave: grave.map(|(index, _)| index).collect(),
                boxes,
                links: self.marks_of_links(overlay),
                layers: self.marks_of_layers(overlay),
            })
        };
        last.get_or_insert_with(make).clone()
    }

    fn marks_of_boxes(&self, overlay: &Overlay) -> Vec<Option<Mark>> {
        let tree = &self.tree;
        let module = self.graph().module();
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
            } else if self.row_of(index, BoxKey::of_op(op)).is_none() && is_graver(mark, &marks[index]) {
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
        for op in self.graph().module().ops().map(|op| op.id()) {
            let Some(mark) = overlay.op(op).filter(is_telling) else { continue };
            for layer in self.tree.layers_around(op) {
                if marks.get(&layer).is_none_or(|kept| mark.compare_gravity(kept).is_gt()) {
                    marks.insert(layer, mark.clone());
                }
            }
        }
        marks
    }

    fn marks_of_links(&self, overlay: &Overlay) -> Vec<Option<Mark>> {
        let mut marks: Vec<Option<Mark>> = vec![None; self.tree.links.len()];
        for (dependency, link) in self.tree.dependencies() {
            let is_operand = dependency.role != DependencyRole::Successor;
            if let Some(mark) = overlay.operand(dependency.user, dependency.operand as usize).filter(|_| is_operand) {
                merge(&mut marks[link], mark);
            } else if let Some(mark) = dependency.value.and_then(|value| self.value_mark(overlay, value)) {
                // A value's badge goes under its label, once for all its edges.
                merge(&mut marks[link], &Mark { tint: mark.tint, badge: None, remark: None, plot: None, ..*mark });
            }
        }
        for mark in marks.iter_mut().flatten().filter(|mark| mark.tint == Some(MIXED)) {
            mark.tint = None;
        }
        marks
    }

    /// An island's result has the mark of the result that it hands on, unless it has its own.
    pub(super) fn value_mark<'o>(&self, overlay: &'o Overlay, value: ValueId) -> Option<&'o Mark> {
        overlay.value(value).or_else(|| overlay.value(self.tree.unwrap(self.graph().module().value(value)).id()))
    }
}

fn is_graver(mark: &Mark, than: &Option<Mark>) -> bool {
    than.as_ref().is_none_or(|other| mark.compare_gravity(other) == Ordering::Greater)
}
