//! Writing a subcommand's files.

use std::fs::File;
use std::io::{self, BufWriter};
use std::path::Path;

use mlirscope_core::files::write_atomically;

use super::{Failure, Terminal};

pub(super) fn write_silently(
    path: &Path,
    fill: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>,
) -> Result<(), Failure> {
    Ok(write_atomically(path, fill).map_err(|cause| format!("cannot write {}: {cause}", path.display()))?)
}

pub(super) fn write_file(
    path: &Path,
    terminal: &mut Terminal,
    fill: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>,
) -> Result<(), Failure> {
    write_silently(path, fill)?;
    terminal.note(format_args!("wrote {}", path.display()));
    Ok(())
}
