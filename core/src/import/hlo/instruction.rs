//! Reads one instruction: `ROOT %name = shape opcode(operands), attribute=value, …`.

use super::opcodes;
use super::parser::{HloParser, OpenComputation};
use super::scanner::{self, HloFault, MOST_DEPTH, Scanned, Scanner};
use super::shape::{HloArray, HloShape, Primitive};
use super::tree::Instruction;
use crate::source::Span;

const CALLEES: [&str; 8] =
    ["to_apply", "calls", "body", "condition", "select", "scatter", "true_computation", "false_computation"];
const CALLEE_LISTS: [&str; 2] = ["branch_computations", "called_computations"];

impl<'t> Instruction<'t> {
    fn starting_at(start: usize) -> Self {
        Self {
            span: Span::new(start, start),
            name: "",
            shape: None,
            opcode: "",
            operands: Vec::new(),
            payload: Span::default(),
            attributes: Vec::new(),
            callees: Vec::new(),
            fault: None,
        }
    }
}

impl<'t> HloParser<'t> {
    pub(super) fn instruction_or_fault(&mut self, open: &mut OpenComputation<'t>) {
        let start = self.scanner.start();
        let mut instruction = Instruction::starting_at(start);
        let is_root = self.scanner.eat_word("ROOT");
        if let Err(fault) = self.named_instruction(open, &mut instruction) {
            self.skip_to_next_instruction(fault.at.max(start));
            instruction.fault = Some(fault);
        }
        let index = open.computation.instructions.len();
        if !instruction.name.is_empty() && open.names.insert(instruction.name, index).is_some() {
            let message = format!("there is already an instruction %{}", instruction.name);
            instruction.fault.get_or_insert(HloFault::new(start, message));
        }
        if is_root && open.computation.root.replace(index).is_some() {
            instruction.fault.get_or_insert(HloFault::new(start, "this computation already has a ROOT"));
        }
        instruction.span = Span::new(start, self.scanner.at);
        open.computation.instructions.push(instruction);
    }

    fn skip_to_next_instruction(&mut self, from: usize) {
        let scanner = &mut self.scanner;
        scanner.at = scanner.line_end(from);
        let resumes = |rest: &str| {
            let is_marked = ["}", "%", "ROOT ", "ENTRY ", "HloModule ", "```"].iter().any(|it| rest.starts_with(it));
            rest.is_empty() || is_marked || scanner::starts_instruction(rest) || scanner::may_be_head(rest)
        };
        while !resumes(scanner.rest()) {
            scanner.at = scanner.line_end(scanner.start());
        }
    }

    fn named_instruction(&mut self, open: &mut OpenComputation<'t>, read: &mut Instruction<'t>) -> Scanned<()> {
        read.name = self.scanner.name().map_err(|_| self.scanner.expected("an instruction"))?;
        self.scanner.expect("=")?;
        if HloShape::is_next(&self.scanner) {
            read.shape = Some(HloShape::read(&mut self.scanner)?);
        }
        self.call(open, read)?;
        while self.scanner.eat(",") {
            self.attribute(read)?;
        }
        let follows_on_line = self.scanner.start() < self.scanner.line_end(self.scanner.at);
        let rest = self.scanner.rest();
        if follows_on_line && !rest.starts_with('}') && !scanner::starts_instruction(rest) {
            return Err(self.scanner.expected("`,` or the end of the instruction"));
        }
        if read.shape.is_none() {
            let message = format!("the shape of a `{}` cannot be left out", read.opcode);
            read.shape = Some(self.inferred(open, read).ok_or(HloFault::new(read.span.start(), message))?);
        }
        Ok(())
    }

    /// The opcode, and what is in its parentheses.
    fn call(&mut self, open: &mut OpenComputation<'t>, read: &mut Instruction<'t>) -> Scanned<()> {
        let opcode = self.scanner.attempt(|scanner| scanner.name().ok().filter(|_| scanner.sees("(")));
        read.opcode = opcode.ok_or_else(|| self.scanner.expected("an opcode and its operands"))?;
        if read.opcode == "parameter" {
            read.payload = self.scanner.balanced()?;
            let mut number = self.module.scan(read.payload);
            return number.integer().and_then(|_| number.expect_end());
        }
        if read.opcode == "constant" {
            read.payload = self.scanner.balanced()?;
            return Ok(());
        }
        self.scanner.expect("(")?;
        while !self.scanner.eat(")") {
            if !read.operands.is_empty() && !self.scanner.eat(",") {
                return Err(self.scanner.expected("`,` or `)`"));
            }
            read.operands.push(self.operand(open)?);
        }
        Ok(())
    }

