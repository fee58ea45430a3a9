//! A bisection in words, the same for the command line and the window.

use std::collections::BTreeSet;
use std::fmt;
use std::ops::{Range, RangeInclusive};

use super::culprit::Culprit;
use super::fault::Symptom;
use super::findings::{Bisection, Trial, Unchecked, Verdict};
use super::reasons::{Doubt, Hindrance};
use crate::analysis::dump::Dump;
use crate::wording::{counted, first_few};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Good,
    Doubtful,
    Bad,
}

/// Neighbouring snapshots of which there is the same to say.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stretch {
    pub snapshots: RangeInclusive<usize>,
    /// Such as `after CSE`, or `after CSE … after Inliner`.
    pub title: String,
    pub text: String,
}

impl Stretch {
    /// Such as `3` or `3-17`, counting from 1.
    pub fn numbers(&self) -> String {
        let (first, last) = self.snapshots.clone().into_inner();
        if first == last { (first + 1).to_string() } else { format!("{}-{}", first + 1, last + 1) }
    }
}

fn pass_title(dump: &Dump, author: Option<usize>) -> &str {
    author.map_or("a pass that printed nothing", |author| dump.snapshots()[author].title())
}

/// Such as `lowers the precision: 0.0213 (1.0 steps)`.
impl fmt::Display for Trial {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.verdict {
            Verdict::Reference => f.write_str("reference"),
            Verdict::Sound => f.write_str("sound"),
            Verdict::Quantizes => f.write_str("lowers the precision"),
            Verdict::Accumulates => f.write_str("adds up rounding"),
            Verdict::Differs => f.write_str("changes the results"),
            Verdict::Skipped(reason) => write!(f, "skipped: {reason}"),
        }?;
        self.step.filter(|step| step.largest > 0.0).map_or(Ok(()), |step| write!(f, ": {step}"))
    }
}

impl Unchecked {
    /// The reason, after the ops that it is about.
    pub fn reason(&self) -> String {
        if self.ops.is_empty() {
            self.doubt.to_string()
        } else {
            format!("{}: {}", first_few(self.ops.iter()), self.doubt)
        }
    }
}

impl Culprit {
    /// Such as `OptimizePass: snapshot 7 → 8`.
    pub fn title(&self, dump: &Dump) -> String {
        Dump::step_title(pass_title(dump, self.author), self.reference, self.snapshot)
    }

    /// What goes wrong at its op, and what else the reader must know.
    pub fn sentences(&self, dump: &Dump) -> Vec<String> {
        let op = format!("{} at {}:{}", self.place.name, dump.snapshots()[self.snapshot].file, self.place.line);
        let mut sentences = vec![match &self.symptom {
            Symptom::Wrong(_) => format!("The first wrong value is that of {op}."),
            Symptom::Undefined(message) => format!("{op} has become undefined: {message}."),
            Symptom::Unwritten { reader, message } => {
                format!("The stores of {op} leave out elements that {reader} needs: {message}.")
            }
            Symptom::Fails(message) => format!("{op} fails on inputs that the earlier snapshot runs on: {message}."),
            Symptom::Lost { what, by } => format!("Nothing writes or sends {what} any more, as {by} did."),
            Symptom::Gained { what } => format!("{op} writes or sends {what}, which the earlier snapshot does not."),
        }];
        sentences.extend(self.doubts_on_the_pass());
        sentences.extend(self.notes.iter().cloned());
        let place = self.diff.after().op(self.op).location().and_then(|it| it.places.into_iter().next());
        sentences.extend(place.map(|place| format!("The op comes from {place}.")));
        sentences
    }

    /// Why another pass, or none, may be at fault.
    pub(crate) fn doubts_on_the_pass(&self) -> Vec<String> {
        let mut sentences = Vec::new();
        if self.may_restart {
            sentences
                .push("If the log is of a split file, another section may begin here, and no pass be at fault.".into());
        }
        if self.is_drift {
            let since = self.reference + 1;
            sentences.push(format!(
                "Each pass since snapshot {since} is within the tolerance alone; together they are not."
            ));
        }
        if !self.skipped.is_empty() {
            let numbers = first_few(self.skipped.iter().map(|snapshot| snapshot + 1));
            sentences.push(format!("The fault may also be in a snapshot that was skipped: {numbers}."));
        }
        sentences
    }
}

