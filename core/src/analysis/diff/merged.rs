//! Both sides of a diff as one module, to be drawn: `after`, with what was removed put back where it was.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Change, Diff};
use crate::ir::storage::{BlockData, IndexRun, OpData, Owner, RegionData, ValueData};
use crate::ir::{Block, BlockId, Module, Op, OpId, Region, RegionId, Value, ValueId};
use crate::source::Span;

/// The merged graph of a diff. Its module is for drawing only: a rewired op has its old operands after its new
/// ones, and a removed op has no text. A removed island or cluster whose ops all live on is left out.
pub struct Merged {
    pub(super) diff: Arc<Diff>,
    module: Arc<Module>,
    /// For each op here, the one of `after`, or else the removed one of `before`.
    sources: Vec<MergedSource>,
    of_after: Vec<OpId>,
    of_removed: FxHashMap<OpId, OpId>,
}

#[derive(Clone, Copy)]
enum MergedSource {
    Before(OpId),
    After(OpId),
}

/// Values, blocks and regions of `after` keep their ids; only ops are numbered anew.
struct MergedBuilder<'d> {
    diff: &'d Diff,
    out: Module,
    sources: Vec<MergedSource>,
    of_after: Vec<OpId>,
    of_removed: FxHashMap<OpId, OpId>,
    removed_values: FxHashMap<ValueId, ValueId>,
    /// For each op of `before`, whether it needs a place of its own.
    is_drawn: Vec<bool>,
}

fn appended<T>(list: &mut Vec<T>, items: impl IntoIterator<Item = T>) -> IndexRun {
    let start = list.len();
    list.extend(items);
    IndexRun::new(start, list.len())
}

fn drawn_removals(diff: &Diff) -> Vec<bool> {
    let mut is_drawn = vec![false; diff.before.ops().len()];
    for op in diff.before.ops().skip(1).rev().filter(|op| diff.to_after(op.id()).is_none()) {
        let mut held = op.children().take(op.children().count().saturating_sub(1)).peekable();
        let is_emptied = diff.is_wrapper(0, op) && held.peek().is_some() && held.all(|it| !is_drawn[it.id().index()]);
        is_drawn[op.id().index()] = !is_emptied;
    }
    is_drawn
}

impl<'d> MergedBuilder<'d> {
    fn start_op(&mut self, data: OpData, origin: MergedSource) -> OpId {
        self.out.ops.push(data);
        self.sources.push(origin);
        OpId::new(self.out.ops.len() - 1)
    }

    fn finish_op(&mut self, id: OpId, regions: Vec<RegionId>) -> OpId {
        self.out.ops[id.index()].regions = appended(&mut self.out.region_lists, regions);
        self.out.ops[id.index()].subtree_end = self.out.ops.len() as u32;
        id
    }

    fn add_kept(&mut self, op: Op<'d>) -> OpId {
        let id = self.start_op(self.diff.after.ops[op.id().index()].clone(), MergedSource::After(op.id()));
        self.of_after[op.id().index()] = id;
        op.results().for_each(|result| self.out.values[result.id().index()].owner = Owner::Op(id));
        let old = if op.parent().is_none() { Some(op.id()) } else { self.diff.to_before(op.id()) };
        let mut old_regions =
            old.into_iter().flat_map(|old| self.diff.before.op(old).regions()).collect::<Vec<_>>().into_iter();
        let mut regions = Vec::new();
        stacker::maybe_grow(1 << 16, 1 << 20, || {
            for region in op.regions() {
                regions.push(match old_regions.next() {
                    Some(old) if region.entry().is_none() => self.add_removed_region(old, id),
                    old => self.add_kept_region(region, old, id),
                });
            }
            regions.extend(old_regions.map(|old| self.add_removed_region(old, id)));
        });
        self.finish_op(id, regions)
    }

