//! Finds runs of like stretches in a sequence. Sees tokens and dependencies, never an op.
//!
//! Something that happens once in each layer marks the layers off. So each short pattern of tokens that recurs at
//! fairly even gaps is a candidate. The most promising is checked, moved to where the fewest values cross from one
//! layer to the next, and taken; the others keep what it leaves. Checks are rationed, so the work is near linear.

mod cuts;
mod likeness;
mod sequence;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};
use std::hash::Hash;
use std::ops::Range;

pub(super) use likeness::TokenBag;
use likeness::{Evaluated, evaluate};
use rustc_hash::FxHashMap;
use sequence::Sequence;

use crate::view::buckets::Buckets;

/// The lengths of the patterns that may mark layers off.
const PATTERNS: [usize; 3] = [1, 3, 8];
/// A run that holds fewer ops is quicker read than unfolded.
const LEAST_WEIGHT: u64 = 8;
/// Of candidates that are spaced alike, this many are checked; and of those of about one size, count and place, this.
const MOST_CHECKS: [u32; 2] = [3, 12];
/// Two forms of layer that each occur this often, one after the other, are two runs.
const OWN_RUN: usize = 4;

#[derive(PartialEq, Eq, Hash)]
pub(super) struct Steps {
    pub list: Vec<SequenceStep>,
    /// By step: the earlier ones that it takes values from.
    pub needs: Buckets,
}

/// One op, or a group of them that stays together.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct SequenceStep {
    pub token: u64,
    /// How many ops it stands for.
    pub weight: u32,
    /// Whether a layer would rather begin with it, all else being equal.
    pub leads: bool,
}

/// Where each layer of a run starts, and where the last ends.
pub(super) type LayerBounds = Vec<usize>;

/// The item that occurs most often, the earliest of several, and how often.
pub(super) fn commonest<T: Copy + Eq + Hash>(items: impl Iterator<Item = T>) -> Option<(T, usize)> {
    let mut counts: FxHashMap<T, (usize, Reverse<usize>)> = FxHashMap::default();
    items.enumerate().for_each(|(at, item)| counts.entry(item).or_insert((0, Reverse(at))).0 += 1);
    counts.into_iter().max_by_key(|&(_, rank)| rank).map(|(item, (count, _))| (item, count))
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct RunCandidate {
    /// A guess that errs on the high side, until `checked` is there.
    score: u64,
    /// The start and end of its part of [`RunSearch::marks`].
    marks: Reverse<(usize, usize)>,
    checked: Option<LayerBounds>,
    /// It is left of one that passed its check, and so is not rationed.
    is_proven: bool,
}

struct RunSearch<'s> {
    sequence: Sequence<'s>,
    /// The places of each pattern in turn, ascending.
    marks: Vec<usize>,
    candidates: BinaryHeap<RunCandidate>,
    /// By their start.
    taken: BTreeMap<usize, LayerBounds>,
    checks: FxHashMap<[usize; 4], u32>,
}

/// Runs that do not overlap, in order. What repeats within a layer is found by searching that layer.
pub(super) fn find_runs(steps: &Steps) -> Vec<LayerBounds> {
    let mut search = RunSearch {
        sequence: Sequence::new(steps),
        marks: Vec::new(),
        candidates: BinaryHeap::new(),
        taken: BTreeMap::new(),
        checks: FxHashMap::default(),
    };
    PATTERNS
        .into_iter()
        .filter(|&length| length <= steps.list.len())
        .for_each(|length| search.propose_patterns(length));
    while let Some(candidate) = search.candidates.pop() {
        search.consider(candidate);
    }
    search.taken.values().flat_map(|run| split_by_form(&search.sequence, run)).collect()
}

