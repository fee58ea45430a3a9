//! Whether two attributes with equal values are of one kind too: `1 : i32` is not `1`, nor `[1]` `array<i64: 1>`.
//! A custom form leaves kinds unsaid, so they are no part of a fingerprint.

use rustc_hash::FxHashMap;

use crate::ir::{Attr, NamedAttr, Op, Type};

/// Whether one of two ops is in the generic form and the other in its custom one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Forms {
    Alike,
    Mixed,
}

pub(super) fn is_generic(op: Op<'_>) -> bool {
    let text = op.text();
    let named = if text.starts_with('%') { text.split_once('=').map_or(text, |(_, rest)| rest) } else { text };
    !op.is_implicit() && named.trim_start().starts_with('"')
}

/// How an op's operands or results divide into groups. Few custom forms record it, as their syntax shows it.
pub(super) fn is_segment_sizes(name: &str) -> bool {
    matches!(name, "operandSegmentSizes" | "operand_segment_sizes" | "resultSegmentSizes" | "result_segment_sizes")
}

impl Forms {
    pub(super) fn of(old: Op<'_>, new: Op<'_>) -> Self {
        if is_generic(old) == is_generic(new) { Self::Alike } else { Self::Mixed }
    }

    pub(super) fn same_kind(self, a: &Attr, b: &Attr) -> bool {
        use Attr::{Array, Blob, Bool, Dict, Elements, Enum, Float, Int, Ints, Opaque, Qualified, Record};
        let is_mixed = self == Self::Mixed;
        match (a, b) {
            (Qualified(a), Qualified(b)) => a.qualifier == b.qualifier && self.same_kind(&a.value, &b.value),
            // Only a custom form has these bare.
            (Enum(_) | Ints(_), _) | (_, Enum(_) | Ints(_)) => true,
            (Int(_, None), Int(..) | Bool(_)) | (Int(..) | Bool(_), Int(_, None)) if is_mixed => true,
            (Int(_, a), Int(_, b)) => same_type(a, b, "i64"),
            (Float(_, a), Float(_, b)) => same_type(a, b, "f64"),
            (Array(a), Array(b)) => a.iter().zip(&b[..]).all(|(a, b)| self.same_kind(a, b)),
            (Array(_), Qualified(_) | Elements(_)) | (Qualified(_) | Elements(_), Array(_)) => is_mixed,
            (Dict(a), Dict(b)) => self.same_kinds(a, b),
            (Record(a), Record(b)) => {
                let is_unnamed = !a.name.contains('.') || !b.name.contains('.');
                (a.name == b.name || is_mixed && is_unnamed) && self.same_kinds(&a.fields, &b.fields)
            }
            (Opaque(_) | Blob(_), Opaque(_) | Blob(_)) => true,
            _ => std::mem::discriminant(a) == std::mem::discriminant(b),
        }
    }

    /// Of the fields that both have.
    pub(super) fn same_kinds(self, a: &[NamedAttr], b: &[NamedAttr]) -> bool {
        if a.iter().map(|field| &field.name).eq(b.iter().map(|field| &field.name)) {
            return a.iter().zip(b).all(|(a, b)| self.same_kind(&a.value, &b.value));
        }
        let others: FxHashMap<&str, &Attr> = b.iter().map(|field| (&*field.name, &field.value)).collect();
        a.iter().all(|field| others.get(&*field.name).is_none_or(|other| self.same_kind(&field.value, other)))
    }
}

fn same_type(a: &Option<Type>, b: &Option<Type>, usual: &str) -> bool {
    a.as_ref().map_or(usual, Type::text) == b.as_ref().map_or(usual, Type::text)
}
