//! The general convolution: any rank, element type, dilation and grouping.

use super::matmul::{Number, Product, for_blocks};
use super::packed::packed_convolution;
use super::{NOWHERE, Window, Windows, effort, inverse_permutation, other_axes, transpose};
use crate::tensor::{DType, Result, Shape, Tensor, count, ensure, shape_text};

/// The most output positions whose patches are laid out for one matrix product, and about the most elements in them.
const POSITIONS: usize = 128;
const PATCH_ELEMENTS: usize = 1 << 22;

struct Convolution {
    /// For each tap, the input pixel under it at each position of one image.
    sources: Vec<Vec<usize>>,
    pixels: usize,
    channels: usize,
    groups: usize,
    features: usize,
    /// The gaps in a dilated input must be left out, not taken as zeros, because the filter is not all finite.
    skips_gaps: bool,
}

impl Convolution {
    /// The input channels under each tap at this output position, counted across the batch.
    fn patch<'a, T>(&'a self, input: &'a [T], position: usize) -> impl Iterator<Item = Option<&'a [T]>> {
        let positions = self.sources[0].len();
        let (image, position) = (position / positions * self.pixels, position % positions);
        let pixel = move |source: usize| &input[(image + source) * self.channels..][..self.channels];
        self.sources.iter().map(move |sources| (sources[position] != NOWHERE).then(|| pixel(sources[position])))
    }

    /// With one input channel in each group, matrices would be too thin to pay.
    fn depthwise<T: Number>(&self, input: &[T], filter: &[T], first: usize, out: &mut [T]) {
        let multiplier = self.features / self.groups;
        for (position, out) in (first..).zip(out.chunks_mut(self.features)) {
            for (pixel, weights) in self.patch(input, position).zip(filter.chunks(self.features)) {
                let (sums, Some(pixel)) = (out.iter_mut().zip(weights), pixel) else { continue };
                match multiplier {
                    1 => sums.zip(pixel).for_each(|((sum, &weight), &x)| *sum = *sum + x * weight),
                    _ => {
                        sums.enumerate().for_each(|(at, (sum, &weight))| *sum = *sum + pixel[at / multiplier] * weight)
                    }
                }
            }
        }
    }

    /// `filter` is `[group, tap, channel, feature]`.
    fn by_matrices<T: Number>(&self, input: &[T], filter: &[T], first: usize, out: &mut [T]) {
        let (depth, width, rows) =
            (self.channels / self.groups, self.features / self.groups, out.len() / self.features);
        let k = self.sources.len() * depth;
        for (group, weights) in filter.chunks(k * width).enumerate() {
            let mut patches = Vec::with_capacity(rows * k);
            for pixel in (first..first + rows).flat_map(|position| self.patch(input, position)) {
                match pixel {
                    Some(pixel) => patches.extend_from_slice(&pixel[group * depth..][..depth]),
                    None => patches.resize(patches.len() + depth, T::default()),
                }
            }
            let mut sums = vec![T::default(); rows * width];
            T::multiply(&patches, weights, k, width, &mut sums);
            for (out, sums) in out.chunks_mut(self.features).zip(sums.chunks(width)) {
                out[group * width..][..width].copy_from_slice(sums);
            }
        }
    }

    /// [`Self::by_matrices`], a pixel at a time.
    fn by_pixels<T: Number>(&self, input: &[T], filter: &[T], first: usize, out: &mut [T]) {
        let (depth, width) = (self.channels / self.groups, self.features / self.groups);
        for (index, sums) in out.chunks_mut(width).enumerate() {
            let group = index % self.groups;
            let taps = filter[group * self.sources.len() * depth * width..].chunks(depth * width);
            for (pixel, weights) in self.patch(input, first + index / self.groups).zip(taps) {
                if let Some(pixel) = pixel {
                    T::multiply(&pixel[group * depth..][..depth], weights, depth, width, sums);
                }
            }
        }
    }

    fn is_depthwise(&self) -> bool {
        self.groups > 1 && self.groups == self.channels
    }
}

impl Product for Convolution {
    fn compute<T: Number>(&self, input: &[T], filter: &[T], out: &mut [T]) -> Result<()> {
        let (positions, patch) = (out.len() / self.features, self.sources.len() * self.channels);
        let cost = positions.saturating_mul(filter.len());
        // Beside the multiplications, each group looks up each pixel, and each patch is copied.
        let lookups = self.sources.len() * if self.is_depthwise() { 1 } else { self.groups };
        effort::spend(&[positions, lookups * effort::ELEMENT + patch])?;
        T::spend(cost)?;
        let kernel = if self.is_depthwise() {
            Self::depthwise
        } else if self.skips_gaps {
            Self::by_pixels
        } else {
            Self::by_matrices
        };
        let block = (PATCH_ELEMENTS / patch).clamp(1, POSITIONS);
        for_blocks(out, block * self.features, cost, &|index, out| kernel(self, input, filter, index * block, out))
    }
}