    fn add_kept_region(&mut self, region: Region<'d>, old: Option<Region<'d>>, owner: OpId) -> RegionId {
        self.out.regions[region.id().index()].op = owner;
        let old: Vec<Block<'d>> = old.into_iter().flat_map(Region::blocks).collect();
        for (index, block) in region.blocks().enumerate() {
            let is_last = index + 1 == region.blocks().len();
            let own = old.get(index..if is_last { old.len() } else { index + 1 }).unwrap_or_default();
            // Each removed op follows the op that it followed, and never the terminator.
            let mut following = FxHashMap::<Option<OpId>, Vec<Op<'d>>>::default();
            let mut anchor = None;
            for op in own.iter().flat_map(|block| block.ops()) {
                let stays =
                    |new: &OpId| self.diff.after.op(*new).block() == Some(block) && block.op_ids().last() != Some(new);
                anchor = self.diff.to_after(op.id()).filter(stays).or(anchor);
                if self.is_drawn[op.id().index()] {
                    following.entry(anchor).or_default().push(op);
                }
            }
            let mut ops = Vec::new();
            for kept in std::iter::once(None).chain(block.ops().map(Some)) {
                ops.extend(kept.map(|op| self.add_kept(op)));
                let removed = following.remove(&kept.map(Op::id)).unwrap_or_default();
                ops.extend(removed.into_iter().map(|op| self.add_removed(op, block.id())));
            }
            self.out.blocks[block.id().index()].ops = ops;
        }
        region.id()
    }

    fn add_removed_values(&mut self, values: &mut dyn Iterator<Item = Value<'d>>, owner: Owner) -> IndexRun {
        let start = self.out.values.len();
        for value in values {
            let id = ValueId::new(self.out.values.len());
            self.removed_values.insert(value.id(), id);
            let old_name = Some(value.name()).filter(|name| !name.is_empty());
            self.out.given_names.extend(old_name.map(|name| (id, format!("old.{name}"))));
            let name = Span::default();
            let location = Span::default();
            self.out.values.push(ValueData { owner, ty: value.ty().clone(), name, number: None, location });
        }
        IndexRun::new(start, self.out.values.len())
    }

    fn add_removed(&mut self, op: Op<'d>, block: BlockId) -> OpId {
        let original = &self.diff.before.ops[op.id().index()];
        let data = OpData {
            name: original.name + self.diff.after.names.len() as u32,
            block: Some(block),
            location: Span::default(),
            results: self.add_removed_values(&mut op.results(), Owner::Op(OpId::new(self.out.ops.len()))),
            attrs: appended(&mut self.out.attrs, op.attrs().iter().cloned()),
            successors: IndexRun::default(),
            ..original.clone()
        };
        let id = self.start_op(data, MergedSource::Before(op.id()));
        self.of_removed.insert(op.id(), id);
        let regions = stacker::maybe_grow(1 << 16, 1 << 20, || {
            op.regions().map(|region| self.add_removed_region(region, id)).collect()
        });
        self.finish_op(id, regions)
    }

    fn add_removed_region(&mut self, old: Region<'d>, owner: OpId) -> RegionId {
        let region = RegionId::new(self.out.regions.len());
        self.out.regions.push(RegionData { op: owner, blocks: Vec::new() });
        for old in old.blocks() {
            let block = BlockId::new(self.out.blocks.len());
            let arguments = self.add_removed_values(&mut old.arguments(), Owner::Block(block));
            self.out.blocks.push(BlockData { region, label: Span::default(), arguments, ops: Vec::new() });
            self.out.regions[region.index()].blocks.push(block);
            let drawn: Vec<Op<'d>> = old.ops().filter(|op| self.is_drawn[op.id().index()]).collect();
            self.out.blocks[block.index()].ops = drawn.into_iter().map(|op| self.add_removed(op, block)).collect();
        }
        region
    }

