//! A folder in which each file is a sample, or several.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::given::{GivenData, has_ending, read_file};
use super::{Given, InputError};

/// How many files tell what kind of folder it is.
const MOST_GLANCED: usize = 32;
const IMAGE_ENDINGS: [&str; 3] = ["png", "jpg", "jpeg"];

/// The value of one name in each file of a folder.
#[derive(Debug)]
pub(super) struct SampleFolder {
    pub path: PathBuf,
    pub name: String,
    pub files: Vec<PathBuf>,
    /// How many other files it has.
    pub skipped: usize,
}

/// At any depth, as data sets have a folder for each class. Hidden ones are left out.
fn walk(folder: WalkDir) -> impl Iterator<Item = walkdir::Result<PathBuf>> {
    let is_seen = |it: &walkdir::DirEntry| it.depth() == 0 || !it.file_name().as_encoded_bytes().starts_with(b".");
    let entries = folder.follow_links(true).into_iter().filter_entry(is_seen);
    entries.filter(|it| it.as_ref().map_or(true, |it| it.file_type().is_file())).map(|it| Ok(it?.into_path()))
}

fn is_sample(path: &Path) -> bool {
    has_ending(path, &Given::FILE_ENDINGS)
}

impl Given {
    pub fn is_image_file(path: &Path) -> bool {
        has_ending(path, &IMAGE_ENDINGS)
    }

    /// Whether it is a folder that holds arrays or images, and little else.
    pub fn is_sample_folder(path: &Path) -> bool {
        let files: Vec<_> = walk(WalkDir::new(path)).take(MOST_GLANCED).flatten().collect();
        path.is_dir() && 3 * files.iter().filter(|file| is_sample(file)).count() > 2 * files.len()
    }

    /// The files that are read for a path: itself, or the samples in it.
    pub fn files_of(path: PathBuf) -> Vec<PathBuf> {
        if path.is_dir() { walk(WalkDir::new(path)).flatten().filter(|it| is_sample(it)).collect() } else { vec![path] }
    }
}

impl SampleFolder {
    /// One for each name in the folder's first file.
    pub(super) fn open(path: &Path) -> Result<Vec<Self>, InputError> {
        let unreadable = |cause: String| InputError::unreadable(path, cause);
        let all = walk(WalkDir::new(path).sort_by_file_name()).collect::<Result<Vec<_>, _>>();
        let (files, others): (Vec<_>, Vec<_>) =
            all.map_err(|cause| unreadable(cause.to_string()))?.into_iter().partition(|file| is_sample(file));
        let first = files.first().ok_or_else(|| unreadable("the folder has no array, PNG or JPEG".into()))?;
        let folder = |(name, _)| Self { path: path.into(), name, files: files.clone(), skipped: others.len() };
        Ok(read_file(first)?.into_iter().map(folder).collect())
    }

    pub(super) fn read(&self, file: &Path) -> Result<GivenData, InputError> {
        let found = read_file(file)?.into_iter().find(|(name, _)| *name == self.name);
        let cause = || format!("it lacks `{}`, which {} has", self.name, self.files[0].display());
        found.map(|(_, data)| data).ok_or_else(|| InputError::unreadable(file, cause()))
    }
}
