//! Ops that no value joins are still not independent if one writes what the other uses: their order is a difference.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Diff;
use super::aliasing::{AliasSet, Aliasing};
use crate::ir::{Block, Module, Op, OpId, Region};
use crate::ops::Effect;

/// An op that reaches more places than this is taken to reach them all, which keeps the work linear.
const MOST_PLACES: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum EffectTarget {
    Storage(AliasSet),
    /// What is sent, received and printed.
    Outside,
    /// An op with unknown effects may reach any variable that has a name. It writes this, and all users of those read it.
    Names,
    Everything,
}

/// What an op reaches, with all that it holds and calls, and whether it writes there.
type EffectFootprint = SmallVec<[(EffectTarget, bool); 2]>;

fn own_footprint(op: Op<'_>, calls_out: bool, aliasing: &Aliasing<'_>) -> EffectFootprint {
    let effect = if calls_out { Effect::Unknown } else { op.effect() };
    let mut stored: SmallVec<[(AliasSet, bool); 2]> = match calls_out {
        true => op.operands().filter(|it| it.ty().is_memory()).map(|it| (aliasing.of_value(it), true)).collect(),
        false => op.accesses().filter_map(|it| Some((aliasing.of_value(op.operand(it.operand)?), it.writes))).collect(),
    };
    let named = op.state_name().filter(|_| effect != Effect::None).and_then(|name| aliasing.of_name(name));
    stored.extend(named.map(|storage| (storage, effect == Effect::Writes)));
    let mut footprint: EffectFootprint =
        stored.iter().map(|&(storage, writes)| (EffectTarget::Storage(storage), writes)).collect();
    if stored.iter().any(|&(storage, _)| aliasing.has_name(storage)) {
        footprint.push((EffectTarget::Names, false));
    }
    match effect {
        Effect::Reads | Effect::Writes if stored.is_empty() => {
            footprint.push((EffectTarget::Everything, effect == Effect::Writes))
        }
        Effect::Sends | Effect::Receives => footprint.push((EffectTarget::Outside, true)),
        Effect::Checks => footprint.push((EffectTarget::Outside, false)),
        Effect::Unknown => footprint.extend([(EffectTarget::Outside, true), (EffectTarget::Names, true)]),
        Effect::None | Effect::Reads | Effect::Writes | Effect::Random => {}
    }
    footprint
}

fn footprints(module: &Module) -> FxHashMap<OpId, EffectFootprint> {
    let aliasing = Aliasing::new(module);
    let mut callers = FxHashMap::<OpId, Vec<Op<'_>>>::default();
    let mut pending = Vec::new();
    for op in module.ops() {
        let callees = op.callees();
        callees.iter().for_each(|(_, callee)| callers.entry(callee.id()).or_default().push(op));
        let is_undefined_call = callees.is_empty() && op.calling().is_some() && op.regions().len() == 0;
        let calls_out = is_undefined_call || callees.iter().any(|(_, callee)| callee.descendants().len() == 0);
        pending.extend(own_footprint(op, calls_out, &aliasing).into_iter().map(|touch| (op, touch)));
    }
    let mut found = FxHashMap::<OpId, EffectFootprint>::default();
    while let Some((op, (target, writes))) = pending.pop() {
        let is_local = matches!(target, EffectTarget::Storage(storage) if !aliasing.is_shared(storage));
        if op.is_function() && is_local {
            continue;
        }
        let footprint = found.entry(op.id()).or_default();
        let is_known = |&(known, written): &(EffectTarget, bool)| {
            (known == target || known == EffectTarget::Everything) && (written || !writes)
        };
        if footprint.iter().any(is_known) {
            continue;
        }
        let touch = (if footprint.len() < MOST_PLACES { target } else { EffectTarget::Everything }, writes);
        footprint.push(touch);
        match op.is_function() {
            true => pending.extend(callers.get(&op.id()).into_iter().flatten().map(|&caller| (caller, touch))),
            false => pending.extend(op.parent().map(|parent| (parent, touch))),
        }
    }
    found
}

/// An op of `after` has changed places with `other`, also of `after`.
#[derive(Clone, Copy, Debug)]
pub(super) struct OrderSwap {
    pub other: OpId,
    pub now_follows: bool,
}

/// An op as `before` and as `after` has it.
type OpPair = (OpId, OpId);

/// Among the ops so far that read a target, and among those that write it, the one that used to come last.
#[derive(Default)]
struct LatestUsers {
    by_target: FxHashMap<EffectTarget, [Option<OpPair>; 2]>,
    of_all: [Option<OpPair>; 2],
}

impl LatestUsers {
    fn of(&self, target: EffectTarget, writers: bool) -> Option<OpPair> {
        let at = |target| self.by_target.get(&target).and_then(|latest| latest[usize::from(writers)]);
        if target == EffectTarget::Everything {
            self.of_all[usize::from(writers)]
        } else {
            at(target).max(at(EffectTarget::Everything))
        }
    }

    fn add(&mut self, target: EffectTarget, writes: bool, op: OpPair) {
        for latest in [self.by_target.entry(target).or_default(), &mut self.of_all] {
            latest[usize::from(writes)] = latest[usize::from(writes)].max(Some(op));
        }
    }
}

impl Diff {
    /// Of a read and a write that have changed places, it is the read that is marked.
    pub(super) fn find_swaps(&self) -> FxHashMap<OpId, OrderSwap> {
        let mut swaps = FxHashMap::default();
        let mut known = None;
        for block in self.after.ops().flat_map(Op::regions).flat_map(Region::blocks) {
            let stayed = self.stayed_in(block);
            if stayed.is_sorted() {
                continue;
            }
            let footprints = known.get_or_insert_with(|| footprints(&self.after));
            let mut latest = LatestUsers::default();
            for (old, new) in stayed {
                let footprint = footprints.get(&new).map_or(&[][..], |footprint| footprint);
                for &(target, writes) in footprint {
                    let overtaken = |writers| latest.of(target, writers).filter(|other| other.0 > old).map(|it| it.1);
                    if let Some(writer) = overtaken(true) {
                        swaps.insert(new, OrderSwap { other: writer, now_follows: true });
                    } else if let Some(reader) = overtaken(false).filter(|_| writes) {
                        swaps.entry(reader).or_insert(OrderSwap { other: new, now_follows: false });
                    }
                }
                footprint.iter().for_each(|&(target, writes)| latest.add(target, writes, (old, new)));
            }
        }
        swaps
    }

    /// The ops that run in this block and did so before.
    fn stayed_in(&self, block: Block<'_>) -> Vec<OpPair> {
        let running = block.ops().filter(|op| !op.is_function() && !op.is_module());
        let matched = running.filter_map(|new| Some((self.before.op(self.to_before(new.id())?), new)));
        matched.filter(|&(old, new)| !self.has_moved(old, new)).map(|(old, new)| (old.id(), new.id())).collect()
    }
}
