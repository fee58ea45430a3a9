//! Tensor constants. They stay spans of the source until someone asks for their values.

use std::borrow::Cow;
use std::fmt;
use std::hash::Hasher;
use std::sync::Arc;

use super::{FloatKind, Signedness, Type, TypeKind};
use crate::source::{CHUNK_BYTES, Source, Span, StoredValues};

/// Lists in attributes are short; anything longer is data, to be read as a tensor.
const MOST_SMALL_ELEMENTS: u64 = 1 << 20;

/// A piece of the source, kept alive without a copy.
#[derive(Clone)]
pub struct SourceText {
    pub(crate) source: Arc<Source>,
    pub(crate) span: Span,
}

impl SourceText {
    pub(crate) fn as_str(&self) -> &str {
        self.source.slice(self.span)
    }

    /// The scalars of a literal such as `[[1, 2], [3, 4]]`, flattened. A complex number is two.
    pub(crate) fn literals(&self) -> impl Iterator<Item = Literal<'_>> {
        let mut rest = self.as_str();
        let is_separator = |c: char| c.is_ascii_whitespace() || "[](),".contains(c);
        std::iter::from_fn(move || {
            rest = rest.trim_start_matches(is_separator);
            while rest.starts_with("//") {
                rest = rest.split_once('\n').map_or("", |(_, next)| next).trim_start_matches(is_separator);
            }
            if let Some(inside) = rest.strip_prefix('"') {
                let mut escaped = false;
                let closes = |byte| {
                    !std::mem::take(&mut escaped) && {
                        escaped = byte == b'\\';
                        byte == b'"'
                    }
                };
                let end = inside.bytes().position(closes)?;
                rest = &inside[end + 1..];
                return Some(Literal::String(&inside[..end]));
            }
            let (word, after) = rest.split_at(rest.find(is_separator).unwrap_or(rest.len()));
            rest = after;
            (!word.is_empty()).then_some(Literal::Word(word))
        })
    }

    /// Decodes text that is nothing but hex digits.
    pub(crate) fn hex_bytes(&self) -> Option<Vec<u8>> {
        let digits = self.as_str().as_bytes();
        let mut bytes = vec![0; digits.len() / 2];
        (digits.is_empty() || faster_hex::hex_decode(digits, &mut bytes).is_ok()).then_some(bytes)
    }
}

impl fmt::Debug for SourceText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.span.fmt(f)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Literal<'a> {
    /// A decimal or hex number, `true` or `false`. In a float tensor, hex gives the bits.
    Word(&'a str),
    /// Without its quotes; see [`unescape`].
    String(&'a str),
}

impl Literal<'_> {
    /// Unsigned values past `i64::MAX` wrap.
    pub(crate) fn int(self) -> Option<i64> {
        let Self::Word(word) = self else { return None };
        let digits = word.strip_prefix('-').unwrap_or(word);
        let magnitude = match (digits, digits.strip_prefix("0x")) {
            ("true", _) => 1,
            ("false", _) => 0,
            (_, Some(hex)) => u64::from_str_radix(hex, 16).ok()?,
            _ => digits.parse::<u64>().ok()?,
        } as i64;
        Some(if word.starts_with('-') { magnitude.wrapping_neg() } else { magnitude })
    }

    /// `None` for the bits of a float narrower than 16, which only a tensor decodes.
    pub(crate) fn float(self, kind: FloatKind) -> Option<f64> {
        match self {
            Self::Word(word) if word.starts_with("0x") => float_from_bits(self.int()? as u64, kind),
            Self::Word(word) => word.parse().ok(),
            Self::String(_) => None,
        }
    }
}

fn float_from_bits(bits: u64, kind: FloatKind) -> Option<f64> {
    match kind {
        FloatKind::F64 => Some(f64::from_bits(bits)),
        FloatKind::F32 => Some(f32::from_bits(bits as u32).into()),
        FloatKind::F16 => Some(half::f16::from_bits(bits as u16).into()),
        FloatKind::BF16 => Some(half::bf16::from_bits(bits as u16).into()),
        _ => None,
    }
}

/// Decodes the escapes of a string literal's inside.
pub(crate) fn unescape(text: &str) -> Vec<u8> {
    let (mut out, mut rest) = (Vec::with_capacity(text.len()), text.as_bytes());
    while let Some(at) = memchr::memchr(b'\\', rest) {
        out.extend_from_slice(&rest[..at]);
        rest = &rest[at + 1..];
        let digit = |index: usize| char::from(*rest.get(index)?).to_digit(16);
        let (byte, length) = match (digit(0).zip(digit(1)), rest.first()) {
            (Some((high, low)), _) => ((high * 16 + low) as u8, 2),
            (_, Some(b'n')) => (b'\n', 1),
            (_, Some(b't')) => (b'\t', 1),
            (_, Some(&other)) => (other, 1),
            (_, None) => (b'\\', 0),
        };
        out.push(byte);
        rest = &rest[length..];
    }
    out.extend_from_slice(rest);
    out
}