impl Bisection {
    pub fn headline(&self, dump: &Dump) -> (Tone, String) {
        let in_program = |snapshot: usize| match dump.programs() {
            [_] => String::new(),
            _ => format!(" of program {}", dump.program_of(snapshot).name),
        };
        if let Some(Culprit { snapshot, author, .. }) = &self.culprit {
            let pass = pass_title(dump, *author);
            let after = if pass.starts_with("after") { "" } else { "after " };
            let text = format!(
                "The results first differ in snapshot {}{}, {after}{pass}.",
                snapshot + 1,
                in_program(*snapshot)
            );
            return (Tone::Bad, text);
        }
        if let Some(failure) = self.failure(dump) {
            return (Tone::Bad, failure);
        }
        let doubt = match self.passes_unchecked(dump).len() {
            _ if !self.is_finished(dump) => {
                format!("No pass is blamed so far, in {} of {} snapshots.", self.trials.len(), dump.snapshots().len())
            }
            _ if self.compared() == 0 => "Nothing could be compared.".into(),
            _ if self.unused_inputs.is_some() => "No fault was found, but the given inputs were not used.".into(),
            0 if self.skipped().next().is_some() => "The snapshots that ran agree.".into(),
            0 => return (Tone::Good, "No pass changes the results.".into()),
            1 => "No fault was found, but one pass was not fully checked.".into(),
            passes => format!("No fault was found, but {passes} passes were not fully checked."),
        };
        (Tone::Doubtful, doubt)
    }

    /// How the compiler itself broke down, if it did.
    pub fn failure(&self, dump: &Dump) -> Option<String> {
        dump.breakdown_at(self.breakdown?)
    }

    /// Why a bisection that is not conclusive is not.
    pub fn shortfall(&self, dump: &Dump) -> String {
        let blind = self.unchecked.iter().find(|it| it.is_blind).map(|it| (it.snapshot, it.reason()));
        let skipped = || self.skipped().last().map(|(snapshot, hindrance)| (snapshot, hindrance.to_string()));
        match (&self.unused_inputs, blind.or_else(skipped)) {
            (Some(cause), _) => format!("the inputs suit no entry: {cause}"),
            (_, Some((snapshot, reason))) => {
                format!("not every pass could be checked; snapshot {}: {reason}", snapshot + 1)
            }
            _ if dump.programs().len() == 1 => {
                format!("{} holds one snapshot, so there is nothing to compare", dump.name())
            }
            _ => format!(
                "{} holds {} programs of one snapshot each, so there is nothing to compare",
                dump.name(),
                dump.programs().len()
            ),
        }
    }

    fn differs_in(&self, snapshots: Range<usize>) -> bool {
        self.trials.iter().take(snapshots.end).skip(snapshots.start).any(|trial| trial.verdict == Verdict::Differs)
    }

    /// Whether a snapshot is worth the reader's time. Once a pass is blamed, only the programs with a fault are.
    pub fn concerns(&self, dump: &Dump, snapshot: usize) -> bool {
        let program = &dump.program_of(snapshot).snapshots;
        self.culprit.as_ref().is_none_or(|it| program.contains(&it.snapshot) || self.differs_in(program.clone()))
    }