/// `input` is `[batch, spatial…, channels]`, `filter` is `[spatial…, channels / groups, features]` and the result
/// is `[batch, spatial…, features]`. There is a window for each spatial axis, of the filter's size. Padding is zero.
pub(crate) fn convolution(
    input: &Tensor,
    filter: &Tensor,
    windows: &[Window],
    groups: usize,
    dtype: DType,
) -> Result<Tensor> {
    let rank = windows.len() + 2;
    let shapes = || format!("an input of {} and a filter of {}", shape_text(input.shape()), shape_text(filter.shape()));
    ensure!(input.rank() == rank && filter.rank() == rank, "{} are not both of rank {rank}", shapes());
    let (spatial, channels) = (&input.shape()[1..rank - 1], input.shape()[rank - 1]);
    let (depth, features) = (filter.shape()[rank - 2], filter.shape()[rank - 1]);
    let fits = groups > 0 && depth.checked_mul(groups) == Some(channels) && features.is_multiple_of(groups);
    ensure!(fits, "the channels of {} do not fit {groups} groups", shapes());
    ensure!(
        windows.iter().zip(filter.shape()).all(|(window, &size)| window.size == size),
        "the window is not the filter's size"
    );
    let has_gaps = windows.iter().any(|window| window.input_dilation > 1);
    let skips_gaps = has_gaps && dtype.is_float() && !filter.f32s().iter().all(|weight| weight.is_finite());
    if !skips_gaps && let Some(result) = packed_convolution(input, filter, windows, groups, dtype) {
        return result;
    }
    let windows = Windows::new(spatial, windows)?;
    let product =
        Convolution { sources: windows.all_offsets()?, pixels: count(spatial), channels, groups, features, skips_gaps };
    let grouped = filter.reshaped(&[windows.taps() * depth, groups, features / groups])?;
    let filter = if product.is_depthwise() { grouped } else { transpose(&grouped, &[1, 0, 2])? };
    product.apply(input, &filter, dtype, &[&input.shape()[..1], windows.output(), &[features]].concat())
}

/// Where a convolution's input, filter and result have the axes that [`convolution`] has in its own order.
pub(crate) struct ConvolutionAxes {
    pub input: Shape,
    pub filter: Shape,
    pub output: Shape,
}

impl ConvolutionAxes {
    /// The spatial sizes of the input, and those of the filter.
    pub(crate) fn spatial_sizes(&self, input: &Tensor, filter: &Tensor) -> Result<[Shape; 2]> {
        let sizes = |tensor: &Tensor, axes: &[usize], first: usize| {
            let fits = axes.len() >= 2 && other_axes(axes, tensor.rank()).is_ok_and(|others| others.is_empty());
            ensure!(fits, "{axes:?} are not the axes of {}", tensor.type_text());
            Ok(axes[first..][..axes.len() - 2].iter().map(|&axis| tensor.shape()[axis]).collect())
        };
        Ok([sizes(input, &self.input, 1)?, sizes(filter, &self.filter, 0)?])
    }

    /// `groups` are those of the channels and those of the batch. Each meets its own group of the features.
    pub(crate) fn convolve(
        &self,
        [input, filter]: [&Tensor; 2],
        windows: &[Window],
        [groups, batch_groups]: [usize; 2],
        dtype: DType,
    ) -> Result<Tensor> {
        self.spatial_sizes(input, filter)?;
        let input = batch_groups_as_channels(&transpose(input, &self.input)?, batch_groups)?;
        let groups = groups.saturating_mul(batch_groups);
        let sums = convolution(&input, &transpose(filter, &self.filter)?, windows, groups, dtype)?;
        other_axes(&self.output, sums.rank())?;
        transpose(&sums, &inverse_permutation(&self.output))
    }
}

fn batch_groups_as_channels(input: &Tensor, groups: usize) -> Result<Tensor> {
    let mut shape = Shape::from_slice(input.shape());
    ensure!(groups > 0 && shape[0].is_multiple_of(groups), "a batch of {} does not make {groups} groups", shape[0]);
    let last = shape.len() - 1;
    shape[0] /= groups;
    let split = input.reshaped(&[groups, count(&shape[..last]), shape[last]])?;
    shape[last] = shape[last].saturating_mul(groups);
    transpose(&split, &[1, 0, 2])?.reshaped(&shape)
}
