//! Hashes of what an op is by itself. Two spellings of one op hash alike; names of values and locations don't count.

use std::hash::{BuildHasher, Hash};

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Gap;
use super::kinds::{Forms, is_segment_sizes};
use super::words::{Lexicon, Phrase};
use crate::ir::{
    Attr, Block, ElementData, Elements, FloatKind, Module, NamedAttr, Op, Region, Type, TypeKind, Uniform,
};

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
        None | Some(TypeKind::Float(FloatKind::F64 | FloatKind::F80 | FloatKind::F128)) => value,
        Some(TypeKind::Float(FloatKind::F16)) => half::f16::from_f64(value).to_f64(),
        Some(TypeKind::Float(FloatKind::BF16)) => half::bf16::from_f64(value).to_f64(),
        _ => f64::from(value as f32),
    }
    .to_bits()
}

fn hash_uniform(uniform: &Uniform) -> u64 {
    let Uniform { storage, expressed, granularity, scales, zero_points } = uniform;
    let kind = hash((format!("{storage:?} {expressed:?} {granularity:?}"), zero_points));
    scales.iter().fold(kind, |all, scale| mix(all, scale.to_bits()))
}

fn hash_values(elements: &Elements) -> Option<u64> {
    let kind = elements.ty().element().kind();
    if matches!(kind, TypeKind::Int { bits: 65.., .. } | TypeKind::Float(FloatKind::F80 | FloatKind::F128)) {
        return None;
    }
    let ints = elements.small_ints().map(hash);
    ints.or_else(|| {
        let floats = elements.small_floats()?;
        Some(floats.iter().fold(0, |all, &value| mix(all, float_bits(value, Some(elements.ty())))))
    })
}

