//! Which constants are a model's parameters, and which of them an operand stands for.

use super::Amount;
use crate::ir::{Attr, Definition, ElementData, Elements, Op, QuantType, Type, TypeKind, Value};
use crate::ops::{self, Family};

/// A weight is followed through so many casts and reshapes.
const LONGEST_CHAIN: usize = 8;

fn bits(element: &Type) -> Option<u32> {
    match element.kind() {
        // A boolean takes a byte.
        TypeKind::Int { bits: 1, .. } => Some(8),
        TypeKind::Int { bits, .. } => Some(*bits),
        TypeKind::Index => Some(64),
        TypeKind::Float(kind) | TypeKind::Quant(QuantType::Calibrated { expressed: kind, .. }) => Some(kind.bits()),
        TypeKind::Complex(part) => bits(part)?.checked_mul(2),
        TypeKind::Quant(QuantType::Uniform(uniform)) => Some(uniform.storage.bits),
        TypeKind::Quant(QuantType::Any { storage, .. }) => Some(storage.bits),
        _ => None,
    }
}

/// What a value of this type takes on a device.
pub(crate) fn bytes_of(ty: &Type) -> Option<f64> {
    let count = if ty.shaped().is_some() { ty.element_count()? } else { 1 };
    Some((count as f64 * f64::from(bits(ty.element())?) / 8.0).ceil())
}

fn is_splat(elements: &Elements) -> bool {
    matches!(&elements.data, ElementData::Literal(text) if !text.as_str().trim_start().starts_with('['))
}

/// The elements and bytes of a constant or a global, if it is a weight, and not a shape, an index or a filler.
pub(super) fn parameter(op: Op) -> Option<(Amount, Amount)> {
    if !op.is_constant() && !op.is_global() {
        return None;
    }
    let elements = op.attrs().iter().find_map(|attr| attr.value.as_elements());
    let declared = op.result(0).map(Value::ty).or_else(|| op.attr("type").and_then(Attr::as_type));
    let ty = declared.filter(|ty| ty.element_count().is_some()).or(elements.map(Elements::ty)).or(declared)?;
    ty.shaped()?;
    let shown = op.wrapper().unwrap_or(op).result(0);
    let is_in_layer = shown.into_iter().flat_map(Value::uses).any(|it| {
        let role = it.op.operand_name(it.operand);
        it.op.family() == Family::Layer && matches!(role, Some("filter" | "weights" | "bias" | "lhs" | "rhs"))
    });
    let is_numeric = match ty.element().kind() {
        TypeKind::Int { bits, .. } => (2..=16).contains(bits),
        kind => matches!(kind, TypeKind::Float(_) | TypeKind::Complex(_) | TypeKind::Quant(_)),
    };
    let is_filler = !op.is_global() && (ty.element_count() == Some(1) || elements.is_some_and(is_splat));
    let count = ty.element_count().map(|count| count as f64);
    (is_in_layer || is_numeric && !is_filler).then(|| (count.into(), bytes_of(ty).into()))
}

/// The parameter that a value is, once it has been read, dequantized, reshaped or transposed.
pub(super) fn parameter_behind<'m>(mut value: Value<'m>) -> Option<Op<'m>> {
    for _ in 0..LONGEST_CHAIN {
        let op = match value.unwrapped().definition() {
            Definition::Result(op, _) => op,
            Definition::Argument(block, index) => {
                return ops::bound_global(block.parent(), index).filter(|&global| parameter(global).is_some());
            }
            Definition::Undefined => return None,
        };
        let is_constant = |value: Value| value.unwrapped().producer().is_some_and(Op::is_constant);
        match op.family() {
            Family::Constant => return parameter(op).map(|_| op),
            Family::State if op.operands().len() == 0 => {
                let globals = op.references().into_iter().map(|(_, global)| global);
                return globals.into_iter().find(|&global| parameter(global).is_some());
            }
            Family::Movement | Family::Quantization | Family::State if op.operands().skip(1).all(is_constant) => {
                value = op.operand(0)?;
            }
            _ => return None,
        }
    }
    None
}
