//! A pass dump as an ordered list of snapshots, each parsed only when asked for. Compares nothing.

mod folder;
mod stitch;
mod text;

use std::collections::VecDeque;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use crate::ir::Module;
use crate::source::{DumpHeader, OpenError, Section, Source, Span, When};
use crate::{Cancelled, Progress};
use stitch::Outline;
use text::Printed;

/// Enough for a diff on screen beside one being worked out in the background.
const MODULES_KEPT: usize = 6;
/// This much text parses in a moment. Of modules that are larger, only the two of a diff are kept.
const SMALL_BYTES: u64 = 20_000_000;

/// Why a dump, or one snapshot of it, cannot be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum DumpError {
    #[error("{path} {cause}")]
    Open { path: String, cause: OpenError },
    #[error("{0} holds no MLIR: no .mlir, .log or .txt file in it or below it has an op")]
    NoSnapshots(String),
    #[error("no IR follows its header: the dump was cut off, or the pass printed nothing")]
    NoIr,
    #[error("there is no snapshot {asked}: the dump holds {count}, counted from 1")]
    NoSuchSnapshot { asked: usize, count: usize },
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

fn open_source(path: &Path) -> Result<Arc<Source>, DumpError> {
    crate::import::open(path).map_err(|cause| DumpError::Open { path: path.display().to_string(), cause })
}

#[derive(Debug)]
enum Place {
    Held(Arc<Source>, Section),
    /// A file of one snapshot, with its size, left on disk: a folder of them may be larger than memory.
    File(PathBuf, u64),
    Nowhere,
}

/// The IR at one moment of a pipeline.
#[derive(Debug)]
#[non_exhaustive]
pub struct Snapshot {
    /// The pass's class name; `None` where neither a header nor the file's name gives one.
    pub pass: Option<String>,
    /// The pass's flag with any options, such as `cse`.
    pub argument: Option<String>,
    pub when: When,
    pub failed: bool,
    /// The errors printed just before a failed pass's snapshot, or after the last snapshot of a log.
    pub diagnostic: Option<String>,
    /// The log ends before this snapshot does.
    pub cut_off: bool,
    /// Relative to the folder, for a snapshot found in one.
    pub file: String,
    /// What to call a snapshot that has no pass.
    label: String,
    /// The symbol that the header says the pass ran on.
    symbol: Option<String>,
    /// Snapshots of one run of a pipeline share this, and may lend each other functions.
    series: usize,
    place: Place,
    printed: OnceLock<Printed>,
    outline: OnceLock<Outline>,
}

impl Snapshot {
    fn new(file: &str, label: String, series: usize, place: Place) -> Self {
        Self {
            pass: None,
            argument: None,
            when: When::After,
            failed: false,
            diagnostic: None,
            cut_off: false,
            file: file.to_owned(),
            label,
            symbol: None,
            series,
            place,
            printed: OnceLock::new(),
            outline: OnceLock::new(),
        }
    }

    fn under(self, header: DumpHeader) -> Self {
        let DumpHeader { pass, argument, when, failed, symbol } = header;
        Self { pass: Some(pass), argument, when, failed, symbol, ..self }
    }

    /// The pass, or else a name taken from the file's.
    pub fn title(&self) -> &str {
        self.pass.as_deref().unwrap_or(&self.label)
    }

    /// The function or named module that the pass ran on, where the dump tells without opening another file.
    pub fn symbol(&self) -> Option<&str> {
        let printed = || if matches!(self.place, Place::Held(..)) { self.printed().function() } else { None };
        self.symbol.as_deref().or_else(printed)
    }

    /// The line of its header in a log.
    pub fn line(&self) -> Option<usize> {
        let Place::Held(source, section) = &self.place else { return None };
        Some(source.line_of(section.span.start().saturating_sub(usize::from(section.header.is_some()))))
    }

    /// Its own text, without what the compiler printed after it.
    fn read(&self) -> Result<(Arc<Source>, Section), DumpError> {
        let (source, mut section) = match &self.place {
            Place::Held(source, section) => (source.clone(), section.clone()),
            Place::File(path, _) => {
                let source = open_source(path)?;
                let section = source.sections()[0].clone();
                (source, section)
            }
            Place::Nowhere => return Err(DumpError::NoIr),
        };
        if section.header.is_some() {
            let start = section.span.start();
            section.span = Span::new(start, start + text::ir_length(source.slice(section.span)));
        }
        Ok((source, section))
    }

