//! A pass dump as an ordered list of snapshots, each parsed only when asked for. Compares nothing.

mod folder;
mod log;
mod nesting;
mod outline;
mod passes;
mod programs;
mod restarts;
mod shelf;
mod snapshot;
mod splice;
mod step;
mod text;
mod xla;

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use nesting::Nesting;
pub use nesting::Standing;
use programs::Programs;
pub use snapshot::{Breakdown, Snapshot};
use splice::Splice;

use crate::ir::Module;
use crate::source::{OpenError, Source};
use crate::{Cancelled, Progress, syntax};

/// Enough for a diff on screen beside one being worked out in the background.
const MODULES_KEPT: usize = 6;
/// This much text parses in a moment. Of modules that are larger, only the two of a diff are kept.
const SMALL_BYTES: u64 = 20_000_000;
const MOST_PROGRAMS_NAMED: usize = 12;

/// Why a dump, or one snapshot of it, cannot be read.
#[derive(Debug, thiserror::Error)]
pub enum DumpError {
    #[error("{path} {cause}")]
    Open { path: String, cause: OpenError },
    #[error("{0} holds no MLIR or HLO: no .mlir, .hlo, .log or .txt file in it or below it has an op")]
    NoSnapshots(String),
    #[error("no IR follows its header: the dump was cut off, or the pass printed nothing")]
    NoIr,
    #[error("there is no snapshot {asked}: the dump holds {count}, counted from 1")]
    NoSuchSnapshot { asked: usize, count: usize },
    #[error("no program's name has `{asked}`: the dump holds {names}")]
    NoSuchProgram { asked: String, names: String },
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

/// One module's way through a pipeline. The sections of a split file, and the jits of a JAX dump, each have their own.
#[derive(Debug)]
pub struct DumpedProgram {
    pub name: String,
    pub snapshots: Range<usize>,
    nesting: OnceLock<Vec<Nesting>>,
}

/// Which of the passes on other functions a module shows the work of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Moment {
    /// Those that were printed up to this snapshot.
    Printed(usize),
    /// Those that come up to it in the order of [`Dump::rounds`].
    InTurn(usize),
}

/// A log, a folder or several files. Snapshots are indexed from 0, one program after another.
#[derive(Debug, Default)]
pub struct Dump {
    name: String,
    snapshots: Vec<Snapshot>,
    programs: Vec<DumpedProgram>,
    left_out: Vec<String>,
    recent: Mutex<VecDeque<(Moment, Arc<Module>)>>,
}

impl Dump {
    fn new(name: String, programs: impl Iterator<Item = (String, Vec<Snapshot>)>, left_out: Vec<String>) -> Self {
        let mut dump = Self { name, left_out, ..Self::default() };
        for (name, snapshots) in programs {
            let start = dump.snapshots.len();
            dump.snapshots.extend(snapshots);
            dump.programs.push(DumpedProgram {
                name,
                snapshots: start..dump.snapshots.len(),
                nesting: OnceLock::new(),
            });
        }
        dump
    }

    /// Logs, folders and plain files, in the order given, unless their names number them.
    pub fn open(paths: &[PathBuf], progress: &Progress) -> Result<Self, DumpError> {
        let name = paths.iter().map(|path| path.display().to_string()).collect::<Vec<_>>().join(", ");
        let entries = folder::list(paths)?;
        let mut programs = Programs::default();
        let mut left_out = Vec::new();
        let shelf = Arc::default();
        let mut reproducers = Vec::new();
        for (done, entry) in entries.iter().enumerate() {
            progress.report(done, entries.len())?;
            if let Some(snapshot) = entry.snapshot(&shelf) {
                programs.add(entry.program.as_deref(), vec![vec![snapshot]]);
                continue;
            }
            match snapshot::open_source(&entry.path) {
                Ok(source) if entries.len() > 1 && entry.in_folder && text::is_crash_reproducer(source.text()) => {
                    reproducers.push(&entry.shown);
                }
                Ok(source) => programs.add(entry.program.as_deref(), log::programs(&source, &entry.shown)),
                Err(cause) if entry.in_folder => left_out.push(cause.to_string()),
                Err(cause) => return Err(cause),
            }
        }
        reproducers.retain(|file| !programs.add_crash(file));
        left_out.extend(reproducers.iter().map(|file| format!("{file} is a crash reproducer, not a snapshot")));
        let dump = Self::new(name, programs.finish(), left_out);
        if dump.snapshots.is_empty() { Err(DumpError::NoSnapshots(dump.name)) } else { Ok(dump) }
    }

