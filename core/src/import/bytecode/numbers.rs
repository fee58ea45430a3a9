//! Numbers, alone and in tensors. The builtin dialect and VHLO encode them alike.

use super::decoder::{Decoded, Decoder, Meaning, Spelled, unknown};
use super::reader::ByteReader;
use crate::import::{little_endian, spelling};
use crate::ir::FloatKind;
use crate::source::Packing;

/// A tensor with more elements stays in the file.
const MOST_PRINTED: u64 = 64;
/// The same for 64-bit integers, of which lists such as `replica_groups` are made. Those cannot be resources.
const MOST_PRINTED_INDICES: u64 = 1 << 14;

#[derive(Clone, Copy, PartialEq)]
enum NumberType {
    Integer { bits: u32, is_unsigned: bool },
    Float(FloatKind),
}

impl NumberType {
    fn of(ty: &Spelled) -> Decoded<Self> {
        match ty.meaning {
            Meaning::IntegerType { bits, is_unsigned } => Ok(Self::Integer { bits, is_unsigned }),
            Meaning::FloatType(kind) => Ok(Self::Float(kind)),
            _ => Err(unknown(format_args!("a number of type {:.80}", ty.text))),
        }
    }

    fn bits(self) -> u32 {
        match self {
            Self::Integer { bits, .. } => bits,
            Self::Float(kind) => kind.bits(),
        }
    }

    fn bytes(self) -> u64 {
        self.bits().div_ceil(8).max(1).into()
    }

    fn integer(self, word: u64) -> i64 {
        let spare = 64 - self.bits().clamp(1, 64);
        match self {
            Self::Integer { bits: 2.., is_unsigned: false } => (word << spare) as i64 >> spare,
            _ => (word << spare >> spare) as i64,
        }
    }

    /// Spells little-endian bytes.
    fn literal(self, bytes: &[u8]) -> String {
        if bytes.len() > 8 {
            return bytes.iter().rev().fold("0x".into(), |text, byte| text + &format!("{byte:02X}"));
        }
        let word = little_endian(bytes);
        match self {
            Self::Float(kind) => spelling::float(kind, word),
            Self::Integer { bits: 1, .. } => (word & 1 == 1).to_string(),
            Self::Integer { is_unsigned: true, .. } => (self.integer(word) as u64).to_string(),
            Self::Integer { .. } => self.integer(word).to_string(),
        }
    }
}

/// An integer or a float, after its type.
pub(super) fn scalar<'a>(decoder: &mut Decoder<'a>, reader: &mut ByteReader) -> Decoded<Spelled<'a>> {
    let ty = decoder.next_type(reader)?;
    let number = NumberType::of(&ty)?;
    let words = match number.bits() {
        ..=8 => vec![reader.byte()?.into()],
        9..=64 => vec![reader.signed()?],
        _ => reader.signed_list()?,
    };
    let word = words.first().map_or(0, |&word| word as u64);
    let literal = match number.bits() {
        ..=64 => number.literal(&word.to_le_bytes()),
        _ => number.literal(&words.iter().chain(&[0]).flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>()),
    };
    let text = if ty.text == "i1" { literal } else { format!("{literal} : {ty}") };
    let is_integer = matches!(number, NumberType::Integer { bits: ..=64, .. });
    Ok(Spelled::new(text, if is_integer { Meaning::Integer(number.integer(word)) } else { Meaning::Other }))
}

/// `array<i64: 1, 2>`
pub(super) fn dense_array<'a>(decoder: &mut Decoder<'a>, reader: &mut ByteReader) -> Decoded<Spelled<'a>> {
    let ty = decoder.next_type(reader)?;
    let number = NumberType::of(&ty)?;
    let count = reader.varint()?;
    let values = reader.blob()?;
    if count.checked_mul(number.bytes()) != Some(values.len()) {
        return Err(values.damage(format_args!("{} bytes are not {count} numbers of type {ty}", values.len())).into());
    }
    let bytes = values.bytes()?;
    let literals = bytes.chunks(number.bytes() as usize).map(|bytes| number.literal(bytes));
    Ok(Spelled::plain(spelling::dense_array(&ty.text, literals)))
}

/// How the bytes of a tensor hold its elements.
#[derive(Clone, Copy, PartialEq)]
enum DenseStorage {
    /// One element stands for all.
    Splat,
    Whole,
    /// Booleans, eight to a byte.
    Packed,
}

pub(super) struct DenseValues<'a> {
    pub shape: Vec<i64>,
    pub element: String,
    count: u64,
    number: NumberType,
    /// Two for complex numbers.
    parts: usize,
    storage: DenseStorage,
    values: ByteReader<'a>,
}

