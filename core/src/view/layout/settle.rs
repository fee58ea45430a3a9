//! Moves values along one axis to shorten weighted pulls, keeping stated gaps. Both ranks and x come from it.
//!
//! Each value goes to the weighted median of its pulls, as far as its gaps allow. Values that then press on each other
//! or are in line are welded, and the smaller problem is treated likewise. That comes close to what network simplex
//! finds, in linear time.

use super::sets::Sets;
use crate::view::buckets::Buckets;

/// Requires `x[high] >= x[low] + least`.
#[derive(Clone, Copy)]
pub(super) struct Separation {
    pub low: u32,
    pub high: u32,
    pub least: f64,
}

/// Costs `weight * |x[from] + offset - x[to]|`.
#[derive(Clone, Copy)]
pub(super) struct Pull {
    pub from: u32,
    pub to: u32,
    pub offset: f64,
    pub weight: u32,
}

const TOUCHING: f64 = 1e-3;
const MOST_WELDS: usize = 12;

/// `x` must keep the gaps to begin with.
pub(super) fn settle(x: &mut [f64], gaps: &[Separation], pulls: &[Pull], cycles: usize) {
    let mut forces = Forces::new(x.len(), gaps, pulls);
    let sizes = vec![1; x.len()];
    for _ in 0..cycles {
        if !forces.descend(x, &sizes, MOST_WELDS) {
            break;
        }
    }
}

/// Centres each value that forks or joins and is pulled equally both ways.
pub(super) fn balance(x: &mut [f64], gaps: &[Separation], pulls: &[Pull]) {
    let mut forces = Forces::new(x.len(), gaps, pulls);
    for value in 0..x.len() as u32 {
        let own = &forces.pulls_at[value];
        let outgoing = own.iter().filter(|&&pull| pulls[pull as usize].from == value).count();
        if outgoing.max(own.len() - outgoing) >= 2 {
            let (low, high) = forces.best_range(x, value);
            x[value as usize] = forces.reach(x, value, (low + high) / 2.0).0;
        }
    }
}

struct Forces<'a> {
    gaps: &'a [Separation],
    pulls: &'a [Pull],
    gaps_at: Buckets,
    pulls_at: Buckets,
    wishes: Vec<(f64, u32)>,
}

impl<'a> Forces<'a> {
    fn new(count: usize, gaps: &'a [Separation], pulls: &'a [Pull]) -> Self {
        let gaps_at = Buckets::new(count, gaps.iter().zip(0..).flat_map(|(gap, i)| [(gap.low, i), (gap.high, i)]));
        let pulls_at = Buckets::new(count, pulls.iter().zip(0..).flat_map(|(pull, i)| [(pull.from, i), (pull.to, i)]));
        Self { gaps, pulls, gaps_at, pulls_at, wishes: Vec::new() }
    }

    /// The other end of a pull, and where the pull wants `value`.
    fn wish(&self, x: &[f64], value: u32, pull: u32) -> (u32, f64) {
        let Pull { from, to, offset, .. } = self.pulls[pull as usize];
        if from == value { (to, x[to as usize] - offset) } else { (from, x[from as usize] + offset) }
    }

    /// Where the pulls on a value cost least, were there no gaps.
    fn best_range(&mut self, x: &[f64], value: u32) -> (f64, f64) {
        self.wishes.clear();
        let mut total = 0;
        for &pull in &self.pulls_at[value] {
            let weight = self.pulls[pull as usize].weight;
            self.wishes.push((self.wish(x, value, pull).1, weight));
            total += weight;
        }
        self.wishes.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let mut below = 0;
        for (index, &(wish, weight)) in self.wishes.iter().enumerate() {
            below += 2 * weight;
            if below >= total {
                return (wish, if below == total { self.wishes[index + 1].0 } else { wish });
            }
        }
        (x[value as usize], x[value as usize])
    }

    /// How far a value can go towards `goal`, and what stops it.
    fn reach(&self, x: &[f64], value: u32, mut goal: f64) -> (f64, Option<u32>) {
        let now = x[value as usize];
        if (goal - now).abs() < TOUCHING {
            return (now, None);
        }
        let rising = goal > now;
        let mut blocker = None;
        for &gap in &self.gaps_at[value] {
            let Separation { low, high, least } = self.gaps[gap as usize];
            if rising && low == value && x[high as usize] - least < goal {
                (goal, blocker) = (x[high as usize] - least, Some(high));
            } else if !rising && high == value && x[low as usize] + least > goal {
                (goal, blocker) = (x[low as usize] + least, Some(low));
            }
        }
        (goal, blocker)
    }

