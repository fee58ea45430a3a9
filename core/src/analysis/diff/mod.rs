//! The structural diff of two modules. Value names, locations and the order of independent ops are no difference.

mod aliasing;
mod align;
mod comparer;
mod details;
mod fingerprint;
mod flow;
mod gaps;
mod kinds;
mod matcher;
mod merged;
mod order;
mod symbols;
mod text;
mod undefined;
mod words;

use std::fmt;
use std::sync::Arc;

use align::Alignment;
use comparer::Comparer;
pub use details::Difference;
use flow::{BlockPosition, MatchKind};
pub use gaps::Gap;
pub(super) use matcher::read_alike;
pub use merged::Merged;
use order::OrderSwap;
use rustc_hash::FxHashMap;
pub use text::TextLine;

use crate::ir::{Block, Module, Op, OpId, Value};

/// What became of an op. Where several apply, it is the first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Change {
    Added,
    Removed,
    /// An attribute, a type, a word of an unknown form or the number of its blocks differs.
    Changed,
    /// An operand comes from elsewhere, a branch goes elsewhere, or it has changed places with an op whose
    /// effect it depends on.
    Rewired,
    /// It is inside another op, function or block.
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
pub struct Counts {
    by_change: [usize; 6],
    has_gaps: bool,
}

impl Counts {
    pub fn of(self, change: Change) -> usize {
        self.by_change[change as usize]
    }

    /// The changes that occur, each with its count.
    pub fn nonzero(self) -> impl Iterator<Item = (Change, usize)> {
        Change::ALL.into_iter().map(move |change| (change, self.of(change))).filter(|&(_, count)| count > 0)
    }

    pub fn include(&mut self, other: Self) {
        self.by_change.iter_mut().zip(other.by_change).for_each(|(count, more)| *count += more);
        self.has_gaps |= other.has_gaps;
    }

    /// Ops that differ in any way.
    pub fn total(self) -> usize {
        self.nonzero().map(|(_, count)| count).sum()
    }
}

impl fmt::Display for Counts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts: Vec<String> = self.nonzero().map(|(change, count)| format!("{count} {}", change.name())).collect();
        match (parts.is_empty(), self.has_gaps) {
            (true, false) => f.write_str("no change"),
            (true, true) => f.write_str("no difference in what could be compared"),
            (false, _) => f.write_str(&parts.join(", ")),
        }
    }
}

/// Which op of one module is which of another, and how each differs.
pub struct Diff {
    before: Arc<Module>,
    after: Arc<Module>,
    alignment: Alignment,
    sees_through: bool,
    /// These are all by op of `after`.
    own: FxHashMap<OpId, Vec<Difference>>,
    swaps: FxHashMap<OpId, OrderSwap>,
    gaps: Vec<(OpId, Gap)>,
    changes: Vec<Change>,
    counts: Counts,
}

