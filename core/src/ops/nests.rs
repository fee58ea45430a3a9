//! The parts of a lowered program that each stand for one op on whole tensors: loop nests, and ops on buffers.

use super::Structure;
use crate::ir::{Module, Op, OpId, Region, TypeKind, Value};

fn is_buffer(value: Value<'_>) -> bool {
    matches!(value.ty().kind(), TypeKind::MemRef(_))
}

impl Op<'_> {
    /// Whether it is a loop that makes tensors or buffers an element or a tile at a time. `is_nest` says the same of
    /// the ops in it, by their indices.
    fn is_nest(self, is_nest: &[bool]) -> bool {
        if self.structure() != Structure::Loop {
            return false;
        }
        let works_on_buffers = self.descendants().any(|inner| inner.operands().any(is_buffer));
        let Some(end) = self.sole_block().and_then(|body| body.terminator()) else {
            let has_whole_steps = |inner: Op<'_>| inner.structure() == Structure::Loop || inner.is_structured();
            return works_on_buffers && !self.descendants().any(has_whole_steps);
        };
        let inserts =
            |op: Op<'_>| op.attr("static_offsets").is_some() && op.viewed().is_none() || is_nest[op.id().index()];
        let is_tiled = self.results().len() > 0 && end.operands().all(|it| it.producer().is_some_and(inserts));
        works_on_buffers || is_tiled
    }

    fn accesses_a_buffer(self) -> bool {
        !self.frees() && self.accesses().any(|access| self.operand(access.operand).is_some_and(is_buffer))
    }
}

/// Loops that are spelled with branches, as the ranges of blocks that their back edges span.
fn cycles(region: Region<'_>) -> Vec<[usize; 2]> {
    let places: rustc_hash::FxHashMap<_, _> = region.blocks().map(|block| block.id()).zip(0..).collect();
    let mut cycles: Vec<[usize; 2]> = Vec::new();
    for (place, block) in region.blocks().enumerate() {
        let targets = block.ops().next_back().into_iter().flat_map(Op::successors);
        let Some(mut first) =
            targets.filter_map(|(to, _)| places.get(&to.id()).copied()).min().filter(|&it| it <= place)
        else {
            continue;
        };
        while let Some([inner, _]) = cycles.pop_if(|[_, last]| *last >= first) {
            first = first.min(inner);
        }
        cycles.push([first, place]);
    }
    cycles
}

/// For each op, by its index, the outermost such part that it is in or is. A loop of blocks goes by its first branch.
/// Empty if the module has none.
pub(crate) fn nests(module: &Module) -> Vec<Option<OpId>> {
    let mut is_nest = vec![false; module.ops().len()];
    for op in module.ops().rev() {
        is_nest[op.id().index()] = op.is_nest(&is_nest);
    }
    let mut nests = vec![None; module.ops().len()];
    for op in module.ops() {
        let outer = op.parent().and_then(|parent| nests[parent.id().index()]).or(nests[op.id().index()]);
        nests[op.id().index()] =
            outer.or_else(|| (is_nest[op.id().index()] || op.accesses_a_buffer()).then(|| op.id()));
        for region in op.regions().filter(|region| region.blocks().len() > 1) {
            let blocks: Vec<_> = region.blocks().collect();
            for [first, last] in cycles(region) {
                let ops = || blocks[first..=last].iter().flat_map(|block| block.ops());
                let head = blocks[first].op_ids().last().filter(|_| ops().any(|op| op.operands().any(is_buffer)));
                ops().for_each(|op| nests[op.id().index()] = head.copied());
            }
        }
    }
    if nests.iter().any(Option::is_some) { nests } else { Vec::new() }
}
