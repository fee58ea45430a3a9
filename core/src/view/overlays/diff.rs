//! How a diff is drawn: the marks on its ops and edges, and what is folded away.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use crate::analysis::diff::{Change, Diff, Difference, Merged};
use crate::ir::{Op, OpId};
use crate::view::graph::Grouping;
use crate::view::scene::{Mark, Overlay, Tint};

/// A value longer than this does not fit a badge, which then names the attribute.
const MOST_QUOTED: usize = 22;
/// Kinds of op or of difference named in one row of the legend.
const MOST_KINDS: usize = 2;
/// In the window, a wide legend hides the graph.
const MOST_ROW_BYTES: usize = 36;
const MOST_REPEATS: usize = 2;

impl Change {
    pub fn tint(self) -> Tint {
        [Tint::Good, Tint::Bad, Tint::Warning, Tint::Active, Tint::Moved, Tint::Neutral][self as usize]
    }

    fn mark(self, words: &str) -> Mark {
        let mark = Mark::tinted(self.tint()).badge(format!("{} {words}", self.sign()).trim_end());
        if self == Self::Removed { mark.dashed() } else { mark }
    }
}

fn gist(difference: &Difference) -> String {
    fn bare(text: &str) -> Option<&str> {
        let text = text.trim_start_matches("dense<").trim_start_matches("tensor<");
        Some(text.split(" : ").next()?.trim_end_matches('>').trim_matches('"')).filter(|it| it.len() <= MOST_QUOTED)
    }
    let subject = &difference.subject;
    match (&difference.before, &difference.after) {
        (Some(before), Some(after)) => match bare(before).zip(bare(after)) {
            Some((before, after)) if before != after && !before.is_empty() => format!("{before} → {after}"),
            _ if subject.starts_with("result") || subject.starts_with("argument") => format!("{subject} type"),
            _ => subject.clone(),
        },
        (Some(_), None) => format!("lost {subject}"),
        (None, _) => format!("gained {subject}"),
    }
}

/// For each change, how many ops had each gist.
struct GistCounts([BTreeMap<String, usize>; 6]);

impl GistCounts {
    fn of(diff: &Diff) -> Self {
        let mut tally = Self(Default::default());
        for change in Change::ALL {
            for op in diff.ops(change) {
                let is_told_by_name = matches!(change, Change::Added | Change::Removed | Change::Rewired);
                let words = if is_told_by_name { op.short_name().to_owned() } else { diff.gist(op.id()) };
                *tally.0[change as usize].entry(words).or_default() += 1;
            }
        }
        tally
    }

    /// Such as `9 changed: lost device`, or `5 removed: 2 Relu, 2 Add, …`.
    fn row(&self, change: Change, count: usize) -> String {
        let mut kinds: Vec<_> = self.0[change as usize].iter().collect();
        kinds.sort_by_key(|&(_, count)| Reverse(count));
        let mut named: Vec<String> = match kinds[..] {
            [(only, _)] => vec![only.clone()],
            _ => kinds.iter().take(MOST_KINDS).map(|(words, count)| format!("{count} {words}")).collect(),
        };
        if named.iter().map(String::len).sum::<usize>() > MOST_ROW_BYTES {
            named.truncate(1);
        }
        named.extend((kinds.len() > named.len()).then(|| "…".into()));
        format!("{count} {}: {}", change.name(), named.join(" · "))
    }

    /// Words that many ops share are said once, in the legend.
    fn mark(&self, diff: &Diff, op: OpId) -> Mark {
        let change = diff.change_of_after(op);
        let words = diff.gist(op);
        let is_common = self.0[change as usize].get(&words).is_some_and(|&count| count > MOST_REPEATS);
        let mark = change.mark(if is_common { "" } else { &words });
        // Containers have tints of their own.
        if change == Change::Added && diff.after().op(op).regions().len() > 0 { mark.strong() } else { mark }
    }
}

impl Diff {
    /// A few words on what happened to an op of `after`, such as `RELU6 → RELU` or `from launch`.
    fn gist(&self, op: OpId) -> String {
        let new = self.after().op(op);
        let Some(old) = self.to_before(op).map(|old| self.before().op(old)) else {
            let homes = new.children().filter_map(|child| self.before().op(self.to_before(child.id())?).parent());
            let merged: FxHashSet<OpId> = homes.filter(|home| home.name() == new.name()).map(Op::id).collect();
            return if merged.len() > 1 { format!("merges {}", merged.len()) } else { String::new() };
        };
        match (self.change_of_after(op), old.parent().zip(new.parent())) {
            (Change::Changed, _) => {
                let differences = self.own_differences(op);
                differences.first().map(gist).unwrap_or_default() + if differences.len() > 1 { ", …" } else { "" }
            }
            (Change::Moved, Some((from, to))) => match from.symbol_name() {
                Some(_) if to.symbol_name().is_none() => format!("into {}", to.short_name()),
                Some(name) => format!("from @{name}"),
                None if from.name() == to.name() => format!("from another {}", from.short_name()),
                None => format!("from {}", from.short_name()),
            },
            _ => String::new(),
        }
    }

