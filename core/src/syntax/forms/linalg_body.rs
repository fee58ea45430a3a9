//! The regions that linalg's named ops and short forms imply, op for op as MLIR builds them.

use std::cmp::Ordering;

use crate::ir::{Attr, NamedAttr, Type, TypeKind, ValueId};
use crate::source::Span;
use crate::syntax::builder::{Draft, ParsedArgument};
use crate::syntax::fault::Parsed;
use crate::syntax::parser::Parser;

/// Each function with its op for floats, integers and booleans.
const FUNCTIONS: &[(&str, [&str; 3])] = &[
    ("add", ["addf", "addi", "ori"]),
    ("sum", ["addf", "addi", "ori"]),
    ("sub", ["subf", "subi", "subi"]),
    ("mul", ["mulf", "muli", "andi"]),
    ("div", ["divf", "divsi", "divsi"]),
    ("div_unsigned", ["divf", "divui", "divui"]),
    ("max", ["maximumf", "maxsi", "maxsi"]),
    ("min", ["minimumf", "minsi", "minsi"]),
    ("max_signed", ["maximumf", "maxsi", "maxsi"]),
    ("min_signed", ["minimumf", "minsi", "minsi"]),
    ("max_unsigned", ["maximumf", "maxui", "maxui"]),
    ("min_unsigned", ["minimumf", "minui", "minui"]),
    ("negf", ["negf"; 3]),
    ("select", ["select"; 3]),
];
const MATH: &str = "exp log abs ceil floor round sqrt rsqrt tanh erf powf";
/// What the name of a sum of products has in it.
const PRODUCTS: [&str; 7] = ["matmul", "matvec", "vecmat", "mmt4d", "dot", "contract", "conv_"];

