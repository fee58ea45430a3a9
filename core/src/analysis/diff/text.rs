//! A diff as text: one line for each op, in the order of `after`, with each value under one name on both sides.

use std::fmt::{self, Write};

use rustc_hash::FxHashMap;

use super::fingerprint::telling_attrs;
use super::kinds::is_segment_sizes;
use super::{Change, Difference, Merged};
use crate::ir::{Definition, Op, OpId, Region, Value};
use crate::wording::clipped;

/// Bytes shown of an attribute or a type that is the same on both sides.
const MOST_SHOWN: usize = 60;
const MOST_INDENT: usize = 40;

/// One line of a text diff.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TextLine {
    /// `Removed` and `Added` also mark the two lines of a changed or rewired op.
    pub change: Change,
    /// In the merged module; `None` for a line that stands for a stretch of unchanged ops.
    pub op: Option<OpId>,
    pub(crate) text: String,
}

impl fmt::Display for TextLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = match self.change {
            Change::Removed => '-',
            Change::Moved => '>',
            other => other.sign(),
        };
        write!(f, "{sign} {}", self.text)
    }
}

fn joined(items: &mut dyn Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}

impl Merged {
    /// The `context` of [`Self::text`] that people are shown.
    pub const USUAL_CONTEXT: usize = 3;

    /// A value has the name that it has in `after`. One that is gone has its old name after `old.`, and so has
    /// the argument of a loop that no longer holds the `user`, since another may have the same name there.
    fn name(&self, value: Value<'_>, user: Op<'_>, is_old: bool) -> String {
        let spelled = |value: Value<'_>| Some(value.name()).filter(|name| !name.is_empty()).unwrap_or("_".into());
        if !is_old {
            return format!("%{}", spelled(value));
        }
        let after = &self.diff.after;
        let kept = |value| self.diff.alignment.same.value(0, value, after).map(|id| after.value(id));
        let origin = self.diff.origin(0, value);
        let is_in_reach = |kept: &Value<'_>| match (kept.definition(), self.diff.to_after(user.id())) {
            (Definition::Argument(block, _), Some(user)) if block.parent().counter_count() > 0 => {
                block.parent().contains(user)
            }
            _ => true,
        };
        let kept = kept(value).or_else(|| kept(origin)).filter(is_in_reach);
        kept.map_or(format!("%old.{}", spelled(origin)), |it| self.name(it, user, false))
    }

    /// What differs is shown from where it starts to differ, however long the text before that.
    fn spell(&self, op: Op<'_>, is_old: bool, differences: &[Difference]) -> String {
        let mut sides: FxHashMap<&str, Option<&String>> = FxHashMap::default();
        sides.extend(differences.iter().map(|it| (&*it.subject, if is_old { &it.before } else { &it.after }.as_ref())));
        let differing = |subject: &str| sides.get(subject).copied().flatten().cloned();
        let mut line = joined(&mut op.results().map(|value| self.name(value, op, is_old)));
        let equals = if line.is_empty() { "" } else { " = " };
        let operands = joined(&mut op.operands().map(|value| self.name(value, op, is_old)));
        let _ = write!(line, "{equals}{}({operands})", op.name());
        let segments = op.attrs().iter().filter(|attr| is_segment_sizes(&attr.name) && sides.contains_key(&*attr.name));
        let attrs = joined(&mut telling_attrs(op).chain(segments).map(|attr| {
            let applied = op.applied_map(&attr.name, &|value| self.name(value, op, is_old));
            let shown = applied.map(|results| format!("[{}]", results.join(", "))).or_else(|| differing(&attr.name));
            format!("{} = {}", attr.name, shown.unwrap_or_else(|| attr.value.summary(MOST_SHOWN)))
        }));
        let ty = |what: &str, index: usize, value: Value<'_>| {
            differing(what)
                .or_else(|| differing(&format!("{what} {index}")))
                .unwrap_or_else(|| clipped(value.ty().text(), MOST_SHOWN))
        };
        let arguments = op.regions().filter_map(Region::entry).flat_map(|block| block.arguments()).enumerate();
        let arguments = joined(
            &mut arguments.map(|(index, it)| format!("{}: {}", self.name(it, op, is_old), ty("argument", index, it))),
        );
        let types = joined(&mut op.results().enumerate().map(|(index, value)| ty("result", index, value)));
        let successors = joined(&mut op.successors().map(|(block, _)| block.label().to_owned()));
        // What the line would not show otherwise.
        let is_unseen = |subject: &&str| {
            matches!(*subject, "follows" | "regions" | "blocks")
                || subject.starts_with('^')
                || subject.starts_with("type of")
        };
        let unseen = differences.iter().map(|it| &*it.subject).filter(is_unseen);
        let unseen = unseen.filter_map(|subject| Some(format!("{subject}: {}", differing(subject)?)));
        let unread = joined(&mut differing("text").into_iter().chain(unseen));
        for (open, text, close) in [
            (" [", successors, "]"),
            (" {", attrs, "}"),
            (" ^(", arguments, ")"),
            (" : ", types, ""),
            (" // ", unread, ""),
        ] {
            if !text.is_empty() {
                let _ = write!(line, "{open}{text}{close}");
            }
        }
        line
    }

    fn lines_of(&self, op: Op<'_>, lines: &mut Vec<TextLine>) {
        let id = op.id();
        let change = self.change(id);
        let indent = "  ".repeat(op.ancestors().take(MOST_INDENT).count());
        let differences = self.in_after(id).filter(|_| change != Change::Same).map(|op| self.diff.differences(op));
        let differences = differences.unwrap_or_default();
        let mut push = |change: Change, op: Op<'_>, is_old: bool| {
            let mut text = indent.clone() + &self.spell(op, is_old, &differences);
            if let Some(moved) = differences.iter().find(|it| it.subject == "inside" && !is_old) {
                let _ = write!(text, " // was in {}", moved.before.as_deref().unwrap_or_default());
            }
            lines.push(TextLine { change, op: Some(id), text });
        };
        let has_two_lines = matches!(change, Change::Changed | Change::Rewired);
        if let Some(old) = self.in_before(id).filter(|_| has_two_lines || change == Change::Removed) {
            push(Change::Removed, self.diff.before.op(old), true);
        }
        if let Some(new) = self.in_after(id) {
            push(if has_two_lines { Change::Added } else { change }, self.diff.after.op(new), false);
        }
    }

    /// The changed ops, the ops around them, and `context` unchanged ones on each side.
    pub fn text(&self, context: usize) -> Vec<TextLine> {
        let module = self.module();
        let count = module.ops().len();
        let mut is_shown = vec![false; count];
        let mut shown_to = 0;
        for op in module.ops().filter(|op| self.change(op.id()) != Change::Same) {
            let index = op.id().index();
            let end = index.saturating_add(context).saturating_add(1).min(count);
            is_shown[index.saturating_sub(context).max(shown_to)..end].fill(true);
            shown_to = end;
            op.ancestors().for_each(|outer| is_shown[outer.id().index()] = true);
        }
        let mut lines = Vec::new();
        let mut index = 0;
        for run in is_shown.chunk_by(|a, b| a == b) {
            if run[0] || run.len() == 1 {
                (index..index + run.len()).for_each(|index| self.lines_of(module.op(OpId::new(index)), &mut lines));
            } else {
                lines.push(TextLine {
                    change: Change::Same, op: None, text: format!("… {} unchanged ops", run.len())
                });
            }
            index += run.len();
        }
        lines
    }
}
