//! Small tensors and lists of them, as ops give them.

use super::{Datum, Values};
use crate::tensor::{DType, Result, Tensor};

pub(crate) fn data(tensors: impl IntoIterator<Item = Tensor>) -> Values {
    tensors.into_iter().map(Datum::Tensor).collect()
}

pub(crate) fn int_list(dtype: DType, values: &[i64]) -> Result<Tensor> {
    Tensor::from_ints(dtype, &[values.len()], values)
}

pub(crate) fn size_list(dtype: DType, sizes: &[usize]) -> Result<Tensor> {
    int_list(dtype, &sizes.iter().map(|&size| size as i64).collect::<Vec<_>>())
}

pub(crate) fn size_scalar(dtype: DType, size: usize) -> Result<Tensor> {
    Tensor::from_ints(dtype, &[], &[size as i64])
}

pub(crate) fn truth(holds: bool) -> Result<Tensor> {
    Tensor::from_bools(&[], [holds])
}
