//! Turns what a form has read into entries of the module.

use smallvec::SmallVec;

use super::forms::{self, CustomForm};
use super::parser::Parser;
use crate::ir::storage::{IndexRun, OpData, Owner, RegionData, Successor, ValueData};
use crate::ir::{Attr, BlockId, Fidelity, NamedAttr, OpId, RegionId, Type, ValueId};
use crate::source::Span;

/// What is known of an op from its name alone.
#[derive(Clone, Copy)]
pub(super) struct OpKind {
    pub name: u32,
    pub form: Option<&'static CustomForm>,
    /// Its regions cannot see the values around it.
    pub isolated: bool,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Operand {
    pub name: Span,
    pub number: Option<u32>,
    /// Set for the operands of implicit ops, which have no name to look up.
    pub value: Option<ValueId>,
}

impl Operand {
    pub(super) fn known(value: ValueId) -> Self {
        Self { value: Some(value), ..Self::default() }
    }

    pub(super) fn pick(self, run: IndexRun) -> Option<ValueId> {
        run.start.checked_add(self.number.unwrap_or(0)).filter(|&index| index < run.end).map(ValueId)
    }
}

#[derive(Clone)]
pub(super) struct ParsedArgument {
    pub name: Span,
    pub ty: Type,
    pub location: Span,
}

impl ParsedArgument {
    pub(super) fn new(name: Span, ty: Type) -> Self {
        Self { name, ty, location: Span::default() }
    }
}

/// An op while it is being read. Its place in pre-order is already taken.
pub(super) struct Draft {
    pub id: OpId,
    pub kind: OpKind,
    pub start: usize,
    /// Of the line that it starts on.
    pub indent: usize,
    /// Each name with how many results it covers.
    pub result_names: SmallVec<[(Span, u32); 2]>,
    pub result_types: SmallVec<[Type; 2]>,
    pub operands: SmallVec<[Operand; 4]>,
    /// Of the first operands, as far as the form spells them. They give undefined values a type.
    pub operand_types: SmallVec<[Type; 4]>,
    /// Spares a form with one type for everything from repeating it in `operand_types`.
    pub operands_are_like_result: bool,
    /// A value that the text names twice is one operand, so a line with other names may give another op.
    pub merges_operands: bool,
    pub attrs: SmallVec<[NamedAttr; 2]>,
    pub regions: SmallVec<[RegionId; 2]>,
    pub successors: Vec<(Span, IndexRun)>,
    /// Entry arguments that are spelled before their region.
    pub arguments: Vec<ParsedArgument>,
    pub location: Span,
    pub fidelity: Fidelity,
}

impl Draft {
    pub(super) fn named_results(&self) -> usize {
        self.result_names.iter().map(|&(_, count)| count as usize).sum()
    }

    pub(super) fn operand_type(&self, index: usize) -> Option<&Type> {
        self.operand_types.get(index).or_else(|| self.result_types.first().filter(|_| self.operands_are_like_result))
    }

    /// Forgets all but the names, so that the text can be read another way.
    pub(super) fn restart(&mut self) {
        self.result_types.clear();
        self.operands.clear();
        self.operand_types.clear();
        self.operands_are_like_result = false;
        self.attrs.clear();
        self.successors.clear();
        self.arguments.clear();
    }
}

impl<'a> Parser<'a> {
    pub(super) fn op_kind(&mut self, name: &str) -> OpKind {
        if let Some(&kind) = self.op_kinds.get(name) {
            return kind;
        }
        let isolated = [".func", ".func_v1", ".module", ".initializer"].iter().any(|end| name.ends_with(end));
        let kind = OpKind { name: self.out.names.len() as u32, form: forms::find(name), isolated };
        self.out.names.push(name.into());
        self.op_kinds.insert(name.into(), kind);
        kind
    }

    pub(super) fn name_of(&self, draft: &Draft) -> &str {
        &self.out.names[draft.kind.name as usize]
    }

    #[inline(always)]
    pub(super) fn begin_op(&mut self, kind: OpKind, start: usize) -> Draft {
        let id = OpId::new(self.out.ops.len());
        self.out.ops.push(OpData::bare(kind.name, id, Span::new(start, start)));
        Draft {
            id,
            kind,
            start,
            indent: 0,
            result_names: SmallVec::new(),
            result_types: SmallVec::new(),
            operands: SmallVec::new(),
            operand_types: SmallVec::new(),
            operands_are_like_result: false,
            merges_operands: false,
            attrs: SmallVec::new(),
            regions: SmallVec::new(),
            successors: Vec::new(),
            arguments: Vec::new(),
            location: Span::default(),
            fidelity: Fidelity::Exact,
        }
    }

    pub(super) fn set(&mut self, draft: &mut Draft, name: &'a str, value: Attr) {
        draft.attrs.push(self.named(name, value));
    }

    pub(super) fn new_region(&mut self, draft: &mut Draft) -> RegionId {
        let id = RegionId::new(self.out.regions.len());
        self.out.regions.push(RegionData { op: draft.id, blocks: Vec::new() });
        draft.regions.push(id);
        id
    }

