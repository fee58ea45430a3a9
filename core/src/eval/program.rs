//! A module made ready to run.

use std::sync::{Arc, OnceLock};

use super::obstacles::is_unheld;
use super::precision::{Floats, RoundedConstant};
use crate::dialects;
use crate::dialects::op::{OpDef, Prepared, ValueTable};
use crate::ir::{Definition, Fidelity, Module, Op, OpId, Value, ValueId};
use crate::ops::{self, EntryError};
use crate::tensor::{Result, ensure, unsupported};

/// Keeps what its ops prepare, such as decoded constants and packed weights, so that later runs are fast.
pub struct Program {
    module: Arc<Module>,
    /// By the index of an op's name.
    definitions: Vec<Option<&'static OpDef>>,
    /// Seldom true, and spares every other run a look at each op's types.
    has_unheld_types: bool,
    floats: Floats,
    /// Made at the first run, as asking what can run needs neither.
    table: OnceLock<ValueTable>,
    plans: OnceLock<Vec<Plan>>,
}

#[derive(Default)]
pub(super) struct Plan {
    pub cache: Prepared,
    pub rounded: RoundedConstant,
    /// The values that nothing needs once this op has finished in the order of its block.
    pub last_uses: smallvec::SmallVec<[ValueId; 4]>,
}

/// The op of the value's own block after which it is no longer needed; `None` if other blocks use it.
fn last_user(value: Value<'_>) -> Option<Op<'_>> {
    let block = match value.definition() {
        // The op around it sets it, for every time that it runs.
        Definition::Result(op, _) if op.is_loop_index() => return None,
        Definition::Result(op, _) => op.block()?,
        Definition::Argument(block, _) => block,
        Definition::Undefined => return None,
    };
    let in_block = |op| std::iter::successors(Some(op), |op: &Op| op.parent()).find(|op| op.block() == Some(block));
    match (value.uses().next(), value.uses().next_back()) {
        (Some(first), Some(last)) => in_block(first.op).and(in_block(last.op)),
        _ => value.producer(),
    }
}

impl Program {
    pub fn new(module: Arc<Module>) -> Arc<Self> {
        Self::with_floats(module, Floats::Declared)
    }

    pub(super) fn with_floats(module: Arc<Module>, floats: Floats) -> Arc<Self> {
        let definitions = module.names.iter().map(|name| dialects::lookup(name)).collect();
        let has_unheld_types = module.values().any(|value| is_unheld(value.ty()));
        Arc::new(Self { module, definitions, has_unheld_types, floats, table: OnceLock::new(), plans: OnceLock::new() })
    }

    pub(super) fn floats(&self) -> &Floats {
        &self.floats
    }

    pub(super) fn table(&self) -> &ValueTable {
        self.table.get_or_init(|| ValueTable::new(&self.module, &|element| self.floats.element(element)))
    }

    pub(super) fn plan(&self, op: Op) -> &Plan {
        let plans = self.plans.get_or_init(|| {
            let mut plans: Vec<Plan> = self.module.ops().map(|_| Plan::default()).collect();
            for value in self.module.values() {
                if let Some(user) = last_user(value) {
                    plans[user.id().index()].last_uses.push(value.id());
                }
            }
            plans
        });
        &plans[op.id().index()]
    }

    /// Lets an op start with what its exact copy in another program has prepared.
    pub(crate) fn inherit(&self, op: Op, other: &Self, copy: Op) {
        self.plan(op).cache.inherit(&other.plan(copy).cache);
    }

    pub fn module(&self) -> &Arc<Module> {
        &self.module
    }

    /// The functions that have a body.
    pub fn functions(&self) -> impl Iterator<Item = Op<'_>> + Clone {
        ops::functions_with_body(&self.module).filter(|_| !self.module.is_sketch())
    }

    /// See [`ops::find_entry`].
    pub fn entry(&self, name: Option<&str>) -> Result<Op<'_>, EntryError> {
        ops::find_entry(&self.module, name)
    }

    /// Such as `stablehlo.add at line 12`.
    pub fn describe(&self, op: OpId) -> String {
        self.module.op(op).mention()
    }

    /// The op's definition, if it is one that may be run.
    pub(super) fn definition(&self, op: Op) -> Result<&'static OpDef> {
        ensure!(!self.module.is_sketch(), "{}", EntryError::Sketch);
        let definition = self.definitions[op.name_index()].ok_or_else(|| unsupported!("{}", op.name()))?;
        if self.has_unheld_types
            && let Some(result) = op.results().find(|result| is_unheld(result.ty()))
        {
            return Err(unsupported!("the type {}", result.ty()));
        }
        let definition = (definition.substitute)(op).unwrap_or(definition);
        match op.fidelity() {
            Fidelity::Exact => definition.precondition.map_or(Ok(()), |check| check(op)).map(|()| definition),
            Fidelity::Approximate => Err(unsupported!("this form of {}, which was read approximately", op.name())),
            Fidelity::Damaged => Err(unsupported!("{} with text that could not be read", op.name())),
        }
    }
}
