//! How a feature joins the window. The shell calls these hooks and knows nothing else of the feature.

use std::any::Any;
use std::path::PathBuf;
use std::sync::Arc;

use eframe::egui::{Color32, Ui};
use mlirscope_core::ir::{Module, OpId, ValueId};
use mlirscope_core::source::Source;
use mlirscope_core::view::graph::BoxKey;
use mlirscope_core::view::scene::{Look, Overlay, Rect, Scene};

use super::command::UiCommand;
use super::document::Document;
use super::host::Host;
use super::icon::Icon;
use super::pane::Pane;

/// One value of each plug-in is made for each document, and is its state for that document.
///
/// The document's module may be replaced between any two frames, and ids mean nothing in another module.
/// `update` runs before every other hook of a frame, so that is the place to notice (`Arc::ptr_eq`).
#[expect(unused_variables, reason = "the defaults name their parameters for the reader")]
pub(crate) trait Plugin: Any {
    /// Runs every frame, for documents in the background too. Poll jobs here.
    fn update(&mut self, document: &mut Document, host: &mut Host) {}

    /// Arrays, images or folders of them were dropped. Those that it leaves in `paths` become the inputs.
    fn take_files(&mut self, paths: &mut Vec<PathBuf>, document: &mut Document, host: &mut Host) {}

    /// For the menus, the palette, the keyboard and the shortcut sheet.
    fn commands(&self, document: &Document) -> Vec<UiCommand> {
        Vec::new()
    }

    /// The panes that make sense now. The View menu and `Host::show_pane` open them; any other is hidden.
    fn panes(&self, document: &Document) -> Vec<Pane> {
        Vec::new()
    }

    /// Fills one of this plug-in's panes.
    fn pane(&mut self, id: &str, ui: &mut Ui, document: &mut Document, host: &mut Host) {}

    /// A few small controls in the status bar, laid out left to right.
    fn controls(&mut self, ui: &mut Ui, document: &mut Document, host: &mut Host) {}

    /// May take a strip from the window's edge with an `egui::Panel`, before the panes get the rest.
    fn around_panes(&mut self, ui: &mut Ui, document: &mut Document, host: &mut Host) {}

    /// May take part of the graph pane with an `egui::Panel`, before the document's canvas gets the rest.
    fn around_canvas(&mut self, ui: &mut Ui, document: &mut Document, host: &mut Host) {}

    /// The canvas that it shows beside the document's, which an export draws too.
    fn other_half(&self) -> Option<OtherHalf> {
        None
    }

    /// The overlays on offer for the module on screen, by name. Keep each `Arc` until its contents change.
    fn overlays(&self, document: &Document) -> Vec<(&'static str, Arc<Overlay>)> {
        Vec::new()
    }

    /// Asked for the op that starts each visible line of the source.
    fn source_mark(&self, op: OpId, ui: &Ui, document: &Document) -> Option<SourceMark> {
        None
    }

    /// The gutter of the source pane was clicked beside this op.
    fn gutter_clicked(&mut self, op: OpId, document: &mut Document) {}

    /// Adds to the tooltip of an edge.
    fn edge_tooltip(&mut self, value: ValueId, ui: &mut Ui, document: &Document) {}

    /// Adds buttons to the menu of a box.
    fn context_menu(&mut self, key: BoxKey, ui: &mut Ui, document: &mut Document, host: &mut Host) {}

    /// Adds `widgets::section`s to the inspector, under its heading.
    fn inspector(&mut self, key: BoxKey, ui: &mut Ui, document: &mut Document, host: &mut Host) {}
}

#[derive(Clone)]
pub(crate) struct OtherHalf {
    pub scene: Arc<Scene>,
    pub look: Look,
    /// The part of it that is on screen.
    pub area: Rect,
    /// What an op of the document is there.
    pub counterpart: Arc<dyn Fn(OpId) -> Option<OpId> + Send + Sync>,
    pub is_on_the_right: bool,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct SourceMark {
    pub gutter: Option<(Icon, Color32)>,
    pub background: Option<Color32>,
}

/// What is being opened, for a feature to look at before anything is parsed.
pub(crate) enum Opening<'a> {
    /// A folder, or several files.
    Paths(&'a [PathBuf]),
    /// One file, pasted text or an example.
    Source(&'a Arc<Source>),
}

/// A document whose modules a plug-in chooses.
pub(crate) struct Claim {
    /// Shown first. After a reload it is ignored, and the plug-in swaps in what it likes.
    pub module: Arc<Module>,
    /// Becomes `Document::claim`.
    pub state: Arc<dyn Any + Send + Sync>,
}
