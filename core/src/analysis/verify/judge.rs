//! From a capture to a verdict on each of its tensors.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::capture::{Captured, Contents};
use super::naming::{TensorNames, results_of};
use super::reading::{Fitted, Habits, Wanted};
use super::rounding::{Rounding, Shaker, rounded_to};
use super::runs::{OwnRun, Runner};
use super::stretch::Walk;
use super::{
    Capture, CheckVerdict, Obstruction, TensorCheck, Unpaired, UnpairedReason, Verification, VerifyError, VerifyOptions,
};
use crate::Progress;
use crate::analysis::contrast::Deviation;
use crate::analysis::contrast::events::is_constant;
use crate::analysis::contrast::yardstick::{Allowance, Excess};
use crate::eval::{Datum, InputOrigin, Inputs, MadeUp, Note, Program, StopKind};
use crate::ir::{FloatKind, Op, Value};
use crate::ops::listed;
use crate::tensor::{Element, Fill, Tensor};

const FEWEST_DRAWS: u64 = 2;
const MOST_DRAWS: u64 = 8;
/// A tensor with fewer elements gets all the draws, as each says little about it.
const FEW: usize = 256;
/// Rounding moves most elements by less than this share of their allowance. A shift moves them all.
const RMS_SHARE: f64 = 0.4;
/// A sound device may be off by so many times what the noise of the draws did.
const MARGIN: f64 = 2.0;
/// Past this share of a tensor's RMS value, an error that rounding explains is no sign of health.
const DROWNED: f64 = 0.25;

type Pair<'a> = (&'a Captured, Value<'a>);

fn is_same(a: &Contents, b: &Contents) -> bool {
    match (a, b) {
        (Contents::Array(a), Contents::Array(b)) => a.tensor == b.tensor,
        (Contents::Raw(a), Contents::Raw(b)) => a == b,
        _ => false,
    }
}

/// Arguments come first among the pairs.
fn pair<'a>(entry: Op<'a>, capture: &'a Capture) -> Result<(Vec<Pair<'a>>, Vec<Unpaired>), VerifyError> {
    let names = TensorNames::new(entry);
    let keys: Vec<&str> = capture.tensors.iter().map(|it| &*it.key).collect();
    let mut pairs = FxHashMap::<_, Pair>::default();
    let mut unpaired = Vec::new();
    for (captured, value) in capture.tensors.iter().zip(names.pair(&keys)) {
        let value = value.and_then(|it| Element::of(it.ty()).map(|_| it).ok_or(UnpairedReason::NoSuchTensor));
        let reason = value.map_or_else(Some, |value| {
            let first = pairs.entry(value.id()).or_insert((captured, value)).0;
            (!std::ptr::eq(first, captured) && !is_same(&first.contents, &captured.contents))
                .then_some(UnpairedReason::Twice)
        });
        unpaired.extend(reason.map(|reason| Unpaired { key: captured.key.clone(), reason }));
    }
    if pairs.is_empty() {
        let some: Vec<String> = keys.iter().take(3).map(|&key| key.to_owned()).collect();
        let captured = if keys.is_empty() { "none".into() } else { listed(&some) };
        return Err(VerifyError::NothingPaired { captured, own: names.examples() });
    }
    let mut pairs: Vec<Pair> = pairs.into_values().collect();
    pairs.sort_by_key(|(_, value)| (value.producer().is_some(), value.id()));
    Ok((pairs, unpaired))
}

/// A tensor that is further off than one rounding explains.
struct Suspect {
    allowance: Allowance,
    excess: Excess,
    /// The most that any draw of noise has done.
    noise: Excess,
    count: usize,
}

impl Suspect {
    /// A few elements vary more than many.
    fn margin(&self) -> f64 {
        MARGIN + 3.0 / (self.count as f64).sqrt()
    }

    fn limit(&self) -> f64 {
        1.0 + self.margin() * self.noise.worst
    }

    /// How many times too far off it is.
    fn overshoot(&self) -> f64 {
        let rms = RMS_SHARE + (1.0 - RMS_SHARE) / (self.count as f64).sqrt() + self.margin() * self.noise.rms;
        let finite = (self.excess.worst / self.limit()).max(self.excess.rms / rms);
        if self.excess.non_finite > 0 { f64::INFINITY } else { finite }
    }

