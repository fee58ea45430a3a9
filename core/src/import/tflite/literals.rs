//! A model's dictionaries, small tensors and custom options as attributes.

use crate::import::flexbuffer::FlexValue;
use crate::import::spelling::{identifier, joined, nested, quoted, single};
use crate::ir::Attr;

/// Sorted, as MLIR prints them. It allows no name twice, and none that is empty.
pub(super) fn dictionary<N: AsRef<[u8]>>(mut entries: Vec<(N, String)>) -> String {
    entries.sort_by(|a, b| a.0.as_ref().cmp(b.0.as_ref()));
    let mut repeats = 0;
    let entry = |(index, (name, value)): (usize, &(N, String))| {
        let is_repeat = index > 0 && entries[index - 1].0.as_ref() == name.as_ref();
        repeats = if is_repeat { repeats + 1 } else { 1 };
        let name = match is_repeat || name.as_ref().is_empty() {
            true => quoted(&[name.as_ref(), format!("#{repeats}").as_bytes()].concat()),
            false => identifier(name),
        };
        if value.is_empty() { name } else { format!("{name} = {value}") }
    };
    format!("{{{}}}", joined(entries.iter().enumerate().map(entry)))
}

/// `dense<…>` with all of a tensor's elements. Equal ones are given once.
pub(super) fn dense_literal(shape: &[i32], elements: &[String]) -> String {
    match elements {
        [first, rest @ ..] if rest.iter().all(|element| element == first) => format!("dense<{first}>"),
        _ => format!("dense<{}>", nested(elements, shape, ["[", "]"])),
    }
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
