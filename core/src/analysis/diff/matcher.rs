//! Grows a matching outwards from the pairs that it has, best evidence first.
//!
//! Labels repeat in every layer of a network, but neighbours don't: that is what keeps the alignment.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use similar::{Algorithm, DiffOp};
use smallvec::SmallVec;

use super::fingerprint::hash;
use super::flow::{Dataflow, MatchKind};
use crate::ir::{Block, Definition, Module, Op, OpId, Region, Value, ValueId};

/// What an equal label is worth. A candidate from here up is sure enough to go before weaker kinds of anchor.
pub(super) const SAME_LABEL: i32 = 6;
const OTHER_POSITION: i32 = -1;
const PAST_OTHER_OPS: i32 = -10;
/// A choice between twins waits until nothing else is left: by then a neighbour has usually made it.
const AMBIGUOUS: i32 = -30;
/// How many operands, users or nearby ops are weighed for one candidate.
const MOST_WEIGHED: usize = 8;
const MOST_PAIRS_TRIED: usize = 16;

type Ops = SmallVec<[OpId; MOST_WEIGHED]>;

/// Which op and block argument of one side is which of the other. Index 0 maps from before, 1 from after.
#[derive(Clone, Debug)]
pub(super) struct Matching {
    pub ops: [Vec<Option<OpId>>; 2],
    pub arguments: [Vec<Option<ValueId>>; 2],
}

impl Matching {
    /// The same value on the other side.
    pub(super) fn value(&self, side: usize, value: Value<'_>, other: &Module) -> Option<ValueId> {
        match value.definition() {
            Definition::Result(op, index) => other.op(self.ops[side][op.id().index()]?).result(index).map(Value::id),
            _ => self.arguments[side][value.id().index()],
        }
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    score: i32,
    /// Among equals, the earliest ops go together.
    pair: Reverse<(OpId, OpId)>,
    bias: i32,
}

pub(super) struct Matcher<'a> {
    pub sides: [&'a Dataflow<'a>; 2],
    pub matching: Matching,
    /// Ops of different names may pair: one has replaced the other.
    pub across_names: bool,
    unexplored: Vec<(OpId, OpId)>,
    queue: BinaryHeap<Candidate>,
}

/// `tf.Conv2D` and `tfl.conv_2d` do, and so do `tf.AddV2` and `tfl.add`.
pub(crate) fn read_alike(a: Op<'_>, b: Op<'_>) -> bool {
    let [a, b] = [a, b].map(|op| op.short_name().bytes().filter(u8::is_ascii_alphanumeric));
    a.zip(b).all(|(a, b)| a.eq_ignore_ascii_case(&b))
}

impl<'a> Matcher<'a> {
    pub(super) fn new(sides: [&'a Dataflow<'a>; 2]) -> Self {
        let ops = sides.map(|side| vec![None; side.kind.len()]);
        let matching = Matching { ops, arguments: sides.map(|side| vec![None; side.origin.len()]) };
        Self { sides, matching, across_names: false, unexplored: Vec::new(), queue: BinaryHeap::new() }
    }

    pub(super) fn partner(&self, side: usize, op: OpId) -> Option<OpId> {
        self.matching.ops[side][op.index()]
    }

    fn is_open(&self, side: usize, op: OpId) -> bool {
        self.partner(side, op).is_none() && self.sides[side].kind[op.index()] == MatchKind::Plain
    }

    fn handles(&self, a: OpId, b: OpId) -> (Op<'a>, Op<'a>) {
        (self.sides[0].module.op(a), self.sides[1].module.op(b))
    }

    fn same(&self, hashes: fn(&'a Dataflow<'a>) -> &'a [u64], a: OpId, b: OpId) -> bool {
        hashes(self.sides[0])[a.index()] == hashes(self.sides[1])[b.index()]
    }

