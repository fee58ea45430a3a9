//! The language of the table of forms. A pattern is steps with spaces between:
//!
//! | Step | Reads |
//! | --- | --- |
//! | `%`, `%*` | one operand; any number |
//! | `^` | a successor with its operands |
//! | `{}`, `attributes{}` | attributes if there are any; the same after their keyword |
//! | `name:kind` | a value of a kind in [`Capture`], into the attribute `name` |
//! | `T`, `T*` | one operand type; one or more |
//! | `R`, `R*`, `R()` | one result type; one or more; one, or a list in parentheses |
//! | `sig` | a function type |
//! | `same` | a function type, or one type for the operands and the result |
//! | `=type` | nothing, but adds a result of that type |
//! | `region`, `region=op` | a region; one that ends in `op` unless it says otherwise |
//! | `?(` … `)?` | the steps between, if the text fits the first two |
//! | `$name` | whatever the function of that name in [`reader`] reads |
//! | anything else | itself |

use super::{Reader, affine, buffers, device, executor, function, hlo, linalg, structured, tfg};
use crate::ir::Attr;
use crate::syntax::attrs::string_attr;
use crate::syntax::builder::Draft;
use crate::syntax::fault::Parsed;
use crate::syntax::parser::Parser;
use crate::syntax::regions::RegionBody;
use crate::syntax::types::implied;