    /// What stands here for a value of `before`. Nothing does for the control result of an emptied island.
    fn old_value(&mut self, value: Value<'d>) -> Option<ValueId> {
        let here = |value: Value<'_>| {
            let kept = self.diff.alignment.same.value(0, value, &self.diff.after);
            kept.or_else(|| self.removed_values.get(&value.id()).copied())
        };
        let found = here(value).or_else(|| here(self.diff.origin(0, value)));
        if found.is_some() || value.ty().is_control() {
            return found;
        }
        Some(ValueId::new(self.add_removed_values(&mut std::iter::once(value), Owner::Nobody).range().start))
    }

    fn connect(&mut self) {
        let diff = self.diff;
        let mut next_start = diff.after.span().end();
        for index in (0..self.sources.len()).rev() {
            let mut operands = Vec::new();
            let mut lost = Vec::new();
            match self.sources[index] {
                MergedSource::Before(old) => {
                    lost.extend(diff.before.op(old).operands());
                    // Spans stay in order, so that an offset in the text still finds its op.
                    self.out.ops[index].span = Span::new(next_start, next_start);
                }
                MergedSource::After(id) => {
                    let new = diff.after.op(id);
                    next_start = new.span().start();
                    operands.extend(new.operand_ids());
                    let old = diff.to_before(id).into_iter().flat_map(|old| diff.before.op(old).operands());
                    let is_kept = |position, old| new.operand(position).is_some_and(|new| diff.same_source(old, new));
                    lost.extend(old.enumerate().filter(|&(position, old)| !is_kept(position, old)).map(|(_, old)| old));
                    self.out.own_operands.extend((!lost.is_empty()).then_some((OpId::new(index), operands.len())));
                }
            }
            let current: FxHashSet<ValueId> = operands.iter().copied().filter(|_| !lost.is_empty()).collect();
            for value in lost {
                let value = self.old_value(value).filter(|value| !current.contains(value));
                operands.extend(value);
            }
            self.out.ops[index].operands = appended(&mut self.out.operands, operands);
        }
    }
}

impl Merged {
    pub fn new(diff: Arc<Diff>) -> Self {
        let after = &diff.after;
        let mut out = Module::empty(after.source.clone(), after.span);
        out.is_sketch = true;
        out.names = [&after.names[..], &diff.before.names[..]].concat();
        out.regions = after.regions.clone();
        out.blocks = after.blocks.clone();
        out.values = after.values.clone();
        out.attrs = after.attrs.clone();
        out.successors = after.successors.clone();
        out.location_aliases = after.location_aliases.clone();
        out.diagnostics = after.diagnostics.clone();
        let mut builder = MergedBuilder {
            diff: &diff,
            out,
            sources: Vec::new(),
            of_after: vec![OpId::new(0); after.ops().len()],
            of_removed: FxHashMap::default(),
            removed_values: FxHashMap::default(),
            is_drawn: drawn_removals(&diff),
        };
        builder.add_kept(after.root());
        builder.connect();
        let MergedBuilder { out, sources, of_after, of_removed, .. } = builder;
        Self { module: Arc::new(out), sources, of_after, of_removed, diff }
    }

    pub fn diff(&self) -> &Arc<Diff> {
        &self.diff
    }

    pub fn module(&self) -> &Arc<Module> {
        &self.module
    }

    pub fn change(&self, op: OpId) -> Change {
        self.in_after(op).map_or(Change::Removed, |op| self.diff.change_of_after(op))
    }

    /// The ops that differ, in order, less those that only came or went with the op around them.
    pub fn changed_ops(&self) -> Vec<OpId> {
        let differs = |op: &Op<'_>| match self.change(op.id()) {
            Change::Same => false,
            change @ (Change::Added | Change::Removed) => op.parent().is_none_or(|it| self.change(it.id()) != change),
            _ => true,
        };
        self.module().ops().filter(differs).map(Op::id).collect()
    }

    /// The op of `before` that an op here stands for.
    pub fn in_before(&self, op: OpId) -> Option<OpId> {
        match *self.sources.get(op.index())? {
            MergedSource::Before(op) => Some(op),
            MergedSource::After(op) => self.diff.to_before(op),
        }
    }

    pub fn in_after(&self, op: OpId) -> Option<OpId> {
        if let MergedSource::After(op) = *self.sources.get(op.index())? { Some(op) } else { None }
    }

    /// The op here that stands for one of `before`.
    pub fn of_before(&self, op: OpId) -> Option<OpId> {
        self.diff.to_after(op).map_or_else(|| self.of_removed.get(&op).copied(), |op| self.of_after(op))
    }

    pub fn of_after(&self, op: OpId) -> Option<OpId> {
        self.of_after.get(op.index()).copied()
    }
}
