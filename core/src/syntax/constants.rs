//! `dense`, `sparse`, `dense_resource` and `opaque` constants. Finds where their values are, and reads none.

use std::sync::Arc;

use memchr::{memchr, memchr3, memmem};
use rustc_hash::FxHashMap;

use super::cursor::{TextCursor, string_end};
use super::fault::{Cause, Parsed, SyntaxFault};
use super::parser::Parser;
use crate::ir::{Attr, ElementData, Elements, Type};
use crate::source::{Source, Span};

/// A resource blob starts with `0x` and its alignment as 32 bits.
const BLOB_HEADER: usize = "0x04000000".len();

impl<'a> Parser<'a> {
    /// The type follows, unless the form has `implied` it.
    pub(super) fn elements_of(&mut self, implied: Option<Type>) -> Parsed<Attr> {
        let start = self.cursor.at;
        let keyword = self.cursor.word()?;
        let inside = self.constant_body()?;
        let text = self.source_text(self.cursor.since(start));
        let ty = implied.map_or_else(|| self.cursor.expect(":").and_then(|()| self.ty()), Ok)?;
        let data = match keyword {
            "dense" => self.values(inside, &ty),
            "sparse" => {
                let mut cursor = TextCursor::new(&self.cursor.text[..inside.end()], inside.start());
                let first = cursor.at;
                match cursor.peek() {
                    0 => {}
                    b'[' => drop(cursor.balanced()?),
                    b'"' => drop(cursor.string()?),
                    _ => drop(cursor.number()?),
                }
                let indices = self.source_text(cursor.since(first));
                cursor.eat(",");
                ElementData::Sparse { indices, values: Box::new(self.values(Span::new(cursor.at, inside.end()), &ty)) }
            }
            "dense_resource" => {
                let key = self.cursor.slice(inside).trim().trim_matches('"');
                match (self.resource(key), text.source.imported().resource(key)) {
                    (Some(blob), _) => ElementData::Hex(self.source_text(blob)),
                    (None, Some(stored)) => ElementData::Stored(stored.clone()),
                    (None, None) => ElementData::Elided,
                }
            }
            _ => ElementData::Elided,
        };
        Ok(Attr::Elements(Arc::new(Elements { ty, data, text })))
    }

    /// Takes `<…>` at the speed of `memchr`: nothing in a constant nests in angle brackets.
    fn constant_body(&mut self) -> Parsed<Span> {
        let open = self.cursor.at;
        self.cursor.expect("<")?;
        let bytes = self.cursor.text.as_bytes();
        let mut at = open + 1;
        loop {
            let stop = memchr3(b'>', b'"', b'=', &bytes[at..]).map_or(bytes.len(), |found| at + found);
            at = match (memchr(b'/', &bytes[at..stop]), self.cursor.byte(stop)) {
                (Some(comment), _) => self.cursor.line_end(at + comment),
                (_, b'"') => string_end(self.cursor.text, stop)?,
                (_, b'>') => {
                    self.cursor.move_to(stop + 1);
                    return Ok(Span::new(open + 1, stop));
                }
                _ => return Err(SyntaxFault { at: open, cause: Cause::Unclosed("constant", stop == bytes.len()) }),
            };
        }
    }

    fn values(&self, inside: Span, ty: &Type) -> ElementData {
        let written = self.cursor.slice(inside);
        let trimmed = written.trim();
        let holds_strings = ty.element().dialect_name().is_some_and(|name| name.contains("string"));
        if trimmed.starts_with("\"0x") && trimmed.ends_with('"') && !holds_strings {
            let start = inside.end() - written.trim_start().len();
            ElementData::Hex(self.source_text(Span::new(start + 3, start + trimmed.len() - 1)))
        } else if trimmed == "..." {
            ElementData::Elided
        } else {
            ElementData::Literal(self.source_text(inside))
        }
    }

    /// The hex digits of a blob in the `{-# … #-}` block, which comes after its uses.
    fn resource(&mut self, key: &str) -> Option<Span> {
        let cursor = self.cursor;
        let start = self.section.span.start();
        self.resources.get_or_insert_with(|| blobs(cursor.text, start)).get(key).copied()
    }

    pub(super) fn skip_resources(&mut self) -> Parsed<()> {
        let start = self.cursor.at;
        let Some(length) = memmem::find(self.cursor.rest().as_bytes(), b"#-}") else {
            self.cursor.move_to(self.cursor.text.len());
            return Err(SyntaxFault { at: start, cause: Cause::Unclosed("resource block", true) });
        };
        self.cursor.advance(length + "#-}".len());
        Ok(())
    }
}

/// The string, with its quotes, of each resource that a section defines.
pub(crate) fn resource_blobs(source: &Source, section: Span) -> FxHashMap<&str, Span> {
    let digits = blobs(&source.text()[..section.end()], section.start()).into_iter();
    digits.map(|(key, span)| (key, Span::new(span.start() - BLOB_HEADER - 1, span.end() + 1))).collect()
}

fn blobs(text: &str, start: usize) -> FxHashMap<&str, Span> {
    let mut found = FxHashMap::default();
    let block = memmem::rfind(&text.as_bytes()[start..], b"dialect_resources");
    let mut cursor = TextCursor::new(text, block.map_or(text.len(), |block| start + block));
    let mut key = "";
    while !cursor.at_end() && !cursor.sees("#-}") {
        let token = cursor.at;
        match cursor.peek() {
            b'"' => match cursor.string() {
                Ok(name) if cursor.sees(":") => key = name,
                Ok(blob) if blob.starts_with("0x") && blob.is_char_boundary(BLOB_HEADER) => {
                    found.insert(key, Span::new(token + 1 + BLOB_HEADER, cursor.last_end - 1));
                }
                Ok(_) => {}
                Err(_) => break,
            },
            _ => match cursor.word() {
                Ok(name) => key = name,
                Err(_) => cursor.skip_character(),
            },
        }
    }
    found
}
