//! A whole section: its root module, and the prose or log lines around the IR.

use super::fault::Parsed;
use super::parser::Parser;
use crate::ir::storage::{IndexRun, OpData, Owner, RegionData};
use crate::ir::{Module, OpId, RegionId, Severity};
use crate::source::{Span, quoted_op_start, starts_op};

impl Parser<'_> {
    /// The module, and whether its braces matched.
    pub(super) fn module(mut self) -> (Module, bool) {
        let root_name = self.op_kind("builtin.module").name;
        // Most large texts are one `module`, so an implicit root is put in front only once it is known to be needed.
        self.out.regions.push(RegionData { op: OpId(0), blocks: Vec::new() });
        let outer = self.enter_scope(RegionId(0), true);
        self.start_entry_block(&[]);
        self.top_level_items();
        self.leave_scope(outer);
        let module = &mut self.out;
        let holds_one_op = module.regions[0].blocks.len() == 1 && module.blocks[0].ops.len() == 1;
        if holds_one_op && module.ops[0].name == root_name {
            // The outermost region and block stay behind, empty and unreachable.
            module.blocks[0].ops.clear();
            module.ops[0].block = None;
        } else {
            let start = module.ops.first().map_or(self.section.span.start(), |first| first.span.start());
            insert_implicit_root(module, root_name, self.cursor.since(start));
        }
        self.link_embedded_modules();
        let mut module = self.out;
        module.diagnostics.sort_by_key(|found| found.span.start());
        module.diagnostics.dedup();
        (module, self.balanced)
    }

    pub(super) fn top_level_items(&mut self) {
        while !self.cursor.at_end() && !self.stopped {
            let start = self.cursor.at;
            match self.top_level_item() {
                Err(fault) if self.section.in_log && self.cursor.at != start => self.report_fault(fault),
                Err(fault) => self.recover(fault, start),
                Ok(()) => {}
            }
        }
    }

    fn top_level_item(&mut self) -> Parsed<()> {
        if self.cursor.sees("{-#") {
            self.skip_resources()
        } else if self.sees_other_text() {
            self.skip_other_text()
        } else if self.cursor.sees("}") {
            self.stray_brace()
        } else {
            self.statement()
        }
    }

    /// True at a line that does not try to be IR.
    fn sees_other_text(&self) -> bool {
        if !self.cursor.starts_line() && matches!(self.cursor.peek(), b'%' | b'"' | b'}') {
            return false;
        }
        let rest = self.cursor.rest();
        // On a line of many ops, only its start needs a look.
        let line = if self.cursor.starts_line() {
            self.cursor.line_from(self.cursor.at)
        } else {
            &rest[..rest.floor_char_boundary(200)]
        };
        if self.cursor.starts_line() && self.is_excerpt(line) {
            return true;
        }
        let word = self.cursor.peek_word();
        let is_custom_op =
            word.contains('.') && super::forms::find(word).is_some() && !line[word.len()..].starts_with(':');
        let is_ir = match self.cursor.peek() {
            b'}' => true,
            b'%' => !self.section.in_log,
            b'^' => self.cursor.name_end() > self.cursor.at + 2,
            b'#' | b'!' => self.sees_alias_definition(),
            _ => {
                is_custom_op && !self.section.in_log
                    || matches!(line.trim_end(), "return" | "module")
                    || self.cursor.sees("{-#")
            }
        };
        !is_ir && !starts_op(line)
    }

    /// A diagnostic quotes its source line, and puts a caret under it.
    fn is_excerpt(&self, line: &str) -> bool {
        let next = self.cursor.text.get(self.cursor.at + line.len() + 1..).unwrap_or_default();
        let caret = next.trim_start_matches([' ', '\t']).strip_prefix('^');
        caret.is_some_and(|rest| {
            rest.trim_start_matches(['~', '\r', ' ']).bytes().next().is_none_or(|byte| byte == b'\n')
        })
    }

    fn skip_other_text(&mut self) -> Parsed<()> {
        let start = self.cursor.at;
        let mut lines = 0;
        let mut quotes_op = false;
        while !quotes_op && !self.cursor.at_end() && (lines == 0 || self.sees_other_text()) {
            let line = self.cursor.line_from(self.cursor.at);
            let op_start = quoted_op_start(line);
            quotes_op = op_start.is_some();
            self.cursor.advance(op_start.unwrap_or(line.len()));
            lines += 1;
        }
        let message = match lines {
            1 => "skipped text that is not IR".into(),
            _ => format!("skipped {lines} lines that are not IR"),
        };
        self.report(Severity::Warning, Span::new(start, self.cursor.line_end(start)), message);
        if quotes_op && !self.cursor.at_end() { self.statement() } else { Ok(()) }
    }
}

/// Gives the outermost region an op of its own, as op 0.
fn insert_implicit_root(module: &mut Module, name: u32, span: Span) {
    let shift = |op: &mut OpId| op.0 += 1;
    module.ops.iter_mut().for_each(|op| op.subtree_end += 1);
    module.regions[1..].iter_mut().for_each(|region| shift(&mut region.op));
    module.blocks.iter_mut().flat_map(|block| &mut block.ops).for_each(shift);
    for value in &mut module.values {
        if let Owner::Op(op) = &mut value.owner {
            shift(op);
        }
    }
    module.region_lists.push(RegionId(0));
    let regions = IndexRun::new(module.region_lists.len() - 1, module.region_lists.len());
    let subtree_end = module.ops.len() as u32 + 1;
    module.ops.insert(0, OpData { subtree_end, regions, implicit: true, ..OpData::bare(name, OpId(0), span) });
}
