//! Checks one candidate: how alike its layers are, and how far they go on.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::cuts::Cuts;
use super::sequence::Sequence;
use super::{LayerBounds, commonest, split_by_form};
use crate::view::parallel::each_of;

/// A stretch this much like the usual layer is one of the run.
const ALIKE: f64 = 2.0 / 3.0;
/// Between two that are, this is enough.
const ALIKE_BETWEEN: f64 = 0.4;
/// Beyond the pattern that marks layers off, a stretch that is like none of them must be this much like the usual.
const ALIKE_UNMARKED: f64 = 0.78;
/// What a run must reach on average: if two of its layers are the same, and if not.
const ALIKE_ON_AVERAGE: (f64, f64) = (0.8, 0.925);
/// How many layers at each end of a run may lack the pattern that marks off the others.
const UNMARKED_LAYERS: usize = 2;
const LENGTHS_TRIED: usize = 6;
/// Stretches that take turns, up to this many and this often, are the parts of a larger layer.
const TURNS: (usize, usize) = (4, 4);

/// The tokens of a stretch and its phrases of neighbouring tokens, each sorted.
pub(in crate::view::graph) struct TokenBag([Vec<u64>; 2]);

impl TokenBag {
    pub(in crate::view::graph) fn new(tokens: impl Iterator<Item = u64>, phrase: usize) -> Self {
        let mut singles: Vec<u64> = tokens.collect();
        let mixed = |phrase: &[u64]| phrase.iter().fold(0, |hash: u64, token| hash.rotate_left(23) ^ token);
        let mut phrases: Vec<u64> = singles.windows(phrase).map(mixed).collect();
        singles.sort_unstable();
        phrases.sort_unstable();
        Self([singles, phrases])
    }

    /// From 0, for nothing in common, to 1.
    pub(in crate::view::graph) fn likeness(&self, other: &Self) -> f64 {
        self.compare(other).likeness
    }

    fn compare(&self, other: &Self) -> Resemblance {
        let mut likeness = 0.0;
        let mut containment = 0.0;
        for (own, other) in self.0.iter().zip(&other.0) {
            let mut rest = other.iter().peekable();
            let is_in_both = |token: &&u64| {
                while rest.next_if(|next| next < token).is_some() {}
                rest.next_if_eq(token).is_some()
            };
            let shared = own.iter().filter(is_in_both).count() as f64;
            likeness += shared / (own.len() + other.len()).max(1) as f64;
            containment += shared / (2 * own.len().min(other.len())).max(1) as f64;
        }
        Resemblance { likeness, merit: likeness * f64::powi(containment, 4) }
    }
}

#[derive(Clone, Copy)]
struct Resemblance {
    likeness: f64,
    /// How much of the stretch counts for its run. One that only adds to the usual layer, or only lacks something,
    /// is likelier a variant of it than one that does both.
    merit: f64,
}

pub(super) struct Evaluated {
    pub score: u64,
    pub weight: u64,
    pub bounds: LayerBounds,
}

/// A run is better the more like ops it holds, the more layers it has, and the fewer values pass between them. The
/// last keeps a residual block whole, although its halves are much alike.
pub(super) fn score(like_ops: f64, layers: usize, crossings: f64) -> u64 {
    let narrowness = (1.0 - 0.1 * crossings.min(1.0)) / crossings.max(1.0).powf(0.8);
    (1024.0 * like_ops * (1.0 - 1.2 / layers as f64) * narrowness) as u64
}

/// The best run within `free` whose layers each have one of the `marks`.
pub(super) fn evaluate(sequence: &Sequence<'_>, marks: &[usize], free: Range<usize>) -> Option<Evaluated> {
    let cuts = Cuts::new(sequence, marks, &free);
    let shifts = cuts.shifts();
    let shifted = |at: usize| {
        let (bounds, crossings) = cuts.bounds(shifts[at]);
        UsualLayer::among(sequence, &bounds)?.run(&bounds, &free, crossings)
    };
    // The first of equals wins.
    each_of(shifts.len(), marks[marks.len() - 1] - marks[0], shifted)
        .into_iter()
        .flatten()
        .rev()
        .max_by_key(|found| found.score)
}

/// The commonest layer of a run, to which the others are held.
struct UsualLayer<'a> {
    sequence: &'a Sequence<'a>,
    range: Range<usize>,
    bag: TokenBag,
    phrase: usize,
    /// By the hash of a stretch.
    known: FxHashMap<u64, Resemblance>,
}

impl<'a> UsualLayer<'a> {
    fn among(sequence: &'a Sequence<'a>, bounds: &[usize]) -> Option<Self> {
        let layers = || bounds.windows(2).map(|ends| ends[0]..ends[1]);
        let (hash, _) = commonest(layers().map(|layer| sequence.hash(layer)))?;
        let range = layers().find(|layer| sequence.hash(layer.clone()) == hash)?;
        // Any two long stretches of a few kinds of op have the same pairs.
        let phrase = (range.len().ilog2() as usize).max(4) - 2;
        let bag = TokenBag::new(range.clone().map(|at| sequence.token(at)), phrase);
        let known = [(hash, Resemblance { likeness: 1.0, merit: 1.0 })].into_iter().collect();
        Some(Self { sequence, range, bag, phrase, known })
    }

    fn compare(&mut self, stretch: Range<usize>) -> Resemblance {
        let Self { sequence, bag, phrase, known, .. } = self;
        let hash = sequence.hash(stretch.clone());
        *known.entry(hash).or_insert_with(|| bag.compare(&TokenBag::new(stretch.map(|at| sequence.token(at)), *phrase)))
    }

    fn likeness(&mut self, stretch: Range<usize>) -> f64 {
        self.compare(stretch).likeness
    }

