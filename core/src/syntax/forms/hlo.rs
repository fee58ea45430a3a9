//! The irregular forms of StableHLO, MHLO and CHLO.

use super::pattern::same_type;
use super::structured::bindings;
use crate::ir::{Attr, Type};
use crate::syntax::builder::{Draft, ParsedArgument};
use crate::syntax::dialect_attrs::record;
use crate::syntax::fault::Parsed;
use crate::syntax::parser::Parser;
use crate::syntax::regions::RegionBody;
use crate::syntax::types::implied;

fn qualified(parser: &Parser<'_>, draft: &Draft, name: &str) -> String {
    format!("{}.{name}", parser.name_of(draft).split('.').next().unwrap_or_default())
}

/// A signature, or the complex result's type alone.
pub(super) fn complex_type(parser: &mut Parser<'_>, draft: &mut Draft) -> Parsed<()> {
    same_type(parser, draft)?;
    draft.operands_are_like_result = false;
    Ok(())
}

/// A signature, or the predicate's type and the result's.
pub(super) fn select_type(parser: &mut Parser<'_>, draft: &mut Draft) -> Parsed<()> {
    if parser.cursor.sees("(") {
        return parser.op_signature(draft);
    }
    draft.operand_types.push(parser.ty()?);
    parser.cursor.expect(",")?;
    same_type(parser, draft)
}

/// `e5m10`
pub(super) fn float_format(parser: &mut Parser<'_>, draft: &mut Draft) -> Parsed<()> {
    let fault = parser.cursor.expected("a format such as `e5m10`");
    let (exponent, mantissa) =
        parser.cursor.word()?.strip_prefix('e').and_then(|bits| bits.split_once('m')).ok_or(fault)?;
    for (name, bits) in [("exponent_bits", exponent), ("mantissa_bits", mantissa)] {
        parser.set(draft, name, Attr::Int(bits.parse().map_err(|_| fault)?, Some(implied("i32"))));
    }
    Ok(())
}

/// `[start:limit:stride, …]`
pub(super) fn slice_ranges(parser: &mut Parser<'_>, draft: &mut Draft) -> Parsed<()> {
    let ranges = parser.list("[", "]", |parser| {
        let start = parser.cursor.integer()?;
        parser.cursor.expect(":")?;
        Ok([start, parser.cursor.integer()?, if parser.cursor.eat(":") { parser.cursor.integer()? } else { 1 }])
    })?;
    for (part, name) in ["start_indices", "limit_indices", "strides"].into_iter().enumerate() {
        parser.set(draft, name, Attr::Ints(ranges.iter().map(|range| range[part]).collect()));
    }
    Ok(())
}

/// `batching_dims = [0] x [0], contracting_dims = [2] x [1]`. Empty lists are left out, as in the generic form.
pub(super) fn dot_dimensions(parser: &mut Parser<'_>, draft: &mut Draft) -> Parsed<()> {
    let mut fields = Vec::with_capacity(4);
    let mut pair = |parser: &mut Parser<'_>, names: [&'static str; 2]| {
        for (before, name) in ["=", "x"].into_iter().zip(names) {
            parser.cursor.expect(before)?;
            let dimensions = parser.ints()?;
            if !matches!(&dimensions, Attr::Ints(list) if list.is_empty()) {
                fields.push(parser.named(name, dimensions));
            }
        }
        Ok(())
    };
    if parser.cursor.eat("batching_dims") {
        pair(parser, ["lhs_batching_dimensions", "rhs_batching_dimensions"])?;
        parser.cursor.expect(",")?;
    }
    parser.cursor.expect("contracting_dims")?;
    pair(parser, ["lhs_contracting_dimensions", "rhs_contracting_dimensions"])?;
    let numbers = record(&qualified(parser, draft, "dot"), fields);
    parser.set(draft, "dot_dimension_numbers", numbers);
    Ok(())
}

/// `dim_numbers = …, window = {stride = […], pad = […], …}`
pub(super) fn convolution(parser: &mut Parser<'_>, draft: &mut Draft) -> Parsed<()> {
    parser.cursor.expect("dim_numbers")?;
    parser.cursor.expect("=")?;
    let numbers = parser.convolution_dimensions(&qualified(parser, draft, "conv"))?;
    parser.set(draft, "dimension_numbers", numbers);
    [",", "window", "="].into_iter().try_for_each(|token| parser.cursor.expect(token))?;
    parser.delimited("{", "}", |parser| {
        let fault = parser.cursor.expected("a window attribute");
        let name = match parser.cursor.word()? {
            "stride" => "window_strides",
            "pad" => "padding",
            "lhs_dilate" => "lhs_dilation",
            "rhs_dilate" => "rhs_dilation",
            "reverse" => "window_reversal",
            _ => return Err(fault),
        };
        parser.cursor.expect("=")?;
        let value = parser.attr()?;
        parser.set(draft, name, value);
        Ok(())
    })
}

