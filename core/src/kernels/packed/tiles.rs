//! The layout of the weights, and the loops that sum a tile of positions by a panel of features.

use std::sync::{Mutex, PoisonError};

use bytemuck::{Zeroable, cast};

use super::patches::{Patches, Tap};
use super::vector::{LANES, PackedSample, Portable, VectorUnit};
use crate::kernels::{Window, effort};
use crate::tensor::{DType, Result, count, ensure, room_for, shape_text};

/// A tile of sums is this many positions by two vectors of features, which takes 12 of AVX2's 16 registers.
const TILE: usize = 6;
pub(super) const PANEL: usize = 2 * LANES;
/// The most positions in one task. Their sums stay in the cache until they are finished.
const BLOCK: usize = 8 * TILE;
/// Less work than this is done before another thread has woken.
const PARALLEL: usize = 1 << 18;

/// One value for each feature of a panel.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct PanelLine<T>([T; PANEL]);

/// Turns the sums of some whole positions into results.
type Finish<'a, S, O> = &'a (dyn Fn(&[S], &mut [O]) + Sync);

pub(crate) struct Packed<T: PackedSample> {
    /// For each panel of features, a line for each word of a patch.
    weights: Vec<PanelLine<T::Word>>,
    bias: Vec<PanelLine<T::Sum>>,
    /// `[height, width, channels in a group, features]`.
    shape: [usize; 4],
    is_depthwise: bool,
    /// Keeps to the portable instructions, so that tests can run them on any machine.
    pub(super) is_portable: bool,
}

impl<T: PackedSample> Packed<T> {
    /// Whether a filter of `[height, width, channels in a group, features]` can be packed.
    pub(crate) fn suits(shape: &[usize], groups: usize) -> bool {
        let &[_, _, depth, features] = shape else { return false };
        let is_dense_or_depthwise = groups == 1 || depth == 1 && features == groups && features >= PANEL;
        count(shape) > 0 && is_dense_or_depthwise && crate::kernels::accumulators::narrow().is_none()
    }

    /// The shape must be one that [`Self::suits`]. `bias` is empty, or has a value for each feature.
    pub(crate) fn new(filter: &[T], shape: &[usize], groups: usize, bias: &[T::Sum]) -> Self {
        let (features, is_depthwise) = (shape[3], groups > 1);
        let per_word = if is_depthwise { 1 } else { T::PER_WORD };
        let (panels, words) = (features.div_ceil(PANEL), (filter.len() / features).div_ceil(per_word));
        let mut weights = vec![PanelLine([T::Word::zeroed(); PANEL]); panels * words];
        for (depth, row) in filter.chunks(features).enumerate() {
            for panel in 0..panels {
                let part = &row[first_feature(panel, features)..];
                for (word, &weight) in weights[panel * words + depth / per_word].0.iter_mut().zip(part) {
                    match is_depthwise {
                        true => *word = weight.alone(),
                        false => bytemuck::cast_slice_mut(std::slice::from_mut(word))[depth % per_word] = weight,
                    }
                }
            }
        }
        let bias_of = |panel, lane| bias.get(first_feature(panel, features) + lane).copied().unwrap_or_default();
        let line = |panel| PanelLine(std::array::from_fn(|lane| bias_of(panel, lane)));
        let shape = [shape[0], shape[1], shape[2], features];
        Self { weights, bias: (0..panels).map(line).collect(), shape, is_depthwise, is_portable: false }
    }

    /// Convolves `[batch, height, width, channels]`, and gives the result's shape and elements.
    pub(crate) fn run<O: Clone + Default + Send>(
        &self,
        input: &[T],
        shape: &[usize],
        windows: &[Window],
        finish: Finish<T::Sum, O>,
    ) -> Result<([usize; 4], Vec<O>)> {
        let [height, width, depth, features] = self.shape;
        let fits = shape.len() == 4 && shape[3] == if self.is_depthwise { features } else { depth };
        ensure!(fits, "an input of {} does not fit a filter of {}", shape_text(shape), shape_text(&self.shape));
        ensure!(windows.iter().map(|window| window.size).eq([height, width]), "the window is not the filter's size");
        let patches = &Patches::new([shape[1], shape[2], shape[3]], [windows[0], windows[1]])?;
        let shape = [shape[0], patches.output()[0], patches.output()[1], features];
        let positions = room_for(&shape, DType::F32)? / features;
        effort::spend_vectorized(&[positions, self.weights.len(), PANEL])?;
        let mut out = vec![O::default(); positions * features];
        let is_small = positions.saturating_mul(self.weights.len() * PANEL) < PARALLEL || positions <= TILE;
        let threads = if is_small { 1 } else { rayon::current_num_threads().min(positions.div_ceil(TILE)) };
        let block = positions.div_ceil(threads).next_multiple_of(TILE).clamp(TILE, BLOCK);
        let tasks = Mutex::new(out.chunks_mut(block * features).enumerate());
        let is_cancelled = effort::cancellation();
        let next = || tasks.lock().unwrap_or_else(PoisonError::into_inner).next().filter(|_| !is_cancelled());
        on_threads(threads, &|| {
            let (mut sums, mut gathered) = (vec![T::Sum::default(); block * features + PANEL], Vec::new());
            while let Some((index, out)) = next() {
                let (first, positions) = (index * block, out.len() / features);
                self.sum(SumBlock { input, patches, first, positions, sums: &mut sums, gathered: &mut gathered });
                finish(&sums[..out.len()], out);
            }
        });
        effort::check().map(|()| (shape, out))
    }

