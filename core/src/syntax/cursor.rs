//! Tokens. The cursor always rests on a token: white space and comments are skipped after each.

use memchr::{memchr, memchr3};

use super::fault::{Cause, Parsed, SyntaxFault};
use crate::source::{Span, starts_op};

#[derive(Clone, Copy)]
pub(super) struct TextCursor<'a> {
    /// The source up to the section's end, so that offsets are the source's.
    pub text: &'a str,
    pub at: usize,
    /// Where the last token ended.
    pub last_end: usize,
}

const WORD_BYTES: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0u8;
    while byte.is_ascii() {
        table[byte as usize] = byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | b'.');
        byte += 1;
    }
    table
};

#[inline]
pub(super) fn is_word_byte(byte: u8) -> bool {
    WORD_BYTES[byte as usize]
}

/// The offset just past the string literal that opens at `start`.
pub(super) fn string_end(text: &str, start: usize) -> Parsed<usize> {
    let bytes = text.as_bytes();
    let mut at = start + 1;
    loop {
        let stop = bytes.get(at..).and_then(|rest| memchr3(b'"', b'\\', b'\n', rest)).map(|found| at + found);
        match stop.map(|stop| (stop, bytes[stop])) {
            Some((stop, b'"')) => return Ok(stop + 1),
            Some((stop, b'\\')) => at = stop + 2,
            _ => {
                let ends = stop.is_none_or(|stop| bytes[stop..].trim_ascii_start().is_empty());
                return Err(SyntaxFault { at: start, cause: Cause::Unclosed("string", ends) });
            }
        }
    }
}

impl<'a> TextCursor<'a> {
    pub(super) fn new(text: &'a str, start: usize) -> Self {
        let mut cursor = Self { text, at: start, last_end: start };
        cursor.move_to(start);
        cursor
    }

    /// Ends the current token at `end`, and goes on to the next.
    #[inline]
    pub(super) fn move_to(&mut self, end: usize) {
        let bytes = self.text.as_bytes();
        let mut at = end;
        loop {
            match bytes.get(at) {
                Some(b' ' | b'\n' | b'\t' | b'\r' | 0x0c) => at += 1,
                Some(b'/') if bytes.get(at + 1) == Some(&b'/') => at = self.line_end(at),
                _ => break,
            }
        }
        self.last_end = end;
        self.at = at;
    }

    #[inline]
    pub(super) fn advance(&mut self, length: usize) {
        self.move_to(self.at + length);
    }

    pub(super) fn skip_character(&mut self) {
        self.advance(self.rest().chars().next().map_or(0, char::len_utf8));
    }

    #[inline]
    pub(super) fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    /// The next byte, or 0 at the end.
    #[inline]
    pub(super) fn peek(&self) -> u8 {
        self.byte(self.at)
    }

    #[inline]
    pub(super) fn byte(&self, at: usize) -> u8 {
        self.text.as_bytes().get(at).copied().unwrap_or(0)
    }

    pub(super) fn at_end(&self) -> bool {
        self.at >= self.text.len()
    }

    #[inline(always)]
    pub(super) fn sees(&self, token: &str) -> bool {
        if self.peek() != token.as_bytes()[0] {
            return false;
        }
        let is_word = token.as_bytes()[token.len() - 1].is_ascii_alphanumeric();
        (token.len() == 1 || self.rest().starts_with(token))
            && !(is_word && is_word_byte(self.byte(self.at + token.len())))
    }

    /// Takes punctuation or a whole keyword, if it comes next.
    #[inline(always)]
    pub(super) fn eat(&mut self, token: &str) -> bool {
        let found = self.sees(token);
        if found {
            self.advance(token.len());
        }
        found
    }

    #[inline]
    pub(super) fn expect(&mut self, token: &'static str) -> Parsed<()> {
        if self.eat(token) { Ok(()) } else { Err(SyntaxFault { at: self.at, cause: Cause::Missing(token) }) }
    }

    pub(super) fn expected(&self, what: &'static str) -> SyntaxFault {
        SyntaxFault { at: self.at, cause: Cause::Expected(what) }
    }

    #[inline]
    fn run_end(&self, start: usize, belongs: impl Fn(u8) -> bool) -> usize {
        let rest = &self.text.as_bytes()[start..];
        start + rest.iter().position(|&byte| !belongs(byte)).unwrap_or(rest.len())
    }

