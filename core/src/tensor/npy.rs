//! NumPy's `.npy` and `.npz` files.

use std::io::{self, Read, Seek, Write};
use std::sync::Arc;

use super::constant::element_bytes;
use super::npy_header::{ArrayHeader, MAGIC};
use super::saved::{damaged, typed};
use super::{DType, Data, Header, SavedArray, Tensor, count, each_storage, room_for, strides};
use crate::ir::FloatKind;

pub(super) fn read_array(reader: &mut dyn Read) -> io::Result<SavedArray> {
    read_elements(&ArrayHeader::read(reader).map_err(damaged)?, reader)
}

pub(super) fn read_elements(header: &ArrayHeader, reader: &mut dyn Read) -> io::Result<SavedArray> {
    let &ArrayHeader { dtype, width, swapped, is_unicode, is_opaque, is_column_major, ref shape } = header;
    let len = room_for(shape, dtype).map_err(damaged)?;
    let mut bytes = Vec::new();
    reader.take(len.saturating_mul(width) as u64).read_to_end(&mut bytes)?;
    if bytes.len() != len.saturating_mul(width) {
        return Err(damaged("the array is cut off"));
    }
    if let Some(unit) = swapped {
        bytes.chunks_mut(unit).for_each(<[u8]>::reverse);
    }
    let mut data = match dtype {
        DType::String => {
            (0..len).map(|at| string(&bytes[at * width..][..width], is_unicode)).collect::<Vec<_>>().into()
        }
        _ => Data::from_bytes(dtype, &bytes),
    };
    if is_column_major {
        let order = column_major_offsets(shape);
        data = each_storage!(&data, values => order.iter().map(|&at| values[at].to_owned()).collect::<Vec<_>>().into());
    }
    Ok(SavedArray { tensor: Tensor::new(dtype, shape, data).map_err(damaged)?, is_opaque })
}

fn string(padded: &[u8], is_unicode: bool) -> Arc<[u8]> {
    let character = |&code| char::from_u32(u32::from_le_bytes(code)).unwrap_or(char::REPLACEMENT_CHARACTER);
    let mut bytes = match is_unicode {
        true => padded.as_chunks().0.iter().map(character).collect::<String>().into_bytes(),
        false => padded.to_vec(),
    };
    while bytes.pop_if(|byte| *byte == 0).is_some() {}
    bytes.into()
}

fn column_major_offsets(shape: &[usize]) -> Vec<usize> {
    let steps = strides(shape);
    let offset = |at: usize| shape.iter().zip(&steps).rev().fold(0, |sum, (size, step)| sum * size + at / step % size);
    (0..count(shape)).map(offset).collect()
}

/// Every array in the archive, named without its `.npy`.
pub fn read_npz(reader: impl Read + Seek) -> io::Result<Vec<(String, Tensor)>> {
    typed(read_entries(reader)?)
}

pub(super) fn read_entries(reader: impl Read + Seek) -> io::Result<Vec<(String, SavedArray)>> {
    let mut archive =
        zip::ZipArchive::new(reader).map_err(|cause| damaged(format!("the archive is damaged or cut off: {cause}")))?;
    let indices = 0..archive.len();
    let read = |index| {
        let mut entry = archive.by_index(index)?;
        let name = String::from_utf8_lossy(entry.name_raw()).into_owned();
        if name.ends_with("data.pkl") {
            return Err(damaged("it is a PyTorch pickle; save its tensors with safetensors or numpy.savez"));
        }
        let name = name.strip_suffix(".npy").unwrap_or(&name).to_owned();
        let tensor = read_array(&mut entry).map_err(|cause| damaged(format!("{name}: {cause}")))?;
        // Reading to the end is what checks the entry's checksum.
        io::copy(&mut entry.take(1), &mut io::sink())?;
        Ok((name, tensor))
    };
    indices.map(read).collect()
}

/// Types that NumPy lacks are widened: narrow floats to `float32`, odd integers to the next whole size.
/// A quantized tensor is written as its stored integers.
pub fn write_npy(tensor: &Tensor, mut writer: impl Write) -> io::Result<()> {
    write_array(tensor, &mut writer)
}

/// Each of NumPy's types has the same storage as the types that are widened to it.
fn widened(tensor: &Tensor, dtype: DType) -> Tensor {
    Tensor(Arc::new(Header { element: dtype.into(), ..Header::clone(&tensor.0) }))
}

