//! What an importer leaves beside the text that it printed: weights, and what it could not read.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io;
use std::sync::{Arc, OnceLock};

use super::bytes::{ByteRange, CHUNK_BYTES};
use super::{Original, Span};

/// A resource's key is this and its number.
pub(crate) const RESOURCE_PREFIX: &str = "blob";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Packing {
    /// As MLIR lays elements out: little-endian, each padded to whole bytes.
    Whole,
    /// This many elements of 1, 2 or 4 bits each, from the low bits of each byte up.
    Bits { width: u8, count: u64 },
}

/// The values of a constant, left in the file.
#[derive(Debug)]
pub(crate) struct StoredValues {
    pub bytes: ByteRange,
    pub packing: Packing,
    /// Of the values, once someone has worked it out.
    pub hash: OnceLock<u64>,
}

pub(crate) type Resources = BTreeMap<usize, Arc<StoredValues>>;

impl StoredValues {
    pub(crate) fn new(bytes: ByteRange, packing: Packing) -> Self {
        Self { bytes, packing, hash: OnceLock::new() }
    }

    /// In MLIR's layout.
    pub(crate) fn read(&self) -> io::Result<Cow<'_, [u8]>> {
        Ok(self.unpack(self.bytes.read()?, 0))
    }

    /// The same as `read`, a chunk of `CHUNK_BYTES` at a time.
    pub(crate) fn chunks(&self) -> impl Iterator<Item = io::Result<Cow<'_, [u8]>>> {
        let step = match self.packing {
            Packing::Whole => CHUNK_BYTES,
            Packing::Bits { width, .. } => CHUNK_BYTES / 8 * usize::from(width),
        };
        (0..self.bytes.len()).step_by(step).map(move |at| Ok(self.unpack(self.bytes.read_at_most(at, step)?, at)))
    }

    fn unpack<'a>(&self, packed: Cow<'a, [u8]>, offset: u64) -> Cow<'a, [u8]> {
        let Packing::Bits { width, count } = self.packing else { return packed };
        let per_byte = 8 / width;
        let mut elements = vec![0; packed.len() * usize::from(per_byte)];
        for (out, byte) in elements.chunks_exact_mut(per_byte.into()).zip(packed.iter()) {
            for (index, element) in (0..).zip(out) {
                *element = byte >> (index * width) & ((1 << width) - 1);
            }
        }
        elements.truncate(count.saturating_sub(offset * u64::from(per_byte)).try_into().unwrap_or(usize::MAX));
        elements.into()
    }
}

/// What a problem means for the op that starts on its line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Harm {
    Damaged,
    /// The file is sound, but holds something that we do not know.
    Unread,
    Harmless,
}

/// The comments that carry a problem over to exported text, for the op on the next line. The worst is first.
pub(crate) const MARKS: [(Harm, &str); 2] =
    [(Harm::Damaged, "// mlirscope-damaged: "), (Harm::Unread, "// mlirscope-unread: ")];

#[derive(Clone, Debug)]
pub(crate) struct ImportProblem {
    /// A line of the printed text, without its indent.
    pub line: Span,
    pub harm: Harm,
    pub message: String,
}

impl ImportProblem {
    /// Those that comments mark in this part of a text.
    pub(crate) fn marked(text: &str, span: Span) -> impl Iterator<Item = Self> {
        let text = &text[..span.end()];
        memchr::memmem::find_iter(&text.as_bytes()[span.start()..], b"\n// mlirscope-").filter_map(move |at| {
            let (comment, rest) = text[span.start() + at + 1..].split_once('\n')?;
            let (harm, message) = MARKS.iter().find_map(|&(harm, mark)| Some((harm, comment.strip_prefix(mark)?)))?;
            let rest = rest.trim_start_matches(' ');
            let start = text.len() - rest.len();
            let line = Span::new(start, start + rest.lines().next()?.len());
            Some(Self { line, harm, message: message.trim_end().into() })
        })
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Imported {
    pub format: Option<&'static str>,
    pub resources: Resources,
    /// In the order of their lines.
    pub problems: Vec<ImportProblem>,
    pub original: Option<Arc<Original>>,
}

impl Imported {
    pub(crate) fn resource(&self, key: &str) -> Option<&Arc<StoredValues>> {
        self.resources.get(&key.strip_prefix(RESOURCE_PREFIX)?.parse::<usize>().ok()?)
    }

    pub(crate) fn problems_in(&self, span: Span) -> &[ImportProblem] {
        let before = |offset: usize| self.problems.partition_point(|problem| problem.line.start() < offset);
        &self.problems[before(span.start())..before(span.end())]
    }
}
