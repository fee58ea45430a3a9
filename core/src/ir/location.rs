//! Locations, read from the source only when asked for.

use std::fmt;

use rustc_hash::FxHashSet;

use super::{Module, unescape};
use crate::source::Span;

/// A location with its aliases, fusions and call sites flattened, in the order written.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Location {
    /// Such as `model/dense/MatMul`.
    pub names: Vec<String>,
    /// Such as `model.py:17:19`.
    pub places: Vec<String>,
}

impl Location {
    pub(crate) fn read(module: &Module, span: Span) -> Option<Self> {
        if span.is_empty() {
            return None;
        }
        let mut found = Self::default();
        let mut seen = FxHashSet::default();
        let mut pending = vec![module.source.slice(span)];
        while let Some(text) = pending.pop() {
            let Some(at) = text.find(['"', '#']) else { continue };
            let rest = &text[at + 1..];
            if text[at..].starts_with('#') {
                let is_name = |c: char| c.is_ascii_alphanumeric() || "_$.".contains(c);
                let (alias, rest) = rest.split_at(rest.find(|c| !is_name(c)).unwrap_or(rest.len()));
                pending.push(rest);
                let target = module.location_aliases.get(alias).filter(|_| seen.insert(alias));
                pending.extend(target.map(|&span| module.source.slice(span)));
                continue;
            }
            let mut quotes = rest.match_indices('"').map(|(end, _)| end);
            let is_escaped = |end: usize| rest[..end].bytes().rev().take_while(|&byte| byte == b'\\').count() % 2 == 1;
            let Some(end) = quotes.find(|&end| !is_escaped(end)) else { continue };
            let name = String::from_utf8_lossy(&unescape(&rest[..end])).into_owned();
            let rest = &rest[end + 1..];
            let position = &rest[..rest.find(|c: char| c != ':' && !c.is_ascii_digit()).unwrap_or(rest.len())];
            if position.len() > 1 {
                found.places.push(name + position);
            } else if !name.is_empty() {
                found.names.push(name);
            }
            pending.push(rest);
        }
        (found != Self::default()).then_some(found)
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts: Vec<&str> = self.names.iter().chain(&self.places).map(String::as_str).collect();
        f.write_str(&parts.join(" · "))
    }
}
