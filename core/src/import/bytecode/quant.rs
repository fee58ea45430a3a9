//! The types of the `quant` dialect. VHLO encodes the uniform ones alike.

use std::rc::Rc;

use super::decoder::{Decoded, Decoder, Meaning, Spelled};
use super::numbers::DenseValues;
use super::reader::ByteReader;
use crate::import::spelling::{self, double, joined};

const IS_SIGNED: u64 = 1;

pub(super) fn ty<'a>(
    decoder: &mut Decoder<'a>,
    code: u64,
    reader: &mut ByteReader<'a>,
) -> Decoded<Option<Spelled<'a>>> {
    Ok(Some(match code {
        1 | 2 => Spelled::plain(format!("!quant.any<{}>", Head::read(decoder, reader, code == 2)?.with_range(reader)?)),
        3 => {
            let expressed = decoder.next_type(reader)?;
            let [least, most] = [reader.double()?, reader.double()?].map(double);
            Spelled::plain(format!("!quant.calibrated<{expressed}<{least}:{most}>>"))
        }
        4 => per_tensor(decoder, reader)?,
        5 => per_axis(decoder, reader)?,
        6 => blockwise(decoder, reader)?,
        _ => return Ok(None),
    }))
}

/// What every quantized type starts with.
struct Head<'a> {
    is_signed: bool,
    storage: Rc<Spelled<'a>>,
    expressed: Option<Rc<Spelled<'a>>>,
}

impl<'a> Head<'a> {
    fn read(decoder: &mut Decoder<'a>, reader: &mut ByteReader, is_expressed: bool) -> Decoded<Self> {
        Ok(Self {
            is_signed: reader.varint()? & IS_SIGNED != 0,
            storage: decoder.next_type(reader)?,
            expressed: is_expressed.then(|| decoder.next_type(reader)).transpose()?,
        })
    }

    /// Reads the range of the stored values, and gives `i8<-127:127>:f32`.
    fn with_range(self, reader: &mut ByteReader) -> Decoded<String> {
        let range = [reader.signed()?, reader.signed()?];
        let (mut text, whole_range) = match self.storage.meaning {
            Meaning::IntegerType { bits: bits @ 1..=32, .. } if self.is_signed => {
                (format!("i{bits}"), Some([-1 << (bits - 1), (1 << (bits - 1)) - 1]))
            }
            Meaning::IntegerType { bits: bits @ 1..=32, .. } => (format!("u{bits}"), Some([0, (1 << bits) - 1])),
            _ => (self.storage.text.clone(), None),
        };
        if whole_range != Some(range) {
            text += &format!("<{}:{}>", range[0], range[1]);
        }
        text.extend(self.expressed.map(|expressed| format!(":{expressed}")));
        Ok(text)
    }
}

fn parameters(scale: &str, zero_point: &str) -> String {
    if zero_point == "0" { scale.into() } else { format!("{scale}:{zero_point}") }
}

fn paired(scales: &[String], zero_points: &[String], place: &ByteReader) -> Decoded<Vec<String>> {
    if scales.len() != zero_points.len() || scales.is_empty() {
        let counts = format!("there are {} scales and {} zero points", scales.len(), zero_points.len());
        return Err(place.damage(counts).into());
    }
    Ok(scales.iter().zip(zero_points).map(|(scale, zero_point)| parameters(scale, zero_point)).collect())
}

pub(super) fn per_tensor<'a>(decoder: &mut Decoder<'a>, reader: &mut ByteReader) -> Decoded<Spelled<'a>> {
    let head = Head::read(decoder, reader, true)?;
    let parameters = parameters(&double(reader.double()?), &reader.signed()?.to_string());
    Ok(Spelled::plain(format!("!quant.uniform<{}, {parameters}>", head.with_range(reader)?)))
}

pub(super) fn per_axis<'a>(decoder: &mut Decoder<'a>, reader: &mut ByteReader) -> Decoded<Spelled<'a>> {
    let head = Head::read(decoder, reader, true)?;
    let axis = reader.varint()?;
    let head = head.with_range(reader)?;
    let scales = reader.list(|reader| reader.double().map(double))?;
    let zero_points = reader.list(|reader| reader.signed().map(|zero_point| zero_point.to_string()))?;
    let pairs = joined(paired(&scales, &zero_points, reader)?);
    Ok(Spelled::plain(format!("!quant.uniform<{head}:{axis}, {{{pairs}}}>")))
}

fn blockwise<'a>(decoder: &mut Decoder<'a>, reader: &mut ByteReader) -> Decoded<Spelled<'a>> {
    let head = Head::read(decoder, reader, true)?.with_range(reader)?;
    let axes = reader.signed_list()?;
    let blocks = joined(axes.iter().zip(reader.signed_list()?).map(|(axis, size)| format!("{axis}:{size}")));
    let mut tensor = || {
        let attribute = decoder.next_attribute(reader)?;
        let values = DenseValues::of(decoder, &attribute)?;
        values.literals(decoder).map(|literals| (values.shape, literals))
    };
    let (shape, scales) = tensor()?;
    let (_, zero_points) = tensor()?;
    let pairs = spelling::nested(&paired(&scales, &zero_points, reader)?, &shape, ["{", "}"]);
    Ok(Spelled::plain(format!("!quant.uniform<{head}:{{{blocks}}}, {pairs}>")))
}
