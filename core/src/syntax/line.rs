//! Takes a line apart into its value names, its location, and the skeleton that is left. Reads no grammar.

use super::cursor::TextCursor;
use crate::source::Span;

/// Longer lines hold constants or per-axis scales, which seldom repeat.
const LONGEST: usize = 768;
const LOCATION: &[u8] = b" loc(";

pub(super) struct SplitLine {
    /// The text without the names, and up to the `(` of a location.
    skeleton: [u8; LONGEST],
    skeleton_length: usize,
    pub names: Vec<Span>,
    /// Where the text before the location ends.
    pub body_end: usize,
    pub end: usize,
}

impl Default for SplitLine {
    fn default() -> Self {
        Self { skeleton: [0; LONGEST], skeleton_length: 0, names: Vec::new(), body_end: 0, end: 0 }
    }
}

/// Copies up to a `%` or a line break, and that too. Gives its place, unless either slice is about to end.
/// Over such short pieces, calls of `memchr` and `memcpy` cost more than they save.
#[inline]
fn copy_piece(mut from: &[u8], mut to: &mut [u8]) -> Option<usize> {
    let mut copied = 0;
    while let (Some((chunk, unread)), Some((room, free))) = (from.split_first_chunk::<16>(), to.split_first_chunk_mut())
    {
        *room = *chunk;
        // In this form it compiles to a few vector instructions.
        let stops = u128::from_le_bytes(chunk.map(|byte| if (byte == b'%') | (byte == b'\n') { 0xff } else { 0 }));
        if stops != 0 {
            return Some(copied + stops.trailing_zeros() as usize / 8);
        }
        from = unread;
        to = free;
        copied += 16;
    }
    None
}

impl SplitLine {
    /// False unless the rest of the line is short and the next starts with a value: no form can then go on past it.
    pub(super) fn take_apart(&mut self, cursor: &TextCursor<'_>) -> bool {
        let bytes = cursor.text.as_bytes();
        let mut piece_start = cursor.at;
        let mut last_piece = 0;
        self.names.clear();
        let line_break = loop {
            let Some(length) = copy_piece(&bytes[piece_start..], &mut self.skeleton[last_piece..]) else {
                return false;
            };
            let stop = piece_start + length;
            if bytes[stop] == b'\n' {
                break stop;
            }
            piece_start = cursor.name_end_from(stop + 1);
            if piece_start == stop + 1 {
                return false;
            }
            self.names.push(Span::new(stop + 1, piece_start));
            last_piece += length + 1;
        };
        let piece = bytes[piece_start..line_break].trim_ascii_end();
        let is_location = |window| window == LOCATION;
        let location = piece.ends_with(b")").then(|| piece.windows(LOCATION.len()).rposition(is_location)).flatten();
        self.skeleton_length = last_piece + location.map_or(piece.len(), |at| at + LOCATION.len());
        self.body_end = piece_start + location.unwrap_or(piece.len());
        self.end = piece_start + piece.len();
        bytes[line_break..].trim_ascii_start().starts_with(b"%")
    }

    pub(super) fn skeleton(&self) -> &[u8] {
        &self.skeleton[..self.skeleton_length]
    }

    /// The inside of the `loc(…)` that ends the line; empty if there is none.
    pub(super) fn location(&self) -> Span {
        match self.body_end == self.end {
            true => Span::default(),
            false => Span::new(self.body_end + LOCATION.len(), self.end - 1),
        }
    }
}
