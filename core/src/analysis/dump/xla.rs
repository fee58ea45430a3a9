//! The names of the files that XLA writes to `--xla_dump_to`.

use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use super::Snapshot;
use super::folder::pattern;
use super::text::Printed;

/// Every file and folder of a module starts so, after the time if that was asked for.
static OWN: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?:[0-9]+\.)?module_[0-9]{4,}\..+"));
/// The module, and then `0007.simplification.after_algsimp.before_dce`, `before_optimizations`, or
/// `cpu_after_optimizations` with any back end.
static SNAPSHOT: LazyLock<Regex> = LazyLock::new(|| {
    let numbered = r"([0-9]{4,9})\.([^.0-9][^.]*)\.(.+?)";
    let last = r"(?:sm_[0-9.]+[a-z]?_)?[0-9a-z_]*after_optimizations";
    pattern(&format!(
        r"((?:[0-9]+\.)?module_[0-9]{{4,}}\..+?)\.(?:{numbered}|(before_optimizations)|({last}))\.txt(?:\.gz)?"
    ))
});

/// Whether a file is XLA's, or lies in a folder of XLA's within the dump.
pub(super) fn is_own(shown: &str, in_folder: bool) -> bool {
    let parts = Path::new(shown).iter().rev().take(if in_folder { usize::MAX } else { 1 });
    parts.map(|part| part.to_string_lossy()).any(|part| OWN.is_match(&part))
}

pub(super) struct XlaName {
    pub module: String,
    /// Orders the module's files.
    pub position: u64,
    pass: Option<String>,
    label: String,
    stage: Option<String>,
}

impl XlaName {
    pub(super) fn parse(name: &str) -> Option<Self> {
        let found = SNAPSHOT.captures(name)?;
        let unnamed = |position, label| Self { module: found[1].into(), position, pass: None, label, stage: None };
        let Some(number) = found.get(2) else {
            let position = if found.get(5).is_some() { 0 } else { u64::MAX };
            return Some(unnamed(position, found.get(5).or(found.get(6))?.as_str().replace('_', " ")));
        };
        let position = number.as_str().parse::<u64>().ok()? + 1;
        let outer = &found[3];
        let named = |pass: &str, stage| Self {
            pass: Some(pass.into()),
            stage: Some(stage),
            ..unnamed(position, String::new())
        };
        Some(match found[4].strip_prefix("after_").and_then(|passes| passes.split_once(".before_")) {
            Some(("pipeline-start", _)) => unnamed(position, format!("start of {outer}")),
            Some((pass, _)) => named(pass, format!("in {outer}")),
            // A pass may print its own steps, under its name.
            None => named(outer, found[4].replace('_', " ")),
        })
    }

    pub(super) fn describe(&self, snapshot: Snapshot) -> Snapshot {
        let Self { pass, label, stage, .. } = self;
        Snapshot {
            pass: pass.clone(),
            label: label.clone(),
            stage: stage.clone(),
            printed: Printed::Module(None).into(),
            ..snapshot
        }
    }
}
