//! Builtin attributes.

use std::sync::Arc;

use smallvec::SmallVec;

use super::fault::Parsed;
use super::parser::Parser;
use crate::ir::{Attr, FloatKind, Literal, NamedAttr, Type, TypeKind, unescape};

pub(super) fn string_attr(escaped: &str) -> Attr {
    Attr::String(if escaped.contains('\\') { unescape(escaped).into() } else { escaped.as_bytes().into() })
}

pub(super) fn unescaped(escaped: &str) -> String {
    String::from_utf8_lossy(&unescape(escaped)).into_owned()
}

impl<'a> Parser<'a> {
    pub(super) fn named(&mut self, name: &'a str, value: Attr) -> NamedAttr {
        NamedAttr { name: self.intern(name), value }
    }

    pub(super) fn intern(&mut self, word: &'a str) -> Arc<str> {
        self.words.entry(word).or_insert_with(|| unescaped(word).into()).clone()
    }

    pub(super) fn attr(&mut self) -> Parsed<Attr> {
        match self.cursor.peek() {
            b'"' => {
                let value = string_attr(self.cursor.string()?);
                Ok(self.attr_type()?.into_iter().fold(value, |value, ty| value.qualified(ty.text())))
            }
            b'[' => Ok(Attr::Array(self.nested(|parser| parser.list("[", "]", Self::attr))?.into())),
            b'{' => Ok(Attr::Dict(self.dictionary()?.into())),
            b'@' => self.symbol_reference(),
            b'#' => self.nested(Self::dialect_attr),
            b'-' | b'0'..=b'9' => {
                let word = self.cursor.number()?;
                let ty = self.attr_type()?;
                Ok(number_attr(word, ty))
            }
            b'<' if self.cursor.eat("<<NULL ATTRIBUTE>>") => Ok(Attr::Opaque("<<NULL ATTRIBUTE>>".into())),
            _ => self.keyword_attr(),
        }
    }

    /// An attribute, or the bare case of an enum, as records and some custom forms' dictionaries have.
    pub(super) fn attr_or_keyword(&mut self) -> Parsed<Attr> {
        let mut ahead = self.cursor;
        let is_bare = ahead.word().is_ok_and(|word| !matches!(word, "true" | "false" | "unit"));
        if is_bare && matches!(ahead.peek(), b',' | b'>' | b'}') && !self.sees_type() {
            return Ok(Attr::Enum(self.cursor.word()?.into()));
        }
        self.attr()
    }

    /// The `: type` after a literal, if it has one.
    pub(super) fn attr_type(&mut self) -> Parsed<Option<Type>> {
        self.cursor.eat(":").then(|| self.ty()).transpose()
    }

    fn keyword_attr(&mut self) -> Parsed<Attr> {
        let start = self.cursor.at;
        match self.cursor.peek_word() {
            word @ ("true" | "false") => self.cursor.word().map(|_| Attr::Bool(word == "true")),
            "unit" => self.cursor.word().map(|_| Attr::Unit),
            "dense" | "dense_resource" | "sparse" | "opaque" => self.elements_of(None),
            "array" => self.dense_array(),
            "affine_map" | "affine_set" if let Some(map) = self.attempt(Self::affine_attr) => Ok(map),
            word @ ("affine_map" | "affine_set" | "strided" | "loc" | "distinct") => {
                self.cursor.word()?;
                for _ in 0..if word == "distinct" { 2 } else { 1 } {
                    if !matches!(self.cursor.peek(), b'<' | b'(' | b'[') {
                        return Err(self.cursor.expected("a bracket"));
                    }
                    self.cursor.balanced()?;
                }
                Ok(Attr::Opaque(self.expand(self.cursor.since(start))?.into()))
            }
            _ if self.sees_type() => self.ty().map(Attr::Type),
            _ => Err(self.cursor.expected("an attribute")),
        }
    }

    fn affine_attr(&mut self) -> Parsed<Attr> {
        self.cursor.word()?;
        self.cursor.expect("<")?;
        let map = self.affine_map()?;
        self.cursor.expect(">").map(|()| map.into())
    }

    /// `array<i64: 1, 2>`
    fn dense_array(&mut self) -> Parsed<Attr> {
        self.cursor.word()?;
        self.cursor.expect("<")?;
        let ty = self.ty()?;
        let items = if self.cursor.eat(">") {
            Vec::new()
        } else {
            self.list(":", ">", |parser| match parser.cursor.peek_word() {
                "" => Ok(number_attr(parser.cursor.number()?, Some(ty.clone()))),
                _ => parser.attr(),
            })?
        };
        let is_int = |item: &Attr| matches!(item, Attr::Int(..));
        let list = match items.iter().all(is_int) {
            true => Attr::Ints(items.iter().filter_map(Attr::as_int).collect()),
            false => Attr::Array(items.into()),
        };
        Ok(list.qualified(["array<", ty.text(), ">"].concat()))
    }

    /// `[1, 2]`, as custom forms write a dense array.
    pub(super) fn ints(&mut self) -> Parsed<Attr> {
        let mut values = SmallVec::<[i64; 8]>::new();
        self.delimited("[", "]", |parser| parser.cursor.integer().map(|value| values.push(value)))?;
        Ok(Attr::Ints(values.as_slice().into()))
    }

    /// The name in `@name` or `@"any name"`.
    pub(super) fn symbol_name(&mut self) -> Parsed<String> {
        if self.cursor.sees("@\"") {
            self.cursor.advance(1);
            return self.cursor.string().map(unescaped);
        }
        let name = self.cursor.name_after(b'@', "a symbol")?;
        Ok(self.cursor.slice(name).to_owned())
    }

    pub(super) fn symbol_reference(&mut self) -> Parsed<Attr> {
        let mut name = self.symbol_name()?;
        while self.cursor.eat("::") {
            name = name + "::" + &self.symbol_name()?;
        }
        Ok(Attr::Symbol(Arc::from(name)))
    }

    pub(super) fn dictionary(&mut self) -> Parsed<Vec<NamedAttr>> {
        self.nested(|parser| {
            parser.list("{", "}", |parser| {
                let name = match parser.cursor.peek() {
                    b'"' => parser.cursor.string()?,
                    _ => parser.cursor.word().map_err(|_| parser.cursor.expected("an attribute's name"))?,
                };
                let value = if parser.cursor.eat("=") { parser.attr_or_keyword()? } else { Attr::Unit };
                Ok(parser.named(name, value))
            })
        })
    }
}

/// A number too wide for us stays text, so that nobody computes with a wrong value.
pub(super) fn number_attr(word: &str, ty: Option<Type>) -> Attr {
    let literal = Literal::Word(word);
    let as_text = || Attr::Opaque(ty.as_ref().map_or(word.to_owned(), |ty| format!("{word} : {ty}")).into());
    match ty.as_ref().map(Type::kind) {
        Some(TypeKind::Int { bits: 65.., .. } | TypeKind::Float(FloatKind::F80 | FloatKind::F128))
            if word.len() > 17 =>
        {
            None
        }
        Some(&TypeKind::Float(kind)) => literal.float(kind).map(|value| Attr::Float(value, ty.clone())),
        Some(TypeKind::Int { bits: 1, .. }) => literal.int().map(|value| Attr::Bool(value != 0)),
        _ if word.contains(['.', 'e', 'E']) && !word.contains('x') => {
            literal.float(FloatKind::F64).map(|value| Attr::Float(value, ty.clone()))
        }
        _ => literal.int().map(|value| Attr::Int(value, ty.clone())),
    }
    .unwrap_or_else(as_text)
}
