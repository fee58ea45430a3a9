//! Hands each pane of the dock to the feature that fills it.

use eframe::egui::{Ui, UiBuilder};
use mlirscope_core::wording::grouped;

use super::dock_look::DockContents;
use super::tab::OpenTab;
use crate::window::context::host::Host;
use crate::window::context::pane::{GRAPH, INSPECTOR, OUTLINE, PROBLEMS, Pane, SEARCH, SOURCE};
use crate::window::features::graph;
use crate::window::features::outline::OutlineTree;
use crate::window::features::source::Listing;

pub(super) struct Filler<'a> {
    pub open: &'a mut OpenTab,
    pub host: &'a mut Host,
}

impl DockContents for Filler<'_> {
    fn pane(&mut self, id: &str, ui: &mut Ui) {
        let OpenTab { document, plugins, panes, .. } = &mut *self.open;
        let module = document.module().clone();
        // Each document keeps its own scroll positions.
        let ui = &mut ui.new_child(UiBuilder::new().id_salt(document.jobs.id()));
        match id {
            _ if id == GRAPH.id => graph::show(document, plugins, self.host, ui),
            _ if id == INSPECTOR.id => panes.inspector.show(document, plugins, self.host, ui),
            _ if id == OUTLINE.id => {
                panes.outline.get(&module, || OutlineTree::new(document.canvas.scene())).show(document, ui)
            }
            _ if id == PROBLEMS.id => panes.problems.show(document, self.host, ui),
            _ if id == SEARCH.id => panes.search.results(document, ui),
            _ if id == SOURCE.id => panes.source.get(&module, || Listing::new(document)).show(document, plugins, ui),
            _ => {
                let mut owners = plugins.iter_mut();
                if let Some(owner) = owners.find(|plugin| plugin.panes(document).iter().any(|pane| pane.id == id)) {
                    owner.pane(id, ui, document, self.host);
                }
            }
        }
    }

    fn header(&mut self, id: &str, ui: &mut Ui) {
        if id == GRAPH.id {
            graph::header(&mut self.open.document, self.host, ui);
        }
    }

    fn title(&self, pane: Pane) -> String {
        match pane {
            PROBLEMS => format!("{} {}", pane.title, grouped(self.open.document.survey().problems.len())),
            _ => pane.title.into(),
        }
    }
}