    fn is_open(&self, draws: u64) -> bool {
        let is_plain = draws >= FEWEST_DRAWS && self.count >= FEW && self.overshoot() > MARGIN;
        self.overshoot() > 1.0 && self.overshoot().is_finite() && !is_plain
    }
}

struct Judge<'a> {
    runner: Runner<'a>,
    arguments: Vec<Datum>,
    own: OwnRun,
    fitted: Vec<Fitted>,
    checks: Vec<TensorCheck>,
}

impl Judge<'_> {
    fn obstruction(&self, datum: &Datum, notes: &[Note]) -> Obstruction {
        let &Datum::Unknown(cause) = datum else { return Obstruction::NotReached };
        match notes.iter().find(|note| note.op == cause) {
            _ if self.own.made_up.contains(&cause) => Obstruction::MadeUp(cause),
            Some(note) => Obstruction::CannotRun(cause, note.message.clone()),
            None => Obstruction::MissingInput,
        }
    }

    /// Fills in what each op makes of the captured tensors. Gives the order in which they were reached, and the error
    /// of a run that ended early, as one on a device's wrong indices does.
    fn rerun(&mut self) -> Result<(Vec<usize>, Option<VerifyError>), VerifyError> {
        let mut reached = Vec::new();
        let mut keep = |place: usize, operands: &[Datum], datum: &Datum| {
            let is_same = datum.as_tensor() == Some(&self.fitted[place].found);
            reached.push((place, if is_same { Vec::new() } else { operands.to_vec() }, datum.clone()));
        };
        let (notes, stop) = self.runner.guided(&self.arguments, (&self.own, &self.fitted), None, &mut keep);
        if let Some(stop) = stop.clone().filter(|stop| matches!(stop.kind, StopKind::Cancelled | StopKind::Limit(_))) {
            return Err(self.runner.stopped(stop));
        }
        let order = reached.iter().map(|it| it.0).collect();
        for (place, operands, datum) in reached {
            self.checks[place].verdict = CheckVerdict::Unchecked(self.obstruction(&datum, &notes));
            self.checks[place].expected = datum.as_tensor().cloned();
            self.checks[place].operands = operands;
        }
        Ok((order, stop.map(|stop| self.runner.stopped(stop))))
    }

    /// The commonest narrow float that the tensors were rounded to, and how many were.
    fn precision(&self) -> (FloatKind, usize) {
        let kinds: Vec<FloatKind> =
            self.checks.iter().filter_map(|check| rounded_to(check.expected.as_ref()?, check.found())).collect();
        let votes =
            [FloatKind::BF16, FloatKind::F16].map(|kind| (kind, kinds.iter().filter(|&&it| it == kind).count()));
        votes.into_iter().filter(|vote| vote.1 > 0).max_by_key(|vote| vote.1).unwrap_or((FloatKind::F32, 0))
    }

    fn suspects(&mut self, rounding: Rounding) -> FxHashMap<usize, Suspect> {
        let module = self.runner.program.module();
        let mut suspects = FxHashMap::default();
        for (place, check) in self.checks.iter_mut().enumerate() {
            let Some(expected) = &check.expected else { continue };
            let own = Deviation::between(expected, check.found(), expected);
            check.own = Some(own.unwrap_or(Deviation::unlike(check.found().len())));
            check.verdict = CheckVerdict::Wrong;
            if own.is_none() {
                continue;
            }
            let allowance = rounding.allowance(module.op(check.op), expected);
            let excess = allowance.excess(expected, check.found());
            let suspect = Suspect { allowance, excess, noise: Excess::default(), count: expected.len().max(1) };
            if suspect.overshoot() > 1.0 {
                suspects.insert(place, suspect);
            } else {
                check.verdict = CheckVerdict::Agrees;
                check.operands = Vec::new();
            }
        }
        suspects
    }

    /// Noise cannot reach an op that takes only the device's own integers.
    fn is_beyond_noise(check: &TensorCheck, has_off_grid: bool) -> bool {
        let is_float = |datum: &Datum| datum.as_tensor().is_some_and(|it| it.dtype().real().is_float());
        check.is_alone && !has_off_grid && !check.operands.iter().any(is_float)
    }

    fn settle(&mut self, mut suspects: FxHashMap<usize, Suspect>, rounding: Rounding) -> Result<(), VerifyError> {
        let has_off_grid = self.fitted.iter().any(|it| it.found.element() != it.fed.element());
        for draw in 0..MOST_DRAWS {
            let may_clear = |(&place, suspect): (&usize, &Suspect)| {
                suspect.is_open(draw) && !Self::is_beyond_noise(&self.checks[place], has_off_grid)
            };
            if !suspects.iter().any(may_clear) {
                break;
            }
            let mut measure = |place: usize, _: &[Datum], datum: &Datum| {
                if let (Some(suspect), Some(expected)) = (suspects.get_mut(&place), &self.checks[place].expected)
                    && let Some(shaken) = datum.as_tensor().filter(|it| it.shape() == expected.shape())
                {
                    suspect.noise = suspect.noise.max(suspect.allowance.excess(expected, shaken));
                }
            };
            let shaker = Shaker::new(self.runner.program, rounding, draw);
            let (_, stop) = self.runner.guided(&self.arguments, (&self.own, &self.fitted), Some(shaker), &mut measure);
            if let Some(stop) = stop.filter(|stop| stop.kind == StopKind::Cancelled) {
                return Err(self.runner.stopped(stop));
            }
        }
        for (place, suspect) in suspects {
            let check = &mut self.checks[place];
            check.limit = suspect.limit();
            let is_exact = check.found().quant().is_none() && !check.found().dtype().real().is_float();
            let is_far =
                check.own.is_some_and(|own| if is_exact { 4 * suspect.count <= FEW } else { own.share() > DROWNED });
            check.verdict = match suspect.overshoot() > 1.0 {
                true => CheckVerdict::Wrong,
                false if is_far && !check.is_alone => CheckVerdict::Unchecked(Obstruction::Drowned),
                false => CheckVerdict::Agrees,
            };
        }
        Ok(())
    }
}

