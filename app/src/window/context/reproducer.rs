//! How a feature that has a finding asks for a reproducer of it.

use std::sync::Arc;

use mlirscope_core::Progress;
use mlirscope_core::analysis::reduce::FailureTest;
use mlirscope_core::report::Reproducer;

use super::jobs::JobError;

/// What a command of the user's can do for it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ToolRole {
    None,
    /// It may run the faulty pass on each try.
    Compiler,
    /// Nothing can be done without one that fails.
    Test,
}

type Recipe = dyn Fn(Option<FailureTest>, &Progress) -> Result<Reproducer, JobError> + Send + Sync;

#[derive(Clone)]
pub(crate) struct ReproducerRequest {
    /// Ends the name that is suggested for the folder.
    pub noun: &'static str,
    pub tool: ToolRole,
    /// Runs on a worker.
    pub make: Arc<Recipe>,
}

impl ReproducerRequest {
    /// One that takes no command.
    pub(crate) fn new(
        noun: &'static str,
        make: impl Fn(&Progress) -> Result<Reproducer, JobError> + Send + Sync + 'static,
    ) -> Self {
        Self { noun, tool: ToolRole::None, make: Arc::new(move |_, progress| make(progress)) }
    }
}
