//! Reads modules and their computations. After a fault it goes on with the next instruction.

use rustc_hash::FxHashMap;

use super::scanner::{self, HloFault, Scanned, Scanner};
use super::shape::HloShape;
use super::tree::{self, Computation, HloModule, RawAttributes};
use crate::source::Span;

const TABLES: [&str; 4] = ["FileNames", "FunctionNames", "FileLocations", "StackFrames"];

/// Each `HloModule` line starts another.
pub(super) fn modules(text: &str, start: usize) -> impl Iterator<Item = HloModule<'_>> {
    let mut scanner = Scanner::new(text, start);
    std::iter::from_fn(move || {
        let module = HloModule { text, ..HloModule::default() };
        let mut parser = HloParser { scanner, module, computations: FxHashMap::default(), depth: 0 };
        (!scanner.is_at_end()).then(|| {
            parser.module();
            scanner = parser.scanner;
            parser.module
        })
    })
}

pub(super) struct HloParser<'t> {
    pub scanner: Scanner<'t>,
    pub module: HloModule<'t>,
    pub computations: FxHashMap<&'t str, usize>,
    /// Of instructions and computations that are written in place.
    pub depth: usize,
}

/// A computation that is being read.
#[derive(Default)]
pub(super) struct OpenComputation<'t> {
    pub computation: Computation<'t>,
    pub names: FxHashMap<&'t str, usize>,
}

impl<'t> HloParser<'t> {
    fn sees_module(&self) -> bool {
        self.scanner.sees("HloModule ")
    }

    fn skip_line(&mut self, from: usize) {
        self.scanner.at = self.scanner.line_end(from);
    }

    fn module(&mut self) {
        let start = self.scanner.start();
        if self.sees_module() {
            self.recovering(Self::header);
        }
        let mut end = self.scanner.at.max(start);
        while !self.scanner.is_at_end() && !self.sees_module() {
            let rest = self.scanner.rest();
            if let Some(table) = TABLES.into_iter().find(|table| self.scanner.eat_word(table)) {
                self.recovering(|parser| parser.table(table));
            } else if scanner::starts_instruction(rest) {
                self.loose_instructions();
            } else if rest.starts_with("ENTRY") || rest.starts_with('%') || self.sees_computation() {
                self.recovering(Self::computation);
            } else {
                // Pasted text has fences, prose and a test's own quotes around it.
                self.skip_line(self.scanner.start());
                continue;
            }
            end = self.scanner.at;
        }
        self.module.span = Span::new(start, end);
        if self.module.entry.is_none() {
            self.choose_entry(end);
        }
    }

    /// Once the entry has been read, what merely starts like a computation may be the code around the text.
    fn sees_computation(&self) -> bool {
        let next_line = Scanner::new(self.module.text, self.scanner.line_end(self.scanner.start())).rest();
        scanner::may_be_head(self.scanner.rest())
            && (self.module.entry.is_none() || scanner::starts_instruction(next_line))
    }

    fn recovering(&mut self, read: impl FnOnce(&mut Self) -> Scanned<()>) {
        let start = self.scanner.start();
        if let Err(fault) = read(self) {
            self.skip_line(fault.at.max(start));
            self.module.faults.push(fault);
        }
    }

    fn header(&mut self) -> Scanned<()> {
        self.scanner.expect("HloModule")?;
        self.module.name = Some(self.scanner.name()?);
        self.module.attributes = self.attributes()?;
        Ok(())
    }

