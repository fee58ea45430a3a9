//! VHLO's attributes and types, as the builtin and StableHLO ones that they stand for.

use super::decoder::{Decoded, Decoder, Meaning, Spelled};
use super::reader::ByteReader;
use super::{builtin, numbers, quant, stablehlo};
use crate::import::spelling::joined;

const FLOATS: [(u64, &str); 16] = [
    (2, "bf16"),
    (3, "f16"),
    (4, "f32"),
    (5, "f64"),
    (6, "f8E4M3FN"),
    (7, "f8E5M2"),
    (27, "f8E4M3FNUZ"),
    (28, "f8E5M2FNUZ"),
    (29, "f8E4M3B11FNUZ"),
    (34, "tf32"),
    (35, "f8E4M3"),
    (36, "f8E3M4"),
    (37, "f4E2M1FN"),
    (38, "f6E2M3FN"),
    (39, "f6E3M2FN"),
    (40, "f8E8M0FNU"),
];

pub(super) fn attribute<'a>(
    decoder: &mut Decoder<'a>,
    code: u64,
    reader: &mut ByteReader<'a>,
) -> Decoded<Option<Spelled<'a>>> {
    Ok(Some(match code {
        1 => builtin::array(decoder, reader)?,
        2 => Spelled::plain((reader.varint()? != 0).to_string()),
        3 => stablehlo::DIRECTION.read("stablehlo", reader)?,
        4 => stablehlo::COMPARISON.read("stablehlo", reader)?,
        5 => Spelled::plain(format!("{} : i32", reader.varint()?)),
        6 => builtin::dictionary(decoder, reader)?,
        7 => stablehlo::FFT.read("stablehlo", reader)?,
        8 | 9 => numbers::scalar(decoder, reader)?,
        10 => stablehlo::ALIAS.read(reader)?,
        11 => stablehlo::PRECISION.read("stablehlo", reader)?,
        12 => stablehlo::GENERATOR.read("stablehlo", reader)?,
        13 => stablehlo::DISTRIBUTION.read("stablehlo", reader)?,
        14 => Spelled::new(decoder.next_string(reader)?, Meaning::String),
        15 => numbers::dense(decoder, reader)?,
        16 => stablehlo::TRANSPOSE.read("stablehlo", reader)?,
        17 => builtin::type_attribute(decoder, reader)?,
        18 => stablehlo::bounds(reader)?,
        19 => stablehlo::accuracy_mode(reader)?,
        20 => stablehlo::accuracy(decoder, reader)?,
        21 => stablehlo::sub_axis(reader)?,
        22 => {
            let name = decoder.next_attribute(reader)?;
            stablehlo::axis(name, stablehlo::attribute_if(decoder, reader, |reader| Ok(reader.varint()? != 0))?)
        }
        23 => {
            let mesh = builtin::symbol(&*decoder.next_attribute(reader)?);
            stablehlo::mesh_groups(mesh, decoder.next_attribute(reader)?)
        }
        24 => stablehlo::mesh_axis(decoder.next_attribute(reader)?, reader.signed()?),
        25 => {
            let axes = decoder.next_attribute(reader)?;
            let devices = reader.optional()?.map(|index| decoder.attribute(index)).transpose()?;
            stablehlo::mesh(axes, devices.map(|devices| devices.to_string()))
        }
        _ => return Ok(None),
    }))
}

pub(super) fn ty<'a>(
    decoder: &mut Decoder<'a>,
    code: u64,
    reader: &mut ByteReader<'a>,
) -> Decoded<Option<Spelled<'a>>> {
    Ok(Some(match code {
        0 => builtin::integer_type("i", 1),
        1 => builtin::complex_type(decoder, reader)?,
        8 => builtin::function_type(decoder, reader)?,
        9 => builtin::index_type(),
        10..=14 => builtin::integer_type("i", 4 << (code - 10)),
        15..=19 => builtin::integer_type("ui", 4 << (code - 15)),
        20 | 21 => builtin::tensor_type(decoder, reader, code == 21)?,
        22 => stablehlo::token_type(),
        23 => Spelled::plain(format!("tuple<{}>", joined(decoder.next_types(reader)?))),
        24 => quant::per_tensor(decoder, reader)?,
        25 => Spelled::plain(format!("tensor<*x{}>", decoder.next_type(reader)?)),
        26 => Spelled::plain("!shape.witness"),
        30 => quant::per_axis(decoder, reader)?,
        31 => builtin::integer_type("i", 2),
        32 => builtin::integer_type("ui", 2),
        33 => Spelled::plain("none"),
        41 => builtin::closed(builtin::open_shaped_type(decoder, reader, "memref")?, None),
        42 => stablehlo::future_type(decoder, reader)?,
        _ => return Ok(builtin::float_type(&FLOATS, code)),
    }))
}
