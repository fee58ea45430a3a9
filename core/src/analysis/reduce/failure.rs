//! Shrinks a module for as long as a command of the user's fails on it in the same way.

use std::process::ExitStatus;
use std::sync::{Arc, LazyLock};

use regex::Regex;

use super::ReduceError;
use super::shrink::{Effort, Trying, Workbench, shrink};
use crate::Progress;
use crate::analysis::slice::{Rewrite, Slice};
use crate::ir::Module;
use crate::tool::ToolRun;

const NAME: &str = "model.mlir";
const MOST_QUOTED_BYTES: usize = 300;

static COMPLAINT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)error\b|assert|unreachable|check failed|fatal|panicked|exception").expect("a valid pattern")
});
/// What changes as ops go: lines, addresses, times, and the names of values.
static PARTICULARS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"^.*?(?:\berror: )|%[\w#]+|0x[0-9a-fA-F]+|\d+"#).expect("a valid pattern"));

#[derive(Clone, Debug)]
pub struct FailureTest {
    pub trying: Trying,
    /// A try counts if the tool prints this, however it ends. Without it, the tool must end and complain as at first.
    pub text: Option<String>,
}

pub struct ReducedFailure {
    pub module: Arc<Module>,
    /// Of the tool on that module.
    pub status: ExitStatus,
    pub said: String,
    /// The line that every try had to print, numbers and value names aside.
    pub complaint: Option<String>,
    pub effort: Effort,
}

/// A tool that succeeds prints its module on standard output, so that comes last.
fn lines(run: &ToolRun) -> impl Iterator<Item = &str> {
    run.err.lines().chain(run.out.utf8_chunks().flat_map(|chunk| chunk.valid().lines()))
}

fn complaint(run: &ToolRun) -> Option<&str> {
    lines(run).find(|line| COMPLAINT.is_match(line)).map(str::trim)
}

/// How a run failed, in so far as a smaller module must fail alike.
fn manner(run: &ToolRun) -> (ExitStatus, Option<String>) {
    (run.status, complaint(run).map(|line| PARTICULARS.replace_all(line, "").into_owned()))
}

/// The gist of what a tool said.
pub(super) fn gist(run: &ToolRun) -> String {
    let line = complaint(run).or_else(|| run.err.lines().next()).unwrap_or("nothing on standard error");
    line[..line.floor_char_boundary(MOST_QUOTED_BYTES)].to_owned()
}

pub fn reduce_failure(module: &Module, test: &FailureTest, progress: &Progress) -> Result<ReducedFailure, ReduceError> {
    let quiet = progress.unseen();
    let workbench = Workbench::new(&test.trying, NAME, &quiet)?;
    let whole = Rewrite::new(module).whole(NAME)?.module;
    let mut last = workbench.run(&whole)?;
    let first = manner(&last);
    let fails = |run: &ToolRun| match &test.text {
        Some(text) => lines(run).any(|line| line.contains(text)),
        None => !run.status.success() && manner(run) == first,
    };
    if !fails(&last) {
        let program = test.trying.tool.program().to_owned();
        return Err(match test.text.clone() {
            Some(text) => ReduceError::SaysOtherwise { program, text, said: gist(&last) },
            None => ReduceError::Passes { program },
        });
    }
    let mut still_fails = |smaller: &Arc<Module>, _: Option<&Slice<'_>>| {
        let run = Some(workbench.run(smaller)?).filter(fails);
        Ok(run.map(|run| last = run).is_some())
    };
    let (module, effort) = shrink(whole, &test.trying.tool, &mut still_fails, progress)?;
    let complaint = test.text.clone().or_else(|| complaint(&last).map(|_| gist(&last)));
    let said = if last.err.trim().is_empty() { String::from_utf8_lossy(&last.out).into_owned() } else { last.err };
    Ok(ReducedFailure { module, status: last.status, said, complaint, effort })
}