impl RunSearch<'_> {
    fn propose_patterns(&mut self, length: usize) {
        let mut numbers: FxHashMap<u64, u32> = FxHashMap::default();
        let number_at = |at: usize| {
            let next = numbers.len() as u32;
            *numbers.entry(self.sequence.hash(at..at + length)).or_insert(next)
        };
        let patterns: Vec<u32> = (0..=self.sequence.len() - length).map(number_at).collect();
        let places = Buckets::of(numbers.len(), patterns.iter().copied());
        let mut recurring: Vec<(u64, u32)> = numbers.into_iter().filter(|&(_, it)| places[it].len() > 1).collect();
        recurring.sort_unstable();
        for (_, pattern) in recurring {
            let mut start = self.marks.len();
            self.marks.extend(places[pattern].iter().map(|&at| at as usize));
            for end in start + 2..self.marks.len() {
                let before = self.marks[end - 1] - self.marks[end - 2];
                let after = self.marks[end] - self.marks[end - 1];
                if 2 * before.max(after) > 5 * before.min(after) {
                    self.propose(start..end, false);
                    start = end - 1;
                }
            }
            self.propose(start..self.marks.len(), false);
        }
    }

    fn propose(&mut self, range: Range<usize>, is_proven: bool) {
        let sequence = &self.sequence;
        let marks = &self.marks[range.clone()];
        let &[first, .., last] = marks else { return };
        let count = marks.len() as u64;
        let weight = (sequence.weight(first..last) * count / (count - 1)).max(sequence.weight(first..last + 1));
        if weight < LEAST_WEIGHT {
            return;
        }
        let gaps = || marks.windows(2).map(|ends| ends[0]..ends[1]);
        let (usual, twins) = commonest(gaps().map(|gap| (sequence.hash(gap.clone()), gap.len()))).unwrap_or_default();
        let promise = |gap: Range<usize>| match gap.len() {
            _ if twins > 1 && sequence.hash(gap.clone()) == usual.0 => 1.0,
            length if !sequence.echoes(gap.start, gap.end) => (0.6 - 0.02 * length as f64).max(0.3),
            length => 0.5 + 0.45 * length.min(usual.1) as f64 / length.max(usual.1) as f64,
        };
        let promise = gaps().map(promise).sum::<f64>() / (count - 1) as f64;
        if promise > 0.65 {
            let score = likeness::score(weight as f64 * promise, marks.len() + 1, 0.0);
            self.candidates.push(RunCandidate {
                score,
                marks: Reverse((range.start, range.end)),
                checked: None,
                is_proven,
            });
        }
    }

    /// The stretch around a place that no run has taken, or else the end of the run that has.
    fn free_around(&self, at: usize) -> Result<Range<usize>, usize> {
        let start = self.taken.range(..=at).next_back().and_then(|(_, run)| run.last().copied()).unwrap_or(0);
        let end = self.taken.range(at + 1..).next().map_or(self.sequence.len(), |(&start, _)| start);
        if start <= at { Ok(start..end) } else { Err(start) }
    }

    /// Proposes what is left of a candidate between the runs that are taken.
    fn propose_remains(&mut self, mut range: Range<usize>, is_proven: bool) {
        while range.len() > 1 {
            let free = self.free_around(self.marks[range.start]);
            let limit = free.clone().map_or_else(|end| end, |free| free.end);
            let end = range.start + self.marks[range.clone()].partition_point(|&mark| mark < limit);
            if free.is_ok() {
                self.propose(range.start..end, is_proven);
            }
            range.start = end;
        }
    }

    fn consider(&mut self, candidate: RunCandidate) {
        let Reverse((start, end)) = candidate.marks;
        let first = self.marks[start];
        let last = self.marks[end - 1];
        let holds = |free: &Range<usize>, run: &LayerBounds| free.start <= run[0] && run[run.len() - 1] <= free.end;
        let free = self.free_around(first).ok().filter(|free| last < free.end);
        match (free, candidate.checked) {
            (Some(free), Some(run)) if holds(&free, &run) => drop(self.taken.insert(run[0], run)),
            (Some(free), None) => {
                let is_due = candidate.is_proven || self.ration(first, last - first, end - start);
                let found = is_due.then(|| evaluate(&self.sequence, &self.marks[start..end], free)).flatten();
                if let Some(Evaluated { score, bounds, .. }) = found.filter(|found| found.weight >= LEAST_WEIGHT) {
                    self.candidates.push(RunCandidate { score, checked: Some(bounds), is_proven: true, ..candidate });
                }
                return;
            }
            _ => {}
        }
        self.propose_remains(start..end, candidate.is_proven);
    }

    /// Whether there is a check left for a candidate with this many marks.
    fn ration(&mut self, start: usize, length: usize, count: usize) -> bool {
        let size = length.ilog2() as usize;
        let kinds = [[size, start >> size, count, length], [size, start >> size, (count * count).ilog2() as usize, 0]];
        kinds.into_iter().zip(MOST_CHECKS).all(|(kind, most)| {
            let checks = self.checks.entry(kind).or_default();
            *checks += 1;
            *checks <= most
        })
    }
}

/// An encoder's layers may be much like the decoder's that follow them, and still be another thing.
fn split_by_form(sequence: &Sequence<'_>, run: &[usize]) -> Vec<LayerBounds> {
    let mut forms: FxHashMap<u64, (usize, usize, usize)> = FxHashMap::default();
    let hashes: Vec<u64> = run.windows(2).map(|ends| sequence.hash(ends[0]..ends[1])).collect();
    let mut layer = 0;
    for streak in hashes.chunk_by(|a, b| a == b) {
        // A stray layer may look like those of the other run.
        if streak.len() > 1 {
            let (_, last, count) = forms.entry(streak[0]).or_insert((layer, layer, 0));
            *last = layer + streak.len() - 1;
            *count += streak.len();
        }
        layer += streak.len();
    }
    let mut forms: Vec<_> = forms.into_values().filter(|&(_, _, count)| count >= OWN_RUN).collect();
    forms.sort_unstable();
    let mut cuts = vec![0];
    let mut reached = None;
    for (first, last, _) in forms {
        if let Some(reached) = reached.filter(|&reached| reached < first) {
            let unlike =
                |layer: usize, other: usize| (run[layer + 1] - run[layer]).abs_diff(run[other + 1] - run[other]);
            cuts.push(
                (reached + 1..first).find(|&stray| unlike(stray, first) < unlike(stray, reached)).unwrap_or(first),
            );
        }
        reached = reached.max(Some(last));
    }
    cuts.push(run.len() - 1);
    cuts.windows(2).map(|ends| run[ends[0]..=ends[1]].to_vec()).collect()
}
