//! Copies a region that a custom form implies, as `applies stablehlo.add` does, for a line that repeats another.

use super::parser::Parser;
use crate::ir::storage::{BlockData, OpData, Owner, RegionData, Run, ValueData};
use crate::ir::{BlockId, Module, Op, OpId, RegionId, ValueId};
use crate::source::Span;

/// The block of an op's only region, if all its ops are implied, are placed from `earliest` on, and use only its own
/// values. Those are numbered in a row, arguments first.
pub(super) fn implied_body(module: &Module, regions: &[RegionId], earliest: usize) -> Option<BlockId> {
    let [region] = regions else { return None };
    let [block] = module.regions[region.index()].blocks[..] else { return None };
    let first_value = module.blocks[block.index()].arguments.start;
    let is_plain = |op: Op<'_>| {
        op.is_implicit()
            && op.regions().len() == 0
            && op.span().start() >= earliest
            && op.operand_ids().iter().all(|value| value.0 >= first_value)
    };
    let body = module.block(block);
    let is_unnamed = body.label().is_empty() && body.arguments().all(|argument| argument.name().is_empty());
    (is_unnamed && body.ops().all(is_plain)).then_some(block)
}

impl Parser<'_> {
    /// Gives `owner`, the last op so far, a region like that of `original`, `distance` bytes further on in the text.
    pub(super) fn copy_implied_body(&mut self, original: BlockId, owner: OpId, distance: usize) -> Run {
        let out = &mut self.out;
        let (region, block) = (RegionId::new(out.regions.len()), BlockId::new(out.blocks.len()));
        let arguments = out.blocks[original.index()].arguments;
        let renumbered = out.values.len() as u32 - arguments.start;
        let copy_values = |values: &mut Vec<ValueData>, run: Run, owner: Owner| {
            run.range().for_each(|index| values.push(ValueData { owner, ..values[index].clone() }));
            Run { start: run.start + renumbered, end: run.end + renumbered }
        };
        let arguments = copy_values(&mut out.values, arguments, Owner::Block(block));
        let mut ops = out.blocks[original.index()].ops.clone();
        for id in &mut ops {
            let op = out.ops[id.index()].clone();
            *id = OpId::new(out.ops.len());
            let first_operand = out.operands.len();
            op.operands.range().for_each(|index| out.operands.push(ValueId(out.operands[index].0 + renumbered)));
            out.ops.push(OpData {
                block: Some(block),
                subtree_end: id.0 + 1,
                span: Span::new(op.span.start() + distance, op.span.end() + distance),
                operands: Run::new(first_operand, out.operands.len()),
                results: copy_values(&mut out.values, op.results, Owner::Op(*id)),
                ..op
            });
        }
        out.blocks.push(BlockData { region, label: Span::default(), arguments, ops });
        out.regions.push(RegionData { op: owner, blocks: vec![block] });
        out.region_lists.push(region);
        Run::new(out.region_lists.len() - 1, out.region_lists.len())
    }
}
