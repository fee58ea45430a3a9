//! Types, numbers and names, spelled short enough for a box.

use std::fmt::Write;

use crate::ir::{DYNAMIC, QuantType, Type, TypeKind, Value};

/// A type as an edge shows it: `1×8×8×3 i8`.
pub fn short_type(ty: &Type) -> String {
    let Some(shaped) = ty.shaped() else { return shorten(&storage_name(ty), 32) };
    let mut text = String::new();
    match &shaped.shape {
        None => text.push_str("* "),
        Some(shape) => {
            for (index, &size) in shape.iter().enumerate() {
                let _ = if size == DYNAMIC { write!(text, "?") } else { write!(text, "{size}") };
                text.push(if index + 1 == shape.len() { ' ' } else { '×' });
            }
        }
    }
    let is_memory = matches!(ty.kind(), TypeKind::MemRef(_));
    shorten(&format!("{}{text}{}", if is_memory { "memref " } else { "" }, storage_name(&shaped.element)), 36)
}

/// [`short_type`] of a value, marked if the text does not say it for certain.
pub fn value_type(value: Value<'_>) -> String {
    short_type(value.ty()) + if value.has_guessed_type() { " (guessed)" } else { "" }
}

/// A buffer's name and what it holds: `%alloc: 2×8 f32`.
pub(crate) fn buffer_label(buffer: Value<'_>) -> String {
    format!("%{}: {}", shorten(&buffer.name(), 20), value_type(buffer).trim_start_matches("memref "))
}

/// What an element is stored as.
pub(crate) fn storage_name(element: &Type) -> String {
    match element.kind() {
        TypeKind::Quant(QuantType::Uniform(uniform)) => uniform.storage.name.to_string(),
        TypeKind::Quant(QuantType::Any { storage, .. }) => storage.name.to_string(),
        TypeKind::Quant(QuantType::Calibrated { expressed, .. }) | TypeKind::Float(expressed) => {
            expressed.name().into()
        }
        TypeKind::Tuple(items) => format!("tuple of {}", items.len()),
        TypeKind::Function { .. } => "function".into(),
        TypeKind::Dialect { name, parameters } => {
            let name = name.rsplit('.').next().unwrap_or(name);
            match parameters.as_slice() {
                [inner] if inner.element().dialect_name().is_none() => format!("{name}<{}>", short_type(inner)),
                _ => format!("{name}{}", shorten(element.text().find('<').map_or("", |at| &element.text()[at..]), 24)),
            }
        }
        _ => shorten(element.text().trim_start_matches("!vhlo.").trim_end_matches("_v1"), 32),
    }
}

/// At most `most` characters, cut in the middle, with nothing that would move or hide other text.
pub(crate) fn shorten(text: &str, most: usize) -> String {
    let is_unsafe = |c: char| {
        c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
    };
    if text.chars().nth(most).is_none() {
        return text.replace(is_unsafe, "\u{fffd}");
    }
    let tail = (most / 3).max(1);
    let tail_start = text.char_indices().nth_back(tail - 1).map_or(0, |(at, _)| at);
    let head: String = text.chars().take(most.saturating_sub(tail + 1)).collect();
    format!("{head}…{}", &text[tail_start..]).replace(is_unsafe, "\u{fffd}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_keep_three_digits() {
        let numbers = [0.0, 6.0, -128.0, 0.0235294, 9.999, 1.5e-4, 1e9, f64::NEG_INFINITY];
        assert_eq!(
            numbers.map(crate::wording::short_number),
            ["0", "6", "−128", "0.0235", "10", "1.5e−4", "1e9", "−∞"]
        );
    }

    #[test]
    fn long_and_unsafe_text_is_tamed() {
        assert_eq!(shorten("abcdefghijkl", 9), "abcde…jkl");
        assert_eq!(shorten("a\u{1b}[2J\u{202e}", 9), "a\u{fffd}[2J\u{fffd}");
    }
}
