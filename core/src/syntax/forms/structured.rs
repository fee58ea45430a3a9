//! The irregular forms of upstream dialects: loops, switches and derived result types.

use super::pattern::mixed;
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

pub(super) fn typed(names: Vec<Span>, types: &[Type]) -> impl Iterator<Item = ParsedArgument> {
    names.into_iter().zip(types).map(|(name, ty)| ParsedArgument::new(name, ty.clone()))
}

pub(super) fn arrow_results(parser: &mut Parser<'_>, draft: &mut Draft) -> Parsed<()> {
    if parser.cursor.eat("->") {
        draft.result_types.extend(parser.result_types()?);
    }
    Ok(())
}

/// An `if` always has two regions; the second may be empty.
pub(super) fn else_region(parser: &mut Parser<'_>, draft: &mut Draft) -> Parsed<()> {
    if parser.cursor.eat("else") {
        let terminator = if parser.name_of(draft) == "affine.if" { Some("affine.yield") } else { YIELD };
        return parser.region(draft, RegionBody { arguments: &[], terminator });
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

/// `(%i, %j)`
pub(super) fn counters(parser: &mut Parser<'_>) -> Parsed<Vec<ParsedArgument>> {
    parser
        .list("(", ")", |parser| Ok(ParsedArgument::new(parser.cursor.name_after(b'%', "a value")?, implied("index"))))
}

/// `(%i) in (4) shared_outs(%x = %y) -> types { … }`, or with `= (…) to (…) step (…)` for its bounds.
pub(super) fn forall_loop(parser: &mut Parser<'_>, draft: &mut Draft) -> Parsed<()> {
    let mut arguments = counters(parser)?;
    let is_normal = parser.cursor.sees("in");
    let mut sizes = Vec::new();
    for (keyword, name, usual) in
        [("=", "staticLowerBound", Some(0)), ("to", "staticUpperBound", None), ("step", "staticStep", Some(1))]
    {
        let first = draft.operands.len();
        let list = match usual.filter(|_| is_normal) {
            Some(usual) => Attr::Ints(vec![usual; arguments.len()].into()),
            None => {
                parser.cursor.expect(if is_normal { "in" } else { keyword })?;
                mixed(parser, draft, "(", ")")?
            }
        };
        parser.set(draft, name, list);
        sizes.push((draft.operands.len() - first) as i64);
    }
    let shared = if parser.cursor.eat("shared_outs") { bindings(parser, draft)? } else { Vec::new() };
    sizes.push(shared.len() as i64);
    parser.set(draft, "operandSegmentSizes", Attr::Ints(sizes.into()));
    arrow_results(parser, draft)?;
    arguments.extend(typed(shared, &draft.result_types));
    parser.region(draft, RegionBody { arguments: &arguments, terminator: Some("scf.forall.in_parallel") })
}

/// `(%i) = (%a) to (%b) step (%c) init (%x) -> types { … }`
pub(super) fn parallel_loop(parser: &mut Parser<'_>, draft: &mut Draft) -> Parsed<()> {
    let arguments = counters(parser)?;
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
