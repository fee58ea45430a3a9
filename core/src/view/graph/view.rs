//! What a person asks to see. Comparable, so that nothing is laid out again unless it changes.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::BoxKey;
use crate::ir::OpId;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct View {
    pub scope: ViewScope,
    pub grouping: Grouping,
    pub expansion: Expansion,
    /// Whether edges run from left to right, and not downwards.
    pub is_sideways: bool,
    /// Boxes opened or closed against what `expansion` says. The layers among them are those that their runs show.
    pub(super) toggled: BTreeMap<BoxKey, bool>,
    /// Runs that show all their layers.
    pub(super) spread: BTreeSet<BoxKey>,
}

/// What is drawn. Whatever it exchanges values with is drawn as a small box marked as outside.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum ViewScope {
    #[default]
    Module,
    /// One box, such as a function, and what it holds.
    Box(BoxKey),
    Selection(Vec<BoxKey>),
}

impl ViewScope {
    pub(super) fn keys(&self) -> &[BoxKey] {
        match self {
            Self::Module => &[],
            Self::Box(key) => std::slice::from_ref(key),
            Self::Selection(keys) => keys,
        }
    }
}

/// Boxes that the IR does not have. Each is convex: no path leaves a group and comes back.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Grouping {
    /// Only large blocks are grouped: by what repeats, by name scope, and into parts where that leaves too many.
    #[default]
    Auto,
    None,
    Device,
    NameScope,
    /// Runs of these ops become closed boxes such as "12 unchanged ops", and the boxes around all others open.
    Fold {
        ops: Arc<[OpId]>,
        label: Arc<str>,
    },
}

/// Which boxes are open, apart from those set one by one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Expansion {
    /// As many as stay readable.
    #[default]
    Auto,
    All,
    None,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TraceDirection {
    Up,
    Down,
    Left,
    Right,
}

impl View {
    pub fn set_open(&mut self, key: BoxKey, open: bool) {
        self.toggled.insert(key.first_layer(), open);
    }

    /// Opens a run to all its layers, or to those picked.
    pub fn set_all_layers(&mut self, run: BoxKey, shows_all: bool) {
        self.set_open(run, true);
        if shows_all {
            self.spread.insert(run);
        } else {
            self.spread.remove(&run);
        }
    }

    /// Whether each layer of an open run has a box, and not only those picked.
    pub fn shows_all_layers(&self, run: BoxKey) -> bool {
        self.spread.contains(&run) || self.expansion == Expansion::All
    }

    /// Also forgets the boxes opened and closed one by one.
    pub fn set_expansion(&mut self, expansion: Expansion) {
        self.expansion = expansion;
        self.toggled.clear();
        self.spread.clear();
    }

    /// The same view of another module. A scope whose ops are all gone becomes the whole module.
    pub fn map(&self, counterpart: impl Fn(OpId) -> Option<OpId>) -> Self {
        let counterpart = &counterpart as &dyn Fn(OpId) -> Option<OpId>;
        let scope = match &self.scope {
            ViewScope::Module => ViewScope::Module,
            ViewScope::Box(key) => key.map(counterpart).map_or(ViewScope::Module, ViewScope::Box),
            ViewScope::Selection(keys) => {
                let keys: Vec<BoxKey> = keys.iter().filter_map(|key| key.map(counterpart)).collect();
                if keys.is_empty() { ViewScope::Module } else { ViewScope::Selection(keys) }
            }
        };
        let grouping = match &self.grouping {
            Grouping::Fold { ops, label } => {
                Grouping::Fold { ops: ops.iter().filter_map(|&op| counterpart(op)).collect(), label: label.clone() }
            }
            other => other.clone(),
        };
        let toggled = self.toggled.iter().filter_map(|(key, &open)| Some((key.map(counterpart)?, open))).collect();
        let spread = self.spread.iter().filter_map(|key| key.map(counterpart)).collect();
        Self { scope, grouping, toggled, spread, ..*self }
    }
}
