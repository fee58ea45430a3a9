//! Bytes that are read only when wanted. A file is never mapped: that kills the process if it is truncated meanwhile.

use std::borrow::Cow;
use std::fs::{File, Metadata};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

/// How much is held at a time by those who go through all of a range.
pub(crate) const CHUNK_BYTES: usize = 1 << 18;

struct OpenFile {
    file: Mutex<File>,
    path: PathBuf,
    stamp: (u64, Option<SystemTime>),
}

fn stamp(metadata: &Metadata) -> (u64, Option<SystemTime>) {
    (metadata.len(), metadata.modified().ok())
}

impl OpenFile {
    fn read(&self, start: u64, length: u64) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(usize::try_from(length).map_err(io::Error::other)?)?;
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(start))?;
        (&*file).take(length).read_to_end(&mut bytes)?;
        // Looked at afterwards, so that a write during the read is noticed too.
        if bytes.len() as u64 != length || stamp(&file.metadata()?) != self.stamp {
            return Err(io::Error::other(format!("{} has changed since it was opened", self.path.display())));
        }
        Ok(bytes)
    }
}

enum Backing {
    Memory(Vec<u8>),
    File(OpenFile),
}

/// A range of a file or of bytes in memory. Cheap to clone.
#[derive(Clone)]
pub(crate) struct ByteRange {
    backing: Arc<Backing>,
    start: u64,
    len: u64,
}

impl From<Vec<u8>> for ByteRange {
    fn from(bytes: Vec<u8>) -> Self {
        Self { start: 0, len: bytes.len() as u64, backing: Arc::new(Backing::Memory(bytes)) }
    }
}

impl ByteRange {
    /// All of a regular file.
    pub(crate) fn of_file(file: File, path: &Path) -> io::Result<Self> {
        let metadata = file.metadata()?;
        let open = OpenFile { file: Mutex::new(file), path: path.to_owned(), stamp: stamp(&metadata) };
        Ok(Self { backing: Arc::new(Backing::File(open)), start: 0, len: metadata.len() })
    }

    pub(crate) fn len(&self) -> u64 {
        self.len
    }

    /// Where it starts in its file.
    pub(crate) fn start(&self) -> u64 {
        self.start
    }

    /// `None` unless it lies within this range.
    pub(crate) fn slice(&self, offset: u64, len: u64) -> Option<Self> {
        (offset.checked_add(len)? <= self.len).then(|| Self {
            backing: self.backing.clone(),
            start: self.start + offset,
            len,
        })
    }

    /// Fails if the file has changed since it was opened.
    pub(crate) fn read(&self) -> io::Result<Cow<'_, [u8]>> {
        self.read_at_most(0, usize::MAX)
    }

    /// As much of these bytes as lies within the range.
    pub(crate) fn read_at_most(&self, offset: u64, len: usize) -> io::Result<Cow<'_, [u8]>> {
        let start = self.start + offset.min(self.len);
        let len = self.len.saturating_sub(offset).min(len as u64);
        match &*self.backing {
            Backing::Memory(bytes) => Ok(bytes[start as usize..][..len as usize].into()),
            Backing::File(file) => file.read(start, len).map(Cow::Owned),
        }
    }

    /// Makes no copy of bytes in memory that nothing else refers to.
    pub(crate) fn into_vec(mut self) -> io::Result<Vec<u8>> {
        match Arc::get_mut(&mut self.backing) {
            Some(Backing::Memory(bytes)) if bytes.len() as u64 == self.len => Ok(std::mem::take(bytes)),
            _ => Ok(self.read()?.into_owned()),
        }
    }

    /// For libraries that take a stream.
    pub(crate) fn stream(&self) -> impl Read + Seek + use<> {
        RangeStream { range: self.clone(), at: 0 }
    }
}

impl std::fmt::Debug for ByteRange {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} bytes at {}", self.len, self.start)
    }
}

struct RangeStream {
    range: ByteRange,
    at: u64,
}

impl Read for RangeStream {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let bytes = self.range.read_at_most(self.at, into.len())?;
        into[..bytes.len()].copy_from_slice(&bytes);
        self.at += bytes.len() as u64;
        Ok(bytes.len())
    }
}

impl Seek for RangeStream {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let at = match to {
            SeekFrom::Start(at) => Some(at),
            SeekFrom::End(by) => self.range.len.checked_add_signed(by),
            SeekFrom::Current(by) => self.at.checked_add_signed(by),
        };
        self.at = at.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.at)
    }
}
