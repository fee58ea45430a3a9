//! The irregular forms of the `affine` dialect.

use super::structured::{arrow_results, bindings, counters, typed};
use crate::ir::{AffineExpr, AffineMap, AffineTerm, Attr};
use crate::syntax::affine::AffineInputs;
use crate::syntax::builder::{Draft, ParsedArgument};
use crate::syntax::fault::Parsed;
use crate::syntax::parser::Parser;
use crate::syntax::regions::RegionBody;
use crate::syntax::types::implied;

const YIELD: Option<&str> = Some("affine.yield");

/// `[%i + 1, symbol(%n)]`
pub(super) fn subscripts(parser: &mut Parser<'_>, draft: &mut Draft) -> Parsed<()> {
    let mut inputs = AffineInputs::of_values();
    let results = parser.list("[", "]", |parser| parser.affine_expr(&mut inputs))?;
    let map = inputs.into_map(results, draft);
    parser.set(draft, "map", map.into());
    Ok(())
}

/// `(%dimensions)[%symbols]`
pub(super) fn inputs(parser: &mut Parser<'_>, draft: &mut Draft) -> Parsed<()> {
    parser.operands_in(draft, "(", ")")?;
    if parser.cursor.sees("[") { parser.operands_in(draft, "[", "]") } else { Ok(()) }
}

/// `(i, j) -> (j, i)`
pub(super) fn permutation(parser: &mut Parser<'_>, draft: &mut Draft) -> Parsed<()> {
    let map = parser.affine_map()?;
    parser.set(draft, "permutation", map.into());
    Ok(())
}

/// A number, a value, or a map with its inputs.
fn bound(parser: &mut Parser<'_>, draft: &mut Draft, extreme: &str) -> Parsed<Attr> {
    parser.cursor.eat(extreme);
    let only = |term| AffineMap::new(0, vec![AffineExpr::of(&[term])]);
    match parser.cursor.peek() {
        b'%' => {
            draft.operands.push(parser.operand()?);
            Ok(AffineMap { symbols: 1, ..only(AffineTerm::Symbol(0)) }.into())
        }
        b'-' | b'0'..=b'9' => Ok(only(AffineTerm::Constant(parser.cursor.integer()?)).into()),
        _ => {
            let map = parser.attr()?;
            inputs(parser, draft).map(|()| map)
        }
    }
}

/// `%i = bound to bound step 2 iter_args(%x = %y) -> types { … }`
pub(super) fn for_loop(parser: &mut Parser<'_>, draft: &mut Draft) -> Parsed<()> {
    let counter = ParsedArgument::new(parser.cursor.name_after(b'%', "a value")?, implied("index"));
    let mut sizes = Vec::new();
    for (keyword, extreme, name) in [("=", "max", "lowerBoundMap"), ("to", "min", "upperBoundMap")] {
        parser.cursor.expect(keyword)?;
        let first = draft.operands.len();
        let map = bound(parser, draft, extreme)?;
        parser.set(draft, name, map);
        sizes.push((draft.operands.len() - first) as i64);
    }
    let step = if parser.cursor.eat("step") { parser.cursor.integer()? } else { 1 };
    parser.set(draft, "step", Attr::Int(step, Some(implied("index"))));
    let carried = if parser.cursor.eat("iter_args") { bindings(parser, draft)? } else { Vec::new() };
    sizes.push(carried.len() as i64);
    parser.set(draft, "operandSegmentSizes", Attr::Ints(sizes.into()));
    arrow_results(parser, draft)?;
    let arguments: Vec<_> = std::iter::once(counter).chain(typed(carried, &draft.result_types)).collect();
    parser.region(draft, RegionBody { arguments: &arguments, terminator: YIELD })
}

/// `(%i, %j) = (0, max(…)) to (8, min(…)) step (1, 2) reduce ("addf") -> types { … }`
pub(super) fn parallel_loop(parser: &mut Parser<'_>, draft: &mut Draft) -> Parsed<()> {
    let arguments = counters(parser)?;
    for (keyword, extreme, map_name, groups_name) in
        [("=", "max", "lowerBoundsMap", "lowerBoundsGroups"), ("to", "min", "upperBoundsMap", "upperBoundsGroups")]
    {
        parser.cursor.expect(keyword)?;
        let mut inputs = AffineInputs::of_values();
        let groups = parser.list("(", ")", |parser| match parser.cursor.eat(extreme) {
            true => parser.list("(", ")", |parser| parser.affine_expr(&mut inputs)),
            false => Ok(vec![parser.affine_expr(&mut inputs)?]),
        })?;
        parser.set(draft, groups_name, Attr::Ints(groups.iter().map(|group| group.len() as i64).collect()));
        let map = inputs.into_map(groups.concat(), draft);
        parser.set(draft, map_name, map.into());
    }
    let steps = match parser.cursor.eat("step") {
        true => parser.list("(", ")", |parser| parser.cursor.integer())?,
        false => vec![1; arguments.len()],
    };
    parser.set(draft, "steps", Attr::Ints(steps.into()));
    let kind = |parser: &mut Parser<'_>| Ok(Attr::Enum(parser.cursor.string()?.into()));
    let reductions = if parser.cursor.eat("reduce") { parser.list("(", ")", kind)? } else { Vec::new() };
    parser.set(draft, "reductions", Attr::Array(reductions.into()));
    arrow_results(parser, draft)?;
    parser.region(draft, RegionBody { arguments: &arguments, terminator: YIELD })
}
