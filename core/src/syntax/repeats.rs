//! A network repeats its layers, so most lines differ from an earlier one only in their value names and location.
//! Such a line is not read again: its op shares the attributes and types of the first.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::builder::{Draft, Operand};
use super::line::SplitLine;
use super::parser::Parser;
use crate::ir::storage::{IndexRun, OpData};
use crate::ir::{OpId, Type};
use crate::source::Span;

/// Bounds the cost to a text that never repeats itself.
const MOST_PATTERNS: usize = 1 << 13;

/// What a line gives, whatever its names. Its results' names come first, then those of its operands.
struct Pattern {
    name: u32,
    /// It decides what an op name without a dialect means.
    dialect_owner: u32,
    attrs: IndexRun,
    result_counts: Vec<u32>,
    result_types: Vec<Type>,
    operands: Vec<OperandSlot>,
}

struct OperandSlot {
    /// Index into the line's names.
    name: usize,
    number: Option<u32>,
    ty: Option<Type>,
}

/// Where each operand's name is among the line's. `None` if any name is something else, as in a string.
fn slots(names: &[Span], draft: &Draft) -> Option<Vec<OperandSlot>> {
    let results = draft.result_names.iter().map(|(name, _)| name);
    let adds_up = names.len() == results.len() + draft.operands.len();
    let slot = |(index, operand): (usize, &Operand)| {
        let name = names.iter().position(|&name| name == operand.name)?;
        Some(OperandSlot { name, number: operand.number, ty: draft.operand_type(index).cloned() })
    };
    let fits = adds_up && names.iter().zip(results).all(|(found, name)| found == name);
    fits.then(|| draft.operands.iter().enumerate().map(slot).collect())?
}

#[derive(Default)]
pub(super) struct RepeatedLines {
    patterns: FxHashMap<Box<[u8]>, Rc<Pattern>>,
    /// The last line that started with an op. Its buffers serve the next.
    line: SplitLine,
    /// Where that line starts, if it has no pattern yet.
    unknown_at: Option<usize>,
}

impl Parser<'_> {
    /// Adds the op that comes next if its line repeats an earlier one, and else consumes nothing.
    pub(super) fn repeated_op(&mut self) -> bool {
        let start = self.cursor.at;
        self.repeats.unknown_at = None;
        if !self.repeats.line.take_apart(&self.cursor) {
            return false;
        }
        let known = self.repeats.patterns.get(self.repeats.line.skeleton());
        let Some(pattern) = known.filter(|pattern| pattern.dialect_owner == self.dialect_owner).cloned() else {
            self.repeats.unknown_at = Some(start);
            return false;
        };
        let before = self.cursor;
        let SplitLine { body_end, end, .. } = self.repeats.line;
        self.cursor.move_to(body_end);
        let location = if body_end == end { Ok(Span::default()) } else { self.trailing_location() };
        let (Ok(location), true) = (location, self.cursor.last_end == end) else {
            self.cursor = before;
            return false;
        };
        self.line_indent = before.indent().unwrap_or(self.line_indent);
        self.add_repeat(&pattern, Span::new(start, end), location);
        true
    }

    fn add_repeat(&mut self, pattern: &Pattern, span: Span, location: Span) {
        let names = std::mem::take(&mut self.repeats.line.names);
        let id = OpId::new(self.out.ops.len());
        self.out.ops.push(OpData { location, attrs: pattern.attrs, ..OpData::bare(pattern.name, id, span) });
        let first_operand = self.out.operands.len();
        for OperandSlot { name, number, ty } in &pattern.operands {
            self.push_operand(id, Operand { name: names[*name], number: *number, value: None }, ty.as_ref());
        }
        let result_names = names.iter().copied().zip(pattern.result_counts.iter().copied());
        let results = self.add_results(id, result_names, pattern.result_types.iter().cloned());
        let block = self.append_to_block(id);
        let operands = IndexRun::new(first_operand, self.out.operands.len());
        let op = &mut self.out.ops[id.index()];
        op.block = Some(block);
        op.operands = operands;
        op.results = results;
        self.repeats.line.names = names;
    }

    /// Remembers the line of an op that was just read without a problem and is about to be finished.
    pub(super) fn remember_line(&mut self, draft: &Draft) {
        let RepeatedLines { patterns, line, unknown_at } = &mut self.repeats;
        let is_whole_line = *unknown_at == Some(draft.start) && self.cursor.last_end == line.end;
        if !is_whole_line || draft.merges_operands || !draft.successors.is_empty() || !draft.regions.is_empty() {
            return;
        }
        if draft.location != line.location() || draft.named_results() == 0 || patterns.len() >= MOST_PATTERNS {
            return;
        }
        let Some(operands) = slots(&line.names, draft) else { return };
        let pattern = Pattern {
            name: draft.kind.name,
            dialect_owner: self.dialect_owner,
            attrs: IndexRun::new(self.out.attrs.len(), self.out.attrs.len() + draft.attrs.len()),
            result_counts: draft.result_names.iter().map(|&(_, count)| count).collect(),
            result_types: draft.result_types.to_vec(),
            operands,
        };
        patterns.insert(line.skeleton().into(), Rc::new(pattern));
    }
}
