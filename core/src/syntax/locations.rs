//! Finds where a location's text is: `loc(…)`, or the bare form that "pretty" debug info prints.

use super::fault::Parsed;
use super::parser::Parser;
use crate::source::Span;

/// `#loc` or `#loc12`, as MLIR's printer names them.
pub(super) fn is_location_alias(name: &str) -> bool {
    name.strip_prefix("#loc").is_some_and(|number| number.bytes().all(|byte| byte.is_ascii_digit()))
}

impl Parser<'_> {
    /// Defines an alias as the bare location that follows, whose callers have lines of their own. One such as `"x"`
    /// may be an attribute as well: then nothing is consumed, and the answer is false.
    pub(super) fn pretty_location_alias(&mut self, name: &str) -> bool {
        let before = self.cursor;
        let is_attr =
            self.attr().is_ok() && (self.cursor.at_end() || self.cursor.starts_line() && !self.cursor.sees("at"));
        self.cursor = before;
        while !self.cursor.at_end() && (self.cursor.at == before.at || self.cursor.sees("at")) {
            self.cursor.skip_line();
        }
        self.out.location_aliases.insert(name, self.cursor.since(before.at));
        if is_attr {
            self.cursor = before;
        }
        !is_attr
    }

    pub(super) fn location_body(&mut self) -> Parsed<Span> {
        if self.cursor.sees("(") { self.cursor.balanced() } else { Err(self.cursor.expected("`(` after `loc`")) }
    }

    /// The location after an op or an argument; empty if there is none.
    pub(super) fn trailing_location(&mut self) -> Parsed<Span> {
        if self.cursor.eat("loc") {
            return self.location_body();
        }
        if !self.sees_pretty_location() {
            return Ok(Span::default());
        }
        let start = self.cursor.at;
        loop {
            match self.cursor.peek() {
                b'"' => drop(self.cursor.string()?),
                b'(' | b'[' | b'<' => drop(self.cursor.balanced()?),
                _ => self.cursor.skip_character(),
            }
            let continues = !self.cursor.starts_line() || self.cursor.sees("at");
            if !continues || matches!(self.cursor.peek(), 0 | b',' | b')' | b'}') {
                return Ok(self.cursor.since(start));
            }
        }
    }

    pub(super) fn sees_pretty_location(&self) -> bool {
        let mut ahead = self.cursor;
        match ahead.peek() {
            0 | b'%' | b',' | b')' | b'}' | b'{' | b'^' => false,
            _ if ahead.starts_line() => false,
            b'[' | b'<' => true,
            b'#' => is_location_alias(&ahead.text[ahead.at..ahead.name_end()]) && !self.sees_alias_definition(),
            // Unless it is the next op, on the same line.
            b'"' => ahead.string().is_ok() && !(ahead.eat("(") && matches!(ahead.peek(), b'%' | b')')),
            _ => {
                let rest = ahead.rest();
                let word = rest[..rest.floor_char_boundary(400)].split_whitespace().next().unwrap_or_default();
                word.split(':').skip(1).any(|part| part.starts_with(|c: char| c.is_ascii_digit()))
            }
        }
    }
}
