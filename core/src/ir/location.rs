//! Locations, read from the source only when asked for.

use std::fmt;

use rustc_hash::FxHashSet;
use smallvec::{SmallVec, smallvec};

use super::{Module, Op, unescape};
use crate::source::Span;

/// A location with its aliases, fusions and call sites flattened, in the order written.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Location {
    /// Such as `model/dense/MatMul`.
    pub names: Vec<String>,
    /// Such as `model.py:17:19`.
    pub places: Vec<String>,
}

/// One piece of a location's text.
pub(super) enum LocationPart {
    Name {
        name: String,
        has_child: bool,
    },
    /// `position` is such as `:17:19`.
    Place {
        file: String,
        position: String,
    },
    /// A call site or a fusion begins.
    Nesting,
    /// The next of some fused locations begins.
    Sibling,
}

/// In the order written, through aliases. A stack needs each as often as it is used, and a list of names only `once`.
pub(super) fn read_parts(module: &Module, span: Span, once: bool) -> impl Iterator<Item = LocationPart> {
    const MOST_ALIASES_AGAIN: usize = 100_000;
    let mut seen = FxHashSet::default();
    let mut again = if once { 0 } else { MOST_ALIASES_AGAIN };
    let mut pending: SmallVec<[&str; 4]> = smallvec![module.source.slice(span)];
    std::iter::from_fn(move || {
        while let Some(text) = pending.pop() {
            let Some(at) = text.find(['"', '#', ',', '[', 'a']) else { continue };
            let rest = &text[at + 1..];
            match text.as_bytes()[at] {
                b'#' => {
                    let is_name = |c: char| c.is_ascii_alphanumeric() || "_$.".contains(c);
                    let (alias, rest) = text[at..].split_at(1 + rest.find(|c| !is_name(c)).unwrap_or(rest.len()));
                    pending.push(rest);
                    let is_read = seen.insert(alias) || again.checked_sub(1).map(|left| again = left).is_some();
                    pending.extend(
                        module.location_aliases.get(alias).filter(|_| is_read).map(|&it| module.source.slice(it)),
                    );
                }
                b'"' => {
                    let mut quotes = rest.match_indices('"').map(|(end, _)| end);
                    let is_escaped =
                        |end: usize| rest[..end].bytes().rev().take_while(|&it| it == b'\\').count() % 2 == 1;
                    let Some(end) = quotes.find(|&end| !is_escaped(end)) else { continue };
                    let name = String::from_utf8_lossy(&unescape(&rest[..end])).into_owned();
                    let rest = &rest[end + 1..];
                    let position = &rest[..rest.find(|c: char| c != ':' && !c.is_ascii_digit()).unwrap_or(rest.len())];
                    pending.push(rest);
                    return Some(match position.len() {
                        2.. => LocationPart::Place { file: name, position: position.into() },
                        _ => LocationPart::Name { name, has_child: rest.starts_with('(') },
                    });
                }
                // An `a` outside quotes is that of `callsite`, or of its `at`.
                sign => {
                    pending.push(rest);
                    return Some(if sign == b',' { LocationPart::Sibling } else { LocationPart::Nesting });
                }
            }
        }
        None
    })
}

impl<'m> Op<'m> {
    /// Those of [`Location::names`], read one at a time: the call stack that follows the first may be long.
    pub(crate) fn location_names(self) -> impl Iterator<Item = String> + 'm {
        read_parts(self.module(), self.location_span(), true).filter_map(|part| match part {
            LocationPart::Name { name, .. } if !name.is_empty() => Some(name),
            _ => None,
        })
    }
}

impl Location {
    pub(crate) fn read(module: &Module, span: Span) -> Option<Self> {
        if span.is_empty() {
            return None;
        }
        let mut found = Self::default();
        for part in read_parts(module, span, true) {
            match part {
                LocationPart::Place { file, position } => found.places.push(file + &position),
                LocationPart::Name { name, .. } if !name.is_empty() => found.names.push(name),
                _ => {}
            }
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
