//! A finding as a folder to hand over: modules, arrays, a picture, and a short text to paste into a bug report.

mod captures;
mod contents;
mod extracts;
mod folder;
mod losses;
mod markdown;
mod picture;
mod reductions;

use std::sync::Arc;

pub use folder::{FolderError, ReproducerKind};
pub use picture::Illustration;

use crate::ir::Module;
use crate::tensor::Tensor;

/// Where a finding was made.
#[derive(Clone, Debug)]
pub struct Provenance {
    /// The model or the dump. Only the last part of a path goes into a report.
    pub name: String,
    /// Whether the user gave any of its inputs.
    pub has_given_inputs: bool,
}

impl Provenance {
    fn short_name(&self) -> String {
        let last = |path: &str| std::path::Path::new(path).file_name().map(|it| it.to_string_lossy().into_owned());
        self.name.split(", ").map(|path| last(path).unwrap_or_else(|| path.into())).collect::<Vec<_>>().join(", ")
    }
}

/// One file of arrays.
struct Arrays {
    file: &'static str,
    /// Such as `what flowed into the ops`.
    about: &'static str,
    tensors: Vec<(String, Tensor)>,
}

pub struct Reproducer {
    pub kind: ReproducerKind,
    /// Has nothing from a file in it.
    pub title: &'static str,
    /// Such as the pass and the op.
    pub facts: Vec<(&'static str, String)>,
    /// Lines of plain text: what goes wrong, with the values.
    pub finding: Vec<String>,
    /// Whole sentences on what it does not show.
    pub caveats: Vec<String>,
    /// To be run in the folder.
    pub commands: Vec<String>,
    /// Each is written under its source's name.
    modules: Vec<Arc<Module>>,
    arrays: Vec<Arrays>,
    illustration: Illustration,
    provenance: Provenance,
}

impl Reproducer {
    /// The names of its modules' files.
    pub fn module_files(&self) -> impl Iterator<Item = &str> {
        self.modules.iter().map(|module| module.source().name())
    }
}
