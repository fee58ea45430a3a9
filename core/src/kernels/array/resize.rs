//! Resizing `[batch, height, width, channels]` images. Positions are worked out in `f32`, as the runtimes do.

use super::pick;
use super::shuffles::image_shape;
use crate::kernels::convert;
use crate::tensor::{DType, Result, Tensor, count, ensure, room_for};

/// How the result's pixels lie over the input's.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Sampling {
    pub align_corners: bool,
    pub half_pixel: bool,
}

impl Sampling {
    /// Where each of `to` pixels lies along an axis of `from`, counted from the edge if `half_pixel`.
    fn positions(self, from: usize, to: usize) -> Result<impl Iterator<Item = f32>> {
        ensure!(from > 0 && to > 0, "cannot resize a size of {from} to {to}");
        room_for(&[to, 8], DType::I64)?;
        let corner = usize::from(self.align_corners && to > 1);
        let (scale, centre) = ((from - corner) as f32 / (to - corner) as f32, if self.half_pixel { 0.5 } else { 0.0 });
        Ok((0..to).map(move |index| (index as f32 + centre) * scale))
    }

    /// Resizes both axes, as sums of the four pixels around each position under `weights`.
    fn interpolate(self, image: &Tensor, size: [usize; 2], weights: TapWeights) -> Result<Tensor> {
        let (mut shape, mut values) = (image_shape(image)?, image.f32s().into_owned());
        for axis in [2, 1] {
            let (from, run) = (std::mem::replace(&mut shape[axis], size[axis - 1]), count(&shape[axis + 1..]));
            let taps = |position: f32| {
                let position = position - if self.half_pixel { 0.5 } else { 0.0 };
                let first = position.floor() as i64 - 1;
                let weights = weights(position - position.floor(), &|tap| (0..from as i64).contains(&(first + tap)));
                (first..).map(|at| at.clamp(0, from as i64 - 1) as usize).zip(weights).collect::<Vec<_>>()
            };
            let taps: Vec<_> = self.positions(from, shape[axis])?.map(taps).collect();
            let mut resized = vec![0.0; room_for(&shape, DType::F32)?];
            for (line, out) in resized.chunks_mut(run.max(1)).enumerate() {
                for &(at, weight) in &taps[line % taps.len()] {
                    let source = &values[(line / taps.len() * from + at) * run..][..run];
                    out.iter_mut().zip(source).for_each(|(sum, value)| *sum += value * weight);
                }
            }
            values = resized;
        }
        Tensor::new(DType::F32, &shape, values)
    }
}

/// The weight of each tap, given the position's fraction and which taps lie inside the image.
type TapWeights<'a> = &'a dyn Fn(f32, &dyn Fn(i64) -> bool) -> Vec<f32>;

pub(crate) fn resize_nearest(image: &Tensor, size: [usize; 2], sampling: Sampling) -> Result<Tensor> {
    let shape = image_shape(image)?;
    (1..3).try_fold(image.clone(), |image, axis| {
        let nearest =
            |at: f32| (if sampling.align_corners { at.round() } else { at } as i64).min(shape[axis] as i64 - 1);
        pick(&image, axis, &sampling.positions(shape[axis], size[axis - 1])?.map(nearest).collect::<Vec<_>>())
    })
}

/// The pixels around a sample, top row first, and how far down and across between them it lies.
type Blend = fn([f32; 4], [f32; 2]) -> f32;

/// TensorFlow's.
fn by_differences([a, b, c, d]: [f32; 4], [down, across]: [f32; 2]) -> f32 {
    let (top, bottom) = (a + (b - a) * across, c + (d - c) * across);
    top + (bottom - top) * down
}

/// LiteRT's.
fn by_weights([a, b, c, d]: [f32; 4], [down, across]: [f32; 2]) -> f32 {
    a * (1.0 - down) * (1.0 - across) + c * down * (1.0 - across) + b * (1.0 - down) * across + d * down * across
}

/// `share` gives how far a position lies past its first pixel.
fn bilinear(
    image: &Tensor,
    size: [usize; 2],
    sampling: Sampling,
    share: fn(f32) -> f32,
    blend: Blend,
) -> Result<Tensor> {
    let [batch, height, width, channels] = image_shape(image)?;
    let neighbours = |from: usize, to: usize| -> Result<Vec<([usize; 2], f32)>> {
        let centres = sampling.positions(from, to)?.map(|at| at - if sampling.half_pixel { 0.5 } else { 0.0 });
        Ok(centres.map(|at| ([at.floor(), at.ceil()].map(|end| (end as usize).min(from - 1)), share(at))).collect())
    };
    let (rows, columns) = (neighbours(height, size[0])?, neighbours(width, size[1])?);
    let shape = [batch, size[0], size[1], channels];
    let mut resized = Vec::with_capacity(room_for(&shape, DType::F32)?);
    for pixels in image.f32s().chunks((height * width * channels).max(1)) {
        let pixel = |y: usize, x: usize| &pixels[(y * width + x) * channels..][..channels];
        for &([top, bottom], down) in &rows {
            for &([left, right], across) in &columns {
                let [a, b, c, d] = [pixel(top, left), pixel(top, right), pixel(bottom, left), pixel(bottom, right)];
                resized.extend((0..channels).map(|at| blend([a[at], b[at], c[at], d[at]], [down, across])));
            }
        }
    }
    Tensor::new(DType::F32, &shape, resized)
}

