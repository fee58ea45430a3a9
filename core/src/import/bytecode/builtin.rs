//! The builtin dialect's attributes, locations and types. Each function gives `None` for a code that it does not know.

use std::rc::Rc;

use super::affine;
use super::decoder::{Decoded, Decoder, Meaning, Spelled, within_location};
use super::numbers::{self, DenseValues};
use super::reader::ByteReader;
use crate::import::Damage;
use crate::import::spelling::{self, joined};
use crate::ir::FloatKind;
use crate::source::Packing;

const FLOATS: [(u64, &str); 18] = [
    (3, "bf16"),
    (4, "f16"),
    (5, "f32"),
    (6, "f64"),
    (7, "f80"),
    (8, "f128"),
    (21, "tf32"),
    (22, "f8E5M2"),
    (23, "f8E4M3"),
    (24, "f8E4M3FN"),
    (25, "f8E5M2FNUZ"),
    (26, "f8E4M3FNUZ"),
    (27, "f8E4M3B11FNUZ"),
    (28, "f8E3M4"),
    (29, "f4E2M1FN"),
    (30, "f6E2M3FN"),
    (31, "f6E3M2FN"),
    (32, "f8E8M0FNU"),
];

const MOST_INTEGER_BITS: u64 = (1 << 24) - 1;

pub(super) fn attribute<'a>(
    decoder: &mut Decoder<'a>,
    code: u64,
    reader: &mut ByteReader<'a>,
) -> Decoded<Option<Spelled<'a>>> {
    Ok(Some(match code {
        0 => array(decoder, reader)?,
        1 => dictionary(decoder, reader)?,
        2 => Spelled::new(decoder.next_string(reader)?, Meaning::String),
        3 => Spelled::plain(format!("{} : {}", decoder.next_string(reader)?, decoder.next_type(reader)?)),
        4 => symbol(&*decoder.next_attribute(reader)?),
        5 => {
            let root = symbol(&*decoder.next_attribute(reader)?).text;
            Spelled::plain(decoder.next_attributes(reader)?.iter().fold(root, |path, inner| path + "::" + &inner.text))
        }
        6 => type_attribute(decoder, reader)?,
        7 => Spelled::plain("unit"),
        8 | 9 => numbers::scalar(decoder, reader)?,
        16 => resource(decoder, reader)?,
        17 => numbers::dense_array(decoder, reader)?,
        18 => numbers::dense(decoder, reader)?,
        19 => strings(decoder, reader)?,
        20 => sparse(decoder, reader)?,
        21 => {
            // Its place in the file tells it from the others.
            let identity = reader.range().start();
            Spelled::plain(format!("distinct[{identity}]<{}>", decoder.next_attribute(reader)?))
        }
        23 => affine::map(decoder, reader)?,
        24 => affine::set(decoder, reader)?,
        25 => {
            let offset = size(reader.signed()?);
            let strides = joined(reader.signed_list()?.into_iter().map(size));
            Spelled::plain(format!("strided<[{strides}], offset: {offset}>"))
        }
        _ => {
            // An alias of a location is defined too late for an attribute to use it.
            let spelled_out = |decoder: &mut Decoder<'a>, index| {
                Ok(Rc::new(Spelled::plain(within_location(&decoder.attribute(index)?.text).unwrap_or("unknown"))))
            };
            return Ok(location(decoder, code, reader, spelled_out)?.map(|text| Spelled::plain(format!("loc({text})"))));
        }
    }))
}

/// A size, a stride or an offset, which the least integer leaves open.
pub(super) fn size(size: i64) -> String {
    if size == i64::MIN { "?".into() } else { size.to_string() }
}

pub(super) fn array<'a>(decoder: &mut Decoder<'a>, reader: &mut ByteReader) -> Decoded<Spelled<'a>> {
    let indices = { *reader }.list(ByteReader::varint)?;
    Ok(Spelled::new(format!("[{}]", joined(decoder.next_attributes(reader)?)), Meaning::Array(indices)))
}

pub(super) fn dictionary<'a>(decoder: &mut Decoder<'a>, reader: &mut ByteReader) -> Decoded<Spelled<'a>> {
    let pairs = reader.list(|reader| Ok::<_, Damage>([reader.varint()?, reader.varint()?]))?;
    let mut entries = Vec::new();
    for &[name, value] in &pairs {
        let name = decoder.attribute(name)?;
        if !matches!(name.meaning, Meaning::String) {
            return Err(reader.damage("the name of a dictionary's entry is no string").into());
        }
        entries.push(spelling::named(spelling::name(&name.text), &decoder.attribute(value)?.text));
    }
    Ok(Spelled::new(format!("{{{}}}", joined(entries)), Meaning::Dictionary(pairs)))
}

pub(super) fn type_attribute<'a>(decoder: &mut Decoder<'a>, reader: &mut ByteReader) -> Decoded<Spelled<'a>> {
    let index = reader.varint()?;
    Ok(Spelled::new(&decoder.ty(index)?.text, Meaning::Type(index)))
}