impl Verification {
    /// Every op may be right on its operands, and a result still be NaN: the one where that began is then to blame.
    fn breakdown(&self) -> Option<usize> {
        let is_broken = |&place: &usize| {
            let check = &self.checks[place];
            check.total.is_some_and(|total| total.largest.is_infinite()) && check.own.is_some() && {
                let stats = check.found().stats();
                stats.nans + stats.infinities > 0
            }
        };
        let results = results_of(self.entry()).into_iter().filter_map(|value| self.place_of(value.unwrapped().id()));
        let mut place = results.filter(is_broken).min()?;
        let before = |place: usize| {
            let starts = self.walk_back(self.checks[place].value).starts.into_iter();
            starts.filter_map(|value| self.place_of(value)).filter(|&earlier| earlier < place).filter(is_broken).min()
        };
        while let Some(earlier) = before(place) {
            place = earlier;
        }
        Some(place)
    }

    fn conclude(&mut self) {
        self.places = self.checks.iter().enumerate().map(|(place, check)| (check.value, place)).collect();
        let mut first = self.checks.iter().position(|check| check.verdict == CheckVerdict::Wrong);
        if let Some(place) = first.is_none().then(|| self.breakdown()).flatten() {
            self.checks[place].verdict = CheckVerdict::Wrong;
            self.is_breakdown = true;
            first = Some(place);
        }
        self.culprit = first.and_then(|place| self.examine(place));

        let is_captured = |value| self.places.contains_key(&value);
        let mut walk = Walk::new(self.entry(), &is_captured);
        let mut checks: Vec<&TensorCheck> = self.checks.iter().collect();
        checks.sort_by_key(|check| matches!(check.verdict, CheckVerdict::Unchecked(_)));
        let mut unchecked = Vec::new();
        for check in checks.into_iter().filter(|check| !is_constant(self.module.value(check.value))) {
            let ops = walk.back_from(self.module.value(check.value)).ops;
            unchecked.extend(ops.into_iter().filter(|_| matches!(check.verdict, CheckVerdict::Unchecked(_))));
        }
        for result in results_of(self.entry()).into_iter().filter(|&value| !is_constant(value)) {
            unchecked.extend(walk.back_from(result.unwrapped()).ops);
        }
        unchecked.sort();
        self.unchecked_ops = unchecked;
    }
}

