//! What the readers of tensor files share.

use std::io;

use super::{DType, Data, Result, Tensor, ensure, invalid};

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
    /// A file holds the integers of a quantized tensor, and not its scales.
    pub(crate) fn as_saved(tensor: &Tensor) -> Self {
        tensor.retyped(tensor.dtype()).unwrap_or_else(|_| tensor.clone()).into()
    }

    /// Opaque bytes are taken for values of the wanted type, if it is one that NumPy saves so.
    pub(crate) fn read_as(&self, wanted: Option<DType>) -> Result<Tensor> {
        if !self.is_opaque {
            return Ok(self.tensor.clone());
        }
        let narrow = wanted
            .filter(|it| matches!((it, it.bits()), (DType::Float(_), ..=8) | (DType::Int(_) | DType::UInt(_), ..8)));
        let dtype = narrow.ok_or_else(|| {
            invalid!("the file does not say which one-byte type of ml_dtypes it holds; save it with astype(np.float32)")
        })?;
        let bytes: &[u8] = self.tensor.stored()?;
        ensure!(
            bytes.iter().all(|&byte| u32::from(byte) >> dtype.bits() == 0),
            "the file's bytes are not of type {dtype}"
        );
        Tensor::new(dtype, self.tensor.shape(), Data::from_bytes(dtype, bytes))
    }
}

pub(super) fn typed(arrays: Vec<(String, SavedArray)>) -> io::Result<Vec<(String, Tensor)>> {
    let typed = |(name, array): (String, SavedArray)| match array.read_as(None) {
        Ok(tensor) => Ok((name, tensor)),
        Err(cause) => Err(damaged(format!("{name}: {cause}"))),
    };
    arrays.into_iter().map(typed).collect()
}
