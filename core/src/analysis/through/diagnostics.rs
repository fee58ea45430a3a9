//! What a tool said of the file, and where in it that belongs.

use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashMap;

use super::SectionPassage;
use crate::ir::{Diagnostic, Severity};
use crate::source::{Source, Span};

/// A pass that warns of every op would bury the rest.
const MOST_READ: usize = 10_000;

/// Older tools count the lines of a section from its separator.
static HEADING: LazyLock<Regex> = LazyLock::new(|| {
    let place = r"(?:within split at (?<split>.+):(?<base>\d+) offset |(?<file>.+?)):(?<line>\d+):(?<column>\d+)";
    Regex::new(&format!("^(?:{place}: )?(?<kind>error|warning|remark): (?<message>.*)")).expect("a valid pattern")
});

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ToolDiagnostic {
    pub severity: Severity,
    /// In the source's text; `None` if it is of no place there.
    pub offset: Option<usize>,
    /// With the place that the tool named, if that is in another file.
    pub message: String,
}

impl ToolDiagnostic {
    /// As one of the parser's own, if it has a place.
    pub fn placed(&self) -> Option<Diagnostic> {
        let span = Span::new(self.offset?, self.offset?);
        Some(Diagnostic { severity: self.severity, span, message: self.message.clone(), past_limit: false })
    }
}

/// Lines and columns count from 1, in the file as given.
fn offset_of(source: &Source, line: usize, column: usize) -> Option<usize> {
    let written = Some(source.written()).filter(|_| source.format().is_none() || source.is_translated())?;
    let starts = written.line_starts();
    let index = starts.partition_point(|&start| written.line_of(start as usize) < line);
    let start = *starts.get(index).filter(|_| line > 0)? as usize;
    let text = written.text()[start..].lines().next().unwrap_or_default();
    Some(source.printed_offset(start + text.floor_char_boundary(column.saturating_sub(1))))
}

/// A tool reports an op that has a location at that location, as in Python. These are the first ops with each.
fn located_ops(sections: &[SectionPassage]) -> FxHashMap<String, usize> {
    let mut offsets = FxHashMap::default();
    for op in sections.iter().flat_map(|section| section.before.ops()) {
        if let Some(place) = op.location().and_then(|location| location.places.into_iter().next()) {
            offsets.entry(place).or_insert(op.span().start());
        }
    }
    offsets
}

pub(super) fn read(errors: &str, file: &Path, source: &Source, sections: &[SectionPassage]) -> Vec<ToolDiagnostic> {
    let errors = anstream::adapter::strip_str(errors).to_string();
    let own = std::path::absolute(file).unwrap_or(file.into());
    let located = std::cell::LazyCell::new(|| located_ops(sections));
    let diagnostic = |found: regex::Captures| {
        let number = |name| found.name(name)?.as_str().parse::<usize>().ok();
        let severity = if &found["kind"] == "error" { Severity::Error } else { Severity::Warning };
        let message = found["message"].trim_end().to_owned();
        let named = found.name("split").or(found.name("file")).map(|it| it.as_str());
        let (Some(named), Some(line), Some(column)) = (named, number("line"), number("column")) else {
            return ToolDiagnostic { severity, offset: None, message };
        };
        // A script may hand the file on through a pipe.
        if named == "<stdin>" || Path::new(named) == own || Path::new(named) == file {
            let line = line.saturating_add(number("base").map_or(0, |base| base.saturating_sub(1)));
            return ToolDiagnostic { severity, offset: offset_of(source, line, column), message };
        }
        let place = format!("{named}:{line}:{column}");
        let offset = located.get(&place).copied();
        ToolDiagnostic {
            severity,
            offset,
            message: if line == 0 { message } else { format!("{message} (at {place})") },
        }
    };
    errors.lines().filter_map(|line| HEADING.captures(line)).take(MOST_READ).map(diagnostic).collect()
}
