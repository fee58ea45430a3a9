//! Lists of indices, one list for each key, in two flat arrays.

use std::ops::Index;

pub(super) struct Buckets {
    starts: Vec<u32>,
    members: Vec<u32>,
}

impl Buckets {
    /// From `(key, member)` pairs with keys below `keys`. Members keep their order.
    pub(super) fn new(keys: usize, pairs: impl Iterator<Item = (u32, u32)> + Clone) -> Self {
        let mut starts = vec![0u32; keys + 2];
        pairs.clone().for_each(|(key, _)| starts[key as usize + 2] += 1);
        for key in 2..starts.len() {
            starts[key] += starts[key - 1];
        }
        let mut members = vec![0; starts[keys + 1] as usize];
        pairs.for_each(|(key, member)| {
            let next = &mut starts[key as usize + 1];
            members[*next as usize] = member;
            *next += 1;
        });
        Self { starts, members }
    }

    /// The positions in `keyed`, by the key found there.
    pub(super) fn of(keys: usize, keyed: impl Iterator<Item = u32> + Clone) -> Self {
        Self::new(keys, keyed.zip(0..))
    }

    /// All members, by key.
    pub(super) fn all(&self) -> &[u32] {
        &self.members
    }
}

impl Index<u32> for Buckets {
    type Output = [u32];

    fn index(&self, key: u32) -> &[u32] {
        &self.members[self.starts[key as usize] as usize..self.starts[key as usize + 1] as usize]
    }
}

/// Disjoint sets of indices.
pub(super) struct Sets(Vec<u32>);

impl Sets {
    pub(super) fn new(count: usize) -> Self {
        Self((0..count as u32).collect())
    }

    fn root(&mut self, mut member: u32) -> u32 {
        while self.0[member as usize] != member {
            self.0[member as usize] = self.0[self.0[member as usize] as usize];
            member = self.0[member as usize];
        }
        member
    }

    pub(super) fn join(&mut self, a: u32, b: u32) {
        let (a, b) = (self.root(a), self.root(b));
        self.0[a.max(b) as usize] = a.min(b);
    }

    /// Each member's set, with sets numbered in the order of their first members, and how many there are.
    pub(super) fn numbered(mut self) -> (Vec<u32>, usize) {
        let mut count = 0;
        // A parent always precedes its child, so it already holds its set's number.
        for member in 0..self.0.len() {
            let parent = self.0[member] as usize;
            self.0[member] = if parent == member { count } else { self.0[parent] };
            count += u32::from(parent == member);
        }
        (self.0, count as usize)
    }
}
