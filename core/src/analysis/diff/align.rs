//! The order in which evidence is used to tell which op is which: the surest first.

use rustc_hash::FxHashMap;

use super::fingerprint::{hash, mix};
use super::flow::{BlockPosition, Dataflow, MatchKind};
use super::matcher::{Matcher, Matching, SAME_LABEL};
use super::{Gap, symbols, undefined};
use crate::ir::{Module, Op, OpId, ValueId};

/// Handing less text than this to another thread takes longer than the work.
const LEAST_SHARED_BYTES: usize = 1 << 14;

/// Everything that later steps need to know of two modules. Index 0 is before, and 1 after.
pub(super) struct Alignment {
    /// Pairs of the same name.
    pub same: Matching,
    /// Those, and each op with what took its place.
    pub similar: Matching,
    pub origin: [Vec<ValueId>; 2],
    pub kind: [Vec<MatchKind>; 2],
    pub label: [Vec<u64>; 2],
    pub positions: [Vec<BlockPosition>; 2],
    /// Of `after`.
    pub gaps: Vec<(OpId, Gap)>,
}

#[derive(Clone, Copy, PartialEq)]
enum EqualKeys {
    Skip,
    PairInOrder,
}

/// Pairs the free ops that have equal keys. `key` is given the side, and may pass an op over.
fn pair_by(matcher: &mut Matcher<'_>, repeats: EqualKeys, key: &dyn Fn(&Matcher<'_>, usize, OpId) -> Option<u64>) {
    let mut keyed = Vec::new();
    for side in 0..2 {
        let ops = (0..matcher.sides[side].kind.len()).map(OpId::new);
        let free = ops.filter(|&op| matcher.partner(side, op).is_none());
        keyed.extend(free.filter_map(|op| Some((key(matcher, side, op)?, side, op))));
    }
    keyed.sort_unstable();
    let mut pairs = Vec::new();
    for group in keyed.chunk_by(|a, b| a.0 == b.0).filter(|group| repeats == EqualKeys::PairInOrder || group.len() == 2)
    {
        let (old, new) = group.split_at(group.partition_point(|entry| entry.1 == 0));
        pairs.extend(old.iter().zip(new).map(|(old, new)| (old.2, new.2)));
    }
    pairs.sort_unstable();
    for (a, b) in pairs {
        if repeats == EqualKeys::Skip {
            matcher.link(a, b);
        } else if matcher.partner(0, a).is_none() && !matcher.is_elsewhere(a, b) {
            // One guess may settle the rest better than more guessing would.
            matcher.link(a, b);
            matcher.grow(i32::MIN);
        }
    }
}

fn pair_plain(matcher: &mut Matcher<'_>, repeats: EqualKeys, key: &dyn Fn(&Dataflow<'_>, usize) -> Option<u64>) {
    pair_by(matcher, repeats, &|matcher, side, op| {
        let flow = matcher.sides[side];
        (flow.kind[op.index()] == MatchKind::Plain).then(|| key(flow, op.index()))?
    });
}

/// A number for a matched op that its partner shares.
fn shared(matcher: &Matcher<'_>, side: usize, op: OpId) -> Option<u64> {
    matcher.partner(side, op).map(|partner| if side == 0 { op } else { partner }.index() as u64)
}

/// Pairs each wrapper or function with the one that holds most of the same ops, inner ones first.
fn pair_by_contents(matcher: &mut Matcher<'_>) {
    let sides = matcher.sides;
    let holders = |side: usize| sides[side].module.ops().filter(|op| op.regions().len() > 0);
    // The one op of the other side that holds over half of this one's matched children.
    let favourite = |matcher: &Matcher<'_>, side: usize, holder: Op<'_>| {
        let mut votes = FxHashMap::<OpId, usize>::default();
        let partners = holder.children().filter_map(|child| matcher.partner(side, child.id()));
        for parent in partners.filter_map(|partner| sides[1 - side].module.op(partner).parent()) {
            *votes.entry(parent.id()).or_default() += 1;
        }
        let total: usize = votes.values().sum();
        votes.into_iter().find(|&(_, count)| 2 * count > total).map(|(op, _)| op)
    };
    let mut favourites = FxHashMap::default();
    for old in holders(0).rev() {
        let Some(new) = matcher.partner(0, old.id()).is_none().then(|| favourite(matcher, 0, old)).flatten() else {
            continue;
        };
        let back = *favourites.entry(new).or_insert_with(|| favourite(matcher, 1, sides[1].module.op(new)));
        if back == Some(old.id()) {
            matcher.link(old.id(), new);
        }
    }
    // Such as a graph whose islands have all been merged. Parents come first, so one sweep reaches any depth.
    let is_spare = |matcher: &Matcher<'_>, side: usize, op: Op<'_>| {
        let is_free = |op: Op<'_>| matcher.partner(side, op.id()).is_none();
        sides[side].kind[op.id().index()] == MatchKind::Wrapper && is_free(op) && op.children().all(is_free)
    };
    for parent in holders(0) {
        let Some(partner) = matcher.partner(0, parent.id()) else { continue };
        let old: Vec<Op<'_>> = parent.children().filter(|&op| is_spare(matcher, 0, op)).collect();
        let new: Vec<Op<'_>> = sides[1].module.op(partner).children().filter(|&op| is_spare(matcher, 1, op)).collect();
        old.iter().zip(new).for_each(|(old, new)| matcher.link(old.id(), new.id()));
    }
}