/// How an op's one result follows from its operands' elements.
enum Formula<'n> {
    Copy,
    Function { name: &'n str, casts: bool },
    Product,
    Pool(&'n str),
}

fn arity(function: &str) -> Option<usize> {
    match function {
        "select" => Some(3),
        "powf" => Some(2),
        "negf" | "square" | "reciprocal" => Some(1),
        _ if MATH.split(' ').any(|known| known == function) => Some(1),
        _ => FUNCTIONS.iter().any(|(known, _)| *known == function).then_some(2),
    }
}

/// `None` unless the name is known, and takes so many inputs.
fn formula<'n>(name: &'n str, chosen: Option<&'n str>, inputs: usize) -> Option<Formula<'n>> {
    let function = |name, casts| (arity(name)? == inputs).then_some(Formula::Function { name, casts });
    match name {
        "fill" | "copy" | "transpose" | "broadcast" => (inputs == 1).then_some(Formula::Copy),
        "elementwise" => function(chosen?, false),
        "elemwise_unary" => function(chosen.unwrap_or("exp"), true),
        "elemwise_binary" => function(chosen.unwrap_or("add"), true),
        _ if let Some((_, pool)) = name.strip_prefix("pooling_").and_then(|rest| rest.split_once('_')) => {
            (inputs == 2 && arity(pool) == Some(2)).then_some(Formula::Pool(pool))
        }
        _ if PRODUCTS.iter().any(|part| name.contains(part)) => matches!(inputs, 2 | 4).then_some(Formula::Product),
        _ => function(name, false),
    }
}

struct ImpliedBody<'p, 'a> {
    parser: &'p mut Parser<'a>,
    /// The type of the output's elements.
    element: Type,
    is_unsigned: bool,
}

impl ImpliedBody<'_, '_> {
    fn op(&mut self, name: &str, operands: &[ValueId], attrs: Vec<NamedAttr>) -> ValueId {
        let place = Span::new(self.parser.cursor.last_end, self.parser.cursor.last_end);
        let results = if name == "linalg.yield" { &[] } else { std::slice::from_ref(&self.element) };
        ValueId(self.parser.implied_op(name, place, operands.iter().copied(), attrs, results).start)
    }

    fn cast(&mut self, value: ValueId) -> ValueId {
        use TypeKind::{Float, Index, Int};
        let signed = |signed, unsigned| if self.is_unsigned { unsigned } else { signed };
        let resized = |order, wider, narrower| match order {
            Ordering::Less => Some(wider),
            Ordering::Greater => Some(narrower),
            Ordering::Equal => None,
        };
        let name = match (self.parser.out.values[value.index()].ty.kind(), self.element.kind()) {
            (Int { bits: from, .. }, Int { bits: to, .. }) => resized(from.cmp(to), signed("extsi", "extui"), "trunci"),
            (Float(from), Float(to)) => resized(from.bits().cmp(&to.bits()), "extf", "truncf"),
            (Int { .. }, Float(_)) => Some(signed("sitofp", "uitofp")),
            (Float(_), Int { .. }) => Some(signed("fptosi", "fptoui")),
            (Index, Int { .. }) | (Int { .. }, Index) => Some("index_cast"),
            _ => None,
        };
        name.map_or(value, |name| self.op(&format!("arith.{name}"), &[value], Vec::new()))
    }

    fn apply(&mut self, function: &str, operands: &[ValueId]) -> ValueId {
        let row = FUNCTIONS.iter().find(|(known, _)| *known == function);
        let name = match (function, row, self.element.kind()) {
            ("square", ..) => return self.apply("mul", &[operands[0]; 2]),
            ("reciprocal", ..) => {
                let value = self.parser.named("value", Attr::Float(1.0, Some(self.element.clone())));
                let one = self.op("arith.constant", &[], vec![value]);
                return self.apply("div", &[one, operands[0]]);
            }
            ("abs", ..) => "math.absf".into(),
            (_, None, _) => format!("math.{function}"),
            ("add" | "sub" | "mul" | "div", _, TypeKind::Complex(_)) => format!("complex.{function}"),
            (_, Some((_, [float, ..])), TypeKind::Float(_)) => format!("arith.{float}"),
            (_, Some((_, [.., boolean])), TypeKind::Int { bits: 1, .. }) => format!("arith.{boolean}"),
            (_, Some((_, [_, integer, _])), _) => format!("arith.{integer}"),
        };
        self.op(&name, operands, Vec::new())
    }

    fn compute(&mut self, formula: &Formula<'_>, inputs: &[ValueId], out: ValueId) -> ValueId {
        match *formula {
            Formula::Copy => self.cast(inputs[0]),
            Formula::Function { name, casts } => {
                let operands: Vec<_> = inputs.iter().map(|&it| if casts { self.cast(it) } else { it }).collect();
                self.apply(name, &operands)
            }
            Formula::Pool(name) => {
                let element = self.cast(inputs[0]);
                self.apply(name, &[out, element])
            }
            Formula::Product => {
                let factors = [0, 1].map(|side| {
                    let factor = self.cast(inputs[side]);
                    let zero_point = inputs.get(side + 2).map(|&it| self.cast(it));
                    zero_point.map_or(factor, |zero_point| self.apply("sub", &[factor, zero_point]))
                });
                let product = self.apply("mul", &factors);
                self.apply("add", &[out, product])
            }
        }
    }
}

/// Adds a region that yields what `compute` makes of the inputs' elements and the output's.
fn with_body(
    parser: &mut Parser<'_>,
    draft: &mut Draft,
    compute: impl FnOnce(&mut ImpliedBody<'_, '_>, &[ValueId], ValueId) -> ValueId,
) -> Parsed<()> {
    let element = draft.operand_types.last().ok_or(parser.cursor.expected("`outs`"))?.element().clone();
    let is_unsigned = NamedAttr::find(&draft.attrs, "cast").and_then(Attr::as_str) == Some("cast_unsigned")
        || parser.name_of(draft).ends_with("_unsigned");
    parser.with_region(draft, |parser, draft| {
        let argument = |ty: &Type| ParsedArgument::new(Span::default(), ty.element().clone());
        let block = parser.start_entry_block(&draft.operand_types.iter().map(argument).collect::<Vec<_>>());
        let arguments = parser.out.blocks[block.index()].arguments;
        let inputs: Vec<_> = (arguments.start..arguments.end - 1).map(ValueId).collect();
        let body = &mut ImpliedBody { parser, element, is_unsigned };
        let result = compute(body, &inputs, ValueId(arguments.end - 1));
        body.op("linalg.yield", &[result], Vec::new());
        Ok(())
    })
}

pub(super) fn named(parser: &mut Parser<'_>, draft: &mut Draft) -> Parsed<()> {
    let name = parser.name_of(draft).trim_start_matches("linalg.").to_owned();
    let chosen = ["kind", "fun"].into_iter().find_map(|name| NamedAttr::find(&draft.attrs, name)).cloned();
    let formula = formula(&name, chosen.as_ref().and_then(Attr::as_str), draft.operands.len().saturating_sub(1));
    let formula = formula.ok_or(parser.cursor.expected("the operands of a known structured op"))?;
    with_body(parser, draft, |body, inputs, out| body.compute(&formula, inputs, out))
}

/// Of `linalg.map { op }`, and of `linalg.reduce { op }`, which gives the op its total first.
pub(super) fn applying(parser: &mut Parser<'_>, draft: &mut Draft, op: &str, attrs: Vec<NamedAttr>) -> Parsed<()> {
    let reduces = parser.name_of(draft) == "linalg.reduce";
    with_body(parser, draft, |body, inputs, out| {
        let operands: Vec<_> = reduces.then_some(out).into_iter().chain(inputs.iter().copied()).collect();
        body.op(op, &operands, attrs)
    })
}
