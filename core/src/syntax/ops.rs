//! One op: its results, its name, the generic form, and what to do when its text does not fit.

use std::borrow::Cow;

use smallvec::SmallVec;

use super::attrs::unescaped;
use super::builder::{Draft, Operand, ParsedArgument};
use super::fault::{Cause, Parsed, SyntaxFault};
use super::parser::Parser;
use super::regions::RegionBody;
use super::{forms, generic};
use crate::ir::storage::IndexRun;
use crate::ir::{Fidelity, Severity};
use crate::source::Span;

/// A few bytes of `%x:N` would otherwise claim any amount of memory; real results also spell their types.
const MOST_UNTYPED_RESULTS: usize = 256;

impl<'a> Parser<'a> {
    /// Reads an op into the current block and gives its results. The op is kept, marked, even after most faults.
    pub(super) fn op(&mut self) -> Parsed<IndexRun> {
        self.line_indent = self.cursor.indent().unwrap_or(self.line_indent);
        let start = self.cursor.at;
        let indent = self.line_indent;
        let result_names = self.result_names()?;
        let is_generic = self.cursor.peek() == b'"';
        let name_start = self.cursor.at;
        let name = self.op_name(!result_names.is_empty())?;
        let name_span = self.cursor.since(name_start);
        let kind = self.op_kind(&name);
        let mut draft = self.begin_op(kind, start);
        draft.result_names = result_names;
        draft.indent = indent;
        let problems = self.out.diagnostics.len();
        let outcome = self.op_body(&mut draft, is_generic, name_span);
        if let Err(fault) = outcome {
            let is_cut_off = fault.at >= self.cursor.text.len() || matches!(fault.cause, Cause::Unclosed(_, true));
            if is_cut_off && draft.regions.is_empty() {
                self.out.ops.truncate(draft.id.index());
                self.cursor.move_to(self.cursor.text.len());
                return Err(fault);
            }
            draft.fidelity = Fidelity::Damaged;
        }
        self.check_result_count(&mut draft, name_span);
        if outcome.is_ok() && self.out.diagnostics.len() == problems {
            self.remember_line(&draft);
        }
        let results = self.finish_op(&mut draft);
        outcome.map(|()| results)
    }

    fn op_body(&mut self, draft: &mut Draft, is_generic: bool, name: Span) -> Parsed<()> {
        let body = self.cursor;
        let exact = match draft.kind.form {
            _ if is_generic => Some(self.generic_form(draft)),
            Some(form) => Some(form.read(self, draft)),
            None => None,
        };
        let mismatch = match exact.map(|read| read.and_then(|()| self.op_end(draft, is_generic))) {
            Some(Ok(())) => return Ok(()),
            // What is in its regions is in the module already, and cannot be read again.
            Some(Err(fault)) if !draft.regions.is_empty() || self.stopped => return Err(fault),
            Some(Err(fault)) => Some(fault),
            None => None,
        };
        self.cursor = body;
        draft.restart();
        let scanned = self.scan_unknown_form(draft);
        let reason = match mismatch {
            Some(fault) if is_generic || scanned.is_err() || fault.at >= body.text.len() => return Err(fault),
            Some(fault) => format!("it does not fit its known form ({})", fault.message(body.text)),
            None => "its custom form is not known; --mlir-print-op-generic gives an exact one".into(),
        };
        scanned?;
        self.mark_approximate(draft, name, &reason);
        Ok(())
    }

    fn mark_approximate(&mut self, draft: &mut Draft, name: Span, reason: &str) {
        draft.fidelity = Fidelity::Approximate;
        self.report(Severity::Warning, name, format!("{} is read approximately: {reason}", self.name_of(draft)));
    }

    /// Takes the location, and checks that a custom form has not stopped short of its op's end.
    fn op_end(&mut self, draft: &mut Draft, is_generic: bool) -> Parsed<()> {
        let location = self.trailing_location()?;
        if !location.is_empty() {
            draft.location = location;
        }
        let ends = match self.cursor.peek() {
            b':' | b',' | b'=' => false,
            b'-' | b'(' | b'{' => self.cursor.starts_line(),
            _ => true,
        };
        if ends || is_generic { Ok(()) } else { Err(self.cursor.expected("the end of the op")) }
    }

