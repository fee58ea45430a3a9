//! Checks a folder before the work, and fills it afterwards.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Reproducer;
use crate::Progress;
use crate::files::{FileKind, OutputError, check_outputs, write_atomically};
use crate::import::write_mlir;
use crate::tensor::write_npz;
use crate::view::export::{self, ExportError, ExportOptions};
use crate::view::scene::{Look, Picture};

pub(super) const PICTURE: &str = "picture.png";
const REPORT: &str = "report.md";
/// A larger picture is scaled down, as issue trackers take none.
const MOST_MEGAPIXELS: u64 = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReproducerKind {
    Extract,
    /// Two snapshots that differ.
    Pair,
    /// A module on which a tool fails.
    Failure,
    /// Where a NaN or an infinity began.
    NonFinite,
    /// Ops that another runtime computes wrongly.
    Device,
}

#[derive(Debug, thiserror::Error)]
pub enum FolderError {
    #[error("{} already holds {}", .folder.display(), .files.join(", "))]
    Taken { folder: PathBuf, files: Vec<&'static str> },
    #[error(transparent)]
    Refused(#[from] OutputError),
    #[error("cannot write {}: {cause}", .path.display())]
    Unwritable { path: PathBuf, cause: String },
}

fn at<E: ToString>(path: &Path) -> impl FnOnce(E) -> FolderError {
    |cause| FolderError::Unwritable { path: path.into(), cause: cause.to_string() }
}

impl ReproducerKind {
    /// All that one of this kind may write.
    fn files(self) -> impl Iterator<Item = &'static str> {
        let own: &[&str] = match self {
            Self::Extract => &["model.mlir", "inputs.npz", "expected.npz"],
            Self::Pair => &["before.mlir", "after.mlir", "inputs.npz"],
            Self::Failure => &["model.mlir"],
            Self::Device => &["model.mlir", "inputs.npz", "expected.npz", "device.npz"],
            Self::NonFinite => &["model.mlir", "inputs.npz"],
        };
        own.iter().copied().chain([PICTURE, REPORT])
    }

    /// The files in a folder that one of this kind would replace.
    pub fn taken_in(self, folder: &Path) -> Vec<&'static str> {
        self.files().filter(|name| folder.join(name).symlink_metadata().is_ok()).collect()
    }

    /// Refuses a folder that cannot be written, or where it would replace a file: unless asked to, and always if
    /// that is one of `inputs`. Makes nothing.
    pub fn check_folder(self, folder: &Path, replaces: bool, inputs: &[PathBuf]) -> Result<(), FolderError> {
        let files = self.taken_in(folder);
        if !folder.is_dir() {
            let absolute = std::path::absolute(folder).map_err(at(folder))?;
            let existing = absolute.ancestors().find(|path| path.exists()).unwrap_or(&absolute);
            if !existing.is_dir() {
                return Err(at(folder)(format!("{} is a file, not a folder", existing.display())));
            }
            return tempfile::tempfile_in(existing).map(drop).map_err(at(folder));
        }
        let paths: Vec<PathBuf> = self.files().map(|name| folder.join(name)).collect();
        let outputs: Vec<_> = paths.iter().filter_map(|path| Some((&**path, FileKind::of_name(path)?))).collect();
        check_outputs(&outputs, inputs)?;
        if files.is_empty() || replaces { Ok(()) } else { Err(FolderError::Taken { folder: folder.into(), files }) }
    }
}

impl Reproducer {
    /// The names of the files that it writes.
    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.module_files().chain(self.arrays.iter().map(|arrays| arrays.file)).chain([REPORT, PICTURE])
    }

    /// Checks the folder once more, as the work may have taken long. Each file is written whole.
    pub fn write(
        &self,
        folder: &Path,
        replaces: bool,
        inputs: &[PathBuf],
        progress: &Progress,
    ) -> Result<(), FolderError> {
        self.kind.check_folder(folder, replaces, inputs)?;
        std::fs::create_dir_all(folder).map_err(at(folder))?;
        let write = |name: &str, fill: &dyn Fn(&mut dyn Write) -> io::Result<()>| {
            let path = folder.join(name);
            write_atomically(&path, |out| fill(out)).map_err(at(&path))
        };
        for source in self.modules.iter().map(|module| module.source()) {
            write(source.name(), &|out| write_mlir(source, &source.sections()[0], out, progress))?;
        }
        self.arrays.iter().try_for_each(|arrays| write(arrays.file, &|out| write_npz(&arrays.tensors, out)))?;
        write(REPORT, &|out| out.write_all(self.markdown().as_bytes()))?;
        // One that an earlier reproducer left would pass for this one's.
        for stale in self.kind.taken_in(folder).into_iter().filter(|&name| self.files().all(|own| own != name)) {
            std::fs::remove_file(folder.join(stale)).map_err(at(&folder.join(stale)))?;
        }
        self.draw(&folder.join(PICTURE), progress).map_err(at(&folder.join(PICTURE)))
    }

    fn draw(&self, path: &Path, progress: &Progress) -> Result<(), ExportError> {
        let (scene, overlay) = self.illustration.lay_out(progress)?;
        let picture = Picture::new(scene, Look { overlay: overlay.map(Arc::new), ..Look::default() });
        let options = ExportOptions { most_megapixels: MOST_MEGAPIXELS, ..ExportOptions::default() };
        match export::save(&picture, path, &options, progress) {
            Err(ExportError::TooLarge { fitting_scale: scale, .. }) => {
                export::save(&picture, path, &ExportOptions { scale, ..options }, progress).map(drop)
            }
            saved => saved.map(drop),
        }
    }
}