    fn printed(&self) -> &Printed {
        self.printed.get_or_init(|| match &self.place {
            Place::Held(source, section) => Printed::of(source.slice(section.span)),
            _ => self.read().map_or(Printed::Other, |(source, section)| Printed::of(source.slice(section.span))),
        })
    }
}

/// Such as `after CSE on @main`.
impl fmt::Display for Snapshot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.pass.is_some() {
            f.write_str(if self.when == When::Before { "before " } else { "after " })?;
        }
        f.write_str(self.title())?;
        self.symbol().map_or(Ok(()), |symbol| write!(f, " on @{symbol}"))
    }
}

/// How much of a snapshot's module the compiler printed at that moment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Standing {
    /// All that is shown.
    Whole,
    /// One function. The rest is as last printed, starting from the module of this earlier snapshot.
    Within(usize),
    /// One function, before any module was printed. What had not been printed yet is taken from later
    /// snapshots, up to this one, so it may show the work of later passes.
    Ahead(usize),
    /// One function of a dump that never prints a module. The others are those that it prints.
    AmongFunctions,
}

/// A log, a folder or several files. Snapshots are indexed from 0.
#[derive(Debug, Default)]
pub struct Dump {
    name: String,
    snapshots: Vec<Snapshot>,
    left_out: Vec<String>,
    recent: Mutex<VecDeque<(usize, Arc<Module>)>>,
}

impl Dump {
    /// Logs, folders and plain files, in the order given, unless their names number them.
    pub fn open(paths: &[PathBuf], progress: &Progress) -> Result<Self, DumpError> {
        let name = paths.iter().map(|path| path.display().to_string()).collect::<Vec<_>>().join(", ");
        let mut dump = Self { name, ..Self::default() };
        let entries = folder::list(paths)?;
        for (done, entry) in entries.iter().enumerate() {
            progress.report(done, entries.len())?;
            match entry.snapshot() {
                Some(snapshot) => dump.snapshots.push(snapshot),
                None => match open_source(&entry.path) {
                    Ok(source) => dump.add_source(&source, &entry.shown, entries.len() + done),
                    Err(cause) if entry.in_folder => dump.left_out.push(cause.to_string()),
                    Err(cause) => return Err(cause),
                },
            }
        }
        if dump.snapshots.is_empty() { Err(DumpError::NoSnapshots(dump.name)) } else { Ok(dump) }
    }

    /// A log's snapshots, or else each module of the text.
    pub fn from_source(source: &Arc<Source>) -> Self {
        let mut dump = Self { name: source.name().to_owned(), ..Self::default() };
        dump.add_source(source, source.name(), 0);
        dump
    }

    /// Orders files that came in no order as the steps of a pipeline: `2` before `10`, `before` before `after`.
    pub fn sort_by_name(paths: &mut [PathBuf]) {
        folder::sort_by_name(paths);
    }

    /// Whether a pass manager printed this text.
    pub fn is_log(source: &Source) -> bool {
        source.sections().iter().any(|section| section.header.is_some())
    }

