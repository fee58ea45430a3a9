//! Lines of a source's clean text, by index from 0, and the op that a place in it means.

use std::ops::Range;

use mlirscope_core::ir::{Module, Op};
use mlirscope_core::source::Source;

pub(crate) fn line_index(source: &Source, offset: usize) -> usize {
    source.line_starts().partition_point(|&start| start as usize <= offset).saturating_sub(1)
}

/// Without its line ending.
pub(crate) fn line_range(source: &Source, index: usize) -> Range<usize> {
    let starts = source.line_starts();
    let text = source.text();
    let start = starts[index] as usize;
    let end = starts.get(index + 1).map_or(text.len(), |&next| next as usize);
    start..start + text[start..end].trim_end_matches(['\n', '\r']).len()
}

/// The op at an offset. Past the end of a line's op, as in a comment or what an error cut off, it is that op.
pub(crate) fn op_near(module: &Module, offset: usize) -> Option<Op<'_>> {
    let source = module.source();
    let line = line_range(source, line_index(source, offset));
    let first_byte = line.end - source.text()[line].trim_start().len();
    let innermost = [offset, first_byte].into_iter().filter_map(|at| module.op_at(at)).max_by_key(|op| op.id());
    innermost.filter(|op| op.parent().is_some())
}
