//! One instruction on its way to being an op: its attributes are taken one by one, and any that is left over is
//! one whose meaning we do not know.

use std::fmt::Display;
use std::rc::Rc;

use super::printer::{HloPrinter, PrintedOp, RegionUse};
use super::scanner::{HloFault, Scanned, Scanner};
use super::shape::{HloArray, HloShape};
use super::tree::{self, Computation, HloModule, Instruction};
use super::tuples::{Held, Leaf};
use crate::import::is_among;
use crate::import::spelling::{identifier, joined, quoted};
use crate::source::Span;

/// These have places of their own, or say only where the instruction came from.
const NOT_COPIED: [&str; 6] = ["metadata", "sharding", "frontend_attributes", "statistics", "origin", "original_value"];
/// These change no value. They are kept as text, for diffs to see.
const HARMLESS: &str = "algorithm async_execution_thread backend_config constrain_layout control-predecessors \
    cross_program_prefetch_index inferred_dimension is_composite outfeed_shape output_to_operand_aliasing result_accuracy";

pub(super) struct Translation<'s, 'p, 't> {
    pub printer: &'s mut HloPrinter<'p, 't>,
    computation: &'p Computation<'t>,
    pub instruction: &'p Instruction<'t>,
    /// What the op gives, which for an asynchronous one is a part of the instruction's shape.
    pub shape: &'p HloShape,
    pub operands: Vec<Held>,
    unread: Vec<(&'t str, Span)>,
    attributes: Vec<String>,
    pub regions: Vec<RegionUse>,
    fault: Option<HloFault>,
    /// Why it must not run, though the text is sound.
    pub doubt: Option<String>,
    /// Where the last of its ops is.
    pub printed_at: Option<usize>,
}

/// `mhlo.frontend_attributes`, whose values are all strings.
pub(super) fn frontend_attributes(scanner: &mut Scanner) -> Scanned<String> {
    let whole = *scanner;
    let mut entries = scanner.entries()?;
    entries.sort_by_key(|&(key, _)| key);
    entries.dedup_by_key(|&mut (key, _)| key);
    let entry = |(key, value): (&str, Span)| format!("{} = {}", identifier(key), text(whole.over(value)));
    Ok(format!("mhlo.frontend_attributes = {{{}}}", joined(entries.into_iter().map(entry))))
}

/// An MLIR string of a value: of what it says if it is a string, and else of its text.
pub(super) fn text(value: Scanner) -> String {
    let mut ahead = value;
    quoted(&ahead.string().ok().filter(|_| ahead.is_at_end()).unwrap_or_else(|| value.rest().into()))
}

/// The attributes that any instruction may have, a parameter too.
pub(super) fn annotations(module: &HloModule, instruction: &Instruction) -> Scanned<Vec<String>> {
    let value = |name| tree::find(&instruction.attributes, name).map(|span| module.scan(span));
    let frontend = value("frontend_attributes").map(|mut value| frontend_attributes(&mut value)).transpose()?;
    let sharding = value("sharding").map(|value| format!("mhlo.sharding = {}", text(value)));
    let arrays = instruction.shape.as_ref().map(HloShape::arrays).unwrap_or_default();
    let layouts: Vec<&str> =
        arrays.iter().map(|it| if it.layout.text.is_empty() { "default" } else { &it.layout.text }).collect();
    let is_said = arrays.iter().any(|array| !array.layout.text.is_empty());
    let layout = is_said.then(|| format!("xla.layout = {}", quoted(layouts.join(", ").as_bytes())));
    Ok([frontend, sharding, layout].into_iter().flatten().collect())
}

impl<'s, 'p, 't> Translation<'s, 'p, 't> {
    pub(super) fn new(
        printer: &'s mut HloPrinter<'p, 't>,
        computation: &'p Computation<'t>,
        instruction: &'p Instruction<'t>,
        operands: Vec<Held>,
    ) -> Self {
        let unread = instruction.attributes.iter().copied().filter(|(name, _)| !NOT_COPIED.contains(name)).collect();
        Self {
            shape: instruction.shape.as_ref().unwrap_or(&printer.module.no_shape),
            printer,
            computation,
            instruction,
            operands,
            unread,
            attributes: Vec::new(),
            regions: Vec::new(),
            fault: instruction.fault.clone(),
            doubt: None,
            printed_at: None,
        }
    }

    /// `packed` is the op of its first operand, if that is a tuple that has one.
    pub(super) fn run(&mut self, packed: Option<Leaf>) -> Held {
        let opcode = self.instruction.opcode;
        let outcome = self.fault.take().map_or(Ok(()), Err).and_then(|()| {
            self.attributes = annotations(self.printer.module, self.instruction)?;
            if opcode == "get-tuple-element" { self.tuple_element(packed) } else { self.translate(opcode) }
        });
        outcome.unwrap_or_else(|fault| {
            self.fault = Some(fault);
            self.shape = self.instruction.shape.as_ref().unwrap_or(self.shape);
            self.unknown_results()
        })
    }

    pub(super) fn is_sound_tuple(&self) -> bool {
        self.instruction.opcode == "tuple" && self.fault.is_none()
    }

    /// Prints it as a call of its opcode, which nothing runs.
    pub(super) fn unknown_results(&mut self) -> Held {
        let opcode = Some(self.instruction.opcode).filter(|it| !it.is_empty()).unwrap_or("damaged");
        self.attributes = vec![format!("call_target_name = \"hlo.{opcode}\"")];
        self.regions.clear();
        self.keep_the_rest();
        let held = self.finish("stablehlo.custom_call");
        if self.instruction.shape.is_some() { held } else { Held::Lost }
    }

