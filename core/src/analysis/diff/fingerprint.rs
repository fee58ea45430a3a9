//! Hashes of what an op is by itself. Two spellings of one op hash alike; names of values and locations don't count.

use std::hash::{BuildHasher, Hash};

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::ir::{Attr, ElementData, Elements, Fidelity, FloatKind, NamedAttr, Op, Type, TypeKind};

/// Constants up to this size are hashed by value. MLIR prints larger ones in hex, unless told not to.
const MOST_DECODED: u64 = 128;

/// Depends on the order of its arguments.
pub(super) fn mix(a: u64, b: u64) -> u64 {
    let x = (a.rotate_left(23) ^ b).wrapping_add(0x9e37_79b9_7f4a_7c15).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let x = (x ^ x >> 29).wrapping_mul(0x94d0_49bb_1331_11eb);
    x ^ x >> 32
}

pub(super) fn hash(value: impl Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}

fn hash_unspaced(text: &str) -> u64 {
    text.bytes().filter(|byte| !byte.is_ascii_whitespace()).fold(0, |all, byte| mix(all, byte.into()))
}

/// The bits of a float as its type holds it, so that `0.1` equals the hex of the same number.
fn float_bits(value: f64, ty: Option<&Type>) -> u64 {
    match ty.map(|ty| ty.element().kind()) {
        None | Some(TypeKind::Float(FloatKind::F64)) => value,
        Some(TypeKind::Float(FloatKind::F16)) => half::f16::from_f64(value).to_f64(),
        Some(TypeKind::Float(FloatKind::BF16)) => half::bf16::from_f64(value).to_f64(),
        _ => f64::from(value as f32),
    }
    .to_bits()
}

fn hash_values(elements: &Elements) -> Option<u64> {
    let ints = elements.small_ints().map(hash);
    ints.or_else(|| {
        let floats = elements.small_floats()?;
        Some(floats.iter().fold(0, |all, &value| mix(all, float_bits(value, Some(elements.ty())))))
    })
}

fn hash_elements(elements: &Elements) -> u64 {
    let is_small = elements.ty().element_count().is_some_and(|count| count <= MOST_DECODED);
    is_small.then(|| hash_values(elements)).flatten().unwrap_or_else(|| match &elements.data {
        ElementData::Literal(text) => hash(text.as_str()),
        ElementData::Hex(text) => elements.content_hash().unwrap_or_else(|| hash(text.as_str())),
        // Weights that can no longer be read are like no others.
        ElementData::Stored(_) => elements.content_hash().unwrap_or_else(|| hash(std::ptr::from_ref(elements))),
        ElementData::Sparse { .. } => hash(elements.text()),
        ElementData::Elided => 0,
    })
}

/// True for what the generic form spells and the custom form leaves out.
fn is_default(attr: &NamedAttr) -> bool {
    let is_all = |test: fn(&Attr) -> bool| attr.value.as_array().is_some_and(|items| items.iter().all(test));
    match &*attr.name {
        "fastmath" | "overflowFlags" => {
            attr.value.as_str() == Some("none") || attr.value.summary(40).ends_with("<none>")
        }
        "operandSegmentSizes" | "operand_segment_sizes" | "resultSegmentSizes" | "result_segment_sizes" => true,
        "sym_visibility" => matches!(attr.value.as_str(), Some("public" | "")),
        "arg_attrs" | "res_attrs" => is_all(|item| item.fields().is_empty()),
        _ => false,
    }
}

pub(super) fn telling_attrs(op: Op<'_>) -> impl Iterator<Item = &NamedAttr> {
    op.attrs().iter().filter(|attr| !is_default(attr))
}

/// An empty list in a record, such as `lhs_batching_dimensions`, may be left out.
fn telling_fields(attr: &Attr) -> impl Iterator<Item = &NamedAttr> {
    let is_empty = |field: &NamedAttr| field.value.as_ints().is_some_and(|values| values.is_empty());
    attr.fields().iter().filter(move |field| !(matches!(attr, Attr::Record(_)) && is_empty(field)))
}

