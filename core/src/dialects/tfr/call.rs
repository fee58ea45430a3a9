//! `tfr.call`. `@tf__mat_mul` is the `tfr.func` of that name if it has a body, and else stands for `tf.MatMul`,
//! whose attributes the declaration `@tf__mat_mul_` names.

use crate::dialects::op::*;
use crate::dialects::tf;
use crate::ir::{NamedAttr, Type, TypeKind};

/// A scalar as the attribute that it stands for.
pub(super) fn attribute(datum: &Datum) -> Result<Attr> {
    match datum.known()? {
        Datum::Attr(attr) => Ok(attr.clone()),
        Datum::Tensor(scalar) if scalar.dtype().is_float() => Ok(Attr::Float(scalar.to_float()?, None)),
        Datum::Tensor(scalar) if scalar.dtype() == DType::Bool => Ok(Attr::Bool(scalar.to_bool()?)),
        other => Ok(Attr::Int(other.tensor()?.to_int()?, None)),
    }
}

enum Callee<'a> {
    Function(Op<'a>),
    Op(&'static str, Option<Op<'a>>),
}

fn callee(op: Op<'_>) -> Result<Callee<'_>> {
    let name = op.attr("callee").and_then(Attr::as_str).ok_or_else(|| invalid!("the attribute `callee` is missing"))?;
    let declared = op.lookup_symbol(name);
    if let Some(function) = declared.filter(|function| function.children().next().is_some()) {
        return Ok(Callee::Function(function));
    }
    let letters = name.strip_prefix("tf__").unwrap_or_default().replace('_', "");
    let original = tf::DIALECT.ops().find(|original| original.name.eq_ignore_ascii_case(&letters));
    let original =
        original.ok_or_else(|| unsupported!("a call of @{name}, which has no body and is no tf op that we run"))?;
    Ok(Callee::Op(original.name, op.lookup_symbol(&format!("{name}_")).or(declared)))
}

pub(super) fn is_runnable(op: Op) -> Result<()> {
    callee(op).map(drop)
}

fn is_list(ty: &Type) -> bool {
    ty.dialect_name() == Some("tfr.tensor_list")
}

/// Each parameter's type and its dictionary of `tfr.` attributes.
fn parameters(function: Op<'_>) -> impl Iterator<Item = (&Type, Option<&Attr>)> {
    let types = match function.attr("function_type").and_then(Attr::as_type).map(Type::kind) {
        Some(TypeKind::Function { inputs, .. }) => &inputs[..],
        _ => &[],
    };
    let attrs = function.attr("arg_attrs").and_then(Attr::as_array).unwrap_or_default();
    types.iter().enumerate().map(|(index, ty)| (ty, attrs.get(index)))
}

fn default_of(attrs: Option<&Attr>) -> Option<&Attr> {
    attrs?.field("tfr.default")
}

pub(super) fn start(cx: &mut Cx) -> Result<Next> {
    match callee(cx.op)? {
        Callee::Function(function) => {
            let mut arguments = Values::from(cx.operands);
            for (ty, attrs) in parameters(function).skip(arguments.len()) {
                let Some(default) = default_of(attrs) else { break };
                arguments.push(if DType::of(ty).is_some() {
                    Tensor::from_attr(default)?.into()
                } else {
                    Datum::Attr(default.clone())
                });
            }
            Ok(Next::Call(function.id(), arguments))
        }
        Callee::Op(name, declaration) => run_op(cx, name, declaration).map(Next::Done),
    }
}

fn run_op(cx: &mut Cx, name: &str, declaration: Option<Op>) -> Result<Values> {
    let declared: Vec<Option<&Attr>> = declaration.into_iter().flat_map(parameters).map(|(_, attrs)| attrs).collect();
    let (mut operands, mut attrs) = (Values::new(), Vec::new());
    for index in 0..cx.operands.len().max(declared.len()) {
        let (given, own) = (cx.operands.get(index).zip(cx.op.operand(index)), declared.get(index).copied().flatten());
        let value = match given {
            Some((list, operand)) if is_list(operand.ty()) => {
                operands.extend(list.known()?.items().iter().cloned());
                continue;
            }
            Some((tensor, operand))
                if operand.ty().shaped().is_some() || operand.ty().dialect_name() == Some("tfr.tensor") =>
            {
                operands.push(tensor.known()?.clone());
                continue;
            }
            Some((scalar, _)) => attribute(scalar)?,
            None if let Some(default) = default_of(own) => default.clone(),
            None => continue,
        };
        let attribute_name = own.and_then(|own| own.field("tfr.name")?.as_str());
        let attribute_name =
            attribute_name.ok_or_else(|| unsupported!("tf.{name} without a declaration that names its attributes"))?;
        attrs.push(NamedAttr { name: attribute_name.into(), value });
    }
    let results = cx.delegate(&format!("tf.{name}"), &operands, &attrs)?;
    let gives_list = cx.op.results().len() == 1 && is_list(cx.result_type(0)?);
    Ok(if gives_list { values![Datum::Tuple(results[..].into())] } else { results })
}
