//! The values that names stand for. Printed IR numbers most of its values (`%12`, `%arg3`, `%cst_7`), and those need
//! no hashing.

use rustc_hash::FxHashMap;

use crate::ir::storage::IndexRun;

/// Stems are searched in order, so further ones go to the map.
const MOST_STEMS: usize = 6;
/// A table grows no longer than this many slots for each name set so far, so that `%400000000` costs no memory.
const SLOTS_PER_NAME: usize = 8;

#[derive(Default)]
pub(super) struct ValueNames<'a> {
    /// Each stem's values by number.
    numbered: Vec<(&'a [u8], Vec<Option<IndexRun>>)>,
    others: FxHashMap<&'a str, IndexRun>,
    others_has_numbers: bool,
    names_set: usize,
}

/// A name's stem and number. `%7` and `%07` are different names, so leading zeros belong to the stem.
#[inline]
fn split(name: &str) -> Option<(&[u8], usize)> {
    let bytes = name.as_bytes();
    let mut stem = bytes.len();
    let mut number = 0;
    let mut weight = 1;
    for (at, byte) in bytes.iter().enumerate().rev().take(9).take_while(|(_, byte)| byte.is_ascii_digit()) {
        number += usize::from(byte - b'0') * weight;
        weight *= 10;
        if *byte != b'0' || at + 1 == bytes.len() {
            stem = at;
        }
    }
    (stem < bytes.len()).then(|| (&bytes[..stem], number))
}

impl<'a> ValueNames<'a> {
    /// On stems this short, a plain loop is faster than a call of `memcmp`.
    #[inline]
    fn table_of(&self, stem: &[u8]) -> Option<usize> {
        let is_it = |known: &[u8]| known.len() == stem.len() && known.iter().zip(stem).all(|(a, b)| a == b);
        self.numbered.iter().position(|(known, _)| is_it(known))
    }

    #[inline]
    pub(super) fn get(&self, name: &str) -> Option<IndexRun> {
        let numbered = split(name).and_then(|(stem, number)| *self.numbered[self.table_of(stem)?].1.get(number)?);
        numbered.or_else(|| self.others.get(name).copied())
    }

    /// Defines or, with `None`, forgets a name. Gives what it stood for before.
    pub(super) fn set(&mut self, name: &'a str, run: Option<IndexRun>) -> Option<IndexRun> {
        self.names_set += 1;
        let parts = split(name);
        let Some(slot) = parts.and_then(|(stem, number)| self.slot(stem, number)) else {
            self.others_has_numbers |= parts.is_some();
            return match run {
                Some(run) => self.others.insert(name, run),
                None => self.others.remove(name),
            };
        };
        std::mem::replace(slot, run).or_else(|| self.others_has_numbers.then(|| self.others.remove(name)).flatten())
    }

    fn slot(&mut self, stem: &'a [u8], number: usize) -> Option<&mut Option<IndexRun>> {
        let known = self.table_of(stem);
        if number >= self.names_set * SLOTS_PER_NAME || known.is_none() && self.numbered.len() == MOST_STEMS {
            return None;
        }
        let index = known.unwrap_or_else(|| {
            self.numbered.push((stem, Vec::new()));
            self.numbered.len() - 1
        });
        let table = &mut self.numbered[index].1;
        while table.len() <= number {
            table.push(None);
        }
        table.get_mut(number)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;

    #[test]
    fn answers_as_a_plain_map_does() {
        let mut random = fastrand::Rng::with_seed(7);
        let stems = ["", "0", "00", "arg", "cst_", "a", "b", "c", "d1_", "1234567"];
        let name = |_| {
            format!(
                "{}{}",
                stems[random.usize(..stems.len())],
                ["", &random.usize(..400).to_string()][random.usize(..9).min(1)]
            )
        };
        let written: Vec<String> = (0..4000).map(name).collect();
        let mut names = ValueNames::default();
        let mut plain = HashMap::new();
        let start = |run: Option<IndexRun>| run.map(|run| run.start as usize);
        for (value, name) in written.iter().enumerate() {
            assert_eq!(start(names.get(name)), plain.get(name).copied(), "%{name}");
            let run = (value % 5 != 0).then(|| IndexRun::new(value, value + 1));
            let before = if run.is_some() { plain.insert(name, value) } else { plain.remove(name) };
            assert_eq!(start(names.set(name, run)), before, "%{name}");
        }
    }
}
