//! Finds the files of a dump and puts them in the order they were written, from their names. Parses no IR.

use std::cmp::Reverse;
use std::fs;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};
use std::time::SystemTime;

use regex::Regex;
use rustc_hash::{FxHashMap, FxHashSet};

use super::shelf::{Shelf, ShelvedFile};
use super::snapshot::Storage;
use super::xla::{self, XlaName};
use super::{DumpError, Snapshot};
use crate::import::HEAVY_BYTES;
use crate::source::{self, DumpHeader, When};

const HEADER_BYTES: u64 = 1 << 14;
/// The order of the converter's files that share a counter.
const BEFORE_OUTER: u64 = 0;
const BEFORE: u64 = 1;
const AFTER: u64 = 2;

pub(super) fn pattern(text: &str) -> Regex {
    Regex::new(&format!("^{text}$")).expect("a valid pattern")
}

/// The TFLite converter: `0000001a.main.CSE_after`, in hexadecimal, and first `main.before_all`.
static CONVERTER: LazyLock<Regex> = LazyLock::new(|| pattern(r"([0-9a-f]{8})\.(?:(.*)\.)?([^.]+)_(before|after)"));
/// The TensorFlow bridge: `graph.0003.pipeline.after_CSE`, or `graph.0000.main.pipeline_before`.
static BRIDGE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(.*)\.([0-9]{4,9})\.[^.]*\.(?:(before|after)_(.+)|(.+)_(before|after))"));
/// mlir-opt's tree: `2_4_cse`, with a counter for each op around the one that the pass ran on.
static TREE: LazyLock<Regex> = LazyLock::new(|| pattern(r"((?:[0-9]{1,9}_)+).+"));
/// JAX writes one module for each `jit`.
static JAX: LazyLock<Regex> = LazyLock::new(|| pattern(r"jax_ir[0-9]+_.+"));

