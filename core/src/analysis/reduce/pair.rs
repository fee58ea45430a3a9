//! From a bisection's culprit to the smallest two modules that still differ at the same op.

use std::sync::Arc;

use super::ReduceError;
use super::cuts::Cut;
use super::goals::are_identical;
use super::kinship::Kinship;
use super::shrink::Effort;
use super::site::Site;
use crate::analysis::bisect::{BisectOptions, Culprit, bisect};
use crate::analysis::contrast::Sample;
use crate::analysis::dump::Dump;
use crate::analysis::slice::{Excerpt, Rewrite, RunStart, Visit, named_tensors, statement_in};
use crate::eval::{Datum, Event, Given, Inputs, MadeUp, Program, Settings};
use crate::ir::{Module, Op, OpId};
use crate::ops::argument_ports;
use crate::source::Source;
use crate::tensor::Tensor;
use crate::{Cancelled, Progress};

pub(super) const NAMES: [&str; 2] = ["before.mlir", "after.mlir"];
/// Of the cuts, the cheapest so many are run.
const MOST_TRIED: usize = 40;

pub struct ReducedPair {
    /// Of the two modules.
    pub dump: Dump,
    /// What bisecting them finds. Its diff has the modules.
    pub culprit: Culprit,
    pub inputs: Vec<(String, Tensor)>,
    /// What it took, if the user's compiler made the later module from the earlier.
    pub effort: Option<Effort>,
}

impl ReducedPair {
    /// `None` unless the two differ on these inputs, in the manner of `like`.
    pub(super) fn of(
        sources: [&Arc<Source>; 2],
        inputs: &[(String, Tensor)],
        like: &Culprit,
        options: &BisectOptions,
        progress: &Progress,
    ) -> Result<Option<Self>, Cancelled> {
        let dump = Dump::from_sources(&sources);
        let options = BisectOptions {
            given: Given::of_tensors(inputs),
            tolerances: options.tolerances,
            limits: options.limits,
            ..BisectOptions::default()
        };
        let is_alike = |found: &Culprit| {
            std::mem::discriminant(&found.symptom) == std::mem::discriminant(&like.symptom) && found.snapshot == 1
        };
        let culprit = bisect(&dump, &options, progress)?.culprit.filter(is_alike);
        Ok(culprit.map(|culprit| Self { inputs: entry_inputs(&culprit), dump, culprit, effort: None }))
    }
}

/// What the earlier snapshot was run on, but for what globals supply.
pub(super) fn entry_inputs(culprit: &Culprit) -> Vec<(String, Tensor)> {
    let (entry, arguments) = &culprit.runs[0];
    let ports = argument_ports(culprit.diff.before().op(*entry));
    let input = |(index, datum): (usize, &Datum)| {
        Some((format!("arg{index}"), datum.as_tensor().filter(|_| !ports[index].is_bound)?.clone()))
    };
    arguments.iter().enumerate().filter_map(input).collect()
}

/// How to run a function on these inputs. `None` if they do not suit it.
pub(super) fn start_on(
    module: &Arc<Module>,
    entry: OpId,
    inputs: &[(String, Tensor)],
    options: &BisectOptions,
) -> Option<RunStart> {
    let arguments = Inputs::new(module.op(entry), &Given::of_tensors(inputs), &MadeUp::default()).ok()?.values();
    let settings = Settings { limits: options.limits, ..Settings::default() };
    Some(RunStart { program: Program::new(module.clone()), entry, arguments, settings })
}

struct PairReducer<'a> {
    culprit: &'a Culprit,
    options: &'a BisectOptions,
    progress: &'a Progress,
}

