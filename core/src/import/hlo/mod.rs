//! XLA's HLO text, printed as StableHLO and MHLO. Lines keep referring to the text as it was written.
//!
//! `parser` finds the computations and instructions, and leaves each attribute as text. `printer` makes functions and
//! regions of the computations, and `opcodes` says what each instruction becomes.

mod collectives;
mod custom_call;
mod fields;
mod instruction;
mod literal;
mod locations;
mod opcodes;
mod parser;
mod printer;
mod scanner;
mod shape;
mod statement;
mod tree;
mod tuples;

use std::sync::Arc;

use super::Printout;
use crate::source::{self, Correspondence, OpenError, Original, Source};

const FORMAT: &str = "XLA HLO";

/// Where HLO starts, if it does so before any MLIR. What a log or a person says before it does not count.
pub(super) fn start_in(source: &Source) -> Option<usize> {
    let text = source.text();
    let mut opening = None;
    for &start in source.line_starts() {
        let rest = text[start as usize..].trim_start_matches([' ', '\t']);
        let line = rest[..rest.floor_char_boundary(scanner::HEAD_BYTES)].lines().next().unwrap_or_default();
        if line.starts_with("HloModule ") || line.starts_with("ENTRY ") && line.contains(['{', '(']) {
            return Some(start as usize);
        }
        if scanner::starts_instruction(line) {
            return Some(opening.unwrap_or(start as usize));
        }
        // The head of a computation may pass for an op, as `region_0.1 {` does.
        if source::starts_op(line) && (opening.is_some() || !scanner::may_be_head(line)) {
            return None;
        }
        if !line.is_empty() && !line.starts_with("//") {
            opening = scanner::may_be_head(line).then_some(start as usize);
        }
    }
    None
}

pub(super) fn translate(written: Source, start: usize) -> Result<Arc<Source>, OpenError> {
    let mut out = Printout::default();
    let mut correspondence = Correspondence::default();
    for module in parser::modules(written.text(), start) {
        printer::print(&module, &mut out, &mut correspondence);
    }
    let name = written.name().to_owned();
    out.translating(Original::new(written, correspondence)).finish(name, FORMAT)
}
