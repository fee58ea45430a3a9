//! The IR at one moment of a pipeline, and where its text lies.

use std::fmt;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use super::DumpError;
use super::outline::Outline;
use super::shelf::ShelvedFile;
use super::text::{self, Printed};
use crate::analysis::diff::Counts;
use crate::source::{DumpHeader, Section, Source, Span, When};
use crate::syntax;

pub(super) fn open_source(path: &Path) -> Result<Arc<Source>, DumpError> {
    crate::import::open_in_dump(path).map_err(|cause| DumpError::Open { path: path.display().to_string(), cause })
}

#[derive(Debug)]
pub(super) enum Storage {
    Held(Arc<Source>, Section),
    File(Arc<ShelvedFile>),
    Nowhere,
}

/// How a pipeline ended early.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Breakdown {
    /// The pass said that it failed.
    Failed,
    /// The dump ends with the IR from before the pass.
    Unfinished,
    /// The compiler reported an error or crashed after this snapshot, in a pass that printed nothing.
    Later,
}

#[derive(Debug)]
pub struct Snapshot {
    /// The pass's class name; `None` where neither a header nor the file's name gives one.
    pub pass: Option<String>,
    /// The pass's flag with any options, such as `cse`.
    pub argument: Option<String>,
    /// Where in the pipeline the pass stood, such as `in simplification`.
    pub stage: Option<String>,
    pub when: When,
    /// Its pass failed, or never finished.
    pub failed: bool,
    /// The errors printed just before a failed pass's snapshot, or after the last snapshot of a program.
    pub diagnostic: Option<String>,
    /// The log ends before this snapshot does.
    pub cut_off: bool,
    /// Relative to the folder, for a snapshot found in one.
    pub file: String,
    /// What to call a snapshot that has no pass.
    pub(super) label: String,
    /// The symbol that the header says the pass ran on.
    pub(super) symbol: Option<String>,
    /// If it prints a module, that may be one inside another.
    pub(super) may_be_inner: bool,
    pub(super) storage: Storage,
    pub(super) printed: OnceLock<Printed>,
    pub(super) outline: OnceLock<Outline>,
    pub(super) digest: OnceLock<Option<u128>>,
    pub(in crate::analysis) changes: OnceLock<Counts>,
}

impl Snapshot {
    pub(super) fn new(file: &str, label: String, storage: Storage) -> Self {
        Self {
            pass: None,
            argument: None,
            stage: None,
            when: When::After,
            failed: false,
            diagnostic: None,
            cut_off: false,
            file: file.to_owned(),
            label,
            symbol: None,
            may_be_inner: false,
            storage,
            printed: OnceLock::new(),
            outline: OnceLock::new(),
            digest: OnceLock::new(),
            changes: OnceLock::new(),
        }
    }

    pub(super) fn under(self, header: DumpHeader) -> Self {
        let DumpHeader { pass, argument, when, failed, symbol } = header;
        Self { pass: Some(pass), argument, when, failed, symbol, ..self }
    }

    /// The pass, or else a name taken from the file's.
    pub fn title(&self) -> &str {
        self.pass.as_deref().unwrap_or(&self.label)
    }

    /// Such as `after CSE`.
    pub(crate) fn moment(&self) -> String {
        let when = if self.when == When::Before { "before" } else { "after" };
        self.pass.as_ref().map_or_else(|| self.label.clone(), |pass| format!("{when} {pass}"))
    }

    /// The function or other named op that the pass ran on, where the dump tells without opening another file.
    pub fn symbol(&self) -> Option<&str> {
        let printed = || if matches!(self.storage, Storage::Held(..)) { self.printed().inner_symbol() } else { None };
        self.symbol.as_deref().or_else(printed)
    }

    /// The line of its header in a log.
    pub fn line(&self) -> Option<usize> {
        let Storage::Held(source, section) = &self.storage else { return None };
        Some(source.line_of(section.span.start().saturating_sub(usize::from(section.header.is_some()))))
    }

    pub fn breakdown(&self) -> Option<Breakdown> {
        match (self.failed, self.when) {
            (true, When::After) => Some(Breakdown::Failed),
            (true, When::Before) => Some(Breakdown::Unfinished),
            (false, _) => self.diagnostic.as_ref().map(|_| Breakdown::Later),
        }
    }

    pub(super) fn has_ir(&self) -> bool {
        !matches!(self.storage, Storage::Nowhere)
    }

    pub(super) fn bytes(&self) -> u64 {
        match &self.storage {
            Storage::Held(_, section) => section.span.range().len() as u64,
            Storage::File(file) => file.bytes,
            Storage::Nowhere => 0,
        }
    }

    /// All that stands under its header, if that is in memory.
    pub(super) fn held_text(&self) -> Option<&str> {
        let Storage::Held(source, section) = &self.storage else { return None };
        Some(source.slice(section.span))
    }

    /// Its own text, without what the compiler printed after it.
    pub(super) fn read(&self) -> Result<(Arc<Source>, Section), DumpError> {
        let (source, mut section) = match &self.storage {
            Storage::Held(source, section) => (source.clone(), section.clone()),
            Storage::File(file) => {
                let source = file.read()?;
                let section = source.sections()[0].clone();
                (source, section)
            }
            Storage::Nowhere => return Err(DumpError::NoIr),
        };
        if section.header.is_some() {
            let start = section.span.start();
            section.span = Span::new(start, start + text::ir_length(source.slice(section.span)));
        }
        Ok((source, section))
    }

    /// A hash of its text, which outlives the text. The same text of two binary files stands for other weights.
    fn digest(&self) -> Option<u128> {
        *self.digest.get_or_init(|| {
            let (source, section) = self.read().ok().filter(|(it, _)| it.format().is_none() || it.is_translated())?;
            Some(twox_hash::XxHash3_128::oneshot(source.slice(section.span).trim_ascii().as_bytes()))
        })
    }

    pub(super) fn reads_like(&self, other: &Self) -> bool {
        self.digest().zip(other.digest()).is_some_and(|(ours, theirs)| ours == theirs)
    }

    pub(super) fn printed(&self) -> &Printed {
        self.printed.get_or_init(|| match self.held_text() {
            Some(text) => Printed::of(text),
            // How a folder's files nest must be known before the first is run, and they may be gigabytes.
            None if let Storage::File(file) = &self.storage
                && let Some(line) = file.opening() =>
            {
                Printed::of(&line)
            }
            None => self.read().map_or(Printed::Nothing, |(source, section)| Printed::of(source.slice(section.span))),
        })
    }

    pub(super) fn outline(&self) -> &Outline {
        self.outline.get_or_init(|| {
            let read = self.read().ok();
            read.map(|(source, section)| Outline::of(syntax::parse(&source, &section).root())).unwrap_or_default()
        })
    }

    /// The names of the functions and the like in its module.
    pub(super) fn symbols(&self) -> Vec<Option<&str>> {
        self.outline().children.iter().map(|child| child.symbol.as_deref()).collect()
    }

    /// The outlines of the ops that it prints, which for anything but a module lie in an implicit one.
    pub(super) fn printed_ops(&self) -> &[Outline] {
        match self.printed() {
            Printed::Inner { .. } => &self.outline().children,
            _ => std::slice::from_ref(self.outline()),
        }
    }
}

/// Such as `after CSE on @main`.
impl fmt::Display for Snapshot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.moment())?;
        self.symbol().map_or(Ok(()), |symbol| write!(f, " on @{symbol}"))
    }
}
