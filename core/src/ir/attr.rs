//! Attributes. The custom, generic and VHLO spellings of one attribute answer the `as_*` readers alike.

use std::fmt::{self, Write};
use std::sync::Arc;

use super::{AffineMap, Elements, SourceText, Type};

#[derive(Clone, Debug)]
pub enum Attr {
    Unit,
    Bool(bool),
    /// Unsigned values past `i64::MAX` wrap.
    Int(i64, Option<Type>),
    Float(f64, Option<Type>),
    /// Escapes are decoded, so the bytes need not be UTF-8.
    String(Arc<[u8]>),
    Type(Type),
    /// Without the `@`; a nested reference is `outer::inner`.
    Symbol(Arc<str>),
    /// The case of an enum, as a custom form gives it: `NE`.
    Enum(Arc<str>),
    Array(Arc<[Attr]>),
    /// The `[1, 2]` of a custom form.
    Ints(Arc<[i64]>),
    Dict(Arc<[NamedAttr]>),
    Elements(Arc<Elements>),
    /// An affine map or an integer set.
    Affine(Arc<AffineMap>),
    /// A dialect attribute of `key = value` pairs. Convolution dimensions become one too.
    Record(Arc<Record>),
    /// A value whose spelling also says of what kind it is. The `as_*` readers see through it.
    Qualified(Arc<Qualified>),
    /// Anything else, as balanced text.
    Opaque(Arc<str>),
    /// A constant in a dialect's own encoding, left in the source.
    Blob(SourceText),
}

#[derive(Clone, Debug)]
pub struct NamedAttr {
    pub name: Arc<str>,
    pub value: Attr,
}

#[derive(Clone, Debug)]
pub struct Record {
    /// Such as `stablehlo.dot`.
    pub(crate) name: Arc<str>,
    pub(crate) fields: Vec<NamedAttr>,
}

#[derive(Clone, Debug)]
pub struct Qualified {
    /// Such as `stablehlo.comparison_direction` for an enum's case, `array<i32>` for a list, or a string's type.
    pub(crate) qualifier: Box<str>,
    pub(crate) value: Attr,
}

impl NamedAttr {
    pub(crate) fn find<'a>(attrs: &'a [NamedAttr], name: &str) -> Option<&'a Attr> {
        attrs.iter().find(|attr| &*attr.name == name).map(|attr| &attr.value)
    }
}

impl From<AffineMap> for Attr {
    fn from(map: AffineMap) -> Self {
        Self::Affine(Arc::new(map))
    }
}

impl Attr {
    pub(crate) fn qualified(self, qualifier: impl Into<Box<str>>) -> Self {
        Self::Qualified(Arc::new(Qualified { qualifier: qualifier.into(), value: self }))
    }

    /// Without what a [`Qualified`] adds.
    pub(crate) fn bare(&self) -> &Self {
        match self {
            Self::Qualified(qualified) => qualified.value.bare(),
            other => other,
        }
    }

    pub fn as_int(&self) -> Option<i64> {
        match self.bare() {
            Self::Int(value, _) => Some(*value),
            Self::Bool(value) => Some(i64::from(*value)),
            _ => None,
        }
    }

    pub fn as_float(&self) -> Option<f64> {
        match self.bare() {
            Self::Float(value, _) => Some(*value),
            Self::Int(value, _) => Some(*value as f64),
            _ => None,
        }
    }

    /// A unit attribute is true by being there.
    pub(crate) fn as_bool(&self) -> Option<bool> {
        match self.bare() {
            Self::Unit => Some(true),
            other => other.as_int().map(|value| value != 0),
        }
    }

    /// A string that is valid UTF-8, an enum's case or a symbol's name.
    pub fn as_str(&self) -> Option<&str> {
        match self.bare() {
            Self::String(bytes) => str::from_utf8(bytes).ok(),
            Self::Enum(text) | Self::Symbol(text) => Some(text),
            _ => None,
        }
    }

    pub fn as_type(&self) -> Option<&Type> {
        match self.bare() {
            Self::Type(ty) => Some(ty),
            _ => None,
        }
    }

    pub fn as_array(&self) -> Option<&[Attr]> {
        match self.bare() {
            Self::Array(items) => Some(items),
            _ => None,
        }
    }

    pub(crate) fn as_affine(&self) -> Option<&AffineMap> {
        if let Self::Affine(map) = self { Some(map) } else { None }
    }

    pub fn as_elements(&self) -> Option<&Elements> {
        match self.bare() {
            Self::Elements(elements) => Some(elements),
            _ => None,
        }
    }

    /// Integers or booleans from any kind of list, or from a small dense tensor, flattened.
    pub fn as_ints(&self) -> Option<Vec<i64>> {
        match self.bare() {
            Self::Ints(values) => Some(values.to_vec()),
            Self::Array(items) => {
                let rows = items.iter().map(|item| item.as_int().map(|value| vec![value]).or_else(|| item.as_ints()));
                Some(rows.collect::<Option<Vec<_>>>()?.concat())
            }
            Self::Elements(elements) => elements.small_ints(),
            _ => None,
        }
    }

