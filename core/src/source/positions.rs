//! Maps offsets in the clean text to lines and columns of the file as given.

use std::sync::OnceLock;

use super::Span;

/// Both count from 1; columns count characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

/// From `offset` on, the clean text runs in step with the original from this line and column.
#[derive(Clone, Copy)]
struct Anchor {
    offset: u32,
    line: u32,
    column: u32,
}

/// Characters are counted once per this many bytes, so a column on a huge line costs no more than a chunk.
const CHUNK: usize = 1 << 12;

#[derive(Default)]
pub(super) struct Positions {
    anchors: Vec<Anchor>,
    line_starts: OnceLock<Vec<u32>>,
    chars_before_chunk: OnceLock<Vec<u32>>,
}

fn count_chars(bytes: &[u8]) -> usize {
    bytes.iter().filter(|&&byte| byte & 0xC0 != 0x80).count()
}

impl Positions {
    pub(super) fn anchor(&mut self, offset: usize, at: Position) {
        self.anchors.push(Anchor { offset: offset as u32, line: at.line as u32, column: at.column as u32 });
    }

    /// Notes that `span` of another text now stands at `offset`.
    pub(super) fn append(&mut self, offset: usize, other: &Positions, text: &str, span: Span) {
        self.anchor(offset, other.position(text, span.start()));
        let first = other.anchors.partition_point(|anchor| anchor.offset as usize <= span.start());
        let inside = other.anchors[first..].iter().take_while(|anchor| (anchor.offset as usize) < span.end());
        let moved = |anchor: &Anchor| (anchor.offset as usize - span.start() + offset) as u32;
        self.anchors.extend(inside.map(|anchor| Anchor { offset: moved(anchor), ..*anchor }));
    }

    /// For when the text has grown.
    pub(super) fn forget_lines(&mut self) {
        *self = Self { anchors: std::mem::take(&mut self.anchors), ..Self::default() };
    }

    pub(super) fn line_starts(&self, text: &str) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let breaks = memchr::memchr_iter(b'\n', text.as_bytes());
            std::iter::once(0).chain(breaks.map(|at| at as u32 + 1)).collect()
        })
    }

    /// Each line with its line break.
    pub(super) fn lines<'a>(&'a self, text: &'a str) -> impl Iterator<Item = &'a str> {
        let ends = self.line_starts(text)[1..].iter().map(|&end| end as usize).chain([text.len()]);
        ends.scan(0, |start, end| Some(&text[std::mem::replace(start, end)..end]))
    }

    fn row(&self, text: &str, offset: usize) -> usize {
        self.line_starts(text).partition_point(|&start| start as usize <= offset) - 1
    }

    fn anchor_before(&self, offset: usize) -> Anchor {
        let after = self.anchors.partition_point(|anchor| anchor.offset as usize <= offset);
        after.checked_sub(1).map_or(Anchor { offset: 0, line: 1, column: 1 }, |index| self.anchors[index])
    }

    fn chars_between(&self, text: &[u8], start: usize, end: usize) -> usize {
        if end - start <= 2 * CHUNK {
            return count_chars(&text[start..end]);
        }
        let sums = self.chars_before_chunk.get_or_init(|| {
            let totals = text.chunks(CHUNK).scan(0, |total, chunk| {
                *total += count_chars(chunk) as u32;
                Some(*total)
            });
            std::iter::once(0).chain(totals).collect()
        });
        let before = |at: usize| sums[at / CHUNK] as usize + count_chars(&text[at - at % CHUNK..at]);
        before(end) - before(start)
    }

    pub(super) fn line(&self, text: &str, offset: usize) -> usize {
        let anchor = self.anchor_before(offset);
        anchor.line as usize + self.row(text, offset) - self.row(text, anchor.offset as usize)
    }

    pub(super) fn position(&self, text: &str, offset: usize) -> Position {
        let offset = offset.min(text.len());
        let anchor = self.anchor_before(offset);
        let row_start = self.line_starts(text)[self.row(text, offset)];
        let (from, column) = if anchor.offset >= row_start { (anchor.offset, anchor.column) } else { (row_start, 1) };
        let column = column as usize + self.chars_between(text.as_bytes(), from as usize, offset);
        Position { line: self.line(text, offset), column }
    }
}
