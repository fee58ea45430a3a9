//! Finding ops by text or regular expression, with filters.

use regex::{Regex, RegexBuilder};

use super::wording::short_type;
use super::{Graph, device};
use crate::ir::{Attr, Location, Op, OpId, Value};
use crate::ops::LayerNamer;
use crate::{Cancelled, Progress};

/// How much of an attribute's text is searched, so that weights do not match every number.
const ATTRIBUTE_BYTES: usize = 400;

/// Terms apart by spaces, all of which must match, whatever their case.
///
/// A term is text, `"text with spaces"` or `/a regex/`. `op:`, `type:`, `attr:`, `device:` or `loc:` before it says
/// where to look, and `-` before that excludes what matches. `%name` finds the op that defines a value.
#[derive(Clone, Debug)]
pub struct Query(Vec<QueryTerm>);

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{term}` is not a regular expression: {cause}")]
pub struct QueryError {
    term: String,
    cause: String,
}

#[derive(Clone, Debug)]
struct QueryTerm {
    field: Field,
    pattern: Regex,
    excludes: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Field {
    Any,
    Name,
    Type,
    Attribute,
    Device,
    Location,
    Value,
}

const FILTERS: [(&str, Field); 6] = [
    ("op:", Field::Name),
    ("type:", Field::Type),
    ("attr:", Field::Attribute),
    ("device:", Field::Device),
    ("loc:", Field::Location),
    ("%", Field::Value),
];

impl Query {
    /// With `as_regex`, every term is a regular expression.
    pub fn parse(text: &str, as_regex: bool) -> Result<Self, QueryError> {
        let mut quoted = false;
        let words = text.split(|c: char| {
            quoted ^= c == '"';
            c.is_whitespace() && !quoted
        });
        let terms: Result<Vec<Option<QueryTerm>>, _> = words.map(|word| QueryTerm::parse(word, as_regex)).collect();
        Ok(Self(terms?.into_iter().flatten().collect()))
    }
}

impl QueryTerm {
    fn parse(word: &str, as_regex: bool) -> Result<Option<Self>, QueryError> {
        let positive = word.strip_prefix('-').filter(|rest| !rest.starts_with(|c: char| c.is_ascii_digit()));
        let excludes = positive.is_some();
        let word = positive.unwrap_or(word);
        let filtered = FILTERS.iter().find_map(|&(prefix, field)| Some((field, word.strip_prefix(prefix)?)));
        let (field, text) = filtered.unwrap_or((Field::Any, word));
        let text = text.replace('"', "");
        if text.is_empty() {
            return Ok(None);
        }
        let source = match text.strip_prefix('/').and_then(|rest| rest.strip_suffix('/')) {
            Some(inner) => inner.to_owned(),
            None if as_regex => text.clone(),
            None if field == Field::Value => format!("^{}(#|$)", regex::escape(&text)),
            None => regex::escape(&text),
        };
        let pattern = RegexBuilder::new(&source).case_insensitive(true).build().map_err(|cause| {
            let cause = cause.to_string();
            QueryError {
                term: text,
                cause: cause.lines().last().unwrap_or_default().trim_start_matches("error: ").into(),
            }
        })?;
        Ok(Some(Self { field, pattern, excludes }))
    }

    fn finds(&self, op: Op<'_>, field: Field, namer: &LayerNamer) -> bool {
        let found = |text: &str| self.pattern.is_match(text);
        let arguments = || op.regions().flat_map(|region| region.blocks()).flat_map(|block| block.arguments());
        let has_type = |value: Value<'_>| found(value.ty().text()) || found(&short_type(value.ty()));
        // A name is shown without JAX's `jvp(…)` and the like.
        let is_shown_so = || namer.of_op(op).is_some_and(|name| found(&name));
        match field {
            Field::Name => found(op.name()) || found(op.short_name()),
            Field::Type => op.results().any(has_type),
            Field::Attribute => op.attrs().iter().any(|attr| {
                let value = attr.value.summary(ATTRIBUTE_BYTES).replace('"', "");
                found(&attr.name) || found(&format!("{}={value}", attr.name))
            }),
            Field::Device => device(op).is_some_and(found),
            Field::Location => {
                op.location().is_some_and(|at| at.names.iter().chain(&at.places).any(|text| found(text)))
                    || is_shown_so()
            }
            Field::Value => op.results().chain(arguments()).any(|value| found(&value.name())),
            Field::Any => {
                let says = |attr: &Attr| attr.as_str().is_some_and(|text| found(text) || found(&format!("@{text}")));
                // An importer's note of where a tensor was would match `op`, `tensor` and `const` everywhere.
                let is_there = |at: Location| at.layer_names().chain(at.places.iter().map(String::as_str)).any(found);
                self.finds(op, Field::Name, namer)
                    || op.attrs().iter().any(|attr| says(&attr.value))
                    || op.location().is_some_and(is_there)
                    || is_shown_so()
            }
        }
    }
}

impl Graph {
    /// The matching ops in source order, one for a single-op island. An empty query finds nothing.
    pub fn search(&self, query: &Query, progress: &Progress) -> Result<Vec<OpId>, Cancelled> {
        let mut hits = Vec::new();
        for op in self.module.ops().skip(1).filter(|_| !query.0.is_empty()) {
            if op.id().index() % 1024 == 0 {
                progress.report(op.id().index(), self.module.ops().len())?;
            }
            if self.folding.principal(op) != op {
                continue;
            }
            let island = self.folding.wrapper(op);
            let holds = |term: &QueryTerm| {
                std::iter::once(op).chain(island).any(|op| term.finds(op, term.field, self.namer())) != term.excludes
            };
            if query.0.iter().all(holds) {
                hits.push(op.id());
            }
        }
        Ok(hits)
    }
}
