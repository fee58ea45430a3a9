//! The irregular forms of upstream dialects: loops, switches, linalg, and derived result types.

use super::function::typed_operands;
use crate::ir::{Attr, Type, TypeKind};
use crate::source::Span;
use crate::syntax::builder::{Draft, ParsedArgument};
use crate::syntax::fault::Parsed;
use crate::syntax::parser::Parser;
use crate::syntax::regions::RegionBody;
use crate::syntax::types::implied;

const YIELD: Option<&str> = Some("scf.yield");

fn derive_result(parser: &Parser<'_>, draft: &mut Draft, derive: fn(&Type) -> Type) -> Parsed<()> {
    let ty = draft.operand_types.last().ok_or(parser.cursor.expected("a type"))?;
    draft.result_types.push(derive(ty));
    Ok(())
}

pub(super) fn last_type_result(parser: &mut Parser<'_>, draft: &mut Draft) -> Parsed<()> {
    derive_result(parser, draft, Type::clone)?;
    // They need not start at the first operand: `select` leaves out its condition's.
    if draft.operands.len() == 3 {
        draft.operand_types.clear();
    }
    Ok(())
}

pub(super) fn element_result(parser: &mut Parser<'_>, draft: &mut Draft) -> Parsed<()> {
    derive_result(parser, draft, |ty| ty.element().clone())
}

/// The operands' shape, with `i1` elements.
pub(super) fn boolean_result(parser: &mut Parser<'_>, draft: &mut Draft) -> Parsed<()> {
    derive_result(parser, draft, |ty| {
        let Some(shaped) = ty.shaped() else { return implied("i1") };
        let tensor = Type::tensor(shaped.shape.clone(), implied("i1"));
        match (ty.kind(), tensor.shaped()) {
            (TypeKind::Vector(_), Some(shaped)) => {
                Type::new(tensor.text().replacen("tensor", "vector", 1), TypeKind::Vector(shaped.clone()))
            }
            _ => tensor,
        }
    })
}

/// `(%name = %value, …)`: the values become operands, and the names are given back.
pub(super) fn bindings(parser: &mut Parser<'_>, draft: &mut Draft) -> Parsed<Vec<Span>> {
    parser.list("(", ")", |parser| {
        let name = parser.cursor.name_after(b'%', "a value")?;
        parser.cursor.expect("=")?;
        draft.operands.push(parser.operand()?);
        Ok(name)
    })
}

fn typed(names: Vec<Span>, types: &[Type]) -> impl Iterator<Item = ParsedArgument> {
    names.into_iter().zip(types).map(|(name, ty)| ParsedArgument::new(name, ty.clone()))
}

fn arrow_results(parser: &mut Parser<'_>, draft: &mut Draft) -> Parsed<()> {
    if parser.cursor.eat("->") {
        draft.result_types.extend(parser.result_types()?);
    }
    Ok(())
}

/// `scf.if` always has two regions; the second may be empty.
pub(super) fn else_region(parser: &mut Parser<'_>, draft: &mut Draft) -> Parsed<()> {
    if parser.cursor.eat("else") {
        return parser.region(draft, RegionBody { arguments: &[], terminator: YIELD });
    }
    parser.new_region(draft);
    Ok(())
}

pub(super) fn region_list(parser: &mut Parser<'_>, draft: &mut Draft) -> Parsed<()> {
    while draft.regions.is_empty() || parser.cursor.eat(",") {
        parser.region(draft, RegionBody::default())?;
    }
    Ok(())
}

/// `(%a: type, …) { … }`
pub(super) fn region_with_parameters(parser: &mut Parser<'_>, draft: &mut Draft) -> Parsed<()> {
    let arguments = parser.list("(", ")", Parser::argument)?;
    parser.region(draft, RegionBody { arguments: &arguments, terminator: None })
}

/// `%i = %a to %b step %c iter_args(%x = %y) -> types : counter type { … }`
pub(super) fn for_loop(parser: &mut Parser<'_>, draft: &mut Draft) -> Parsed<()> {
    if parser.cursor.eat("unsigned") {
        parser.set(draft, "unsignedCmp", Attr::Unit);
    }
    let counter = parser.cursor.name_after(b'%', "a value")?;
    for keyword in ["=", "to", "step"] {
        parser.cursor.expect(keyword)?;
        draft.operands.push(parser.operand()?);
    }
    let carried = if parser.cursor.eat("iter_args") { bindings(parser, draft)? } else { Vec::new() };
    arrow_results(parser, draft)?;
    let counter = ParsedArgument::new(counter, parser.attr_type()?.unwrap_or_else(|| implied("index")));
    let arguments: Vec<_> = std::iter::once(counter).chain(typed(carried, &draft.result_types)).collect();
    parser.region(draft, RegionBody { arguments: &arguments, terminator: YIELD })
}

/// `(%x = %y) : signature { … } do { … }`
pub(super) fn while_loop(parser: &mut Parser<'_>, draft: &mut Draft) -> Parsed<()> {
    let names = if parser.cursor.sees("(") { bindings(parser, draft)? } else { Vec::new() };
    parser.cursor.expect(":")?;
    parser.op_signature(draft)?;
    let arguments: Vec<_> = typed(names, &draft.operand_types).collect();
    parser.region(draft, RegionBody { arguments: &arguments, terminator: None })?;
    parser.cursor.expect("do")?;
    parser.region(draft, RegionBody::default())
}

