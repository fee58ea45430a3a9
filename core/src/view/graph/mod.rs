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
mod scope;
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
pub use symbols::{ReferenceKind, Symbol, SymbolKind, SymbolReference, call_graph};
pub use view::{Expansion, Grouping, TraceDirection, View, ViewScope};
pub(crate) use wording::{buffer_label, shorten, storage_name};
pub use wording::{short_type, value_type};

use crate::ir::{Module, OpId};
use crate::ops::LayerNamer;
use crate::view::parallel::{both, each_of};

/// What depends on what in one module. Build it once and share it between views.
pub struct Graph {
    module: Arc<Module>,
    flow: flow::FlowGraph,
    folding: folding::Folding,
    /// The entry, then each function that the one before only wraps.
    way_in: Vec<OpId>,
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
        let (flow, (folding, way_in)) = both(
            module.ops().len(),
            || flow::FlowGraph::new(&module),
            || (folding::Folding::new(&module), subject::way_in(&module)),
        );
        Self {
            module,
            flow,
            folding,
            way_in,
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
        let namer = self.namer();
        let count = self.module.ops().len();
        let scope = |op: usize| namer.scope(self.module.op(OpId::new(op))).map(Into::into);
        self.name_scopes.get_or_init(|| each_of(count, count, scope))
    }
}
