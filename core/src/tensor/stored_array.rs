//! An array that stays in its file, and is read a few rows at a time.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use flate2::CrcReader;
use flate2::read::DeflateDecoder;
use zip::CompressionMethod;

use super::npy::read_elements;
use super::npy_header::ArrayHeader;
use super::saved::damaged;
use super::{SavedArray, count};

/// Arrays of fewer bytes are read at once.
const LARGE: usize = 1 << 24;

#[derive(Clone, Debug)]
pub(crate) struct StoredArray {
    pub path: PathBuf,
    pub shape: Vec<usize>,
    entry: Option<ZipEntry>,
}

#[derive(Clone, Copy, Debug)]
struct ZipEntry {
    start: u64,
    is_deflated: bool,
    checksum: u32,
}

/// Reads a [`StoredArray`] from its first row to its last.
pub(crate) struct ArrayRows {
    reader: CrcReader<Box<dyn Read>>,
    header: ArrayHeader,
    rows_left: usize,
    checksum: Option<u32>,
}

impl StoredArray {
    /// The arrays of a large `.npy` or `.npz`, the only one of an `.npy` as `arg0`. `None` for any file that is better
    /// read whole, which is also how a damaged one gets its message.
    pub(crate) fn list(path: &Path) -> Option<Vec<(String, Self)>> {
        let mut bytes = 0usize;
        let mut stored = |header: ArrayHeader, entry| {
            bytes = bytes.saturating_add(count(&header.shape).saturating_mul(header.width));
            (!header.is_column_major).then(|| Self { path: path.into(), shape: header.shape, entry })
        };
        let mut file = BufReader::new(path.is_file().then(|| File::open(path).ok())??);
        let arrays = if let Ok(header) = ArrayHeader::read(&mut file) {
            vec![("arg0".into(), stored(header, None)?)]
        } else {
            let mut archive = zip::ZipArchive::new(file).ok()?;
            let indices = 0..archive.len();
            let listed = |index| {
                let mut entry = archive.by_index(index).ok()?;
                let name = String::from_utf8_lossy(entry.name_raw()).strip_suffix(".npy")?.to_owned();
                let is_deflated = entry.compression() != CompressionMethod::Stored;
                let place = ZipEntry { start: entry.data_start()?, is_deflated, checksum: entry.crc32() };
                Some((name, stored(ArrayHeader::read(&mut entry).ok()?, Some(place))?))
            };
            indices.map(listed).collect::<Option<_>>()?
        };
        (bytes >= LARGE).then_some(arrays)
    }

    pub(crate) fn rows(&self) -> io::Result<ArrayRows> {
        let mut file = BufReader::new(File::open(&self.path)?);
        file.seek(SeekFrom::Start(self.entry.map_or(0, |entry| entry.start)))?;
        let mut reader = CrcReader::new(match self.entry {
            Some(ZipEntry { is_deflated: true, .. }) => Box::new(DeflateDecoder::new(file)) as Box<dyn Read>,
            _ => Box::new(file),
        });
        let header = ArrayHeader::read(&mut reader).ok().filter(|header| header.shape == self.shape);
        let header = header.ok_or_else(|| damaged("it has changed since it was opened"))?;
        let rows_left = self.shape.first().copied().unwrap_or(1);
        Ok(ArrayRows { reader, header, rows_left, checksum: self.entry.map(|entry| entry.checksum) })
    }

    pub(crate) fn read(&self) -> io::Result<SavedArray> {
        self.rows()?.take(usize::MAX)
    }
}

impl ArrayRows {
    /// The next rows, or as many as are left.
    pub(crate) fn take(&mut self, rows: usize) -> io::Result<SavedArray> {
        let rows = rows.min(self.rows_left);
        self.rows_left -= rows;
        self.header.shape.iter_mut().take(1).for_each(|first| *first = rows);
        let array = read_elements(&self.header, &mut self.reader)?;
        match self.checksum {
            Some(checksum) if self.rows_left == 0 && checksum != self.reader.crc().sum() => {
                Err(damaged("the archive is damaged: an array does not have its checksum"))
            }
            _ => Ok(array),
        }
    }
}