    fn attributes(&mut self) -> Scanned<RawAttributes<'t>> {
        let mut attributes = Vec::new();
        while self.scanner.eat(",") {
            let name = self.scanner.name()?;
            self.scanner.expect("=")?;
            attributes.push((name, self.scanner.value()?));
        }
        Ok(attributes)
    }

    fn table(&mut self, name: &'t str) -> Scanned<()> {
        while let Ok(number) = self.scanner.integer() {
            self.module.rows.push((name, number, self.scanner.value()?));
        }
        Ok(())
    }

    /// XLA takes the last computation, unless the header shows that the entry is another, which is then lost.
    fn choose_entry(&mut self, end: usize) {
        let promised = tree::find(&self.module.attributes, "entry_computation_layout").and_then(|span| {
            let mut scanner = self.module.scan(span);
            let parameters = scanner.eat("{").then(|| HloShape::read(&mut scanner).ok())??;
            Some([parameters, scanner.eat("->").then(|| HloShape::read(&mut scanner).ok())??])
        });
        let fits = |last: &Computation| {
            let parameters = last.parameters.iter().filter_map(|&it| last.shape_of(it).cloned()).collect();
            let result = last.root.and_then(|root| last.shape_of(root));
            promised.is_none_or(|[takes, gives]| {
                takes.is_like(&HloShape::Tuple(parameters)) && result.is_some_and(|it| it.is_like(&gives))
            })
        };
        if self.module.computations.last().is_some_and(fits) {
            self.module.entry = Some(self.module.computations.len() - 1);
        } else {
            self.module.faults.push(HloFault::new(end, "the module ends before its ENTRY computation; is it cut off?"));
        }
    }

    /// Instructions by themselves are a computation, unless the text has others.
    fn loose_instructions(&mut self) {
        let start = self.scanner.start();
        let mut open = OpenComputation::default();
        self.instruction_or_fault(&mut open);
        let sees_assignment = |mut ahead: Scanner| ahead.eat_word("ROOT") || ahead.name().is_ok() && ahead.sees("=");
        while sees_assignment(self.scanner) || self.scanner.sees("%") && !scanner::may_be_head(self.scanner.rest()) {
            self.instruction_or_fault(&mut open);
        }
        if !self.module.computations.is_empty() || self.scanner.sees("}") {
            open.computation.fault = Some(HloFault::new(start, "these instructions are in no computation"));
        }
        self.finish(open, start);
    }

    fn computation(&mut self) -> Scanned<()> {
        let start = self.scanner.start();
        let is_entry = self.scanner.eat_word("ENTRY");
        let name = self.scanner.name()?;
        let mut fault = self.signature().err();
        if let Some(fault) = &fault {
            self.skip_line(fault.at.max(start));
        }
        let index = self.body(name, start);
        if self.computations.insert(name, index).is_some() {
            fault = Some(HloFault::new(start, format!("there is already a computation %{name}")));
        }
        if is_entry && self.module.entry.replace(index).is_some() {
            fault = Some(HloFault::new(start, "there is already an ENTRY computation"));
        }
        let computation = &mut self.module.computations[index];
        computation.fault = fault.or(computation.fault.take());
        self.attributes().map(drop)
    }

    /// It repeats what the instructions say.
    fn signature(&mut self) -> Scanned<()> {
        if self.scanner.sees("(") {
            self.scanner.balanced()?;
            self.scanner.expect("->")?;
            HloShape::read(&mut self.scanner)?;
        }
        self.scanner.expect("{")
    }

    /// What follows the opening brace. Gives the computation's position.
    pub(super) fn body(&mut self, name: &'t str, start: usize) -> usize {
        let mut open = OpenComputation::default();
        open.computation.name = name;
        while !self.scanner.eat("}") {
            let rest = self.scanner.rest();
            let is_cut_off = rest.is_empty() || rest.starts_with("```") || self.sees_module();
            if is_cut_off || rest.starts_with("ENTRY ") || scanner::may_be_head(rest) {
                let cause = if is_cut_off { "the text is cut off" } else { "its `}` is missing" };
                let message = format!("the computation %{name} is never closed: {cause}");
                open.computation.fault = Some(HloFault::new(self.scanner.at, message));
                break;
            }
            self.instruction_or_fault(&mut open);
        }
        self.finish(open, start)
    }

    fn finish(&mut self, open: OpenComputation<'t>, start: usize) -> usize {
        let mut computation = open.computation;
        computation.span = Span::new(start, self.scanner.at);
        computation.root = computation.root.or(computation.instructions.len().checked_sub(1));
        if computation.root.is_none() {
            computation.fault.get_or_insert(HloFault::new(start, "this computation has no instructions"));
        }
        let is_damaged = computation.instructions.iter().any(|instruction| instruction.fault.is_some());
        let mut numbered: Vec<(i64, usize)> = (computation.instructions.iter().enumerate())
            .filter(|(_, it)| it.opcode == "parameter" && it.fault.is_none())
            .filter_map(|(index, it)| Some((self.module.scan(it.payload).integer().ok()?, index)))
            .collect();
        numbered.sort_unstable();
        let misplaced = numbered.iter().zip(0..).find(|((number, _), due)| number != due).filter(|_| !is_damaged);
        if let Some((&(number, index), due)) = misplaced {
            let cause = if number < due { format!("{number} is there twice") } else { format!("{due} is missing") };
            let at = computation.instructions[index].payload.start();
            computation.fault.get_or_insert(HloFault::new(at, format!("parameter {cause}")));
        }
        computation.parameters = numbered.into_iter().map(|(_, index)| index).collect();
        self.module.computations.push(computation);
        self.module.computations.len() - 1
    }
}
