//! The files of a capture. Knows no model.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::VerifyError;
use crate::ir::{Op, Value};
use crate::tensor::{ArrayFile, SavedArray, Tensor, read_npz};

const RAW_ENDINGS: [&str; 2] = ["bin", "raw"];
/// A name's `/` may have become folders, but a whole disk is not to be searched.
const MOST_NESTED: usize = 16;
/// So many files tell what a folder is for.
const MOST_SNIFFED: usize = 200;

pub(super) enum Contents {
    Array(SavedArray),
    /// Only the model says what these bytes are.
    Raw(Vec<u8>),
}

pub(super) struct Captured {
    /// Its name in an archive, or its path in a folder without the ending.
    pub key: String,
    pub contents: Contents,
}

/// Tensors that another runtime has computed.
pub struct Capture {
    pub(super) tensors: Vec<Captured>,
}

fn has_ending(path: &Path, endings: &[&str]) -> bool {
    path.extension().is_some_and(|found| endings.iter().any(|ending| found.eq_ignore_ascii_case(ending)))
}

pub(super) fn holds_one_tensor(path: &Path) -> bool {
    has_ending(path, &RAW_ENDINGS) || has_ending(path, &["npy"])
}

/// Hidden ones are left out: macOS puts a `._` twin beside each file that it copies.
fn files_under(folder: &Path) -> impl Iterator<Item = walkdir::Result<PathBuf>> {
    let walk = walkdir::WalkDir::new(folder).follow_links(true).max_depth(MOST_NESTED).sort_by_file_name();
    let shown =
        walk.into_iter().filter_entry(|it| it.depth() == 0 || !it.file_name().to_string_lossy().starts_with('.'));
    shown.filter(|it| it.as_ref().map_or(true, |it| it.file_type().is_file())).map(|it| Ok(it?.into_path()))
}

/// Each file, with the key of its tensor if it holds only one.
fn listing(paths: &[PathBuf]) -> io::Result<Vec<(String, PathBuf)>> {
    let key = |path: &Path| path.with_extension("").to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    let mut files = Vec::new();
    for path in paths {
        if !path.is_dir() {
            files.push((key(path.file_name().unwrap_or_default().as_ref()), path.clone()));
            continue;
        }
        let before = files.len();
        for file in files_under(path) {
            let file = file?;
            if holds_one_tensor(&file) {
                files.push((key(file.strip_prefix(path).unwrap_or(&file)), file));
            }
        }
        if files.len() == before {
            return Err(io::Error::other(format!("{} holds no .npy, .bin or .raw file", path.display())));
        }
    }
    Ok(files)
}

fn read(key: String, path: &Path) -> io::Result<Vec<Captured>> {
    let mut head = Vec::new();
    if has_ending(path, &RAW_ENDINGS) {
        File::open(path)?.take(6).read_to_end(&mut head)?;
        if head != b"\x93NUMPY" {
            return Ok(vec![Captured { key, contents: Contents::Raw(std::fs::read(path)?) }]);
        }
    }
    let arrays = match ArrayFile::read(path)? {
        ArrayFile::Named(arrays) => arrays,
        ArrayFile::Single(array) => vec![(key, array)],
        ArrayFile::Image(_) => return Err(io::Error::other("it is an image, and arrays are needed")),
    };
    Ok(arrays.into_iter().map(|(key, array)| Captured { key, contents: Contents::Array(array) }).collect())
}

/// The names in an `.npz` with their sizes, without reading the arrays. `None` for any other file.
fn archived(path: &Path) -> Option<Vec<(String, u64)>> {
    // Opening a pipe would use it up.
    let mut archive = zip::ZipArchive::new(path.is_file().then(|| File::open(path))?.ok()?).ok()?;
    let indices = 0..archive.len();
    let entry = |index| {
        let entry = archive.by_index_raw(index).ok()?;
        let name = String::from_utf8_lossy(entry.name_raw());
        Some((name.strip_suffix(".npy").unwrap_or(&name).to_owned(), entry.size()))
    };
    indices.map(entry).collect()
}

impl Capture {
    /// Reads archives, folders, and files of one tensor, which together may take `memory` bytes.
    pub fn open(paths: &[PathBuf], memory: usize) -> Result<Self, VerifyError> {
        let files = listing(paths)?;
        let size = |path: &Path| match archived(path) {
            Some(entries) => entries.iter().fold(0, |sum: u64, entry| sum.saturating_add(entry.1)),
            None => path.metadata().map_or(0, |found| found.len()),
        };
        if files.iter().fold(0, |sum: u64, (_, path)| sum.saturating_add(size(path))) > memory as u64 {
            return Err(VerifyError::PastMemoryLimit(memory));
        }
        let mut tensors = Vec::new();
        for (key, path) in files {
            let named = |cause: io::Error| io::Error::other(format!("cannot read {}: {cause}", path.display()));
            tensors.extend(read(key, &path).map_err(named)?);
        }
        Ok(Self { tensors })
    }

    pub fn from_npz(bytes: &[u8]) -> Result<Self, VerifyError> {
        Ok(Self::of_tensors(&read_npz(io::Cursor::new(bytes))?))
    }

    pub(crate) fn of_tensors(tensors: &[(String, Tensor)]) -> Self {
        let captured = |(key, tensor): &(String, Tensor)| Captured {
            key: key.clone(),
            contents: Contents::Array(SavedArray::as_saved(tensor)),
        };
        Self { tensors: tensors.iter().map(captured).collect() }
    }

    /// The names of the tensors at these paths, if those can be told without reading them.
    pub(super) fn keys(paths: &[PathBuf]) -> Vec<String> {
        let files = listing(paths).unwrap_or_default().into_iter();
        let keys = |(key, path): (String, PathBuf)| match holds_one_tensor(&path) {
            true => vec![key],
            false => archived(&path).unwrap_or_default().into_iter().map(|entry| entry.0).collect(),
        };
        files.flat_map(keys).collect()
    }

    /// Samples are often numbered as tensors are, but they are all of one size, which is an argument's.
    pub(super) fn could_be_samples(paths: &[PathBuf], entry: Op<'_>) -> bool {
        let files = listing(paths).unwrap_or_default();
        let size = |(_, path): &(String, PathBuf)| path.metadata().ok().map(|found| found.len());
        let is_alike = |file| has_ending(&files[0].1, &["npy"]) && size(file) == size(&files[0]);
        let fits = |argument: Value| match ArrayFile::read(&files[0].1) {
            Ok(ArrayFile::Single(array)) => {
                argument.ty().element_count().is_none_or(|it| it == array.tensor.len() as u64)
            }
            _ => false,
        };
        !files.is_empty() && files.iter().all(is_alike) && entry.arguments().any(fits)
    }

    /// Whether this is a raw file that is no model, or a folder that is mostly tensors.
    pub fn is_loose_tensors(path: &Path) -> bool {
        if !path.is_dir() {
            return has_ending(path, &RAW_ENDINGS) && !crate::import::may_be_model(path);
        }
        let is_tensor = |file: &PathBuf| has_ending(file, &["npy"]) || Self::is_loose_tensors(file);
        let files: Vec<PathBuf> = files_under(path).take(MOST_SNIFFED).flatten().collect();
        2 * files.iter().filter(|file| is_tensor(file)).count() > files.len()
    }
}