/// An op that was only scanned may differ in words that became no attribute. These are its words.
pub(super) fn unread_text(op: Op<'_>) -> Option<String> {
    if op.fidelity() == Fidelity::Exact {
        return None;
    }
    let text = if op.regions().len() > 0 { op.text().lines().next()? } else { op.text() };
    let text = text.rsplit_once(" loc(").map_or(text, |(before, _)| before);
    let mut pieces = text.split('%');
    let is_name = |c: char| c.is_ascii_alphanumeric() || "_$.-#".contains(c);
    let unnamed =
        pieces.next()?.to_owned() + &pieces.flat_map(|p| ["%", p.trim_start_matches(is_name)]).collect::<String>();
    Some(unnamed.split_whitespace().collect::<Vec<_>>().join(" "))
}

/// Remembers the hash of each type, as a quantized one may be kilobytes long.
#[derive(Default)]
pub(super) struct Fingerprints(FxHashMap<usize, u64>);

impl Fingerprints {
    pub(super) fn of_type(&mut self, ty: &Type) -> u64 {
        *self.0.entry(ty.identity()).or_insert_with(|| hash_unspaced(ty.text()))
    }

    fn of_fields<'a>(&mut self, fields: impl Iterator<Item = &'a NamedAttr>) -> u64 {
        fields.fold(0, |sum, field| sum.wrapping_add(mix(hash(&*field.name), self.of_attr(&field.value))))
    }

    pub(super) fn of_attr(&mut self, attr: &Attr) -> u64 {
        let int = |value: i64| mix(1, value as u64);
        match attr {
            Attr::Unit => 0,
            Attr::Bool(value) => int((*value).into()),
            Attr::Int(value, Some(ty)) if !matches!(ty.text(), "i64" | "i1") => mix(int(*value), self.of_type(ty)),
            Attr::Int(value, _) => int(*value),
            Attr::Float(value, ty) => mix(2, float_bits(*value, ty.as_ref())),
            Attr::String(bytes) => mix(3, hash(&**bytes)),
            Attr::Enum(text) => mix(3, hash(text.as_bytes())),
            Attr::Symbol(name) => mix(4, hash(&**name)),
            Attr::Type(ty) => self.of_type(ty),
            Attr::Array(items) => items.iter().fold(5, |all, item| mix(all, self.of_attr(item))),
            Attr::Ints(values) => values.iter().fold(5, |all, &value| mix(all, int(value))),
            Attr::Dict(_) | Attr::Record(_) => mix(6, self.of_fields(telling_fields(attr))),
            Attr::Elements(elements) => mix(self.of_type(elements.ty()), hash_elements(elements)),
            Attr::Opaque(text) => hash_unspaced(text),
            Attr::Blob(text) => hash(text.as_str()),
        }
    }

    /// Also true of a large constant that is spelled in two ways, as in numbers and in hex.
    pub(super) fn same_attr(&mut self, a: &Attr, b: &Attr) -> bool {
        self.of_attr(a) == self.of_attr(b)
            || a.as_elements().zip(b.as_elements()).is_some_and(|(a, b)| {
                a.ty() == b.ty() && hash_values(a).is_some_and(|values| Some(values) == hash_values(b))
            })
    }

    /// Covers the name, the attributes, and the types of results and of entry blocks' arguments.
    pub(super) fn of_op(&mut self, op: Op<'_>) -> u64 {
        let mut all = mix(hash(op.name()), self.of_fields(telling_attrs(op)));
        for value in op.results().chain(op.regions().filter_map(|r| r.entry()).flat_map(|block| block.arguments())) {
            all = mix(all, self.of_type(value.ty()));
        }
        mix(all, hash(unread_text(op)))
    }
}
