//! Lists of indices, one list for each key, in two flat arrays.

use std::ops::Index;

#[derive(Default, PartialEq, Eq, Hash)]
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
        starts.pop();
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

/// One list after the other.
impl<L: IntoIterator<Item = u32>> FromIterator<L> for Buckets {
    fn from_iter<I: IntoIterator<Item = L>>(lists: I) -> Self {
        let mut this = Self { starts: vec![0], members: Vec::new() };
        for list in lists {
            this.members.extend(list);
            this.starts.push(this.members.len() as u32);
        }
        this
    }
}

impl Index<u32> for Buckets {
    type Output = [u32];

    #[inline]
    fn index(&self, key: u32) -> &[u32] {
        &self.members[self.starts[key as usize] as usize..self.starts[key as usize + 1] as usize]
    }
}
