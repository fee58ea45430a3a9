//! How MLIR spells lists, names and numbers, whatever format they were read from.

use std::fmt::{Display, Write};

use crate::ir::FloatKind;

pub(super) fn joined(items: impl IntoIterator<Item: Display>) -> String {
    let mut text = String::new();
    for (index, item) in items.into_iter().enumerate() {
        let _ = write!(text, "{}{item}", if index == 0 { "" } else { ", " });
    }
    text
}

/// An MLIR string literal. Whatever could end it, or would not be seen, is escaped.
pub(super) fn quoted(bytes: &[u8]) -> String {
    let mut literal = String::from('"');
    let escape = |literal: &mut String, bytes: &[u8]| bytes.iter().for_each(|byte| _ = write!(literal, "\\{byte:02X}"));
    for chunk in bytes.utf8_chunks() {
        for character in chunk.valid().chars() {
            match character {
                '"' | '\\' => escape(&mut literal, &[character as u8]),
                ' '..='~' => literal.push(character),
                _ if character.is_alphanumeric() => literal.push(character),
                _ => escape(&mut literal, character.encode_utf8(&mut [0; 4]).as_bytes()),
            }
        }
        escape(&mut literal, chunk.invalid());
    }
    literal + "\""
}

/// A string literal as the name of an attribute or a symbol, which needs no quotes if it is an identifier.
pub(super) fn name(literal: &str) -> &str {
    let inside = literal.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(literal);
    let is_identifier = inside.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && inside.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_$.".contains(&byte));
    if is_identifier { inside } else { literal }
}

/// The same for a name that is not yet a literal.
pub(super) fn identifier(bytes: impl AsRef<[u8]>) -> String {
    name(&quoted(bytes.as_ref())).into()
}

pub(super) fn symbol(name: &str) -> String {
    format!("@{}", identifier(name))
}

/// An entry of a dictionary.
pub(super) fn named(name: &str, value: &str) -> String {
    if value == "unit" { name.into() } else { format!("{name} = {value}") }
}

/// `(inputs) -> results`
pub(super) fn signature(inputs: &[impl Display], results: &[impl Display]) -> String {
    let spelled = joined(results);
    let is_bare = results.len() == 1 && !spelled.starts_with('(');
    if is_bare { format!("({}) -> {spelled}", joined(inputs)) } else { format!("({}) -> ({spelled})", joined(inputs)) }
}

/// `array<i64: 1, 2>`
pub(super) fn dense_array(element: &str, items: impl IntoIterator<Item: Display>) -> String {
    let items = joined(items);
    format!("array<{element}{}{items}>", if items.is_empty() { "" } else { ": " })
}

/// Says how many lists of a shape open before the item at a row-major index. As many close after the item before it.
pub(super) fn lists_opening(sizes: impl DoubleEndedIterator<Item = i64>) -> impl Fn(u64) -> usize {
    let grow = |step: &mut u64, size: i64| {
        *step = step.saturating_mul(size.max(1) as u64);
        Some(*step)
    };
    let steps: Vec<u64> = sizes.rev().scan(1, grow).collect();
    move |index| steps.iter().take_while(|&&step| index.is_multiple_of(step)).count()
}

/// Items in row-major order as lists within lists. There are as many as the shape holds.
pub(super) fn nested(items: &[impl Display], shape: &[impl Copy + Into<i64>], [open, close]: [&str; 2]) -> String {
    let lists_at = lists_opening(shape.iter().map(|&size| size.into()));
    let item = |(index, item)| format!("{}{item}{}", open.repeat(lists_at(index)), close.repeat(lists_at(index + 1)));
    joined((0..).zip(items).map(item))
}

/// `dense<[[1, 2]]> : tensor<1x2xi64>`
pub(super) fn dense(items: &[impl Display], shape: &[usize], element: &str) -> String {
    let shape: Vec<i64> = shape.iter().map(|&size| size as i64).collect();
    format!("dense<{}> : tensor<{}{element}>", nested(items, &shape, ["[", "]"]), sizes(&shape))
}

/// `2x?x`, where a negative size is one that is not known.
pub(super) fn sizes(shape: &[impl Copy + Into<i64>]) -> String {
    shape
        .iter()
        .map(|&size| size.into())
        .map(|size: i64| if size < 0 { "?x".into() } else { format!("{size}x") })
        .collect()
}

/// The fewest digits that give these bits back, or else the bits themselves.
pub(super) fn float(kind: FloatKind, bits: u64) -> String {
    let value = match kind {
        FloatKind::F64 => return double(f64::from_bits(bits)),
        FloatKind::F32 => f32::from_bits(bits as u32),
        FloatKind::F16 => half::f16::from_bits(bits as u16).to_f32(),
        FloatKind::BF16 => half::bf16::from_bits(bits as u16).to_f32(),
        _ => f32::NAN,
    };
    if !value.is_finite() {
        return format!("0x{bits:X}");
    }
    // MLIR reads a double and rounds again, which the shortest digits of a single do not always survive.
    let shortest = format!("{value:?}");
    let survives = shortest.parse().is_ok_and(|read: f64| read as f32 == value);
    if survives { with_point(shortest) } else { double(value.into()) }
}

pub(super) fn single(value: f32) -> String {
    float(FloatKind::F32, value.to_bits().into())
}

pub(super) fn double(value: f64) -> String {
    if value.is_finite() { with_point(format!("{value:?}")) } else { format!("0x{:X}", value.to_bits()) }
}

/// Rust leaves the point out of `1e-7`, and MLIR needs it.
fn with_point(digits: String) -> String {
    if digits.contains('.') { digits } else { digits.replace('e', ".0e") }
}
