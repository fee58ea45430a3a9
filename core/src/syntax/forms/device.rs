//! `tf_device.replicate`.

use crate::ir::{Attr, NamedAttr};
use crate::syntax::builder::Draft;
use crate::syntax::fault::Parsed;
use crate::syntax::parser::Parser;
use crate::syntax::regions::RegionBody;

/// `([%a, %b] as %replicated: type, %c as %packed: type) {n = 2} { … }`
///
/// Replicated operands and arguments come before packed ones, whatever their order in the text.
pub(super) fn replicate(parser: &mut Parser<'_>, draft: &mut Draft) -> Parsed<()> {
    let mut inputs = Vec::new();
    if parser.cursor.sees("(") {
        inputs = parser.list("(", ")", |parser| {
            let is_packed = !parser.cursor.sees("[");
            let operands = if is_packed { vec![parser.operand()?] } else { parser.list("[", "]", Parser::operand)? };
            parser.cursor.expect("as")?;
            Ok((is_packed, operands, parser.argument()?))
        })?;
    }
    inputs.sort_by_key(|&(is_packed, ..)| is_packed);
    let packed = inputs.iter().filter(|(is_packed, ..)| *is_packed).count();
    let mut arguments = Vec::new();
    for (_, operands, argument) in inputs {
        draft.operand_types.extend(operands.iter().map(|_| argument.ty.clone()));
        draft.operands.extend(operands);
        arguments.push(argument);
    }
    let fault = parser.cursor.expected("the attribute `n`");
    parser.optional_attrs(draft)?;
    let replicas = NamedAttr::find(&draft.attrs, "n").and_then(Attr::as_int).ok_or(fault)?;
    if NamedAttr::find(&draft.attrs, "operandSegmentSizes").is_none() {
        let sizes = [(draft.operands.len() - packed) as i64, packed as i64];
        parser.set(draft, "operandSegmentSizes", Attr::Ints(sizes.into()));
    }
    parser.region(draft, RegionBody { arguments: &arguments, terminator: Some("tf_device.return") })?;
    let yielded = std::mem::take(&mut parser.last_operand_types);
    let fits = |replicas: &usize| replicas.saturating_mul(yielded.len()) <= draft.named_results().clamp(256, 1 << 16);
    let replicas = usize::try_from(replicas).ok().filter(fits).ok_or(fault)?;
    draft.result_types.extend(yielded.into_iter().flat_map(|ty| std::iter::repeat_n(ty, replicas)));
    Ok(())
}
