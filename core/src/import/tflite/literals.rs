//! Numbers, lists, symbols and dictionaries as MLIR spells them.

use std::fmt::{Display, Write};

use crate::import::flexbuffer::FlexValue;
use crate::import::printout::quoted;
use crate::ir::Attr;

pub(super) fn joined<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    let mut text = String::new();
    for (index, item) in items.into_iter().enumerate() {
        let _ = write!(text, "{}{item}", if index == 0 { "" } else { ", " });
    }
    text
}

/// Rust leaves the point out of `1e-7`, and MLIR needs it.
fn with_point(digits: String) -> String {
    if digits.contains('.') { digits } else { digits.replace('e', ".0e") }
}

pub(super) fn single(value: f32) -> String {
    if value.is_finite() { with_point(format!("{value:?}")) } else { format!("0x{:08X}", value.to_bits()) }
}

pub(super) fn double(value: f64) -> String {
    if value.is_finite() { with_point(format!("{value:?}")) } else { format!("0x{:016X}", value.to_bits()) }
}

/// The name of a symbol or of an attribute, in quotes only if it needs them.
pub(super) fn identifier(name: &[u8]) -> String {
    let is_bare = name.first().is_some_and(|first| first.is_ascii_alphabetic() || *first == b'_')
        && name.iter().all(|byte| byte.is_ascii_alphanumeric() || b"_.$".contains(byte));
    if is_bare { String::from_utf8_lossy(name).into_owned() } else { quoted(name) }
}

/// Sorted, as MLIR prints them. It allows no name twice, and none that is empty.
pub(super) fn dictionary<N: AsRef<[u8]>>(mut entries: Vec<(N, String)>) -> String {
    entries.sort_by(|a, b| a.0.as_ref().cmp(b.0.as_ref()));
    let mut repeats = 0;
    let entry = |(index, (name, value)): (usize, &(N, String))| {
        let is_repeat = index > 0 && entries[index - 1].0.as_ref() == name.as_ref();
        repeats = if is_repeat { repeats + 1 } else { 1 };
        let name = match is_repeat || name.as_ref().is_empty() {
            true => quoted(&[name.as_ref(), format!("#{repeats}").as_bytes()].concat()),
            false => identifier(name.as_ref()),
        };
        if value.is_empty() { name } else { format!("{name} = {value}") }
    };
    format!("{{{}}}", joined(entries.iter().enumerate().map(entry)))
}

/// Brackets the elements of a tensor, of which there is at least one. Equal ones are given once.
pub(super) fn nested(shape: &[i32], mut elements: Vec<String>) -> String {
    if elements.iter().all(|element| *element == elements[0]) {
        return elements.swap_remove(0);
    }
    for &size in shape.iter().rev() {
        elements = elements.chunks(size as usize).map(|row| format!("[{}]", row.join(", "))).collect();
    }
    elements.swap_remove(0)
}

pub(super) fn flex_attribute(value: &FlexValue) -> String {
    match value {
        FlexValue::Null => "unit".into(),
        FlexValue::Bool(flag) => flag.to_string(),
        FlexValue::Int(number) => format!("{number} : i64"),
        FlexValue::Float(number) => format!("{} : f32", single(*number as f32)),
        FlexValue::Bytes(bytes) => quoted(bytes),
        FlexValue::List(items) => format!("[{}]", joined(items.iter().map(flex_attribute))),
        FlexValue::Map(entries) => dictionary(entries.iter().map(|(key, item)| (key, flex_attribute(item))).collect()),
    }
}

/// One of a Flex op's `NodeDef`.
pub(super) fn node_attribute(attr: &Attr) -> String {
    match attr {
        Attr::String(bytes) => quoted(bytes),
        Attr::Float(number, _) => format!("{} : f32", single(*number as f32)),
        Attr::Array(items) => format!("[{}]", joined(items.iter().map(node_attribute))),
        other => other.to_string(),
    }
}