    fn deeper<T>(&mut self, read: impl FnOnce(&mut Self) -> Scanned<T>) -> Scanned<T> {
        if self.depth == MOST_DEPTH {
            return Err(self.scanner.fault(format!("this nests past the limit of {MOST_DEPTH}; give its parts names")));
        }
        self.depth += 1;
        let outcome = read(self);
        self.depth -= 1;
        outcome
    }

    /// A name, perhaps after a shape, or a whole instruction.
    fn operand(&mut self, open: &mut OpenComputation<'t>) -> Scanned<usize> {
        let start = self.scanner.start();
        let shape = HloShape::is_next(&self.scanner).then(|| HloShape::read(&mut self.scanner)).transpose()?;
        let mut ahead = self.scanner;
        let name = ahead.name()?;
        if ahead.sees("=") {
            return Err(self.scanner.fault(format!("a `)` is missing before `{name}`")));
        }
        if shape.is_some() && ahead.sees("(") {
            let mut inner = Instruction { shape, ..Instruction::starting_at(start) };
            self.deeper(|parser| parser.call(open, &mut inner))?;
            while self.scanner.attempt(|scanner| (scanner.eat(",") && sees_attribute(*scanner)).then_some(())).is_some()
            {
                self.attribute(&mut inner)?;
            }
            inner.span = Span::new(start, self.scanner.at);
            open.computation.instructions.push(inner);
            return Ok(open.computation.instructions.len() - 1);
        }
        let unknown = || self.scanner.fault(format!("%{name} is not defined above, in this computation"));
        let index = *open.names.get(name).ok_or_else(unknown)?;
        if let Some((said, found)) = shape.as_ref().zip(open.computation.shape_of(index))
            && !said.is_like(found)
        {
            return Err(HloFault::new(start, format!("%{name} is {}, not {}", found.ty(), said.ty())));
        }
        self.scanner = ahead;
        Ok(index)
    }

    fn attribute(&mut self, read: &mut Instruction<'t>) -> Scanned<()> {
        if !sees_attribute(self.scanner) {
            return Err(self.scanner.expected("an attribute and `=`"));
        }
        let at = self.scanner.start();
        let name = self.scanner.name()?;
        self.scanner.expect("=")?;
        if read.attributes.iter().any(|(known, _)| *known == name) {
            return Err(HloFault::new(at, format!("`{name}` is given twice")));
        }
        if CALLEES.contains(&name) {
            read.callees.push((name, self.callee()?));
        } else if CALLEE_LISTS.contains(&name) {
            self.scanner.expect("{")?;
            while !self.scanner.eat("}") {
                read.callees.push((name, self.callee()?));
                self.scanner.eat(",");
            }
        } else {
            let mut value = self.scanner.value()?;
            // A scalar stands apart from its shape: `literal=s32[] 1`.
            if name == "literal" && self.module.text[value.range()].ends_with(']') {
                value = Span::new(value.start(), self.scanner.value()?.end());
            }
            read.attributes.push((name, value));
        }
        Ok(())
    }

    fn callee(&mut self) -> Scanned<usize> {
        let start = self.scanner.start();
        if self.scanner.eat("{") {
            return self.deeper(|parser| Ok(parser.body("", start)));
        }
        let name = self.scanner.name()?;
        let unknown = || HloFault::new(start, format!("no computation %{name} is defined above"));
        self.computations.get(name).copied().ok_or_else(unknown)
    }

    /// People leave a shape out where it follows from the operands.
    fn inferred(&self, open: &OpenComputation<'t>, read: &Instruction<'t>) -> Option<HloShape> {
        let operand = |index: usize| open.computation.shape_of(*read.operands.get(index)?).cloned();
        match read.opcode {
            "tuple" if (0..read.operands.len()).all(|index| operand(index).is_some_and(|it| it.array().is_some())) => {
                (0..read.operands.len()).map(operand).collect::<Option<_>>().map(HloShape::Tuple)
            }
            "get-tuple-element" => {
                let index = self.module.scan(super::tree::find(&read.attributes, "index")?).integer().ok()?;
                operand(0)?.elements().get(usize::try_from(index).ok()?).cloned()
            }
            "compare" | "is-finite" => {
                let compared = operand(0)?.array()?.clone();
                Some(HloShape::Array(HloArray::new(Primitive::Pred, compared.extents.clone(), compared.layout.clone())))
            }
            "select" | "clamp" => operand(1),
            "while" | "copy" | "reverse" | "dynamic-update-slice" => operand(0),
            "call" | "fusion" | "conditional" => {
                let callee = &self.module.computations[read.callees.first()?.1];
                callee.shape_of(callee.root?).cloned()
            }
            opcode => operand(0).filter(|_| opcodes::keeps_shape(opcode)),
        }
    }
}

fn sees_attribute(mut ahead: Scanner) -> bool {
    let is_instruction = ahead.sees("%") || ahead.sees("ROOT ");
    !is_instruction && ahead.name().is_ok() && ahead.sees("=")
}
