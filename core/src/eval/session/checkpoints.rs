//! Moments to replay from, thinned to keep within a budget.

use rustc_hash::FxHashMap;

use super::record::RunMoment;

/// The least work between two checkpoints: a few milliseconds.
const FIRST_INTERVAL: u64 = 1 << 20;
const MOST_CHECKPOINTS: usize = 512;

struct Checkpoint {
    moment: RunMoment,
    shared: Vec<(usize, usize)>,
    own_bytes: usize,
}

pub(super) struct Checkpoints {
    /// In order. The first is the start of the run, which is always kept and not counted.
    kept: Vec<Checkpoint>,
    /// How many checkpoints hold each shared allocation.
    holders: FxHashMap<usize, usize>,
    bytes: usize,
    interval: u64,
}

impl Checkpoints {
    pub(super) fn new(start: &RunMoment) -> Self {
        let holders = start.weigh().0.into_iter().map(|(identity, _)| (identity, 1)).collect();
        let kept = vec![Checkpoint { moment: start.clone(), shared: Vec::new(), own_bytes: 0 }];
        Self { kept, holders, bytes: 0, interval: FIRST_INTERVAL }
    }

    fn index_before(&self, step: u64) -> usize {
        self.kept.partition_point(|kept| kept.moment.machine.steps() <= step) - 1
    }

    /// The last one at or before this step.
    pub(super) fn before(&self, step: u64) -> &RunMoment {
        &self.kept[self.index_before(step)].moment
    }

    /// Keeps this moment if it is wanted, or far enough from the one before.
    pub(super) fn offer(&mut self, moment: &RunMoment, is_wanted: bool, budget: usize) {
        let before = self.index_before(moment.machine.steps());
        let gap = moment.work - self.kept[before].moment.work;
        if gap < if is_wanted { 1 } else { self.interval } || moment.machine.end().is_some() {
            return;
        }
        let (shared, own_bytes) = moment.weigh();
        self.bytes += own_bytes;
        for &(identity, bytes) in &shared {
            let holders = self.holders.entry(identity).or_default();
            self.bytes += if *holders == 0 { bytes } else { 0 };
            *holders += 1;
        }
        self.kept.insert(before + 1, Checkpoint { moment: moment.clone(), shared, own_bytes });
        while self.kept.len() > 1 && (self.bytes > budget || self.kept.len() > MOST_CHECKPOINTS) {
            self.drop_one(moment.work);
            self.interval = self.interval.max(moment.work / MOST_CHECKPOINTS as u64);
        }
    }

    /// Drops the one that leaves the smallest gap for its distance from the present.
    fn drop_one(&mut self, now: u64) {
        let work = |index: usize| self.kept.get(index).map_or(u64::MAX, |kept| kept.moment.work);
        let loss = |index: usize| (work(index + 1) - work(index - 1)) as f64 / (work(index).abs_diff(now) + 1) as f64;
        let Some(index) = (1..self.kept.len()).min_by(|&a, &b| loss(a).total_cmp(&loss(b))) else { return };
        let dropped = self.kept.remove(index);
        self.bytes -= dropped.own_bytes;
        for (identity, bytes) in dropped.shared {
            match self.holders.remove(&identity) {
                Some(holders @ 2..) => drop(self.holders.insert(identity, holders - 1)),
                _ => self.bytes -= bytes,
            }
        }
    }
}
