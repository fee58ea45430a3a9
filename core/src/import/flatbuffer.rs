//! Reads FlatBuffers by slot number, a page at a time. Knows no schema, and trusts no count or offset.

use std::cell::{Cell, RefCell};

use rustc_hash::FxHashMap;

use super::Damage;
use crate::source::ByteRange;

const PAGE_BYTES: u64 = 1 << 12;
const MOST_PAGES: usize = 1 << 12;
/// A damaged count in a huge file may still lie within it.
const MOST_ITEMS: u64 = 1 << 26;
/// Lists may be shared, so that a small file could be read for ever. No sound one is read this many times over.
const MOST_REREADING: u64 = 16;

pub(crate) trait Scalar: Copy + Default {
    fn from_le(bytes: &[u8]) -> Self;
}

macro_rules! scalars {
    ($($ty:ty),*) => {$(
        impl Scalar for $ty {
            fn from_le(bytes: &[u8]) -> Self {
                bytes.try_into().map_or_else(|_| Self::default(), Self::from_le_bytes)
            }
        }
    )*};
}

scalars!(u8, i8, u16, i16, u32, i32, u64, i64, f32, f64);

impl Scalar for bool {
    fn from_le(bytes: &[u8]) -> Self {
        bytes != [0]
    }
}

pub(crate) struct Flatbuffer {
    bytes: ByteRange,
    pages: RefCell<FxHashMap<u64, Vec<u8>>>,
    /// How many more bytes of lists and strings may be read.
    allowance: Cell<u64>,
}

impl Flatbuffer {
    pub(crate) fn new(bytes: ByteRange) -> Self {
        let allowance = Cell::new(bytes.len().saturating_mul(MOST_REREADING).max(1 << 16));
        Self { bytes, pages: RefCell::default(), allowance }
    }

    pub(crate) fn root(&self) -> Result<Table<'_>, Damage> {
        self.table(self.follow(0)?)
    }

    fn damage(&self, at: u64, cause: impl ToString) -> Damage {
        Damage::new(self.bytes.start() + at, cause)
    }

    fn past_end(&self, at: u64, what: impl std::fmt::Display) -> Damage {
        let end = self.bytes.start() + self.bytes.len();
        self.damage(at, format_args!("{what} past the end at byte {end}: the file is cut off or damaged"))
    }

    fn with_bytes<T>(&self, at: u64, length: u64, read: impl FnOnce(&[u8]) -> T) -> Result<T, Damage> {
        if at + length > self.bytes.len() {
            return Err(self.past_end(at, "a value lies"));
        }
        let load = |at, length: u64| self.bytes.read_at_most(at, length as usize).map_err(|io| self.damage(at, io));
        let within = at % PAGE_BYTES;
        if within + length > PAGE_BYTES {
            return Ok(read(&load(at, length)?));
        }
        let start = at - within;
        let mut pages = self.pages.borrow_mut();
        if !pages.contains_key(&start) {
            if pages.len() == MOST_PAGES {
                pages.clear();
            }
            pages.insert(start, load(start, PAGE_BYTES)?.into_owned());
        }
        Ok(read(&pages[&start][within as usize..][..length as usize]))
    }

    fn scalar<T: Scalar>(&self, at: u64) -> Result<T, Damage> {
        self.with_bytes(at, size_of::<T>() as u64, T::from_le)
    }

    /// Offsets only lead forwards, so they make no cycle.
    fn follow(&self, at: u64) -> Result<u64, Damage> {
        let target = at + u64::from(self.scalar::<u32>(at)?);
        if target == at {
            Err(self.damage(at, "an offset is zero"))
        } else if target + 4 > self.bytes.len() {
            Err(self.past_end(at, "an offset leads"))
        } else {
            Ok(target)
        }
    }

    fn table(&self, at: u64) -> Result<Table<'_>, Damage> {
        let vtable = at.checked_add_signed(-i64::from(self.scalar::<i32>(at)?));
        let vtable = vtable.ok_or_else(|| self.damage(at, "a table's list of fields lies before the start"))?;
        if vtable + 4 > self.bytes.len() {
            return Err(self.past_end(at, "a table's list of fields lies"));
        }
        let vtable_bytes: u16 = self.scalar(vtable)?;
        if vtable_bytes < 4 || !vtable_bytes.is_multiple_of(2) {
            return Err(self.damage(vtable, "a table's list of fields is damaged"));
        }
        Ok(Table { buffer: self, at, vtable, slots: vtable_bytes / 2 - 2 })
    }

    /// The start and count of the items of the list that the offset at `at` leads to.
    fn list(&self, at: u64, item_bytes: u64) -> Result<(u64, u64), Damage> {
        let list = self.follow(at)?;
        let count = u64::from(self.scalar::<u32>(list)?);
        if list + 4 + count * item_bytes > self.bytes.len() {
            return Err(self.past_end(list, format_args!("a list of {count} items runs")));
        }
        Ok((list + 4, count))
    }

    /// The same, for a list whose items will be read.
    fn list_to_read(&self, at: u64, item_bytes: u64) -> Result<(u64, u64), Damage> {
        let (start, count) = self.list(at, item_bytes)?;
        if count > MOST_ITEMS {
            return Err(self.damage(start - 4, format_args!("a list has {count} items, more than any sound one")));
        }
        let left = self.allowance.get().checked_sub(count * item_bytes);
        self.allowance.set(left.unwrap_or(0));
        left.map(|_| (start, count)).ok_or_else(|| self.damage(at, "its lists overlap, far more than in a sound file"))
    }

    fn string(&self, at: u64) -> Result<String, Damage> {
        let (start, count) = self.list_to_read(at, 1)?;
        self.with_bytes(start, count, |bytes| String::from_utf8_lossy(bytes).into_owned())
    }
}

