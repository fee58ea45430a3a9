//! Pairs the values that two fragments use but do not define.

use rustc_hash::FxHashSet;

use super::matcher::Matching;
use crate::ir::{Module, Value};

/// By name if both sides lack the same ones. Otherwise they were renamed, and each goes with the first that it meets.
pub(super) fn pair(matching: &mut Matching, before: &Module, after: &Module) {
    let [old, new]: [FxHashSet<String>; 2] = [before, after].map(|module| {
        let undefined = module.values().filter(|value| value.is_undefined() && value.uses().len() > 0);
        undefined.map(Value::name).collect()
    });
    if old.is_empty() || new.is_empty() {
        return;
    }
    let has_same_names = old == new;
    let fits = |(old, new): &(Value<'_>, Value<'_>)| {
        old.is_undefined() && new.is_undefined() && (!has_same_names || old.name() == new.name())
    };
    for op in after.ops() {
        let Some(partner) = matching.ops[1][op.id().index()] else { continue };
        for (old, new) in before.op(partner).operands().zip(op.operands()).filter(fits) {
            let [forward, back] = &mut matching.arguments;
            if forward[old.id().index()].is_none() && back[new.id().index()].is_none() {
                forward[old.id().index()] = Some(new.id());
                back[new.id().index()] = Some(old.id());
            }
        }
    }
}
