//! Quantized reductions, pools and interpolation: results that each blend many elements.

use super::affine::Affine;
use crate::kernels::array::{self, Sampling};
use crate::kernels::fixed_point::{Multiplier, rescale, round_shift};
use crate::kernels::{self, Binary, Window};
use crate::tensor::{DType, Result, Tensor, count, ensure, invalid, room_for};

/// Removes `axes` by a sum, or by a mean.
pub(crate) fn sum(input: &Tensor, axes: &[usize], is_mean: bool, result: &Affine) -> Result<Tensor> {
    let from = result.operand(input)?;
    let sums = kernels::reduce(Binary::Add, &Tensor::new(DType::I32, input.shape(), from.steps(input))?, axes, None)?;
    let mut multiplier = Multiplier::new(result.factor(&[from.scale]));
    if is_mean && !input.is_empty() {
        // The division goes into the multiplier, whose mantissa is rounded down.
        let size = (input.len() / sums.len()) as i64;
        let shift = (size.ilog2() as i32).min(32).min(31 + multiplier.exponent);
        let mantissa = (i64::from(multiplier.mantissa) << shift) / size;
        multiplier = Multiplier { mantissa: mantissa as i32, exponent: multiplier.exponent - shift };
    }
    let mut steps = sums.stored::<i32>()?.to_vec();
    rescale(&mut steps, 0, multiplier);
    result.tensor(sums.shape(), &steps)
}

/// Removes `axes` by a product, which is rescaled by an equal share at each factor so that it stays in range.
pub(crate) fn product(input: &Tensor, axes: &[usize], result: &Affine) -> Result<Tensor> {
    let (from, kept) = (result.operand(input)?, kernels::other_axes(axes, input.rank())?);
    let mut reduced = axes.to_vec();
    reduced.sort_unstable();
    let rows = kernels::transpose(input, &[&kept[..], &reduced].concat())?;
    let (shape, size) = (&rows.shape()[..kept.len()], count(&rows.shape()[kept.len()..]));
    ensure!(size > 0, "a quantized product of no factors");
    let share = Multiplier::new(f64::from(from.scale) / f64::from(result.scale).powf(1.0 / size as f64));
    let times = |product: i32, &factor: &i32| share.apply_wide(i64::from(product) * i64::from(factor));
    let product = |row: &[i32]| row[1..].iter().chain([&1]).fold(row[0], times);
    result.tensor(shape, &from.steps(&rows).chunks(size).map(product).collect::<Vec<_>>())
}

/// Takes a window for each axis. The runtime does not rescale.
pub(crate) fn max_pool(input: &Tensor, windows: &[Window], result: &Affine) -> Result<Tensor> {
    result.operand(input)?;
    let largest = array::max_pool(input, windows)?;
    result.by_batches(largest.shape(), &|start, steps| result.load_steps(&largest, start, steps))
}

/// Averages stored integers over a window for each axis, without the padding. Ties go away from stored zero.
pub(crate) fn average_pool(input: &Tensor, windows: &[Window], result: &Affine) -> Result<Tensor> {
    result.operand(input)?;
    let zero = Tensor::zeros(DType::I64, &[])?;
    let total = |values: &Tensor| kernels::reduce_window(Binary::Add, values, windows, &zero);
    let sums = total(&kernels::convert(input, DType::I64)?)?;
    let counts = total(&kernels::broadcast_to(&Tensor::from_ints(DType::I64, &[], &[1])?, input.shape())?)?;
    let mean = |(&sum, &count): (&i64, &i64)| ((sum + sum.signum() * (count / 2)) / count.max(1)) as i32 - result.zero;
    result.tensor(sums.shape(), &sums.ints().iter().zip(&*counts.ints()).map(mean).collect::<Vec<_>>())
}

/// The two input indices that an output index lies between, and the weight of the second.
type Neighbours = ([usize; 2], f32);

fn neighbours(input: usize, output: usize, sampling: Sampling, is_fixed: bool) -> Vec<Neighbours> {
    let Sampling { align_corners, half_pixel } = sampling;
    let corner = usize::from(align_corners && output > 1);
    let (span, steps) = (input - corner, output - corner);
    let place = |index: usize| {
        let at = if is_fixed {
            let scale = ((1024 * span + steps / 2) / steps) as f64;
            (index as f64 * scale + if half_pixel { (scale / 2.0).floor() - 512.0 } else { 0.0 }) / 1024.0
        } else {
            let shift = if half_pixel { 0.5 } else { 0.0 };
            f64::from((index as f32 + shift) * (span as f32 / steps as f32) - shift)
        };
        let ends = [at.floor(), at.ceil()].map(|end| (end as usize).min(input - 1));
        (ends, (at - ends[0] as f64) as f32)
    };
    (0..output).map(place).collect()
}

/// Interpolates the stored integers of `[batch, height, width, channels]`: signed ones with weights of 10 bits, and
/// unsigned ones in `f32`.
pub(crate) fn resize_bilinear(input: &Tensor, size: [usize; 2], sampling: Sampling, result: &Affine) -> Result<Tensor> {
    let &[batch, height @ (1..), width @ (1..), channels] = input.shape() else {
        return Err(invalid!("{} is not a batch of images", input.type_text()));
    };
    let (shape, is_fixed) = ([batch, size[0], size[1], channels], result.operand(input)?.dtype() != DType::U8);
    let (stored, mut steps) = (input.ints(), Vec::with_capacity(room_for(&shape, DType::I32)?));
    let [rows, columns] =
        [(height, size[0]), (width, size[1])].map(|(from, to)| neighbours(from, to, sampling, is_fixed));
    for (image, &(ys, down)) in (0..batch).flat_map(|image| rows.iter().map(move |row| (image, row))) {
        for (&(xs, across), channel) in columns.iter().flat_map(|column| (0..channels).map(move |at| (column, at))) {
            let corners = [(0, 0), (1, 0), (0, 1), (1, 1)].into_iter().map(|(y, x)| {
                let value = stored[((image * height + ys[y]) * width + xs[x]) * channels + channel];
                (value, [1.0 - down, down][y], [1.0 - across, across][x])
            });
            let blend = if is_fixed {
                round_shift(corners.map(|(value, y, x)| value * (y * 1024.0) as i64 * (x * 1024.0) as i64).sum(), 20)
                    as i32
            } else {
                (corners.map(|(value, y, x)| value as f32 * y * x).sum::<f32>() + 0.5) as i32
            };
            steps.push(blend - result.zero);
        }
    }
    result.tensor(&shape, &steps)
}
