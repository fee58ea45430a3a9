//! A module's dependencies, and the nested boxes that a [`View`] of it shows. Knows no size, place or colour.

mod boxes;
mod captions;
mod container;
mod dependence;
mod details;
mod flow;
mod folding;
mod groups;
mod key;
mod links;
mod nesting;
mod placement;
mod search;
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
pub(crate) use links::Link;
pub(crate) use nesting::BoxKind;
pub use placement::device;
pub(crate) use placement::device_labels;
pub use search::{Query, QueryError};
pub use symbols::{ReferenceKind, Symbol, SymbolKind, SymbolReference, call_graph};
pub use view::{Expansion, Grouping, TraceDirection, View, ViewScope};
pub use wording::{short_type, value_type};
pub(crate) use wording::{shorten, storage_name};

use crate::ir::{Module, OpId};
use crate::ops::LayerNamer;

/// What depends on what in one module. Build it once and share it between views.
pub struct Graph {
    module: Arc<Module>,
    flow: flow::FlowGraph,
    folding: folding::Folding,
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
            namer: OnceLock::new(),
            name_scopes: OnceLock::new(),
            dependence: OnceLock::new(),
            last_nesting: Mutex::default(),
        }
    }

    pub fn module(&self) -> &Arc<Module> {
        &self.module
    }

    /// The op inside whose box this constant, or the island around it, is drawn.
    pub fn sole_user(&self, constant: OpId) -> Option<OpId> {
        let own = self.folding.principal(self.module.op(constant)).id();
        let host = self.folding.host(constant);
        Some(host).filter(|&host| !self.module.op(host).contains(own))
    }

    pub fn namer(&self) -> &LayerNamer {
        self.namer.get_or_init(|| LayerNamer::new(&self.module))
    }

    fn name_scopes(&self) -> &[Option<Box<str>>] {
        self.name_scopes.get_or_init(|| self.module.ops().map(|op| self.namer().scope(op).map(Into::into)).collect())
    }
}
