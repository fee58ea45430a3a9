//! The packed kernels on whole tensors.

use super::{Packed, vectorized};
use crate::kernels::{Window, convert};
use crate::tensor::{DType, Result, Tensor};

/// The sums, clamped to a range.
pub(crate) fn float_sums(
    packed: &Packed<f32>,
    input: &Tensor,
    windows: &[Window],
    [low, high]: [f32; 2],
) -> Result<Tensor> {
    let finish = |sums: &[f32], out: &mut [f32]| {
        vectorized(move || out.iter_mut().zip(sums).for_each(|(out, sum)| *out = sum.clamp(low, high)));
    };
    let (shape, values) = packed.run(&input.f32s(), input.shape(), windows, &finish)?;
    Tensor::new(DType::F32, &shape, values)
}

/// The general convolution by the packed kernels, if they suit. It packs the filter anew each time.
pub(crate) fn packed_convolution(
    input: &Tensor,
    filter: &Tensor,
    windows: &[Window],
    groups: usize,
    dtype: DType,
) -> Option<Result<Tensor>> {
    if !Packed::<f32>::suits(filter.shape(), groups) {
        return None;
    }
    let dtypes = [input.dtype(), filter.dtype(), dtype];
    if dtypes == [DType::F32; 3] {
        return Some(float_sums(
            &Packed::new(&filter.f32s(), filter.shape(), groups, &[]),
            input,
            windows,
            [f32::NEG_INFINITY, f32::INFINITY],
        ));
    }
    // Sums that wrap at 32 bits are right for any type that is no wider.
    if !dtypes.iter().all(|dtype| dtype.is_integer() && dtype.bits() <= 32) {
        return None;
    }
    let samples = shorts(input)?;
    let packed = Packed::new(&shorts(filter)?, filter.shape(), groups, &[]);
    let sums = integer_sums(&packed, &samples, input.shape(), windows);
    Some(sums.and_then(|sums| convert(&sums, dtype)))
}

/// The elements, if they are so small that two of their products sum within 32 bits.
fn shorts(tensor: &Tensor) -> Option<Vec<i16>> {
    tensor.ints().iter().map(|&value| i16::try_from(value).ok().filter(|&value| value != i16::MIN)).collect()
}

pub(crate) fn integer_sums(packed: &Packed<i16>, input: &[i16], shape: &[usize], windows: &[Window]) -> Result<Tensor> {
    let (shape, sums) =
        packed.run(input, shape, windows, &|sums: &[i32], out: &mut [i32]| out.copy_from_slice(sums))?;
    Tensor::new(DType::I32, &shape, sums)
}
