//! A list of tables, read as far as it is sound.

use crate::import::Damage;
use crate::import::flatbuffer::Table;

/// Past so many damaged entries, a list is taken for noise.
const MOST_DAMAGED: usize = 200;

/// A list whose entries are each sound or damaged.
pub(super) struct Salvaged<T> {
    kind: &'static str,
    /// For the damage of an index that is out of range.
    owner: Damage,
    pub entries: Vec<Result<T, Damage>>,
    /// Why the entries after these were not read.
    pub rest: Option<Damage>,
}

impl<T> Salvaged<T> {
    pub(super) fn read<'a>(
        owner: Table<'a>,
        slot: u16,
        kind: &'static str,
        mut read: impl FnMut(usize, Table<'a>) -> Result<T, Damage>,
    ) -> Self {
        let mut list = Self { kind, owner: owner.damage(""), entries: Vec::new(), rest: None };
        let tables = match owner.each_table(slot) {
            Ok(tables) => tables,
            Err(damage) => return Self { rest: Some(damage.within(format_args!("the list of {kind}s"))), ..list },
        };
        let mut damaged = 0;
        for (index, table) in tables.enumerate() {
            match table.and_then(|table| read(index, table)) {
                Ok(entry) => list.entries.push(Ok(entry)),
                Err(damage) if damaged == MOST_DAMAGED => {
                    return Self { rest: Some(damage.within(format_args!("the {kind}s from {index} on"))), ..list };
                }
                Err(damage) => {
                    damaged += 1;
                    list.entries.push(Err(damage.within(format_args!("{kind} {index}"))));
                }
            }
        }
        list
    }

    pub(super) fn get(&self, index: impl Into<i64>) -> Result<&T, Damage> {
        let index = index.into();
        match usize::try_from(index).ok().and_then(|index| self.entries.get(index)) {
            Some(entry) => entry.as_ref().map_err(Damage::clone),
            None => Err(self.rest.clone().unwrap_or_else(|| {
                Damage::new(
                    self.owner.at,
                    format_args!("there is no {} {index} among {}", self.kind, self.entries.len()),
                )
            })),
        }
    }

    pub(super) fn sound(&self) -> impl Iterator<Item = &T> {
        self.entries.iter().flatten()
    }

    pub(super) fn damages(&self) -> impl Iterator<Item = &Damage> {
        self.entries.iter().filter_map(|entry| entry.as_ref().err()).chain(&self.rest)
    }
}
