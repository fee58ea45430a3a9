//! `#name = …` and `!name = …`, and their expansion in the text of types.

use std::borrow::Cow;

use rustc_hash::{FxHashMap, FxHashSet};

use super::cursor::TextCursor;
use super::fault::Parsed;
use super::locations::is_location_alias;
use super::parser::Parser;
use crate::ir::{Attr, Severity};
use crate::source::Span;

/// Aliases of aliases can double in size on each line.
const MOST_EXPANDED_BYTES: usize = 1 << 29;

struct Alias {
    value: Attr,
    /// Its expanded text; empty for a constant, which no type holds.
    text: String,
    depth: usize,
}

#[derive(Default)]
pub(super) struct Aliases<'a> {
    /// By name, sigil included.
    defined: FxHashMap<&'a str, Alias>,
    missed: FxHashSet<&'a str>,
    expanded_bytes: usize,
}

impl<'a> Parser<'a> {
    pub(super) fn sees_alias_definition(&self) -> bool {
        let mut ahead = self.cursor;
        let sigil = ahead.peek();
        matches!(sigil, b'#' | b'!') && ahead.name_after(sigil, "an alias").is_ok() && ahead.sees("=")
    }

    pub(super) fn alias_definition(&mut self) -> Parsed<()> {
        let start = self.cursor.at;
        let name = &self.cursor.text[start..self.cursor.name_end()];
        self.define_alias(name)?;
        self.out.alias_spans.insert(name, self.cursor.since(start));
        Ok(())
    }

    fn define_alias(&mut self, name: &'a str) -> Parsed<()> {
        self.cursor.advance(name.len());
        self.cursor.expect("=")?;
        if self.cursor.eat("loc") {
            let inside = self.location_body()?;
            self.out.location_aliases.insert(name, inside);
            return Ok(());
        }
        if is_location_alias(name) && self.pretty_location_alias(name) {
            return Ok(());
        }
        self.cursor.eat("type");
        let start = self.cursor.at;
        self.deepest = self.depth;
        let value = if name.starts_with('!') { Attr::Type(self.ty()?) } else { self.attr()? };
        let depth = self.deepest - self.depth;
        let text = match value {
            Attr::Elements(_) | Attr::Blob(_) => String::new(),
            _ => self.expand(self.cursor.since(start))?.into_owned(),
        };
        self.out.aliases.insert(name.into(), value.clone());
        let redefined = self.aliases.defined.insert(name, Alias { value, text, depth }).is_some();
        if redefined || self.aliases.missed.remove(name) {
            (self.types, self.repeats) = Default::default();
        }
        Ok(())
    }

    /// What the alias written at `span`, sigil included, stands for. Warns once about an undefined one.
    pub(super) fn resolve_alias(&mut self, span: Span) -> Parsed<Option<Attr>> {
        let name = self.cursor.slice(span);
        let Some(alias) = self.aliases.defined.get(name) else {
            let is_location = name.starts_with("#loc") || self.out.location_aliases.get(name).is_some();
            if !is_location && self.aliases.missed.insert(name) {
                self.report(Severity::Warning, span, format!("the alias {name} is not defined"));
            }
            return Ok(None);
        };
        let value = alias.value.clone();
        self.reach(alias.depth)?;
        Ok(Some(value))
    }

    /// The text at `span` on one line, without comments and with aliases expanded.
    pub(super) fn expand(&mut self, span: Span) -> Parsed<Cow<'a, str>> {
        let written = self.cursor.slice(span);
        // A quantized type may list thousands of scales, which are slow to copy a token at a time.
        let is_alias = |at: usize| {
            let end = TextCursor::new(written, at).name_end();
            self.aliases.defined.contains_key(&written[at..end])
        };
        let may_have_alias =
            !self.aliases.defined.is_empty() && memchr::memchr2_iter(b'#', b'!', written.as_bytes()).any(is_alias);
        if !may_have_alias && !written.contains('\n') {
            return Ok(written.into());
        }
        let mut out = String::with_capacity(written.len());
        let mut cursor = TextCursor::new(&self.cursor.text[..span.end()], span.start());
        while !cursor.at_end() {
            let start = cursor.at;
            if start > cursor.last_end {
                out.push(' ');
            }
            match cursor.peek() {
                b'#' | b'!' => cursor.move_to(cursor.name_end()),
                b'"' if cursor.string().is_ok() => {}
                _ => cursor.skip_character(),
            }
            let token = cursor.slice(cursor.since(start));
            match self.aliases.defined.get(token).filter(|alias| !alias.text.is_empty()) {
                Some(alias) if cursor.byte(cursor.last_end) != b'<' => {
                    self.aliases.expanded_bytes += alias.text.len();
                    if self.aliases.expanded_bytes > MOST_EXPANDED_BYTES {
                        let advice = "split the file at `// -----` lines, as each section has its own allowance";
                        return Err(self.refuse(format!("aliases expand past the limit of 512 MiB; {advice}")));
                    }
                    out.push_str(&alias.text);
                }
                _ => out.push_str(token),
            }
        }
        Ok(out.into())
    }
}