    /// Makes `block` the one that ops go to, and gives its arguments.
    pub(super) fn start_block(&mut self, block: BlockId, arguments: &[ParsedArgument]) -> IndexRun {
        let first = self.out.values.len();
        for ParsedArgument { name, ty, location } in arguments.iter().cloned() {
            let index = self.out.values.len();
            self.out.values.push(ValueData { owner: Owner::Block(block), ty, name, number: None, location });
            if !name.is_empty() {
                self.define(name, IndexRun::new(index, index + 1));
            }
        }
        let data = &mut self.out.blocks[block.index()];
        data.arguments = IndexRun::new(first, self.out.values.len());
        self.out.regions[data.region.index()].blocks.push(block);
        self.scope.region.block = Some(block);
        data.arguments
    }

    pub(super) fn start_entry_block(&mut self, arguments: &[ParsedArgument]) -> BlockId {
        let block = self.new_block(Span::default());
        self.start_block(block, arguments);
        block
    }

    /// Adds the op to the current block, and gives its results.
    pub(super) fn finish_op(&mut self, draft: &mut Draft) -> IndexRun {
        let first_operand = self.out.operands.len();
        for (index, &operand) in draft.operands.iter().enumerate() {
            self.push_operand(draft.id, operand, draft.operand_type(index));
        }
        if draft.result_types.is_empty() {
            self.last_operand_types = std::mem::take(&mut draft.operand_types);
        }
        let first_successor = self.out.successors.len();
        for &(label, operands) in &draft.successors {
            let block = self.labelled_block(label, false);
            self.out.successors.push(Successor { block, operands });
        }
        let untyped = draft.named_results().saturating_sub(draft.result_types.len());
        let types = draft.result_types.drain(..).chain((0..untyped).map(|_| Type::unknown()));
        let results = self.add_results(draft.id, draft.result_names.iter().copied(), types);
        let block = Some(self.append_to_block(draft.id));
        let out = &mut self.out;
        let first_attr = out.attrs.len();
        let first_region = out.region_lists.len();
        let subtree_end = out.ops.len() as u32;
        if !draft.attrs.is_empty() {
            out.attrs.extend(draft.attrs.drain(..));
        }
        out.region_lists.extend_from_slice(&draft.regions);
        out.ops[draft.id.index()] = OpData {
            name: draft.kind.name,
            block,
            subtree_end,
            span: self.cursor.since(draft.start),
            location: draft.location,
            operands: IndexRun::new(first_operand, out.operands.len()),
            results,
            attrs: IndexRun::new(first_attr, out.attrs.len()),
            regions: IndexRun::new(first_region, out.region_lists.len()),
            successors: IndexRun::new(first_successor, out.successors.len()),
            fidelity: draft.fidelity,
            implicit: false,
        };
        results
    }

    #[inline]
    pub(super) fn append_to_block(&mut self, op: OpId) -> BlockId {
        let block = self.scope.region.block.unwrap_or_else(|| self.start_entry_block(&[]));
        self.out.blocks[block.index()].ops.push(op);
        block
    }

    /// `names` has each name with how many results it covers, and there is a type for each of those.
    #[inline]
    pub(super) fn add_results(
        &mut self,
        op: OpId,
        names: impl Iterator<Item = (Span, u32)>,
        types: impl Iterator<Item = Type>,
    ) -> IndexRun {
        let first = self.out.values.len();
        let owner = Owner::Op(op);
        let name = Span::default();
        let location = Span::default();
        for ty in types {
            self.out.values.push(ValueData { owner, ty, name, number: None, location });
        }
        let mut next = first;
        for (name, count) in names {
            let run = IndexRun::new(next, next + count as usize);
            for (number, value) in self.out.values[run.range()].iter_mut().enumerate() {
                value.name = name;
                value.number = (count > 1).then_some(number as u32);
            }
            self.define(name, run);
            next += count as usize;
        }
        IndexRun::new(first, self.out.values.len())
    }

    /// Adds an op that the text implies, placed at `span`.
    pub(super) fn implicit_op(
        &mut self,
        name: &str,
        span: Span,
        operands: IndexRun,
        result_types: &[Type],
    ) -> IndexRun {
        self.implied_op(name, span, (operands.start..operands.end).map(ValueId), Vec::new(), result_types)
    }

    /// Like [`Self::implicit_op`], with any operands and attributes.
    pub(super) fn implied_op(
        &mut self,
        name: &str,
        span: Span,
        operands: impl Iterator<Item = ValueId>,
        attrs: Vec<NamedAttr>,
        result_types: &[Type],
    ) -> IndexRun {
        let kind = self.op_kind(name);
        let mut draft = self.begin_op(kind, span.start());
        draft.operands.extend(operands.map(Operand::known));
        draft.attrs.extend(attrs);
        if name == "scf.forall.in_parallel" {
            self.new_region(&mut draft);
        }
        draft.result_types.extend(result_types.iter().cloned());
        let results = self.finish_op(&mut draft);
        let data = &mut self.out.ops[draft.id.index()];
        data.span = span;
        data.implicit = true;
        results
    }
}
