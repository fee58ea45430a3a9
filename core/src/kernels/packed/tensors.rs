//! The packed kernels on whole tensors.

use bytemuck::cast;

use super::{FilterLayout, Packed, PackedInput};
use crate::kernels::vector::{LANES, map_into};
use crate::kernels::{Window, convert};
use crate::tensor::{DType, Data, Result, Tensor, room_for};

/// The sums, clamped to a range. NaN stays.
pub(in crate::kernels) fn float_sums(
    packed: &Packed,
    input: &Tensor,
    windows: &[Window],
    [low, high]: [f32; 2],
) -> Result<Tensor> {
    let (shape, values) = packed.convolve(PackedInput::Floats(&input.f32s()), input.shape(), windows, &|sums| {
        sums.store(|_| {
            #[inline(always)]
            move |line| {
                let mut values: [f32; LANES] = cast(line.0);
                for value in &mut values {
                    *value = if *value < low { low } else { *value };
                    *value = if *value > high { high } else { *value };
                }
                values
            }
        });
    })?;
    Tensor::new(DType::F32, &shape, values)
}

pub(in crate::kernels) fn integer_sums(
    packed: &Packed,
    input: PackedInput,
    shape: &[usize],
    windows: &[Window],
) -> Result<Tensor> {
    let (shape, sums) = packed.convolve::<i32>(input, shape, windows, &|sums| sums.store(|_| cast))?;
    Tensor::new(DType::I32, &shape, sums)
}

/// The general convolution by the packed kernels, if they suit. It packs the filter anew each time.
pub(in crate::kernels) fn packed_convolution(
    input: &Tensor,
    filter: &Tensor,
    windows: &[Window],
    groups: usize,
    dtype: DType,
) -> Option<Result<Tensor>> {
    let layout = FilterLayout::new(filter.shape(), groups)?;
    if [input.dtype(), filter.dtype(), dtype] == [DType::F32; 3] {
        let packed = Packed::floats(&filter.f32s(), layout, &[])?;
        return Some(float_sums(&packed, input, windows, [f32::NEG_INFINITY, f32::INFINITY]));
    }
    let [samples, weights] = as_shorts([input, filter], dtype)?;
    let packed = Packed::shorts(&weights, layout, &[]);
    let sums = integer_sums(&packed, PackedInput::Shorts(&samples), input.shape(), windows);
    Some(sums.and_then(|sums| convert(&sums, dtype)))
}

/// The products of each `m × k` matrix of `a` with its `k × n` matrix of `b`, if they are of small integers.
pub(in crate::kernels) fn packed_products(
    operands: [&Tensor; 2],
    [m, k, n]: [usize; 3],
    dtype: DType,
    shape: &[usize],
) -> Option<Result<Tensor>> {
    let layout = FilterLayout::new(&[1, 1, k, n], 1)?;
    let [a, b] = as_shorts(operands, dtype)?;
    let products = || {
        let mut all = Vec::with_capacity(room_for(shape, DType::I32)?);
        for (a, b) in a.chunks(m * k).zip(b.chunks(k * n)) {
            let packed = Packed::shorts(b, layout, &[]);
            let sums = integer_sums(&packed, PackedInput::Shorts(a), &[m, 1, 1, k], &[Window::default(); 2])?;
            all.extend_from_slice(sums.stored::<i32>()?);
        }
        convert(&Tensor::new(DType::I32, shape, all)?, dtype)
    };
    Some(products())
}

/// The elements of both, if they are so small that two of their products sum within 32 bits. Sums that wrap there are
/// right for any type that is no wider.
fn as_shorts([a, b]: [&Tensor; 2], sums: DType) -> Option<[Vec<i16>; 2]> {
    let shorts = |tensor: &Tensor| {
        let Data::I32(values) = tensor.data() else {
            return tensor.ints().iter().map(|&value| i16::try_from(value).ok().filter(|&it| it != i16::MIN)).collect();
        };
        let mut shorts = vec![0; values.len()];
        map_into(values, &mut shorts, |value| if value.unsigned_abs() < 1 << 15 { value as i16 } else { i16::MIN });
        (!shorts.contains(&i16::MIN)).then_some(shorts)
    };
    let is_narrow = [a.dtype(), b.dtype(), sums].iter().all(|dtype| dtype.is_integer() && dtype.bits() <= 32);
    if is_narrow { Some([shorts(a)?, shorts(b)?]) } else { None }
}
