//! Goes through the snapshots of each program in turn. Every one is run, not just a binary search's few: a later pass
//! may hide or undo a fault.

use std::sync::Arc;

use super::culprit::Culprit;
use super::findings::{BisectOptions, Bisection, Trial, Unchecked, Verdict};
use super::reasons::{Doubt, Hindrance, OpPlace};
use super::step::{Step, Stepper, Track};
use super::subject::Setup;
use crate::analysis::contrast::Deviation;
use crate::analysis::dump::{Breakdown, Dump, DumpedProgram};
use crate::eval::{InputError, Program};
use crate::ir::{Module, Severity};
use crate::source::When;
use crate::{Cancelled, Progress};

/// Once so many snapshots of a program differ, a round that differs is no longer taken apart.
const MOST_TOLD_APART: usize = 16;

pub fn bisect(dump: &Dump, options: &BisectOptions, progress: &Progress) -> Result<Bisection, Cancelled> {
    bisect_watched(dump, options, progress, &mut |_| {})
}

/// Shows `watch` the findings as they come. Those have a trial only for each snapshot that has been reached.
pub fn bisect_watched(
    dump: &Dump,
    options: &BisectOptions,
    progress: &Progress,
    watch: &mut dyn FnMut(&Bisection),
) -> Result<Bisection, Cancelled> {
    let snapshots = dump.snapshots();
    let mut found = Bisection {
        breakdown: snapshots.iter().position(|snapshot| snapshot.breakdown().is_some()),
        ..Bisection::default()
    };
    let mut bindings = Vec::new();
    for program in dump.programs() {
        let mut walk = Course {
            dump,
            setup: Setup { options, progress },
            found: &mut found,
            bindings: &mut bindings,
            tracks: Vec::new(),
            previous: None,
            last: None,
            unbridged: Vec::new(),
            differing: 0,
        };
        walk.through(program, watch)?;
    }
    progress.report(1, 1)?;
    found.unused_inputs =
        bindings.iter().all(Result::is_err).then(|| bindings.into_iter().find_map(Result::err)).flatten();
    found.unchecked.sort_by_key(|unchecked| unchecked.snapshot);
    Ok(found)
}

struct Course<'a> {
    dump: &'a Dump,
    setup: Setup<'a>,
    found: &'a mut Bisection,
    bindings: &'a mut Vec<Result<(), InputError>>,
    tracks: Vec<Track>,
    /// The module of the last snapshot in which anything ran.
    previous: Option<Arc<Module>>,
    /// The snapshot that was taken last.
    last: Option<usize>,
    /// The snapshots since then that changed the program and could not be run.
    unbridged: Vec<(usize, Hindrance)>,
    differing: usize,
}

