//! What a run may reach, and which of it could not be computed, found without running.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Program;
use crate::ir::{Attr, Op, OpId, Value};
use crate::ops;
use crate::tensor::{Error, Result, unsupported};

/// An op that a run would not be able to compute.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Obstacle {
    pub op: OpId,
    pub message: String,
}

impl Program {
    /// Calls `visit` with every op that running these may run. It says whether to look inside that op too.
    pub(super) fn visit_reachable<'a>(&'a self, mut pending: Vec<Op<'a>>, visit: &mut dyn FnMut(Op<'a>) -> bool) {
        let mut called: FxHashSet<OpId> = pending.iter().map(|op| op.id()).collect();
        while let Some(op) = pending.pop() {
            if op.is_function() || visit(op) {
                pending.extend(op.children());
                pending.extend(callees(op).into_iter().filter(|callee| called.insert(callee.id())));
            }
        }
    }

    /// The functions that an op refers to, if nothing keeps it from running.
    fn examine<'a>(&self, op: Op<'a>) -> Result<Vec<Op<'a>>, Obstacle> {
        let examine = || {
            self.definition(op)?;
            if let Some(value) = op.operands().find(|value| value.is_undefined()) {
                return Err(valueless(value));
            }
            let callees = callees(op);
            let declared = callees.iter().find(|callee| callee.children().next().is_none() && op.dialect() != "tfr");
            declared.map_or(Ok(()), |&callee| Err(bodiless(callee))).map(|()| callees)
        };
        examine().map_err(|cause| Obstacle { op: op.id(), message: cause.to_string() })
    }

    /// The ops that would be unsupported in a run of this function, in source order. A run may find more, which
    /// depend on values, and may not reach all of these.
    pub fn obstacles(&self, entry: OpId) -> Vec<Obstacle> {
        let entry = self.module().op(entry);
        let mut obstacles = Vec::new();
        let roots = [ops::initializers(entry), vec![entry]].concat();
        self.visit_reachable(roots, &mut |op| self.examine(op).map_err(|obstacle| obstacles.push(obstacle)).is_ok());
        obstacles.sort_by_key(|obstacle| obstacle.op);
        obstacles
    }

    /// For each function with a body, the obstacles in that body alone, in time linear in the module's size.
    /// A callee that has any counts as one, at the op that calls it.
    pub fn obstacles_by_function(&self) -> Vec<(OpId, Vec<Obstacle>)> {
        let mut found: Vec<(OpId, Vec<Obstacle>)> =
            self.functions().map(|function| (function.id(), Vec::new())).collect();
        let mut callers = FxHashMap::<OpId, Vec<(usize, OpId)>>::default();
        for (index, (function, obstacles)) in found.iter_mut().enumerate() {
            let mut stuck: Option<Op> = None;
            for op in self.module().op(*function).descendants() {
                if stuck.is_some_and(|around| around.contains(op.id())) {
                    continue;
                }
                match self.examine(op) {
                    Ok(callees) => {
                        callees.iter().for_each(|callee| callers.entry(callee.id()).or_default().push((index, op.id())))
                    }
                    Err(obstacle) => {
                        obstacles.push(obstacle);
                        stuck = Some(op);
                    }
                }
            }
        }
        let mut blocked: Vec<OpId> =
            found.iter().filter(|(_, obstacles)| !obstacles.is_empty()).map(|(id, _)| *id).collect();
        while let Some(callee) = blocked.pop() {
            let name = self.module().op(callee).symbol_name().unwrap_or_default();
            for (index, op) in callers
                .remove(&callee)
                .into_iter()
                .flatten()
                .filter(|&(index, _)| found[index].0 != callee)
                .collect::<Vec<_>>()
            {
                found[index].1.push(Obstacle { op, message: format!("it calls @{name}, which cannot run in full") });
                blocked.push(found[index].0);
            }
        }
        found.iter_mut().for_each(|(_, obstacles)| obstacles.sort_by_key(|obstacle| obstacle.op));
        found
    }
}

pub(super) fn bodiless(function: Op) -> Error {
    unsupported!("a call of @{}, which has no body", function.symbol_name().unwrap_or_default())
}

pub(super) fn valueless(value: Value) -> Error {
    unsupported!("a use of %{}, which is not defined before it", value.name())
}

/// The functions that an op's attributes refer to. VHLO spells a callee as a string.
fn callees(op: Op<'_>) -> Vec<Op<'_>> {
    let mut callees = Vec::new();
    let mut add = |name: &str| callees.extend(op.lookup_symbol(name).filter(|found| found.is_function()));
    for attr in if op.is_function() { &[] } else { op.attrs() } {
        match &attr.value {
            Attr::String(_) if matches!(&*attr.name, "callee" | "decomposition") => {
                attr.value.as_str().into_iter().for_each(&mut add)
            }
            value => value.visit_symbols(&mut |name| add(name)),
        }
    }
    callees
}
