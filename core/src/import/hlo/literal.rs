//! The values of a constant, respelled for MLIR. No float is parsed to be printed again, so none can change.

use std::fmt::Write;

use super::scanner::{HloFault, MOST_DEPTH, Scanned, Scanner};
use super::shape::{HloArray, HloShape, Primitive};
use crate::ir::FloatKind;

pub(super) const ELIDED: &str = "dense_resource<__elided__>";

/// An attribute without its type for each array of the shape.
pub(super) fn read(scanner: &mut Scanner, shape: &HloShape, out: &mut Vec<String>) -> Scanned<()> {
    if scanner.eat("{...}") || scanner.eat("...") {
        out.extend(shape.arrays().iter().map(|_| ELIDED.to_owned()));
        return Ok(());
    }
    let HloShape::Array(array) = shape else {
        scanner.expect("(")?;
        for (index, element) in shape.elements().iter().enumerate() {
            if index > 0 {
                scanner.expect(",")?;
            }
            skip_shape(scanner)?;
            read(scanner, element, out)?;
        }
        return scanner.expect(")");
    };
    let sizes = array.sizes().filter(|sizes| sizes.len() <= MOST_DEPTH && !array.ty.contains('?'));
    let sizes = sizes
        .ok_or_else(|| scanner.fault(format!("a constant needs fixed sizes, up to a limit of {MOST_DEPTH} axes")))?;
    let mut text = String::from("dense<");
    rows(scanner, array, if scanner.sees("{") { &sizes } else { &[] }, &mut text)?;
    if sizes.contains(&0) {
        text.truncate("dense<".len());
    }
    out.push(text + ">");
    Ok(())
}

/// Within a tuple, each array may have its shape before it.
fn skip_shape(scanner: &mut Scanner) -> Scanned<()> {
    if scanner.attempt(|scanner| scanner.name().ok().filter(|_| scanner.touches("["))).is_some() {
        scanner.balanced()?;
        if scanner.touches("{") {
            scanner.balanced()?;
        }
    }
    Ok(())
}

fn rows(scanner: &mut Scanner, array: &HloArray, sizes: &[i64], out: &mut String) -> Scanned<()> {
    let Some((&size, inner)) = sizes.split_first() else { return scalar(scanner, array.element, out) };
    let start = scanner.start();
    scanner.expect("{")?;
    out.push('[');
    let mut count = 0;
    while !scanner.eat("}") {
        if count > 0 {
            out.push_str(", ");
        }
        rows(scanner, array, inner, out)?;
        scanner.eat(",");
        count += 1;
    }
    out.push(']');
    if count == size {
        Ok(())
    } else {
        Err(HloFault::new(start, format!("this list has {count} items, but the shape says {size}")))
    }
}

fn scalar(scanner: &mut Scanner, element: Primitive, out: &mut String) -> Scanned<()> {
    if let Primitive::Complex(kind) = element {
        for (token, is_number_next) in [("(", true), (",", true), (")", false)] {
            scanner.expect(token)?;
            out.push_str(token);
            if is_number_next {
                scalar(scanner, Primitive::Float(kind), out)?;
            }
        }
        return Ok(());
    }
    let spelled = scanner.attempt(|scanner| {
        let word = scanner.take_while(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'-' | b'.'));
        let within = |range: std::ops::Range<i128>| word.parse().ok().filter(|value| range.contains(value));
        match (element, word) {
            (Primitive::Pred, "true" | "1") => out.push_str("true"),
            (Primitive::Pred, "false" | "0") => out.push_str("false"),
            (Primitive::Signed(bits), _) => write!(out, "{}", within(-1 << (bits - 1)..1 << (bits - 1))?).ok()?,
            (Primitive::Unsigned(bits), _) => write!(out, "{}", within(0..1 << bits)?).ok()?,
            (Primitive::Float(kind), "inf" | "-inf" | "nan" | "-nan") => {
                let payload = scanner.attempt(|scanner| {
                    let digits = scanner.eat("(0x").then(|| scanner.take_while(|byte| byte.is_ascii_hexdigit()))?;
                    u64::from_str_radix(digits, 16).ok().filter(|_| scanner.eat(")"))
                });
                write!(out, "0x{:X}", special_bits(kind, word, payload)?).ok()?;
            }
            (Primitive::Float(_), _) => decimal(word, out)?,
            _ => return None,
        }
        Some(())
    });
    spelled.ok_or_else(|| scanner.expected(&format!("a value of type {element}")))
}

/// MLIR wants a digit and a point in every float.
pub(super) fn decimal(word: &str, out: &mut String) -> Option<()> {
    let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
    let (sign, rest) = word.split_at(usize::from(word.starts_with('-')));
    let (whole, rest) = rest.split_at(digits(rest));
    let rest = rest.strip_prefix('.').unwrap_or(rest);
    let (fraction, exponent) = rest.split_at(digits(rest));
    let power = exponent.strip_prefix(['e', 'E']).map(|power| power.strip_prefix(['+', '-']).unwrap_or(power));
    let has_power = power.is_some_and(|power| !power.is_empty() && digits(power) == power.len());
    let [before, after] = [whole, fraction].map(|part| if part.is_empty() { "0" } else { part });
    let is_number = whole.len() + fraction.len() > 0 && (exponent.is_empty() || has_power);
    is_number.then(|| out.extend([sign, before, ".", after, exponent]))
}

/// The bits of an infinity or a NaN, where the type has one.
fn special_bits(kind: FloatKind, word: &str, payload: Option<u64>) -> Option<u64> {
    let sign = u64::from(word.starts_with('-')) << (kind.bits() - 1);
    let is_nan = word.ends_with("nan");
    let mantissa_bits = match kind {
        FloatKind::F64 => 52,
        FloatKind::F32 => 23,
        FloatKind::F16 => 10,
        FloatKind::BF16 => 7,
        FloatKind::F8E3M4 => 4,
        FloatKind::F8E4M3 => 3,
        FloatKind::F8E5M2 => 2,
        FloatKind::F8E4M3FN => return is_nan.then_some(sign | 0x7F),
        FloatKind::F8E8M0FNU => return is_nan.then_some(0xFF),
        FloatKind::F8E4M3FNUZ | FloatKind::F8E4M3B11FNUZ | FloatKind::F8E5M2FNUZ => return is_nan.then_some(0x80),
        _ => return None,
    };
    let infinity = (1 << (kind.bits() - 1)) - (1 << mantissa_bits);
    let mantissa = if is_nan { payload.unwrap_or(1 << (mantissa_bits - 1)) } else { 0 };
    (mantissa < 1 << mantissa_bits && is_nan == (mantissa > 0)).then_some(sign | infinity | mantissa)
}
