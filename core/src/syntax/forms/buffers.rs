//! The irregular forms of globals, and of ops on buffers.

use super::function::typed_operands;
use crate::ir::{Attr, Type};
use crate::syntax::builder::Draft;
use crate::syntax::fault::Parsed;
use crate::syntax::parser::Parser;
use crate::syntax::types::implied;

/// `: type = value`, where a buffer's value leaves out its own type.
pub(super) fn memref_global(parser: &mut Parser<'_>, draft: &mut Draft) -> Parsed<()> {
    parser.cursor.expect(":")?;
    let ty = parser.ty()?;
    parser.set(draft, "type", Attr::Type(ty.clone()));
    if parser.cursor.eat("=") {
        let value = match parser.cursor.peek() {
            _ if parser.cursor.eat("uninitialized") => Attr::Unit,
            b'#' => parser.attr()?,
            _ => parser.elements_of(Some(tensor_like(&ty)))?,
        };
        parser.set(draft, "initial_value", value);
    }
    Ok(())
}

/// `private mutable @name {…} : type = value`, of IREE.
pub(super) fn util_global(parser: &mut Parser<'_>, draft: &mut Draft) -> Parsed<()> {
    if let visibility @ ("public" | "private" | "nested") = parser.cursor.peek_word() {
        parser.cursor.word()?;
        parser.set(draft, "sym_visibility", Attr::String(visibility.as_bytes().into()));
    }
    if parser.cursor.eat("mutable") {
        parser.set(draft, "is_mutable", Attr::Unit);
    }
    let name = parser.symbol_name()?;
    parser.set(draft, "sym_name", Attr::String(name.as_bytes().into()));
    parser.optional_attrs(draft)?;
    let mut ty = parser.attr_type()?;
    if parser.cursor.eat("=") {
        let value = parser.attr()?;
        ty = ty.or(match &value {
            Attr::Elements(elements) => Some(elements.ty().clone()),
            Attr::Int(_, ty) | Attr::Float(_, ty) => ty.clone(),
            Attr::Bool(_) => Some(implied("i1")),
            _ => None,
        });
        parser.set(draft, "initial_value", value);
    }
    parser.set(draft, "type", Attr::Type(ty.unwrap_or_else(Type::unknown)));
    Ok(())
}

/// `(%buffers : types) if (%conditions) retain (%buffers : types)`
pub(super) fn dealloc(parser: &mut Parser<'_>, draft: &mut Draft) -> Parsed<()> {
    let typed_list = |parser: &mut Parser<'_>, draft: &mut Draft| {
        let first = draft.operands.len();
        parser.cursor.expect("(")?;
        parser.operand_list(draft)?;
        typed_operands(parser, draft)?;
        parser.cursor.expect(")").map(|()| draft.operands.len() - first)
    };
    let freed = if parser.cursor.sees("(") { typed_list(parser, draft)? } else { 0 };
    if freed > 0 {
        parser.cursor.expect("if")?;
        parser.operands_in(draft, "(", ")")?;
        draft.operand_types.resize(draft.operands.len(), implied("i1"));
    }
    let retained = if parser.cursor.eat("retain") { typed_list(parser, draft)? } else { 0 };
    draft.result_types.resize(retained, implied("i1"));
    parser.set(draft, "operandSegmentSizes", Attr::Ints([freed, freed, retained].map(|size| size as i64).into()));
    Ok(())
}

/// A result like the operand, which older forms of the op lack.
pub(super) fn result_if_named(_: &mut Parser<'_>, draft: &mut Draft) -> Parsed<()> {
    let results = draft.named_results();
    draft.result_types.extend(draft.operand_types.iter().take(results).cloned());
    Ok(())
}

/// `to type`, which older forms leave to the buffer's own.
pub(super) fn tensor_result(parser: &mut Parser<'_>, draft: &mut Draft) -> Parsed<()> {
    let ty = if parser.cursor.eat("to") { Some(parser.ty()?) } else { draft.operand_types.first().map(tensor_like) };
    draft.result_types.extend(ty);
    Ok(())
}

fn tensor_like(buffer: &Type) -> Type {
    Type::tensor(buffer.shape().map(Vec::from), buffer.element().clone())
}
