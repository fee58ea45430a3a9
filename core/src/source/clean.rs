//! Undoes what terminals, loggers and Python do to IR, and remembers where each piece came from.

use std::borrow::Cow;

use anstream::adapter::strip_str;

use super::log_lines::{Interleaving, prefix_length};
use super::positions::{Position, Positions};

/// A no-break space, and a byte-order mark where files were joined.
const ODD_SPACES: [char; 2] = ['\u{a0}', '\u{feff}'];

fn has_escaped_breaks(text: &str) -> bool {
    memchr::memchr_iter(b'\\', text.as_bytes())
        .any(|at| matches!(text.as_bytes()[at + 1..], [b'n', ..] | [b'0', b'A', ..]))
}

/// The inside of the Python, JSON or MLIR string on this line, if that string is a module with escaped line breaks.
fn quoted_module(line: &str) -> Option<std::ops::Range<usize>> {
    let head = &line[..line.floor_char_boundary(160)];
    let lead = head.trim_start();
    if lead.starts_with(['%', '#', '!', '/', '^', '}']) {
        return None;
    }
    let is_start = |at: usize| {
        let inside = line[at + 1..].trim_start_matches("\\n").trim_start_matches("\\0A").trim_start();
        let starts = ["module ", "module{", "func.func ", "func @", "#loc", "\\\"builtin.module", "\"builtin.module"];
        inside.starts_with("HloModule ") || starts.iter().any(|start| inside.starts_with(start))
    };
    let (open, quote) = head.match_indices(['\'', '"']).find(|&(at, _)| is_start(at))?;
    // An op that carries a module in a string attribute is IR already.
    if super::starts_op(lead) && !lead.starts_with(['\'', '"']) || head[..open].contains("\"(") {
        return None;
    }
    let close = line.rfind(quote).filter(|&close| close > open).unwrap_or(line.trim_end().len());
    has_escaped_breaks(&line[open..close]).then_some(open + 1..close)
}

/// Copies pieces of the original, and drops an anchor wherever the copy leaves it.
struct Rewriter<'a> {
    out: String,
    positions: Positions,
    rest: &'a str,
    at: Position,
}

impl<'a> Rewriter<'a> {
    fn skip_unanchored(&mut self, length: usize) -> &'a str {
        let (piece, rest) = self.rest.split_at(length);
        self.rest = rest;
        self.at.column += piece.chars().count();
        piece
    }

    fn keep(&mut self, length: usize) {
        let piece = self.skip_unanchored(length);
        self.out.push_str(piece);
    }

    fn replace(&mut self, length: usize, with: &str) {
        if length > 0 {
            self.skip_unanchored(length);
            self.insert(with);
        }
    }

    /// Puts in text that the original lacks.
    fn insert(&mut self, text: &str) {
        self.out.push_str(text);
        self.positions.anchor(self.out.len(), self.at);
    }

    /// Takes the rest of the line, less its first `skip` visible bytes and all that is invisible.
    fn keep_visible(&mut self, mut skip: usize) {
        let ending = usize::from(self.rest.ends_with('\n'));
        for piece in visible_pieces(&self.rest[..self.rest.len() - ending]) {
            let skipped = piece.floor_char_boundary(skip);
            self.replace(piece.as_ptr().addr() - self.rest.as_ptr().addr() + skipped, "");
            skip = skip.saturating_sub(piece.len());
            self.keep_with_plain_spaces(&piece[skipped..]);
        }
        self.replace(self.rest.len() - ending, "");
        self.keep(ending);
    }

    fn keep_with_plain_spaces(&mut self, mut piece: &str) {
        let is_plain = piece.is_ascii();
        while !is_plain && let Some((before, after)) = piece.split_once(ODD_SPACES) {
            self.keep(before.len());
            let odd = &piece[before.len()..piece.len() - after.len()];
            self.replace(odd.len(), if odd == "\u{a0}" { " " } else { "" });
            piece = after;
        }
        self.keep(piece.len());
    }

    fn keep_unescaped(&mut self, inside: std::ops::Range<usize>) {
        let after = self.rest.len() - inside.end;
        let ending = if self.rest.ends_with('\n') { "\n" } else { "" };
        self.replace(inside.start, "");
        while self.rest.len() > after {
            let body = &self.rest[..self.rest.len() - after];
            let plain = body.find('\\').unwrap_or(body.len());
            self.keep(plain);
            match body.as_bytes().get(plain..).unwrap_or_default() {
                [_, b'0', b'A', ..] => self.replace(3, "\n"),
                [_, b'2', b'2', ..] => self.replace(3, "\""),
                [_, b'n', ..] => self.replace(2, "\n"),
                [_, b't', ..] => self.replace(2, "\t"),
                [_, b'r', ..] => self.replace(2, ""),
                [_, b'\\' | b'\'' | b'"', ..] => self.replace(2, &body[plain + 1..plain + 2]),
                [_, ..] => self.keep(1),
                [] => {}
            }
        }
        self.replace(after - ending.len(), "");
        self.keep(ending.len());
    }
}

fn has_controls(text: &str) -> bool {
    memchr::memchr2(0x1b, 0, text.as_bytes()).is_some()
}

/// The parts of a line between its terminal escapes and NULs.
fn visible_pieces(line: &str) -> impl Iterator<Item = &str> {
    let (plain, coloured) = if has_controls(line) { (None, line) } else { (Some(line), "") };
    plain.into_iter().chain(strip_str(coloured))
}

fn has_only_carriage_returns(text: &str) -> bool {
    !text.contains('\n') && text.contains('\r')
}

pub(super) fn is_needed<'a>(text: &str, mut lines: impl Iterator<Item = &'a str>) -> bool {
    // Most texts have no escape of any kind, and one pass shows it.
    let odd = &text[memchr::memchr3(0x1b, 0, b'\\', text.as_bytes()).unwrap_or(text.len())..];
    let may_quote = has_escaped_breaks(odd);
    has_only_carriage_returns(text)
        || has_controls(odd)
        || !text.is_ascii() && text.contains(ODD_SPACES)
        || lines.any(|line| prefix_length(line) > 0 || may_quote && quoted_module(line).is_some())
}

pub(super) fn clean(mut text: String) -> (String, Positions) {
    if has_only_carriage_returns(&text) {
        text = text.replace('\r', "\n");
    }
    let out = String::with_capacity(text.len());
    let at = Position { line: 1, column: 1 };
    let mut rewriter = Rewriter { out, positions: Positions::default(), rest: "", at };
    // After plain IR, a module in double quotes is the value of an attribute.
    let mut follows_op = false;
    let mut interleaving = Interleaving::default();
    for (index, line) in text.split_inclusive('\n').enumerate() {
        rewriter.rest = line;
        rewriter.at = Position { line: index + 1, column: 1 };
        let start = rewriter.out.len();
        if let Some(inside) = quoted_module(line).filter(|inside| !follows_op || line[..inside.start].ends_with('\'')) {
            rewriter.keep_unescaped(inside);
            continue;
        }
        let visible: Cow<str> = if has_controls(line) { visible_pieces(line).collect() } else { line.into() };
        let (prefix, message) = visible.split_at(prefix_length(&visible));
        if interleaving.is_aside(prefix, message) {
            rewriter.insert("// ");
        }
        rewriter.keep_visible(prefix.len());
        follows_op = follows_op || super::starts_op(rewriter.out[start..].trim_ascii());
    }
    (rewriter.out, rewriter.positions)
}
