//! The words and brackets of HLO text.

use regex::{Regex, regex};

use crate::import::c_string;
use crate::source::Span;

/// Enough of a line to tell its kind; a constant's runs to megabytes.
pub(super) const HEAD_BYTES: usize = 400;
/// Of tuples in tuples, of a constant's axes, and of instructions and computations that are written in place.
pub(super) const MOST_DEPTH: usize = 64;

#[derive(Clone, Debug)]
pub(super) struct HloFault {
    pub at: usize,
    pub message: String,
}

pub(super) type Scanned<T> = Result<T, HloFault>;

impl HloFault {
    pub(super) fn new(at: usize, message: impl ToString) -> Self {
        Self { at, message: message.to_string() }
    }
}

fn matches(pattern: &Regex, text: &str) -> bool {
    pattern.is_match(&text[..text.floor_char_boundary(HEAD_BYTES)])
}

/// Whether a name, `=` and a shape start this line.
pub(super) fn starts_instruction(line: &str) -> bool {
    let pattern =
        regex!(r"(?-u)^[ \t]*(ROOT +)?%?[A-Za-z_][\w.-]* *= *(\( *)*((pred|token|bf16|[sufc][0-9][0-9a-z]*)\[|\(\))");
    matches(pattern, line)
}

/// Whether this line, without its indent, starts as a computation does: `name {`, or `name (x: f32[]…`.
pub(super) fn may_be_head(line: &str) -> bool {
    let pattern = regex!(r"(?-u)^%?[A-Za-z_][\w.-]* *(\{|\( *(\) *->|[\w.-]+ *: *[(\w]|\r?\n))");
    matches(pattern, line)
}

fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"_.-".contains(&byte)
}

#[derive(Clone, Copy)]
pub(super) struct Scanner<'t> {
    text: &'t str,
    /// Just past the last thing taken.
    pub at: usize,
}

impl<'t> Scanner<'t> {
    pub(super) fn new(text: &'t str, at: usize) -> Self {
        Self { text, at }
    }

    /// One that ends where the span does.
    pub(super) fn within(text: &'t str, span: Span) -> Self {
        Self::new(&text[..span.end()], span.start())
    }

    /// One for a part of the same text.
    pub(super) fn over(&self, span: Span) -> Self {
        Self::within(self.text, span)
    }

    /// Where the next thing starts, past spaces and comments.
    pub(super) fn start(&self) -> usize {
        let bytes = self.text.as_bytes();
        let mut at = self.at;
        loop {
            at += match bytes[at..] {
                [b' ' | b'\t' | b'\r' | b'\n', ..] => 1,
                [b'/', b'/', ..] => self.line_end(at) - at,
                [b'/', b'*', ..] => memchr::memmem::find(&bytes[at + 2..], b"*/").map_or(bytes.len() - at, |it| it + 4),
                _ => return at,
            };
        }
    }

    pub(super) fn line_end(&self, at: usize) -> usize {
        memchr::memchr(b'\n', &self.text.as_bytes()[at..]).map_or(self.text.len(), |found| at + found)
    }

