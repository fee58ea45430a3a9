//! The safetensors format: the length of a JSON header, the header, and little-endian elements.

use std::collections::BTreeMap;
use std::io::{self, Read};

use super::constant::element_bytes;
use super::saved::damaged;
use super::{DType, Data, SavedArray, Tensor, room_for};
use crate::ir::FloatKind;

#[derive(serde::Deserialize)]
struct Placement {
    dtype: String,
    shape: Vec<usize>,
    data_offsets: [usize; 2],
}

fn dtype(name: &str) -> Option<DType> {
    Some(match name {
        "BOOL" => DType::Bool,
        "I8" | "I16" | "I32" | "I64" => DType::Int(name[1..].parse().ok()?),
        "U8" | "U16" | "U32" | "U64" => DType::UInt(name[1..].parse().ok()?),
        "F16" | "BF16" | "F32" | "F64" => DType::Float(FloatKind::from_name(&name.to_lowercase())?),
        "F8_E4M3" => DType::Float(FloatKind::F8E4M3FN),
        "F8_E4M3FNUZ" => DType::Float(FloatKind::F8E4M3FNUZ),
        "F8_E5M2" => DType::Float(FloatKind::F8E5M2),
        "F8_E5M2FNUZ" => DType::Float(FloatKind::F8E5M2FNUZ),
        "F8_E8M0" => DType::Float(FloatKind::F8E8M0FNU),
        "C64" => DType::Complex(FloatKind::F32),
        _ => return None,
    })
}

/// Only what the file holds is allocated, whatever `length` claims.
fn take(reader: &mut dyn Read, length: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(length).read_to_end(&mut bytes)?;
    if bytes.len() as u64 == length { Ok(bytes) } else { Err(damaged("the file is cut off")) }
}

/// The tensor whose bytes come next, at `offset`. The format allows neither gaps nor overlaps.
fn read_tensor(reader: &mut dyn Read, placement: &Placement, offset: usize) -> io::Result<Tensor> {
    let Placement { dtype: name, shape, data_offsets } = placement;
    let dtype = dtype(name).ok_or_else(|| damaged(format!("no support for the type {name:.20}")))?;
    let length = room_for(shape, dtype).map_err(damaged)? * element_bytes(dtype);
    if *data_offsets != [offset, offset + length] {
        return Err(damaged(format!("its {length} bytes should start at {offset}, but it claims {data_offsets:?}")));
    }
    Tensor::new(dtype, shape, Data::from_bytes(dtype, &take(reader, length as u64)?)).map_err(damaged)
}

pub(super) fn read_safetensors(reader: &mut dyn Read) -> io::Result<Vec<(String, SavedArray)>> {
    let mut length = [0; 8];
    reader.read_exact(&mut length)?;
    let bad_header = |cause| damaged(format!("its safetensors header is damaged: {cause}"));
    let mut header: BTreeMap<String, serde_json::Value> =
        serde_json::from_slice(&take(reader, u64::from_le_bytes(length))?).map_err(bad_header)?;
    header.remove("__metadata__");
    let placed = header.into_iter().map(|(name, value)| Ok((name, serde_json::from_value(value)?)));
    let mut placed: Vec<(String, Placement)> = placed.collect::<Result<_, _>>().map_err(bad_header)?;
    placed.sort_by_key(|(_, placement)| placement.data_offsets);
    let mut offset = 0;
    let read = |(name, placement): (String, Placement)| {
        let tensor = read_tensor(reader, &placement, offset).map_err(|cause| damaged(format!("{name}: {cause}")))?;
        offset = placement.data_offsets[1];
        Ok((name, tensor.into()))
    };
    placed.into_iter().map(read).collect()
}