    /// The longest run of like layers among those that `bounds` mark off, and the like ones just beyond it.
    fn run(mut self, bounds: &[usize], free: &Range<usize>, crossings: f64) -> Option<Evaluated> {
        let likenesses: Vec<f64> = bounds.windows(2).map(|ends| self.likeness(ends[0]..ends[1])).collect();
        let is_alike = |layer: usize| likenesses.get(layer).is_some_and(|&likeness| likeness >= ALIKE);
        let belongs = |layer: usize| {
            is_alike(layer)
                || likenesses[layer] >= ALIKE_BETWEEN && layer > 0 && is_alike(layer - 1) && is_alike(layer + 1)
        };
        let layers: Vec<usize> = (0..likenesses.len()).filter(|&layer| belongs(layer)).collect();
        let longest = layers.chunk_by(|a, b| a + 1 == *b).max_by_key(|layers| layers.len())?;
        let mut bounds = bounds[longest[0]..=longest[0] + longest.len()].to_vec();
        let forms = bounds.windows(2).map(|ends| (self.sequence.hash(ends[0]..ends[1]), ends[1] - ends[0]));
        let forms: FxHashMap<u64, usize> = forms.collect();
        for forwards in [false, true] {
            for _ in 0..UNMARKED_LAYERS {
                let place = if forwards { bounds.len() } else { 0 };
                let Some(next) = self.beyond(bounds[place.saturating_sub(1)], forwards, &forms, free) else { break };
                bounds.insert(place, next);
            }
        }
        let count = bounds.len() - 1;
        let likeness = bounds.windows(2).map(|ends| self.likeness(ends[0]..ends[1])).sum::<f64>() / count as f64;
        let weight = self.sequence.weight(bounds[0]..bounds[count]);
        let has_twins = forms.len() < longest.len() || likeness == 1.0;
        let is_run = count > 1 && likeness >= if has_twins { ALIKE_ON_AVERAGE.0 } else { ALIKE_ON_AVERAGE.1 };
        let parts = split_by_form(self.sequence, &bounds);
        let of_part = |part: &LayerBounds| Some(Self::among(self.sequence, part)?.like_ops(part));
        let like_ops = if parts.len() > 1 { parts.iter().filter_map(of_part).sum() } else { self.like_ops(&bounds) };
        // A long run of rough likenesses must not win over the two true runs that it straddles.
        let like_ops = like_ops * like_ops / weight as f64;
        is_run.then(|| Evaluated { score: score(like_ops, count, crossings), weight, bounds })
    }

    fn like_ops(&mut self, bounds: &[usize]) -> f64 {
        let layers = || bounds.windows(2).map(|ends| ends[0]..ends[1]);
        let hashes: Vec<u64> = layers().map(|layer| self.sequence.hash(layer)).collect();
        let mut merits: Vec<f64> = layers().map(|layer| self.compare(layer).merit).collect();
        for turn in 2..=TURNS.0 {
            let echoed: Vec<usize> = (turn..hashes.len()).filter(|&at| hashes[at] == hashes[at - turn]).collect();
            for echo in echoed.chunk_by(|a, b| a + 1 == *b).filter(|echo| echo.len() >= (TURNS.1 - 1) * turn) {
                let stretch = echo[0] - turn..echo[0] + echo.len();
                if hashes[stretch.clone()].iter().any(|&hash| hash != hashes[stretch.start]) {
                    merits[stretch].iter_mut().for_each(|merit| *merit *= 0.5);
                }
            }
        }
        let mut weights: Vec<u64> = layers().map(|layer| self.sequence.weight(layer)).collect();
        // What a singular outer layer has beyond the usual is likelier the model's stem or head.
        let is_unique = |&end: &usize| hashes.iter().filter(|&&hash| hash == hashes[end]).count() == 1;
        for end in [0, hashes.len() - 1].into_iter().filter(is_unique) {
            weights[end] = weights[end].min(self.sequence.weight(self.range.clone()));
        }
        weights.into_iter().zip(merits).map(|(weight, merit)| weight as f64 * merit).sum()
    }

    /// The far end of one more layer that begins or ends at `from`. `forms` has the run's hashes and lengths.
    fn beyond(
        &mut self,
        from: usize,
        forwards: bool,
        forms: &FxHashMap<u64, usize>,
        free: &Range<usize>,
    ) -> Option<usize> {
        let sequence = self.sequence;
        let period = self.range.len();
        let room = if forwards { free.end - from } else { from - free.start };
        let stretch =
            |near: usize, far: usize| if forwards { from + near..from + far } else { from - far..from - near };
        let outer_token = |range: Range<usize>| sequence.token(if forwards { range.end - 1 } else { range.start });
        let usual_token = outer_token(self.range.clone());
        let mut lengths: Vec<usize> = (period.div_ceil(2)..=room.min(2 * period)).collect();
        let is_seen = |length: usize| forms.get(&sequence.hash(stretch(0, length))) == Some(&length);
        lengths.retain(|&length| is_seen(length) || length == room || outer_token(stretch(0, length)) == usual_token);
        lengths.sort_by_key(|&length| (!is_seen(length), length.abs_diff(period)));
        lengths.truncate(LENGTHS_TRIED);
        let tried = lengths.into_iter().rev().map(|length| (length, self.likeness(stretch(0, length))));
        let (length, likeness) = tried.max_by(|a, b| is_seen(a.0).cmp(&is_seen(b.0)).then(a.1.total_cmp(&b.1)))?;
        let starts_another_run = likeness < 1.0
            && 2 * length <= room
            && sequence.hash(stretch(0, length)) == sequence.hash(stretch(length, 2 * length));
        (is_seen(length) || likeness >= ALIKE_UNMARKED && !starts_another_run)
            .then(|| if forwards { from + length } else { from - length })
    }
}