    fn add_source(&mut self, source: &Arc<Source>, file: &str, series: usize) {
        let held = |section: &Section| Place::Held(source.clone(), section.clone());
        if !Self::is_log(source) {
            let name = file.rsplit(['/', '\\']).next().unwrap_or(file);
            for (index, section) in source.sections().iter().enumerate() {
                let label = if source.sections().len() > 1 { format!("{name} #{}", index + 1) } else { name.into() };
                let snapshot = Snapshot::new(file, label, series, held(section));
                // Unrelated modules lend each other nothing.
                self.snapshots.push(Snapshot { printed: Printed::Other.into(), ..snapshot });
            }
            return;
        }
        let empty = source.empty_snapshots().iter().map(|section| (section, false));
        let mut sections: Vec<_> = source.sections().iter().map(|section| (section, true)).chain(empty).collect();
        sections.retain(|(section, _)| section.header.is_some());
        sections.sort_by_key(|(section, _)| section.span.start());
        let mut previous_start = 0;
        for (index, &(section, has_ir)) in sections.iter().enumerate() {
            let Some(header) = section.header.clone() else { continue };
            let place = if has_ir { held(section) } else { Place::Nowhere };
            let mut snapshot = Snapshot::new(file, String::new(), series, place).under(header);
            if snapshot.failed {
                snapshot.diagnostic = text::errors(&source.text()[previous_start..section.span.start()]);
            }
            if index + 1 == sections.len() {
                let last = source.slice(section.span);
                snapshot.diagnostic = snapshot.diagnostic.or_else(|| text::errors(last));
                snapshot.cut_off = !has_ir || text::is_cut_off(last);
            }
            previous_start = section.span.start();
            self.snapshots.push(snapshot);
        }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// In the order that they ran. Never empty.
    pub fn snapshots(&self) -> &[Snapshot] {
        &self.snapshots
    }

    /// Whether parsing every snapshot takes no more than a moment, so that it can be done unasked.
    pub fn is_small(&self) -> bool {
        let bytes = |snapshot: &Snapshot| match &snapshot.place {
            Place::Held(_, section) => section.span.range().len() as u64,
            Place::File(_, bytes) => *bytes,
            Place::Nowhere => 0,
        };
        self.snapshots.iter().map(bytes).sum::<u64>() <= SMALL_BYTES
    }

    /// The files of a folder that looked like text but hold no MLIR, each with the reason.
    pub fn left_out(&self) -> &[String] {
        &self.left_out
    }

    /// The module as it stood at a snapshot. The last few are kept; any other is parsed now.
    pub fn module(&self, index: usize) -> Result<Arc<Module>, DumpError> {
        if index >= self.snapshots.len() {
            return Err(DumpError::NoSuchSnapshot { asked: index.wrapping_add(1), count: self.snapshots.len() });
        }
        let recent = || self.recent.lock().unwrap_or_else(PoisonError::into_inner);
        let kept = recent().iter().find(|(kept, _)| *kept == index).map(|(_, module)| module.clone());
        let module = match kept {
            Some(module) => module,
            None => Arc::new(stitch::module(&self.snapshots, index)?),
        };
        let mut recent = recent();
        recent.retain(|(kept, _)| *kept != index);
        recent.push_front((index, module.clone()));
        recent.truncate(if module.span().range().len() as u64 > SMALL_BYTES { 2 } else { MODULES_KEPT });
        Ok(module)
    }

    pub fn standing(&self, index: usize) -> Standing {
        stitch::standing(&self.snapshots, index)
    }

    /// The snapshot that this one is compared with: the nearest before it that has IR.
    pub fn previous(&self, index: usize) -> Option<usize> {
        self.snapshots.get(..index)?.iter().rposition(|snapshot| !matches!(snapshot.place, Place::Nowhere))
    }

    /// Whether a snapshot's text is that of the previous one, so that nothing changed. Parses neither.
    pub(crate) fn repeats(&self, index: usize) -> bool {
        let texts =
            || Some((self.snapshots[self.previous(index)?].read().ok()?, self.snapshots.get(index)?.read().ok()?));
        texts().is_some_and(|((a, old), (b, new))| a.slice(old.span).trim_ascii() == b.slice(new.span).trim_ascii())
    }

    /// The snapshot whose header names the pass that made `function` what it is at `index`. That is `index` itself
    /// unless it was printed before a pass; `None` if the pass responsible printed nothing.
    pub fn author(&self, index: usize, function: Option<&str>) -> Option<usize> {
        let snapshot = self.snapshots.get(index)?;
        if snapshot.when == When::After {
            return Some(index);
        }
        let function = function.or(snapshot.printed().function());
        let shows = |earlier: &Snapshot| earlier.printed().function().zip(function).is_none_or(|(a, b)| a == b);
        let earlier = self.snapshots[..index].iter().rposition(shows)?;
        let candidate = &self.snapshots[earlier];
        (candidate.when == When::Before && candidate.pass.is_some()).then_some(earlier)
    }
}