    fn passes_unchecked<'a>(&self, dump: &'a Dump) -> Vec<&'a str> {
        let mut seen = BTreeSet::new();
        let concerned = self.unchecked.iter().filter(|it| self.concerns(dump, it.snapshot));
        let each_once = concerned.filter(|it| seen.insert(it.author.unwrap_or(it.snapshot)));
        each_once.map(|it| pass_title(dump, it.author)).collect()
    }

    /// Every snapshot's verdict, with runs of sound or skipped ones folded.
    pub fn stretches(&self, dump: &Dump) -> Vec<Stretch> {
        let doubted: BTreeSet<usize> =
            self.unchecked.iter().filter(|it| it.doubt != Doubt::NoOutput).map(|it| it.snapshot).collect();
        let are_alike = |&a: &usize, &b: &usize| match (&self.trials[a].verdict, &self.trials[b].verdict) {
            _ if dump.previous(b).is_none() => false,
            (Verdict::Sound, Verdict::Sound) => doubted.contains(&a) == doubted.contains(&b),
            (Verdict::Skipped(a), Verdict::Skipped(b)) => std::mem::discriminant(a) == std::mem::discriminant(b),
            _ => false,
        };
        let stretch = |run: &[usize]| {
            let trial = &self.trials[run[0]];
            let largest =
                run.iter().filter_map(|&it| self.trials[it].step).max_by(|a, b| a.largest.total_cmp(&b.largest));
            let mut text = Trial { step: largest, ..trial.clone() }.to_string();
            let blocking: BTreeSet<&String> =
                run.iter().flat_map(|&it| unsupported_ops(&self.trials[it].verdict)).collect();
            if blocking.len() > 1 {
                text = format!("skipped: no support for {}", first_few(blocking.into_iter()));
            }
            if trial.verdict == Verdict::Sound && doubted.contains(&run[0]) {
                text = text.replacen("sound", "not fully checked", 1);
            } else if trial.verdict == Verdict::Sound
                && self.differs_in(dump.program_of(run[0]).snapshots.start..run[0])
            {
                text = text.replacen("sound", "no further change", 1);
            }
            let (first, last) = (run[0], run[run.len() - 1]);
            Stretch { snapshots: first..=last, title: span_title(dump, first, last), text }
        };
        (0..self.trials.len()).collect::<Vec<_>>().chunk_by(are_alike).map(stretch).collect()
    }

    /// The changes that nothing exercised. Neighbours that could not be compared at all are folded.
    pub fn unchecked_stretches(&self, dump: &Dump) -> Vec<Stretch> {
        let is_whole = |it: &Unchecked| it.ops.is_empty() && it.doubt.hindrance().is_some();
        let stretch = |run: &[Unchecked]| {
            let (first, last) = (&run[0], &run[run.len() - 1]);
            let mut title = pass_title(dump, first.author).to_owned();
            if run.len() > 1 {
                title += &format!(" … {}", pass_title(dump, last.author));
            }
            Stretch { snapshots: first.snapshot..=last.snapshot, title, text: first.reason() }
        };
        self.unchecked.chunk_by(|a, b| is_whole(a) && is_whole(b)).map(stretch).collect()
    }

    /// From which pass on a program is too far lowered to be run, if it ran before.
    fn end_of_support(&self, dump: &Dump, snapshots: Range<usize>) -> Option<String> {
        let snapshots = snapshots.start..snapshots.end.min(self.trials.len());
        let first = 1 + snapshots.clone().rfind(|&it| !matches!(self.trials[it].verdict, Verdict::Skipped(_)))?;
        let ops = self.trials[first..snapshots.end].iter().flat_map(|trial| unsupported_ops(&trial.verdict));
        let dialects: BTreeSet<&str> =
            ops.filter_map(|name| Some(name.split_once('.')?.0)).filter(|&it| it != "builtin").collect();
        let pass = pass_title(dump, dump.author(first.min(snapshots.end - 1), None));
        (!dialects.is_empty()).then(|| {
            let dialects = first_few(dialects.into_iter());
            format!(
                "From {pass} on (snapshot {}) nothing was checked: it has ops of {dialects} that cannot be run.",
                first + 1
            )
        })
    }

    /// What the verdict rests on: the inputs, and the passes that it leaves out.
    pub fn closing(&self, dump: &Dump) -> Vec<String> {
        let mut sentences = Vec::new();
        let arguments = || self.entries.iter().flat_map(|entry| &entry.arguments);
        sentences.extend(arguments().filter_map(|(name, _, detail)| Some(format!("{name}: {}.", detail.as_ref()?))));
        let made_up: BTreeSet<&str> =
            self.entries.iter().flat_map(|entry| entry.made_up()).map(|(_, name)| name).collect();
        let made_up = Vec::from_iter(made_up);
        let draws = self.entries.iter().map(|entry| entry.draws).max().filter(|&draws| draws > 1);
        let how = draws.map(|draws| format!(" in {}", counted(draws, "draw"))).unwrap_or_default();
        match (&self.culprit, made_up.len()) {
            _ if made_up.is_empty() || self.compared() == 0 => {}
            (Some(Culprit { draw: Some(draw), .. }), _) => sentences.push(format!("Found on made-up inputs, {draw}.")),
            (Some(_), _) => {}
            (None, 1) => {
                sentences.push(format!("{} is made up{how}; a fault may show only on real inputs.", made_up[0]))
            }
            (None, count) => {
                sentences.push(format!("{count} inputs are made up{how}; a fault may show only on real ones."))
            }
        }
        if let Some(culprit) = self.culprit.as_ref().filter(|_| self.entries.len() > 1) {
            sentences.push(format!("It shows when @{} is run.", culprit.entry));
        }
        sentences
            .extend(dump.programs().iter().filter_map(|program| self.end_of_support(dump, program.snapshots.clone())));
        let mut passes = self.passes_unchecked(dump);
        let mut named = BTreeSet::new();
        passes.retain(|&pass| named.insert(pass));
        if !passes.is_empty() {
            sentences.push(format!("Not fully checked: {}.", first_few(passes.into_iter())));
        }
        sentences
    }
}

fn unsupported_ops(verdict: &Verdict) -> &[String] {
    if let Verdict::Skipped(Hindrance::Unsupported { ops, .. }) = verdict { ops } else { &[] }
}

fn span_title(dump: &Dump, first: usize, last: usize) -> String {
    let snapshots = dump.snapshots();
    if first == last {
        snapshots[first].to_string()
    } else {
        format!("{} … {}", snapshots[first].moment(), snapshots[last].moment())
    }
}