pub(super) enum PatternStep {
    Token(&'static str),
    Capture(&'static str, Capture),
    Result(crate::ir::Type),
    Region(Option<&'static str>),
    Optional(Vec<PatternStep>),
    Read(Reader),
}

#[derive(Clone, Copy)]
pub(super) enum Capture {
    /// Any attribute, with its own `: type`.
    Attr,
    Int,
    Float,
    Bool,
    Ints,
    Enum,
    Enums,
    String,
    Symbol,
    /// A symbol's definition, kept as a string.
    Name,
    /// The attribute's own name as a keyword.
    Flag,
    /// `<key = value, …>`
    Fields,
    /// Anything in brackets, as text.
    Text,
    /// A list of integers and operands.
    Mixed,
}

fn capture(kind: &str) -> Option<Capture> {
    Some(match kind {
        "attr" => Capture::Attr,
        "int" => Capture::Int,
        "float" => Capture::Float,
        "bool" => Capture::Bool,
        "ints" => Capture::Ints,
        "enum" => Capture::Enum,
        "enums" => Capture::Enums,
        "string" => Capture::String,
        "symbol" => Capture::Symbol,
        "name" => Capture::Name,
        "flag" => Capture::Flag,
        "fields" => Capture::Fields,
        "text" => Capture::Text,
        "mixed" => Capture::Mixed,
        _ => return None,
    })
}

fn reader(word: &str) -> Option<Reader> {
    Some(match word {
        "%" => |parser, draft| parser.operand().map(|operand| draft.operands.push(operand)),
        "%*" => |parser, draft| parser.operand_list(draft),
        "^" => |parser, draft| parser.successor(draft),
        "{}" => |parser, draft| parser.optional_attrs(draft),
        "attributes{}" => |parser, draft| parser.keyword_attrs(draft),
        "T" => |parser, draft| parser.ty().map(|ty| draft.operand_types.push(ty)),
        "T*" => |parser, draft| parser.types().map(|types| draft.operand_types.extend(types)),
        "R" => |parser, draft| parser.ty().map(|ty| draft.result_types.push(ty)),
        "R*" => |parser, draft| parser.types().map(|types| draft.result_types.extend(types)),
        "R()" => |parser, draft| parser.result_types().map(|types| draft.result_types.extend(types)),
        "sig" => |parser, draft| parser.op_signature(draft),
        "same" => same_type,
        "$affine_for" => affine::for_loop,
        "$affine_inputs" => affine::inputs,
        "$affine_parallel" => affine::parallel_loop,
        "$boolean" => structured::boolean_result,
        "$complex" => hlo::complex_type,
        "$constant" => function::constant,
        "$control" => executor::control_node,
        "$convolution" => hlo::convolution,
        "$dealloc" => buffers::dealloc,
        "$dimensions" => hlo::dot_dimensions,
        "$element" => structured::element_result,
        "$enter" => executor::enter_types,
        "$fetched" => executor::fetched_types,
        "$for" => structured::for_loop,
        "$forall" => structured::forall_loop,
        "$format" => hlo::float_format,
        "$function" => function::function,
        "$graph_controls" => tfg::returned_controls,
        "$graph_for" => tfg::for_loop,
        "$graph_op" => tfg::node,
        "$graph_types" => tfg::types,
        "$hlo_while" => hlo::while_loop,
        "$if_named" => buffers::result_if_named,
        "$index_cases" => structured::index_cases,
        "$indirect" => function::indirect_call,
        "$ins_outs" => linalg::plain_operands,
        "$island" => executor::island,
        "$last" => structured::last_type_result,
        "$linalg" => linalg::structured,
        "$loop_cond" => executor::loop_cond_types,
        "$mapping" => linalg::mapping,
        "$memref_global" => buffers::memref_global,
        "$merge" => executor::merge_types,
        "$else" => structured::else_region,
        "$pack" => linalg::pack,
        "$parallel" => structured::parallel_loop,
        "$parameters" => structured::region_with_parameters,
        "$permutation" => affine::permutation,
        "$reduce" => hlo::reduce,
        "$regions" => structured::region_list,
        "$replicate" => device::replicate,
        "$scan" => hlo::scan,
        "$select" => hlo::select_type,
        "$slice" => hlo::slice_ranges,
        "$subscripts" => affine::subscripts,
        "$switch" => executor::switch_types,
        "$switch_cases" => structured::switch_cases,
        "$switch_n" => executor::switch_n_types,
        "$tfl" => function::tfl_binary,
        "$to_tensor" => buffers::tensor_result,
        "$tosa_if" => super::tosa::branch,
        "$typed" => function::typed_operands,
        "$util_global" => buffers::util_global,
        "$while" => structured::while_loop,
        _ => return None,
    })
}

pub(super) fn compile(pattern: &'static str) -> Vec<PatternStep> {
    group(&mut pattern.split_whitespace())
}

fn group(words: &mut std::str::SplitWhitespace<'static>) -> Vec<PatternStep> {
    let mut steps = Vec::new();
    while let Some(word) = words.next().filter(|&word| word != ")?") {
        let captured = word.split_once(':').and_then(|(name, kind)| Some(PatternStep::Capture(name, capture(kind)?)));
        steps.push(captured.or(reader(word).map(PatternStep::Read)).unwrap_or_else(|| match word.split_once('=') {
            _ if word == "?(" => PatternStep::Optional(group(words)),
            _ if word == "region" => PatternStep::Region(None),
            Some(("region", terminator)) => PatternStep::Region(Some(terminator)),
            Some(("", ty)) if !ty.is_empty() => PatternStep::Result(implied(ty)),
            _ => {
                debug_assert!(word.len() < 3 || !word.contains(['$', ':']), "no such step: {word}");
                PatternStep::Token(word)
            }
        }));
    }
    steps
}

pub(super) fn follow(steps: &[PatternStep], parser: &mut Parser<'_>, draft: &mut Draft) -> Parsed<()> {
    for step in steps {
        match step {
            PatternStep::Token(token) => parser.cursor.expect(token)?,
            PatternStep::Capture(name, kind) => {
                let value = read_capture(name, *kind, parser, draft)?;
                parser.set(draft, name, value);
            }
            PatternStep::Result(ty) => draft.result_types.push(ty.clone()),
            PatternStep::Region(terminator) => {
                parser.region(draft, RegionBody { arguments: &[], terminator: *terminator })?
            }
            PatternStep::Optional(steps) => {
                let (opening, rest) = steps.split_at(steps.len().min(2));
                let attrs = draft.attrs.len();
                let operands = draft.operands.len();
                if parser.attempt(|parser| follow(opening, parser, draft)).is_some() {
                    follow(rest, parser, draft)?;
                } else {
                    draft.attrs.truncate(attrs);
                    draft.operands.truncate(operands);
                }
            }
            PatternStep::Read(read) => read(parser, draft)?,
        }
    }
    Ok(())
}

fn read_capture(name: &'static str, kind: Capture, parser: &mut Parser<'_>, draft: &mut Draft) -> Parsed<Attr> {
    let enum_case = |parser: &mut Parser<'_>| match parser.cursor.peek() {
        b'"' => Ok(Attr::Enum(parser.cursor.string()?.into())),
        b'#' => parser.attr(),
        _ => parser.cursor.word().map(|case| Attr::Enum(parser.intern(case))),
    };
    Ok(match kind {
        Capture::Attr => parser.attr()?,
        Capture::Int => Attr::Int(parser.cursor.integer()?, None),
        Capture::Float => crate::syntax::attrs::number_attr(parser.cursor.number()?, Some(implied("f64"))),
        Capture::Bool => Attr::Bool(parser.cursor.eat("true") || parser.cursor.expect("false").map(|()| false)?),
        Capture::Ints => parser.ints()?,
        Capture::Enum => enum_case(parser)?,
        Capture::Enums => Attr::Array(parser.list("[", "]", enum_case)?.into()),
        Capture::String => string_attr(parser.cursor.string()?),
        Capture::Symbol => parser.symbol_reference()?,
        Capture::Name => Attr::String(parser.symbol_name()?.as_bytes().into()),
        Capture::Flag => parser.cursor.expect(name).map(|()| Attr::Unit)?,
        Capture::Fields => parser.fields(name)?,
        Capture::Text if matches!(parser.cursor.peek(), b'<' | b'[' | b'{') => parser.opaque(parser.cursor.at)?,
        Capture::Text => return Err(parser.cursor.expected("a bracket")),
        Capture::Mixed if parser.cursor.sees("(") => mixed(parser, draft, "(", ")")?,
        Capture::Mixed => mixed(parser, draft, "[", "]")?,
    })
}

/// Integers and operands. MLIR marks the places of operands with the least 64-bit integer.
pub(super) fn mixed(
    parser: &mut Parser<'_>,
    draft: &mut Draft,
    open: &'static str,
    close: &'static str,
) -> Parsed<Attr> {
    let item = |parser: &mut Parser<'_>| match parser.cursor.peek() {
        b'%' => parser.operand().map(|operand| draft.operands.push(operand)).map(|()| i64::MIN),
        _ => parser.cursor.integer(),
    };
    Ok(Attr::Ints(parser.list(open, close, item)?.into()))
}

pub(super) fn same_type(parser: &mut Parser<'_>, draft: &mut Draft) -> Parsed<()> {
    if parser.cursor.sees("(") {
        return parser.op_signature(draft);
    }
    draft.result_types.push(parser.ty()?);
    draft.operands_are_like_result = true;
    Ok(())
}
