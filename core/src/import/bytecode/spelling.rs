//! How MLIR spells lists, names and numbers.

use std::fmt::{Display, Write};

use crate::ir::FloatKind;

/// How bytecode encodes a size that is not known.
const DYNAMIC: i64 = i64::MIN;

pub(super) fn joined(items: impl IntoIterator<Item: Display>) -> String {
    let mut text = String::new();
    for (index, item) in items.into_iter().enumerate() {
        let _ = write!(text, "{}{item}", if index == 0 { "" } else { ", " });
    }
    text
}

/// A string literal as the name of an attribute or a symbol, which needs no quotes if it is an identifier.
pub(super) fn name(literal: &str) -> &str {
    let inside = literal.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(literal);
    let is_identifier = inside.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && inside.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_$.".contains(&byte));
    if is_identifier { inside } else { literal }
}

/// An entry of a dictionary.
pub(super) fn named(name: &str, value: &str) -> String {
    if value == "unit" { name.into() } else { format!("{name} = {value}") }
}

pub(super) fn size(size: i64) -> String {
    if size == DYNAMIC { "?".into() } else { size.to_string() }
}

/// `2x?x`. Before 2023 a dynamic size was -1.
pub(super) fn sizes(shape: &[i64]) -> String {
    shape.iter().map(|&found| size(if found < 0 { DYNAMIC } else { found }) + "x").collect()
}

/// `(inputs) -> results`
pub(super) fn signature(inputs: &[impl Display], results: &[impl Display]) -> String {
    let spelled = joined(results);
    let is_bare = results.len() == 1 && !spelled.starts_with('(');
    if is_bare { format!("({}) -> {spelled}", joined(inputs)) } else { format!("({}) -> ({spelled})", joined(inputs)) }
}

/// Items in row-major order as lists within lists. There are as many as the shape holds, and one at least.
pub(super) fn nested(items: &[String], shape: &[i64], [open, close]: [&str; 2]) -> String {
    let mut steps: Vec<usize> = Vec::new();
    for &size in shape.iter().rev() {
        steps.push(steps.last().unwrap_or(&1) * size as usize);
    }
    let lists_at = |index: usize| steps.iter().take_while(|&&step| index.is_multiple_of(step)).count();
    let item = |(index, item)| format!("{}{item}{}", open.repeat(lists_at(index)), close.repeat(lists_at(index + 1)));
    joined(items.iter().enumerate().map(item))
}

/// The fewest digits that give these bits back, or else the bits themselves.
pub(super) fn float(kind: FloatKind, bits: u64) -> String {
    let single = match kind {
        FloatKind::F64 => return double(f64::from_bits(bits)),
        FloatKind::F32 => f32::from_bits(bits as u32),
        FloatKind::F16 => half::f16::from_bits(bits as u16).to_f32(),
        FloatKind::BF16 => half::bf16::from_bits(bits as u16).to_f32(),
        _ => f32::NAN,
    };
    if !single.is_finite() {
        return format!("0x{bits:X}");
    }
    // MLIR reads a double and rounds again, which the shortest digits of a single do not always survive.
    let shortest = format!("{single:?}");
    let survives = shortest.parse().is_ok_and(|read: f64| read as f32 == single);
    if survives { with_point(shortest) } else { double(single.into()) }
}

pub(super) fn double(value: f64) -> String {
    if value.is_finite() { with_point(format!("{value:?}")) } else { format!("0x{:X}", value.to_bits()) }
}

fn with_point(digits: String) -> String {
    if digits.contains('.') { digits } else { digits.replace('e', ".0e") }
}
