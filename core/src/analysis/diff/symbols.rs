//! Pairs the functions and globals of two modules: by name, else by what a renaming keeps.

use rustc_hash::FxHashMap;

use super::fingerprint::hash;
use crate::ir::{Module, Op, OpId};
use crate::ops::exported_names;

type Key = fn(Op<'_>) -> Option<u64>;

fn path(op: Op<'_>) -> Option<u64> {
    let outer = op.ancestors().filter(|outer| outer.parent().is_some()).filter_map(Op::symbol_name);
    Some(hash((op.symbol_name()?, outer.collect::<Vec<_>>())))
}

fn exports(op: Op<'_>) -> Option<u64> {
    exported_names(op).next().map(|_| hash(exported_names(op).collect::<Vec<_>>()))
}

fn contents(op: Op<'_>) -> Option<u64> {
    op.is_function().then(|| hash(op.descendants().map(Op::name).collect::<Vec<_>>()))
}

fn public_function(op: Op<'_>) -> Option<u64> {
    (op.is_function() && op.is_public() && op.attr("tf_saved_model.initializer_type").is_none()).then_some(0)
}

/// The roots first. The ops of a pair may differ in name, as `func.func` does from `vhlo.func_v1`.
pub(super) fn pair(before: &Module, after: &Module) -> Vec<(OpId, OpId)> {
    let mut pairs = vec![(before.root().id(), after.root().id())];
    let mut rest =
        [before, after].map(|it| it.ops().skip(1).filter(|op| op.symbol_name().is_some()).collect::<Vec<_>>());
    // Names may repeat, and then pair in order. Anything weaker must be unique.
    let keys: [(Key, bool); 4] = [(path, false), (exports, true), (contents, true), (public_function, true)];
    for (key, must_be_unique) in keys {
        let mut groups = FxHashMap::<Option<u64>, [Vec<Op<'_>>; 2]>::default();
        for (side, ops) in rest.iter_mut().enumerate() {
            ops.drain(..).for_each(|op| groups.entry(key(op)).or_default()[side].push(op));
        }
        for (key, [old, new]) in groups {
            let is_telling = key.is_some() && (!must_be_unique || old.len() == 1 && new.len() == 1);
            let count = if is_telling { old.len().min(new.len()) } else { 0 };
            pairs.extend(old.iter().zip(&new).take(count).map(|(old, new)| (old.id(), new.id())));
            rest[0].extend(&old[count..]);
            rest[1].extend(&new[count..]);
        }
    }
    pairs.sort_unstable();
    pairs
}