/// `(%x init: %zero), … [applies op] across dimensions = […] : signature [reducer(…) (…) { … }]`
pub(super) fn reduce(parser: &mut Parser<'_>, draft: &mut Draft) -> Parsed<()> {
    let mut inits = Vec::new();
    while parser.cursor.eat("(") {
        draft.operands.push(parser.operand()?);
        parser.cursor.expect("init")?;
        parser.cursor.expect(":")?;
        inits.push(parser.operand()?);
        parser.cursor.expect(")")?;
        parser.cursor.eat(",");
    }
    draft.operands.extend(inits);
    let applied = parser.cursor.eat("applies").then(|| {
        let start = parser.cursor.at;
        parser.cursor.word().map(|_| parser.cursor.since(start))
    });
    ["across", "dimensions", "="].into_iter().try_for_each(|token| parser.cursor.expect(token))?;
    let dimensions = parser.ints()?;
    parser.set(draft, "dimensions", dimensions);
    parser.optional_attrs(draft)?;
    parser.cursor.expect(":")?;
    parser.op_signature(draft)?;
    let Some(applied) = applied.transpose()? else { return reducer(parser, draft) };
    let input = draft.operand_types.first().ok_or(parser.cursor.expected("an operand type"))?;
    let scalar = Type::tensor(Some(Vec::new()), input.element().clone());
    let terminator = qualified(parser, draft, "return");
    parser.with_region(draft, |parser, _| {
        let argument = ParsedArgument::new(Default::default(), scalar.clone());
        let block = parser.start_entry_block(&[argument.clone(), argument]);
        let arguments = parser.out.blocks[block.index()].arguments;
        let combined = parser.implicit_op(parser.cursor.slice(applied), applied, arguments, &[scalar]);
        parser.implicit_op(&terminator, applied, combined, &[]);
        Ok(())
    })
}

/// The text pairs each accumulator with its element; the block lists all accumulators first.
fn reducer(parser: &mut Parser<'_>, draft: &mut Draft) -> Parsed<()> {
    parser.cursor.expect("reducer")?;
    let mut arguments = Vec::new();
    let mut seconds = Vec::new();
    while parser.cursor.eat("(") {
        arguments.push(parser.argument()?);
        parser.cursor.expect(",")?;
        seconds.push(parser.argument()?);
        parser.cursor.expect(")")?;
    }
    arguments.append(&mut seconds);
    parser.region(draft, RegionBody { arguments: &arguments, terminator: None })
}

/// `(%i = %zero, …) : types cond { … } do { … }`
pub(super) fn while_loop(parser: &mut Parser<'_>, draft: &mut Draft) -> Parsed<()> {
    let names = bindings(parser, draft)?;
    if parser.cursor.eat(":") {
        draft.operand_types.extend(parser.types()?);
    }
    draft.result_types.extend(draft.operand_types.iter().cloned());
    let arguments: Vec<_> =
        names.into_iter().zip(&draft.operand_types).map(|(name, ty)| ParsedArgument::new(name, ty.clone())).collect();
    parser.keyword_attrs(draft)?;
    for keyword in ["cond", "do"] {
        parser.cursor.expect(keyword)?;
        parser.region(draft, RegionBody { arguments: &arguments, terminator: None })?;
    }
    Ok(())
}

/// `(%inputs) inits (%inits) dimension = 0 attributes {…} { … } : signature`
pub(super) fn scan(parser: &mut Parser<'_>, draft: &mut Draft) -> Parsed<()> {
    parser.operands_in(draft, "(", ")")?;
    let inputs = draft.operands.len();
    parser.cursor.expect("inits")?;
    parser.operands_in(draft, "(", ")")?;
    let sizes = [inputs as i64, (draft.operands.len() - inputs) as i64];
    parser.set(draft, "operandSegmentSizes", Attr::Ints(sizes.into()));
    parser.cursor.expect("dimension")?;
    parser.cursor.expect("=")?;
    let dimension = Attr::Int(parser.cursor.integer()?, None);
    parser.set(draft, "dimension", dimension);
    parser.keyword_attrs(draft)?;
    parser.region(draft, RegionBody::default())?;
    parser.cursor.expect(":")?;
    parser.op_signature(draft)
}
