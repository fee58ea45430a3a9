//! Reads FlexBuffers, the schemaless format of custom options. The `flexbuffers` crate panics on damaged ones.

const MOST_NESTED: usize = 32;
/// Values may be shared, so that a small buffer could be read for ever.
const MOST_REREADING: usize = 16;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum FlexValue<'a> {
    Null,
    Bool(bool),
    /// Unsigned values past `i64::MAX` wrap.
    Int(i64),
    Float(f64),
    /// A string, a key or a blob.
    Bytes(&'a [u8]),
    List(Vec<FlexValue<'a>>),
    Map(Vec<(&'a [u8], FlexValue<'a>)>),
}

impl FlexValue<'_> {
    /// The number or boolean under a key of a map.
    pub(crate) fn number(&self, key: &str) -> Option<f64> {
        let Self::Map(entries) = self else { return None };
        match entries.iter().find(|(name, _)| *name == key.as_bytes())?.1 {
            Self::Bool(value) => Some(value.into()),
            Self::Int(value) => Some(value as f64),
            Self::Float(value) => Some(value),
            _ => None,
        }
    }
}

/// `None` for bytes that are damaged, or no FlexBuffer.
pub(crate) fn read(bytes: &[u8]) -> Option<FlexValue<'_>> {
    let (rest, &[packed_type, width]) = bytes.split_last_chunk()?;
    let slot = rest.len().checked_sub(width.into())?;
    FlexReader { bytes, allowance: bytes.len() * MOST_REREADING }.value(slot, width.into(), packed_type, 0)
}

mod kind {
    pub(super) const NULL: u8 = 0;
    pub(super) const INT: u8 = 1;
    pub(super) const UINT: u8 = 2;
    pub(super) const FLOAT: u8 = 3;
    pub(super) const KEY: u8 = 4;
    pub(super) const STRING: u8 = 5;
    pub(super) const INDIRECT_INT: u8 = 6;
    pub(super) const INDIRECT_FLOAT: u8 = 8;
    pub(super) const MAP: u8 = 9;
    pub(super) const LIST: u8 = 10;
    pub(super) const INTS: u8 = 11;
    pub(super) const STRINGS: u8 = 15;
    pub(super) const TWO_INTS: u8 = 16;
    pub(super) const FOUR_FLOATS: u8 = 24;
    pub(super) const BLOB: u8 = 25;
    pub(super) const BOOL: u8 = 26;
    pub(super) const BOOLS: u8 = 36;
}

struct FlexReader<'a> {
    bytes: &'a [u8],
    allowance: usize,
}

impl<'a> FlexReader<'a> {
    fn word(&self, at: usize, width: usize) -> Option<u64> {
        let bytes = self.bytes.get(at..)?.get(..width).filter(|_| matches!(width, 1 | 2 | 4 | 8))?;
        Some(super::little_endian(bytes))
    }

    /// The size that stands this many words before `at`.
    fn size_before(&self, at: usize, words: usize, width: usize) -> Option<usize> {
        self.word(at.checked_sub(words * width)?, width)?.try_into().ok()
    }

    /// A slot holds the distance back to its value.
    fn follow(&self, slot: usize, width: usize) -> Option<usize> {
        slot.checked_sub(self.size_before(slot, 0, width)?)
    }

    fn take(&mut self, at: usize, length: usize) -> Option<&'a [u8]> {
        self.allowance = self.allowance.checked_sub(length)?;
        self.bytes.get(at..)?.get(..length)
    }

    fn key(&mut self, at: usize) -> Option<&'a [u8]> {
        self.take(at, self.bytes.get(at..)?.iter().position(|&byte| byte == 0)?)
    }

    /// The low bits of `packed_type` give the width of the slots of the value itself.
    fn value(&mut self, slot: usize, slot_width: usize, packed_type: u8, depth: usize) -> Option<FlexValue<'a>> {
        let word = self.word(slot, slot_width).filter(|_| depth < MOST_NESTED)?;
        let spare = 64 - 8 * slot_width;
        let width = 1 << (packed_type & 3);
        let target = self.follow(slot, slot_width);
        Some(match packed_type >> 2 {
            kind::NULL => FlexValue::Null,
            kind::BOOL => FlexValue::Bool(word != 0),
            kind::INT => FlexValue::Int((word as i64) << spare >> spare),
            kind::UINT => FlexValue::Int(word as i64),
            kind::FLOAT if slot_width == 4 => FlexValue::Float(f32::from_bits(word as u32).into()),
            kind::FLOAT if slot_width == 8 => FlexValue::Float(f64::from_bits(word)),
            kind::KEY => FlexValue::Bytes(self.key(target?)?),
            kind::STRING | kind::BLOB => FlexValue::Bytes(self.take(target?, self.size_before(target?, 1, width)?)?),
            indirect @ kind::INDIRECT_INT..=kind::INDIRECT_FLOAT => {
                self.value(target?, width, (indirect - kind::INDIRECT_INT + kind::INT) << 2, depth)?
            }
            kind::MAP => {
                let values = self.items(target?, width, kind::LIST, depth)?;
                let keys = self.follow(target?.checked_sub(3 * width)?, width)?;
                let key_width = self.size_before(target?, 2, width).filter(|&width| width <= 8)?;
                let entries = values.into_iter().enumerate();
                let entries = entries
                    .map(|(index, value)| Some((self.key(self.follow(keys + index * key_width, key_width)?)?, value)));
                FlexValue::Map(entries.collect::<Option<_>>()?)
            }
            list => FlexValue::List(self.items(target?, width, list, depth)?),
        })
    }

    fn items(&mut self, at: usize, width: usize, list: u8, depth: usize) -> Option<Vec<FlexValue<'a>>> {
        let (count, common) = match list {
            kind::LIST => (self.size_before(at, 1, width)?, None),
            kind::BOOLS => (self.size_before(at, 1, width)?, Some(kind::BOOL)),
            kind::INTS..=kind::STRINGS => {
                // The width of such strings' lengths was never stored, so they are read up to their zero.
                (self.size_before(at, 1, width)?, Some((list - kind::INTS + kind::INT).min(kind::KEY)))
            }
            kind::TWO_INTS..=kind::FOUR_FLOATS => {
                (usize::from(list - kind::TWO_INTS) / 3 + 2, Some((list - kind::TWO_INTS) % 3 + kind::INT))
            }
            _ => return None,
        };
        let types = at + self.take(at, count.checked_mul(width)?)?.len();
        let item = |index| {
            let packed_type = common.map_or_else(|| self.bytes.get(types + index).copied(), |kind| Some(kind << 2))?;
            self.value(at + index * width, width, packed_type, depth + 1)
        };
        (0..count).map(item).collect()
    }
}