#[derive(Clone, Debug)]
pub(crate) enum ElementData {
    /// The inside of `dense<…>`: a splat, nested lists, or nothing.
    Literal(SourceText),
    /// Hex digits of little-endian bytes, from `dense<"0x…">` or a resource; one element's worth is a splat.
    Hex(SourceText),
    /// Bytes like those of `Hex`, in the file that an importer read.
    Stored(Arc<StoredValues>),
    /// `values` is `Literal` or `Hex`.
    Sparse { indices: SourceText, values: Box<ElementData> },
    /// The printer left the values out, or the resource is not in the file.
    Elided,
}

#[derive(Clone, Debug)]
pub struct Elements {
    pub(crate) ty: Type,
    pub(crate) data: ElementData,
    /// As written, up to the type.
    pub(crate) text: SourceText,
}

impl Elements {
    pub fn ty(&self) -> &Type {
        &self.ty
    }

    pub fn is_elided(&self) -> bool {
        matches!(self.data, ElementData::Elided)
    }

    /// As written, without the type: `dense<[1, 2]>`.
    pub fn text(&self) -> &str {
        self.text.as_str()
    }

    /// A hash of values that are given as bytes, the same in hex as in a file. It reads them all.
    /// `None` for other values, and for those that cannot be read.
    pub(crate) fn content_hash(&self) -> Option<u64> {
        let mut hasher = rustc_hash::FxHasher::default();
        match &self.data {
            ElementData::Stored(stored) if let Some(&known) = stored.hash.get() => return Some(known),
            ElementData::Stored(stored) => {
                for chunk in stored.chunks() {
                    hasher.write(&chunk.ok()?);
                }
                stored.hash.get_or_init(|| hasher.finish());
            }
            ElementData::Hex(text) => {
                let mut bytes = Vec::new();
                for digits in text.as_str().as_bytes().chunks(2 * CHUNK_BYTES) {
                    bytes.resize(digits.len() / 2, 0);
                    faster_hex::hex_decode(digits, &mut bytes).ok()?;
                    hasher.write(&bytes);
                }
            }
            _ => return None,
        }
        Some(hasher.finish())
    }

    fn bytes(&self) -> Option<Cow<'_, [u8]>> {
        match &self.data {
            ElementData::Hex(text) => text.hex_bytes().map(Cow::Owned),
            ElementData::Stored(stored) => stored.read().ok(),
            _ => None,
        }
    }

    fn small<T: Clone>(
        &self,
        bits: u32,
        from_literal: impl Fn(Literal<'_>) -> Option<T>,
        from_bits: impl Fn(u64) -> Option<T>,
    ) -> Option<Vec<T>> {
        let count = self.ty.element_count().filter(|&count| count <= MOST_SMALL_ELEMENTS)? as usize;
        let word = |bytes: &[u8]| bytes.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte));
        let values: Vec<T> = match &self.data {
            ElementData::Literal(text) => text.literals().map(from_literal).collect::<Option<_>>()?,
            _ if matches!(bits, 2..=8 | 16 | 32 | 64) => {
                let bytes = self.bytes()?;
                bytes.chunks(bits.div_ceil(8) as usize).map(|bytes| from_bits(word(bytes))).collect::<Option<_>>()?
            }
            _ => return None,
        };
        match values.as_slice() {
            [splat] => Some(vec![splat.clone(); count]),
            _ => (values.len() == count).then_some(values),
        }
    }

    pub(crate) fn small_ints(&self) -> Option<Vec<i64>> {
        let (bits, signed) = match *self.ty.element().kind() {
            TypeKind::Int { bits, signedness } => (bits, signedness != Signedness::Unsigned),
            TypeKind::Index => (64, true),
            _ => return None,
        };
        let spare = if signed { 64u32.saturating_sub(bits) } else { 0 };
        self.small(bits, |literal| literal.int(), |word| Some((word as i64) << spare >> spare))
    }

    pub(crate) fn small_floats(&self) -> Option<Vec<f64>> {
        match *self.ty.element().kind() {
            TypeKind::Float(kind) => {
                self.small(kind.bits(), |literal| literal.float(kind), |bits| float_from_bits(bits, kind))
            }
            _ => Some(self.small_ints()?.into_iter().map(|value| value as f64).collect()),
        }
    }
}

impl fmt::Display for Elements {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} : {}", self.text(), self.ty)
    }
}
