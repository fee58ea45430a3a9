//! Runs the quantized model with any of its ops in float, on samples that it keeps.

use std::collections::BTreeSet;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::rig::Rig;
use super::switches::{MixCost, Switches};
use super::{AccuracyError, OutputMatches};
use crate::eval::{Datum, Machine, Mixture, Settings, StopKind};
use crate::ir::{OpId, ValueId};
use crate::tensor::Tensor;
use crate::{Cancelled, Progress};

/// The inputs of one run, and the float model's results.
pub(super) struct HeldRun {
    pub inputs: Vec<Datum>,
    pub wanted: Vec<Datum>,
    pub samples: usize,
}

pub struct Mixer {
    pub(super) rig: Arc<Rig>,
    pub(super) switches: Switches,
    pub(super) weights: Arc<FxHashMap<ValueId, Tensor>>,
    /// All runs of a small set, or some from all over a large one.
    pub(super) held: Vec<HeldRun>,
    pub(super) batch: usize,
    /// In the whole set.
    pub(super) samples: usize,
    /// The work of one run, in the steps that a machine counts. Budgets are in these, so that results do not depend
    /// on the computer.
    pub(super) run_steps: u64,
}

/// A set of ops in float, and what it gives.
#[derive(Clone, Debug)]
pub struct Mix {
    pub ops: BTreeSet<OpId>,
    pub cost: MixCost,
    pub outputs: OutputMatches,
}

/// Whether an item is one of `wanted` that are taken evenly from `count`.
pub(super) fn is_picked(index: usize, wanted: usize, count: usize) -> bool {
    index * wanted % count < wanted
}

impl Mixer {
    pub fn can_switch(&self, op: OpId) -> bool {
        self.switches.place(op).is_some()
    }

    /// On the samples that are held, which is quick. Ops that cannot be switched are left out.
    pub fn measure(&self, ops: &BTreeSet<OpId>, progress: &Progress) -> Result<Mix, Cancelled> {
        let kept = self.flags(ops);
        Ok(self.mix(&kept, self.score(&kept, &self.some_runs(self.held.len()), progress)?))
    }

    /// On every sample, read anew if need be.
    pub fn confirm(&self, ops: &BTreeSet<OpId>, progress: &Progress) -> Result<Mix, AccuracyError> {
        if self.held.iter().map(|run| run.samples).sum::<usize>() == self.samples {
            return Ok(self.measure(ops, progress)?);
        }
        let kept = self.flags(ops);
        let mixture = Arc::new(self.mixture(&kept));
        let samples = self.rig.samples()?;
        let mut outputs = OutputMatches::default();
        for (index, shared) in self.rig.runs(&samples).enumerate() {
            progress.report(index, samples.runs())?;
            let shared = shared?;
            let wanted = self.rig.wanted(&mut self.rig.float_machine(&shared), progress)?;
            let machine = self.machine(&shared.quantized, mixture.clone());
            outputs = outputs.with(self.finish(machine, &wanted, shared.samples, progress)?);
        }
        Ok(self.mix(&kept, outputs))
    }

    fn flags(&self, ops: &BTreeSet<OpId>) -> Vec<bool> {
        self.switches.ops.iter().map(|op| ops.contains(op)).collect()
    }

    pub(super) fn ops(&self, kept: &[bool]) -> BTreeSet<OpId> {
        self.switches.ops.iter().zip(kept).filter(|(_, is_kept)| **is_kept).map(|(&op, _)| op).collect()
    }

    pub(super) fn mix(&self, kept: &[bool], outputs: OutputMatches) -> Mix {
        Mix { ops: self.ops(kept), cost: self.switches.cost(kept), outputs }
    }

    pub(super) fn some_runs(&self, wanted: usize) -> Vec<&HeldRun> {
        let picked = self.held.iter().enumerate().filter(|(index, _)| is_picked(*index, wanted, self.held.len()));
        picked.map(|(_, run)| run).collect()
    }

    /// How many runs fit into so many steps, at the effort that was asked for.
    pub(super) fn affordable(&self, steps: f64) -> usize {
        (steps * self.rig.options.effort / self.run_steps.max(1) as f64) as usize
    }

    pub(super) fn mixture(&self, kept: &[bool]) -> Mixture {
        let in_float = self.switches.in_float(&self.rig.quantized, kept);
        Mixture { in_float, weights: self.weights.clone(), rounded: None }
    }

    pub(super) fn machine(&self, inputs: &[Datum], mixture: Arc<Mixture>) -> Machine {
        self.rig.machine(inputs, Settings { mixture: Some(mixture), ..self.rig.settings(false) })
    }

    /// A run that stops, as at the root of a negative number, has lost everything.
    pub(super) fn finish(
        &self,
        mut machine: Machine,
        wanted: &[Datum],
        samples: usize,
        progress: &Progress,
    ) -> Result<OutputMatches, Cancelled> {
        match machine.run(&progress.unseen(), &mut ()) {
            Err(stop) if stop.kind == StopKind::Cancelled => Err(Cancelled),
            got => Ok(OutputMatches::of_trial(wanted, &got.unwrap_or_default(), self.batch, samples)),
        }
    }

    pub(super) fn score(
        &self,
        kept: &[bool],
        runs: &[&HeldRun],
        progress: &Progress,
    ) -> Result<OutputMatches, Cancelled> {
        let mixture = Arc::new(self.mixture(kept));
        let score = |run: &&HeldRun| {
            self.finish(self.machine(&run.inputs, mixture.clone()), &run.wanted, run.samples, progress)
        };
        // Summed in order, so that the figures do not depend on the threads.
        let each: Vec<OutputMatches> = runs.par_iter().map(score).collect::<Result<_, _>>()?;
        Ok(each.into_iter().fold(OutputMatches::default(), OutputMatches::with))
    }
}