    fn sum(&self, task: SumBlock<T>) {
        if !self.is_portable {
            #[cfg(target_arch = "x86_64")]
            if let Some(cpu) = pulp::x86::V3::try_new() {
                return cpu.vectorize(
                    #[inline(always)]
                    || self.sum_with(cpu, task),
                );
            }
        }
        self.sum_with(Portable, task);
    }

    #[inline(always)]
    fn sum_with(&self, unit: impl VectorUnit<T>, task: SumBlock<T>) {
        if self.is_depthwise { self.depthwise(unit, task) } else { self.dense(unit, task) }
    }

    #[inline(always)]
    fn dense<U: VectorUnit<T>>(&self, unit: U, task: SumBlock<T>) {
        let SumBlock { input, patches, first, positions, sums, gathered } = task;
        let (words, channels, features) = (self.weights.len() / self.bias.len(), patches.channels, self.shape[3]);
        let depth = words * T::PER_WORD;
        let rows: &[T::Word] = bytemuck::cast_slice(if patches.is_pointwise && channels == depth {
            &input[first * depth..][..positions * depth]
        } else {
            gathered.clear();
            gathered.resize(positions * depth, T::default());
            patches.gather(input, first, depth, gathered);
            gathered
        });
        for (panel, (weights, bias)) in self.weights.chunks(words).zip(&self.bias).enumerate() {
            for top in (0..positions).step_by(TILE) {
                let mut inputs = [&rows[..0]; TILE];
                for (row, input) in inputs.iter_mut().enumerate() {
                    *input = &rows[(top + row).min(positions - 1) * words..][..weights.len()];
                }
                let mut tile = [cast::<_, [U::Vector; 2]>(bias.0); TILE];
                for word in 0..weights.len() {
                    let [left, right]: [U::Vector; 2] = cast(weights[word].0);
                    for row in 0..TILE {
                        let input = cast([inputs[row][word]; LANES]);
                        tile[row][0] = unit.multiply_add(tile[row][0], input, left);
                        tile[row][1] = unit.multiply_add(tile[row][1], input, right);
                    }
                }
                for (row, line) in tile.into_iter().enumerate() {
                    let line: [T::Sum; PANEL] = cast(line);
                    sums[(top + row) * features + first_feature(panel, features)..][..PANEL].copy_from_slice(&line);
                }
            }
        }
    }

    #[inline(always)]
    fn depthwise(&self, unit: impl VectorUnit<T>, task: SumBlock<T>) {
        let SumBlock { input, patches, first, positions, sums, .. } = task;
        let (mut taps, mut done, step) = (Vec::new(), 0, patches.step());
        while done < positions {
            let span = patches.span(first + done, &mut taps).min(positions - done);
            let mut moved = 0;
            while moved < span {
                let (input, sums) = (&input[moved * step..], &mut sums[(done + moved) * self.shape[3]..]);
                moved += match span - moved {
                    4.. => self.depthwise_tile::<4, _>(unit, input, &taps, step, sums),
                    _ => self.depthwise_tile::<1, _>(unit, input, &taps, step, sums),
                };
            }
            done += span;
        }
    }

    /// All features of `N` positions of a span, which share each load of weights. Gives `N`.
    #[inline(always)]
    fn depthwise_tile<const N: usize, U: VectorUnit<T>>(
        &self,
        unit: U,
        input: &[T],
        taps: &[Tap],
        step: usize,
        sums: &mut [T::Sum],
    ) -> usize {
        let [height, width, _, features] = self.shape;
        for (panel, bias) in self.bias.iter().enumerate() {
            let (weights, feature) = (&self.weights[panel * height * width..], first_feature(panel, features));
            let mut tile = [cast::<_, [U::Vector; 2]>(bias.0); N];
            for tap in taps {
                let [left, right]: [U::Vector; 2] = cast(weights[tap.index].0);
                for (position, line) in tile.iter_mut().enumerate() {
                    let at = tap.offset + feature + position * step;
                    let (samples, mut words) = (&input[at..at + PANEL], [T::Word::zeroed(); PANEL]);
                    for lane in 0..PANEL {
                        words[lane] = samples[lane].alone();
                    }
                    let words: [U::Vector; 2] = cast(words);
                    *line = [unit.multiply_add(line[0], words[0], left), unit.multiply_add(line[1], words[1], right)];
                }
            }
            for (position, line) in tile.into_iter().enumerate() {
                let line: [T::Sum; PANEL] = cast(line);
                sums[position * features + feature..][..PANEL].copy_from_slice(&line);
            }
        }
        N
    }
}

/// The sums of some consecutive positions.
struct SumBlock<'a, T: PackedSample> {
    input: &'a [T],
    patches: &'a Patches,
    first: usize,
    positions: usize,
    /// Row-major, with room for whole tiles and a panel more.
    sums: &'a mut [T::Sum],
    gathered: &'a mut Vec<T>,
}

/// The last panel overlaps the one before, so that it is full. A lone panel that is not full spills into the sums of
/// later positions, which are written after it.
#[inline(always)]
fn first_feature(panel: usize, features: usize) -> usize {
    (panel * PANEL).min(features.saturating_sub(PANEL))
}

/// The caller is one of the threads: it starts at once, where a sleeping one takes a tenth of a layer to wake.
fn on_threads(threads: usize, work: &(dyn Fn() + Sync)) {
    if threads <= 1 {
        return work();
    }
    rayon::in_place_scope(|scope| {
        (1..threads).for_each(|_| scope.spawn(|_| work()));
        work();
    });
}
