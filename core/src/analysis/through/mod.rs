//! Runs a file through a compiler of the user's, and holds each section against what came out. Knows no window.

mod diagnostics;
mod run_lines;
mod values;

use std::io::Write;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

pub use diagnostics::ToolDiagnostic;
pub use run_lines::{RunLine, run_lines};
pub use values::{Agreement, ValueCheck};

use super::diff::Diff;
use super::dump::Dump;
use crate::ir::Module;
use crate::source::{OpenError, Section, Source, Span};
use crate::tool::{Tool, ToolError, ToolRun};
use crate::{Cancelled, Progress, import, syntax};

const SEPARATOR: &str = "// -----";

#[derive(Debug, thiserror::Error)]
pub enum PassageError {
    #[error(transparent)]
    Tool(#[from] ToolError),
    #[error("cannot hand the text to the tool: {0}")]
    Draft(#[from] std::io::Error),
    #[error("what {program} printed {cause}")]
    Output { program: String, cause: OpenError },
    #[error("{0} printed no IR; it must write its result to standard output")]
    NoOutput(String),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

/// One section of the file, and what the tool made of it.
pub struct SectionPassage {
    /// Its index in the file. `None` stands for all of them, which the tool took as one module.
    pub index: Option<usize>,
    pub before: Arc<Module>,
    /// `None` if the tool printed nothing for it.
    pub diff: Option<Arc<Diff>>,
    dump: Option<Dump>,
}

/// One run of the tool.
pub struct Passage {
    pub source: Arc<Source>,
    pub sections: Vec<SectionPassage>,
    /// How it ended, if that was not well.
    pub failure: Option<String>,
    pub diagnostics: Vec<ToolDiagnostic>,
    /// All of its standard error.
    pub messages: String,
}

impl SectionPassage {
    /// Its first function, or else its number.
    pub fn title(&self) -> String {
        match (self.index, self.before.functions().find_map(|function| function.symbol_name())) {
            (None, _) => "all sections".into(),
            (_, Some(name)) => format!("@{name}"),
            (Some(index), None) => format!("section {}", index + 1),
        }
    }

    /// Where its first op is in the file.
    pub fn line(&self) -> usize {
        self.before.root().children().next().unwrap_or(self.before.root()).line()
    }

    /// What the tool did to it, in a few words.
    pub fn changes(&self) -> String {
        self.diff.as_ref().map_or("no output".into(), |diff| diff.counts().to_string())
    }
}

/// For each section, how many separators stand before it; and how many there are.
fn places(source: &Source) -> (Vec<usize>, usize) {
    let starts = source.line_starts().iter().map(|&start| start as usize);
    let lines = starts.zip(source.text().split_inclusive('\n'));
    let separators: Vec<usize> = lines.filter(|(_, line)| line.trim_ascii() == SEPARATOR).map(|it| it.0).collect();
    let place = |section: &Section| separators.partition_point(|&at| at < section.span.start());
    (source.sections().iter().map(place).collect(), separators.len())
}

/// For each section of the file, that of the output. A tool that splits its input prints a separator even for a
/// section that failed; where it has not, sections are known by their symbols.
fn partners(before: &Arc<Source>, after: &Arc<Source>) -> Vec<Option<usize>> {
    let [(ours, our_count), (theirs, their_count)] = [before, after].map(|source| places(source));
    if our_count == their_count && our_count > 0 {
        return ours.iter().map(|place| theirs.binary_search(place).ok()).collect();
    }
    let pairs = Dump::from_source(before).pair_sections(&Dump::from_source(after));
    pairs.into_iter().filter(|[old, _]| old.is_some()).map(|[_, new]| new).collect()
}

/// Without `--split-input-file`, a separator is a comment, and the output is one module with all the functions.
fn is_joined(before: &Arc<Source>, after: &Arc<Source>, run: &ToolRun) -> bool {
    let [(sections, our_count), (_, their_count)] = [before, after].map(|source| places(source));
    sections.len() > 1 && our_count > 0 && their_count == 0 && after.sections().len() == 1 && run.status.success()
}

fn sections(
    source: &Arc<Source>,
    tool: &Tool,
    run: &ToolRun,
    progress: &Progress,
) -> Result<Vec<SectionPassage>, PassageError> {
    let program = Path::new(tool.program()).file_name().unwrap_or_default().to_string_lossy().into_owned();
    let is_blank = |line: &[u8]| line.trim_ascii().is_empty() || line.trim_ascii() == SEPARATOR.as_bytes();
    let has_separator = memchr::memmem::find(&run.out, SEPARATOR.as_bytes()).is_some();
    let after = match import::from_bytes(format!("the output of {program}"), run.out.clone()) {
        Ok(after) => Some(after),
        Err(_) if !run.status.success() => None,
        Err(_) if run.out.split(|&byte| byte == b'\n').all(is_blank) && has_separator => None,
        Err(OpenError::Empty) => return Err(PassageError::NoOutput(program)),
        Err(cause) => return Err(PassageError::Output { program, cause }),
    };
    let whole = Section::named(Span::new(0, source.text().len()), None);
    let pairs: Vec<(Option<usize>, Option<usize>)> = match &after {
        Some(after) if is_joined(source, after, run) => vec![(None, Some(0))],
        Some(after) => partners(source, after).into_iter().enumerate().map(|(old, new)| (Some(old), new)).collect(),
        None => (0..source.sections().len()).map(|old| (Some(old), None)).collect(),
    };
    let section = |(done, &(index, new)): (usize, &(Option<usize>, Option<usize>))| {
        progress.report(done, pairs.len())?;
        let old = index.and_then(|index| source.sections().get(index)).unwrap_or(&whole);
        let before = Arc::new(syntax::parse(source, old));
        let new = after.as_ref().zip(new).and_then(|(after, new)| Some((after, after.sections().get(new)?)));
        let diff = new.map(|(after, new)| Arc::new(Diff::new(before.clone(), Arc::new(syntax::parse(after, new)))));
        let dump = new.map(|new| Dump::of_step(&program, (source, old), new));
        Ok(SectionPassage { index, before, diff, dump })
    };
    pairs.iter().enumerate().map(section).collect()
}

impl Passage {
    /// `file` is where `source` was read from. Text that has no file is handed over in a temporary one.
    pub fn run(
        tool: &Tool,
        source: &Arc<Source>,
        file: Option<&Path>,
        limit: Option<Duration>,
        progress: &Progress,
    ) -> Result<Self, PassageError> {
        let draft = file.is_none().then(|| tempfile::Builder::new().suffix(".mlir").tempfile()).transpose()?;
        if let Some(mut out) = draft.as_ref() {
            match source.format() {
                None => out.write_all(source.text().as_bytes())?,
                Some(_) => import::write_mlir(source, &source.sections()[0], &mut out, progress)
                    .map_err(std::io::Error::other)?,
            }
        }
        let file = file.or(draft.as_ref().map(|draft| draft.path())).expect("one of the two is there");
        let run = tool.run(file, limit, progress)?;
        let sections = sections(source, tool, &run, progress)?;
        Ok(Self {
            source: source.clone(),
            failure: (!run.status.success()).then(|| format!("{} failed ({})", tool.program(), run.status)),
            diagnostics: diagnostics::read(&run.err, file, source, &sections),
            sections,
            messages: run.err,
        })
    }
}