fn hash_elements(elements: &Elements) -> u64 {
    let is_small = elements.ty().element_count().is_some_and(|count| count <= MOST_DECODED);
    is_small.then(|| hash_values(elements)).flatten().unwrap_or_else(|| match &elements.data {
        ElementData::Literal(text) => mix(1, hash(text.as_str())),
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
        "sym_visibility" => matches!(attr.value.as_str(), Some("public" | "")),
        "arg_attrs" | "res_attrs" => is_all(|item| matches!(item, Attr::Dict(fields) if fields.is_empty())),
        "composite_attributes" => matches!(&attr.value, Attr::Dict(fields) if fields.is_empty()),
        name => is_segment_sizes(name),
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

/// Hashes the parts of one module. It remembers each type, as a quantized one may be kilobytes long.
pub(super) struct Fingerprints<'m> {
    lexicon: Lexicon<'m>,
    types: FxHashMap<usize, (u64, Option<Gap>)>,
    /// What was lacking in the things hashed since this was last taken.
    pub gap: Option<Gap>,
}

impl<'m> Fingerprints<'m> {
    pub(super) fn new(module: &'m Module) -> Self {
        Self { lexicon: Lexicon::new(module), types: FxHashMap::default(), gap: None }
    }

    fn of_phrase(&mut self, phrase: Phrase) -> u64 {
        self.gap = self.gap.or(phrase.gap);
        phrase.hash
    }

    fn of_text(&mut self, text: &str) -> u64 {
        let phrase = self.lexicon.of_text(text);
        self.of_phrase(phrase)
    }

    pub(super) fn of_type(&mut self, ty: &Type) -> u64 {
        let (print, gap) = *self.types.entry(ty.identity()).or_insert_with(|| {
            // Printers differ in how many digits they give a scale.
            if let Some(uniform) = ty.uniform() {
                let around = ty.text().replacen(ty.element().text(), "", 1);
                return (mix(self.lexicon.of_text(&around).hash, hash_uniform(uniform)), None);
            }
            // Within a builtin type, as in `tensor<4 x f32>`, no space means anything.
            let phrase = ty.text().contains(['!', '#', '"']).then(|| self.lexicon.of_text(ty.text()));
            phrase.map_or_else(|| (hash_unspaced(ty.text()), None), |phrase| (phrase.hash, phrase.gap))
        });
        self.gap = self.gap.or(gap);
        print
    }

    /// The words of an op that was only scanned, which may differ in what became no attribute.
    pub(super) fn of_unread_text(&mut self, op: Op<'_>) -> Option<u64> {
        self.lexicon.of_op(op).map(|phrase| self.of_phrase(phrase))
    }

    fn of_fields<'a>(&mut self, fields: impl Iterator<Item = &'a NamedAttr>) -> u64 {
        fields.fold(0, |sum, field| sum.wrapping_add(mix(hash(&*field.name), self.of_attr(&field.value))))
    }

    fn of_attr(&mut self, attr: &Attr) -> u64 {
        let int = |value: i64| mix(1, value as u64);
        match attr {
            Attr::Unit => 0,
            Attr::Bool(value) => int((*value).into()),
            Attr::Int(value, _) => int(*value),
            Attr::Float(value, ty) => mix(2, float_bits(*value, ty.as_ref())),
            Attr::String(bytes) => mix(3, hash(&**bytes)),
            Attr::Enum(text) => mix(3, hash(text.as_bytes())),
            Attr::Symbol(name) => mix(4, hash(&**name)),
            Attr::Type(ty) => self.of_type(ty),
            Attr::Array(items) => items.iter().fold(5, |all, item| mix(all, self.of_attr(item))),
            Attr::Ints(values) => values.iter().fold(5, |all, &value| mix(all, int(value))),
            Attr::Dict(_) | Attr::Record(_) => mix(6, self.of_fields(telling_fields(attr))),
            Attr::Qualified(qualified) => self.of_attr(&qualified.value),
            Attr::Elements(elements) if elements.text().starts_with("opaque") => self.of_text(&elements.to_string()),
            Attr::Elements(elements) => {
                self.gap = elements.is_elided().then_some(Gap::Elided).or(self.gap);
                mix(self.of_type(elements.ty()), hash_elements(elements))
            }
            Attr::Affine(map) => self.of_text(&map.to_string()),
            Attr::Opaque(text) => self.of_text(text),
            Attr::Blob(text) => self.of_text(text.as_str()),
        }
    }

    /// Covers the name, the attributes' values, the shape of its regions, and the types of the values that it defines
    /// or finds undefined.
    pub(super) fn of_op(&mut self, op: Op<'_>) -> u64 {
        let mut all = mix(hash(op.name()), self.of_fields(telling_attrs(op)));
        for value in op.results().chain(op.operands().filter(|operand| operand.is_undefined())) {
            all = mix(all, self.of_type(value.ty()));
        }
        for blocks in op.regions().map(Region::blocks) {
            all = mix(all, blocks.len().max(1) as u64);
            for arguments in blocks.map(Block::arguments) {
                all = arguments.fold(mix(all, 0), |all, argument| mix(all, self.of_type(argument.ty())));
            }
        }
        mix(all, hash(self.of_unread_text(op)))
    }
}

/// What a custom form keeps of a dialect's attribute: `<fast>` of `#arith.fastmath<fast>`.
fn brackets(attr: &Attr) -> Option<String> {
    match attr.bare() {
        Attr::Enum(case) => Some(format!("<{case}>")),
        Attr::Opaque(text) => Some(text[text.find(['<', '[', '{'])?..].into()),
        _ => None,
    }
}

/// Also true of a large constant in numbers and in hex, and of what a custom and the generic form spell differently.
pub(super) fn same_attr([old, new]: &mut [Fingerprints<'_>; 2], forms: Forms, a: &Attr, b: &Attr) -> bool {
    let is_bracketed = |attr: &Attr| matches!(attr, Attr::Opaque(text) if text.starts_with(['<', '[', '{']));
    if forms == Forms::Mixed && (is_bracketed(a) || is_bracketed(b)) {
        return brackets(a).zip(brackets(b)).is_some_and(|(a, b)| old.of_text(&a) == new.of_text(&b));
    }
    let spell_the_same = || match (a.as_elements(), b.as_elements()) {
        (Some(a), Some(b)) => a.ty() == b.ty() && hash_values(a).is_some_and(|values| Some(values) == hash_values(b)),
        (None, None) => false,
        _ => a.as_ints().is_some_and(|values| Some(values) == b.as_ints()),
    };
    forms.same_kind(a, b) && (old.of_attr(a) == new.of_attr(b) || spell_the_same())
}
