//! The one check, before any work, that a command's outputs cost nobody a file.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::{FileKind, destination, folder_of};

const SNIFFED_BYTES: u64 = 1 << 14;

#[derive(Debug, thiserror::Error)]
#[error("cannot write {}: {refusal}", .path.display())]
pub struct OutputError {
    path: PathBuf,
    refusal: Refusal,
}

#[derive(Debug, thiserror::Error)]
enum Refusal {
    #[error("it is an input, and will not be overwritten")]
    Input,
    #[error("another output goes to the same file")]
    Twice,
    #[error("it is read-only")]
    ReadOnly,
    #[error("it is a folder")]
    Folder,
    #[error(
        "it holds {}, and will not be replaced with {}; choose another name, or delete it first",
        .found.map_or("something else", FileKind::noun), .wanted.noun()
    )]
    OtherKind { found: Option<FileKind>, wanted: FileKind },
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// Refuses an output that could not be written, or that would replace an input, another output, a read-only file or
/// a file of another kind. An input is a file, a dump's folder, or `-` for standard input.
pub fn check_outputs(outputs: &[(&Path, FileKind)], inputs: &[PathBuf]) -> Result<(), OutputError> {
    let mut taken = Vec::new();
    for &(path, kind) in outputs {
        check(path, kind, inputs, &mut taken).map_err(|refusal| OutputError { path: path.into(), refusal })?;
    }
    Ok(())
}

fn check(path: &Path, kind: FileKind, inputs: &[PathBuf], taken: &mut Vec<PathBuf>) -> Result<(), Refusal> {
    let existing = fs::metadata(path).ok();
    match &existing {
        Some(found) if found.is_dir() => return Err(Refusal::Folder),
        // A device or a pipe has nothing to lose.
        Some(found) if !found.is_file() => return Ok(()),
        _ => {}
    }
    let target = destination(path)?;
    if taken.contains(&target) {
        return Err(Refusal::Twice);
    }
    if let Some(found) = existing {
        let mut head = Vec::new();
        let mut handle = Handle::from_path(&target)?;
        handle.as_file_mut().take(SNIFFED_BYTES).read_to_end(&mut head)?;
        let held = FileKind::of_contents(&head);
        let is_snapshot_in = |folder: PathBuf| held == Some(FileKind::Mlir) && target.starts_with(folder);
        if inputs.iter().any(|input| is_same(input, &handle) || input.canonicalize().is_ok_and(is_snapshot_in)) {
            return Err(Refusal::Input);
        }
        if found.permissions().readonly() {
            return Err(Refusal::ReadOnly);
        }
        // The name decides only for contents that we do not know, as those of a damaged output.
        if !head.is_empty() && held.or(FileKind::of_name(&target)) != Some(kind) {
            return Err(Refusal::OtherKind { found: held, wanted: kind });
        }
        // Renaming would replace even a file that is another user's.
        File::options().append(true).open(&target)?;
    }
    tempfile::tempfile_in(folder_of(&target))?;
    taken.push(target);
    Ok(())
}

fn is_same(input: &Path, output: &Handle) -> bool {
    let input = match input {
        _ if input == Path::new("-") => Handle::stdin(),
        // Opening a pipe would wait for its writer.
        _ if input.is_file() => Handle::from_path(input),
        _ => return false,
    };
    input.is_ok_and(|input| input == *output)
}
