//! Reads a custom form that we do not know, by scanning its tokens for values, symbols,
//! dictionaries, regions and types. The result is a guess, and is marked as one.

use super::attrs::string_attr;
use super::builder::{Draft, Operand, ParsedArgument};
use super::fault::{Cause, Parsed, SyntaxFault};
use super::forms;
use super::parser::Parser;
use super::regions::RegionBody;
use crate::ir::storage::IndexRun;
use crate::ir::{Attr, NamedAttr, Type};

#[derive(Default)]
struct FormScan {
    /// Where each open bracket is.
    brackets: Vec<usize>,
    /// Values named since the last region, each with its type if it looks like an argument of the next.
    values: Vec<(Operand, Option<Type>)>,
    types: Vec<Type>,
    /// An arrow or a `to` has said which types are the results'.
    types_are_results: bool,
    symbols: Vec<Attr>,
}

impl Parser<'_> {
    pub(super) fn scan_unknown_form(&mut self, draft: &mut Draft) -> Parsed<()> {
        let mut scan = FormScan::default();
        let mut outcome = Ok(());
        while outcome.is_ok() && !self.stopped && !self.unknown_form_ends(draft, &scan) {
            outcome = self.scan_token(draft, &mut scan);
        }
        draft.operands.extend(scan.values.iter().map(|&(operand, _)| operand));
        let results = draft.named_results();
        if let Some(first) = scan.types.len().checked_sub(results) {
            draft.result_types.extend(scan.types.drain(first..));
        }
        let defines_symbol = results == 0 && (!draft.regions.is_empty() || draft.kind.isolated);
        if defines_symbol && !scan.symbols.is_empty() && NamedAttr::find(&draft.attrs, "sym_name").is_none() {
            let name = string_attr(scan.symbols.remove(0).as_str().unwrap_or_default());
            self.set(draft, "sym_name", name);
        }
        if !scan.symbols.is_empty() {
            self.set(draft, "symbols", Attr::Array(scan.symbols.into()));
        }
        match scan.brackets.first() {
            Some(&at) if outcome.is_ok() => {
                Err(SyntaxFault { at, cause: Cause::Unclosed("bracket", self.cursor.at_end()) })
            }
            _ => outcome,
        }
    }

    fn unknown_form_ends(&self, draft: &Draft, scan: &FormScan) -> bool {
        let cursor = &self.cursor;
        // Runtime dialects quote the op that they run, on a line of its own that is indented further.
        if cursor.sees("\"") && cursor.indent().is_some_and(|indent| indent > draft.indent) {
            return false;
        }
        if cursor.at_end() || cursor.sees("}") || cursor.sees("{-#") || cursor.at_next_op() {
            return true;
        }
        if !scan.brackets.is_empty() || !cursor.starts_line() {
            return false;
        }
        let before = &cursor.text[..cursor.last_end];
        if before.ends_with([',', ':', '=']) || before.ends_with("->") {
            return false;
        }
        match cursor.peek() {
            b':' | b'-' | b'{' | b'(' | b',' | b'[' | b'=' | b'@' => false,
            _ => {
                let word = cursor.peek_word();
                let continues_header = word.starts_with(|c: char| c.is_ascii_lowercase()) && !word.contains('.');
                !continues_header || forms::bare_name(word, false).is_some() || word == "yield"
            }
        }
    }

    fn scan_token(&mut self, draft: &mut Draft, scan: &mut FormScan) -> Parsed<()> {
        let start = self.cursor.at;
        let at_top = scan.brackets.is_empty();
        match self.cursor.peek() {
            b'%' => self.scan_value(draft, scan)?,
            b'^' => draft.successors.push((self.label()?, IndexRun::default())),
            b'@' => scan.symbols.push(self.symbol_reference()?),
            b'"' => drop(self.cursor.string()?),
            b'{' if self.sees_sizes() => {
                scan.values.extend(self.list("{", "}", Self::operand)?.into_iter().map(|size| (size, None)));
            }
            b'{' if self.sees_region() => self.scan_region(draft, scan)?,
            b'{' => match self.attempt(Self::dictionary) {
                Some(attrs) if at_top => draft.attrs.extend(attrs),
                Some(_) => {}
                None => drop(self.cursor.balanced()?),
            },
            b'<' if self.attempt(|parser| parser.optional_attrs(draft)).is_some() && self.cursor.at != start => {}
            b'<' if !matches!(self.cursor.byte(start + 1), b'=' | b' ') => drop(self.cursor.balanced()?),
            b'(' | b'[' => {
                scan.brackets.push(start);
                self.cursor.advance(1);
            }
            b')' | b']' => {
                scan.brackets.pop().ok_or(self.cursor.expected("the rest of the op"))?;
                self.cursor.advance(1);
            }
            b':' if at_top && self.cursor.eat(":") => {
                let types = self.attempt(|parser| parser.signature().map(|(_, results)| results));
                scan.types_are_results = types.is_some() || scan.types_are_results;
                if let Some(types) = types.or_else(|| self.attempt(Self::types).filter(|_| !scan.types_are_results)) {
                    scan.types = types;
                }
            }
            _ if at_top && (self.cursor.eat("->") || self.cursor.eat("to") || self.cursor.eat("into")) => {
                let read =
                    |parser: &mut Self| if parser.cursor.sees("(") { parser.result_types() } else { parser.types() };
                if let Some(types) = self.attempt(read) {
                    scan.types = types;
                    scan.types_are_results = true;
                }
            }
            _ if at_top && self.cursor.eat("loc") => draft.location = self.location_body()?,
            _ if self.cursor.word().is_ok() => {}
            _ => self.cursor.skip_character(),
        }
        Ok(())
    }

    fn scan_value(&mut self, draft: &Draft, scan: &mut FormScan) -> Parsed<()> {
        let operand = self.operand()?;
        let is_new = draft.kind.isolated || !self.is_defined(operand.name) || self.cursor.sees("=");
        let ty = is_new.then(|| {
            let typed = |parser: &mut Self| parser.cursor.expect(":").and_then(|()| parser.ty());
            (!scan.brackets.is_empty()).then(|| self.attempt(typed)).flatten().unwrap_or_else(Type::unknown)
        });
        scan.values.push((operand, ty));
        Ok(())
    }

    fn scan_region(&mut self, draft: &mut Draft, scan: &mut FormScan) -> Parsed<()> {
        let mut ahead = self.cursor;
        let has_header = ahead.eat("{") && ahead.sees("^");
        let mut arguments = Vec::new();
        for (operand, ty) in scan.values.drain(..) {
            match ty {
                Some(ty) if !has_header => arguments.push(ParsedArgument::new(operand.name, ty)),
                _ => draft.operands.push(operand),
            }
        }
        self.region(draft, RegionBody { arguments: &arguments, terminator: None })
    }

    /// `{%a, %b}`, as IREE writes a type's dynamic sizes after it.
    fn sees_sizes(&self) -> bool {
        let mut ahead = self.cursor;
        let mut separator = "{";
        while ahead.eat(separator) && ahead.name_after(b'%', "a value").is_ok() {
            if ahead.eat("#") && ahead.digits().is_err() {
                return false;
            }
            if ahead.sees("}") {
                return true;
            }
            separator = ",";
        }
        false
    }

    /// Tells a region's `{` from a dictionary's.
    pub(super) fn sees_region(&self) -> bool {
        let mut ahead = self.cursor;
        if !ahead.eat("{") {
            return false;
        }
        match ahead.peek() {
            b'%' | b'^' => true,
            b'}' => ahead.starts_line(),
            b'"' => ahead.string().is_ok() && ahead.sees("("),
            _ => ahead.word().is_ok_and(|word| match ahead.peek() {
                b'=' | b',' => false,
                b'}' => ["return", "yield", "terminator", "fetch"].iter().any(|end| word.ends_with(end)),
                _ => word.contains('.') || forms::bare_name(word, false).is_some(),
            }),
        }
    }
}