fn write_array(tensor: &Tensor, writer: &mut dyn Write) -> io::Result<()> {
    let whole = |bits: u8| bits.max(8).next_power_of_two();
    let (letter, dtype) = match tensor.dtype() {
        DType::Bool => ('b', DType::Bool),
        DType::Int(bits) => ('i', DType::Int(whole(bits))),
        DType::UInt(bits) => ('u', DType::UInt(whole(bits))),
        DType::Float(kind @ (FloatKind::F16 | FloatKind::F64)) => ('f', DType::Float(kind)),
        DType::Float(_) => ('f', DType::F32),
        DType::Complex(FloatKind::F64) => ('c', DType::Complex(FloatKind::F64)),
        DType::Complex(_) => ('c', DType::Complex(FloatKind::F32)),
        DType::String => ('S', DType::String),
    };
    let (width, bytes) = match tensor.data() {
        Data::String(values) => {
            let width = values.iter().map(|value| value.len()).max().unwrap_or(0).max(1);
            let padded = values.iter().flat_map(|value| value.iter().copied().chain(std::iter::repeat(0)).take(width));
            (width, padded.collect())
        }
        _ => (element_bytes(dtype), widened(tensor, dtype).to_bytes()),
    };
    let order = if width == 1 || letter == 'S' { '|' } else { '<' };
    let sizes: String = tensor.shape().iter().map(|size| format!("{size}, ")).collect();
    let header = format!("{{'descr': '{order}{letter}{width}', 'fortran_order': False, 'shape': ({sizes}), }}");
    // The magic, the version and the length take 10 bytes, and the data starts on a multiple of 64.
    let padded = (header.len() + 11).next_multiple_of(64) - 11;
    writer.write_all(&[MAGIC, &[1, 0]].concat())?;
    writer.write_all(&(padded as u16 + 1).to_le_bytes())?;
    writeln!(writer, "{header:padded$}")?;
    writer.write_all(&bytes)
}

pub fn write_npz(tensors: &[(String, Tensor)], mut writer: impl Write) -> io::Result<()> {
    let mut archive = zip::ZipWriter::new_stream(&mut writer as &mut dyn Write);
    for (name, tensor) in tensors {
        let options = zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
        archive.start_file(format!("{name}.npy"), options.large_file(tensor.bytes() >= 1 << 31))?;
        write_array(tensor, &mut archive)?;
    }
    archive.finish()?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tensor::Fill;

    #[test]
    fn every_numpy_type_survives_an_archive() {
        let dtypes = [DType::Bool, DType::I8, DType::UInt(16), DType::UInt(64), DType::F32, DType::String];
        let dtypes = dtypes.into_iter().chain([DType::Float(FloatKind::F16), DType::Complex(FloatKind::F32)]);
        let tensors: Vec<_> =
            dtypes.map(|dtype| (dtype.to_string(), Tensor::made_up(dtype, &[3, 5], Fill::Ramp, 0).unwrap())).collect();
        let mut bytes = Vec::new();
        write_npz(&tensors, &mut bytes).unwrap();
        assert_eq!(read_npz(io::Cursor::new(bytes)).unwrap(), tensors);
    }

    fn array(descr: &str, shape: &str, data: &[u8]) -> io::Result<Tensor> {
        let header = format!("{{'descr': {descr}, 'fortran_order': False, 'shape': {shape}, }}\n");
        read_array(&mut &[MAGIC, &[2, 0], &(header.len() as u32).to_le_bytes(), header.as_bytes(), data].concat()[..])
            .map(|array| array.tensor)
    }

    #[test]
    fn big_endian_and_unicode_arrays_are_understood() {
        assert_eq!(array("'>i2'", "(2L,)", &[1, 0, 255, 254]).unwrap().to_string(), "[256, -2]");
        assert_eq!(array("'>c8'", "()", &[63, 128, 0, 0, 192, 0, 0, 0]).unwrap().to_string(), "(1.0, -2.0)");
        assert_eq!(array("'<U2'", "(1,)", &[233, 0, 0, 0, 0, 0, 0, 0]).unwrap().to_string(), r#"["é"]"#);
    }

    #[test]
    fn a_damaged_header_is_refused_with_the_cause() {
        for (descr, shape, cause) in [
            ("'<f4'", &*"[".repeat(60), "no shape"),
            ("'<f4'", &"(".repeat(70_000), "claims to have"),
            ("'<f4'", "(4294967296, 4294967296, 4)", "memory limit"),
            ("'<f4'", "(-1,)", "the size \"-1\""),
            ("'|S0'", "(200000000,)", "no support"),
            ("'|O'", "(1,)", "Python objects"),
            ("[('a', '<f4')]", "(1,)", "no plain element type"),
        ] {
            let message = array(descr, shape, &[0; 8]).unwrap_err().to_string();
            assert!(message.contains(cause), "{cause}: {message}");
        }
    }

    #[test]
    fn column_major_and_cut_off_arrays_are_understood() {
        let mut bytes = Vec::new();
        write_npy(&Tensor::parse("[[1, 2, 3], [4, 5, 6]]", DType::I8).unwrap(), &mut bytes).unwrap();
        assert!(read_array(&mut &bytes[..bytes.len() - 1]).unwrap_err().to_string().contains("cut off"));
        let at = memchr::memmem::find(&bytes, b"False").unwrap();
        bytes[at..at + 5].copy_from_slice(b"True ");
        assert_eq!(*read_array(&mut &bytes[..]).unwrap().tensor.ints(), [1, 3, 5, 2, 4, 6]);
    }
}