/// Pairs ops that no neighbour vouches for, if they follow or precede the same op in the text.
fn pair_by_place(matcher: &mut Matcher<'_>, hashes: for<'f> fn(&'f Dataflow<'_>) -> &'f [u64]) {
    for backwards in [false, true] {
        let landmarks = [0, 1].map(|side| {
            let count = matcher.sides[side].kind.len();
            let mut landmarks = vec![0; count];
            let mut last = 0;
            for index in (0..count).map(|step| if backwards { count - 1 - step } else { step }) {
                last = shared(matcher, side, OpId::new(index)).unwrap_or(last);
                landmarks[index] = last;
            }
            landmarks
        });
        pair_by(matcher, EqualKeys::PairInOrder, &|matcher, side, op| {
            let flow = matcher.sides[side];
            let key = mix(hashes(flow)[op.index()], landmarks[side][op.index()]);
            (flow.kind[op.index()] == MatchKind::Plain).then_some(key)
        });
    }
}

fn location(flow: &Dataflow<'_>, index: usize) -> Option<u64> {
    let op = flow.module.op(OpId::new(index));
    let location = op.location()?;
    let names: Vec<&str> = location.layer_names().collect();
    let is_telling = !names.is_empty() || !location.places.is_empty();
    is_telling.then(|| hash((&names, &location.places, op.operands().len() == 0)))
}

/// An op that is computed from constants alone may have the same ancestry anywhere.
fn ancestry(flow: &Dataflow<'_>, index: usize) -> Option<u64> {
    (flow.varies[index] || flow.sources(OpId::new(index)).len() == 0).then_some(flow.up[index])
}

fn match_same_names(matcher: &mut Matcher<'_>) {
    pair_plain(matcher, EqualKeys::Skip, &ancestry);
    pair_plain(matcher, EqualKeys::Skip, &|flow, op| Some(mix(flow.up[op], flow.down[op])));
    matcher.grow(SAME_LABEL);
    pair_plain(matcher, EqualKeys::Skip, &|flow, op| Some(flow.down[op]));
    matcher.grow(i32::MIN);
    pair_plain(matcher, EqualKeys::PairInOrder, &|flow, op| Some(mix(flow.up[op], flow.down[op])));
    pair_plain(matcher, EqualKeys::Skip, &|flow, op| Some(mix(flow.name[op], location(flow, op)?)));
    matcher.grow(i32::MIN);
    pair_by_place(matcher, |flow| &flow.label);
    pair_plain(matcher, EqualKeys::PairInOrder, &ancestry);
    pair_by_place(matcher, |flow| &flow.name);
    // Such as a `tf.NoOp`, which nothing connects to anything.
    pair_by(matcher, EqualKeys::PairInOrder, &|matcher, side, id| {
        let flow = matcher.sides[side];
        let op = matcher.sides[side].module.op(id);
        let is_loose = flow.kind[id.index()] == MatchKind::Plain && op.operands().len() + op.results().len() == 0;
        Some(mix(flow.name[id.index()], shared(matcher, side, op.function().filter(|_| is_loose)?.id())?))
    });
    pair_by_contents(matcher);
    matcher.grow(i32::MIN);
}

pub(super) fn align(before: &Module, after: &Module) -> Alignment {
    let symbols = symbols::pair(before, after);
    let flow = |module, pick: fn(&(OpId, OpId)) -> OpId| {
        Dataflow::new(module, &symbols.iter().map(|pair| (pick(pair), hash(pair.0))).collect())
    };
    let old = || flow(before, |pair| pair.0);
    let new = || flow(after, |pair| pair.1);
    let (old, new) =
        if after.span().range().len() < LEAST_SHARED_BYTES { (old(), new()) } else { rayon::join(old, new) };
    let mut matcher = Matcher::new([&old, &new]);
    symbols.iter().for_each(|&(a, b)| matcher.link(a, b));
    match_same_names(&mut matcher);
    let mut same = matcher.matching.clone();
    undefined::pair(&mut same, before, after);
    if same.ops.iter().all(|side| side.contains(&None)) {
        matcher.allow_replacements();
        symbols.iter().for_each(|&(a, b)| matcher.link(a, b));
        pair_plain(&mut matcher, EqualKeys::Skip, &location);
        matcher.grow(i32::MIN);
    }
    let similar = matcher.matching;
    Alignment {
        same,
        similar,
        origin: [old.origin, new.origin],
        kind: [old.kind, new.kind],
        label: [old.label, new.label],
        positions: [old.positions, new.positions],
        gaps: new.gaps,
    }
}
