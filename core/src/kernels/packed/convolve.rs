//! One convolution: its tasks, and the order in which a task's sums are taken and finished.

use std::borrow::Cow;
use std::ops::Range;

use super::blocks::{BlockAxis, BlockGrid, PositionBlock, even_part, even_ranges, staged_step};
use super::results::{FinishedSums, Unwritten, WrittenCount, written};
use super::staging::{PackedInput, Stager};
use super::tiles::{DEPTHWISE_WIDTH, PatchRun, SHORT_TILE, TILE, TileWork};
use super::weights::Packed;
use crate::kernels::threads::{share_tasks, threads_for};
use crate::kernels::vector::{LANES, LINE, VectorLine};
use crate::kernels::{Window, effort};
use crate::tensor::{DType, Result, count, ensure, room_for, shape_text};

/// The most positions in a block. They share each fetch of the weights.
const BLOCK: usize = 22 * TILE;
/// Where one pass makes whole sums, so many positions are finished at a time, while they are in the nearest cache.
const BATCH: usize = 6 * TILE;
/// The lines of weights in one pass over a block, which stay in the nearest cache.
const PASS: usize = 384;
/// With so many blocks each, no thread waits long for the last.
const BLOCKS_PER_THREAD: usize = 4;

struct ConvolutionTask<'a, 'out, O> {
    block: PositionBlock<'a>,
    strips: &'a [Range<usize>],
    /// For each position, the results of those strips.
    rows: Vec<Unwritten<'out, O>>,
}

/// What a thread keeps between its tasks.
#[derive(Default)]
struct ThreadScratch {
    /// The block that `staged` and `starts` are of.
    block: Option<usize>,
    staged: Vec<u8>,
    starts: Vec<usize>,
    sums: Vec<VectorLine>,
}

struct ConvolutionPlan<'a> {
    packed: &'a Packed,
    stager: Stager<'a>,
    grid: BlockGrid,
    is_pointwise: bool,
    runs: Vec<PatchRun>,
    /// The runs of each pass.
    passes: Vec<Range<usize>>,
    bias: Cow<'a, [VectorLine]>,
}

impl Packed {
    /// Convolves `[batch, height, width, channels]`, and gives the result's shape and elements.
    pub(in crate::kernels) fn convolve<O: Send>(
        &self,
        input: PackedInput,
        shape: &[usize],
        windows: &[Window],
        finish: &(dyn Fn(FinishedSums<O>) + Sync),
    ) -> Result<([usize; 4], Vec<O>)> {
        let result = self.result_shape(shape, windows)?;
        let features = self.layout.features();
        let positions = room_for(&result, DType::F32)? / features;
        effort::spend_vectorized(&[positions, self.weights.len(), LANES])?;
        if positions == 0 {
            return Ok((result, Vec::new()));
        }
        // Finishing a line of sums takes about as long as adding a word of a patch for each of its lanes.
        let threads = threads_for(count(&[positions, self.weights.len() + LANES * self.bias.len()]));
        let plan = ConvolutionPlan::new(self, input, shape, windows, result, threads)?;
        let groups = &plan.strip_groups(threads);
        let out = written(positions * features, |mut rest, count| {
            let mut tasks =
                (0..plan.grid.len()).flat_map(|index| tasks_of(plan.grid.block(index), groups, features, &mut rest));
            share_tasks(threads, &mut tasks, &|scratch, task| count(plan.run(task, scratch, finish)))
        })?;
        Ok((result, out))
    }

    fn result_shape(&self, input: &[usize], windows: &[Window]) -> Result<[usize; 4]> {
        let filter @ [height, width, depth, features] = self.layout.shape;
        let fits = input.len() == 4 && input[3] == if self.layout.is_depthwise { features } else { depth };
        ensure!(fits, "an input of {} does not fit a filter of {}", shape_text(input), shape_text(&filter));
        ensure!(windows.iter().map(|window| window.size).eq([height, width]), "the window is not the filter's size");
        Ok([input[0], windows[0].positions(input[1])?, windows[1].positions(input[2])?, features])
    }
}