    fn check_result_count(&mut self, draft: &mut Draft, name: Span) {
        let named = draft.named_results();
        let typed = draft.result_types.len();
        if named != 0 && named != typed && draft.fidelity == Fidelity::Exact {
            self.mark_approximate(draft, name, &format!("it names {named} results but has types for {typed}"));
        }
        if named > typed + MOST_UNTYPED_RESULTS {
            draft.result_names.iter_mut().for_each(|(_, count)| *count = 1);
        }
    }

    fn result_names(&mut self) -> Parsed<SmallVec<[(Span, u32); 2]>> {
        let mut names = SmallVec::new();
        while self.cursor.peek() == b'%' {
            let name = self.cursor.name_after(b'%', "a value")?;
            let count = if self.cursor.eat(":") { self.cursor.digits()? } else { 1 };
            names.push((name, u32::try_from(count).unwrap_or(u32::MAX)));
            if !self.cursor.eat(",") {
                self.cursor.expect("=")?;
                break;
            }
        }
        Ok(names)
    }

    fn op_name(&mut self, has_results: bool) -> Parsed<Cow<'a, str>> {
        if self.cursor.peek() == b'"' {
            let name = self.cursor.string()?;
            return Ok(if name.contains('\\') { unescaped(name).into() } else { name.into() });
        }
        let fault = self.cursor.expected("an op");
        let word = self.cursor.word().map_err(|_| fault)?;
        if word.bytes().any(|byte| byte == b'.') {
            return Ok(word.into());
        }
        let dialect = self.out.names[self.dialect_owner as usize].split('.').next().unwrap_or_default();
        let qualified = format!("{dialect}.{word}");
        if forms::find(&qualified).is_some() && !matches!(dialect, "func" | "builtin") {
            return Ok(qualified.into());
        }
        match forms::bare_name(word, self.cursor.sees("@")) {
            Some(name) => Ok(name.into()),
            None if has_results || self.cursor.sees("%") && !self.cursor.starts_line() => Ok(qualified.into()),
            None => Err(fault),
        }
    }

    fn generic_form(&mut self, draft: &mut Draft) -> Parsed<()> {
        self.operands_in(draft, "(", ")")?;
        if self.cursor.sees("[") {
            self.delimited("[", "]", |parser| parser.successor(draft))?;
        }
        if self.cursor.sees("<") {
            self.optional_attrs(draft)?;
        }
        if self.cursor.sees("(") {
            self.delimited("(", ")", |parser| parser.region(draft, RegionBody::default()))?;
        }
        self.optional_attrs(draft)?;
        self.cursor.expect(":")?;
        generic::align_with_custom_form(self.name_of(draft), draft);
        self.op_signature(draft)
    }

    /// `(operand types) -> result types`
    pub(super) fn op_signature(&mut self, draft: &mut Draft) -> Parsed<()> {
        if !self.cursor.sees("(") {
            let fault = self.cursor.expected("a function type");
            let ty = self.ty().map_err(|_| fault)?;
            let crate::ir::TypeKind::Function { inputs, results } = ty.kind() else { return Err(fault) };
            draft.operand_types.extend(inputs.iter().cloned());
            draft.result_types.extend(results.iter().cloned());
            return Ok(());
        }
        self.delimited("(", ")", |parser| parser.ty().map(|ty| draft.operand_types.push(ty)))?;
        self.cursor.expect("->")?;
        let mut result = |parser: &mut Self| parser.ty().map(|ty| draft.result_types.push(ty));
        if self.cursor.sees("(") { self.delimited("(", ")", result) } else { result(self) }
    }

    pub(super) fn operand(&mut self) -> Parsed<Operand> {
        if self.cursor.sees("<<") {
            let start = self.cursor.at;
            self.cursor.balanced()?;
            return Ok(Operand { name: self.cursor.since(start), ..Operand::default() });
        }
        let name = self.cursor.name_after(b'%', "a value")?;
        let is_numbered = self.cursor.peek() == b'#' && self.cursor.byte(self.cursor.at + 1).is_ascii_digit();
        let number = (is_numbered && self.cursor.eat("#")).then(|| self.cursor.digits()).transpose()?;
        Ok(Operand { name, number: number.map(|number| u32::try_from(number).unwrap_or(u32::MAX)), value: None })
    }

    pub(super) fn sees_operand(&self) -> bool {
        self.cursor.peek() == b'%' && !self.cursor.at_next_op() || self.cursor.sees("<<")
    }

    /// Operands with commas between, possibly none. A comma before anything else is left.
    pub(super) fn operand_list(&mut self, draft: &mut Draft) -> Parsed<()> {
        while self.sees_operand() {
            draft.operands.push(self.operand()?);
            let after = self.cursor;
            if !self.cursor.eat(",") || !self.sees_operand() {
                self.cursor = after;
                break;
            }
        }
        Ok(())
    }

    pub(super) fn operands_in(&mut self, draft: &mut Draft, open: &'static str, close: &'static str) -> Parsed<()> {
        self.delimited(open, close, |parser| parser.operand().map(|operand| draft.operands.push(operand)))
    }

    /// `^label`, or `^label(%a, %b : types)`.
    pub(super) fn successor(&mut self, draft: &mut Draft) -> Parsed<()> {
        let label = self.label()?;
        let first = draft.operands.len();
        if self.cursor.eat("(") {
            self.operand_list(draft)?;
            if self.cursor.eat(":") {
                self.types()?;
            }
            self.cursor.expect(")")?;
        }
        draft.successors.push((label, IndexRun::new(first, draft.operands.len())));
        Ok(())
    }

    pub(super) fn label(&mut self) -> Parsed<Span> {
        let start = self.cursor.at;
        self.cursor.name_after(b'^', "a block").map(|name| Span::new(start, name.end()))
    }

    /// `<{properties}>` and `{attributes}`, if they are there.
    pub(super) fn optional_attrs(&mut self, draft: &mut Draft) -> Parsed<()> {
        let mut ahead = self.cursor;
        if ahead.eat("<") && ahead.sees("{") {
            self.cursor = ahead;
            draft.attrs.extend(self.dictionary()?);
            self.cursor.expect(">")?;
        }
        if self.cursor.peek() == b'{' && !self.cursor.sees("{-#") {
            draft.attrs.extend(self.dictionary()?);
        }
        Ok(())
    }

    /// `attributes {…}`, if it is there.
    pub(super) fn keyword_attrs(&mut self, draft: &mut Draft) -> Parsed<()> {
        if self.cursor.eat("attributes") {
            draft.attrs.extend(self.dictionary()?);
        }
        Ok(())
    }

    /// `%name: type loc(…)`
    pub(super) fn argument(&mut self) -> Parsed<ParsedArgument> {
        let name = self.cursor.name_after(b'%', "an argument")?;
        self.cursor.expect(":")?;
        Ok(ParsedArgument { name, ty: self.ty()?, location: self.trailing_location()? })
    }

    /// Reports a fault, and moves on to where the next op may start.
    pub(super) fn recover(&mut self, fault: SyntaxFault, op_start: usize) {
        self.report_fault(fault);
        if matches!(fault.cause, Cause::OpenRegion | Cause::Stopped) {
            return;
        }
        if self.cursor.at == op_start {
            self.cursor.skip_line();
        }
        while !self.cursor.at_end() && !self.may_resume() {
            self.cursor.skip_line();
        }
    }

    fn may_resume(&self) -> bool {
        let is_bare_op = || {
            let word = self.cursor.peek_word();
            forms::find(word).is_some() || word == "return"
        };
        match self.cursor.peek() {
            b'}' => true,
            b'^' => self.cursor.starts_line(),
            _ => {
                self.cursor.at_next_op() || self.cursor.starts_line() && (is_bare_op() || self.sees_alias_definition())
            }
        }
    }
}