/// What a file's name says of the one snapshot in it.
#[derive(Default)]
struct Naming {
    pass: Option<String>,
    label: String,
    symbol: Option<String>,
    is_before: bool,
    /// Its pass ran on an op inside the module.
    is_nested: bool,
    xla: Option<XlaName>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Word {
    Before,
    After,
    Number(u64),
    Text(String),
}

pub(super) struct Entry {
    pub path: PathBuf,
    pub shown: String,
    pub in_folder: bool,
    /// The program that it belongs to, where its name tells.
    pub program: Option<String>,
    header: Option<DumpHeader>,
    naming: Option<Naming>,
    /// The run of a pipeline that wrote it.
    run: Vec<Word>,
    counters: Vec<u64>,
    written: Option<SystemTime>,
}

/// Sorts `2` before `10` and `before` before `after`.
fn words(name: &str) -> Vec<Word> {
    let runs = name.as_bytes().chunk_by(|a, b| {
        a.is_ascii_digit() && b.is_ascii_digit() || a.is_ascii_alphabetic() && b.is_ascii_alphabetic()
    });
    let word = |run| match String::from_utf8_lossy(run).to_lowercase() {
        text if text == "before" => Word::Before,
        text if text == "after" => Word::After,
        text => text.parse().map_or(Word::Text(text), Word::Number),
    };
    runs.map(word).collect()
}

pub(super) fn sort_by_name(paths: &mut [PathBuf]) {
    paths.sort_by_cached_key(|path| words(&path.to_string_lossy()));
}

fn leading_header(path: &Path) -> Option<DumpHeader> {
    // Reading the start of a pipe would lose it.
    let file = path.is_file().then(|| fs::File::open(path).ok())??;
    let mut line = String::new();
    BufReader::new(file.take(HEADER_BYTES)).read_line(&mut line).ok()?;
    DumpHeader::parse(line.trim())
}

/// Whether a large file has the header of a snapshot in its first lines.
pub(super) fn is_heavy_log(path: &Path) -> bool {
    let is_heavy = fs::metadata(path).is_ok_and(|it| it.is_file() && it.len() >= HEAVY_BYTES);
    let head = is_heavy.then(|| fs::File::open(path).ok()).flatten().map(|file| BufReader::new(file.take(HEAVY_BYTES)));
    head.is_some_and(|head| head.lines().map_while(Result::ok).any(|line| DumpHeader::parse(line.trim()).is_some()))
}

impl Entry {
    fn new(path: PathBuf, shown: String, in_folder: bool) -> Self {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let stem = name.trim_end_matches(".gz").strip_suffix(".mlir").unwrap_or_default();
        let header = leading_header(&path);
        let folder = |up: usize| path.ancestors().nth(up).map(Path::to_string_lossy).unwrap_or_default();
        let mut run = words(&folder(1));
        let mut counters = Vec::new();
        let mut naming = None;
        let mut written = None;
        let mut program = (in_folder && JAX.is_match(stem)).then(|| stem.to_owned());
        if let Some(found) = XlaName::parse(&name) {
            let within = shown.strip_suffix(&name).filter(|_| in_folder).unwrap_or_default();
            program = Some(format!("{within}{}", found.module));
            counters = vec![found.position];
            naming = Some(Naming { is_before: found.position == 0, xla: Some(found), ..Naming::default() });
        } else if let Some(found) = CONVERTER.captures(stem) {
            let is_before = &found[4] == "before";
            counters =
                vec![u64::from_str_radix(&found[1], 16).unwrap_or(0) + 1, if is_before { BEFORE } else { AFTER }];
            let symbol = found.get(2).map(|names| names.as_str().to_owned());
            naming = Some(Naming { pass: Some(found[3].into()), symbol, is_before, ..Naming::default() });
        } else if stem.ends_with("before_all") {
            counters = vec![0];
            naming = Some(Naming { label: "input".into(), is_before: true, ..Naming::default() });
        } else if let Some(found) = BRIDGE.captures(stem) {
            let text = |group: usize| found.get(group).map(|found| found.as_str().to_owned());
            run.extend(words(&found[1]));
            program = in_folder.then(|| found[1].to_owned());
            counters = vec![found[2].parse().unwrap_or(0)];
            let is_before = text(3).or(text(6)).as_deref() == Some("before");
            naming = Some(Naming {
                pass: text(4),
                label: text(5).zip(text(6)).map(|(name, when)| format!("{when} {name}")).unwrap_or_default(),
                is_before,
                ..Naming::default()
            });
        } else if let Some(found) = TREE.captures(stem).filter(|_| header.is_some()) {
            counters = found[1].split('_').filter_map(|counter| counter.parse().ok()).collect();
            run = words(&folder(counters.len()));
            let inside = path.parent().and_then(Path::file_name).unwrap_or_default().to_string_lossy();
            let symbol = inside.strip_prefix("func_func_").map(Into::into);
            naming = Some(Naming { symbol, is_nested: counters.len() > 1, ..Naming::default() });
        } else if header.is_some() && !name.starts_with(|c: char| c.is_ascii_digit()) {
            // Older versions of TensorFlow name a file after its pass alone.
            written = fs::metadata(&path).and_then(|metadata| metadata.modified()).ok();
        }
        Self { path, shown, in_folder, program, header, naming, run, counters, written }
    }

    fn bytes(&self) -> u64 {
        fs::metadata(&self.path).map_or(0, |metadata| metadata.len())
    }

    fn is_xla_snapshot(&self) -> bool {
        self.naming.as_ref().is_some_and(|naming| naming.xla.is_some())
    }