/// Gives `f32`, from the stored values. An image that has the size already keeps its infinities.
pub(crate) fn resize_bilinear(image: &Tensor, size: [usize; 2], sampling: Sampling) -> Result<Tensor> {
    if image_shape(image)?[1..3] == size {
        return convert(image, DType::F32);
    }
    bilinear(image, size, sampling, |at| at - at.floor(), by_differences)
}

/// [`resize_bilinear`] in LiteRT's arithmetic, which spreads NaN and infinities in another way.
pub(crate) fn resize_bilinear_by_weights(image: &Tensor, size: [usize; 2], sampling: Sampling) -> Result<Tensor> {
    bilinear(image, size, sampling, |at| at - at.floor().max(0.0), by_weights)
}

/// Gives `f32`. With half-pixel centres this is Keys' kernel, which leaves out what lies outside the image.
pub(crate) fn resize_bicubic(image: &Tensor, size: [usize; 2], sampling: Sampling) -> Result<Tensor> {
    const TABLE_STEPS: f32 = 1024.0;
    let a = if sampling.half_pixel { -0.5 } else { -0.75 };
    let near = |x: f32| ((a + 2.0) * x - (a + 3.0)) * x * x + 1.0;
    let far = |x: f32| ((a * x - 5.0 * a) * x + 8.0 * a) * x - 4.0 * a;
    sampling.interpolate(image, size, &|fraction, is_inside| {
        let x = (fraction * TABLE_STEPS).round_ties_even() / TABLE_STEPS;
        let weights = (0..).zip([far(x + 1.0), near(x), near(1.0 - x), far(2.0 - x)]);
        let weights = weights.map(|(tap, weight)| if is_inside(tap) || !sampling.half_pixel { weight } else { 0.0 });
        let total: f32 = weights.clone().sum();
        weights.map(|weight| weight / total).collect()
    })
}

/// Samples each box, whose corners are shares of the height and width, from the image that `owners` names.
/// Gives `f32`, which is `outside` where a box reaches past its image.
pub(crate) fn crop_and_resize(
    images: &Tensor,
    boxes: &Tensor,
    owners: &[usize],
    size: [usize; 2],
    is_nearest: bool,
    outside: f32,
) -> Result<Tensor> {
    let [batch, height, width, channels] = image_shape(images)?;
    let fits = boxes.shape() == [owners.len(), 4] && owners.iter().all(|&owner| owner < batch) && !images.is_empty();
    ensure!(fits, "the boxes or their image indices do not fit {}", images.type_text());
    let (shape, pixels) = ([owners.len(), size[0], size[1], channels], images.f32s());
    let mut crops = Vec::with_capacity(room_for(&shape, DType::F32)?);
    for (corners, owner) in boxes.f32s().chunks(4).zip(owners) {
        // The two pixels around a sample, and how far between them it lies.
        let taps = |axis: usize, index: usize| {
            let (first, last, edge) = (corners[axis], corners[axis + 2], ([height, width][axis] - 1) as f32);
            let step = (last - first) * edge / (size[axis] - 1) as f32;
            let at = if size[axis] > 1 { first * edge + index as f32 * step } else { 0.5 * (first + last) * edge };
            let ends = if is_nearest { [at.round(); 2] } else { [at, at.ceil()] };
            (0.0..=edge).contains(&at).then_some((ends.map(|end| end as usize), at.fract()))
        };
        for at in 0..size[0] * size[1] {
            let around = taps(0, at / size[1]).zip(taps(1, at % size[1]));
            crops.extend((0..channels).map(|channel| {
                let Some((([top, bottom], down), ([left, right], across))) = around else { return outside };
                let pixel = |y: usize, x: usize| pixels[((owner * height + y) * width + x) * channels + channel];
                let corners = [pixel(top, left), pixel(top, right), pixel(bottom, left), pixel(bottom, right)];
                if is_nearest { corners[0] } else { by_differences(corners, [down, across]) }
            }));
        }
    }
    Tensor::new(DType::F32, &shape, crops)
}
