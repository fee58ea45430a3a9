//! The forms of the `linalg` dialect. A named op's region is implied by its name.

use super::function::typed_operands;
use super::linalg_body;
use super::pattern::mixed;
use super::structured::{arrow_results, region_with_parameters};
use crate::ir::{Attr, TypeKind};
use crate::syntax::builder::Draft;
use crate::syntax::fault::Parsed;
use crate::syntax::parser::Parser;
use crate::syntax::regions::RegionBody;

/// `ins(… : …) outs(… : …)`. Gives how many there are of each.
fn operands(parser: &mut Parser<'_>, draft: &mut Draft) -> Parsed<[usize; 2]> {
    let mut sizes = [0; 2];
    for (keyword, size) in ["ins", "outs"].into_iter().zip(&mut sizes) {
        if parser.cursor.eat(keyword) {
            let first = draft.operands.len();
            parser.cursor.expect("(")?;
            parser.operand_list(draft)?;
            typed_operands(parser, draft)?;
            parser.cursor.expect(")")?;
            *size = draft.operands.len() - first;
        }
    }
    let is_typed = draft.operands.len() == draft.operand_types.len();
    if is_typed { Ok(sizes) } else { Err(parser.cursor.expected("a type for each operand")) }
}

pub(super) fn plain_operands(parser: &mut Parser<'_>, draft: &mut Draft) -> Parsed<()> {
    operands(parser, draft).map(drop)
}

/// Attributes in braces, and those that stand by their names.
fn settings(parser: &mut Parser<'_>, draft: &mut Draft) -> Parsed<()> {
    while let name @ ("kind" | "indexing_maps" | "dimensions" | "permutation") = parser.cursor.peek_word() {
        parser.cursor.word()?;
        parser.cursor.expect("=")?;
        let value = if matches!(name, "kind" | "indexing_maps") { parser.attr()? } else { parser.ints()? };
        parser.set(draft, name, value);
    }
    if parser.sees_region() { Ok(()) } else { parser.optional_attrs(draft) }
}

/// `{…} ins(…) outs(…) attrs = {…} { … } -> types`
pub(super) fn structured(parser: &mut Parser<'_>, draft: &mut Draft) -> Parsed<()> {
    settings(parser, draft)?;
    settings(parser, draft)?;
    let sizes = operands(parser, draft)?;
    parser.set(draft, "operandSegmentSizes", Attr::Ints(sizes.map(|size| size as i64).into()));
    if parser.cursor.eat("attrs") {
        parser.cursor.expect("=")?;
        parser.optional_attrs(draft)?;
    }
    if parser.name_of(draft) == "linalg.generic" {
        parser.region(draft, RegionBody::default())?;
        return arrow_results(parser, draft);
    }
    settings(parser, draft)?;
    arrow_results(parser, draft)?;
    settings(parser, draft)?;
    linalg_body::named(parser, draft)
}

/// `{ arith.addf } ins(…) outs(…) dimensions = […] (%a: type, …) { … }`, whose results are like its `outs`.
pub(super) fn mapping(parser: &mut Parser<'_>, draft: &mut Draft) -> Parsed<()> {
    let mut payload = None;
    if parser.cursor.eat("{") {
        let name = parser.cursor.word()?;
        payload = Some((name, if parser.cursor.sees("{") { parser.dictionary()? } else { Vec::new() }));
        parser.cursor.expect("}")?;
    }
    let [inputs, _] = operands(parser, draft)?;
    let outs = draft.operand_types[inputs..].iter().filter(|ty| matches!(ty.kind(), TypeKind::Tensor(_)));
    draft.result_types.extend(outs.cloned());
    settings(parser, draft)?;
    match payload {
        Some((name, attrs)) => linalg_body::applying(parser, draft, name, attrs),
        None if parser.cursor.sees("(") => region_with_parameters(parser, draft),
        None => linalg_body::named(parser, draft),
    }
}

/// `%source padding_value(%x : type) outer_dims_perm = […] inner_dims_pos = […] inner_tiles = […] into %dest : T -> T`
pub(super) fn pack(parser: &mut Parser<'_>, draft: &mut Draft) -> Parsed<()> {
    draft.operands.push(parser.operand()?);
    loop {
        match parser.cursor.word()? {
            "into" => break,
            "padding_value" => {
                parser.cursor.expect("(")?;
                draft.operands.insert(1, parser.operand()?);
                parser.attr_type()?;
                parser.cursor.expect(")")?;
            }
            name => {
                parser.cursor.expect("=")?;
                let list = mixed(parser, draft, "[", "]")?;
                parser.set(draft, if name == "inner_tiles" { "static_inner_tiles" } else { name }, list);
            }
        }
    }
    draft.operands.insert(1, parser.operand()?);
    parser.optional_attrs(draft)?;
    typed_operands(parser, draft)?;
    parser.cursor.expect("->")?;
    let ty = parser.ty()?;
    draft.result_types.extend(matches!(ty.kind(), TypeKind::Tensor(_)).then(|| ty.clone()));
    draft.operand_types.push(ty);
    Ok(())
}
