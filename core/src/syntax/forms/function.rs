//! Functions of every dialect, and the small forms that many dialects share.

use super::pattern::same_type;
use crate::ir::{Attr, NamedAttr, Type};
use crate::source::Span;
use crate::syntax::builder::{Draft, ParsedArgument};
use crate::syntax::fault::Parsed;
use crate::syntax::parser::Parser;
use crate::syntax::regions::RegionBody;
use crate::syntax::types::{function_type, implied};

/// Types with the attributes of each.
#[derive(Default)]
struct Annotated {
    types: Vec<Type>,
    attrs: Vec<Vec<NamedAttr>>,
}

impl Annotated {
    fn read_one(&mut self, parser: &mut Parser<'_>) -> Parsed<Type> {
        let ty = parser.ty()?;
        self.types.push(ty.clone());
        self.attrs.push(if parser.cursor.sees("{") { parser.dictionary()? } else { Vec::new() });
        Ok(ty)
    }

    fn store(self, name: &'static str, parser: &mut Parser<'_>, draft: &mut Draft) -> Vec<Type> {
        if self.attrs.iter().any(|attrs| !attrs.is_empty()) {
            parser.set(
                draft,
                name,
                Attr::Array(self.attrs.into_iter().map(|attrs| Attr::Dict(attrs.into())).collect()),
            );
        }
        self.types
    }
}

pub(super) fn function(parser: &mut Parser<'_>, draft: &mut Draft) -> Parsed<()> {
    while let word @ ("public" | "private" | "nested" | "generic") = parser.cursor.peek_word() {
        parser.cursor.word()?;
        match word {
            "generic" => parser.set(draft, "generic", Attr::Unit),
            _ => parser.set(draft, "sym_visibility", Attr::String(word.as_bytes().into())),
        }
    }
    let name = parser.symbol_name()?;
    parser.set(draft, "sym_name", Attr::String(name.as_bytes().into()));
    let has_control_twins = parser.name_of(draft) == "tfg.func";
    let mut inputs = Annotated::default();
    let mut results = Annotated::default();
    let mut arguments = Vec::new();
    parser.delimited("(", ")", |parser| {
        let name = parser.cursor.sees("%").then(|| parser.cursor.name_after(b'%', "an argument")).transpose()?;
        if name.is_some() {
            parser.cursor.expect(":")?;
        }
        let ty = inputs.read_one(parser)?;
        let location = parser.trailing_location()?;
        arguments.extend(name.map(|name| ParsedArgument { name, ty, location }));
        if has_control_twins {
            inputs.types.push(implied("!tf_type.control"));
            inputs.attrs.push(Vec::new());
            arguments.push(ParsedArgument::new(Span::default(), implied("!tf_type.control")));
        }
        Ok(())
    })?;
    if parser.cursor.eat("->") {
        match parser.cursor.sees("(") {
            true => parser.delimited("(", ")", |parser| results.read_one(parser).map(drop))?,
            false => results.types.push(parser.ty()?),
        }
    }
    let ty = function_type(inputs.store("arg_attrs", parser, draft), results.store("res_attrs", parser, draft));
    parser.set(draft, "function_type", Attr::Type(ty));
    if parser.cursor.eat("kernel") {
        parser.set(draft, "gpu.kernel", Attr::Unit);
    }
    parser.keyword_attrs(draft)?;
    if !parser.cursor.sees("{") || parser.cursor.sees("{-#") {
        parser.new_region(draft);
        return Ok(());
    }
    parser.region(draft, RegionBody { arguments: &arguments, terminator: None })
}

/// `{…} value`, typed by the value. HLO falls back to its generic body where the two types differ.
pub(super) fn constant(parser: &mut Parser<'_>, draft: &mut Draft) -> Parsed<()> {
    if parser.cursor.eat("(") {
        parser.cursor.expect(")")?;
        parser.optional_attrs(draft)?;
        parser.cursor.expect(":")?;
        return parser.op_signature(draft);
    }
    parser.optional_attrs(draft)?;
    let fault = parser.cursor.expected("a typed value");
    let value = parser.attr()?;
    draft.result_types.push(match &value {
        Attr::Elements(elements) => elements.ty().clone(),
        Attr::Int(_, Some(ty)) | Attr::Float(_, Some(ty)) => ty.clone(),
        Attr::Int(..) => implied("i64"),
        Attr::Float(..) => implied("f64"),
        Attr::Bool(_) => implied("i1"),
        Attr::Unit => implied("none"),
        Attr::Opaque(text) => implied(text.rsplit_once(" : ").ok_or(fault)?.1),
        _ => return Err(fault),
    });
    parser.set(draft, "value", value);
    Ok(())
}

/// `: types`, which an op without operands leaves out.
pub(super) fn typed_operands(parser: &mut Parser<'_>, draft: &mut Draft) -> Parsed<()> {
    if parser.cursor.eat(":") {
        draft.operand_types.extend(parser.types()?);
    }
    Ok(())
}

pub(super) fn indirect_call(parser: &mut Parser<'_>, draft: &mut Draft) -> Parsed<()> {
    parser.op_signature(draft)?;
    let callee = function_type(draft.operand_types.to_vec(), draft.result_types.to_vec());
    draft.operand_types.insert(0, callee);
    Ok(())
}

/// `%a, %b {…} : type`, or `(%a, %b) {…} : signature` where the types differ.
pub(super) fn tfl_binary(parser: &mut Parser<'_>, draft: &mut Draft) -> Parsed<()> {
    match parser.cursor.sees("(") {
        true => parser.operands_in(draft, "(", ")")?,
        false => parser.operand_list(draft)?,
    }
    parser.optional_attrs(draft)?;
    parser.cursor.expect(":")?;
    same_type(parser, draft)
}
