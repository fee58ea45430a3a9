//! A run of the compiler, and the comparing of its values.

use std::sync::{Arc, OnceLock};

use mlirscope_core::analysis::through::{Passage, ValueCheck};

use crate::window::context::document::Document;
use crate::window::context::inputs::LoadedInputs;
use crate::window::context::jobs::Job;

/// Its sections get their verdicts one by one.
pub(super) struct Compiled {
    pub passage: Arc<Passage>,
    pub checks: Arc<[OnceLock<ValueCheck>]>,
    pub checking: Option<Job<()>>,
    /// Those that the checks run on.
    pub inputs: LoadedInputs,
}

impl Compiled {
    pub(super) fn new(passage: Arc<Passage>, document: &Document) -> Self {
        let checks: Arc<[OnceLock<ValueCheck>]> = passage.sections.iter().map(|_| OnceLock::new()).collect();
        let shared = passage.clone();
        let filled = checks.clone();
        let inputs = document.inputs.clone();
        let ctx = document.jobs.ctx().clone();
        let first = document.module_number().0;
        let checking = document.jobs.spawn("Comparing the values", move |progress| {
            let options = inputs.bisect_options()?;
            let mut order: Vec<usize> = (0..filled.len()).collect();
            order.sort_by_key(|&place| shared.sections[place].index != Some(first));
            for place in order {
                _ = filled[place].set(shared.sections[place].check_values(&options, progress)?);
                ctx.request_repaint();
            }
            Ok(())
        });
        Self { passage, checks, checking: Some(checking), inputs: document.inputs.clone() }
    }

    /// The place of the section on screen. The run may be of an earlier version of the file.
    pub(super) fn place_in(&self, document: &Document) -> Option<usize> {
        let is_current = Arc::ptr_eq(&self.passage.source, document.module().source());
        let mut sections = self.passage.sections.iter().filter(|_| is_current);
        sections.position(|section| section.index.is_none_or(|index| index == document.module_number().0))
    }
}
