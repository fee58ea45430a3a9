//! The ops that are kept in float, by hand or by a search, and what they give. Knows no widget.

use std::collections::BTreeSet;
use std::sync::Arc;

use mlirscope_core::analysis::accuracy::{Comparison, Cure, CureOutcome, Mix};
use mlirscope_core::ir::OpId;

use crate::window::context::jobs::{Job, Jobs};

pub(super) struct Keeping {
    pub target: f64,
    pub ops: BTreeSet<OpId>,
    /// What they gave when they were last measured.
    pub mix: Option<Mix>,
    pub cure: Option<Arc<Cure>>,
    pub failure: Option<String>,
    measuring: Option<Job<Mix>>,
    searching: Option<Job<Cure>>,
}

impl Default for Keeping {
    fn default() -> Self {
        let target = Cure::USUAL_TARGET;
        Self { target, ops: BTreeSet::new(), mix: None, cure: None, failure: None, measuring: None, searching: None }
    }
}

impl Keeping {
    /// Drops what was measured. The ops stay if they are of the same module, to be tried on its new inputs.
    pub(super) fn forget(&mut self, keeps_ops: bool) {
        let ops = if keeps_ops { std::mem::take(&mut self.ops) } else { BTreeSet::new() };
        *self = Self { target: self.target, ops, ..Self::default() };
    }

    pub(super) fn is_searching(&self) -> bool {
        self.searching.is_some()
    }

    /// The mix, unless the ops have changed since.
    pub(super) fn current(&self) -> Option<&Mix> {
        self.mix.as_ref().filter(|mix| mix.ops == self.ops)
    }

    pub(super) fn switch(&mut self, ops: &[OpId], in_float: bool, comparison: &Comparison, jobs: &Jobs) {
        ops.iter().for_each(|op| _ = if in_float { self.ops.insert(*op) } else { self.ops.remove(op) });
        self.measure(comparison, jobs);
    }

    pub(super) fn measure(&mut self, comparison: &Comparison, jobs: &Jobs) {
        let Ok(mixer) = comparison.mixer().cloned() else { return };
        self.ops.retain(|&op| mixer.can_switch(op));
        let ops = self.ops.clone();
        self.failure = None;
        self.measuring =
            Some(jobs.spawn("Trying the ops in float", move |progress| Ok(mixer.measure(&ops, progress)?)));
    }

    pub(super) fn search(&mut self, comparison: &Arc<Comparison>, jobs: &Jobs) {
        let comparison = comparison.clone();
        let target = self.target;
        self.failure = None;
        self.searching = Some(
            jobs.spawn("Searching for what to keep in float", move |progress| Ok(comparison.cure(target, progress)?)),
        );
    }

    /// Says whether there is a new mix.
    pub(super) fn update(&mut self) -> bool {
        let found = match Job::outcome(&mut self.searching) {
            Some(Ok(cure)) => {
                let cure = self.cure.insert(cure.into());
                (cure.outcome != CureOutcome::Unreachable).then(|| Ok(cure.chosen.clone()))
            }
            Some(Err(cause)) => Some(Err(cause)),
            None => None,
        };
        let outcome = found.or_else(|| Job::outcome(&mut self.measuring));
        let Some(Ok(mix)) = outcome.map(|it| it.map_err(|cause| self.failure = Some(cause))) else { return false };
        self.measuring = None;
        self.ops.clone_from(&mix.ops);
        self.mix = Some(mix);
        true
    }
}
