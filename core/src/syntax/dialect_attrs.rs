//! `#dialect.name<…>` attributes: enums, records and VHLO's wrappers are understood, and the rest stay text.

use std::sync::Arc;

use super::attrs::unescaped;
use super::fault::Parsed;
use super::parser::Parser;
use crate::ir::{Attr, NamedAttr, Record};
use crate::source::Span;

/// Text longer than this is data, and is not copied out of the source.
const MOST_COPIED_BYTES: usize = 4096;

/// For the input, kernel and output of a convolution: its two letters, and the fields they and its digits fill.
const CONVOLUTION_FIELDS: [([&str; 2], [&str; 3]); 3] = [
    (["b", "f"], ["input_batch_dimension", "input_feature_dimension", "input_spatial_dimensions"]),
    (["i", "o"], ["kernel_input_feature_dimension", "kernel_output_feature_dimension", "kernel_spatial_dimensions"]),
    (["b", "f"], ["output_batch_dimension", "output_feature_dimension", "output_spatial_dimensions"]),
];

pub(super) fn record(name: &str, fields: Vec<NamedAttr>) -> Attr {
    Attr::Record(Arc::new(Record { name: name.into(), fields }))
}

impl<'a> Parser<'a> {
    pub(super) fn dialect_attr(&mut self) -> Parsed<Attr> {
        let start = self.cursor.at;
        let span = self.cursor.name_after(b'#', "an attribute")?;
        let name = self.cursor.slice(span);
        if self.cursor.byte(span.end()) != b'<' {
            let alias = if name.contains('.') { None } else { self.resolve_alias(Span::new(start, span.end()))? };
            return Ok(alias.unwrap_or_else(|| Attr::Opaque(format!("#{name}").into())));
        }
        if let Some(value) = self.attempt(|parser| parser.understood_body(name)) {
            return Ok(self.attr_type()?.into_iter().fold(value, |value, ty| value.qualified(ty.text())));
        }
        self.cursor.balanced()?;
        self.attr_type()?;
        self.text_since(start)
    }

    /// Takes a bracketed body, and gives the text from `start` on.
    pub(super) fn opaque(&mut self, start: usize) -> Parsed<Attr> {
        self.cursor.balanced()?;
        self.text_since(start)
    }

    fn text_since(&mut self, start: usize) -> Parsed<Attr> {
        let span = self.cursor.since(start);
        Ok(match span.range().len() {
            ..MOST_COPIED_BYTES => Attr::Opaque(self.expand(span)?.into()),
            _ => Attr::Blob(self.source_text(span)),
        })
    }

    fn understood_body(&mut self, name: &'a str) -> Parsed<Attr> {
        let base = name.rsplit_once('.').map_or("", |(_, base)| base);
        let vhlo = name.strip_prefix("vhlo.").and_then(|rest| rest.rsplit_once("_v")).map(|(base, _)| base);
        let open = self.cursor;
        self.cursor.expect("<")?;
        let value = match (vhlo, base) {
            (Some("dict"), _) => self.vhlo_dictionary()?,
            (Some("array" | "bool" | "float" | "integer" | "string" | "tensor" | "type"), _) => self.attr()?,
            (_, "conv") => self.convolution_dimensions(name)?,
            (_, "func") if self.cursor.sees("@") => {
                let callee = self.symbol_reference()?;
                self.cursor.expect(",")?;
                let attrs = self.attr()?;
                record(name, vec![self.named("name", callee), self.named("attrs", attrs)])
            }
            _ => match self.attempt(|parser| parser.enum_case(base.is_empty())) {
                Some(("", case)) => Attr::Enum(self.intern(case)).qualified(name),
                Some((kind, case)) => Attr::Enum(self.intern(case)).qualified([name, ".", kind].concat()),
                None => {
                    self.cursor = open;
                    return self.fields(name);
                }
            },
        };
        self.cursor.expect(">")?;
        Ok(value)
    }

    /// `kind CASE` or `"kind CASE"` after a bare dialect name, and `CASE` after a full one.
    fn enum_case(&mut self, has_kind: bool) -> Parsed<(&'a str, &'a str)> {
        let fault = self.cursor.expected("an enum");
        let is_word = |text: &str| text.bytes().all(super::cursor::is_word_byte);
        let found = if has_kind && self.cursor.sees("\"") {
            self.cursor.string()?.split_once(' ').filter(|(kind, case)| is_word(kind) && is_word(case)).ok_or(fault)?
        } else {
            (if has_kind { self.cursor.word()? } else { "" }, self.cursor.word()?)
        };
        if self.cursor.sees(">") { Ok(found) } else { Err(fault) }
    }

    /// `<key = value, …>`
    pub(super) fn fields(&mut self, name: &str) -> Parsed<Attr> {
        Ok(record(name, self.list("<", ">", Self::field)?))
    }

    fn field(&mut self) -> Parsed<NamedAttr> {
        let name = self.cursor.word()?;
        self.cursor.expect("=")?;
        let value = self.attr_or_keyword()?;
        Ok(self.named(name, value))
    }

    fn vhlo_dictionary(&mut self) -> Parsed<Attr> {
        let entries = self.list("{", "}", |parser| {
            let fault = parser.cursor.expected("a string key");
            let name = unescaped(parser.attr()?.as_str().ok_or(fault)?).into();
            parser.cursor.expect("=")?;
            Ok(NamedAttr { name, value: parser.attr()? })
        })?;
        Ok(Attr::Dict(entries.into()))
    }

    /// `[b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f]`, or `raw` and the fields themselves.
    pub(super) fn convolution_dimensions(&mut self, name: &str) -> Parsed<Attr> {
        let mut fields = Vec::new();
        if self.cursor.eat("raw") {
            while fields.is_empty() || self.cursor.eat(",") {
                fields.push(self.field()?);
            }
            return Ok(record(name, fields));
        }
        for (part, (letters, names)) in CONVOLUTION_FIELDS.into_iter().enumerate() {
            match part {
                1 if self.cursor.peek() == b'x' => self.cursor.advance(1),
                2 => self.cursor.expect("->")?,
                _ => {}
            }
            let fault = self.cursor.expected("convolution dimensions");
            let labels = self.list("[", "]", |parser| match parser.cursor.eat("?") {
                true => Ok("?"),
                false => parser.cursor.word().or_else(|_| parser.cursor.number()),
            })?;
            let place = |label: &str| labels.iter().position(|&found| found == label).map(|at| at as i64).ok_or(fault);
            for (letter, name) in letters.into_iter().zip(names) {
                fields.push(self.named(name, Attr::Int(place(letter)?, None)));
            }
            let spatial = labels.iter().filter(|label| label.parse::<usize>().is_ok()).count();
            let places = (0..spatial).map(|index| place(&index.to_string())).collect::<Parsed<_>>()?;
            fields.push(self.named(names[2], Attr::Ints(places)));
        }
        Ok(record(name, fields))
    }
}