    /// Returns whether anything moved. `sizes` counts the original values welded into each of these.
    fn descend(&mut self, x: &mut [f64], sizes: &[u32], welds_left: usize) -> bool {
        let count = x.len() as u32;
        let mut blockers = vec![None; x.len()];
        let mut moved = false;
        for value in (0..count).rev().chain(0..count) {
            let now = x[value as usize];
            let (low, high) = self.best_range(x, value);
            (x[value as usize], blockers[value as usize]) = self.reach(x, value, now.clamp(low, high));
            moved |= (x[value as usize] - now).abs() > TOUCHING;
        }
        let (weld_of, welds) = self.weld(x, sizes, &blockers).numbered();
        if welds_left == 0 || welds == 1 || welds == x.len() {
            return moved;
        }
        let apart = |a: u32, b: u32| {
            let ends = (weld_of[a as usize], weld_of[b as usize]);
            (ends.0 != ends.1).then(|| (ends.0, ends.1, x[a as usize] - x[b as usize]))
        };
        let gaps: Vec<Separation> = (self.gaps.iter())
            .filter_map(|gap| {
                apart(gap.low, gap.high).map(|(low, high, by)| Separation { low, high, least: gap.least + by })
            })
            .collect();
        let pulls: Vec<Pull> = (self.pulls.iter())
            .filter_map(|pull| {
                apart(pull.from, pull.to).map(|(from, to, by)| Pull { from, to, offset: pull.offset + by, ..*pull })
            })
            .collect();
        let mut shifts = vec![0.0; welds];
        let mut weld_sizes = vec![0; welds];
        weld_of.iter().zip(sizes).for_each(|(&weld, size)| weld_sizes[weld as usize] += size);
        moved |= Forces::new(welds, &gaps, &pulls).descend(&mut shifts, &weld_sizes, welds_left - 1);
        x.iter_mut().zip(&weld_of).for_each(|(x, &weld)| *x += shifts[weld as usize]);
        moved
    }

    /// Joins what presses, so that it can push on together. Whatever is left joins a larger value it is in line with.
    fn weld(&self, x: &[f64], sizes: &[u32], blockers: &[Option<u32>]) -> Sets {
        let mut sets = Sets::new(x.len());
        let mut pressed = vec![false; x.len()];
        for (blocker, value) in blockers.iter().zip(0..) {
            if let &Some(blocker) = blocker {
                sets.join(value, blocker);
                (pressed[value as usize], pressed[blocker as usize]) = (true, true);
            }
        }
        for value in (0..x.len() as u32).filter(|&value| !pressed[value as usize]) {
            let in_line = self.pulls_at[value].iter().filter_map(|&pull| {
                let (other, wish) = self.wish(x, value, pull);
                ((wish - x[value as usize]).abs() < TOUCHING && sizes[other as usize] >= sizes[value as usize])
                    .then_some((self.pulls[pull as usize].weight, other))
            });
            if let Some((_, other)) = in_line.max() {
                sets.join(value, other);
            }
        }
        sets
    }
}

/// The lowest and the highest places that keep acyclic `gaps`, the former from 0 up and the latter from 0 down.
pub(super) fn extremes(count: usize, gaps: &[Separation]) -> (Vec<f64>, Vec<f64>) {
    let above = Buckets::of(count, gaps.iter().map(|gap| gap.low));
    let mut waiting = vec![0u32; count];
    gaps.iter().for_each(|gap| waiting[gap.high as usize] += 1);
    let mut order: Vec<u32> = (0..count as u32).filter(|&value| waiting[value as usize] == 0).collect();
    let (mut lowest, mut highest) = (vec![0.0f64; count], vec![0.0f64; count]);
    let mut next = 0;
    while let Some(&value) = order.get(next) {
        next += 1;
        for gap in above[value].iter().map(|&gap| gaps[gap as usize]) {
            lowest[gap.high as usize] = lowest[gap.high as usize].max(lowest[value as usize] + gap.least);
            waiting[gap.high as usize] -= 1;
            if waiting[gap.high as usize] == 0 {
                order.push(gap.high);
            }
        }
    }
    debug_assert_eq!(order.len(), count, "the gaps form a cycle");
    for &value in order.iter().rev() {
        for gap in above[value].iter().map(|&gap| gaps[gap as usize]) {
            highest[value as usize] = highest[value as usize].min(highest[gap.high as usize] - gap.least);
        }
    }
    (lowest, highest)
}
