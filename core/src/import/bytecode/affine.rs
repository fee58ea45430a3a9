//! Affine maps and sets, which MLIR wrote as text until version 23.

use super::decoder::{Decoder, Spelled};
use super::reader::ByteReader;
use super::{MOST_NESTING, too_deep, with_stack};
use crate::import::Damage;
use crate::import::spelling::joined;

/// `d0, d1`
fn variables(decoder: &mut Decoder, letter: char, count: u64) -> Result<String, Damage> {
    decoder.spend(count.saturating_mul("d1000000, ".len() as u64))?;
    Ok(joined((0..count).map(|index| format!("{letter}{index}"))))
}

/// `(d0, d1)[s0]`
fn domain(decoder: &mut Decoder, dimensions: u64, symbols: u64) -> Result<String, Damage> {
    let dimensions = format!("({})", variables(decoder, 'd', dimensions)?);
    Ok(if symbols == 0 { dimensions } else { format!("{dimensions}[{}]", variables(decoder, 's', symbols)?) })
}

/// An operator comes before its operands.
fn write_expression(text: &mut String, reader: &mut ByteReader, depth: usize) -> Result<(), Damage> {
    match reader.varint()? {
        0 => *text += &format!("d{}", reader.varint()?),
        1 => *text += &format!("s{}", reader.varint()?),
        2 => *text += &reader.signed()?.to_string(),
        _ if depth == MOST_NESTING => return Err(too_deep(*reader)),
        code => {
            let operator = reader.pick(&[" + ", " * ", " mod ", " floordiv ", " ceildiv "], code - 3, "operator")?;
            let [open, close] = if depth == 0 { ["", ""] } else { ["(", ")"] };
            for before in [open, operator] {
                *text += before;
                with_stack(|| write_expression(text, reader, depth + 1))?;
            }
            *text += close;
        }
    }
    Ok(())
}

fn expression(reader: &mut ByteReader) -> Result<String, Damage> {
    let mut text = String::new();
    write_expression(&mut text, reader, 0).map(|()| text)
}

/// The identity, a permutation, a choice of dimensions, or any other.
pub(super) fn map<'a>(decoder: &mut Decoder, reader: &mut ByteReader) -> Result<Spelled<'a>, Damage> {
    let header = reader.varint()?;
    let dimensions = header >> 2;
    let dimension = |reader: &mut ByteReader| reader.varint().map(|index| format!("d{index}"));
    let (symbols, results) = match header & 3 {
        0 => (0, variables(decoder, 'd', dimensions)?),
        1 => (0, joined((0..dimensions).map(|_| dimension(reader)).collect::<Result<Vec<_>, _>>()?)),
        2 => (0, joined(reader.list(dimension)?)),
        _ => (reader.varint()?, joined(reader.list(expression)?)),
    };
    Ok(Spelled::plain(format!("affine_map<{} -> ({results})>", domain(decoder, dimensions, symbols)?)))
}

pub(super) fn set<'a>(decoder: &mut Decoder, reader: &mut ByteReader) -> Result<Spelled<'a>, Damage> {
    let domain = domain(decoder, reader.varint()?, reader.varint()?)?;
    let mut constraints = reader.list(expression)?;
    for constraint in &mut constraints {
        *constraint += if reader.boolean()? { " == 0" } else { " >= 0" };
    }
    Ok(Spelled::plain(format!("affine_set<{domain} : ({})>", joined(constraints))))
}