/// The symbol that a string names. Anything else stays as it is.
pub(super) fn symbol<'a>(name: &Spelled) -> Spelled<'a> {
    match name.meaning {
        Meaning::String => Spelled::plain(format!("@{}", spelling::name(&name.text))),
        _ => Spelled::plain(&name.text),
    }
}

fn resource<'a>(decoder: &mut Decoder<'a>, reader: &mut ByteReader) -> Decoded<Spelled<'a>> {
    let ty = decoder.next_type(reader)?;
    let values = match reader.item(&decoder.tables.resources, "resource")? {
        Some(values) => decoder.out.resource(values.range(), Packing::Whole),
        None => "dense_resource<__elided__>".into(),
    };
    Ok(Spelled::plain(format!("{values} : {ty}")))
}

fn strings<'a>(decoder: &mut Decoder<'a>, reader: &mut ByteReader) -> Decoded<Spelled<'a>> {
    let ty = decoder.next_type(reader)?;
    let (shape, count, _) = numbers::static_shape(&ty, *reader)?;
    let is_splat = reader.varint()? != 0;
    let count = reader.fitting(if is_splat { 1 } else { count })?;
    decoder.spend((count as u64).saturating_mul(shape.len() as u64))?;
    let strings: Vec<String> = (0..count).map(|_| decoder.next_string(reader)).collect::<Result<_, _>>()?;
    let values = if count > 1 { spelling::nested(&strings, &shape, ["[", "]"]) } else { strings.concat() };
    Ok(Spelled::plain(format!("dense<{values}> : {ty}")))
}

fn sparse<'a>(decoder: &mut Decoder<'a>, reader: &mut ByteReader) -> Decoded<Spelled<'a>> {
    let ty = decoder.next_type(reader)?;
    let mut parts = Vec::new();
    for _indices_then_values in 0..2 {
        let part = decoder.next_attribute(reader)?;
        let part = DenseValues::of(decoder, &part)?;
        let literals = part.literals(decoder)?;
        parts.extend((!literals.is_empty()).then(|| spelling::nested(&literals, &part.shape, ["[", "]"])));
    }
    Ok(Spelled::plain(format!("sparse<{}> : {ty}", joined(parts))))
}

pub(super) fn aliased_location<'a>(
    decoder: &mut Decoder<'a>,
    code: u64,
    reader: &mut ByteReader<'a>,
) -> Decoded<Option<Spelled<'a>>> {
    Ok(location(decoder, code, reader, Decoder::location)?.map(Spelled::plain))
}

/// What stands within `loc(…)`. `inner` gives the same for the locations within it.
fn location<'a>(
    decoder: &mut Decoder<'a>,
    code: u64,
    reader: &mut ByteReader,
    inner: fn(&mut Decoder<'a>, u64) -> Result<Rc<Spelled<'a>>, Damage>,
) -> Decoded<Option<String>> {
    let next = |decoder: &mut Decoder<'a>, reader: &mut ByteReader| inner(decoder, reader.varint()?);
    Ok(Some(match code {
        10 => format!("callsite({} at {})", next(decoder, reader)?, next(decoder, reader)?),
        11 => format!("{}:{}:{}", decoder.next_attribute(reader)?, reader.varint()?, reader.varint()?),
        12 | 13 => {
            let parts = joined(reader.list(|reader| next(decoder, reader))?);
            let metadata = if code == 13 { format!("<{}>", decoder.next_attribute(reader)?) } else { String::new() };
            format!("fused{metadata}[{parts}]")
        }
        14 => match (decoder.next_attribute(reader)?, next(decoder, reader)?) {
            (name, child) if child.text == "unknown" => name.text.clone(),
            (name, child) => format!("{name}({child})"),
        },
        15 => "unknown".into(),
        22 => {
            let file = decoder.next_attribute(reader)?;
            match reader.list(ByteReader::varint)?[..] {
                [] => format!("{file}:0:0"),
                [line] => format!("{file}:{line}:0"),
                [line, column] => format!("{file}:{line}:{column}"),
                [line, column, end] => format!("{file}:{line}:{column} to :{end}"),
                [line, column, end_line, end] => format!("{file}:{line}:{column} to {end_line}:{end}"),
                _ => return Err(reader.damage("a range of text has more than four numbers").into()),
            }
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
        0 => {
            let packed = reader.varint()?;
            let prefix = reader.pick(&["i", "si", "ui"], packed & 3, "signedness")?;
            if packed >> 2 > MOST_INTEGER_BITS {
                return Err(reader.damage(format_args!("no integer has {} bits", packed >> 2)).into());
            }
            integer_type(prefix, (packed >> 2) as u32)
        }
        1 => index_type(),
        2 => function_type(decoder, reader)?,
        9 => complex_type(decoder, reader)?,
        10 | 11 => memref_type(decoder, reader, code == 11)?,
        12 => Spelled::plain("none"),
        13 | 14 => tensor_type(decoder, reader, code == 14)?,
        15 => Spelled::plain(format!("tuple<{}>", joined(decoder.next_types(reader)?))),
        16 => Spelled::plain(format!("memref<*x{}>", decoder.next_type(reader)?)),
        17 => {
            let space = decoder.next_attribute(reader)?;
            Spelled::plain(format!("memref<*x{}, {space}>", decoder.next_type(reader)?))
        }
        18 => Spelled::plain(format!("tensor<*x{}>", decoder.next_type(reader)?)),
        19 | 20 => vector_type(decoder, reader, code == 20)?,
        33 => Spelled::plain("token"),
        _ => return Ok(float_type(&FLOATS, code)),
    }))
}

pub(super) fn integer_type<'a>(prefix: &str, bits: u32) -> Spelled<'a> {
    Spelled::new(format!("{prefix}{bits}"), Meaning::IntegerType { bits, is_unsigned: prefix == "ui" })
}

pub(super) fn index_type<'a>() -> Spelled<'a> {
    Spelled::new("index", Meaning::IntegerType { bits: 64, is_unsigned: false })
}

pub(super) fn float_type<'a>(codes: &[(u64, &str)], code: u64) -> Option<Spelled<'a>> {
    let &(_, name) = codes.iter().find(|&&(known, _)| known == code)?;
    Some(Spelled::new(name, Meaning::FloatType(FloatKind::from_name(name)?)))
}

pub(super) fn complex_type<'a>(decoder: &mut Decoder<'a>, reader: &mut ByteReader) -> Decoded<Spelled<'a>> {
    let part = reader.varint()?;
    Ok(Spelled::new(format!("complex<{}>", decoder.ty(part)?), Meaning::ComplexType(part)))
}