pub fn verify(
    program: &Arc<Program>,
    capture: &Capture,
    options: &VerifyOptions,
    progress: &Progress,
) -> Result<Verification, VerifyError> {
    let entry = program.entry(options.entry.as_deref())?;
    let (pairs, unpaired) = pair(entry, capture)?;
    let cheap = MadeUp { fill: Fill::Zeros, memory: options.limits.memory, ..MadeUp::default() };
    let inputs = Inputs::new(entry, &options.inputs, &cheap)?;
    let known = |input: &crate::eval::Input| match input.origin {
        InputOrigin::MadeUp { .. } => Datum::Unknown(entry.id()),
        _ => input.value.clone(),
    };
    let given: Vec<Datum> = inputs.each().iter().map(known).collect();

    let places: FxHashMap<_, _> = pairs.iter().enumerate().map(|(place, pair)| (pair.1.id(), place)).collect();
    let inner = pairs.partition_point(|pair| pair.1.producer().is_none());
    let mut ours: Vec<Option<Tensor>> = vec![None; pairs.len()];
    let captured_arguments = || entry.arguments().enumerate().filter_map(|(at, it)| Some((at, *places.get(&it.id())?)));
    captured_arguments().for_each(|(at, place)| ours[place] = given[at].as_tensor().cloned());
    let mut habits = Habits::new(&pairs, options.channels_first);
    let mut read = |range: std::ops::Range<usize>, ours: &[Option<Tensor>]| {
        let wanted =
            |place: usize| Wanted { captured: pairs[place].0, value: pairs[place].1, own: ours[place].as_ref() };
        habits.read(&range.map(wanted).collect::<Vec<_>>())
    };
    let mut fitted = read(0..inner, &ours)?;
    let mut arguments = given;
    captured_arguments().for_each(|(at, place)| arguments[at] = fitted[place].fed.clone().into());

    let runner = Runner { program, entry: entry.id(), limits: options.limits, progress, places: places.clone() };
    let mut own = runner.own(&arguments, pairs.len())?;
    for (ours, seen) in ours.iter_mut().zip(&mut own.seen).skip(inner) {
        *ours = seen.last.take().as_ref().and_then(Datum::as_tensor).cloned();
    }
    fitted.extend(read(inner..pairs.len(), &ours)?);

    let is_captured = |value| places.contains_key(&value);
    let walk = Walk::new(entry, &is_captured);
    let check = |(place, (ours, &(captured, value))): (usize, (Option<Tensor>, &Pair))| TensorCheck {
        key: captured.key.clone(),
        value: value.id(),
        op: value.producer().unwrap_or(entry).id(),
        verdict: if place < inner { CheckVerdict::Input } else { CheckVerdict::Unchecked(Obstruction::NotReached) },
        is_alone: value.producer().is_none_or(|op| walk.is_alone(op)),
        own: None,
        total: ours
            .as_ref()
            .filter(|_| own.made_up.is_empty())
            .and_then(|it| Deviation::between(it, &fitted[place].found, it)),
        captured: fitted[place].clone(),
        expected: ours.filter(|_| place < inner),
        operands: Vec::new(),
        limit: 1.0,
    };
    let checks = ours.into_iter().zip(&pairs).enumerate().map(check).collect();
    let mut judge = Judge { runner, arguments, own, fitted, checks };
    let (order, cut_short) = judge.rerun()?;
    let (shown, rounded) = judge.precision();
    let rounding = Rounding::new(options, options.precision.unwrap_or(shown));
    let suspects = judge.suspects(rounding);
    judge.settle(suspects, rounding)?;

    let mut ranks: Vec<usize> = (0..pairs.len()).map(|place| if place < inner { 0 } else { usize::MAX }).collect();
    order.into_iter().enumerate().for_each(|(rank, place)| ranks[place] = rank + 1);
    judge.checks.sort_by_key(|check| ranks[places[&check.value]]);
    let lacking = inputs.each().iter().zip(&judge.arguments).filter(|(_, it)| matches!(it, Datum::Unknown(_)));
    let detail = |input: &crate::eval::Input| Some(format!("{}: {}.", input.name, input.detail.as_ref()?));
    let mut found = Verification {
        module: program.module().clone(),
        entry: entry.id(),
        checks: judge.checks,
        culprit: None,
        unpaired,
        unchecked_ops: Vec::new(),
        missing_inputs: lacking.map(|(input, _)| input.name.clone()).collect(),
        input_details: inputs.each().iter().filter_map(detail).collect(),
        arguments: judge.arguments,
        places: FxHashMap::default(),
        rounding,
        rounded: options.precision.is_none().then_some(rounded),
        has_state: judge.own.has_state,
        is_breakdown: false,
    };
    found.conclude();
    cut_short.filter(|_| found.culprit.is_none()).map_or(Ok(found), Err)
}
