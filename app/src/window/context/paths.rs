//! Paths as people type and read them.

use std::path::{Path, PathBuf};

/// A path as people type or paste it: perhaps in quotes, from `~`, or as a URI.
pub(crate) fn typed(text: &str) -> PathBuf {
    let text = text.trim().trim_matches(['"', '\'']);
    let path = Path::new(text);
    let in_home = path.strip_prefix("~").ok().and_then(|rest| Some(std::env::home_dir()?.join(rest)));
    of_uri(text).or(in_home).unwrap_or_else(|| path.to_owned())
}

pub(crate) fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

#[derive(Clone)]
pub(crate) enum Wanted {
    /// With the folder to start in.
    File(PathBuf),
    /// Likewise, for arrays or an image.
    Input(PathBuf),
    Files,
    Folder,
    /// With a name to suggest.
    Destination(String),
}

/// The file on this machine that a `file:` URI names.
pub(crate) fn of_uri(uri: &str) -> Option<PathBuf> {
    let rest = uri.strip_prefix("file:")?;
    let path = ["//localhost", "//"].iter().find_map(|host| rest.strip_prefix(host)).unwrap_or(rest);
    let path = percent_encoding::percent_decode_str(path).decode_utf8().ok()?;
    // On Windows the drive follows the slash.
    path.strip_prefix('/').map(|from_drive| if cfg!(windows) { from_drive } else { &path }.into())
}
