//! A module's dependencies, and the nested boxes that a [`View`] of it shows. Knows no size, place or colour.

mod asides;
mod boxes;
mod captions;
mod container;
mod contents;
mod dependence;
mod details;
mod flow;
mod folding;
mod formulas;
mod group;
mod group_captions;
mod groups;
mod inlining;
mod key;
mod layers;
mod links;
mod lowered_captions;
mod memory;
mod nesting;
mod oddities;
mod outline;
mod placement;
mod repeats;
mod rows;
mod search;
mod subject;
mod symbols;
mod trace;
mod view;
mod wording;

use std::sync::{Arc, Mutex, OnceLock};

pub(crate) use boxes::{BoxTree, Shown};
pub(crate) use captions::{Caption, Captioner, ConstantRow, Tag};
pub(crate) use container::Container;
pub(crate) use flow::{DependencyRole, Flow};
pub use key::BoxKey;
pub(crate) use layers::RunLayer;
pub(crate) use links::Link;
pub(crate) use nesting::{BoxKind, Bunch};
pub use outline::OutlineEntry;
pub use placement::device;
pub(crate) use placement::device_labels;
pub use search::{Query, QueryError};
pub(crate) use subject::subject;
pub use symbols::{ReferenceKind, Symbol, SymbolKind, SymbolReference, call_graph};
pub use view::{Expansion, Grouping, TraceDirection, View, ViewScope};
pub(crate) use wording::{buffer_label, shorten, storage_name};
pub use wording::{short_type, value_type};

use crate::ir::Module;
use crate::ops::LayerNamer;

/// What depends on what in one module. Build it once and share it between views.
pub struct Graph {
    module: Arc<Module>,
    flow: flow::FlowGraph,
    folding: folding::Folding,
    /// Made for the first view that does not show every op.
    asides: OnceLock<asides::Asides>,
    namer: OnceLock<LayerNamer>,
    /// By op. Locations are slow to read, and most views need none.
    name_scopes: OnceLock<Vec<Option<Box<str>>>>,
    /// Made for the first trace.
    dependence: OnceLock<dependence::Dependence>,
    last_nesting: Mutex<nesting::Last>,
}

impl Graph {
    pub fn new(module: Arc<Module>) -> Self {
        let flow = flow::FlowGraph::new(&module);
        let folding = folding::Folding::new(&module);
        Self {
            module,
            flow,
            folding,
            asides: OnceLock::new(),
            namer: OnceLock::new(),
            name_scopes: OnceLock::new(),
            dependence: OnceLock::new(),
            last_nesting: Mutex::default(),
        }
    }

    pub fn module(&self) -> &Arc<Module> {
        &self.module
    }

    pub fn namer(&self) -> &LayerNamer {
        self.namer.get_or_init(|| LayerNamer::new(&self.module))
    }

    fn name_scopes(&self) -> &[Option<Box<str>>] {
        self.name_scopes.get_or_init(|| self.module.ops().map(|op| self.namer().scope(op).map(Into::into)).collect())
    }
}