    /// A log's snapshots, or else each module of the text as a program of its own.
    pub fn from_source(source: &Arc<Source>) -> Self {
        Self::from_sources(&[source])
    }

    /// As [`Self::open`] takes their files.
    pub(super) fn from_sources(sources: &[&Arc<Source>]) -> Self {
        let mut programs = Programs::default();
        sources.iter().for_each(|source| programs.add(None, log::programs(source, source.name())));
        let names: Vec<&str> = sources.iter().map(|source| source.name()).collect();
        Self::new(names.join(", "), programs.finish(), Vec::new())
    }

    /// Only the programs whose name has this text.
    pub fn keeping(self, text: &str) -> Result<Self, DumpError> {
        if !self.programs.iter().any(|program| program.name.contains(text)) {
            let mut names: Vec<&str> = self.programs.iter().take(MOST_PROGRAMS_NAMED).map(|it| &*it.name).collect();
            names.extend((self.programs.len() > MOST_PROGRAMS_NAMED).then_some("…"));
            return Err(DumpError::NoSuchProgram { asked: text.to_owned(), names: names.join(", ") });
        }
        let mut snapshots = self.snapshots.into_iter();
        let programs =
            self.programs.into_iter().map(|it| (it.name, snapshots.by_ref().take(it.snapshots.len()).collect()));
        Ok(Self::new(self.name, programs.filter(|(name, _)| name.contains(text)), self.left_out))
    }

    /// Which of its snapshots is which of another dump's, if both are the sections of one file.
    pub fn pair_sections(&self, after: &Self) -> Vec<[Option<usize>; 2]> {
        programs::pair_sections(&Vec::from_iter(&self.snapshots), &Vec::from_iter(&after.snapshots))
    }

    /// Orders files that came in no order as the steps of a pipeline: `2` before `10`, `before` before `after`.
    pub fn sort_by_name(paths: &mut [PathBuf]) {
        folder::sort_by_name(paths);
    }

    /// Whether a pass manager printed this text.
    pub fn is_log(source: &Source) -> bool {
        source.sections().iter().any(|section| section.header.is_some())
    }

    /// Whether a file is best given to [`Self::open`], which holds the weights that its snapshots share only once.
    pub fn is_heavy_log(path: &Path) -> bool {
        folder::is_heavy_log(path)
    }