/// A task for each group of strips. They take the block's results from the front of `rest`.
fn tasks_of<'a, 'out, O>(
    block: PositionBlock<'a>,
    groups: &[&'a [Range<usize>]],
    features: usize,
    rest: &mut Unwritten<'out, O>,
) -> Vec<ConvolutionTask<'a, 'out, O>> {
    let positions = block.lines.positions * block.columns.positions;
    let mut rows: Vec<_> = (0..positions).map(|_| rest.split_off(features)).collect();
    if let &[strips] = groups {
        return vec![ConvolutionTask { block, strips, rows }];
    }
    let task = |&strips: &&'a [Range<usize>]| {
        let len = (strips[strips.len() - 1].end - strips[0].start) * LANES;
        ConvolutionTask { block, strips, rows: rows.iter_mut().map(|row| row.split_off(len)).collect() }
    };
    groups.iter().map(task).collect()
}

impl<'a> ConvolutionPlan<'a> {
    fn new(
        packed: &'a Packed,
        input: PackedInput<'a>,
        shape: &[usize],
        windows: &[Window],
        result: [usize; 4],
        threads: usize,
    ) -> Result<Self> {
        let stager = Stager::new(packed, input, shape[3])?;
        let is_depthwise = packed.layout.is_depthwise;
        let positions = count(&result[..3]);
        // Where each position sees just its own pixel, the whole batch is one long line.
        let is_pointwise = !is_depthwise && windows == [Window::default(); 2];
        let [images, height, width] = if is_pointwise { [1, 1, positions] } else { [shape[0], shape[1], shape[2]] };
        let [lines, columns] = if is_pointwise { [1, positions] } else { [result[1], result[2]] };

        // A depthwise layer does little with each pixel, so its blocks are tall, and few lines are staged twice.
        let shared_lines = windows[0].size - staged_step(windows[0]);
        let most = if is_depthwise { BLOCK.max(4 * shared_lines * columns.min(BLOCK)) } else { BLOCK };
        let pieces = if is_depthwise { positions } else { positions.saturating_mul(packed.strips.len()) };
        let most = if threads > 1 { pieces.div_ceil(threads).clamp(TILE, most) } else { most };
        let [block_lines, block_columns] = match most / columns {
            0 => [1, even_part(columns, most).next_multiple_of(TILE)],
            whole => [even_part(lines, whole), columns],
        };
        let down = BlockAxis::new(windows[0], height, lines, block_lines)?;
        let across = BlockAxis::new(windows[1], width, columns, block_columns)?;
        room_for(&[down.extent, across.extent, stager.pixel], DType::U8)?;

        let (runs, passes) = patch_runs(packed, stager.pixel, across.extent * stager.pixel);
        // The tiles sum staged values, and not their distances from zero.
        let mut bias = Cow::from(&packed.bias);
        for (line, totals) in packed.totals.iter().enumerate() {
            for (bias, total) in bias.to_mut()[line].0.iter_mut().zip(totals.0) {
                *bias = bias.wrapping_sub(total.wrapping_mul(stager.zero as u32));
            }
        }
        Ok(Self { packed, stager, grid: BlockGrid { images, down, across }, is_pointwise, runs, passes, bias })
    }