impl Diff {
    pub fn new(before: Arc<Module>, after: Arc<Module>) -> Self {
        let mut diff = Self {
            alignment: align::align(&before, &after),
            before,
            after,
            sees_through: true,
            own: FxHashMap::default(),
            swaps: FxHashMap::default(),
            gaps: Vec::new(),
            changes: Vec::new(),
            counts: Counts::default(),
        };
        diff.own = diff.find_own_differences();
        diff.swaps = diff.find_swaps();
        diff.gaps = diff.find_gaps();
        diff.changes = diff.after.ops().map(|op| diff.classify(op)).collect();
        // Islands and clusters are seen through so that regrouping ops rewires none. If nothing was regrouped, an
        // operand that now goes round one has lost the ordering that it gave.
        if diff.changes.iter().all(|&change| change == Change::Same) && diff.ops(Change::Removed).next().is_none() {
            diff.sees_through = false;
            diff.changes = diff.after.ops().map(|op| diff.classify(op)).collect();
        }
        diff.changes.iter().for_each(|&change| diff.counts.by_change[change as usize] += 1);
        diff.counts.by_change[Change::Removed as usize] = diff.ops(Change::Removed).count();
        diff.counts.has_gaps = !diff.gaps.is_empty();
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

    /// The counts of so many parts. `part_of` says which an op of either module is in.
    pub(super) fn counts_by(&self, parts: usize, part_of: &dyn Fn(Op<'_>) -> usize) -> Vec<Counts> {
        let mut counts = vec![Counts::default(); parts];
        for change in Change::ALL {
            self.ops(change).for_each(|op| counts[part_of(op)].by_change[change as usize] += 1);
        }
        self.gaps().for_each(|(op, _)| counts[part_of(op)].has_gaps = true);
        counts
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

    /// Whether an op of `after` was added, changed or rewired.
    pub(super) fn touches(&self, op: OpId) -> bool {
        !matches!(self.change_of_after(op), Change::Same | Change::Moved)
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

    fn find_own_differences(&self) -> FxHashMap<OpId, Vec<Difference>> {
        let mut comparer = Comparer::new(self);
        let [old_labels, new_labels] = &self.alignment.label;
        let differences = |new: Op<'_>| {
            let old = self.before.op(self.to_before(new.id())?);
            if old_labels[old.id().index()] == new_labels[new.id().index()] && Comparer::agree_in_kinds(old, new) {
                return None;
            }
            Some((new.id(), comparer.compare(old, new))).filter(|(_, found)| !found.is_empty())
        };
        self.after.ops().filter_map(differences).collect()
    }

    fn classify(&self, new: Op<'_>) -> Change {
        let Some(old) = self.to_before(new.id()).map(|id| self.before.op(id)) else { return Change::Added };
        if self.own.contains_key(&new.id()) {
            Change::Changed
        } else if self.has_other_operands(new.id())
            || self.redirections(old, new).next().is_some()
            || self.swaps.contains_key(&new.id())
        {
            Change::Rewired
        } else if self.has_moved(old, new) {
            Change::Moved
        } else {
            Change::Same
        }
    }

    /// Whether a matched op of `after` has lost or gained an operand, or takes one from elsewhere.
    pub(super) fn has_other_operands(&self, op: OpId) -> bool {
        let has_more_or_fewer = |old| self.before.op(old).operands().len() != self.after.op(op).operands().len();
        self.to_before(op).is_some_and(has_more_or_fewer) || self.new_operands(op).next().is_some()
    }

    /// The operands of a matched op of `after` that come from elsewhere than they did.
    pub(crate) fn new_operands(&self, op: OpId) -> impl Iterator<Item = usize> {
        let old = self.to_before(op).map(|old| self.before.op(old));
        let is_new = move |position, new| {
            old.is_some_and(|old| !old.operand(position).is_some_and(|it| self.same_source(it, new)))
        };
        self.after.op(op).operands().enumerate().filter(move |&(position, new)| is_new(position, new)).map(|it| it.0)
    }

    fn position(&self, side: usize, block: Block<'_>) -> BlockPosition {
        self.alignment.positions[side][block.id().index()]
    }

    /// Whether two blocks stand at one place in their regions, or else those differ in length, so that none can tell.
    fn in_one_place(&self, old: Block<'_>, new: Block<'_>) -> bool {
        self.position(0, old).block == self.position(1, new).block
            || old.region().blocks().len() != new.region().blocks().len()
    }

    fn has_moved(&self, old: Op<'_>, new: Op<'_>) -> bool {
        let Some((from, to)) = old.block().zip(new.block()) else {
            return old.block().is_some() != new.block().is_some();
        };
        self.to_after(from.parent().id()) != Some(to.parent().id())
            || self.position(0, from).region != self.position(1, to).region
            || !self.in_one_place(from, to)
    }

    /// The value that this one merely hands on, on side 0 (before) or 1 (after).
    fn origin<'m>(&self, side: usize, value: Value<'m>) -> Value<'m> {
        if self.sees_through { value.module().value(self.alignment.origin[side][value.id().index()]) } else { value }
    }

    fn is_wrapper(&self, side: usize, op: Op<'_>) -> bool {
        self.alignment.kind[side][op.id().index()] == MatchKind::Wrapper
    }

    fn same_source(&self, old: Value<'_>, new: Value<'_>) -> bool {
        let corresponds =
            |old: Value<'_>, new: Value<'_>| self.alignment.same.value(0, old, &self.after) == Some(new.id());
        corresponds(old, new) || corresponds(self.origin(0, old), self.origin(1, new))
    }
}

impl fmt::Debug for Diff {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Diff({})", self.counts)
    }
}