impl Course<'_> {
    fn through(&mut self, program: &DumpedProgram, watch: &mut dyn FnMut(&Bisection)) -> Result<(), Cancelled> {
        let snapshots = self.dump.snapshots();
        let first = program.snapshots.start;
        if snapshots[first].pass.is_some() && snapshots[first].when == When::After && !snapshots[first].failed {
            self.list(first, Some(first), Doubt::NoInput, Vec::new(), false);
        }
        let mut next = first;
        while next < program.snapshots.end {
            self.dump.read_ahead(next);
            let rounds = self.dump.rounds(next);
            let reached = next + rounds.iter().map(Vec::len).sum::<usize>();
            self.found.trials.resize(reached, Trial::without_figures(Verdict::Sound));
            for round in rounds {
                self.setup.progress.report(next, snapshots.len())?;
                self.take(&round)?;
                next += round.len();
            }
            watch(self.found);
        }
        self.list_unbridged();
        let last = &snapshots[next - 1];
        if last.pass.is_some() && last.when == When::Before && !last.failed {
            self.list(next - 1, Some(next - 1), Doubt::NoOutput, Vec::new(), false);
        }
        Ok(())
    }

    fn list(&mut self, snapshot: usize, author: Option<usize>, doubt: Doubt, ops: Vec<OpPlace>, is_blind: bool) {
        self.found.unchecked.push(Unchecked { snapshot, author, doubt, ops, is_blind });
    }

    fn list_unbridged(&mut self) {
        for (snapshot, hindrance) in std::mem::take(&mut self.unbridged) {
            self.list(snapshot, self.dump.author(snapshot, None), Doubt::NotCompared(hindrance), Vec::new(), true);
        }
    }

    fn module(&self, index: usize) -> Result<Arc<Module>, Hindrance> {
        let snapshot = &self.dump.snapshots()[index];
        if snapshot.cut_off {
            return Err(Hindrance::CutOff);
        }
        if snapshot.breakdown() == Some(Breakdown::Failed) {
            return Err(Hindrance::PassFailed);
        }
        let module = self.dump.module_in_turn(index).map_err(|cause| Hindrance::Unreadable(cause.to_string()))?;
        let Some(error) = module.diagnostics().iter().find(|problem| problem.severity == Severity::Error) else {
            return Ok(module);
        };
        let line = module.source().line_of(error.span.start());
        Err(Hindrance::Unreadable(format!("line {line} cannot be read: {}", error.message)))
    }

    /// Takes the snapshots of a round together, and one by one only to find which of them is at fault.
    fn take(&mut self, round: &[usize]) -> Result<(), Cancelled> {
        let index = round[round.len() - 1];
        let changed: Vec<usize> = round.iter().copied().filter(|&it| !self.dump.repeats(it)).collect();
        if let Some(last) = self.last.filter(|_| changed.is_empty() && !self.dump.snapshots()[index].failed) {
            let trial = match &self.found.trials[last] {
                skipped @ Trial { verdict: Verdict::Skipped(_), .. } => skipped.clone(),
                ran => Trial { verdict: Verdict::Sound, step: Some(Deviation::default()), total: ran.total },
            };
            round.iter().for_each(|&it| self.found.trials[it] = trial.clone());
            return Ok(());
        }
        let program = self.module(index).map(Program::new);
        let step = match &program {
            Ok(program) => {
                let has_other_programs = self.dump.programs().len() > 1;
                let previous = self.previous.as_ref();
                let may_restart = &|| round.iter().any(|&it| self.dump.may_restart_at(it));
                let step = Step::default();
                Stepper { snapshot: index, program, previous, has_other_programs, may_restart, setup: self.setup, step }
                    .take(&self.tracks)?
            }
            Err(hindrance) => {
                Step { tracks: self.tracks.clone(), hindrance: Some(hindrance.clone()), ..Step::default() }
            }
        };
        self.setup.progress.check()?;
        if step.blame.is_some() && round.len() > 1 && self.differing < MOST_TOLD_APART {
            let (earlier, later) = round.split_at(round.len() / 2);
            drop(step);
            return self.take(earlier).and_then(|()| self.take(later));
        }
        if step.verdict.is_some() || !step.started.is_empty() {
            self.previous = program.ok().map(|program| program.module().clone());
        }
        self.settle(step, round, &changed);
        self.last = Some(index);
        Ok(())
    }

    fn settle(&mut self, mut step: Step, round: &[usize], changed: &[usize]) {
        let index = round[round.len() - 1];
        let verdict = match step.verdict.take() {
            Some(verdict) => {
                self.list_findings(&mut step, index, changed);
                self.unbridged.clear();
                self.differing += usize::from(verdict == Verdict::Differs);
                let is_in_doubt = verdict == Verdict::Differs && changed.len() > 1;
                if is_in_doubt { Verdict::Skipped(Hindrance::AmongMany) } else { verdict }
            }
            None => self.settle_uncompared(&step, changed),
        };
        let total = if verdict == Verdict::Reference { Some(Deviation::default()) } else { step.total };
        for &snapshot in round {
            let is_idle =
                changed.binary_search(&snapshot).is_err() || verdict == Verdict::Reference && snapshot != round[0];
            self.found.trials[snapshot] = match &verdict {
                Verdict::Skipped(_) => Trial::without_figures(verdict.clone()),
                _ if is_idle => Trial { verdict: Verdict::Sound, step: Some(Deviation::default()), total },
                _ => Trial { verdict: verdict.clone(), step: step.deviation, total },
            };
        }
        self.tracks = step.tracks;
        self.bindings.extend(step.bindings);
        self.found.entries.extend(step.started);
    }

    fn settle_uncompared(&mut self, step: &Step, changed: &[usize]) -> Verdict {
        let earlier = self.last.and_then(|last| match &self.found.trials[last].verdict {
            Verdict::Skipped(hindrance) => Some(hindrance.clone()),
            _ => None,
        });
        let is_first = self.tracks.is_empty() && !step.started.is_empty();
        let hindrance = if is_first { earlier } else { step.hindrance.clone() }.unwrap_or(Hindrance::NoEarlierRun);
        if self.last.is_some() && hindrance != Hindrance::PassFailed {
            self.unbridged.extend(changed.iter().map(|&snapshot| (snapshot, hindrance.clone())));
        }
        if !step.started.is_empty() {
            self.list_unbridged();
        }
        if is_first { Verdict::Reference } else { Verdict::Skipped(hindrance) }
    }

    fn list_findings(&mut self, step: &mut Step, index: usize, changed: &[usize]) {
        let dump = self.dump;
        if let Some(blame) = step.blame.take().filter(|_| self.found.culprit.is_none()) {
            let skipped = self.unbridged.iter().map(|(snapshot, _)| *snapshot).collect();
            self.found.culprit = Some(Culprit::new(blame, dump, index, skipped));
        }
        let printing: rustc_hash::FxHashMap<_, _> = changed.iter().map(|&it| (dump.function(it), it)).collect();
        let fallback = changed.first().copied().unwrap_or(index);
        for (doubt, mut ops) in std::mem::take(&mut step.doubts) {
            let snapshot_of = |op: &OpPlace| printing.get(&op.function.as_deref()).copied().unwrap_or(fallback);
            ops.sort_by_key(snapshot_of);
            let groups = ops.chunk_by(|a, b| snapshot_of(a) == snapshot_of(b)).chain(ops.is_empty().then_some(&[][..]));
            for group in groups {
                let snapshot = group.first().map_or(fallback, snapshot_of);
                let author = dump.author(snapshot, group.first().and_then(|op| op.function.as_deref()));
                self.list(snapshot, author, doubt.clone(), group.to_vec(), step.is_blind);
            }
        }
    }
}
