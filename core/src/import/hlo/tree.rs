//! An HLO module as it was read. Whatever an instruction uses or calls comes before it, so there are no cycles.

use super::scanner::{HloFault, Scanner};
use super::shape::HloShape;
use crate::source::Span;

/// Names with the text of their values.
pub(super) type RawAttributes<'t> = Vec<(&'t str, Span)>;

pub(super) fn find(attributes: &[(&str, Span)], name: &str) -> Option<Span> {
    attributes.iter().find(|(key, _)| *key == name).map(|&(_, value)| value)
}

pub(super) struct Instruction<'t> {
    pub span: Span,
    /// Empty for one that is written in place of an operand, or too damaged to have one.
    pub name: &'t str,
    /// `None` only with a fault.
    pub shape: Option<HloShape>,
    pub opcode: &'t str,
    /// By position in the computation.
    pub operands: Vec<usize>,
    /// What a constant or a parameter has in place of operands.
    pub payload: Span,
    pub attributes: RawAttributes<'t>,
    /// Computations by their position in the module, each with the attribute that names it.
    pub callees: Vec<(&'t str, usize)>,
    pub fault: Option<HloFault>,
}

#[derive(Default)]
pub(super) struct Computation<'t> {
    pub span: Span,
    pub name: &'t str,
    pub instructions: Vec<Instruction<'t>>,
    /// The instructions that are parameters, by their numbers.
    pub parameters: Vec<usize>,
    /// `None` if it has no instructions.
    pub root: Option<usize>,
    /// What is wrong with it as a whole, so that its result cannot be trusted.
    pub fault: Option<HloFault>,
}

impl Computation<'_> {
    pub(super) fn shape_of(&self, instruction: usize) -> Option<&HloShape> {
        self.instructions[instruction].shape.as_ref()
    }
}

#[derive(Default)]
pub(super) struct HloModule<'t> {
    /// All of the file.
    pub text: &'t str,
    pub span: Span,
    pub name: Option<&'t str>,
    pub attributes: RawAttributes<'t>,
    /// The rows of the tables that metadata refers to, each with its table's name and its number.
    pub rows: Vec<(&'t str, i64, Span)>,
    pub computations: Vec<Computation<'t>>,
    pub entry: Option<usize>,
    /// Those outside any computation.
    pub faults: Vec<HloFault>,
    /// The empty tuple, which stands in for the shape of a damaged instruction.
    pub no_shape: HloShape,
}

impl<'t> HloModule<'t> {
    pub(super) fn scan(&self, span: Span) -> Scanner<'t> {
        Scanner::within(self.text, span)
    }
}
