//! What a run may reach, and which of it could not be computed.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::inputs::takes_input;
use super::{Given, Inputs, Limits, Machine, MadeUp, NoteKind, Program, Settings};
use crate::dialects::op::Behaviour;
use crate::ir::{Op, OpId, Type, TypeKind, Value};
use crate::ops;
use crate::tensor::{DType, Error, Result, unsupported};

/// The functions of a text up to this size are tried, each for a few milliseconds.
const MOST_TRIED_BYTES: usize = 1 << 18;
const TRIED_STEPS: u64 = 500;
const TRIED_STEPS_PER_OP: u64 = 4;
const TRIED_MEMORY: usize = 1 << 20;

/// An op that a run would not be able to compute.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Obstacle {
    pub op: OpId,
    pub message: String,
}

impl Program {
    /// Calls `visit` with every op that running these may run. It says whether to look inside that op too.
    pub(crate) fn visit_reachable<'a>(&'a self, mut pending: Vec<Op<'a>>, visit: &mut dyn FnMut(Op<'a>) -> bool) {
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
            let definition = self.definition(op)?;
            if let Some(value) = op.operands().find(|value| value.is_undefined()) {
                return Err(valueless(value));
            }
            let callees = callees(op);
            if op.may_name_ops() {
                return Ok(callees);
            }
            if matches!(definition.behaviour, Behaviour::Control(_))
                && let Some(name) = missing_symbol(op)
            {
                return Err(unsupported!("a call of @{name}, which is not in the module"));
            }
            let declared = callees.iter().find(|callee| callee.children().next().is_none());
            declared.map_or(Ok(()), |&callee| Err(bodiless(callee))).map(|()| callees)
        };
        examine().map_err(|cause| Obstacle { op: op.id(), message: cause.to_string() })
    }

    fn obstacles_from<'a>(&'a self, roots: Vec<Op<'a>>) -> Vec<Obstacle> {
        let mut obstacles = Vec::new();
        self.visit_reachable(roots, &mut |op| self.examine(op).map_err(|obstacle| obstacles.push(obstacle)).is_ok());
        obstacles
    }

    /// What keeps a run of this function from computing everything, in source order. A run may not reach all of
    /// these, and that of a large file may find more.
    pub fn obstacles(self: &Arc<Self>, entry: OpId) -> Vec<Obstacle> {
        let entry = self.module().op(entry);
        self.as_entry(entry, self.obstacles_from([ops::initializers(entry), vec![entry]].concat()))
    }

    /// Adds to the obstacles among a function's ops those that it meets when a run starts from it.
    fn as_entry(self: &Arc<Self>, function: Op, mut obstacles: Vec<Obstacle>) -> Vec<Obstacle> {
        let is_free = |&(index, _): &(usize, Value)| ops::bound_global(function, index).is_none();
        if let Some((_, argument)) =
            function.arguments().enumerate().filter(is_free).find(|(_, it)| !takes_input(it.ty()))
        {
            obstacles.push(Obstacle {
                op: function.id(),
                message: format!("no support for an input of type {}", argument.ty()),
            });
        }
        if obstacles.is_empty() && self.module().source().text().len() <= MOST_TRIED_BYTES {
            obstacles = self.try_briefly(function);
        }
        obstacles.sort_by_key(|obstacle| obstacle.op);
        obstacles
    }

    /// Whether a kernel takes an op's attributes and types shows only when it is run.
    fn try_briefly(self: &Arc<Self>, function: Op) -> Vec<Obstacle> {
        let steps = TRIED_STEPS + TRIED_STEPS_PER_OP * function.descendants().len() as u64;
        let limits = Limits { steps, memory: TRIED_MEMORY, ..Limits::default() };
        let made_up = MadeUp { memory: TRIED_MEMORY, ..MadeUp::default() };
        let Ok(inputs) = Inputs::new(function, &Given::default(), &made_up) else { return Vec::new() };
        let mut machine =
            Machine::new(self, function.id(), inputs.values(), Settings { limits, ..Settings::default() });
        // An error may be the made-up inputs' fault, so only the notes count.
        let _ = machine.run(&Default::default(), &mut ());
        let unsupported = machine.notes().filter(|note| note.kind == NoteKind::Unsupported);
        unsupported.map(|note| Obstacle { op: note.op, message: note.message.clone() }).collect()
    }

    /// For each function with a body, the obstacles in that body alone, in time linear in the module's size.
    /// A callee that has any counts as one, at the op that calls it.
    pub fn obstacles_by_function(self: &Arc<Self>) -> Vec<(OpId, Vec<Obstacle>)> {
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
        let mut at_startup = FxHashMap::default();
        let finish = |(id, mut obstacles): (OpId, Vec<Obstacle>)| {
            let function = self.module().op(id);
            let first_at_startup = at_startup.entry(function.parent().map(Op::id)).or_insert_with(|| {
                self.obstacles_from(ops::session_initializers(function.parent())).into_iter().next()
            });
            obstacles.extend(first_at_startup.clone().filter(|first| !obstacles.contains(first)));
            (id, self.as_entry(function, obstacles))
        };
        found.into_iter().map(finish).collect()
    }
}

pub(super) fn bodiless(function: Op) -> Error {
    unsupported!("a call of @{}, which has no body", function.symbol_name().unwrap_or_default())
}

pub(super) fn valueless(value: Value) -> Error {
    unsupported!("a use of %{}, which is not defined before it", value.name())
}

/// Whether values of this type are numbers or tensors that we cannot compute with, such as `f80` or `tensor<!a.b>`.
pub(super) fn is_unheld(ty: &Type) -> bool {
    let is_data = match ty.element().kind() {
        TypeKind::Int { .. } | TypeKind::Float(_) | TypeKind::Complex(_) | TypeKind::Quant(_) => true,
        TypeKind::Dialect { name, .. } => ty.shaped().is_some() && !name.starts_with("tf_type."),
        _ => false,
    };
    is_data && DType::of(ty).is_none()
}

fn callees(op: Op<'_>) -> Vec<Op<'_>> {
    op.callees().into_iter().map(|(_, function)| function).collect()
}

fn missing_symbol(op: Op<'_>) -> Option<&str> {
    let mut missing = None;
    for attr in op.attrs() {
        attr.value.visit_symbols(&mut |name| missing = missing.or(op.lookup_symbol(name).is_none().then_some(name)));
    }
    missing
}
