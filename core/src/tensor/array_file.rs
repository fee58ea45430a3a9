//! Files that hold tensors, told apart by their contents.

use std::fs::File;
use std::io::{self, BufReader, Cursor, Read};
use std::path::Path;

use super::constant::element_bytes;
use super::npy::{read_array, read_entries};
use super::npy_header::MAGIC;
use super::safetensors::read_safetensors;
use super::saved::{SavedArray, damaged, typed};
use super::{DType, Data, Photo, Tensor};

pub(crate) enum ArrayFile {
    Named(Vec<(String, SavedArray)>),
    Single(SavedArray),
    Image(Photo),
}

impl ArrayFile {
    pub(crate) fn read(path: &Path) -> io::Result<Self> {
        let mut file = File::open(path)?;
        let mut head = Vec::new();
        file.by_ref().take(16).read_to_end(&mut head)?;
        let mut whole = BufReader::new(head.chain(&file));
        let mut bytes = || {
            let mut bytes = Vec::new();
            whole.read_to_end(&mut bytes).map(|_| bytes)
        };
        match &head[..] {
            [] => Err(damaged("the file is empty")),
            head if head.starts_with(MAGIC) => read_array(&mut whole).map(Self::Single),
            [_, _, _, _, 0, 0, 0, 0, b'{', ..] => read_safetensors(&mut whole).map(Self::Named),
            // An archive is read from its end, which a pipe does not have until it is drained.
            [b'P', b'K', ..] if file.metadata()?.is_file() => read_entries(BufReader::new(&file)).map(Self::Named),
            [b'P', b'K', ..] => read_archive(&bytes()?),
            head => match image::guess_format(head) {
                Ok(image::ImageFormat::Png | image::ImageFormat::Jpeg) => Photo::decode(&bytes()?).map(Self::Image),
                Ok(other) => Err(damaged(format!("it is a {other:?} image; save it as PNG or JPEG"))),
                Err(_) => Err(damaged("it is not an .npy, .npz or safetensors file, nor a PNG or JPEG image")),
            },
        }
    }
}

pub(crate) fn read_archive(bytes: &[u8]) -> io::Result<ArrayFile> {
    read_entries(Cursor::new(bytes)).map(ArrayFile::Named)
}

/// The tensors of an archive, or an `.npy` as its only one, `arg0`. An error names the path.
pub fn read_arrays(path: &Path) -> io::Result<Vec<(String, Tensor)>> {
    let read = || match ArrayFile::read(path)? {
        ArrayFile::Named(arrays) => typed(arrays),
        ArrayFile::Single(array) => typed(vec![("arg0".into(), array)]),
        ArrayFile::Image(_) => Err(damaged("it is an image, and arrays are needed")),
    };
    read().map_err(|cause| io::Error::new(cause.kind(), format!("cannot read {}: {cause}", path.display())))
}

impl DType {
    /// What an element takes in a file without a header. `None` for a string.
    pub(crate) fn raw_bytes(self) -> Option<usize> {
        (self != Self::String).then(|| element_bytes(self))
    }
}

impl Tensor {
    /// Little-endian elements without a header, along one axis. `None` unless the bytes are a whole number of them.
    pub(crate) fn from_raw(dtype: DType, bytes: &[u8]) -> Option<Self> {
        let width = dtype.raw_bytes().filter(|&width| bytes.len().is_multiple_of(width))?;
        Self::new(dtype, &[bytes.len() / width], Data::from_bytes(dtype, bytes)).ok()
    }
}
