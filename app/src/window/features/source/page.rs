//! What is worked out once for all the rows of a frame.

use std::ops::Range;

use eframe::egui::Rangef;
use mlirscope_core::ir::Module;

use super::selection::Drag;
use crate::window::context::survey::FileSurvey;

/// What the rows of one frame have in common.
pub(super) struct SourcePage<'a> {
    pub module: &'a Module,
    pub survey: &'a FileSurvey,
    /// The bytes of the selected op.
    pub selected: Option<Range<usize>>,
    /// The names of its values, and the bytes within which those names mean them.
    pub lit: (Vec<String>, Range<usize>),
    pub gutter: Rangef,
    pub drag: Drag,
}