    pub(super) fn rest(&self) -> &'t str {
        &self.text[self.start()..]
    }

    /// What follows at once, with no space between.
    pub(super) fn touches(&self, token: &str) -> bool {
        self.text[self.at..].starts_with(token)
    }

    pub(super) fn is_at_end(&self) -> bool {
        self.rest().is_empty()
    }

    pub(super) fn sees(&self, token: &str) -> bool {
        self.rest().starts_with(token)
    }

    pub(super) fn eat(&mut self, token: &str) -> bool {
        let start = self.start();
        let is_there = self.text[start..].starts_with(token);
        if is_there {
            self.at = start + token.len();
        }
        is_there
    }

    pub(super) fn eat_word(&mut self, word: &str) -> bool {
        self.attempt(|scanner| scanner.name().ok().filter(|found| *found == word)).is_some()
    }

    /// Takes nothing unless it succeeds.
    pub(super) fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut trial = *self;
        read(&mut trial).inspect(|_| *self = trial)
    }

    pub(super) fn fault(&self, message: impl ToString) -> HloFault {
        HloFault::new(self.start(), message)
    }

    pub(super) fn expected(&self, what: &str) -> HloFault {
        let rest = self.rest();
        let length = rest.bytes().take(24).take_while(|&byte| is_name_byte(byte)).count();
        match rest.chars().next() {
            None => HloFault::new(self.at, format!("expected {what}, but nothing follows")),
            Some(_) if self.text[self.at..self.start()].contains('\n') && starts_instruction(rest) => {
                HloFault::new(self.at, format!("expected {what}, but the line ends"))
            }
            Some(first) => self.fault(format!("expected {what}, not `{}`", &rest[..length.max(first.len_utf8())])),
        }
    }

    pub(super) fn expect(&mut self, token: &str) -> Scanned<()> {
        if self.eat(token) { Ok(()) } else { Err(self.expected(&format!("`{token}`"))) }
    }

    pub(super) fn expect_end(&self) -> Scanned<()> {
        if self.is_at_end() { Ok(()) } else { Err(self.expected("the end of the value")) }
    }

    pub(super) fn take_while(&mut self, belongs: impl Fn(u8) -> bool) -> &'t str {
        let start = self.start();
        let length = self.text[start..].bytes().take_while(|&byte| byte.is_ascii() && belongs(byte)).count();
        if length > 0 {
            self.at = start + length;
        }
        &self.text[start..start + length]
    }

    /// Without its `%`.
    pub(super) fn name(&mut self) -> Scanned<&'t str> {
        let name = self.attempt(|scanner| {
            scanner.eat("%");
            let name = scanner.take_while(is_name_byte);
            name.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_').then_some(name)
        });
        name.ok_or_else(|| self.expected("a name"))
    }

    pub(super) fn integer(&mut self) -> Scanned<i64> {
        let digits = |scanner: &mut Self| scanner.take_while(|byte| byte.is_ascii_digit() || byte == b'-').parse().ok();
        self.attempt(digits).ok_or_else(|| self.expected("an integer"))
    }

    /// Items between brackets, with commas between them.
    pub(super) fn list<T>(
        &mut self,
        [open, close]: [&str; 2],
        mut item: impl FnMut(&mut Self) -> Scanned<T>,
    ) -> Scanned<Vec<T>> {
        self.expect(open)?;
        let mut items = Vec::new();
        while !self.eat(close) {
            if !items.is_empty() && !self.eat(",") {
                return Err(self.expected(&format!("`,` or `{close}`")));
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    pub(super) fn integers(&mut self) -> Scanned<Vec<i64>> {
        self.list(["{", "}"], Self::integer)
    }

    /// Whatever is still open at the next instruction is taken for damage, and not searched to the end of the text.
    fn runs_into_instruction(&self, at: usize) -> bool {
        self.text.as_bytes()[at] == b'\n' && starts_instruction(&self.text[at + 1..])
    }

    fn string_end(&self, open: usize) -> Scanned<usize> {
        let bytes = self.text.as_bytes();
        let mut at = open + 1;
        while let Some(found) = bytes.get(at..).and_then(|rest| memchr::memchr3(b'"', b'\\', b'\n', rest)) {
            at += found;
            match bytes[at] {
                b'"' => return Ok(at + 1),
                b'\\' => at += 2,
                _ if self.runs_into_instruction(at) => break,
                _ => at += 1,
            }
        }
        Err(HloFault::new(open, "this string is never closed"))
    }

    /// With C's escapes undone.
    pub(super) fn string(&mut self) -> Scanned<Vec<u8>> {
        if !self.sees("\"") {
            return Err(self.expected("a string"));
        }
        let open = self.start();
        self.at = self.string_end(open)?;
        Ok(c_string::unescaped(&self.text[open + 1..self.at - 1]))
    }

    /// Takes an opening bracket and all up to its partner, and gives what is between them.
    pub(super) fn balanced(&mut self) -> Scanned<Span> {
        let bytes = self.text.as_bytes();
        let start = self.start();
        let mut open = Vec::new();
        let mut at = start;
        while let Some(found) = bytes[at..]
            .iter()
            .position(|byte| matches!(byte, b'\n' | b'"' | b'(' | b')' | b'/' | b'['..=b']' | b'{'..=b'}'))
        {
            at += found;
            match bytes[at] {
                b'"' => at = self.string_end(at)? - 1,
                b'/' => at = Self::new(self.text, at).start().max(at + 1) - 1,
                b'(' | b'[' | b'{' => open.push(at),
                close @ (b')' | b']' | b'}') => {
                    if !open.last().is_some_and(|&it| matches!(&[bytes[it], close], b"()" | b"[]" | b"{}")) {
                        break;
                    }
                    open.pop();
                    if open.is_empty() {
                        self.at = at + 1;
                        return Ok(Span::new(start + 1, at));
                    }
                }
                _ if self.runs_into_instruction(at) => break,
                _ => {}
            }
            at += 1;
        }
        let unclosed = open.pop().unwrap_or(start);
        Err(HloFault::new(unclosed, format!("this `{}` is never closed", char::from(bytes[unclosed]))))
    }

    /// The value of an attribute, whatever its form. A space ends it, unless a brace follows, as in `mesh[…] {'x'}`.
    pub(super) fn value(&mut self) -> Scanned<Span> {
        let start = self.start();
        if self.text[self.at..start].contains('\n') && starts_instruction(self.rest()) {
            return Err(self.expected("a value"));
        }
        self.at = start;
        loop {
            match self.text.as_bytes()[self.at..] {
                [b'(' | b'[' | b'{', ..] | [b' ', b'{', ..] => _ = self.balanced()?,
                [b'"', ..] => self.at = self.string_end(self.at)?,
                [] | [b' ' | b'\t' | b'\r' | b'\n' | b',' | b')' | b']' | b'}', ..] | [b'/', b'/' | b'*', ..] => break,
                _ => self.at = self.text.ceil_char_boundary(self.at + 1),
            }
        }
        if self.at == start { Err(self.expected("a value")) } else { Ok(Span::new(start, self.at)) }
    }

    /// `{key=value key=value}`, where commas are optional.
    pub(super) fn entries(&mut self) -> Scanned<Vec<(&'t str, Span)>> {
        self.expect("{")?;
        let mut entries = Vec::new();
        while !self.eat("}") {
            let key = self.name()?;
            self.expect("=")?;
            entries.push((key, self.value()?));
            self.eat(",");
        }
        Ok(entries)
    }
}