/// `(%i) = (%a) to (%b) step (%c) init (%x) -> types { … }`
pub(super) fn parallel_loop(parser: &mut Parser<'_>, draft: &mut Draft) -> Parsed<()> {
    let counter =
        |parser: &mut Parser<'_>| Ok(ParsedArgument::new(parser.cursor.name_after(b'%', "a value")?, implied("index")));
    let arguments = parser.list("(", ")", counter)?;
    for keyword in ["=", "to", "step"] {
        parser.cursor.expect(keyword)?;
        parser.operands_in(draft, "(", ")")?;
    }
    if parser.cursor.eat("init") {
        parser.operands_in(draft, "(", ")")?;
    }
    arrow_results(parser, draft)?;
    parser.region(draft, RegionBody { arguments: &arguments, terminator: Some("scf.reduce") })
}

/// `[default: ^a, 0: ^b(…), …]`
pub(super) fn switch_cases(parser: &mut Parser<'_>, draft: &mut Draft) -> Parsed<()> {
    let mut values = Vec::new();
    parser.delimited("[", "]", |parser| {
        if !parser.cursor.eat("default") {
            values.push(parser.cursor.integer()?);
        }
        parser.cursor.expect(":")?;
        parser.successor(draft)
    })?;
    parser.set(draft, "case_values", Attr::Ints(values.into()));
    Ok(())
}

/// `case 2 { … } default { … }`. The default is the op's first region, though it is written last.
pub(super) fn index_cases(parser: &mut Parser<'_>, draft: &mut Draft) -> Parsed<()> {
    let mut cases = Vec::new();
    let body = RegionBody { arguments: &[], terminator: YIELD };
    while parser.cursor.eat("case") {
        cases.push(parser.cursor.integer()?);
        parser.region(draft, body)?;
    }
    parser.set(draft, "cases", Attr::Ints(cases.into()));
    parser.cursor.expect("default")?;
    parser.region(draft, body)?;
    draft.regions.rotate_right(1);
    Ok(())
}

/// `{…} ins(… : …) outs(… : …) attrs = {…} { … } -> types`. A named op's region is implied by its name.
pub(super) fn linalg(parser: &mut Parser<'_>, draft: &mut Draft) -> Parsed<()> {
    parser.optional_attrs(draft)?;
    let mut sizes = [0; 2];
    for (keyword, size) in ["ins", "outs"].into_iter().zip(&mut sizes) {
        if parser.cursor.eat(keyword) {
            let first = draft.operands.len();
            parser.cursor.expect("(")?;
            parser.operand_list(draft)?;
            typed_operands(parser, draft)?;
            parser.cursor.expect(")")?;
            *size = (draft.operands.len() - first) as i64;
        }
    }
    parser.set(draft, "operandSegmentSizes", Attr::Ints(sizes.into()));
    if parser.cursor.eat("attrs") {
        parser.cursor.expect("=")?;
        parser.optional_attrs(draft)?;
    }
    match parser.name_of(draft) {
        "linalg.generic" => parser.region(draft, RegionBody::default())?,
        _ => implied_linalg_body(parser, draft)?,
    }
    arrow_results(parser, draft)
}

/// Only where all elements have one type: otherwise the body also holds casts.
fn implied_linalg_body(parser: &mut Parser<'_>, draft: &mut Draft) -> Parsed<()> {
    let fault = parser.cursor.expected("operands of one element type");
    let element = draft.operand_types.first().ok_or(fault)?.element().clone();
    let is_float = matches!(element.kind(), TypeKind::Float(_));
    let pick = |float, int| if is_float { float } else { int };
    let steps: &[&str] = match parser.name_of(draft).trim_start_matches("linalg.") {
        "fill" | "copy" => &[],
        "add" => &[pick("arith.addf", "arith.addi")],
        "sub" => &[pick("arith.subf", "arith.subi")],
        "mul" => &[pick("arith.mulf", "arith.muli")],
        "div" => &[pick("arith.divf", "arith.divsi")],
        _ => &[pick("arith.mulf", "arith.muli"), pick("arith.addf", "arith.addi")],
    };
    let count = if steps.is_empty() { 2 } else { 3 };
    if draft.operand_types.len() != count || draft.operand_types.iter().any(|ty| *ty.element() != element) {
        return Err(fault);
    }
    let place = Span::new(parser.cursor.last_end, parser.cursor.last_end);
    parser.with_region(draft, |parser, _| {
        let block = parser.start_entry_block(&vec![ParsedArgument::new(Span::default(), element.clone()); count]);
        let mut values = parser.out.blocks[block.index()].arguments;
        // Values are numbered as they are made, so each step's two operands are neighbours:
        // the inputs first, then the output with the product that follows it.
        let mut first = values.start;
        values.end = first + 1;
        for step in steps {
            let operands = crate::ir::storage::IndexRun { start: first, end: first + 2 };
            values = parser.implicit_op(step, place, operands, std::slice::from_ref(&element));
            first += 2;
        }
        parser.implicit_op("linalg.yield", place, values, &[]);
        Ok(())
    })
}