    /// Pairs two ops if both are free, and with them their arguments and terminators.
    pub(super) fn link(&mut self, a: OpId, b: OpId) {
        let is_taken = self.partner(0, a).is_some() || self.partner(1, b).is_some();
        if is_taken || !self.across_names && !self.same(|flow| &flow.name, a, b) {
            return;
        }
        (self.matching.ops[0][a.index()], self.matching.ops[1][b.index()]) = (Some(b), Some(a));
        self.unexplored.push((a, b));
        let (old, new) = self.handles(a, b);
        for (old, new) in old.regions().zip(new.regions()) {
            Self::blocks(old, new).for_each(|(old, new)| self.link_arguments(old, new));
            let ends = |region: Region<'a>| {
                region.blocks().filter_map(Block::terminator).filter(|end| end.successors().len() == 0)
            };
            ends(old).zip(ends(new)).for_each(|(old, new)| self.link(old.id(), new.id()));
        }
    }

    /// Once a region has gained or lost a block, only its entry is sure to be the same.
    fn blocks(old: Region<'a>, new: Region<'a>) -> impl Iterator<Item = (Block<'a>, Block<'a>)> {
        old.blocks().zip(new.blocks()).take(if old.blocks().len() == new.blocks().len() { usize::MAX } else { 1 })
    }

    fn link_arguments(&mut self, old: Block<'a>, new: Block<'a>) {
        let [old, new]: [Vec<Value<'a>>; 2] = [old, new].map(|block| block.arguments().collect());
        let mut link_runs = |old: &[Value<'_>], new: &[Value<'_>]| {
            for (old, new) in old.iter().zip(new) {
                self.matching.arguments[0][old.id().index()] = Some(new.id());
                self.matching.arguments[1][new.id().index()] = Some(old.id());
            }
        };
        if old.len() == new.len() {
            return link_runs(&old, &new);
        }
        // An argument came or went. The rest are known by their types and by what uses them.
        let [old_keys, new_keys] = [&old, &new].map(|values| {
            let key = |value: &Value<'_>| hash((value.ty(), value.uses().next().map(|first| first.op.name())));
            values.iter().map(key).collect::<Vec<u64>>()
        });
        for run in similar::capture_diff_slices(Algorithm::Myers, &old_keys, &new_keys) {
            if matches!(run, DiffOp::Equal { .. } | DiffOp::Replace { .. }) {
                link_runs(&old[run.old_range()], &new[run.new_range()]);
            }
        }
    }

    /// From now on, pairs what is left with what took its place.
    pub(super) fn allow_replacements(&mut self) {
        self.across_names = true;
        let pairs = self.matching.ops[0].iter().enumerate();
        self.unexplored = pairs.filter_map(|(a, b)| Some((OpId::new(a), (*b)?))).collect();
    }

    /// Takes candidates until none is left that scores at least `least`.
    pub(super) fn grow(&mut self, least: i32) {
        loop {
            while let Some((a, b)) = self.unexplored.pop() {
                self.explore(a, b);
            }
            let Some(best) = self.queue.peek().filter(|best| best.score >= least) else { return };
            let (Reverse((a, b)), promised, bias) = (best.pair, best.score, best.bias);
            self.queue.pop();
            if self.is_open(0, a) && self.is_open(1, b) && (bias > PAST_OTHER_OPS || self.are_bridged(a, b)) {
                // What was matched since may speak against it.
                if self.score(a, b) + bias < promised { self.offer(a, b, bias) } else { self.link(a, b) }
            }
        }
    }

    fn offer(&mut self, a: OpId, b: OpId, bias: i32) {
        let (old, new) = self.handles(a, b);
        let may_pair = if self.across_names {
            let shapes = old.result(0).and_then(|it| it.ty().shape()).zip(new.result(0).and_then(|it| it.ty().shape()));
            shapes.is_none_or(|(old, new)| old == new) && (old.operands().len() == 0) == (new.operands().len() == 0)
        } else {
            self.same(|flow| &flow.name, a, b)
        };
        if may_pair {
            self.queue.push(Candidate { score: self.score(a, b) + bias, pair: Reverse((a, b)), bias });
        }
    }

    fn score(&self, a: OpId, b: OpId) -> i32 {
        let [before, after] = self.sides;
        let mut score = SAME_LABEL * i32::from(self.same(|flow| &flow.label, a, b))
            + 3 * i32::from(self.same(|flow| &flow.up, a, b))
            + 2 * i32::from(self.same(|flow| &flow.near, a, b))
            + 2 * i32::from(self.same(|flow| &flow.down, a, b))
            + i32::from(self.same(|flow| &flow.next, a, b));
        if self.across_names {
            let (old, new) = self.handles(a, b);
            score += SAME_LABEL * i32::from(read_alike(old, new));
        }
        for (old, new) in before.sources(a).zip(after.sources(b)).take(MOST_WEIGHED) {
            let forward = self.matching.value(0, before.module.value(old), after.module);
            let back = || self.matching.value(1, after.module.value(new), before.module);
            score += if forward == Some(new) { 3 } else { -3 * i32::from(forward.or_else(back).is_some()) };
        }
        let uses_b = |(user, position): (OpId, u32)| {
            let source = after.source(self.partner(0, user)?, position as usize);
            Some(if source.and_then(|source| after.producer(source)) == Some(b) { 2 } else { -1 })
        };
        score + before.users_of_op(a).take(MOST_WEIGHED).filter_map(uses_b).sum::<i32>().clamp(-2, 4)
    }

    /// Offers the neighbours of a pair to each other.
    fn explore(&mut self, a: OpId, b: OpId) {
        let (old, new) = self.handles(a, b);
        for (old, new) in old.results().zip(new.results()) {
            self.offer_users(old.id(), new.id());
        }
        for argument in old.regions().flat_map(Region::blocks).flat_map(Block::arguments) {
            if let Some(partner) = self.matching.arguments[0][argument.id().index()] {
                self.offer_users(argument.id(), partner);
            }
        }
        let [old, new] = [(0, a), (1, b)].map(|(side, op)| {
            let producers = self.sides[side].sources(op).map(|source| self.sides[side].producer(source));
            producers.map(|op| op.filter(|&op| self.is_open(side, op))).collect::<SmallVec<[_; 4]>>()
        });
        let may_cross = old.len() * new.len() <= MOST_PAIRS_TRIED;
        for (position, a) in old.iter().enumerate().filter_map(|(position, a)| Some((position, (*a)?))) {
            for other in if may_cross { 0..new.len() } else { position..new.len().min(position + 1) } {
                let Some(b) = new[other] else { continue };
                self.offer(a, b, if other == position { 0 } else { OTHER_POSITION });
                if other == position && !self.same(|flow| &flow.label, a, b) {
                    self.offer_beyond([&[a], &[b]], true);
                }
            }
        }
    }

    fn offer_users(&mut self, old: ValueId, new: ValueId) {
        let [mut old, mut new] = [(0, old), (1, new)].map(|(side, value)| {
            let open = self.sides[side].users(value).iter().filter(|(user, _)| self.is_open(side, *user));
            let keyed = open.map(|&(user, position)| (self.sides[side].label[user.index()], position, user));
            keyed.collect::<SmallVec<[_; 4]>>()
        });
        if old.is_empty() || new.is_empty() {
            return;
        }
        old.sort_unstable();
        new.sort_unstable();
        let like = |users: &[(u64, u32, OpId)], label: u64, position: u32| {
            let start = users.partition_point(|user| (user.0, user.1) < (label, position));
            start..users.partition_point(|user| (user.0, user.1) <= (label, position))
        };
        let tries_all = old.len() * new.len() <= MOST_PAIRS_TRIED;
        let mut all_have_their_like = true;
        for (index, &(label, position, a)) in old.iter().enumerate() {
            let (twins, likes) = (like(&old, label, position), like(&new, label, position));
            all_have_their_like &= !likes.is_empty();
            let in_step = (likes.start + index - twins.start).min(likes.end);
            for other in if tries_all { 0..new.len() } else { in_step..likes.end.min(in_step + 1) } {
                let is_sole = twins.len() == 1 && (likes.len() == 1 && likes.start == other || new.len() == 1);
                let bias = if is_sole { 0 } else { AMBIGUOUS };
                self.offer(a, new[other].2, bias + if new[other].1 == position { 0 } else { OTHER_POSITION });
            }
        }
        if !all_have_their_like && tries_all {
            let [old, new]: [Ops; 2] = [old, new].map(|users| users.iter().map(|user| user.2).collect());
            self.offer_beyond([&old, &new], false);
        }
    }

    /// These ops and the nearest free ones in one direction, with no matched op in between.
    fn reach(&self, side: usize, starts: &[OpId], upwards: bool) -> Ops {
        let flow = self.sides[side];
        let mut reached = Ops::from_slice(starts);
        let mut next = 0;
        while next < reached.len() && reached.len() < MOST_WEIGHED {
            let neighbours: Ops = if upwards {
                flow.sources(reached[next]).take(MOST_WEIGHED).filter_map(|it| flow.producer(it)).collect()
            } else {
                flow.users_of_op(reached[next]).take(MOST_WEIGHED).map(|(user, _)| user).collect()
            };
            reached.extend(neighbours.into_iter().filter(|&op| self.is_open(side, op)));
            next += 1;
        }
        reached
    }

    /// Looks past ops that may have been inserted or removed, for ops with equal labels.
    fn offer_beyond(&mut self, starts: [&[OpId]; 2], upwards: bool) {
        let [old, new] = [0, 1].map(|side| self.reach(side, starts[side], upwards));
        for (steps, &a) in old.iter().enumerate() {
            let label = self.sides[0].label[a.index()];
            let likes = |side: usize, ops: &Ops| -> SmallVec<[usize; 4]> {
                (0..ops.len()).filter(|&at| self.sides[side].label[ops[at].index()] == label).collect()
            };
            let (twins, likes) = (likes(0, &old), likes(1, &new));
            let bias = PAST_OTHER_OPS + if twins.len() + likes.len() > 2 { AMBIGUOUS } else { 0 };
            likes.into_iter().for_each(|more| self.offer(a, new[more], bias - (steps + more) as i32));
        }
    }

    /// Whether an op's matched producer and user both say that it is somewhere other than `b`.
    pub(super) fn is_elsewhere(&self, a: OpId, b: OpId) -> bool {
        let [before, after] = self.sides;
        before.sources(a).any(|source| self.matching.value(0, before.module.value(source), after.module).is_some())
            && before.users_of_op(a).any(|(user, _)| self.partner(0, user).is_some())
            && !self.are_bridged(a, b)
    }

    /// Whether only free ops lie between these two and some matched value or user. If the ops that were looked
    /// past have been matched since, the two are in different places after all.
    fn are_bridged(&self, a: OpId, b: OpId) -> bool {
        let [before, after] = self.sides;
        let sources = |side: usize, op: OpId| {
            let ops = self.reach(side, &[op], true);
            ops.iter().flat_map(|&op| self.sides[side].sources(op).take(MOST_WEIGHED)).collect::<Vec<_>>()
        };
        let users = |side: usize, op: OpId| {
            let ops = self.reach(side, &[op], false);
            ops.iter().flat_map(|&op| self.sides[side].users_of_op(op).take(MOST_WEIGHED)).collect::<Vec<_>>()
        };
        let new_sources = sources(1, b);
        let new_users = users(1, b);
        let moved = |old: ValueId| self.matching.value(0, before.module.value(old), after.module);
        sources(0, a).into_iter().filter_map(moved).any(|source| new_sources.contains(&source))
            || users(0, a)
                .into_iter()
                .any(|(user, at)| self.partner(0, user).is_some_and(|it| new_users.contains(&(it, at))))
    }
}