    #[inline]
    fn take_to(&mut self, end: usize) -> &'a str {
        let token = &self.text[self.at..end];
        self.move_to(end);
        token
    }

    /// The identifier that comes next, or nothing.
    #[inline]
    pub(super) fn peek_word(&self) -> &'a str {
        let starts = self.peek().is_ascii_alphabetic() || self.peek() == b'_';
        if starts { &self.text[self.at..self.run_end(self.at, is_word_byte)] } else { "" }
    }

    pub(super) fn word(&mut self) -> Parsed<&'a str> {
        match self.peek_word() {
            "" => Err(self.expected("a name")),
            word => Ok(self.take_to(self.at + word.len())),
        }
    }

    /// Where the name after the sigil that comes next ends.
    #[inline]
    pub(super) fn name_end(&self) -> usize {
        self.name_end_from(self.at + 1)
    }

    #[inline]
    pub(super) fn name_end_from(&self, start: usize) -> usize {
        let mut end = self.run_end(start, is_word_byte);
        while self.byte(end) == b'-' && self.byte(end + 1) != b'>' {
            end = self.run_end(end + 1, is_word_byte);
        }
        end
    }

    /// The name after `%`, `^`, `#`, `!` or `@`.
    pub(super) fn name_after(&mut self, sigil: u8, what: &'static str) -> Parsed<Span> {
        let end = if self.peek() == sigil { self.name_end() } else { 0 };
        if end <= self.at + 1 {
            return Err(self.expected(what));
        }
        let name = Span::new(self.at + 1, end);
        self.move_to(end);
        Ok(name)
    }

    #[inline]
    pub(super) fn slice(&self, span: Span) -> &'a str {
        &self.text[span.range()]
    }

    /// From `start` to the end of the last token.
    pub(super) fn since(&self, start: usize) -> Span {
        Span::new(start, self.last_end)
    }

    /// A string literal's inside, still escaped.
    pub(super) fn string(&mut self) -> Parsed<&'a str> {
        if self.peek() != b'"' {
            return Err(self.expected("a string"));
        }
        let quoted = self.take_to(string_end(self.text, self.at)?);
        Ok(&quoted[1..quoted.len() - 1])
    }

    /// Decimal digits alone, as in a dimension list where `0x4` is two tokens.
    pub(super) fn digits(&mut self) -> Parsed<i64> {
        let end = self.run_end(self.at, |byte| byte.is_ascii_digit());
        let value = self.text[self.at..end].parse().map_err(|_| self.expected("an integer that fits 64 bits"))?;
        self.move_to(end);
        Ok(value)
    }

    pub(super) fn integer(&mut self) -> Parsed<i64> {
        if let (digit @ b'0'..=b'9', b',' | b']') = (self.peek(), self.byte(self.at + 1)) {
            self.advance(1);
            return Ok((digit - b'0').into());
        }
        let fault = self.expected("an integer");
        crate::ir::Literal::Word(self.number()?).int().ok_or(fault)
    }

    /// The text of a decimal, hex or floating-point literal, with its sign.
    pub(super) fn number(&mut self) -> Parsed<&'a str> {
        let start = self.at + usize::from(self.peek() == b'-');
        let digits = |from| self.run_end(from, |byte| byte.is_ascii_digit());
        let mut end = digits(start);
        if end == start {
            return Err(self.expected("a number"));
        }
        if self.text[start..].starts_with("0x") && self.byte(start + 2).is_ascii_hexdigit() {
            return Ok(self.take_to(self.run_end(start + 2, |byte| byte.is_ascii_hexdigit())));
        }
        if self.byte(end) == b'.' {
            end = digits(end + 1);
        }
        let exponent = end + 1 + usize::from(matches!(self.byte(end + 1), b'+' | b'-'));
        if matches!(self.byte(end), b'e' | b'E') && self.byte(exponent).is_ascii_digit() {
            end = digits(exponent);
        }
        Ok(self.take_to(end))
    }

    /// The offset just past the bracket that closes the one at `start`.
    pub(super) fn balanced_end(&self, start: usize) -> Parsed<usize> {
        let unclosed = |ends| SyntaxFault { at: start, cause: Cause::Unclosed("bracket", ends) };
        let bytes = self.text.as_bytes();
        let mut at = start;
        let mut depth = 0usize;
        while let Some(&byte) = bytes.get(at) {
            at += 1;
            match byte {
                // `->`, `>=` in an affine set and `<=` in a sharding are no brackets.
                b'-' if self.byte(at) == b'>' => at += 1,
                b'>' if self.byte(at) == b'=' && depth > 1 => {}
                b'<' if self.byte(at) == b'=' && depth > 0 => {}
                b'<' | b'(' | b'[' | b'{' => depth += 1,
                b'>' | b')' | b']' | b'}' if depth <= 1 => return Ok(at),
                b'>' | b')' | b']' | b'}' => depth -= 1,
                b'"' => at = string_end(self.text, at - 1)?,
                b'/' if self.byte(at) == b'/' => at = self.line_end(at),
                b'\n' if starts_op(self.line_from(at).trim_ascii_start()) => return Err(unclosed(false)),
                _ => {}
            }
        }
        Err(unclosed(true))
    }

    /// Takes a bracket and all up to its partner, and gives the inside.
    pub(super) fn balanced(&mut self) -> Parsed<Span> {
        let start = self.at;
        let end = self.balanced_end(self.at)?;
        self.move_to(end);
        Ok(Span::new(start + 1, end - 1))
    }

    pub(super) fn line_end(&self, from: usize) -> usize {
        memchr(b'\n', &self.text.as_bytes()[from..]).map_or(self.text.len(), |found| from + found)
    }

    pub(super) fn line_from(&self, from: usize) -> &'a str {
        &self.text[from..self.line_end(from)]
    }

    pub(super) fn skip_line(&mut self) {
        self.move_to(self.line_end(self.at));
    }

    /// How far the next token is indented, if it is the first on its line.
    #[inline]
    pub(super) fn indent(&self) -> Option<usize> {
        let gap = &self.text.as_bytes()[self.last_end..self.at];
        let first = self.last_end == 0 || self.byte(self.last_end - 1) == b'\n';
        gap.iter().rev().position(|&byte| byte == b'\n').or(first.then_some(gap.len()))
    }

    pub(super) fn starts_line(&self) -> bool {
        self.indent().is_some()
    }

    /// True at the first token of a line that begins another op.
    pub(super) fn at_next_op(&self) -> bool {
        self.starts_line() && starts_op(self.line_from(self.at))
    }
}
