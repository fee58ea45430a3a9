//! Finds the names, locations and constants in MLIR text, passing over strings and comments.

use std::ops::Range;

use memchr::{memchr, memchr2};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TokenKind {
    /// `%x` or `%x#1`.
    Value,
    /// `#x` or `!x`, which may also be a dialect's.
    Alias,
    /// `@x` or `@"x"`.
    Symbol,
    /// `loc(…)`. The aliases within it follow as tokens of their own.
    Location,
    /// `dense<…>` or `dense_resource<…>`.
    Constant,
}

fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"_$.".contains(&byte)
}

fn name_end(text: &[u8], start: usize) -> usize {
    let goes_on = |&at: &usize| is_name_byte(text[at]) || text[at] == b'-' && text.get(at + 1) != Some(&b'>');
    start + (start..text.len()).take_while(goes_on).count()
}

/// `start` is at the opening quote.
fn string_end(text: &[u8], start: usize) -> usize {
    let mut at = start + 1;
    while let Some(found) = text.get(at..).and_then(|rest| memchr2(b'"', b'\\', rest)) {
        if text[at + found] == b'"' {
            return at + found + 1;
        }
        at += found + 2;
    }
    text.len()
}

/// Just past the partner of the bracket at `start`.
pub(super) fn bracket_end(text: &str, start: usize, [open, close]: [u8; 2]) -> usize {
    let text = text.as_bytes();
    let mut depth = 0;
    let mut at = start;
    while let Some(&byte) = text.get(at) {
        depth += i64::from(byte == open) - i64::from(byte == close);
        at = if byte == b'"' { string_end(text, at) } else { at + 1 };
        if depth <= 0 {
            break;
        }
    }
    at
}

pub(super) fn tokens(text: &str) -> impl Iterator<Item = (TokenKind, Range<usize>)> {
    let bytes = text.as_bytes();
    let mut at = 0;
    std::iter::from_fn(move || {
        loop {
            let start = at;
            let next = bytes.get(start + 1).copied();
            let (kind, end) = match *bytes.get(start)? {
                b'"' => (None, string_end(bytes, start)),
                b'/' if next == Some(b'/') => {
                    (None, memchr(b'\n', &bytes[start..]).map_or(bytes.len(), |it| start + it))
                }
                b'%' => {
                    let end = name_end(bytes, start + 1);
                    let digits = bytes.iter().skip(end + 1).take_while(|byte| byte.is_ascii_digit()).count();
                    let is_numbered = bytes.get(end) == Some(&b'#') && digits > 0;
                    (Some(TokenKind::Value), if is_numbered { end + 1 + digits } else { end })
                }
                b'#' | b'!' => (Some(TokenKind::Alias), name_end(bytes, start + 1)),
                b'@' if next == Some(b'"') => (Some(TokenKind::Symbol), string_end(bytes, start + 1)),
                b'@' => (Some(TokenKind::Symbol), name_end(bytes, start + 1)),
                byte if is_name_byte(byte) => {
                    let end = start + bytes[start..].iter().take_while(|&&byte| is_name_byte(byte)).count();
                    match (&bytes[start..end], bytes.get(end)) {
                        (b"loc", Some(b'(')) => {
                            at = end;
                            return Some((TokenKind::Location, start..bracket_end(text, end, *b"()")));
                        }
                        (b"dense" | b"dense_resource", Some(b'<')) => {
                            (Some(TokenKind::Constant), bracket_end(text, end, *b"<>"))
                        }
                        _ => (None, end),
                    }
                }
                _ => (None, start + 1),
            };
            at = end;
            if let Some(kind) = kind {
                return Some((kind, start..end));
            }
        }
    })
}
