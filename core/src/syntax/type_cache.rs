//! Types by their text as written, so that each is read and stored once.

use rustc_hash::FxHashMap;

use crate::ir::Type;

/// How far to look ahead for the end of a known type.
const MOST_LOOKAHEAD: usize = 160;
const RECENT_BITS: u32 = 7;

#[derive(Default)]
pub(super) struct TypeCache<'a> {
    pub by_text: FxHashMap<&'a str, Type>,
    /// Indexed by the bytes after `tensor<`, which finds most types without a scan for their end.
    recent: Vec<Option<(&'a str, Type)>>,
}

impl<'a> TypeCache<'a> {
    /// The known type that `text` starts with, and its length, if it ends at its first or second `>`.
    pub(super) fn at_start_of(&mut self, text: &'a str) -> Option<(Type, usize)> {
        let bytes = text.as_bytes();
        let telling =
            bytes.get("tensor<".len()..).and_then(<[u8]>::first_chunk).map_or(0, |&eight| u64::from_le_bytes(eight));
        let slot = (telling.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - RECENT_BITS)) as usize;
        if let Some(Some((known, ty))) = self.recent.get(slot)
            && text.starts_with(known)
        {
            return Some((ty.clone(), known.len()));
        }
        let ends = memchr::memchr_iter(b'>', &bytes[..bytes.len().min(MOST_LOOKAHEAD)]);
        let (&known, ty) = ends.take(2).find_map(|end| self.by_text.get_key_value(&text[..=end]))?;
        self.recent.resize(1 << RECENT_BITS, None);
        self.recent[slot] = Some((known, ty.clone()));
        Some((ty.clone(), known.len()))
    }
}
