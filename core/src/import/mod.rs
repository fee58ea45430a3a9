//! Opens a file of any format as MLIR text. Formats are told by their contents, never by their names.
//!
//! An importer prints text, so that lines, search and diff work as on any other. Large constants stay in the file.

mod bundles;
mod bytecode;
pub(crate) mod c_string;
mod damage;
mod embedded;
mod flatbuffer;
mod flex;
pub(crate) mod flexbuffer;
mod hlo;
mod jax_export;
mod lifting;
mod mlir_text;
mod printout;
mod spelling;
mod tflite;

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use bundles::{litertlm, task};
use damage::Damage;
pub(crate) use embedded::with_embedded_modules;
pub(crate) use flex::flex_attributes;
pub use mlir_text::write_mlir;
use printout::Printout;

use crate::source::{self, ByteRange, MOST_BYTES, OpenError, Resources, Source};

const HEAD_BYTES: usize = 4096;
/// A dump's file of this size or more has its weights lifted out of its text.
pub(crate) const HEAVY_BYTES: u64 = 1 << 20;
const GZIP_MAGIC: &[u8] = b"\x1f\x8b";

struct Importer {
    format: &'static str,
    /// Is given the first bytes, and the whole file.
    recognizes: fn(&[u8], &ByteRange) -> bool,
    /// What it printed before it failed is shown.
    print: fn(&ByteRange, &mut Printout) -> Result<(), Damage>,
}

const IMPORTERS: &[Importer] = &[
    Importer {
        format: "TFLite",
        recognizes: |head, _| tflite::recognizes(head),
        print: |file, out| tflite::print(None, file, None, out),
    },
    Importer { format: "MediaPipe task", recognizes: task::recognizes, print: task::print },
    Importer { format: "LiteRT-LM", recognizes: litertlm::recognizes, print: litertlm::print },
    Importer { format: "MLIR bytecode", recognizes: bytecode::recognizes, print: bytecode::print },
    Importer { format: "jax.export", recognizes: jax_export::recognizes, print: jax_export::print },
];

/// Reads a file, or standard input for `-`.
pub fn open(path: &Path) -> Result<Arc<Source>, OpenError> {
    read(path, u64::MAX)
}

/// Like [`open`], for a file whose weights other files may repeat, or which repeats its own.
pub(crate) fn open_in_dump(path: &Path) -> Result<Arc<Source>, OpenError> {
    read(path, HEAVY_BYTES)
}

fn read(path: &Path, heavy_bytes: u64) -> Result<Arc<Source>, OpenError> {
    if path == Path::new("-") {
        return from_bytes("<stdin>", read_all(io::stdin().lock())?);
    }
    let name = path.display().to_string();
    let file = File::open(path)?;
    let metadata = file.metadata()?;
    if metadata.is_dir() {
        let folder = || OpenError::foreign("a folder", "name a file in it, or use `passes` for a dump");
        return Err(source::saved_model(path).unwrap_or_else(folder));
    }
    if !metadata.is_file() || metadata.len() == 0 {
        return from_bytes(name, read_all(file)?);
    }
    let mut head = Vec::new();
    (&file).take(HEAD_BYTES as u64).read_to_end(&mut head)?;
    let range = ByteRange::of_file(file.try_clone()?, path)?;
    if let Some(importer) = importer_for(&head, &range) {
        return importer.import(name, &range);
    }
    if !head.starts_with(GZIP_MAGIC) {
        source::refuse_binary(&head)?;
    }
    io::Seek::rewind(&mut &file)?;
    if range.len() >= heavy_bytes {
        let (bytes, resources) = match head.starts_with(GZIP_MAGIC) {
            true => lifting::lift(flate2::read::MultiGzDecoder::new(file)).map_err(as_gzip_damage)?,
            false => lifting::lift(file)?,
        };
        return from_lifted(name, bytes, resources);
    }
    if range.len() > MOST_BYTES as u64 {
        return Err(OpenError::TooLarge);
    }
    // Text is read as a stream, as a log may still be growing.
    let mut bytes = Vec::with_capacity(range.len() as usize + 1);
    file.take(MOST_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    from_bytes(name, bytes)
}

/// Whether a file is in one of the binary formats that are read.
pub(crate) fn may_be_model(path: &Path) -> bool {
    let recognized = || {
        let range = ByteRange::of_file(File::open(path).ok()?, path).ok()?;
        importer_for(&range.read_at_most(0, HEAD_BYTES).ok()?, &range)
    };
    path.is_file() && recognized().is_some()
}

pub fn from_bytes(name: impl Into<String>, mut bytes: Vec<u8>) -> Result<Arc<Source>, OpenError> {
    if bytes.starts_with(GZIP_MAGIC) {
        bytes = read_all(flate2::read::MultiGzDecoder::new(&bytes[..])).map_err(as_gzip_damage)?;
    }
    from_lifted(name, bytes, Resources::new())
}

fn from_lifted(name: impl Into<String>, bytes: Vec<u8>, resources: Resources) -> Result<Arc<Source>, OpenError> {
    let head = bytes[..bytes.len().min(HEAD_BYTES)].to_vec();
    let range = ByteRange::from(bytes);
    if let Some(importer) = importer_for(&head, &range) {
        return importer.import(name.into(), &range);
    }
    source::refuse_binary(&head)?;
    let text = Source::uncut(name.into(), source::to_text(range.into_vec()?)?)?;
    match hlo::start_in(&text) {
        Some(start) => hlo::translate(text, start),
        None => with_embedded_modules(text.with_resources(resources).cut()?),
    }
}

fn importer_for(head: &[u8], file: &ByteRange) -> Option<&'static Importer> {
    IMPORTERS.iter().find(|importer| (importer.recognizes)(head, file))
}

impl Importer {
    fn import(&self, name: String, file: &ByteRange) -> Result<Arc<Source>, OpenError> {
        let mut out = Printout::default();
        match (self.print)(file, &mut out) {
            Ok(()) => {}
            Err(damage) if out.len() > 0 => out.stop_at(damage),
            Err(damage) => return Err(OpenError::Damaged { format: self.format, damage: damage.to_string() }),
        }
        with_embedded_modules(out.finish(name, self.format)?)
    }
}

fn read_all(stream: impl Read) -> Result<Vec<u8>, OpenError> {
    let mut bytes = Vec::new();
    stream.take(MOST_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > MOST_BYTES { Err(OpenError::TooLarge) } else { Ok(bytes) }
}

fn as_gzip_damage(failure: OpenError) -> OpenError {
    match failure {
        OpenError::Io(cause) => {
            io::Error::new(cause.kind(), format!("its gzip data is damaged or cut off ({cause})")).into()
        }
        other => other,
    }
}

/// Whether a word is in a list that spaces part.
fn is_among(words: &str, word: &str) -> bool {
    words.split(' ').any(|found| found == word)
}

/// Of eight bytes at the most.
fn little_endian(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte))
}
