//! The inputs that go with a document.

use std::path::PathBuf;

/// An `inputs.npz` beside the file, or in the folder, that a document was read from.
pub(crate) fn inputs_beside(paths: &[PathBuf]) -> Option<PathBuf> {
    let folder = paths.first().and_then(|path| if path.is_dir() { Some(&**path) } else { path.parent() })?;
    Some(folder.join("inputs.npz")).filter(|path| path.is_file())
}
