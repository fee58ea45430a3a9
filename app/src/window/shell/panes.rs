//! The panes that every document has.

use crate::window::context::document::Document;
use crate::window::context::pane::{GRAPH, INSPECTOR, OUTLINE, PROBLEMS, Pane, SEARCH, SOURCE};
use crate::window::context::per_module::PerModule;
use crate::window::features::inspector::Inspector;
use crate::window::features::outline::OutlineTree;
use crate::window::features::problems::Problems;
use crate::window::features::search::OpSearch;
use crate::window::features::source::Listing;

/// Their state for one document.
#[derive(Default)]
pub(super) struct StandardPanes {
    pub search: OpSearch,
    pub problems: Problems,
    pub outline: PerModule<OutlineTree>,
    pub source: PerModule<Listing>,
    pub inspector: Inspector,
}

impl StandardPanes {
    pub(super) fn on_offer(&self, document: &Document) -> impl Iterator<Item = Pane> {
        let problems = (!document.survey().problems.is_empty()).then_some(PROBLEMS);
        [GRAPH, OUTLINE, SOURCE, INSPECTOR].into_iter().chain(problems).chain(self.search.is_in_use().then_some(SEARCH))
    }

    /// The characters that are selected in the source pane.
    pub(super) fn selected_text<'d>(&self, document: &'d Document) -> Option<&'d str> {
        self.source.made_for(document.module())?.selected_text(document)
    }
}