    /// Numbers from any kind of list, or from a small dense tensor, flattened.
    pub fn as_floats(&self) -> Option<Vec<f64>> {
        match self.bare() {
            Self::Ints(values) => Some(values.iter().map(|&value| value as f64).collect()),
            Self::Array(items) => items.iter().map(Self::as_float).collect(),
            Self::Elements(elements) => elements.small_floats(),
            _ => None,
        }
    }

    /// The entries of a dictionary or a record; empty for anything else.
    pub fn fields(&self) -> &[NamedAttr] {
        match self.bare() {
            Self::Dict(fields) => fields,
            Self::Record(record) => &record.fields,
            _ => &[],
        }
    }

    pub fn field(&self, name: &str) -> Option<&Attr> {
        NamedAttr::find(self.fields(), name)
    }

    /// Calls `visit` with each symbol that this attribute refers to, at any depth.
    pub(crate) fn visit_symbols<'a>(&'a self, visit: &mut impl FnMut(&'a str)) {
        match self.bare() {
            Self::Symbol(name) => visit(name),
            Self::Array(items) => items.iter().for_each(|item| item.visit_symbols(visit)),
            other => other.fields().iter().for_each(|field| field.value.visit_symbols(visit)),
        }
    }

    /// The attribute's text, cut to about `most` bytes with an ellipsis. Quick on huge constants.
    pub fn summary(&self, most: usize) -> String {
        struct Bounded(String, usize);
        impl Write for Bounded {
            fn write_str(&mut self, text: &str) -> fmt::Result {
                let room = self.1 - self.0.len();
                self.0.push_str(&text[..text.floor_char_boundary(room)]);
                if text.len() > room { Err(fmt::Error) } else { Ok(()) }
            }
        }
        let mut out = Bounded(String::new(), most);
        if write!(out, "{self}").is_err() {
            out.0.push('…');
        }
        out.0
    }
}

fn write_list<T: fmt::Display>(f: &mut fmt::Formatter<'_>, open: &str, items: &[T], close: &str) -> fmt::Result {
    f.write_str(open)?;
    for (index, item) in items.iter().enumerate() {
        f.write_str(if index == 0 { "" } else { ", " })?;
        item.fmt(f)?;
    }
    f.write_str(close)
}

fn write_string(f: &mut fmt::Formatter<'_>, bytes: &[u8]) -> fmt::Result {
    f.write_char('"')?;
    for chunk in bytes.utf8_chunks() {
        for character in chunk.valid().chars() {
            match character {
                '"' | '\\' => write!(f, "\\{character}")?,
                _ if character.is_ascii_control() => write!(f, "\\{:02X}", character as u32)?,
                _ => f.write_char(character)?,
            }
        }
        chunk.invalid().iter().try_for_each(|byte| write!(f, "\\{byte:02X}"))?;
    }
    f.write_char('"')
}

impl fmt::Display for NamedAttr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.value {
            Attr::Unit => f.write_str(&self.name),
            value => write!(f, "{} = ", self.name).and_then(|()| value.fmt(f)),
        }
    }
}

/// Writes the whole attribute, which for a constant may be hundreds of megabytes: see [`Attr::summary`].
/// With `{:#}`, qualifiers are written too.
impl fmt::Display for Attr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unit => f.write_str("unit"),
            Self::Bool(value) => write!(f, "{value}"),
            Self::Int(value, Some(ty)) if ty.text() != "i64" => write!(f, "{value} : {ty}"),
            Self::Int(value, _) => write!(f, "{value}"),
            Self::Float(value, Some(ty)) if ty.text() == "f32" => write!(f, "{:?} : f32", *value as f32),
            Self::Float(value, Some(ty)) if ty.text() != "f64" => write!(f, "{value:?} : {ty}"),
            Self::Float(value, _) => write!(f, "{value:?}"),
            Self::String(bytes) => write_string(f, bytes),
            Self::Type(ty) => write!(f, "{ty}"),
            Self::Symbol(name) => write!(f, "@{name}"),
            Self::Enum(text) | Self::Opaque(text) => f.write_str(text),
            Self::Blob(text) => f.write_str(text.as_str()),
            Self::Array(items) => write_list(f, "[", items, "]"),
            Self::Ints(values) => write_list(f, "[", values, "]"),
            Self::Dict(fields) => write_list(f, "{", fields, "}"),
            Self::Elements(elements) => write!(f, "{elements}"),
            Self::Affine(map) => write!(f, "{map}"),
            Self::Qualified(it) if f.alternate() => write!(f, "{:#} ({})", it.value, it.qualifier),
            Self::Qualified(it) => it.value.fmt(f),
            Self::Record(record) => write_list(f, &format!("#{}<", record.name), &record.fields, ">"),
        }
    }
}
