//! A scene with a look: which mark and which emphasis each box and edge has.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::marks::SceneMarks;
use super::{Mark, Overlay, Scene, Theme};
use crate::ir::{OpId, ValueId};
use crate::view::graph::BoxKey;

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
    /// The layers of runs that hold a search hit.
    pub(super) found_layers: FxHashSet<BoxKey>,
    /// The boxes that must show from any distance: the selected first, then those found or strongly marked.
    pub(super) notable: Vec<u32>,
    marks: Option<Arc<SceneMarks>>,
}

impl Picture {
    /// Takes time in proportion to the boxes on show, so keep the picture until its scene or look changes.
    pub fn new(scene: Arc<Scene>, look: Look) -> Self {
        let mut this = Self {
            emphasis: vec![Emphasis { untraced: look.traced.is_some(), ..Emphasis::default() }; scene.tree.boxes.len()],
            selected_rows: FxHashSet::default(),
            found_layers: FxHashSet::default(),
            notable: Vec::new(),
            marks: look.overlay.as_ref().map(|overlay| scene.marks(overlay)),
            scene,
            look,
        };
        this.emphasise();
        let grave = this.marks.as_ref().map_or(&[][..], |marks| &marks.grave);
        this.notable.extend(grave);
        this.notable.sort_by_key(|&index| (!this.emphasis[index as usize].selected, index));
        this.notable.dedup();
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
            if self.scene.row_of(index, key).is_none() {
                self.emphasis[index].selected = true;
                self.notable.push(index as u32);
            }
        }
        self.found_layers = self.look.matches.iter().flat_map(|&op| tree.layers_around(op)).collect();
        for (index, _) in self.look.matches.iter().filter_map(|&op| tree.find_op(op)) {
            if !std::mem::replace(&mut self.emphasis[index as usize].found, true) {
                self.notable.push(index);
            }
        }
        for &key in self.look.traced.as_deref().unwrap_or_default() {
            let mut next = tree.find(key);
            while let Some(index) = next.filter(|&index| self.emphasis[index as usize].untraced) {
                self.emphasis[index as usize].untraced = false;
                next = tree.boxes[index as usize].parent;
            }
        }
    }

    pub(super) fn box_mark(&self, index: usize) -> Option<&Mark> {
        self.marks.as_ref()?.boxes[index].as_ref()
    }

    pub(super) fn link_mark(&self, link: usize) -> Option<&Mark> {
        self.marks.as_ref()?.links[link].as_ref()
    }

    pub(super) fn layer_mark(&self, layer: BoxKey) -> Option<&Mark> {
        self.marks.as_ref()?.layers.get(&layer)
    }

    pub(super) fn value_mark(&self, value: ValueId) -> Option<&Mark> {
        self.scene.value_mark(self.look.overlay.as_ref()?, value)
    }
}
