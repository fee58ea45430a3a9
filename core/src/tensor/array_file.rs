//! Files that hold tensors, told apart by their contents.

use std::fs::File;
use std::io::{self, BufReader, Cursor, Read};
use std::path::Path;

use super::npy::{read_array, read_entries};
use super::npy_header::MAGIC;
use super::safetensors::read_safetensors;
use super::{DType, Data, Photo, Result, Tensor, ensure};

pub(super) fn damaged(cause: impl ToString) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, cause.to_string())
}

/// A tensor from a file, whose element type the file may not say.
#[derive(Clone, Debug)]
pub(crate) struct SavedArray {
    pub tensor: Tensor,
    /// NumPy saves most one-byte types of `ml_dtypes` alike, as opaque bytes. `tensor` then holds those.
    pub is_opaque: bool,
}

impl From<Tensor> for SavedArray {
    fn from(tensor: Tensor) -> Self {
        Self { tensor, is_opaque: false }
    }
}

impl SavedArray {
    /// Opaque bytes are taken for values of the wanted type, if it is one that NumPy saves so.
    pub(crate) fn read_as(&self, wanted: Option<DType>) -> Result<Tensor> {
        if !self.is_opaque {
            return Ok(self.tensor.clone());
        }
        let narrow = wanted
            .filter(|it| matches!((it, it.bits()), (DType::Float(_), ..=8) | (DType::Int(_) | DType::UInt(_), ..8)));
        let dtype = narrow.ok_or_else(|| {
            super::invalid!(
                "the file does not say which one-byte type of ml_dtypes it holds; save it with astype(np.float32)"
            )
        })?;
        let bytes: &[u8] = self.tensor.stored()?;
        ensure!(
            bytes.iter().all(|&byte| u32::from(byte) >> dtype.bits() == 0),
            "the file's bytes are not of type {dtype}"
        );
        Tensor::new(dtype, self.tensor.shape(), Data::from_bytes(dtype, bytes))
    }
}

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
            [b'P', b'K', ..] => read_entries(Cursor::new(bytes()?)).map(Self::Named),
            head => match image::guess_format(head) {
                Ok(image::ImageFormat::Png | image::ImageFormat::Jpeg) => Photo::decode(&bytes()?).map(Self::Image),
                Ok(other) => Err(damaged(format!("it is a {other:?} image; save it as PNG or JPEG"))),
                Err(_) => Err(damaged("it is not an .npy, .npz or safetensors file, nor a PNG or JPEG image")),
            },
        }
    }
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

pub(super) fn typed(arrays: Vec<(String, SavedArray)>) -> io::Result<Vec<(String, Tensor)>> {
    let typed = |(name, array): (String, SavedArray)| match array.read_as(None) {
        Ok(tensor) => Ok((name, tensor)),
        Err(cause) => Err(damaged(format!("{name}: {cause}"))),
    };
    arrays.into_iter().map(typed).collect()
}
