//! The little of Protocol Buffers that attributes need: messages of integers, a node's attributes, and a tensor in
//! the text format.

use super::operands::*;
use crate::ir::NamedAttr;

fn varint(bytes: &mut &[u8]) -> Option<u64> {
    let digits = bytes.split_off(..=bytes.iter().take(10).position(|&byte| byte < 0x80)?)?;
    Some(digits.iter().rev().fold(0, |value, &digit| value << 7 | u64::from(digit & 0x7f)))
}

/// A field's value as it is encoded.
#[derive(Clone, Copy)]
enum Wire<'a> {
    Varint(u64),
    /// A string, a message, a packed list or a number of fixed width.
    Bytes(&'a [u8]),
}

impl<'a> Wire<'a> {
    fn bytes(self) -> Option<&'a [u8]> {
        if let Self::Bytes(bytes) = self { Some(bytes) } else { None }
    }

    /// One integer, or a packed list of them.
    fn ints(self) -> Option<Vec<i64>> {
        match self {
            Self::Varint(value) => Some(vec![value as i64]),
            Self::Bytes(mut packed) => {
                std::iter::from_fn(|| (!packed.is_empty()).then(|| Some(varint(&mut packed)? as i64))).collect()
            }
        }
    }
}

/// Each field of a message, with its number.
fn fields(mut bytes: &[u8]) -> Option<Vec<(u64, Wire<'_>)>> {
    let mut fields = Vec::new();
    while !bytes.is_empty() {
        let key = varint(&mut bytes)?;
        let len = match key & 7 {
            0 => {
                fields.push((key >> 3, Wire::Varint(varint(&mut bytes)?)));
                continue;
            }
            1 => 8,
            2 => varint(&mut bytes)? as usize,
            5 => 4,
            _ => return None,
        };
        fields.push((key >> 3, Wire::Bytes(bytes.split_off(..len)?)));
    }
    Some(fields)
}

/// A message whose fields are all integers or lists of them.
pub(super) struct Numbers(Vec<(u64, i64)>);

impl Numbers {
    pub(super) fn of(cx: &Cx, attribute: &str) -> Result<Self> {
        let read = if let Attr::String(bytes) = cx.attr(attribute)? { Self::read(bytes) } else { None };
        read.ok_or_else(|| invalid!("the attribute `{attribute}` is not a serialized message of integers"))
    }

    fn read(bytes: &[u8]) -> Option<Self> {
        let mut numbers = Vec::new();
        for (field, value) in fields(bytes)? {
            numbers.extend(value.ints()?.into_iter().map(|number| (field, number)));
        }
        Some(Self(numbers))
    }

    pub(super) fn list(&self, field: u64) -> Vec<i64> {
        self.0.iter().filter(|entry| entry.0 == field).map(|entry| entry.1).collect()
    }

    /// A field that is left out is zero.
    pub(super) fn one(&self, field: u64) -> i64 {
        self.list(field).pop().unwrap_or(0)
    }
}

/// The attributes of a `NodeDef`, but for its types, which an op reads from its results. `None` if it is damaged,
/// or holds a tensor or a function.
pub(in crate::dialects) fn node_attributes(node: &[u8]) -> Option<Vec<NamedAttr>> {
    const ATTRIBUTE: u64 = 5;
    const LIST: u64 = 1;
    let mut attrs = Vec::new();
    for (_, entry) in fields(node)?.into_iter().filter(|field| field.0 == ATTRIBUTE) {
        let [(1, name), (2, value)] = fields(entry.bytes()?)?[..] else { return None };
        let name = str::from_utf8(name.bytes()?).ok()?;
        let value = match fields(value.bytes()?)?[..] {
            _ if name.starts_with('_') => None,
            [(LIST, list)] => {
                let items: Option<Vec<_>> = fields(list.bytes()?)?.into_iter().map(attribute_items).collect();
                Some(Attr::Array(items?.concat().into()))
            }
            [only] => attribute_items(only)?.pop(),
            _ => return None,
        };
        attrs.extend(value.map(|value| NamedAttr { name: name.into(), value }));
    }
    Some(attrs)
}