pub(super) fn function_type<'a>(decoder: &mut Decoder<'a>, reader: &mut ByteReader) -> Decoded<Spelled<'a>> {
    let inputs = reader.list(ByteReader::varint)?;
    let results = reader.list(ByteReader::varint)?;
    let text = spelling::signature(&decoder.types(&inputs)?, &decoder.types(&results)?);
    Ok(Spelled::new(text, Meaning::FunctionType { inputs, results }))
}

/// A shape and an element type, as `name<2x3xf32` without its end.
pub(super) fn open_shaped_type<'a>(
    decoder: &mut Decoder<'a>,
    reader: &mut ByteReader,
    name: &str,
) -> Decoded<Spelled<'a>> {
    let shape = reader.signed_list()?;
    let element = reader.varint()?;
    let text = format!("{name}<{}{}", spelling::sizes(&shape), decoder.ty(element)?);
    Ok(Spelled::new(text, Meaning::ShapedType { shape, element }))
}

pub(super) fn closed<'a>(mut ty: Spelled<'a>, parameters: impl IntoIterator<Item = Rc<Spelled<'a>>>) -> Spelled<'a> {
    ty.text.extend(parameters.into_iter().map(|parameter| format!(", {parameter}")).chain([">".into()]));
    ty
}

pub(super) fn tensor_type<'a>(
    decoder: &mut Decoder<'a>,
    reader: &mut ByteReader,
    is_encoded: bool,
) -> Decoded<Spelled<'a>> {
    let encoding = is_encoded.then(|| decoder.next_attribute(reader)).transpose()?;
    Ok(closed(open_shaped_type(decoder, reader, "tensor")?, encoding))
}

fn memref_type<'a>(decoder: &mut Decoder<'a>, reader: &mut ByteReader, has_space: bool) -> Decoded<Spelled<'a>> {
    let space = has_space.then(|| decoder.next_attribute(reader)).transpose()?;
    let ty = open_shaped_type(decoder, reader, "memref")?;
    let layout = decoder.next_attribute(reader)?;
    let map = layout.text.strip_prefix("affine_map<").and_then(|map| map.strip_suffix('>')?.split_once(" -> "));
    let is_identity = map.is_some_and(|(from, to)| from == to);
    Ok(closed(ty, (!is_identity).then_some(layout).into_iter().chain(space)))
}

fn vector_type<'a>(decoder: &mut Decoder<'a>, reader: &mut ByteReader, may_scale: bool) -> Decoded<Spelled<'a>> {
    let scales = if may_scale { reader.list(ByteReader::boolean)? } else { Vec::new() };
    let shape = reader.signed_list()?;
    let element = reader.varint()?;
    let size = |(axis, size)| if scales.get(axis) == Some(&true) { format!("[{size}]x") } else { format!("{size}x") };
    let text = format!("vector<{}{}>", shape.iter().enumerate().map(size).collect::<String>(), decoder.ty(element)?);
    Ok(Spelled::new(text, Meaning::ShapedType { shape, element }))
}
