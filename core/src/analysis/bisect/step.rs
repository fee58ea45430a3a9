//! Takes every entry of a program from the last snapshot that ran it to the next one.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::culprit::Blame;
use super::evidence::Evidence;
use super::fault::{Fault, Symptom};
use super::findings::{EntryInputs, Verdict};
use super::judge::{Hearing, Judgement, Outcome};
use super::outputs::Outputs;
use super::reasons::{Doubt, Hindrance, OpPlace};
use super::subject::{Setup, Subject};
use crate::Cancelled;
use crate::analysis::contrast::Deviation;
use crate::analysis::diff::Diff;
use crate::eval::{Given, InputError, Program, StopKind};
use crate::ir::{Module, Op, OpId};
use crate::ops;

/// An RMS error of this share of the results is no longer what anyone means by rounding.
const COARSE: f64 = 0.1;
/// The sections of a test file seldom have so many ops in common.
const FEWEST_KEPT: usize = 8;

/// One entry's way through the snapshots.
#[derive(Clone)]
pub(super) struct Track {
    /// Where it began, which is what given inputs are bound to.
    start: (Arc<Module>, OpId),
    /// What it first did on the first of its inputs.
    first: Rc<Outputs>,
    /// Since this snapshot, every pass has been within the tolerances by itself.
    anchor: Rc<Subject>,
    last: Rc<Subject>,
}

impl Track {
    fn from(subject: Subject, start: Option<(Arc<Module>, OpId)>, setup: Setup<'_>) -> Self {
        let first = subject.run(0, setup).map(|run| run.outputs.clone()).unwrap_or_default();
        let start = start.unwrap_or_else(|| (subject.program.module().clone(), subject.entry));
        let last = Rc::new(subject);
        Self { start, first: Rc::new(first), anchor: last.clone(), last }
    }
}

/// What one snapshot comes to, over all its entries.
#[derive(Default)]
pub(super) struct Step {
    pub tracks: Vec<Track>,
    /// `None` if no entry could be compared.
    pub verdict: Option<Verdict>,
    /// The first thing that kept an entry from being run or compared.
    pub hindrance: Option<Hindrance>,
    pub deviation: Option<Deviation>,
    pub total: Option<Deviation>,
    pub blame: Option<Blame>,
    pub doubts: Vec<(Doubt, Vec<OpPlace>)>,
    pub is_blind: bool,
    /// The entries that ran for the first time.
    pub started: Vec<EntryInputs>,
    /// For each of those, whether it took the given inputs.
    pub bindings: Vec<Result<(), InputError>>,
}

pub(super) struct Stepper<'a> {
    pub snapshot: usize,
    pub program: &'a Arc<Program>,
    /// The module of the last snapshot in which anything ran.
    pub previous: Option<&'a Arc<Module>>,
    pub has_other_programs: bool,
    /// See [`crate::analysis::dump::Dump::may_restart_at`].
    pub may_restart: &'a dyn Fn() -> bool,
    pub setup: Setup<'a>,
    pub step: Step,
}

fn evidence_since<'e>(all: &'e mut Vec<Evidence>, old: &Arc<Module>, new: &Arc<Module>) -> &'e mut Evidence {
    let place = all.iter().position(|evidence| Arc::ptr_eq(evidence.diff.before(), old)).unwrap_or_else(|| {
        all.push(Evidence::new(Arc::new(Diff::new(old.clone(), new.clone()))));
        all.len() - 1
    });
    &mut all[place]
}

/// Whether the later module is plainly made from the earlier.
fn is_one_program(diff: &Diff) -> bool {
    let computing = || diff.after().ops().filter(|op| op.operands().len() > 0 && !op.is_terminator());
    let kept = computing().filter(|op| !diff.touches(op.id())).count();
    kept >= FEWEST_KEPT && 2 * kept >= computing().count()
}

