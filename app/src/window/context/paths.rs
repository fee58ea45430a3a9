//! Paths as people type and read them.

use std::path::{Path, PathBuf};

/// A path as people type or paste it: perhaps in quotes, perhaps from `~`.
pub(crate) fn typed(text: &str) -> PathBuf {
    let path = Path::new(text.trim().trim_matches(['"', '\'']));
    let in_home = path.strip_prefix("~").ok().and_then(|rest| Some(std::env::home_dir()?.join(rest)));
    in_home.unwrap_or_else(|| path.to_owned())
}

pub(crate) fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

#[derive(Clone)]
pub(crate) enum Wanted {
    /// With the folder to start in.
    File(PathBuf),
    Files,
    Folder,
    /// With a name to suggest.
    Destination(String),
}
