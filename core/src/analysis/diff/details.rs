//! Says in words how two matched ops differ.

use std::fmt;

use super::Diff;
use crate::ir::{Definition, Op, OpId, Value};
use crate::wording::{clipped, counted};

/// Bytes kept of an attribute or a type.
pub(super) const MOST_SHOWN: usize = 240;
/// Bytes kept ahead of the first difference in a long text.
const LEAD: usize = 24;

/// One way in which an op differs. A side that lacks the subject is `None`.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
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
    pub(super) fn new(subject: impl Into<String>, before: Option<String>, after: Option<String>) -> Self {
        let common = before.as_ref().zip(after.as_ref()).map_or(0, |(before, after)| {
            before.bytes().zip(after.bytes()).take_while(|(before, after)| before == after).count()
        });
        let cut = |text: String| {
            let start = if common + LEAD > MOST_SHOWN { text.floor_char_boundary(common - LEAD) } else { 0 };
            format!("{}{}", if start > 0 { "…" } else { "" }, clipped(&text[start..], MOST_SHOWN))
        };
        Self { subject: subject.into(), before: before.map(cut), after: after.map(cut) }
    }
}

fn describe(value: Value<'_>) -> String {
    match value.definition() {
        Definition::Result(op, _) if !value.name().is_empty() => format!("%{} ({})", value.name(), op.name()),
        Definition::Result(op, _) => op.name().to_owned(),
        _ => format!("%{}", value.name()),
    }
}

/// What to call the op around this one, and which part of it holds this one if it has several.
fn place(op: Op<'_>, region: u32) -> Option<String> {
    let block = op.block()?;
    let parent = block.parent();
    let mut place = parent.symbol_name().map_or_else(|| parent.name().to_owned(), |name| format!("@{name}"));
    if parent.regions().len() > 1 {
        place = format!("{place} {}", parent.region_name(region as usize));
    }
    Some(if block.region().entry() == Some(block) { place } else { format!("{place} {}", block.label()) })
}

impl Diff {
    /// The branches that go to another block or take other operands there. Blocks are known by their places, so
    /// only while none comes or goes.
    pub(super) fn redirections<'a>(&'a self, old: Op<'a>, new: Op<'a>) -> impl Iterator<Item = Difference> {
        let [mut before, mut after] = [old, new].map(Op::successors);
        (0..before.len().max(after.len())).filter_map(move |index| {
            let targets = [before.next(), after.next()];
            if let [Some((before, given)), Some((after, taken))] = &targets
                && given.len() == taken.len()
                && self.in_one_place(*before, *after)
            {
                return None;
            }
            let [before, after] = targets.map(|target| match target? {
                (block, passed) if passed.is_empty() => Some(block.label().to_owned()),
                (block, passed) => Some(format!("{} with {}", block.label(), counted(passed.len(), "value"))),
            });
            Some(Difference::new(format!("successor {index}"), before, after))
        })
    }

    /// How an op of `after` differs by itself from what it was, whatever is around it.
    pub(crate) fn own_differences(&self, op: OpId) -> Vec<Difference> {
        self.own.get(&op).cloned().unwrap_or_default()
    }

    /// How an op of `after` differs from what it was: attributes, types, operands and place. Empty for an added op.
    pub fn differences(&self, op: OpId) -> Vec<Difference> {
        let Some(old) = self.to_before(op) else { return Vec::new() };
        let (old, new) = (self.before.op(old), self.after.op(op));
        let mut found = self.own_differences(op);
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
        found.extend(self.redirections(old, new));
        if let Some(swap) = self.swaps.get(&op) {
            let named = |op: Op<'_>| op.unwrapped().mention();
            let before = self.to_before(swap.other).filter(|_| !swap.now_follows).map(|it| named(self.before.op(it)));
            found.push(Difference::new("follows", before, swap.now_follows.then(|| named(self.after.op(swap.other)))));
        }
        if self.has_moved(old, new) {
            let [before, after] =
                [(0, old), (1, new)].map(|(side, op)| place(op, self.position(side, op.block()?).region));
            found.push(Difference::new("inside", before, after));
        }
        found
    }
}