impl<'a> Stepper<'a> {
    pub(super) fn take(mut self, tracks: &[Track]) -> Result<Step, Cancelled> {
        let module = self.program.module();
        let entries = match &self.setup.options.entry {
            Some(_) if !tracks.is_empty() => Vec::new(),
            Some(name) => {
                let entry = ops::find_entry(module, Some(name));
                entry.map_err(|cause| self.step.hindrance = Some(Hindrance::Entry(cause))).into_iter().collect()
            }
            None => ops::entries(module),
        };
        let mut evidence = Vec::new();
        let mut followed = FxHashSet::default();
        for track in tracks {
            let evidence = evidence_since(&mut evidence, track.last.program.module(), module);
            let only = (tracks.len() == 1 && entries.len() == 1).then(|| entries[0]);
            match self.follow(track.last.entry(), &evidence.diff).or(only).filter(|it| followed.insert(it.id())) {
                Some(entry) => self.advance(track, entry, evidence)?,
                None => {
                    let name = track.last.entry().symbol_name().unwrap_or_default();
                    self.step.doubts.push((Doubt::EntryRemoved(name.to_owned()), Vec::new()));
                    self.step.hindrance.get_or_insert(Hindrance::EntryGone);
                }
            }
        }
        let has_rivals = self.has_other_programs || entries.len() > 1;
        for &entry in entries.iter().filter(|entry| !followed.contains(&entry.id())) {
            let doubt = Doubt::NotCompared(self.start(entry, has_rivals).err().unwrap_or(Hindrance::NoEarlierRun));
            if let Some(previous) = self.previous {
                evidence_since(&mut evidence, previous, module).expect(None, (self.program, entry), &doubt);
            }
        }
        if entries.is_empty() && tracks.is_empty() {
            self.step.hindrance.get_or_insert(Hindrance::Entry(ops::EntryError::NoFunction));
        }
        for evidence in evidence.iter().filter(|_| self.step.verdict != Some(Verdict::Differs)) {
            let (doubts, is_blind) = evidence.doubts();
            self.step.doubts.extend(doubts);
            self.step.is_blind |= is_blind;
        }
        Ok(self.step)
    }

