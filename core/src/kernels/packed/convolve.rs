//! One convolution: its tasks, and the order in which a task's sums are taken and finished.

use std::borrow::Cow;
use std::cell::Cell;
use std::ops::Range;

use bytemuck::Pod;

use super::blocks::{BlockAxis, BlockGrid, PositionBlock, even_part, staged_step};
use super::finishing::FinishedSums;
use super::results::{Unwritten, WrittenCount, written};
use super::staging::{PackedInput, Stager};
use super::tiles::{PatchRun, SHORT_TILE, TILE, TileWork, WIDEST};
use super::weights::Packed;
use crate::kernels::threads::{even_ranges, share_tasks, threads_for};
use crate::kernels::vector::{LANES, LINE, VectorLine};
use crate::kernels::{Window, effort};
use crate::tensor::{DType, Result, count, ensure, room_for, shape_text};

/// The most positions in a block. They share each fetch of the weights.
const BLOCK: usize = 22 * TILE;
/// Where one pass makes whole sums, so many positions are finished at a time, while they are in the nearest cache.
const BATCH: usize = 6 * TILE;
/// The lines of weights in one pass over a block, which stay in the nearest cache.
const PASS: usize = 384;
/// Fetching a line of weights, or finishing a line of sums, takes about as long as so many products of lines.
const LINE_COST: usize = 16;
/// With so many blocks each, no thread waits long for the last.
const BLOCKS_PER_THREAD: usize = 4;
/// The most lines that a thread keeps for its next task.
const MOST_KEPT: usize = 1 << 16;

struct ConvolutionTask<'a, 'out, O> {
    block: PositionBlock<'a>,
    strips: &'a [Range<usize>],
    /// The results of those strips: in one part if they are all, and else in one for each position.
    parts: Vec<Unwritten<'out, O>>,
}

/// What a thread keeps between its tasks.
#[derive(Default)]
struct ThreadScratch {
    staged: Vec<VectorLine>,
    starts: Vec<usize>,
    sums: Vec<VectorLine>,
    results: Vec<VectorLine>,
}

