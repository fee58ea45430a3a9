//! Where a document comes from.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use mlirscope_assets::Example;
use mlirscope_core::ir::Module;
use mlirscope_core::source::Source;
use mlirscope_core::{Progress, syntax};

use super::jobs::JobError;
use super::paths::file_name;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum DocumentOrigin {
    /// One file, `-` for standard input, a dump folder, or several files that are the steps of one pipeline.
    Paths(Vec<PathBuf>),
    Text {
        name: String,
        text: Arc<str>,
    },
    Example(Example),
}

impl DocumentOrigin {
    pub fn path(path: impl Into<PathBuf>) -> Self {
        Self::Paths(vec![path.into()])
    }

    pub fn example(example: &Example) -> Self {
        Self::Example(*example)
    }

    /// The files and folders that can be read again.
    pub fn files(&self) -> &[PathBuf] {
        match self {
            Self::Paths(paths) if paths.iter().all(|path| path != Path::new("-")) => paths,
            _ => &[],
        }
    }

    pub fn title(&self) -> String {
        match (self, self.files()) {
            (Self::Text { name, .. }, _) => name.clone(),
            (Self::Example(example), _) => example.file_name.into(),
            (_, []) => "standard input".into(),
            (_, [path]) => file_name(path),
            (_, [first, rest @ ..]) => format!("{} + {} more", file_name(first), rest.len()),
        }
    }
}

pub(crate) fn parse(source: &Arc<Source>, index: usize, progress: &Progress) -> Result<Arc<Module>, JobError> {
    let sections = source.sections();
    Ok(Arc::new(syntax::parse_with_progress(source, &sections[index.min(sections.len() - 1)], progress)?))
}
