//! Says in words how two matched ops differ.

use std::fmt;

use super::Diff;
use super::fingerprint::{Fingerprints, telling_attrs, unread_text};
use crate::ir::{Attr, Definition, NamedAttr, Op, OpId, Type, TypeKind, Value};

/// Bytes kept of an attribute or a type.
const MOST_SHOWN: usize = 240;
/// Bytes kept ahead of the first difference in a long text.
const LEAD: usize = 24;

/// One way in which an op differs. A side that lacks the subject is `None`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// An attribute's name, or such as `result 0`, `argument 1`, `operand 2`, `successor 0`, `follows` or `inside`.
    pub subject: String,
    pub before: Option<String>,
    pub after: Option<String>,
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.before, &self.after) {
            (Some(before), Some(after)) => write!(f, "{}: {before} → {after}", self.subject),
            (Some(before), None) => write!(f, "− {}: {before}", self.subject),
            (None, after) => write!(f, "+ {}: {}", self.subject, after.as_deref().unwrap_or_default()),
        }
    }
}

impl Difference {
    /// Cuts long texts down to where they part.
    fn new(subject: impl Into<String>, before: Option<String>, after: Option<String>) -> Self {
        let common = before.as_ref().zip(after.as_ref()).map_or(0, |(before, after)| {
            before.bytes().zip(after.bytes()).take_while(|(before, after)| before == after).count()
        });
        let cut = |text: String| {
            let start = if common + LEAD > MOST_SHOWN { text.floor_char_boundary(common - LEAD) } else { 0 };
            let end = text.floor_char_boundary(start + MOST_SHOWN);
            let dots = |is_cut: bool| if is_cut { "…" } else { "" };
            format!("{}{}{}", dots(start > 0), &text[start..end], dots(end < text.len()))
        };
        Self { subject: subject.into(), before: before.map(cut), after: after.map(cut) }
    }
}

fn compare_types(what: &str, old: &[Type], new: &[Type], found: &mut Vec<Difference>) {
    let count = old.len().max(new.len());
    for index in (0..count).filter(|&index| old.get(index) != new.get(index)) {
        let subject = if count == 1 { what.to_owned() } else { format!("{what} {index}") };
        found.push(Difference::new(subject, old.get(index).map(Type::to_string), new.get(index).map(Type::to_string)));
    }
}

fn signature(op: Op<'_>) -> Option<[Vec<Type>; 2]> {
    match op.attr("function_type")?.as_type()?.kind() {
        TypeKind::Function { inputs, results } if op.is_function() => Some([inputs.clone(), results.clone()]),
        _ => None,
    }
}

/// The types that an op takes into its regions, and those that it gives.
fn types(op: Op<'_>) -> [Vec<Type>; 2] {
    let arguments = op.regions().filter_map(|region| region.entry()).flat_map(|block| block.arguments());
    let own = || [arguments.map(|it| it.ty().clone()).collect(), op.results().map(|it| it.ty().clone()).collect()];
    signature(op).unwrap_or_else(own)
}

/// The differences in attributes and types.
pub(super) fn own(old: Op<'_>, new: Op<'_>) -> Vec<Difference> {
    let (mut found, mut prints) = (Vec::new(), Fingerprints::default());
    let [old_attrs, new_attrs]: [Vec<&NamedAttr>; 2] = [old, new]
        .map(|op| telling_attrs(op).filter(|attr| &*attr.name != "function_type" || signature(op).is_none()).collect());
    fn find<'a>(attrs: &[&'a NamedAttr], name: &str) -> Option<&'a Attr> {
        attrs.iter().find(|attr| &*attr.name == name).map(|attr| &attr.value)
    }
    for NamedAttr { name, value } in &old_attrs {
        match find(&new_attrs, name) {
            Some(other) if prints.same_attr(value, other) => {}
            Some(other) => found.push(Difference::new(&**name, Some(value.to_string()), Some(other.to_string()))),
            None => found.push(Difference::new(&**name, Some(value.summary(MOST_SHOWN)), None)),
        }
    }
    for NamedAttr { name, value } in new_attrs.iter().filter(|attr| find(&old_attrs, &attr.name).is_none()) {
        found.push(Difference::new(&**name, None, Some(value.summary(MOST_SHOWN))));
    }
    let ([old_arguments, old_results], [new_arguments, new_results]) = (types(old), types(new));
    compare_types("argument", &old_arguments, &new_arguments, &mut found);
    compare_types("result", &old_results, &new_results, &mut found);
    if let (Some(before), Some(after)) = (unread_text(old), unread_text(new))
        && found.is_empty()
        && before != after
    {
        found.push(Difference::new("text", Some(before), Some(after)));
    }
    found
}

fn describe(value: Value<'_>) -> String {
    match value.definition() {
        Definition::Result(op, _) if !value.name().is_empty() => format!("%{} ({})", value.name(), op.name()),
        Definition::Result(op, _) => op.name().to_owned(),
        _ => format!("%{}", value.name()),
    }
}

/// The branches that go to another block. Blocks are known by their places, so only while none comes or goes.
pub(super) fn redirections<'a>(old: Op<'a>, new: Op<'a>) -> impl Iterator<Item = Difference> {
    let targets = old.successors().zip(new.successors()).enumerate();
    targets.filter_map(|(index, ((before, _), (after, _)))| {
        let [old, new] = [before, after].map(|block| block.region().blocks());
        let is_elsewhere = old.len() == new.len() && !old.zip(new).any(|pair| pair == (before, after));
        is_elsewhere.then(|| {
            Difference::new(format!("successor {index}"), Some(before.label().into()), Some(after.label().into()))
        })
    })
}

/// What to call the op around this one.
pub(super) fn place(op: Op<'_>) -> Option<String> {
    let parent = op.parent()?;
    Some(parent.symbol_name().map_or_else(|| parent.name().to_owned(), |name| format!("@{name}")))
}

impl Diff {
    /// How an op of `after` differs from what it was: attributes, types, operands and place. Empty for an added op.
    pub fn differences(&self, op: OpId) -> Vec<Difference> {
        let Some(old) = self.to_before(op) else { return Vec::new() };
        let (old, new) = (self.before.op(old), self.after.op(op));
        let mut found = own(old, new);
        for index in 0..old.operands().len().max(new.operands().len()) {
            let (before, after) = (old.operand(index), new.operand(index));
            if !before.zip(after).is_some_and(|(before, after)| self.same_source(before, after)) {
                let [before, after] =
                    [(0, before), (1, after)].map(|(side, it)| it.map(|it| describe(self.origin(side, it))));
                // Values are numbered anew, so two may have one name.
                let before = before.map(|it| if Some(&it) == after.as_ref() { format!("another {it}") } else { it });
                found.push(Difference::new(format!("operand {index}"), before, after));
            }
        }
        found.extend(redirections(old, new));
        if let Some([before, after]) = self.reordering(old, new) {
            let [before, after] = [(&self.before, before), (&self.after, after)].map(|(module, store)| {
                store.map(|it| format!("{} at line {}", module.op(it).name(), module.op(it).line()))
            });
            found.push(Difference::new("follows", before, after));
        }
        if self.has_moved(old, new) {
            found.push(Difference::new("inside", place(old), place(new)));
        }
        found
    }
}