/// The shape of a constant's type, how many elements that is, and their type.
pub(super) fn static_shape(ty: &Spelled, place: ByteReader) -> Decoded<(Vec<i64>, u64, u64)> {
    if let Meaning::ShapedType { shape, element } = &ty.meaning
        && let Some(count) = shape.iter().try_fold(1u64, |count, &size| count.checked_mul(size.try_into().ok()?))
    {
        return Ok((shape.clone(), count, *element));
    }
    Err(place.damage(format_args!("a constant cannot have the type {:.80}", ty.text)).into())
}

impl<'a> DenseValues<'a> {
    fn new(decoder: &mut Decoder<'a>, ty: &Spelled, values: ByteReader<'a>) -> Decoded<Self> {
        let (shape, count, element) = static_shape(ty, values)?;
        let element = decoder.ty(element)?;
        let (number, parts) = match element.meaning {
            Meaning::ComplexType(part) => (NumberType::of(&*decoder.ty(part)?)?, 2),
            _ => (NumberType::of(&element)?, 1),
        };
        let width = number.bytes() * parts as u64;
        let is_boolean = number.bits() == 1 && parts == 1;
        let storage = match values.len() {
            1 if is_boolean && matches!({ values }.byte()?, 0 | 0xFF) => DenseStorage::Splat,
            length if Some(length) == count.checked_mul(width) => DenseStorage::Whole,
            length if is_boolean && length == count.div_ceil(8) => DenseStorage::Packed,
            length if length == width => DenseStorage::Splat,
            length => return Err(values.damage(format_args!("{length} bytes do not fill {:.80}", ty.text)).into()),
        };
        Ok(Self { shape, element: element.text.clone(), count, number, parts, storage, values })
    }

    /// Those of an attribute that should be a tensor.
    pub(super) fn of(decoder: &mut Decoder<'a>, attribute: &Spelled<'a>) -> Decoded<Self> {
        let Meaning::Dense { ty, values } = attribute.meaning else {
            return Err(unknown(format_args!("{:.80} in place of a tensor", attribute.text)));
        };
        let ty = decoder.ty(ty)?;
        Self::new(decoder, &ty, values)
    }

    /// The elements as they are stored, so only one for a splat.
    fn stored(&self, decoder: &mut Decoder) -> Decoded<Vec<String>> {
        let bytes = self.values.bytes()?;
        let count = if self.storage == DenseStorage::Splat { 1 } else { self.count };
        decoder.spend(count.saturating_mul(size_of::<String>() as u64 + self.shape.len() as u64))?;
        let width = self.number.bytes() as usize;
        let element = |index: usize| match (self.storage, self.parts) {
            (DenseStorage::Packed, _) => self.number.literal(&[bytes[index / 8] >> (index % 8)]),
            (_, 1) => self.number.literal(&bytes[index * width..][..width]),
            _ => {
                let part = |part: usize| self.number.literal(&bytes[(2 * index + part) * width..][..width]);
                format!("({},{})", part(0), part(1))
            }
        };
        Ok((0..count as usize).map(element).collect())
    }

    /// One for each element.
    pub(super) fn literals(&self, decoder: &mut Decoder) -> Decoded<Vec<String>> {
        let mut literals = self.stored(decoder)?;
        if self.storage == DenseStorage::Splat {
            let each = size_of::<String>() + literals[0].len() + self.shape.len();
            decoder.spend(self.count.saturating_mul(each as u64))?;
            literals.resize(self.count as usize, literals[0].clone());
        }
        Ok(literals)
    }

    /// What stands within `dense<…>`.
    pub(super) fn text(&self, decoder: &mut Decoder) -> Decoded<String> {
        Ok(match &self.stored(decoder)?[..] {
            _ if self.count == 0 => String::new(),
            [only] => only.clone(),
            literals => spelling::nested(literals, &self.shape, ["[", "]"]),
        })
    }
}

/// A tensor, after its type.
pub(super) fn dense<'a>(decoder: &mut Decoder<'a>, reader: &mut ByteReader<'a>) -> Decoded<Spelled<'a>> {
    let index = reader.varint()?;
    let ty = decoder.ty(index)?;
    let values = reader.blob()?;
    let dense = DenseValues::new(decoder, &ty, values)?;
    let holds_indices = matches!(dense.number, NumberType::Integer { bits: 64, .. });
    let is_large = dense.count > if holds_indices { MOST_PRINTED_INDICES } else { MOST_PRINTED };
    let text = match dense.storage {
        DenseStorage::Whole if is_large => decoder.out.resource(values.range(), Packing::Whole),
        DenseStorage::Packed if is_large => {
            decoder.out.resource(values.range(), Packing::Bits { width: 1, count: dense.count })
        }
        _ => format!("dense<{}>", dense.text(decoder)?),
    };
    Ok(Spelled::new(format!("{text} : {ty}"), Meaning::Dense { ty: index, values }))
}
