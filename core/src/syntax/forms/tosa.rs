//! TOSA's branch, which has been printed in three ways.

use super::structured::bindings;
use crate::syntax::builder::Draft;
use crate::syntax::fault::Parsed;
use crate::syntax::parser::Parser;
use crate::syntax::regions::RegionBody;

/// What follows the condition: `(%x = %y) : condition type (types) -> types { … } else { … }`, of which only the
/// first region is always there. The regions name their arguments again.
pub(super) fn branch(parser: &mut Parser<'_>, draft: &mut Draft) -> Parsed<()> {
    if parser.cursor.sees("(") {
        bindings(parser, draft)?;
    }
    draft.operand_types.extend(parser.attr_type()?);
    if parser.cursor.sees("(") {
        draft.operand_types.extend(parser.result_types()?);
    }
    if parser.cursor.eat("->") {
        draft.result_types.extend(parser.result_types()?);
    }
    let body = RegionBody { arguments: &[], terminator: Some("tosa.yield") };
    parser.region(draft, body)?;
    if parser.cursor.eat("else") {
        return parser.region(draft, body);
    }
    parser.new_region(draft);
    Ok(())
}
