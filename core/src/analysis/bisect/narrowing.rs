//! Says where in a loop nest the stores go wrong, by holding each stored number against those of the old run.

use rustc_hash::FxHashMap;

use crate::Progress;
use crate::eval::{Event, Machine};
use crate::ir::{Op, OpId};
use crate::ops::Structure;

/// A run with more stores is not looked into.
const MOST_STORES: usize = 1 << 22;

/// An op inside the nest whose value is wrong.
#[derive(Clone, Copy)]
pub(super) enum Narrowed {
    /// It is the first to store a number that the old run never stored.
    Store(OpId),
    /// It ended where the old run went on storing.
    ShortLoop(OpId),
    /// The nest is only loops around this one.
    Innermost(OpId),
}

impl Narrowed {
    pub(super) fn op(self) -> OpId {
        let (Self::Store(op) | Self::ShortLoop(op) | Self::Innermost(op)) = self;
        op
    }
}

struct Stored {
    op: OpId,
    bits: u64,
}

/// Each single number that is stored in the whole run, in order.
fn stores(mut machine: Machine, progress: &Progress) -> Option<Vec<Stored>> {
    let mut stores = Vec::new();
    while machine.end().is_none() && !progress.is_cancelled() && stores.len() < MOST_STORES {
        let mut note = |event: &Event<'_>| {
            let is_store = event.op.regions().len() == 0 && event.memory.uses.iter().any(|used| used.written == 1);
            let number = event.operands.first().filter(|_| is_store).and_then(|it| it.as_tensor()?.to_float().ok());
            stores.extend(number.map(|number| Stored { op: event.op.id(), bits: number.to_bits() }));
        };
        machine.try_step(progress, &mut note).ok()?;
    }
    machine.end().map(|_| stores)
}

fn is_loop(op: &Op<'_>) -> bool {
    op.structure() == Structure::Loop
}

/// The loop that an op is directly in, or else the op.
pub(super) fn loop_around(op: Op<'_>) -> Op<'_> {
    op.ancestors().find(is_loop).unwrap_or(op)
}

fn first_stray(nest: Op<'_>, [old, new]: [Machine; 2], progress: &Progress) -> Option<Narrowed> {
    let old = stores(old, progress).filter(|stores| !stores.is_empty())?;
    // For each number, whether the op that stored it stored the next one too.
    let mut goes_on: FxHashMap<u64, bool> = old.iter().map(|store| (store.bits, false)).collect();
    goes_on.extend(old.windows(2).filter(|pair| pair[0].op == pair[1].op).map(|pair| (pair[0].bits, true)));
    let new = stores(new, progress)?;
    let at = new.iter().position(|store| nest.contains(store.op) && !goes_on.contains_key(&store.bits))?;
    let before = new[..at].last().filter(|it| new.len() < old.len() && goes_on.get(&it.bits) == Some(&true));
    let ended = before.map(|before| loop_around(nest.module().op(before.op)));
    let ended = ended.filter(|ended| is_loop(ended) && nest.contains(ended.id()) && !ended.contains(new[at].op));
    Some(ended.map_or(Narrowed::Store(new[at].op), |ended| Narrowed::ShortLoop(ended.id())))
}

/// `machines` are at the start of the old run and of the new one.
pub(super) fn narrow(nest: Op<'_>, machines: [Machine; 2], progress: &Progress) -> Option<Narrowed> {
    let innermost = || {
        let inwards = std::iter::successors(Some(nest), |outer| {
            let mut busy = outer
                .children()
                .filter(|op| op.regions().len() > 0 && !op.is_terminator() || op.last_stored().is_some());
            busy.next().filter(|only| is_loop(only) && busy.next().is_none())
        });
        inwards.skip(1).last().map(|innermost| Narrowed::Innermost(innermost.id()))
    };
    is_loop(&nest).then(|| first_stray(nest, machines, progress).or_else(innermost))?
}