thread_local! {
    static SCRATCH: Cell<ThreadScratch> = Cell::default();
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
    pub(in crate::kernels) fn convolve<O: Pod + Send>(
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
        let each_position = self.weights.len() + LINE_COST * self.bias.len();
        let threads = threads_for(count(&[positions, each_position]).saturating_add(LINE_COST * self.weights.len()));
        let plan = ConvolutionPlan::new(self, input, shape, windows, result, threads)?;
        let groups = &plan.strip_groups(threads);
        let out = written(positions * features, |mut rest, count| {
            let mut tasks =
                (0..plan.grid.len()).flat_map(|index| tasks_of(plan.grid.block(index), groups, features, &mut rest));
            share_tasks(threads, &mut tasks, &|task| count(plan.run(task, finish)))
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

/// The start of a buffer, with whatever it held.
fn at_least(buffer: &mut Vec<VectorLine>, len: usize) -> &mut [VectorLine] {
    buffer.resize(buffer.len().max(len), VectorLine::default());
    &mut buffer[..len]
}

/// A task for each group of strips. They take the block's results from the front of `rest`.
fn tasks_of<'a, 'out, O: Copy>(
    block: PositionBlock<'a>,
    groups: &[&'a [Range<usize>]],
    features: usize,
    rest: &mut Unwritten<'out, O>,
) -> Vec<ConvolutionTask<'a, 'out, O>> {
    let positions = block.lines.positions * block.columns.positions;
    if let &[strips] = groups {
        return vec![ConvolutionTask { block, strips, parts: vec![rest.split_off(positions * features)] }];
    }
    let mut rows: Vec<_> = (0..positions).map(|_| rest.split_off(features)).collect();
    let task = |&strips: &&'a [Range<usize>]| {
        let len = (strips[strips.len() - 1].end - strips[0].start) * LANES;
        ConvolutionTask { block, strips, parts: rows.iter_mut().map(|row| row.split_off(len)).collect() }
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

    /// Gives the block's staged image, and lists where each position's patch starts in it.
    fn stage<'s>(&'s self, block: PositionBlock, staged: &'s mut Vec<VectorLine>, starts: &mut Vec<usize>) -> &'s [u8] {
        let Self { stager, grid: grid @ BlockGrid { down, across, .. }, .. } = self;
        starts.clear();
        for line in 0..block.lines.positions {
            let first = line * down.step * across.extent;
            starts.extend((0..block.columns.positions).map(|at| (first + at * across.step) * stager.pixel));
        }
        starts.resize(starts.len().next_multiple_of(SHORT_TILE), 0);
        if self.is_pointwise
            && let Some(input) = stager.as_it_is(block.columns.stretches[0].from)
        {
            return input;
        }
        // A tile may read past the image's end, where the weights are zero or the lanes unused.
        let len = down.extent * across.extent * stager.pixel;
        let staged = bytemuck::cast_slice_mut(at_least(staged, len.div_ceil(LINE) + WIDEST));
        stager.stage(grid, block, &mut staged[..len]);
        staged
    }

    fn run<O: Pod>(&self, task: ConvolutionTask<O>, finish: &dyn Fn(FinishedSums<O>)) -> WrittenCount {
        let ConvolutionTask { block, strips, mut parts } = task;
        let mut scratch = SCRATCH.take();
        let ThreadScratch { staged, starts, sums, results } = &mut scratch;
        let input = self.stage(block, staged, starts);
        let batch = if self.passes.len() == 1 { BATCH.min(starts.len()) } else { starts.len() };
        let lines = strips[0].start..strips[strips.len() - 1].end;
        let row_len = self.packed.layout.features().min(lines.end * LANES) - lines.start * LANES;
        let results: &mut [[O; LANES]] = bytemuck::cast_slice_mut(at_least(results, batch * lines.len()));
        let mut count = WrittenCount::default();
        for (first, starts) in (0..).step_by(batch).zip(starts.chunks(batch)) {
            for strip in strips {
                let sums = at_least(sums, starts.len() * strip.len());
                let is_bulky = parts.len() == 1 && size_of::<[O; LANES]>() == LINE;
                let destination = parts[0].address().cast::<VectorLine>().wrapping_add(starts.len() * strip.start);
                self.sum(strip, input, starts, is_bulky.then_some(destination), sums);
                let results = &mut results[strip.start - lines.start..];
                finish(FinishedSums { sums, lines: strip.clone(), results, stride: lines.len() });
            }
            let results = results[..starts.len() * lines.len()].as_flattened();
            let rows = results.chunks(lines.len() * LANES).map(|row| &row[..row_len]);
            match &mut parts[..] {
                [all] if row_len == lines.len() * LANES => all.append(results, &mut count),
                [all] => rows.for_each(|row| all.append(row, &mut count)),
                each => each[first..].iter_mut().zip(rows).for_each(|(part, row)| part.append(row, &mut count)),
            }
        }
        if scratch.staged.len() + scratch.results.len() <= MOST_KEPT {
            SCRATCH.set(scratch);
        }
        count
    }

    fn sum(
        &self,
        strip: &Range<usize>,
        input: &[u8],
        starts: &[usize],
        mut destination: Option<*const VectorLine>,
        sums: &mut [VectorLine],
    ) {
        let Packed { kernel, layout, .. } = self.packed;
        let input = if layout.is_depthwise { &input[strip.start * LINE..] } else { input };
        let width = strip.len();
        let mut rest = self.packed.weights_of(strip);
        let mut bias = Some(&self.bias[strip.clone()]);
        for pass in &self.passes {
            let runs = &self.runs[pass.clone()];
            let weights;
            (weights, rest) = rest.split_at(runs.iter().map(|run| run.words * width).sum());
            let work =
                &TileWork { input, starts, runs, width, weights, bias: bias.take(), destination: destination.take() };
            if layout.is_depthwise { kernel.depthwise(work, sums) } else { kernel.dense(work, sums) }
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
