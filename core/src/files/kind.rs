//! The kinds of file that we write, told by name and by contents.

use std::path::Path;

use crate::source::starts_op;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    Png,
    Svg,
    Dot,
    Json,
    Csv,
    Txt,
    Npy,
    Npz,
    Mlir,
    Markdown,
}

/// Where the name of its first entry stands in a zip archive, after its length and that of the extra fields.
const ZIP_NAME_START: usize = 30;

impl FileKind {
    /// By the extension.
    pub fn of_name(path: &Path) -> Option<Self> {
        Some(match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "png" => Self::Png,
            "svg" => Self::Svg,
            "dot" | "gv" => Self::Dot,
            "json" => Self::Json,
            "csv" => Self::Csv,
            "txt" => Self::Txt,
            "npy" => Self::Npy,
            "npz" => Self::Npz,
            "mlir" => Self::Mlir,
            "md" => Self::Markdown,
            _ => return None,
        })
    }

    /// By a file's first few kilobytes. It knows what we write, and need not know every file of a kind.
    pub(super) fn of_contents(head: &[u8]) -> Option<Self> {
        let text = head.utf8_chunks().next().map_or("", |chunk| chunk.valid());
        let is_column =
            |name: &str| !name.is_empty() && name.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'_');
        let is_header = |line: &str| line.contains(',') && line.split(',').all(is_column);
        Some(match head {
            _ if head.starts_with(b"\x89PNG") => Self::Png,
            _ if head.starts_with(b"\x93NUMPY") => Self::Npy,
            _ if head.starts_with(b"PK\x05\x06") || first_zipped_name(head).is_some_and(|it| it.ends_with(b".npy")) => {
                Self::Npz
            }
            _ if head.starts_with(b"<svg") => Self::Svg,
            _ if head.starts_with(b"# ") => Self::Markdown,
            _ if head.starts_with(b"digraph") => Self::Dot,
            _ if head.starts_with(b"{\"") => Self::Json,
            _ if text.lines().next().is_some_and(is_header) => Self::Csv,
            _ if text.lines().any(|line| starts_op(line.trim_start())) => Self::Mlir,
            _ => return None,
        })
    }

    pub(super) fn noun(self) -> &'static str {
        match self {
            Self::Png => "a PNG picture",
            Self::Svg => "an SVG picture",
            Self::Dot => "a DOT graph",
            Self::Json => "JSON",
            Self::Csv => "a CSV table",
            Self::Txt => "a list of names",
            Self::Npy => "a NumPy array",
            Self::Npz => "a NumPy archive",
            Self::Mlir => "MLIR",
            Self::Markdown => "Markdown",
        }
    }
}

fn first_zipped_name(head: &[u8]) -> Option<&[u8]> {
    let ([b'P', b'K', 3, 4, .., low, high, _, _], rest) = head.split_at_checked(ZIP_NAME_START)? else { return None };
    rest.get(..u16::from_le_bytes([*low, *high]).into())
}