/// What one field of an `AttrValue`, or of its list, holds.
fn attribute_items((field, value): (u64, Wire)) -> Option<Vec<Attr>> {
    let float = |&bytes| Attr::Float(f32::from_le_bytes(bytes).into(), None);
    Some(match field {
        2 => vec![Attr::String(value.bytes()?.into())],
        3 => value.ints()?.into_iter().map(|number| Attr::Int(number, None)).collect(),
        4 => value.bytes()?.as_chunks().0.iter().map(float).collect(),
        5 => value.ints()?.into_iter().map(|flag| Attr::Bool(flag != 0)).collect(),
        6 => Vec::new(),
        7 => vec![Attr::Opaque(format!("#tf_type.shape<{}>", shape_sizes(value.bytes()?)?).into())],
        _ => return None,
    })
}

/// A `TensorShapeProto` as the IR spells it.
fn shape_sizes(shape: &[u8]) -> Option<String> {
    let size = |(field, value): (u64, Wire)| match (field, value) {
        (2, Wire::Bytes(dimension)) => Some(match Numbers::read(dimension)?.one(1) {
            ..0 => "?".into(),
            size => size.to_string(),
        }),
        (3, _) => Some("*".into()),
        _ => None,
    };
    Some(fields(shape)?.into_iter().map(size).collect::<Option<Vec<String>>>()?.join("x"))
}

/// The bytes that an attribute's text has as `"0x…"`.
pub(in crate::dialects) fn hex_bytes(attribute: &str) -> Option<Vec<u8>> {
    let hex = attribute.split_once("\"0x")?.1.split('"').next()?;
    let mut bytes = vec![0; hex.len() / 2];
    faster_hex::hex_decode(hex.as_bytes(), &mut bytes).is_ok().then_some(bytes)
}

/// The bytes of a C string literal, up to its closing quote.
fn unescaped(mut text: &[u8]) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    loop {
        let digits = text.iter().skip(1).take(3).take_while(|digit| matches!(digit, b'0'..=b'7')).count();
        let (byte, len) = match *text {
            [b'"', ..] => return Some(bytes),
            [b'\\', ..] if digits > 0 => {
                (u8::from_str_radix(str::from_utf8(&text[1..=digits]).ok()?, 8).ok()?, digits + 1)
            }
            [b'\\', b'n', ..] => (b'\n', 2),
            [b'\\', b'r', ..] => (b'\r', 2),
            [b'\\', b't', ..] => (b'\t', 2),
            [b'\\', byte @ (b'\\' | b'"' | b'\''), ..] => (byte, 2),
            [] | [b'\\', ..] => return None,
            [byte, ..] => (byte, 1),
        };
        bytes.push(byte);
        text = &text[len..];
    }
}

/// Decodes `#tf_type<tensor_proto : "0x…">`, which is how `qint8` weights are printed. `None` for any other
/// encoding, or for contents that do not fill the shape.
pub(super) fn tensor(attribute: &str, dtype: DType, shape: &[usize]) -> Result<Option<Tensor>> {
    let text = hex_bytes(attribute).and_then(|text| String::from_utf8(text).ok());
    let Some(text) = text.filter(|text| text.starts_with("tftensor$")) else { return Ok(None) };
    let (len, width) = (room_for(shape, dtype)?, dtype.bits() as usize / 8);
    if let Some((_, content)) = text.split_once("tensor_content: \"") {
        let Some(bytes) = unescaped(content.as_bytes()).filter(|bytes| width > 0 && bytes.len() == len * width) else {
            return Ok(None);
        };
        return kernels::bitcast(&Tensor::new(DType::U8, &[len, width], bytes)?, dtype)?.reshaped(shape).map(Some);
    }
    // A list that is short repeats its last value.
    let listed = text.split("int_val:").skip(1).map(|rest| rest.split_whitespace().next()?.parse().ok());
    match listed.collect::<Option<Vec<i64>>>() {
        Some(mut values) if let Some(&last) = values.last() => {
            values.resize(len, last);
            Tensor::from_ints(dtype, shape, &values).map(Some)
        }
        _ => Ok(None),
    }
}
