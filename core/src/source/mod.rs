//! From bytes as people hold them to clean text, cut into sections. Knows no MLIR grammar.
//!
//! Spans index the clean text. [`Source::position`] maps them back to the file as given.

mod bytes;
mod clean;
mod decode;
mod embedded;
mod foreign;
mod header;
mod imported;
mod log_lines;
mod original;
mod positions;
mod sections;

use std::ops::Range;
use std::sync::Arc;

pub(crate) use bytes::{ByteRange, CHUNK_BYTES};
pub(crate) use decode::to_text;
pub(crate) use foreign::{refuse_binary, saved_model};
pub use header::{DumpHeader, When};
pub(crate) use imported::{Harm, ImportProblem, Imported, MARKS, Packing, RESOURCE_PREFIX, Resources, StoredValues};
pub(crate) use original::{Correspondence, Original};
pub use positions::Position;
use positions::Positions;
pub use sections::Section;
pub(crate) use sections::{quoted_op_start, starts_op};

/// Spans are 32 bits wide.
pub(crate) const MOST_BYTES: usize = u32::MAX as usize - 1;

/// A range of bytes in a source's clean text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    start: u32,
    end: u32,
}

impl Span {
    pub(crate) fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end.max(start) as u32 }
    }

    pub fn start(self) -> usize {
        self.start as usize
    }

    pub fn end(self) -> usize {
        self.end as usize
    }

    pub fn range(self) -> Range<usize> {
        self.start()..self.end()
    }

    pub fn is_empty(self) -> bool {
        self.start == self.end
    }
}

/// Why a file cannot be opened at all. The message does not repeat the file's name.
#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    #[error("cannot be read: {0}")]
    Io(#[from] std::io::Error),
    #[error("is empty; if it should hold a dump, note that MLIR writes dumps to standard error (2> FILE)")]
    Empty,
    #[error("is {kind}, not MLIR text; {advice}")]
    Foreign { kind: String, advice: &'static str },
    #[error("is not valid {encoding} at line {line}; save it as UTF-8, or drop such bytes with `iconv -c -t UTF-8`")]
    Malformed { encoding: &'static str, line: usize },
    #[error("cannot be read as {format}: {damage}")]
    Damaged { format: &'static str, damage: String },
    #[error("holds no MLIR: no line of it starts an operation")]
    NoOps,
    #[error(
        "is past the size limit of 4 GiB of text; to fit, print it with --mlir-elide-elementsattrs-if-larger or split it"
    )]
    TooLarge,
}

impl OpenError {
    pub(crate) fn foreign(kind: impl Into<String>, advice: &'static str) -> Self {
        Self::Foreign { kind: kind.into(), advice }
    }
}

/// One file or pasted text.
#[derive(Default)]
pub struct Source {
    name: String,
    text: String,
    positions: Positions,
    sections: Vec<Section>,
    empty_snapshots: Vec<Section>,
    imported: Imported,
    embedded: Vec<embedded::EmbeddedModule>,
}

impl Source {
    /// For a file, which may be of another format, see `import::open`.
    pub fn from_text(name: impl Into<String>, text: impl Into<String>) -> Result<Arc<Self>, OpenError> {
        Self::uncut(name.into(), text.into())?.cut()
    }

    /// Clean text without sections, which may be of any language.
    pub(crate) fn uncut(name: String, mut text: String) -> Result<Self, OpenError> {
        if text.len() > MOST_BYTES {
            return Err(OpenError::TooLarge);
        }
        if text.trim_ascii_start().is_empty() {
            return Err(OpenError::Empty);
        }
        let mut positions = Positions::default();
        if clean::is_needed(&text, positions.lines(&text)) {
            (text, positions) = clean::clean(text);
        }
        Ok(Self { name, text, positions, ..Self::default() })
    }

    pub(crate) fn with_resources(mut self, resources: Resources) -> Self {
        self.imported.resources = resources;
        self
    }

    /// Finds the sections of a text that should be MLIR.
    pub(crate) fn cut(mut self) -> Result<Arc<Self>, OpenError> {
        (self.sections, self.empty_snapshots) = sections::split(|| self.positions.lines(&self.text));
        if self.sections.is_empty() || foreign::leads_with_other_text(&self.text) {
            return Err(foreign::name_text(&self.text).unwrap_or(OpenError::NoOps));
        }
        Ok(Arc::new(self))
    }

    /// An importer's text is clean, and its sections are known.
    pub(crate) fn of_printout(
        name: String,
        text: String,
        sections: Vec<Section>,
        imported: Imported,
    ) -> Result<Arc<Self>, OpenError> {
        if text.len() > MOST_BYTES {
            return Err(OpenError::TooLarge);
        }
        if sections.is_empty() {
            return Err(OpenError::NoOps);
        }
        Ok(Arc::new(Self { name, text, sections, imported, ..Self::default() }))
    }

    /// Joins pieces of other sources into one section whose positions still refer to their files.
    pub(crate) fn stitch(name: &str, pieces: &[(&Source, Span)]) -> Arc<Self> {
        let (mut text, mut positions) = (String::new(), Positions::default());
        for &(source, span) in pieces {
            positions.append(text.len(), &source.positions, &source.text, span);
            text.push_str(source.slice(span));
        }
        let sections = vec![Section::in_log(Span::new(0, text.len()))];
        let mut seen = rustc_hash::FxHashSet::default();
        let sources: Vec<_> =
            pieces.iter().map(|&(source, _)| source).filter(|&it| seen.insert(std::ptr::from_ref(it))).collect();
        let resources = sources.into_iter().rev().flat_map(|source| source.imported.resources.clone()).collect();
        let imported = Imported { resources, ..Imported::default() };
        Arc::new(Self { name: name.into(), text, positions, sections, imported, ..Self::default() })
    }

    /// The path or title that it was opened under.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What the file is, such as `TFLite`, if an importer printed the text. Its weights are then not in the text.
    pub fn format(&self) -> Option<&'static str> {
        self.imported.format
    }

    pub(crate) fn imported(&self) -> &Imported {
        &self.imported
    }

    /// The text with encodings, colours, log prefixes and Python escapes undone.
    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn slice(&self, span: Span) -> &str {
        &self.text[span.range()]
    }

    /// The parts that hold an op, each of which is one module. Never empty.
    pub fn sections(&self) -> &[Section] {
        &self.sections
    }

    /// The index of the section that an offset lies in, or else of the one before it.
    pub fn section_at(&self, offset: usize) -> usize {
        self.sections.partition_point(|section| section.span.start() <= offset).saturating_sub(1)
    }

    /// Dump headers with no op after them, as at the end of a log that was cut off.
    pub fn empty_snapshots(&self) -> &[Section] {
        &self.empty_snapshots
    }

    /// Where each line of the clean text starts.
    pub fn line_starts(&self) -> &[u32] {
        self.positions.line_starts(&self.text)
    }

    /// The line of an offset in the file as given, from 1.
    pub fn line_of(&self, offset: usize) -> usize {
        let written = self.written();
        written.positions.line(&written.text, self.written_offset(offset))
    }

    /// The line and column of an offset in the file as given.
    pub fn position(&self, offset: usize) -> Position {
        let written = self.written();
        written.positions.position(&written.text, self.written_offset(offset))
    }
}

impl std::fmt::Debug for Source {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Source({}, {} bytes)", self.name, self.text.len())
    }
}
