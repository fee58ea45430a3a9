//! The numbers and strings that bytecode is made of. No read passes the end of its part of the file.

use std::cell::{Cell, OnceCell};
use std::hash::Hasher;

use rustc_hash::FxHasher;

use crate::import::Damage;
use crate::source::{ByteRange, Packing, StoredValues};

const PAGE_BYTES: u64 = 1 << 14;
const MOST_SHOWN_BYTES: u64 = 64;

/// A file that is loaded a page at a time, so that the weights between its other parts are never read.
pub(super) struct Pages {
    file: ByteRange,
    pages: Vec<OnceCell<Vec<u8>>>,
    loaded_bytes: Cell<u64>,
}

impl Pages {
    pub(super) fn new(file: &ByteRange) -> Self {
        let pages = vec![OnceCell::new(); file.len().div_ceil(PAGE_BYTES) as usize];
        Self { file: file.clone(), pages, loaded_bytes: Cell::new(0) }
    }

    pub(super) fn reader(&self) -> ByteReader<'_> {
        ByteReader { pages: self, at: 0, end: self.file.len() }
    }

    pub(super) fn loaded_bytes(&self) -> u64 {
        self.loaded_bytes.get()
    }

    /// The rest of the page that holds this byte.
    fn from(&self, at: u64) -> std::io::Result<&[u8]> {
        let cell = &self.pages[(at / PAGE_BYTES) as usize];
        let page = match cell.get() {
            Some(page) => page,
            None => {
                let page = self.file.read_at_most(at - at % PAGE_BYTES, PAGE_BYTES as usize)?.into_owned();
                self.loaded_bytes.update(|bytes| bytes + page.len() as u64);
                cell.get_or_init(|| page)
            }
        };
        Ok(&page[(at % PAGE_BYTES) as usize..])
    }
}

#[derive(Clone, Copy)]
pub(super) struct ByteReader<'a> {
    pages: &'a Pages,
    at: u64,
    end: u64,
}