impl PairReducer<'_> {
    fn modules(&self) -> [&Arc<Module>; 2] {
        [self.culprit.diff.before(), self.culprit.diff.after()]
    }

    /// Through the blocks that are running when a side gives the expected value, or the wrong one.
    fn visits(&self, side: usize) -> Result<Vec<Visit>, Cancelled> {
        let culprit = self.culprit;
        let op = if side == 0 { culprit.diff.follow_back(culprit.op) } else { Some(culprit.op) };
        let is_the_moment = |event: &Event<'_>| {
            let is_there = op.is_some_and(|op| event.op.contains(op));
            let only_stores = is_there && event.results.is_empty() && !event.op.is_terminator();
            let Some(wrong) = culprit.wrong_value().filter(|_| !only_stores) else { return is_there };
            let given = if event.op.is_terminator() { event.operands } else { event.results };
            let wanted = [&wrong.expected, &wrong.actual][side];
            (side == 0 || is_there) && given.iter().filter_map(Datum::as_tensor).any(|it| are_identical(it, wanted))
        };
        let (entry, arguments) = culprit.runs[side].clone();
        let settings = Settings { limits: self.options.limits, ..Settings::default() };
        let start = RunStart { program: Program::new(self.modules()[side].clone()), entry, arguments, settings };
        start.visits(&None, &is_the_moment, self.progress)
    }

    fn cuts<'m>(&'m self, sites: &'m [Vec<Site<'m>>; 2], visits: &[Visit]) -> Result<Vec<Cut<'m>>, Cancelled> {
        let module = self.culprit.diff.after();
        let wrong = module.op(self.culprit.op);
        let mut cuts = Vec::new();
        for new in &sites[1] {
            // A call leads to the wrong op if its callee is being run.
            let is_running = |callee: Op<'_>| visits.iter().any(|visit| module.block(visit.block).parent() == callee);
            let leads_there = |op: Op<'_>| op.callees().iter().any(|&(_, callee)| is_running(callee));
            let calls_it = |op: &Op<'_>| leads_there(*op) || op.descendants().any(leads_there);
            let at_fault = statement_in(new.block, wrong).or_else(|| new.block.ops().find(calls_it));
            for old in &sites[0] {
                let kinship =
                    at_fault.and_then(|op| Kinship::new([old, new], op, self.culprit, self.options.tolerances));
                for (kinship, goal) in kinship.iter().flat_map(|it| it.goals().into_iter().map(move |goal| (it, goal)))
                {
                    self.progress.check()?;
                    cuts.extend(kinship.cuts(&goal));
                }
            }
        }
        cuts.sort_by_key(|cut| (cut.footing, cut.cost));
        Ok(cuts)
    }

    /// The two, if bisecting them blames the op that it did in the dump.
    fn confirm(&self, excerpts: &[Excerpt; 2], inputs: &[(String, Tensor)]) -> Result<Option<ReducedPair>, Cancelled> {
        let sources = excerpts.each_ref().map(|excerpt| excerpt.module.source());
        let pair = ReducedPair::of(sources, inputs, self.culprit, self.options, self.progress)?;
        let wrong = self.culprit.diff.after().op(self.culprit.op);
        let is_the_same = |found: &Culprit| {
            let is_rewritten = wrong.is_terminator() || wrong.is_implicit();
            found.place.name == wrong.name()
                && excerpts[1].copy_of(wrong.id()).map_or(is_rewritten, |op| op.id() == found.op)
        };
        Ok(pair.filter(|pair| is_the_same(&pair.culprit)))
    }

    fn try_cut(&self, cut: &Cut<'_>) -> Result<Option<ReducedPair>, ReduceError> {
        let excerpts = [cut.slices[0].excerpt(NAMES[0])?, cut.slices[1].excerpt(NAMES[1])?];
        let before = &excerpts[0].module;
        let start = before.functions().next().and_then(|entry| start_on(before, entry.id(), &cut.inputs, self.options));
        let Some(Ok(results)) = start.map(|start| start.results(self.progress)).transpose()? else { return Ok(None) };
        let is_as_it_was = |(expected, result): (&Option<Tensor>, &Datum)| {
            let found = named_tensors("", std::slice::from_ref(result));
            expected.as_ref().zip(found.first()).is_none_or(|(expected, (_, found))| {
                self.options.tolerances.agree(&Sample::fine(expected.clone()), &Sample::fine(found.clone()))
            })
        };
        if !cut.expected.iter().zip(&results).all(is_as_it_was) {
            return Ok(None);
        }
        Ok(self.confirm(&excerpts, &cut.inputs)?)
    }

    /// The entries as they are, first without the functions that they do not call.
    fn uncut(&self) -> Result<ReducedPair, ReduceError> {
        let modules = self.modules();
        let inputs = entry_inputs(self.culprit);
        let alone = |side: usize| Excerpt::of_function(modules[side].op(self.culprit.runs[side].0), NAMES[side]);
        if let Some(pair) = self.confirm(&[alone(0)?, alone(1)?], &inputs)? {
            return Ok(pair);
        }
        let whole = |side: usize| Rewrite::new(modules[side]).whole(NAMES[side]);
        self.confirm(&[whole(0)?, whole(1)?], &inputs)?.ok_or(ReduceError::NotInThePair)
    }
}

/// `options` are those of the bisection that found the culprit.
pub fn reduce_pair(
    culprit: &Culprit,
    options: &BisectOptions,
    progress: &Progress,
) -> Result<ReducedPair, ReduceError> {
    let reducer = PairReducer { culprit, options, progress: &progress.unseen() };
    let visits = [reducer.visits(0)?, reducer.visits(1)?];
    let sites = [0, 1].map(|side| Site::all(reducer.modules()[side], &visits[side]));
    let cuts = reducer.cuts(&sites, &visits[1])?;
    for (index, cut) in cuts.iter().take(MOST_TRIED).enumerate() {
        progress.report(index, cuts.len().min(MOST_TRIED))?;
        if let Some(pair) = reducer.try_cut(cut)? {
            return Ok(pair);
        }
    }
    reducer.uncut()
}