    /// The one snapshot that its name promises, unread; `None` for a file that must be read to know.
    pub(super) fn snapshot(&self, shelf: &Arc<Shelf>) -> Option<Snapshot> {
        let naming = self.naming.as_ref()?;
        let unnamed = Snapshot::new(
            &self.shown,
            naming.label.clone(),
            Storage::File(ShelvedFile::new(self.path.clone(), self.bytes(), shelf)),
        );
        let when = if naming.is_before { When::Before } else { When::After };
        if let Some(name) = &naming.xla {
            return Some(name.describe(Snapshot { when, ..unnamed }));
        }
        let snapshot = match self.header.clone() {
            Some(header) => unnamed.under(header),
            None => Snapshot { pass: naming.pass.clone(), when, ..unnamed },
        };
        Some(Snapshot { symbol: snapshot.symbol.or(naming.symbol.clone()), may_be_inner: naming.is_nested, ..snapshot })
    }
}

fn may_hold_ir(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    !name.starts_with('.')
        && [".mlir", ".hlo", ".log", ".txt"].iter().any(|end| name.trim_end_matches(".gz").ends_with(end))
}

fn walk(root: &Path) -> Result<Vec<Entry>, DumpError> {
    let mut entries = Vec::new();
    // A link to a folder is not followed: it may lead back here.
    for item in walkdir::WalkDir::new(root) {
        let item = item.map_err(|cause| DumpError::Open {
            path: cause.path().unwrap_or(root).display().to_string(),
            cause: cause.into_io_error().expect("only a followed link can loop").into(),
        })?;
        let path = item.into_path();
        if may_hold_ir(&path) && path.is_file() {
            let shown = path.strip_prefix(root).unwrap_or(&path).to_string_lossy();
            let shown = shown.replace(std::path::MAIN_SEPARATOR, "/");
            entries.push(Entry::new(path, shown, true));
        }
    }
    Ok(entries)
}

fn sort(entries: &mut [Entry]) {
    // A pass that runs others shares its counter with the first of them, but its own `after` has a later one. If
    // both ran on the same op they print the same IR, and may come in any order.
    let moment = |entry: &Entry| {
        (
            entry.path.parent().map(Path::to_owned),
            entry.counters.first().copied(),
            entry.naming.as_ref().and_then(|it| it.symbol.clone()),
        )
    };
    let is = |entry: &Entry, when: u64| entry.header.is_none() && entry.counters.get(1) == Some(&when);
    let finished: FxHashSet<_> = entries.iter().filter(|entry| is(entry, AFTER)).map(moment).collect();
    for entry in entries.iter_mut().filter(|entry| is(entry, BEFORE) && !finished.contains(&moment(entry))) {
        entry.counters[1] = BEFORE_OUTER;
    }
    entries.sort_by(|a, b| {
        let by_counters = (&a.run, &a.counters, a.written).cmp(&(&b.run, &b.counters, b.written));
        by_counters.then_with(|| words(&a.shown).cmp(&words(&b.shown)))
    });
}

/// Leaves out what XLA writes beside its snapshots: buffer assignments, kernels and reports. Each `jnp` call outside
/// a `jit` is a module too, so the user's own is taken to be the largest, and comes first. Other files come last.
fn arrange_xla(entries: &mut Vec<Entry>) {
    entries.retain(|entry| entry.is_xla_snapshot() || !xla::is_own(&entry.shown, entry.in_folder));
    let mut sizes = FxHashMap::<Option<String>, u64>::default();
    for entry in entries.iter().filter(|entry| entry.is_xla_snapshot()) {
        let size = sizes.entry(entry.program.clone()).or_default();
        *size = entry.bytes().max(*size);
    }
    entries.sort_by_cached_key(|entry| {
        let size = sizes.get(&entry.program).copied();
        (Reverse(size), size.map(|_| (entry.program.clone(), entry.counters.clone())))
    });
}

/// Every file under these paths that may hold IR, in order.
pub(super) fn list(paths: &[PathBuf]) -> Result<Vec<Entry>, DumpError> {
    let mut entries = Vec::new();
    for path in paths {
        if path.is_dir() {
            let mut found = walk(path)?;
            // A pattern such as `module_0004.*` names the folder of a module's side files too.
            if paths.len() > 1 && xla::is_own(&path.to_string_lossy(), false) {
                found.retain(Entry::is_xla_snapshot);
            }
            if let Some(cause) = source::saved_model(path).filter(|_| found.iter().all(|entry| entry.naming.is_none()))
            {
                return Err(DumpError::Open { path: path.display().to_string(), cause });
            }
            sort(&mut found);
            entries.append(&mut found);
        } else {
            let mut entry = Entry::new(path.clone(), path.display().to_string(), false);
            // A file by itself may be a whole log, whatever its name, and one that is missing must be an error.
            entry.naming = entry.naming.filter(|_| paths.len() > 1 && path.is_file());
            entries.push(entry);
        }
    }
    if entries.iter().all(|entry| !entry.in_folder && entry.naming.is_some()) {
        sort(&mut entries);
    }
    if entries.iter().any(Entry::is_xla_snapshot) {
        arrange_xla(&mut entries);
    }
    Ok(entries)
}