/// Absent lists are empty.
#[derive(Clone, Copy)]
pub(crate) struct Table<'a> {
    buffer: &'a Flatbuffer,
    at: u64,
    vtable: u64,
    slots: u16,
}

impl<'a> Table<'a> {
    /// Something that is wrong with what this table holds.
    pub(crate) fn damage(self, cause: impl ToString) -> Damage {
        self.buffer.damage(self.at, cause)
    }

    /// Stands for an absent table, all of whose fields have their defaults.
    pub(crate) fn emptied(self) -> Self {
        Self { slots: 0, ..self }
    }

    /// One more than the last slot that may be filled.
    pub(crate) fn slots(self) -> u16 {
        self.slots
    }

    fn field(self, slot: u16) -> Result<Option<u64>, Damage> {
        if slot >= self.slots {
            return Ok(None);
        }
        let offset: u16 = self.buffer.scalar(self.vtable + 4 + 2 * u64::from(slot))?;
        Ok((offset != 0).then_some(self.at + u64::from(offset)))
    }

    pub(crate) fn has(self, slot: u16) -> Result<bool, Damage> {
        Ok(self.field(slot)?.is_some())
    }

    pub(crate) fn scalar<T: Scalar>(self, slot: u16) -> Result<Option<T>, Damage> {
        self.field(slot)?.map(|at| self.buffer.scalar(at)).transpose()
    }

    /// A scalar whose default is zero.
    pub(crate) fn get<T: Scalar>(self, slot: u16) -> Result<T, Damage> {
        Ok(self.scalar(slot)?.unwrap_or_default())
    }

    pub(crate) fn table(self, slot: u16) -> Result<Option<Self>, Damage> {
        self.field(slot)?.map(|at| self.buffer.table(self.buffer.follow(at)?)).transpose()
    }

    pub(crate) fn string(self, slot: u16) -> Result<Option<String>, Damage> {
        self.field(slot)?.map(|at| self.buffer.string(at)).transpose()
    }

    /// A list of bytes or a string, which is not read.
    pub(crate) fn bytes(self, slot: u16) -> Result<Option<ByteRange>, Damage> {
        let list = self.field(slot)?.map(|at| self.buffer.list(at, 1)).transpose()?;
        Ok(list.and_then(|(start, count)| self.buffer.bytes.slice(start, count)))
    }

    pub(crate) fn scalars<T: Scalar>(self, slot: u16) -> Result<Vec<T>, Damage> {
        let Some(at) = self.field(slot)? else { return Ok(Vec::new()) };
        let width = size_of::<T>();
        let (start, count) = self.buffer.list_to_read(at, width as u64)?;
        self.buffer.with_bytes(start, count * width as u64, |bytes| bytes.chunks(width).map(T::from_le).collect())
    }

    /// Where each offset of a list stands.
    fn offsets(self, slot: u16) -> Result<impl ExactSizeIterator<Item = u64>, Damage> {
        let (start, count) = self.field(slot)?.map_or(Ok((0, 0)), |at| self.buffer.list_to_read(at, 4))?;
        Ok((0..count as usize).map(move |index| start + 4 * index as u64))
    }

    /// For a reader that goes on after a damaged table.
    pub(crate) fn each_table(self, slot: u16) -> Result<impl ExactSizeIterator<Item = Result<Self, Damage>>, Damage> {
        Ok(self.offsets(slot)?.map(move |at| self.buffer.table(self.buffer.follow(at)?)))
    }

    pub(crate) fn tables(self, slot: u16) -> Result<Vec<Self>, Damage> {
        self.each_table(slot)?.collect()
    }

    pub(crate) fn strings(self, slot: u16) -> Result<Vec<String>, Damage> {
        self.offsets(slot)?.map(|at| self.buffer.string(at)).collect()
    }
}
