//! What can be asked of any stretch of a sequence in constant time, and how many values cross each of its gaps.

use std::ops::Range;

use super::SequenceStep;

/// Polynomial hashes modulo a power of two collide on strings that halve and mirror themselves; modulo this prime
/// they do not.
const MODULUS: u64 = (1 << 61) - 1;
const BASE: u64 = 0x1e37_79b9_7f4a_7c15;

pub(super) struct Sequence<'s> {
    steps: &'s [SequenceStep],
    /// By length: of the start of the sequence, and the power of the base.
    hashes: Vec<u64>,
    powers: Vec<u64>,
    weights: Vec<u64>,
}

fn product(a: u64, b: u64) -> u64 {
    let wide = u128::from(a) * u128::from(b);
    ((wide as u64 & MODULUS) + (wide >> 61) as u64) % MODULUS
}

impl<'s> Sequence<'s> {
    pub(super) fn new(steps: &'s [SequenceStep]) -> Self {
        let mut this = Self { steps, hashes: vec![0], powers: vec![1], weights: vec![0] };
        for (at, step) in steps.iter().enumerate() {
            this.hashes.push((product(this.hashes[at], BASE) + step.token % MODULUS + 1) % MODULUS);
            this.powers.push(product(this.powers[at], BASE));
            this.weights.push(this.weights[at] + u64::from(step.weight));
        }
        this
    }

    pub(super) fn len(&self) -> usize {
        self.steps.len()
    }

    pub(super) fn token(&self, at: usize) -> u64 {
        self.steps[at].token
    }

    pub(super) fn leads(&self, at: usize) -> bool {
        self.steps[at].leads
    }

    pub(super) fn hash(&self, range: Range<usize>) -> u64 {
        (self.hashes[range.end] + MODULUS - product(self.hashes[range.start], self.powers[range.len()])) % MODULUS
    }

    pub(super) fn weight(&self, range: Range<usize>) -> u64 {
        self.weights[range.end] - self.weights[range.start]
    }

    /// Whether two places look alike for a good part of the way between them, on one side or the other.
    pub(super) fn echoes(&self, first: usize, second: usize) -> bool {
        let reach = ((second - first) / 6).max(6).min(second - first);
        let agree = |a: usize, b: usize| b + reach <= self.len() && self.hash(a..a + reach) == self.hash(b..b + reach);
        agree(first, second) || first >= reach && agree(first - reach, second - reach)
    }

    /// For each place in `within` and its end: how many steps there come before it and have a user from it on, at
    /// most `reach` steps after them.
    pub(super) fn crossings(&self, within: Range<usize>, reach: usize) -> Vec<u32> {
        let steps = &self.steps[within.clone()];
        let mut last_users: Vec<usize> = (0..steps.len()).collect();
        for (user, step) in steps.iter().enumerate() {
            let needs = step.needs.iter().filter_map(|&need| (need as usize).checked_sub(within.start));
            needs.filter(|&need| user - need <= reach).for_each(|need| last_users[need] = user);
        }
        let mut endings = vec![0; steps.len()];
        let mut crossings = vec![0];
        for (at, last_user) in last_users.into_iter().enumerate() {
            endings[last_user] += 1;
            crossings.push(crossings[at] + 1 - endings[at]);
        }
        crossings
    }
}
