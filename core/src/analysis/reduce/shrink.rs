//! The one loop that tries mutators on a module, for as long as any makes it smaller and a test still holds.

use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use rustc_hash::FxHashSet;
use tempfile::TempDir;

use super::ReduceError;
use super::mutators::{Batches, MUTATORS, Mutation, Mutator};
use crate::Progress;
use crate::analysis::slice::Slice;
use crate::files::write_atomically;
use crate::import::write_mlir;
use crate::ir::{Module, Op};
use crate::ops::Structure;
use crate::tool::{Tool, ToolError, ToolRun};
use crate::wording::counted;

/// A tool of the user's, and how long one try with it may take.
#[derive(Clone, Debug)]
pub struct Trying {
    pub tool: Tool,
    pub limit: Duration,
}

impl Trying {
    pub const USUAL_LIMIT: Duration = Duration::from_secs(30);
}

/// What a reduction with a tool took.
#[derive(Clone, Debug)]
pub struct Effort {
    pub tool: Tool,
    pub tries: usize,
    /// The tries that were stopped at the time limit. They count as passing.
    pub timeouts: usize,
    /// It was stopped, and might have gone further.
    pub is_interrupted: bool,
}

/// How many ops do work: all but constants, terminators, and those that only hold others.
pub fn working_ops(module: &Module) -> usize {
    let only_holds = |op: Op<'_>| {
        matches!(op.structure(), Structure::Module | Structure::Function | Structure::Graph) || op.is_wrapper()
    };
    let is_idle = |op: Op<'_>| op.is_constant() || op.is_terminator() || op.is_global() || op.is_implicit();
    module.own_ops().filter(|&op| !is_idle(op) && !only_holds(op)).count()
}

/// Runs the tool on modules.
pub(super) struct Workbench<'a> {
    trying: &'a Trying,
    progress: &'a Progress,
    _folder: TempDir,
    file: PathBuf,
}

impl<'a> Workbench<'a> {
    pub(super) fn new(trying: &'a Trying, name: &str, progress: &'a Progress) -> Result<Self, ReduceError> {
        let folder = tempfile::Builder::new().prefix("mlirscope").tempdir()?;
        Ok(Self { trying, progress, file: folder.path().join(name), _folder: folder })
    }

    /// What the tool says has the file's name in place of its path.
    pub(super) fn run(&self, module: &Module) -> Result<ToolRun, ReduceError> {
        let source = module.source();
        let written = write_atomically(&self.file, |out| write_mlir(source, &source.sections()[0], out, self.progress));
        self.progress.check()?;
        written?;
        let mut run = self.trying.tool.run(&self.file, Some(self.trying.limit), self.progress)?;
        let name = self.file.file_name().unwrap_or_default().to_string_lossy();
        run.err = run.err.replace(&*self.file.to_string_lossy(), &name);
        Ok(run)
    }
}

/// Is given a smaller module, and the slice of the last one that held from which it was made, if it was.
pub(super) type Test<'a> = dyn FnMut(&Arc<Module>, Option<&Slice<'_>>) -> Result<bool, ReduceError> + 'a;

fn size(module: &Module) -> (usize, usize) {
    (module.own_ops().count(), module.span().range().len())
}

struct Shrinker<'a, 't> {
    best: Arc<Module>,
    first_size: usize,
    test: &'a mut Test<'t>,
    /// The hashes of the texts that have been tried.
    tried: (FxHashSet<u64>, RandomState),
    effort: Effort,
    progress: &'a Progress,
}

impl Shrinker<'_, '_> {
    fn holds(&mut self, mutation: Mutation<'_>) -> Result<bool, ReduceError> {
        let name = self.best.source().name();
        let (excerpt, slice) = match mutation {
            Mutation::InPlace(rewrite) => (rewrite.whole(name), None),
            Mutation::Sliced(slice) => (slice.excerpt(name), Some(slice)),
        };
        let Ok(smaller) = excerpt.map(|it| it.module) else { return Ok(false) };
        let is_worse =
            size(&smaller) >= size(&self.best) || smaller.diagnostics().len() > self.best.diagnostics().len();
        if is_worse || !self.tried.0.insert(self.tried.1.hash_one(smaller.source().text())) {
            return Ok(false);
        }
        self.effort.tries += 1;
        let left = working_ops(&self.best);
        self.progress.say(format!("{} left, try {}", counted(left, "op"), self.effort.tries));
        self.progress.report(self.first_size.saturating_sub(left), self.first_size)?;
        let holds = match (self.test)(&smaller, slice.as_ref()) {
            Err(ReduceError::Tool(ToolError::PastTimeLimit { .. } | ToolError::PastOutputLimit { .. })) => {
                self.effort.timeouts += 1;
                false
            }
            outcome => outcome?,
        };
        if holds {
            self.best = smaller;
        }
        Ok(holds)
    }

    /// Goes from the last ops to the first, so that users go before what they use.
    fn apply(&mut self, mutator: &Mutator) -> Result<(), ReduceError> {
        let mut targets = (mutator.targets)(&self.best);
        let mut batch = if matches!(mutator.batches, Batches::One) { 1 } else { targets.len() };
        while !targets.is_empty() {
            let mut end = targets.len();
            while end > 0 {
                self.progress.check()?;
                let start = end.saturating_sub(batch);
                let module = self.best.clone();
                if (mutator.apply)(&module, &targets[start..end]).map_or(Ok(false), |it| self.holds(it))? {
                    targets = (mutator.targets)(&self.best);
                }
                end = start.min(targets.len());
            }
            if batch == 1 || matches!(mutator.batches, Batches::All) {
                break;
            }
            batch = batch.min(targets.len()).div_ceil(2).max(1);
        }
        Ok(())
    }

    fn run(&mut self) -> Result<(), ReduceError> {
        loop {
            let before = size(&self.best);
            MUTATORS.iter().try_for_each(|mutator| self.apply(mutator))?;
            if size(&self.best) == before {
                return Ok(());
            }
        }
    }
}

/// The smallest module for which the test held. Cancelling ends the search, and is no error.
pub(super) fn shrink(
    module: Arc<Module>,
    tool: &Tool,
    test: &mut Test<'_>,
    progress: &Progress,
) -> Result<(Arc<Module>, Effort), ReduceError> {
    let effort = Effort { tool: tool.clone(), tries: 0, timeouts: 0, is_interrupted: false };
    let mut shrinker =
        Shrinker { first_size: working_ops(&module), best: module, test, tried: Default::default(), effort, progress };
    match shrinker.run() {
        Err(_) if progress.is_cancelled() => shrinker.effort.is_interrupted = true,
        outcome => outcome?,
    }
    Ok((shrinker.best, shrinker.effort))
}
