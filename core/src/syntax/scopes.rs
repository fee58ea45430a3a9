//! Which value or block a name means. A name may be used before it is defined, or never be defined.

use rustc_hash::FxHashMap;

use super::builder::Operand;
use super::parser::Parser;
use super::value_names::ValueNames;
use crate::ir::storage::{BlockData, IndexRun, Owner, ValueData};
use crate::ir::{BlockId, OpId, RegionId, Severity, Type, ValueId};
use crate::source::Span;

struct PendingUse {
    user: OpId,
    /// Index into the module's operands.
    slot: usize,
    operand: Operand,
    ty: Option<Type>,
}

/// The values of one function, or of the text outside all functions.
#[derive(Default)]
pub(super) struct ValueScope<'a> {
    values: ValueNames<'a>,
    /// Each definition in the open regions, with what it shadowed.
    history: Vec<(&'a str, Option<IndexRun>)>,
    pending: FxHashMap<&'a str, Vec<PendingUse>>,
    pub region: RegionScope<'a>,
}

#[derive(Default)]
pub(super) struct RegionScope<'a> {
    pub id: Option<RegionId>,
    pub block: Option<BlockId>,
    /// Its names must be forgotten one by one when it ends, as the scope lives on.
    is_nested: bool,
    first_op: usize,
    history_start: usize,
    /// Each label's block, and whether its definition was seen.
    labels: FxHashMap<&'a str, (BlockId, bool)>,
}

/// What to go back to when a region ends.
pub(super) enum Outer<'a> {
    Region(RegionScope<'a>),
    Isolated(ValueScope<'a>),
}

impl<'a> Parser<'a> {
    pub(super) fn enter_scope(&mut self, id: RegionId, isolated: bool) -> Outer<'a> {
        let history_start = if isolated { 0 } else { self.scope.history.len() };
        let region = RegionScope {
            id: Some(id),
            is_nested: !isolated,
            first_op: self.out.ops.len(),
            history_start,
            ..Default::default()
        };
        match isolated {
            true => Outer::Isolated(std::mem::replace(&mut self.scope, ValueScope { region, ..Default::default() })),
            false => Outer::Region(std::mem::replace(&mut self.scope.region, region)),
        }
    }

    pub(super) fn leave_scope(&mut self, outer: Outer<'a>) {
        self.add_undefined_blocks();
        match outer {
            Outer::Isolated(scope) => {
                self.add_undefined_values();
                self.scope = scope;
            }
            Outer::Region(region) => {
                let ValueScope { values, history, region: inner, .. } = &mut self.scope;
                for (name, shadowed) in history.drain(inner.history_start..).rev() {
                    values.set(name, shadowed);
                }
                self.scope.region = region;
            }
        }
    }

    pub(super) fn is_defined(&self, name: Span) -> bool {
        self.scope.values.get(self.cursor.slice(name)).is_some()
    }

    pub(super) fn define(&mut self, span: Span, run: IndexRun) {
        let name = self.cursor.slice(span);
        let shadowed = self.scope.values.set(name, Some(run));
        if self.scope.region.is_nested {
            self.scope.history.push((name, shadowed));
        }
        if shadowed.is_some() {
            self.report(Severity::Warning, span, format!("%{name} is defined again; later uses mean this one"));
        }
        if self.scope.pending.is_empty() {
            return;
        }
        let Some(uses) = self.scope.pending.get_mut(name) else { return };
        let first_op = self.scope.region.first_op;
        let sees_it = |found: &mut PendingUse| found.user.index() >= first_op && found.operand.pick(run).is_some();
        while let Some(found) = uses.pop_if(sees_it) {
            self.out.operands[found.slot] = ValueId(run.start + found.operand.number.unwrap_or(0));
        }
    }

    /// Appends an operand to the module, to be patched later if its name is not known yet.
    pub(super) fn push_operand(&mut self, user: OpId, operand: Operand, ty: Option<&Type>) {
        let name = self.cursor.slice(operand.name);
        let known =
            operand.value.or_else(|| operand.pick(self.scope.values.get(name)?)).or_else(|| self.control_twin(name));
        if known.is_none() {
            let pending = PendingUse { user, slot: self.out.operands.len(), operand, ty: ty.cloned() };
            self.scope.pending.entry(name).or_default().push(pending);
        }
        self.out.operands.push(known.unwrap_or(ValueId(0)));
    }

    /// In tfg, `%x.ctl` is the unwritten argument that follows `%x`.
    fn control_twin(&self, name: &str) -> Option<ValueId> {
        let twin = self.scope.values.get(name.strip_suffix(".ctl")?)?.end;
        self.out.values.get(twin as usize).filter(|value| value.ty.is_control()).map(|_| ValueId(twin))
    }

    fn add_undefined_values(&mut self) {
        let mut uses: Vec<PendingUse> = self.scope.pending.drain().flat_map(|(_, uses)| uses).collect();
        uses.sort_by_key(|found| found.operand.name.start());
        let mut made = FxHashMap::default();
        for PendingUse { slot, operand: Operand { name, number, .. }, ty, .. } in uses {
            let text = self.cursor.slice(name);
            let is_placeholder = text.starts_with('<');
            let fresh = ValueId::new(self.out.values.len());
            let value = if is_placeholder { fresh } else { *made.entry((text, number)).or_insert(fresh) };
            self.out.operands[slot] = value;
            if value == fresh {
                let ty = ty.unwrap_or_else(Type::unknown);
                self.out.values.push(ValueData { owner: Owner::Nobody, ty, name, number, location: Span::default() });
                let message = match is_placeholder {
                    true => format!("this operand is unknown: the printer wrote {text} for a value that is gone"),
                    false => format!("%{} is not defined; it is shown as an input", self.out.value(value).name()),
                };
                self.report(Severity::Warning, name, message);
            }
        }
    }

    pub(super) fn new_block(&mut self, label: Span) -> BlockId {
        let region = self.scope.region.id.unwrap_or(RegionId(0));
        self.out.blocks.push(BlockData { region, label, arguments: IndexRun::default(), ops: Vec::new() });
        BlockId::new(self.out.blocks.len() - 1)
    }

    /// The block that a label names in this region. A label that is defined twice makes two blocks.
    pub(super) fn labelled_block(&mut self, label: Span, defining: bool) -> BlockId {
        let name = self.cursor.slice(label);
        let (block, defined) = match self.scope.region.labels.get(name) {
            Some(&(block, defined)) if !(defined && defining) => (block, defined),
            _ => (self.new_block(label), false),
        };
        if defining {
            self.out.blocks[block.index()].label = label;
        }
        self.scope.region.labels.insert(name, (block, defined || defining));
        block
    }

    fn add_undefined_blocks(&mut self) {
        let undefined = self.scope.region.labels.values().filter(|(_, defined)| !defined);
        let mut undefined: Vec<BlockId> = undefined.map(|&(block, _)| block).collect();
        undefined.sort();
        for block in undefined {
            let BlockData { region, label, .. } = self.out.blocks[block.index()];
            self.out.regions[region.index()].blocks.push(block);
            let message = format!("the block {} is not defined; it is shown empty", self.cursor.slice(label));
            self.report(Severity::Warning, label, message);
        }
    }
}
