//! One open file: its canvas, and what plug-ins and panes share about it.

use std::any::Any;
use std::path::PathBuf;
use std::sync::Arc;

use mlirscope_core::ir::{Module, Op, OpId};
use mlirscope_core::tool::Tool;
use mlirscope_core::view::graph::BoxKey;
use mlirscope_core::view::overlays::OverlayKind;

use super::canvas::{GraphCanvas, Swap};
use super::host::Host;
use super::inputs::LoadedInputs;
use super::jobs::Jobs;
use super::lines::op_near;
use super::naming::first_function;
use super::origin::{self, DocumentOrigin};
use super::pane::INPUTS;
use super::reproducer::ReproducerRequest;
use super::survey::{FileSurvey, Surveyor};

pub struct Document {
    pub origin: DocumentOrigin,
    pub jobs: Jobs,
    /// Holds the module, the selection, the camera and the open boxes.
    pub canvas: GraphCanvas,
    /// What the feature that claimed the file made of it. A reload puts a new `Arc` here.
    pub claim: Option<Arc<dyn Any + Send + Sync>>,
    /// A plug-in's overlay, by name. It replaces the built-in one for as long as it is on offer.
    pub overlay: Option<&'static str>,
    /// A compiler that the command line has named, until a plug-in takes it up.
    pub(crate) asked_tool: Option<Tool>,
    /// An offset that the source pane is asked to show.
    pub(crate) source_place: Option<usize>,
    /// Waits for the feature that makes reproducers.
    pub(crate) reproducer: Option<ReproducerRequest>,
    pub(crate) surveyor: Surveyor,
    pub(crate) inputs: LoadedInputs,
}

impl Document {
    pub fn module(&self) -> &Arc<Module> {
        self.canvas.module()
    }

    /// The op selected last, if the selection ends with an op.
    pub fn selected_op(&self) -> Option<Op<'_>> {
        Some(self.module().op(self.canvas.selected()?.as_op()?))
    }

    /// The selected ops, and those in the selected groups and regions.
    pub(crate) fn selected_ops(&self) -> Vec<OpId> {
        let members = |&key: &BoxKey| key.as_op().map_or_else(|| self.canvas.scene().ops_in(key), |op| vec![op]);
        self.canvas.selection().iter().flat_map(members).collect()
    }

    /// Selects an op, opens the boxes around it and brings it into view. The other panes follow.
    pub fn reveal(&mut self, op: OpId) {
        self.canvas.reveal(BoxKey::of_op(op));
    }

    /// Like [`Self::reveal`], for the op at an offset in any module of the file.
    pub(crate) fn reveal_at(&mut self, module: usize, offset: usize) {
        if module != self.module_number().0 {
            self.show_module(module, Some(offset));
        } else if let Some(op) = op_near(self.module(), offset).map(Op::id) {
            self.reveal(op);
        }
    }

    /// Makes these arrays and images the inputs, and shows what became of them.
    pub(crate) fn take_input_files(&mut self, paths: &[PathBuf], host: &mut Host) {
        match self.inputs.take_files(paths, self.canvas.module()) {
            Ok(()) => host.show_pane(INPUTS.id),
            Err(cause) => host.report(cause),
        }
    }

    pub(crate) fn ask_for_reproducer(&mut self, request: ReproducerRequest, host: &Host) {
        self.reproducer = Some(request);
        host.ctx.request_repaint();
    }

    pub(crate) fn survey(&self) -> &Arc<FileSurvey> {
        &self.surveyor.survey
    }

    pub(crate) fn choose_overlay(&mut self, kind: Option<OverlayKind>) {
        self.overlay = None;
        self.canvas.set_overlay_kind(kind);
    }

    /// Which of the file's modules is on screen, and how many it has. A plug-in's document counts as one.
    pub(crate) fn module_number(&self) -> (usize, usize) {
        let module = self.module();
        let sections = self.module().source().sections();
        let index = sections.binary_search_by_key(&module.span().start(), |section| section.span.start()).ok();
        index.filter(|_| self.claim.is_none()).map_or((0, 1), |index| (index, sections.len()))
    }

    /// What to call a file that is made from it, before the ending.
    pub(crate) fn stem(&self) -> String {
        let title = self.origin.title();
        title.split('.').find(|stem| !stem.is_empty()).unwrap_or("model").into()
    }

    /// What the file calls its module with this index, as a bundle does each of its models; or else its first function.
    pub fn module_name(&self, index: usize) -> Option<&str> {
        let source = self.module().source();
        let section = source.sections().get(index).filter(|_| self.claim.is_none())?;
        section.name.as_deref().or_else(|| first_function(source.slice(section.span)))
    }

    /// The same, or else such as `module 2`.
    pub(crate) fn module_title(&self, index: usize) -> String {
        self.module_name(index).map_or_else(|| format!("module {}", index + 1), Into::into)
    }

    /// Shows another module of the same file, and selects the op at an offset of the source.
    pub(crate) fn show_module(&mut self, index: usize, offset: Option<usize>) {
        self.canvas.swap("Reading the module", move |shown, progress| {
            let module = origin::parse(shown.source(), index, progress)?;
            let reveal = offset.and_then(|offset| op_near(&module, offset)).map(Op::id);
            Ok(Swap { reveal, ..Swap::new(module, Vec::new()) })
        });
    }
}