    pub(super) fn fault(&self, message: impl ToString) -> HloFault {
        HloFault::new(self.instruction.span.start(), message)
    }

    /// As its instruction declares it, with the layout that it has there.
    pub(super) fn operand_shape(&self, index: usize) -> Option<&'p HloShape> {
        self.computation.shape_of(*self.instruction.operands.get(index)?)
    }

    pub(super) fn array(&self) -> Scanned<&'p Rc<HloArray>> {
        self.shape
            .array()
            .ok_or_else(|| self.fault(format!("a `{}` gives an array, not a tuple", self.instruction.opcode)))
    }

    pub(super) fn flat_operands(&mut self) -> Vec<Leaf> {
        self.printer.leaves(&Held::Tuple(self.operands.as_slice().into()), self.instruction.span)
    }

    pub(super) fn take(&mut self, name: &str) -> Option<Scanner<'t>> {
        let place = self.unread.iter().position(|(found, _)| *found == name)?;
        Some(self.printer.module.scan(self.unread.remove(place).1))
    }

    pub(super) fn optional<T>(
        &mut self,
        name: &str,
        read: impl FnOnce(&mut Scanner<'t>) -> Scanned<T>,
    ) -> Scanned<Option<T>> {
        let Some(mut value) = self.take(name) else { return Ok(None) };
        let found = read(&mut value).and_then(|found| value.expect_end().map(|()| Some(found)));
        found.map_err(|fault| HloFault { message: format!("in `{name}`: {}", fault.message), ..fault })
    }

    pub(super) fn required<T>(&mut self, name: &str, read: impl FnOnce(&mut Scanner<'t>) -> Scanned<T>) -> Scanned<T> {
        self.optional(name, read)?.ok_or_else(|| self.missing(name))
    }

    pub(super) fn missing(&self, name: &str) -> HloFault {
        self.fault(format!("a `{}` needs the attribute `{name}`", self.instruction.opcode))
    }

    pub(super) fn set(&mut self, name: &str, value: impl Display) {
        self.attributes.push(format!("{name} = {value}"));
    }

    pub(super) fn callees(&self, attribute: &'static str) -> impl Iterator<Item = usize> + use<'p, 't> {
        self.instruction.callees.iter().filter(move |(name, _)| *name == attribute).map(|&(_, callee)| callee)
    }

    pub(super) fn callee(&self, attribute: &'static str) -> Scanned<usize> {
        self.callees(attribute).next().ok_or_else(|| self.missing(attribute))
    }

    pub(super) fn region(&mut self, attribute: &'static str) -> Scanned<()> {
        self.regions.push(RegionUse { computation: self.callee(attribute)?, given: None });
        Ok(())
    }

    /// Keeps the attributes that have not been taken as text.
    pub(super) fn keep_the_rest(&mut self) {
        for (name, value) in std::mem::take(&mut self.unread) {
            self.set(&identifier(format!("xla.{name}")), text(self.printer.module.scan(value)));
        }
    }

    /// An op that makes an operand for the instruction's own.
    pub(super) fn helper(&mut self, name: &str, operands: &[Leaf], attributes: &[String], array: Rc<HloArray>) -> Leaf {
        let op =
            PrintedOp { name, result_name: "sizes", operands, results: &[array], attributes, ..PrintedOp::default() };
        self.printer.op(self.instruction.span, &op).1.swap_remove(0)
    }

    pub(super) fn emit(&mut self, name: &str, operands: &[Leaf], results: &[Rc<HloArray>]) -> Vec<Leaf> {
        if let Some((unknown, _)) = self.unread.iter().find(|(name, _)| !is_among(HARMLESS, name)) {
            self.doubt = Some(format!("the attribute `{unknown}` of a `{}` is not known", self.instruction.opcode));
        }
        self.keep_the_rest();
        let mut origin = self.instruction.span;
        if let Some(fault) = &self.fault {
            origin = Span::new(fault.at, origin.end());
            self.printer.out.error(&fault.message);
        } else if let Some(doubt) = &self.doubt {
            self.printer.out.unread(doubt);
        }
        let location = &self.printer.frames.location(self.printer.module, self.instruction);
        let Self { regions, attributes, .. } = self;
        let op =
            PrintedOp { name, result_name: self.instruction.name, operands, results, regions, attributes, location };
        let (at, leaves) = self.printer.op(origin, &op);
        self.printed_at = Some(at);
        leaves
    }

    /// The same with one more attribute, for an instruction that is several ops.
    pub(super) fn emit_constant(&mut self, value: String, array: Rc<HloArray>) -> Vec<Leaf> {
        self.attributes.insert(0, format!("value = {value} : {}", array.ty));
        let leaves = self.emit("stablehlo.constant", &[], &[array]);
        self.attributes.remove(0);
        leaves
    }

    pub(super) fn finish_with(&mut self, name: &str, operands: &[Leaf]) -> Held {
        Held::shaped(self.shape, &mut self.emit(name, operands, &self.shape.arrays()).into_iter())
    }

    pub(super) fn finish(&mut self, name: &str) -> Held {
        let operands = self.flat_operands();
        self.finish_with(name, &operands)
    }
}