    /// Starts to read this snapshot's file and the next few, if they are large.
    pub(crate) fn read_ahead(&self, index: usize) {
        for snapshot in self.snapshots.iter().skip(index).take(shelf::READ_AHEAD + 1) {
            if let snapshot::Storage::File(file) = &snapshot.storage {
                file.read_ahead();
            }
        }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// In the order that they ran. Never empty.
    pub fn snapshots(&self) -> &[Snapshot] {
        &self.snapshots
    }

    /// Never empty.
    pub fn programs(&self) -> &[DumpedProgram] {
        &self.programs
    }

    /// The program that a snapshot shows.
    pub fn program_of(&self, index: usize) -> &DumpedProgram {
        let later = self.programs.partition_point(|program| program.snapshots.start <= index);
        &self.programs[later - 1]
    }

    /// Whether parsing every snapshot takes no more than a moment, so that it can be done unasked.
    pub fn is_small(&self) -> bool {
        self.snapshots.iter().map(Snapshot::bytes).sum::<u64>() <= SMALL_BYTES
    }

    /// The files of a folder that looked like text but are no snapshots, each with the reason.
    pub fn left_out(&self) -> &[String] {
        &self.left_out
    }

    fn nesting(&self, index: usize) -> &Nesting {
        let program = self.program_of(index);
        let all = program.nesting.get_or_init(|| nesting::of_program(&self.snapshots, program.snapshots.clone()));
        &all[index - program.snapshots.start]
    }

    pub fn standing(&self, index: usize) -> Standing {
        match self.snapshots.get(index) {
            Some(snapshot) if !nesting::is_plainly_whole(snapshot) => self.nesting(index).standing,
            _ => Standing::Whole,
        }
    }

    /// The module as it stood at a snapshot. The last few are kept; any other is parsed now.
    pub fn module(&self, index: usize) -> Result<Arc<Module>, DumpError> {
        if index >= self.snapshots.len() {
            return Err(DumpError::NoSuchSnapshot { asked: index.wrapping_add(1), count: self.snapshots.len() });
        }
        self.module_at(Moment::Printed(index))
    }

    /// The module as it would stand at a snapshot, had the passes run in the order of [`Self::rounds`].
    pub(crate) fn module_in_turn(&self, index: usize) -> Result<Arc<Module>, DumpError> {
        let is_whole = self.standing(index) == Standing::Whole;
        self.module_at(if is_whole { Moment::Printed(index) } else { Moment::InTurn(index) })
    }

    fn module_at(&self, moment: Moment) -> Result<Arc<Module>, DumpError> {
        let recent = || self.recent.lock().unwrap_or_else(PoisonError::into_inner);
        let kept = recent().iter().find(|(kept, _)| *kept == moment).map(|(_, module)| module.clone());
        let module = match kept {
            Some(module) => module,
            None => Arc::new(self.parse(moment)?),
        };
        let mut recent = recent();
        recent.retain(|(kept, _)| *kept != moment);
        recent.push_front((moment, module.clone()));
        recent.truncate(if module.span().range().len() as u64 > SMALL_BYTES { 2 } else { MODULES_KEPT });
        Ok(module)
    }

    fn parse(&self, moment: Moment) -> Result<Module, DumpError> {
        let (Moment::Printed(index) | Moment::InTurn(index)) = moment;
        let (source, section) = self.snapshots[index].read()?;
        let standing = self.standing(index);
        let frame = match standing {
            Standing::Whole => return Ok(syntax::parse(&source, &section)),
            Standing::Within(frame) | Standing::Ahead(frame) => Some(&self.snapshots[frame]),
            Standing::AmongFunctions => None,
        };
        let has_run = |&other: &usize| match moment {
            Moment::Printed(_) => other <= index,
            Moment::InTurn(_) => (self.nesting(other).round, other) <= (self.nesting(index).round, index),
        };
        let inner = self.nesting(index).stretch.clone().filter(|&other| self.standing(other) != Standing::Whole);
        let is_within = matches!(standing, Standing::Within(_));
        let still_to_run = inner.clone().rev().filter(|other| !is_within && !has_run(other));
        let mut splice = Splice::new(frame);
        still_to_run.chain(inner.filter(has_run)).for_each(|other| splice.apply(&self.snapshots[other], is_within));
        splice.parse(source.name())
    }

    /// The snapshots around this one that can be taken in rounds, as those rounds. A round is one snapshot, or
    /// several that each show another function. Taking a round at a time keeps the work in proportion to the log.
    pub(crate) fn rounds(&self, index: usize) -> Vec<Vec<usize>> {
        if self.standing(index) == Standing::Whole {
            return vec![vec![index]];
        }
        let Nesting { first_round, stretch, .. } = self.nesting(index);
        let mut rounds = BTreeMap::<usize, Vec<usize>>::new();
        for other in (*first_round..stretch.end).take_while(|&other| self.nesting(other).first_round == *first_round) {
            rounds.entry(self.nesting(other).round).or_default().push(other);
        }
        rounds.into_values().collect()
    }

    /// The function that a snapshot prints by itself.
    pub(crate) fn function(&self, index: usize) -> Option<&str> {
        self.snapshots[index].printed().function()
    }

    /// The snapshot that this one is compared with: the nearest before it, of its program, that has IR.
    pub fn previous(&self, index: usize) -> Option<usize> {
        self.snapshots.get(index)?;
        (self.program_of(index).snapshots.start..index).rfind(|&earlier| self.snapshots[earlier].has_ir())
    }

    /// Whether a snapshot's text is what was last printed of its op, so that nothing changed. Parses neither.
    pub(crate) fn repeats(&self, index: usize) -> bool {
        let earlier = match self.standing(index) {
            Standing::Whole => self.previous(index).filter(|&previous| self.standing(previous) == Standing::Whole),
            _ => self.nesting(index).last_shown,
        };
        earlier.is_some_and(|earlier| self.snapshots[earlier].reads_like(&self.snapshots[index]))
    }
}