impl ByteReader<'_> {
    /// How many bytes are left.
    pub(super) fn len(&self) -> u64 {
        self.end - self.at
    }

    pub(super) fn is_empty(&self) -> bool {
        self.at == self.end
    }

    pub(super) fn damage(&self, cause: impl ToString) -> Damage {
        Damage::new(self.pages.file.start() + self.at, cause)
    }

    pub(super) fn expect_end(&self) -> Result<(), Damage> {
        if self.is_empty() { Ok(()) } else { Err(self.damage(format_args!("{} bytes are left over", self.len()))) }
    }

    /// Splits off the next bytes without reading them.
    pub(super) fn take(&mut self, length: u64) -> Result<Self, Damage> {
        if length > self.len() {
            return Err(self.damage(format_args!("the data ends {} bytes early", length - self.len())));
        }
        self.at += length;
        Ok(Self { at: self.at - length, end: self.at, ..*self })
    }

    /// Splits off bytes that their count precedes.
    pub(super) fn blob(&mut self) -> Result<Self, Damage> {
        let length = self.varint()?;
        self.take(length)
    }

    /// Reads an alignment, and gives how many bytes of padding follow it.
    pub(super) fn padding(&mut self) -> Result<u64, Damage> {
        let alignment = self.varint()?;
        if !alignment.is_power_of_two() {
            return Err(self.damage(format_args!("the alignment {alignment} is no power of two")));
        }
        Ok(self.at.wrapping_neg() % alignment)
    }

    /// The bytes that are left, unread.
    pub(super) fn range(self) -> ByteRange {
        self.pages.file.slice(self.at, self.len()).expect("a reader stays within its file")
    }

    /// The bytes that are left.
    pub(super) fn bytes(mut self) -> Result<Vec<u8>, Damage> {
        let mut bytes = Vec::new();
        while !self.is_empty() {
            let page = self.pages.from(self.at).map_err(|cause| self.damage(cause))?;
            let length = self.len().min(page.len() as u64);
            bytes.extend_from_slice(&page[..length as usize]);
            self.at += length;
        }
        Ok(bytes)
    }

    /// The bytes that are left in hex, or their hash if they are many, so that unread things do not all look alike.
    pub(super) fn digest(self) -> Result<String, Damage> {
        if self.len() <= MOST_SHOWN_BYTES {
            return Ok(format!("\"0x{}\"", faster_hex::hex_string_upper(&self.bytes()?)));
        }
        let mut hasher = FxHasher::default();
        for chunk in StoredValues::new(self.range(), Packing::Whole).chunks() {
            hasher.write(&chunk.map_err(|cause| self.damage(cause))?);
        }
        Ok(format!("\"{} bytes with the hash {:016X}\"", self.len(), hasher.finish()))
    }

    pub(super) fn byte(&mut self) -> Result<u8, Damage> {
        let byte = self.take(1)?;
        Ok(self.pages.from(byte.at).map_err(|cause| byte.damage(cause))?[0])
    }

    pub(super) fn boolean(&mut self) -> Result<bool, Damage> {
        Ok(self.byte()? != 0)
    }

    /// The trailing zeros of the first byte count the bytes that follow it.
    pub(super) fn varint(&mut self) -> Result<u64, Damage> {
        let first = self.byte()?;
        let more = first.trailing_zeros();
        let mut bits = u128::from(first);
        for index in 1..=more {
            bits |= u128::from(self.byte()?) << (8 * index);
        }
        Ok((bits >> (more + 1).min(8)) as u64)
    }

    pub(super) fn signed(&mut self) -> Result<i64, Damage> {
        let zigzag = self.varint()?;
        Ok((zigzag >> 1) as i64 ^ -((zigzag & 1) as i64))
    }

    pub(super) fn double(&mut self) -> Result<f64, Damage> {
        Ok(f64::from_bits(self.signed()? as u64))
    }

    /// A number whose lowest bit is a flag.
    pub(super) fn flagged(&mut self) -> Result<(u64, bool), Damage> {
        let number = self.varint()?;
        Ok((number >> 1, number & 1 == 1))
    }

    /// A number that is there if its flag is set.
    pub(super) fn optional(&mut self) -> Result<Option<u64>, Damage> {
        let (number, is_there) = self.flagged()?;
        Ok(is_there.then_some(number))
    }

    /// Checks a count of things that follow, each of which takes a byte at least.
    pub(super) fn fitting(&self, count: u64) -> Result<usize, Damage> {
        if count > self.len() {
            return Err(self.damage(format_args!("{count} items cannot fit in the {} bytes left", self.len())));
        }
        Ok(count as usize)
    }

    pub(super) fn count(&mut self) -> Result<usize, Damage> {
        let count = self.varint()?;
        self.fitting(count)
    }

    pub(super) fn list<T, E: From<Damage>>(
        &mut self,
        mut item: impl FnMut(&mut Self) -> Result<T, E>,
    ) -> Result<Vec<T>, E> {
        (0..self.count()?).map(|_| item(self)).collect()
    }

    pub(super) fn signed_list(&mut self) -> Result<Vec<i64>, Damage> {
        self.list(Self::signed)
    }

    /// The item of a table that `index` names.
    pub(super) fn pick<'t, T>(&self, table: &'t [T], index: u64, what: &str) -> Result<&'t T, Damage> {
        let item = usize::try_from(index).ok().and_then(|index| table.get(index));
        item.ok_or_else(|| self.damage(format_args!("there is no {what} {index}, as only {} were found", table.len())))
    }

    /// Reads an index, and gives the item of a table that it names.
    pub(super) fn item<'t, T>(&mut self, table: &'t [T], what: &str) -> Result<&'t T, Damage> {
        let index = self.varint()?;
        self.pick(table, index, what)
    }
}