    /// The function that an entry has become: the one of its signature, its name or its contents.
    fn follow(&self, old: Op<'_>, diff: &Diff) -> Option<Op<'a>> {
        let module = self.program.module();
        let has_body = |function: &Op<'_>| function.is_function() && function.children().next().is_some();
        let same = diff.to_after(old.id()).map(|id| module.op(id)).filter(|it| it.symbol_name() == old.symbol_name());
        let named = || {
            ops::exported_names(old).chain(old.symbol_name()).find_map(|name| ops::find_entry(module, Some(name)).ok())
        };
        same.or_else(named).or_else(|| Some(module.op(diff.follow(old.id())?))).filter(has_body)
    }

    /// Inputs that were given for one of several entries are made up for the others.
    fn start(&mut self, entry: Op<'_>, has_rivals: bool) -> Result<(), Hindrance> {
        let given = &self.setup.options.given;
        let mut first = Subject::first(self.snapshot, self.program, entry, given, self.setup);
        match &first {
            _ if given.is_empty() => {}
            Err(Hindrance::Inputs(cause)) => {
                self.step.bindings.push(Err(cause.clone()));
                if has_rivals {
                    first = Subject::first(self.snapshot, self.program, entry, &Given::default(), self.setup);
                }
            }
            _ => self.step.bindings.push(Ok(())),
        }
        let (subject, inputs) = first.inspect_err(|it| _ = self.step.hindrance.get_or_insert_with(|| it.clone()))?;
        self.step.tracks.push(Track::from(subject, None, self.setup));
        self.step.started.push(inputs);
        Ok(())
    }

    fn advance(&mut self, track: &Track, entry: Op<'_>, evidence: &mut Evidence) -> Result<(), Cancelled> {
        let old = (&*track.last.program, track.last.entry());
        let is_changed = evidence.expect(Some(old), (self.program, entry), &Doubt::NotRun);
        let hindrance = match track.last.followed_to(self.snapshot, self.program, entry, &evidence.diff, self.setup) {
            Ok((again, new)) => {
                let anew = again.map(|old| Track::from(old, Some(track.start.clone()), self.setup));
                self.compare(anew.as_ref().unwrap_or(track), new, is_changed, evidence)?
            }
            Err(hindrance) => Some(hindrance),
        };
        let Some(hindrance) = hindrance else { return Ok(()) };
        evidence.block(&Doubt::NotCompared(hindrance.clone()));
        let starts_anew = hindrance.breaks_the_chain();
        self.step.hindrance.get_or_insert(hindrance);
        if !starts_anew || self.start(entry, true).is_err() {
            self.step.tracks.push(track.clone());
        }
        Ok(())
    }

    /// Gives what kept the two from being compared, if something did.
    fn compare(
        &mut self,
        track: &Track,
        new: Subject,
        is_changed: bool,
        evidence: &mut Evidence,
    ) -> Result<Option<Hindrance>, Cancelled> {
        let diff = evidence.diff.clone();
        let hearing = |index| Hearing { old: &track.last, new: &new, index, diff: &diff, setup: self.setup };
        let mut verdict = None;
        let mut deviation = None;
        let mut hindered = Vec::new();
        let mut fault = None;
        for index in 0..new.attempts.len() {
            let Judgement { outcome, deviation: found, share, coarsens, has_other_channels } =
                hearing(index).judge(Some(evidence))?;
            let judged = match outcome {
                Outcome::Void => continue,
                Outcome::Hindered(it) if it.breaks_the_chain() || verdict.is_none() && !it.depends_on_values() => {
                    return Ok(Some(it));
                }
                Outcome::Hindered(hindrance) => {
                    let is_endless = verdict.is_none() && hindrance.limit().is_some();
                    hindered.push((index, hindrance));
                    if is_endless { break } else { continue }
                }
                Outcome::Fault(found) => {
                    fault = Some((index, *found));
                    Verdict::Differs
                }
                _ if coarsens => Verdict::Quantizes,
                Outcome::Rounds => Verdict::Accumulates,
                Outcome::Agrees => Verdict::Sound,
            };
            if verdict.is_none() && share > COARSE && matches!(judged, Verdict::Quantizes | Verdict::Accumulates) {
                self.step.doubts.push((Doubt::Coarse(share), Vec::new()));
            }
            if verdict.is_none() && has_other_channels {
                self.step.doubts.push((Doubt::OtherChannels, Vec::new()));
            }
            deviation = if fault.is_some() { found } else { deviation.or(found) };
            verdict = Some(judged.or_graver(verdict.unwrap_or(Verdict::Sound)));
            if fault.is_some() || !is_changed {
                break;
            }
        }
        let is_error = |hindrance: &Hindrance| matches!(hindrance, Hindrance::Stopped { stop, .. } if stop.kind == StopKind::Error);
        if verdict.is_none()
            && hindered.first().is_some_and(|(_, it)| is_error(it))
            && new.runs_on_plain_inputs(self.setup)
        {
            verdict = Some(Verdict::Sound);
        }
        let Some(mut verdict) = verdict else {
            return Ok(Some(hindered.into_iter().next().map_or(Hindrance::NoEarlierRun, |(_, hindrance)| hindrance)));
        };
        self.step.doubts.extend(hindered.first().map(|(_, it)| (Doubt::NotOnEveryDraw(it.clone()), Vec::new())));
        for (index, hindrance) in hindered {
            evidence.block(&Doubt::NotCompared(hindrance.clone()));
            // It runs on other inputs, so it is the program that fails, and not the evaluator.
            if let Hindrance::Stopped { stop, .. } = hindrance
                && stop.kind == StopKind::Error
                && !new.attempts[index].has_wild_integers()
            {
                fault.get_or_insert((index, Fault::at(stop.op, Symptom::Fails(stop.message), &diff)));
            }
        }
        let mut blame = fault.map(|(index, fault)| Blame::new(fault, &diff, [&track.last, &new], index, &track.start));
        let mut keeps_anchor = verdict == Verdict::Sound && blame.is_none();
        if keeps_anchor && !Rc::ptr_eq(&track.anchor, &track.last) {
            (keeps_anchor, blame) = self.drift(track, &new)?;
        }
        if let Some(blame) = &blame {
            if (self.may_restart)() && !is_one_program(&diff) {
                return Ok(Some(Hindrance::MayRestart(blame.place())));
            }
            verdict = Verdict::Differs;
            self.step.doubts.retain(|(doubt, _)| !matches!(doubt, Doubt::NotOnEveryDraw(_)));
        }
        self.step.blame = self.step.blame.take().or(blame);
        self.step.verdict = Some(verdict.or_graver(self.step.verdict.take().unwrap_or(Verdict::Sound)));
        Deviation::gather(&mut self.step.deviation, deviation);
        self.add_total(track, &new);
        let last = Rc::new(new);
        let anchor = if keeps_anchor { track.anchor.clone() } else { last.clone() };
        self.step.tracks.push(Track { anchor, last, ..track.clone() });
        Ok(None)
    }

    fn add_total(&mut self, track: &Track, new: &Subject) {
        let matched = new.attempts[0].finished().and_then(|run| track.first.matched_with(&run.outputs).ok());
        for shared in matched.iter().flat_map(|matched| &matched.shared) {
            Deviation::gather(
                &mut self.step.total,
                Some(self.setup.options.tolerances.deviation(&shared.old.0, &shared.new.0)),
            );
        }
    }

    /// Judges passes that were each within the tolerances all together. Says whether they still are, and else whom
    /// to blame, if it is not only rounding.
    fn drift(&self, track: &Track, new: &Subject) -> Result<(bool, Option<Blame>), Cancelled> {
        let old = &*track.anchor;
        let Some(index) = (0..new.attempts.len()).find(|&it| !Hearing::outputs_agree(old, new, it, self.setup)) else {
            return Ok((true, None));
        };
        let diff = &Arc::new(Diff::new(old.program.module().clone(), new.program.module().clone()));
        Ok(match (Hearing { old, new, index, diff, setup: self.setup }).judge(None)?.outcome {
            Outcome::Fault(fault) => (
                false,
                Some(Blame {
                    drifts_since: Some(old.snapshot),
                    ..Blame::new(*fault, diff, [old, new], index, &track.start)
                }),
            ),
            _ => (false, None),
        })
    }
}