    fn legend(&self, title: &str, tally: &GistCounts) -> Overlay {
        let mut overlay = Overlay::new(title);
        for (change, count) in self.counts().nonzero() {
            let only = self.ops(change).next().filter(|_| change == Change::Changed && count == 1);
            let subject = only.map(|op| format!(" in {}", op.short_name())).unwrap_or_default();
            overlay.add_legend(change.mark(""), tally.row(change, count) + &subject);
        }
        if self.counts().total() == 0 {
            overlay.add_note(self.counts().to_string());
        }
        self.caveats().into_iter().for_each(|caveat| overlay.add_note(caveat));
        overlay
    }

    /// Marks the edges into a matched op that come from elsewhere. `drawn` is the op in the module on screen.
    fn mark_new_edges(&self, op: OpId, drawn: OpId, overlay: &mut Overlay) {
        self.new_operands(op)
            .for_each(|position| overlay.mark_operand(drawn, position, Mark::tinted(Change::Added.tint())));
    }

    /// Overlays for `before` and for `after`, to show them side by side.
    pub fn overlays(&self, title: &str) -> [Overlay; 2] {
        let tally = GistCounts::of(self);
        let mut before = Overlay::new("Before");
        let mut after = self.legend(title, &tally);
        for op in self.before().ops().map(Op::id).filter(|&op| self.change_of_before(op) != Change::Same) {
            before.mark_op(op, self.change_of_before(op).mark(""));
        }
        for op in self.after().ops().map(Op::id).filter(|&op| self.change_of_after(op) != Change::Same) {
            after.mark_op(op, tally.mark(self, op));
            self.mark_new_edges(op, op, &mut after);
        }
        [before, after]
    }
}

impl Merged {
    pub fn overlay(&self, title: &str) -> Overlay {
        let tally = GistCounts::of(self.diff());
        let mut overlay = self.diff().legend(title, &tally);
        let mut undrawn = self.diff().counts().of(Change::Removed);
        for op in self.module().ops() {
            let change = self.change(op.id());
            let new = self.in_after(op.id());
            undrawn -= usize::from(change == Change::Removed);
            if change == Change::Same {
                continue;
            }
            overlay.mark_op(op.id(), new.map_or(change.mark(""), |new| tally.mark(self.diff(), new)));
            let current = new.map_or(0, |new| self.diff().after().op(new).operands().len());
            for position in current..op.operands().len() {
                overlay.mark_operand(op.id(), position, Mark::tinted(Change::Removed.tint()).dashed());
            }
            match new {
                Some(_) if change == Change::Added => {
                    (0..current)
                        .for_each(|position| overlay.mark_operand(op.id(), position, Mark::tinted(change.tint())));
                }
                Some(new) => self.diff().mark_new_edges(new, op.id(), &mut overlay),
                None => {}
            }
        }
        if undrawn > 0 {
            overlay.add_note(format!("not drawn: {} removed containers whose ops all moved", undrawn / 2));
        }
        overlay
    }

    /// Folds away each unchanged op that is not next to a change or around one.
    pub fn folding(&self) -> Grouping {
        const MOST_NEIGHBOURS: usize = 6;
        let module = self.module();
        let mut is_kept = vec![false; module.ops().len()];
        for op in module.ops().filter(|op| self.change(op.id()) != Change::Same) {
            let producers = op.operands().filter_map(|operand| operand.producer()).take(MOST_NEIGHBOURS);
            let users = op.results().flat_map(|result| result.uses()).map(|it| it.op).take(MOST_NEIGHBOURS);
            for kept in producers.chain(users).chain([op]) {
                let newly = std::iter::once(kept).chain(kept.ancestors());
                _ = newly.take_while(|op| !std::mem::replace(&mut is_kept[op.id().index()], true)).count();
            }
        }
        Grouping::Fold {
            ops: module.ops().map(Op::id).filter(|op| !is_kept[op.index()]).collect(),
            label: "unchanged".into(),
        }
    }
}
