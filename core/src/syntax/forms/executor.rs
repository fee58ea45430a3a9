//! tf_executor's irregular forms, and TFLite's island. Their result types come from their bodies or are implied.

use crate::ir::{Attr, NamedAttr, Type};
use crate::source::Span;
use crate::syntax::builder::Draft;
use crate::syntax::fault::Parsed;
use crate::syntax::parser::Parser;
use crate::syntax::regions::RegionBody;
use crate::syntax::types::implied;

const CONTROL: &str = "!tf_executor.control";
const DEFAULT_PARALLEL_ITERATIONS: i64 = 10;

pub(super) fn fetched_types(parser: &mut Parser<'_>, draft: &mut Draft) -> Parsed<()> {
    draft.result_types.extend(parser.last_operand_types.drain(..).take_while(|ty| !ty.is_control()));
    Ok(())
}

pub(super) fn island(parser: &mut Parser<'_>, draft: &mut Draft) -> Parsed<()> {
    controlled_body(parser, draft, "wraps", "tf_executor.yield", CONTROL)
}

pub(super) fn control_node(parser: &mut Parser<'_>, draft: &mut Draft) -> Parsed<()> {
    controlled_body(parser, draft, "controls", "tfl.yield", "!tfl.control")
}

/// `(%controls) { … }`, or `(%controls) keyword op`, which implies a yield of that op's results.
fn controlled_body(
    parser: &mut Parser<'_>,
    draft: &mut Draft,
    keyword: &str,
    terminator: &'static str,
    control: &'static str,
) -> Parsed<()> {
    let control = parser.implied_type(control);
    if parser.cursor.sees("(") {
        parser.operands_in(draft, "(", ")")?;
        draft.operand_types.resize(draft.operands.len(), control.clone());
    }
    if parser.cursor.eat(keyword) {
        let results = parser.with_region(draft, |parser, _| {
            let results = parser.op()?;
            let end = parser.cursor.last_end;
            parser.implicit_op(terminator, Span::new(end, end), results, &[]);
            Ok(results)
        })?;
        draft.location = parser.out.ops[draft.id.index() + 1].location;
        draft.result_types.extend(parser.out.values[results.range()].iter().map(|value| value.ty.clone()));
    } else {
        parser.region(draft, RegionBody { arguments: &[], terminator: Some(terminator) })?;
        draft.result_types.extend(parser.last_operand_types.drain(..));
    }
    draft.result_types.push(control);
    parser.optional_attrs(draft)
}

/// A full signature, or one type from which `results` makes the others. A control result always follows.
fn short_or_signature(
    parser: &mut Parser<'_>,
    draft: &mut Draft,
    results: impl FnOnce(Type) -> Vec<Type>,
) -> Parsed<()> {
    if parser.cursor.sees("(") {
        return parser.op_signature(draft);
    }
    let ty = parser.ty()?;
    draft.operand_types.push(ty.clone());
    draft.result_types.extend(results(ty));
    draft.result_types.push(parser.implied_type(CONTROL));
    Ok(())
}

pub(super) fn switch_types(parser: &mut Parser<'_>, draft: &mut Draft) -> Parsed<()> {
    short_or_signature(parser, draft, |ty| vec![ty; 2])
}

pub(super) fn switch_n_types(parser: &mut Parser<'_>, draft: &mut Draft) -> Parsed<()> {
    let outputs = NamedAttr::find(&draft.attrs, "num_outs").and_then(Attr::as_int);
    let outputs = outputs
        .filter(|outputs| (0..=draft.named_results().clamp(256, 1 << 16) as i64).contains(outputs))
        .ok_or(parser.cursor.expected("fewer outputs"))?;
    short_or_signature(parser, draft, |ty| vec![ty; outputs as usize])
}

pub(super) fn merge_types(parser: &mut Parser<'_>, draft: &mut Draft) -> Parsed<()> {
    short_or_signature(parser, draft, |ty| vec![ty, Type::tensor(Some(Vec::new()), implied("i32"))])
}

pub(super) fn loop_cond_types(parser: &mut Parser<'_>, draft: &mut Draft) -> Parsed<()> {
    short_or_signature(parser, draft, |ty| vec![ty])
}

pub(super) fn enter_types(parser: &mut Parser<'_>, draft: &mut Draft) -> Parsed<()> {
    if NamedAttr::find(&draft.attrs, "parallel_iterations").is_none() {
        parser.set(draft, "parallel_iterations", Attr::Int(DEFAULT_PARALLEL_ITERATIONS, None));
    }
    let is_constant = parser.cursor.eat("constant");
    parser.set(draft, "is_constant", Attr::Bool(is_constant));
    parser.cursor.expect(":")?;
    loop_cond_types(parser, draft)
}
