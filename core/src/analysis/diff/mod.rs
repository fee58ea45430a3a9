//! The structural diff of two modules. Value names, locations and the order of independent ops are no difference.

mod align;
mod details;
mod fingerprint;
mod flow;
mod marks;
mod matcher;
mod merged;
mod stores;
mod symbols;
mod text;

use std::fmt;
use std::sync::Arc;

use align::Alignment;
pub use details::Difference;
use flow::Kind;
pub(super) use matcher::read_alike;
pub use merged::Merged;
use rustc_hash::FxHashMap;
pub use text::TextLine;

use crate::ir::{Module, Op, OpId, Value};

/// What became of an op. Where several apply, it is the first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Change {
    Added,
    Removed,
    /// An attribute or a type differs.
    Changed,
    /// An operand comes from elsewhere, a branch goes elsewhere, or it has changed places with a store to its variable.
    Rewired,
    /// It is inside another op or function.
    Moved,
    Same,
}

impl Change {
    /// Every change but `Same`.
    pub const ALL: [Self; 5] = [Self::Added, Self::Removed, Self::Changed, Self::Rewired, Self::Moved];

    pub fn name(self) -> &'static str {
        ["added", "removed", "changed", "rewired", "moved", "unchanged"][self as usize]
    }

    /// Tells it without colour.
    pub fn sign(self) -> char {
        ['+', '−', 'Δ', '⇄', '→', ' '][self as usize]
    }
}

/// How many ops had each change.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts([usize; 6]);

impl Counts {
    pub fn of(self, change: Change) -> usize {
        self.0[change as usize]
    }

    /// The changes that occur, each with its count.
    pub fn nonzero(self) -> impl Iterator<Item = (Change, usize)> {
        Change::ALL.into_iter().map(move |change| (change, self.of(change))).filter(|&(_, count)| count > 0)
    }

    /// Ops that differ in any way.
    pub fn total(self) -> usize {
        self.nonzero().map(|(_, count)| count).sum()
    }
}

impl fmt::Display for Counts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts: Vec<String> = self.nonzero().map(|(change, count)| format!("{count} {}", change.name())).collect();
        f.write_str(&if parts.is_empty() { "no change".into() } else { parts.join(", ") })
    }
}

/// Which op of one module is which of another, and how each differs.
pub struct Diff {
    before: Arc<Module>,
    after: Arc<Module>,
    alignment: Alignment,
    last_stores: [FxHashMap<(OpId, usize), OpId>; 2],
    /// For each op of `after`.
    changes: Vec<Change>,
    counts: Counts,
}

impl Diff {
    pub fn new(before: Arc<Module>, after: Arc<Module>) -> Self {
        let alignment = align::align(&before, &after);
        let last_stores = [&before, &after].map(|module| stores::last_stores(module));
        let mut diff = Self { before, after, alignment, last_stores, changes: Vec::new(), counts: Counts::default() };
        diff.changes = diff.after.ops().map(|op| diff.classify(op)).collect();
        diff.changes.iter().for_each(|&change| diff.counts.0[change as usize] += 1);
        diff.counts.0[Change::Removed as usize] = diff.ops(Change::Removed).count();
        diff
    }

    pub fn before(&self) -> &Arc<Module> {
        &self.before
    }

    pub fn after(&self) -> &Arc<Module> {
        &self.after
    }

    pub fn counts(&self) -> Counts {
        self.counts
    }

    /// The ops with this change, in order: those of `before` if removed, else those of `after`.
    pub fn ops(&self, change: Change) -> impl Iterator<Item = Op<'_>> {
        let is_old = change == Change::Removed;
        let of = move |op: OpId| if is_old { self.change_of_before(op) } else { self.change_of_after(op) };
        if is_old { &self.before } else { &self.after }.ops().filter(move |op| of(op.id()) == change)
    }

    pub(crate) fn change_of_after(&self, op: OpId) -> Change {
        self.changes[op.index()]
    }

    pub(crate) fn change_of_before(&self, op: OpId) -> Change {
        self.to_after(op).map_or(Change::Removed, |op| self.change_of_after(op))
    }

    /// The same op in `after`. It has the same name.
    pub fn to_after(&self, op: OpId) -> Option<OpId> {
        *self.alignment.same.ops[0].get(op.index())?
    }

    pub fn to_before(&self, op: OpId) -> Option<OpId> {
        *self.alignment.same.ops[1].get(op.index())?
    }

    /// The same op in `after`, or else the one that took its place, as `tfl.conv_2d` does that of `tf.Conv2D`.
    pub fn follow(&self, op: OpId) -> Option<OpId> {
        *self.alignment.similar.ops[0].get(op.index())?
    }

    pub fn follow_back(&self, op: OpId) -> Option<OpId> {
        *self.alignment.similar.ops[1].get(op.index())?
    }

    fn classify(&self, new: Op<'_>) -> Change {
        let Some(old) = self.to_before(new.id()).map(|id| self.before.op(id)) else { return Change::Added };
        let [old_labels, new_labels] = &self.alignment.label;
        if old_labels[old.id().index()] != new_labels[new.id().index()] && !details::own(old, new).is_empty() {
            Change::Changed
        } else if old.operands().len() != new.operands().len()
            || old.operands().zip(new.operands()).any(|(old, new)| !self.same_source(old, new))
            || details::redirections(old, new).next().is_some()
            || self.reordering(old, new).is_some()
        {
            Change::Rewired
        } else if self.has_moved(old, new) {
            Change::Moved
        } else {
            Change::Same
        }
    }

    /// The stores that an op followed and follows, if it has changed places with one that is on both sides.
    fn reordering(&self, old: Op<'_>, new: Op<'_>) -> Option<[Option<OpId>; 2]> {
        let is_beside = |module: &Module, store: Option<OpId>, op: Op<'_>| {
            store.is_some_and(|it| module.op(it).block() == op.block())
        };
        (0..new.operands().len()).find_map(|position| {
            let [before, after] =
                [(0, old), (1, new)].map(|(side, op)| self.last_stores[side].get(&(op.id(), position)).copied());
            let stayed = before.is_none_or(|store| is_beside(&self.after, self.to_after(store), new))
                && after.is_none_or(|store| is_beside(&self.before, self.to_before(store), old));
            (stayed && before.and_then(|store| self.to_after(store)) != after).then_some([before, after])
        })
    }

    fn has_moved(&self, old: Op<'_>, new: Op<'_>) -> bool {
        let region = |op: Op<'_>| op.parent()?.regions().position(|it| Some(it) == op.block().map(|it| it.region()));
        old.parent().and_then(|parent| self.to_after(parent.id())) != new.parent().map(Op::id)
            || region(old) != region(new)
    }

    /// The value that this one merely hands on, on side 0 (before) or 1 (after).
    fn origin<'m>(&self, side: usize, value: Value<'m>) -> Value<'m> {
        value.module().value(self.alignment.origin[side][value.id().index()])
    }

    fn is_wrapper(&self, side: usize, op: Op<'_>) -> bool {
        self.alignment.kind[side][op.id().index()] == Kind::Wrapper
    }

    fn same_source(&self, old: Value<'_>, new: Value<'_>) -> bool {
        let corresponds = |old: Value<'_>, new: Value<'_>| {
            self.alignment.same.value(0, old, &self.after) == Some(new.id()) || old.is_undefined() && new.is_undefined()
        };
        corresponds(old, new) || corresponds(self.origin(0, old), self.origin(1, new))
    }
}

impl fmt::Debug for Diff {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Diff({})", self.counts)
    }
}
