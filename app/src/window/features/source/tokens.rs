//! Cuts one line of MLIR into coloured pieces, folding what is too long to read. Knows no widget and no grammar.

use std::ops::Range;

use super::token_kind::{LONG_BODY, TokenKind};

/// A string longer than this is folded.
const LONG: usize = 96;
/// No line shows more bytes than this.
const MOST_SHOWN: usize = 4000;

/// `unfolded` shows long pieces, as far as there is room.
pub(super) fn split(
    line: &str,
    unfolded: bool,
    is_hlo: bool,
    is_directive: &dyn Fn(&str) -> bool,
) -> Vec<(Range<usize>, TokenKind)> {
    let mut pieces = Vec::new();
    let mut at = 0;
    let mut shown = 0;
    while at < line.len() {
        let special = is_hlo.then(|| super::hlo_tokens::next(&line[..at], &line[at..], unfolded)).flatten();
        let (length, kind) = special.unwrap_or_else(|| next(line, at, unfolded, is_directive));
        let room = line[at..].floor_char_boundary(MOST_SHOWN - shown);
        if kind != TokenKind::Fold && length > room {
            pieces.extend([(at..at + room, kind), (at + room..line.len(), TokenKind::Fold)]);
            break;
        }
        if kind == TokenKind::String && length > LONG && !unfolded {
            let cut = at + line[at..].floor_char_boundary(LONG / 3);
            pieces.extend([(at..cut, kind), (cut..at + length, TokenKind::Fold)]);
        } else {
            pieces.push((at..at + length, kind));
        }
        shown = (shown + length.min(if unfolded { length } else { LONG })).min(MOST_SHOWN);
        at += length;
    }
    pieces
}

fn next(line: &str, at: usize, unfolded: bool, is_directive: &dyn Fn(&str) -> bool) -> (usize, TokenKind) {
    let (before, rest) = line.split_at(at);
    if let Some(length) = long_body(before, rest).filter(|_| !unfolded) {
        return (length, TokenKind::Fold);
    }
    let name = |from: usize| {
        from + rest[from..]
            .find(|c: char| !(c.is_ascii_alphanumeric() || "_$.".contains(c)))
            .unwrap_or(rest.len() - from)
    };
    match rest.as_bytes()[0] {
        b'/' if rest.starts_with("//") => {
            (rest.len(), if is_directive(rest) { TokenKind::Directive } else { TokenKind::Comment })
        }
        b'"' => match string_length(rest) {
            length if rest[length..].starts_with('(') && !before.ends_with("loc(") => (length, TokenKind::Op),
            length if length > MOST_SHOWN && !unfolded => (length, TokenKind::Fold),
            length => (length, TokenKind::String),
        },
        b'@' if rest[1..].starts_with('"') => (1 + string_length(&rest[1..]), TokenKind::Symbol),
        b'@' | b'^' => (name(1), TokenKind::Symbol),
        b'%' => (name(1), TokenKind::Value),
        b'#' if rest[1..].starts_with(|c: char| c.is_ascii_digit()) => (name(1), TokenKind::Plain),
        b'!' | b'#' => (name(1), TokenKind::Type),
        b'0'..=b'9' if rest[..name(0)].contains('x') && !rest.starts_with("0x") => (name(0), TokenKind::Type),
        b'0'..=b'9' => (name(0), TokenKind::Number),
        first if first.is_ascii_alphabetic() || first == b'_' => {
            (name(0), word_kind(before, &rest[..name(0)], &rest[name(0)..]))
        }
        _ => (rest.ceil_char_boundary(1), TokenKind::Plain),
    }
}

fn word_kind(before: &str, word: &str, after: &str) -> TokenKind {
    let width = word.trim_start_matches('x').trim_start_matches(['i', 'u', 's', 'f', 'b']);
    let is_scalar = width.len() < word.len() && width.starts_with(|c: char| c.is_ascii_digit());
    if after.starts_with(" =") {
        TokenKind::Plain
    } else if is_scalar
        || before.ends_with(['?', '*'])
        || ["tensor", "memref", "vector", "tuple", "complex", "index", "none"].contains(&word)
    {
        TokenKind::Type
    } else if word.contains('.') && !after.starts_with([',', '}'])
        || ["module", "return", "call", "func"].contains(&word)
    {
        TokenKind::Op
    } else {
        TokenKind::Plain
    }
}

/// The length of the elements of a constant, or the scales of a per-axis type, that start here and are many.
fn long_body(before: &str, rest: &str) -> Option<usize> {
    let is_constant = ["dense<", "sparse<", "array<"].iter().any(|opening| before.ends_with(opening));
    let is_scales = before.strip_suffix(", {").is_some_and(|start| start.ends_with(|c: char| c.is_ascii_digit()));
    let length = match () {
        _ if is_constant && rest.starts_with('"') => string_length(rest),
        _ if is_constant => rest.find('>').unwrap_or(rest.len()),
        _ if is_scales && rest.starts_with(|c: char| c.is_ascii_digit()) => rest.find('}')?,
        _ => return None,
    };
    (length > LONG_BODY).then_some(length)
}

/// With its quotes; to the end of the line if it is not closed.
fn string_length(text: &str) -> usize {
    let mut quotes = text.match_indices('"').skip(1).map(|(at, _)| at);
    let is_escaped = |at: usize| text[..at].bytes().rev().take_while(|&byte| byte == b'\\').count() % 2 == 1;
    quotes.find(|&at| !is_escaped(at)).map_or(text.len(), |at| at + 1)
}