    /// Where blocks would not share out evenly, each is split by its features. A thread then fetches only its part of
    /// the weights, in one stream.
    fn strip_groups(&self, threads: usize) -> Vec<&'a [Range<usize>]> {
        let Packed { strips, layout, .. } = self.packed;
        let is_even = self.grid.len().is_multiple_of(threads) || self.grid.len() >= BLOCKS_PER_THREAD * threads;
        let groups = if is_even || layout.is_depthwise { 1 } else { threads.min(strips.len()) };
        even_ranges(strips.len(), groups).map(|group| &strips[group]).collect()
    }

    /// Gives the block's staged image, and where each position's patch starts in it.
    fn stage<'s>(&'s self, block: PositionBlock, scratch: &'s mut ThreadScratch) -> (&'s [u8], &'s [usize]) {
        let Self { stager, grid: grid @ BlockGrid { down, across, .. }, .. } = self;
        let is_new = scratch.block.replace(block.index) != Some(block.index);
        let starts = &mut scratch.starts;
        if is_new {
            starts.clear();
            for line in 0..block.lines.positions {
                let first = line * down.step * across.extent;
                starts.extend((0..block.columns.positions).map(|at| (first + at * across.step) * stager.pixel));
            }
            starts.resize(starts.len().next_multiple_of(SHORT_TILE), 0);
        }
        if self.is_pointwise
            && let Some(input) = stager.as_it_is(block.columns.stretches[0].from)
        {
            return (input, starts);
        }
        // The image starts on a line. A tile may read past its end, where the weights are zero or the lanes unused.
        let len = down.extent * across.extent * stager.pixel;
        scratch.staged.resize(LINE + len + DEPTHWISE_WIDTH * LINE, 0);
        let aligned = scratch.staged.as_ptr().addr().wrapping_neg() % LINE;
        if is_new {
            stager.stage(grid, block, &mut scratch.staged[aligned..][..len]);
        }
        (&scratch.staged[aligned..], starts)
    }

    fn run<O>(
        &self,
        task: ConvolutionTask<O>,
        scratch: &mut ThreadScratch,
        finish: &dyn Fn(FinishedSums<O>),
    ) -> WrittenCount {
        let ConvolutionTask { block, strips, mut rows } = task;
        let mut count = WrittenCount::default();
        let mut sums = std::mem::take(&mut scratch.sums);
        let (input, starts) = self.stage(block, scratch);
        let batch = if self.passes.len() == 1 { BATCH.min(starts.len()) } else { starts.len() };
        for strip in strips {
            sums.resize(sums.len().max(batch * strip.len()), VectorLine::default());
            for (rows, starts) in rows.chunks_mut(batch).zip(starts.chunks(batch)) {
                self.sum(strip, input, starts, &mut sums);
                finish(FinishedSums { sums: &sums, lines: strip.clone(), rows, count: &mut count });
            }
        }
        scratch.sums = sums;
        count
    }

    fn sum(&self, strip: &Range<usize>, input: &[u8], starts: &[usize], sums: &mut [VectorLine]) {
        let Packed { kernel, layout, .. } = self.packed;
        let input = if layout.is_depthwise { &input[strip.start * LINE..] } else { input };
        let width = strip.len();
        let mut rest = self.packed.weights_of(strip);
        let mut bias = Some(&self.bias[strip.clone()]);
        for pass in &self.passes {
            let runs = &self.runs[pass.clone()];
            let weights;
            (weights, rest) = rest.split_at(runs.iter().map(|run| run.words * width).sum());
            let work = TileWork { input, starts, runs, width, weights, bias: bias.take(), sums };
            if layout.is_depthwise { kernel.depthwise(work) } else { kernel.dense(work) }
        }
    }
}

/// The runs of a patch, given the bytes of a staged pixel and of a staged line, and the runs of each pass.
fn patch_runs(packed: &Packed, pixel: usize, line: usize) -> (Vec<PatchRun>, Vec<Range<usize>>) {
    let pass_words = PASS / packed.kernel.width();
    let [word, run_words] =
        if packed.layout.is_depthwise { [pixel, 1] } else { [4, even_part(packed.row_words, pass_words)] };
    let run = |row: usize, first: usize| PatchRun {
        offset: row * line + first * word,
        words: run_words.min(packed.row_words - first),
    };
    let row = |row| (0..packed.row_words).step_by(run_words).map(move |first| run(row, first));
    let runs: Vec<_> = (0..packed.layout.shape[0]).flat_map(row).collect();
    let each = even_part(runs.len(), pass_words / run_words);
    let passes = (0..runs.len()).step_by(each).map(|first| first..runs.len().min(first + each)).collect();
    (runs, passes)
}
