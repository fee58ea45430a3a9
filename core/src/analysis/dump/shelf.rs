//! Keeps the files of a dump that were read last, so that each is read once, in memory that has a bound.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError, Weak};

use rustc_hash::FxHashSet;

use super::DumpError;
use super::snapshot::open_source;
use crate::import::HEAVY_BYTES;
use crate::source::Source;

/// How many files are read on other threads before they are wanted.
pub(super) const READ_AHEAD: usize = 2;
/// Those, and the two of a comparison, are kept whatever their size.
const LEAST_KEPT: usize = READ_AHEAD + 2;
/// More are kept for dumps of one function at a time, whose modules are put together from many files.
const MOST_KEPT: usize = 64;
const OPENING_BYTES: u64 = 1 << 18;
const MOST_BYTES: u64 = 128 << 20;

/// The one used last comes first.
#[derive(Debug, Default)]
pub(super) struct Shelf(Mutex<VecDeque<Arc<Source>>>);

impl Shelf {
    fn put(&self, source: &Arc<Source>) {
        let mut kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let count = kept.len();
        kept.retain(|other| !Arc::ptr_eq(other, source));
        kept.push_front(source.clone());
        if kept.len() == count {
            return;
        }
        let mut counted = FxHashSet::default();
        let mut bytes = 0;
        let fits = |source: &&Arc<Source>| {
            let weights = source.imported().resources.values().filter(|values| counted.insert(Arc::as_ptr(values)));
            bytes += source.text().len() as u64 + weights.map(|values| values.bytes.len()).sum::<u64>();
            bytes <= MOST_BYTES
        };
        let count = kept.iter().take(MOST_KEPT).take_while(fits).count();
        kept.truncate(count.max(LEAST_KEPT));
    }
}

/// A file of one snapshot, left on disk: a folder of them may be larger than memory.
#[derive(Debug)]
pub(super) struct ShelvedFile {
    path: PathBuf,
    pub bytes: u64,
    shelf: Arc<Shelf>,
    /// Locked while the file is read, so that a second reader waits for the first.
    source: Mutex<Weak<Source>>,
    was_wanted: AtomicBool,
}

impl ShelvedFile {
    pub(super) fn new(path: PathBuf, bytes: u64, shelf: &Arc<Shelf>) -> Arc<Self> {
        Arc::new(Self { path, bytes, shelf: shelf.clone(), source: Mutex::default(), was_wanted: false.into() })
    }

    pub(super) fn read(&self) -> Result<Arc<Source>, DumpError> {
        self.was_wanted.store(true, Relaxed);
        let mut known = self.source.lock().unwrap_or_else(PoisonError::into_inner);
        let source = known.upgrade().map_or_else(|| open_source(&self.path), Ok)?;
        *known = Arc::downgrade(&source);
        self.shelf.put(&source);
        Ok(source)
    }

    /// The first op's line, cut short, of a large file that plainly starts with a module or a function.
    pub(super) fn opening(&self) -> Option<String> {
        let file = (self.bytes >= HEAVY_BYTES).then(|| File::open(&self.path).ok())??;
        let mut lines = BufReader::new(file.take(OPENING_BYTES)).lines().map_while(Result::ok);
        let line = lines.find(|line| !line.trim().is_empty() && !line.starts_with(['/', '#', '!']))?;
        Some(line)
            .filter(|line| ["module ", "func.func "].iter().any(|op| line.starts_with(op)) && line.contains(['{', '(']))
    }

    /// A failure is left for whoever reads it in earnest to meet.
    pub(super) fn read_ahead(self: &Arc<Self>) {
        if self.bytes >= HEAVY_BYTES && !self.was_wanted.swap(true, Relaxed) {
            let file = self.clone();
            _ = std::thread::Builder::new().spawn(move || drop(file.read()));
        }
    }
}
