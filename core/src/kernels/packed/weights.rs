//! The layout of a filter for the tiles.
//!
//! Features go in lines of 16, and lines in strips as wide as a tile. A strip has its lines for the first word of a
//! patch, then those for the second, and so on. Each row of the filter starts a new word.

use std::ops::Range;

use bytemuck::Pod;

use super::tiles::{PatchRun, SHORT_TILE, TileKernel, TileWork, byte_kernel, float_kernel, short_kernel};
use crate::kernels::accumulators;
use crate::kernels::threads::even_ranges;
use crate::kernels::vector::{LANES, VectorLine};
use crate::tensor::count;

/// The shape of a filter that can be packed, and the order of its values.
#[derive(Clone, Copy)]
pub(in crate::kernels) struct FilterLayout {
    /// `[height, width, channels in a group, features]`.
    pub(super) shape: [usize; 4],
    pub(super) is_depthwise: bool,
    /// How far apart the values of two neighbours in a patch are, and those of two features.
    strides: [usize; 2],
}

impl FilterLayout {
    /// Of a row-major `[height, width, channels in a group, features]`.
    pub(in crate::kernels) fn new(shape: &[usize], groups: usize) -> Option<Self> {
        let shape @ [_, _, depth, features] = <[usize; 4]>::try_from(shape).ok()?;
        let suits = count(&shape) > 0 && (groups == 1 || depth == 1 && features == groups);
        suits.then_some(Self { shape, is_depthwise: groups > 1, strides: [features, 1] })
    }

    /// The same filter, with its last axis stored first.
    pub(in crate::kernels) fn features_first(self) -> Self {
        Self { strides: [1, count(&self.shape[..3])], ..self }
    }

    pub(super) fn features(&self) -> usize {
        self.shape[3]
    }
}

pub(in crate::kernels) struct Packed {
    pub(super) layout: FilterLayout,
    pub(super) kernel: Box<dyn TileKernel>,
    /// The lines of features in each.
    pub(super) strips: Vec<Range<usize>>,
    /// The words of a row of the filter.
    pub(super) row_words: usize,
    pub(super) weights: Vec<VectorLine>,
    pub(super) bias: Vec<VectorLine>,
    /// The sum of each feature's weights, if they are packed as bytes.
    pub(super) totals: Vec<VectorLine>,
}

/// In each, `bias` is empty or has a value for each feature.
impl Packed {
    /// `None` if the sums are to be narrow, or if padding, which is multiplied here as zeros, would make NaN where the
    /// general kernel does not.
    pub(in crate::kernels) fn floats(filter: &[f32], layout: FilterLayout, bias: &[f32]) -> Option<Self> {
        let must_skip_padding = layout.is_depthwise && !filter.iter().all(|weight| weight.is_finite());
        let suits = !must_skip_padding && accumulators::narrow().is_none();
        suits.then(|| Self::new(float_kernel(), filter, layout, bytemuck::cast_slice(bias), |weight| weight))
    }

    /// For an input of shorts or of bytes. No weight may be `i16::MIN`.
    pub(in crate::kernels) fn shorts<T: Copy + Into<i16>>(filter: &[T], layout: FilterLayout, bias: &[i32]) -> Self {
        let bias = bytemuck::cast_slice(bias);
        match layout.is_depthwise {
            true => Self::new(short_kernel(), filter, layout, bias, |weight| u32::from(weight.into() as u16)),
            false => Self::new(short_kernel(), filter, layout, bias, T::into),
        }
    }

    /// For an input of bytes.
    pub(in crate::kernels) fn bytes(filter: &[i8], layout: FilterLayout, bias: &[i32]) -> Self {
        let Some(kernel) = byte_kernel() else { return Self::shorts(filter, layout, bias) };
        let bias = bytemuck::cast_slice(bias);
        let mut packed = match layout.is_depthwise {
            true => Self::new(kernel, filter, layout, bias, |weight| u32::from(weight as u8)),
            false => Self::new(kernel, filter, layout, bias, |weight| weight),
        };
        // They are the sums over a patch of ones.
        let ones = vec![1; 4 * packed.row_words * layout.shape[0]];
        let runs = &[PatchRun { offset: 0, words: ones.len() / 4 }];
        let mut totals = Vec::new();
        for strip in &packed.strips {
            let mut sums = vec![VectorLine::default(); SHORT_TILE * strip.len()];
            let weights = packed.weights_of(strip);
            let starts = &[0; SHORT_TILE];
            let work =
                TileWork { input: &ones, starts, runs, width: strip.len(), weights, bias: None, destination: None };
            packed.kernel.dense(&work, &mut sums);
            totals.extend_from_slice(&sums[..strip.len()]);
        }
        packed.totals = totals;
        packed
    }

    fn new<T: Copy, S: Pod>(
        kernel: Box<dyn TileKernel>,
        filter: &[T],
        layout: FilterLayout,
        bias: &[u32],
        sample: impl Fn(T) -> S,
    ) -> Self {
        let per_word = size_of::<u32>() / size_of::<S>();
        let [height, width, depth, features] = layout.shape;
        let [along, across] = layout.strides;
        let row_len = width * depth;
        let mut packed = Self::zeroed(kernel, layout, row_len.div_ceil(per_word), bias);
        for strip in &packed.strips {
            for (row, at) in (0..height).flat_map(|row| (0..row_len).map(move |at| (row, at))) {
                let first =
                    strip.start * height * packed.row_words + (row * packed.row_words + at / per_word) * strip.len();
                for line in strip.clone() {
                    let values = &filter[(row * row_len + at) * along + line * LANES * across..];
                    let samples: &mut [S] = bytemuck::cast_slice_mut(&mut packed.weights[first + line - strip.start].0);
                    for lane in 0..LANES.min(features - line * LANES) {
                        samples[lane * per_word + at % per_word] = sample(values[lane * across]);
                    }
                }
            }
        }
        packed
    }

    fn zeroed(kernel: Box<dyn TileKernel>, layout: FilterLayout, row_words: usize, biases: &[u32]) -> Self {
        let lines = layout.features().div_ceil(LANES);
        // Even strips, as a narrow one does not keep the processor busy.
        let strips = even_ranges(lines, lines.div_ceil(kernel.width())).collect();
        let mut bias = vec![VectorLine::default(); lines];
        for (line, values) in bias.iter_mut().zip(biases.chunks(LANES)) {
            line.0[..values.len()].copy_from_slice(values);
        }
        let weights = vec![VectorLine::default(); lines * layout.shape[0] * row_words];
        Self { layout, kernel, strips, row_words, weights, bias, totals: Vec::new() }
    }

    pub(super) fn weights_of(&self, strip: &Range<usize>) -> &[VectorLine] {
        let words = self.layout.shape[0] * self.row_words;
        &self.weights[strip.start * words..strip.end * words]
    }
}
