//! What can be asked of any stretch of a sequence in constant time, and how many values cross each of its gaps.

use std::ops::Range;

use super::{SequenceStep, Steps};
use crate::view::buckets::Buckets;

/// Polynomial hashes modulo a power of two collide on strings that halve and mirror themselves; modulo this prime
/// they do not.
const MODULUS: u64 = (1 << 61) - 1;
const BASE: u64 = 0x1e37_79b9_7f4a_7c15;

pub(super) struct Sequence<'s> {
    steps: &'s [SequenceStep],
    needs: &'s Buckets,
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
    pub(super) fn new(Steps { list: steps, needs }: &'s Steps) -> Self {
        let mut this = Self { steps, needs, hashes: vec![0], powers: vec![1], weights: vec![0] };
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
        let first = within.start as u32;
        let mut crossings = vec![0; within.len() + 1];
        let mut is_live = vec![false; within.len()];
        let mut live = 0;
        for user in (0..within.len()).rev() {
            live -= u32::from(is_live[user]);
            let needs = self.needs[first + user as u32].iter().filter_map(|need| need.checked_sub(first));
            for need in needs.map(|need| need as usize).filter(|&need| user - need <= reach) {
                live += u32::from(!std::mem::replace(&mut is_live[need], true));
            }
            crossings[user] = live;
        }
        crossings
    }
}
