//! Ops that take one variable are not independent, though no value joins them: their order is a difference.

use rustc_hash::FxHashMap;

use crate::ir::{Module, OpId};

/// For an op and the position of a resource among its operands, the last op before it in its block that stores to
/// that resource. A store is an op that has no result.
pub(super) fn last_stores(module: &Module) -> FxHashMap<(OpId, usize), OpId> {
    let (mut found, mut last) = (FxHashMap::default(), FxHashMap::default());
    for op in module.ops() {
        for (position, resource) in op.operands().enumerate().filter(|(_, operand)| operand.ty().is_resource()) {
            let key = (resource.id(), op.block().map(|block| block.id()));
            found.extend(last.get(&key).filter(|&&store| store != op.id()).map(|&store| ((op.id(), position), store)));
            if op.results().len() == 0 {
                last.insert(key, op.id());
            }
        }
    }
    found
}
